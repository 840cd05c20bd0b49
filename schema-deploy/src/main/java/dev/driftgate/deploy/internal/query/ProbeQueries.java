package dev.driftgate.deploy.internal.query;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.driftgate.Dialect;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.safety.Probe;
import dev.driftgate.safety.Probe.Question;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.plan.RowCopy;
import dev.driftgate.sql.plan.SeedSteps;
import dev.driftgate.sql.plan.TableEffects;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Writes the probes of one altered or renamed table. The queries use the table's live names. */
public final class ProbeQueries {
  private final Dialect dialect;
  private final DdlWriter writer;
  private final Diff diff;
  private final Change change;
  private final RowCopy copy;
  private final SchemaObject live;
  private final boolean rebuilt;
  private final boolean fillsAddedColumns;
  private final List<Probe> probes = new ArrayList<>();

  private ProbeQueries(Dialect dialect, Diff diff, Change change, boolean rebuilt) {
    this.dialect = dialect;
    this.writer = dialect.writer();
    this.diff = diff;
    this.change = change;
    this.rebuilt = rebuilt;
    ChangePlan plan = new ChangePlan(diff, change);
    copy = dialect.rows().copy(plan);
    live = change.before().orElseThrow();
    fillsAddedColumns = rebuilt || dialect.rows().fillsAddedColumns();
  }

  /** The probes of one change. {@code effects} are the plan's effects on this table. */
  public static List<Probe> of(Dialect dialect, Diff diff, Change change, List<Effect> effects) {
    ProbeQueries queries =
        new ProbeQueries(
            dialect,
            diff,
            change,
            effects.stream().anyMatch(effect -> effect.type() == Effect.Type.TABLE_REBUILT));
    Set<String> converted = change.convertedColumns();
    Set<String> seeded = SeedSteps.tightened(new ChangePlan(diff, change));
    change.details(Detail.OfColumn.class).stream()
        .filter(detail -> !converted.contains(detail.column().column()))
        .filter(
            detail ->
                detail.aspect() == Detail.Aspect.TYPE || !seeded.contains(detail.column().column()))
        .forEach(queries::column);
    change.fills().forEach(queries::fill);
    Set<Constraint> had =
        diff.current(change.key()).orElseThrow().constraints().stream()
            .map(constraint -> constraint.named(null))
            .collect(toImmutableSet());
    change.details(Detail.OfConstraint.class).stream()
        .flatMap(detail -> detail.to().stream())
        .filter(constraint -> !had.contains(constraint.named(null)))
        .filter(constraint -> !queries.followsSeed(constraint))
        .forEach(queries::constraint);
    return queries.probes;
  }

  /** Whether a constraint is added only after a seed has changed the rows that it is about. */
  private boolean followsSeed(Constraint constraint) {
    return (!change.details(Detail.OfRows.class).isEmpty()
            && !(rebuilt && constraint.condition().isPresent()))
        || constraint
            .parent()
            .map(ObjectKey::relation)
            .filter(
                parent ->
                    diff.target(parent)
                        .flatMap(SchemaObject::seed)
                        .filter(
                            seed ->
                                !diff.current(parent)
                                    .flatMap(SchemaObject::seed)
                                    .equals(Optional.of(seed)))
                        .isPresent())
            .isPresent();
  }

  /** A probe that counts the rows of {@code from}, which reads {@code live}. */
  public static Probe counting(
      Question question,
      ObjectName object,
      ColumnPath path,
      String counted,
      String from,
      SchemaObject live) {
    return new Probe(
        question,
        object,
        path,
        counted,
        "SELECT COUNT(*) FROM " + from,
        Probe.Status.NOT_RUN,
        0,
        live.attachments().stream().anyMatch(Attachment::protects)
            ? "as far as its policies let this role see"
            : "");
  }

  private void column(Detail.OfColumn detail) {
    ColumnPath path = detail.column();
    boolean stored = detail.from().generated().isEmpty();
    boolean filled = !path.isNested() && copy.isFilled(detail.to());
    if (stored && (detail.is(Action.DROP) || detail.aspect() == Detail.Aspect.GENERATED)) {
      where(
          Question.DROPPED_VALUES,
          path,
          "rows with a value that would be lost",
          copy.anyAt(path, value -> value + " IS NOT NULL"));
    } else if (detail.aspect() == Detail.Aspect.TYPE) {
      where(
          Question.MISFITS,
          path,
          "rows that would not fit " + detail.after().orElseThrow(),
          copy.misfitAt(
              path, detail.from().type().orElseThrow(), detail.to().type().orElseThrow()));
    } else if (detail.aspect() == Detail.Aspect.NULLABLE && !detail.to().nullable() && !filled) {
      where(
          Question.NULLS,
          path,
          "rows where it is NULL",
          copy.anyAt(path, value -> value + " IS NULL"));
    } else if (detail.is(Action.CREATE) && TableEffects.needsValues(detail.to()) && !filled) {
      where(
          Question.NULLS,
          path,
          "rows that nothing gives a value",
          path.isNested()
              ? copy.anyAt(path.parent(), value -> value + " IS NOT NULL")
              : Optional.of("TRUE"));
    }
  }

  /** A fill that holds a secret's placeholder cannot be sent as a probe. */
  private void fill(Detail.OfColumn fill) {
    ColumnPath path = fill.column();
    Column column = fill.to();
    if (!SecretPlaceholders.in(copy.filled(column)).isEmpty()) {
      return;
    }
    where(
        Question.MISFITS,
        path,
        "rows that its @fill would fail on",
        Optional.of(copy.fillMisfit(column)));
    String empty = copy.value(column) + " IS NULL";
    if (!column.nullable()
        && !SeedSteps.tightened(new ChangePlan(diff, change)).contains(column.name())) {
      where(Question.NULLS, path, "rows that its @fill leaves NULL", Optional.of(empty));
    } else if (fill.action() == Action.ALTER) {
      where(
          Question.DROPPED_VALUES,
          path,
          "rows with a value that its @fill turns into NULL",
          copy.anyAt(path, value -> value + " IS NOT NULL AND " + empty));
    }
  }

  private void where(
      Question question, ColumnPath path, String counted, Optional<String> condition) {
    condition.ifPresent(
        test ->
            probes.add(
                counting(
                    question,
                    change.name(),
                    path,
                    counted,
                    writer.name(live.name()) + " WHERE " + test,
                    live)));
  }

  /**
   * Adds a new constraint's probe. A key that is neither enforced nor marked RELY needs none. See
   * https://docs.snowflake.com/en/sql-reference/constraints.html and
   * https://docs.databricks.com/aws/en/tables/constraints.html
   */
  private void constraint(Constraint constraint) {
    String label =
        constraint.type().keyword() + constraint.name().map(name -> " " + name).orElse("");
    boolean binding =
        dialect.rows().enforcesKeys(change.object()) || constraint.options().contains("RELY");
    List<String> key =
        constraint.columns().stream().map(name -> "t." + writer.quote(name)).toList();
    String filled = key.stream().map(name -> name + " IS NOT NULL").collect(joining(" AND "));
    if (constraint.type() == Constraint.Type.CHECK) {
      SqlText condition = constraint.condition().orElseThrow();
      overNewRows(
          Question.VIOLATIONS,
          "rows that break " + label,
          column -> mentions(condition, column),
          rows ->
              rows
                  + " WHERE NOT "
                  + (dialect.rows().checksAdmitNull() ? "(%s)" : "COALESCE((%s), FALSE)")
                      .formatted(condition));
    } else if (binding && constraint.isKey()) {
      overNewRows(
          Question.DUPLICATES,
          "values that repeat under " + label,
          column -> constraint.columns().contains(column.name()),
          rows ->
              "(SELECT 1 AS one FROM %s WHERE %s GROUP BY %s HAVING COUNT(*) > 1) d"
                  .formatted(rows, filled, String.join(", ", key)));
    } else if (binding && constraint.parent().isPresent()) {
      parentRow(constraint, key)
          .ifPresent(
              parent ->
                  overNewRows(
                      Question.ORPHANS,
                      "rows with no parent under " + label,
                      column -> constraint.columns().contains(column.name()),
                      rows -> rows + " WHERE " + filled + " AND NOT EXISTS (" + parent + ")"));
    }
  }

  /**
   * The query for a row's parent; empty if the parent table or its key columns do not exist yet.
   */
  private Optional<String> parentRow(Constraint foreign, List<String> key) {
    ObjectKey parent = ObjectKey.relation(foreign.parent().orElseThrow());
    List<String> columns =
        foreign.parentColumns().isEmpty()
            ? diff.target(parent).stream()
                .flatMap(table -> table.constraints().stream())
                .filter(constraint -> constraint.type() == Constraint.Type.PRIMARY_KEY)
                .flatMap(primary -> primary.columns().stream())
                .toList()
            : foreign.parentColumns();
    List<String> present =
        diff.current(parent).stream()
            .flatMap(table -> table.columns().stream())
            .map(Column::name)
            .toList();
    if (columns.size() != key.size() || !present.containsAll(columns)) {
      return Optional.empty();
    }
    return Optional.of(
        "SELECT 1 FROM "
            + writer.name(diff.original(parent).orElseThrow().name())
            + " p WHERE "
            + Streams.zip(
                    columns.stream().map(name -> diff.livePath(parent, ColumnPath.of(name))),
                    key.stream(),
                    (its, ours) -> "p." + writer.path(its) + " = " + ours)
                .collect(joining(" AND ")));
  }

  private boolean mentions(SqlText expression, Column column) {
    return dialect.grammar().fragments().hasWord(expression, column.name());
  }

  /**
   * A probe over the rows as they will be: under their new names and types, with new columns
   * filled. No probe is added if it would need a new identity column's values, or a function that
   * may have side effects.
   */
  private void overNewRows(
      Question question, String counted, Predicate<Column> reads, UnaryOperator<String> from) {
    List<Column> read = change.object().columns().stream().filter(reads).toList();
    List<Column> computed = read.stream().filter(each -> each.generated().isPresent()).toList();
    List<Column> stored =
        change.object().columns().stream()
            .filter(column -> column.generated().isEmpty())
            .filter(
                column ->
                    reads.test(column)
                        || computed.stream()
                            .anyMatch(other -> mentions(other.generated().orElseThrow(), column)))
            .toList();
    if (stored.stream().anyMatch(each -> each.identity().isPresent() && copy.isNew(each))) {
      return;
    }
    String rows =
        stored.isEmpty()
            ? writer.name(live.name()) + " t"
            : "(SELECT " + list(stored, this::value) + " FROM " + writer.name(live.name()) + ") t";
    if (!computed.isEmpty()) {
      rows =
          "(SELECT "
              + (stored.isEmpty() ? "" : "t.*, ")
              + list(computed, column -> "(" + column.generated().orElseThrow() + ")")
              + " FROM "
              + rows
              + ") t";
    }
    Probe probe =
        counting(question, change.name(), ColumnPath.ROOT, counted, from.apply(rows), live);
    if (StatementAccess.isReadOnly(dialect, probe.sql())) {
      probes.add(probe);
    }
  }

  private String list(List<Column> columns, Function<Column, String> value) {
    return columns.stream()
        .map(column -> value.apply(column) + " AS " + writer.quote(column.name()))
        .collect(joining(", "));
  }

  private String value(Column column) {
    if (!copy.isNew(column) || copy.isFilled(column)) {
      return copy.value(column);
    }
    String value =
        column
            .defaultValue()
            .filter(filler -> fillsAddedColumns || !column.nullable())
            .map(SqlText::text)
            .orElse("NULL");
    return column.type().map(type -> copy.cast(value, type)).orElse(value);
  }

  /** Whether a table that holds data exists both before and after the change. */
  public static boolean altersTable(Change change) {
    return change.kind().is(Kind.Trait.HOLDS_DATA)
        && change.before().isPresent()
        && change.after().isPresent();
  }
}
