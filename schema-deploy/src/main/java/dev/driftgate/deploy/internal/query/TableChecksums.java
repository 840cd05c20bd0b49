package dev.driftgate.deploy.internal.query;

import static java.util.stream.Collectors.joining;

import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Column;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.plan.RowCopy;
import dev.driftgate.sql.plan.SeedSteps;
import dev.driftgate.sql.shared.syntax.SeedSql;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queries by which a rehearsal checks that a changed table has kept its rows. They are written
 * from the comparison and not from the steps, so that they can catch a mistake in a step.
 *
 * @param source the live table
 * @param start its name when its first step runs, which is after its containers are renamed
 * @param name its final name
 * @param columns the columns that carry values over, by their final names
 * @param before a query for the row count, then a checksum of each of those columns as it is meant
 *     to become, then one of whole rows. If the change writes a seed, it reads the seed's values.
 * @param after the same query on the changed table
 */
public record TableChecksums(
    ObjectName source,
    ObjectName start,
    ObjectName name,
    List<String> columns,
    String before,
    String after) {

  /** The checksums of each table that changes in more than its comments, tags and policies. */
  public static List<TableChecksums> of(Review review) {
    Diff diff = review.plan().diff();
    return diff.changes().stream()
        .filter(ProbeQueries::altersTable)
        .filter(change -> change.details().stream().anyMatch(TableChecksums::bearsOnRows))
        .map(change -> of(diff, change))
        .toList();
  }

  private static boolean bearsOnRows(Detail detail) {
    return !(detail instanceof Detail.OfAttachment)
        && !detail.attribute().equals(Optional.of("COMMENT"));
  }

  private static TableChecksums of(Diff diff, Change change) {
    Dialect dialect = Dialect.of(diff.live());
    DdlWriter writer = dialect.writer();
    ChangePlan plan = new ChangePlan(diff, change);
    RowCopy copy = dialect.rows().copy(plan);
    Optional<Seed> seed = change.object().seed().filter(rows -> SeedSteps.writesRows(plan));
    List<Column> columns =
        seed.map(
                rows ->
                    change.object().columns().stream()
                        .filter(
                            each ->
                                !rows.rows().isEmpty()
                                    && rows.columns().contains(dialect.columnKey(each.name()))))
            .orElseGet(() -> copy.reproducible().stream().filter(each -> each.type().isPresent()))
            .toList();
    BiFunction<Function<Column, String>, String, String> query =
        (value, from) ->
            Stream.concat(columns.stream().map(List::of), Stream.of(columns))
                .filter(hashed -> !hashed.isEmpty())
                .map(hashed -> ", " + copy.hash(hashed, value))
                .collect(joining("", "SELECT COUNT(*)", " FROM " + from));
    Function<Column, String> stored = column -> writer.quote(column.name());
    SchemaObject live = change.before().orElseThrow();
    ObjectName start = diff.nameInNewContainer(live);
    SeedSql sql = new SeedSql(dialect.grammar(), dialect, change.object());
    return new TableChecksums(
        live.name(),
        start,
        change.name(),
        columns.stream().map(Column::name).toList(),
        seed.map(
                rows ->
                    rows.rows().isEmpty()
                        ? "SELECT 0"
                        : query.apply(stored, "(" + sql.select(rows) + ") s"))
            .orElseGet(() -> query.apply(copy::value, writer.name(start))),
        query.apply(stored, writer.name(change.name())));
  }

  /** Describes how the answers to the two queries differ; empty if they are equal. */
  public Optional<String> difference(List<@Nullable String> was, List<@Nullable String> is) {
    if (was.equals(is)) {
      return Optional.empty();
    }
    if (!Objects.equals(was.get(0), is.get(0))) {
      return Optional.of("it had " + was.get(0) + " rows, and has " + is.get(0));
    }
    String changed =
        IntStream.range(0, columns.size())
            .filter(i -> !Objects.equals(was.get(i + 1), is.get(i + 1)))
            .mapToObj(columns::get)
            .collect(joining(", "));
    return Optional.of(
        changed.isEmpty()
            ? "values have moved between rows"
            : "the checksum differs in " + changed);
  }
}
