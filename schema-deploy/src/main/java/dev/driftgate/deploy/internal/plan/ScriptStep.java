package dev.driftgate.deploy.internal.plan;

import dev.driftgate.Dialect;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.shared.replay.ReplayedStatement;
import dev.driftgate.sql.shared.replay.ReplayedStatement.Sort;
import java.util.List;

/** What a plan stores of a {@link ReplayedStatement}, beside its step. */
public record ScriptStep(
    Sort sort,
    boolean repeatable,
    int file,
    List<ObjectKey> defaults,
    List<String> names,
    List<ObjectKey> changed,
    List<ObjectKey> read,
    List<ObjectName> written) {

  static ScriptStep of(ReplayedStatement statement) {
    return new ScriptStep(
        statement.sort(),
        statement.repeatable(),
        statement.file(),
        statement.defaults(),
        statement.names(),
        statement.changed(),
        statement.read(),
        statement.written());
  }

  /** Whether it is an accepted gap that may change any object, as a CALL may. */
  public boolean mayChangeAnything() {
    return sort == Sort.UNKNOWN && changed.isEmpty();
  }

  /** Whether it does something that a rollback knows nothing of, such as writing files. */
  public boolean isBeyondRollback() {
    return sort == Sort.UNKNOWN || (sort == Sort.WRITE && changed.isEmpty());
  }

  /** The step that switches a session to a database, or to a schema of its database. */
  public static SavedStep use(Dialect dialect, ObjectKey container) {
    Kind kind =
        dialect.kinds().stream()
            .filter(each -> each.namespace().equals(container.namespace()))
            .findFirst()
            .orElseThrow();
    return new SavedStep(
        "USE "
            + kind.addressedAs()
            + " "
            + dialect.writer().name(ObjectName.of(container.name().simple())),
        kind.keyword(),
        container.name().toString(),
        Phase.ALTER,
        List.of(),
        Step.Role.SCRIPT,
        "");
  }
}
