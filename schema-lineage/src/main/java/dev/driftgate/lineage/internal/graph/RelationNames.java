package dev.driftgate.lineage.internal.graph;

import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.shared.QualifiedNameIndex;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Matches relation names across sources that qualify them to different depths. */
public final class RelationNames {
  private final Set<ObjectName> defined;
  private final Map<ObjectName, OutsideConsumer> builders = new LinkedHashMap<>();
  private final Supplier<QualifiedNameIndex<ObjectName>> known;

  /**
   * Links a defined relation and the dbt model that builds it under a more qualified name, both
   * ways.
   */
  private final SetMultimap<ObjectName, ObjectName> twins = LinkedHashMultimap.create();

  public RelationNames(Set<ObjectName> defined, List<OutsideConsumer> consumers) {
    this.defined = defined;
    consumers.forEach(
        consumer -> consumer.relation().ifPresent(name -> builders.put(name, consumer)));
    Set<ObjectName> built = builders.keySet();
    known = Suppliers.memoize(() -> index(Sets.union(defined, built)));
    QualifiedNameIndex<ObjectName> definitions = index(built.isEmpty() ? Set.of() : defined);
    // A table that matches a dbt source is not also the dbt model of the same name.
    QualifiedNameIndex<ObjectName> sources = new QualifiedNameIndex<>();
    consumers.stream()
        .filter(consumer -> consumer.relation().isPresent())
        .flatMap(consumer -> consumer.reads().stream())
        .map(OutsideConsumer.Read::relation)
        .filter(name -> !built.contains(name))
        .forEach(name -> sources.put(name, name));
    for (ObjectName name : built) {
      for (ObjectName twin : definitions.closest(name)) {
        if (!twin.equals(name) && sources.matching(twin).isEmpty()) {
          twins.put(name, twin);
          twins.put(twin, name);
        }
      }
    }
  }

  private static QualifiedNameIndex<ObjectName> index(Set<ObjectName> names) {
    QualifiedNameIndex<ObjectName> index = new QualifiedNameIndex<>();
    names.forEach(name -> index.put(name, name));
    return index;
  }

  /** The relation with exactly this name, or else all that it may refer to. */
  List<ObjectName> closest(ObjectName name) {
    return defined.contains(name) || builders.containsKey(name)
        ? List.of(name)
        : known.get().closest(name);
  }

  /** As {@link #closest}, plus the names that {@link #twins} links to this one. */
  List<ObjectName> all(ObjectName name) {
    return !twins.containsKey(name)
        ? closest(name)
        : Stream.concat(closest(name).stream(), twins.get(name).stream()).distinct().toList();
  }

  /** The name under which a relation's columns are given: by dbt's query, else by a definition. */
  public ObjectName definedAs(ObjectName name) {
    List<ObjectName> closest = closest(name);
    if (closest.size() != 1 || twins.isEmpty()) {
      return closest.size() == 1 ? closest.get(0) : name;
    }
    List<ObjectName> all = all(closest.get(0));
    List<ObjectName> definitions = all.stream().filter(defined::contains).toList();
    return all.stream()
        .filter(each -> builder(each).flatMap(OutsideConsumer::query).isPresent())
        .findFirst()
        .orElse(definitions.size() == 1 ? definitions.get(0) : closest.get(0));
  }

  /** The outside consumer that builds the relation with exactly this name. */
  public Optional<OutsideConsumer> builder(ObjectName name) {
    return Optional.ofNullable(builders.get(name));
  }
}
