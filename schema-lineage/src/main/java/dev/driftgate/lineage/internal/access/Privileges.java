package dev.driftgate.lineage.internal.access;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.driftgate.lineage.AccessRules;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Unseen;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Who holds which privilege in one state, through roles, containers and future grants. Not
 * thread-safe.
 */
final class Privileges {
  final GrantIndex grants;
  private final SchemaState state;
  private final AccessRules rules;
  private final Principals principals;
  private final BiPredicate<Grant, ObjectKey> takesFutureGrant;
  private final Map<ObjectKey, BitSet> holders = new HashMap<>();
  private final Map<ObjectKey, List<ObjectKey>> members = new HashMap<>();
  private final Map<ObjectKey, List<Grant>> onContents = new HashMap<>();
  private final Map<ObjectKey, BitSet> entering = new HashMap<>();
  private final Map<ObjectKey, BitSet> selecting = new HashMap<>();

  /**
   * {@code takesFutureGrant} tells whether an object gets a future grant that reaches it, beside
   * its own grants.
   */
  Privileges(
      SchemaState state,
      Principals principals,
      GrantIndex grants,
      BiPredicate<Grant, ObjectKey> takesFutureGrant) {
    this.state = state;
    this.principals = principals;
    this.grants = grants;
    this.takesFutureGrant = takesFutureGrant;
    rules = state.rules;
  }

  /** A principal, and all who have it as a role, directly or not. */
  BitSet holdersOf(ObjectKey principal) {
    if (!holders.containsKey(principal)) {
      Traverser<ObjectKey> unanswered =
          Traverser.forGraph(
              role ->
                  Iterables.filter(
                      members(role),
                      member -> !holders.containsKey(member) && !members(member).isEmpty()));
      unanswered.depthFirstPostOrder(principal).forEach(role -> holders.put(role, gather(role)));
    }
    return requireNonNull(holders.get(principal));
  }

  /** Joins the answers for a role's members. Only within a cycle does it have to search further. */
  private BitSet gather(ObjectKey role) {
    BitSet all = new BitSet();
    Traverser<ObjectKey> unanswered =
        Traverser.forGraph(key -> holders.containsKey(key) ? List.of() : members(key));
    for (ObjectKey holder : unanswered.breadthFirst(role)) {
      all.set(principals.number(holder));
      Optional.ofNullable(holders.get(holder)).ifPresent(all::or);
    }
    return all;
  }

  private List<ObjectKey> members(ObjectKey role) {
    return members.computeIfAbsent(
        role,
        key -> grants.on(key).stream().filter(rules::isMembership).map(Grant::grantee).toList());
  }

  BitSet holdersOf(List<Grant> some) {
    BitSet all = new BitSet();
    some.forEach(grant -> all.or(holdersOf(grant.grantee())));
    return all;
  }

  /** Every grant that some principals hold, directly or through their roles. */
  List<Grant> heldBy(Collection<ObjectKey> some) {
    List<Grant> held = new ArrayList<>();
    Traverser<ObjectKey> roles =
        Traverser.forGraph(
            key -> grants.to(key).stream().filter(rules::isMembership).map(Grant::on).toList());
    roles.breadthFirst(some).forEach(role -> held.addAll(grants.to(role)));
    return held;
  }

  /**
   * The shortest chain of grants by which a principal holds one of some grants: its memberships in
   * order, and then that grant. Empty if it holds none by name.
   */
  List<Grant> chain(ObjectKey principal, List<Grant> some) {
    Map<ObjectKey, Grant> towards = new HashMap<>();
    Deque<Grant> pending = new ArrayDeque<>(some);
    while (!pending.isEmpty() && !towards.containsKey(principal)) {
      Grant next = pending.removeFirst();
      if (towards.putIfAbsent(next.grantee(), next) == null) {
        grants.on(next.grantee()).stream().filter(rules::isMembership).forEach(pending::add);
      }
    }
    List<Grant> chain = new ArrayList<>();
    for (Grant link = towards.get(principal);
        link != null;
        link = some.contains(link) ? null : towards.get(link.on())) {
      chain.add(link);
    }
    return chain;
  }

  /** The grants that hold on an object: its own, and those on its containers that reach it. */
  List<Grant> reaching(ObjectKey key) {
    List<Grant> reaching = new ArrayList<>(grants.on(key));
    reaching.removeIf(grant -> grant.reach() != Grant.Reach.OBJECT);
    boolean futureDecided = false;
    for (ObjectKey container : state.containers(key)) {
      boolean hasFuture = false;
      for (Grant grant : onContents.computeIfAbsent(container, this::onContents)) {
        if (grant.reach() == Grant.Reach.OBJECT
            || state
                .find(key)
                .map(object -> isOfKind(grant, object))
                .orElse(key.namespace().equals(Namespace.RELATION))) {
          boolean future = grant.reach() == Grant.Reach.FUTURE;
          hasFuture |= future;
          if (!future || (!futureDecided && takesFutureGrant.test(grant, key))) {
            reaching.add(grant);
          }
        }
      }
      // A schema's future grants on a kind silence its database's.
      futureDecided |= hasFuture;
    }
    return reaching;
  }

  private static boolean isOfKind(Grant grant, SchemaObject object) {
    return grant.kind().equals(object.kind().keyword())
        || grant.kind().equals(object.kind().addressedAs());
  }

  private List<Grant> onContents(ObjectKey container) {
    return grants.on(container).stream()
        .filter(
            grant ->
                grant.reach() != Grant.Reach.OBJECT
                    || (rules.inheritsPrivileges() && !grant.isOwnership()))
        .toList();
  }

  boolean gives(Grant grant, String privilege) {
    return grant.privilege().equals(privilege)
        || (grant.privilege().equals(Grant.ALL) && rules.isPartOfAll(privilege));
  }

  /** The grants that let their holders read or call an object, and see its data with it. */
  List<Grant> readGrants(ObjectKey key) {
    Set<String> reads = rules.readPrivileges(key.namespace());
    if (reads.isEmpty()
        || state
            .find(key)
            .filter(
                object ->
                    object.kind().is(Kind.Trait.CALLED_AS_STATEMENT) && !rules.runsAsOwner(object))
            .isPresent()) {
      return List.of();
    }
    return reaching(key).stream()
        .filter(grant -> grant.isOwnership() || reads.stream().anyMatch(read -> gives(grant, read)))
        .toList();
  }

  /**
   * Those who hold a {@linkplain #readGrants read grant}, whether or not they may enter the
   * object's containers.
   */
  BitSet selecting(ObjectKey key) {
    return selecting.computeIfAbsent(key, each -> holdersOf(readGrants(each)));
  }

  List<Grant> entryGrants(ObjectKey container) {
    return rules.entryPrivilege(container.namespace()).stream()
        .flatMap(
            entry ->
                reaching(container).stream()
                    .filter(grant -> grant.isOwnership() || gives(grant, entry)))
        .toList();
  }

  BitSet entering(ObjectKey container) {
    return entering.computeIfAbsent(container, each -> holdersOf(entryGrants(each)));
  }

  /** Whether a container needs a privilege to enter, and the state shows who has it. */
  boolean isLocked(ObjectKey container) {
    return rules.entryPrivilege(container.namespace()).isPresent()
        && state
            .find(container)
            .filter(found -> !found.isPartial() && !found.isUnseen(Unseen.GRANTS))
            .isPresent();
  }

  /** Those who can read an object: they hold a read grant, and may enter each of its containers. */
  BitSet reading(ObjectKey key) {
    BitSet readers = selecting(key);
    for (ObjectKey container : state.containers(key)) {
      if (!readers.isEmpty() && isLocked(container)) {
        readers = principals.admitted(readers, entering(container));
      }
    }
    return readers;
  }
}
