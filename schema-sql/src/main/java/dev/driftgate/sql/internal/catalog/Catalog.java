package dev.driftgate.sql.internal.catalog;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Platform;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ReferenceIndex;
import dev.driftgate.model.shared.RenamePropagation;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.shared.rename.RenameHints;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects defined so far, indexed so that no statement has to scan them all. */
public final class Catalog {
  /**
   * A wide table is split into a {@link WideTable} only after this many edits, which cost as much.
   */
  private static final int EDITED = 10;

  private final Platform platform;
  private final Map<ObjectKey, SchemaObject> objects = new LinkedHashMap<>();

  /**
   * For each relation or container, the objects that refer to it or lie in it. May hold stale
   * entries.
   */
  private final Supplier<SetMultimap<ObjectKey, ObjectKey>> index =
      Suppliers.memoize(this::buildIndex);

  /** Is notified just before each change to an object. */
  public interface Listener {
    default void putting(SchemaObject object) {}

    default void dropping(SchemaObject object) {}

    /** {@code carried} is true if the object moves only because its container is renamed. */
    default void moving(ObjectKey from, ObjectKey to, boolean carried) {}

    default void swapping(ObjectKey one, ObjectKey other) {}
  }

  /**
   * The tables that are held as a {@link WideTable}. Their values in {@link #objects} are out of
   * date.
   */
  private final Map<ObjectKey, WideTable> wideTables = new HashMap<>();

  private final Multiset<ObjectKey> columnEdits = HashMultiset.create();

  /** The part of a wide table that the current statement edits, in place of the whole. */
  private WideTable.@Nullable Part part;

  private boolean editing;

  private final GrantLog log = new GrantLog();
  private GrantCommands grants = log;
  private Listener listener = new Listener() {};

  /** The underlying model, if this catalog holds only the changes to one. */
  private Optional<SchemaModel> base = Optional.empty();

  /** The catalog of which this one is a {@link #scratch} copy. */
  private Optional<Catalog> source = Optional.empty();

  private final Set<ObjectKey> removed = new HashSet<>();

  /** The tables whose users have all been copied from the {@link #base}. */
  private final Set<ObjectKey> usersTouched = new HashSet<>();

  private Optional<Map.Entry<ColumnPath, String>> lastColumnRename = Optional.empty();

  private boolean remembersRenames;

  private boolean indexed;
  private Set<ObjectKey> newKeys = new HashSet<>();

  public Catalog(Platform platform) {
    this.platform = platform;
  }

  public static Catalog over(SchemaModel base) {
    Catalog catalog = new Catalog(base.platform());
    catalog.base = Optional.of(base);
    return catalog;
  }

  /** A catalog in which to try edits on a copy of one object. */
  public Catalog scratch(ObjectKey key) {
    Catalog scratch = new Catalog(platform);
    scratch.source = Optional.of(this);
    scratch.put(get(key));
    return scratch;
  }

  /** As {@link #find}, except that a {@link #scratch} catalog also sees its source's objects. */
  public Optional<SchemaObject> lookUp(ObjectKey key) {
    return find(key).or(() -> source.flatMap(whole -> whole.find(key)));
  }

  public void watch(GrantCommands replayed, Listener watcher) {
    grants = replayed;
    listener = watcher;
  }

  public GrantCommands grants() {
    return grants;
  }

  public GrantLog log() {
    return log;
  }

  public boolean coversOnlySomeSchemas() {
    return base.flatMap(model -> model.coverage().schemas()).isPresent();
  }

  /** The keys at which this catalog differs from its base. */
  public Set<ObjectKey> touched() {
    return ImmutableSet.copyOf(Sets.union(objects.keySet(), removed));
  }

  /** Whether the object was dropped or renamed, and nothing has its name now. */
  public boolean isRemoved(ObjectKey key) {
    return removed.contains(key);
  }

  public Optional<Map.Entry<ColumnPath, String>> lastColumnRename() {
    return lastColumnRename;
  }

  public Optional<SchemaObject> find(ObjectKey key) {
    WideTable wide = wideTables.get(key);
    if (wide != null) {
      return Optional.of(part != null && part.now.key().equals(key) ? part.now : wide.whole());
    }
    SchemaObject own = objects.get(key);
    return own != null || base.isEmpty() || removed.contains(key)
        ? Optional.ofNullable(own)
        : base.get().find(key).map(Catalog::bare);
  }

  /**
   * Removes rename hints and masked values. A later statement may reuse a placeholder's name for
   * another value.
   */
  private static SchemaObject bare(SchemaObject object) {
    return RenameHints.without(
        object.maskedValues().isEmpty()
            ? object
            : object.toBuilder().maskedValues(Map.of()).build());
  }

  public Platform platform() {
    return platform;
  }

  public Collection<SchemaObject> objects() {
    return wideTables.isEmpty()
        ? objects.values()
        : objects.keySet().stream().map(this::get).toList();
  }

  public boolean has(ObjectKey key) {
    return objects.containsKey(key)
        || (base.isPresent() && !removed.contains(key) && base.get().find(key).isPresent());
  }

  /** The object's kind. Unlike {@link #get}, this never reassembles a wide table. */
  public Kind kindOf(ObjectKey key) {
    return (objects.containsKey(key) ? objects.get(key) : get(key)).kind();
  }

  /** The table, if it has a seed. Any other wide table is not reassembled. */
  public Optional<SchemaObject> seeded(ObjectKey key) {
    return (objects.containsKey(key) ? Optional.of(objects.get(key)) : find(key))
        .filter(table -> table.seed().isPresent())
        .flatMap(table -> find(key));
  }

  public SchemaObject get(ObjectKey key) {
    return find(key).orElseThrow();
  }

  public void put(SchemaObject object) {
    listener.putting(object);
    if (part != null && part.now.key().equals(object.key())) {
      part.now = object;
    } else {
      wideTables.remove(object.key());
    }
    removed.remove(object.key());
    if (objects.put(object.key(), object) == null) {
      newKeys.add(object.key());
    }
    if (indexed) {
      addTo(index.get(), object);
    }
  }

  /**
   * Runs an edit on some columns. During the edit, a wide table has only the columns that the
   * statement can affect.
   */
  public void narrowed(ObjectKey key, Parser statement, Set<ColumnPath> altered, Runnable edit) {
    if (editing) {
      edit.run();
      return;
    }

    if (!wideTables.containsKey(key)
        && WideTable.isWorthSplitting(get(key))
        && columnEdits.add(key, 1) >= EDITED) {
      columnEdits.setCount(key, 0);
      // The index must have seen the whole table.
      addTo(index.get(), get(key));
      wideTables.put(key, new WideTable(get(key), statement.fragments()));
    }
    WideTable wide = wideTables.get(key);
    WideTable.Part opened = wide == null ? null : wide.new Part(statement, altered);
    part = opened;
    editing = true;
    try {
      edit.run();
    } finally {
      part = null;
      editing = false;
      if (opened != null) {
        opened.close();
      }
    }
  }

  /** The keys that came into use since the last call. */
  public Set<ObjectKey> takeNewKeys() {
    Set<ObjectKey> taken = newKeys;
    newKeys = new HashSet<>();
    return taken;
  }

  /** Removes a definition, and leaves whatever refers to it. */
  public void forget(ObjectKey key) {
    objects.remove(key);
    columnEdits.setCount(key, 0);
    wideTables.remove(key);
    removed.add(key);
  }

  private SetMultimap<ObjectKey, ObjectKey> buildIndex() {
    SetMultimap<ObjectKey, ObjectKey> built = LinkedHashMultimap.create();
    objects.values().forEach(object -> addTo(built, object));
    indexed = true;
    return built;
  }

  private static void addTo(SetMultimap<ObjectKey, ObjectKey> index, SchemaObject object) {
    ReferenceIndex.of(object).forEach(key -> index.put(key, object.key()));
    for (Constraint constraint : object.constraints()) {
      constraint.parent().ifPresent(parent -> index.put(foreignKeysTo(parent), object.key()));
    }
  }

  /** The link, in this catalog's own index, of the tables whose foreign keys point at a table. */
  private static ObjectKey foreignKeysTo(ObjectName table) {
    return new ObjectKey(Namespace.RELATION, table, "(foreign keys)");
  }

  /** The objects that point at a relation, or lie in a container. */
  public List<SchemaObject> linkedTo(ObjectKey key) {
    return Stream.concat(
            base.stream()
                .flatMap(model -> model.links().objects(key).stream())
                .map(SchemaObject::key),
            index.get().get(key).stream())
        .distinct()
        .flatMap(linked -> find(linked).stream())
        .toList();
  }

  /** Whether this catalog itself, apart from its base, has put anything in a container. */
  public boolean hasContents(ObjectKey container) {
    return index.get().get(container).stream()
        .anyMatch(key -> has(key) && key.containers().contains(container));
  }

  /** An object, and the objects of this kind that refer to it, directly or not. */
  public List<ObjectKey> withFollowers(Kind kind, ObjectKey key) {
    Traverser<ObjectKey> followers =
        Traverser.forGraph(
            leader ->
                linkedTo(leader).stream()
                    .filter(
                        object ->
                            object.kind().equals(kind) && object.references().contains(leader))
                    .map(SchemaObject::key)
                    .toList());
    return ImmutableList.copyOf(followers.breadthFirst(key));
  }

  public List<SchemaObject> contents(ObjectKey container) {
    return linkedTo(container).stream()
        .filter(object -> object.key().containers().contains(container))
        .toList();
  }

  /** The objects that are dropped and renamed with this one. */
  private List<SchemaObject> carriedBy(ObjectKey key) {
    return key.namespace().isContainer() || key.namespace().equals(Namespace.RELATION)
        ? contents(key)
        : List.of();
  }

  /** The name of an object in a container, after the container is renamed to {@code newName}. */
  static ObjectName moved(ObjectName name, ObjectKey container, ObjectName newName) {
    return new ObjectName(
        ImmutableList.copyOf(
            Iterables.concat(
                newName.parts(),
                name.parts().subList(container.name().parts().size(), name.parts().size()))));
  }

  /** Edits an object. Dropping a key also drops the foreign keys that point at it. */
  public void edit(ObjectKey key, UnaryOperator<SchemaObject> edit) {
    SchemaObject before = get(key);
    SchemaObject after = edit.apply(before);
    put(after);
    for (Constraint gone : before.constraints()) {
      if (gone.isKey()
          && after.constraints().stream()
              .noneMatch(kept -> kept.isKey() && kept.columns().equals(gone.columns()))) {
        unlink(key, constraint -> constraint.pointsAt(key.name(), gone));
      }
    }
  }

  public void renameColumn(ObjectKey table, ColumnPath path, String newName) {
    lastColumnRename = Optional.of(Map.entry(path, newName));
    SchemaObject renamed = RenamePropagation.column(platform, get(table), path, newName);
    put(
        remembersRenames && !path.isNested()
            ? renamed.toBuilder()
                .columns(
                    Lists.transform(
                        renamed.columns(),
                        column ->
                            column.name().equals(newName)
                                ? column.toBuilder().renamedFrom(path.simple()).build()
                                : column))
                .build()
            : renamed);
    Map<String, String> newNames =
        path.isNested() ? Map.of() : Map.of(platform.columnKey(path.column()), newName);
    // Every user counts as touched, but only one with a foreign key can change.
    for (SchemaObject user :
        linkedTo(usersTouched.add(table) ? table : foreignKeysTo(table.name()))) {
      if (!user.constraints().isEmpty() || !objects.containsKey(user.key())) {
        put(RenamePropagation.parentColumns(platform, user, table.name(), newNames));
      }
    }
  }

  /** Drops an object, with its contents and the foreign keys that point at it. */
  public void drop(ObjectKey key) {
    find(key).ifPresent(listener::dropping);
    // Drop the contents first, while they can still inherit settings from their container.
    for (SchemaObject content : carriedBy(key)) {
      if (has(content.key())) {
        drop(content.key());
      }
    }
    forget(key);
    grants.dropped(key);
    if (key.namespace().equals(Namespace.RELATION)) {
      unlink(key, constraint -> constraint.parent().equals(Optional.of(key.name())));
    }
  }

  private void unlink(ObjectKey parent, Predicate<Constraint> gone) {
    for (SchemaObject child : linkedTo(parent)) {
      if (child.constraints().stream().anyMatch(gone)) {
        put(
            child.toBuilder()
                .constraints(child.constraints().stream().filter(gone.negate()).toList())
                .build());
      }
    }
  }

  /**
   * Renames an object. Its contents, grants, foreign keys and streams follow it; queries do not.
   */
  public void rename(ObjectKey key, ObjectName newName, Location location) {
    rename(key, newName, location, false);
  }

  private void rename(ObjectKey key, ObjectName newName, Location location, boolean carried) {
    ObjectKey target = key.withName(newName);
    if (has(target)) {
      throw duplicate(get(target), location);
    }
    listener.moving(key, target, carried);
    Optional<SchemaObject> object = find(key);
    forget(key);
    removed.remove(target);
    object.ifPresent(found -> put(found.toBuilder().name(newName).build()));
    grants.renamed(key, target);
    for (SchemaObject content : carriedBy(key)) {
      if (has(content.key())) {
        rename(content.key(), moved(content.name(), key, newName), location, true);
      }
    }
    ObjectKey named = key.withoutSignature();
    for (SchemaObject referrer :
        Iterables.concat(
            linkedTo(named), has(target) ? List.of(get(target)) : List.<SchemaObject>of())) {
      put(
          RenamePropagation.references(
              get(referrer.key()), other -> other.equals(named) ? target : other));
    }
  }

  /** Exchanges two containers, with all that is in them. */
  public void swapContainers(ObjectKey one, ObjectKey other, Location location) {
    if (one.equals(other)
        || !Stream.of(one, other).allMatch(key -> has(key) || !contents(key).isEmpty())) {
      throw new Unreadable(
          "it is swapped with " + other + ", and only one of them is known; declare both");
    }
    ObjectKey temporaryKey = temporaryKey(one, other);
    rename(one, temporaryKey.name(), location);
    rename(other, one.name(), location);
    rename(temporaryKey, other.name(), location);
  }

  /** Exchanges two relations, with their grants. References to them keep their names. */
  public void swap(ObjectKey one, ObjectKey other) {
    listener.swapping(one, other);
    ObjectKey temporaryKey = temporaryKey(one, other);
    grants.renamed(one, temporaryKey);
    grants.renamed(other, one);
    grants.renamed(temporaryKey, other);
    SchemaObject first = get(one);
    put(get(other).toBuilder().name(one.name()).build());
    put(first.toBuilder().name(other.name()).build());
  }

  public static SchemaException duplicate(SchemaObject first, Location second) {
    return new SchemaException(
        Problem.Code.DUPLICATE_OBJECT,
        second,
        first.name() + " is already defined differently at " + first.location(),
        "remove one of the two, or give them different names or schemas");
  }

  /** An unused temporary name for a swap. */
  private static ObjectKey temporaryKey(ObjectKey one, ObjectKey other) {
    return one.withName(one.name().sibling(one.name().simple() + "\n" + other.name().simple()));
  }

  /** Whether a rename leaves the old name as a hint, as it does while migrations are replayed. */
  public boolean remembersRenames() {
    return remembersRenames;
  }

  public void rememberRenames(boolean remember) {
    remembersRenames = remember;
  }
}
