package dev.driftgate.sql.internal.read;

import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.FunctionRole;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.QueryCopy.Output;
import dev.driftgate.sql.shared.query.SelectList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognises a query that copies a table, and does not filter, join or aggregate it. A copy is
 * {@code TABLE t}, or {@code SELECT ... FROM t} followed by at most an alias and a plain ORDER BY.
 * It must select at least one column's own values, which without GROUP BY rules out any aggregate.
 */
public final class QueryCopyReader {
  /** The deepest nesting of calls that still counts as a conversion. */
  private static final int DEEPEST = 16;

  private final Parser statement;
  private final SchemaObject source;
  private final Map<String, Column> columns = new HashMap<>();

  private QueryCopyReader(Parser statement, SchemaObject source) {
    this.statement = statement;
    this.source = source;
    source.columns().forEach(column -> columns.put(key(column.name()), column));
  }

  /** Reads {@code query}, which is part of the statement. Empty if it is not a copy. */
  public static Optional<QueryCopy> read(Parser statement, Cursor query, Catalog catalog) {
    Cursor tokens = SelectList.unwrapped(query);
    boolean whole = tokens.accept("TABLE");
    if (!whole) {
      if (!tokens.accept("SELECT") || tokens.at("DISTINCT") || tokens.at("TOP")) {
        return Optional.empty();
      }
      while (!tokens.atEnd() && !(tokens.at("FROM") && !tokens.peek(-1).is("DISTINCT"))) {
        tokens.skipTerm();
      }
      tokens.skip("FROM");
    }
    if (!tokens.peek().isName()) {
      return Optional.empty();
    }
    ObjectName name = tokens.dottedName(statement.grammar().defaultSchema());
    if (name.parts().size() > 3 || !endsAfterTable(tokens)) {
      return Optional.empty();
    }
    return catalog
        .find(ObjectKey.relation(statement.session().qualify(name, 3)))
        .map(table -> new QueryCopyReader(statement, table))
        .flatMap(reader -> whole ? reader.all() : reader.items(SelectList.items(query)));
  }

  private static boolean endsAfterTable(Cursor tokens) {
    tokens.skip("AS");
    if (tokens.peek().isName() && !tokens.at("ORDER BY")) {
      tokens.next();
    }
    if (tokens.accept("ORDER BY")) {
      do {
        if (!tokens.atEnd()) {
          tokens.next();
        }
        while (tokens.at(".") && tokens.peek(1).isName()) {
          tokens.seek(tokens.position() + 2);
        }
        tokens.acceptAny("ASC", "DESC");
        tokens.acceptAny("NULLS FIRST", "NULLS LAST");
      } while (tokens.accept(","));
    }
    return tokens.atEnd();
  }

  private Optional<QueryCopy> all() {
    return Optional.of(QueryCopy.of(source));
  }

  private Optional<QueryCopy> items(List<Cursor> items) {
    if (columns.isEmpty()) {
      return all().filter(copy -> items.size() == 1 && isPlainStar(items.get(0)));
    }
    List<Output> outputs = new ArrayList<>();
    for (Cursor item : items) {
      if (SelectList.isStar(item) ? !star(item, outputs) : generatesRows(item)) {
        return Optional.empty();
      }
      if (!SelectList.isStar(item)) {
        outputs.add(output(item));
      }
    }
    return Optional.of(new QueryCopy(source, outputs))
        .filter(
            copy ->
                outputs.stream()
                    .anyMatch(
                        output -> output.column().isPresent() || !output.computedFrom().isEmpty()));
  }

  private static boolean isPlainStar(Cursor item) {
    return SelectList.isStar(item) && item.token(item.size() - 1).is("*");
  }

  /** Adds a star's columns. Returns false if the star does more than exclude columns. */
  private boolean star(Cursor item, List<Output> outputs) {
    item.skipUntil(() -> item.at("*"));
    if (item.position() > 0 && columns.containsKey(key(item.peek(-2)))) {
      return false;
    }
    item.next();
    Set<String> left = new HashSet<>();
    if (item.acceptAny("EXCLUDE", "EXCEPT")) {
      item.skip("(");
      do {
        if (item.peek().isName()) {
          left.add(key(item.next()));
        }
      } while (item.accept(","));
      item.skip(")");
    }
    source.columns().stream()
        .filter(column -> !left.contains(key(column.name())))
        .forEach(column -> outputs.add(Output.of(column)));
    return item.atEnd();
  }

  private boolean generatesRows(Cursor item) {
    return IntStream.range(0, item.size())
        .anyMatch(
            i -> item.token(i + 1).is("(") && role(item.token(i)) == FunctionRole.GENERATES_ROWS);
  }

  private FunctionRole role(Token function) {
    return statement.grammar().roleOf(function.keyword());
  }

  private Output output(Cursor item) {
    Optional<String> name = SelectList.name(item).map(statement.lexicon()::columnName);
    Cursor value = SelectList.expression(item);
    List<Column> sources = filledFrom(value);
    if (!sources.isEmpty()) {
      return new Output(name, Optional.empty(), List.of(), true, sources);
    }
    Conversion conversion = new Conversion();
    // A fill of only a column's NULLs keeps its values.
    boolean completed = value.accept("COALESCE (");
    Optional<Column> column =
        conversion
            .operand(value, 0)
            .filter(
                found ->
                    !completed || (value.accept(",") && acceptFill(value) && value.accept(")")))
            .filter(found -> value.atEnd());
    return column.isPresent()
        ? new Output(name, column, conversion.casts, conversion.converted)
        : new Output(name, reshaped(value), List.of(), true);
  }

  /** Steps over {@code CAST((expression) AS type)}, the form of a fill, if that comes next. */
  private static boolean acceptFill(Cursor value) {
    Cursor ahead = value.slice(value.position(), value.size());
    if (!ahead.accept("CAST (") || !ahead.at("(")) {
      return false;
    }
    ahead.skipTerm();
    boolean plain =
        IntStream.range(0, ahead.position())
            .mapToObj(ahead::token)
            .noneMatch(token -> token.is("SELECT") || token.is("OVER"));
    if (plain && ahead.at("AS")) {
      value.next();
      value.skipTerm();
    }
    return plain && ahead.at("AS");
  }

  /** The source's columns that a value names, if it is a fill of more than a bare column. */
  private List<Column> filledFrom(Cursor value) {
    Cursor fill = value.slice(0, value.size());
    return !fill.token(4).is(")") && acceptFill(fill) && fill.atEnd()
        ? IntStream.range(0, fill.size())
            .filter(i -> fill.token(i).isName() && !fill.token(i + 1).is("("))
            .mapToObj(i -> columns.get(key(fill.token(i))))
            .filter(Objects::nonNull)
            .toList()
        : List.of();
  }

  /**
   * The nested column that an expression converts by rebuilding it from its own values, if there is
   * one.
   */
  private Optional<Column> reshaped(Cursor value) {
    // Any later name may be that of a field, a variable or a type.
    List<Token> tokens = IntStream.range(0, value.size()).mapToObj(value::token).toList();
    return IntStream.range(0, value.size())
        .filter(i -> tokens.get(i).isName() && !value.token(i + 1).is("("))
        .boxed()
        .flatMap(i -> Stream.ofNullable(columns.get(key(tokens.get(i)))))
        .findFirst()
        .filter(column -> !column.children().isEmpty())
        .filter(column -> tokens.stream().noneMatch(token -> token.is("SELECT")));
  }

  /** Reads a column inside any number of casts and converting functions. */
  private final class Conversion {
    final List<DataType> casts = new ArrayList<>();
    boolean converted;

    Optional<Column> operand(Cursor value, int depth) {
      Optional<Column> column = depth > DEEPEST ? Optional.empty() : primary(value, depth);
      while (column.isPresent() && value.accept("::")) {
        casts.add(statement.types().read(value));
      }
      return column;
    }

    private Optional<Column> primary(Cursor value, int depth) {
      boolean cast = value.acceptAny("CAST (", "TRY_CAST (");
      boolean call = !cast && value.peek(1).is("(") && role(value.peek()) == FunctionRole.CONVERTS;
      if (call) {
        value.seek(value.position() + 2);
      }
      if (!cast && !call && !value.accept("(")) {
        return reference(value);
      }
      Optional<Column> column = operand(value, depth + 1);
      if (cast && column.isPresent() && value.accept("AS")) {
        casts.add(statement.types().read(value));
      }
      converted |= call;
      while (call && value.at(",") && !value.peek(1).isName() && !value.peek(1).opens()) {
        value.seek(value.position() + 2);
      }
      return column.filter(found -> value.accept(")"));
    }

    /**
     * Reads a column reference. In a dotted name that starts with a column, the rest names a field.
     */
    private Optional<Column> reference(Cursor value) {
      while (value.peek().isName()
          && value.peek(1).is(".")
          && !columns.containsKey(key(value.peek()))) {
        value.seek(value.position() + 2);
      }
      return value.peek().isName() && !value.peek(1).is("(")
          ? Optional.ofNullable(columns.get(key(value.next())))
          : Optional.empty();
    }
  }

  private String key(Token name) {
    return statement.lexicon().objectName(name);
  }

  private String key(String column) {
    return statement.lexicon().columnKey(column);
  }
}
