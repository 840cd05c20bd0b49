package dev.driftgate.sql.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Phase;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.KeyColumns;
import dev.driftgate.sql.TypeGrammar;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Plans the changes to one table's columns and constraints with the ALTER TABLE of standard SQL.
 */
final class StandardAlteration {
  private final ChangePlan plan;
  private final DdlWriter writer;
  private final RowSql rows;
  private final ConstraintSteps constraints;
  private final TypeGrammar types;
  private final List<Detail.OfColumn> columns;

  StandardAlteration(ChangePlan plan, DdlWriter writer, RowSql rows, ConstraintSteps constraints) {
    this.plan = plan;
    this.writer = writer;
    this.rows = rows;
    this.constraints = constraints;
    this.types = writer.grammar().types(plan.change().kind());
    this.columns = plan.change().details(Detail.OfColumn.class);
  }

  void plan() {
    List<String> obstacles = new ArrayList<>();
    columns.forEach(
        detail ->
            obstacle(detail).ifPresent(what -> obstacles.add(what + " (" + detail.column() + ")")));
    BlueGreen.reason(plan, rows)
        .ifPresent(
            any ->
                obstacles.add(
                    "build a table beside the live one, as the blue/green strategy asks"));
    if (!obstacles.isEmpty()) {
      obstacles.forEach(
          what ->
              plan.gap(
                  "this dialect cannot "
                      + what
                      + "; make that change by hand, then compare again"));
      return;
    }
    if (columns.stream().anyMatch(this::narrows)) {
      rows.copy(plan).assertFit(Phase.VERIFY);
    }
    expand();
    planConstraints();
    RenameAliasSteps.renameColumns(plan, writer, action -> step(Phase.ALTER, action));
    columns.forEach(this::alterColumn);
    SeedSteps.planBeforeDrops(plan, writer, action -> step(Phase.ALTER, action));
    whole(Action.DROP)
        .forEach(detail -> step(Phase.ALTER, "DROP COLUMN " + writer.path(detail.column())));
  }

  private Optional<String> obstacle(Detail.OfColumn detail) {
    if (detail.column().isNested()) {
      return Optional.of("change a nested field");
    }
    if (detail.is(Action.DROP) || detail.aspect() == Detail.Aspect.TYPE) {
      Optional<SchemaObject> view = viewOf(detail);
      if (view.isPresent()) {
        return Optional.of("drop or retype a column while " + view.get() + " reads it");
      }
    }
    boolean blind = rows.equals(RowSql.NONE);
    return Optional.ofNullable(
        switch (detail.aspect()) {
          case COLUMN ->
              detail.is(Action.CREATE) && detail.to().generated().isPresent()
                  ? "add a computed column"
                  : null;
          case TYPE -> {
            if (!types.convertsInPlace(
                detail.from().type().orElseThrow(), detail.to().type().orElseThrow())) {
              yield "turn "
                  + detail.before().orElseThrow()
                  + " into "
                  + detail.after().orElseThrow();
            }
            yield blind && narrows(detail) ? "check that the rows fit a narrower type" : null;
          }
          case FILL -> {
            if (detail.action() == Action.ALTER) {
              yield "convert a column by its @fill";
            }
            yield blind || rows.mayHideData(plan.current(), plan.diff().live())
                ? "write a @fill to this table's rows"
                : null;
          }
          case COLLATION -> "change a collation";
          case GENERATED -> "change how a column is computed";
          case IDENTITY -> "change an identity";
          case POSITION -> "move a column";
          case UNKNOWN_CLAUSE -> "change a clause that it does not read";
          case NULLABLE, DEFAULT, COMMENT -> null;
        });
  }

  /** A live view that may read the column. Standard SQL does not let a column change under one. */
  private Optional<SchemaObject> viewOf(Detail.OfColumn detail) {
    Fragments fragments = writer.grammar().fragments();
    String name = plan.livePath(detail.column()).column();
    return plan.diff().dependents(plan.change().key()).stream()
        .filter(
            reader ->
                ObjectQueries.of(reader)
                    .filter(
                        query -> fragments.hasWord(query, name) || fragments.readsAllColumns(query))
                    .isPresent())
        .findFirst();
  }

  private boolean narrows(Detail.OfColumn detail) {
    return detail.aspect() == Detail.Aspect.TYPE
        && !types.isLossless(detail.from().type().orElseThrow(), detail.to().type().orElseThrow());
  }

  /**
   * Plans the steps that can fail on existing rows. They run first, and use the columns' old names.
   */
  private void expand() {
    whole(Action.CREATE)
        .map(Detail.OfColumn::to)
        .map(
            column ->
                TableEffects.isTightened(column)
                    ? column.toBuilder().nullable(true).build()
                    : column)
        .forEach(column -> step(Phase.EXPAND, "ADD COLUMN " + writer.column(column)));
    for (Detail.OfColumn detail : columns) {
      if (detail.aspect() == Detail.Aspect.TYPE) {
        step(
            Phase.EXPAND,
            "ALTER COLUMN "
                + liveName(detail)
                + " SET DATA TYPE "
                + writer.type(detail.to().type().orElseThrow()));
      }
    }
    if (!plan.change().fills().isEmpty()) {
      RowCopy copy = rows.copy(plan);
      // FillSteps checks the fill of a new column that has a default.
      plan.change().fills().stream()
          .map(Detail.OfColumn::to)
          .filter(
              column ->
                  !(copy.isNew(column)
                      && column.defaultValue().isPresent()
                      && rows.fillsAddedColumns()))
          .forEach(
              column ->
                  copy.assertFillFits(
                      column.toBuilder()
                          .nullable(column.nullable() || !copy.isNew(column))
                          .build()));
      FillSteps.update(plan, writer, rows);
    }
    Set<String> seeded = SeedSteps.tightened(plan);
    for (Detail.OfColumn detail : columns) {
      boolean tightened =
          detail.is(Action.CREATE)
              ? TableEffects.isTightened(detail.to())
              : detail.aspect() == Detail.Aspect.NULLABLE && !detail.to().nullable();
      if (tightened && !seeded.contains(detail.column().column())) {
        step(Phase.EXPAND, "ALTER COLUMN " + liveName(detail) + " SET NOT NULL");
      }
    }
  }

  /** An unnamed constraint on one column needs no statement when that column is dropped. */
  private void planConstraints() {
    Set<String> dropped =
        whole(Action.DROP).map(detail -> detail.from().name()).collect(toImmutableSet());
    constraints.alter(
        plan,
        plan.change().details(Detail.OfConstraint.class).stream()
            .filter(detail -> detail.from().filter(old -> goesWithColumn(old, dropped)).isEmpty())
            .toList(),
        constraint -> false);
  }

  private boolean goesWithColumn(Constraint constraint, Set<String> dropped) {
    if (constraint.name().isPresent() || dropped.isEmpty()) {
      return false;
    }
    Grammar grammar = writer.grammar();
    List<String> used =
        plan.current().columns().stream()
            .map(Column::name)
            .filter(
                name ->
                    KeyColumns.uses(
                        constraint, ColumnPath.of(name), grammar.lexicon(), grammar.fragments()))
            .toList();
    return used.size() == 1
        && dropped.containsAll(used)
        && Stream.concat(
                Stream.of(plan.current()), plan.diff().dependents(plan.change().key()).stream())
            .flatMap(child -> child.constraints().stream())
            .noneMatch(foreign -> foreign.pointsAt(plan.current().name(), constraint));
  }

  private void alterColumn(Detail.OfColumn detail) {
    String column = "ALTER COLUMN " + writer.path(detail.column());
    if (detail.aspect() == Detail.Aspect.NULLABLE && detail.to().nullable()) {
      step(Phase.ALTER, column + " DROP NOT NULL");
    } else if (detail.aspect() == Detail.Aspect.DEFAULT) {
      step(Phase.ALTER, column + " " + writer.setOrDropDefault(detail.to()));
    } else if (detail.aspect() == Detail.Aspect.COMMENT
        || (detail.is(Action.CREATE) && !detail.to().comment().isEmpty())) {
      plan.step(Phase.ALTER, writer.commentOn(plan.target(), detail.to()));
    }
  }

  private Stream<Detail.OfColumn> whole(Action action) {
    return columns.stream().filter(detail -> detail.is(action));
  }

  private String liveName(Detail.OfColumn detail) {
    return writer.path(plan.livePath(detail.column()));
  }

  private void step(Phase phase, String action) {
    plan.step(phase, writer.alter(plan.target(), action));
  }
}
