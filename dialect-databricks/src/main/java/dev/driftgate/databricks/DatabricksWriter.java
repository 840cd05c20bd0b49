package dev.driftgate.databricks;

import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY_AUTO;
import static dev.driftgate.databricks.DatabricksKinds.COMMENT;
import static dev.driftgate.databricks.DatabricksKinds.DEFAULT_COLLATION;
import static dev.driftgate.databricks.DatabricksKinds.FORMAT;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;
import static dev.driftgate.databricks.DatabricksKinds.RETAIN_DROPPED_HOURS;
import static dev.driftgate.databricks.DatabricksKinds.SCHEDULE;
import static dev.driftgate.databricks.DatabricksKinds.SCHEMA_MODE;
import static dev.driftgate.databricks.DatabricksKinds.STREAMING_TABLE;
import static dev.driftgate.databricks.DatabricksKinds.TABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Grammar;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Writes Databricks' DDL. */
final class DatabricksWriter extends DdlWriter {
  DatabricksWriter(Grammar grammar) {
    super(grammar);
  }

  @Override
  public String column(Column column) {
    StringJoiner sql = new StringJoiner(" ").add(quote(column.name()));
    column.type().ifPresent(type -> sql.add(type(type)));
    if (!column.nullable()) {
      sql.add("NOT NULL");
    }
    column.generated().ifPresent(expression -> sql.add("GENERATED ALWAYS AS (" + expression + ")"));
    column
        .identity()
        .ifPresent(
            identity ->
                sql.add(
                    "GENERATED "
                        + (identity.always() ? "ALWAYS" : "BY DEFAULT")
                        + " AS IDENTITY (START WITH "
                        + identity.start()
                        + " INCREMENT BY "
                        + identity.increment()
                        + ")"));
    column.defaultValue().ifPresent(value -> sql.add("DEFAULT " + value));
    if (!column.comment().isEmpty()) {
      sql.add("COMMENT " + literal(column.comment()));
    }
    column.unknownClauses().forEach(clause -> sql.add(clause.text()));
    return sql.toString();
  }

  @Override
  public String failIf(String condition, String message) {
    return condition.equals("TRUE")
        ? "SELECT raise_error(" + literal(message) + ")"
        : "SELECT assert_true(NOT (" + condition + "), " + literal(message) + ")";
  }

  @Override
  public String set(SchemaObject target, Attribute<?> attribute) {
    if (attribute.equals(COMMENT)) {
      String comment = target.get(COMMENT);
      return "COMMENT ON "
          + relationKeyword(target.kind())
          + " "
          + name(target.name())
          + " IS "
          + (comment.isEmpty() && target.kind().has(PROPERTIES) ? "NULL" : literal(comment));
    }
    if (attribute.equals(RETAIN_DROPPED_HOURS)) {
      return alter(target, "SET RETAIN DROPPED TO " + target.get(RETAIN_DROPPED_HOURS) + " HOURS");
    }
    String keyword =
        attribute.equals(SCHEMA_MODE)
            ? "WITH SCHEMA"
            : attribute.equals(DEFAULT_COLLATION) ? attribute.name() : "SET " + attribute.name();
    return alter(target, keyword + " " + value(attribute, target.get(attribute)));
  }

  /** {@code SET TBLPROPERTIES} or {@code SET DBPROPERTIES} for just these keys. */
  String setProperties(
      SchemaObject object,
      Attribute<Map<String, String>> attribute,
      Map<String, String> properties) {
    return alter(
        object, "SET " + attribute.name() + " " + value(attribute, new TreeMap<>(properties)));
  }

  /** The clause that gives a table its clustering, or takes it away. */
  String clustering(SchemaObject table) {
    return attribute(table, CLUSTER_BY_AUTO)
        .or(() -> attribute(table, CLUSTER_BY))
        .orElse("CLUSTER BY NONE");
  }

  @Override
  protected Optional<String> custom(SchemaObject object, Attribute<?> attribute) {
    if (attribute.equals(FORMAT)) {
      return DeltaTables.isHive(object)
          ? Optional.empty()
          : Optional.of("USING " + object.get(FORMAT));
    }
    if (attribute.equals(SCHEMA_MODE)) {
      return object.declared(SCHEMA_MODE).map(mode -> "WITH SCHEMA " + mode);
    }
    return attribute.equals(SCHEDULE)
        ? object.declared(SCHEDULE).map(SqlText::text)
        : Optional.empty();
  }

  @Override
  public String drop(SchemaObject object) {
    return "DROP " + relationKeyword(object.kind()) + " " + name(object.name());
  }

  private static String relationKeyword(Kind kind) {
    return kind.equals(STREAMING_TABLE) ? "TABLE" : kind.keyword();
  }

  /** A CHECK must have a name, so one that has none gets one from its condition. */
  @Override
  public String addConstraint(Constraint constraint) {
    return super.addConstraint(
        constraint.name().isPresent() || constraint.condition().isEmpty()
            ? constraint
            : constraint.named(
                "check_"
                    + Hashing.sha256()
                        .hashString(constraint.condition().get().canonical(), UTF_8)
                        .toString()
                        .substring(0, 8)));
  }

  @Override
  public Optional<String> dropConstraint(Kind kind, Constraint constraint) {
    return kind.equals(TABLE)
            && (constraint.name().isPresent() || constraint.type() != Constraint.Type.UNIQUE)
        ? super.dropConstraint(kind, constraint)
        : Optional.empty();
  }
}
