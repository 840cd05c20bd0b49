package dev.driftgate.deploy.internal.run;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.driftgate.deploy.Approval;
import dev.driftgate.deploy.DeployOptions;
import dev.driftgate.deploy.DeployOptions.Outcome;
import dev.driftgate.deploy.DeployRefusedException;
import dev.driftgate.deploy.DeployRefusedException.Reason;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedRollback;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.Target;
import dev.driftgate.deploy.internal.plan.ScriptStep;
import dev.driftgate.deploy.internal.records.Journal;
import dev.driftgate.deploy.internal.state.SavedSteps;
import dev.driftgate.deploy.internal.state.StateComparison;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.sql.shared.replay.ReplayedStatement.Sort;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides how far a hand-written script has come, and whether it can go on. Where neither the
 * schema nor the statement settles that, it asks the operator. It only reads.
 */
final class ScriptRecovery {

  private static final int MOST_SHOWN = 200;

  private final SavedPlan plan;
  private final Target target;
  private final DeployOptions options;
  private final List<ScriptStep> script;
  private final SessionNeeds needs;

  /** The operator's answers that were needed, by step. */
  final Map<Integer, Outcome> answers = new TreeMap<>();

  private boolean started;

  ScriptRecovery(Preflight preflight) {
    plan = preflight.plan();
    target = preflight.target();
    options = preflight.options();
    script = plan.details().script();
    needs = new SessionNeeds(plan);
  }

  /** Whether one of the first steps does something that outlasts the session. */
  boolean hasChanged(int finished) {
    return script.subList(0, finished).stream().anyMatch(step -> step.sort().changes());
  }

  /** Whether a step may have changed any object, so that no read-back can contradict the plan. */
  boolean isOpenEnded() {
    return script.stream().anyMatch(ScriptStep::mayChangeAnything);
  }

  /**
   * Whether the step in doubt leaves every definition as it is, so that a rollback need not ask.
   */
  boolean isMootForRollback(Journal.Run run) {
    return target.holdsRows()
        && run.doubt().isPresent()
        && script.get(run.finished()).sort() != Sort.DEFINITION;
  }

  /** As {@link ResumePosition#finished}, by the operator's answer where that is needed. */
  OptionalInt finished(Journal.Run run, ResumePosition position, SchemaModel live)
      throws SQLException {
    int sure = run.finished();
    if (sure == script.size() && isOpenEnded()) {
      return OptionalInt.of(sure);
    }
    OptionalInt read = position.finished(run, live);
    // A snapshot counts its statements, so it is never in doubt.
    if (run.doubt().isEmpty() || !target.holdsRows()) {
      return read;
    }
    int end = needs.endOf(sure);
    List<ScriptStep> doubted = script.subList(sure, end);
    boolean shown =
        read.isEmpty()
            ? end < script.size() || !doubted.get(0).mayChangeAnything()
            : read.getAsInt() > sure || !position.differences(sure + 1, live).isEmpty();
    boolean safe =
        doubted.stream()
            .noneMatch(step -> step.sort().changes() && (doubted.size() > 1 || !step.repeatable()));
    if (shown || safe) {
      return read;
    }
    Outcome answer =
        answer(
            sure,
            (doubted.size() > 1
                    ? "the transaction of steps %d to %d may or may not have committed"
                        .formatted(sure + 1, end)
                    : "step %d may or may not have run".formatted(sure + 1))
                + ", and is not safe to repeat: "
                + shown(sure, end)
                + ". Look in the warehouse's query history, and make sure that it has ended. Then run this command again with --ran %1$d or --not-run %1$d"
                    .formatted(sure + 1));
    return OptionalInt.of(answer == Outcome.RAN ? end : sure);
  }

  /**
   * Notes that steps are about to run. The answers were given before that, and say nothing of them.
   */
  void start() {
    started = true;
  }

  private String shown(int from, int to) {
    return Ascii.truncate(
        CharMatcher.whitespace()
            .or(CharMatcher.javaIsoControl())
            .collapseFrom(String.join("; ", SavedSteps.sql(plan.steps().subList(from, to))), ' '),
        MOST_SHOWN,
        "...");
  }

  private Outcome answer(int step, String question) {
    Outcome given = options.outcomes().get(step + 1);
    if (given == null || started) {
      throw new DeployRefusedException(Reason.IN_DOUBT, question);
    }
    answers.put(step + 1, given);
    return given;
  }

  /** Refuses to start again after a rollback, until the operator has undone what that left. */
  void checkUndone(Journal.Run earlier) {
    int reached =
        earlier.doubt().isPresent() ? needs.endOf(earlier.finished()) : earlier.finished();
    List<Integer> left =
        IntStream.range(0, reached)
            .filter(
                i ->
                    !script.get(i).repeatable()
                        && (script.get(i).isBeyondRollback() || !script.get(i).written().isEmpty()))
            .boxed()
            .toList();
    for (int step : left) {
      String question =
          "step %d is not safe to repeat, and the rollback may have left what it did: %s. Take such steps out of the script and plan again, or make sure that they are undone and deploy with%s"
              .formatted(
                  step + 1,
                  shown(step, step + 1),
                  left.stream().map(each -> " --not-run " + (each + 1)).collect(joining()));
      if (answer(step, question) == Outcome.RAN) {
        throw new DeployRefusedException(Reason.IN_DOUBT, question);
      }
    }
  }

  /**
   * The statements that restore the session after so many steps.
   *
   * @throws DeployRefusedException if none can
   */
  List<SavedStep> restoring(int finished) {
    if (target.holdsRows()) {
      needs
          .lostAt(finished)
          .ifPresent(
              step -> {
                throw new DeployRefusedException(
                    Reason.NO_SESSION,
                    "the rest of the script needs what step %d left in a session that has ended, and that cannot be made again: %s. Roll back, or plan what follows step %d as a new script"
                        .formatted(step + 1, shown(step, step + 1), finished));
              });
    }
    return needs.restoring(finished);
  }

  /**
   * Refuses a script that cannot share its session with the records, on a target that has only one.
   *
   * @param finished how far an earlier call came, perhaps in this very session
   */
  void checkSession(int finished) {
    if (!target.holdsRows() || target.sessions().isPresent()) {
      return;
    }
    int lastFile = script.get(script.size() - 1).file();
    Set<Integer> repeated = Set.copyOf(needs.repeatedAt(finished));
    for (int i = 0; i < script.size(); i++) {
      Sort sort = script.get(i).sort();
      boolean early = script.get(i).file() < lastFile;
      if (sort == Sort.ROLE
          || (sort == Sort.SETTING && early)
          || (sort == Sort.TEMPORARY && (early || repeated.contains(i)))) {
        throw new DeployRefusedException(
            Reason.NO_SESSION,
            "step %d needs a session of its own, and this target has only the one that writes the records: %s. Deploy through Target.connect"
                .formatted(i + 1, shown(i, i + 1)));
      }
    }
  }

  /** What the read-back of a whole script could not check, or could not explain. */
  List<String> unverified(List<String> differences) {
    List<String> lines = new ArrayList<>();
    IntStream.range(0, script.size())
        .filter(i -> script.get(i).sort() == Sort.UNKNOWN)
        .forEach(
            i ->
                lines.add(
                    "step "
                        + (i + 1)
                        + " is an accepted gap, so the read-back does not know its result"));
    if (!differences.isEmpty()) {
      lines.add(
          "the target is not as the other steps leave it: " + StateComparison.summary(differences));
    }
    return lines;
  }

  /** What a rollback of this deploy has left as it is. */
  List<String> notUndone(Journal.Run deploy, Approval approval) {
    return Stream.concat(
            SavedRollback.after(plan, deploy.finished(), approval).findings().stream()
                .filter(line -> line.startsWith("not-restored ")),
            deploy.doubt().stream()
                .filter(
                    any ->
                        script.get(deploy.finished()).sort().changes()
                            || script.get(deploy.finished()).sort() == Sort.BEGIN)
                .map(
                    any ->
                        "step "
                            + (deploy.finished() + 1)
                            + " was in doubt, and if it ran, it is not undone"))
        .toList();
  }
}
