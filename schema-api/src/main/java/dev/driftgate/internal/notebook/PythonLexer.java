package dev.driftgate.internal.notebook;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits Python code into statements. The header of a block is a statement of its own. It never
 * fails: a string or a bracket that is not closed ends with the code.
 */
final class PythonLexer {
  /** A statement's tokens, and the column that says which block it is in. */
  record Line(int indent, List<PythonToken> tokens) {}

  private static final ImmutableSet<String> BLOCKS =
      ImmutableSet.of(
          "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class",
          "async", "match", "case");
  private static final Pattern PREFIX = Pattern.compile("(?i)[rbuft]{1,2}");
  private static final Pattern SYMBOL =
      Pattern.compile("(?s)(?:\\*\\*|//|<<|>>|[-+*/%&|^<>=!:])=|.");

  private final String text;
  private final Matcher symbol;
  private final List<Line> lines = new ArrayList<>();
  private final List<PythonToken> tokens = new ArrayList<>();
  private int indent;
  private int depth;

  private PythonLexer(String text) {
    this.text = text;
    symbol = SYMBOL.matcher(text);
  }

  static List<Line> lines(String code) {
    return new PythonLexer(code).split();
  }

  private List<Line> split() {
    boolean fresh = true;
    int lineStart = 0;
    for (int at = 0; at < text.length(); ) {
      char c = text.charAt(at);
      if (c == '\n' && depth <= 0) {
        endStatement();
        fresh = true;
        lineStart = ++at;
      } else if (Character.isWhitespace(c) || text.startsWith("\\\n", at)) {
        at += c == '\\' ? 2 : 1;
      } else if (c == '#') {
        at = endOfLine(at);
      } else {
        indent = fresh ? at - lineStart : indent;
        // A notebook takes a line that starts so for a magic or a shell command.
        PythonToken token =
            fresh && (c == '%' || c == '!')
                ? token(PythonToken.Type.SYMBOL, at, endOfLine(at))
                : tokenAt(at);
        fresh = false;
        at = token.end();
        add(token);
      }
    }
    endStatement();
    return lines;
  }

  private void add(PythonToken token) {
    depth += token.nesting();
    if (token.is(";") && depth <= 0) {
      endStatement();
      return;
    }
    tokens.add(token);
    if (token.is(":") && depth <= 0 && BLOCKS.contains(tokens.get(0).text())) {
      endStatement();
      indent++;
    }
  }

  private void endStatement() {
    if (!tokens.isEmpty()) {
      lines.add(new Line(indent, List.copyOf(tokens)));
      tokens.clear();
    }
    depth = 0;
  }

  private PythonToken tokenAt(int start) {
    int end = start;
    while (end < text.length()
        && (Character.isLetterOrDigit(text.charAt(end)) || text.charAt(end) == '_')) {
      end++;
    }
    String word = text.substring(start, end);
    if (isQuote(end) && (word.isEmpty() || PREFIX.matcher(word).matches())) {
      return token(
          PythonToken.Type.STRING, start, endOfString(end, Ascii.toLowerCase(word).contains("f")));
    }
    if (end > start) {
      return new PythonToken(PythonToken.Type.NAME, word, start);
    }
    symbol.region(start, text.length());
    return token(PythonToken.Type.SYMBOL, start, symbol.lookingAt() ? symbol.end() : start + 1);
  }

  private PythonToken token(PythonToken.Type type, int start, int end) {
    return new PythonToken(type, text.substring(start, end), start);
  }

  /** Between an f-string's braces, a quote starts a string of its own. */
  private int endOfString(int open, boolean formatted) {
    String quote = text.substring(open, open + 1);
    quote = text.startsWith(quote.repeat(3), open) ? quote.repeat(3) : quote;
    int braces = 0;
    for (int at = open + quote.length(); at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == ' ' || Character.isLetter(c)) {
        continue;
      }
      int inner = braces > 0 && isQuote(at) && quote.length() == 1 ? closingOnLine(at) : -1;
      if (inner > 0) {
        at = inner;
      } else if (text.startsWith(quote, at)) {
        return at + quote.length();
      } else if (c == '\n' && quote.length() == 1) {
        return at;
      } else if ((c == '\\' && !text.startsWith("{", at + 1))
          || (braces == 0 && text.startsWith("{{", at))) {
        at++;
      } else if (formatted) {
        braces = Math.max(0, braces + (c == '{' ? 1 : c == '}' ? -1 : 0));
      }
    }
    return text.length();
  }

  private int closingOnLine(int open) {
    for (int at = open + 1; at < text.length() && text.charAt(at) != '\n'; at++) {
      if (text.charAt(at) == text.charAt(open)) {
        return at;
      }
    }
    return -1;
  }

  private boolean isQuote(int at) {
    return text.startsWith("'", at) || text.startsWith("\"", at);
  }

  private int endOfLine(int at) {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end;
  }
}
