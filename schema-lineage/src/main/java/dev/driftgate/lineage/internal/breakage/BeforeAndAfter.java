package dev.driftgate.lineage.internal.breakage;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryRules.StoredOutputs;
import dev.driftgate.lineage.SourceColumn;
import dev.driftgate.lineage.internal.NameSpelling;
import dev.driftgate.lineage.internal.binding.BoundQuery;
import dev.driftgate.lineage.internal.binding.ValueOrigin;
import dev.driftgate.lineage.internal.graph.RelationNames;
import dev.driftgate.lineage.internal.trace.ParsedSkeletons;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ScriptIdentities;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A schema before and after a plan, and the mapping between the columns of the two states. Not
 * thread-safe.
 */
final class BeforeAndAfter {
  /** One of the two states. */
  enum Side {
    BEFORE,
    AFTER
  }

  final Diff diff;
  final QueryLanguage language;
  final BoundSchema before;
  final BoundSchema after;
  final Optional<ScriptIdentities> script;

  private final ParsedSkeletons parsed = new ParsedSkeletons();
  private final Supplier<RelationNames> names;
  private final Set<ObjectKey> edited = new HashSet<>();
  private final Set<ObjectKey> recreated;
  private final Map<List<Object>, SourceColumn> roots = new HashMap<>();

  /**
   * @param recreated the objects that are recreated, so that their {@code *} takes the new columns
   * @param script the identities that the replay of a hand-written script tracked
   */
  BeforeAndAfter(
      Diff diff,
      Supplier<RelationNames> names,
      Set<ObjectKey> recreated,
      Optional<ScriptIdentities> script) {
    this.diff = diff;
    this.names = names;
    this.recreated = recreated;
    this.script = script;
    language = (QueryLanguage) diff.project().platform();
    before = new Before();
    after = new After();
    diff.changes().stream()
        .filter(change -> change.grant().isEmpty() && isRedefinition(change))
        .forEach(change -> edited.add(change.key()));
    script.ifPresent(
        ran ->
            ran.touched().stream()
                .filter(key -> diff.project().find(key).filter(this::isRefilled).isPresent())
                .forEach(edited::add));
  }

  /** Whether a change creates an object, or changes its code or its whole column list. */
  static boolean isRedefinition(Change change) {
    return change.action() == Action.CREATE
        || change.details(Detail.OfAttribute.class).stream()
            .anyMatch(detail -> isCode(detail.declaration()))
        || change.details(Detail.OfObject.class).stream()
            .anyMatch(detail -> detail.part() == Detail.OfObject.Part.COLUMNS);
  }

  private static boolean isCode(Attribute<?> attribute) {
    return attribute.placement() == Attribute.Placement.BODY
        || attribute.placement() == Attribute.Placement.TAIL
        || attribute.shape() == Attribute.Shape.SQL;
  }

  /** Whether a script recreated this table with an AS SELECT that differs from the live one. */
  private boolean isRefilled(SchemaObject table) {
    return script.isPresent()
        && ObjectQueries.filling(table).isPresent()
        && !ObjectQueries.filling(table)
            .equals(diff.original(table.key()).flatMap(ObjectQueries::filling));
  }

  /** Whether the object that will have this key is new, or has changed code. */
  boolean isEdited(ObjectKey key) {
    return edited.contains(key);
  }

  /** One relation before and after the plan. */
  record Pair(BoundRelation before, BoundRelation after, boolean edited) {
    /**
     * A column's type after the plan. An alias such as {@code "MAX(C)"} may preserve a generated
     * name.
     */
    Optional<DataType> typeAfter(String key) {
      List<Column> columns = after.relation().columns();
      int position =
          NameSpelling.isMadeUp(key) ? Integer.parseInt(key.substring(1)) - 1 : columns.size();
      return position >= 0
              && position < columns.size()
              && columns.get(position).name().contains("(")
          ? columns.get(position).type()
          : after.type(key);
    }

    BoundRelation on(Side side) {
      return side == Side.BEFORE ? before : after;
    }
  }

  Pair pair(ObjectName name) {
    BoundRelation later = after.relation(name);
    return new Pair(
        before.relation(name),
        later,
        isEdited(ObjectKey.relation(later.name())) || isBuiltForAfter(later.name()));
  }

  /**
   * Guesses whether SQL with no known earlier text, such as a dbt model's, was edited for the plan.
   * It counts as edited if it fails before the plan and works after.
   */
  boolean isWrittenForAfter(String query) {
    return before.bind(BoundSchema.definition(query)).hasFaults()
        && !after.bind(BoundSchema.definition(query)).hasFaults();
  }

  private boolean isBuiltForAfter(ObjectName relation) {
    return after.outsideQuery(relation).filter(this::isWrittenForAfter).isPresent();
  }

  /**
   * How a reader's outputs react to changed sources. An edited or recreated reader follows them.
   */
  StoredOutputs outputsOf(SchemaObject reader) {
    return isEdited(reader.key()) || recreated.contains(reader.key())
        ? StoredOutputs.FOLLOW
        : language.queries().storedOutputs(reader);
  }

  /**
   * A key that is equal in both states exactly if the value has the same origin, despite renames.
   */
  Object identity(ValueOrigin origin, Side side) {
    if (origin instanceof ValueOrigin.OfRoutine returned) {
      return List.of(returned.routine().simple(), before.key(returned.column()));
    }
    if (!(origin instanceof ValueOrigin.OfColumn of)) {
      return origin;
    }
    SourceColumn column = root(of.column(), side);
    if (side == Side.AFTER
        && after.relation(column.relation()).lostButKept().contains(keyOf(column))) {
      return identity(new ValueOrigin.OfColumn(column), Side.BEFORE);
    }
    ObjectKey key = ObjectKey.relation(column.relation());
    SchemaObject live = side == Side.AFTER ? diff.original(key).orElse(null) : null;
    ColumnPath path =
        live == null || column.isEveryColumn() ? column.path() : diff.livePath(key, column.path());
    return List.of(
        live == null ? before.canonical(column.relation()) : live.name(),
        path.parts().stream().map(before::key).toList());
  }

  /** The key of a path's top-level column; empty for all columns. */
  String keyOf(SourceColumn column) {
    return column.isEveryColumn() ? "" : before.key(column.path().column());
  }

  /**
   * Follows a column upstream through the {@code *} of unedited relations, to where it originates.
   */
  SourceColumn root(SourceColumn start, Side side) {
    Set<SourceColumn> chain = new HashSet<>();
    SourceColumn at = start;
    while (!roots.containsKey(List.of(side, at)) && chain.add(at)) {
      Pair relation = pair(at.relation());
      BoundQuery.Output output = relation.on(side).computed().get(keyOf(at));
      if (!relation.edited() && output != null && output.value().origins().size() == 1) {
        List<String> fields = at.path().parts().subList(1, at.path().parts().size());
        at =
            output
                .value()
                .columns()
                .findFirst()
                .map(
                    source ->
                        new SourceColumn(
                            source.relation(),
                            new ColumnPath(
                                ImmutableList.copyOf(
                                    Iterables.concat(source.path().parts(), fields)))))
                .orElse(at);
      }
    }
    SourceColumn root = roots.getOrDefault(List.of(side, at), at);
    chain.forEach(each -> roots.put(List.of(side, each), root));
    return root;
  }

  private abstract class State extends BoundSchema {
    State() {
      super(BeforeAndAfter.this.language, parsed);
    }

    /** Translates a relation's name in the other state to its name in this one. */
    abstract ObjectName renamed(ObjectKey key);

    @Override
    final ObjectName canonical(ObjectName written) {
      ObjectName name = names.get().definedAs(written);
      ObjectKey key = ObjectKey.relation(name);
      return find(key).isPresent() ? name : renamed(key);
    }

    @Override
    final Optional<String> outsideQuery(ObjectName name) {
      return names.get().builder(name).flatMap(OutsideConsumer::query);
    }

    /**
     * Whether the project itself lists such columns. A live read always lists the typed columns of
     * a query's result, but the project may not.
     */
    final boolean isListedByProject(SchemaObject object, ObjectKey key, Predicate<Column> asked) {
      return language.queries().bodiesToBind(object).isEmpty()
          || diff.project()
              .find(key)
              .map(stated -> stated.columns().stream().anyMatch(asked))
              .orElse(true);
    }

    /**
     * Removes column types that the project does not state. Both sides then infer them, so equal
     * queries give equal types.
     */
    final SchemaObject withStatedTypes(SchemaObject object, ObjectKey key) {
      return object.columns().isEmpty()
              || isListedByProject(object, key, column -> column.type().isPresent())
          ? object
          : object.toBuilder()
              .columns(
                  Lists.transform(object.columns(), each -> each.toBuilder().type(null).build()))
              .build();
    }
  }

  private final class Before extends State {
    private final Map<ObjectKey, Optional<SchemaObject>> found = new HashMap<>();

    @Override
    Optional<SchemaObject> find(ObjectKey key) {
      return found.computeIfAbsent(
          key,
          each ->
              diff.live().find(key).map(live -> withStatedTypes(live, diff.keyAfterRenames(key))));
    }

    @Override
    Stream<SchemaObject> objects() {
      return diff.live().objects().stream();
    }

    @Override
    ObjectName renamed(ObjectKey key) {
      return diff.original(key).map(SchemaObject::name).orElse(key.name());
    }
  }

  private final class After extends State {
    private final Map<ObjectKey, Optional<SchemaObject>> found = new HashMap<>();

    /** After a script, an object is exactly as the replay left it, column order included. */
    @Override
    Optional<SchemaObject> find(ObjectKey key) {
      return found.computeIfAbsent(
          key,
          each ->
              (script.isPresent() ? diff.project().find(key) : diff.target(key))
                  .map(
                      object ->
                          isListedByProject(object, key, column -> true)
                              ? withStatedTypes(object, key)
                              : object.toBuilder().columns(List.of()).build()));
    }

    @Override
    Stream<SchemaObject> objects() {
      return Stream.concat(diff.project().objects().stream(), diff.undeclaredObjects().stream())
          .filter(object -> !object.key().namespace().equals(Namespace.RELATION))
          .map(SchemaObject::key)
          .flatMap(key -> diff.target(key).stream());
    }

    @Override
    ObjectName renamed(ObjectKey key) {
      return diff.keyAfterRenames(key).name();
    }

    /**
     * AS SELECT runs once, usually on the earlier state. Editing it later does not change the
     * table.
     */
    @Override
    BoundRelation initialColumns(SchemaObject table) {
      if (isRefilled(table)) {
        return ofQuery(table.name(), List.of(), before.bind(filling(table).orElseThrow()));
      }
      return diff.original(table.key()).isPresent()
          ? before.relation(table.name())
          : super.initialColumns(table);
    }

    @Override
    BoundRelation stored(BoundRelation defined) {
      ObjectName name = defined.name();
      Optional<SchemaObject> object = find(ObjectKey.relation(name));
      boolean outside = outsideQuery(name).isPresent();
      if (object.isEmpty() && !outside) {
        // Keep the columns of a dropped relation, since the drop is reported separately.
        BoundRelation had = before.relation(name);
        return BoundRelation.of(
            name, had.columns(), had.unlisted(), Map.of(), had.columns().keySet());
      }
      StoredOutputs outputs =
          outside
              ? (isBuiltForAfter(name) ? StoredOutputs.FOLLOW : StoredOutputs.GROW)
              : outputsOf(object.orElseThrow());
      return outputs == StoredOutputs.FOLLOW || before.relation(name).computed().isEmpty()
          ? defined
          : keeping(before.relation(name), defined, outputs == StoredOutputs.GROW);
    }

    private BoundRelation keeping(BoundRelation had, BoundRelation defined, boolean grows) {
      Map<String, Column> columns = new LinkedHashMap<>(grows ? defined.columns() : Map.of());
      Set<String> lostButKept = new HashSet<>();
      had.columns()
          .forEach(
              (key, column) -> {
                Column now = defined.columns().get(key);
                if (now == null
                    || (had.computed().containsKey(key) && !defined.computed().containsKey(key))) {
                  lostButKept.add(key);
                }
                columns.put(key, now == null || lostButKept.contains(key) ? column : now);
              });
      return BoundRelation.of(
          defined.name(), columns, defined.unlisted(), defined.computed(), lostButKept);
    }
  }
}
