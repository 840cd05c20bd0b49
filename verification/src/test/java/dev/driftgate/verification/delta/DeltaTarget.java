package dev.driftgate.verification.delta;

import static java.util.stream.Collectors.joining;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import com.google.common.reflect.Reflection;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.deploy.FakeWarehouse;
import dev.driftgate.deploy.Target;
import dev.driftgate.internal.seed.LiveSeeds;
import dev.driftgate.live.Answer;
import dev.driftgate.live.LiveSession;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.ListIterator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.types.StructField;

/**
 * One schema of open-source Delta as a deploy's target. It has no information schema, so the
 * definitions are read from each table's log. The lock, journal and audit record are in memory.
 */
final class DeltaTarget implements Target {
  private static final String CHECK = "delta.constraints.";
  private static final String GENERATED = "delta.generationExpression";

  final String schema = Delta.newSchema();
  private final Target records =
      new FakeWarehouse(SchemaModel.builder(Databricks.DIALECT).build()).connect();

  /** What a test does to each statement on its way. */
  UnaryOperator<String> tampering = sql -> sql;

  @Override
  public Dialect dialect() {
    return Databricks.DIALECT;
  }

  @Override
  public String identity() {
    return "delta:" + schema;
  }

  @Override
  public SchemaModel read(Scope scope) {
    List<String> views =
        Delta.run("SHOW VIEWS IN " + schema).stream().map(row -> row.getString(1)).toList();
    SchemaModel defined =
        Schemas.parse(
            dialect(),
            Delta.tablesIn(schema).stream()
                .map(name -> views.contains(name) ? view(name) : table(name))
                .collect(joining(";\n")));
    return scope
        .details()
        .map(details -> withSeeds(defined, Scope.EVERYTHING.withMoreDetails(details)))
        .orElse(defined);
  }

  /** Fetches rows by the product's own queries. */
  private SchemaModel withSeeds(SchemaModel defined, Scope scope) {
    SchemaModel.Builder model = SchemaModel.builder(dialect()).coverage(scope);
    defined.objects().forEach(model::add);
    return LiveSeeds.addTo(
        model.build(),
        new LiveSession() {
          @Override
          public Scope scope() {
            return scope;
          }

          @Override
          public boolean wants(ObjectKey key) {
            return true;
          }

          @Override
          public Answer query(String sql) {
            try {
              return Answer.of(dev.driftgate.live.Row.all(asResult(DeltaTarget.this.query(sql))));
            } catch (SQLException e) {
              throw new IllegalStateException(e);
            }
          }

          @Override
          public <T> void forEach(String stage, List<T> items, Consumer<T> work) {
            items.forEach(work);
          }
        });
  }

  private static ResultSet asResult(List<List<String>> rows) {
    ListIterator<List<String>> next = rows.listIterator();
    ResultSetMetaData columns =
        Reflection.newProxy(
            ResultSetMetaData.class,
            (proxy, method, arguments) ->
                arguments == null ? (Object) (rows.isEmpty() ? 0 : rows.get(0).size()) : "value");
    return Reflection.newProxy(
        ResultSet.class,
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "getMetaData" -> columns;
              case "next" -> next.hasNext() && next.next() != null;
              default -> rows.get(next.previousIndex()).get((int) arguments[0] - 1);
            });
  }

  private String view(String name) {
    return Delta.run("DESCRIBE EXTENDED " + schema + "." + name).stream()
        .filter(row -> row.getString(0).equals("View Text"))
        .map(row -> "CREATE VIEW " + schema + "." + name + " AS " + row.getString(1))
        .findFirst()
        .orElseThrow();
  }

  private String table(String name) {
    Metadata metadata = Delta.snapshot(schema, name).metadata();
    String table = schema + "." + name;
    StringBuilder sql =
        new StringBuilder(
            Stream.of(CharVarcharUtils.getRawSchema(metadata.schema()).fields())
                .map(DeltaTarget::column)
                .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
    asJava(metadata.configuration())
        .forEach(
            (key, value) ->
                sql.append(";\nALTER TABLE ")
                    .append(table)
                    .append(
                        key.startsWith(CHECK)
                            ? " ADD CONSTRAINT %s CHECK (%s)"
                                .formatted(key.substring(CHECK.length()), value)
                            : " SET TBLPROPERTIES ('%s' = '%s')".formatted(key, value)));
    return sql.toString();
  }

  private static String column(StructField field) {
    return field.toDDL()
        + (field.metadata().contains(GENERATED)
            ? " GENERATED ALWAYS AS (" + field.metadata().getString(GENERATED) + ")"
            : "");
  }

  @Override
  public Optional<String> execute(String sql) throws SQLException {
    query(sql);
    return Optional.empty();
  }

  @Override
  public List<List<String>> query(String sql) throws SQLException {
    if (sql.contains("`driftgate`")) {
      return records.query(sql);
    }
    try {
      // Open-source Delta has no deep clone, and can replace a shallow one.
      return Delta.run(tampering.apply(sql).replace(" DEEP CLONE ", " SHALLOW CLONE ")).stream()
          .map(DeltaTarget::text)
          .toList();
    } catch (Exception e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  private static List<String> text(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> Objects.toString(row.get(i), null))
        .toList();
  }
}
