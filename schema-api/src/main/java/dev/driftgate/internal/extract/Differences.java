package dev.driftgate.internal.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.driftgate.Dialect;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.LastDeploy;
import dev.driftgate.model.Column;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.shared.secrets.LiveSecrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How a project differs from a source, as {@code compare} sees it, less what the project's rename
 * and fill hints have yet to do, and less its seeds' rows.
 *
 * @param changes by the key of each object or grant. An object of another kind has two.
 */
record Differences(SchemaModel project, Diff diff, ListMultimap<ObjectKey, Change> changes) {
  /** {@code wanted} tells the objects that an extraction writes. */
  static Differences between(
      Dialect dialect, SchemaModel project, SchemaModel source, Predicate<ObjectKey> wanted) {
    SchemaModel live = LiveSecrets.mask(dialect.grammar(), source, project);
    Diff diff =
        Diff.between(LastDeploy.of(project, source).map(LastDeploy::wanted).orElse(project), live);
    ListMultimap<ObjectKey, Change> changes = LinkedListMultimap.create();
    for (Change change :
        Iterables.concat(
            diff.changes(),
            project.mandate().grantees().isEmpty() ? diff.openToEveryone() : List.<Change>of())) {
      List<Detail> details =
          change.details().stream()
              .filter(detail -> !isPending(change, detail) && !(detail instanceof Detail.OfRows))
              .toList();
      if (wanted.test(change.grant().map(Grant::on).orElse(change.key()))
          && (change.details().isEmpty() || !details.isEmpty())) {
        changes.put(
            change.key(),
            new Change(
                change.action(),
                change.key(),
                change.before(),
                change.after(),
                details,
                change.grant()));
      }
    }
    return new Differences(project, diff, changes);
  }

  private static boolean isPending(Change change, Detail detail) {
    return detail.action() == Action.RENAME
        || (detail instanceof Detail.OfColumn column
            && column.to().fill().isPresent()
            && Set.of(
                    Detail.Aspect.FILL,
                    Detail.Aspect.COLUMN,
                    Detail.Aspect.TYPE,
                    Detail.Aspect.NULLABLE)
                .contains(column.aspect())
            && change.fills().stream().anyMatch(fill -> fill.column().equals(column.column())));
  }

  /** Whether the object or grant is as the source has it, and still has the hints that it had. */
  boolean isSettled(ObjectKey key, Differences before) {
    if (changes.containsKey(key)) {
      return false;
    }
    Optional<SchemaObject> now = project.find(key);
    return before
        .project
        .find(key)
        .flatMap(
            old ->
                now.filter(each -> each.kind().equals(old.kind()))
                    .map(each -> keepsHints(old, each)))
        .orElse(true);
  }

  private static boolean keepsHints(SchemaObject before, SchemaObject after) {
    Map<String, Column> old = Maps.uniqueIndex(before.columns(), Column::name);
    return before.renamedFrom().equals(after.renamedFrom())
        && after.columns().stream()
            .allMatch(
                column -> {
                  Column was =
                      old.getOrDefault(column.name(), Column.builder(column.name()).build());
                  return was.renamedFrom().equals(column.renamedFrom())
                      && was.fill().equals(column.fill());
                });
  }

  /**
   * Whether edits of the subjects left a new gap, or made another object differ from the source.
   */
  boolean hasSideEffects(Differences before, Set<ObjectKey> subjects) {
    Set<String> known = before.diff.gaps().stream().map(Gap::object).collect(toImmutableSet());
    return project.gaps().size() > before.project.gaps().size()
        || diff.gaps().stream()
            .anyMatch(
                gap ->
                    gap.key().filter(subjects::contains).isPresent()
                        && !known.contains(gap.object()))
        || before.project.objects().stream()
            .filter(object -> !subjects.contains(object.key()) && !object.isPartial())
            .anyMatch(
                object ->
                    !project.find(object.key()).equals(Optional.of(object))
                        && (changes.containsKey(object.key())
                            || diff.current(object.key()).isEmpty()
                            || !diff.isManaged(object.key())));
  }
}
