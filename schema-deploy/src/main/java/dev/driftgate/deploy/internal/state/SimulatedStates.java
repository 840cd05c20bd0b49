package dev.driftgate.deploy.internal.state;

import com.google.common.collect.Sets;
import dev.driftgate.Dialect;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.sql.shared.interpreter.Replayer;
import dev.driftgate.sql.shared.replay.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The states that a script should pass through, by replaying it. Not thread-safe. */
public final class SimulatedStates {
  private final SchemaModel start;
  private final List<SavedStep> steps;
  private final Set<ObjectKey> written;
  private final Set<ObjectKey> read;
  private final Map<Integer, Outcome> outcomes = new HashMap<>();
  private final Map<Integer, SchemaModel> states = new HashMap<>();
  private @Nullable AffectedObjects affected;

  public SimulatedStates(SchemaModel start, List<SavedStep> steps) {
    this(start, steps, Set.of(), Set.of());
  }

  /**
   * The states of a hand-written script, which can depend on objects whose definitions it leaves
   * alone.
   *
   * @param written count as touched
   * @param read must be as they were
   */
  public SimulatedStates(
      SchemaModel start, List<SavedStep> steps, Set<ObjectKey> written, Set<ObjectKey> read) {
    this.written = written;
    this.read = read;
    this.start = start;
    this.steps = steps;
  }

  public static Replayer replayer(SchemaModel model) {
    Dialect dialect = Dialect.of(model);
    return Replayer.ofPlan(dialect.grammar(), dialect.referee(), model);
  }

  public List<SavedStep> steps() {
    return steps;
  }

  public Outcome outcome(int count) {
    return outcomes.computeIfAbsent(
        count,
        unused -> {
          Replayer replayer = replayer(start);
          steps.subList(0, count).forEach(step -> replayer.runStep(step.sql()));
          return replayer.finish();
        });
  }

  /** The state once {@code count} steps have run, with the history that they leave. */
  public SchemaModel after(int count) {
    return count == 0 ? start : states.computeIfAbsent(count, unused -> outcome(count).model());
  }

  /** The script's effects, such as lost rows, which the final fingerprints do not show. */
  public List<String> effects() {
    return outcome(steps.size()).effects().stream()
        .map(
            effect ->
                effect.type()
                    + " "
                    + effect.object()
                    + effect.path().map(path -> "." + path).orElse(""))
        .sorted()
        .toList();
  }

  /** Whether the same steps, replayed from another start, touch and lose the same things. */
  public boolean agreesWith(SimulatedStates other) {
    return affected().equals(other.affected()) && effects().equals(other.effects());
  }

  public AffectedObjects affected() {
    if (affected == null) {
      affected =
          AffectedObjects.of(
              start,
              after(steps.size()),
              Sets.union(outcome(steps.size()).touched(), written),
              read);
    }
    return affected;
  }
}
