package dev.driftgate.deploy.internal.run;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.driftgate.deploy.Approval;
import dev.driftgate.deploy.DeployRefusedException;
import dev.driftgate.deploy.DeployRefusedException.Reason;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedRollback;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.Target;
import dev.driftgate.deploy.internal.query.ProbeRunner;
import dev.driftgate.deploy.internal.records.DeployRecords;
import dev.driftgate.deploy.internal.records.Journal;
import dev.driftgate.deploy.internal.state.SimulatedStates;
import dev.driftgate.deploy.internal.state.StateComparison;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Verdict;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Decides from the journal and a live read whether a call starts, resumes or rolls back. It only
 * reads.
 */
final class RemainingWorkPlanner {
  /** How the call begins. */
  enum Continuation {
    NOTHING,
    START,
    RESUME,
    START_ROLLBACK
  }

  /**
   * The script to run, and where to start in it.
   *
   * @param found how many steps of the journal's current script have taken effect
   * @param steps the script to run, of which {@code from} steps are done
   * @param restoring the statements that first restore a hand-written script's session
   */
  record Decision(
      Continuation continuation,
      int found,
      List<SavedStep> steps,
      int from,
      List<SavedStep> restoring) {
    Decision(Continuation continuation, int found, List<SavedStep> steps, int from) {
      this(continuation, found, steps, from, List.of());
    }

    List<SavedStep> remaining() {
      return ImmutableList.copyOf(Iterables.concat(restoring, steps.subList(from, steps.size())));
    }
  }

  private final SavedPlan plan;
  private final Target target;
  private final Preflight preflight;
  private final DeployRecords records;
  private final Journal journal;
  private final Optional<ScriptRecovery> script;

  /** {@code script} is present if the plan is a hand-written script. */
  RemainingWorkPlanner(
      Preflight preflight, DeployRecords records, Optional<ScriptRecovery> script) {
    this.script = script;
    this.preflight = preflight;
    this.records = records;
    plan = preflight.plan();
    target = preflight.target();
    journal = records.journal;
  }

  private ResumePosition forward() {
    return new ResumePosition(target, preflight.script(), plan);
  }

  /** The position finder for the journal's current script, which is the deploy or its rollback. */
  ResumePosition position() {
    return journal
        .back()
        .map(run -> back(run.steps(), journal.forward().orElseThrow().finished()))
        .orElseGet(this::forward);
  }

  private ResumePosition back(List<SavedStep> steps, int undone) {
    return new ResumePosition(
        target, new SimulatedStates(forward().script().after(undone), steps), plan);
  }

  Decision deploy(SchemaModel live) throws SQLException {
    List<SavedStep> steps = plan.steps();
    List<String> changed = plan.details().changedIn(live);
    Optional<Journal.Run> run = journal.forward().filter(any -> journal.back().isEmpty());
    if (journal.back().filter(back -> !back.isVerified()).isPresent()) {
      throw new DeployRefusedException(
          Reason.STALE, "a rollback of this plan stopped halfway; finish it first");
    }
    if (script.isPresent()) {
      return deployScript(script.get(), changed, live);
    }
    if (run.filter(open -> !open.isVerified()).isPresent()) {
      OptionalInt found = forward().finished(run.get(), live);
      // With nothing changed yet, every check of a first attempt applies.
      if (found.orElse(0) > 0) {
        Decision resume =
            new Decision(Continuation.RESUME, found.getAsInt(), steps, found.getAsInt());
        preflight.checkUnplannedEffects(resume.remaining(), live);
        return resume;
      }
      if (found.isEmpty() && !changed.isEmpty()) {
        throw unexpectedState(run.get(), forward(), live);
      }
    }
    boolean applied = run.filter(done -> done.isVerified()).isPresent();
    if (steps.isEmpty() || ((applied || !changed.isEmpty()) && isInFinalState(live, applied))) {
      return new Decision(Continuation.NOTHING, steps.size(), steps, steps.size());
    }
    if (!changed.isEmpty()) {
      throw applied
          ? Preflight.stale(
              "the plan was applied, and the target has changed since",
              forward().differences(steps.size(), live))
          : Preflight.stale("the plan is stale", changed);
    }
    return start(live);
  }

  private Decision start(SchemaModel live) throws SQLException {
    preflight.checkRehearsal(records);
    preflight.checkUnplannedEffects(plan.steps(), live);
    ProbeRunner.require(plan, target);
    return new Decision(Continuation.START, 0, plan.steps(), 0);
  }

  /**
   * As {@link #deploy}, for a hand-written script. The schema does not show its writes, so only the
   * journal can say that it is done, and it never starts again once it has changed something.
   */
  private Decision deployScript(ScriptRecovery recovery, List<String> changed, SchemaModel live)
      throws SQLException {
    List<SavedStep> steps = plan.steps();
    Journal.Run run = journal.forward().orElse(null);
    int found = 0;
    if (run != null && journal.back().isEmpty()) {
      if (run.isVerified()) {
        if (!recovery.isOpenEnded() && !isInFinalState(live, true)) {
          throw Preflight.stale(
              "the plan was applied, and the target has changed since",
              forward().differences(steps.size(), live));
        }
        return new Decision(Continuation.NOTHING, steps.size(), steps, steps.size());
      }
      found =
          recovery
              .finished(run, forward(), live)
              .orElseThrow(() -> unexpectedState(run, forward(), live));
    }
    recovery.checkSession(found);
    if (recovery.hasChanged(found)) {
      Decision resume =
          new Decision(Continuation.RESUME, found, steps, found, recovery.restoring(found));
      preflight.checkUnplannedEffects(resume.remaining(), live);
      return resume;
    }
    if (!changed.isEmpty()) {
      throw Preflight.stale("the plan is stale", changed);
    }
    if (run != null && journal.back().isPresent()) {
      recovery.checkUndone(run);
    }
    return start(live);
  }

  /**
   * Whether live is in the plan's final state. Unless the journal says that the plan was applied,
   * live must also differ from the state before the plan.
   */
  private boolean isInFinalState(SchemaModel live, boolean applied) {
    return withoutBackups(forward()).differences(plan.steps().size(), live).isEmpty()
        && (applied || !withoutBackups(forward()).differences(0, live).isEmpty());
  }

  /**
   * Leaves backups out of the comparison, since the user may drop them once the plan is applied.
   */
  private ResumePosition withoutBackups(ResumePosition position) {
    return new ResumePosition(
        target,
        position.script(),
        Sets.filter(position.keys(), key -> !BackupNames.isReserved(key)),
        position.respellings());
  }

  Decision rollback(SchemaModel live, Approval approval) throws SQLException {
    if (journal.forward().isEmpty()) {
      throw new DeployRefusedException(
          Reason.NO_WAY_BACK,
          "the target has no journal of this plan, so there is nothing to undo; check the target");
    }
    Journal.Run run = journal.current();
    ResumePosition position = position();
    Optional<ScriptRecovery> asking =
        script.filter(
            recovery ->
                journal.back().isEmpty()
                    && run.doubt().isPresent()
                    && !recovery.isMootForRollback(run));
    int found =
        (asking.isPresent()
                ? asking.get().finished(run, position, live)
                : position.finished(run, live))
            .orElseThrow(() -> unexpectedState(run, position, live));
    Decision decision;
    if (journal.back().isPresent()) {
      decision =
          new Decision(
              run.isVerified() ? Continuation.NOTHING : Continuation.RESUME,
              found,
              run.steps(),
              found);
    } else {
      SavedRollback rollback = SavedRollback.after(plan, found, approval);
      if (rollback.verdict() != Verdict.PASS) {
        throw new DeployRefusedException(
            Reason.NO_WAY_BACK,
            "the rollback policy that was approved with the plan does not allow this rollback: "
                + StateComparison.summary(rollback.obstacles())
                + (!rollback.closedGates().isEmpty()
                    ? furtherApproval(rollback, approval)
                    : run.isVerified()
                        ? "; recover lost data as the plan's findings say, since planning the earlier project brings back only definitions"
                        : "; fix the cause, then deploy again to finish"));
      }
      // A rollback may touch more than the plan did, such as a table that refers to a swapped one.
      List<String> changed = back(rollback.steps(), found).differences(0, live);
      if (!changed.isEmpty()) {
        throw Preflight.stale("what the rollback touches has changed", changed);
      }
      decision = new Decision(Continuation.START_ROLLBACK, found, rollback.steps(), 0);
    }
    preflight.checkUnplannedEffects(decision.remaining(), live);
    return decision;
  }

  /** Says how to open the gates that hold a rollback back. */
  private String furtherApproval(SavedRollback rollback, Approval given) {
    String options =
        Stream.concat(
                given.rollbackGates().stream(), rollback.closedGates().stream().map(Gate::name))
            .distinct()
            .sorted()
            .map(gate -> " --rollback-allow " + gate)
            .collect(joining());
    boolean signed =
        !plan.requirements().approvers().isEmpty()
            || !preflight.externalRequirements(records).approvers().isEmpty();
    return signed
        ? "; have an approver sign a further approval with `approve PLAN --by NAME --reason TEXT --key KEY%s`, and pass it to `rollback` with --approval"
            .formatted(options)
        : "; give a further approval with `rollback PLAN LIVE --approve DIGEST%s`"
            .formatted(options);
  }

  private static DeployRefusedException unexpectedState(
      Journal.Run run, ResumePosition position, SchemaModel live) {
    return Preflight.stale(
        "the target has changed since step %d of %d ran"
            .formatted(run.finished(), run.steps().size()),
        position.differences(run.finished(), live));
  }
}
