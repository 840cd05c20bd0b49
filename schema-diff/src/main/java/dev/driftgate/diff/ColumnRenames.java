package dev.driftgate.diff;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.driftgate.diff.shared.RenameAliases;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The declared renames that apply to one table's columns and nested fields. */
final class ColumnRenames {
  static final ColumnRenames NONE = new ColumnRenames(List.of(), name -> name);

  /** One rename, by the column's live path and its path afterwards. */
  record Rename(ColumnPath from, ColumnPath to) {}

  private final ImmutableMap<ColumnPath, Rename> byNewPath;
  private final ImmutableMap<String, String> newNames;
  private final Map<ColumnPath, Map<String, String>> newFieldNames = new LinkedHashMap<>();

  private ColumnRenames(List<Rename> renames, UnaryOperator<String> columnKey) {
    this.newNames =
        renames.stream()
            .filter(rename -> !rename.from().isNested())
            .collect(
                toImmutableMap(
                    rename -> columnKey.apply(rename.from().column()),
                    rename -> rename.to().simple()));
    renames.stream()
        .filter(rename -> rename.from().isNested())
        .sorted(Comparator.comparingInt(rename -> -rename.from().parts().size()))
        .forEach(
            rename ->
                newFieldNames
                    .computeIfAbsent(rename.from().parent(), struct -> new LinkedHashMap<>())
                    .put(columnKey.apply(rename.from().simple()), rename.to().simple()));

    this.byNewPath = Maps.uniqueIndex(renames, Rename::to);
  }

  static ColumnRenames between(
      Platform platform, SchemaObject wanted, SchemaObject live, DiffNotices notices) {
    if (!areHintedIn(wanted)) {
      return NONE;
    }
    HintSearch search = new HintSearch(platform, wanted, notices, new ArrayList<>());
    search.siblings(wanted.columns(), ColumnPath.ROOT, live.columns(), ColumnPath.ROOT);
    return new ColumnRenames(search.found(), platform::columnKey);
  }

  static boolean areHintedIn(SchemaObject table) {
    return !table.hasPlainColumns()
        && table.kind().is(Kind.Trait.HOLDS_DATA)
        && hinted(table.columns());
  }

  private static boolean hinted(List<Column> columns) {
    for (Column column : columns) {
      if (column.renamedFrom().isPresent() || hinted(column.children())) {
        return true;
      }
    }
    return false;
  }

  boolean isEmpty() {
    return byNewPath.isEmpty();
  }

  /** The new names of the columns that are not nested, by the keys of their live names. */
  Map<String, String> newNames() {
    return newNames;
  }

  /** As {@link #newNames}, for the fields of each struct by its live path, the deepest first. */
  Map<ColumnPath, Map<String, String>> newFieldNames() {
    return newFieldNames;
  }

  /** The live table without the rename aliases whose names the renamed columns take. */
  SchemaObject withoutDisplaced(SchemaObject live) {
    return isEmpty()
        ? live
        : live.toBuilder()
            .columns(
                live.columns().stream()
                    .filter(column -> !byNewPath.containsKey(ColumnPath.of(column.name())))
                    .toList())
            .build();
  }

  /** The live path of the column that will be at {@code path}. */
  ColumnPath livePath(ColumnPath path) {
    if (isEmpty() || path.equals(ColumnPath.ROOT)) {
      return path;
    }
    Rename rename = byNewPath.get(path);
    return rename != null ? rename.from() : livePath(path.parent()).child(path.simple());
  }

  /** The live column that will be at {@code path}, with the name that it has now. */
  Column underLiveName(ColumnPath path, Column renamed) {
    Rename rename = byNewPath.get(path);
    return rename == null ? renamed : renamed.toBuilder().name(rename.from().simple()).build();
  }

  private record HintSearch(
      Platform platform, SchemaObject table, DiffNotices notices, List<Rename> found) {
    private Map<String, Column> byName(List<Column> columns) {
      return Maps.uniqueIndex(
          Iterables.filter(columns, column -> !RenameAliases.isOne(column)),
          column -> platform.columnKey(column.name()));
    }

    void siblings(
        List<Column> wanted, ColumnPath parent, List<Column> live, ColumnPath liveParent) {
      Map<String, Column> declared = byName(wanted);
      Map<String, Column> present = byName(live);
      Map<String, String> hints = new LinkedHashMap<>();
      declared.forEach(
          (key, column) ->
              column.renamedFrom().ifPresent(old -> hints.put(key, platform.columnKey(old))));
      RenameHintMatcher<String> outcome =
          RenameHintMatcher.resolve(hints, declared::containsKey, present::containsKey);
      declared.forEach(
          (key, column) -> {
            Column counterpart = present.get(outcome.applied().getOrDefault(key, key));
            boolean renamed = outcome.applied().containsKey(key);
            ColumnPath path =
                parent.child(counterpart == null || renamed ? column.name() : counterpart.name());
            if (outcome.tangled().contains(key)) {
              notices.gap(
                  table.key(), RenameHintMatcher.TANGLED, column.location().or(table.location()));
            }
            Optional.ofNullable(outcome.ignored().get(key))
                .ifPresent(reason -> notices.ignore(table, path, column, reason));
            if (counterpart != null) {
              ColumnPath livePath = liveParent.child(counterpart.name());
              if (ObjectAligner.nestAlike(column, counterpart)) {
                siblings(column.children(), path, counterpart.children(), livePath);
              }
              if (renamed) {
                found.add(new Rename(livePath, path));
              }
            }
          });
    }
  }
}
