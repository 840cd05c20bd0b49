package dev.driftgate.sql;

import com.google.common.base.CharMatcher;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Location;
import dev.driftgate.sql.Lexicon.Feature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads text that no dialect accepts as it stands: a template, or another platform's SQL. It never
 * fails. The {@link Lexer} says where comments, strings and quoted names end, by the rules that
 * most platforms share.
 */
@Internal
public final class LenientTokens {
  private static final Lexicon COMMON = new Lexicon('"', Set.of(), Map.of());
  private static final Lexicon WITH_SLASH_COMMENTS =
      new Lexicon('"', Set.of(Feature.SLASH_COMMENTS), Map.of());
  private static final CharMatcher BLANK = CharMatcher.anyOf(" \n");
  private static final CharMatcher QUOTE = CharMatcher.anyOf("'\"`");

  /** A template's tag, a name or a symbol. A name stops before the dollar sign of a variable. */
  private static final Pattern UNQUOTED =
      Pattern.compile(
          "(?<comment>\\{#.*?(?:#}|\\z))|\\{\\{.*?(?:}}|\\z)|\\{%.*?(?:%}|\\z)"
              + "|[\\p{L}\\p{N}_]++(?:\\$[\\p{L}\\p{N}_]++)*+|\\S",
          Pattern.DOTALL);

  private LenientTokens() {}

  /** A name, a literal, a tag or a symbol, as written. */
  public record Word(String text, int start) {
    /** The offset just after the word. */
    public int end() {
      return start + text.length();
    }

    /** Whether the word is a name in double quotes or backticks. */
    public boolean isQuoted() {
      return text.length() > 2 && (text.startsWith("\"") || text.startsWith("`"));
    }

    /** Whether the word is a bare or quoted name. */
    public boolean isName() {
      return isQuoted() || text.startsWith("_") || Character.isLetter(text.codePointAt(0));
    }

    /** The text, without the quotes of a quoted name. */
    public String value() {
      String quote = text.substring(0, 1);
      return isQuoted() ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }

    /** The value in lower case, which is the same for every spelling of a name or keyword. */
    public String key() {
      return value().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The words of a text, without SQL or template comments. A tag or a string is one word, which
   * ends with the text if it is never closed.
   */
  public static List<Word> in(String text) {
    return in(text, 0, text.length());
  }

  /** As {@link #in(String)}, for the text between two offsets. */
  public static List<Word> in(String text, int from, int to) {
    Lexer lexer = lexer(COMMON, text, from, to);
    Matcher unquoted = UNQUOTED.matcher(text);
    List<Word> words = new ArrayList<>();
    for (int at = from, end; at < to; at = Math.max(end, at + 1)) {
      end = lexer.endOfComment(at);
      if (QUOTE.matches(text.charAt(at))) {
        end = lexer.endOfQuoted(at).orElse(to);
        words.add(new Word(text.substring(at, end), at));
      } else if (end == at
          && !BLANK.matches(text.charAt(at))
          && unquoted.region(at, to).lookingAt()) {
        end = unquoted.end();
        if (unquoted.start("comment") < 0) {
          words.add(new Word(unquoted.group(), at));
        }
      }
    }
    return List.copyOf(words);
  }

  /**
   * The text with a space for each character of its comments, strings and quoted names. {@code //}
   * starts a comment too. Tags stay, and so does all that follows a quote that is never closed,
   * since either may hold a statement.
   */
  public static String codeOnly(String text) {
    Lexer lexer = lexer(WITH_SLASH_COMMENTS, text, 0, text.length());
    char[] code = text.toCharArray();
    // Remembering unclosed quotes keeps the time linear.
    Set<Character> neverClosed = new HashSet<>();
    for (int at = 0, end; at < code.length; at = Math.max(end, at + 1)) {
      end = lexer.endOfComment(at);
      if (QUOTE.matches(code[at]) && !neverClosed.contains(code[at])) {
        end = lexer.endOfQuoted(at).orElse(at);
        if (end == at) {
          neverClosed.add(code[at]);
        }
      }
      Arrays.fill(code, at, end, ' ');
    }
    return new String(code);
  }

  private static Lexer lexer(Lexicon lexicon, String text, int from, int to) {
    return new Lexer(lexicon, Source.derived(text, offset -> Location.NONE), from, to);
  }
}
