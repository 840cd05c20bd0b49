package dev.driftgate.snowflake.internal.replay;

import static dev.driftgate.snowflake.SnowflakeKinds.CLUSTER_BY;
import static dev.driftgate.snowflake.SnowflakeKinds.DEFAULT_COLLATION;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Action;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.DataType.Scalar;
import dev.driftgate.model.Kind;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.snowflake.PipelineKinds;
import dev.driftgate.snowflake.RelationKinds;
import dev.driftgate.snowflake.internal.syntax.SnowflakeTypes;
import dev.driftgate.snowflake.internal.values.IcebergCatalog;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.replay.Warehouse;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns, and changes to columns and constraints, that Snowflake refuses. A table is assumed
 * to have rows unless it is known to be empty.
 *
 * @see <a href="https://docs.snowflake.com/sql-reference/constraints-alter">Modifying
 *     constraints</a>
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/alter-table-column">ALTER COLUMN</a>
 */
final class ColumnRules {

  private final Operation operation;
  private final Warehouse warehouse;
  private final Fragments fragments;
  private final DefaultRules defaults;
  private final Supplier<List<SqlText>> virtualColumns;
  private final Supplier<List<SqlText>> arguments;

  ColumnRules(Operation operation, Warehouse warehouse, Grammar grammar) {
    this.operation = operation;
    this.warehouse = warehouse;
    fragments = grammar.fragments();
    defaults = new DefaultRules(grammar);
    virtualColumns =
        Suppliers.memoize(
            () ->
                operation.after().columns().stream()
                    .flatMap(column -> column.generated().stream())
                    .toList());
    arguments =
        Suppliers.memoize(
            () ->
                operation.after().attachments().stream()
                    .flatMap(attachment -> attachment.arguments().stream())
                    .toList());
  }

  Optional<String> refusal() {
    if (operation.defines() && !operation.is(Operation.Type.REDEFINE)) {
      return defaults.atCreation(operation.after().columns()).or(this::clustering);
    }
    if (!operation.is(Operation.Type.ALTER, Operation.Type.REDEFINE)) {
      return Optional.empty();
    }
    if (!operation.kind().is(Kind.Trait.HOLDS_DATA)) {
      return operation.columns().stream()
          .filter(
              edit ->
                  operation.is(Operation.Type.ALTER)
                      && !operation.before().columns().isEmpty()
                      && (edit.action() != Action.ALTER || edit.retypes()))
          .findFirst()
          .map(edit -> "the columns of a " + operation.kind() + " come from its query; replace it");
    }
    if (!operation.columns().isEmpty()
        && IcebergCatalog.of(operation.before(), warehouse::find) == IcebergCatalog.READ_ONLY) {
      return Optional.of(
          "its columns belong to an external catalog; change them there, and refresh the table");
    }
    return operation.columns().stream()
        .flatMap(edit -> Stream.ofNullable(column(edit)).map(reason -> edit.path() + ": " + reason))
        .findFirst()
        .or(this::clustering)
        .or(() -> Optional.ofNullable(table()));
  }

  /** Refuses a new clustering key that lists a name which is no column. */
  private Optional<String> clustering() {
    SchemaObject table = operation.after();
    boolean stated =
        operation.defines()
            || (operation.changes(CLUSTER_BY) && operation.renamedColumn().isEmpty());
    if (!stated || table.isPartial() || table.columns().isEmpty()) {
      return Optional.empty();
    }
    return table.get(CLUSTER_BY).stream()
        .map(fragments::cursor)
        .filter(key -> key.size() == 1 && key.peek().isName())
        .map(Cursor::columnName)
        .filter(name -> table.columns().stream().noneMatch(column -> column.name().equals(name)))
        .findFirst()
        .map(
            name ->
                "its clustering key lists "
                    + ColumnPath.of(name)
                    + ", which is not one of its columns; correct the name");
  }

  private @Nullable String column(Operation.ColumnEdit edit) {
    if (edit.path().isNested() && !operation.kind().equals(RelationKinds.ICEBERG_TABLE)) {
      return "a structured type cannot be altered; rebuild the table";
    }
    return switch (edit.action()) {
      case CREATE -> added(edit.to());
      case ALTER -> altered(edit);
      case DROP, RENAME -> inUse(edit);
    };
  }

  private @Nullable String added(Column column) {
    String ofDefault = isSequence(column) ? null : defaults.whenAdded(column);
    if (ofDefault != null) {
      return ofDefault;
    }
    boolean needsValues =
        column.identity().isPresent()
            || isSequence(column)
            || (!column.nullable()
                && column.defaultValue().isEmpty()
                && column.generated().isEmpty());
    return needsValues && !warehouse.isEmpty(operation.before().key())
        ? "only an empty table takes an identity, a sequence as default, or a NOT NULL column with no default; add it nullable, fill it, then tighten it"
        : null;
  }

  private @Nullable String altered(Operation.ColumnEdit edit) {
    Column from = edit.from();
    Column to = edit.to();
    if (edit.retypes() && !canRetype(from, to)) {
      return "SET DATA TYPE only lengthens text, with its collation repeated, or changes a number's precision; rebuild the table";
    }
    if (to.defaultValue().isPresent()
        && !to.defaultValue().equals(from.defaultValue())
        && !(isSequence(from) && isSequence(to))) {
      return "a default can only be dropped, or go from one sequence to another; rebuild the table";
    }
    if (!from.generated().equals(to.generated())
        || (to.identity().isPresent() && !from.identity().equals(to.identity()))) {
      return "an identity or a virtual column's expression cannot be altered; rebuild the table";
    }
    boolean semiStructured = List.of("VARIANT", "OBJECT", "ARRAY").contains(name(to));
    return from.nullable()
            && !to.nullable()
            && semiStructured
            && warehouse.atStart(operation.before().key()).isPresent()
            && !warehouse.isEmpty(operation.before().key())
        ? "a semi-structured column of a table with rows cannot become NOT NULL; rebuild the table"
        : null;
  }

  private boolean canRetype(Column from, Column to) {
    if (!(from.type().orElseThrow() instanceof Scalar before
        && to.type().orElseThrow() instanceof Scalar after)) {
      return false;
    }
    boolean iceberg = operation.kind().equals(RelationKinds.ICEBERG_TABLE);
    return switch (before.name() + " " + after.name()) {
      case "VARCHAR VARCHAR" ->
          after.number(0) >= before.number(0)
              && (SnowflakeTypes.specification(after).equals(SnowflakeTypes.specification(before))
                  || (before.collation().isEmpty()
                      && warehouse
                          .atStart(operation.before().key())
                          .flatMap(table -> warehouse.inherited(table, DEFAULT_COLLATION))
                          .equals(Optional.of(after.collation()))));
      case "NUMBER NUMBER" ->
          after.number(1) == before.number(1) && (!iceberg || after.number(0) >= before.number(0));
      case "INT LONG", "NUMBER LONG", "FLOAT DOUBLE" -> iceberg;
      default -> false;
    };
  }

  static boolean lowersPrecision(Operation.ColumnEdit edit) {
    return edit.retypes()
        && edit.from().type().orElseThrow() instanceof Scalar before
        && edit.to().type().orElseThrow() instanceof Scalar after
        && before.name().equals("NUMBER")
        && after.name().equals("NUMBER")
        && after.number(0) < before.number(0);
  }

  private @Nullable String inUse(Operation.ColumnEdit edit) {
    SchemaObject table = operation.before();
    Predicate<SqlText> reads = expression -> fragments.mentions(expression, edit.path());
    if (table.get(CLUSTER_BY).stream().anyMatch(reads)) {
      return "it is in the clustering key; drop that first";
    }
    if (edit.action() == Action.RENAME) {
      return null;
    }
    if (virtualColumns.get().stream().anyMatch(reads)) {
      return "a virtual column reads it; drop that first";
    }
    if (arguments.get().stream().anyMatch(reads)) {
      return "a policy, metric or index uses it; remove that first";
    }
    return table.constraints().stream()
            .flatMap(check -> check.condition().stream())
            .anyMatch(
                condition ->
                    reads.test(condition)
                        && operation.after().columns().stream()
                            .anyMatch(
                                other ->
                                    fragments.mentions(condition, ColumnPath.of(other.name()))))
        ? "a CHECK on several columns uses it; drop that first"
        : null;
  }

  private @Nullable String table() {
    List<String> before = Lists.transform(operation.before().columns(), Column::name);
    List<String> after = Lists.transform(operation.after().columns(), Column::name);
    if (operation.renamedColumn().isEmpty() && !keepsOrder(before, after)) {
      return "columns cannot be reordered, and new ones go last; rebuild the table";
    }
    boolean addsCheck =
        operation.has(StatementOption.CHECK)
            && operation.addedConstraints().stream()
                .anyMatch(check -> check.condition().isPresent());
    if (addsCheck && !operation.has(StatementOption.ENABLE_NOVALIDATE)) {
      return "a CHECK is added only with ENABLE NOVALIDATE; end the statement with that";
    }
    if (addsCheck
        && warehouse.users(operation.before().key()).stream()
            .anyMatch(user -> user.kind().equals(PipelineKinds.PIPE))
        && warehouse.atStart(operation.before().key()).isPresent()) {
      return "a CHECK cannot be added while a pipe loads the table; drop the pipe first";
    }
    boolean rekeyed =
        Stream.concat(
                operation.addedConstraints().stream(), operation.droppedConstraints().stream())
            .anyMatch(key -> key.type() == Constraint.Type.PRIMARY_KEY);
    return operation.kind().equals(RelationKinds.HYBRID_TABLE)
            && warehouse.atStart(operation.before().key()).isPresent()
            && (addsCheck || (rekeyed && !operation.has(StatementOption.ALTER_CONSTRAINT)))
        ? "a hybrid table cannot change its primary key, or add a CHECK; recreate the table"
        : null;
  }

  /** Whether the columns that stay come first, in their old order. */
  private static boolean keepsOrder(List<String> before, List<String> after) {
    if (before.size() <= after.size() && after.subList(0, before.size()).equals(before)) {
      return true;
    }
    List<String> kept = before.stream().filter(new HashSet<>(after)::contains).toList();
    return after.subList(0, kept.size()).equals(kept);
  }

  private static boolean isSequence(Column column) {
    return column.defaultValue().filter(value -> value.canonical().endsWith("NEXTVAL")).isPresent();
  }

  private static String name(Column column) {
    return column.type().orElse(null) instanceof Scalar scalar ? scalar.name() : "";
  }
}
