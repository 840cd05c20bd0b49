package dev.driftgate.sql.plan;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.DdlWriter;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Sets, swaps and unsets the tags, policies and the like of an object that stays. */
final class AttachmentSteps {
  private static final Recovery UNDO =
      Recovery.by("reverse the change; what was seen meanwhile stays seen");

  private AttachmentSteps() {}

  /** If the object is {@code remade}, it has its new attachments already. */
  static void plan(ChangePlan plan, DdlWriter writer, boolean remade) {
    for (Detail.OfAttachment detail : plan.change().details(Detail.OfAttachment.class)) {
      declareEffect(plan, detail);
      if (remade) {
        continue;
      }
      Optional<Attachment> from = detail.from();
      if (from.isPresent() && blocksColumnChange(plan, writer, from.get())) {
        plan.step(Phase.RELEASE, writer.detach(plan.current(), asLive(plan, writer, from.get())));
        from = Optional.empty();
      }
      Optional<Attachment> earlier = from;
      detail
          .to()
          .ifPresentOrElse(
              to ->
                  writer
                      .attach(plan.target(), earlier, to)
                      .forEach(sql -> plan.step(Phase.ATTACH, sql)),
              () ->
                  earlier.ifPresent(
                      gone -> plan.step(Phase.ATTACH, writer.detach(plan.target(), gone))));
    }
  }

  private static boolean blocksColumnChange(
      ChangePlan plan, DdlWriter writer, Attachment attachment) {
    return plan.change().details(Detail.OfColumn.class).stream()
        .filter(detail -> detail.is(Action.DROP) && !detail.column().isNested())
        .anyMatch(
            dropped ->
                attachment.arguments().stream()
                    .anyMatch(
                        argument ->
                            writer.grammar().fragments().mentions(argument, dropped.column())));
  }

  /** The attachment under the names that its columns have until they are renamed. */
  private static Attachment asLive(ChangePlan plan, DdlWriter writer, Attachment attachment) {
    Attachment live =
        attachment.withColumn(
            attachment.column().map(name -> plan.livePath(ColumnPath.of(name)).simple()));
    for (Detail.OfColumn detail : plan.change().details(Detail.OfColumn.class)) {
      if (detail.is(Action.RENAME)) {
        live =
            live.withArguments(
                live.arguments().stream()
                    .map(
                        argument ->
                            writer
                                .grammar()
                                .fragments()
                                .renameColumn(
                                    argument, detail.column(), detail.before().orElseThrow()))
                    .toList());
      }
    }
    return live;
  }

  private static void declareEffect(ChangePlan plan, Detail.OfAttachment detail) {
    plan.safe(detail);
    if (Stream.concat(detail.from().stream(), detail.to().stream())
        .anyMatch(Attachment::isHidden)) {
      plan.gap(
          "one side has a policy or tag that the reading role could not see; read it with a role that can");
    }
    Attachment attachment = detail.attachment();
    String noun = attachment.type().keyword().toLowerCase(Locale.ROOT);
    boolean carriesProtection =
        detail
            .from()
            .flatMap(Attachment::attachedKey)
            .flatMap(plan.diff()::current)
            .filter(tag -> tag.attachments().stream().anyMatch(Attachment::protects))
            .isPresent();
    if (attachment.type().role() == Attachment.Role.EXPOSURE) {
      if (detail.to().isEmpty()) {
        plan.effect(
            detail,
            Effect.Type.READERS_DISTURBED,
            "outside consumers lose " + attachment.attached().orElseThrow(),
            Recovery.by("add it again"));
      } else if (attachment
          .attachedKey()
          .filter(key -> plan.diff().current(key).isPresent() || plan.diff().target(key).isEmpty())
          .isPresent()) {
        plan.effect(
            detail,
            Effect.Type.PROTECTION_REMOVED,
            attachment.attached().orElseThrow() + " is shared with outside consumers",
            UNDO);
      }
    } else if (detail.from().isPresent() && (attachment.protects() || carriesProtection)) {
      plan.effect(
          detail,
          Effect.Type.PROTECTION_REMOVED,
          "its "
              + noun
              + " "
              + detail.from().get()
              + (carriesProtection ? ", which carries a policy," : "")
              + (detail.to().isPresent() ? " is replaced" : " is removed"),
          UNDO);
    } else if (attachment.protects()) {
      plan.effect(
          detail,
          Effect.Type.READERS_DISTURBED,
          "a " + noun + " starts to hide data from some readers",
          Recovery.by("remove it"));
    }
  }
}
