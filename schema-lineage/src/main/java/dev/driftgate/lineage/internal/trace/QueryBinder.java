package dev.driftgate.lineage.internal.trace;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.driftgate.lineage.Body;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.internal.binding.BoundQuery;
import dev.driftgate.lineage.internal.binding.BoundQuery.Output;
import dev.driftgate.lineage.internal.binding.BoundStatement;
import dev.driftgate.lineage.internal.binding.BoundValue;
import dev.driftgate.lineage.internal.binding.Dependence;
import dev.driftgate.lineage.internal.binding.Dependence.Demand;
import dev.driftgate.lineage.internal.binding.FurtherColumns;
import dev.driftgate.lineage.internal.binding.SchemaView;
import dev.driftgate.lineage.internal.binding.ValueTypes;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.shared.query.SelectList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Binds the statements of one consumer against one state of a schema. Used once. */
public final class QueryBinder {
  /** How a consumer uses the rows of queries other than its result query. */
  public enum Rows {
    UNUSED,
    /** The rows are used, so losing a column breaks the consumer. */
    USED,
    /** A result set may be returned under a list of columns. */
    RETURNED_BY_POSITION
  }

  /** The place of what a statement as a whole depends on. */
  private static final Object WHOLE_STATEMENT = new Object();

  private final QueryLanguage language;
  private final Grammar grammar;
  private final SchemaView schema;
  private final ParsedSkeletons parsed;
  private final TracedRelations listed;
  private final List<BoundStatement> statements = new ArrayList<>();

  /** The tables and views that earlier statements have created, by the keys of their names. */
  private final Map<String, ColumnSet> created = new HashMap<>();

  private List<Output> outputs = List.of();
  private Optional<FurtherColumns> unlisted = Optional.empty();

  public QueryBinder(
      QueryLanguage language, SchemaView schema, ParsedSkeletons parsed, TracedRelations listed) {
    this.listed = listed;
    this.parsed = parsed;
    this.language = language;
    this.schema = schema;
    grammar = language.grammar();
  }

  public BoundQuery bind(List<Body> bodies, Rows rows) {
    bodies.forEach(body -> add(body, rows));
    return new BoundQuery(statements, outputs, unlisted);
  }

  private void add(Body body, Rows use) {
    Cursor tokens = BodyStatements.tokens(grammar, body).orElse(null);
    if (tokens == null) {
      NamedColumns words = NamedColumns.inCode(grammar, body.text());
      statements.add(new BoundStatement(body.text(), Optional.empty(), byWords(words), List.of()));
      return;
    }
    List<Cursor> all = BodyStatements.split(tokens);
    Set<String> variables = new HashSet<>(body.parameters());
    boolean fetches = all.stream().anyMatch(statement -> statement.at("FETCH"));
    for (Cursor statement : all) {
      if (statement.size() == 3
          && statement.at("EXECUTE IMMEDIATE")
          && statement.token(2).type() == Token.Type.STRING) {
        Token sql = statement.token(2);
        add(new Body("\n".repeat(sql.line()) + sql.value(), Body.Sort.SCRIPT, variables), use);
        continue;
      }
      if (statement.at("DECLARE") && statement.token(1).isName()) {
        variables.add(grammar.lexicon().objectName(statement.token(1)));
      }
      ScriptStatement parts = ScriptStatement.of(statement);
      if (parts.head().size() > 0) {
        addUntraced(parts.head());
      }
      boolean result =
          all.size() == 1 && parts.head().size() == 0 && body.sort() == Body.Sort.RESULT;
      boolean byPosition =
          parts.headHas("CURSOR")
              ? fetches
              : use == Rows.RETURNED_BY_POSITION
                  && (parts.headHas("=") || parts.headHas("RESULTSET"));
      Optional<Demand> demand =
          byPosition
              ? Optional.of(Demand.SAME_ORDER)
              : Optional.of(Demand.NONE_LOST)
                  .filter(
                      each ->
                          use != Rows.UNUSED
                              && !result
                              && !parts.headHas("TEMPORARY")
                              && !parts.headHas("TEMP"));
      Optional<ColumnSet> rows = add(parts.rest(), variables, demand);
      if (result) {
        rows.ifPresentOrElse(this::result, () -> resultFromSelectList(parts.rest()));
      }
      noteCreated(parts, rows);
    }
  }

  /**
   * Records a table that the statement creates, so that later statements see the columns of its
   * query.
   */
  private void noteCreated(ScriptStatement statement, Optional<ColumnSet> rows) {
    Lexicon lexicon = grammar.lexicon();
    statement
        .created()
        .ifPresent(
            name -> rows.ifPresent(columns -> created.put(lexicon.objectName(name), columns)));
    statement
        .copied()
        .ifPresent(
            name -> {
              Cursor source = statement.rest();
              Cursor query =
                  Cursor.over(
                      lexicon,
                      "SELECT * FROM "
                          + source
                              .source()
                              .text()
                              .substring(
                                  source.peek().start(), source.token(source.size() - 1).end()),
                      Location.NONE);
              traced(
                      new TraceResult(
                          new Skeleton(language, query), Set.of(), schema, parsed, listed))
                  .ifPresent(columns -> created.put(lexicon.objectName(name), columns));
            });
  }

  /**
   * Binds a statement, and returns its result columns if it could be traced.
   *
   * @param demand how those columns must compare between the two states
   */
  private Optional<ColumnSet> add(
      Cursor statement, Set<String> variables, Optional<Demand> demand) {
    TraceResult traceResult =
        new TraceResult(new Skeleton(language, statement), variables, schema, parsed, listed);
    ColumnSet rows = BodyStatements.isCommand(statement) ? null : traced(traceResult).orElse(null);
    if (rows == null) {
      addUntraced(statement);
      return Optional.empty();
    }
    if (traceResult.skeleton.fillsVariables) {
      traceResult.recordUnnamed(WHOLE_STATEMENT, "INTO", rows.values(), Demand.SAME_ORDER);
    } else {
      demand.ifPresent(
          asked -> traceResult.recordUnnamed(WHOLE_STATEMENT, "its *", rows.values(), asked));
    }
    for (Token field : traceResult.skeleton.looseFields) {
      traceResult.dependences.put(
          List.of(field.start(), "field"),
          new Dependence.LooseField(field.line() + 1, field.value()));
    }
    traceResult.dependences.putAll(WordBinding.changeFeeds(language, schema, statement));
    statements.add(
        new BoundStatement(
            text(statement),
            Optional.of(traceResult.dependences),
            byWords(NamedColumns.inSql(grammar, statement)),
            List.copyOf(traceResult.conditions)));
    return Optional.of(rows);
  }

  private Optional<ColumnSet> traced(TraceResult traceResult) {
    try {
      return (created.isEmpty() ? wholeRelation(traceResult) : Optional.<ColumnSet>empty())
          .or(() -> Optional.of(new StatementTracer(traceResult).withTables(created).trace()));
    } catch (Untraceable | SchemaException | Unreadable e) {
      return Optional.empty();
    }
  }

  /** The columns of a plain {@code SELECT * FROM name}, which needs no parser. */
  private static Optional<ColumnSet> wholeRelation(TraceResult traceResult) {
    Cursor tokens = traceResult.skeleton.in.slice(0, traceResult.skeleton.in.size());
    if (!tokens.accept("SELECT * FROM") || !tokens.peek().isName()) {
      return Optional.empty();
    }
    List<String> name = traceResult.keys(new Skeleton(traceResult.language, tokens).dotted());
    return tokens.atEnd() && traceResult.parameters.isEmpty()
        ? Optional.of(traceResult.read(name))
        : Optional.empty();
  }

  /**
   * Tests whether new optional columns, by their names in upper case, can affect a body: it spells
   * one of them, or reads columns without naming them. This parses nothing.
   */
  public static Predicate<Set<String>> mayNotice(Grammar grammar, Body body) {
    NamedColumns words =
        BodyStatements.tokens(grammar, body)
            .map(tokens -> NamedColumns.inSql(grammar, tokens))
            .orElseGet(() -> NamedColumns.inCode(grammar, body.text()));
    if (words.takesAllColumns()) {
      return added -> true;
    }
    Set<String> spelled =
        words.names().map(word -> word.value().toUpperCase(Locale.ROOT)).collect(toImmutableSet());
    return added -> added.stream().anyMatch(spelled::contains);
  }

  private void addUntraced(Cursor statement) {
    statements.add(
        new BoundStatement(
            text(statement),
            Optional.empty(),
            byWords(NamedColumns.inSql(grammar, statement)),
            List.of()));
  }

  private Supplier<Map<Object, Dependence>> byWords(NamedColumns words) {
    return Suppliers.memoize(() -> new WordBinding(language, schema, words).bind());
  }

  /** A statement without its comments, spacing and the letter case of its words. */
  public static String text(Cursor statement) {
    return IntStream.range(0, statement.size())
        .mapToObj(statement::token)
        .map(token -> token.keyword().isEmpty() ? token.type() + token.value() : token.keyword())
        .collect(joining(" "));
  }

  private void result(ColumnSet rows) {
    outputs =
        rows.fields.stream()
            .map(field -> new Output(field.name(), field.named(), field.value(), field.taken()))
            .toList();
    List<ColumnSet.UnknownColumns> unknownColumns = List.copyOf(rows.unknownColumns);
    // A platform names an expression after its text, or after the column that it casts.
    Set<String> cast =
        outputs.stream()
            .filter(output -> !output.named())
            .flatMap(output -> output.sources().stream())
            .filter(use -> !use.column().isEveryColumn())
            .map(use -> grammar.lexicon().columnKey(use.column().path().simple()))
            .collect(toImmutableSet());
    boolean madeUp = outputs.stream().anyMatch(output -> !output.named());
    if (!rows.isFullyKnown()) {
      unlisted =
          Optional.of(
              new FurtherColumns(
                  unknownColumns.stream()
                      .flatMap(rest -> rest.unlisted().source().stream())
                      .reduce((one, other) -> ValueTypes.unknown(one, other).toString()),
                  key ->
                      unknownColumns.stream().anyMatch(rest -> rest.mayInclude(key))
                          || (madeUp && (cast.contains(key) || !key.matches("\\w+")))));
    }
  }

  /**
   * Finds the outputs of a query that cannot be traced as a whole. Its select list is traced alone,
   * over the relations that the query names plus one that may have any column.
   */
  private void resultFromSelectList(Cursor query) {
    String text = text(query);
    unlisted = Optional.of(new FurtherColumns(Optional.of(text), key -> true));
    List<Cursor> items = SelectList.items(query.slice(0, query.size()));
    if (items.isEmpty() || text.contains("| >") || text.contains(" BY NAME ")) {
      return;
    }
    Cursor last = items.get(items.size() - 1);
    String list =
        query
            .source()
            .text()
            .substring(items.get(0).token(0).start(), last.token(last.size() - 1).end());
    // An inner query may give any of those names another type.
    boolean nested = text.indexOf("SELECT ") != text.lastIndexOf("SELECT ");
    String from =
        NamedColumns.inSql(grammar, query).relations().stream()
            .filter(name -> !nested)
            .map(name -> ", " + grammar.lexicon().quote(name))
            .collect(joining());
    Cursor alone =
        Cursor.over(grammar.lexicon(), "SELECT " + list + "\nFROM other()" + from, Location.NONE);
    traced(new TraceResult(new Skeleton(language, alone), Set.of(), schema, parsed, listed))
        .ifPresent(
            rows -> {
              unlisted = Optional.empty();
              result(rows);
              if (nested) {
                DataType inner = ValueTypes.unknown(innerLists(query));
                outputs = outputs.stream().map(output -> dependingOn(inner, output)).toList();
              }
            });
  }

  /** The text of every select list but the outermost. */
  private static List<String> innerLists(Cursor query) {
    int outermost = SelectList.items(query.slice(0, query.size())).get(0).token(0).start();
    return IntStream.range(0, query.size())
        .filter(i -> query.token(i).is("SELECT"))
        .mapToObj(i -> SelectList.items(query.slice(i, query.size())))
        .filter(items -> !items.isEmpty() && items.get(0).token(0).start() != outermost)
        .flatMap(items -> items.stream().map(QueryBinder::text))
        .toList();
  }

  private static Output dependingOn(DataType inner, Output output) {
    DataType type = output.value().type();
    return ValueTypes.isUnknown(type)
        ? new Output(
            output.name(),
            output.named(),
            new BoundValue(
                ValueTypes.unknown(type, inner), output.value().origins(), output.value().padded()),
            output.sources())
        : output;
  }
}
