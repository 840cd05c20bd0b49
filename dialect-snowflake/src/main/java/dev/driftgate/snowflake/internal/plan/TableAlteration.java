package dev.driftgate.snowflake.internal.plan;

import static dev.driftgate.snowflake.SnowflakeKinds.CLUSTER_BY;
import static dev.driftgate.snowflake.SnowflakeKinds.EXTERNAL_TABLE;

import com.google.common.collect.Lists;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.DataType;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.snowflake.RelationKinds;
import dev.driftgate.snowflake.internal.align.SnowflakeAlignment;
import dev.driftgate.snowflake.internal.syntax.ColumnDefaults;
import dev.driftgate.snowflake.internal.syntax.SnowflakeWriter;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.plan.ConstraintSteps;
import dev.driftgate.sql.plan.DeclaredSteps;
import dev.driftgate.sql.plan.FillSteps;
import dev.driftgate.sql.plan.RenameAliasSteps;
import dev.driftgate.sql.plan.SeedSteps;
import dev.driftgate.sql.plan.TableEffects;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the changes to one table that ALTER TABLE can make in place.
 *
 * @see <a href="https://docs.snowflake.com/sql-reference/constraints-alter">Modifying
 *     constraints</a>
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/alter-table-column">ALTER COLUMN</a>
 */
final class TableAlteration {
  private final ChangePlan plan;
  private final SnowflakeWriter writer;
  private final ConstraintSteps constraints;
  private final Fragments fragments;
  private final SchemaObject table;
  private final List<Detail.OfColumn> columns;
  private final List<SqlText> virtualColumns;

  TableAlteration(ChangePlan plan, SnowflakeWriter writer, ConstraintSteps constraints) {
    this.plan = plan;
    this.writer = writer;
    this.constraints = constraints;
    this.fragments = writer.grammar().fragments();
    this.table = plan.target();
    this.virtualColumns =
        plan.current().columns().stream().flatMap(column -> column.generated().stream()).toList();
    this.columns =
        plan.change().details(Detail.OfColumn.class).stream()
            .filter(detail -> !IcebergSteps.isEvolved(plan, detail))
            .toList();
  }

  /** Why ALTER cannot make the change, if it cannot. */
  Optional<String> obstacle() {
    return Stream.concat(
            DeclaredSteps.changed(plan.change(), Attribute.Alteration.REPLACE).stream()
                .map(attribute -> "change " + attribute),
            Stream.concat(
                plan.change().details(Detail.OfConstraint.class).stream()
                    .filter(this::isFixedOnHybrid)
                    .map(detail -> "change a hybrid table's primary key, or add a CHECK to one"),
                columns.stream()
                    .flatMap(
                        detail ->
                            obstacle(detail)
                                .map(what -> what + " (" + detail.column() + ")")
                                .stream())))
        .findFirst()
        .map(what -> "ALTER cannot " + what);
  }

  private boolean isFixedOnHybrid(Detail.OfConstraint detail) {
    return table.kind().equals(RelationKinds.HYBRID_TABLE)
        && (detail.to().filter(added -> added.type() == Constraint.Type.CHECK).isPresent()
            || Stream.concat(detail.from().stream(), detail.to().stream())
                .anyMatch(key -> key.type() == Constraint.Type.PRIMARY_KEY));
  }

  private Optional<String> obstacle(Detail.OfColumn detail) {
    Column from = detail.from();
    Column to = detail.to();
    if (detail.column().isNested()) {
      return Optional.of("change a structured type");
    }
    if (table.kind().equals(EXTERNAL_TABLE) && detail.aspect() != Detail.Aspect.COLUMN) {
      return Optional.of("change an external table's column");
    }
    return Optional.ofNullable(
        switch (detail.aspect()) {
          case COLUMN -> wholeColumnObstacle(detail);
          case TYPE ->
              TypeChanges.isInPlace(from.type().orElseThrow(), to.type().orElseThrow())
                  ? null
                  : "turn "
                      + detail.before().orElseThrow()
                      + " into "
                      + detail.after().orElseThrow();
          case COLLATION -> "change a collation";
          case GENERATED -> "change a virtual column's expression";
          case IDENTITY -> "change an identity";
          case NULLABLE ->
              !to.nullable() && to.type().filter(TypeChanges::isSemiStructured).isPresent()
                  ? "make a semi-structured column NOT NULL"
                  : null;
          case DEFAULT ->
              to.defaultValue().isEmpty() || (isSequence(from) && isSequence(to))
                  ? null
                  : "add or change a default";
          case FILL -> detail.action() == Action.ALTER ? "convert a column by its @fill" : null;
          case COMMENT, POSITION, UNKNOWN_CLAUSE -> null;
        });
  }

  private @Nullable String wholeColumnObstacle(Detail.OfColumn detail) {
    Column column = detail.to();
    if (detail.is(Action.CREATE)) {
      if (TableEffects.isTightened(column)
          && column.type().filter(TypeChanges::isSemiStructured).isPresent()) {
        return "make a semi-structured column NOT NULL";
      }
      if (column.identity().isPresent()) {
        return "add an identity column to a table with rows";
      }
      return column
              .defaultValue()
              .filter(
                  value ->
                      column
                          .type()
                          .filter(type -> ColumnDefaults.isOwnLiteral(value, type))
                          .isEmpty())
              .isPresent()
          ? "add a column whose default is not a literal of its type"
          : null;
    }
    return detail.is(Action.RENAME)
            && virtualColumns.stream()
                .anyMatch(expression -> fragments.mentions(expression, detail.column()))
        ? "rename a column that a virtual column reads"
        : null;
  }

  private boolean isSequence(Column column) {
    return column
        .defaultValue()
        .flatMap(value -> ColumnDefaults.sequence(writer.grammar(), value))
        .isPresent();
  }

  void plan() {
    expand();
    planConstraints();
    // A column in the clustering key can be neither renamed nor dropped.
    boolean unclustered =
        columns.stream()
            .anyMatch(
                detail ->
                    (detail.is(Action.RENAME) || detail.is(Action.DROP))
                        && plan.current().get(CLUSTER_BY).stream()
                            .anyMatch(key -> fragments.mentions(key, detail.column())));
    boolean reclustered = unclustered || plan.change().alters(CLUSTER_BY);
    if (unclustered || (reclustered && table.get(CLUSTER_BY).isEmpty())) {
      step(Phase.ALTER, "DROP CLUSTERING KEY");
    }
    RenameAliasSteps.renameColumns(plan, writer, action -> step(Phase.ALTER, action));
    columns.forEach(this::alterColumn);
    SeedSteps.planBeforeDrops(plan, writer, action -> step(Phase.ALTER, action));
    whole(Action.CREATE)
        .filter(detail -> detail.to().generated().isPresent())
        .forEach(detail -> step(Phase.ALTER, "ADD COLUMN " + writer.column(detail.to())));
    if (reclustered) {
      writer.attribute(table, CLUSTER_BY).ifPresent(clause -> step(Phase.ALTER, clause));
    }
    declareClustering(plan);
    // A virtual column goes before the columns that it reads, which may be earlier virtual ones.
    Stream.concat(
            Lists.reverse(
                whole(Action.DROP).filter(detail -> detail.from().generated().isPresent()).toList())
                .stream(),
            whole(Action.DROP).filter(detail -> detail.from().generated().isEmpty()))
        .forEach(detail -> step(Phase.ALTER, "DROP COLUMN " + writer.path(detail.column())));
  }

  static void declareClustering(ChangePlan plan) {
    for (Detail detail : plan.change().details(CLUSTER_BY)) {
      plan.safe(detail);
      if (detail.after().isPresent()) {
        plan.effect(
            detail,
            Effect.Type.DATA_REWRITTEN,
            "the table is reclustered in the background",
            Recovery.by("restore the earlier key, which is billed again"));
      }
    }
  }

  /**
   * Plans the steps that can fail on existing rows. They run first, so they use the columns' old
   * names.
   */
  private void expand() {
    whole(Action.CREATE)
        .map(Detail.OfColumn::to)
        .filter(column -> column.generated().isEmpty())
        .forEach(
            column ->
                step(
                    Phase.EXPAND,
                    "ADD COLUMN "
                        + writer.column(
                            TableEffects.isTightened(column)
                                ? column.toBuilder().nullable(true).build()
                                : column)));
    // A column takes its wider type before the values that may need it.
    Set<ColumnPath> filled =
        Set.copyOf(Lists.transform(plan.change().fills(), Detail.OfColumn::column));
    columns.stream().filter(detail -> filled.contains(detail.column())).forEach(this::retype);
    fill();
    Set<String> seeded = SeedSteps.tightened(plan);
    for (Detail.OfColumn detail : columns) {
      if (!seeded.contains(detail.column().column())
          && ((detail.is(Action.CREATE) && TableEffects.isTightened(detail.to()))
              || (detail.aspect() == Detail.Aspect.NULLABLE && !detail.to().nullable()))) {
        step(
            Phase.EXPAND,
            "ALTER COLUMN " + writer.path(plan.livePath(detail.column())) + " SET NOT NULL");
      } else if (!filled.contains(detail.column())) {
        retype(detail);
      }
    }
  }

  private void retype(Detail.OfColumn detail) {
    if (detail.aspect() == Detail.Aspect.TYPE) {
      step(
          Phase.EXPAND,
          "ALTER COLUMN "
              + writer.path(plan.livePath(detail.column()))
              + " SET DATA TYPE "
              + writer.type(withLiveCollation(detail.to().type().orElseThrow())));
    }
  }

  private void fill() {
    if (!plan.change().fills().isEmpty() && ProtectionSteps.mayHideFromFill(plan)) {
      plan.gap(
          "a @fill would store only what its policies or tags let the deploying role see; remove the hint, and fill the column by hand");
    }
    FillSteps.update(plan, writer, new SnowflakeRows(writer));
  }

  /**
   * Adds the live collation to a type. SET DATA TYPE must repeat it, even if it came from a
   * default.
   */
  private DataType withLiveCollation(DataType type) {
    return type instanceof DataType.Scalar text
            && text.name().equals("VARCHAR")
            && text.collation().isEmpty()
        ? text.withCollation(
            SnowflakeAlignment.collation(plan.diff().live(), plan.change().before().orElseThrow()))
        : type;
  }

  private void alterColumn(Detail.OfColumn detail) {
    String column = "ALTER COLUMN " + writer.path(detail.column());
    if (detail.aspect() == Detail.Aspect.NULLABLE && detail.to().nullable()) {
      step(Phase.ALTER, column + " DROP NOT NULL");
    } else if (detail.aspect() == Detail.Aspect.DEFAULT) {
      step(Phase.ALTER, column + " " + writer.setOrDropDefault(detail.to()));
    } else if (detail.aspect() == Detail.Aspect.COMMENT) {
      plan.step(Phase.ALTER, writer.commentOn(table, detail.to()));
    }
  }

  /** A constraint that only gets another name, or gains or loses RELY, stays in place. */
  private void planConstraints() {
    List<Detail.OfConstraint> details = plan.change().details(Detail.OfConstraint.class);
    Map<Constraint, Detail.OfConstraint> leaving = new HashMap<>();
    details.stream()
        .filter(detail -> detail.to().isEmpty() && detail.from().orElseThrow().name().isPresent())
        .forEach(detail -> leaving.put(detail.from().orElseThrow().named(null), detail));
    Set<Detail.OfConstraint> done = new HashSet<>();
    for (Detail.OfConstraint detail : details) {
      Constraint to =
          detail
              .to()
              .filter(constraint -> constraint.name().isPresent() && constraint.parent().isEmpty())
              .orElse(null);
      if (to == null) {
        continue;
      }
      String name = writer.quote(to.name().orElseThrow());
      Detail.OfConstraint earlier = detail.from().isEmpty() ? leaving.remove(to.named(null)) : null;
      if (earlier != null) {
        step(
            Phase.ALTER,
            "RENAME CONSTRAINT "
                + writer.quote(earlier.from().orElseThrow().name().orElseThrow())
                + " TO "
                + name);
        done.addAll(List.of(detail, earlier));
      } else if (to.isKey()
          && detail
              .from()
              .map(TableEffects::essence)
              .equals(Optional.of(TableEffects.essence(to)))) {
        step(
            Phase.ALTER,
            "ALTER CONSTRAINT " + name + (to.options().contains("RELY") ? " RELY" : " NORELY"));
        done.add(detail);
      }
    }
    constraints.alter(
        plan,
        details.stream().filter(detail -> !done.contains(detail)).toList(),
        constraint -> false);
  }

  private Stream<Detail.OfColumn> whole(Action action) {
    return columns.stream().filter(detail -> detail.is(action));
  }

  private void step(Phase phase, String action) {
    plan.step(phase, writer.alterColumns(table, action));
  }
}
