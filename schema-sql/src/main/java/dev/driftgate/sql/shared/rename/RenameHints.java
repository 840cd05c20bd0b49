package dev.driftgate.sql.shared.rename;

import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds the rename hints of objects, and counts and removes those together with fill hints. */
public final class RenameHints {
  private RenameHints() {}

  public static SchemaObject without(SchemaObject object) {
    return !anyIn(object)
        ? object
        : object.toBuilder().renamedFrom(null).columns(without(object.columns())).build();
  }

  private static List<Column> without(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                (column.children().isEmpty()
                        ? column
                        : column.withChildren(without(column.children())))
                    .toBuilder().renamedFrom(null).fill(null).build())
        .toList();
  }

  /** Whether the object, or one of its columns or fields, has a hint. */
  public static boolean anyIn(SchemaObject object) {
    return count(object) > 0;
  }

  /** How many hints the object, its columns and their fields have. */
  public static int count(SchemaObject object) {
    return (object.renamedFrom().isPresent() ? 1 : 0)
        + (object.hasPlainColumns() ? 0 : count(object.columns()));
  }

  private static int count(List<Column> columns) {
    int count = 0;
    for (Column column : columns) {
      count +=
          (column.renamedFrom().isPresent() ? 1 : 0)
              + (column.fill().isPresent() ? 1 : 0)
              + count(column.children());
    }
    return count;
  }

  /**
   * Adds rename hints to the columns or fields that have none.
   *
   * @param earlier the earlier name for each path
   */
  public static SchemaObject onColumns(
      Platform platform, SchemaObject table, Map<ColumnPath, String> earlier) {
    Map<List<String>, String> byKey = new HashMap<>();
    earlier.forEach(
        (path, name) -> byKey.put(path.parts().stream().map(platform::columnKey).toList(), name));
    return earlier.isEmpty()
        ? table
        : table.toBuilder().columns(hinted(platform, table.columns(), List.of(), byKey)).build();
  }

  private static List<Column> hinted(
      Platform platform,
      List<Column> columns,
      List<String> parent,
      Map<List<String>, String> earlier) {
    List<Column> hinted = new ArrayList<>();
    for (Column column : columns) {
      List<String> path = new ArrayList<>(parent);
      path.add(platform.columnKey(column.name()));
      Column within =
          column.children().isEmpty()
              ? column
              : column.withChildren(hinted(platform, column.children(), path, earlier));
      hinted.add(
          earlier.containsKey(path) && column.renamedFrom().isEmpty()
              ? within.toBuilder().renamedFrom(earlier.get(path)).build()
              : within);
    }
    return hinted;
  }
}
