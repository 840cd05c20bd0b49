package dev.driftgate.lineage.internal.access;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.AccessRules;
import dev.driftgate.lineage.access.AccessChange;
import dev.driftgate.lineage.internal.graph.ObjectOrColumn;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ScriptIdentities;
import dev.driftgate.plan.Effect;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Access before and after a plan. Each part is computed when it is first needed, so a plan that
 * touches no grant, guard or query costs nothing. Not thread-safe.
 */
public final class AccessComparison {
  private static final Pattern WORD = Pattern.compile("[\\w$]+");

  final SchemaModel source;
  final AccessRules rules;
  final Principals principals;
  final SchemaState was;
  final SchemaState is;
  final DataFlows before;
  final PrivilegeChanges privileges;
  final Optional<ScriptIdentities> script;
  private final Map<ObjectKey, Change> changes = new LinkedHashMap<>();
  private final Supplier<ChangedFlows> flows = Suppliers.memoize(() -> new ChangedFlows(this));
  private final Map<ObjectKey, Boolean> guarded = new HashMap<>();
  private final Supplier<ListMultimap<ObjectKey, ObjectKey>> contents =
      Suppliers.memoize(this::indexContents);

  /**
   * Prepares a comparison, and computes nothing yet.
   *
   * @param source the live side as it was read, which tells what the read covered
   * @param script what the replay of a hand-written script tracked; empty for a plan
   */
  public AccessComparison(Diff diff, SchemaModel source, Optional<ScriptIdentities> script) {
    this.source = source;
    this.script = script;
    was = SchemaState.before(diff);
    is = SchemaState.after(diff);
    rules = was.rules;
    principals = new Principals(rules);
    privileges = new PrivilegeChanges(diff, principals, was, is);
    diff.changes().stream()
        .filter(change -> change.grant().isEmpty())
        .forEach(change -> changes.put(change.key(), change));
    before = new DataFlows(was, key -> false);
  }

  /**
   * The effects of all that the plan exposes, less those that are among {@code declared} already.
   */
  public List<Effect> exposures(List<Effect> declared) {
    ExposureLog log = new ExposureLog(declared);
    new LostGuards(this, log).find();
    new NewPowers(this, log).find();
    new OpenedData(this, log).find();
    return log.effects();
  }

  /** Who gains and who loses what. */
  public List<AccessChange> changes() {
    return new AccessListing(this).list();
  }

  /** The flows after the plan, with those of its copies. */
  DataFlows after() {
    return flows.get().after;
  }

  Collection<Change> objectChanges() {
    return changes.values();
  }

  Optional<Change> change(ObjectKey key) {
    return Optional.ofNullable(changes.get(key));
  }

  boolean isCreated(ObjectKey key) {
    return change(key).filter(change -> change.action() == Action.CREATE).isPresent();
  }

  /** Whether an object exists before the plan runs. One that neither side defines is assumed to. */
  boolean exists(ObjectKey key) {
    return was.find(key).isPresent() || is.find(key).isEmpty();
  }

  /** Whether a stored column holds data before the plan runs. */
  boolean holdsData(ObjectOrColumn stored) {
    if (stored.path().equals(DataFlows.ANYTHING) || was.find(stored.key()).isEmpty()) {
      return stored.path().equals(DataFlows.ANYTHING) || exists(stored.key());
    }
    return stored.isWhole() || before.shownBy(stored.key()).all().to(stored).isPresent();
  }

  /**
   * The objects that may show other data, or show it under other guards, each with the changed
   * object to blame.
   */
  Map<ObjectKey, SchemaObject> reshaped() {
    return flows.get().reshaped;
  }

  /**
   * The objects that may write something else than before, each with the changed object to blame.
   */
  Map<ObjectKey, SchemaObject> writers() {
    return flows.get().writers;
  }

  /** The live objects that a script gives another name, while their own goes to another object. */
  Map<ObjectKey, ObjectKey> displaced() {
    return script.map(ScriptIdentities::displaced).orElse(Map.of());
  }

  /** Stands for a table that no side defines. */
  static SchemaObject undefined(ObjectKey table) {
    return SchemaObject.builder(Kind.of("TABLE", Namespace.RELATION), table).build();
  }

  /**
   * Whether an object, or anything that it reads, has a policy or asks for the caller on either
   * side. This parses nothing.
   */
  boolean mayBeGuarded(ObjectKey key) {
    Traverser.<ObjectKey>forGraph(each -> guarded.containsKey(each) ? Set.of() : sources(each))
        .depthFirstPostOrder(key)
        .forEach(
            each -> {
              if (!guarded.containsKey(each)) {
                // A source that has no answer yet is part of a cycle.
                guarded.put(
                    each,
                    hasGuard(was, each)
                        || hasGuard(is, each)
                        || sources(each).stream()
                            .anyMatch(source -> guarded.getOrDefault(source, true)));
              }
            });
    return guarded.getOrDefault(key, true);
  }

  private Set<ObjectKey> sources(ObjectKey key) {
    return Sets.union(was.sources(key), is.sources(key));
  }

  private boolean hasGuard(SchemaState state, ObjectKey key) {
    return state
        .find(key)
        .filter(object -> !state.guards(object).isEmpty() || asksForCaller(state, object))
        .isPresent();
  }

  boolean asksForCaller(SchemaState state, SchemaObject object) {
    return state.bodies(object).stream()
        .flatMap(body -> WORD.matcher(body.text()).results())
        .anyMatch(word -> rules.asksForCaller(word.group().toUpperCase(Locale.ROOT)));
  }

  /**
   * Each object that may read a reshaped one, directly or not, with the nearest changed object to
   * blame.
   */
  Map<ObjectKey, SchemaObject> downstreamOfReshaped() {
    return flows.get().downstream;
  }

  /** The objects in a container after the plan. */
  List<ObjectKey> contents(ObjectKey container) {
    return contents.get().get(container);
  }

  private ListMultimap<ObjectKey, ObjectKey> indexContents() {
    ListMultimap<ObjectKey, ObjectKey> index = ArrayListMultimap.create();
    is.objects()
        .forEach(
            object ->
                object.key().containers().forEach(container -> index.put(container, object.key())));
    return index;
  }

  /** A stored column as a report names it. */
  static String describe(ObjectOrColumn stored) {
    return stored.path().equals(DataFlows.ANYTHING)
        ? "whatever " + stored.key() + " reads by computed names"
        : stored.toString();
  }
}
