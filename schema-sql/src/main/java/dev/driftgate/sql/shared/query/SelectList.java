package dev.driftgate.sql.shared.query;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Location;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads a query's output columns, where its select list alone settles them. */
public final class SelectList {
  private static final ImmutableSet<String> ENDS =
      ImmutableSet.of("FROM", "WHERE", "GROUP", "ORDER", "LIMIT", "HAVING", "QUALIFY");
  private static final ImmutableSet<String> SET_OPERATORS =
      ImmutableSet.of("UNION", "INTERSECT", "EXCEPT", "MINUS");

  private SelectList() {}

  /** The output columns by name alone; empty unless every one is plainly named, once. */
  public static List<Column> names(Grammar grammar, SqlText query) {
    return names(
        grammar, query, item -> item.token(item.size() - 2).is("AS") || isColumnReference(item));
  }

  /**
   * The columns of a table that the query fills: typed if all are casts, else by name alone if all
   * are named.
   */
  public static List<Column> ofTable(Grammar grammar, SqlText query) {
    List<Column> typed = casts(grammar, grammar.fragments().cursor(query), List.of());
    return typed.isEmpty() ? names(grammar, query, item -> name(item).isPresent()) : typed;
  }

  private static List<Column> names(Grammar grammar, SqlText query, Predicate<Cursor> isNamed) {
    Cursor tokens = grammar.fragments().cursor(query);
    List<Column> columns = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Cursor item : items(tokens)) {
      Token last = item.token(item.size() - 1);
      boolean named =
          last.isName() && !last.value().isEmpty() && !isStar(item) && isNamed.test(item);
      if (!named || !seen.add(grammar.lexicon().objectName(last))) {
        return List.of();
      }
      columns.add(Column.builder(grammar.lexicon().columnName(last)).build());
    }
    return IntStream.range(0, tokens.size())
            .anyMatch(
                i ->
                    tokens.token(i).is("BY")
                        && tokens.token(i + 1).is("NAME")
                        && !tokens.token(i - 1).is("ORDER")
                        && !tokens.token(i - 1).is("GROUP")
                        && !tokens.token(i - 1).is("PARTITION"))
        ? List.of()
        : columns;
  }

  /**
   * The output columns with their types; empty unless each is a cast and no set operator could
   * change its type.
   *
   * @param declared names that replace the query's own, or none
   */
  public static List<Column> casts(Grammar grammar, Cursor query, List<Column> declared) {
    List<Cursor> items = items(query);
    Cursor body = unwrapped(query);
    for (; !body.atEnd(); body.skipTerm()) {
      if (SET_OPERATORS.contains(body.peek().keyword())) {
        return List.of();
      }
    }
    if (!declared.isEmpty() && declared.size() != items.size()) {
      return List.of();
    }
    List<Column> columns = new ArrayList<>();
    for (Cursor item : items) {
      Location location = item.location();
      Optional<DataType> type = cast(grammar, item);
      item.skip("AS");
      boolean aliased = item.peek().isName() && item.position() == item.size() - 1;
      if (type.isEmpty() || !(aliased || (item.atEnd() && !declared.isEmpty()))) {
        return List.of();
      }
      Column.Builder column =
          declared.isEmpty()
              ? Column.builder(item.columnName()).location(location)
              : declared.get(columns.size()).toBuilder();
      columns.add(column.type(grammar.types().ofCast(type.get())).build());
    }
    return columns;
  }

  /** Whether the query is one SELECT that ends in a condition or limit which no row meets. */
  public static boolean givesNoRows(Cursor query) {
    Cursor body = unwrapped(query);
    while (!body.atEnd() && !SET_OPERATORS.contains(body.peek().keyword())) {
      if (body.accept("WHERE")) {
        boolean unequal =
            body.peek().type() == Token.Type.NUMBER
                && body.peek(1).is("=")
                && body.peek(2).type() == Token.Type.NUMBER
                && (body.peek().value() + body.peek(2).value()).length() == 2
                && !body.peek().value().equals(body.peek(2).value());
        int length = unequal ? 3 : body.at("FALSE") ? 1 : 0;
        if (length > 0 && body.position() + length == body.size()) {
          return true;
        }
      } else if (body.accept("LIMIT")) {
        return body.peek().value().equals("0") && body.position() + 1 == body.size();
      } else {
        body.skipTerm();
      }
    }
    return false;
  }

  /** An expression and the type that it is cast to. */
  public record Cast(SqlText operand, DataType type) {}

  /** The operand and type, if the whole expression is one cast. */
  public static Optional<Cast> castOperand(Grammar grammar, SqlText expression) {
    Cursor tokens = unwrapped(grammar.fragments().cursor(expression));
    Optional<DataType> type = cast(grammar, tokens).filter(found -> tokens.atEnd());
    if (type.isEmpty()) {
      return Optional.empty();
    }
    int end = -1;
    for (tokens.seek(0); !tokens.atEnd(); tokens.skipTerm()) {
      end = tokens.at("::") ? tokens.position() : end;
    }
    tokens.seek(end < 0 ? 2 : end);
    if (end < 0) {
      tokens.skipUntil(() -> tokens.at("AS"));
    }
    return Optional.of(new Cast(grammar.fragments().since(tokens, end < 0 ? 2 : 0), type.get()));
  }

  /** Steps over an operand that is cast as a whole, and gives the type of its last cast. */
  static Optional<DataType> cast(Grammar grammar, Cursor item) {
    DataType type = null;
    if (item.at("CAST (") || item.at("TRY_CAST (")) {
      item.seek(2);
      item.skipUntil(() -> item.at("AS"));
      type = item.accept("AS") ? grammar.types().read(item) : null;
      if (!item.accept(")")) {
        return Optional.empty();
      }
    } else if (!item.atEnd()) {
      item.skipTerm();
      while (item.peek().opens() || ((item.at(".") || item.at(":")) && item.peek(1).isName())) {
        item.acceptAny(".", ":");
        item.skipTerm();
      }
    }
    while (item.accept("::")) {
      type = grammar.types().read(item);
    }
    return Optional.ofNullable(type);
  }

  static boolean isColumnReference(Cursor item) {
    return item.size() % 2 == 1
        && !Fragments.isValueWord(item.token(0).keyword())
        && !item.token(item.size() - 1).isVariable()
        && IntStream.range(0, item.size())
            .allMatch(i -> i % 2 == 0 ? item.token(i).isName() : item.token(i).is("."));
  }

  /** The token that names an item's output: its alias, or the column that it is. */
  public static Optional<Token> name(Cursor item) {
    Token last = item.token(item.size() - 1);
    return Optional.of(last)
        .filter(name -> name.isName() && !name.value().isEmpty())
        .filter(name -> isColumnReference(item) || expression(item).size() < item.size());
  }

  /** An item without its alias. */
  public static Cursor expression(Cursor item) {
    int size = item.size();
    Token last = item.token(size - 1);
    Token previous = item.token(size - 2);
    if (size > 2 && last.isName() && previous.is("AS")) {
      return item.slice(0, size - 2);
    }
    boolean afterValue =
        previous.closes()
            || previous.type() == Token.Type.NUMBER
            || (previous.type() == Token.Type.STRING && !item.token(size - 3).is("INTERVAL"))
            || previous.is("END")
            || (size > 1 && isColumnReference(item.slice(0, size - 1)));
    return item.slice(0, last.isName() && !last.is("END") && afterValue ? size - 1 : size);
  }

  public static boolean isStar(Cursor item) {
    int at = 0;
    while (item.token(at).isName() && item.token(at + 1).is(".")) {
      at += 2;
    }
    return item.token(at).is("*");
  }

  /** The items of the outermost select list. */
  public static List<Cursor> items(Cursor query) {
    Cursor cursor = unwrapped(query);
    if (cursor.at("WITH")) {
      while (!cursor.atEnd() && !cursor.at("SELECT")) {
        cursor.skipTerm();
      }
    }
    List<Cursor> items = new ArrayList<>();
    if (!cursor.accept("SELECT")) {
      return items;
    }
    cursor.acceptAny("DISTINCT", "ALL");
    if (cursor.at("TOP") && cursor.peek(1).type() == Token.Type.NUMBER) {
      cursor.seek(cursor.position() + 2);
    }
    do {
      int from = cursor.position();
      cursor.skipUntil(() -> endsList(cursor));
      if (cursor.position() > from) {
        items.add(cursor.slice(from, cursor.position()));
      }
    } while (cursor.accept(","));
    return items;
  }

  private static boolean endsList(Cursor cursor) {
    Token previous = cursor.peek(-1);
    String keyword = cursor.peek().keyword();
    return !previous.is(".")
        && !previous.is(":")
        && !previous.is("AS")
        && !previous.is("WITHIN")
        && !previous.is("DISTINCT")
        && !cursor.at("FROM FIRST")
        && !cursor.at("FROM LAST")
        && (ENDS.contains(keyword) || (SET_OPERATORS.contains(keyword) && !previous.is("*")));
  }

  /** The query without the parentheses around the whole of it. */
  public static Cursor unwrapped(Cursor query) {
    int wrapped = Fragments.wrappingParentheses(query);
    return query.slice(wrapped, query.size() - wrapped);
  }
}
