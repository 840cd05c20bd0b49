package dev.driftgate.snowflake.internal.replay;

import static dev.driftgate.snowflake.PipelineKinds.AFTER;
import static dev.driftgate.snowflake.PipelineKinds.FINALIZE;
import static dev.driftgate.snowflake.PipelineKinds.TASK;
import static dev.driftgate.snowflake.SnowflakeKinds.CHANGE_TRACKING;
import static dev.driftgate.snowflake.SnowflakeKinds.DATABASE;
import static dev.driftgate.snowflake.SnowflakeKinds.EXTERNAL_TABLE;
import static dev.driftgate.snowflake.SnowflakeKinds.RETENTION_DAYS;
import static dev.driftgate.snowflake.SnowflakeKinds.SCHEMA;
import static dev.driftgate.snowflake.SnowflakeKinds.TABLE;
import static dev.driftgate.snowflake.SnowflakeKinds.TRANSIENT;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Effect;
import dev.driftgate.snowflake.ContainerKinds;
import dev.driftgate.snowflake.GovernanceKinds;
import dev.driftgate.snowflake.PipelineKinds;
import dev.driftgate.snowflake.RelationKinds;
import dev.driftgate.snowflake.SnowflakeKinds;
import dev.driftgate.snowflake.internal.syntax.SnowflakeOptions;
import dev.driftgate.snowflake.internal.syntax.TagMasks;
import dev.driftgate.snowflake.internal.values.SnowflakeFacts;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.replay.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells a replay which statements Snowflake refuses and which dropped objects it keeps. The rules
 * for columns, and for each family of kinds, are in classes of their own.
 *
 * @see <a href="https://docs.snowflake.com/user-guide/data-time-travel">Time Travel</a>
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/alter-task.html">ALTER TASK</a>
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/alter-stage">ALTER STAGE</a>
 */
public record SnowflakeReferee(Grammar grammar) implements Referee {
  private static final Warehouse.Index EXTERNAL_TABLES_USING =
      object -> object.kind().equals(EXTERNAL_TABLE) ? object.mentions() : Set.of();
  private static final ImmutableSet<Kind> UNDROPPABLE =
      ImmutableSet.of(
          DATABASE,
          SCHEMA,
          TABLE,
          RelationKinds.DYNAMIC_TABLE,
          RelationKinds.ICEBERG_TABLE,
          RelationKinds.EVENT_TABLE);

  @Override
  public Optional<String> refusal(Operation operation, Warehouse warehouse) {
    return Optional.ofNullable(unalterable(operation))
        .or(() -> new OptionRules(operation, warehouse, grammar).refusal())
        .or(() -> new ColumnRules(operation, warehouse, grammar).refusal())
        .or(() -> new TableClauseRules(operation).refusal())
        .or(new ConstraintRules(operation, grammar.fragments())::refusal)
        .or(() -> permanentClone(operation, warehouse))
        .or(() -> new AttachmentRules(operation, warehouse).refusal())
        .or(() -> ArgumentRules.refusal(operation, warehouse, grammar))
        .or(() -> tagMasks(operation, warehouse))
        .or(() -> inUse(operation, warehouse))
        .or(() -> ServiceRules.refusal(operation, warehouse))
        .or(() -> RetentionRules.refusal(operation, warehouse))
        .or(new ViewRules(operation, warehouse, grammar.fragments())::refusal)
        .or(new RoutineRules(operation, warehouse, grammar)::refusal)
        .or(new PolicyRules(operation, grammar)::refusal)
        .or(new StreamRules(operation, warehouse, grammar.fragments())::refusal)
        .or(new TaskRules(operation, warehouse)::refusal)
        .or(new TagRules(operation, warehouse)::refusal);
  }

  @Override
  public Optional<String> refusal(Grant grant, Set<StatementOption> options, Warehouse warehouse) {
    return new GrantRules(grant, options, warehouse).refusal();
  }

  @Override
  public Optional<String> spellingRefusal(Cursor statement) {
    return new SpellingRules(statement, grammar).refusal();
  }

  private static @Nullable String unalterable(Operation operation) {
    Kind kind = operation.kind();
    if (operation.is(Operation.Type.RENAME) && !kind.is(Kind.Trait.RENAMABLE)) {
      return "a " + kind + " cannot be renamed; create the new one, and drop this one";
    }
    if (operation.is(Operation.Type.CLONE)
        && operation.before().kind().equals(RelationKinds.HYBRID_TABLE)) {
      return "a hybrid table cannot be cloned; copy its rows";
    }
    if (operation.is(Operation.Type.HAND_OVER)
        && kind.equals(PipelineKinds.PIPE)
        && !operation.before().get(PipelineKinds.PAUSED)) {
      return "a running pipe cannot change owner; pause it first";
    }
    if (operation.is(Operation.Type.ALTER)
        && operation.changes(PipelineKinds.ORDERING)
        && operation.after().get(PipelineKinds.ORDERING).equals("ORDER")) {
      return "a sequence cannot go from NOORDER to ORDER; create a new one";
    }
    if (operation.is(Operation.Type.ALTER)
        && kind.equals(PipelineKinds.STAGE)
        && operation.before().get(PipelineKinds.URL).isEmpty()
        && (operation.changes(PipelineKinds.URL) || operation.changes(PipelineKinds.ENCRYPTION))) {
      return "an internal stage cannot change its storage or encryption; create a new one";
    }
    boolean inPlace =
        (operation.is(Operation.Type.ALTER) && !operation.has(SnowflakeOptions.EDITS_LOCATIONS))
            || (operation.is(Operation.Type.REDEFINE) && kind.is(Kind.Trait.HOLDS_DATA));
    return kind.attributes().stream()
        .filter(
            attribute ->
                inPlace
                    && attribute.alteration() == Attribute.Alteration.REPLACE
                    && attribute.omission() != Attribute.Omission.CREATE_ONLY
                    && operation.changes(attribute)
                    && operation.renamedColumn().isEmpty())
        .findFirst()
        .map(attribute -> attribute + " of a " + kind + " cannot be altered; recreate the object")
        .orElse(null);
  }

  /** A container that the source does not define may be transient, and then so is the clone. */
  private static Optional<String> permanentClone(Operation operation, Warehouse warehouse) {
    SchemaObject clone = operation.after();
    boolean refused =
        operation.is(Operation.Type.CLONE)
            && List.of(TABLE, SCHEMA, DATABASE).contains(clone.kind())
            && (operation.has(StatementOption.OR_REPLACE) || warehouse.find(clone.key()).isEmpty())
            && warehouse.inherited(operation.before(), TRANSIENT).isPresent()
            && warehouse.inherited(clone, TRANSIENT).isEmpty()
            && clone.key().containers().stream()
                .allMatch(
                    key -> warehouse.find(key).filter(found -> !found.isPartial()).isPresent());
    return refused
        ? Optional.of(
            "the clone of a transient object cannot be permanent; write CREATE TRANSIENT "
                + clone.kind())
        : Optional.empty();
  }

  /** Refuses a tag's second masking policy for one data type. */
  private static Optional<String> tagMasks(Operation operation, Warehouse warehouse) {
    if (!operation.is(Operation.Type.ALTER) || !operation.kind().equals(GovernanceKinds.TAG)) {
      return Optional.empty();
    }
    Function<Attachment, Optional<String>> typeOf =
        mask -> TagMasks.dataType(mask, warehouse::find);
    List<Attachment> earlier = TagMasks.of(operation.before());
    List<Attachment> masks = TagMasks.of(operation.after());
    for (Attachment added : masks.stream().filter(mask -> !earlier.contains(mask)).toList()) {
      Optional<String> type = typeOf.apply(added);
      Predicate<Attachment> rival =
          other -> !other.equals(added) && type.isPresent() && type.equals(typeOf.apply(other));
      if (masks.stream().anyMatch(rival)) {
        return Optional.of(
            "a tag takes one masking policy for "
                + type.orElseThrow()
                + "; replace the other with FORCE");
      }
      if (operation.has(SnowflakeOptions.FORCE)
          && earlier.stream().noneMatch(rival)
          && earlier.stream().anyMatch(old -> type.isEmpty() || typeOf.apply(old).isEmpty())) {
        throw new Unreadable(
            "the source does not define every policy, so it is not known which one FORCE replaces; check against a source that has them");
      }
    }
    return Optional.empty();
  }

  private static Optional<String> inUse(Operation operation, Warehouse warehouse) {
    SchemaObject object = operation.before();
    boolean removed = operation.is(Operation.Type.DROP, Operation.Type.REPLACE);
    boolean storage =
        object.kind().equals(PipelineKinds.STAGE)
            || object.kind().equals(PipelineKinds.FILE_FORMAT);
    if (removed
        && object.attachments().stream()
            .anyMatch(attachment -> attachment.type().equals(GovernanceKinds.TAG_MASKED))) {
      return Optional.of("the tag carries a masking policy; unset that first");
    }
    if (removed && object.kind().is(Kind.Trait.GUARDS_ACCESS)) {
      return warehouse.users(object.key()).stream()
          .findFirst()
          .map(user -> user + " still has it; detach it first");
    }
    if (storage && (removed || operation.changes(PipelineKinds.URL))) {
      return object.key().container().stream()
          .flatMap(
              schema ->
                  warehouse.contents(schema, EXTERNAL_TABLES_USING, Set.of(object.name())).stream())
          .findFirst()
          .map(table -> table + " uses it; drop that first");
    }
    return Optional.empty();
  }

  @Override
  public boolean leavesSourcesUnchecked(Operation operation) {
    return operation.after().get(SnowflakeKinds.FORCE)
        || operation.after().get(SnowflakeKinds.SOURCE_KIND).equals("STAGE");
  }

  @Override
  public boolean keepsOffset(Operation operation) {
    return operation.has(SnowflakeOptions.AT_OWN_OFFSET);
  }

  /** Dropping or replacing a task, or changing its owner, cuts it from its graph. */
  @Override
  public List<SchemaObject> sideEffects(Operation operation, Warehouse warehouse) {
    if (!operation.kind().equals(TASK)
        || !operation.is(Operation.Type.DROP, Operation.Type.REPLACE, Operation.Type.HAND_OVER)
        || operation.has(StatementOption.ON_ALL)) {
      return List.of();
    }
    ObjectName name = operation.before().name();
    List<SchemaObject> cut = new ArrayList<>();
    for (SchemaObject child : warehouse.users(operation.before().key())) {
      cut.add(
          child.toBuilder()
              .set(AFTER, child.get(AFTER).stream().filter(other -> !other.equals(name)).toList())
              .set(
                  FINALIZE,
                  child.declared(FINALIZE).filter(root -> !root.equals(name)).orElse(null))
              .build());
    }
    if (operation.is(Operation.Type.HAND_OVER)) {
      cut.add(operation.after().toBuilder().set(AFTER, null).set(FINALIZE, null).build());
    }
    return cut;
  }

  @Override
  public List<Effect.Type> harm(Operation operation, Warehouse warehouse) {
    List<Effect.Type> harm = new ArrayList<>();
    if (operation
        .after()
        .declared(RETENTION_DAYS)
        .filter(days -> days < days(operation.before(), warehouse))
        .isPresent()) {
      harm.add(Effect.Type.HISTORY_LOST);
    }
    if (!operation.after().get(CHANGE_TRACKING)
        && (operation.before().get(CHANGE_TRACKING)
            || operation.has(StatementOption.setting(CHANGE_TRACKING)))) {
      harm.add(Effect.Type.CURSOR_LOST);
    }
    if (operation.columns().stream().anyMatch(ColumnRules::lowersPrecision)) {
      harm.add(Effect.Type.TYPE_NARROWED);
    }
    return harm;
  }

  @Override
  public Retention retention(SchemaObject object, Warehouse warehouse) {
    Kind kind = object.kind();
    boolean precious =
        (kind.is(Kind.Trait.HOLDS_DATA) && !kind.equals(EXTERNAL_TABLE))
            || kind.is(Kind.Trait.HOLDS_CURSOR)
            || kind.is(Kind.Trait.HOLDS_STATE)
            || ContainerKinds.mayHaveBlockVolumes(object)
            || (kind.equals(PipelineKinds.STAGE) && object.get(PipelineKinds.URL).isEmpty());
    if (kind.equals(GovernanceKinds.TAG)) {
      return new Retention(false, Optional.of("within 1 day"), true, Optional.empty());
    }
    if (!UNDROPPABLE.contains(kind)
        || (kind.equals(RelationKinds.ICEBERG_TABLE)
            && !object.get(RelationKinds.ICEBERG_CATALOG).equals("SNOWFLAKE"))) {
      return Retention.none(precious);
    }
    long kept = days(object, warehouse);
    Optional<String> window =
        Optional.of("within " + kept + (kept == 1 ? " day" : " days")).filter(text -> kept > 0);
    return new Retention(precious, window, true, window);
  }

  @Override
  public boolean undropsContents() {
    return true;
  }

  private static long days(SchemaObject object, Warehouse warehouse) {
    long days =
        object
            .declared(RETENTION_DAYS)
            .or(() -> object.fact(SnowflakeFacts.RETENTION_DAYS))
            .or(() -> warehouse.inherited(object, RETENTION_DAYS))
            .orElse(1L);
    return warehouse.inherited(object, TRANSIENT).isPresent() ? Math.min(days, 1) : days;
  }
}
