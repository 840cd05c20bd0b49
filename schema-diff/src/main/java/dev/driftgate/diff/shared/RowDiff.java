package dev.driftgate.diff.shared;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Detail.OfRows.Row;
import dev.driftgate.model.Location;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How a table's live rows differ from its seed.
 *
 * @param obstacle why they cannot be compared, with a remedy
 */
public record RowDiff(List<Detail.OfRows> details, Optional<String> obstacle) {
  private static final RowDiff NONE = new RowDiff(List.of(), Optional.empty());
  private static final int MOST_SHOWN = 20;
  private static final int LONGEST_SHOWN = 200;

  /**
   * Compares the rows that {@code target} manages with those of {@code live}, whose columns have
   * the same names. Values are compared as the target's types hold them.
   *
   * @param observed whether live was read from a warehouse. Otherwise, what it lacks is new.
   */
  public static RowDiff between(
      Platform platform, SchemaObject target, Optional<SchemaObject> live, boolean observed) {
    Optional<Seed> found = live.flatMap(SchemaObject::seed);
    Seed declared = target.seed().orElse(null);
    if (declared == null) {
      return NONE;
    }
    Optional<String> unread = found.flatMap(Seed::unread).or(declared::unread);
    if (unread.isPresent()) {
      return gap("its rows are not known: " + unread.get());
    }
    if (declared.key().isEmpty() || found.equals(target.seed())) {
      return NONE;
    }
    Seed had = found.orElse(Seed.of(List.of(), Set.of(), List.of())).storedIn(target, platform);
    if (observed
        && live.stream()
            .flatMap(table -> table.columns().stream())
            .map(column -> platform.columnKey(column.name()))
            .anyMatch(
                column -> declared.columns().contains(column) && !had.columns().contains(column))) {
      return gap(
          "the live side does not show its rows in all the seed's columns; read live again for this project");
    }
    Seed wanted = declared.storedIn(target, platform);
    if (cells(wanted) < cells(declared)) {
      return gap(
          "a value of its seed does not fit its column as this plan leaves it; change the column first");
    }
    return between(wanted, had, wanted.location().or(target.location()));
  }

  /**
   * Whether {@code live} was asked for its rows, and is not known to have those that are expected.
   */
  public static boolean contradicts(Platform platform, SchemaObject expected, SchemaObject live) {
    return live.seed().isPresent()
        && expected.seed().filter(seed -> seed.unread().isEmpty()).isPresent()
        && !between(platform, expected, Optional.of(live), false).equals(NONE);
  }

  private static RowDiff gap(String reason) {
    return new RowDiff(List.of(), Optional.of(reason));
  }

  private static int cells(Seed seed) {
    return seed.rows().stream().mapToInt(Map::size).sum();
  }

  private static RowDiff between(Seed wanted, Seed had, Location location) {
    List<String> key = wanted.key();
    Map<List<Optional<String>>, Map<String, Optional<String>>> gone = new LinkedHashMap<>();
    for (Map<String, Optional<String>> row : had.rows()) {
      if (!row.keySet().containsAll(key)) {
        return gap(
            "its live rows cannot be matched by the seed's key; add or convert the key's columns in an earlier release");
      }
      if (gone.put(Seed.values(row, key), row) != null) {
        return gap(
            "several live rows have "
                + text(row, key)
                + "; keep one of them by hand, or choose another key");
      }
    }
    List<Row> added = new ArrayList<>();
    List<Row> changed = new ArrayList<>();
    for (Map<String, Optional<String>> row : wanted.rows()) {
      Map<String, Optional<String>> earlier = gone.remove(Seed.values(row, key));
      if (earlier == null) {
        added.add(row(wanted, Map.of(), row));
      } else if (!earlier.entrySet().containsAll(row.entrySet())) {
        changed.add(row(wanted, earlier, row));
      }
    }
    List<Detail.OfRows> details = new ArrayList<>();
    describe(Action.CREATE, added, key, location, details);
    describe(Action.ALTER, changed, key, location, details);
    describe(
        Action.DROP,
        gone.values().stream().map(row -> row(wanted, row, Map.of())).toList(),
        key,
        location,
        details);
    return new RowDiff(details, Optional.empty());
  }

  private static Row row(
      Seed wanted, Map<String, Optional<String>> from, Map<String, Optional<String>> to) {
    return new Row(
        ImmutableList.copyOf(Seed.values(to.isEmpty() ? from : to, wanted.key())),
        ImmutableMap.copyOf(Maps.filterKeys(from, wanted.columns()::contains)),
        to);
  }

  private static void describe(
      Action action,
      List<Row> rows,
      List<String> key,
      Location location,
      List<Detail.OfRows> details) {
    int shown = rows.size() > MOST_SHOWN + 1 ? MOST_SHOWN : rows.size();
    for (Row row : rows.subList(0, shown)) {
      Set<String> columns = new LinkedHashSet<>(key);
      Sets.union(row.to().keySet(), row.from().keySet()).stream()
          .filter(column -> !Objects.equals(row.from().get(column), row.to().get(column)))
          .forEach(columns::add);
      details.add(
          detail(
              action, List.of(row), text(row.from(), columns), text(row.to(), columns), location));
    }
    if (shown < rows.size()) {
      String rest = (rows.size() - shown) + " more rows";
      details.add(detail(action, rows.subList(shown, rows.size()), rest, rest, location));
    }
  }

  private static Detail.OfRows detail(
      Action action, List<Row> rows, String before, String after, Location location) {
    return new Detail.OfRows(
        action,
        rows,
        Optional.of(before).filter(text -> action != Action.CREATE),
        Optional.of(after).filter(text -> action != Action.DROP),
        location);
  }

  private static String text(Map<String, Optional<String>> row, Collection<String> columns) {
    return columns.stream()
        .filter(row::containsKey)
        .map(
            column ->
                column
                    + " = "
                    + row.getOrDefault(column, Optional.empty())
                        .map(RowDiff::quoted)
                        .orElse("NULL"))
        .collect(Collectors.joining(", "));
  }

  private static String quoted(String value) {
    return value.codePointCount(0, value.length()) > LONGEST_SHOWN
        ? "'" + value.substring(0, value.offsetByCodePoints(0, LONGEST_SHOWN)) + "'..."
        : "'" + value + "'";
  }
}
