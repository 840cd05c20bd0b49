package dev.driftgate.sql.internal.replay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.Provenance;
import dev.driftgate.model.shared.SkippedWrite;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.ColumnCommand;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.internal.read.CreateReader;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds the objects that migrations rely on and that their source lacks. These are taken to predate
 * the first migration. Each gets a partial definition, with only the columns that statements name.
 */
public final class AssumedObjects {
  /** Stands for the columns that no statement names, so that none is the last. */
  private static final String OTHERS = "(other columns)";

  private final SchemaModel live;
  private final Catalog catalog;

  /** The objects that earlier statements used, or changed in a way that was not read. */
  private final Set<ObjectKey> used;

  private final Set<String> unreadTables;
  private final Map<ObjectKey, SchemaObject> found = new LinkedHashMap<>();

  /** The objects that only a DROP IF EXISTS speaks of. */
  private final Set<ObjectKey> precautions = new HashSet<>();

  /** The first key of each assumed object, by the key that it has now. */
  private final Map<ObjectKey, ObjectKey> origins = new HashMap<>();

  AssumedObjects(SchemaModel live, Catalog catalog) {
    this.live = live;
    this.catalog = catalog;
    used =
        Stream.concat(
                live.skipped().stream()
                    .flatMap(skipped -> skipped.write().stream())
                    .filter(write -> write.sort() == SkippedWrite.Sort.ADDS)
                    .flatMap(write -> write.written().stream()),
                live.gaps().stream().flatMap(gap -> gap.key().stream()))
            .collect(toCollection(HashSet::new));
    unreadTables = live.provenance().map(Provenance::unreadTables).orElse(Set.of());
  }

  /** The assumed objects, as they were before the script. */
  public Collection<SchemaObject> all() {
    return found.values();
  }

  /** Notes relations that a statement reads or fills, and so are there. */
  void uses(Collection<ObjectKey> relations) {
    used.addAll(relations);
  }

  /** Notes what a command needs, before it runs. */
  void before(Command command) {
    ObjectKey key = command.subject();
    if (assume(key, command.kind(), command.location())
        && command.verb() == Command.Verb.DROP
        && command.optional()
        && !isHeardOf(key)) {
      precautions.add(key);
    }
    if (command.verb() == Command.Verb.SWAP) {
      assume(command.needs(), command.kind(), command.location());
    }
    if (command.action() instanceof ColumnCommand columns && origins.containsKey(key)) {
      needColumn(key, OTHERS);
      columns.altered().forEach(path -> needColumn(key, path.column()));
    }
  }

  /** Notes that a command has renamed or dropped its object. */
  void after(Command command, Set<ObjectKey> newKeys) {
    ObjectKey origin = catalog.has(command.subject()) ? null : origins.remove(command.subject());
    if (origin != null && command.verb() == Command.Verb.RENAME) {
      newKeys.forEach(key -> origins.put(key, origin));
    }
  }

  /**
   * Notes a CREATE. One that replaces, or follows a DROP IF EXISTS, is how many teams write a new
   * table, so it counts as replacing only what something else speaks of.
   */
  void creating(SchemaObject object, CreateReader.Mode mode) {
    ObjectKey key = object.key();
    if (key.namespace().equals(Namespace.RELATION)) {
      uses(object.sources());
    }
    if (precautions.remove(key)) {
      found.remove(key);
    }
    if (mode != CreateReader.Mode.PLAIN
        && object.kind().is(Kind.Trait.HOLDS_DATA)
        && isHeardOf(key)) {
      assume(key, object.kind(), object.location());
    }
  }

  /** Whether an earlier statement needed the object. A routine may name what comes only later. */
  private boolean isHeardOf(ObjectKey key) {
    return live.links().objects(key).stream()
            .anyMatch(user -> user.key().namespace().equals(Namespace.RELATION))
        || !live.links().grants(key).isEmpty()
        || Stream.concat(
                Stream.of(key), key.containers().stream().filter(each -> live.find(each).isEmpty()))
            .anyMatch(used::contains)
        || unreadTables.contains(key.name().simple().toUpperCase(Locale.ROOT));
  }

  /** Adds the object unless it is there, or the script has dropped it. */
  boolean assume(ObjectKey key, Kind kind, Location location) {
    if (catalog.has(key)
        || Stream.concat(Stream.of(key), key.containers().stream()).anyMatch(catalog::isRemoved)) {
      return false;
    }
    SchemaObject object = SchemaObject.builder(kind, key).partial(true).location(location).build();

    found.put(key, object);
    origins.put(key, key);
    catalog.put(object);
    return true;
  }

  private void needColumn(ObjectKey key, String name) {
    UnaryOperator<String> spelling = live.platform()::columnKey;
    Predicate<SchemaObject> lacks =
        table ->
            table.columns().stream()
                .noneMatch(column -> spelling.apply(column.name()).equals(spelling.apply(name)));
    UnaryOperator<SchemaObject> adding =
        table -> table.toBuilder().column(Column.builder(name).build()).build();
    SchemaObject first = requireNonNull(found.get(origins.get(key)));
    if (lacks.test(catalog.get(key)) && lacks.test(first)) {
      found.put(first.key(), adding.apply(first));
      catalog.put(adding.apply(catalog.get(key)));
    }
  }
}
