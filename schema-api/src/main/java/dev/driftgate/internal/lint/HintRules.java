package dev.driftgate.internal.lint;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.safety.Occurrence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds rename hints that cannot apply, and rename and fill hints that have done their work. */
final class HintRules {
  private final SchemaModel project;
  private final Optional<SchemaModel> live;
  private final Multiset<ObjectKey> sources = HashMultiset.create();
  private final List<Occurrence> found = new ArrayList<>();
  private final Supplier<ListMultimap<ObjectKey, Change>> pending;

  private HintRules(SchemaModel project, Optional<SchemaModel> live) {
    this.project = project;
    this.live = live;
    pending =
        Suppliers.memoize(
            () ->
                Multimaps.index(Diff.between(project, live.orElseThrow()).changes(), Change::key));
    project.objects().forEach(object -> former(object).ifPresent(sources::add));
  }

  /**
   * The stale hints. A rename in one of the {@code migrations} counts as a hint, but is never
   * reported.
   */
  static Stream<Occurrence> stale(
      SchemaModel project, Optional<SchemaModel> live, Set<String> migrations) {
    HintRules rules = new HintRules(project, live);
    project.objects().stream()
        .filter(object -> !migrations.contains(object.location().file()))
        .forEach(rules::object);
    return rules.found.stream();
  }

  private static Optional<ObjectKey> former(SchemaObject object) {
    return object.renamedFrom().map(object.key()::withName);
  }

  private void object(SchemaObject object) {
    Optional<SchemaObject> there =
        live.flatMap(
            model -> model.find(object.key()).or(() -> former(object).flatMap(model::find)));
    former(object)
        .flatMap(
            old ->
                fault(
                    old.toString(),
                    project.find(old).isPresent(),
                    sources.count(old),
                    live.filter(model -> model.find(old).isEmpty() && there.isPresent())
                        .isPresent()))
        .ifPresent(what -> found.add(Occurrence.of(object, what)));
    columns(
        object,
        ColumnPath.ROOT,
        object.columns(),
        there.map(SchemaObject::columns).orElse(List.of()));
    if (there.isPresent()
        && object.columns().stream().anyMatch(column -> column.fill().isPresent())) {
      fills(object);
    }
  }

  private void fills(SchemaObject table) {
    Set<String> applying =
        pending.get().get(table.key()).stream()
            .flatMap(change -> change.fills().stream())
            .map(fill -> key(fill.to().name()))
            .collect(Collectors.toSet());
    for (Column column : table.columns()) {
      if (column.fill().isPresent() && !applying.contains(key(column.name()))) {
        found.add(
            Occurrence.of(
                table,
                ColumnPath.of(column.name()),
                column.location(),
                "no change calls for its @fill"));
      }
    }
  }

  private void columns(
      SchemaObject table, ColumnPath parent, List<Column> declared, List<Column> present) {
    Set<String> names =
        declared.stream().map(column -> key(column.name())).collect(Collectors.toSet());
    Multiset<String> hinted = HashMultiset.create();
    declared.forEach(column -> column.renamedFrom().map(this::key).ifPresent(hinted::add));
    for (Column column : declared) {
      ColumnPath path = parent.child(column.name());
      column
          .renamedFrom()
          .flatMap(
              old ->
                  fault(
                      old,
                      names.contains(key(old)),
                      hinted.count(key(old)),
                      named(present, old).isEmpty() && named(present, column.name()).isPresent()))
          .ifPresent(what -> found.add(Occurrence.of(table, path, column.location(), what)));
      if (!column.children().isEmpty()) {
        columns(
            table,
            path,
            column.children(),
            named(present, column.name()).map(Column::children).orElse(List.of()));
      }
    }
  }

  private static Optional<String> fault(String old, boolean declared, int uses, boolean applied) {
    if (declared) {
      return Optional.of("the project still declares " + old);
    }
    if (uses > 1) {
      return Optional.of("another hint also names " + old);
    }
    return Optional.of("the rename from " + old + " is done").filter(done -> applied);
  }

  private Optional<Column> named(List<Column> columns, String name) {
    return columns.stream().filter(column -> key(column.name()).equals(key(name))).findFirst();
  }

  private String key(String name) {
    return project.platform().columnKey(name);
  }
}
