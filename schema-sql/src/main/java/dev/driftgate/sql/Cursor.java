package dev.driftgate.sql;

import com.google.common.primitives.Longs;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.shared.secrets.SecretNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A position in one statement's tokens, with the methods that grammar rules use to read them.
 * Methods that read throw a {@link SchemaException} if the expected token is not next. Not
 * thread-safe.
 */
public class Cursor {
  /** How many tokens after a secret's name its value may stand, in a malformed statement. */
  private static final int SECRET_REACH = 4;

  private final Lexicon lexicon;
  private final Source source;

  /**
   * This cursor covers {@code size} tokens from index {@code first}. Its slices share the array.
   */
  private final Token[] tokens;

  private final int first;
  private final int size;
  private final Token end;
  private int position;

  /** The token at the position. */
  private Token current;

  /** Creates a cursor at the first of the tokens, which come from {@code source}. */
  public Cursor(Lexicon lexicon, Source source, List<Token> tokens) {
    this(lexicon, source, tokens.toArray(new Token[0]), 0, tokens.size());
  }

  private Cursor(Lexicon lexicon, Source source, Token[] tokens, int first, int size) {
    this.lexicon = lexicon;
    this.source = source;
    this.tokens = tokens;
    this.first = first;
    this.size = size;
    int offset = size == 0 ? 0 : tokens[first + size - 1].end();
    this.end = new Token(Token.Type.END, "", "", offset, offset, Integer.MAX_VALUE);
    this.current = token(0);
  }

  /** A cursor over a fragment, whose errors are reported at {@code location}. */
  public static Cursor over(Lexicon lexicon, String sql, Location location) {
    Source source = Source.derived(sql, offset -> location);
    return new Cursor(lexicon, source, new Lexer(lexicon, source).rest());
  }

  /** A second cursor over the tokens from {@code from} up to {@code to}. */
  public final Cursor slice(int from, int to) {
    Objects.checkFromToIndex(from, to, size);
    return new Cursor(lexicon, source, tokens, first + from, to - from);
  }

  /**
   * A cursor over a hint's argument, and as much of the rest of its comment as can be split into
   * tokens.
   */
  public final Cursor inside(Hint hint) {
    if (hint.misspelt()) {
      throw source.syntaxError(
          hint.start(),
          "this comment looks like a misspelt " + hint.type().spelling() + " hint",
          "write " + hint.type().spelling() + ", or remove the @ if it is only a comment");
    }
    List<Token> argument = new ArrayList<>();
    Lexer lexer = new Lexer(lexicon, source, hint.start(), hint.end());
    try {
      for (Token token = lexer.next(); token.type() != Token.Type.END; token = lexer.next()) {
        argument.add(token);
      }
    } catch (SchemaException e) {
      // Prose may follow a name, and an apostrophe in it is no error.
      if (hint.type() == Hint.Type.FILL) {
        throw e;
      }
    }
    if (argument.isEmpty()) {
      throw source.syntaxError(
          hint.start(),
          "this hint names nothing",
          "put the "
              + (hint.type() == Hint.Type.FILL ? "expression" : "name")
              + " after it, on the same line");
    }
    return new Cursor(lexicon, source, argument);
  }

  /** The lexical rules of the dialect. */
  public final Lexicon lexicon() {
    return lexicon;
  }

  /** The text that the tokens come from. */
  public final Source source() {
    return source;
  }

  /** The index of the next token. */
  public final int position() {
    return position;
  }

  /** The number of tokens. */
  public final int size() {
    return size;
  }

  /** Moves to the token at this index. */
  public final void seek(int index) {
    position = index;
    current = token(index);
  }

  /** The token at an absolute index; END outside the statement. */
  public final Token token(int index) {
    return index >= 0 && index < size ? tokens[first + index] : end;
  }

  /** The next token, without consuming it; END after the last. */
  public final Token peek() {
    return current;
  }

  /** The token at an offset from the next one, which may be negative; END outside the statement. */
  public final Token peek(int ahead) {
    return token(position + ahead);
  }

  /** Consumes and returns the next token, which must exist. */
  public final Token next() {
    if (atEnd()) {
      throw expected("more");
    }
    Token token = current;
    seek(position + 1);
    return token;
  }

  /** Whether every token has been consumed. */
  public final boolean atEnd() {
    return position >= size;
  }

  /** The location of the statement's first token. */
  public final Location start() {
    return source.locate(token(0).start());
  }

  /** The location of the next token. */
  public final Location location() {
    return source.locate(peek().start());
  }

  /** Whether these upper-case words or symbols, separated by single spaces, come next. */
  public final boolean at(String phrase) {
    return match(phrase) > 0;
  }

  /** Whether any of the phrases comes next. */
  public final boolean atAny(Collection<String> phrases) {
    for (String phrase : phrases) {
      if (at(phrase)) {
        return true;
      }
    }
    return false;
  }

  /** Consumes the phrase if it comes next, and returns whether it did. */
  public final boolean accept(String phrase) {
    int length = match(phrase);
    if (length > 0) {
      seek(position + length);
    }
    return length > 0;
  }

  /** Consumes the first of the phrases that comes next, and returns whether one did. */
  public final boolean acceptAny(String... phrases) {
    for (String phrase : phrases) {
      if (accept(phrase)) {
        return true;
      }
    }
    return false;
  }

  /** Consumes the phrase if it comes next. */
  public final void skip(String phrase) {
    seek(position + match(phrase));
  }

  /** Consumes the phrase, which must come next. */
  public final void expect(String phrase) {
    if (!accept(phrase)) {
      throw expected("'" + phrase + "'");
    }
  }

  /** Fails unless every token has been consumed. */
  public final void expectEnd() {
    if (!atEnd()) {
      throw expected("the end of the statement");
    }
  }

  /** How many tokens the phrase takes; zero if it does not come next. */
  private int match(String phrase) {
    if (phrase.isEmpty() || current.initial != phrase.charAt(0)) {
      return 0;
    }
    return phrase.length() == 1 ? (current.keyword().length() == 1 ? 1 : 0) : matchWords(phrase);
  }

  private int matchWords(String phrase) {
    int count = 0;
    for (int from = 0; from < phrase.length(); from++) {
      String keyword = token(position + count++).keyword();
      if (keyword.isEmpty() || !phrase.startsWith(keyword, from)) {
        return 0;
      }
      from += keyword.length();
      if (from < phrase.length() && phrase.charAt(from) != ' ') {
        return 0;
      }
    }
    return count;
  }

  /** Whether a string literal comes next. */
  public final boolean atString() {
    return peek().type() == Token.Type.STRING;
  }

  /** Reads a string literal's value. Adjacent literals are joined where the dialect joins them. */
  public final String string() {
    if (!atString()) {
      throw expected("a string in single quotes");
    }
    String first = next().value();
    if (!atString() || !lexicon.has(Lexicon.Feature.SPARK_STRINGS)) {
      return first;
    }
    StringBuilder value = new StringBuilder(first);
    while (atString()) {
      value.append(next().value());
    }
    return value.toString();
  }

  /** Reads a whole number, with or without a sign. */
  public final long number() {
    boolean negative = accept("-");
    skip("+");
    String digits = peek().type() == Token.Type.NUMBER ? peek().value() : "";
    Long number = Longs.tryParse(negative ? "-" + digits : digits);
    if (number == null) {
      throw expected("a whole number");
    }
    seek(position + 1);
    return number;
  }

  /** Reads one bare or quoted name. {@code what} describes it in the error if none comes next. */
  public final Token nameToken(String what) {
    Token token = peek();
    boolean digits =
        token.type() == Token.Type.NUMBER
            && peek(-1).is(".")
            && lexicon.has(Lexicon.Feature.DIGIT_NAMES);
    if (!(token.isName() || digits) || token.value().isEmpty()) {
      throw expected(what);
    }
    if (token.type() == Token.Type.QUOTED_NAME && token.value().contains("${secret:")) {
      throw error("a name cannot hold a secret", "use a template variable");
    }
    return next();
  }

  /** Reads a column's name, in its stored form. */
  public final String columnName() {
    return lexicon.columnName(nameToken("a column name"));
  }

  /** Reads a dotted path to a column or nested field. */
  public final ColumnPath columnPath() {
    List<String> parts = new ArrayList<>();
    do {
      parts.add(columnName());
    } while (accept("."));
    return new ColumnPath(parts);
  }

  /** Reads a name of one part, in the form in which object names are stored. */
  public final String simpleName() {
    return lexicon.objectName(nameToken("a name"));
  }

  /**
   * Reads a dotted name without qualifying it. In {@code a..c}, the middle part is {@code
   * defaultSchema}.
   */
  public final ObjectName dottedName(String defaultSchema) {
    List<String> parts = new ArrayList<>(3);
    do {
      parts.add(at(".") && parts.size() == 1 ? defaultSchema : simpleName());
    } while (accept("."));
    return new ObjectName(parts);
  }

  /** Reads items between parentheses, separated by commas. There may be none. */
  public final <T> List<T> list(Supplier<T> item) {
    expect("(");
    List<T> items = new ArrayList<>();
    if (accept(")")) {
      return items;
    }
    do {
      items.add(item.get());
    } while (accept(","));
    if (!accept(")")) {
      throw expected("',' or ')'");
    }
    return items;
  }

  /** Steps over one token, or over a whole group if that token opens one. */
  public final void skipTerm() {
    if (!peek().opens()) {
      if (peek().closes()) {
        throw error(
            "this " + peek() + " closes nothing", "remove it, or add the bracket that it closes");
      }
      next();
      return;
    }
    Deque<Token> open = new ArrayDeque<>();
    do {
      if (atEnd()) {
        throw source.syntaxError(
            open.getFirst().start(),
            "this " + open.getFirst() + " is never closed",
            "add its closing bracket");
      }
      if (peek().opens()) {
        open.push(peek());
      } else if (peek().closes()
          && "([{".indexOf(open.pop().keyword()) != ")]}".indexOf(peek().keyword())) {
        throw error(
            "this " + peek() + " does not match its opening bracket", "correct the brackets");
      }
      seek(position + 1);
    } while (!open.isEmpty());
  }

  /** Steps to the next comma, closing bracket or end outside any group, or until {@code stop}. */
  public final void skipUntil(BooleanSupplier stop) {
    while (!atItemEnd() && !stop.getAsBoolean()) {
      skipTerm();
    }
  }

  /** Whether a comma, a closing bracket or the end of the statement comes next. */
  public final boolean atItemEnd() {
    return atEnd() || peek().is(",") || peek().closes();
  }

  /** The text from the token at {@code from} up to here, as written. */
  public final String textFrom(int from) {
    return source.text().substring(token(from).start(), token(position - 1).end());
  }

  /**
   * A syntax error which says that {@code what} was expected here. It never quotes a possible
   * secret.
   */
  public final SchemaException expected(String what) {
    boolean template =
        at("{") || at("$ {") || at("& {") || at("< %") || peek(-1).is("$") || at("&");
    return error(
        "expected " + what + " but found " + (isAtSecret() ? "a value" : peek()),
        template ? "fill in the placeholder first" : "correct the statement here, or just before");
  }

  /** Whether the next word may be a secret that has lost its quotes. */
  private boolean isAtSecret() {
    for (int back = 1; back <= SECRET_REACH && peek().type() == Token.Type.WORD; back++) {
      if (SecretNames.mayFollow(peek(-back).value(), peek().value())) {
        return true;
      }
    }
    return false;
  }

  /** A syntax error at the next token. */
  public final SchemaException error(String cause, String remedy) {
    return source.syntaxError(peek().start(), cause, remedy);
  }
}
