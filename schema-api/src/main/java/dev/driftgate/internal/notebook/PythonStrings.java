package dev.driftgate.internal.notebook;

import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.sql.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes Python's string literals. */
final class PythonStrings {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:([0-7]{1,3})|(x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|([\\n\\\\'\"abfnrtv]))");
  private static final Pattern FIELD =
      Pattern.compile("\\{\\s*+([\\p{L}_][\\p{L}\\w]*+)\\s*+(?:!s)?}");

  private PythonStrings() {}

  /**
   * The text of a literal, with a placeholder for each name in an f-string's braces. Empty if the
   * braces hold an expression, or if the literal is not text or not closed.
   */
  static Optional<List<TemplatePiece>> decode(PythonToken literal, Source code) {
    String prefix = literal.prefix();
    String text = code.text();
    int open = literal.start() + prefix.length();
    String quote = text.substring(open, open + 1);
    quote = text.startsWith(quote.repeat(3), open) ? quote.repeat(3) : quote;
    int from = open + quote.length();
    int end = literal.end() - quote.length();
    if (end < from || !literal.text().endsWith(quote) || !prefix.matches("[ruf]*")) {
      return Optional.empty();
    }
    List<TemplatePiece> pieces = new ArrayList<>();
    Excerpt plain = new Excerpt(code);
    for (int at = from; at < end; at++) {
      char c = text.charAt(at);
      if (c == '\\' && !prefix.contains("r")) {
        Matcher escape = ESCAPE.matcher(text).region(at, end);
        if (escape.lookingAt()) {
          plain.copy(from, at).put(unescaped(escape), at);
          from = escape.end();
          at = from - 1;
        } else if (text.startsWith("N{", at + 1)) {
          return Optional.empty();
        }
      } else if ((c == '{' || c == '}') && prefix.contains("f")) {
        Matcher field = FIELD.matcher(text).region(at, end);
        if (text.charAt(at + 1) == c) {
          plain.copy(from, ++at);
        } else if (field.lookingAt()) {
          pieces.add(piece(plain.copy(from, at).build()));
          pieces.add(new TemplatePiece(TemplatePiece.Type.PLACEHOLDER, field.group(1), code, at));
          plain = new Excerpt(code);
          at = field.end() - 1;
        } else {
          return Optional.empty();
        }
        from = at + 1;
      }
    }
    pieces.add(piece(plain.copy(from, end).build()));
    return Optional.of(pieces);
  }

  /** The value of a literal that has no braces to fill. */
  static Optional<String> constant(PythonToken token, Source code) {
    return Optional.of(token)
        .filter(PythonToken::isString)
        .flatMap(literal -> decode(literal, code))
        .filter(pieces -> pieces.size() == 1)
        .map(pieces -> pieces.get(0).text());
  }

  private static TemplatePiece piece(Source text) {
    return new TemplatePiece(TemplatePiece.Type.TEXT, text.text(), text, 0);
  }

  private static String unescaped(Matcher escape) {
    if (escape.group(1) != null) {
      return Character.toString(Integer.parseInt(escape.group(1), 8));
    }
    if (escape.group(2) != null) {
      return Character.toString(Integer.parseInt(escape.group(2).substring(1), 16));
    }
    int letter = "\\'\"abfnrtv".indexOf(escape.group(3));
    return letter < 0 ? "" : "\\'\"\007\b\f\n\r\t\013".substring(letter, letter + 1);
  }
}
