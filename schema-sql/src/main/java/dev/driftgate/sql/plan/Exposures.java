package dev.driftgate.sql.plan;

import com.google.common.graph.Traverser;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Recovery;
import java.util.Optional;

/** Finds the changes that show data to more readers by way of another object. */
final class Exposures {
  private static final Recovery SEEN =
      Recovery.by("reverse the change; what was seen meanwhile stays seen");

  private Exposures() {}

  /**
   * A policy, mask or filter decides by the functions and views that it uses, however indirectly.
   */
  static void ofRedefinition(ChangePlan plan) {
    Diff diff = plan.diff();
    if (!isLogic(plan.target())
        || DeclaredSteps.changed(plan.change(), Attribute.Alteration.REPLACE).stream()
            .allMatch(attribute -> attribute.name().equals("COMMENT"))) {
      return;
    }
    Traverser<SchemaObject> users =
        Traverser.forGraph(
            object -> diff.dependents(object.key()).stream().filter(Exposures::isLogic).toList());
    for (SchemaObject used : users.breadthFirst(plan.current())) {
      Optional<ObjectKey> key = Optional.of(used.key().withoutSignature());
      for (SchemaObject user : diff.dependents(used.key())) {
        if (user.kind().is(Kind.Trait.GUARDS_ACCESS)
            || user.attachments().stream()
                .anyMatch(
                    attachment -> attachment.protects() && attachment.attachedKey().equals(key))) {
          plan.effect(
              Effect.Type.PROTECTION_REMOVED,
              "it decides what "
                  + user
                  + (user.kind().is(Kind.Trait.GUARDS_ACCESS) ? " lets through" : " shows"),
              SEEN);
          return;
        }
      }
    }
  }

  private static boolean isLogic(SchemaObject object) {
    Kind kind = object.kind();
    return kind.namespace().depth() == 3
        && !kind.is(Kind.Trait.HOLDS_DATA)
        && !kind.is(Kind.Trait.GUARDS_ACCESS)
        && !kind.is(Kind.Trait.FOUNDATION);
  }

  /** The effect of putting an object into a share, unless the script creates that object. */
  static void ofSharing(ChangePlan plan, Attachment member) {
    if (member.type().role() == Attachment.Role.EXPOSURE
        && exists(plan.diff(), member.attachedKey().orElseThrow())) {
      plan.effect(
          Effect.Type.PROTECTION_REMOVED,
          member.attached().orElseThrow() + " is shared with outside consumers",
          SEEN);
    }
  }

  /**
   * Whether an object is there before the script runs, as one that neither side defines is taken to
   * be.
   */
  static boolean exists(Diff diff, ObjectKey key) {
    return diff.current(key).isPresent() || diff.target(key).isEmpty();
  }

  /** Whether this hides data, or is a tag that carries a policy. */
  static boolean hidesData(Diff diff, Attachment attachment) {
    return attachment.protects()
        || attachment
            .attachedKey()
            .flatMap(diff::current)
            .filter(
                tag ->
                    attachment.type().role() == Attachment.Role.REPEATED
                        && tag.attachments().stream().anyMatch(Attachment::protects))
            .isPresent();
  }
}
