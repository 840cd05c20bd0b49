package dev.driftgate.plan;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.shared.SecretPlaceholders;
import java.util.List;

/**
 * One statement of a script.
 *
 * @param sql without a closing semicolon
 * @param object the object that it acts on, by its key once renames are done
 * @param after the external steps, such as a dbt build, that must have run first
 * @param message what an assertion says when it fails; empty for any other role
 */
public record Step(
    String sql,
    Kind kind,
    ObjectKey object,
    Phase phase,
    List<String> after,
    Role role,
    String message) {
  /** The job of a step, which tells a deploy how to stop before it or resume after it. */
  public enum Role {
    /** The step changes a definition, a grant or a running state. */
    CHANGE,
    /** The step only reads, and fails unless the rows are as the next steps need them. */
    ASSERTION,
    /** The step inserts rows. No definition shows whether it has run, and it must not run twice. */
    COPY,
    /** The step gives a column its values in the rows that have none, so it can be repeated. */
    FILL,
    /** The step replaces a table, or puts another table in its place. */
    CUTOVER,
    /** The step is a statement of a hand-written script. Its plan says how it is resumed. */
    SCRIPT,
    /** The step only sets a session variable, so a new session must run it again. */
    SESSION
  }

  public Step {
    after = ImmutableList.copyOf(after);
  }

  /** A step with the role {@link Role#CHANGE}. */
  public Step(String sql, Kind kind, ObjectKey object, Phase phase, List<String> after) {
    this(sql, kind, object, phase, after, Role.CHANGE, "");
  }

  Step(String sql, Kind kind, ObjectKey object, Phase phase) {
    this(sql, kind, object, phase, List.of());
  }

  Step waitingFor(List<String> externalSteps) {
    return new Step(sql, kind, object, phase, externalSteps, role, message);
  }

  /**
   * The names of the <code>${...}</code> placeholders that whoever runs the statement must fill,
   * such as {@code secret:PASSWORD}.
   */
  public List<String> parameters() {
    return SecretPlaceholders.in(sql);
  }
}
