package dev.driftgate.model;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.model.shared.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a lookup table, as a project declares them or a live read found them. Columns are
 * named by their {@linkplain Platform#columnKey keys}.
 *
 * @param key the columns that identify a row; empty if a script has dropped or overwritten one
 * @param columns the columns that are managed or were read. Any other is not known.
 * @param rows each row's values by column, as text in one spelling for each value. An empty value
 *     is NULL, and a missing one is not known.
 * @param unread why the rows are not known, if they are not
 * @param location not part of equality
 */
public record Seed(
    List<String> key,
    Set<String> columns,
    List<Map<String, Optional<String>>> rows,
    Optional<String> unread,
    Location location) {
  /** The most rows that a seed may have, and that a live read fetches from one table. */
  public static final int MOST_ROWS = 10_000;

  private static final Comparator<Optional<String>> VALUE_ORDER =
      Comparators.emptiesFirst(Comparator.<String>naturalOrder());

  public Seed {
    key = ImmutableList.copyOf(key);
    columns = ImmutableSortedSet.copyOf(columns);
    List<String> order = ImmutableList.copyOf(Iterables.concat(key, columns));
    rows =
        rows.stream()
            .<Map<String, Optional<String>>>map(ImmutableSortedMap::copyOf)
            .sorted(
                Comparator.comparing(
                    row -> values(row, order), Comparators.lexicographical(VALUE_ORDER)))
            .collect(ImmutableList.toImmutableList());
  }

  /** Rows that are known. */
  public static Seed of(
      List<String> key, Set<String> columns, List<Map<String, Optional<String>>> rows) {
    return new Seed(key, columns, rows, Optional.empty(), Location.NONE);
  }

  /**
   * Rows that are not known. The reason follows "its rows are not known: ", and ends with a remedy.
   */
  public static Seed unread(String reason) {
    return new Seed(List.of(), Set.of(), List.of(), Optional.of(reason), Location.NONE);
  }

  /** A copy that is defined at this place. */
  public Seed at(Location place) {
    return new Seed(key, columns, rows, unread, place);
  }

  /** A row's values in these columns. */
  @Internal
  public static List<Optional<String>> values(
      Map<String, Optional<String>> row, List<String> columns) {
    return Lists.transform(columns, column -> row.getOrDefault(column, Optional.empty()));
  }

  /**
   * A copy with each column under the names that it gets; one that gets none is no longer known.
   */
  @Internal
  public Seed withColumns(Function<String, Optional<String>> naming) {
    List<String> named = key.stream().flatMap(column -> naming.apply(column).stream()).toList();
    List<Map<String, Optional<String>>> moved = new ArrayList<>();
    for (Map<String, Optional<String>> row : rows) {
      Map<String, Optional<String>> cells = new HashMap<>();
      row.forEach(
          (column, value) -> naming.apply(column).ifPresent(name -> cells.put(name, value)));
      moved.add(cells);
    }
    return new Seed(
        named.size() == key.size() ? named : List.of(),
        columns.stream()
            .flatMap(column -> naming.apply(column).stream())
            .collect(ImmutableSet.toImmutableSet()),
        moved,
        unread,
        location);
  }

  /** A copy in which these columns are no longer known. */
  @Internal
  public Seed without(Set<String> gone) {
    return Collections.disjoint(columns, gone)
        ? this
        : withColumns(column -> Optional.of(column).filter(kept -> !gone.contains(kept)));
  }

  /**
   * A copy with its values spelled for a table's types. One that does not fit is no longer known.
   */
  @Internal
  public Seed storedIn(SchemaObject table, Platform platform) {
    Map<String, ValueType> types = ValueType.of(table, platform);
    List<Map<String, Optional<String>>> stored = new ArrayList<>();
    for (Map<String, Optional<String>> row : rows) {
      Map<String, Optional<String>> cells = new HashMap<>();
      row.forEach(
          (column, value) -> {
            Optional<String> spelled =
                value.flatMap(
                    text ->
                        Optional.ofNullable(types.get(column))
                            .flatMap(type -> type.canonical(text)));
            if (spelled.isPresent() == value.isPresent()) {
              cells.put(column, spelled);
            }
          });
      stored.add(cells);
    }
    return new Seed(key, columns, stored, unread, location);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Seed that
            && key.equals(that.key)
            && columns.equals(that.columns)
            && rows.equals(that.rows)
            && unread.equals(that.unread));
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, columns, rows.size());
  }
}
