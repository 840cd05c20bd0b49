package dev.driftgate.databricks.internal.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.driftgate.databricks.DatabricksKinds.CATALOG;
import static dev.driftgate.databricks.DatabricksKinds.LOCATION;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;
import static dev.driftgate.databricks.DatabricksKinds.RETAIN_DROPPED_HOURS;
import static dev.driftgate.databricks.DatabricksKinds.SCHEMA;
import static dev.driftgate.databricks.DatabricksKinds.STREAMING_TABLE;
import static dev.driftgate.databricks.DatabricksKinds.TABLE;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.driftgate.databricks.DatabricksKinds;
import dev.driftgate.databricks.MetastoreKinds;
import dev.driftgate.databricks.PolicyKinds;
import dev.driftgate.databricks.RoutineKinds;
import dev.driftgate.databricks.internal.delta.TableProperties;
import dev.driftgate.databricks.internal.syntax.DatabricksOptions;
import dev.driftgate.diff.Action;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Effect;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Parameters;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.replay.Warehouse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a replay which statements Databricks refuses and which dropped objects it keeps. The rules
 * for columns are in {@link DeltaRules}.
 *
 * @see <a
 *     href="https://docs.databricks.com/sql/language-manual/sql-ref-syntax-ddl-undrop-table.html">UNDROP</a>
 * @see <a
 *     href="https://docs.databricks.com/sql/language-manual/sql-ref-syntax-ddl-create-table-constraint.html">CONSTRAINT
 *     clause</a>
 * @see <a
 *     href="https://docs.databricks.com/aws/en/sql/language-manual/sql-ref-syntax-ddl-create-sql-function">CREATE
 *     FUNCTION</a>
 */
public record DatabricksReferee(Grammar grammar) implements Referee {
  /**
   * Attributes that are declared as needing a replacement, but that a special form of ALTER can
   * change.
   */
  private static final Warehouse.Index BY_LOCATION = object -> Set.of(object.get(LOCATION));

  private static final ImmutableSet<String> ALTERABLE =
      ImmutableSet.of("QUERY", "YAML", "TBLPROPERTIES", "ROW FORMAT", "STORED");

  @Override
  public Optional<String> refusal(Operation operation, Warehouse warehouse) {
    return Optional.ofNullable(unalterable(operation))
        .or(
            () ->
                operation.kind().equals(TABLE)
                    ? new DeltaRules(operation, warehouse, grammar.fragments())
                        .refusal()
                        .or(() -> keys(operation, warehouse))
                    : Optional.empty())
        .or(() -> governedTag(operation, warehouse))
        .or(() -> inUse(operation, warehouse));
  }

  private @Nullable String unalterable(Operation operation) {
    Kind kind = operation.kind();
    if (operation.is(Operation.Type.RENAME) && !kind.is(Kind.Trait.RENAMABLE)) {
      return "a " + kind + " cannot be renamed; create the new one, and drop this one";
    }
    if (operation.is(Operation.Type.RENAME)
        && operation.after().name().parts().size() == 3
        && !operation
            .before()
            .name()
            .parts()
            .get(0)
            .equals(operation.after().name().parts().get(0))) {
      return "an object cannot move to another catalog; copy it there";
    }
    if (operation.is(Operation.Type.REPLACE)
        && (kind.equals(STREAMING_TABLE)
            || kind.equals(MetastoreKinds.VOLUME)
            || kind.equals(PolicyKinds.GOVERNED_TAG)
            || kind.namespace().isContainer())) {
      return "a " + kind + " has no CREATE OR REPLACE; alter it, or drop it first";
    }
    if (operation.is(Operation.Type.REPLACE)
        && kind.equals(RoutineKinds.FUNCTION)
        && !signature(operation.before()).equals(signature(operation.after()))) {
      return "a replacement cannot change a function's parameter types; drop it first";
    }
    if (!operation.is(Operation.Type.ALTER)) {
      return null;
    }
    if (!kind.equals(TABLE)
        && !operation.has(StatementOption.NEW_QUERY)
        && !operation.before().columns().isEmpty()
        && operation.columns().stream()
            .anyMatch(edit -> edit.action() != Action.ALTER || edit.retypes())) {
      return "the columns of a " + kind + " come from its query; define it again";
    }
    return kind.attributes().stream()
        .filter(
            attribute ->
                attribute.alteration() == Attribute.Alteration.REPLACE
                    && attribute.omission() != Attribute.Omission.CREATE_ONLY
                    && operation.changes(attribute)
                    && operation.renamedColumn().isEmpty())
        .filter(
            attribute ->
                !ALTERABLE.contains(attribute.name())
                    && !(attribute.equals(DatabricksKinds.LOCATION_CREDENTIAL)
                        && operation.changes(LOCATION))
                    && !operation.has(DatabricksOptions.REPLACE_PARTITIONING))
        .findFirst()
        .map(attribute -> attribute + " of a " + kind + " cannot be altered; recreate the object")
        .orElse(null);
  }

  private Optional<String> signature(SchemaObject routine) {
    return routine
        .declared(RoutineKinds.ARGUMENTS)
        .map(list -> Parameters.signature(grammar, list));
  }

  private static Optional<String> keys(Operation operation, Warehouse warehouse) {
    SchemaObject table = operation.after();
    for (Constraint key :
        operation.is(Operation.Type.ALTER)
                && !operation.has(StatementOption.CASCADE)
                && operation.columns().isEmpty()
            ? operation.droppedConstraints()
            : List.<Constraint>of()) {
      Optional<SchemaObject> child =
          warehouse.users(table.key()).stream()
              .filter(
                  user ->
                      user.constraints().stream()
                          .anyMatch(foreign -> foreign.pointsAt(table.name(), key)))
              .findFirst();
      if (child.isPresent()
          && table.constraints().stream()
              .noneMatch(kept -> kept.isKey() && kept.columns().equals(key.columns()))) {
        return Optional.of(
            "a foreign key of " + child.get().name() + " points at the key; drop that first");
      }
    }
    for (Constraint key :
        operation.is(Operation.Type.RENAME)
            ? List.<Constraint>of()
            : operation.addedConstraints()) {
      if (key.type() == Constraint.Type.PRIMARY_KEY
          && operation.before().columns().stream()
              .anyMatch(column -> column.nullable() && key.columns().contains(column.name()))
          && operation.is(Operation.Type.ALTER)) {
        return Optional.of("a primary key needs NOT NULL columns; make them so first");
      }
      if (key.name().isEmpty() && key.parent().isPresent() && hasGeneratedName(table, key)) {
        return Optional.of(
            "a second unnamed foreign key to "
                + key.parent().get()
                + " would get the name of the first; name it");
      }
      Optional<SchemaObject> holder =
          key.name().filter(name -> key.condition().isEmpty() && !name.isEmpty()).stream()
              .flatMap(name -> warehouse.withConstraint(table.name().sibling(name)).stream())
              .filter(other -> !other.key().equals(table.key()))
              .findFirst();
      if (holder.isPresent()) {
        return Optional.of(
            "a key's name is unique in its schema, and "
                + holder.get().name()
                + " has this one; choose another");
      }
    }
    return Optional.empty();
  }

  /** Whether another foreign key has the name that Databricks would give this one. */
  private static boolean hasGeneratedName(SchemaObject table, Constraint key) {
    Optional<String> parent = key.parent().map(ObjectName::simple);
    String generated = table.name().simple() + "_" + parent.orElseThrow() + "_fk";
    return table.constraints().stream()
        .filter(other -> !other.equals(key))
        .anyMatch(
            other ->
                other
                    .name()
                    .map(generated::equals)
                    .orElseGet(() -> other.parent().map(ObjectName::simple).equals(parent)));
  }

  /**
   * A tag is known to be governed if it classifies data, or if the source has that governed tag.
   */
  private static Optional<String> governedTag(Operation operation, Warehouse warehouse) {
    if (!(operation.kind().equals(TABLE) || operation.kind().is(Kind.Trait.MATERIALIZED))
        || !operation.is(Operation.Type.ALTER, Operation.Type.REPLACE)
        || operation.has(StatementOption.RESTORE)
        || operation.renamedColumn().isPresent()
        || operation.before().attachments().isEmpty()
        || operation.after().columns().isEmpty()) {
      return Optional.empty();
    }
    Set<String> kept = names(operation.after());
    Namespace governed = PolicyKinds.GOVERNED_TAG.namespace();
    return operation.before().attachments().stream()
        .filter(tag -> tag.type().equals(MetastoreKinds.TAG) && !tag.label().isEmpty())
        .filter(tag -> tag.column().filter(name -> !kept.contains(name)).isPresent())
        .filter(
            tag ->
                tag.label().startsWith("class.")
                    || warehouse
                        .find(new ObjectKey(governed, ObjectName.of(tag.label())))
                        .isPresent())
        .findFirst()
        .map(
            tag ->
                tag.column().orElseThrow()
                    + " has the governed tag "
                    + tag.label()
                    + "; unset that first");
  }

  private static Optional<String> inUse(Operation operation, Warehouse warehouse) {
    ObjectKey key = operation.before().key();
    String location = operation.after().get(LOCATION);
    if (operation.is(Operation.Type.CREATE)
        && operation.has(StatementOption.OR_REPLACE)
        && !location.isEmpty()) {
      return key.container().stream()
          .flatMap(schema -> warehouse.contents(schema, BY_LOCATION, Set.of(location)).stream())
          .findFirst()
          .map(other -> other + " is at that location; choose another");
    }
    if (!operation.is(Operation.Type.DROP)) {
      return Optional.empty();
    }
    if (key.namespace().isContainer()
        && !operation.has(StatementOption.CASCADE)
        && !operation.kind().equals(MetastoreKinds.FOREIGN_CATALOG)
        && operation
            .kind()
            .attribute("USING SHARE")
            .flatMap(operation.before()::declared)
            .isEmpty()) {
      return warehouse.contents(key).stream()
          .filter(content -> !content.kind().is(Kind.Trait.GUARDS_CONTAINER))
          .findFirst()
          .map(content -> "it still holds " + content + "; drop or move that first");
    }
    return operation.kind().equals(RoutineKinds.FUNCTION)
        ? warehouse.users(key).stream()
            .findFirst()
            .map(
                user ->
                    user
                        + (PolicyKinds.POLICIES.contains(user.kind())
                            ? " uses it, and the tables under that could no longer be read; drop the policy first"
                            : " is masked or filtered by it, and could no longer be read; detach it first"))
        : Optional.empty();
  }

  /** Renaming a column silently drops the keys that use it, and UNDROP brings no key back. */
  @Override
  public List<SchemaObject> sideEffects(Operation operation, Warehouse warehouse) {
    if (operation.has(StatementOption.UNDROP)) {
      return List.of(without(operation.after(), constraint -> constraint.condition().isEmpty()));
    }
    Set<String> renamed = Sets.difference(names(operation.after()), names(operation.before()));
    if (operation.renamedColumn().isEmpty() || renamed.isEmpty()) {
      return List.of();
    }
    ObjectKey key = operation.after().key();
    Predicate<Constraint> inbound =
        foreign ->
            foreign.parent().equals(Optional.of(key.name()))
                && !Collections.disjoint(foreign.parentColumns(), renamed);
    return Stream.concat(
            warehouse.users(key).stream()
                .filter(user -> user.constraints().stream().anyMatch(inbound))
                .map(user -> without(user, inbound)),
            warehouse.find(key).stream()
                .map(
                    table ->
                        without(
                            table,
                            inbound.or(own -> !Collections.disjoint(own.columns(), renamed)))))
        .toList();
  }

  private static Set<String> names(SchemaObject table) {
    return table.columns().stream().map(Column::name).collect(toImmutableSet());
  }

  private static SchemaObject without(SchemaObject table, Predicate<Constraint> gone) {
    return table.toBuilder()
        .constraints(table.constraints().stream().filter(gone.negate()).toList())
        .build();
  }

  @Override
  public List<Effect.Type> harm(Operation operation, Warehouse warehouse) {
    if (operation.has(DatabricksOptions.TRUNCATE_HISTORY)
        || (operation.kind().equals(TABLE)
            && hoursOfHistory(operation.after()) < hoursOfHistory(operation.before()))) {
      return List.of(Effect.Type.HISTORY_LOST);
    }
    // Dropping a feature rewrites whatever files still use it.
    return operation.has(DatabricksOptions.DROP_FEATURE)
        ? List.of(Effect.Type.DATA_REWRITTEN)
        : List.of();
  }

  private static long hoursOfHistory(SchemaObject table) {
    return Stream.of(TableProperties.FILE_RETENTION, TableProperties.LOG_RETENTION)
        .mapToLong(
            key ->
                TableProperties.retention(table.get(PROPERTIES), key)
                    .map(Duration::toHours)
                    .orElse(0L))
        .min()
        .orElseThrow();
  }

  @Override
  public Retention retention(SchemaObject object, Warehouse warehouse) {
    Kind kind = object.kind();
    if (!kind.equals(TABLE) && !kind.equals(SCHEMA) && !kind.equals(CATALOG)) {
      return Retention.none(
          kind.equals(STREAMING_TABLE)
              || (kind.equals(MetastoreKinds.VOLUME)
                  && object.declared(MetastoreKinds.VOLUME_LOCATION).isEmpty()));
    }
    long hours =
        object.name().parts().get(0).equals("hive_metastore")
            ? 0
            : warehouse.inherited(object, RETAIN_DROPPED_HOURS).orElse(168L);
    boolean versioned =
        kind.equals(TABLE)
            && DeltaRules.isDelta(object)
            && object.attachments().stream().noneMatch(Attachment::protects);

    return new Retention(
        kind.equals(TABLE),
        within(hours),
        !object.get(LOCATION).isEmpty(),
        within(versioned ? hoursOfHistory(object) : 0));
  }

  private static Optional<String> within(long hours) {
    return hours == 0
        ? Optional.empty()
        : Optional.of("within " + (hours >= 48 ? hours / 24 + " days" : hours + " hours"));
  }

  @Override
  public boolean undropsContents() {
    return false;
  }
}
