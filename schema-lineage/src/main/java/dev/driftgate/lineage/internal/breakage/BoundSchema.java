package dev.driftgate.lineage.internal.breakage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.driftgate.lineage.Body;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryRules;
import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.internal.binding.BoundQuery;
import dev.driftgate.lineage.internal.binding.FurtherColumns;
import dev.driftgate.lineage.internal.binding.RoutineSignature;
import dev.driftgate.lineage.internal.binding.SchemaView;
import dev.driftgate.lineage.internal.binding.ValueTypes;
import dev.driftgate.lineage.internal.trace.ObjectTracer;
import dev.driftgate.lineage.internal.trace.ParsedSkeletons;
import dev.driftgate.lineage.internal.trace.QueryBinder;
import dev.driftgate.lineage.internal.trace.TracedRelations;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.ArrayDeque;
import java.util.Deque;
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
 * One state of a schema, against which consumers are bound. A relation's query is bound when its
 * columns are first needed, and never twice. Not thread-safe.
 */
abstract class BoundSchema {
  /**
   * The SQL of a consumer.
   *
   * @param home the object in whose schema unqualified names are looked up
   */
  record Definition(List<Body> bodies, Optional<SchemaObject> home) {}

  final QueryLanguage language;
  private final ParsedSkeletons parsed;
  private final TracedRelations listed = new TracedRelations();
  private final Map<ObjectName, BoundRelation> relations = new HashMap<>();
  private final Map<Definition, BoundQuery> bound = new HashMap<>();
  private final Set<ObjectName> opened = new HashSet<>();
  private final Set<ObjectKey> inferring = new HashSet<>();
  private final Supplier<ListMultimap<ObjectName, SchemaObject>> otherObjects =
      Suppliers.memoize(this::indexOtherObjects);

  /** Both sides of a change must share {@code parsed}. */
  BoundSchema(QueryLanguage language, ParsedSkeletons parsed) {
    this.parsed = parsed;
    this.language = language;
  }

  abstract Optional<SchemaObject> find(ObjectKey key);

  abstract Stream<SchemaObject> objects();

  /** The name that this state uses for the relation which a statement calls {@code name}. */
  abstract ObjectName canonical(ObjectName name);

  /** The query by which another tool, such as dbt, builds a relation. */
  abstract Optional<String> outsideQuery(ObjectName name);

  /**
   * The columns that a relation really has, given those that its definition yields in this state.
   */
  BoundRelation stored(BoundRelation defined) {
    return defined;
  }

  /**
   * The columns of the AS SELECT that filled a table, for a table that declares no column types.
   */
  BoundRelation initialColumns(SchemaObject table) {
    return filling(table)
        .map(query -> ofQuery(table.name(), List.of(), bind(query)))
        .orElseGet(() -> BoundRelation.unknown(table.name()));
  }

  static Optional<Definition> filling(SchemaObject table) {
    return ObjectQueries.filling(table)
        .map(
            sql ->
                new Definition(
                    List.of(new Body(sql.text(), Body.Sort.RESULT)), Optional.of(table)));
  }

  final Definition definition(SchemaObject object) {
    return new Definition(language.queries().bodiesToBind(object), Optional.of(object));
  }

  static Definition definition(String query) {
    return new Definition(List.of(new Body(query, Body.Sort.RESULT)), Optional.empty());
  }

  final BoundQuery bind(Definition definition) {
    BoundQuery known = bound.get(definition);
    if (known == null) {
      known =
          new QueryBinder(language, new View(definition), parsed, listed)
              .bind(definition.bodies(), rowsOf(definition));
      bound.put(definition, known);
    }
    return known;
  }

  private QueryBinder.Rows rowsOf(Definition definition) {
    if (definition.home().isEmpty()) {
      return QueryBinder.Rows.UNUSED;
    }
    return RoutineSignature.of(language.grammar(), definition.home().get())
            .filter(routine -> !routine.columns().isEmpty())
            .isPresent()
        ? QueryBinder.Rows.RETURNED_BY_POSITION
        : QueryBinder.Rows.USED;
  }

  /** Infers the result of a routine from its query, unless the routine declares one. */
  private RoutineSignature withResult(RoutineSignature declared, SchemaObject routine) {
    if (declared.declaresResult() || !inferring.add(routine.key())) {
      return declared;
    }
    BoundQuery body = bind(definition(routine));
    inferring.remove(routine.key());
    return body.unlisted().flatMap(FurtherColumns::source).isPresent() || body.outputs().isEmpty()
        ? declared
        : declared.returning(
            Lists.transform(
                body.outputs(), output -> Column.of(output.name(), output.value().type())));
  }

  /** A relation, by any name that a statement may give it. */
  final BoundRelation relation(ObjectName written) {
    ObjectName name = canonical(written);
    if (opened.contains(name)) {
      // A relation that is opened but not yet bound is part of a cycle.
      return relations.containsKey(name) ? relations.get(name) : BoundRelation.unknown(name);
    }
    // Bind sources first, without recursion: a chain of views may be thousands long.
    Deque<ObjectName> pending = new ArrayDeque<>(List.of(name));
    while (!pending.isEmpty()) {
      ObjectName next = pending.getFirst();
      if (opened.add(next)) {
        sources(next).filter(source -> !opened.contains(source)).forEach(pending::push);
      } else if (!relations.containsKey(pending.pop())) {
        relations.put(next, stored(define(next)));
      }
    }
    return requireNonNull(relations.get(name));
  }

  private Stream<ObjectName> sources(ObjectName name) {
    return query(name)
        .or(() -> find(ObjectKey.relation(name)).flatMap(BoundSchema::filling))
        .stream()
        .flatMap(this::named);
  }

  /** The relations that a definition may name. This parses nothing. */
  final Stream<ObjectName> named(Definition definition) {
    return definition.bodies().stream()
        .filter(body -> body.sort() != Body.Sort.CODE)
        .flatMap(body -> ObjectTracer.candidates(language.grammar(), body).stream())
        .map(source -> canonical(qualified(definition, source)));
  }

  private ObjectName qualified(Definition definition, ObjectName name) {
    return definition.home().map(home -> language.queries().resolve(home, name)).orElse(name);
  }

  /** The query that defines a relation's columns, unless it only filled a table once. */
  private Optional<Definition> query(ObjectName name) {
    return outsideQuery(name)
        .map(BoundSchema::definition)
        .or(() -> find(ObjectKey.relation(name)).map(this::definition))
        .filter(query -> query.bodies().stream().anyMatch(body -> body.sort() == Body.Sort.RESULT));
  }

  private BoundRelation define(ObjectName name) {
    Optional<SchemaObject> object =
        find(ObjectKey.relation(name)).filter(found -> outsideQuery(name).isEmpty());
    List<Column> declared = object.map(SchemaObject::columns).orElse(List.of());
    BoundRelation relation =
        query(name)
            .map(query -> ofQuery(name, declared, bind(query)))
            .or(() -> object.map(this::ofTable))
            .orElseGet(() -> BoundRelation.unknown(name));
    boolean open =
        object
            .filter(found -> found.isPartial() || language.queries().mayHaveMoreColumns(found))
            .isPresent();
    return open && relation.unlisted().isEmpty()
        ? BoundRelation.of(
            name,
            relation.columns(),
            Optional.of(FurtherColumns.of(name)),
            relation.computed(),
            Set.of())
        : relation;
  }

  private BoundRelation ofTable(SchemaObject table) {
    Supplier<BoundRelation> rows = Suppliers.memoize(() -> initialColumns(table));
    if (table.columns().isEmpty()) {
      return BoundRelation.of(
          table.name(), rows.get().columns(), rows.get().unlisted(), Map.of(), Set.of());
    }
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Column column : table.columns()) {
      String key = key(column.name());
      columns.put(
          key,
          typed(column, () -> rows.get().type(key).orElse(ValueTypes.unknown(table.name(), key))));
    }
    return BoundRelation.of(table.name(), columns, Optional.empty(), Map.of(), Set.of());
  }

  private static Column typed(Column column, Supplier<DataType> inferred) {
    return column.type().isPresent() ? column : column.toBuilder().type(inferred.get()).build();
  }

  /** A query's outputs as columns, under the names that {@code declared} gives them, if any. */
  final BoundRelation ofQuery(ObjectName name, List<Column> declared, BoundQuery query) {
    Map<String, BoundQuery.Output> byName = new LinkedHashMap<>();
    // Snowflake allows the alias "", which no column of a model can have.
    query.outputs().stream()
        .filter(output -> !output.name().isEmpty())
        .forEach(output -> byName.putIfAbsent(key(output.name()), output));
    Map<String, Column> columns = new LinkedHashMap<>();
    if (declared.isEmpty()) {
      byName.forEach(
          (key, output) -> columns.put(key, Column.of(output.name(), output.value().type())));
      return BoundRelation.of(name, columns, query.unlisted(), byName, Set.of());
    }
    // If the column list no longer fits, the query has a * whose source has changed.
    boolean fits =
        query.outputs().size() == declared.size()
            && query.unlisted().flatMap(FurtherColumns::source).isEmpty();
    FurtherColumns rest = query.unlisted().orElseGet(() -> FurtherColumns.of(name));
    Map<String, BoundQuery.Output> computed = new HashMap<>();
    for (int i = 0; i < declared.size(); i++) {
      String key = key(declared.get(i).name());
      BoundQuery.Output output = fits ? query.outputs().get(i) : byName.get(key);
      if (output != null) {
        computed.put(key, output);
      }
      columns.put(
          key,
          typed(declared.get(i), () -> output == null ? rest.typeOf(key) : output.value().type()));
    }
    return BoundRelation.of(name, columns, Optional.empty(), computed, Set.of());
  }

  final String key(String column) {
    return language.grammar().lexicon().columnKey(column);
  }

  private ListMultimap<ObjectName, SchemaObject> indexOtherObjects() {
    return Multimaps.index(
        objects().filter(object -> !object.key().namespace().equals(Namespace.RELATION)).iterator(),
        SchemaObject::name);
  }

  /** This state as one definition sees it. */
  private final class View implements SchemaView {
    private final Definition definition;

    View(Definition definition) {
      this.definition = definition;
    }

    @Override
    public Relation relation(ObjectName name) {
      return BoundSchema.this.relation(qualified(definition, name)).relation();
    }

    @Override
    public FurtherColumns unlisted(Relation relation) {
      return BoundSchema.this
          .relation(relation.name())
          .unlisted()
          .orElseGet(() -> FurtherColumns.of(relation.name()));
    }

    @Override
    public boolean lacks(Relation relation, QueryRules.TableFeature feature) {
      return find(ObjectKey.relation(relation.name()))
          .filter(table -> !language.queries().supports(table, feature))
          .isPresent();
    }

    @Override
    public Predicate<String> padded(Relation relation) {
      Map<String, BoundQuery.Output> outputs =
          BoundSchema.this.relation(relation.name()).computed();
      return column -> {
        BoundQuery.Output output = outputs.get(key(column));
        return output != null && output.value().padded();
      };
    }

    @Override
    public List<RoutineSignature> routines(ObjectName name) {
      return objects(name).stream()
          .flatMap(
              routine ->
                  RoutineSignature.of(language.grammar(), routine)
                      .map(declared -> withResult(declared, routine))
                      .stream())
          .toList();
    }

    @Override
    public List<SchemaObject> objects(ObjectName name) {
      return otherObjects.get().get(qualified(definition, name));
    }
  }
}
