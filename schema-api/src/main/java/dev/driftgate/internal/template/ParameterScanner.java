package dev.driftgate.internal.template;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.internal.template.SqlContext.Region;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Lexicon.Feature;
import dev.driftgate.sql.Source;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the parameters that have no delimiters of their own: {@code :name}, {@code $name}, {@code
 * &name} and <code>{name}</code>. SQL has other uses for those signs, so each counts only in
 * certain places.
 */
final class ParameterScanner {
  private static final Pattern SIGNED = Pattern.compile(".([\\p{L}_][\\p{L}\\w]*+)");
  private static final Pattern BRACED = Pattern.compile("\\{([\\p{L}_][\\p{L}\\w]*+)}");
  private static final Pattern SET = Pattern.compile("(?i)\\bSET\\s*+(?:\\([\\w\\s,]*+|\\w++)");

  /** What a value can follow. After anything else, a colon starts a path or a field's type. */
  private static final ImmutableSet<String> BEFORE_VALUE =
      ImmutableSet.copyOf(
          Splitter.on(' ')
              .split(
                  "( [ , = < > | + - * / % SELECT WHERE HAVING AND OR NOT CASE WHEN THEN ELSE ON BY IS AS OF LIKE ILIKE RLIKE"
                      + " BETWEEN LIMIT OFFSET DEFAULT COMMENT LOCATION CATALOG FROM RETURN USING IMMEDIATE"));

  /** A parameter, and where it ends. */
  record Found(TemplatePiece piece, int end) {}

  private final Source source;
  private final String text;
  private final Lexicon lexicon;
  private final SqlContext sql;
  private final Variables variables;
  private final Syntax syntax;
  private final Supplier<Set<String>> sessionVariables;
  private boolean hasClientVariables;

  ParameterScanner(
      Source source, Lexicon lexicon, SqlContext sql, Variables variables, Syntax syntax) {
    this.source = source;
    this.text = source.text();
    this.lexicon = lexicon;
    this.sql = sql;
    this.variables = variables;
    this.syntax = syntax;
    sessionVariables =
        Suppliers.memoize(
            () ->
                SET.matcher(text)
                    .results()
                    .flatMap(set -> Splitter.onPattern("\\W++").splitToStream(set.group()))
                    .map(Ascii::toUpperCase)
                    .collect(toImmutableSet()));
  }

  /** False only if the sign at {@code at} starts no parameter, whatever SQL comes before it. */
  boolean mayStartAt(int at) {
    char sign = text.charAt(at);
    char before = at == 0 ? ' ' : text.charAt(at - 1);
    return before != sign
        && before != '\\'
        && (sign != ':' || lexicon.has(Feature.NAMED_PARAMETERS))
        && marker(at).lookingAt();
  }

  private Matcher marker(int at) {
    return (text.charAt(at) == '{' ? BRACED : SIGNED).matcher(text).region(at, text.length());
  }

  /** The parameter that starts at {@code at}, if one does. */
  Optional<Found> at(int at) {
    Matcher marker = marker(at);
    if (!mayStartAt(at) || !marker.lookingAt()) {
      return Optional.empty();
    }
    char sign = text.charAt(at);
    char before = at == 0 ? ' ' : text.charAt(at - 1);
    String name = marker.group(1);
    boolean defined = variables.findPlaceholder(name).isPresent();
    boolean code = sql.region() == Region.CODE && !sql.inRoutineBody();
    boolean inName = code ? defined || isNeeded() : defined && sql.inQuotedName();
    boolean inString = defined && sql.region() == Region.STRING;
    boolean named = lexicon.has(Feature.NAMED_PARAMETERS);
    boolean client = lexicon.has(Feature.CLIENT_VARIABLES);
    boolean isLiteral = sign == ':' || (sign == '$' && client);
    boolean live =
        switch (sign) {
          case ':' -> named && code && inName && startsValue(before);
          case '{' -> inName && syntax != Syntax.STRING && before != '$' && before != '&';
          case '$' ->
              client
                  ? code
                      && defined
                      && sql.inIdentifier()
                      && !sessionVariables.get().contains(Ascii.toUpperCase(name))
                  : named && (syntax == Syntax.CELL ? inName || inString : code && inName);
          // In a string, an ampersand is as likely to be part of a URL or of prose.
          default ->
              client
                  && (sql.region() == Region.CODE
                      ? defined || (code && isNeeded())
                      : inName || (inString && (hasClientVariables || before == '\'')));
        };
    if (!live) {
      return Optional.empty();
    }
    hasClientVariables |= sign == '&';
    return Optional.of(
        new Found(
            isLiteral && defined
                ? literal(name, at)
                : new TemplatePiece(TemplatePiece.Type.PLACEHOLDER, name, source, at),
            marker.end()));
  }

  /**
   * The literal that a job's <code>{{name}}</code> stands for within {@code IDENTIFIER(...)}, where
   * bare text would be no name.
   */
  Optional<TemplatePiece> jobParameter(String name, int at) {
    return variables
        .find(name)
        .filter(
            value ->
                lexicon.has(Feature.NAMED_PARAMETERS)
                    && sql.region() == Region.CODE
                    && sql.inIdentifier())
        .filter(value -> !value.toString().startsWith("'"))
        .map(value -> literal(name, at));
  }

  private TemplatePiece literal(String name, int at) {
    return new TemplatePiece(
        TemplatePiece.Type.LITERAL,
        lexicon.literal(variables.text(name, source.locate(at))),
        source,
        at);
  }

  private boolean startsValue(char before) {
    String last = sql.lastToken();
    return sql.inIdentifier() || (BEFORE_VALUE.contains(last) && !Character.isLetter(before));
  }

  /** Whether a parameter here must have a value. One in a query may be left to whoever runs it. */
  private boolean isNeeded() {
    String opening = sql.opening() + " ";
    return syntax != Syntax.FILE || Definitions.startWith(opening) || opening.startsWith("USE ");
  }
}
