package dev.driftgate.sql.internal.replay;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.RenameAliases;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ReferenceIndex;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.TypeGrammar;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.QueryCopy;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.replay.Warehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Tracks objects and their rows through a replay, and records each loss as an effect. */
final class EffectTracker implements Catalog.Listener, Warehouse {
  private static final Recovery NO_OFFSET =
      Recovery.none("none: a stream has no UNDROP, and a new one starts from now");

  private final SchemaModel live;
  private final Catalog catalog;
  private final Referee referee;
  private final ReplayedGrants grants;
  private final RefereeSearchCache searches;
  private final RefereeIndexes indexes;
  private final TypeGrammar types;
  private final Map<ObjectKey, TrackedObject> current = new HashMap<>();
  private final ListMultimap<ObjectKey, TrackedObject> dropped = ArrayListMultimap.create();
  private final List<TrackedObject> trackedObjects = new ArrayList<>();
  private final List<TrackedObject> uncommitted = new ArrayList<>();
  private final Map<List<Object>, Effect> effects = new LinkedHashMap<>();

  private final SetMultimap<ObjectKey, ColumnPath> reassigned = LinkedHashMultimap.create();

  /**
   * The relations whose streams are all recorded as stale already, so that none is visited twice.
   */
  private Set<ObjectKey> walked = new HashSet<>();

  final VersionHistory history;

  /** Whether an object that the source does not define is taken to exist, and so can be lost. */
  boolean losesPartial;

  /** The location of the current statement. */
  Location location = Location.NONE;

  EffectTracker(
      SchemaModel live,
      Catalog catalog,
      Referee referee,
      ReplayedGrants grants,
      TypeGrammar types) {
    this.types = types;
    this.live = live;
    this.catalog = catalog;
    this.referee = referee;
    this.grants = grants;
    this.searches = new RefereeSearchCache(catalog);
    indexes = new RefereeIndexes(catalog);
    this.history = new VersionHistory(live.history());
  }

  /** The tracking record of the object that has this key now. */
  TrackedObject of(ObjectKey key) {
    TrackedObject tracked = current.get(key);
    return tracked != null ? tracked : begin(catalog.get(key), live.find(key));
  }

  TrackedObject begin(SchemaObject object, Optional<SchemaObject> origin) {
    TrackedObject tracked =
        new TrackedObject(object.key(), origin, referee.retention(object, this));
    tracked.changedAt = location;
    current.put(object.key(), tracked);
    trackedObjects.add(tracked);
    return tracked;
  }

  /**
   * The first key of each live table that now has the name of another live object, by that name.
   */
  Map<ObjectKey, ObjectKey> inOthersPlaces() {
    Map<ObjectKey, ObjectKey> places = new LinkedHashMap<>();
    for (TrackedObject tracked : trackedObjects) {
      tracked
          .origin
          .filter(
              origin ->
                  origin.kind().is(Kind.Trait.HOLDS_DATA)
                      && !tracked.dropped
                      && !origin.key().equals(tracked.key)
                      && live.find(tracked.key).isPresent())
          .ifPresent(origin -> places.put(tracked.key, origin.key()));
    }
    return places;
  }

  /**
   * The key of each renamed live object whose first key another object has now, by that first key.
   */
  Map<ObjectKey, ObjectKey> displaced() {
    Map<ObjectKey, ObjectKey> keys = new LinkedHashMap<>();
    for (TrackedObject tracked : trackedObjects) {
      tracked
          .origin
          .map(SchemaObject::key)
          .filter(first -> !tracked.dropped && !first.equals(tracked.key) && catalog.has(first))
          .ifPresent(first -> keys.put(first, tracked.key));
    }
    return keys;
  }

  /** Resumes tracking an object that is restored. */
  void revive(SchemaObject object) {
    List<TrackedObject> earlier = dropped.get(object.key());
    TrackedObject tracked =
        earlier.isEmpty() ? begin(object, Optional.empty()) : earlier.remove(earlier.size() - 1);
    tracked.dropped = false;
    tracked.empty = false;
    current.put(object.key(), tracked);
  }

  @Override
  public void putting(SchemaObject object) {
    searches.putting(object);
    indexes.putting(object);
    boolean leadsToStreams =
        object.kind().is(Kind.Trait.HOLDS_CURSOR)
            || (isView(object) && !walked.contains(object.key()));
    if (leadsToStreams && !walked.isEmpty() && !Collections.disjoint(walked, object.references())) {
      walked = new HashSet<>();
    }
  }

  private static boolean isView(SchemaObject object) {
    return object.kind().is(Kind.Trait.PLAIN_VIEW);
  }

  @Override
  public void dropping(SchemaObject object) {
    TrackedObject tracked = of(object.key());
    tracked.retention = referee.retention(object, this);
    tracked.dropped = true;
    dropped.put(object.key(), tracked);
    tracked.changedAt = location;
    current.remove(object.key());
    markStreamsStale(object.key(), "is dropped or replaced");
    history.dropped(tracked, object, grants.on(object.key()));
  }

  @Override
  public void moving(ObjectKey from, ObjectKey to, boolean carried) {
    if (catalog.has(from)) {
      TrackedObject tracked = of(from);
      current.remove(from);
      tracked.moveTo(to, carried, location);
      current.put(to, tracked);
    }
    history.moved(from, to);
  }

  @Override
  public void swapping(ObjectKey one, ObjectKey other) {
    TrackedObject first = of(one);
    TrackedObject second = of(other);
    first.moveTo(other, false, location);
    second.moveTo(one, false, location);
    current.put(other, first);
    current.put(one, second);
    history.swapped(one, other);
    Stream.of(one, other).forEach(key -> markStreamsStale(key, "is swapped"));
  }

  /** Records the losses that an ALTER, or a redefinition in place, causes. */
  void altering(Operation operation) {
    ObjectKey key = operation.before().key();
    TrackedObject tracked = of(key);
    tracked.altered = true;
    Set<Optional<String>> gone = new HashSet<>();
    for (Operation.ColumnEdit edit : operation.columns()) {
      ColumnPath path = TrackedObject.keyOf(edit.path(), live.platform());
      if (edit.action() == Action.CREATE) {
        tracked.added.add(path);
      } else if (edit.retypes()
          && types.mayAlterValues(edit.from().type().orElseThrow(), edit.to().type().orElseThrow())
          && !tracked.added.contains(path)) {
        note(
            tracked,
            Effect.Type.TYPE_NARROWED,
            Optional.of(edit.path()),
            "its new type may round or cut its values",
            tracked.fromVersion());
      } else if (edit.action() == Action.DROP
          && operation.kind().is(Kind.Trait.HOLDS_DATA)
          && !operation.after().columns().isEmpty()) {
        gone.add(Optional.of(edit.path().column()));
        if (!path.isNested()) {
          tracked.copies.values().forEach(rows -> rows.dropColumn(path.column()));
        }
        tracked.renamed.remove(path);
        tracked.filled.remove(path);
        if (!tracked.added.remove(path)) {
          note(
              tracked,
              Effect.Type.COLUMN_DROPPED,
              Optional.of(edit.path()),
              "the column is dropped",
              edit.from().generated().isPresent()
                  ? Recovery.by("declare it again; it is computed")
                  : tracked.fromVersion());
        }
      }
    }
    operation.droppedAttachments().stream()
        .filter(attachment -> !gone.contains(attachment.column()))
        .forEach(attachment -> unprotected(tracked, attachment));
    for (Effect.Type harm : referee.harm(operation, this)) {
      if (harm == Effect.Type.CURSOR_LOST) {
        markStreamsStale(key, "is no longer tracked");
      } else if (harm == Effect.Type.HISTORY_LOST) {
        note(
            tracked,
            harm,
            Optional.empty(),
            "it keeps less history from here on",
            Recovery.none("none: setting it again brings nothing back"));
      } else if (harm == Effect.Type.DATA_REWRITTEN) {
        note(
            tracked,
            harm,
            Optional.empty(),
            "its files may be rewritten",
            Recovery.by("none is needed"));
      } else {
        note(
            tracked,
            harm,
            Optional.empty(),
            "a column can hold fewer values",
            Recovery.by("change the type back"));
      }
    }
  }

  /**
   * Records the removal of a protection. On a copy of a live table, the effect is reported for that
   * live table.
   */
  void unprotected(TrackedObject holder, Attachment attachment) {
    TrackedObject tracked =
        holder.origin.isPresent()
            ? holder
            : holder.copies.keySet().stream()
                .filter(catalog::has)
                .findFirst()
                .map(this::of)
                .orElse(holder);
    if (attachment.protects()) {
      note(
          tracked,
          Effect.Type.PROTECTION_REMOVED,
          Optional.empty(),
          "its "
              + attachment.type().keyword().toLowerCase(Locale.ROOT)
              + " "
              + attachment
              + " comes off"
              + (tracked.equals(holder) ? "" : " its copy " + holder.key),
          Recovery.by("attach it again; what was seen meanwhile stays seen"));
    }
  }

  /** Records that a policy is dropped or edited, which a later statement does not make up for. */
  void unguarded(SchemaObject policy, String how) {
    if (policy.kind().is(Kind.Trait.GUARDS_CONTAINER)) {
      note(
          of(policy.key()),
          Effect.Type.PROTECTION_REMOVED,
          Optional.empty(),
          "the policy " + how,
          Recovery.by("restore the earlier definition; what was seen meanwhile stays seen"));
    }
  }

  /**
   * Records an export. Unlike other effects, this one also applies to a copy that the script made.
   */
  void exported(SchemaObject source, String what) {
    effects.putIfAbsent(
        List.of(Effect.Type.DATA_EXPORTED, source.key()),
        new Effect(
            Effect.Type.DATA_EXPORTED,
            source,
            Optional.empty(),
            what,
            Recovery.by("remove the files; what was read meanwhile stays read"),
            location));
  }

  /** Records the revocation of a grant that the source does not show, but that may exist. */
  void revoked(Grant grant) {
    effects.putIfAbsent(
        List.of(Effect.Type.GRANT_REVOKED, grant),
        new Effect(
            Effect.Type.GRANT_REVOKED,
            grant.asObject(),
            Optional.empty(),
            "it is revoked if it is held, which the source does not show",
            Recovery.by("grant it again"),
            location));
  }

  /**
   * The live tables whose rows a query copies in full, when its outputs go into {@code targets}.
   */
  Map<ObjectKey, CopiedRows> copied(QueryCopy copy, List<Column> targets) {
    TrackedObject source = of(copy.source().key());
    Map<ObjectKey, CopiedRows> rows = new LinkedHashMap<>(source.copies);
    source
        .origin
        .filter(origin -> source.keepsOwnRows)
        .ifPresent(
            origin ->
                rows.put(
                    origin.key(), CopiedRows.in(copy.source(), source.added, live.platform())));
    rows.replaceAll((origin, held) -> held.through(copy.outputs(), targets));
    return rows;
  }

  /** Records an insert. {@code rows} has the live tables whose rows it copies in full. */
  void inserted(ObjectKey table, Map<ObjectKey, CopiedRows> rows) {
    TrackedObject tracked = of(table);
    tracked.empty = false;
    tracked.copies.putAll(rows);
    if (!rows.isEmpty()) {
      uncommitted.add(tracked);
    }
  }

  /**
   * Records that a transaction starts or ends. A rollback may undo any INSERT since the previous
   * call.
   */
  void transaction(boolean rolledBack) {
    if (rolledBack) {
      uncommitted.forEach(tracked -> tracked.copies.clear());
    }
    uncommitted.clear();
  }

  /**
   * Records that a write moves the offset of each stream that it reads, directly or through views.
   *
   * @see <a href="https://docs.snowflake.com/en/user-guide/streams-intro.html">Snowflake:
   *     Introduction to streams</a>
   */
  void consumed(Set<ObjectKey> read) {
    Traverser<ObjectKey> views =
        Traverser.forGraph(
            key ->
                catalog.has(key) && catalog.kindOf(key).is(Kind.Trait.PLAIN_VIEW)
                    ? catalog.get(key).sources()
                    : Set.of());
    if (hasStreams()) {
      for (ObjectKey key : views.breadthFirst(read)) {
        if (catalog.has(key) && catalog.kindOf(key).is(Kind.Trait.HOLDS_CURSOR)) {
          note(
              of(key),
              Effect.Type.CURSOR_LOST,
              Optional.empty(),
              "a write reads the stream, which moves its offset past every unread change",
              Recovery.none("none: an offset cannot be moved back"));
        }
      }
    }
  }

  private boolean hasStreams() {
    return live.platform().kinds().stream().anyMatch(kind -> kind.is(Kind.Trait.HOLDS_CURSOR));
  }

  /** Records that a table is emptied. Whether rows are lost is known only when the script ends. */
  void emptied(ObjectKey table) {
    TrackedObject tracked = of(table);
    tracked.keepsOwnRows = false;
    tracked.copies.clear();
    tracked.empty = true;
    tracked.rewritten = true;
    tracked.changedAt = location;
  }

  /**
   * Records that some of a table's rows or values are lost, in a way that cannot be tracked
   * further.
   */
  void erased(ObjectKey table, Effect.Type type, String how) {
    TrackedObject tracked = of(table);
    tracked.altered = true;
    if (tracked.origin.isEmpty()) {
      tracked.copies.clear();
    }
    note(
        tracked,
        type,
        Optional.empty(),
        how,
        type == Effect.Type.FULL_REFRESH
            ? Recovery.none("none for rows that its source no longer has")
            : tracked.fromVersion());
  }

  /**
   * Records that the streams on a relation, or on a view over it, become stale.
   *
   * @see <a href="https://docs.snowflake.com/en/user-guide/streams-intro.html">Snowflake:
   *     Introduction to streams</a>
   */
  private void markStreamsStale(ObjectKey source, String how) {
    Traverser<ObjectKey> views =
        Traverser.forGraph(
            key ->
                users(key).stream()
                    .filter(user -> isView(user) && !walked.contains(user.key()))
                    .map(SchemaObject::key)
                    .toList());
    if (source.namespace().equals(Namespace.RELATION) && hasStreams()) {
      for (ObjectKey key : views.breadthFirst(source)) {
        walked.add(key);
        users(key).stream()
            .filter(user -> user.kind().is(Kind.Trait.HOLDS_CURSOR))
            .forEach(
                stream ->
                    note(
                        of(stream.key()),
                        Effect.Type.CURSOR_LOST,
                        Optional.empty(),
                        "the stream goes stale because " + source + " " + how,
                        NO_OFFSET));
      }
    }
  }

  /** Records an effect, but only on an object that existed before the script. */
  void note(
      TrackedObject tracked,
      Effect.Type type,
      Optional<ColumnPath> path,
      String what,
      Recovery recovery) {
    tracked.origin.ifPresent(
        object ->
            effects.putIfAbsent(
                List.of(type, object.key(), path),
                new Effect(type, object, path, what, recovery, location)));
  }

  /** Every effect, once the script has ended. */
  public List<Effect> close() {
    for (TrackedObject tracked : List.copyOf(trackedObjects)) {
      location = tracked.changedAt;
      tracked
          .origin
          .filter(
              origin ->
                  (losesPartial || !origin.isPartial())
                      && (tracked.dropped || !BackupNames.isReserved(origin.key())))
          .ifPresent(
              origin -> {
                recordLosses(tracked, origin);
                if (!tracked.dropped) {
                  noteReassignedColumns(tracked);
                  history.kept(
                      tracked,
                      origin,
                      catalog.get(tracked.key),
                      referee.retention(catalog.get(tracked.key), this));
                }
              });
    }
    return List.copyOf(effects.values());
  }

  private void noteReassignedColumns(TrackedObject tracked) {
    Map<ColumnPath, Location> renamedAt = new HashMap<>();
    tracked
        .renamed
        .values()
        .forEach(
            rename ->
                renamedAt.merge(
                    rename.first(),
                    rename.location(),
                    BinaryOperator.minBy(Comparator.comparing(Location::line))));
    for (ColumnPath path : tracked.reassigned(catalog.get(tracked.key), live.platform())) {
      reassigned.put(tracked.key, path);
      Location rename = renamedAt.get(TrackedObject.keyOf(path, live.platform()));
      if (rename != null) {
        location = rename;
        note(
            tracked,
            Effect.Type.RENAMED,
            Optional.of(path),
            "it gets another name, and its old one stands for another column",
            Recovery.by("rename the columns back"));
      }
    }
  }

  /**
   * The names that stand for another column or table, once the script has {@linkplain #close
   * ended}.
   */
  public Map<ObjectKey, Set<ColumnPath>> reassigned() {
    return Multimaps.asMap(reassigned);
  }

  /**
   * Records what a live object lost, by comparing it with the object that has its name when the
   * script ends.
   */
  private void recordLosses(TrackedObject tracked, SchemaObject origin) {
    Kind kind = origin.kind();
    String noun = "the " + kind.keyword().toLowerCase(Locale.ROOT);
    // Its readers go on using its first name, even if its container has another now.
    ObjectKey name =
        Stream.of(origin.key(), tracked.home)
            .filter(
                key -> catalog.find(key).filter(object -> !RenameAliases.isOne(object)).isPresent())
            .findFirst()
            .orElse(tracked.known);
    Optional<TrackedObject> successor =
        catalog
            .find(name)
            .filter(object -> object.kind().equals(kind))
            .map(object -> of(object.key()));
    Recovery recovery =
        tracked.dropped
            ? tracked.fromDrop()
            : successor.equals(Optional.of(tracked))
                ? tracked.fromVersion()
                : Recovery.by("the old table is kept as " + tracked.key);
    Effect.Type dropping =
        kind.is(Kind.Trait.HOLDS_CURSOR)
            ? Effect.Type.CURSOR_LOST
            : kind.is(Kind.Trait.TABLE_LIKE)
                ? Effect.Type.TABLE_DROPPED
                : Effect.Type.OBJECT_DROPPED;
    if (successor.isEmpty()) {
      if (tracked.dropped || BackupNames.isReserved(tracked.key)) {
        note(tracked, dropping, Optional.empty(), noun + " is dropped", recovery);
      }
    } else if (!tracked.retention.precious()) {
      if (tracked.dropped && kind.is(Kind.Trait.MATERIALIZED)) {
        note(
            tracked,
            Effect.Type.DATA_REWRITTEN,
            Optional.empty(),
            noun + " is computed again in full",
            recovery);
      }
    } else if (!kind.is(Kind.Trait.HOLDS_DATA)) {
      if (tracked.dropped) {
        note(
            tracked,
            dropping == Effect.Type.OBJECT_DROPPED ? Effect.Type.STATE_LOST : dropping,
            Optional.empty(),
            noun + " is replaced",
            recovery);
      }
    } else if (tracked.rewritten || !successor.get().equals(tracked)) {
      CopiedRows rows = successor.get().copies.get(origin.key());
      boolean copied = rows != null && rows.areWholeIn(catalog.get(successor.get().key), types);
      if (rows != null && copied) {
        for (Column column : rows.computedIn(catalog.get(successor.get().key))) {
          note(
              tracked,
              Effect.Type.TYPE_NARROWED,
              Optional.of(ColumnPath.of(column.name())),
              "an expression replaces every value",
              recovery);
        }
      }
      if (rows == null && !tracked.dropped && !successor.get().equals(tracked)) {
        reassigned.put(name, ColumnPath.ROOT);
      }
      note(
          tracked,
          copied
              ? Effect.Type.TABLE_REBUILT
              : tracked.dropped ? Effect.Type.TABLE_DROPPED : Effect.Type.ROWS_DELETED,
          Optional.empty(),
          copied
              ? noun + " is recreated from its own rows"
              : noun + " is emptied, or replaced by one that lacks some of its rows or values",
          recovery);
    }
  }

  /**
   * For each key, the live name of the object that a statement renamed to it. A rebuilt table takes
   * its place.
   */
  public Map<ObjectKey, ObjectName> formerNames() {
    Map<ObjectKey, ObjectName> names = new HashMap<>();
    trackedObjects.stream()
        .filter(tracked -> tracked.origin.isPresent() && !tracked.home.equals(tracked.known))
        .forEach(tracked -> names.put(tracked.known, tracked.home.name()));
    return names;
  }

  @Override
  public Optional<SchemaObject> find(ObjectKey key) {
    return catalog.find(key);
  }

  @Override
  public List<SchemaObject> users(ObjectKey key) {
    ObjectKey named = key.withoutSignature();
    return catalog.linkedTo(named).stream()
        .filter(object -> object.references().contains(named))
        .toList();
  }

  @Override
  public List<SchemaObject> overloads(ObjectKey key) {
    return List.copyOf(catalog.linkedTo(ReferenceIndex.overloads(key)));
  }

  @Override
  public List<SchemaObject> overloads(ObjectKey key, Index index, Set<?> values) {
    return indexes.find(ReferenceIndex.overloads(key), () -> overloads(key), index, values);
  }

  @Override
  public List<Grant> grants(ObjectKey key) {
    return grants.on(key);
  }

  @Override
  public List<SchemaObject> contents(ObjectKey container) {
    return catalog.contents(container);
  }

  @Override
  public List<SchemaObject> contents(ObjectKey container, Index index, Set<?> values) {
    return indexes.find(container, () -> contents(container), index, values);
  }

  @Override
  public List<SchemaObject> withConstraint(ObjectName name) {
    ObjectKey key = ReferenceIndex.constraint(name);
    return catalog.linkedTo(key).stream()
        .filter(table -> ReferenceIndex.of(table).anyMatch(key::equals))
        .toList();
  }

  @Override
  public Optional<SchemaObject> atStart(ObjectKey key) {
    return current.containsKey(key) ? of(key).origin : live.find(key);
  }

  @Override
  public Optional<SchemaObject> nearest(Search search, List<ObjectKey> starts) {
    return searches.nearest(search, starts);
  }

  @Override
  public boolean isEmpty(ObjectKey table) {
    return current.containsKey(table) && of(table).empty;
  }
}
