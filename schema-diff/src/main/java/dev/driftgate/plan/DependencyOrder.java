package dev.driftgate.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Orders steps by one graph. A node is what one object does in one phase. Nodes are visited by
 * phase and name, each after everything that it must follow, so the result is deterministic.
 */
final class DependencyOrder {
  private record Node(ObjectKey key, Kind kind, Phase phase, int hash) {
    Node(ObjectKey key, Kind kind, Phase phase) {
      this(key, kind, phase, key.hashCode() * 31 + phase.name().hashCode());
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Node that
          && hash == that.hash
          && phase == that.phase
          && kind.equals(that.kind)
          && key.equals(that.key);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private record Ranked(Node node, int grantRank) {}

  private final Diff diff;
  private final ListMultimap<Node, Step> steps =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final Map<Node, List<Node>> edges = new HashMap<>();
  private final Set<Phase> phases = EnumSet.noneOf(Phase.class);
  private final Map<ObjectKey, Integer> grantRanks = new HashMap<>();

  DependencyOrder(Diff diff, List<Step> unordered) {
    this.diff = diff;
    unordered.forEach(step -> steps.put(new Node(step.object(), step.kind(), step.phase()), step));
    unordered.forEach(step -> phases.add(step.phase()));
    for (Change change : diff.changes()) {
      change
          .grant()
          .ifPresent(
              grant -> grantRanks.put(change.key(), diff.project().platform().rankOf(grant)));
    }
  }

  /**
   * Containers are created and granted on before their contents. Drops and revokes run in the
   * opposite order.
   */
  private List<Node> preferred() {
    Comparator<Ranked> keys =
        Comparator.comparingInt(Ranked::grantRank).thenComparing(each -> each.node().key());
    Comparator<Node> stages =
        Comparator.comparing(Node::phase)
            .thenComparingInt(
                node -> node.key().namespace().depth() * (node.phase() == Phase.DROP ? -1 : 1));
    return steps.keySet().stream()
        .map(node -> new Ranked(node, grantRanks.getOrDefault(node.key(), 0)))
        .sorted(
            Comparator.comparing(Ranked::node, stages)
                .thenComparing(
                    (one, other) ->
                        keys.compare(one, other) * (one.node().phase() == Phase.REVOKE ? -1 : 1)))
        .map(Ranked::node)
        .toList();
  }

  ImmutableList<Step> sort(Consumer<Gap> cycles) {
    Traverser<Node> graph =
        Traverser.forGraph(node -> edges.computeIfAbsent(node, this::prerequisites));
    Set<Node> done = new HashSet<>();
    ImmutableList.Builder<Step> ordered = ImmutableList.builder();
    for (Node node : graph.depthFirstPostOrder(preferred())) {
      for (Node first : edges.getOrDefault(node, List.of())) {
        // Tables that point at each other can be dropped in any order.
        if (node.phase() != Phase.DROP && !done.contains(first)) {
          cycles.accept(
              Gap.on(
                  node.key(),
                  "it and " + first.key() + " depend on each other; break the cycle",
                  diff.target(node.key()).map(SchemaObject::location).orElse(Location.NONE)));
        }
      }
      done.add(node);
      ordered.addAll(steps.get(node));
    }
    return ordered.build();
  }

  private List<Node> prerequisites(Node node) {
    List<Node> first = new ArrayList<>();
    for (Phase phase : phases) {
      if (phase.compareTo(node.phase()) < 0) {
        addIfPlanned(first, new Node(node.key(), node.kind(), phase));
      }
    }
    if (node.phase() == Phase.DROP) {
      for (SchemaObject dependent : diff.dependents(node.key())) {
        addIfPlanned(first, new Node(dependent.key(), dependent.kind(), Phase.UNLINK));
        addIfPlanned(first, new Node(dependent.key(), dependent.kind(), Phase.DROP));
        if (dependent.key().namespace().depth() > 3) {
          // An object on a relation is dropped with that.
          dependent
              .key()
              .container()
              .flatMap(diff::current)
              .ifPresent(on -> addIfPlanned(first, new Node(on.key(), on.kind(), Phase.DROP)));
        }
      }
      if (node.kind().is(Kind.Trait.GUARDS_CONTAINER)) {
        first.addAll(dropsUnder(node.key()));
      }
      return first;
    }
    diff.current(node.key())
        .filter(holder -> !holder.kind().equals(node.kind()) && diff.target(node.key()).isPresent())
        .ifPresent(holder -> addIfPlanned(first, new Node(node.key(), holder.kind(), Phase.DROP)));
    if (node.phase() == Phase.of(node.kind()) || node.phase() == Phase.EXPAND) {
      diff.target(node.key())
          .filter(object -> object.kind().equals(node.kind()))
          .ifPresent(
              object -> {
                // An unchanged view has no steps, but stays in the graph to pass on its
                // dependencies.
                for (ObjectKey needed :
                    Iterables.concat(node.key().containers(), needs(object, node.phase()))) {
                  diff.target(needed)
                      .ifPresent(
                          source ->
                              first.add(new Node(needed, source.kind(), Phase.of(source.kind()))));
                }
              });
    }
    return first;
  }

  /**
   * The objects that must exist first. An object defined by a query shows data as soon as it
   * exists, so its CREATE attaches its policies, and needs them too.
   */
  private Set<ObjectKey> needs(SchemaObject object, Phase phase) {
    if (phase == Phase.EXPAND) {
      return Sets.filter(diff.sources(object), key -> !key.namespace().equals(Namespace.RELATION));
    }
    boolean derived =
        object.kind().attributes().stream()
            .anyMatch(
                attribute ->
                    attribute.placement() == Attribute.Placement.BODY
                        && object.declared(attribute).isPresent());
    return derived
        ? Sets.union(
            diff.sources(object),
            Sets.filter(
                diff.references(object), key -> !key.namespace().equals(Namespace.RELATION)))
        : diff.sources(object);
  }

  /** The drops of the relations that a guard covers, which must not outlive it. */
  private List<Node> dropsUnder(ObjectKey guard) {
    return steps.keySet().stream()
        .filter(
            node -> node.phase() == Phase.DROP && node.key().namespace().equals(Namespace.RELATION))
        .filter(node -> guard.container().filter(node.key().containers()::contains).isPresent())
        .toList();
  }

  private void addIfPlanned(List<Node> nodes, Node node) {
    if (steps.containsKey(node)) {
      nodes.add(node);
    }
  }
}
