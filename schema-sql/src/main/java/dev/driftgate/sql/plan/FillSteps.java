package dev.driftgate.sql.plan;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.ColumnReads;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.shared.syntax.FillExpression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Plans the {@code @fill} hints that apply to one table, as far as every platform is alike. */
public final class FillSteps {
  private FillSteps() {}

  /**
   * Records why a hint cannot be followed, if it cannot.
   *
   * @param isUsersFunction whether either side defines a function of this simple name
   */
  static void check(ChangePlan plan, Grammar grammar, Predicate<String> isUsersFunction) {
    for (Detail.OfColumn fill : plan.change().fills()) {
      SqlText expression = fill.to().fill().orElseThrow();
      String subject = "the @fill of " + fill.column();
      ColumnReads reads = reads(plan, fill);
      if (!reads.missing().isEmpty()) {
        plan.effect(
            fill,
            Effect.Type.REFUSED,
            "its @fill reads "
                + String.join(", ", reads.missing())
                + ", which the live table does not have",
            Recovery.by("use the live names of its columns, or remove a hint whose work is done"));
      }
      try {
        // A model that is built in code, or read from a snapshot, has not been through the reader.
        FillExpression.read(grammar, grammar.fragments().cursor(expression));
      } catch (SchemaException e) {
        plan.gap(e.problems().get(0).cause() + "; correct " + subject);
      }
      if (!reads.parsed()) {
        plan.gap(
            subject
                + " cannot be read as one expression; correct it, and put any note after another --");
      }
      if (expression.mentions().stream().map(ObjectName::simple).anyMatch(isUsersFunction)) {
        plan.gap(
            subject
                + " calls a user's function, which may reach beyond the row; write its expression out");
      }
      // A kind of table that cannot be renamed takes its rows from a query or from files.
      if (!plan.change().kind().is(Kind.Trait.RENAMABLE)) {
        plan.gap(
            "its rows come from a query or from files, and cannot be updated; remove " + subject);
      }
    }
  }

  static ColumnReads reads(ChangePlan plan, Detail.OfColumn fill) {
    return plan.diff()
        .live()
        .platform()
        .columnsRead(fill.to().fill().orElseThrow(), plan.change().before().orElseThrow());
  }

  /**
   * The keys of the live columns that {@link #update} reads: those that it fills, their sources,
   * and what those are computed from.
   */
  public static Set<String> columnsRead(ChangePlan plan) {
    Platform platform = plan.diff().live().platform();
    SchemaObject live = plan.change().before().orElseThrow();
    Map<String, Column> columns =
        Maps.uniqueIndex(live.columns(), column -> platform.columnKey(column.name()));
    Set<String> named = new HashSet<>();
    for (Detail.OfColumn fill : plan.change().fills()) {
      named.add(platform.columnKey(plan.livePath(fill.column()).column()));
      named.addAll(reads(plan, fill).columns());
    }
    Traverser<String> sources =
        Traverser.forGraph(
            key ->
                Optional.ofNullable(columns.get(key))
                    .flatMap(Column::generated)
                    .map(expression -> platform.columnsRead(expression, live).columns())
                    .orElse(Set.of()));
    return ImmutableSet.copyOf(sources.breadthFirst(named));
  }

  /**
   * Plans one UPDATE that fills the columns in place. It uses live names, so it must come after the
   * columns are added and before any is renamed. It leaves alone each value that a writer or an
   * earlier run has set.
   */
  public static void update(ChangePlan plan, DdlWriter writer, RowSql rows) {
    List<Detail.OfColumn> fills = plan.change().fills();
    if (fills.isEmpty()) {
      return;
    }
    RowCopy copy = rows.copy(plan);
    List<String> assignments = new ArrayList<>();
    List<String> conditions = new ArrayList<>();
    for (Detail.OfColumn fill : fills) {
      String name = writer.path(plan.livePath(fill.column()));
      String value = copy.filled(fill.to());
      Optional<SqlText> start = startingValue(rows, copy, fill.to());
      String unfilled = name + start.map(each -> " = " + each).orElse(" IS NULL");
      conditions.add(unfilled);
      assignments.add(
          name
              + " = "
              + (fills.size() == 1
                  ? value
                  : start.isEmpty()
                      ? "COALESCE(%s, %s)".formatted(name, value)
                      : "CASE WHEN %s THEN %s ELSE %s END".formatted(unfilled, value, name)));
    }
    plan.step(
        Phase.EXPAND,
        Step.Role.FILL,
        "UPDATE "
            + writer.name(plan.change().name())
            + "\nSET "
            + String.join(",\n  ", assignments)
            + "\nWHERE "
            + String.join(" OR ", conditions));
  }

  /**
   * The default that ADD COLUMN gives the existing rows, if it does. No later plan could tell such
   * rows from filled ones, so the script first asserts that the fill will not fail.
   */
  private static Optional<SqlText> startingValue(RowSql rows, RowCopy copy, Column column) {
    Optional<SqlText> start =
        column.defaultValue().filter(value -> rows.fillsAddedColumns() && copy.isNew(column));
    start.ifPresent(value -> copy.assertFillFits(column));
    return start;
  }
}
