package dev.driftgate.plan;

import dev.driftgate.diff.Diff;
import java.util.List;

/** Chooses the statements for each change on one platform. Implementations keep no state. */
@FunctionalInterface
public interface Planner {
  /**
   * Adds steps, effects and gaps to each change's plan. Within one object and phase, steps run in
   * the order in which they were added.
   */
  void plan(Diff diff, List<ChangePlan> changes);
}
