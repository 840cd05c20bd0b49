package dev.driftgate.snowflake.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.plan.RowCopy;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Snowflake's expressions for converting and comparing a table's values.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/data-type-conversion.html">Data type
 *     conversion</a>
 */
final class SnowflakeRowCopy extends RowCopy {
  SnowflakeRowCopy(ChangePlan plan, DdlWriter writer) {
    super(plan, writer);
  }

  @Override
  public String hash(List<Column> columns, Function<Column, String> value) {
    return columns.stream()
        .map(column -> comparable(value.apply(column), column.type().orElseThrow()))
        .collect(joining(", ", "HASH_AGG(", ")"));
  }

  private static String comparable(String value, DataType type) {
    return switch (type instanceof DataType.Scalar scalar ? scalar.name() : "") {
      case "GEOGRAPHY", "GEOMETRY" -> "ST_ASEWKB(" + value + ")";
      case "VECTOR" -> "CAST(" + value + " AS ARRAY)";
      // Values for the same instant are equal even with different offsets, so the text is compared.
      case "TIMESTAMP_TZ" -> "TO_VARCHAR(" + value + ", 'YYYY-MM-DD HH24:MI:SS.FF9 TZHTZM')";
      default -> value;
    };
  }

  @Override
  protected boolean isLossless(DataType from, DataType to) {
    return TypeChanges.isLossless(from, to);
  }

  @Override
  protected String doesNotFit(String value, DataType from, DataType to) {
    if (isNamed(from, "VARCHAR")
        && to instanceof DataType.Scalar shorter
        && isNamed(to, "VARCHAR")) {
      return "LENGTH(" + value + ") > " + shorter.number(0);
    }
    // Unlike =, HASH ignores collations.
    return "HASH("
        + comparable(cast(cast(value, from, to), to, from), from)
        + ") <> HASH("
        + comparable(value, from)
        + ")";
  }

  /**
   * Tests whether a value does not fit, avoiding casts that can fail. TRY_CAST accepts only text.
   */
  @Override
  protected String doesNotFitQuietly(String value, DataType from, DataType to) {
    if (!(from instanceof DataType.Scalar before && to instanceof DataType.Scalar after)) {
      return doesNotFit(value, from, to);
    }
    if (isNamed(from, "NUMBER") && isNamed(to, "NUMBER")) {
      int digits = after.number(0) - after.number(1);
      String rounded = value + " <> ROUND(" + value + ", " + after.number(1) + ")";
      return digits >= before.number(0) - before.number(1)
          ? rounded
          : "(" + rounded + " OR ABS(" + value + ") >= 1" + "0".repeat(digits) + ")";
    }
    if (isNamed(to, "VARCHAR") && List.of("NUMBER", "BOOLEAN", "DATE").contains(before.name())) {
      return "LENGTH(CAST(" + value + " AS VARCHAR)) > " + after.number(0);
    }
    if (isNamed(from, "VARCHAR") && after.name().matches("NUMBER|FLOAT|BOOLEAN|DATE|TIME.*")) {
      return "HASH(CAST(TRY_CAST("
          + value
          + " AS "
          + writer.type(to)
          + ") AS VARCHAR)) <> HASH("
          + value
          + ")";
    }
    return doesNotFit(value, from, to);
  }

  /** TRY_CAST accepts only text, so any other value that does not fit makes the query fail. */
  @Override
  protected String cannotTake(String expression, DataType type) {
    return type instanceof DataType.Scalar text && isNamed(type, "VARCHAR")
        ? "LENGTH(CAST(" + expression + " AS VARCHAR)) > " + text.number(0)
        : "(" + cast(expression, type) + " IS NULL AND " + expression + " IS NOT NULL)";
  }

  @Override
  protected boolean readsMapValues() {
    return false;
  }

  @Override
  protected boolean requiresFieldsOfNull() {
    return false;
  }

  @Override
  protected String converted(String value, ColumnPath path, DataType from, DataType to) {
    return cast(from.nestsLike(to) ? reshaped(value, path, from, to) : value, from, to);
  }

  /**
   * Builds a structured value with its new keys. A cast matches keys by name, so this is needed
   * only if the keys change.
   */
  private String reshaped(String value, ColumnPath path, DataType from, DataType to) {
    if (!changesKeys(path, from, to)) {
      return value;
    }
    Map<String, DataType> live = childTypes(from);
    BiFunction<String, Column, String> child =
        (inner, column) ->
            "CAST("
                + reshaped(
                    inner,
                    path.child(column.name()),
                    requireNonNull(live.get(column.name())),
                    column.type().orElseThrow())
                + " AS VARIANT)";
    if (to instanceof DataType.Struct) {
      return to.children().stream()
          .map(
              field ->
                  writer.literal(field.name())
                      + ", "
                      + (live.containsKey(field.name())
                          ? child.apply(field(value, liveName(path.child(field.name()))), field)
                          : "NULL"))
          .collect(
              joining(", ", "IFF(" + value + " IS NULL, NULL, OBJECT_CONSTRUCT_KEEP_NULL(", "))"));
    }
    if (to instanceof DataType.MapOf) {
      plan.gap(
          "no expression is known that changes the fields inside the map "
              + path
              + "; rebuild the table by hand");
    }
    String variable = variable(path.child("element"));
    return "TRANSFORM("
        + value
        + ", "
        + variable
        + " -> "
        + child.apply(variable, to.children().get(0))
        + ")";
  }

  private boolean changesKeys(ColumnPath path, DataType from, DataType to) {
    Map<String, DataType> live = childTypes(from);
    return from.nestsLike(to)
        && (live.size() != to.children().size()
            || to.children().stream()
                .anyMatch(
                    child -> {
                      ColumnPath inner = path.child(child.name());
                      DataType before = live.get(child.name());
                      return before == null
                          || !liveName(inner).equals(child.name())
                          || changesKeys(inner, before, child.type().orElseThrow());
                    }));
  }

  @Override
  protected String field(String struct, String name) {
    return "GET(" + struct + ", " + writer.literal(name) + ")";
  }

  @Override
  protected String any(String collection, String part, String variable, String test) {
    if (part.equals("value")) {
      plan.gap(
          "no query is known that checks the values inside the map "
              + collection
              + "; rebuild the table by hand");
    }
    return "ARRAY_SIZE(FILTER("
        + (part.equals("key") ? "MAP_KEYS(" + collection + ")" : collection)
        + ", "
        + variable
        + " -> "
        + test
        + ")) > 0";
  }

  private String cast(String value, DataType from, DataType to) {
    return cast(isNamed(from, "VECTOR") ? "CAST(" + value + " AS ARRAY)" : value, to);
  }
}
