package dev.driftgate.deploy.internal.records;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.driftgate.deploy.DeployRefusedException;
import dev.driftgate.deploy.DeployRefusedException.Reason;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.internal.plan.BaselineUpdate;
import dev.driftgate.deploy.internal.state.StateComparison;
import dev.driftgate.diff.LastDeploy;
import dev.driftgate.diff.shared.SecretPairing;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.DeployedProject;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.records.BaselineLog;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves a project's baseline on when a plan is deployed, and back when it is rolled back. Other
 * plans may have been deployed since this one was saved, and what they recorded stays, except for
 * the objects that this plan touches. Use it under the lock.
 */
public final class BaselineRecorder {

  private final RecordStore store;
  private final SavedPlan plan;
  private final BaselineUpdate update;
  private final Set<ObjectKey> touched;

  /** The log as it was last read, with the baselines that it has decoded. */
  private @Nullable BaselineLog known;

  private List<String> knownLines = List.of();

  public BaselineRecorder(RecordStore store, SavedPlan plan) {
    this.store = store;
    this.plan = plan;
    update = plan.details().content().baseline();
    touched = Sets.intersection(plan.touched(), Set.copyOf(update.keys()));
  }

  private List<String> lines(String log) throws SQLException {
    return store.read(Set.of(log)).get(log);
  }

  private BaselineLog log() throws SQLException {
    List<String> lines = lines(BaselineLog.NAME);
    if (known == null || !lines.equals(knownLines)) {
      known = new BaselineLog(plan.dialect(), lines, Location.NONE);
      knownLines = lines;
    }
    return known;
  }

  /** The entry that deploying this plan wrote, unless it was rolled back since. */
  private Optional<BaselineLog.Entry> deployed(BaselineLog log) {
    return Streams.findLast(
            log.entries().stream().filter(entry -> entry.digest().equals(plan.digest())))
        .filter(entry -> !entry.rollback());
  }

  /** The project's baseline now, which may be one that the plan did not see. */
  private DeployedProject current(BaselineLog log) throws SQLException {
    return update.project() != 0
        ? log.load(update.project(), log.entries().size(), this::lines)
        : LastDeploy.find(
                log.latest(this::lines), plan.details().baseline().written(), any -> false)
            .orElse(DeployedProject.none(plan.dialect()));
  }

  /**
   * Checks a deploy before it changes anything, and tells whether it has something to record.
   *
   * @param starting whether the plan's steps are about to run
   * @throws DeployRefusedException if the baseline cannot be read, or shows a hotfix that the plan
   *     could not know to be one
   */
  public boolean check(SchemaModel live, boolean starting) throws SQLException {
    if (update.keys().isEmpty()) {
      return false;
    }
    try {
      BaselineLog log = log();
      SchemaModel printed = current(log).printed();
      boolean due = deployed(log).isEmpty();
      if (starting && due && update.project() == 0) {
        List<String> hotfixed =
            plan.touched().stream()
                .flatMap(key -> printed.find(key).stream())
                .filter(
                    object ->
                        !live.find(object.key())
                            .map(now -> masked(now, printed))
                            .equals(Optional.of(object)))
                .map(object -> object + " has changed since the last deploy")
                .toList();
        if (!hotfixed.isEmpty()) {
          throw new DeployRefusedException(
              Reason.STALE,
              "the plan was made without the baseline, and "
                  + StateComparison.summary(hotfixed)
                  + "; plan again, with a role that can read the deploy's records");
        }
      }
      // A log that was started again no longer has the entries that this plan leaves as they are.
      if (update.project() != 0
          && log.load(update.project(), update.version(), this::lines).version()
              != update.version()) {
        throw new DeployRefusedException(
            Reason.STALE, "the baseline that the plan was made against is gone; plan again");
      }
      return due;
    } catch (SchemaException e) {
      Problem problem = e.problems().get(0);
      throw RedactedCause.attach(
          e,
          new DeployRefusedException(
              Reason.RECORDS_DAMAGED, problem.cause() + "; " + problem.remedy()));
    }
  }

  /**
   * Records the plan as deployed.
   *
   * @param live read after the last step, and found to be as {@code planned}
   */
  public void recordDeploy(SchemaModel live, SchemaModel planned) throws SQLException {
    if (update.keys().isEmpty()) {
      return;
    }
    BaselineLog log = log();
    DeployedProject entries = plan.details().baseline();
    SchemaModel.Builder printed = entries.printed().toBuilder(any -> true, any -> true);
    SchemaModel readBack =
        BaselineUpdate.stored(
                live,
                key ->
                    touched.contains(key)
                        && (key.namespace().isContainer()
                            || entries.written().find(key).isPresent()),
                touched::contains)
            .build();
    readBack.objects().forEach(object -> printed.add(masked(object, planned)));
    readBack.grants().forEach(printed::grant);
    merge(
        log,
        log.load(update.project(), update.version(), this::lines),
        current(log),
        new DeployedProject(0, 0, entries.written(), printed.build()),
        Set.copyOf(update.keys()),
        false);
  }

  /** Takes back what deploying the plan recorded, if it came so far. */
  public void recordRollback() throws SQLException {
    if (update.keys().isEmpty()) {
      return;
    }
    BaselineLog log = log();
    BaselineLog.Entry entry = deployed(log).orElse(null);
    if (entry != null) {
      // A resumed deploy may have recorded itself twice.
      int first = entry.version();
      while (first > 1 && isDeployOfThisPlan(log.entries().get(first - 2))) {
        first--;
      }
      DeployedProject before = log.load(entry.project(), first - 1, this::lines);
      DeployedProject after = log.load(entry.project(), entry.version(), this::lines);
      merge(
          log,
          after,
          log.load(entry.project(), log.entries().size(), this::lines),
          before,
          after.differences(before),
          true);
    }
  }

  private boolean isDeployOfThisPlan(BaselineLog.Entry entry) {
    return entry.digest().equals(plan.digest()) && !entry.rollback();
  }

  /**
   * Takes {@code next}'s entries for the keys that are touched, or unchanged since {@code base}.
   */
  private void merge(
      BaselineLog log,
      DeployedProject base,
      DeployedProject current,
      DeployedProject next,
      Set<ObjectKey> keys,
      boolean rollback)
      throws SQLException {
    Set<ObjectKey> newer = Sets.difference(base.differences(current), touched);
    DeployedProject merged = current.with(next, Sets.difference(keys, newer).immutableCopy());
    for (BaselineLog.Line line : log.linesFor(merged, plan.digest(), rollback)) {
      store.append(line.log(), line.number(), line.json());
    }
    store.confirm();
  }

  /** Masks the values that only the project's variables show to be secrets. */
  private SchemaObject masked(SchemaObject live, SchemaModel known) {
    return known
        .find(live.key())
        .map(
            object ->
                SecretPairing.unmarked(
                    plan.dialect(), SecretPairing.pair(plan.dialect(), live, object)))
        .orElse(live);
  }
}
