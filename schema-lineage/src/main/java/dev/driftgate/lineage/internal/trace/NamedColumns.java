package dev.driftgate.lineage.internal.trace;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.lineage.Reference;
import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.SourceColumn;
import dev.driftgate.lineage.Use;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The fallback lineage of text that cannot be parsed: it may use any column that it names. */
final class NamedColumns {
  private static final Pattern TAKES_ALL = Pattern.compile("\\$\\d+|NATURAL|PIVOT|CDC|CLONE");

  /** After these words, TABLE is part of DDL and not the query {@code TABLE t}. */
  private static final ImmutableSet<String> BEFORE_TABLE_AS_A_WHOLE =
      ImmutableSet.of("TRUNCATE", "DROP", "CREATE", "REPLACE", "TEMP", "TEMPORARY", "TRANSIENT");

  private static final Pattern EMBEDDED_SQL = Pattern.compile("(?i)\\b(FROM|INTO|UPDATE|TABLE)\\s");
  private static final Pattern NO_SQL =
      Pattern.compile("\\\\[nrt]|[\"`]|[^\\p{L}\\p{N}_$.,*()]|\\$\\$");
  private static final ImmutableSet<String> TAKE_A_NAME =
      ImmutableSet.of("IDENTIFIER", "TABLE", "TABLE_CHANGES", "STREAM", "SEMANTIC_VIEW");
  private static final ImmutableSet<String> BEFORE_MULTIPLICATION = ImmutableSet.of(")", "]");
  private static final ImmutableSet<String> BEFORE_STAR =
      ImmutableSet.of("SELECT", "DISTINCT", "ALL", "SET", "INSERT", "COLUMNS");

  private final Grammar grammar;
  private final Cursor tokens;
  private final boolean code;

  /** The text's own tokens, and those of SQL and names in its strings. */
  private final List<Cursor> texts = new ArrayList<>();

  private NamedColumns(Grammar grammar, Cursor tokens, boolean code) {
    this.grammar = grammar;
    this.tokens = tokens;
    this.code = code;
    texts.add(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.token(i);
      if (token.type() == Token.Type.STRING
          && (TAKE_A_NAME.contains(tokens.token(i - 2).keyword())
              || tokens.token(i - 1).is("IMMEDIATE")
              || EMBEDDED_SQL.matcher(token.value()).find())) {
        texts.add(words(grammar, token.value()));
      }
    }
  }

  static NamedColumns inSql(Grammar grammar, Cursor tokens) {
    return new NamedColumns(grammar, tokens, false);
  }

  /** For text in another language, which may hold SQL anywhere. */
  static NamedColumns inCode(Grammar grammar, String code) {
    return new NamedColumns(grammar, words(grammar, code), true);
  }

  /** Tokenizes only the names and punctuation of a text, so that lexing cannot fail. */
  private static Cursor words(Grammar grammar, String text) {
    return Cursor.over(
        grammar.lexicon(),
        NO_SQL
            .matcher(text)
            .replaceAll(
                found ->
                    found.group().matches("[\"`]") ? "" : found.group().equals("\n") ? "\n" : " "),
        Location.NONE);
  }

  /** The relations that the text plainly reads or writes. */
  List<ObjectName> relations() {
    if (code || tokens.size() == 0) {
      return List.of();
    }
    return grammar.fragments().relations(tokens);
  }

  /** Further names that count as reads if such a relation exists. */
  Set<ObjectName> possibleRelations() {
    Set<ObjectName> names = new LinkedHashSet<>();
    for (Cursor text : texts) {
      for (int i = 0; i < text.size(); i++) {
        boolean marked = code || !text.equals(tokens) || isBeforeRelation(text, i);
        List<String> parts = new ArrayList<>();
        for (; text.token(i).isName(); i += 2) {
          parts.add(grammar.lexicon().objectName(text.token(i)));
          if (!text.token(i + 1).is(".")) {
            break;
          }
        }
        if (marked && !parts.isEmpty() && parts.size() <= 3 && !parts.contains("")) {
          names.add(new ObjectName(parts));
        }
      }
    }
    return names;
  }

  private static boolean isBeforeRelation(Cursor text, int at) {
    Token previous = text.token(at - 1);
    return previous.is("FROM")
        || previous.is("EXISTS")
        || previous.is("VIEW")
        || previous.is("TO")
        || previous.is("OVERWRITE")
        || previous.is("USING")
        || previous.is("LIKE")
        || previous.is("CLONE")
        || TAKE_A_NAME.contains(
            previous.is("(") ? text.token(at - 2).keyword() : previous.keyword());
  }

  QueryLineage fallBack(Function<ObjectName, Relation> lookup, String reason) {
    Map<ObjectName, Relation> relations = new LinkedHashMap<>();
    Stream.concat(
            relations().stream().map(lookup),
            possibleRelations().stream().map(lookup).filter(found -> !found.columns().isEmpty()))
        .forEach(relation -> relations.put(relation.name(), relation));
    List<Token> names = names().toList();
    Set<String> spellings = names.stream().map(NamedColumns::caseless).collect(toImmutableSet());
    Set<String> keys = names.stream().map(grammar.lexicon()::objectName).collect(toImmutableSet());
    // With too many combinations, record one use of each unknown relation instead of one per name.
    boolean tooMany = (long) keys.size() * relations.size() > ColumnSet.MAX_WIDTH;
    boolean all = takesAllColumns();
    List<Use> uses = new ArrayList<>();
    for (Relation relation : relations.values()) {
      Set<String> columns = new LinkedHashSet<>(Lists.transform(relation.columns(), Column::name));
      if (!relation.complete() && !tooMany) {
        columns.addAll(keys);
      }
      for (String name : columns) {
        boolean named = spellings.contains(name.toUpperCase(Locale.ROOT));
        if (named || all) {
          uses.add(mayUse(relation, ColumnPath.of(name), !named));
        }
      }
      if (!relation.complete() && (all || tooMany)) {
        uses.add(mayUse(relation, ColumnPath.ROOT, all));
      }
    }
    return new QueryLineage(
        List.copyOf(relations.keySet()),
        List.of(),
        List.of(),
        false,
        List.of(),
        uses,
        code || tooMany ? List.of() : references(uses),
        List.of(),
        Optional.of(reason));
  }

  private static Use mayUse(Relation relation, ColumnPath path, boolean starred) {
    return new Use(new SourceColumn(relation.name(), path), Use.Role.UNKNOWN, false, starred);
  }

  List<Cursor> texts() {
    return texts;
  }

  Stream<Token> names() {
    return texts.stream().flatMap(NamedColumns::names);
  }

  /** The line of the first word with this spelling, counted from 1. */
  int lineOf(String word) {
    return names(tokens)
            .filter(name -> name.value().equalsIgnoreCase(word))
            .findFirst()
            .map(Token::line)
            .orElse(0)
        + 1;
  }

  /** The words that follow AS, in upper case. In another language they name no output. */
  Set<String> aliases() {
    return IntStream.range(1, code ? 0 : tokens.size())
        .filter(i -> tokens.token(i - 1).is("AS") && tokens.token(i).isName())
        .mapToObj(i -> caseless(tokens.token(i)))
        .collect(toImmutableSet());
  }

  boolean takesAllColumns() {
    return texts.stream().anyMatch(NamedColumns::takesAllColumns);
  }

  boolean hasStar() {
    return texts.stream()
        .anyMatch(text -> IntStream.range(0, text.size()).anyMatch(i -> isStarAt(text, i)));
  }

  private static boolean isStarAt(Cursor text, int at) {
    text.seek(at);
    return isStar(text);
  }

  private static Stream<Token> names(Cursor text) {
    return IntStream.range(0, text.size())
        .mapToObj(text::token)
        .filter(token -> token.isName() && !token.value().isEmpty());
  }

  private static String caseless(Token name) {
    return name.value().toUpperCase(Locale.ROOT);
  }

  private List<Reference> references(List<Use> uses) {
    ListMultimap<String, Token> places =
        Multimaps.index(names(tokens).iterator(), NamedColumns::caseless);
    return uses.stream()
        .map(Use::column)
        .filter(column -> !column.isEveryColumn())
        .flatMap(
            column ->
                places.get(column.path().column().toUpperCase(Locale.ROOT)).stream()
                    .map(
                        token ->
                            new Reference(
                                column,
                                tokens.source().text(),
                                token.start(),
                                token.end(),
                                Reference.Form.OTHER,
                                false)))
        .toList();
  }

  /** Whether anything in the text can use a column without naming it. */
  private static boolean takesAllColumns(Cursor text) {
    for (int i = 0; i < text.size(); i++) {
      text.seek(i);
      Token token = text.peek();
      if (isStar(text)
          || TAKES_ALL.matcher(token.keyword()).matches()
          || text.at("CHANGES INTO")
          || text.at("BY NAME")
          || (text.at("FROM") && (i == 0 || text.token(0).is("COPY")))
          || text.at("| >")
          || (text.at("TABLE")
              && !text.peek(3).is("(")
              && !BEFORE_TABLE_AS_A_WHOLE.contains(text.peek(-1).keyword()))
          || (text.at("IDENTIFIER (") && text.peek(2).type() != Token.Type.STRING)
          || ((text.at("INTO") || text.at("OVERWRITE"))
              && !text.peek(-1).is("MERGE")
              && lacksColumnList(text))
          || ((text.at("FROM") || text.at("JOIN")) && hasColumnAliases(text))
          || text.at("INSERT VALUES")) {
        return true;
      }
    }
    return false;
  }

  private static boolean isStar(Cursor text) {
    Token previous = text.peek(-1);
    boolean multiplies =
        previous.type() == Token.Type.SYMBOL
            ? BEFORE_MULTIPLICATION.contains(previous.keyword())
            : !BEFORE_STAR.contains(previous.keyword()) && !text.peek(-2).is("TOP");
    return text.at("*") && !multiplies && !(text.peek(-2).is("COUNT") && previous.is("("));
  }

  /** As in {@code FROM t AS u (a, b)}, which takes the table's columns by position. */
  private static boolean hasColumnAliases(Cursor text) {
    int ahead = 2;
    while (text.peek(ahead).is(".")) {
      ahead += 2;
    }
    ahead += text.peek(ahead).is("AS") ? 1 : 0;
    return text.peek(1).isName()
        && text.peek(ahead).isName()
        && text.peek(ahead + 1).is("(")
        && (text.peek(ahead + 3).is(",") || text.peek(ahead + 3).is(")"));
  }

  static boolean lacksColumnList(Cursor text) {
    int ahead = text.peek(1).is("INTO") ? 2 : 1;
    while (text.peek(ahead + 1).is(".")) {
      ahead += 2;
    }
    return text.peek(1).isName()
        && (!text.peek(ahead + 1).is("(") || text.peek(ahead + 2).is("SELECT"));
  }
}
