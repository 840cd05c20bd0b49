package dev.driftgate.sql.plan;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.DdlWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans one diff. Whatever follows from the kind declarations is done here, so a dialect handles
 * only its irregular kinds. Not thread-safe.
 */
public abstract class DialectPlanner {
  protected final Diff diff;
  protected final DeclaredSteps declared;
  protected final ConstraintSteps constraints;
  private final DdlWriter writer;

  protected DialectPlanner(Diff diff, DdlWriter writer) {
    this.diff = diff;
    this.writer = writer;
    this.declared = new DeclaredSteps(diff, writer);
    this.constraints = new ConstraintSteps(diff, writer);
  }

  protected abstract void create(ChangePlan plan);

  protected abstract void drop(ChangePlan plan);

  /** Plans everything but the object's new name and its attachments. */
  protected abstract void alter(ChangePlan plan);

  /** Whether everyone, or anyone outside the account, has what this grantee has. */
  protected abstract boolean isPublic(ObjectKey grantee);

  /** Plans what the changes do to objects that do not change themselves. */
  protected abstract void sideEffects(List<ChangePlan> plans);

  /** The phase in which an object is handed to a new owner, after whatever that needs. */
  protected Phase prepareHandover(ChangePlan plan, Grant ownership) {
    return Phase.OWNERSHIP;
  }

  public final void plan(List<ChangePlan> plans) {
    List<ChangePlan> objects = new ArrayList<>();
    for (ChangePlan plan : plans) {
      plan.change().grant().ifPresentOrElse(grant -> grant(plan, grant), () -> objects.add(plan));
    }
    for (ChangePlan plan : objects) {
      Soundness.check(plan, writer.grammar());
      switch (plan.change().action()) {
        case CREATE -> create(plan);
        case DROP -> drop(plan);
        case ALTER, RENAME -> {
          declared.rename(plan);
          DeclaredSteps.declareRisks(plan);
          alter(plan);
        }
      }
    }
    sideEffects(objects);
    objects.forEach(
        plan -> AttachmentSteps.plan(plan, writer, declared.isRemade(plan.change().key())));
    Soundness.guardContents(diff, objects);
  }

  private void grant(ChangePlan plan, Grant grant) {
    Action action = plan.change().action();
    plan.change().details().forEach(plan::safe);
    if (action == Action.DROP || (action == Action.ALTER && !grant.grantOption())) {
      plan.step(Phase.REVOKE, writer.revoke(grant, action == Action.ALTER));
      plan.effect(
          Effect.Type.GRANT_REVOKED,
          action == Action.ALTER ? "the grant option is revoked" : "it is revoked",
          Recovery.by("grant it again"));
      return;
    }
    plan.needs(grant.grantee());
    boolean handover = grant.isOwnership() && grant.reach() != Grant.Reach.FUTURE;
    plan.step(
        handover
            ? prepareHandover(plan, grant)
            : grant.reach() == Grant.Reach.FUTURE ? Phase.FUTURE_GRANTS : Phase.GRANT,
        writer.grant(grant));
    boolean existing = diff.current(grant.on()).isPresent() || diff.target(grant.on()).isEmpty();
    if (existing && isPublic(grant.grantee()) && grant.reach() != Grant.Reach.FUTURE) {
      plan.effect(
          Effect.Type.PROTECTION_REMOVED,
          grant.on() + " is opened to " + grant.grantee(),
          Recovery.by("revoke it; what was read meanwhile stays read"));
    } else if (existing && handover) {
      plan.effect(
          Effect.Type.OWNER_CHANGED,
          grant.on() + " passes to " + grant.grantee(),
          Recovery.by("have the new owner hand it back"));
    }
  }
}
