package dev.driftgate.lineage.internal.breakage;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.QueryRules;
import dev.driftgate.lineage.SourceColumn;
import dev.driftgate.lineage.impact.Impact;
import dev.driftgate.lineage.internal.binding.RoutineSignature;
import dev.driftgate.lineage.internal.breakage.BreakingChange.Way;
import dev.driftgate.lineage.internal.breakage.Causes.Cause;
import dev.driftgate.lineage.internal.graph.ConsumerGraph;
import dev.driftgate.lineage.internal.graph.ConsumerNode;
import dev.driftgate.lineage.internal.graph.DownstreamWalk;
import dev.driftgate.lineage.internal.graph.ObjectOrColumn;
import dev.driftgate.lineage.internal.trace.QueryBinder;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Consumers;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ScriptIdentities;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Plan;
import dev.driftgate.safety.Compatibility;
import dev.driftgate.safety.Finding;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the consumers that remain after a plan and are broken by it. It binds only the readers of
 * changed objects, and then the readers of those whose columns change in turn. Not thread-safe.
 */
public final class BrokenConsumers {
  /** The most entries that the impact on one finding lists. */
  private static final int MOST_LISTED = 200;

  /**
   * A consumer that stops working, or gives other results.
   *
   * @param at the changed object or column, or the downstream column to which a {@code *} passes
   *     the change
   * @param line in the consumer's SQL, counted from 1; 0 if it has none
   * @param what one clause on what goes wrong; empty if the consumer simply uses what changes
   * @param passedOnBy the first relation that passes the change on
   */
  public record BrokenUse(
      ConsumerNode consumer,
      ObjectOrColumn at,
      boolean certain,
      int line,
      String what,
      Optional<ConsumerNode> passedOnBy) {
    /** Whether the only problem is that the consumer names, or passes on, what has changed. */
    public boolean usesOldName() {
      return what.isEmpty();
    }
  }

  /**
   * Picks which use to report if one change breaks one consumer in several ways. The first wins a
   * tie.
   */
  private static final Comparator<BrokenUse> MOST_TELLING =
      Comparator.comparing(BrokenUse::certain).thenComparing(BrokenUse::usesOldName);

  public final Diff diff;

  private final BeforeAndAfter states;
  private final ColumnChanges columns;
  private final Causes causes;
  private final RemainingConsumers remaining;
  private final Supplier<ConsumerGraph> graph = Suppliers.memoize(this::buildGraph);
  private final Map<ObjectKey, BreakingChange> gone = new LinkedHashMap<>();
  private final Map<ConsumerNode, ConsumerComparison> compared = new HashMap<>();

  /**
   * Which new columns each body of a consumer may notice. One view can read thousands of tables.
   */
  private final Map<ConsumerNode, List<Predicate<Set<String>>>> noticing = new HashMap<>();

  private final Map<List<Object>, BreakingChange> changes = new LinkedHashMap<>();
  private final Map<List<Object>, Map<ConsumerNode, BrokenUse>> uses = new HashMap<>();
  private final Supplier<SetMultimap<List<Object>, ObjectOrColumn>> bySubject =
      Suppliers.memoize(this::indexLosses);
  private final Supplier<Map<ObjectKey, Compatibility>> byObject =
      Suppliers.memoize(this::labelObjects);

  /** {@code script} holds the identities that the replay of a script tracked; empty for a plan. */
  public BrokenConsumers(Plan plan, Consumers consumers, Optional<ScriptIdentities> script) {
    diff = plan.diff();
    remaining = new RemainingConsumers(diff, consumers, script.isPresent());
    states = new BeforeAndAfter(diff, () -> graph().names(), recreated(plan, script), script);
    columns = new ColumnChanges(states, plan.effects());
    causes = new Causes(states, columns);
    findGone();
    Map<ObjectKey, SchemaObject> changed = changedObjects();
    if ((!changed.isEmpty() || !gone.isEmpty()) && remaining.mayExist()) {
      bindReaders(changed);
      gone.values().forEach(this::reportReaders);
    }
  }

  private static Set<ObjectKey> recreated(Plan plan, Optional<ScriptIdentities> script) {
    Set<ObjectKey> keys = new HashSet<>();
    script.ifPresent(ran -> keys.addAll(ran.touched()));
    plan.steps().stream()
        .filter(step -> step.phase() == Phase.DERIVE)
        .forEach(step -> keys.add(step.object()));
    return keys;
  }

  /**
   * Finds objects that are dropped or renamed, also through a container, and names that a script
   * reassigns.
   */
  private void findGone() {
    boolean containerRenamed = false;
    for (Change change : diff.changes()) {
      if (change.key().namespace().isContainer()) {
        containerRenamed |= change.action() == Action.RENAME;
      } else if (change.grant().isEmpty()
          && (change.action() == Action.DROP || change.action() == Action.RENAME)) {
        addGone(change.before().orElseThrow(), change.after());
      }
    }
    for (SchemaObject live : containerRenamed ? diff.live().objects() : List.<SchemaObject>of()) {
      ObjectKey key = diff.keyAfterRenames(live.key());
      if (!key.equals(live.key()) && !key.namespace().isContainer()) {
        addGone(live, diff.target(key));
      }
    }
    for (Map.Entry<ObjectKey, Set<ColumnPath>> names : reassigned().entrySet()) {
      diff.project()
          .find(names.getKey())
          .filter(object -> names.getValue().contains(ColumnPath.ROOT))
          .ifPresent(
              object ->
                  gone.put(object.key(), BreakingChange.of(object, ColumnPath.ROOT, Way.REPLACED)));
    }
  }

  private Map<ObjectKey, Set<ColumnPath>> reassigned() {
    return states.script.map(ScriptIdentities::reassigned).orElse(Map.of());
  }

  private void addGone(SchemaObject live, Optional<SchemaObject> after) {
    if (diff.target(live.key()).isEmpty()) {
      gone.putIfAbsent(live.key(), BreakingChange.gone(live, after));
    }
  }

  /**
   * The relations and routines whose change a consumer may notice, under their old and new keys.
   */
  private Map<ObjectKey, SchemaObject> changedObjects() {
    Map<ObjectKey, SchemaObject> changed = new LinkedHashMap<>();
    for (Change change : diff.changes()) {
      if (change.grant().isEmpty() && mayAffectConsumers(change)) {
        changed.put(change.key(), change.object());
        change.before().ifPresent(live -> changed.putIfAbsent(live.key(), change.object()));
      }
    }
    // A script can reorder or swap columns in ways that no comparison by name shows.
    states.script.stream()
        .flatMap(ran -> ran.touched().stream())
        .filter(key -> key.namespace().equals(Namespace.RELATION))
        .flatMap(key -> diff.project().find(key).stream())
        .forEach(object -> changed.putIfAbsent(object.key(), object));
    return changed;
  }

  private boolean mayAffectConsumers(Change change) {
    if (!change.key().namespace().equals(Namespace.RELATION)) {
      return RoutineSignature.isCallable(change.kind())
          && (change.action() != Action.ALTER
              || change.details(Detail.OfAttribute.class).stream()
                  .anyMatch(detail -> RoutineSignature.includes(detail.declaration()))
              || !RoutineSignature.of(states.language.grammar(), change.object())
                  .orElseThrow()
                  .declaresResult());
    }
    if (change.action() == Action.CREATE) {
      return diff.live().find(change.key()).isPresent();
    }
    return change.action() != Action.DROP
        && (BeforeAndAfter.isRedefinition(change)
            || !features(change.before()).equals(features(change.after()))
            || change.details(Detail.OfColumn.class).stream()
                .anyMatch(detail -> detail.aspect() != Detail.Aspect.COMMENT));
  }

  private List<QueryRules.TableFeature> features(Optional<SchemaObject> relation) {
    return Stream.of(QueryRules.TableFeature.values())
        .filter(
            feature ->
                relation
                    .filter(table -> states.language.queries().supports(table, feature))
                    .isPresent())
        .toList();
  }

  private void bindReaders(Map<ObjectKey, SchemaObject> changed) {
    Map<ObjectKey, SchemaObject> reached = new HashMap<>(changed);
    Deque<ObjectKey> pending = new ArrayDeque<>(changed.keySet());
    while (!pending.isEmpty()) {
      ObjectKey key = pending.removeFirst();
      SchemaObject start = requireNonNull(reached.get(key));
      Supplier<Optional<Set<String>>> gains = Suppliers.memoize(() -> onlyAddedColumns(key));
      for (ConsumerNode reader : List.copyOf(graph().readers(key))) {
        if (!compared.containsKey(reader)
            && gains.get().map(added -> mayNotice(reader, added)).orElse(true)) {
          compare(reader, start);
          reader
              .key
              .filter(own -> own.namespace().equals(Namespace.RELATION) && passesChangesOn(own))
              .filter(own -> reached.putIfAbsent(own, start) == null)
              .ifPresent(pending::add);
        }
      }
    }
  }

  /**
   * The upper-case names of a relation's new columns, if they are nullable and nothing else
   * changes.
   */
  private Optional<Set<String>> onlyAddedColumns(ObjectKey key) {
    if (!key.namespace().equals(Namespace.RELATION)
        || !reassigned().isEmpty()
        || losesNotNull(key)
        || !features(states.before.find(key)).equals(features(states.after.find(key)))) {
      return Optional.empty();
    }
    BeforeAndAfter.Pair pair = states.pair(key.name());
    MapDifference<String, Column> columns =
        Maps.difference(pair.before().columns(), pair.after().columns());
    Collection<Column> added = columns.entriesOnlyOnRight().values();
    return pair.before().relation().complete()
            && columns.entriesOnlyOnLeft().isEmpty()
            && columns.entriesDiffering().isEmpty()
            && added.stream().allMatch(Column::nullable)
        ? Optional.of(
            added.stream()
                .map(column -> column.name().toUpperCase(Locale.ROOT))
                .collect(toImmutableSet()))
        : Optional.empty();
  }

  private boolean mayNotice(ConsumerNode reader, Set<String> added) {
    return noticing
        .computeIfAbsent(
            reader,
            node ->
                node.bodies(states.language)
                    .map(body -> QueryBinder.mayNotice(states.language.grammar(), body))
                    .toList())
        .stream()
        .anyMatch(body -> body.test(added));
  }

  /**
   * Whether a relation's columns change. After a script, even an equal column may be a different
   * one.
   */
  private boolean passesChangesOn(ObjectKey relation) {
    BeforeAndAfter.Pair pair = states.pair(relation.name());
    return !reassigned().isEmpty()
        || !pair.before().relation().columns().equals(pair.after().relation().columns())
        || losesNotNull(relation);
  }

  /** A view's columns do not show that one of their sources can now be NULL. */
  private boolean losesNotNull(ObjectKey relation) {
    if (!columns.relaxesAny()) {
      return false;
    }
    Stream<SourceColumn> own =
        states.pair(relation.name()).before().relation().columns().stream()
            .map(column -> new SourceColumn(relation.name(), ColumnPath.of(column.name())));
    return !causes.of(own, BeforeAndAfter.Side.BEFORE, Set.of(Way.RELAXED)).isEmpty();
  }

  /**
   * Compares one reader. A difference with no known cause is blamed on {@code start}, where the
   * walk began.
   */
  private void compare(ConsumerNode reader, SchemaObject start) {
    ConsumerComparison comparison = new ConsumerComparison(states, causes, reader);
    compared.put(reader, comparison);
    if (reader.is(Kind.Trait.HOLDS_CURSOR)) {
      return;
    }
    boolean edited =
        remaining.isEdited(reader)
            || reader
                .outside
                .flatMap(OutsideConsumer::query)
                .filter(states::isWrittenForAfter)
                .isPresent();
    for (Difference difference : comparison.differences(edited)) {
      List<Cause> blamed =
          difference.causes().isEmpty()
              ? List.of(Cause.of(BreakingChange.of(start, ColumnPath.ROOT, Way.REDEFINED)))
              : difference.causes();
      for (Cause cause : blamed) {
        add(
            cause.change(),
            new BrokenUse(
                reader,
                asNamedBy(reader, cause.at()),
                difference.certain() && cause.way() != Way.MAY_BE_RETYPED,
                difference.line(),
                difference.what(),
                cause.via().flatMap(name -> graph().definer(name))));
      }
    }
  }

  /** A reader of a renamed table may still use its old name, or already the new one. */
  private ObjectOrColumn asNamedBy(ConsumerNode reader, ObjectOrColumn place) {
    return graph().readers(place.key()).contains(reader)
        ? place
        : new ObjectOrColumn(diff.keyAfterRenames(place.key()), place.path());
  }

  /**
   * Reports the readers of an object that loses its name. Streams, foreign keys and attachments
   * follow a rename, and are left to the planners.
   */
  private void reportReaders(BreakingChange change) {
    ObjectKey key = change.place().key();
    for (ConsumerNode reader : List.copyOf(graph().readers(key))) {
      boolean decided =
          reader.is(Kind.Trait.HOLDS_CURSOR)
              || reader.object.filter(object -> isOnlyLinked(object, key)).isPresent()
              || (change.way() == Way.REPLACED && reader.key.filter(states::isEdited).isPresent())
              || (!key.namespace().equals(Namespace.RELATION)
                  && compared.containsKey(reader)
                  && compared.get(reader).calls(key.name()));
      if (!decided) {
        int line = reader.lineOf(states.language, key.name().simple());
        add(
            change,
            new BrokenUse(
                reader, change.place(), key.signature().isEmpty(), line, "", Optional.empty()));
      }
    }
  }

  private static boolean isOnlyLinked(SchemaObject object, ObjectKey key) {
    return object.references().contains(key.withoutSignature())
        && !object.sources().contains(key.withoutSignature())
        && !object.mentions().contains(key.name());
  }

  private void add(BreakingChange change, BrokenUse use) {
    changes.putIfAbsent(slot(change), change);
    uses.computeIfAbsent(slot(change), slot -> new LinkedHashMap<>())
        .merge(use.consumer(), use, BinaryOperator.maxBy(MOST_TELLING));
  }

  private static List<Object> slot(BreakingChange change) {
    return List.of(change.object().key(), change.path(), change.way());
  }

  /** The changes that break a consumer. */
  public List<BreakingChange> changes() {
    return List.copyOf(changes.values());
  }

  /** Whether the changes to one object break known readers, writers, both or neither. */
  public Compatibility compatibility(ObjectKey key) {
    return byObject.get().getOrDefault(key, Compatibility.NOT_BREAKING);
  }

  private Map<ObjectKey, Compatibility> labelObjects() {
    Map<ObjectKey, Compatibility> labels = new HashMap<>();
    for (BreakingChange change : changes.values()) {
      for (BrokenUse use : of(change)) {
        boolean writes =
            graph().trace(use.consumer()).writes().stream()
                .anyMatch(write -> write.target().relation().equals(use.at().key().name()));
        labels.merge(
            change.object().key(),
            writes ? Compatibility.BREAKS_WRITERS : Compatibility.BREAKS_READERS,
            (one, other) -> one == other ? one : Compatibility.BREAKS_BOTH);
      }
    }
    return labels;
  }

  /** The consumers that a change breaks, each listed once. */
  public List<BrokenUse> of(BreakingChange change) {
    return List.copyOf(uses.getOrDefault(slot(change), Map.of()).values());
  }

  /** The graph of the remaining consumers, traced against {@link SchemaWithLosses}. */
  public ConsumerGraph graph() {
    return graph.get();
  }

  private ConsumerGraph buildGraph() {
    return new ConsumerGraph(
        List.of(diff.project(), diff.live()),
        remaining.objects(),
        new SchemaWithLosses(states)::find,
        remaining.outside());
  }

  /**
   * The remaining dependents of a finding's subject; empty if the finding needs no gate and is no
   * loss.
   */
  public Optional<Impact> impact(Finding finding, ObjectKey key) {
    Set<ObjectOrColumn> lost = bySubject.get().get(List.of(key.toString(), finding.path()));
    if (lost.isEmpty() && finding.gates().isEmpty()) {
      return Optional.empty();
    }
    ObjectOrColumn named = new ObjectOrColumn(key, finding.path().orElse(ColumnPath.ROOT));
    return Optional.of(
        new DownstreamWalk(graph(), MOST_LISTED)
            .from(lost.isEmpty() ? List.of(named) : List.copyOf(lost)));
  }

  private SetMultimap<List<Object>, ObjectOrColumn> indexLosses() {
    SetMultimap<List<Object>, ObjectOrColumn> places = LinkedHashMultimap.create();
    for (BreakingChange change :
        Iterables.concat(gone.values(), columns.declared(), changes.values())) {
      List<Object> subject = List.of(change.object().key().toString(), change.path());
      if (change.isLoss()) {
        places.put(subject, change.place());
        if (!change.place().isWhole()) {
          places.put(subject, new ObjectOrColumn(change.object().key(), change.place().path()));
        }
      }
    }
    return places;
  }
}
