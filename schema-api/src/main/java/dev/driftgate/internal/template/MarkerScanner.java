package dev.driftgate.internal.template;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.internal.template.SqlContext.Region;
import dev.driftgate.internal.template.text.ExpressionTokens;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits one file into text and template markers. In SQL code, anything that looks like a marker is
 * one. In comments and other languages' code, it is a marker only if it names something defined.
 */
final class MarkerScanner {
  private static final String NAME = "(?!secret:)([\\p{L}_][\\p{L}\\w.:-]*)";
  private static final Pattern PLACEHOLDER =
      Pattern.compile("[$&]\\{[ \\t]*" + NAME + "[ \\t]*}|<%[ \\t]*" + NAME + "[ \\t]*%>");
  private static final Pattern TAG =
      Pattern.compile(
          "\\{%[-+]?\\s*(?:(?:if|elif|for|set|macro|call|include|import|from|do|with|filter|block"
              + "|extends)[\\s(]|(?:else|raw|break|continue|end[a-z]+)\\s*[-+]?%})");
  private static final Pattern END_RAW = Pattern.compile("\\{%([-+]?)\\s*endraw\\s*([-+]?)%}");
  private static final Pattern ESCAPE = Pattern.compile("(['\"])[{}%#$&<>]+\\1");
  private static final ImmutableSet<String> BUILT_IN = ImmutableSet.of("env_var", "_snow");

  /** How often over the text may be searched for the ends of markers that have none. */
  private static final long MOST_PASSES = 20;

  private static final int FREE_SEARCH = 1_000_000;

  private final Source source;
  private final String text;
  private final SqlContext sql;
  private final Variables variables;
  private final boolean jinjaOnly;
  private final boolean hasJinja;
  private final ParameterScanner parameters;
  private final Set<String> declared;
  private final List<TemplatePiece> pieces = new ArrayList<>();
  private final Map<String, Integer> lastClosers = new HashMap<>();
  private int textStart;
  private long searchedInVain;

  /**
   * Prepares a scan of one file.
   *
   * @param declared the names that templates have declared; the file's own are added
   */
  MarkerScanner(
      Source source, Lexicon lexicon, Variables variables, Syntax syntax, Set<String> declared) {
    this.source = source;
    this.text = source.text();
    this.sql = new SqlContext(lexicon, text);
    this.variables = variables;
    this.jinjaOnly = syntax == Syntax.JINJA;
    this.hasJinja = syntax != Syntax.STRING;
    this.parameters = new ParameterScanner(source, lexicon, sql, variables, syntax);
    this.declared = declared;
  }

  List<TemplatePiece> scan() {
    // The SQL need be followed only as far as the last marker, and most files have none.
    int last = text.length() - 2;
    while (last >= 0 && !mayStartMarker(last)) {
      last--;
    }
    for (int at = 0; at <= last; ) {
      int end = marker(at);
      if (end > at) {
        sql.passValue();
      }
      at = end > at ? end : sql.advance(at);
    }
    text(text.length(), false);
    return pieces;
  }

  private boolean mayStartMarker(int at) {
    return switch (text.charAt(at)) {
      case '{' -> "{%#".indexOf(text.charAt(at + 1)) >= 0 || parameters.mayStartAt(at);
      case '$', '&' -> text.charAt(at + 1) == '{' || parameters.mayStartAt(at);
      case ':' -> parameters.mayStartAt(at);
      case '<' -> text.charAt(at + 1) == '%';
      default -> false;
    };
  }

  /** Reads the marker at {@code at} and gives its end, or gives {@code at} if there is none. */
  private int marker(int at) {
    char c = text.charAt(at);
    if (c == '{' && hasJinja && at + 1 < text.length()) {
      char next = text.charAt(at + 1);
      if (next == '{' || next == '%' || next == '#') {
        return next == '{' ? expression(at) : next == '%' ? tag(at) : comment(at);
      }
    }
    if (jinjaOnly) {
      return at;
    }
    int end = c == '$' || c == '&' || c == '<' || c == '\\' ? placeholder(at) : at;
    return end == at && (c == ':' || c == '$' || c == '&' || c == '{') ? parameter(at) : end;
  }

  private int parameter(int at) {
    Optional<ParameterScanner.Found> found = parameters.at(at);
    if (found.isEmpty()) {
      return at;
    }
    text(at, false);
    pieces.add(found.get().piece());
    textStart = found.get().end();
    return textStart;
  }

  private int placeholder(int at) {
    boolean escaped = text.charAt(at) == '\\';
    Matcher marker = PLACEHOLDER.matcher(text).region(escaped ? at + 1 : at, text.length());
    if (!marker.lookingAt()) {
      return at;
    }
    String name = marker.group(marker.group(1) != null ? 1 : 2);
    boolean live =
        switch (sql.region()) {
          case CODE -> true;
          // Without its spaces, '<%b%>' is more likely a LIKE pattern.
          case STRING ->
              !marker.group().equals("<%" + name + "%>") || variables.find(name).isPresent();
          case COMMENT -> variables.findPlaceholder(name).isPresent();
          case FOREIGN -> variables.find(name).isPresent();
        };
    if (!live) {
      return at;
    }
    text(at, false);
    if (!escaped) {
      pieces.add(new TemplatePiece(TemplatePiece.Type.PLACEHOLDER, name, source, at));
    }
    textStart = escaped ? at + 1 : marker.end();
    return marker.end();
  }

  private int expression(int at) {
    int close = closing(at, "}}");
    if (close < 0) {
      return unclosed(at, "}}");
    }
    String body = body(at, close);
    if (!jinjaOnly && sql.region() == Region.FOREIGN && text.charAt(at - 1) == '{') {
      // Python's f'{{{x}}}' is a value between braces.
      return at;
    }
    if (sql.region() != Region.CODE && !isExpression(body)) {
      return at;
    }
    pass(
        at,
        close,
        parameters
            .jobParameter(body, at)
            .orElseGet(() -> new TemplatePiece(TemplatePiece.Type.EXPRESSION, body, source, at)));
    return close + 2;
  }

  /** Tells Jinja from doubled braces in JSON, regular expressions and Python's f-strings. */
  private boolean isExpression(String body) {
    if (ESCAPE.matcher(body).matches()) {
      return true;
    }
    List<String> tokens = ExpressionTokens.tokens(body);
    if (ExpressionTokens.split(body, ":").size() > 1
        || ExpressionTokens.split(body, ",").size() > 1
        || body.startsWith("{")) {
      return false;
    }
    if (sql.region() == Region.STRING || (jinjaOnly && sql.region() == Region.FOREIGN)) {
      return jinjaOnly || tokens.stream().anyMatch(ExpressionTokens::isName);
    }
    return Collections.indexOfSubList(tokens, List.of("|", "default")) >= 0
        || IntStream.range(0, tokens.size())
            .filter(i -> i == 0 || !tokens.get(i - 1).equals("."))
            .mapToObj(tokens::get)
            .filter(ExpressionTokens::isName)
            .anyMatch(this::isKnown);
  }

  private boolean isKnown(String name) {
    return variables.find(name).isPresent()
        || declared.contains(name)
        // A call that was commented out must not ask for a value.
        || (BUILT_IN.contains(name) && sql.region() != Region.COMMENT);
  }

  private int tag(int at) {
    if (sql.region() != Region.CODE && !TAG.matcher(text).region(at, text.length()).lookingAt()) {
      return at;
    }
    int close = closing(at, "%}");
    if (close < 0) {
      return unclosed(at, "%}");
    }
    TemplatePiece tag = new TemplatePiece(TemplatePiece.Type.TAG, body(at, close), source, at);
    if (tag.text().equals("raw")) {
      pass(at, close, null);
      return raw(tag, close + 2);
    }
    declare(tag);
    pass(at, close, tag);
    return close + 2;
  }

  private int raw(TemplatePiece tag, int from) {
    Matcher end = END_RAW.matcher(text);
    if (!end.find(from)) {
      throw tag.invalid("this {% raw %} is never closed", "end it with {% endraw %}");
    }
    for (int at = from; at < end.start(); ) {
      at = sql.advance(at);
    }
    pass(end.start(), end.end() - 2, null);
    return end.end();
  }

  private void declare(TemplatePiece tag) {
    String names =
        switch (tag.keyword()) {
          case "set" -> ExpressionTokens.split(tag.arguments(), "=").get(0);
          case "for" -> ExpressionTokens.split(tag.arguments(), "in").get(0) + " loop";
          case "macro" -> tag.arguments() + " caller";
          case "import", "from" -> tag.arguments();
          default -> "";
        };
    declared.addAll(ExpressionTokens.tokens(names));
  }

  private int comment(int at) {
    boolean spaced =
        at + 2 < text.length()
            && (Character.isWhitespace(text.charAt(at + 2)) || text.charAt(at + 2) == '-');
    if (sql.region() != Region.CODE && !jinjaOnly && !spaced) {
      return at;
    }
    int close = comesLater(at, "#}") ? text.indexOf("#}", at + 2) : -1;
    if (close < 0) {
      return unclosed(at, "#}");
    }
    pass(at, close, null);
    return close + 2;
  }

  private boolean comesLater(int at, String closer) {
    return lastClosers.computeIfAbsent(closer, text::lastIndexOf) >= at + 2;
  }

  /** Where {@code closer} ends the marker that opens here, or -1. */
  private int closing(int at, String closer) {
    int end = comesLater(at, closer) ? ExpressionTokens.end(text, at + 2, closer) : at;
    if (text.startsWith(closer, end)) {
      return end;
    }
    searchedInVain += end - at;
    if (searchedInVain > FREE_SEARCH + MOST_PASSES * text.length()) {
      throw new SchemaException(
          Problem.Code.LIMIT_EXCEEDED,
          source.locate(at),
          "too many " + text.substring(at, at + 2) + " are never closed",
          "put this text between {% raw %} and {% endraw %}");
    }
    return -1;
  }

  private int unclosed(int at, String closer) {
    if (sql.region() != Region.CODE) {
      return at;
    }
    throw new SchemaException(
        Problem.Code.INVALID_TEMPLATE,
        source.locate(at),
        "this " + text.substring(at, at + 2) + " is never closed",
        "end it with " + closer + ", and check the brackets and quotes inside");
  }

  private String body(int open, int close) {
    int from = "-+".indexOf(text.charAt(open + 2)) < 0 ? open + 2 : open + 3;
    int to = "-+".indexOf(text.charAt(close - 1)) < 0 ? close : close - 1;
    return text.substring(from, Math.max(from, to)).strip();
  }

  /** Consumes a Jinja marker. A minus sign inside a delimiter trims the white space outside it. */
  private void pass(int open, int close, @Nullable TemplatePiece piece) {
    text(open, text.charAt(open + 2) == '-');
    if (piece != null) {
      pieces.add(piece);
    }
    textStart = close + 2;
    while (text.charAt(close - 1) == '-'
        && textStart < text.length()
        && Character.isWhitespace(text.charAt(textStart))) {
      textStart++;
    }
  }

  private void text(int end, boolean trim) {
    if (textStart < end) {
      String stretch = text.substring(textStart, end);
      pieces.add(
          new TemplatePiece(
              TemplatePiece.Type.TEXT,
              trim ? stretch.stripTrailing() : stretch,
              source,
              textStart));
    }
  }
}
