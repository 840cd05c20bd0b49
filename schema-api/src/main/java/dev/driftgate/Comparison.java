package dev.driftgate;

import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Gap;
import dev.driftgate.safety.Assessment;
import dev.driftgate.safety.Policy;
import java.util.List;

/** The differences between a project and a live schema. Immutable and thread-safe. */
public final class Comparison {
  private final Dialect dialect;
  private final Diff diff;

  Comparison(Dialect dialect, Diff diff) {
    this.dialect = dialect;
    this.diff = diff;
  }

  /** What would turn live into the project, sorted by name. */
  public List<Change> changes() {
    return diff.changes();
  }

  /** What could not be read or compared. Where there are gaps, no changes is not no difference. */
  public List<Gap> gaps() {
    return diff.gaps();
  }

  /** Plans the changes, and judges the plan by the built-in rules and the policy. */
  public Review classify(Policy policy) {
    return new Review(
        dialect, diff, Assessment.of(diff, dialect.planner(), dialect.rules(), policy));
  }
}
