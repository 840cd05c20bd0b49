package dev.driftgate.sql.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Platform;
import dev.driftgate.model.Seed;
import dev.driftgate.model.shared.ValueType;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.shared.syntax.SeedSql;
import dev.driftgate.sql.shared.syntax.SeedSql.Verb;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Plans the statements that bring a table's rows to its seed. They use the table's final names and
 * types, and come before any NOT NULL that needs their values.
 */
public final class SeedSteps {
  private static final int MOST_VALUES = 1000;
  private static final int MOST_CHARACTERS = 500_000;

  /** A DELETE or UPDATE has a condition for each row, and engines nest those. */
  private static final int MOST_CONDITIONS = 200;

  private SeedSteps() {}

  /** Whether the change writes rows of a seed. */
  public static boolean writesRows(ChangePlan plan) {
    return !plan.change().details(Detail.OfRows.class).isEmpty() || recomputes(plan);
  }

  /**
   * Whether a fill or a cast gives a column of the seed other values than those that were compared.
   */
  private static boolean recomputes(ChangePlan plan) {
    Set<String> seeded = plan.target().seed().map(Seed::columns).orElse(Set.of());
    return !seeded.isEmpty()
        && plan.change().details(Detail.OfColumn.class).stream()
            .filter(detail -> seeded.contains(platform(plan).columnKey(detail.column().column())))
            .anyMatch(
                detail ->
                    detail.aspect() == Detail.Aspect.FILL
                        || (detail.aspect() == Detail.Aspect.TYPE && !keepsValues(plan, detail)));
  }

  private static boolean keepsValues(ChangePlan plan, Detail.OfColumn retyped) {
    Optional<ValueType.Sort> from = sort(plan, retyped.from());
    return from.equals(sort(plan, retyped.to())) && !from.equals(Optional.of(ValueType.Sort.FLOAT));
  }

  private static Optional<ValueType.Sort> sort(ChangePlan plan, Column column) {
    return column.type().orElse(null) instanceof DataType.Scalar type
        ? platform(plan).valueType(type).map(ValueType::sort)
        : Optional.empty();
  }

  /** The names of the columns that {@link #plan} makes NOT NULL, once they have their values. */
  public static Set<String> tightened(ChangePlan plan) {
    if (plan.change().details(Detail.OfRows.class).isEmpty()) {
      return Set.of();
    }
    Set<String> seeded = plan.target().seed().orElseThrow().columns();
    return plan.change().details(Detail.OfColumn.class).stream()
        .filter(detail -> seeded.contains(platform(plan).columnKey(detail.column().column())))
        .filter(
            detail ->
                detail.is(Action.CREATE)
                    ? TableEffects.needsValues(detail.to())
                    : detail.aspect() == Detail.Aspect.NULLABLE && !detail.to().nullable())
        .map(detail -> detail.to().name())
        .collect(ImmutableSet.toImmutableSet());
  }

  /**
   * As {@link #plan(ChangePlan, DdlWriter)}, for a table that still has the columns which are to be
   * dropped. A new row has no value for those.
   *
   * @param alter plans an action of ALTER TABLE
   */
  public static void planBeforeDrops(ChangePlan plan, DdlWriter writer, Consumer<String> alter) {
    if (writesRows(plan)) {
      plan.change().details(Detail.OfColumn.class).stream()
          .filter(
              detail ->
                  detail.is(Action.DROP)
                      && !detail.column().isNested()
                      && TableEffects.needsValues(detail.from()))
          .forEach(
              detail ->
                  alter.accept("ALTER COLUMN " + writer.path(detail.column()) + " DROP NOT NULL"));
    }
    plan(plan, writer, alter);
  }

  /** Plans the rows of a table that has just been created or rebuilt. */
  public static void plan(ChangePlan plan, DdlWriter writer) {
    plan(plan, writer, action -> plan.step(Phase.ALTER, writer.alter(plan.target(), action)));
  }

  private static void plan(ChangePlan plan, DdlWriter writer, Consumer<String> alter) {
    Change change = plan.change();
    if (!writesRows(plan)) {
      return;
    }
    Seed seed = plan.target().seed().orElseThrow();
    Set<String> matchable = new HashSet<>(ValueType.of(plan.target(), platform(plan)).keySet());
    change.convertedColumns().stream().map(platform(plan)::columnKey).forEach(matchable::remove);
    if (seed.key().isEmpty() || !matchable.containsAll(seed.key())) {
      plan.gap(
          "its seed's key is converted, so no row could be matched; remove the seed for that release");
      return;
    }
    SeedSql sql = new SeedSql(writer.grammar(), platform(plan), plan.target());
    List<Map<String, Optional<String>>> deleted =
        Lists.transform(change.rows(Action.DROP), Detail.OfRows.Row::from);
    List<Map<String, Optional<String>>> added =
        Lists.transform(change.rows(Action.CREATE), Detail.OfRows.Row::to);
    List<Map<String, Optional<String>>> changed =
        Lists.transform(change.rows(Action.ALTER), Detail.OfRows.Row::to);
    // Files that had no seed do not say which rows the table has.
    boolean all =
        recomputes(plan) || change.before().filter(table -> table.seed().isEmpty()).isPresent();
    // Deleting first frees a key that the platform takes for a new one, as a collation may.
    steps(plan, sql, Verb.DELETE, deleted);
    if (sql.canMergeBy(seed.key())) {
      steps(
          plan,
          sql,
          Verb.MERGE,
          all ? seed.rows() : ImmutableList.copyOf(Iterables.concat(added, changed)));
    } else {
      if (seed.columns().size() > seed.key().size()) {
        steps(plan, sql, Verb.UPDATE, all ? seed.rows() : changed);
      }
      steps(plan, sql, Verb.INSERT, added);
    }
    tightened(plan)
        .forEach(column -> alter.accept("ALTER COLUMN " + writer.quote(column) + " SET NOT NULL"));
    change.details(Detail.OfRows.class).stream()
        .filter(detail -> detail.action() == Action.DROP)
        .findFirst()
        .ifPresent(
            detail ->
                plan.effect(
                    detail,
                    Effect.Type.ROWS_DELETED,
                    (deleted.size() == 1
                            ? "a row that its seed lacks is"
                            : deleted.size() + " rows that its seed lacks are")
                        + " deleted",
                    Recovery.by("the rollback inserts the rows again, with the seed's columns")));
  }

  /** Plans as many statements as it takes to keep each within the limits. */
  private static void steps(
      ChangePlan plan, SeedSql sql, Verb verb, List<Map<String, Optional<String>>> rows) {
    Seed seed = plan.target().seed().orElseThrow();
    int most = verb == Verb.DELETE || verb == Verb.UPDATE ? MOST_CONDITIONS : MOST_VALUES;
    int from = 0;
    int characters = 0;
    for (int to = 1; to <= rows.size(); to++) {
      characters += rows.get(to - 1).toString().length();
      if (to - from == most || characters > MOST_CHARACTERS || to == rows.size()) {
        List<Map<String, Optional<String>>> batch = rows.subList(from, to);
        Set<String> known =
            Sets.filter(
                seed.columns(), column -> batch.stream().allMatch(row -> row.containsKey(column)));
        plan.step(
            Phase.ALTER,
            sql.write(
                plan.change().name(), new SeedSql.Sync(verb, Seed.of(seed.key(), known, batch))));
        from = to;
        characters = 0;
      }
    }
  }

  private static Platform platform(ChangePlan plan) {
    return plan.diff().project().platform();
  }
}
