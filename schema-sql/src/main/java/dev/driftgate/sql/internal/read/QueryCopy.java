package dev.driftgate.sql.internal.read;

import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.SchemaObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A query that gives exactly one row for each row of one table, and what each of its outputs keeps
 * of that table's values.
 *
 * @param outputs empty if the query is {@code SELECT *} of a table whose columns are not known
 */
public record QueryCopy(SchemaObject source, List<Output> outputs) {

  /**
   * One column of the result.
   *
   * @param name empty if the platform makes one up
   * @param column the source's column whose values it has; empty if it computes others
   * @param casts the types that the value is cast to on the way
   * @param converted whether a function gives it another type or shape
   * @param computedFrom if it is an expression with a cast around it, the columns which that names
   */
  public record Output(
      Optional<String> name,
      Optional<Column> column,
      List<DataType> casts,
      boolean converted,
      List<Column> computedFrom) {
    Output(
        Optional<String> name, Optional<Column> column, List<DataType> casts, boolean converted) {
      this(name, column, casts, converted, List.of());
    }

    static Output of(Column column) {
      return new Output(Optional.of(column.name()), Optional.of(column), List.of(), false);
    }

    /** The output's type, if it is the source column's or that of a cast. */
    public Optional<DataType> type() {
      return converted
          ? Optional.empty()
          : casts.isEmpty()
              ? column.flatMap(Column::type)
              : Optional.of(casts.get(casts.size() - 1));
    }
  }

  public static QueryCopy of(SchemaObject table) {
    return new QueryCopy(table, table.columns().stream().map(Output::of).toList());
  }

  /** A column for each output, with no type. One that has no name gets its position as one. */
  public List<Column> named() {
    return IntStream.range(0, outputs.size())
        .mapToObj(i -> Column.builder(outputs.get(i).name().orElse("$" + (i + 1))).build())
        .toList();
  }

  /** The result's columns, if each has a name and a type. */
  public Optional<List<Column>> columns() {
    return Optional.of(outputs)
        .filter(all -> !all.isEmpty())
        .filter(
            all ->
                all.stream().allMatch(each -> each.name().isPresent() && each.type().isPresent()))
        .map(
            all ->
                all.stream()
                    .map(each -> Column.of(each.name().orElseThrow(), each.type().orElseThrow()))
                    .toList());
  }
}
