package dev.driftgate.deploy.internal.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import dev.driftgate.Dialect;
import dev.driftgate.deploy.internal.state.AffectedObjects;
import dev.driftgate.deploy.internal.state.SimulatedStates;
import dev.driftgate.deploy.internal.upgrade.PlainTextSteps;
import dev.driftgate.deploy.internal.upgrade.PlanVersionOne;
import dev.driftgate.diff.shared.SecretPairing;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.DeployedProject;
import dev.driftgate.model.shared.ObjectTexts;
import dev.driftgate.sql.shared.replay.ReplayedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The parts of a saved plan that deploys and rehearsals need, and that are not API. Thread-safe.
 */
public final class PlanDetails {
  private final PlanContent content;
  private final boolean versionOne;
  private final PlainTextSteps plainText;
  private final Supplier<SchemaModel> before;
  private final Supplier<DeployedProject> baseline;
  private final Supplier<AffectedObjects> affected;

  public PlanDetails(
      Dialect dialect, PlanContent content, boolean versionOne, PlainTextSteps plainText) {
    this.content = content;
    this.versionOne = versionOne;
    this.plainText = plainText;
    before = Suppliers.memoize(() -> content.before().model(dialect, "the plan"));
    baseline = Suppliers.memoize(() -> content.baseline().entries(dialect));
    AffectedObjects stored = new AffectedObjects(content.fingerprints());
    affected =
        Suppliers.memoize(
            () ->
                versionOne
                    ? PlanVersionOne.fingerprints(
                        stored, new SimulatedStates(before.get(), content.steps()).affected())
                    : stored);
  }

  public PlanContent content() {
    return content;
  }

  /** Whether the plan was saved in the first format, which masked fewer secrets. */
  public boolean isVersionOne() {
    return versionOne;
  }

  public PlainTextSteps plainText() {
    return plainText;
  }

  /** What each step of a hand-written script does; empty for a project's plan. */
  public List<ScriptStep> script() {
    return content.script();
  }

  /** The objects that an accepted gap leaves in a state that no replay knows. */
  public Set<ObjectKey> unknown() {
    return script().stream()
        .filter(step -> step.sort() == ReplayedStatement.Sort.UNKNOWN)
        .flatMap(step -> step.changed().stream())
        .collect(toImmutableSet());
  }

  /** The states that the plan's steps pass through. */
  public SimulatedStates states() {
    return ScriptSteps.states(before(), content.steps(), script());
  }

  /** The model of {@link PlanContent#before}. */
  public SchemaModel before() {
    return before.get();
  }

  /** The {@link BaselineUpdate#entries} of the plan's baseline. */
  public DeployedProject baseline() {
    return baseline.get();
  }

  public AffectedObjects affected() {
    return affected.get();
  }

  /** One line for each object that has changed since the plan was made. */
  public List<String> changedIn(SchemaModel live) {
    return affected().changedIn(maskedAsPlanned(live));
  }

  /**
   * Returns live with its secrets masked as they are in the plan. The two can differ, because
   * version 1 masked other values, and a project's variables reveal secrets that a live read alone
   * does not.
   */
  private SchemaModel maskedAsPlanned(SchemaModel live) {
    List<SchemaObject> paired = new ArrayList<>();
    for (SchemaObject planned : before().objects()) {
      live.find(planned.key())
          .filter(now -> versionOne || !ObjectTexts.placeholders(planned).isEmpty())
          .ifPresent(now -> paired.add(SecretPairing.pair(live.platform(), now, planned)));
    }
    return paired.isEmpty() ? live : live.with(paired, List.of());
  }
}
