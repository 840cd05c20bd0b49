package dev.driftgate.sql.plan;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.DdlWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Plans grants and revokes.
 *
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/grant-ownership">Snowflake: GRANT
 *     OWNERSHIP</a>
 */
final class GrantSteps {
  private final Diff diff;
  private final DdlWriter writer;

  private final BiFunction<ChangePlan, Grant, Phase> prepareHandover;

  /** For each role, its members after the script. */
  private final ListMultimap<ObjectKey, ObjectKey> members = ArrayListMultimap.create();

  /** Numbers each role after all its members. One that leads into a cycle has no number. */
  private final Map<ObjectKey, Integer> ranks = new HashMap<>();

  GrantSteps(Diff diff, DdlWriter writer, BiFunction<ChangePlan, Grant, Phase> prepareHandover) {

    this.diff = diff;
    this.writer = writer;

    this.prepareHandover = prepareHandover;
    Stream.concat(diff.project().grants().stream(), diff.unmanagedGrants().stream())
        .filter(grant -> grant.privilege().equals(Grant.MEMBERSHIP))
        .forEach(grant -> members.put(grant.on(), grant.grantee()));
    for (ObjectKey role :
        Traverser.<ObjectKey>forGraph(members::get).depthFirstPostOrder(members.keySet())) {
      if (ranks.keySet().containsAll(members.get(role))) {
        ranks.put(role, ranks.size());
      }
    }
  }

  /** Whether a membership makes two roles each have the other. */
  private boolean closesCycle(Grant grant) {
    Integer member = ranks.get(grant.grantee());
    return (member == null || member >= ranks.getOrDefault(grant.on(), Integer.MAX_VALUE))
        && Iterables.contains(
            Traverser.<ObjectKey>forGraph(members::get).breadthFirst(grant.grantee()), grant.on());
  }

  void plan(ChangePlan plan, Grant grant) {
    Action action = plan.change().action();
    plan.change().details().forEach(plan::safe);
    if (action == Action.DROP || (action == Action.ALTER && !grant.grantOption())) {
      // Future objects can have only one owner, so revoke the old grant before giving the new one.
      plan.step(
          grant.isOwnership() ? Phase.CONTAINERS : Phase.REVOKE,
          writer.revoke(grant, action == Action.ALTER));
      plan.effect(
          Effect.Type.GRANT_REVOKED,
          action == Action.ALTER ? "the grant option is revoked" : "it is revoked",
          Recovery.by("grant it again"));
    } else {
      give(plan, grant);
    }
  }

  private void give(ChangePlan plan, Grant grant) {
    plan.needs(grant.grantee());
    boolean future = grant.reach() == Grant.Reach.FUTURE;
    boolean handover = grant.isOwnership() && !future;
    plan.step(
        handover ? prepareHandover.apply(plan, grant) : future ? Phase.FUTURE_GRANTS : Phase.GRANT,
        writer.grant(grant));
    if (grant.privilege().equals(Grant.MEMBERSHIP) && closesCycle(grant)) {
      plan.gap("the two roles would each have the other; remove one of the grants");
    }
    if (handover && (diff.current(grant.on()).isPresent() || diff.target(grant.on()).isEmpty())) {
      plan.effect(
          Effect.Type.OWNER_CHANGED,
          grant.on() + " passes to " + grant.grantee(),
          Recovery.by("have the new owner hand it back"));
    }
  }
}
