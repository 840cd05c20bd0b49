package dev.driftgate.sql.plan;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the views whose output changes with a table's columns, because they select {@code *}. Not
 * thread-safe.
 */
public final class StarViews {
  private final Diff diff;
  private final Fragments fragments;
  private final Map<ObjectKey, Set<ObjectName>> starred = new HashMap<>();

  /** Creates a finder for one comparison. It reads each view's query once. */
  public StarViews(Diff diff, Fragments fragments) {
    this.diff = diff;
    this.fragments = fragments;
  }

  /** Whether the change adds, drops, renames or moves a top-level column. */
  public static boolean reshapes(Change change) {
    return change.details(Detail.OfColumn.class).stream()
        .anyMatch(
            detail ->
                !detail.column().isNested()
                    && (detail.aspect() == Detail.Aspect.COLUMN
                        || detail.aspect() == Detail.Aspect.POSITION));
  }

  /** Whether a redefined view may have other output columns than it had. */
  public static boolean mayReshape(ChangePlan view) {
    return view.target().columns().isEmpty()
        || !Lists.transform(view.current().columns(), Column::name)
            .equals(Lists.transform(view.target().columns(), Column::name));
  }

  /**
   * The views, as they will be, that pass on all of {@code source}'s columns, directly or not.
   *
   * @param remade the objects that are already recreated, which are not visited; the result is
   *     added to it
   */
  public List<SchemaObject> over(Kind viewKind, ObjectKey source, Set<ObjectKey> remade) {
    List<SchemaObject> found = new ArrayList<>();
    Deque<ObjectKey> pending = new ArrayDeque<>(List.of(source));
    while (!pending.isEmpty()) {
      ObjectKey key = pending.removeFirst();
      for (SchemaObject dependent : diff.dependents(key)) {
        diff.target(dependent.key())
            .filter(
                view ->
                    view.kind().equals(viewKind)
                        && dependent.kind().equals(viewKind)
                        && !remade.contains(view.key()))
            .filter(view -> starredBy(view).contains(key.name()))
            .ifPresent(
                view -> {
                  remade.add(view.key());
                  found.add(view);
                  pending.add(view.key());
                });
      }
    }
    return found;
  }

  /** As {@link #over(Kind, ObjectKey, Set)}, for a single source. */
  public static List<SchemaObject> over(
      Diff diff, Fragments fragments, Kind viewKind, ObjectKey source, Set<ObjectKey> remade) {
    return new StarViews(diff, fragments).over(viewKind, source, remade);
  }

  private Set<ObjectName> starredBy(SchemaObject view) {
    return starred.computeIfAbsent(
        view.key(),
        key ->
            ObjectQueries.of(view).map(fragments::starredRelations).orElse(Set.of()).stream()
                .map(name -> name.qualifiedBy(view.name().qualifier(), 3))
                .collect(ImmutableSet.toImmutableSet()));
  }
}
