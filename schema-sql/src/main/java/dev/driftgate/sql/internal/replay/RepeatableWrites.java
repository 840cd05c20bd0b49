package dev.driftgate.sql.internal.replay;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multiset;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.RowWrite;
import java.util.Locale;
import java.util.stream.IntStream;

/** Recognises the writes that leave the same rows whether they run once or twice. */
final class RepeatableWrites {

  private static final ImmutableSet<String> READING =
      ImmutableSet.of("SELECT", "FROM", "USING", "TABLE");
  private static final ImmutableSet<String> BEFORE_GROUP =
      ImmutableSet.of("WHERE", "AND", "OR", "NOT", "IN");

  private RepeatableWrites() {}

  /** Whether the text proves it, of a statement that has one write and reads only tables. */
  static boolean test(Cursor statement, RowWrite write, Catalog catalog) {
    Token verb = statement.token(0);
    return switch (write.action()) {
      case EMPTY, EMPTY_IF_EXISTS -> true;
      case OVERWRITE -> write.query().filter(query -> !mayRead(query, write.table())).isPresent();
      case DELETE -> verb.is("DELETE") && picksSameRows(statement);
      case UPDATE ->
          verb.is("UPDATE")
              && picksSameRows(statement)
              && ignoresOwnResult(statement, write, catalog);
      case APPEND, FULL_REFRESH -> false;
    };
  }

  /** Whether a query names the table, or computes a name. */
  private static boolean mayRead(Cursor query, ObjectKey table) {
    return IntStream.range(0, query.size())
        .mapToObj(query::token)
        .anyMatch(
            token ->
                token.is("IDENTIFIER")
                    || token.is("TABLE")
                    || Ascii.equalsIgnoreCase(token.value(), table.name().simple()));
  }

  /** Whether it looks at one row at a time, by a condition that calls no function. */
  private static boolean picksSameRows(Cursor statement) {
    boolean condition = false;
    for (int i = 2; i < statement.size(); i++) {
      Token token = statement.token(i);
      condition |= token.is("WHERE");
      boolean call =
          token.isName()
              && statement.token(i + 1).is("(")
              && !BEFORE_GROUP.contains(token.keyword());
      if (READING.contains(token.keyword()) || (condition && call)) {
        return false;
      }
    }
    return true;
  }

  /** Whether no new value depends on a column that the UPDATE sets. */
  private static boolean ignoresOwnResult(Cursor statement, RowWrite write, Catalog catalog) {
    if (write.columns().size() == 1 && write.nullsOnly().containsAll(write.columns())) {
      return true;
    }
    if (!catalog.has(write.table())
        || catalog.get(write.table()).columns().stream()
            .anyMatch(column -> column.generated().isPresent())) {
      return false;
    }
    Multiset<String> names = HashMultiset.create();
    for (int i = 0; i < statement.size() && !statement.token(i).is("WHERE"); i++) {
      Token token = statement.token(i);
      Token last = statement.token(i - 1);
      // These stand for columns without naming them.
      if ((token.is("*") && (last.is("(") || last.is(".") || last.is(",") || last.is("{")))
          || (token.isVariable() && token.value().matches("\\$\\d+"))
          || token.is("IDENTIFIER")) {
        return false;
      }
      if (token.isName()) {
        names.add(token.value().toUpperCase(Locale.ROOT));
      }
    }
    return write.columns().stream()
        .allMatch(column -> names.count(column.column().toUpperCase(Locale.ROOT)) == 1);
  }
}
