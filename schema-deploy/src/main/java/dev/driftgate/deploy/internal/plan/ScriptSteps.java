package dev.driftgate.deploy.internal.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.internal.state.SavedSteps;
import dev.driftgate.deploy.internal.state.SimulatedStates;
import dev.driftgate.diff.shared.RecordTableNames;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.shared.replay.ReplayedStatement;
import dev.driftgate.sql.shared.replay.ReplayedStatement.Sort;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a checked script into the steps of a plan. They are the script's own statements, after a
 * USE for each default name of each file.
 */
public final class ScriptSteps {

  private final Dialect dialect;
  private final List<SavedStep> steps = new ArrayList<>();
  private final List<ScriptStep> script = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private Optional<Location> transaction = Optional.empty();

  /**
   * Makes the steps of a review whose verdict is PASS.
   *
   * @param onWarehouse false for a snapshot, whose names need not be qualified
   * @throws SchemaException if a statement cannot be deployed safely
   */
  public ScriptSteps(Review review, boolean onWarehouse) {
    dialect = Dialect.of(review.live());
    List<Step> written = review.render().steps();
    List<ReplayedStatement> statements = review.script().orElseThrow().statements();
    boolean qualified = onWarehouse;
    for (int i = 0; i < statements.size(); i++) {
      ReplayedStatement statement = statements.get(i);
      Step step = written.get(i);
      if (i == 0 || statements.get(i - 1).file() != statement.file()) {
        // A snapshot has one session, in which an earlier file's USE would still apply.
        qualified |=
            script.stream().anyMatch(each -> each.sort() == Sort.USE || !each.defaults().isEmpty());
        startFile(statement);
      }
      check(statement, step, qualified);
      steps.add(
          new SavedStep(
              step.sql(),
              step.kind().keyword(),
              "line " + statement.location().line(),
              step.phase(),
              List.of(),
              Step.Role.SCRIPT,
              ""));
      script.add(ScriptStep.of(statement));
    }
    endFile();
    if (!problems.isEmpty()) {
      throw new SchemaException(problems);
    }
  }

  public List<SavedStep> steps() {
    return steps;
  }

  /** One for each of the {@link #steps}. */
  public List<ScriptStep> script() {
    return script;
  }

  /** The states of a plan's steps, which are a project's if {@code script} is empty. */
  public static SimulatedStates states(
      SchemaModel start, List<SavedStep> steps, List<ScriptStep> script) {
    Set<ObjectKey> read = new HashSet<>();
    script.forEach(step -> read.addAll(step.read()));
    // A write that reads a view consumes the streams under it.
    Iterable<ObjectKey> sources =
        Traverser.<ObjectKey>forGraph(
                key ->
                    start
                        .find(key)
                        .filter(view -> view.kind().is(Kind.Trait.PLAIN_VIEW))
                        .map(SchemaObject::sources)
                        .orElse(Set.of()))
            .breadthFirst(read);
    return new SimulatedStates(
        start,
        steps,
        script.stream().flatMap(step -> step.changed().stream()).collect(toImmutableSet()),
        ImmutableSet.copyOf(sources));
  }

  private void startFile(ReplayedStatement first) {
    endFile();
    List<ObjectKey> defaults = first.defaults();
    for (int i = 0; i < defaults.size(); i++) {
      steps.add(ScriptStep.use(dialect, defaults.get(i)));
      script.add(
          new ScriptStep(
              Sort.USE,
              true,
              first.file(),
              defaults.subList(0, i),
              List.of(),
              List.of(),
              List.of(),
              List.of()));
    }
  }

  private void endFile() {
    transaction.ifPresent(
        start ->
            refuse(
                start,
                "this transaction is never ended, so its writes would be lost",
                "end it with COMMIT"));
    transaction = Optional.empty();
  }

  private void check(ReplayedStatement statement, Step step, boolean qualified) {
    Location at = statement.location();
    Sort sort = statement.sort();
    if (sort == Sort.COMMIT || sort == Sort.ROLLBACK) {
      transaction = Optional.empty();
    } else if (transaction.isEmpty()) {
      transaction = Optional.of(at).filter(any -> sort == Sort.BEGIN);
    } else if (sort == Sort.DEFINITION
        || sort == Sort.UNKNOWN
        || step.sql().matches("(?is)(CREATE|ALTER|DROP)\\b.*")) {
      refuse(
          at,
          "this statement may end the transaction that it is in",
          "move it before BEGIN or after COMMIT");
    }
    if (step.parameters().stream().anyMatch(name -> !name.startsWith("secret:"))) {
      refuse(
          at,
          "this statement needs a version or query id from an earlier deploy",
          "write the value in, or use `rollback`");
    }
    if (statement.changed().stream().anyMatch(RecordTableNames::isTable)
        || statement.names().stream()
            .anyMatch(name -> RecordTableNames.isTable(ObjectKey.relation(ObjectName.of(name))))) {
      refuse(at, "this statement changes the deploy's own records", "take it out");
    }
    dialect
        .deploySql()
        .flatMap(sql -> sql.obstacle(SavedSteps.cursor(dialect, step.sql())))
        .map(text -> Splitter.on("; ").limit(2).splitToList(text))
        .ifPresent(parts -> refuse(at, parts.get(0), parts.get(parts.size() - 1)));
    Stream.concat(statement.changed().stream(), statement.read().stream())
        .filter(key -> qualified && isUnqualified(key))
        .findFirst()
        .ifPresent(key -> problems.add(unqualified(key, at)));
  }

  /** Whether a connection's own defaults would decide which object this is. A path needs none. */
  public static boolean isUnqualified(ObjectKey key) {
    return key.name().parts().size() < Math.min(key.namespace().depth(), 3)
        && key.namespace().depth() <= 3
        && !key.name().simple().contains("/");
  }

  public static Problem unqualified(ObjectKey key, Location at) {
    return new Problem(
        Problem.Code.INVALID_DEFINITION,
        at,
        key + " is not qualified, so the connection would decide which object it is",
        "qualify it, or give --database and --schema");
  }

  private void refuse(Location at, String cause, String remedy) {
    problems.add(new Problem(Problem.Code.INVALID_DEFINITION, at, cause, remedy));
  }
}
