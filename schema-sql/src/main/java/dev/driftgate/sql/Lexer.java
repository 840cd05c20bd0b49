package dev.driftgate.sql;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.Lexicon.Feature;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Splits text into tokens in one pass, and collects the hints in its comments. For text that it
 * would refuse, see {@link LenientTokens}.
 */
final class Lexer {
  private static final Pattern HINT =
      Pattern.compile(
          "(?:^[ \\t]*+@[ \\t]++|(?<![\\w@`'\"])@)(?:(renamed?[-_ ]?from)|(fill)|depends?[-_ ]?on)(?![\\w-])(?::| ?=)?",
          Pattern.CASE_INSENSITIVE);

  /** A hint's name with a slip of the hand, unless that makes it an ordinary word. */
  private static final Pattern NEAR_MISS =
      Pattern.compile(
          "(?<![\\w@])@ ?(?!(?:fil[aelmo]|f[aeu]ll|filly|frill|foil)(?![\\w-])|renamed?[-_ ]?(?:from|for)\\b)"
              + "(?:(r[enamd]{4,7}[-_ ]?f[rom]{2,4})"
              + "|f(?:il|ll|lil|\\wll|i\\wl|il\\w|\\will|i\\wll|il\\wl|ill\\w)|ifll|fill[-_]?(?:with|from|by|as|value))"
              + "(?![\\w.@/-])",
          Pattern.CASE_INSENSITIVE);

  /** The start of a comment that begins as a hint does, up to any quote. */
  private static final Pattern MARKED = Pattern.compile("[ \\t]*+@[^'\"`]*+");

  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$[\\p{L}_][\\p{L}\\w]*+\\$");

  private static final int DEEPEST = 10_000;
  private static final String CELL_BOUNDARY = "-- COMMAND ----------";
  private static final ImmutableList<String> ASCII =
      IntStream.range(0, 128)
          .mapToObj(c -> Character.toString(c).intern())
          .collect(toImmutableList());

  private static final boolean[] NAME_PARTS = table("[A-Za-z0-9_$]");

  /** The characters that can only start a word. F may start a file URL, and E, R or U a string. */
  private static final boolean[] STARTS_ONLY_WORDS = table("[A-Za-z_&&[^EeFfRrUu]]");

  private final Lexicon lexicon;
  private final Source source;
  private final String text;
  private final int limit;
  private final WordCache words;
  private final Deque<Hint> hints = new ArrayDeque<>();
  private int at;
  private int line;
  private int depth;
  private int lastTokenLine = -1;

  Lexer(Lexicon lexicon, Source source) {
    this(lexicon, source, 0, source.text().length());
  }

  Lexer(Lexicon lexicon, Source source, int from, int to) {
    this(lexicon, source, from, to, WordCache.forLength(to - from));
  }

  Lexer(Lexicon lexicon, Source source, int from, int to, WordCache words) {
    this.words = words;
    this.lexicon = lexicon;
    this.source = source;
    this.text = source.text();
    this.at = from;
    this.limit = to;
  }

  private static boolean[] table(String characters) {
    Pattern pattern = Pattern.compile(characters);
    boolean[] table = new boolean[ASCII.size()];
    for (int c = 0; c < table.length; c++) {
      table[c] = pattern.matcher(ASCII.get(c)).matches();
    }
    return table;
  }

  /** Every remaining token, without the closing END. */
  List<Token> rest() {
    List<Token> tokens = new ArrayList<>();
    TokenLimit length = new TokenLimit(source);
    for (Token token = next(); token.type() != Token.Type.END; token = next()) {
      tokens.add(token);
      length.check(tokens);
    }
    return tokens;
  }

  /** The hints passed so far and not yet taken. */
  Deque<Hint> hints() {
    return hints;
  }

  Token next() {
    while (at < limit) {
      char c = text.charAt(at);
      if (c == '\n' || c == '\r') {
        line++;
        at++;
      } else if (c == ' ' || c == '\t' || isOtherSpace(c)) {
        at++;
      } else if (atLineComment(c)) {
        int start = at;
        lineComment();
        if (lexicon.has(Feature.NOTEBOOK_CELLS) && text.startsWith(CELL_BOUNDARY, start)) {
          return new Token(Token.Type.SYMBOL, CELL_BOUNDARY, ";", start, start, line);
        }
      } else if (c == '/' && charAt(at + 1) == '*') {
        blockComment();
      } else {
        Token token = token(c);
        lastTokenLine = line;
        return token;
      }
    }
    return new Token(Token.Type.END, "", "", limit, limit, line);
  }

  /**
   * Where the comment at {@code start} ends, or {@code start} if there is none. One that is never
   * closed ends with the text.
   */
  int endOfComment(int start) {
    at = start;
    try {
      if (atLineComment(charAt(at))) {
        lineComment();
      } else if (charAt(at) == '/' && charAt(at + 1) == '*') {
        blockComment();
      }
      return at;
    } catch (SchemaException neverClosed) {
      return limit;
    }
  }

  /**
   * The end of the quoted text that opens at {@code start}; empty if it is never closed. Single
   * quotes enclose a string, and other quotes a name.
   */
  OptionalInt endOfQuoted(int start) {
    at = start;
    boolean string = text.charAt(start) == '\'';
    try {
      return OptionalInt.of(
          quoted(string ? Token.Type.STRING : Token.Type.QUOTED_NAME, start, string && hasEscapes())
              .end());
    } catch (SchemaException neverClosed) {
      return OptionalInt.empty();
    }
  }

  private boolean hasEscapes() {
    return !lexicon.has(Feature.STANDARD_STRINGS);
  }

  private boolean atLineComment(char c) {
    return (c == '-' || (c == '/' && lexicon.has(Feature.SLASH_COMMENTS))) && charAt(at + 1) == c;
  }

  private static boolean isOtherSpace(char c) {
    return c < ' '
        ? Character.isWhitespace(c)
        : c > 127 && (Character.isSpaceChar(c) || c == '\uFEFF');
  }

  private char charAt(int index) {
    return index < limit ? text.charAt(index) : '\0';
  }

  private void lineComment() {
    int start = at;
    boolean marked = false;
    for (; at < limit; at++) {
      char c = text.charAt(at);
      if (c == '\n' && text.charAt(at - 1) == '\\' && lexicon.has(Feature.CONTINUED_COMMENTS)) {
        line++;
      } else if (c == '\n' || c == '\r') {
        break;
      }
      marked |= c == '@';
    }
    if (marked) {
      findHints(start + 2, at, line);
    }
  }

  private void blockComment() {
    int start = at;
    int startLine = line;
    at += 2;
    for (int depth = 1; depth > 0; ) {
      if (at >= limit) {
        throw source.syntaxError(start, "this comment is never closed", "end it with */");
      }
      if (text.startsWith("*/", at)) {
        depth--;
        at += 2;
      } else if (text.startsWith("/*", at) && lexicon.has(Feature.NESTED_COMMENTS)) {
        depth++;
        at += 2;
      } else if (text.charAt(at++) == '\n') {
        line++;
      }
    }
    int onLine = startLine;
    for (int from = start + 2; from < at - 2; onLine++) {
      int to = from;
      while (to < at - 2 && text.charAt(to) != '\n') {
        to++;
      }
      findHints(from, to, onLine);
      from = to + 1;
    }
  }

  private void findHints(int from, int to, int onLine) {
    findNearMiss(from, to, onLine);
    Matcher hint = HINT.matcher(text).region(from, to);
    int counted = from;
    boolean quoted = false;
    while (hint.find()) {
      // A name in an earlier hint may itself look like a hint.
      quoted ^=
          !hints.isEmpty()
              && hints.getLast().end() == to
              && CharMatcher.is(lexicon.nameQuote()).countIn(text.substring(counted, hint.start()))
                      % 2
                  == 1;
      counted = hint.start();
      if (quoted) {
        continue;
      }
      if (hint.group(2) != null) {
        counted = endOfExpression(hint.end(), to);
        hints.add(
            new Hint(Hint.Type.FILL, lastTokenLine == onLine, onLine, hint.end(), counted, false));
        hint.region(counted, to);
      } else {
        Hint.Type type = hint.group(1) != null ? Hint.Type.RENAMED_FROM : Hint.Type.DEPENDS_ON;
        hints.add(new Hint(type, lastTokenLine == onLine, onLine, hint.end(), to, false));
      }
    }
  }

  private void findNearMiss(int from, int to, int onLine) {
    Matcher marked = MARKED.matcher(text).region(from, to);
    if (marked.lookingAt()) {
      Matcher miss = NEAR_MISS.matcher(text).region(from, marked.end());
      if (miss.find()) {
        Hint.Type type = miss.group(1) != null ? Hint.Type.RENAMED_FROM : Hint.Type.FILL;
        hints.add(new Hint(type, lastTokenLine == onLine, onLine, miss.start(), miss.end(), true));
      }
    }
  }

  /** A hint's expression ends with its comment's line, or at the next hint outside quotes. */
  private int endOfExpression(int from, int to) {
    Lexer quotes = new Lexer(lexicon, source, from, to, words);
    Matcher next = HINT.matcher(text).useTransparentBounds(true);
    int end = from;
    while (end < to && !(text.charAt(end) == '@' && next.region(end, to).lookingAt())) {
      end = "'\"`".indexOf(text.charAt(end)) < 0 ? end + 1 : quotes.endOfQuoted(end).orElse(to);
    }
    return end;
  }

  private Token token(char c) {
    int start = at;
    if (c < 128 && STARTS_ONLY_WORDS[c]) {
      return word(start);
    }
    if (c == ',' || c == '(' || c == ')' || c == '.') {
      nest(c);
      return new Token(Token.Type.SYMBOL, ASCII.get(c), ASCII.get(c), start, ++at, line);
    }
    return isDigit(c) ? number(start) : rarerToken(c, start);
  }

  private Token rarerToken(char c, int start) {
    char next = charAt(at + 1);
    boolean sparkStrings = lexicon.has(Feature.SPARK_STRINGS);
    if (c == lexicon.nameQuote()) {
      return quoted(Token.Type.QUOTED_NAME, start, false);
    }
    if (c == '\'' || (c == '"' && sparkStrings)) {
      return quoted(Token.Type.STRING, start, hasEscapes());
    }
    if ((c == 'e' || c == 'E') && next == '\'' && lexicon.has(Feature.ESCAPE_STRINGS)) {
      at++;
      return quoted(Token.Type.STRING, start, true);
    }
    if ((c == 'u' || c == 'U') && next == '&' && charAt(at + 2) == '\'' && !hasEscapes()) {
      return unicode(start);
    }
    if ((c == 'r' || c == 'R') && (next == '\'' || next == '"') && sparkStrings) {
      return raw(start, start + 2, String.valueOf(next));
    }
    if (c == '$' && next == '$' && !lexicon.has(Feature.NO_DOLLAR_STRINGS)) {
      return raw(start, start + 2, "$$");
    }
    if (c == '$' && lexicon.has(Feature.TAGGED_DOLLAR_STRINGS)) {
      Matcher tag = DOLLAR_TAG.matcher(text).region(start, limit);
      if (tag.lookingAt()) {
        return raw(start, tag.end(), tag.group());
      }
    }
    if (lexicon.has(Feature.STAGE_PATHS)
        && (c == '@'
            || ((c == 'f' || c == 'F') && text.regionMatches(true, at, "file://", 0, 7)))) {
      return path(start);
    }
    if (isNamePart(c) && (c != '$' || isNamePart(next))) {
      return word(start);
    }
    if (Character.isISOControl(c)) {
      throw source.syntaxError(
          start, "this is a control character, not SQL", "save the file as UTF-8 text");
    }
    nest(c);
    at += c == ':' && next == ':' ? 2 : 1;
    String symbol = at == start + 1 && c < 128 ? ASCII.get(c) : text.substring(start, at);
    return new Token(Token.Type.SYMBOL, symbol, symbol, start, at, line);
  }

  private void nest(char symbol) {
    if (symbol == ')' || symbol == ']' || symbol == '}') {
      depth = Math.max(0, depth - 1);
    } else if ((symbol == '(' || symbol == '[' || symbol == '{') && ++depth > DEEPEST) {
      throw new SchemaException(
          Problem.Code.LIMIT_EXCEEDED,
          source.locate(at),
          "brackets nest more than " + DEEPEST + " deep",
          "close them, or split the expression");
    }
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isNamePart(char c) {
    return c < 128 ? NAME_PARTS[c] : c != '\uFEFF' && Character.isUnicodeIdentifierPart(c);
  }

  private Token word(int start) {
    int end = start;
    int hash = 0;
    for (; end < limit; end++) {
      char c = text.charAt(end);
      // For a name that begins with digits, number() has already read up to the lexer's position.
      if (!isNamePart(c) && end >= at) {
        break;
      }
      hash = hash * 31 + c;
    }
    at = end;
    WordCache.Word word = words.find(text, start, end, hash);
    return new Token(Token.Type.WORD, word.value(), word.keyword(), start, end, line);
  }

  private Token number(int start) {
    digits();
    if (charAt(at) == '.' && isDigit(charAt(at + 1))) {
      at++;
      digits();
    }
    int exponent = charAt(at + 1) == '-' || charAt(at + 1) == '+' ? at + 2 : at + 1;
    if ((charAt(at) == 'e' || charAt(at) == 'E') && isDigit(charAt(exponent))) {
      at = exponent;
      digits();
    }
    if (isNamePart(charAt(at)) && lexicon.has(Feature.DIGIT_NAMES)) {
      return word(start);
    }
    int hash = 0;
    for (int i = start; i < at; i++) {
      hash = hash * 31 + text.charAt(i);
    }
    return new Token(
        Token.Type.NUMBER, words.find(text, start, at, hash).value(), "", start, at, line);
  }

  private void digits() {
    while (isDigit(charAt(at))) {
      at++;
    }
  }

  private Token path(int start) {
    for (boolean quoted = false; at < limit; at++) {
      char c = text.charAt(at);
      if (c == '\n'
          || (!quoted
              && (Character.isWhitespace(c) || c == ',' || c == ';' || c == ')' || c == '('))) {
        break;
      }
      quoted ^= c == lexicon.nameQuote();
    }
    return new Token(Token.Type.PATH, text.substring(start, at), "", start, at, line);
  }

  /**
   * Reads {@code U&'...'}, in which a backslash stands before a code point or another backslash.
   */
  private Token unicode(int start) {
    at += 2;
    Token string = quoted(Token.Type.STRING, start, false);
    StringBuilder value = new StringBuilder();
    for (at = start + 3; at < string.end() - 1; ) {
      char c = text.charAt(at++);
      if (c != '\\' || charAt(at) == c) {
        value.append(c);
        at += c == '\\' || c == '\'' ? 1 : 0;
      } else if (!(charAt(at) == '+'
          ? codePoint(value, at + 1, 6, 16)
          : codePoint(value, at, 4, 16))) {
        throw source.syntaxError(
            at - 1,
            "this is no Unicode escape",
            "write four hexadecimal digits, or a second backslash");
      }
    }
    at = string.end();
    return new Token(Token.Type.STRING, value.toString(), "", start, at, string.line());
  }

  /** Reads a raw string, whose value begins at {@code from}. */
  private Token raw(int start, int from, String closer) {
    int end = text.indexOf(closer, from);
    if (end < 0 || end >= limit) {
      throw source.syntaxError(start, "this string is never closed", "end it with " + closer);
    }
    at = end + closer.length();
    Token token = new Token(Token.Type.STRING, text.substring(from, end), "", start, at, line);
    line += CharMatcher.is('\n').countIn(token.value());
    return token;
  }

  private Token quoted(Token.Type type, int start, boolean escapes) {
    char quote = text.charAt(at++);
    int startLine = line;
    int from = at;
    int plain = at;
    int hash = 0;
    for (; plain < limit; plain++) {
      char c = text.charAt(plain);
      if (c == quote || c == '\\' || c == '\n') {
        break;
      }
      hash = hash * 31 + c;
    }
    at = plain;
    if (charAt(plain) == quote && charAt(plain + 1) != quote) {
      return new Token(type, words.quoted(text, from, plain, hash), "", start, ++at, line);
    }
    StringBuilder value = new StringBuilder().append(text, from, plain);
    while (at < limit) {
      char c = text.charAt(at++);
      if (c == quote && charAt(at) != quote) {
        return new Token(type, value.toString(), "", start, at, startLine);
      }
      if (c == '\\' && escapes && at < limit) {
        escape(value);
      } else {
        at += c == quote ? 1 : 0;
        line += c == '\n' ? 1 : 0;
        value.append(c);
      }
    }
    throw source.syntaxError(
        start,
        "this " + (type == Token.Type.STRING ? "string" : "quoted name") + " is never closed",
        "end it with " + quote);
  }

  private void escape(StringBuilder value) {
    char c = text.charAt(at);
    boolean decoded =
        (c <= '3' && codePoint(value, at, 3, 8))
            || (c == 'u' && codePoint(value, at + 1, 4, 16))
            || (c == 'U' && lexicon.has(Feature.SPARK_STRINGS) && codePoint(value, at + 1, 8, 16))
            || (c == 'x' && lexicon.has(Feature.HEX_ESCAPES) && codePoint(value, at + 1, 2, 16));
    if (!decoded) {
      value.append(lexicon.escapes().getOrDefault(c, String.valueOf(c)));
      line += c == '\n' ? 1 : 0;
      at++;
    }
  }

  private boolean codePoint(StringBuilder value, int from, int length, int radix) {
    Integer code =
        from + length <= limit ? Ints.tryParse(text.substring(from, from + length), radix) : null;
    if (code == null || charAt(from) == '-' || !Character.isValidCodePoint(code)) {
      return false;
    }
    value.appendCodePoint(code);
    at = from + length;
    return true;
  }
}
