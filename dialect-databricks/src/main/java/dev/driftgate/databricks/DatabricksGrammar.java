package dev.driftgate.databricks;

import static dev.driftgate.databricks.DatabricksKinds.ALL;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY_AUTO;
import static dev.driftgate.databricks.DatabricksKinds.DEFAULT_COLLATION;
import static dev.driftgate.databricks.DatabricksKinds.FORMAT;
import static dev.driftgate.databricks.DatabricksKinds.LOCATION;
import static dev.driftgate.databricks.DatabricksKinds.PARTITIONED_BY;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;
import static dev.driftgate.databricks.DatabricksKinds.QUERY;
import static dev.driftgate.databricks.DatabricksKinds.RETAIN_DROPPED_HOURS;
import static dev.driftgate.databricks.DatabricksKinds.SCHEDULE;
import static dev.driftgate.databricks.DatabricksKinds.SCHEMA;
import static dev.driftgate.databricks.DatabricksKinds.SCHEMA_MODE;
import static dev.driftgate.databricks.DatabricksKinds.STREAMING_TABLE;
import static dev.driftgate.databricks.DatabricksKinds.VIEW;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Identity;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.KindNames;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Lexicon.Feature;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Session;
import dev.driftgate.sql.TypeGrammar;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.read.AttributeReader;
import dev.driftgate.sql.read.ColumnReader;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Databricks' lexical rules and irregular syntax. */
final class DatabricksGrammar extends Grammar {
  static final Lexicon LEXICON =
      new Lexicon(
          '`',
          EnumSet.of(
              Feature.CASELESS_NAMES,
              Feature.DIGIT_NAMES,
              Feature.NESTED_COMMENTS,
              Feature.CONTINUED_COMMENTS,
              Feature.SPARK_STRINGS,
              Feature.NOTEBOOK_CELLS),
          Map.of(
              '0', "\0", 'b', "\b", 'n', "\n", 'r', "\r", 't', "\t", 'Z', "\u001A", '%', "\\%", '_',
              "\\_"));

  private static final ImmutableList<String> SCHEMA_MODES =
      ImmutableList.of("BINDING", "COMPENSATION", "TYPE EVOLUTION", "EVOLUTION");
  private static final ImmutableList<String> COLUMN_CLAUSES = ImmutableList.of("GENERATED");

  private final DatabricksTypes types = new DatabricksTypes(fragments());

  DatabricksGrammar() {
    super(
        LEXICON,
        "default",
        new KindNames(ALL, Map.of("DATABASE", SCHEMA, "NAMESPACE", SCHEMA), unreadKinds()));
  }

  private static Map<String, Namespace> unreadKinds() {
    return ImmutableMap.<String, Namespace>builder()
        .putAll(
            Maps.toMap(
                List.of(
                    "MATERIALIZED VIEW",
                    "LIVE TABLE",
                    "LIVE VIEW",
                    "STREAMING LIVE TABLE",
                    "STREAMING LIVE VIEW"),
                keyword -> Namespace.RELATION))
        .putAll(KindNames.ownNamespaces(3, "VOLUME", "FUNCTION", "PROCEDURE", "FLOW", "POLICY"))
        .putAll(
            KindNames.ownNamespaces(
                1,
                "CONNECTION",
                "EXTERNAL LOCATION",
                "SHARE",
                "RECIPIENT",
                "PROVIDER",
                "CREDENTIAL",
                "GROUP"))
        .buildOrThrow();
  }

  @Override
  public TypeGrammar types() {
    return types;
  }

  @Override
  public Namespace bareUse() {
    return Namespace.SCHEMA;
  }

  @Override
  public List<String> columnClauses() {
    return COLUMN_CLAUSES;
  }

  @Override
  public boolean readColumnClause(Parser parser, Column.Builder column) {
    if (!parser.accept("GENERATED")) {
      return false;
    }
    boolean always = !parser.accept("BY DEFAULT");
    parser.expect(always ? "ALWAYS AS" : "AS");
    if (always && parser.at("(")) {
      column.generated(fragments().parenthesised(parser));
      return true;
    }
    parser.expect("IDENTITY");
    long start = 1;
    long increment = 1;
    if (parser.accept("(")) {
      while (!parser.accept(")")) {
        if (parser.accept("START WITH")) {
          start = parser.number();
        } else {
          parser.expect("INCREMENT BY");
          increment = parser.number();
        }
      }
    }
    if (increment == 0) {
      throw parser.error("an identity cannot step by 0", "give another increment");
    }
    column.identity(new Identity(start, increment, always, Optional.empty()));
    return true;
  }

  @Override
  public boolean readClause(Parser parser, SchemaObject.Builder object) {
    Kind kind = object.kind();
    if (kind.equals(VIEW) && (parser.at("WITH METRICS") || parser.at("LANGUAGE YAML"))) {
      throw new Unreadable(
          "metric views are not compared; manage it another way, and accept this gap");
    }
    if (kind.equals(STREAMING_TABLE) && parser.accept("USING DELTA")) {
      return true;
    }
    if (kind.has(FORMAT) && parser.accept("USING")) {
      object.setUnchecked(FORMAT, AttributeReader.value(parser, FORMAT));
    } else if (kind.has(PARTITIONED_BY) && parser.accept("PARTITIONED BY")) {
      object.set(PARTITIONED_BY, parser.list(() -> partition(parser, object)));
    } else if (kind.has(CLUSTER_BY) && parser.accept("CLUSTER BY NONE")) {
      object.set(CLUSTER_BY, null);
    } else if (kind.has(SCHEMA_MODE) && parser.accept("WITH SCHEMA")) {
      object.set(
          SCHEMA_MODE,
          SCHEMA_MODES.stream()
              .filter(parser::accept)
              .findFirst()
              .orElseThrow(() -> parser.expected("BINDING, COMPENSATION or EVOLUTION")));
    } else if (kind.has(SCHEDULE) && parser.atAny(SCHEDULE.spellings())) {
      object.set(SCHEDULE, Schedules.read(parser));
    } else if (kind.has(RETAIN_DROPPED_HOURS)
        && parser.acceptAny("RETAIN DROPPED FOR", "RETAIN DROPPED TO")) {
      object.set(RETAIN_DROPPED_HOURS, hours(parser));
    } else {
      return false;
    }
    return true;
  }

  /** In Hive's form, a partition column is declared here, after the others. */
  private SqlText partition(Parser parser, SchemaObject.Builder table) {
    int from = parser.position();
    if (!types.isTypeName(parser.peek(1).keyword())) {
      return fragments().expression(parser);
    }
    String name = parser.columnName();
    SqlText reference = fragments().since(parser, from);
    table.column(new ColumnReader(parser).definition(name, from, true));
    return reference;
  }

  private static long hours(Parser parser) {
    long count = parser.number();
    if (parser.acceptAny("HOURS", "HOUR")) {
      return count;
    }
    if (parser.acceptAny("DAYS", "DAY")) {
      return count * 24;
    }
    if (!parser.acceptAny("WEEKS", "WEEK")) {
      throw parser.expected("HOURS, DAYS or WEEKS");
    }
    return count * 24 * 7;
  }

  @Override
  public Optional<UnaryOperator<SchemaObject>> readAlteration(Parser parser, Kind kind) {
    boolean unpartitioned = parser.at("REPLACE PARTITIONED BY WITH CLUSTER BY");
    if (kind.has(CLUSTER_BY)
        && parser.acceptAny("REPLACE PARTITIONED BY WITH CLUSTER BY", "CLUSTER BY")) {
      boolean auto = parser.accept("AUTO");
      List<SqlText> keys =
          auto || parser.accept("NONE")
              ? List.of()
              : parser.list(() -> fragments().expression(parser));
      return edit(
          CLUSTER_BY,
          table -> {
            table.set(CLUSTER_BY, keys).set(CLUSTER_BY_AUTO, auto);
            if (unpartitioned) {
              table.set(PARTITIONED_BY, null);
            }
          });
    }
    if (kind.has(LOCATION) && parser.at("SET MANAGED") && parser.position() + 2 == parser.size()) {
      parser.seek(parser.size());
      return edit(LOCATION, table -> table.set(LOCATION, null));
    }
    if (kind.has(SCHEDULE) && parser.accept("DROP SCHEDULE")) {
      return edit(SCHEDULE, table -> table.set(SCHEDULE, null));
    }
    int from = parser.position();
    parser.acceptAny("ADD", "ALTER", "SET");
    for (Attribute<?> attribute : List.of(SCHEDULE, SCHEMA_MODE, RETAIN_DROPPED_HOURS)) {
      SchemaObject.Builder read = SchemaObject.builder(kind, ObjectName.of("read"));
      if (kind.has(attribute) && parser.atAny(attribute.spellings()) && readClause(parser, read)) {
        return edit(attribute, object -> object.copy(attribute, read.build()));
      }
    }
    parser.seek(from);
    return Optional.empty();
  }

  private static Optional<UnaryOperator<SchemaObject>> edit(
      Attribute<?> attribute, Consumer<SchemaObject.Builder> change) {
    return Optional.of(
        object -> {
          if (!object.kind().has(attribute)) {
            throw new Unreadable(
                "a statement sets " + attribute + ", which a " + object.kind() + " does not have");
          }
          SchemaObject.Builder builder = object.toBuilder();
          change.accept(builder);
          return builder.build();
        });
  }

  @Override
  public List<String> unreadAlterations() {
    return List.of(
        "ROW FILTER", "PARTITION", "IF NOT EXISTS PARTITION", "IF EXISTS PARTITION", "FEATURE");
  }

  /** Keys are not copied: their names are unique in a schema. */
  @Override
  public void copy(SchemaObject source, SchemaObject.Builder copy, boolean clone) {
    source.constraints().stream()
        .filter(constraint -> constraint.type() == Constraint.Type.CHECK)
        .forEach(copy::constraint);
    Stream.of(FORMAT, PARTITIONED_BY, CLUSTER_BY, PROPERTIES, DEFAULT_COLLATION)
        .filter(copy.kind()::has)
        .forEach(attribute -> copy.copy(attribute, source));
  }

  @Override
  public SchemaObject unsetProperties(
      SchemaObject object, Attribute<?> properties, List<String> keys) {
    List<String> canonical = Lists.transform(keys, TableProperties::canonicalKey);
    return super.unsetProperties(object, properties, canonical).toBuilder()
        .constraints(
            object.constraints().stream()
                .filter(
                    constraint ->
                        constraint
                            .name()
                            .filter(name -> canonical.contains(TableProperties.CHECK_PREFIX + name))
                            .isEmpty())
                .toList())
        .build();
  }

  @Override
  public SchemaObject finish(SchemaObject object, Session session) {
    return CanonicalTables.of(object, fragments());
  }

  @Override
  public void checkComplete(SchemaObject object, Parser parser) {
    if (object.kind().equals(STREAMING_TABLE)
        && (object.declared(QUERY).isEmpty()
            || object.get(QUERY).relations().stream()
                .anyMatch(name -> name.qualifier().contains("live")))) {
      throw new Unreadable(
          "it belongs to a pipeline, which alone can create or change it; accept this gap");
    }
  }
}
