package dev.driftgate.deploy.internal.state;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.driftgate.Dialect;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.model.ObjectName;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.Cursor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Uses the roles of a script's steps to decide where it can stop and how it resumes. */
public final class StepRoles {
  private final Dialect dialect;
  private final List<SavedStep> steps;

  public StepRoles(Dialect dialect, List<SavedStep> steps) {
    this.dialect = dialect;
    this.steps = steps;
  }

  public boolean has(int step, Step.Role role) {
    return steps.get(step).role() == role;
  }

  /**
   * The table that a copy fills or that a swap exchanges; empty for any other step. Such a step may
   * not show in the schema, and must not run twice.
   */
  public Optional<ObjectName> witnessed(int step) {
    boolean copy = has(step, Step.Role.COPY);
    if (!copy && !has(step, Step.Role.CUTOVER)) {
      return Optional.empty();
    }
    Cursor statement = SavedSteps.cursor(dialect, steps.get(step).sql());
    if (!statement.acceptAny("INSERT INTO", "ALTER TABLE IF EXISTS", "ALTER TABLE")) {
      return Optional.empty();
    }
    ObjectName table = statement.dottedName(dialect.grammar().defaultSchema());
    return Optional.of(table).filter(name -> copy || statement.at("SWAP WITH"));
  }

  /** Whether this step and the one before it are both part of restructuring one table. */
  public boolean continues(int step) {
    return step > 0
        && step < steps.size()
        && steps.get(step).phase() == Phase.ALTER
        && steps.get(step - 1).phase() == Phase.ALTER
        && steps.get(step).object().equals(steps.get(step - 1).object());
  }

  /**
   * The finished assertions that guard a cutover which is still to come. Rows may have been written
   * since they ran, and the cutover would leave those behind.
   */
  public List<Integer> outdatedGuards(int next) {
    int ahead = next;
    while (continues(ahead) && !has(ahead, Step.Role.CUTOVER)) {
      ahead++;
    }
    List<Integer> guards = new ArrayList<>();
    for (int step = next;
        continues(ahead) && continues(step) && !has(step - 1, Step.Role.CUTOVER);
        step--) {
      if (has(step - 1, Step.Role.ASSERTION)) {
        guards.add(step - 1);
      } else if (has(step - 1, Step.Role.COPY)) {
        break;
      }
    }
    return Lists.reverse(guards);
  }

  /**
   * The finished fills whose tables are yet to be reshaped. Rows may have been written since they
   * ran, and the next steps may drop the source of those rows' values.
   */
  public List<Integer> outdatedFills(int next) {
    Set<String> waiting =
        steps.subList(next, steps.size()).stream()
            .filter(step -> step.phase().compareTo(Phase.ALTER) <= 0)
            .map(StepRoles::subject)
            .collect(Collectors.toCollection(HashSet::new));
    steps.subList(0, next).stream()
        .filter(step -> step.phase() == Phase.ALTER)
        .map(StepRoles::subject)
        .forEach(waiting::remove);
    return IntStream.range(0, next)
        .filter(step -> has(step, Step.Role.FILL) && waiting.contains(subject(steps.get(step))))
        .boxed()
        .toList();
  }

  /**
   * The objects that the first {@code finished} steps have suspended, and a later step would
   * resume.
   */
  public List<String> suspended(int finished) {
    Set<String> paused =
        steps.subList(0, finished).stream()
            .filter(step -> step.phase() == Phase.PAUSE)
            .map(StepRoles::subject)
            .collect(toImmutableSet());
    return steps.subList(finished, steps.size()).stream()
        .filter(step -> step.phase() == Phase.RESUME || step.phase() == Phase.RESUME_PARTS)
        .map(StepRoles::subject)
        .filter(paused::contains)
        .distinct()
        .toList();
  }

  private static String subject(SavedStep step) {
    return step.kind() + " " + step.object();
  }
}
