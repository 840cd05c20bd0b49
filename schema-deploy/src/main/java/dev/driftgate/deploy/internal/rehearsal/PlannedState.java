package dev.driftgate.deploy.internal.rehearsal;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.driftgate.Schemas;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.internal.state.AffectedObjects;
import dev.driftgate.deploy.internal.state.SavedSteps;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The schema before and after a plan, and the relations that the plan affects, for a rehearsal. */
final class PlannedState {
  private static final ImmutableSet<String> READING =
      ImmutableSet.of("SELECT", Grant.ALL, Grant.OWNERSHIP);

  private final SchemaModel live;
  private final SchemaModel after;
  private final Set<ObjectKey> affected;
  private final Set<String> functions;

  /** {@code written} are the tables that a hand-written script shapes or writes to. */
  PlannedState(SavedPlan plan, SchemaModel live, Set<ObjectKey> written) {
    this.live = live;
    after = Schemas.replay(SavedSteps.sql(plan.steps()), live).result();
    List<ObjectKey> changed = new ArrayList<>(written);
    plan.details()
        .content()
        .tables()
        .forEach(table -> changed.add(ObjectKey.relation(table.name())));
    plan.touched().stream()
        .filter(key -> key.namespace().equals(Namespace.RELATION))
        .filter(
            key ->
                !live.find(key)
                    .map(PlannedState::content)
                    .equals(after.find(key).map(PlannedState::content)))
        .forEach(changed::add);
    affected =
        ImmutableSet.copyOf(Traverser.<ObjectKey>forGraph(this::readers).breadthFirst(changed));
    functions =
        Stream.concat(live.objects().stream(), after.objects().stream())
            .filter(object -> object.kind().is(Kind.Trait.CALLED_IN_QUERIES))
            .map(object -> object.name().simple())
            .collect(toImmutableSet());
  }

  /** The kind and the query of a relation, which decide its rows apart from a table's columns. */
  private static List<Object> content(SchemaObject relation) {
    return List.of(relation.kind(), query(relation));
  }

  static Optional<SqlText> query(SchemaObject relation) {
    return relation.kind().attributes().stream()
        .filter(attribute -> attribute.placement() == Attribute.Placement.BODY)
        .filter(attribute -> attribute.omission() != Attribute.Omission.CREATE_ONLY)
        .flatMap(attribute -> relation.declared(attribute).stream())
        .filter(SqlText.class::isInstance)
        .map(SqlText.class::cast)
        .findFirst();
  }

  private List<ObjectKey> readers(ObjectKey key) {
    return after.links().objects(key).stream()
        .filter(user -> user.key().namespace().equals(Namespace.RELATION))
        .filter(user -> !user.kind().is(Kind.Trait.HOLDS_DATA) || query(user).isPresent())
        .map(SchemaObject::key)
        .toList();
  }

  SchemaModel live() {
    return live;
  }

  /**
   * Whether the plan affects this relation, so that a query on the live one would prove nothing.
   */
  boolean affects(ObjectName relation) {
    return affected.contains(ObjectKey.relation(relation));
  }

  boolean isTable(ObjectName name) {
    return live.find(ObjectKey.relation(name))
        .filter(object -> object.kind().is(Kind.Trait.HOLDS_DATA))
        .isPresent();
  }

  /** Whether a live table has a default from a sequence, or is not known. */
  boolean mayDrawFromSequence(ObjectName name) {
    return live.find(ObjectKey.relation(name))
        .map(
            table ->
                table.isPartial()
                    || table.columns().stream()
                        .flatMap(column -> column.defaultValue().stream())
                        .anyMatch(value -> value.canonical().contains("NEXTVAL")))
        .orElse(true);
  }

  boolean isFunction(String name) {
    return functions.contains(name);
  }

  /** The affected relations that exist after the plan, each after those that it reads. */
  List<SchemaObject> affectedRelations() {
    Traverser<ObjectKey> sources =
        Traverser.forGraph(
            key ->
                after.find(key).stream()
                    .flatMap(relation -> relation.sources().stream())
                    .filter(affected::contains)
                    .toList());
    return Streams.stream(sources.depthFirstPostOrder(new TreeSet<>(affected)))
        .flatMap(key -> after.find(key).stream())
        .toList();
  }

  /**
   * The database of a schema. If the plan has yet to create that database, an existing one instead.
   */
  Optional<String> databaseFor(List<String> schema) {
    if (schema.size() < 2) {
      return Optional.empty();
    }
    ObjectKey database = new ObjectKey(Namespace.DATABASE, ObjectName.of(schema.get(0)));
    boolean exists =
        live.find(database).isPresent()
            || live.links().holdsAnything(database)
            || after.find(database).filter(made -> !made.isPartial()).isEmpty();
    return exists
        ? Optional.of(schema.get(0))
        : live.objects().stream()
            .map(object -> object.name().parts())
            .filter(parts -> parts.size() > 1)
            .map(parts -> parts.get(0))
            .findFirst();
  }

  /**
   * A future grant of the database that would reach the table's clone there, and that gives someone
   * more than they have on the table.
   */
  Optional<Grant> wideningGrant(SchemaObject table, String database) {
    List<Grant> held = AffectedObjects.grantsOn(live, table.key());
    return AffectedObjects.grantsOn(
            live, new ObjectKey(Namespace.DATABASE, ObjectName.of(database)))
        .stream()
        .filter(
            future ->
                future.reach() == Grant.Reach.FUTURE
                    && future.kind().equals(table.kind().keyword()))
        .filter(future -> READING.contains(future.privilege()))
        .filter(
            future ->
                held.stream()
                    .noneMatch(
                        grant ->
                            grant.grantee().equals(future.grantee())
                                && READING.contains(grant.privilege())))
        .findFirst();
  }

  /**
   * Qualifies a name from a user's check, if it is a suffix of exactly one relation's name. The
   * relations after the plan are tried first, then the live ones.
   *
   * @throws SchemaException if the name is ambiguous
   */
  ObjectName resolve(ObjectName name, Location location) {
    List<ObjectName> matches =
        endingIn(name, after).isEmpty() ? endingIn(name, live) : endingIn(name, after);
    if (matches.size() > 1 && !matches.contains(name)) {
      throw new SchemaException(
          Problem.Code.INVALID_DEFINITION,
          location,
          name + " may be " + matches.get(0) + " or " + matches.get(1),
          "qualify it");
    }
    return matches.size() == 1 ? matches.get(0) : name;
  }

  private static List<ObjectName> endingIn(ObjectName name, SchemaModel model) {
    List<String> ending = Lists.reverse(name.parts());
    return model.objects().stream()
        .filter(object -> object.key().namespace().equals(Namespace.RELATION))
        .map(SchemaObject::name)
        .filter(full -> Collections.indexOfSubList(Lists.reverse(full.parts()), ending) == 0)
        .toList();
  }
}
