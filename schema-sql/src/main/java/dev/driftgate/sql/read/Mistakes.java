package dev.driftgate.sql.read;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Secrets;
import dev.driftgate.sql.Token;
import java.util.Collection;
import java.util.stream.Stream;

/** Tells a slip of the keyboard from syntax that is merely unknown. */
final class Mistakes {
  private static final ImmutableSet<String> VERBS =
      ImmutableSet.of("CREATE", "ALTER", "DROP", "GRANT", "REVOKE");

  private Mistakes() {}

  /** Refuses a word that is one edit, or one swap of letters, away from a keyword. */
  static void rejectNearMiss(Cursor cursor, Stream<String> keywords) {
    String word = cursor.peek().keyword();
    keywords
        .filter(keyword -> keyword.length() > 3 && isNear(word, keyword))
        .findFirst()
        .ifPresent(
            keyword -> {
              throw cursor.error(
                  cursor.peek() + " is not a keyword here", "did you mean " + keyword + "?");
            });
  }

  private static boolean isNear(String word, String keyword) {
    int prefix = Strings.commonPrefix(word, keyword).length();
    String left = word.substring(prefix);
    String right = keyword.substring(prefix);
    int suffix = Strings.commonSuffix(left, right).length();
    left = left.substring(0, left.length() - suffix);
    right = right.substring(0, right.length() - suffix);
    return Math.max(left.length(), right.length()) == 1
        || (left.length() == 2 && new StringBuilder(left).reverse().toString().equals(right));
  }

  /** Refuses the start of a second statement, which would otherwise vanish into the first. */
  static void rejectNewStatement(Parser parser) {
    Token previous = parser.peek(-1);
    if (previous.is(".")
        || previous.is(":")
        || previous.is("AS")
        || previous.is("SHOW")
        || previous.is("EXPLAIN")) {
      return;
    }
    boolean starts =
        parser.at("COMMENT ON")
            || parser.at("CREATE OR")
            || parser.at("USE SCHEMA")
            || parser.at("USE DATABASE")
            || parser.at("USE CATALOG");
    if (!starts && VERBS.contains(parser.peek().keyword())) {
      Cursor rest = parser.slice(parser.position() + 1, parser.size());
      starts =
          parser.grammar().kindNames().read(rest).isPresent()
              || (previous.line() < parser.peek().line()
                  && rest.peek().isName()
                  && !rest.at("FROM"));
    }
    if (starts) {
      throw parser.error(
          "a new statement starts here, but the one before it has not ended",
          "put a semicolon before it");
    }
  }

  /** Steps to the end of the statement, checking its brackets. */
  static void skipRest(Parser parser) {
    while (!parser.atEnd()) {
      if (parser.position() > 0) {
        rejectNewStatement(parser);
      }
      parser.skipTerm();
    }
  }

  /**
   * Reads a clause that the dialect does not know: {@code KEY = value}, or words up to the next
   * clause that it does.
   */
  static SqlText unknownClause(Parser parser, Collection<String> known) {
    if (parser.peek().type() != Token.Type.WORD) {
      throw parser.expected("a clause, ',' or ')'");
    }
    rejectNewStatement(parser);
    int from = parser.position();
    parser.skip("WITH");
    if (!parser.peek(1).is("=")) {
      rejectNearMiss(
          parser,
          known.stream()
              .map(phrase -> Splitter.on(' ').split(phrase).iterator().next())
              .filter(word -> !word.equals("WITH")));
    }
    if (parser.at("GO") || parser.peek().type() != Token.Type.WORD) {
      throw parser.expected("a clause or a semicolon");
    }
    parser.next();
    boolean named = false;
    while (!parser.atItemEnd()
        && !named
        && (parser.peek(-1).is(".")
            || parser.peek(-1).is("POLICY")
            || !(parser.at("WITH") || parser.atAny(known) || parser.peek(1).is("=")))) {
      rejectNewStatement(parser);
      named = parser.accept("=");
      parser.skip("-");
      parser.skipTerm();
      while (parser.accept(".")) {
        parser.skipTerm();
      }
    }
    return Secrets.mask(parser.grammar(), parser.fragments().since(parser, from));
  }
}
