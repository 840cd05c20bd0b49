package dev.driftgate.lineage.internal.graph;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.driftgate.lineage.Lineage;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.SourceColumn;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Consumers;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.shared.query.MentionFinder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds who reads an object or column. Readers are indexed by the words in their names and code,
 * and only those that may matter are parsed, once. Not thread-safe.
 */
public final class ConsumerGraph {

  private static final QueryLineage NOTHING =
      new QueryLineage(
          List.of(),
          List.of(),
          List.of(),
          false,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          Optional.empty());

  final List<SchemaModel> models;
  public final Platform platform;
  public final QueryLanguage language;
  final Consumers consumers;
  private final Collection<SchemaObject> definitions;
  private final Map<ObjectKey, ConsumerNode> ofObjects = new HashMap<>();
  private final List<ConsumerNode> outside;

  private final Function<ObjectKey, Optional<SchemaObject>> objects;
  private final Lineage lineage;
  private final Supplier<List<Gap>> gaps = Suppliers.memoize(this::findGaps);
  private final Supplier<SetMultimap<ObjectKey, ConsumerNode>> byKey =
      Suppliers.memoize(this::indexKeys);
  private final Map<ObjectName, ConsumerNode> built = new LinkedHashMap<>();
  private final RelationNames relations;
  private final SetMultimap<String, ConsumerNode> unlinked = LinkedHashMultimap.create();
  private final Set<ConsumerNode> linked = new HashSet<>();
  private final SetMultimap<ObjectKey, ConsumerNode> readers = LinkedHashMultimap.create();
  private final SetMultimap<ObjectName, ConsumerNode> callers = LinkedHashMultimap.create();
  private final Map<ConsumerNode, QueryLineage> traced = new HashMap<>();
  private final Map<ConsumerNode, Optional<String>> owners = new HashMap<>();
  private final Map<ConsumerNode, InTableUses> inTableUses = new HashMap<>();
  private final Set<ConsumerNode> indexed = new HashSet<>();
  private final Set<ObjectKey> followed = new HashSet<>();
  private final ListMultimap<List<Object>, ColumnEdge> edges = ArrayListMultimap.create();

  /**
   * @param models supply the owners and the gaps
   * @param objects resolves names, and may know more objects than {@code definitions}
   */
  public ConsumerGraph(
      List<SchemaModel> models,
      Collection<SchemaObject> definitions,
      Function<ObjectKey, Optional<SchemaObject>> objects,
      Consumers consumers) {
    this.models = models;
    platform = models.get(0).platform();
    language = (QueryLanguage) platform;
    this.objects = objects;
    this.consumers = consumers;
    lineage = Lineage.over(platform, objects);
    this.definitions = definitions;
    outside = consumers.all().stream().map(ConsumerNode::new).toList();
    Set<ObjectName> defined = Sets.newLinkedHashSetWithExpectedSize(definitions.size());
    Set<String> wanted = Sets.newHashSetWithExpectedSize(definitions.size());
    Consumer<SchemaObject> know =
        object -> {
          if (!object.key().namespace().equals(Namespace.RELATION) || defined.add(object.name())) {
            wanted.add(word(object.name()));
          }
        };
    // Most objects are tables that read nothing, and need no node until they are asked for.
    List<ConsumerNode> mayRead = new ArrayList<>();
    for (SchemaObject object : definitions) {
      know.accept(object);
      if (!(object.isPlain() && object.kind().is(Kind.Trait.BASE_TABLE))) {
        mayRead.add(nodeOf(object));
      }
    }
    models.forEach(model -> model.objects().forEach(know));
    relations = new RelationNames(defined, consumers.all());
    mayRead.addAll(outside);
    for (ConsumerNode node : mayRead) {
      node.key.ifPresent(key -> wanted.add(word(key.name())));
      node.outside.flatMap(OutsideConsumer::relation).ifPresent(name -> built.put(name, node));
      node.references().forEach(key -> unlinked.put(word(key.name()), node));
      node.object.ifPresent(
          object -> object.mentions().forEach(name -> unlinked.put(word(name), node)));
    }
    wanted.addAll(unlinked.keySet());
    for (ConsumerNode node : mayRead) {
      node.code(language)
          .forEach(
              code -> {
                for (String word : words(code, Integer.MAX_VALUE)) {
                  if (wanted.contains(word)) {
                    unlinked.put(word, node);
                  }
                }
              });
    }
  }

  private ConsumerNode nodeOf(SchemaObject object) {
    return ofObjects.computeIfAbsent(object.key(), key -> new ConsumerNode(object));
  }

  /** Every object, then every outside consumer. */
  List<ConsumerNode> nodes() {
    return Stream.concat(definitions.stream().map(this::nodeOf), outside.stream()).toList();
  }

  private SetMultimap<ObjectKey, ConsumerNode> indexKeys() {
    SetMultimap<ObjectKey, ConsumerNode> index = LinkedHashMultimap.create();
    nodes().forEach(node -> node.key.ifPresent(key -> index.put(key.withoutSignature(), node)));
    return index;
  }

  /**
   * Whether the node must be parsed to find its sources. For most views, the references are enough.
   */
  private boolean mayNameMore(ConsumerNode node) {
    return node.object
        .map(
            object ->
                !QueryLineage.candidates(language, object).stream()
                    .map(ObjectKey::relation)
                    .allMatch(object.references()::contains))
        .orElse(true);
  }

  static Stream<String> words(String text) {
    return words(text, Integer.MAX_VALUE).stream();
  }

  /** The first runs of letters, digits and underscores, in lower case. */
  private static List<String> words(String text, int most) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= text.length() && words.size() < most; ) {
      int c = at < text.length() ? text.codePointAt(at) : ' ';
      int next = at + Character.charCount(c);
      if (c != '_' && !Character.isLetterOrDigit(c)) {
        if (at > start) {
          words.add(text.substring(start, at).toLowerCase(Locale.ROOT));
        }
        start = next;
      }
      at = next;
    }
    return words;
  }

  private static String word(ObjectName name) {
    List<String> first = words(name.simple(), 1);
    return first.isEmpty() ? "" : first.get(0);
  }

  /** The models' gaps, and the names that consumers declare but no model has. */
  List<Gap> gaps() {
    return gaps.get();
  }

  private List<Gap> findGaps() {
    return Stream.concat(
            models.stream().flatMap(model -> model.gaps().stream()),
            UnknownReads.in(models, consumers).stream())
        .toList();
  }

  public RelationNames names() {
    return relations;
  }

  /** The object or dbt model that gives a relation its columns. */
  public Optional<ConsumerNode> definer(ObjectName relation) {
    return Optional.ofNullable(built.get(relation)).or(() -> node(ObjectKey.relation(relation)));
  }

  boolean defines(ObjectName relation) {
    return !relations.closest(relation).isEmpty();
  }

  public Optional<String> owner(ConsumerNode node) {
    return owners.computeIfAbsent(
        node, each -> models.stream().flatMap(model -> each.owner(model).stream()).findFirst());
  }

  Optional<InTableUses> inTableUses(ConsumerNode node) {
    return node.object.map(
        table ->
            inTableUses.computeIfAbsent(node, each -> new InTableUses(table, language.grammar())));
  }

  Optional<ConsumerNode> node(ObjectKey key) {
    return overloads(key).stream().filter(node -> node.key.equals(Optional.of(key))).findFirst();
  }

  /** An attachment or a call names all overloads at once. */
  Set<ConsumerNode> overloads(ObjectKey key) {
    return byKey.get().get(key.withoutSignature());
  }

  /**
   * The keys that a name may stand for, if it is qualified to another depth than the definitions.
   */
  public List<ObjectKey> resolve(ObjectKey key) {
    List<ObjectName> known =
        key.namespace().equals(Namespace.RELATION) ? relations.all(key.name()) : List.of();
    return known.isEmpty() ? List.of(key) : Lists.transform(known, ObjectKey::relation);
  }

  /** The nodes that name the object, read it or have it attached. */
  public Set<ConsumerNode> readers(ObjectKey key) {
    unlinked.removeAll(word(key.name())).stream().filter(linked::add).forEach(this::link);
    return Sets.union(
        readers.get(key.withoutSignature()),
        key.namespace().equals(Namespace.RELATION) || key.namespace().depth() < 3
            ? Set.of()
            : callers.get(key.name()));
  }

  private void link(ConsumerNode node) {
    Stream.concat(
            node.references(),
            mayNameMore(node)
                ? trace(node).relations().stream().map(ObjectKey::relation)
                : Stream.empty())
        .flatMap(key -> resolve(key).stream())
        .filter(key -> !isOwn(node, key))
        .forEach(key -> readers.put(key, node));
    node.object.ifPresent(object -> object.mentions().forEach(name -> callers.put(name, node)));
    node.code(language)
        .flatMap(this::mentions)
        .map(
            name ->
                node.object.map(object -> language.queries().resolve(object, name)).orElse(name))
        .forEach(name -> callers.put(name, node));
  }

  private boolean isOwn(ConsumerNode node, ObjectKey key) {
    return node.key.filter(own -> resolve(own).contains(key)).isPresent();
  }

  /** The functions, sequences and stages that a text names, if it is SQL. */
  private Stream<ObjectName> mentions(String code) {
    Grammar grammar = language.grammar();
    try {
      return MentionFinder.find(
          Cursor.over(grammar.lexicon(), code, Location.NONE), grammar.defaultSchema())
          .stream();
    } catch (SchemaException notSql) {
      return Stream.empty();
    }
  }

  /**
   * The uses of a column, of its nested fields or enclosing structs, and of all columns at once.
   */
  public List<ColumnEdge> edges(ObjectOrColumn place) {
    if (followed.add(place.key())) {
      List.copyOf(readers(place.key())).stream().filter(indexed::add).forEach(this::index);
    }
    return Stream.of(slot(place.key(), place.path()), slot(place.key(), ColumnPath.ROOT))
        .flatMap(slot -> edges.get(slot).stream())
        .filter(edge -> overlap(edge.use().column().path(), place.path()))
        .toList();
  }

  private void index(ConsumerNode reader) {
    for (ColumnEdge edge : ColumnEdge.of(reader, trace(reader))) {
      SourceColumn column = edge.use().column();
      resolve(ObjectKey.relation(column.relation())).stream()
          .filter(key -> !isOwn(reader, key))
          .forEach(key -> edges.put(slot(key, column.path()), edge));
    }
  }

  private List<Object> slot(ObjectKey key, ColumnPath path) {
    return List.of(key, path.parts().isEmpty() ? "" : platform.columnKey(path.column()));
  }

  /** Whether one path is the other, or lies inside it. */
  public boolean overlap(ColumnPath one, ColumnPath other) {
    return Streams.zip(
            fields(one).stream(),
            fields(other).stream(),
            (a, b) -> platform.columnKey(a).equals(platform.columnKey(b)))
        .allMatch(same -> same);
  }

  /** A path as a query spells it, without the {@code element} step of an array. */
  public static List<String> fields(ColumnPath path) {
    return Streams.concat(
            path.parts().stream().limit(1),
            path.parts().stream().skip(1).filter(part -> !part.equals("element")))
        .toList();
  }

  public QueryLineage trace(ConsumerNode node) {
    if (node.object.isPresent()) {
      return lineage.trace(node.object.get());
    }
    // Parents first, without recursion: a query can be read only once their columns are known.
    Traverser.<ConsumerNode>forGraph(
            each ->
                traced.containsKey(each)
                    ? List.of()
                    : each.reads().stream()
                        .flatMap(read -> Stream.ofNullable(built.get(read.relation())))
                        .toList())
        .depthFirstPostOrder(node)
        .forEach(
            each -> {
              if (!traced.containsKey(each)) {
                traced.put(each, traceOutside(each.outside.orElseThrow()));
              }
            });
    return requireNonNull(traced.get(node));
  }

  private QueryLineage traceOutside(OutsideConsumer consumer) {
    return consumer
        .query()
        .map(sql -> QueryLineage.of(language, sql, this::relation))
        .orElse(NOTHING);
  }

  /** As {@link #relation}, after tracing the query of any dbt model with that name. */
  Relation tracedRelation(ObjectName name) {
    relations.closest(name).stream()
        .flatMap(each -> Stream.ofNullable(built.get(each)))
        .forEach(this::trace);
    return relation(name);
  }

  /** The known columns of a relation, under the name as it was given. */
  public Relation relation(ObjectName name) {
    List<ObjectName> closest = relations.closest(name);
    if (closest.size() > 1) {
      return Relation.unknown(name);
    }
    ObjectKey key = ObjectKey.relation(closest.isEmpty() ? name : closest.get(0));
    QueryLineage query = traced.get(built.get(key.name()));
    // A dbt node with no query, such as a seed, may be defined under a less qualified name.
    List<ObjectName> defined =
        relations.all(key.name()).stream()
            .filter(each -> objects.apply(ObjectKey.relation(each)).isPresent())
            .toList();
    if (query != null && (!query.outputs().isEmpty() || defined.isEmpty())) {
      return new Relation(
          name,
          query.outputs().stream().map(output -> Column.builder(output.name()).build()).toList(),
          query.outputsKnown());
    }

    Relation known = lineage.relation(defined.size() == 1 ? defined.get(0) : key.name());
    return new Relation(name, known.columns(), known.complete());
  }
}
