package dev.driftgate.snowflake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import java.util.List;
import java.util.stream.Stream;

/** Policies and tags, which change what a role reads. */
final class Protections {
  private Protections() {}

  /**
   * Whether a policy may hide the table's rows or values. A tag can carry one, from a container
   * too.
   */
  static boolean mayHideData(ChangePlan plan) {
    Diff diff = plan.diff();
    List<ObjectKey> containers =
        ImmutableList.copyOf(
            Iterables.concat(
                plan.change().key().containers(),
                plan.change().before().orElseThrow().key().containers()));
    return diff.live().gaps().stream()
            .anyMatch(gap -> gap.key().filter(containers::contains).isPresent())
        || Stream.concat(
                Stream.of(plan.current()),
                containers.stream().flatMap(key -> diff.current(key).stream()))
            .anyMatch(
                object ->
                    object.attachments().stream().anyMatch(attachment -> mayHide(diff, attachment))
                        || hasUnknownPolicy(object));
  }

  private static boolean mayHide(Diff diff, Attachment attachment) {
    return attachment.protects()
        || (attachment.type().equals(GovernanceKinds.TAGGED)
            && attachment
                .attachedKey()
                .flatMap(diff::current)
                .map(tag -> tag.attachments().stream().anyMatch(Attachment::protects))
                .orElse(true));
  }

  private static boolean hasUnknownPolicy(SchemaObject object) {
    return Stream.concat(
            object.unknownClauses().stream(),
            object.columns().stream().flatMap(column -> column.unknownClauses().stream()))
        .anyMatch(clause -> clause.canonical().contains("POLICY "));
  }

  /**
   * Without the privilege to see a policy or tag, GET_DDL prints a marker that cannot be restated.
   */
  static void requireVisible(ChangePlan plan, SchemaObject object) {
    if (object.attachments().stream().anyMatch(Attachment::isHidden)) {
      plan.gap(
          object
              + " has a policy or tag that the reading role could not see; read it with a role that can");
    }
  }
}
