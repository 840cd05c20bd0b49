package dev.driftgate.sql.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Sets;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Effect;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows the statements that move rows, as far as needed to tell a copy from a loss. */
record RowStatements(
    Parser parser,
    Catalog catalog,
    Ledger ledger,
    Predicate<ObjectKey> isKnownTable,
    Consumer<ObjectKey> erasing) {
  /** Follows the statement, if it is one that writes rows. */
  void follow() {
    if (parser.accept("TRUNCATE")) {
      parser.acceptAny("TABLE", "MATERIALIZED VIEW");
      boolean optional = parser.accept("IF EXISTS");
      ObjectKey table = parser.readSubject(Namespace.RELATION);
      if (!optional || catalog.has(table)) {
        erase(table, parser.atEnd(), "some of its partitions are emptied");
      }
    } else if (parser.accept("DELETE FROM")) {
      erase(
          parser.readSubject(Namespace.RELATION),
          parser.atEnd(),
          "DELETE removes some of its rows");
    } else if (parser.accept("UPDATE")) {
      update(parser.readSubject(Namespace.RELATION));
    } else if (parser.acceptAny("MERGE INTO", "MERGE WITH SCHEMA EVOLUTION INTO")) {
      ObjectKey table = parser.readSubject(Namespace.RELATION);
      if (says("THEN DELETE") || says("THEN UPDATE")) {
        erase(table, false, "MERGE deletes or overwrites some of its rows");
      }
      filled(table);
    } else if (parser.accept("INSERT")) {
      insert();
    } else if (parser.accept("COPY INTO") && parser.peek().isName()) {
      Optional.of(ObjectKey.relation(parser.relation()))
          .filter(catalog::has)
          .ifPresent(this::filled);
    } else if (parser.accept("REFRESH") && says("FULL") && !says("MATERIALIZED VIEW")) {
      parser.acceptAny("STREAMING TABLE", "TABLE");
      ObjectKey table = parser.readSubject(Namespace.RELATION);
      if (isKnownTable.test(table)) {
        ledger.erased(table, Effect.Type.FULL_REFRESH, "it is refreshed in full");
      }
    } else if (parser.token(0).is("WITH")
        || parser.token(0).is("FROM")
        || parser.at("LOAD")
        || parser.at("VACUUM")) {
      if (Stream.of(
              "INSERT OVERWRITE", "DELETE FROM", "MERGE INTO", "UPDATE", "OVERWRITE INTO", "RETAIN")
          .anyMatch(this::says)) {
        throw new Unreadable(
            "it deletes rows or history in a way that is not followed; check it yourself, and accept this gap");
      }
    }
  }

  private void erase(ObjectKey table, boolean whole, String how) {
    if (isKnownTable.test(table)) {
      erasing.accept(table);
      if (whole) {
        ledger.emptied(table);
      } else {
        ledger.erased(table, Effect.Type.ROWS_DELETED, how);
      }
    }
  }

  /** Filling a column that the script added, or only a column's NULLs, loses nothing. */
  private void update(ObjectKey table) {
    if (!isKnownTable.test(table)) {
      return;
    }
    parser.skipUntil(() -> parser.at("SET"));
    parser.expect("SET");
    List<String> columns = new ArrayList<>();
    do {
      columns.add(parser.lexicon().columnKey(parser.columnPath().simple()));
      parser.skipUntil(() -> parser.at("WHERE") || parser.at("FROM"));
    } while (parser.accept(","));
    if (parser.accept("WHERE") && parser.peek().isName() && !says("OR")) {
      String tested = parser.lexicon().columnKey(parser.columnPath().simple());
      columns.removeIf(column -> column.equals(tested) && parser.at("IS NULL"));
    }
    ledger
        .of(table)
        .added
        .forEach(path -> columns.remove(parser.lexicon().columnKey(path.simple())));
    erasing.accept(table);
    if (!columns.isEmpty()) {
      ledger.erased(
          table, Effect.Type.ROWS_DELETED, "UPDATE overwrites values of " + columns.get(0));
    }
  }

  private void insert() {
    boolean overwrite = parser.accept("OVERWRITE");
    if (parser.at("ALL")
        || parser.at("FIRST")
        || parser.at("DIRECTORY")
        || parser.at("LOCAL DIRECTORY")) {
      if (overwrite) {
        throw new Unreadable(
            "what it overwrites is not followed; check it yourself, and accept this gap");
      }
      return;
    }
    parser.skip("INTO");
    parser.skip("TABLE");
    ObjectKey table = parser.readSubject(Namespace.RELATION);
    boolean partly =
        parser.at("PARTITION")
            || says("REPLACE WHERE")
            || says("REPLACE USING")
            || says("REPLACE ON");
    if (!overwrite && !partly && !catalog.has(table)) {
      return;
    }
    List<String> columns =
        parser.at("(") && !parser.peek(1).is("SELECT") && !parser.peek(1).is("WITH")
            ? parser.list(parser::columnName)
            : List.of();
    Set<ObjectKey> rows =
        wholeSource()
            .filter(source -> carriesAll(source, table, columns))
            .map(source -> Set.copyOf(ledger.of(source).rows))
            .orElse(Set.of());
    if (overwrite || (partly && says("REPLACE"))) {
      erase(table, !partly, "INSERT replaces some of its rows");
    }
    if (catalog.has(table)) {
Life life = ledger.of(table);
if (life.empty && !columns.isEmpty()) { catalog.get(table).columns().forEach(column -> life.blank.add(column.name())); }
life.blank.removeIf(name -> columns.isEmpty() || columns.contains(name));
life.rows.addAll(rows);
life.empty = false; }
  }

  private void filled(ObjectKey table) {
    if (catalog.has(table)) {
      ledger.of(table).empty = false;
    }
  }

  /** A stored column that both tables have, and that the list leaves out, loses its values. */
  private boolean carriesAll(ObjectKey source, ObjectKey table, List<String> listed) {
    Function<ObjectKey, Set<String>> stored =
        key ->
            catalog.find(key).map(SchemaObject::columns).orElse(List.of()).stream()
                .filter(column -> column.generated().isEmpty() && !ledger.of(source).blank.contains(column.name()))
                .map(column -> parser.lexicon().columnKey(column.name()))
                .collect(toImmutableSet());
    return listed.isEmpty()
        || listed.stream()
            .map(parser.lexicon()::columnKey)
            .collect(toImmutableSet())
            .containsAll(Sets.intersection(stored.apply(source), stored.apply(table)));
  }

  /**
   * The table of which the statement's query reads every row: it has one SELECT, and nothing after
   * FROM but a name.
   */
  Optional<ObjectKey> wholeSource() {
    int end = parser.size();
    while (parser.token(end - 1).is(")")) {
      end--;
    }
    int from = end - 2;
    while (parser.token(from).is(".")) {
      from -= 2;
    }
    if (!parser.token(from).is("FROM")
        || !parser.token(end - 1).isName()
        || says("SELECT DISTINCT")
        || says("SELECT TOP")
        || IntStream.range(0, end).filter(i -> parser.token(i).is("SELECT")).count() != 1) {
      return Optional.empty();
    }
    parser.seek(from + 1);
    return Optional.of(ObjectKey.relation(parser.relation())).filter(catalog::has);
  }

  private boolean says(String phrase) {
    return ScriptInterpreter.words(parser).contains(" " + phrase + " ");
  }
}
