package dev.driftgate.snowflake;

import static dev.driftgate.snowflake.SnowflakeKinds.SOURCE;
import static dev.driftgate.snowflake.SnowflakeKinds.SOURCE_KIND;
import static dev.driftgate.snowflake.SnowflakeKinds.STARTING_POINT;

import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Grammar;
import java.util.Optional;
import java.util.StringJoiner;

/** Writes Snowflake's DDL. */
final class SnowflakeWriter extends DdlWriter {
  SnowflakeWriter(Grammar grammar) {
    super(grammar);
  }

  @Override
  public String column(Column column) {
    StringJoiner sql = new StringJoiner(" ").add(quote(column.name()));
    column.type().ifPresent(type -> sql.add(type(type)));
    column.generated().ifPresent(expression -> sql.add("AS (" + expression + ")"));
    column.defaultValue().ifPresent(value -> sql.add("DEFAULT " + value));
    column
        .identity()
        .ifPresent(
            identity ->
                sql.add(
                    "AUTOINCREMENT START "
                        + identity.start()
                        + " INCREMENT "
                        + identity.increment()
                        + identity
                            .ordered()
                            .map(ordered -> ordered ? " ORDER" : " NOORDER")
                            .orElse("")));
    if (!column.nullable()) {
      sql.add("NOT NULL");
    }
    column.unknownClauses().forEach(clause -> sql.add(clause.text()));
    if (!column.comment().isEmpty()) {
      sql.add("COMMENT " + literal(column.comment()));
    }
    return sql.toString();
  }

  /** Snowflake has no function that raises an error, but a failed conversion shows its input. */
  @Override
  public String failIf(String condition, String message) {
    return "SELECT TO_NUMBER("
        + (condition.equals("TRUE")
            ? literal(message)
            : "IFF(" + condition + ", " + literal(message) + ", '0')")
        + ")";
  }

  @Override
  public String set(SchemaObject target, Attribute<?> attribute) {
    return alter(
        target,
        attribute(target, attribute)
            .or(
                () ->
                    attribute
                        .defaultValue()
                        .filter(Boolean.TRUE::equals)
                        .map(on -> attribute.name() + " = TRUE"))
            .map(clause -> "SET " + clause)
            .orElse("UNSET " + attribute.name()));
  }

  @Override
  protected Optional<String> custom(SchemaObject object, Attribute<?> attribute) {
    if (attribute.equals(SOURCE)) {
      return Optional.of("ON " + object.get(SOURCE_KIND) + " " + name(object.get(SOURCE)));
    }
    return attribute.equals(STARTING_POINT)
        ? object.declared(STARTING_POINT).map(SqlText::text)
        : Optional.empty();
  }

  /** Snowflake adds a CHECK only with this suffix, and never tests the rows that exist. */
  @Override
  public String addConstraint(Constraint constraint) {
    return super.addConstraint(constraint)
        + (constraint.type() == Constraint.Type.CHECK ? " ENABLE NOVALIDATE" : "");
  }

  /** The columns of every sort of table change through ALTER TABLE. */
  String alterColumns(SchemaObject object, String action) {
    return object.kind().is(Kind.Trait.HOLDS_DATA)
        ? "ALTER TABLE " + name(object.name()) + " " + action
        : alter(object, action);
  }

  String commentOn(SchemaObject object, Column column) {
    return alterColumns(
        object,
        "ALTER COLUMN "
            + quote(column.name())
            + (column.comment().isEmpty()
                ? " UNSET COMMENT"
                : " COMMENT " + literal(column.comment())));
  }

  /** A replacement that keeps the grants. */
  String replace(SchemaObject object) {
    return create("CREATE OR REPLACE", object, "COPY GRANTS");
  }
}
