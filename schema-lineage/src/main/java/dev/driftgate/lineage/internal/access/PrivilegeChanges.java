package dev.driftgate.lineage.internal.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.AccessRules;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The privileges that a plan gives and takes, each with all who gain or lose it. Not thread-safe.
 */
final class PrivilegeChanges {
  /**
   * One privilege whose holders change.
   *
   * @param grant a grant of the privilege. Its grantee is of no importance.
   */
  record Shift(Grant grant, BitSet gained, BitSet lost) {}

  private final Diff diff;
  private final AccessRules rules;
  private final Principals principals;

  /** The change that gives each new grant. */
  private final Map<Grant, Change> given = new LinkedHashMap<>();

  private final Set<Grant> revoked = new LinkedHashSet<>();
  private final Set<ObjectKey> created = new LinkedHashSet<>();
  private final Set<ObjectKey> dropped = new LinkedHashSet<>();
  private final Supplier<List<Grant>> liveGrants = Suppliers.memoize(this::liveGrants);
  private final Supplier<Privileges> before;
  private final Supplier<Privileges> after;
  private final Supplier<List<Shift>> shifts = Suppliers.memoize(this::findShifts);
  private final Supplier<Boolean> hasOpenGrantee = Suppliers.memoize(this::findOpenGrantee);

  PrivilegeChanges(Diff diff, Principals principals, SchemaState was, SchemaState is) {
    this.diff = diff;
    this.principals = principals;
    rules = was.rules;
    diff.changes().forEach(this::note);
    before =
        Suppliers.memoize(
            () ->
                new Privileges(
                    was,
                    principals,
                    new GrantIndex(liveGrants.get()),
                    (future, key) -> hadFutureGrant(key)));
    after =
        Suppliers.memoize(
            () ->
                new Privileges(
                    is,
                    principals,
                    before().grants.edited(revocation(), given.keySet()),
                    this::getsFutureGrant));
  }

  private void note(Change change) {
    if (change.grant().isPresent()) {
      Grant grant = change.grant().get();
      if (change.action() != Action.CREATE) {
        revoked.add(
            grant.withGrantOption(
                change.action() == Action.ALTER ? !grant.grantOption() : grant.grantOption()));
      }
      if (change.action() != Action.DROP) {
        given.put(grant, change);
      }
      return;
    }
    if (change.action() == Action.CREATE || change.action() == Action.DROP) {
      (change.action() == Action.CREATE ? created : dropped).add(change.key());
    }
    Set<Grant> was =
        change.before().stream()
            .flatMap(object -> rules.impliedGrants(object).stream())
            .map(grant -> grant.renamed(diff::keyAfterRenames))
            .collect(toImmutableSet());
    Set<Grant> is = ImmutableSet.copyOf(change.after().map(rules::impliedGrants).orElse(List.of()));
    revoked.addAll(Sets.difference(was, is));
    Sets.difference(is, was).forEach(grant -> given.put(grant, change));
  }

  private List<Grant> liveGrants() {
    List<Grant> grants = GrantIndex.grantsOf(diff.live(), rules);
    if (diff.changes().stream().anyMatch(change -> change.action() == Action.RENAME)) {
      grants.replaceAll(grant -> grant.renamed(diff::keyAfterRenames));
    }
    return grants;
  }

  private Predicate<Grant> revocation() {
    Set<ObjectKey> handedOver =
        given.keySet().stream()
            .filter(PrivilegeChanges::ownsObject)
            .map(Grant::on)
            .collect(toImmutableSet());
    return grant ->
        (!revoked.isEmpty() && revoked.contains(grant))
            || (!dropped.isEmpty()
                && (dropped.contains(grant.on()) || dropped.contains(grant.grantee())))
            || (ownsObject(grant) && handedOver.contains(grant.on()));
  }

  private static boolean ownsObject(Grant grant) {
    return grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT;
  }

  /** A warehouse lists what a future grant gave each object, and files do not. */
  private boolean hadFutureGrant(ObjectKey key) {
    return !diff.live().isObserved() && diff.current(key).isPresent();
  }

  private boolean getsFutureGrant(Grant future, ObjectKey key) {
    return !revoked.contains(future.onObject(key))
        && (created.contains(key) || (!given.containsKey(future) && hadFutureGrant(key)));
  }

  Privileges before() {
    return before.get();
  }

  Privileges after() {
    return after.get();
  }

  boolean givesAny() {
    return !given.isEmpty();
  }

  /** The grants that statements give or revoke. */
  Set<Grant> edited() {
    return Sets.union(given.keySet(), revoked);
  }

  /** Whether everyone, or anyone outside, holds any grant after the plan. */
  boolean hasOpenGrantee() {
    return hasOpenGrantee.get();
  }

  private boolean findOpenGrantee() {
    return Stream.concat(given.keySet().stream(), liveGrants.get().stream())
        .anyMatch(grant -> rules.audience(grant.grantee()) != AccessRules.Audience.NAMED);
  }

  /**
   * The change that completes the chain by which a principal holds one of some grants, if one does.
   */
  Optional<Change> cause(ObjectKey principal, List<Grant> some) {
    return Lists.reverse(after().chain(principal, some)).stream()
        .flatMap(link -> Stream.ofNullable(given.get(link)))
        .findFirst();
  }

  List<Shift> shifts() {
    return shifts.get();
  }

  /** The grants of one state that give the same privilege as this one, to anyone. */
  static List<Grant> alike(Privileges state, Grant grant) {
    List<Grant> alike =
        new ArrayList<>(
            grant.reach() == Grant.Reach.OBJECT
                ? state.reaching(grant.on())
                : state.grants.on(grant.on()));
    alike.removeIf(
        other ->
            !state.gives(other, grant.privilege())
                || (grant.grantOption() && !other.grantOption())
                || (grant.reach() != Grant.Reach.OBJECT
                    && (other.reach() != grant.reach() || !other.kind().equals(grant.kind()))));
    return alike;
  }

  private List<Shift> findShifts() {
    if (edited().isEmpty() && created.isEmpty() && dropped.isEmpty()) {
      return List.of();
    }
    List<Grant> touched = new ArrayList<>(edited());
    for (ObjectKey key : created) {
      after().reaching(key).stream()
          .filter(grant -> grant.reach() == Grant.Reach.FUTURE)
          .forEach(future -> touched.add(future.onObject(key)));
    }
    dropped.forEach(key -> touched.addAll(before().grants.on(key)));
    Set<ObjectKey> handedOver =
        given.keySet().stream()
            .filter(PrivilegeChanges::ownsObject)
            .map(Grant::on)
            .collect(toImmutableSet());
    handedOver.forEach(
        key ->
            before().grants.on(key).stream()
                .filter(PrivilegeChanges::ownsObject)
                .forEach(touched::add));
    Set<ObjectKey> roles =
        touched.stream().filter(rules::isMembership).map(Grant::on).collect(toImmutableSet());
    if (!roles.isEmpty() || !dropped.isEmpty()) {
      touched.addAll(before().heldBy(Sets.union(roles, dropped)));
    }
    Map<List<Object>, Grant> privileges = new LinkedHashMap<>();
    for (Grant grant : touched) {
      for (Grant form : grant.grantOption() ? List.of(grant.identity(), grant) : List.of(grant)) {
        privileges.putIfAbsent(
            List.of(
                form.on(),
                form.privilege(),
                form.reach() == Grant.Reach.OBJECT ? "" : form.reach() + form.kind(),
                form.grantOption()),
            form);
      }
    }
    List<Shift> found = new ArrayList<>();
    for (Grant grant : privileges.values()) {
      BitSet was = before().holdersOf(alike(before(), grant));
      BitSet is = after().holdersOf(alike(after(), grant));
      if (!was.equals(is)) {
        found.add(new Shift(grant, principals.without(is, was), principals.without(was, is)));
      }
    }
    return found;
  }

  /** A privilege in words, such as {@code SELECT on TABLE d.s.t}. */
  static String describe(Grant grant) {
    return (grant.privilege().equals(Grant.MEMBERSHIP) ? "" : privilege(grant) + " on ")
        + objectKind(grant)
        + (grant.on().namespace().equals(Grant.ACCOUNT) ? "" : " " + grant.on());
  }

  static String privilege(Grant grant) {
    return grant.privilege() + (grant.grantOption() ? " WITH GRANT OPTION" : "");
  }

  static String objectKind(Grant grant) {
    return grant.reach() == Grant.Reach.OBJECT
        ? grant.kind()
        : grant.reach() + " " + grant.kind() + " IN";
  }
}
