package dev.driftgate.lineage.internal.graph;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.lineage.Use;
import dev.driftgate.lineage.impact.DependencyGraph;
import dev.driftgate.lineage.impact.DependencyGraph.Dependence;
import dev.driftgate.lineage.impact.DependencyGraph.Flow;
import dev.driftgate.lineage.impact.DependencyGraph.Link;
import dev.driftgate.lineage.impact.DependencyGraph.Vertex;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds a {@link DependencyGraph}. Not thread-safe. */
public final class DependencyGraphBuilder {
  /** A column of a node, or the node as a whole. */
  private record Endpoint(Vertex vertex, Optional<ColumnPath> column) {}

  private final ConsumerGraph graph;
  private final Map<ConsumerNode, Vertex> declared = new LinkedHashMap<>();
  private final Map<ObjectKey, Vertex> undeclared = new LinkedHashMap<>();
  private final Set<Link> links = new LinkedHashSet<>();
  private final Set<Flow> flows = new LinkedHashSet<>();

  public DependencyGraphBuilder(SchemaModel model) {
    graph = new ConsumerGraph(List.of(model), model.objects(), model::find, model.consumers());
    ListMultimap<ObjectName, ConsumerNode> named = ArrayListMultimap.create();
    for (ConsumerNode node : graph.nodes()) {
      declared.put(
          node,
          new Vertex(
              Optional.of(node.kind), node.name, graph.owner(node), graph.trace(node).fallBack()));
      node.key
          .filter(key -> key.namespace().depth() == 3 && !isRelation(key))
          .ifPresent(key -> named.put(key.name(), node));
    }
    declared.forEach(
        (node, vertex) -> {
          Set<Vertex> used = uses(node, vertex);
          Stream<Vertex> referenced =
              node.references()
                  .flatMap(
                      key ->
                          isRelation(key)
                              ? vertices(key)
                              : graph.overloads(key).stream().map(declared::get));
          Stream<Vertex> called =
              node.object.stream()
                  .flatMap(object -> object.mentions().stream())
                  .flatMap(name -> named.get(name).stream())
                  .map(declared::get);
          Stream.concat(referenced, called)
              .filter(other -> !used.contains(other))
              .forEach(other -> link(other, vertex, Dependence.REFERENCE, true));
        });
  }

  private static boolean isRelation(ObjectKey key) {
    return key.namespace().equals(Namespace.RELATION);
  }

  /** Adds the edges for the node's reads and writes, and returns those relations. */
  private Set<Vertex> uses(ConsumerNode node, Vertex reader) {
    QueryLineage lineage = graph.trace(node);
    Map<Vertex, Boolean> read = new LinkedHashMap<>();
    Set<Vertex> written = new LinkedHashSet<>();
    lineage.writes().forEach(write -> vertices(write.target().relation()).forEach(written::add));
    for (ColumnEdge edge : ColumnEdge.of(node, lineage)) {
      Use use = edge.use();
      Optional<ColumnPath> column =
          Optional.of(use.column().path()).filter(path -> !path.parts().isEmpty());
      List<Vertex> targets =
          edge.writes() ? vertices(edge.feeds().orElseThrow().key()).toList() : List.of(reader);
      for (Vertex source :
          use.role() == Use.Role.WRITE
              ? List.<Vertex>of()
              : vertices(use.column().relation()).toList()) {
        read.merge(source, use.certain() || lineage.fallBack().isEmpty(), Boolean::logicalOr);
        targets.forEach(
            target ->
                flows.add(
                    new Flow(
                        source,
                        column,
                        target,
                        edge.feeds().flatMap(ObjectOrColumn::column),
                        reader,
                        use.role(),
                        use.certain())));
      }
    }
    lineage.relations().stream()
        .flatMap(this::vertices)
        .filter(source -> !written.contains(source))
        .forEach(source -> read.putIfAbsent(source, lineage.fallBack().isEmpty()));
    read.forEach((source, certain) -> link(source, reader, Dependence.READ, certain));
    written.forEach(table -> link(reader, table, Dependence.WRITE, true));
    return Sets.union(read.keySet(), written);
  }

  private void link(Vertex from, Vertex to, Dependence sort, boolean certain) {
    if (!from.equals(to)) {
      links.add(new Link(from, to, sort, certain));
    }
  }

  private Stream<Vertex> vertices(ObjectName relation) {
    return vertices(ObjectKey.relation(relation));
  }

  private Stream<Vertex> vertices(ObjectKey name) {
    return graph.resolve(name).stream()
        .map(
            key ->
                graph
                    .node(key)
                    .map(declared::get)
                    .orElseGet(
                        () ->
                            undeclared.computeIfAbsent(
                                key,
                                absent ->
                                    new Vertex(
                                        Optional.empty(),
                                        key.toString(),
                                        Optional.empty(),
                                        Optional.empty()))));
  }

  /** The whole graph, without non-relations that have no edge, such as a role or a schema. */
  public DependencyGraph all() {
    Set<Vertex> kept = new HashSet<>();
    declared.forEach(
        (node, vertex) -> {
          if (node.key.map(DependencyGraphBuilder::isRelation).orElse(true)
              || vertex.fallBack().isPresent()) {
            kept.add(vertex);
          }
        });
    links.forEach(link -> kept.addAll(List.of(link.from(), link.to())));
    return only(kept, flows);
  }

  public DependencyGraph around(String name) {
    List<ObjectOrColumn> places = new TypedNameResolver(graph).find(name);
    List<Endpoint> starts =
        places.stream()
            .flatMap(
                place -> vertices(place.key()).map(vertex -> new Endpoint(vertex, place.column())))
            .toList();
    Set<Vertex> kept = new HashSet<>(Lists.transform(starts, Endpoint::vertex));
    if (places.stream().allMatch(ObjectOrColumn::isWhole)) {
      ListMultimap<Vertex, Link> out = Multimaps.index(links, Link::from);
      ListMultimap<Vertex, Link> in = Multimaps.index(links, Link::to);
      List<Vertex> first = List.copyOf(kept);
      Traverser.<Vertex>forGraph(at -> Lists.transform(out.get(at), Link::to))
          .breadthFirst(first)
          .forEach(kept::add);
      Traverser.<Vertex>forGraph(at -> Lists.transform(in.get(at), Link::from))
          .breadthFirst(first)
          .forEach(kept::add);
      return only(
          kept,
          flows.stream()
              .filter(flow -> kept.containsAll(List.of(flow.from(), flow.to(), flow.by())))
              .toList());
    }
    Function<Flow, Endpoint> source = flow -> new Endpoint(flow.from(), flow.fromColumn());
    Function<Flow, Endpoint> target = flow -> new Endpoint(flow.to(), flow.toColumn());
    Set<Flow> reached = Sets.union(follow(starts, source, target), follow(starts, target, source));
    reached.forEach(flow -> kept.addAll(List.of(flow.from(), flow.to(), flow.by())));
    return only(kept, flows.stream().filter(reached::contains).toList());
  }

  /**
   * The flows reachable from the starts in one direction. An endpoint with no column matches every
   * column.
   */
  private Set<Flow> follow(
      List<Endpoint> starts, Function<Flow, Endpoint> near, Function<Flow, Endpoint> far) {
    ListMultimap<Vertex, Flow> byVertex = Multimaps.index(flows, flow -> near.apply(flow).vertex());
    ListMultimap<List<Object>, Flow> byColumn =
        Multimaps.index(flows, flow -> slot(near.apply(flow)));
    Function<Endpoint, List<Flow>> next =
        at ->
            at.column().isEmpty()
                ? byVertex.get(at.vertex())
                : Stream.of(at, new Endpoint(at.vertex(), Optional.empty()))
                    .flatMap(end -> byColumn.get(slot(end)).stream())
                    .filter(
                        flow ->
                            graph.overlap(
                                near.apply(flow).column().orElse(ColumnPath.ROOT),
                                at.column().get()))
                    .toList();
    Set<Flow> reached = new HashSet<>();
    Traverser.<Endpoint>forGraph(
            at ->
                next.apply(at).stream()
                    .filter(flow -> flow.role() != Use.Role.MENTION)
                    .map(far)
                    .toList())
        .breadthFirst(starts)
        .forEach(at -> reached.addAll(next.apply(at)));
    return reached;
  }

  private List<Object> slot(Endpoint end) {
    return List.of(end.vertex(), end.column().map(path -> graph.platform.columnKey(path.column())));
  }

  private DependencyGraph only(Set<Vertex> kept, Collection<Flow> columns) {
    return new DependencyGraph(
        Stream.concat(declared.values().stream(), undeclared.values().stream())
            .filter(kept::contains)
            .distinct()
            .toList(),
        links.stream()
            .filter(link -> kept.contains(link.from()) && kept.contains(link.to()))
            .toList(),
        List.copyOf(columns),
        graph.gaps());
  }
}
