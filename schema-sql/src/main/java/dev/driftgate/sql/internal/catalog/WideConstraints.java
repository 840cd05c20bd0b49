package dev.driftgate.sql.internal.catalog;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Fragments;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The constraints of a {@link WideTable}. A part has:
 *
 * <ul>
 *   <li>the primary key, and the foreign keys that point at their own table;
 *   <li>those that the statement names, or whose name is made of the table's and one that it names;
 *   <li>those that use a column which it alters;
 *   <li>the keys on a column that it names, or that another key in the part is on;
 *   <li>one more of each sort, and of each sort that points at a table which it names, so that
 *       "does any constraint" gets the same answer, before and after.
 * </ul>
 */
final class WideConstraints {
  private record Sort(Constraint.Type type, boolean named) {}

  private final ObjectName table;
  private final Fragments fragments;

  /** Each constraint, with the names that it uses. */
  private final Map<Constraint, Set<String>> uses = new LinkedHashMap<>();

  private final Set<Constraint> inEveryPart = new HashSet<>();
  private final SetMultimap<String, Constraint> byName = LinkedHashMultimap.create();
  private final SetMultimap<String, Constraint> users = LinkedHashMultimap.create();
  private final SetMultimap<String, Constraint> keysOn = LinkedHashMultimap.create();
  private final SetMultimap<Sort, Constraint> bySort = LinkedHashMultimap.create();
  private final SetMultimap<List<Object>, Constraint> byParent = LinkedHashMultimap.create();

  WideConstraints(SchemaObject table, Fragments fragments) {
    this.table = table.name();
    this.fragments = fragments;
    table.constraints().forEach(this::add);
  }

  List<Constraint> all() {
    return List.copyOf(uses.keySet());
  }

  /** The constraints that a statement with these {@link FoldedNames} can affect or depend on. */
  List<Constraint> part(Set<String> named, Set<List<String>> altered) {
    Set<Constraint> affected = new HashSet<>(inEveryPart);
    if (uses.size() == affected.size()) {
      return all();
    }
    FoldedNames.lookUp(byName, named, affected);
    FoldedNames.lookUp(keysOn, named, affected);
    altered.forEach(path -> affected.addAll(users.get(path.get(0))));
    Set<String> keyed = new HashSet<>();
    affected.stream().filter(Constraint::isKey).forEach(key -> keyed.addAll(columnsOf(key)));
    Set<Constraint> part = new HashSet<>(affected);
    FoldedNames.lookUp(keysOn, keyed, part);
    List<Collection<Constraint>> groups = new ArrayList<>(bySort.asMap().values());
    for (String name : named) {
      part.addAll(byName.get(FoldedNames.of(table.simple()) + "_" + name + "_fk"));
      groups.add(byParent.get(List.of(name, true)));
      groups.add(byParent.get(List.of(name, false)));
    }
    for (Collection<Constraint> alike : groups) {
      Iterables.tryFind(alike, each -> !affected.contains(each)).toJavaUtil().ifPresent(part::add);
    }
    return List.copyOf(part);
  }

  /** The names of the columns that a constraint of this table uses. */
  Set<String> usedBy(Constraint constraint) {
    return uses.getOrDefault(constraint, Set.of());
  }

  /** Merges an edited part back. */
  void replace(List<Constraint> part, List<Constraint> edited) {
    part.forEach(this::remove);
    edited.forEach(this::add);
  }

  private void add(Constraint constraint) {
    Set<String> names = columnsOf(constraint);
    constraint.condition().ifPresent(sql -> names.addAll(FoldedNames.in(fragments.cursor(sql))));
    boolean pointsHere = constraint.parent().equals(Optional.of(table));
    if (pointsHere) {
      constraint.parentColumns().forEach(column -> names.add(FoldedNames.of(column)));
    }
    if (uses.putIfAbsent(constraint, names) == null) {
      index(constraint, entries -> entries.add(constraint));
    }
  }

  private void remove(Constraint constraint) {
    index(constraint, entries -> entries.remove(constraint));
    uses.remove(constraint);
  }

  /** Visits each entry of the indexes to which the constraint belongs. */
  private void index(Constraint constraint, Consumer<Set<Constraint>> visit) {
    boolean named = constraint.name().isPresent();
    if (constraint.type() == Constraint.Type.PRIMARY_KEY
        || constraint.parent().equals(Optional.of(table))) {
      visit.accept(inEveryPart);
    }
    constraint.name().ifPresent(name -> visit.accept(byName.get(FoldedNames.of(name))));
    usedBy(constraint).forEach(name -> visit.accept(users.get(name)));
    columnsOf(constraint).forEach(name -> visit.accept(keysOn.get(name)));
    visit.accept(bySort.get(new Sort(constraint.type(), named)));
    constraint
        .parent()
        .ifPresent(
            parent -> visit.accept(byParent.get(List.of(FoldedNames.of(parent.simple()), named))));
  }

  private static Set<String> columnsOf(Constraint constraint) {
    return new HashSet<>(Lists.transform(constraint.columns(), FoldedNames::of));
  }
}
