package dev.driftgate.sql.shared.syntax;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import dev.driftgate.model.shared.ValueType;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Lexicon;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the statements that sync one table's seed, and reads them back for a replay. Every value
 * is a string literal that is cast to its column's type.
 */
public final class SeedSql {
  /** The sorts of statement. An UPDATE and an INSERT together do what a MERGE does. */
  public enum Verb {
    DELETE,
    MERGE,
    /** Changes the rows that are there. */
    UPDATE,
    /** Adds the rows that are not there. */
    INSERT
  }

  /**
   * What a statement says.
   *
   * @param rows for a DELETE, only their keys
   */
  public record Sync(Verb verb, Seed rows) {}

  private final Grammar grammar;
  private final Platform platform;
  private final SchemaObject table;
  private final Lexicon lexicon;
  private final Map<String, ValueType> types;
  private final Map<String, Column> columns;

  public SeedSql(Grammar grammar, Platform platform, SchemaObject table) {
    this.grammar = grammar;
    this.platform = platform;
    this.table = table;
    lexicon = grammar.lexicon();
    types = ValueType.of(table, platform);
    columns = Maps.uniqueIndex(table.columns(), column -> platform.columnKey(column.name()));
  }

  /**
   * Whether a MERGE can match rows by this key. Delta fails on one whose condition names a CHAR
   * column; see https://github.com/delta-io/delta/issues/3868
   */
  public boolean canMergeBy(List<String> key) {
    return key.stream().noneMatch(column -> type(column).sort() == ValueType.Sort.PADDED_TEXT);
  }

  /** The statement, which leaves the same rows however often it runs. */
  public String write(ObjectName name, Sync sync) {
    Seed seed = sync.rows();
    String target = lexicon.quote(name);
    List<String> all = inOrder(seed);
    List<String> others = all.stream().filter(column -> !seed.key().contains(column)).toList();
    String match =
        join(seed.key(), " AND ", column -> "t." + name(column) + " = s." + name(column));
    Function<Map<String, Optional<String>>, String> identifies =
        row -> "(" + join(seed.key(), " AND ", column -> test(row, column)) + ")";
    return switch (sync.verb()) {
      case DELETE ->
          "DELETE FROM %s\nWHERE %s".formatted(target, join(seed.rows(), "\n  OR ", identifies));
      case MERGE ->
          "MERGE INTO %s AS t\nUSING (%s) AS s\nON %s%s\nWHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
              .formatted(
                  target,
                  select(seed),
                  match,
                  others.isEmpty()
                      ? ""
                      : "\nWHEN MATCHED THEN UPDATE SET "
                          + join(others, ", ", column -> name(column) + " = s." + name(column)),
                  join(all, ", ", this::name),
                  join(all, ", ", column -> "s." + name(column)));
      case UPDATE ->
          "UPDATE %s\nSET %s\nWHERE %s"
              .formatted(
                  target,
                  join(
                      others,
                      ",\n  ",
                      column -> name(column) + " = " + choice(seed, identifies, column)),
                  join(seed.rows(), "\n  OR ", identifies));
      case INSERT ->
          "INSERT INTO %1$s (%2$s)\nSELECT * FROM (%3$s) AS s\nWHERE NOT EXISTS (SELECT 1 FROM %1$s AS t WHERE %4$s)"
              .formatted(target, join(all, ", ", this::name), select(seed), match);
    };
  }

  private String choice(
      Seed seed, Function<Map<String, Optional<String>>, String> identifies, String column) {
    return cast(
        "CASE"
            + join(
                seed.rows(),
                "",
                row ->
                    "\n    WHEN "
                        + identifies.apply(row)
                        + " THEN "
                        + literal(row, column).orElse("NULL"))
            + " END",
        column);
  }

  /** A query for the rows, of which there must be some, with the table's names and types. */
  public String select(Seed seed) {
    List<String> all = inOrder(seed);
    return "SELECT "
        + join(all, ", ", column -> cast(name(column), column) + " AS " + name(column))
        + "\n  FROM (VALUES\n    "
        + join(
            seed.rows(),
            ",\n    ",
            row -> "(" + join(all, ", ", column -> literal(row, column).orElse("NULL")) + ")")
        + "\n  ) AS seed_values ("
        + join(all, ", ", this::name)
        + ")";
  }

  private List<String> inOrder(Seed seed) {
    return types.keySet().stream().filter(seed.columns()::contains).toList();
  }

  private String test(Map<String, Optional<String>> row, String column) {
    return name(column)
        + literal(row, column)
            .map(value -> " = " + (type(column).isText() ? value : cast(value, column)))
            .orElse(" IS NULL");
  }

  private Optional<String> literal(Map<String, Optional<String>> row, String column) {
    return row.getOrDefault(column, Optional.empty())
        .map(type(column)::stored)
        .map(lexicon::literal);
  }

  private String cast(String value, String column) {
    DataType.Scalar type =
        (DataType.Scalar)
            grammar.types().ofCast(requireNonNull(columns.get(column)).type().orElseThrow());
    return "CAST("
        + value
        + " AS "
        + grammar.types().write(type.withCollation(""), lexicon::quote)
        + ")";
  }

  private ValueType type(String column) {
    return requireNonNull(types.get(column));
  }

  private String name(String column) {
    return lexicon.quote(requireNonNull(columns.get(column)).name());
  }

  private static <T> String join(List<T> items, String separator, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(separator));
  }

  /** Whether a statement may be one of these. This takes no time for the table's columns. */
  public static boolean maySync(Cursor statement) {
    return statement.token(0).is("DELETE")
        || IntStream.range(0, statement.size())
            .anyMatch(
                i ->
                    statement.token(i).is("SEED_VALUES")
                        || (statement.token(i).is("CASE") && statement.token(i - 2).is("CAST")));
  }

  /** What a statement says; empty unless it is exactly what {@link #write} gives for that. */
  public Optional<Sync> read(Cursor statement) {
    Cursor cursor = statement.slice(0, statement.size());
    try {
      Verb verb = Enums.getIfPresent(Verb.class, cursor.next().keyword()).or(Verb.MERGE);
      cursor.acceptAny("FROM", "INTO");
      ObjectName name = cursor.dottedName(grammar.defaultSchema());
      Seed rows =
          switch (verb) {
            case DELETE -> deleted(cursor);
            case UPDATE -> updated(cursor);
            case MERGE, INSERT -> listed(cursor);
          };
      cursor.seek(cursor.size());
      return Optional.of(new Sync(verb, rows.storedIn(table, platform)))
          .filter(found -> write(name, found).equals(cursor.textFrom(0)));
    } catch (SchemaException anotherForm) {
      return Optional.empty();
    }
  }

  private Seed deleted(Cursor cursor) {
    cursor.expect("WHERE");
    List<Map<String, Optional<String>>> rows = new ArrayList<>();
    do {
      rows.add(key(cursor));
    } while (cursor.accept("OR"));
    return Seed.of(List.copyOf(rows.get(0).keySet()), rows.get(0).keySet(), rows);
  }

  private Seed updated(Cursor cursor) {
    cursor.expect("SET");
    Map<Map<String, Optional<String>>, Map<String, Optional<String>>> rows = new LinkedHashMap<>();
    do {
      String column = column(cursor);
      cursor.expect("= CAST ( CASE WHEN");
      do {
        Map<String, Optional<String>> row =
            rows.computeIfAbsent(key(cursor), keyCells -> new HashMap<>(keyCells));
        cursor.expect("THEN");
        row.put(column, value(cursor));
      } while (cursor.accept("WHEN"));
      cursor.skipUntil(() -> false);
      cursor.expect(")");
    } while (cursor.accept(","));
    Map.Entry<Map<String, Optional<String>>, Map<String, Optional<String>>> first =
        rows.entrySet().iterator().next();
    return Seed.of(
        List.copyOf(first.getKey().keySet()),
        first.getValue().keySet(),
        List.copyOf(rows.values()));
  }

  /** Reads the condition that identifies one row. */
  private Map<String, Optional<String>> key(Cursor cursor) {
    Map<String, Optional<String>> key = new LinkedHashMap<>();
    cursor.expect("(");
    do {
      String column = column(cursor);
      boolean cast = cursor.accept("= CAST (");
      cursor.acceptAny("=", "IS");
      key.put(column, value(cursor));
      if (cast) {
        cursor.skipUntil(() -> false);
        cursor.expect(")");
      }
    } while (cursor.accept("AND"));
    cursor.expect(")");
    return key;
  }

  private Seed listed(Cursor cursor) {
    while (!cursor.accept("FROM ( VALUES")) {
      cursor.next();
    }
    List<List<Optional<String>>> tuples = new ArrayList<>();
    do {
      tuples.add(cursor.list(() -> value(cursor)));
    } while (cursor.accept(","));
    cursor.expect(") AS SEED_VALUES");
    List<String> named = cursor.list(() -> column(cursor));
    while (!cursor.acceptAny("ON", "AS T WHERE")) {
      cursor.next();
    }
    List<String> key = new ArrayList<>();
    do {
      cursor.expect("T .");
      key.add(column(cursor));
      cursor.expect("= S .");
      cursor.next();
    } while (cursor.accept("AND"));
    List<Map<String, Optional<String>>> rows = new ArrayList<>();
    for (List<Optional<String>> tuple : tuples) {
      Map<String, Optional<String>> row = new HashMap<>();
      Streams.forEachPair(named.stream(), tuple.stream(), row::put);
      rows.add(row);
    }
    return Seed.of(key, Set.copyOf(named), rows);
  }

  private String column(Cursor cursor) {
    String column = lexicon.columnKey(cursor.columnName());
    if (!types.containsKey(column)) {
      throw cursor.expected("a column that a seed can name");
    }
    return column;
  }

  private static Optional<String> value(Cursor cursor) {
    return cursor.accept("NULL") ? Optional.empty() : Optional.of(cursor.string());
  }
}
