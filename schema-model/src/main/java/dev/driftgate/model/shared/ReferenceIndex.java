package dev.driftgate.model.shared;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the objects and grants of a model that refer to an object or lie in it, without a scan.
 * Immutable.
 */
public final class ReferenceIndex {
  private final SchemaModel model;
  private final Supplier<ListMultimap<ObjectKey, SchemaObject>> objects =
      Suppliers.memoize(this::indexObjects);
  private final Supplier<ListMultimap<ObjectKey, Grant>> grants =
      Suppliers.memoize(this::indexGrants);

  private final Map<Class<?>, Object> others = new ConcurrentHashMap<>();

  public ReferenceIndex(SchemaModel model) {
    this.model = model;
  }

  /**
   * The links that an object is indexed under: its references, its containers, its {@linkplain
   * #constraint named keys}, and for an overload the name that it shares.
   */
  public static Stream<ObjectKey> of(SchemaObject object) {
    ObjectKey key = object.key();
    return Streams.concat(
            object.references().stream(),
            key.containers().stream(),
            object.constraints().stream()
                .filter(each -> each.condition().isEmpty())
                .flatMap(each -> each.name().stream())
                .filter(name -> !name.isEmpty())
                .map(name -> constraint(key.name().sibling(name))),
            key.signature().isEmpty()
                ? Stream.<ObjectKey>empty()
                : Stream.of(key.withoutSignature(), overloads(key)))
        .distinct();
  }

  /** The link that all overloads of a name have. Objects that only refer to them do not have it. */
  public static ObjectKey overloads(ObjectKey key) {
    return new ObjectKey(key.namespace(), key.name(), "(*)");
  }

  /** The link of a primary, unique or foreign key that has this name in its table's schema. */
  public static ObjectKey constraint(ObjectName name) {
    return new ObjectKey(new Namespace("CONSTRAINT", 3), name);
  }

  /** The links that a grant is indexed under: its object, its grantee, and their containers. */
  public static Stream<ObjectKey> of(Grant grant) {
    return Stream.of(grant.on(), grant.grantee())
        .flatMap(key -> Stream.concat(Stream.of(key), key.containers().stream()))
        .distinct();
  }

  /** The objects that have this key among {@linkplain #of(SchemaObject) their links}. */
  public List<SchemaObject> objects(ObjectKey key) {
    return objects.get().get(key);
  }

  /** The grants that have this key among {@linkplain #of(Grant) their links}. */
  public List<Grant> grants(ObjectKey key) {
    return grants.get().get(key);
  }

  /** A dialect's own immutable index of the model, which is built once. */
  public <T> T index(Class<T> type, Function<SchemaModel, T> builder) {
    return type.cast(others.computeIfAbsent(type, any -> builder.apply(model)));
  }

  /** Whether the model has any object in this container, declared or not. */
  public boolean holdsAnything(ObjectKey container) {
    return objects(container).stream()
        .anyMatch(object -> object.key().containers().contains(container));
  }

  private ListMultimap<ObjectKey, SchemaObject> indexObjects() {
    return model.objects().stream()
        .flatMap(object -> of(object).map(key -> Map.entry(key, object)))
        .collect(
            ImmutableListMultimap.toImmutableListMultimap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private ListMultimap<ObjectKey, Grant> indexGrants() {
    return model.grants().stream()
        .flatMap(grant -> of(grant).map(key -> Map.entry(key, grant)))
        .collect(
            ImmutableListMultimap.toImmutableListMultimap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
