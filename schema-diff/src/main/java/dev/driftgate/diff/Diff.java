package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.model.shared.SkippedWrite;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The changes that turn live into the project, with the context that planners and rules need.
 * Objects are looked up by the key that they have once declared renames are done. Immutable.
 */
public final class Diff {
  /** Matches no object: every object may be changed until a gap is accepted. */
  static final Predicate<ObjectKey> NOTHING = key -> false;

  private final SchemaModel project;
  private final SchemaModel live;
  private final Optional<Baseline> baseline;
  private final Predicate<ObjectKey> untouched;
  private final ListMultimap<ObjectKey, PastVersion> pastVersions;
  private final Predicate<ObjectKey> foreign;
  private final Predicate<ObjectKey> managed;
  private final Predicate<ObjectKey> unreadInProject;
  private final ImmutableSet<ObjectKey> postponed;
  private final RenamedLiveObjects renamedLive;
  private final Map<ObjectKey, SchemaObject> targets;
  private final List<SchemaObject> undeclared;
  private final ImmutableList<Change> changes;
  private final Supplier<List<Unapplied>> unapplied;
  private final ImmutableList<Grant> unmanagedGrants;
  private final ImmutableList<Change> openToEveryone;

  /** Sorted by their objects. */
  private final List<Grant> keptGrants;

  private final Map<ObjectKey, Grant> assumedOwners;
  private final Supplier<ObjectLookup> references;
  private final Supplier<Set<ObjectKey>> postponedWithDependents =
      Suppliers.memoize(this::findPostponedWithDependents);
  private final ImmutableList<Gap> gaps;
  private final List<Gap> notSeen;
  private final Set<Gap> onLiveSide = new LinkedHashSet<>();
  private final MigrationProgress progress;
  private final PendingWrites pending;
  private final ImmutableList<IgnoredHint> ignoredHints;
  private final Supplier<ImmutableListMultimap<ObjectKey, SchemaObject>> dependents;
  private final Filtering filtering;

  /** The changes that a filter left out, and a gap for each that it keeps but cannot make alone. */
  private record Filtering(List<Change> leftOut, List<Gap> gaps) {
    static final Filtering NONE = new Filtering(List.of(), List.of());
  }

  private Diff(
      SchemaModel project,
      SchemaModel live,
      Predicate<ObjectKey> untouched,
      Set<ObjectKey> postponed,
      Optional<Baseline> baseline,
      Filtering filtering) {
    this.filtering = filtering;
    this.baseline = baseline;
    this.project = project;
    this.live = live;
    this.untouched = untouched;
    DiffNotices notices = new DiffNotices();
    notices.gaps.addAll(project.gaps());
    Map<List<String>, Deque<Gap>> unmatched = new HashMap<>();
    project
        .gaps()
        .forEach(
            gap ->
                unmatched
                    .computeIfAbsent(List.of(gap.name(), gap.reason()), key -> new ArrayDeque<>())
                    .add(gap));
    ManagedScope managedScope = new ManagedScope(project, live);
    UnchangedGaps unchanged = new UnchangedGaps(project, live);
    onLiveSide.addAll(unchanged.inProject());
    live.gaps().stream()
        .filter(gap -> !unchanged.contains(gap) && !gap.reason().endsWith(SkippedWrite.REVIEW))
        .filter(gap -> !(live.isObserved() && managedScope.ignores(gap)))
        .map(
            gap ->
                requireNonNullElse(
                    unmatched
                        .getOrDefault(List.of(gap.name(), gap.reason()), new ArrayDeque<>())
                        .poll(),
                    gap))
        .forEach(onLiveSide::add);
    notices.gaps.addAll(onLiveSide);
    renamedLive = new RenamedLiveObjects(project, live, untouched, notices);
    Differ differ = new Differ(project, live, untouched, renamedLive, managedScope, notices);
    differ.run();
    targets = differ.targets;
    undeclared = differ.pairs.onlyLive();
    pastVersions =
        Multimaps.index(project.isExact() ? live.history() : List.of(), PastVersion::original);
    foreign = differ::isForeign;
    managed = differ::isManaged;
    unreadInProject = differ::isUnreadInProject;
    GrantDiff grants = new GrantDiff(project, live, renamedLive, differ, notices);
    changes =
        ImmutableList.<Change>builder().addAll(differ.changes).addAll(grants.changes()).build();
    UnappliedDiff rest = new UnappliedDiff(project, live, renamedLive, differ);
    progress = new MigrationProgress(project, live);
    pending =
        new PendingWrites(project, live, progress, project.isExact() ? List.of() : differ.changes);
    unapplied =
        Suppliers.memoize(
            () ->
                ImmutableList.copyOf(
                    Iterables.concat(rest.find(), pending.unapplied, grants.unapplied())));
    unmanagedGrants = grants.unmanaged();
    openToEveryone = grants.toEveryone();
    keptGrants = ImmutableList.sortedCopyOf(Comparator.comparing(Grant::on), grants.kept());
    assumedOwners = grants.assumedOwners();
    references =
        Suppliers.memoize(
            () -> new ObjectLookup(Iterables.concat(renamedLive.all(), targets.values())));

    notices.gaps.addAll(pending.gaps.keySet());
    notSeen = unchanged.apartFrom(differ.changes);
    notSeen.forEach(notices.gaps::remove);
    notices.gaps.addAll(filtering.gaps());
    gaps = ImmutableList.copyOf(notices.gaps);
    ignoredHints = ImmutableList.copyOf(notices.ignoredHints);
    ImmutableSet.Builder<ObjectKey> waiting = ImmutableSet.<ObjectKey>builder().addAll(postponed);
    project
        .gaps()
        .forEach(
            gap ->
                gap.key().filter(key -> renamedLive.find(key).isEmpty()).ifPresent(waiting::add));
    this.postponed = ImmutableSet.copyOf(Sets.difference(waiting.build(), unreadIn(live)));
    dependents = Suppliers.memoize(this::indexDependents);
  }

  /**
   * Compares two models of one platform.
   *
   * @throws SchemaException if their platforms differ
   */
  public static Diff between(SchemaModel project, SchemaModel live) {
    return between(project, live, Optional.empty());
  }

  /** As {@link #between(SchemaModel, SchemaModel)}, with the state after the last deploy. */
  public static Diff between(SchemaModel project, SchemaModel live, SchemaModel baseline) {
    return between(project, live, Optional.of(new Baseline(project, live, baseline, false)));
  }

  static Diff between(SchemaModel project, SchemaModel live, Optional<Baseline> baseline) {
    if (!project.platform().name().equals(live.platform().name())) {
      throw new SchemaException(
          Problem.Code.DIALECT_MISMATCH,
          Location.NONE,
          "the project is " + project.platform().name() + " but live is " + live.platform().name(),
          "use sources of one dialect");
    }
    return new Diff(project, live, NOTHING, Set.of(), baseline, Filtering.NONE);
  }

  /** Compares another project with the same live side and baseline. */
  public Diff towards(SchemaModel other) {
    return between(other, live, baseline.map(known -> known.towards(other, live)));
  }

  private static Set<ObjectKey> unreadIn(SchemaModel model) {
    return model.gaps().stream()
        .flatMap(gap -> gap.key().stream())
        .filter(key -> model.find(key).isEmpty())
        .collect(toImmutableSet());
  }

  /**
   * This comparison with some objects left as they are live. A container that would have been
   * created, dropped or renamed keeps its contents as they are too.
   */
  public Diff leavingUntouched(Set<ObjectKey> keys) {
    Set<ObjectKey> objects = new HashSet<>(keys);
    Set<ObjectKey> containers = new HashSet<>();
    Set<ObjectKey> waiting = new HashSet<>(postponed);
    Predicate<ObjectKey> left =
        key -> objects.contains(key) || key.containers().stream().anyMatch(containers::contains);
    // Containers sort before their contents.
    for (Change change : changes) {
      if (change.grant().isEmpty() && left.test(change.key())) {
        ObjectKey liveKey = change.before().map(SchemaObject::key).orElse(change.key());
        List<ObjectKey> names =
            List.of(change.key(), liveKey, renamedLive.objectRenames().withContainers(liveKey));
        objects.addAll(names);
        if (change.action() != Action.ALTER) {
          containers.addAll(names);
        }
        if (change.action() != Action.DROP) {
          waiting.add(change.key());
        }
      }
    }
    return new Diff(project, live, untouched.or(left), waiting, baseline, filtering);
  }

  /**
   * This comparison with only the changes that the filter keeps. One that cannot be made without a
   * change that is left out is a gap.
   *
   * @throws SchemaException if a kind does not exist, or a name matches nothing on either side
   */
  public Diff filter(ChangeFilter filter) {
    return new ChangeSelection(this, filter).apply();
  }

  Diff leavingOut(List<Change> leftOut, List<Gap> obstacles) {
    return leftOut.isEmpty()
        ? this
        : new Diff(
            project,
            live,
            untouched,
            postponed,
            baseline,
            new Filtering(
                ImmutableList.copyOf(Iterables.concat(filtering.leftOut(), leftOut)),
                ImmutableList.copyOf(Iterables.concat(filtering.gaps(), obstacles))));
  }

  /** The changes that a {@link #filter} left out. They are not among the {@link #changes}. */
  public List<Change> filteredOut() {
    return filtering.leftOut();
  }

  /** The wanted side of the comparison. */
  public SchemaModel project() {
    return project;
  }

  /** The existing side of the comparison, under its live names. */
  public SchemaModel live() {
    return live;
  }

  /** The baseline, which tells where each change arose. Empty if the comparison was given none. */
  public Optional<Baseline> baseline() {
    return baseline;
  }

  /**
   * The changes to objects, sorted by name, then those to grants. An object that becomes another
   * kind is a DROP, then a CREATE.
   */
  public List<Change> changes() {
    return changes;
  }

  /** The differences and declarations that get no statement: objects by name, then grants. */
  public List<Unapplied> unapplied() {
    return unapplied.get();
  }

  /** The gaps: what either side could not read, and what could not be compared. */
  public List<Gap> gaps() {
    return gaps;
  }

  /**
   * The gaps that two versions of a project's files both have, and that the change leaves alone.
   * They are not among the {@link #gaps}.
   */
  public List<Gap> notSeen() {
    return notSeen;
  }

  /** The project's migrations that the live side shows no sign of having run. */
  @Internal
  public List<MigrationFile> pendingMigrations() {
    return progress.pending();
  }

  /** Whether the live side has this gap. A gap that both sides have is listed as the project's. */
  public boolean isOnLiveSide(Gap gap) {
    return onLiveSide.contains(gap);
  }

  /**
   * The objects that stay untouched if the gap is accepted.
   *
   * @param inFull whether the gap is accepted by its full name, which for a skipped write confirms
   *     that the script may run without that write
   */
  public Set<ObjectKey> heldBy(Gap gap, boolean inFull) {
    return inFull && !pending.binding.contains(gap)
        ? gap.key().map(Set::of).orElse(Set.of())
        : pending.gaps.getOrDefault(gap, gap.key().map(Set::of).orElse(Set.of()));
  }

  /** Live grants to grantees that the project does not manage. They stay as they are. */
  public List<Grant> unmanagedGrants() {
    return unmanagedGrants;
  }

  /**
   * The revokes that would close the project's objects to everyone, one for each of the {@link
   * #unmanagedGrants} that opens them. They are drift, but are not among the {@link #changes}.
   */
  public List<Change> openToEveryone() {
    return openToEveryone;
  }

  /** The live grants on an object that are to stay, managed or not. */
  public List<Grant> keptGrants(ObjectKey key) {
    List<ObjectKey> objects = Lists.transform(keptGrants, Grant::on);
    return keptGrants.subList(
        -1
            - Collections.binarySearch(
                objects, key, (its, wanted) -> its.compareTo(wanted) < 0 ? -1 : 1),
        -1
            - Collections.binarySearch(
                objects, key, (its, wanted) -> its.compareTo(wanted) <= 0 ? -1 : 1));
  }

  /**
   * The project's {@linkplain SchemaModel#impliedOwners implied ownership} of an object whose owner
   * live does not show. It is no change, and is given if the object is recreated.
   */
  public Optional<Grant> assumedOwner(ObjectKey key) {
    return Optional.ofNullable(assumedOwners.get(key));
  }

  /** The objects on either side that must exist before this one can be created. */
  public Set<ObjectKey> sources(SchemaObject object) {
    return references.get().resolve(object.sources(), object);
  }

  /** The object's {@link #sources}, and the objects that it points at or has attached. */
  public Set<ObjectKey> references(SchemaObject object) {
    return references.get().resolve(object.references(), object);
  }

  /** Whether the script may change this object to match the project. */
  public boolean isManaged(ObjectKey key) {
    return managed.test(key);
  }

  /** Whether the project may declare this object in a form that could not be read. */
  boolean isUnreadInProject(ObjectKey key) {
    return unreadInProject.test(key);
  }

  /** The key that a live object has once renames are done. */
  public ObjectKey keyAfterRenames(ObjectKey liveKey) {
    return renamedLive.objectRenames().after(liveKey);
  }

  /**
   * In a rollback, the versions that the platform keeps of the object that had this key before the
   * script.
   */
  @Internal
  public List<PastVersion> pastVersions(ObjectKey key) {
    return pastVersions.get(key);
  }

  /** The {@code @renamed-from} hints that do not apply, each with its reason. */
  public List<IgnoredHint> ignoredHints() {
    return ignoredHints;
  }

  /**
   * The live object with every declared rename applied to its name, its columns and its references.
   */
  public Optional<SchemaObject> current(ObjectKey key) {
    return renamedLive.find(key);
  }

  /** The live object as it is now, under its live names. */
  public Optional<SchemaObject> original(ObjectKey key) {
    return renamedLive.original(key);
  }

  /**
   * The live view that keeps a table's old name readable, if the table is renamed back to that
   * name.
   */
  public Optional<SchemaObject> displacedView(ObjectKey table) {
    return renamedLive.displaced(table);
  }

  /** The object once the changes are made; empty if there will be none. */
  public Optional<SchemaObject> target(ObjectKey key) {
    return Optional.ofNullable(targets.get(key));
  }

  /** The {@link #current} objects that have this one among their {@link #references}. */
  public List<SchemaObject> dependents(ObjectKey key) {
    return dependents.get().get(key);
  }

  /** Every {@link #current} object. */
  public Collection<SchemaObject> currentObjects() {
    return Collections.unmodifiableCollection(renamedLive.all());
  }

  /** The {@link #currentObjects} that the project does not declare. */
  @Internal
  public List<SchemaObject> undeclaredObjects() {
    return undeclared;
  }

  /** The live path of the column that will be at {@code path}. */
  public ColumnPath livePath(ObjectKey table, ColumnPath path) {
    return renamedLive.columnRenames(table).livePath(path);
  }

  /** A live object's name once its containers are renamed, but before it is itself. */
  public ObjectName nameInNewContainer(SchemaObject liveObject) {
    return renamedLive.objectRenames().withContainers(liveObject.key()).name();
  }

  /**
   * Whether this object is outside what the project manages, so that no statement may change it.
   */
  public boolean isForeign(ObjectKey key) {
    return foreign.test(key);
  }

  /** Whether an accepted gap or a filter forbids any statement on this object. */
  public boolean isUntouched(ObjectKey key) {
    return untouched.test(key);
  }

  /**
   * Whether an accepted gap or a filter keeps this object from becoming what the project declares.
   */
  public boolean isPostponed(ObjectKey key) {
    return postponedWithDependents.get().contains(key);
  }

  /**
   * The postponed objects, and every object whose new definition depends on one, directly or not.
   */
  private Set<ObjectKey> findPostponedWithDependents() {
    List<ObjectKey> left = postponed.stream().filter(untouched).toList();
    SetMultimap<ObjectKey, ObjectKey> definedOver = LinkedHashMultimap.create();
    for (Change change : left.isEmpty() ? List.<Change>of() : changes) {
      if (change.action() == Action.CREATE
          || change.details(Detail.OfAttribute.class).stream()
              .anyMatch(
                  detail -> detail.declaration().alteration() == Attribute.Alteration.REPLACE)) {
        sources(change.object()).forEach(source -> definedOver.put(source, change.key()));
      }
    }
    return ImmutableSet.copyOf(Traverser.<ObjectKey>forGraph(definedOver::get).breadthFirst(left));
  }

  /** The objects of this name, relations aside, that may be {@link #isPostponed postponed}. */
  public List<ObjectKey> postponedNamed(ObjectName name) {
    return postponed.stream()
        .filter(key -> key.name().equals(name) && !key.namespace().equals(Namespace.RELATION))
        .toList();
  }

  private ImmutableListMultimap<ObjectKey, SchemaObject> indexDependents() {
    ImmutableListMultimap.Builder<ObjectKey, SchemaObject> index = ImmutableListMultimap.builder();
    for (SchemaObject object : renamedLive.all()) {
      for (ObjectKey reference : references(object)) {
        // A query keeps naming a renamed table by its old name.
        index.put(renamedLive.objectRenames().after(reference), object);
      }
    }
    return index.build();
  }

  @Override
  public String toString() {
    return "a diff (changes: %s, gaps: %s)".formatted(changes().size(), gaps().size());
  }
}
