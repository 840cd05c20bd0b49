package dev.driftgate.lineage.rename;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.internal.NameSpelling;
import dev.driftgate.lineage.rename.SimilarityProfile.Signal;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the rename candidates of one diff. */
final class RenameFinder {
  /** The same type in the same position just reaches this score. */
  private static final double COLUMN_THRESHOLD = 0.4;

  /** The same columns, or the same query, just reach this score. */
  private static final double OBJECT_THRESHOLD = 0.5;

  private final Diff diff;
  private final Platform platform;
  private final List<RenameCandidate> found = new ArrayList<>();

  RenameFinder(Diff diff) {
    this.diff = diff;
    platform = diff.project().platform();
  }

  List<RenameCandidate> find() {
    ListMultimap<Kind, SchemaObject> drops =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    ListMultimap<Kind, SchemaObject> adds = ArrayListMultimap.create();
    for (Change change : diff.changes()) {
      SchemaObject object = change.object();
      if (change.action() == Action.DROP && diff.project().find(change.key()).isEmpty()) {
        drops.put(change.kind(), object);
      } else if (change.action() == Action.CREATE
          && object.renamedFrom().isEmpty()
          && diff.current(change.key()).isEmpty()) {
        adds.put(change.kind(), object);
      }
      change.details(Detail.OfColumn.class).stream()
          .filter(detail -> detail.is(Action.DROP))
          .map(detail -> detail.column().parent())
          .distinct()
          .forEach(parent -> columns(change, parent));
    }
    for (Kind kind : drops.keySet()) {
      if (kind.is(Kind.Trait.RENAMABLE) && adds.containsKey(kind)) {
        objects(drops.get(kind), adds.get(kind));
      }
    }
    return List.copyOf(found);
  }

  private void objects(List<SchemaObject> drops, List<SchemaObject> adds) {
    for (RenamePair renamePair :
        RenamePair.of(
            drops.stream().map(this::profile).toList(),
            adds.stream().map(this::profile).toList(),
            OBJECT_THRESHOLD)) {
      SchemaObject old = drops.get(renamePair.dropped());
      SchemaObject added = adds.get(renamePair.added());
      if (old.key().signature().equals(added.key().signature())) {
        boolean sibling = old.name().qualifier().equals(added.name().qualifier());
        suggest(
            old,
            Optional.empty(),
            added.name().toString(),
            renamePair,
            sibling ? List.of(old.name().simple()) : old.name().parts(),
            added.location());
      }
    }
  }

  private SimilarityProfile profile(SchemaObject object) {
    Kind kind = object.kind();
    return new SimilarityProfile(
        object.name().simple(),
        Map.of(
            Signal.COMMENT,
            kind.attribute("COMMENT").flatMap(object::declared).map(Object::toString).orElse(""),
            Signal.DEFINITION,
            kind.attributes().stream()
                .filter(
                    each ->
                        each.placement() == Attribute.Placement.BODY
                            || each.placement() == Attribute.Placement.TAIL)
                .flatMap(each -> object.declared(each).stream())
                .map(code -> code instanceof SqlText sql ? sql.canonical() : code.toString())
                .collect(joining(" "))),
        object.columns().stream()
            .map(column -> platform.columnKey(column.name()) + " " + type(column))
            .collect(toImmutableSet()));
  }

  private void columns(Change change, ColumnPath parent) {
    Map<String, Column> before = children(diff.current(change.key()).orElseThrow(), parent);
    Map<String, Column> after =
        children(diff.project().find(change.key()).orElse(change.object()), parent);
    List<SimilarityProfile> drops = profiles(before, after.keySet());
    List<SimilarityProfile> adds = profiles(after, before.keySet());
    for (RenamePair renamePair : RenamePair.of(drops, adds, COLUMN_THRESHOLD)) {
      String old = drops.get(renamePair.dropped()).name();
      Column added =
          requireNonNull(after.get(platform.columnKey(adds.get(renamePair.added()).name())));
      if (added.renamedFrom().isEmpty() && added.fill().isEmpty()) {
        suggest(
            change.object(),
            Optional.of(parent.child(old)),
            parent.child(added.name()).toString(),
            renamePair,
            List.of(old),
            added.location().or(change.location()));
      }
    }
  }

  private Map<String, Column> children(SchemaObject table, ColumnPath parent) {
    Map<String, Column> level = byName(table.columns());
    for (String part : parent.parts()) {
      Column column = level.get(platform.columnKey(part));
      level = byName(column == null ? List.of() : column.children());
    }
    return level;
  }

  private Map<String, Column> byName(List<Column> columns) {
    return Maps.uniqueIndex(columns, column -> platform.columnKey(column.name()));
  }

  /** A position counts from the last column that both sides have, so other edits do not move it. */
  private List<SimilarityProfile> profiles(Map<String, Column> columns, Set<String> otherSide) {
    List<SimilarityProfile> profiles = new ArrayList<>();
    String anchor = "";
    int distance = 0;
    for (Map.Entry<String, Column> entry : columns.entrySet()) {
      Column column = entry.getValue();
      if (otherSide.contains(entry.getKey())) {
        anchor = entry.getKey();
        distance = 0;
        continue;
      }
      profiles.add(
          new SimilarityProfile(
              column.name(),
              Map.of(
                  Signal.TYPE, type(column),
                  Signal.BASE_TYPE, type(column).replaceFirst("(?s)[(<].*", ""),
                  Signal.POSITION, ++distance + " after " + anchor,
                  Signal.COMMENT, column.comment()),
              Set.of()));
    }
    return profiles;
  }

  private String type(Column column) {
    return column.type().map(platform::describe).orElse("");
  }

  private void suggest(
      SchemaObject object,
      Optional<ColumnPath> column,
      String newName,
      RenamePair renamePair,
      List<String> oldName,
      Location location) {
    String hint = "-- @renamed-from " + NameSpelling.of(platform, oldName);
    // A name with a line break does not fit into a line comment.
    if (hint.lines().count() == 1) {
      found.add(
          new RenameCandidate(
              object.kind(),
              object.name(),
              column,
              newName,
              renamePair.match().score(),
              renamePair.match().evidence(),
              hint,
              location));
    }
  }
}
