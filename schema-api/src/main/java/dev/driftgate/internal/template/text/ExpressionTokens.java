package dev.driftgate.internal.template.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The tokens of Jinja expressions. The SQL lexer would misread them: here {@code //} divides,
 * double quotes hold a string, and {@code --} starts no comment.
 */
public final class ExpressionTokens {
  private static final Pattern TOKEN =
      Pattern.compile(
          "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|[\\p{L}_][\\p{L}\\w]*"
              + "|\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?|[=!<>]=|//|\\*\\*|\\S",
          Pattern.DOTALL);

  private ExpressionTokens() {}

  public static List<String> tokens(String expression) {
    return TOKEN.matcher(expression).results().map(MatchResult::group).toList();
  }

  public static boolean isName(String token) {
    return !token.isEmpty() && (Character.isLetter(token.charAt(0)) || token.charAt(0) == '_');
  }

  public static boolean isString(String token) {
    return token.length() > 1 && (token.charAt(0) == '\'' || token.charAt(0) == '"');
  }

  /** One for an opening bracket, minus one for a closing one, else zero. */
  public static int nesting(String token) {
    return switch (token) {
      case "(", "[", "{" -> 1;
      case ")", "]", "}" -> -1;
      default -> 0;
    };
  }

  /** The expression, cut at each {@code separator} that is outside brackets and strings. */
  public static List<String> split(String expression, String separator) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (Matcher token = TOKEN.matcher(expression); token.find(); ) {
      depth += nesting(token.group());
      if (depth == 0 && token.group().equals(separator)) {
        parts.add(expression.substring(from, token.start()).strip());
        from = token.end();
      }
    }
    parts.add(expression.substring(from).strip());
    return parts;
  }

  /**
   * Where the expression that starts at {@code from} ends: at {@code closer}, or else too early.
   */
  public static int end(String text, int from, String closer) {
    int depth = 0;
    for (Matcher token = TOKEN.matcher(text).region(from, text.length()); token.find(); ) {
      if (depth == 0 && text.startsWith(closer, token.start())) {
        return token.start();
      }
      depth += nesting(token.group());
      if (depth < 0 || token.group().equals(";")) {
        return token.start();
      }
    }
    return text.length();
  }
}
