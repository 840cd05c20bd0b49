package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Streams;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Unseen;
import dev.driftgate.model.shared.UnreadGrantees;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds where a side may have grants that its reader could not see, and reports those as gaps. */
final class UnseenGrants {
  private final SchemaModel project;
  private final SchemaModel live;
  private final DiffNotices notices;
  private final UnreadGrantees unreadLive;
  private final UnreadGrantees unreadProject;

  UnseenGrants(SchemaModel project, SchemaModel live, DiffNotices notices) {
    this.project = project;
    this.live = live;
    this.notices = notices;
    unreadLive = new UnreadGrantees(live);
    unreadProject = new UnreadGrantees(project);
  }

  /**
   * Whether the grants on this grant's object were hidden from one side's reader. Ownership is
   * always visible.
   */
  boolean isHidden(Grant grant, Function<ObjectKey, Optional<SchemaObject>> side) {
    return !grant.isOwnership()
        && !project.isExact()
        && side.apply(grant.on()).filter(UnseenGrants::hidesGrants).isPresent();
  }

  /** Whether a read may lack the grants on a securable that models do not hold as an object. */
  private boolean hidesGrants(SchemaModel side, ObjectKey on) {
    return !project.isExact()
        && side.fact(Unseen.grantsExceptOn(on.namespace().name()))
            .filter(seen -> !seen.contains(on.name().toString()))
            .isPresent();
  }

  /** As {@link #hidesGrants(SchemaModel, ObjectKey)}, for the project. */
  boolean projectHidesGrantsOn(ObjectKey on) {
    return hidesGrants(project, on);
  }

  /** Whether live would show this grant if it had it. Records a gap otherwise. */
  boolean liveWouldShow(Grant grant) {
    boolean known = !hidesGrants(live, grant.on());
    if (!known) {
      notices.gaps.add(
          Gap.named(
              "GRANT " + grant,
              "live may have it, unseen by the role that read it; read with one that sees the grants there, or accept this gap",
              grant.location()));
    }
    return known;
  }

  /** Whether live was read without this grantee's grants. */
  boolean isUnreadInLive(Grant grant) {
    return isUnread(unreadLive, grant);
  }

  boolean isUnreadInProject(Grant grant) {
    return isUnread(unreadProject, grant);
  }

  /** Whether the grantee's grants were not read. An object's ownership is always visible. */
  private boolean isUnread(UnreadGrantees unread, Grant grant) {
    return !project.isExact()
        && unread.contains(grant.grantee())
        && !(grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT);
  }

  /**
   * Reports a gap for each managed grantee whose grants were not read, as in a snapshot taken for a
   * project that managed fewer grantees.
   */
  void reportUnread(Stream<Grant> stated, Predicate<ObjectKey> managedGrantees) {
    if (project.isExact() || (unreadLive.isEmpty() && unreadProject.isEmpty())) {
      return;
    }
    Set<String> reported =
        Stream.concat(live.gaps().stream(), project.gaps().stream())
            .map(Gap::object)
            .collect(toCollection(HashSet::new));
    Stream<ObjectKey> named = stated.filter(this::isUnreadInLive).map(Grant::grantee);
    Stream<ObjectKey> managed =
        Streams.concat(
                project.objects().stream().map(SchemaObject::key),
                live.objects().stream().map(SchemaObject::key))
            .filter(key -> unreadLive.contains(key) || unreadProject.contains(key))
            .filter(managedGrantees);
    Stream.concat(named, managed)
        .map(grantee -> Gap.labelFor(Optional.of(grantee), Grant.KIND.keyword()))
        .filter(reported::add)
        .forEach(
            label ->
                notices.gaps.add(
                    Gap.named(
                        label,
                        "they were hidden from the role that read them; read with one that can see them",
                        live.origin())));
  }

  private static boolean hidesGrants(SchemaObject object) {
    return object.isUnseen(Unseen.GRANTS);
  }

  /** Reports one gap per container with hidden grants, but only if the project manages grants. */
  void reportHidden(
      Stream<Grant> stated, RenamedLiveObjects renamedLive, Predicate<ObjectKey> managed) {
    if (renamedLive.all().stream().noneMatch(UnseenGrants::hidesGrants)) {
      return;
    }
    Set<ObjectKey> granted =
        stated.filter(grant -> !grant.isOwnership()).map(Grant::on).collect(toImmutableSet());
    if (project.isExact()
        || (granted.isEmpty() && project.mandate().grantees().orElse(Set.of()).isEmpty())) {
      return;
    }
    Set<String> reported =
        live.gaps().stream().map(Gap::object).collect(toCollection(HashSet::new));
    for (SchemaObject object : renamedLive.all()) {
      ObjectKey key = object.key();
      if (hidesGrants(object)
          && managed.test(key)
          && (granted.contains(key) || project.find(key).isPresent())) {
        String label = Gap.labelFor(key.container(), Grant.KIND.keyword());
        if (reported.add(label)) {
          notices.gaps.add(
              Gap.named(
                  label,
                  "the grants on "
                      + key
                      + ", and perhaps on its neighbours, are hidden from the role that read them; read with one that may manage them",
                  object.location()));
        }
      }
    }
  }
}
