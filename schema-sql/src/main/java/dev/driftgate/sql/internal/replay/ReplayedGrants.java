package dev.driftgate.sql.internal.replay;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ImpliedOwner;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ReferenceIndex;
import dev.driftgate.sql.internal.catalog.GrantCommands;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The grants of a warehouse while a script runs on it. Only those that change are copied. */
final class ReplayedGrants implements GrantCommands {
  private final SchemaModel live;
  private final Set<Grant> revoked = new HashSet<>();
  private final SetMultimap<ObjectKey, Grant> given = LinkedHashMultimap.create();

  /** The grants on the {@link #indexed} objects, by their {@link #places}. */
  private final SetMultimap<List<ObjectKey>, Grant> byPlace = LinkedHashMultimap.create();

  /** What future grants gave each new object. They are spelled out once it leaves its name. */
  private final SetMultimap<ObjectKey, Grant> implied = LinkedHashMultimap.create();

  private final Set<ObjectKey> indexed = new HashSet<>();
  private final Function<ObjectKey, List<SchemaObject>> contents;
  private final Consumer<Grant> inspector;
  private final Consumer<Grant> unshown;

  /**
   * {@code inspector} receives each grant that a statement gives, and may refuse it. {@code
   * unshown} receives each revoked grant that nobody is known to hold.
   */
  ReplayedGrants(
      SchemaModel live,
      Function<ObjectKey, List<SchemaObject>> contents,
      Consumer<Grant> inspector,
      Consumer<Grant> unshown) {
    this.live = live;
    this.contents = contents;
    this.inspector = inspector;
    this.unshown = unshown;
  }

  List<Grant> about(ObjectKey key) {
    return Stream.concat(
            live.links().grants(key).stream().filter(grant -> !revoked.contains(grant)),
            given.get(key).stream())
        .toList();
  }

  public List<Grant> on(ObjectKey key) {
    return about(key).stream().filter(grant -> grant.on().equals(key)).toList();
  }

  public Stream<Grant> all() {
    return Stream.concat(
        live.grants().stream().filter(grant -> !revoked.contains(grant)),
        given.entries().stream()
            .filter(entry -> entry.getKey().equals(entry.getValue().on()))
            .map(Map.Entry::getValue));
  }

  void put(Grant grant) {
    remove(grant);
    ReferenceIndex.of(grant).forEach(key -> given.put(key, grant));
    if (indexed.contains(grant.on())) {
      index(grant);
    }
  }

  private void index(ObjectKey object) {
    if (indexed.add(object)) {
      on(object).forEach(this::index);
    }
  }

  private void index(Grant grant) {
    places(grant).forEach(place -> byPlace.put(place, grant));
  }

  /**
   * The index keys under which grants can affect each other: object and grantee, and for ownership
   * and future grants the object alone.
   */
  private static Stream<List<ObjectKey>> places(Grant grant) {
    return grant.isOwnership() || grant.reach() == Grant.Reach.FUTURE
        ? Stream.of(List.of(grant.on()), List.of(grant.on(), grant.grantee()))
        : Stream.of(List.of(grant.on(), grant.grantee()));
  }

  private void remove(Grant grant) {
    revoked.add(grant);
    places(grant).forEach(place -> byPlace.remove(place, grant));
    if (given.containsEntry(grant.on(), grant)) {
      ReferenceIndex.of(grant).forEach(key -> given.remove(key, grant));
    }
  }

  @Override
  public void add(Verb verb, Grant grant) {
    List<SchemaObject> known =
        grant.reach() == Grant.Reach.ALL && isModelled(grant.kind())
            ? contents.apply(grant.on())
            : List.of();
    if (!known.isEmpty()) {
      known.stream()
          .filter(grant::reaches)
          .forEach(object -> add(verb, grant.onObject(object.key())));
      return;
    }
    index(grant.on());
    List<Grant> alike =
        places(grant)
            .flatMap(place -> byPlace.get(place).stream())
            .distinct()
            .filter(
                other ->
                    other.reach() == grant.reach()
                        && (grant.reach() == Grant.Reach.OBJECT
                            || other.kind().equals(grant.kind())))
            .toList();
    if (verb == Verb.GRANT) {
      give(grant, alike);
      return;
    }
    if (grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT) {
      throw new RefusedStatement("ownership cannot be revoked; grant it to another role");
    }
    implied
        .get(grant.on())
        .removeIf(
            held ->
                held.grantee().equals(grant.grantee())
                    && (grant.privilege().equals(Grant.ALL)
                        || held.privilege().equals(grant.privilege())));
    boolean taken = false;
    for (Grant held : alike) {
      taken |= held.grantee().equals(grant.grantee()) && take(verb, grant, held);
    }
    if (!taken) {
      unshown.accept(grant);
    }
  }

  /**
   * Whether models hold this kind. A container may hold objects of other kinds, which no source
   * lists.
   */
  private boolean isModelled(String keyword) {
    return live.platform().kinds().stream()
        .anyMatch(kind -> kind.keyword().equals(keyword) || kind.addressedAs().equals(keyword));
  }

  private void give(Grant grant, List<Grant> alike) {
    inspector.accept(grant);
    for (Grant other : alike) {
      if (grant.isOwnership()
          && other.isOwnership()
          && grant.reach() == Grant.Reach.FUTURE
          && !other.grantee().equals(grant.grantee())) {
        throw new RefusedStatement("those future objects already have an owner; revoke that first");
      }
      if ((grant.isOwnership() && other.isOwnership()) || other.equals(grant.identity())) {
        remove(other);
      }
    }
    if (!alike.contains(grant.withGrantOption(true))) {
      put(grant);
    }
  }

  /** Revokes from one held grant, and returns whether it included the revoked privilege. */
  private boolean take(Verb verb, Grant grant, Grant held) {
    Set<String> parts = live.platform().privilegesInAll(held.kind());
    if (held.privilege().equals(grant.privilege())
        || (grant.privilege().equals(Grant.ALL) && !held.isOwnership())) {
      remove(held);
      if (verb == Verb.REVOKE_OPTION) {
        put(held.identity());
      }
      return true;
    }
    if (held.privilege().equals(Grant.ALL) && parts.contains(grant.privilege())) {
      remove(held);
      parts.stream().map(held::withPrivilege).forEach(this::put);
      return take(verb, grant, held.withPrivilege(grant.privilege()));
    }
    return false;
  }

  @Override
  public void created(ObjectKey key) {}

  /**
   * The role becomes the owner, unless a future grant names another. Only the nearest container
   * with future grants on the kind counts.
   */
  @Override
  public void createdBy(SchemaObject object, Optional<ObjectKey> role, ImpliedOwner how) {
    List<Grant> future =
        object.key().containers().stream()
            .map(container -> futureGrants(container, object))
            .filter(some -> !some.isEmpty())
            .findFirst()
            .orElse(List.of());
    implied.replaceValues(
        object.key(),
        future.stream()
            .filter(grant -> !grant.isOwnership())
            .map(grant -> grant.onObject(object.key()))
            .toList());
    role.ifPresent(
        creator ->
            own(
                object,
                future.stream()
                    .filter(Grant::isOwnership)
                    .map(Grant::grantee)
                    .findFirst()
                    .orElse(creator)));
  }

  private List<Grant> futureGrants(ObjectKey container, SchemaObject object) {
    index(container);
    return byPlace.get(List.of(container)).stream()
        .filter(grant -> grant.reach() == Grant.Reach.FUTURE && grant.reaches(object))
        .toList();
  }

  /** Makes a role the owner of an object that is being created. */
  void own(SchemaObject object, ObjectKey role) {
    GrantCommands.ownership(object, role)
        .ifPresent(
            ownership -> {
              on(object.key()).stream()
                  .filter(held -> held.isOwnership() && held.reach() == Grant.Reach.OBJECT)
                  .forEach(this::remove);
              put(ownership);
            });
  }

  @Override
  public void dropped(ObjectKey key) {
    implied.removeAll(key);
    about(key).forEach(this::remove);
  }

  @Override
  public void stripped(ObjectKey key) {
    on(key).stream().filter(grant -> grant.reach() == Grant.Reach.OBJECT).forEach(this::remove);
  }

  @Override
  public void renamed(ObjectKey key, ObjectKey target) {
    implied.removeAll(key).forEach(this::put);
    List<Grant> moving = about(key);
    moving.forEach(this::remove);
    moving.forEach(grant -> put(grant.renamed(GrantCommands.following(key, target))));
  }

  @Override
  public void cloned(ObjectKey container, ObjectName newName, Predicate<ObjectKey> isClone) {
    about(container).stream()
        .map(
            grant -> grant.renamed(GrantCommands.following(container, container.withName(newName))))
        .filter(grant -> isClone.test(grant.on()))
        .forEach(this::put);
  }
}
