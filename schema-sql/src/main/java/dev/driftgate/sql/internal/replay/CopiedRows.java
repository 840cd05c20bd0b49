package dev.driftgate.sql.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.TypeGrammar;
import dev.driftgate.sql.internal.read.QueryCopy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Tracks a copy of all rows of a live table during a replay: which columns of the copy still hold
 * the live values. Columns are identified by their keys.
 */
final class CopiedRows {
  /**
   * The values of one live column.
   *
   * @param types the types that they were cast to, or stored as
   * @param converted whether a function converted them
   * @param computed whether an expression replaced them, which may not keep what they held
   */
  private record Values(Column origin, Set<DataType> types, boolean converted, boolean computed) {}

  private final Platform platform;

  /** For each column key, the live column whose values it must hold. */
  private final Map<String, Column> expected = new HashMap<>();

  private final Map<String, Values> held = new HashMap<>();

  private CopiedRows(Platform platform) {
    this.platform = platform;
  }

  /** The rows of a live table itself. {@code added} are the columns that the script added to it. */
  static CopiedRows in(SchemaObject table, Set<ColumnPath> added, Platform platform) {
    CopiedRows rows = new CopiedRows(platform);
    for (Column column : table.columns()) {
      String key = platform.columnKey(column.name());
      if (column.generated().isEmpty() && !added.contains(ColumnPath.of(key))) {
        rows.expected.put(key, column);
        rows.held.put(key, new Values(column, Set.of(), false, false));
      }
    }
    return rows;
  }

  /** The rows once a query has copied them, each of its outputs into one of {@code targets}. */
  CopiedRows through(List<QueryCopy.Output> outputs, List<Column> targets) {
    CopiedRows rows = new CopiedRows(platform);
    rows.expected.putAll(expected);
    for (int i = 0; i < Math.min(outputs.size(), targets.size()); i++) {
      QueryCopy.Output output = outputs.get(i);
      Column target = targets.get(i);
      Values from = output.column().map(this::key).map(held::get).orElse(null);
      if (from != null) {
        Set<DataType> types = new HashSet<>(from.types());
        types.addAll(output.casts());
        target.type().ifPresent(types::add);
        rows.held.put(
            key(target),
            new Values(
                from.origin(), types, from.converted() || output.converted(), from.computed()));
      } else if (held.containsKey(key(target))
          && output.computedFrom().stream().map(this::key).anyMatch(key(target)::equals)) {
        Column origin = requireNonNull(held.get(key(target))).origin();
        rows.held.put(key(target), new Values(origin, Set.of(), true, true));
      }
    }
    return rows;
  }

  void dropColumn(String key) {
    held.remove(key);
  }

  void renameColumn(String from, String to) {
    Optional.ofNullable(expected.remove(from)).ifPresent(column -> expected.put(to, column));
    Optional.ofNullable(held.remove(from)).ifPresent(values -> held.put(to, values));
  }

  /**
   * Whether each column that the table shares with the live one has that column's values, changed
   * by nothing but the difference between the two types.
   */
  boolean areWholeIn(SchemaObject table, TypeGrammar grammar) {
    List<Column> columns =
        table.columns().isEmpty() ? List.copyOf(expected.values()) : table.columns();
    return columns.stream()
        .filter(column -> column.generated().isEmpty() && expected.containsKey(key(column)))
        .allMatch(
            column -> {
              Values values = held.get(key(column));
              return values != null
                  && values.origin().equals(expected.get(key(column)))
                  && isOnlyRetyped(values, column, grammar);
            });
  }

  /** The table's columns whose values an expression has converted. */
  List<Column> computedIn(SchemaObject table) {
    return table.columns().stream()
        .filter(
            column ->
                Optional.ofNullable(held.get(key(column))).filter(Values::computed).isPresent())
        .toList();
  }

  private static boolean isOnlyRetyped(Values values, Column end, TypeGrammar grammar) {
    if (values.converted() && (end.type().isEmpty() || end.type().equals(values.origin().type()))) {
      return false;
    }
    UnaryOperator<DataType> plain =
        type -> type instanceof DataType.Scalar scalar ? scalar.withCollation("") : type;
    List<DataType> ends =
        Stream.of(values.origin(), end)
            .flatMap(column -> column.type().stream())
            .flatMap(type -> Stream.of(type, grammar.ofCast(type)))
            .map(plain)
            .toList();
    return values.types().stream()
        .map(plain)
        .allMatch(type -> ends.contains(type) || holdsAnyValue(type, ends, grammar));
  }

  /** Semi-structured types lose nothing, and nested ones are not compared field by field. */
  private static boolean holdsAnyValue(DataType type, List<DataType> ends, TypeGrammar grammar) {
    return type instanceof DataType.Scalar scalar
        ? grammar.keepsAnyValue(scalar)
        : ends.stream().anyMatch(type::nestsLike);
  }

  private String key(Column column) {
    return platform.columnKey(column.name());
  }
}
