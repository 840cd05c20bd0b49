package dev.driftgate.databricks.internal.plan;

import static dev.driftgate.databricks.DatabricksKinds.TABLE;

import com.google.common.collect.ImmutableSetMultimap;
import dev.driftgate.databricks.internal.access.TagPolicies;
import dev.driftgate.databricks.internal.align.DatabricksAlignment;
import dev.driftgate.databricks.internal.align.UnseenAttributes;
import dev.driftgate.databricks.internal.delta.DeltaTables;
import dev.driftgate.databricks.internal.syntax.DatabricksWriter;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ValueType;
import dev.driftgate.model.shared.ValueType.Sort;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.plan.Collations;
import dev.driftgate.sql.plan.Collations.Ignored;
import dev.driftgate.sql.plan.RowCopy;
import dev.driftgate.sql.plan.RowSql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Databricks SQL and rules that probes, rehearsals and table strategies use.
 *
 * @see <a href="https://docs.databricks.com/aws/en/tables/operations/clone-unity-catalog">Shallow
 *     clones in Unity Catalog</a>
 */
public record DeltaRows(DatabricksWriter writer) implements RowSql {
  /** Matches the error condition, which Spark puts before anything that the message quotes. */
  private static final Pattern CONDITION =
      Pattern.compile("(?s)[^'\"\\[]*\\[([A-Z][A-Z0-9]*_[A-Z0-9_.]+)].*SQLSTATE.*");

  @Override
  public RowCopy copy(ChangePlan plan) {
    return new DeltaRowCopy(plan, writer);
  }

  @Override
  public boolean widens(DataType from, DataType to) {
    return TypeChanges.lengthensText(from, to) || TypeChanges.widens(from, to, false);
  }

  @Override
  public boolean fillsAddedColumns() {
    return false;
  }

  @Override
  public boolean checksAdmitNull() {
    return false;
  }

  @Override
  public boolean enforcesKeys(SchemaObject table) {
    return false;
  }

  @Override
  public boolean mayBeGuarded(SchemaObject table, SchemaModel model) {
    TagPolicies policies = model.links().index(TagPolicies.class, TagPolicies::new);
    return !policies.on(table).isEmpty() || policies.unread(table.key()).isPresent();
  }

  @Override
  public Optional<String> cloneObstacle(SchemaObject table, SchemaModel live) {
    if (!table.kind().equals(TABLE) || !DeltaTables.isDelta(table)) {
      return Optional.of("only a plain Delta table can be cloned");
    }
    if (DeltaTables.isShallowClone(table)) {
      return Optional.of("a shallow clone cannot be cloned");
    }
    if (mayBeGuarded(table, live)) {
      return Optional.of("a table that a policy may cover cannot be cloned");
    }
    return DeltaTables.isFiltered(table)
        ? Optional.of("a table with a mask or row filter cannot be cloned")
        : Optional.empty();
  }

  /**
   * Clones shallowly where possible. In Unity Catalog a shallow clone cannot be replaced, and a
   * shallow clone of an external table needs its own location.
   */
  @Override
  public String cloneTable(SchemaObject table, ObjectName clone, boolean replaced) {
    return "CREATE TABLE "
        + writer.name(clone)
        + (replaced || DeltaTables.isExternal(table) ? " DEEP" : " SHALLOW")
        + " CLONE "
        + writer.name(table.name());
  }

  @Override
  public boolean clonesKeys() {
    return false;
  }

  @Override
  public List<String> confinedActions() {
    return List.of(
        "ADD COLUMNS",
        "CLUSTER BY",
        "DEFAULT COLLATION",
        "ENABLE PREDICTIVE OPTIMIZATION",
        "DISABLE PREDICTIVE OPTIMIZATION",
        "INHERIT PREDICTIVE OPTIMIZATION",
        "REPLACE PARTITIONED BY",
        "SET TBLPROPERTIES",
        "UNSET TBLPROPERTIES");
  }

  @Override
  public boolean isOutwardClause(String name) {
    return Set.of("LOCATION", "OPTIONS", "PATH", "STORED", "SERDEPROPERTIES").contains(name);
  }

  @Override
  public boolean hasSideEffects(String function) {
    return Set.of("REFLECT", "TRY_REFLECT", "JAVA_METHOD", "HTTP_REQUEST", "REMOTE_QUERY")
        .contains(function);
  }

  /** An external table that lists its columns is rehearsed as a managed one. */
  @Override
  public String isolable(String statement) {
    Cursor cursor = Cursor.over(writer.grammar().lexicon(), statement, Location.NONE);
    if (cursor.acceptAny("CREATE TABLE", "CREATE OR REPLACE TABLE")) {
      cursor.dottedName(writer.grammar().defaultSchema());
      boolean listed = cursor.at("(");
      for (; listed && !cursor.atEnd() && !cursor.at("AS"); cursor.skipTerm()) {
        if (cursor.at("LOCATION")) {
          int start = cursor.peek().start();
          cursor.seek(cursor.position() + 2);
          if (cursor.at("WITH ( CREDENTIAL") && cursor.accept("WITH")) {
            cursor.skipTerm();
          }
          return statement.substring(0, start) + statement.substring(cursor.peek(-1).end());
        }
      }
    }
    return statement;
  }

  @Override
  public Optional<String> errorCondition(String errorMessage) {
    Matcher condition = CONDITION.matcher(errorMessage);
    return condition.matches() ? Optional.of(condition.group(1)) : Optional.empty();
  }

  @Override
  public boolean mayHideData(SchemaObject table, SchemaModel model) {
    return UnseenAttributes.hasAttachments(table) || RowSql.super.mayHideData(table, model);
  }

  @Override
  public Optional<ValueType> valueType(DataType.Scalar type) {
    return Optional.ofNullable(
        switch (type.name()) {
          case "STRING" -> new ValueType(Sort.TEXT, Integer.MAX_VALUE, 0);
          case "VARCHAR" -> new ValueType(Sort.TEXT, type.number(0), 0);
          case "CHAR" -> new ValueType(Sort.PADDED_TEXT, type.number(0), 0);
          case "TINYINT" -> new ValueType(Sort.INTEGER, 8, 0);
          case "SMALLINT" -> new ValueType(Sort.INTEGER, 16, 0);
          case "INT" -> new ValueType(Sort.INTEGER, 32, 0);
          case "BIGINT" -> new ValueType(Sort.INTEGER, 64, 0);
          case "DECIMAL" -> new ValueType(Sort.DECIMAL, type.number(0), type.number(1));
          case "FLOAT" -> new ValueType(Sort.FLOAT, 32, 0);
          case "DOUBLE" -> new ValueType(Sort.FLOAT, 64, 0);
          case "BOOLEAN" -> ValueType.of(Sort.BOOLEAN);
          case "DATE" -> ValueType.of(Sort.DATE);
          case "TIMESTAMP_NTZ" -> new ValueType(Sort.TIMESTAMP, 0, 6);
          case "TIMESTAMP" -> new ValueType(Sort.INSTANT, 0, 6);
          default -> null;
        });
  }

  /** A cast shows a TIMESTAMP in the session's zone, without saying which that is. */
  @Override
  public String asText(String value, ValueType type) {
    return type.sort() == Sort.INSTANT
        ? "date_format(" + value + ", 'yyyy-MM-dd HH:mm:ss.SSSSSSXXXXX')"
        : "CAST(" + value + " AS STRING)";
  }

  @Override
  public UnaryOperator<String> folding(
      DataType.Scalar type, SchemaObject table, SchemaModel model) {
    return Collations.folding(
        type.collation().isEmpty() ? DatabricksAlignment.collation(model, table) : type.collation(),
        ImmutableSetMultimap.<String, Ignored>builder()
            .put("ci", Ignored.CASE)
            .put("lcase", Ignored.CASE)
            .put("ai", Ignored.ACCENTS)
            .put("rtrim", Ignored.TRAILING_BLANKS)
            .build()
            .asMap());
  }
}
