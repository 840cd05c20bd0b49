package dev.driftgate.lineage.internal.access;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.lineage.Body;
import dev.driftgate.lineage.Guard;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ScriptCopy;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Finds the objects whose data a plan may change the flow of, each with the changed object to
 * blame.
 */
final class ChangedFlows {
  /** The flows after the plan, with those of its copies. */
  final DataFlows after;

  /** The objects that are edited, get other guards, or are filled with more. */
  final Map<ObjectKey, SchemaObject> reshaped = new LinkedHashMap<>();

  /** Those, and all that may read them. */
  final Map<ObjectKey, SchemaObject> downstream;

  /** The objects that may write something else than before. */
  final Map<ObjectKey, SchemaObject> writers = new LinkedHashMap<>();

  private final AccessComparison access;
  private final SchemaState was;
  private final SchemaState is;

  ChangedFlows(AccessComparison access) {
    this.access = access;
    was = access.was;
    is = access.is;
    after = new DataFlows(is, key -> access.script.isEmpty() && access.isCreated(key));
    findReshaped();
    downstream = findDownstream();
  }

  private void findReshaped() {
    boolean reachesOthers = false;
    for (Change change : access.objectChanges()) {
      if (change.after().isPresent() && isReshaped(change)) {
        reshaped.put(change.key(), change.object());
      }
      reachesOthers |= change.action() != Action.CREATE && mayGuardOthers(change);
    }
    if (reachesOthers) {
      is.objects()
          .filter(object -> !reshaped.containsKey(object.key()))
          .forEach(
              object -> guardChanger(object).ifPresent(cause -> reshaped.put(object.key(), cause)));
    }
    Copies copies = new Copies(access.before, after);
    List<ScriptCopy> scripted =
        Stream.concat(
                access.script.stream().flatMap(script -> script.copies().stream()),
                access.objectChanges().stream().flatMap(this::fills))
            .filter(copy -> !read(copy).isEmpty())
            .toList();
    if (scripted.stream().anyMatch(copy -> matters(read(copy)))) {
      for (ScriptCopy copy : scripted) {
        copies.follow(copy);
        copy.kept()
            .ifPresent(
                table ->
                    reshaped.putIfAbsent(
                        table, is.find(table).orElseGet(() -> AccessComparison.undefined(table))));
      }
    }
    followWriters(copies);
  }

  /** A fill copies values between the columns of one table. */
  private Stream<ScriptCopy> fills(Change change) {
    Lexicon lexicon = is.language.grammar().lexicon();
    return change.fills().stream()
        .map(
            fill -> {
              ObjectKey live = change.before().orElseThrow().key();
              String sql =
                  "INSERT INTO %s (%s) SELECT %s FROM %s"
                      .formatted(
                          lexicon.quote(change.name()),
                          lexicon.quote(fill.to().name()),
                          fill.to().fill().orElseThrow(),
                          lexicon.quote(live.name()));
              return new ScriptCopy(
                  ScriptCopy.Form.STATEMENT,
                  change.key(),
                  Optional.of(change.key()),
                  Set.of(live),
                  sql);
            });
  }

  /**
   * Follows the writers that are edited, and those that read what shows more, until nothing more is
   * filled.
   */
  private void followWriters(Copies copies) {
    Deque<ObjectKey> pending = new ArrayDeque<>(reshaped.keySet());
    Map<ObjectKey, SchemaObject> causes = new HashMap<>(reshaped);
    BiConsumer<SchemaObject, SchemaObject> follow =
        (writer, cause) -> {
          if (writers.putIfAbsent(writer.key(), cause) == null
              && is.writes(writer)
              && matters(is.named(writer))) {
            for (ObjectKey table : copies.follow(writer)) {
              reshaped.putIfAbsent(table, cause);
              causes.putIfAbsent(table, cause);
              pending.add(table);
            }
          }
        };
    access.objectChanges().stream()
        .filter(change -> change.after().isPresent() && isRedefined(change))
        .forEach(change -> follow.accept(change.object(), change.object()));
    while (!pending.isEmpty()) {
      ObjectKey next = pending.removeFirst();
      SchemaObject cause = requireNonNull(causes.get(next));
      is.writersReading(next).forEach(writer -> follow.accept(writer, cause));
      is.readersOf(next).stream()
          .filter(reader -> causes.putIfAbsent(reader, cause) == null)
          .forEach(pending::add);
    }
  }

  private Set<ObjectKey> read(ScriptCopy copy) {
    return Sets.union(copy.read(), was.readByPath(copy.sql()));
  }

  private boolean isReshaped(Change change) {
    SchemaObject object = change.object();
    if (!is.showsData(object)) {
      return false;
    }
    SchemaObject old = change.before().orElse(null);
    if (old == null) {
      return was.find(change.key()).isPresent()
          || !is.bodies(object).isEmpty()
          || ObjectQueries.filling(object).isPresent();
    }
    return change.action() == Action.RENAME
        || isRedefined(change)
        || access.rules.runsAsOwner(old) != access.rules.runsAsOwner(object)
        || !guardsOf(was, old).keySet().equals(guardsOf(is, object).keySet());
  }

  /**
   * Whether a change gives an object a query or body, or another one. A view's column list counts
   * as a part of its query.
   */
  private boolean isRedefined(Change change) {
    List<Body> bodies = is.bodies(change.object());
    return change.before().isEmpty()
        || (!bodies.isEmpty()
            && (!change.details(Detail.OfColumn.class).isEmpty()
                || !change.details(Detail.OfAttribute.class).isEmpty())
            && (!bodies.equals(was.bodies(change.before().get()))
                || !columnNames(change.before().get()).equals(columnNames(change.object()))));
  }

  private static List<String> columnNames(SchemaObject object) {
    return Lists.transform(object.columns(), Column::name);
  }

  private static boolean mayGuardOthers(Change change) {
    Kind kind = change.kind();
    return kind.is(Kind.Trait.GUARDS_ACCESS)
        || kind.is(Kind.Trait.CARRIES_POLICIES)
        || (kind.namespace().isContainer()
            && (change.action() == Action.RENAME
                || !change.details(Detail.OfAttachment.class).isEmpty()));
  }

  /** The changed policy, tag or container that takes a guard away from a relation. */
  private Optional<SchemaObject> guardChanger(SchemaObject relation) {
    Map<List<Object>, Guard> had =
        was.find(relation.key()).map(old -> guardsOf(was, old)).orElse(Map.of());
    if (had.isEmpty()) {
      return Optional.empty();
    }
    MapDifference<List<Object>, Guard> guards = Maps.difference(had, guardsOf(is, relation));
    if (guards.entriesOnlyOnLeft().isEmpty()) {
      return Optional.empty();
    }
    // A guard is also lost to a new one that takes its place.
    return Stream.concat(
            guards.entriesOnlyOnLeft().values().stream(),
            guards.entriesOnlyOnRight().values().stream())
        .flatMap(
            guard ->
                Streams.concat(
                    Stream.of(guard.policy()).map(was::key),
                    guard.carriers().stream().map(was::key),
                    relation.key().containers().stream()))
        .flatMap(key -> access.change(key).filter(ChangedFlows::mayGuardOthers).stream())
        .map(Change::object)
        .findFirst();
  }

  private static Map<List<Object>, Guard> guardsOf(SchemaState state, SchemaObject relation) {
    ObjectKey key = state.key(relation.key());
    Map<List<Object>, Guard> guards = new LinkedHashMap<>();
    for (Guard guard : state.guards(relation)) {
      guards.put(
          List.of(
              Restriction.of(guard, state, key),
              guard.column().map(column -> state.column(key, column)),
              guard.only(),
              guard.except()),
          guard);
    }
    return guards;
  }

  private boolean matters(Collection<ObjectKey> read) {
    return !read.isEmpty()
        && (read.stream().map(was::key).anyMatch(access::mayBeGuarded)
            || access.privileges.hasOpenGrantee());
  }

  private Map<ObjectKey, SchemaObject> findDownstream() {
    Map<ObjectKey, SchemaObject> causes = new LinkedHashMap<>(reshaped);
    Deque<ObjectKey> pending = new ArrayDeque<>(causes.keySet());
    while (!pending.isEmpty()) {
      ObjectKey next = pending.removeFirst();
      is.readersOf(next).stream()
          .filter(reader -> causes.putIfAbsent(reader, causes.get(next)) == null)
          .forEach(pending::add);
    }
    return causes;
  }
}
