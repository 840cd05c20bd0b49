package dev.driftgate.internal.template;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Lexicon.Feature;
import java.util.ArrayList;
import java.util.List;

/**
 * Follows a template's SQL just far enough to tell whether a marker is in code, a string or a
 * comment. The SQL lexer cannot do this, since it takes a string or a comment whole. A marker
 * inside a string may have quotes of its own, as in {@code '{{ var('x') }}'}, so this class stops
 * before each marker and continues in the same string after it.
 */
final class SqlContext {
  /** The lexical context of a position. */
  enum Region {
    CODE,
    STRING,
    COMMENT,
    /** The body of a routine in another language, where braces mean something else. */
    FOREIGN
  }

  private static final ImmutableSet<String> FOREIGN_LANGUAGES =
      ImmutableSet.of("JAVASCRIPT", "PYTHON", "JAVA", "SCALA");

  private final Lexicon lexicon;
  private final String text;
  private Region region = Region.CODE;
  private String closer = "";
  private boolean escapes;
  private int commentDepth;
  private boolean inSqlBody;
  private boolean foreign;
  private String lastWord = "";

  /** The last token of code: a word in upper case, a symbol, or a quote that ended a string. */
  private String lastToken = "";

  /** The first words of the statement, in upper case. */
  private final List<String> opening = new ArrayList<>();

  /** How many brackets are open within {@code IDENTIFIER(...)}. */
  private int identifierDepth;

  SqlContext(Lexicon lexicon, String text) {
    this.lexicon = lexicon;
    this.text = text;
  }

  Region region() {
    return region;
  }

  String lastToken() {
    return lastToken;
  }

  String opening() {
    return String.join(" ", opening);
  }

  boolean inIdentifier() {
    return identifierDepth > 0;
  }

  boolean inQuotedName() {
    return closer.equals(String.valueOf(lexicon.nameQuote()));
  }

  boolean inRoutineBody() {
    return inSqlBody;
  }

  /** Notes a marker, which stands for a name or a value. */
  void passValue() {
    if (region == Region.CODE) {
      lastToken = "_";
    }
  }

  /**
   * Advances past the SQL at {@code at}, and returns the next position at which a marker could
   * start.
   */
  int advance(int at) {
    if (inSqlBody && text.startsWith("$$", at)) {
      inSqlBody = false;
      return enter(Region.CODE, "", at + 2);
    }
    return closer.isEmpty() ? code(at) : enclosed(at);
  }

  private int enclosed(int at) {
    if (escapes && text.charAt(at) == '\\') {
      return text.startsWith("\\", at + 1) || text.startsWith(closer, at + 1) ? at + 2 : at + 1;
    }
    if (closer.equals("*/") && lexicon.has(Feature.NESTED_COMMENTS) && text.startsWith("/*", at)) {
      commentDepth++;
      return at + 2;
    }
    if (!text.startsWith(closer, at)) {
      return at + 1;
    }
    if (commentDepth > 0) {
      commentDepth--;
      return at + 2;
    }
    if (escapes && text.startsWith(closer, at + 1)) {
      return at + 2;
    }
    return enter(Region.CODE, "", at + closer.length());
  }

  private int code(int at) {
    char c = text.charAt(at);
    if (Character.isWhitespace(c) || Character.isLetter(c)) {
      return Character.isLetter(c) ? word(at) : at + 1;
    }
    if (text.startsWith("-- MAGIC", at) && lexicon.has(Feature.NOTEBOOK_CELLS) && inSqlCell(at)) {
      return at + "-- MAGIC".length();
    }
    if (text.startsWith("--", at)
        || (text.startsWith("//", at) && lexicon.has(Feature.SLASH_COMMENTS))) {
      foreign &= !text.startsWith("-- COMMAND -", at);
      return enter(Region.COMMENT, "\n", at + 2);
    }
    if (text.startsWith("/*", at)) {
      return enter(Region.COMMENT, "*/", at + 2);
    }
    symbol(c);
    if (c == lexicon.nameQuote()) {
      return enter(Region.STRING, String.valueOf(c), at + 1);
    }
    if (text.startsWith("$$", at)) {
      inSqlBody = !foreign && (lastWord.equals("AS") || lastWord.equals("IMMEDIATE"));
      return inSqlBody ? enter(Region.CODE, "", at + 2) : string("$$", at, false);
    }
    if (c == '\'' || c == '"') {
      boolean raw =
          lexicon.has(Feature.SPARK_STRINGS)
              && lastWord.equals("R")
              && Ascii.toUpperCase(text.charAt(at - 1)) == 'R';
      return string(String.valueOf(c), at, !raw);
    }
    foreign &= c != ';';
    return at + 1;
  }

  private void symbol(char c) {
    if (c == '(' && (inIdentifier() || lastToken.equals("IDENTIFIER"))) {
      identifierDepth++;
    } else if (c == ')' && inIdentifier()) {
      identifierDepth--;
    } else if (c == ';' && !inSqlBody) {
      identifierDepth = 0;
      opening.clear();
    }
    lastToken = String.valueOf(c);
  }

  /** The lines of a notebook's {@code %sql} cell look like comments, but are run. */
  private boolean inSqlCell(int at) {
    int first = text.indexOf("-- MAGIC", text.lastIndexOf("-- COMMAND -", at));
    return text.startsWith("-- MAGIC %sql", first);
  }

  private int word(int start) {
    int end = start;
    while (end < text.length()
        && (Character.isLetterOrDigit(text.charAt(end)) || text.charAt(end) == '_')) {
      end++;
    }
    String word = Ascii.toUpperCase(text.substring(start, end));
    foreign |= lastWord.equals("LANGUAGE") && FOREIGN_LANGUAGES.contains(word);
    lastWord = word;
    // A struct's field may be named as a keyword is.
    lastToken =
        lastToken.equals("<") || (lastToken.equals(",") && !word.equals("IDENTIFIER")) ? "_" : word;
    if (opening.size() < 5) {
      opening.add(word);
    }
    return end;
  }

  private int string(String quote, int at, boolean withEscapes) {
    Region kind = foreign && lastWord.equals("AS") ? Region.FOREIGN : Region.STRING;
    int next = enter(kind, quote, at + quote.length());
    lastWord = "";
    escapes = withEscapes;
    return next;
  }

  private int enter(Region next, String until, int at) {
    region = next;
    closer = until;
    escapes = false;
    return at;
  }
}
