package dev.driftgate.deploy.internal.state;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Sets;
import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Step;
import dev.driftgate.safety.Finding;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.shared.replay.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The leftovers of a rebuild that stopped halfway, which no comparison sees: its staging tables,
 * and a table that was renamed to a backup before its replacement took its name.
 */
public final class RebuildLeftovers {
  private final SchemaModel before;
  private final DdlWriter writer;
  private final List<SavedStep> finished;
  private final List<SavedStep> first = new ArrayList<>();

  /**
   * The staging tables that may hold the only complete copy of the rows until the table is
   * restored.
   */
  private final List<SchemaObject> needed = new ArrayList<>();

  private final Set<ObjectName> emptied;
  private final Set<ObjectName> rebuilt;

  public RebuildLeftovers(List<SavedStep> finished, SchemaModel before) {
    this.before = before;
    this.finished = finished;
    writer = Dialect.of(before).writer();
    Outcome outcome = new SimulatedStates(before, finished).outcome(finished.size());
    Set<ObjectKey> backups = new HashSet<>();
    for (PastVersion pastVersion : outcome.recentHistory()) {
      ObjectKey key = pastVersion.object().key();
      if (pastVersion.fate() == PastVersion.Fate.SET_ASIDE) {
        backups.add(key);
        ObjectKey table = BackupNames.tableOf(key);
        if (outcome.find(table).isEmpty() && outcome.find(pastVersion.original()).isEmpty()) {
          first.add(
              step(
                  pastVersion.object(),
                  Step.Role.CUTOVER,
                  writer.alter(pastVersion.object(), "RENAME TO " + writer.name(table.name()))));
        }
      }
    }
    emptied = tables(outcome, Effect.Type.ROWS_DELETED);
    // A copy that still has the table's own columns, as it may until its seed is merged, maps none.
    rebuilt =
        Sets.filter(
            tables(outcome, Effect.Type.TABLE_REBUILT),
            table ->
                !outcome
                    .find(ObjectKey.relation(table))
                    .map(SchemaObject::columns)
                    .equals(before.find(ObjectKey.relation(table)).map(SchemaObject::columns)));
    boolean replaced =
        !emptied.isEmpty()
            || outcome.recentHistory().stream()
                .anyMatch(pastVersion -> pastVersion.fate() == PastVersion.Fate.REWRITTEN);
    // Renaming a schema touches an older backup in it, which is not a leftover of this plan.
    Set<String> earlier =
        before.objects().stream().map(object -> object.name().simple()).collect(toImmutableSet());
    new TreeSet<>(outcome.touched())
        .stream()
            .filter(key -> BackupNames.isReserved(key) && !backups.contains(key))
            .flatMap(key -> outcome.find(key).stream())
            .filter(table -> !earlier.contains(table.name().simple()))
            .forEach(
                table -> {
                  if (replaced) {
                    needed.add(table);
                  } else {
                    first.add(dropping(table));
                  }
                });
  }

  private static Set<ObjectName> tables(Outcome outcome, Effect.Type type) {
    return outcome.effects().stream()
        .filter(effect -> effect.type() == type)
        .map(effect -> effect.object().name())
        .collect(toImmutableSet());
  }

  private SavedStep dropping(SchemaObject table) {
    return step(table, Step.Role.CHANGE, writer.drop(table));
  }

  private static SavedStep step(SchemaObject table, Step.Role role, String sql) {
    return new SavedStep(
        sql, table.kind().keyword(), table.name().toString(), Phase.ALTER, List.of(), role, "");
  }

  /** Replays the finished steps, followed by the statements that clean up their leftovers. */
  public Migration tidied() {
    return Schemas.replay(
        Stream.concat(
                Stream.concat(finished.stream(), first.stream()).map(SavedStep::sql),
                needed.stream().map(writer::drop))
            .toList(),
        before);
  }

  /**
   * One line for each table whose rows or values this rollback of {@link #tidied} could lose. A
   * replay does not know how a rebuild has mapped the columns, so only restoring an earlier version
   * undoes a rebuild.
   */
  public List<String> stranded(Review rollback) {
    Set<ObjectName> restored =
        rollback.findings().stream()
            .filter(finding -> finding.code().equals("data-restored"))
            .map(Finding::object)
            .collect(toImmutableSet());
    return Sets.difference(Sets.union(needed.isEmpty() ? Set.of() : emptied, rebuilt), restored)
        .stream()
        .sorted()
        .map(
            table ->
                table
                    + " has no version to go back to, and "
                    + (emptied.contains(table)
                        ? "only its staging table holds its rows"
                        : "only the whole plan's rollback can rebuild it"))
        .toList();
  }

  /** The steps of a rollback of {@link #tidied}, with the cleanup steps added. */
  public List<SavedStep> around(Review rollback) {
    List<SavedStep> steps = new ArrayList<>(first);
    steps.addAll(SavedSteps.of(rollback));
    if (!needed.isEmpty()) {
      // Drop the staging tables once the tables are restored, under the names that they have by
      // then.
      int at = steps.size();
      while (at > 0 && steps.get(at - 1).phase().compareTo(Phase.ALTER) > 0) {
        at--;
      }
      SchemaModel stopped = new SimulatedStates(before, finished).after(finished.size());
      Set<String> names =
          needed.stream().map(table -> table.name().simple()).collect(toImmutableSet());
      steps.addAll(
          at,
          new SimulatedStates(stopped, steps)
              .after(at).objects().stream()
                  .filter(table -> names.contains(table.name().simple()))
                  .map(this::dropping)
                  .toList());
    }
    return steps;
  }
}
