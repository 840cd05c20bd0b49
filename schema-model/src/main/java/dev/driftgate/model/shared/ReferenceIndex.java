package dev.driftgate.model.shared;

import static java.util.function.Predicate.not;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the objects and grants of a model that refer to an object or lie in it. What lies in an
 * object is a run of the model's sorted lists, so only references need an index. Thread-safe.
 */
public final class ReferenceIndex {
  private final SchemaModel model;
  private final Supplier<ListMultimap<ObjectKey, SchemaObject>> referrers =
      Suppliers.memoize(this::indexReferrers);
  private final Map<ObjectKey, List<SchemaObject>> withContents = new ConcurrentHashMap<>();
  private final Supplier<Set<ObjectKey>> granteeLinks = Suppliers.memoize(this::findGranteeLinks);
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
    List<ObjectKey> links = new ArrayList<>();
    for (ObjectKey key : List.of(grant.on(), grant.grantee())) {
      links.add(key);
      links.addAll(key.containers());
    }
    return ImmutableSet.copyOf(links).stream();
  }

  /** The objects that have this key among {@linkplain #of(SchemaObject) their links}. */
  public List<SchemaObject> objects(ObjectKey key) {
    return holdsAnything(key)
        ? withContents.computeIfAbsent(
            key,
            container ->
                Stream.concat(contents(container), referrers.get().get(container).stream())
                    .distinct()
                    .sorted(Comparator.comparing(SchemaObject::key))
                    .toList())
        : referrers.get().get(key);
  }

  /** The grants that have this key among {@linkplain #of(Grant) their links}. */
  public List<Grant> grants(ObjectKey key) {
    return key.namespace().depth() < 3 || granteeLinks.get().contains(key)
        ? grants.get().get(key)
        : under(key.name(), model.grants(), Grant::on)
            .filter(grant -> grant.on().equals(key) || grant.on().containers().contains(key))
            .toList();
  }

  /** A dialect's own immutable index of the model, which is built once. */
  public <T> T index(Class<T> type, Function<SchemaModel, T> builder) {
    return type.cast(others.computeIfAbsent(type, any -> builder.apply(model)));
  }

  /** Whether the model has any object in this container, declared or not. */
  public boolean holdsAnything(ObjectKey container) {
    return contents(container).findAny().isPresent();
  }

  private Stream<SchemaObject> contents(ObjectKey container) {
    return !container.namespace().isContainer() && !container.namespace().equals(Namespace.RELATION)
        ? Stream.empty()
        : under(container.name(), model.objects(), SchemaObject::key)
            .filter(object -> object.key().containers().contains(container));
  }

  /** The items, sorted by key, whose names are this one or start with its parts. */
  private static <T> Stream<T> under(
      ObjectName name, List<T> sorted, Function<T, ObjectKey> keyOf) {
    List<ObjectName> names = Lists.transform(sorted, item -> keyOf.apply(item).name());
    int first =
        -1
            - Collections.binarySearch(
                names, name, (its, wanted) -> its.compareTo(wanted) < 0 ? -1 : 1);
    return IntStream.range(first, sorted.size())
        .takeWhile(i -> Collections.indexOfSubList(names.get(i).parts(), name.parts()) == 0)
        .mapToObj(sorted::get);
  }

  private Set<ObjectKey> findGranteeLinks() {
    Set<ObjectKey> links = new HashSet<>();
    for (Grant grant : model.grants()) {
      if (links.add(grant.grantee())) {
        links.addAll(grant.grantee().containers());
      }
    }
    return links;
  }

  private ListMultimap<ObjectKey, SchemaObject> indexReferrers() {
    return model.objects().stream()
        .filter(object -> !object.isPlain() || !object.key().signature().isEmpty())
        .flatMap(
            object ->
                of(object)
                    .filter(not(object.key().containers()::contains))
                    .map(key -> Map.entry(key, object)))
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
