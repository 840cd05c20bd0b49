package dev.driftgate.sql.replay;

import dev.driftgate.model.Attribute;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The state that a replay has reached, before the current statement. */
public interface Warehouse {
  /** The object that has this key now. */
  Optional<SchemaObject> find(ObjectKey key);

  /** The objects that point at this one. */
  List<SchemaObject> users(ObjectKey key);

  /** The functions or procedures that have this key's name, whatever their arguments. */
  List<SchemaObject> overloads(ObjectKey key);

  /** The {@link #overloads} that an index lists under any of the values. */
  default List<SchemaObject> overloads(ObjectKey key, Index index, Set<?> values) {
    return overloads(key).stream().filter(object -> index.lists(object, values)).toList();
  }

  /** The grants on an object that the source shows, or that the script has given. */
  List<Grant> grants(ObjectKey key);

  /** The objects in a container, at any depth. */
  List<SchemaObject> contents(ObjectKey container);

  /** The {@link #contents} that an index lists under any of the values. */
  default List<SchemaObject> contents(ObjectKey container, Index index, Set<?> values) {
    return contents(container).stream().filter(object -> index.lists(object, values)).toList();
  }

  /** Finds objects without a scan. Use equal instances throughout, since each is built once. */
  @FunctionalInterface
  interface Index {
    /** The values under which an object is listed. They may depend on that object alone. */
    Set<?> values(SchemaObject object);

    /** Whether an object is listed under any of the wanted values. */
    default boolean lists(SchemaObject object, Set<?> wanted) {
      return !Collections.disjoint(values(object), wanted);
    }
  }

  /** The object that has this key now, as it was before the script; empty if the script made it. */
  Optional<SchemaObject> atStart(ObjectKey key);

  /** The tables that have a key of this name, which is qualified by their schema. */
  List<SchemaObject> withConstraint(ObjectName name);

  /**
   * A search along references. Use one instance throughout, since its results are remembered.
   *
   * @param next the keys to visit after an object
   */
  record Search(Function<SchemaObject, Stream<ObjectKey>> next, Predicate<SchemaObject> wanted) {}

  /** The nearest object that a search finds, at these keys or beyond them. */
  Optional<SchemaObject> nearest(Search search, List<ObjectKey> starts);

  /** Whether a table is known to have no rows. */
  boolean isEmpty(ObjectKey table);

  /** An attribute as the object declares it, or else the nearest of its containers. */
  default <T> Optional<T> inherited(SchemaObject object, Attribute<T> attribute) {
    Optional<T> value = object.declared(attribute);
    for (ObjectKey container : object.key().containers()) {
      value = value.or(() -> find(container).flatMap(found -> found.declared(attribute)));
    }
    return value;
  }
}
