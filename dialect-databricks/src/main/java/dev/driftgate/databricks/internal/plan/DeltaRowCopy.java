package dev.driftgate.databricks.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.driftgate.databricks.internal.syntax.DatabricksTypes;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.plan.RowCopy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Databricks' expressions for converting and comparing a table's values.
 *
 * @see <a href="https://docs.databricks.com/sql/language-manual/functions/cast.html">cast</a>
 */
final class DeltaRowCopy extends RowCopy {
  DeltaRowCopy(ChangePlan plan, DdlWriter writer) {
    super(plan, writer);
  }

  /**
   * Hashes the rows as JSON, since maps and variants can be neither hashed nor compared directly.
   */
  @Override
  public String hash(List<Column> columns, Function<Column, String> value) {
    String row =
        columns.stream()
            .map(
                column -> writer.literal(column.name()) + ", " + exact(value.apply(column), column))
            .collect(joining(", ", "to_json(named_struct(", "))"));
    return "concat(count(*), ':', coalesce(sum(CAST(xxhash64(" + row + ") AS DECIMAL(38,0))), 0))";
  }

  /** Casts timestamps to text, since JSON keeps only their milliseconds. */
  private static String exact(String value, Column column) {
    return switch (column.type().orElse(null) instanceof DataType.Scalar scalar
        ? scalar.name()
        : "") {
      case "TIMESTAMP", "TIMESTAMP_NTZ" -> "CAST(" + value + " AS STRING)";
      default -> value;
    };
  }

  @Override
  protected boolean isLossless(DataType from, DataType to) {
    return TypeChanges.isLossless(from, to);
  }

  /**
   * Tests whether a value does not fit the new type. A cast ignores lengths, so they are tested
   * separately, and a value that CHAR would pad does not fit.
   */
  @Override
  protected String doesNotFit(String value, DataType from, DataType to) {
    List<String> tests = new ArrayList<>();
    if (to instanceof DataType.Scalar text
        && DatabricksTypes.isText(to)
        && !text.name().equals("STRING")) {
      tests.add(
          "length(CAST("
              + value
              + " AS STRING)) "
              + (text.name().equals("CHAR") && !isNamed(from, "CHAR") ? "<> " : "> ")
              + text.number(0));
    }
    if (!DatabricksTypes.isText(from) || !DatabricksTypes.isText(to)) {
      String back =
          "try_cast(try_cast(" + value + " AS " + castType(to) + ") AS " + castType(from) + ")";
      boolean comparable =
          from instanceof DataType.Scalar scalar
              && !scalar.name().equals("VARIANT")
              && scalar.collation().isEmpty();
      tests.add(
          comparable
              ? "NOT (" + back + " <=> " + value + ")"
              : "NOT (to_json(array(" + back + ")) <=> to_json(array(" + value + ")))");
    }
    if (isNamed(from, "BIGINT") && (isNamed(to, "DOUBLE") || isNamed(to, "FLOAT"))) {
      // The cast back saturates, and would hide that the greatest value is rounded up.
      tests.add(value + " = " + Long.MAX_VALUE);
    }
    return tests.size() == 1 ? tests.get(0) : "(" + String.join(" OR ", tests) + ")";
  }

  /**
   * Converts a value. A cast matches a struct's fields by position, so structs are rebuilt by name.
   */
  @Override
  protected String converted(String value, ColumnPath path, DataType from, DataType to) {
    if (!from.nestsLike(to)) {
      return asStored("CAST(" + value + " AS " + castType(to) + ")", to);
    }
    Map<String, DataType> live = childTypes(from);
    BiFunction<String, Column, String> child =
        (inner, column) ->
            convert(
                inner,
                path.child(column.name()),
                requireNonNull(live.get(column.name())),
                column.type().orElseThrow());
    if (to instanceof DataType.Struct) {
      return to.children().stream()
          .map(
              field ->
                  writer.literal(field.name())
                      + ", "
                      + (live.containsKey(field.name())
                          ? child.apply(field(value, liveName(path.child(field.name()))), field)
                          : "CAST(NULL AS " + castType(field.type().orElseThrow()) + ")"))
          .collect(joining(", ", "if(" + value + " IS NULL, NULL, named_struct(", "))"));
    }
    String item = variable(path.child("element"));
    if (to instanceof DataType.ArrayOf) {
      return "transform("
          + value
          + ", "
          + item
          + " -> "
          + child.apply(item, to.children().get(0))
          + ")";
    }
    return "map_from_entries(transform(map_entries("
        + value
        + "), "
        + item
        + " -> struct("
        + child.apply(item + ".key", to.children().get(0))
        + ", "
        + child.apply(item + ".value", to.children().get(1))
        + ")))";
  }

  /** The length is always taken, so that the optimiser cannot skip the expression. */
  @Override
  protected String cannotTake(String expression, DataType type) {
    String text = "CAST(" + expression + " AS STRING)";
    if (type instanceof DataType.Scalar bounded
        && DatabricksTypes.isText(type)
        && !bounded.arguments().isEmpty()) {
      return "length(" + text + ") > " + bounded.number(0);
    }
    return "(length("
        + text
        + ") >= 0 AND try_cast("
        + expression
        + " AS "
        + castType(type)
        + ") IS NULL)";
  }

  @Override
  protected String asStored(String value, DataType type) {
    return type instanceof DataType.Scalar text && isNamed(type, "CHAR")
        ? "rpad(" + value + ", " + text.number(0) + ")"
        : value;
  }

  private String castType(DataType type) {
    return writer.type(writer.grammar().types().ofCast(type));
  }

  @Override
  protected String field(String struct, String name) {
    return struct + "." + writer.quote(name);
  }

  @Override
  protected String any(String collection, String part, String variable, String test) {
    String items = part.equals("element") ? collection : "map_" + part + "s(" + collection + ")";
    return "exists(" + items + ", " + variable + " -> " + test + ")";
  }
}
