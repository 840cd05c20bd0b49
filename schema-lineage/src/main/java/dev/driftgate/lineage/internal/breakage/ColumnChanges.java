package dev.driftgate.lineage.internal.breakage;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.internal.binding.ValueTypes;
import dev.driftgate.lineage.internal.breakage.BeforeAndAfter.Pair;
import dev.driftgate.lineage.internal.breakage.BeforeAndAfter.Side;
import dev.driftgate.lineage.internal.breakage.BreakingChange.Way;
import dev.driftgate.lineage.internal.graph.ObjectOrColumn;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Effect;
import dev.driftgate.safety.Compatibility;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A plan's direct changes to the columns of tables, and of relations whose query it edits. */
final class ColumnChanges {
  private final BeforeAndAfter states;
  private final Diff diff;

  /**
   * Keyed by the side, the relation's key after the plan, and a top-level column's key on that
   * side.
   */
  private final ListMultimap<List<Object>, BreakingChange> declared =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  private boolean relaxes;

  ColumnChanges(BeforeAndAfter states, List<Effect> effects) {
    this.states = states;
    diff = states.diff;
    Set<List<Object>> narrowed =
        effects.stream()
            .filter(effect -> effect.type() == Effect.Type.TYPE_NARROWED)
            .map(effect -> List.<Object>of(effect.object().key(), effect.path()))
            .collect(toImmutableSet());
    for (Change change : diff.changes()) {
      if (change.before().isPresent() && change.kind().is(Kind.Trait.HOLDS_DATA)) {
        for (Detail.OfColumn detail : change.details(Detail.OfColumn.class)) {
          way(detail, narrowed.contains(List.of(change.key(), detail.path())))
              .ifPresent(way -> add(change, detail, way));
        }
      }
    }
    states.script.ifPresent(script -> script.reassigned().forEach(this::reassigned));
  }

  private static Optional<Way> way(Detail.OfColumn detail, boolean narrowed) {
    return Optional.ofNullable(
        switch (detail.aspect()) {
          case COLUMN ->
              detail.is(Action.DROP)
                  ? Way.DROPPED
                  : detail.is(Action.RENAME) ? Way.RENAMED : Way.ADDED;
          case TYPE -> narrowed ? Way.RETYPED : ofLosslessType(detail);
          case NULLABLE -> detail.to().nullable() ? Way.RELAXED : Way.CONSTRAINED;
          case DEFAULT, GENERATED, IDENTITY -> Way.CONSTRAINED;
          case POSITION -> detail.column().isNested() ? Way.REORDERED : null;
          case COLLATION, COMMENT, UNKNOWN_CLAUSE, FILL -> null;
        });
  }

  private static Way ofLosslessType(Detail.OfColumn detail) {
    if (!Compatibility.changesSort(detail)) {
      return Way.WIDENED;
    }
    DataType unknown = ValueTypes.ANY;
    return ValueTypes.holds(
            detail.to().type().orElse(unknown), detail.from().type().orElse(unknown))
        ? Way.PROMOTED
        : Way.RETYPED;
  }

  private void add(Change change, Detail.OfColumn detail, Way way) {
    relaxes |= way == Way.RELAXED;
    ColumnPath live = diff.livePath(change.key(), detail.column());
    BreakingChange found =
        new BreakingChange(
            new ObjectOrColumn(
                change.before().orElseThrow().key(), way == Way.REORDERED ? live.parent() : live),
            way,
            change.object(),
            detail.path(),
            Optional.of(ObjectName.of(detail.to().name())).filter(name -> way == Way.RENAMED),
            detail.location().or(change.location()));
    declared.put(slot(Side.BEFORE, change.key(), live), found);
    declared.put(slot(Side.AFTER, change.key(), detail.column()), found);
  }

  private void reassigned(ObjectKey table, Set<ColumnPath> paths) {
    for (ColumnPath path : paths) {
      diff.project()
          .find(table)
          .filter(object -> !path.parts().isEmpty())
          .map(object -> BreakingChange.of(object, path, Way.REPLACED))
          .ifPresent(
              change ->
                  Stream.of(Side.values())
                      .forEach(side -> declared.put(slot(side, table, path), change)));
    }
  }

  private List<Object> slot(Side side, ObjectKey table, ColumnPath path) {
    return List.of(side, table, states.before.key(path.column()));
  }

  /** Whether any column stops being NOT NULL. */
  boolean relaxesAny() {
    return relaxes;
  }

  /** The changes that the comparison or the script spells out. */
  Set<BreakingChange> declared() {
    return ImmutableSet.copyOf(declared.values());
  }

  /**
   * The changes to a column and its nested fields. {@code name} is the column's name on {@code
   * side}.
   */
  List<BreakingChange> of(Pair relation, Side side, String name) {
    ObjectKey key = ObjectKey.relation(relation.after().name());
    List<BreakingChange> known = declared.get(slot(side, key, ColumnPath.of(name)));
    Optional<SchemaObject> edited = states.after.find(key).filter(object -> states.isEdited(key));
    return known.isEmpty() && edited.isPresent()
        ? between(
            edited.get(),
            ColumnPath.of(name),
            relation.before().type(states.before.key(name)),
            relation.typeAfter(states.before.key(name)))
        : known;
  }

  /** The changes between two types of a column. A type is empty on a side that lacks the column. */
  static List<BreakingChange> between(
      SchemaObject object, ColumnPath path, Optional<DataType> was, Optional<DataType> is) {
    if (was.equals(is)) {
      return List.of();
    }
    if (was.isEmpty() || is.isEmpty()) {
      return List.of(BreakingChange.of(object, path, was.isEmpty() ? Way.ADDED : Way.DROPPED));
    }
    if (ValueTypes.differ(was.get(), is.get())) {
      boolean unknown = ValueTypes.isUnknown(was.get()) || ValueTypes.isUnknown(is.get());
      return List.of(BreakingChange.of(object, path, unknown ? Way.MAY_BE_RETYPED : Way.RETYPED));
    }
    if (!was.get().nestsLike(is.get())) {
      return List.of(BreakingChange.of(object, path, Way.WIDENED));
    }
    return Stream.concat(was.get().children().stream(), is.get().children().stream())
        .map(Column::name)
        .distinct()
        .flatMap(
            name ->
                between(object, path.child(name), child(was.get(), name), child(is.get(), name))
                    .stream())
        .toList();
  }

  private static Optional<DataType> child(DataType type, String name) {
    return type.children().stream()
        .filter(child -> child.name().equalsIgnoreCase(name))
        .findFirst()
        .flatMap(Column::type);
  }

  /** The change of order among the columns that a relation keeps, if there is one. */
  Optional<BreakingChange> reordering(ObjectName name) {
    Pair relation = states.pair(name);
    Set<String> was = relation.before().columns().keySet();
    Set<String> is = relation.after().columns().keySet();
    return Iterables.elementsEqual(Sets.intersection(was, is), Sets.intersection(is, was))
        ? Optional.empty()
        : states
            .after
            .find(ObjectKey.relation(relation.after().name()))
            .map(object -> BreakingChange.of(object, ColumnPath.ROOT, Way.REORDERED));
  }
}
