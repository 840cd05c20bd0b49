package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Mandate;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides which grants are given, revoked, kept or left to others. */
final class GrantDiff {
  private final SchemaModel project;
  private final SchemaModel live;
  private final Differ differ;
  private final UnseenGrants unseen;
  private final ImpliedOwnerDiff impliedOwners;
  private final Map<Grant, Grant> wanted;
  private final Set<Grant> withheld;

  /**
   * A grant of ALL PRIVILEGES for each object and grantee from which the project revokes a
   * privilege.
   */
  private final Set<Grant> partlyRevoked;

  private final Map<Grant, Grant> held;
  private final Set<ObjectKey> dropped;
  private final ListMultimap<ObjectKey, Grant> standing;
  private final List<Change> changes = new ArrayList<>();
  private final List<Change> toEveryone = new ArrayList<>();
  private final List<Unapplied> unapplied = new ArrayList<>();
  private final ImmutableList.Builder<Grant> unmanaged = ImmutableList.builder();
  private final List<Grant> kept = new ArrayList<>();

  /** {@code differ} must already have run. */
  GrantDiff(
      SchemaModel project,
      SchemaModel live,
      RenamedLiveObjects renamedLive,
      Differ differ,
      DiffNotices notices) {
    this.project = project;
    this.live = live;
    this.differ = differ;
    unseen = new UnseenGrants(project, live, notices);
    wanted = Maps.newLinkedHashMapWithExpectedSize(project.grants().size());
    held = Maps.newLinkedHashMapWithExpectedSize(live.grants().size());
    withheld = ImmutableSet.copyOf(project.revocations());
    partlyRevoked =
        withheld.stream().map(grant -> grant.withPrivilege(Grant.ALL)).collect(toImmutableSet());
    project.grants().forEach(grant -> wanted.put(grant.identity(), grant));
    for (Grant blanket : project.blanketGrants()) {
      differ.targets.values().stream()
          .filter(
              object ->
                  blanket.reaches(object)
                      && project.find(object.key()).isEmpty()
                      && !blanket.isOwnership())
          .map(object -> blanket.onObject(object.key()))
          .filter(grant -> !isWithheld(grant))
          .forEach(grant -> wanted.putIfAbsent(grant.identity(), grant));
    }
    standing =
        Multimaps.index(
            Iterables.filter(
                Iterables.concat(project.grants(), project.blanketGrants()),
                grant -> grant.reach() != Grant.Reach.OBJECT),
            Grant::grantee);
    dropped =
        differ.changes.stream()
            .filter(change -> change.action() == Action.DROP)
            .map(Change::key)
            .collect(toImmutableSet());
    for (Grant original : live.grants()) {
      Grant grant = original.renamed(renamedLive.objectRenames()::after);
      boolean displaced =
          renamedLive
              .displaced(grant.on())
              .filter(view -> view.key().equals(original.on()))
              .isPresent();
      if (!displaced && !dropped.contains(grant.on()) && !dropped.contains(grant.grantee())) {
        held.put(grant.identity(), grant);
      }
    }
    Predicate<ObjectKey> managed = managedGrantees();
    impliedOwners = new ImpliedOwnerDiff(project, live, differ, held.values(), managed);
    impliedOwners.notGiven.forEach(wanted::remove);
    unapplied.addAll(impliedOwners.unapplied);
    Set<Grant> revokedAll = revoke(managed);
    unseen.reportHidden(
        Stream.concat(wanted.values().stream(), withheld.stream()), renamedLive, differ::isManaged);
    unseen.reportUnread(
        Streams.concat(
                wanted.values().stream(), project.blanketGrants().stream(), withheld.stream())
            .filter(this::isManaged),
        managed);
    withheld.stream()
        .filter(grant -> isManaged(grant) && isGivenAtCreation(grant, renamedLive))
        .forEach(this::addRevoke);
    withheld.stream().filter(this::isManaged).forEach(this::isKnown);
    for (Grant grant : wanted.values()) {
      if (!differ.managedScope.covers(grant.on())
          && !differ.managedScope.excludes(grant.on())
          && project.find(grant.on()).isEmpty()) {
        notices.gaps.add(
            Gap.named(
                "GRANT " + grant,
                "what it is on is outside the manifest's scope; add its schema there, or exclude it",
                grant.location()));
      } else if (!(revokedAll.isEmpty() && isHeldOnObject(grant))
          && isManaged(grant)
          && !unseen.isHidden(grant, renamedLive::find)
          && (!(differ.isUnread(grant) || unseen.isUnreadInLive(grant))
              || isCreated(grant.on(), renamedLive))
          && exists(grant, renamedLive, notices)
          && isKnown(grant)) {
        give(
            grant,
            !revokedAll.isEmpty()
                && revokedAll.contains(grant.identity().withPrivilege(Grant.ALL)));
      }
    }
    changes.sort(Comparator.comparing(Change::key));
  }

  /**
   * The grants and revokes that get no statement, and the grants that only live's files declare.
   */
  List<Unapplied> unapplied() {
    List<Unapplied> all = new ArrayList<>();
    for (Change revoke : toEveryone) {
      Grant grant = revoke.grant().orElseThrow();
      all.add(
          Unapplied.of(
              grant,
              "drift: only live gives this to everyone; "
                  + (project.mandate().grantees().isPresent()
                      ? "declare the GRANT, or list its grantee in managed_grantees to have it revoked"
                      : "declare the GRANT, or a REVOKE to have it taken away")));
    }
    if (project.isExact() || project.isObserved()) {
      return all;
    }
    all.addAll(unapplied);
    for (Grant grant : project.grants()) {
      whyLeftOut(grant)
          .filter(why -> !ImpliedOwnerDiff.isImplied(project, grant))
          .ifPresent(why -> all.add(Unapplied.of(grant, why + ", so it is not given")));
    }
    for (Grant grant : project.revocations()) {
      whyLeftOut(grant)
          .or(
              () ->
                  Optional.of("what it is on is outside the manifest's scope")
                      .filter(outside -> !differ.managedScope.covers(grant.on())))
          .ifPresent(why -> all.add(Unapplied.of(grant, why + ", so it is not revoked")));
    }
    Set<Grant> inLive = ImmutableSet.copyOf(live.blanketGrants());
    project.blanketGrants().stream()
        .filter(blanket -> !inLive.contains(blanket) && reachesNothing(blanket))
        .forEach(
            blanket -> all.add(Unapplied.of(blanket, "there is no such object for it to reach")));
    all.sort(Comparator.comparing(each -> each.object().key()));
    return all;
  }

  private Optional<String> whyLeftOut(Grant grant) {
    if (differ.managedScope.isExcluded(grant.on())) {
      return Optional.of("the manifest excludes what it is on");
    }
    return Optional.of("what it is on has a reserved name")
        .filter(reserved -> project.isAsWritten() && ManagedScope.isReserved(grant.on()));
  }

  /**
   * Whether a grant ON ALL reaches no object. This is not reported beside a matching future grant,
   * where ON ALL is only a precaution.
   */
  private boolean reachesNothing(Grant blanket) {
    return standing.get(blanket.grantee()).stream()
            .noneMatch(
                other ->
                    other.reach() == Grant.Reach.FUTURE
                        && other.on().equals(blanket.on())
                        && other.kind().equals(blanket.kind()))
        && Stream.concat(project.objects().stream(), differ.targets.values().stream())
            .filter(blanket::reaches)
            .map(object -> blanket.onObject(object.key()))
            .noneMatch(grant -> wanted.containsKey(grant.identity()) || isWithheld(grant));
  }

  /** Whether live has exactly this grant, and the project the object that it is on. */
  private boolean isHeldOnObject(Grant grant) {
    return grant.equals(held.get(grant.identity())) && project.find(grant.on()).isPresent();
  }

  /** Whether live shows this grant, or would if it had it. Records a gap otherwise. */
  private boolean isKnown(Grant grant) {
    return held.containsKey(grant.identity()) || unseen.liveWouldShow(grant);
  }

  private Predicate<ObjectKey> managedGrantees() {
    if (project.isExact()) {
      return grantee -> true;
    }
    Supplier<Set<ObjectKey>> named =
        Suppliers.memoize(
            () ->
                Stream.concat(project.grants().stream(), project.blanketGrants().stream())
                    .filter(grant -> !grant.isOwnership())
                    .map(Grant::grantee)
                    .collect(toImmutableSet()));
    return project
        .mandate()
        .grantees()
        .<Predicate<ObjectKey>>map(
            listed ->
                grantee -> listed.stream().anyMatch(name -> sameName(name.toString(), grantee)))
        .orElse(
            grantee ->
                named.get().contains(grantee)
                    || project.find(grantee).filter(role -> !role.isPartial()).isPresent());
  }

  private boolean sameName(String name, ObjectKey grantee) {
    return project
        .platform()
        .columnKey(name)
        .equals(project.platform().columnKey(grantee.toString()));
  }

  private boolean isCreated(ObjectKey key, RenamedLiveObjects renamedLive) {
    return differ.targets.containsKey(key) && renamedLive.find(key).isEmpty();
  }

  private boolean isManaged(Grant grant) {
    return differ.isManaged(grant.on())
        && !BackupNames.isReserved(grant.on())
        && !differ.isLeftUntouched(grant);
  }

  /**
   * Revokes the live grants that the project does not want. Returns them, since revoking ALL
   * PRIVILEGES also removes the single privileges.
   */
  private Set<Grant> revoke(Predicate<ObjectKey> managed) {
    Set<Grant> all = new HashSet<>();
    Set<ObjectKey> handedOver =
        wanted.values().stream()
            .filter(grant -> grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT)
            .map(Grant::on)
            .collect(toImmutableSet());
    Supplier<Set<ObjectKey>> granted =
        Suppliers.memoize(() -> wanted.values().stream().map(Grant::on).collect(toImmutableSet()));
    for (Grant grant : held.values()) {
      Grant same = wanted.get(grant.identity());
      if (same != null) {
        if (grant.reach() == Grant.Reach.OBJECT) {
          kept.add(same);
        }
        continue;
      }
      boolean refused = project.isExact() || isWithheld(grant) || isDisplaced(grant);
      boolean stays =
          (grant.isOwnership() && grant.reach() != Grant.Reach.FUTURE)
              || (!refused && (isExplained(grant) || isPlatformDefault(grant)))
              || !isManaged(grant)
              || differ.mayBeWanted(grant)
              || unseen.isUnreadInProject(grant)
              || unseen.isHidden(grant, project::find)
              || (!isWithheld(grant) && unseen.projectHidesGrantsOn(grant.on()))
              || !project.covers(grant.on());
      boolean others =
          (refused
                  ? project.mandate().grantees().isPresent() && !managed.test(grant.grantee())
                  : !managed.test(grant.grantee())
                      || (!granted.get().contains(grant.on()) && isOnUnmanagedObject(grant)))
              || sameName(live.fact(Facts.DEPLOYER).orElse(""), grant.grantee());
      if (!stays && !others) {
        addRevoke(grant);
        all.add(grant.identity());
      } else if (grant.reach() == Grant.Reach.OBJECT
          && !(grant.isOwnership() && handedOver.contains(grant.on()))) {
        kept.add(grant);
      }
      if (!stays && others) {
        unmanaged.add(grant);
      }
      if (!stays && others && opensProjectToEveryone(grant)) {
        toEveryone.add(revocation(grant));
      } else if (!stays && others && isWithheld(grant)) {
        unapplied.add(Unapplied.of(grant, "its grantee is not managed, so it is not revoked"));
      } else if (project.isAsWritten()
          && live.isAsWritten()
          && (stays ? losesItsOwner(grant, handedOver) : others)) {
        unapplied.add(
            Unapplied.of(
                grant,
                stays
                    ? "only live has it, but ownership is never revoked"
                    : "only live has it, but the project does not manage it; a REVOKE takes it away"));
      }
    }
    return all;
  }

  /**
   * Whether this is a live ownership grant on an object for which the project names no owner.
   *
   * @see <a href="https://docs.snowflake.com/sql-reference/sql/grant-ownership">Snowflake: GRANT
   *     OWNERSHIP</a>
   */
  private boolean losesItsOwner(Grant grant, Set<ObjectKey> handedOver) {
    return grant.isOwnership()
        && isManaged(grant)
        && !handedOver.contains(grant.on())
        && !project.impliedOwners().containsKey(grant.on())
        && !differ.mayBeWanted(grant);
  }

  /** Whether the platform gave this to everyone. In files, someone wrote it. */
  private boolean isPlatformDefault(Grant grant) {
    return !live.isAsWritten()
        && live.platform().isEveryone(grant.grantee())
        && live.platform().grantsByDefault(grant);
  }

  /**
   * Whether the grant is to everyone, and on one of the project's objects or a container of one.
   */
  private boolean opensProjectToEveryone(Grant grant) {
    ObjectKey on = grant.on();
    return live.platform().isEveryone(grant.grantee())
        && !live.platform().grantsByDefault(grant)
        && (project.find(on).filter(object -> !object.isPartial()).isPresent()
            || (on.namespace().isContainer() && project.links().holdsAnything(on)));
  }

  private void addRevoke(Grant grant) {
    changes.add(revocation(grant));
  }

  private static Change revocation(Grant grant) {
    return new Change(
        Action.DROP,
        grant.key(),
        Optional.of(grant.asObject()),
        Optional.empty(),
        List.of(),
        Optional.of(grant));
  }

  private boolean isWithheld(Grant grant) {
    return !withheld.isEmpty()
        && (withheld.contains(grant.identity())
            || withheld.contains(grant.identity().withPrivilege(Grant.ALL)));
  }

  /** Whether the project gives these future objects another owner. */
  private boolean isDisplaced(Grant grant) {
    return grant.isOwnership()
        && grant.reach() == Grant.Reach.FUTURE
        && standing.values().stream()
            .anyMatch(
                other ->
                    other.isOwnership()
                        && other.reach() == Grant.Reach.FUTURE
                        && other.on().equals(grant.on())
                        && other.kind().equals(grant.kind()));
  }

  /**
   * Whether the grant is on an object outside the project. A project that covers some schemas, and
   * only names a grantee, does not manage that grantee's privileges in the rest of the account.
   */
  private boolean isOnUnmanagedObject(Grant grant) {
    Mandate mandate = project.mandate();
    return project.find(grant.on()).isEmpty()
        && (differ.managedScope.shares(grant.on())
            || !live.covers(grant.on())
            || ((mandate.scope().schemas().isPresent() || live.isObserved())
                && mandate.grantees().isEmpty()
                && grant.on().namespace().depth() == 1
                && project.find(grant.grantee()).isEmpty()));
  }

  /** Whether a future grant gives this to an object that the script creates. */
  private boolean isGivenAtCreation(Grant grant, RenamedLiveObjects renamedLive) {
    SchemaObject object = differ.targets.get(grant.on());
    return object != null
        && grant.reach() == Grant.Reach.OBJECT
        && renamedLive.find(grant.on()).isEmpty()
        && Stream.concat(standing.get(grant.grantee()).stream(), held.values().stream())
            .anyMatch(
                wide ->
                    wide.reach() == Grant.Reach.FUTURE
                        && wide.grantee().equals(grant.grantee())
                        && wide.reaches(object)
                        && (wide.privilege().equals(grant.privilege())
                            || wide.privilege().equals(Grant.ALL)
                            || grant.privilege().equals(Grant.ALL)));
  }

  /**
   * Whether the project's ALL PRIVILEGES, or its grant on a container's objects, accounts for this
   * live grant.
   */
  private boolean isExplained(Grant grant) {
    if (!project.platform().privilegesInAll(grant.kind()).isEmpty()
        && wanted.containsKey(grant.identity().withPrivilege(Grant.ALL))) {
      return true;
    }
    if (isLeftOfAll(grant)) {
      return true;
    }
    SchemaObject object = differ.targets.get(grant.on());
    return grant.reach() == Grant.Reach.OBJECT
        && standing.get(grant.grantee()).stream()
            .anyMatch(
                wide ->
                    (wide.privilege().equals(grant.privilege())
                            || wide.privilege().equals(Grant.ALL))
                        && (object != null
                            ? wide.reaches(object)
                            : wide.kind().equals(grant.kind())
                                && grant.on().containers().contains(wide.on())));
  }

  /**
   * Whether a live grant remains from ALL PRIVILEGES after the project revokes some of them. A
   * model expands ALL to a fixed core of privileges. A warehouse grants more than that core, and
   * the project has not asked to revoke those.
   */
  private boolean isLeftOfAll(Grant grant) {
    if (!live.isObserved() || !partlyRevoked.contains(grant.identity().withPrivilege(Grant.ALL))) {
      return false;
    }
    List<Grant> core =
        project.platform().privilegesInAll(grant.kind()).stream()
            .map(grant.identity()::withPrivilege)
            .toList();
    return core.stream().anyMatch(wanted::containsKey)
        && core.stream().allMatch(part -> wanted.containsKey(part) || withheld.contains(part));
  }

  private boolean exists(Grant grant, RenamedLiveObjects renamedLive, DiffNotices notices) {
    boolean exists =
        project.isExact()
            || differ.targets.containsKey(grant.on())
            || differ.mayExist(grant.on())
            || project.find(grant.on()).isPresent()
            || (renamedLive.find(grant.on()).isEmpty() && held.containsKey(grant.identity()));
    if (!exists) {
      notices.gaps.add(
          Gap.named(
              "GRANT " + grant,
              "the project does not create what this grant is on; remove the grant, or correct the name",
              grant.location()));
    }
    return exists;
  }

  private void give(Grant grant, boolean afterRevokeAll) {
    Grant has = afterRevokeAll ? null : held.get(grant.identity());
    if (has == null && !isHeldPiecemeal(grant) && !isHeldObjectByObject(grant)) {
      SchemaObject object = grant.asObject();
      changes.add(
          new Change(
              Action.CREATE,
              object.key(),
              Optional.empty(),
              Optional.of(object),
              List.of(),
              Optional.of(grant)));
    } else if (has != null && has.grantOption() != grant.grantOption()) {
      SchemaObject object = grant.asObject();
      Detail option =
          new Detail.OfObject(
              Detail.OfObject.Part.GRANT_OPTION,
              Optional.of(String.valueOf(has.grantOption())),
              Optional.of(String.valueOf(grant.grantOption())),
              grant.location());
      changes.add(
          new Change(
              Action.ALTER,
              object.key(),
              Optional.of(has.asObject()),
              Optional.of(object),
              List.of(option),
              Optional.of(grant)));
    }
  }

  /** Whether this is ALL PRIVILEGES, and live has that as single privileges. */
  private boolean isHeldPiecemeal(Grant grant) {
    Set<String> parts = project.platform().privilegesInAll(grant.kind());
    return grant.privilege().equals(Grant.ALL)
        && !parts.isEmpty()
        && parts.stream()
            .map(part -> held.get(grant.identity().withPrivilege(part)))
            .allMatch(part -> part != null && part.grantOption() == grant.grantOption());
  }

  /** Whether this is a grant ON ALL, and live has it on each known object that it reaches. */
  private boolean isHeldObjectByObject(Grant grant) {
    List<Grant> single =
        grant.reach() != Grant.Reach.ALL
            ? List.of()
            : differ.targets.values().stream()
                .filter(grant::reaches)
                .map(object -> grant.onObject(object.key()))
                .toList();
    return !single.isEmpty()
        && single.stream()
            .allMatch(each -> each.equals(held.get(each.identity())) || isHeldPiecemeal(each));
  }

  List<Change> changes() {
    return changes;
  }

  Map<ObjectKey, Grant> assumedOwners() {
    return impliedOwners.assumed;
  }

  ImmutableList<Change> toEveryone() {
    return ImmutableList.copyOf(toEveryone);
  }

  ImmutableList<Grant> unmanaged() {
    return unmanaged.build();
  }

  List<Grant> kept() {
    return kept;
  }
}
