package dev.driftgate.deploy.internal.run;

import static java.lang.System.Logger.Level.DEBUG;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.driftgate.deploy.Approval;
import dev.driftgate.deploy.AuditTrail;
import dev.driftgate.deploy.DeployFailedException;
import dev.driftgate.deploy.DeployOptions;
import dev.driftgate.deploy.DeployRefusedException;
import dev.driftgate.deploy.Receipt;
import dev.driftgate.deploy.Receipt.Status;
import dev.driftgate.deploy.Requirements;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.Target;
import dev.driftgate.deploy.internal.query.DeployQueries;
import dev.driftgate.deploy.internal.records.DeployRecords;
import dev.driftgate.deploy.internal.records.Journal;
import dev.driftgate.deploy.internal.records.RecordStore;
import dev.driftgate.deploy.internal.run.RemainingWorkPlanner.Continuation;
import dev.driftgate.deploy.internal.run.RemainingWorkPlanner.Decision;
import dev.driftgate.deploy.internal.state.SavedSteps;
import dev.driftgate.deploy.internal.state.StateComparison;
import dev.driftgate.deploy.internal.state.StepRoles;
import dev.driftgate.deploy.internal.warehouse.RecordStores;
import dev.driftgate.deploy.internal.warehouse.SnapshotTarget;
import dev.driftgate.deploy.internal.warehouse.WrappedTargets;
import dev.driftgate.live.WarehouseException;
import dev.driftgate.model.DriftgateException;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.shared.RedactedCause;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One call to deploy or roll back, from the first check to the receipt. Use it once. */
public final class DeployRun {
  private static final System.Logger LOG = System.getLogger(DeployRun.class.getName());

  private final SavedPlan plan;
  private final Target target;
  private final Approval approval;
  private final DeployOptions options;
  private final boolean undoing;
  private final Preflight preflight;
  private final ParameterBinder parameters;
  private final StepExecutor executor;

  /** Present if the plan is a hand-written script. */
  private final Optional<ScriptRecovery> script;

  /** Whether the last receipt is of a failure that auto-rollback has undone. */
  private boolean recovered;

  /** What made the call fail, in order, with its secrets still in it. */
  private final List<Exception> causes = new ArrayList<>();

  /** Live, if it is already in the planned state and only the baseline is still to be recorded. */
  private Optional<SchemaModel> unrecorded = Optional.empty();

  public DeployRun(
      SavedPlan plan, Target target, Approval approval, DeployOptions options, boolean undoing) {
    this.plan = plan;
    this.target = target;
    this.approval = approval;
    this.options = options;
    this.undoing = undoing;
    preflight = new Preflight(plan, target, options);
    parameters = new ParameterBinder(target, options);
    executor = new StepExecutor(target, options, parameters);
    script =
        plan.details().script().isEmpty()
            ? Optional.empty()
            : Optional.of(new ScriptRecovery(preflight));
  }

  public Receipt run() {
    return WrappedTargets.snapshotBehind(target)
        .map(snapshot -> snapshot.readingOnce(this::runToReceipt))
        .orElseGet(this::runToReceipt);
  }

  private Receipt runToReceipt() {
    LOG.log(DEBUG, () -> (undoing ? "Rolling back " : "Deploying ") + plan);
    Receipt receipt;
    try {
      receipt = checkAndRun();
    } catch (DeployRefusedException e) {
      notifyListeners(receiptWithNothingRun(Halt.refused(e)))
          .warnings()
          .forEach(warning -> e.addSuppressed(new IllegalStateException(warning)));
      throw e;
    } catch (SQLException | WarehouseException e) {
      receipt = receiptWithNothingRun(Halt.failed("nothing was run: " + parameters.describe(e), e));
    }
    Sets.difference(options.outcomes().keySet(), answers().keySet())
        .forEach(
            step ->
                executor.warnings.add(
                    "the answer for step " + step + " was not needed, and was ignored"));
    receipt = notifyListeners(receipt);
    if (recovered || receipt.status() == Status.FAILED || receipt.status() == Status.STOPPED) {
      DeployFailedException failure = new DeployFailedException(receipt);
      throw causes.isEmpty() ? failure : RedactedCause.attach(causes.get(0), failure);
    }
    return receipt;
  }

  private Receipt notifyListeners(Receipt receipt) {
    Receipt told = amended(receipt, executor.warnings, receipt.auditHash());
    executor.forEachListener(listener -> listener.ended(told));
    executor.signal.restoreInterrupt();
    LOG.log(DEBUG, receipt::toString);
    return amended(receipt, executor.warnings, receipt.auditHash());
  }

  private Receipt receiptWithNothingRun(Halt halt) {
    return halted(receipt(halt.status(), plan.steps(), 0, halt.detail()), halt);
  }

  /** The receipt with the fields that say why it halted. */
  private Receipt halted(Receipt receipt, Halt halt) {
    halt.cause().ifPresent(causes::add);
    return new Receipt(
        receipt.status(),
        receipt.digest(),
        receipt.target(),
        receipt.finished(),
        receipt.total(),
        receipt.ran(),
        receipt.suspended(),
        receipt.detail(),
        receipt.warnings(),
        receipt.auditHash(),
        halt.stoppedBy(),
        halt.awaitedStep(),
        halt.status() == Status.STOPPED || halt.cause().filter(this::isTransient).isPresent());
  }

  private boolean isTransient(Exception error) {
    return error instanceof DriftgateException ours
        ? ours.isRetryable()
        : DeployQueries.isTransient(target, error);
  }

  private Receipt receipt(Status status, List<SavedStep> steps, int finished, String detail) {
    return new Receipt(
        status,
        plan.digest(),
        plan.target(),
        finished,
        steps.size(),
        executor.ran,
        new StepRoles(plan.dialect(), steps).suspended(finished),
        detail,
        List.of(),
        "");
  }

  private Receipt checkAndRun() throws SQLException {
    if (!undoing && !approval.rollbackGates().isEmpty()) {
      throw new DeployRefusedException(
          DeployRefusedException.Reason.UNAPPROVED,
          "this approval opens gates for a rollback, and approves no deploy; give the plan's first approval");
    }
    preflight.checkPlanAndApproval(approval);
    RecordStore store = RecordStores.of(target, plan.recordsIn());
    // Taking the lock sets up the records, which a refusal must not leave behind.
    if (options.isDryRun() || !store.exist()) {
      Decision decision = decide(new DeployRecords(store, plan, options.actor()));
      if (options.isDryRun()
          || (decision.continuation() == Continuation.NOTHING && unrecorded.isEmpty())) {
        return receipt(
            decision.continuation() == Continuation.NOTHING && !options.isDryRun()
                ? Status.NOTHING_TO_DO
                : Status.DRY_RUN,
            decision.steps(),
            decision.from(),
            String.join(";\n", SavedSteps.sql(decision.remaining())));
      }
    }
    Optional<Receipt.Stop> stop = DeployLock.take(store, options, executor.signal);
    if (stop.isPresent()) {
      return receiptWithNothingRun(
          Halt.stopped(
              stop.get(),
              " while another deploy held the lock; nothing was run",
              Optional.empty()));
    }
    try {
      DeployRecords records = new DeployRecords(store, plan, options.actor());
      return execute(records, decide(records));
    } finally {
      try {
        DeployLock.release(store);
      } catch (SQLException e) {
        executor.warnings.add("the lock could not be released: " + parameters.describe(e));
      }
    }
  }

  private Decision decide(DeployRecords records) throws SQLException {
    preflight.checkApprover(approval, records);
    RemainingWorkPlanner resumePlanner = planner(records);
    SchemaModel live = target.read(plan.scope());
    Decision decision =
        undoing ? resumePlanner.rollback(live, approval) : resumePlanner.deploy(live);
    boolean due =
        !undoing && records.baseline.check(live, decision.continuation() == Continuation.START);
    unrecorded =
        Optional.of(live).filter(any -> due && decision.continuation() == Continuation.NOTHING);
    prepare(decision, records.journal);
    return decision;
  }

  private RemainingWorkPlanner planner(DeployRecords records) {
    return new RemainingWorkPlanner(preflight, records, script);
  }

  /** The operator's answers that this call needed. */
  private Map<Integer, DeployOptions.Outcome> answers() {
    return script.map(recovery -> recovery.answers).orElse(Map.of());
  }

  private void prepare(Decision decision, Journal journal) {
    parameters.resolve(Lists.transform(decision.remaining(), journal::sqlOf));
    if (decision.continuation() == Continuation.START_ROLLBACK) {
      Set<String> missing = parameters.missingParameters(decision.steps(), journal.parameters());
      if (!missing.isEmpty()) {
        throw new DeployRefusedException(
            DeployRefusedException.Reason.NO_WAY_BACK,
            "the rollback needs "
                + String.join(", ", missing)
                + ", which the deploy could not record; restore by hand");
      }
    }
  }

  private Receipt execute(DeployRecords records, Decision decision) throws SQLException {
    AuditTrail.Type type = undoing ? AuditTrail.Type.ROLLBACK : AuditTrail.Type.DEPLOY;
    Status success = undoing ? Status.ROLLED_BACK : Status.APPLIED;
    if (unrecorded.isPresent()) {
      records.recordApproval(
          approval, options.requirements().orElseGet(records::standingRequirements));
      records.baseline.recordDeploy(unrecorded.get(), planned());
      return record(
          records,
          type,
          receipt(
              Status.NOTHING_TO_DO,
              decision.steps(),
              decision.from(),
              "the baseline was recorded"));
    }
    if (decision.continuation() == Continuation.NOTHING) {
      boolean owed = records.owesReceipt() && records.journal.current().isVerified();
      Receipt receipt =
          receipt(owed ? success : Status.NOTHING_TO_DO, decision.steps(), decision.from(), "");
      return owed ? record(records, type, receipt) : receipt;
    }
    records.recordApproval(
        approval,
        options
            .requirements()
            .orElseGet(
                () ->
                    // A script that names no project says nothing about the project's requirements.
                    decision.continuation() == Continuation.START
                            && (script.isEmpty() || !plan.requirements().equals(Requirements.NONE))
                        ? plan.requirements()
                        : records.standingRequirements()));
    for (Map.Entry<Integer, DeployOptions.Outcome> answer : answers().entrySet()) {
      records.recordAnswer(answer.getKey(), answer.getValue());
    }
    script.ifPresent(ScriptRecovery::start);
    begin(records, decision);
    Optional<Halt> halt = runAndVerify(records);
    Receipt receipt = record(records, type, receipt(records.journal, halt, success));
    return !undoing && options.rollsBackOnFailure() && halt.filter(Halt::undoable).isPresent()
        ? recover(records, receipt)
        : receipt;
  }

  /**
   * Writes the journal entries that settle an interrupted step and start the deploy or rollback.
   */
  private void begin(DeployRecords records, Decision decision) throws SQLException {
    Journal journal = records.journal;
    boolean moot =
        decision.continuation() == Continuation.START_ROLLBACK
            && script.filter(recovery -> recovery.isMootForRollback(journal.current())).isPresent();
    if (decision.continuation() != Continuation.START
        && journal.current().doubt().isPresent()
        && !moot) {
      int step = journal.current().finished() + 1;
      journal.write(
          decision.found() >= step ? Journal.Type.DONE : Journal.Type.NOT_RUN,
          Map.of(
              "step", Math.max(step, decision.found()), "byReading", !answers().containsKey(step)));
    }
    if (decision.continuation() != Continuation.RESUME) {
      settle();
    }
    if (decision.continuation() == Continuation.START) {
      Map<String, String> captured = parameters.captureRestorePoint(plan, executor.warnings);
      Set<String> missing = parameters.missingParameters(plan.rollback().steps(), captured);
      if (!missing.isEmpty()) {
        throw new SQLException(
            "the approved rollback needs "
                + String.join(", ", missing)
                + ", which could not be read from the warehouse");
      }
      journal.write(Journal.Type.DEPLOY, Map.of("by", options.actor(), "parameters", captured));
    } else if (decision.continuation() == Continuation.START_ROLLBACK) {
      WrappedTargets.snapshotBehind(target)
          .ifPresent(
              snapshot -> snapshot.recall(preflight.script().after(decision.found()).history()));
      journal.write(
          Journal.Type.ROLLBACK,
          Map.of("by", options.actor(), "undoes", decision.found(), "steps", decision.steps()));
    }
  }

  private void settle() throws SQLException {
    Optional<SnapshotTarget> snapshot = WrappedTargets.snapshotBehind(target);
    if (snapshot.isPresent()) {
      snapshot.get().settle();
    }
  }

  /** Runs the journal's current script, and reads the result back. Empty if all is well. */
  private Optional<Halt> runAndVerify(DeployRecords records) {
    Journal journal = records.journal;
    try {
      Optional<ScriptRecovery> written = script.filter(any -> journal.back().isEmpty());
      Optional<Halt> halt =
          written.isPresent()
              ? new ScriptExecutor(preflight, executor, parameters, journal).run()
              : executor.run(journal);
      if (halt.isPresent()) {
        return halt;
      }
      settle();
      SchemaModel live = target.read(plan.scope());
      ResumePosition position = planner(records).position();
      List<String> differences = position.differences(journal.current().finished(), live);
      if (!differences.isEmpty() && written.filter(ScriptRecovery::isOpenEnded).isEmpty()) {
        return Optional.of(
            Halt.notAsPlanned(
                "every step ran, but the target is not as planned: "
                    + StateComparison.summary(differences)
                    + "; compare it with the project"));
      }
      script.ifPresent(
          recovery ->
              executor.warnings.addAll(
                  written.isPresent()
                      ? recovery.unverified(differences)
                      : recovery.notUndone(journal.forward().orElseThrow(), approval)));
      recordBaseline(records, live);
      journal.write(
          Journal.Type.VERIFIED,
          Map.of("versions", parameters.versions(position.keys(), live, executor.warnings)));
      return Optional.empty();
    } catch (SQLException | WarehouseException | SchemaException e) {
      return Optional.of(Halt.failed(parameters.describe(e), e));
    }
  }

  private SchemaModel planned() {
    return preflight.script().after(plan.steps().size());
  }

  /** A baseline that cannot be read never holds up a rollback. */
  private void recordBaseline(DeployRecords records, SchemaModel live) throws SQLException {
    if (records.journal.back().isEmpty()) {
      records.baseline.recordDeploy(live, planned());
      return;
    }
    try {
      records.baseline.recordRollback();
    } catch (SchemaException e) {
      executor.warnings.add("the baseline was not rolled back: " + parameters.describe(e));
    }
  }

  private Receipt receipt(Journal journal, Optional<Halt> halt, Status success) {
    Receipt receipt =
        receipt(
            halt.map(Halt::status).orElse(success),
            journal.current().steps(),
            journal.current().finished(),
            halt.map(Halt::detail).orElse(""));
    return halt.isPresent() ? halted(receipt, halt.get()) : receipt;
  }

  /**
   * The deploy counts as failed unless its receipt was saved. The next call saves a missing one.
   */
  private Receipt record(DeployRecords records, AuditTrail.Type type, Receipt receipt) {
    try {
      return amended(receipt, List.of(), records.recordReceipt(type, receipt));
    } catch (SQLException | SchemaException e) {
      return failed(receipt, "its receipt could not be written: ", e);
    }
  }

  private Receipt recover(DeployRecords records, Receipt failure) {
    try {
      Decision decision = planner(records).rollback(target.read(plan.scope()), approval);
      prepare(decision, records.journal);
      begin(records, decision);
    } catch (DeployRefusedException | SQLException | WarehouseException | SchemaException e) {
      return failed(failure, "it was not rolled back: ", e);
    }
    Optional<Halt> halt = runAndVerify(records);
    recovered = true;
    Receipt rollback = receipt(records.journal, halt, Status.ROLLED_BACK);
    // Deploying again helps only if the step's error was transient, and the rollback has ended.
    return record(
        records,
        AuditTrail.Type.ROLLBACK,
        copy(
            rollback,
            rollback.status(),
            failure.detail()
                + halt.map(second -> "; then its rollback stopped: " + second.detail()).orElse(""),
            List.of(),
            "",
            failure.retryable() && halt.isEmpty()));
  }

  private static Receipt amended(Receipt receipt, List<String> warnings, String auditHash) {
    return copy(
        receipt, receipt.status(), receipt.detail(), warnings, auditHash, receipt.retryable());
  }

  /** The receipt as a failure, with one more cause. */
  private Receipt failed(Receipt receipt, String what, Exception error) {
    boolean retryable =
        (receipt.status() == Status.FAILED || recovered) ? receipt.retryable() : isTransient(error);
    causes.add(error);
    String cause = what + parameters.describe(error);
    String detail = receipt.detail().isEmpty() ? cause : receipt.detail() + "; " + cause;
    return copy(receipt, Status.FAILED, detail, receipt.warnings(), receipt.auditHash(), retryable);
  }

  private static Receipt copy(
      Receipt receipt,
      Status status,
      String detail,
      List<String> warnings,
      String auditHash,
      boolean retryable) {
    return new Receipt(
        status,
        receipt.digest(),
        receipt.target(),
        receipt.finished(),
        receipt.total(),
        receipt.ran(),
        receipt.suspended(),
        detail,
        warnings,
        auditHash,
        status == Status.STOPPED ? receipt.stoppedBy() : Receipt.Stop.NONE,
        status == Status.WAITING ? receipt.awaitedStep() : "",
        retryable);
  }
}
