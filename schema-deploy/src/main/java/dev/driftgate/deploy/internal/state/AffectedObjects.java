package dev.driftgate.deploy.internal.state;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.driftgate.deploy.internal.format.DeployJson;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.model.Fact;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Snapshots;
import dev.driftgate.sql.shared.rename.RenameHints;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The objects that a plan changes, and their dependents. Only a change to these makes the plan
 * stale.
 */
public record AffectedObjects(List<Entry> entries) {
  public static final String ABSENT = "absent";

  /**
   * Matches a snapshot's first number, its format version. Fingerprints always hash it as 1, so
   * that saved ones stay valid under a new format.
   */
  private static final Pattern VERSION = Pattern.compile("\\d+");

  /**
   * One object's fingerprints.
   *
   * @param touched false for one that only depends on what is touched, or guards it
   */
  public record Entry(ObjectKey key, boolean touched, String before, String after) {}

  /**
   * Fingerprints the changes. {@code acted} are the objects that a statement acted on, even if they
   * end unchanged, and {@code read} are others that it relies on.
   */
  static AffectedObjects of(
      SchemaModel before, SchemaModel after, Set<ObjectKey> acted, Set<ObjectKey> read) {
    Set<ObjectKey> touched = new TreeSet<>();
    // A statement inside a schema does not touch the schema, unless the schema itself changes.
    acted.stream()
        .filter(
            key ->
                !key.namespace().isContainer()
                    || !fingerprint(before, key).equals(fingerprint(after, key)))
        .forEach(touched::add);
    Sets.symmetricDifference(Set.copyOf(before.grants()), Set.copyOf(after.grants()))
        .forEach(grant -> touched.add(grant.on()));
    Set<ObjectKey> keys = new TreeSet<>(touched);
    dependents(before, touched, key -> after.find(key).isEmpty()).forEach(keys::add);
    keys.addAll(guards(before, touched));
    keys.addAll(read);
    return new AffectedObjects(
        keys.stream()
            .map(
                key ->
                    new Entry(
                        key,
                        touched.contains(key),
                        fingerprint(before, key),
                        fingerprint(after, key)))
            .toList());
  }

  /**
   * The touched objects and their transitive dependents. A container's contents count as dependents
   * only if the container {@code isDropped}.
   */
  private static Iterable<ObjectKey> dependents(
      SchemaModel model, Set<ObjectKey> touched, Predicate<ObjectKey> isDropped) {
    Supplier<SetMultimap<ObjectName, ObjectKey>> callers =
        Suppliers.memoize(
            () -> {
              SetMultimap<ObjectName, ObjectKey> index = LinkedHashMultimap.create();
              model
                  .objects()
                  .forEach(
                      object -> object.mentions().forEach(name -> index.put(name, object.key())));
              return index;
            });
    return Traverser.<ObjectKey>forGraph(
            key ->
                key.namespace().isContainer() && !isDropped.test(key)
                    ? List.of()
                    : Iterables.concat(
                        Lists.transform(
                            model.links().objects(key.withoutSignature()), SchemaObject::key),
                        key.namespace().equals(Namespace.RELATION)
                            ? Set.of()
                            : callers.get().get(key.name())))
        .breadthFirst(touched);
  }

  /**
   * The policies that may guard the touched relations from outside, and the containers whose tags
   * decide whether they do.
   */
  private static Set<ObjectKey> guards(SchemaModel model, Set<ObjectKey> touched) {
    ListMultimap<Optional<ObjectKey>, ObjectKey> byContainer =
        Multimaps.index(
            model.objects().stream()
                .filter(object -> object.kind().is(Kind.Trait.GUARDS_CONTAINER))
                .map(SchemaObject::key)
                .iterator(),
            ObjectKey::container);
    Set<ObjectKey> guards = new TreeSet<>();
    for (ObjectKey key :
        Sets.filter(touched, each -> each.namespace().equals(Namespace.RELATION))) {
      for (ObjectKey place : Iterables.concat(List.of(key), key.containers())) {
        if (byContainer.containsKey(Optional.of(place))) {
          guards.addAll(byContainer.get(Optional.of(place)));
          guards.addAll(key.containers());
        }
      }
    }
    return guards;
  }

  public Set<ObjectKey> keys() {
    return entries.stream().map(Entry::key).collect(toImmutableSet());
  }

  public Set<ObjectKey> touched() {
    return entries.stream().filter(Entry::touched).map(Entry::key).collect(toImmutableSet());
  }

  /** A hash of the object's definition and the grants on it, or {@link #ABSENT}. */
  public static String fingerprint(SchemaModel model, ObjectKey key) {
    SchemaModel part = part(model, Set.of(key)).build();
    return part.objects().isEmpty() && part.grants().isEmpty()
        ? ABSENT
        : DeployJson.sha256(VERSION.matcher(Snapshots.toJson(part)).replaceFirst("1"));
  }

  /** One line for each object that has changed since the plan was made. */
  public List<String> changedIn(SchemaModel live) {
    List<String> changed = new ArrayList<>(StateComparison.unread(live, touched()));
    for (Entry entry : entries) {
      String now = fingerprint(live, entry.key);
      if (!now.equals(entry.before)) {
        changed.add(
            entry.key
                + (now.equals(ABSENT)
                    ? " is gone"
                    : entry.before.equals(ABSENT) ? " has appeared" : " has changed"));
      }
    }
    Set<ObjectKey> going =
        entries.stream()
            .filter(entry -> entry.after.equals(ABSENT))
            .map(Entry::key)
            .collect(toImmutableSet());
    Sets.difference(ImmutableSet.copyOf(dependents(live, touched(), going::contains)), keys())
        .forEach(key -> changed.add(key + " now depends on what the plan changes"));
    // A policy on a relation is among that relation's dependents.
    Sets.difference(guards(live, touched()), keys()).stream()
        .filter(key -> !key.namespace().isContainer() && key.namespace().depth() < 4)
        .forEach(key -> changed.add(key + " may now guard what the plan changes"));
    return changed;
  }

  /** The part of {@code before} that is needed to replay the plan or its rollback. */
  public SchemaModel surroundings(SchemaModel before, SchemaModel after) {
    Set<ObjectKey> keys = new HashSet<>(keys());
    Set<ObjectName> mentioned = new HashSet<>();
    for (SchemaModel side : List.of(before, after)) {
      for (ObjectKey key : keys()) {
        side.find(key)
            .ifPresent(
                object -> {
                  object.references().forEach(used -> mentioned.add(used.name()));
                  mentioned.addAll(object.mentions());
                });
        grantsOn(side, key).forEach(grant -> keys.add(grant.grantee()));
      }
    }
    before.objects().stream()
        .map(SchemaObject::key)
        .filter(key -> mentioned.contains(key.name()) || BackupNames.isReserved(key))
        .forEach(keys::add);
    // A task's graph, or what a table inherits, can be several references away.
    Traverser.<ObjectKey>forGraph(
            key ->
                Iterables.concat(
                    key.containers(),
                    before.find(key).map(SchemaObject::references).orElse(Set.of())))
        .breadthFirst(List.copyOf(keys))
        .forEach(keys::add);
    // A container that is not declared is known to exist by what it holds.
    for (ObjectKey key : List.copyOf(keys)) {
      if (key.namespace().isContainer() && before.find(key).isEmpty()) {
        before.links().objects(key).stream().limit(1).forEach(held -> keys.add(held.key()));
      }
    }
    SchemaModel.Builder part = part(before, keys).coverage(before.coverage());
    before.fact(Facts.DEPLOYER).ifPresent(name -> part.fact(Facts.DEPLOYER, name));
    return part.facts(before.platform().lastingFacts(before)).build();
  }

  public static List<Grant> grantsOn(SchemaModel model, ObjectKey key) {
    return model.links().grants(key).stream().filter(grant -> grant.on().equals(key)).toList();
  }

  /**
   * Keeps only the facts that a plan relies on. Others, such as row counts, change all the time.
   */
  private static SchemaObject withStableFacts(SchemaObject object, Platform platform) {
    Set<String> guarding =
        Stream.concat(Stream.of(Facts.OWNER), platform.objectFacts().stream())
            .filter(Fact::guardsPlans)
            .map(Fact::name)
            .collect(toImmutableSet());
    return RenameHints.without(object).toBuilder()
        .unsets(List.of())
        .facts(Maps.filterKeys(object.facts(), guarding::contains))
        .build();
  }

  /** These objects and the grants on them, without hints. */
  private static SchemaModel.Builder part(SchemaModel model, Set<ObjectKey> keys) {
    SchemaModel.Builder part = SchemaModel.builder(model.platform());
    for (ObjectKey key : keys) {
      model.find(key).map(object -> withStableFacts(object, model.platform())).ifPresent(part::add);
      grantsOn(model, key).forEach(part::grant);
    }
    return part;
  }
}
