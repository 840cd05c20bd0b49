package dev.driftgate.sql.internal.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.replay.Referee;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The state of one object during a replay, across renames. */
final class TrackedObject {
  /** The object before the script; empty if the script created it. */
  final Optional<SchemaObject> origin;

  /** Whether this is a live table that has not been emptied. */
  boolean keepsOwnRows;

  /** The live tables whose rows were all copied into this one. */
  final Map<ObjectKey, CopiedRows> copies = new LinkedHashMap<>();

  /** The columns and fields that the script added, each by its {@link #keyOf key}. */
  final Set<ColumnPath> added = new HashSet<>();

  /** The paths in {@link #added} to which a statement has written values. */
  final Set<ColumnPath> filled = new HashSet<>();

  /**
   * The renames of a column or field.
   *
   * @param first the path that it had before the script
   * @param location the first statement that renamed it
   */
  record Rename(ColumnPath first, Location location) {}

  /** The columns and fields that the script renamed, by the paths that they have now. */
  final Map<ColumnPath, Rename> renamed = new HashMap<>();

  /** The rows of its seed, as the last statement that synced them left them. */
  Optional<ReplayedSeeds.Rows> synced = Optional.empty();

  ObjectKey key;

  /**
   * The key by which readers look for the object: its original name, changed only by renames of its
   * containers.
   */
  ObjectKey home;

  /** The object's last name that was not a reserved one. */
  ObjectKey known;

  Referee.Retention retention;
  Location changedAt = Location.NONE;
  boolean empty;
  boolean altered;
  boolean rewritten;
  boolean dropped;

  TrackedObject(ObjectKey key, Optional<SchemaObject> origin, Referee.Retention retention) {
    this.key = key;
    this.home = key;
    this.known = key;
    this.origin = origin;
    this.retention = retention;
    keepsOwnRows = origin.isPresent();
    empty = origin.isEmpty();
  }

  void moveTo(ObjectKey target, boolean carried, Location location) {
    home = carried && home.equals(key) ? target : home;
    key = target;
    known = BackupNames.isReserved(target) ? known : target;
    changedAt = location;
  }

  /** The path with each part replaced by its column key, which is the same for every spelling. */
  static ColumnPath keyOf(ColumnPath path, Platform platform) {
    return new ColumnPath(Lists.transform(path.parts(), platform::columnKey));
  }

  void renameColumn(ColumnPath path, String newName, Platform platform, Location location) {
    List<String> from = keyOf(path, platform).parts();
    List<String> to = keyOf(path.parent().child(newName), platform).parts();
    if (!path.isNested()) {
      copies.values().forEach(rows -> rows.renameColumn(from.get(0), to.get(0)));
    }
    UnaryOperator<ColumnPath> move =
        each ->
            Collections.indexOfSubList(each.parts(), from) != 0
                ? each
                : new ColumnPath(
                    ImmutableList.copyOf(
                        Iterables.concat(to, Iterables.skip(each.parts(), from.size()))));
    for (Set<ColumnPath> paths : List.of(added, filled)) {
      List<ColumnPath> moving =
          paths.stream().filter(each -> !move.apply(each).equals(each)).toList();
      moving.forEach(paths::remove);
      moving.forEach(each -> paths.add(move.apply(each)));
    }
    ColumnPath old = new ColumnPath(from);
    renamed.put(
        new ColumnPath(to), requireNonNullElse(renamed.remove(old), new Rename(old, location)));
  }

  /**
   * The paths that {@code table} had before the script and still has, but that now refer to a
   * different column. A new column that the script filled counts as the successor of the old one
   * with its name.
   */
  Set<ColumnPath> reassigned(SchemaObject table, Platform platform) {
    Set<ColumnPath> suspects = new HashSet<>(added);
    renamed.forEach(
        (now, rename) -> {
          if (!now.equals(rename.first())) {
            suspects.add(now);
          }
        });
    suspects.removeAll(filled);
    if (suspects.isEmpty() || origin.isEmpty() || isNewTo(origin.get(), suspects, platform)) {
      return Set.of();
    }
    Set<ColumnPath> had =
        paths(ColumnPath.ROOT, origin.get().columns())
            .map(path -> keyOf(path, platform))
            .collect(toImmutableSet());
    return paths(ColumnPath.ROOT, table.columns())
        .filter(
            path -> suspects.contains(keyOf(path, platform)) && had.contains(keyOf(path, platform)))
        .collect(toImmutableSet());
  }

  /** Whether the table had none of the columns that these paths start with. */
  private static boolean isNewTo(SchemaObject table, Set<ColumnPath> paths, Platform platform) {
    Set<String> names = paths.stream().map(ColumnPath::column).collect(toImmutableSet());
    return table.columns().stream()
        .noneMatch(column -> names.contains(platform.columnKey(column.name())));
  }

  private static Stream<ColumnPath> paths(ColumnPath parent, List<Column> columns) {
    return columns.stream()
        .flatMap(
            column ->
                Stream.concat(
                    Stream.of(parent.child(column.name())),
                    paths(parent.child(column.name()), column.children())));
  }

  Recovery fromDrop() {
    Optional<String> undrop = retention.undrop().map(window -> "UNDROP it " + window);
    if (!retention.precious()) {
      return Recovery.by("recreate it from its earlier definition, and restore its grants");
    }
    return undrop
        .map(way -> new Recovery(retention.dependable(), way))
        .orElse(Recovery.none("none: it has no UNDROP"));
  }

  Recovery fromVersion() {
    return retention
        .versions()
        .map(window -> Recovery.by("go back to its version from before the script, " + window))
        .orElse(Recovery.none("none: it keeps no earlier versions"));
  }
}
