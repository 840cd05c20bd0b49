package dev.driftgate.snowflake.internal.plan;

import static dev.driftgate.snowflake.SnowflakeKinds.TABLE;
import static dev.driftgate.snowflake.SnowflakeKinds.TRANSIENT;

import com.google.common.collect.ImmutableSetMultimap;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ValueType;
import dev.driftgate.model.shared.ValueType.Sort;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.snowflake.RelationKinds;
import dev.driftgate.snowflake.internal.align.SnowflakeAlignment;
import dev.driftgate.snowflake.internal.syntax.IdentityCarryOver;
import dev.driftgate.snowflake.internal.syntax.SnowflakeWriter;
import dev.driftgate.snowflake.internal.values.SnowflakeSql;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.plan.Collations;
import dev.driftgate.sql.plan.Collations.Ignored;
import dev.driftgate.sql.plan.RowCopy;
import dev.driftgate.sql.plan.RowSql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The Snowflake SQL and rules that probes, rehearsals and table strategies use.
 *
 * @see <a href="https://docs.snowflake.com/user-guide/object-clone">Cloning considerations</a>
 */
public record SnowflakeRows(SnowflakeWriter writer) implements RowSql {
  @Override
  public RowCopy copy(ChangePlan plan) {
    return new SnowflakeRowCopy(plan, writer);
  }

  @Override
  public boolean widens(DataType from, DataType to) {
    return TypeChanges.isInPlace(from, to) && TypeChanges.isLossless(from, to);
  }

  @Override
  public boolean fillsAddedColumns() {
    return true;
  }

  @Override
  public boolean checksAdmitNull() {
    return true;
  }

  @Override
  public boolean enforcesKeys(SchemaObject table) {
    return table.kind().equals(RelationKinds.HYBRID_TABLE);
  }

  /**
   * Only standard tables are cloned. An Iceberg table's clone would write files beside its
   * source's.
   */
  @Override
  public Optional<String> cloneObstacle(SchemaObject table, SchemaModel live) {
    if (!table.kind().equals(TABLE)) {
      return Optional.of("only a standard table can be cloned in isolation");
    }
    return ProtectionSteps.mayInheritPolicy(table, live)
        ? Optional.of(
            "a clone would lose the policy that a tag on its schema or database may carry")
        : Optional.empty();
  }

  @Override
  public String cloneTable(SchemaObject table, ObjectName clone, boolean replaced) {
    return "CREATE "
        + (table.get(TRANSIENT) ? "TRANSIENT " : "")
        + "TABLE "
        + writer.name(clone)
        + " CLONE "
        + writer.name(table.name());
  }

  @Override
  public boolean clonesKeys() {
    return true;
  }

  @Override
  public List<String> confinedActions() {
    return List.of("CLUSTER BY", "DROP CLUSTERING KEY", "UNSET", "SET");
  }

  /**
   * Whether a clause affects anything outside a rehearsal's clones. Policies and tags count, since
   * a clone has its source's and must keep them.
   */
  @Override
  public boolean isOutwardClause(String name) {
    return Set.of("LOCATION", "BASE_LOCATION", "EXTERNAL_VOLUME", "TEMPLATE", "POLICY", "TAG")
        .contains(name);
  }

  /** GETNEXTVAL draws from a sequence, and TO_QUERY runs a string. */
  @Override
  public boolean hasSideEffects(String function) {
    return function.startsWith("SYSTEM$") || Set.of("GETNEXTVAL", "TO_QUERY").contains(function);
  }

  /**
   * Reduces a rebuild's scripting block to its CREATE. Identity columns then start as declared,
   * which does not affect the copied rows.
   */
  @Override
  public String isolable(String statement) {
    return IdentityCarryOver.read(Cursor.over(SnowflakeSql.LEXICON, statement, Location.NONE))
        .orElse(statement);
  }

  @Override
  public boolean precedesRows(String errorMessage) {
    return errorMessage.startsWith("SQL compilation error");
  }

  @Override
  public Optional<String> sessionQuery() {
    return Optional.of("SELECT CURRENT_DATABASE(), CURRENT_SCHEMA()");
  }

  @Override
  public boolean mayHideData(SchemaObject table, SchemaModel model) {
    return ProtectionSteps.mayHideData(table, table.key().containers(), model, model::find);
  }

  @Override
  public Optional<ValueType> valueType(DataType.Scalar type) {
    return Optional.ofNullable(
        switch (type.name()) {
          case "VARCHAR" -> new ValueType(Sort.TEXT, type.number(0), 0);
          case "NUMBER" -> new ValueType(Sort.DECIMAL, type.number(0), type.number(1));
          case "INT" -> new ValueType(Sort.INTEGER, 32, 0);
          case "LONG" -> new ValueType(Sort.INTEGER, 64, 0);
          case "FLOAT", "DOUBLE" -> new ValueType(Sort.FLOAT, 64, 0);
          case "BOOLEAN" -> ValueType.of(Sort.BOOLEAN);
          case "DATE" -> ValueType.of(Sort.DATE);
          case "TIME" -> new ValueType(Sort.TIME, 0, type.number(0));
          case "TIMESTAMP_NTZ" -> new ValueType(Sort.TIMESTAMP, 0, type.number(0));
          case "TIMESTAMP_LTZ" -> new ValueType(Sort.INSTANT, 0, type.number(0));
          case "TIMESTAMP_TZ" -> new ValueType(Sort.OFFSET_TIMESTAMP, 0, type.number(0));
          default -> null;
        });
  }

  /**
   * States each format, since the defaults follow the session and round floats and fractions.
   *
   * @see <a href="https://docs.snowflake.com/sql-reference/sql-format-models">SQL format models</a>
   */
  @Override
  public String asText(String value, ValueType type) {
    return "TO_VARCHAR("
        + value
        + switch (type.sort()) {
          case TEXT, PADDED_TEXT, INTEGER, DECIMAL, BOOLEAN -> "";
          case FLOAT -> ", 'S0.0000000000000000EE'";
          case DATE -> ", 'YYYY-MM-DD'";
          case TIME -> ", 'HH24:MI:SS.FF9'";
          case TIMESTAMP -> ", 'YYYY-MM-DD HH24:MI:SS.FF9'";
          case INSTANT, OFFSET_TIMESTAMP -> ", 'YYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM'";
        }
        + ")";
  }

  @Override
  public UnaryOperator<String> folding(
      DataType.Scalar type, SchemaObject table, SchemaModel model) {
    return Collations.folding(
        type.collation().isEmpty() ? SnowflakeAlignment.collation(model, table) : type.collation(),
        ImmutableSetMultimap.<String, Ignored>builder()
            .put("ci", Ignored.CASE)
            .put("upper", Ignored.CASE)
            .put("lower", Ignored.CASE)
            .put("ai", Ignored.ACCENTS)
            .put("pi", Ignored.PUNCTUATION)
            .put("ltrim", Ignored.LEADING_BLANKS)
            .put("rtrim", Ignored.TRAILING_BLANKS)
            .put("trim", Ignored.LEADING_BLANKS)
            .put("trim", Ignored.TRAILING_BLANKS)
            .build()
            .asMap());
  }
}
