package dev.driftgate.sql.internal.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ImpliedOwner;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Platform;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ReferenceIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The GRANT and REVOKE statements read so far. They are settled only at the end, since ON ALL needs
 * every object, and a REVOKE may sit in another file than its GRANT.
 */
public final class GrantLog implements GrantCommands {

  private static final class Entry {
    final Verb verb;
    final GrantLog file;
    final int moment;
    Grant grant;
    boolean gone;

    /** Present for an ownership that no GRANT states. */
    Optional<ImpliedOwner> implied = Optional.empty();

    Entry(Verb verb, Grant grant, GrantLog file, int moment) {
      this.verb = verb;
      this.grant = grant;
      this.file = file;
      this.moment = moment;
    }

    /**
     * Whether this entry comes after the other. Files have no order, so across files a REVOKE
     * always wins.
     */
    boolean follows(Entry other) {
      return !file.equals(other.file) || moment > other.moment;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final ListMultimap<ObjectKey, Entry> byKey =
      MultimapBuilder.hashKeys(2).arrayListValues().build();
  private final Map<ObjectKey, Integer> createdAt = new HashMap<>();
  private int clock;

  /** Whether this file has created anything in a known role. */
  private boolean impliesOwners;

  /** How many of the entries are in {@link #byKey}. */
  private int indexed;

  @Override
  public void add(Verb verb, Grant grant) {
    entries.add(new Entry(verb, grant, this, ++clock));
  }

  /**
   * The entries that name a key. The index is built lazily, since only a drop, rename or clone
   * needs it.
   */
  private List<Entry> about(ObjectKey key) {
    for (; indexed < entries.size(); indexed++) {
      index(entries.get(indexed));
    }
    return byKey.get(key);
  }

  private void index(Entry entry) {
    ReferenceIndex.of(entry.grant).forEach(key -> byKey.put(key, entry));
  }

  /** Adds copies, so that a later drop or rename leaves the other log as it is. */
  public void addAll(GrantLog other) {
    for (Entry entry : other.entries) {
      if (!entry.gone) {
        Entry copy = new Entry(entry.verb, entry.grant, entry.file, entry.moment);
        copy.implied = entry.implied;
        entries.add(copy);
      }
    }
  }

  /** An ON ALL that came earlier in the same file does not reach this object. */
  @Override
  public void created(ObjectKey key) {
    if (!entries.isEmpty()) {
      createdAt.put(key, ++clock);
    }
  }

  @Override
  public void createdBy(SchemaObject object, Optional<ObjectKey> role, ImpliedOwner how) {
    if (impliesOwners) {
      about(object.key())
          .forEach(
              entry ->
                  entry.gone |= entry.implied.isPresent() && entry.grant.on().equals(object.key()));
    }
    if (role.isEmpty()) {
      return;
    }
    role.flatMap(owner -> GrantCommands.ownership(object, owner))
        .ifPresent(
            ownership -> {
              Entry entry = new Entry(Verb.GRANT, ownership, this, ++clock);
              entry.implied = Optional.of(how);
              entries.add(entry);
              impliesOwners = true;
            });
  }

  @Override
  public void dropped(ObjectKey key) {
    about(key)
        .forEach(
            entry ->
                entry.gone |=
                    Stream.of(entry.grant.on(), entry.grant.grantee())
                        .anyMatch(its -> its.equals(key) || its.containers().contains(key)));
  }

  @Override
  public void stripped(ObjectKey key) {
    about(key)
        .forEach(
            entry ->
                entry.gone |=
                    entry.grant.on().equals(key) && entry.grant.reach() == Grant.Reach.OBJECT);
  }

  @Override
  public void renamed(ObjectKey key, ObjectKey target) {
    List<Entry> named = List.copyOf(about(key));
    byKey.removeAll(key);
    for (Entry entry : named) {
      entry.grant = entry.grant.renamed(GrantCommands.following(key, target));
      index(entry);
    }
  }

  @Override
  public void cloned(ObjectKey container, ObjectName newName, Predicate<ObjectKey> isClone) {
    for (Entry entry : List.copyOf(about(container))) {
      ObjectKey on = entry.grant.on();
      if (!entry.gone && on.containers().contains(container)) {
        ObjectKey clone = on.withName(Catalog.moved(on.name(), container, newName));
        if (isClone.test(clone)) {
          Entry copy =
              new Entry(
                  entry.verb,
                  entry.grant.renamed(key -> key.equals(on) ? clone : key),
                  entry.file,
                  entry.moment);
          copy.implied = entry.implied;
          entries.add(copy);
        }
      }
    }
  }

  /** Adds the grants and revocations that remain after all statements to the model. */
  public void settle(Catalog catalog, SchemaModel.Builder model) {
    ListMultimap<List<Object>, Entry> histories =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    Map<ObjectKey, Entry> owners = new LinkedHashMap<>();
    boolean nothingRevoked = entries.stream().allMatch(entry -> entry.verb == Verb.GRANT);
    for (Entry entry : entries) {
      for (Grant grant :
          entry.gone || entry.implied.isPresent() ? List.<Grant>of() : expand(entry, catalog)) {
        Entry single = new Entry(entry.verb, grant, entry.file, entry.moment);
        if (grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT) {
          if (entry.verb == Verb.GRANT) {
            owners.merge(grant.on(), single, GrantLog::laterOwner);
          }
        } else if (nothingRevoked) {
          give(grant, catalog, model);
        } else {
          histories.put(
              List.of(
                  grant.on(),
                  grant.grantee(),
                  grant.reach() == Grant.Reach.OBJECT ? "" : grant.reach() + grant.kind()),
              single);
        }
      }
    }
    owners.values().forEach(owner -> model.grant(owner.grant));
    settleImplied(catalog, owners.keySet(), model);
    for (Collection<Entry> history : histories.asMap().values()) {
      for (Entry entry : history) {
        if (entry.verb == Verb.GRANT) {
          standing(entry, history, catalog.platform(), model)
              .forEach(grant -> give(grant, catalog, model));
        } else if (entry.verb == Verb.REVOKE
            && entry.grant.reach() != Grant.Reach.ALL
            && history.stream()
                .noneMatch(
                    later ->
                        later.verb == Verb.GRANT
                            && !entry.follows(later)
                            && covers(later.grant, entry.grant))) {
          model.revocation(entry.grant);
        }
      }
    }
  }

  /**
   * Adds the owners that follow from the creating role. A stated owner wins, and so does a future
   * grant of ownership that was given first.
   */
  private void settleImplied(Catalog catalog, Set<ObjectKey> stated, SchemaModel.Builder model) {
    ListMultimap<ObjectKey, Entry> claims =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    ListMultimap<ObjectKey, Entry> future = MultimapBuilder.hashKeys().arrayListValues().build();
    for (Entry entry : Iterables.filter(entries, each -> !each.gone && each.grant.isOwnership())) {
      ObjectKey on = entry.grant.on();
      if (entry.implied.isPresent() && !stated.contains(on) && catalog.has(on)) {
        claims.put(on, entry);
      } else if (entry.verb == Verb.GRANT && entry.grant.reach() == Grant.Reach.FUTURE) {
        future.put(on, entry);
      }
    }
    for (ObjectKey key : claims.keySet()) {
      List<Entry> open =
          claims.get(key).stream()
              .filter(
                  claim ->
                      key.containers().stream()
                          .flatMap(container -> future.get(container).stream())
                          .noneMatch(
                              wide -> claim.follows(wide) && wide.grant.reaches(catalog.get(key))))
              .toList();
      firmest(open)
          .ifPresent(
              claim -> model.grant(claim.grant).impliedOwner(key, claim.implied.orElseThrow()));
    }
  }

  /**
   * The claim that counts among several files' claims on one object. Files have no order, so two
   * roles that each create it only if it is missing leave its owner open.
   */
  private static Optional<Entry> firmest(List<Entry> claims) {
    return claims.stream()
        .filter(claim -> claim.implied.equals(Optional.of(ImpliedOwner.ALWAYS)))
        .reduce(GrantLog::laterOwner)
        .or(
            () ->
                claims.stream()
                    .findFirst()
                    .filter(
                        first ->
                            claims.stream().allMatch(other -> other.grant.equals(first.grant))));
  }

  private static void give(Grant grant, Catalog catalog, SchemaModel.Builder model) {
    if (isExpanded(grant, catalog)) {
      model.blanketGrant(grant);
    } else {
      model.grant(grant);
    }
  }

  /**
   * The grants that remain from one GRANT after later REVOKEs. Where ALL stands for single
   * privileges, a REVOKE can remove one of them.
   */
  private static List<Grant> standing(
      Entry given, Collection<Entry> history, Platform platform, SchemaModel.Builder model) {
    Grant grant = given.grant;
    List<Entry> later =
        history.stream().filter(other -> other.verb != Verb.GRANT && other.follows(given)).toList();
    Set<String> parts = platform.privilegesInAll(grant.kind());
    boolean split =
        grant.privilege().equals(Grant.ALL)
            && !parts.isEmpty()
            && !later.isEmpty()
            && later.stream().noneMatch(other -> other.grant.privilege().equals(Grant.ALL));
    if (split && parts.contains(Grant.ALL)) {
      model.gap(
          Gap.named(
              "GRANT " + grant,
              "a part of it is revoked, and its other parts are not known; grant single privileges",
              grant.location()));
    }
    List<Grant> left = new ArrayList<>();
    for (Grant part : split ? parts.stream().map(grant::withPrivilege).toList() : List.of(grant)) {
      Set<Verb> undone =
          later.stream()
              .filter(other -> covers(other.grant, part))
              .map(other -> other.verb)
              .collect(toImmutableSet());
      if (!undone.contains(Verb.REVOKE)) {
        left.add(undone.isEmpty() ? part : part.withGrantOption(false));
      }
    }
    return left;
  }

  private static boolean covers(Grant wide, Grant narrow) {
    return wide.privilege().equals(Grant.ALL) || wide.privilege().equals(narrow.privilege());
  }

  private static boolean isExpanded(Grant grant, Catalog catalog) {
    return grant.reach() == Grant.Reach.ALL
        && (catalog.has(grant.on()) || !catalog.linkedTo(grant.on()).isEmpty());
  }

  private static Entry laterOwner(Entry first, Entry second) {
    if (!first.file.equals(second.file) && !first.grant.equals(second.grant)) {
      throw new SchemaException(
          Problem.Code.DUPLICATE_OBJECT,
          second.grant.location(),
          second.grant.on() + " is given another owner at " + first.grant.location(),
          "keep one of the two");
    }
    return second;
  }

  /**
   * Expands a grant ON ALL to itself and one grant per known object, since a warehouse keeps no
   * record of ON ALL.
   */
  private static List<Grant> expand(Entry entry, Catalog catalog) {
    Grant grant = entry.grant;
    if (!isExpanded(grant, catalog)) {
      return List.of(grant);
    }
    return Stream.concat(
            Stream.of(grant),
            catalog.linkedTo(grant.on()).stream()
                .filter(grant::reaches)
                .filter(object -> entry.file.createdAt.getOrDefault(object.key(), 0) < entry.moment)
                .map(object -> grant.onObject(object.key())))
        .toList();
  }
}
