package dev.driftgate.sql;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces secrets by <code>${secret:NAME}</code> before they reach a model. */
public final class Secrets {
  private static final String WORDS =
      "password|passwd|passphrase|pwd|secret|secret[._-]?string|token|credentials?|connection[._-]?string"
          + "|(?:access|account|api|private|master|secret|encryption|sas)[._-]?key(?:[._-]?id)?|aws_key_id";
  private static final Pattern KEY =
      Pattern.compile(
          "(?:" + WORDS + ")$|^fs\\.azure\\.(?:account\\.key|sas|.*secret)\\.|jaas\\.config$",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern EMBEDDED =
      Pattern.compile(
          "((?:"
              + WORDS
              + "|\\bsig|signature)\\s?=\\s?)(\\$\\{secret:\\w+}|\"[^\"]*\"|\\{[^}]*}|[^;&\\s]+)|(://[^/@:\\s]*:)(\\$\\{secret:\\w+}|[^@\\s]+)(?=@)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{secret:\\w+}");

  private Secrets() {}

  /** A property's value with any secret in it masked. */
  public static String mask(String key, String value) {
    if (PLACEHOLDER.matcher(value).matches()) {
      return value;
    }
    if (KEY.matcher(key).find()) {
      return placeholder(key);
    }
    if (value.indexOf('=') < 0 && value.indexOf('@') < 0) {
      return value;
    }
    return EMBEDDED
        .matcher(value)
        .replaceAll(
            match -> {
              int group = match.group(1) != null ? 1 : 3;
              boolean masked = PLACEHOLDER.matcher(match.group(group + 1)).matches();
              return Matcher.quoteReplacement(
                  masked
                      ? match.group()
                      : match.group(group)
                          + placeholder(key + "_" + (group == 1 ? match.group(1) : "password")));
            });
  }

  /** A clause with the secrets among its string literals masked. */
  public static SqlText mask(Grammar grammar, SqlText clause) {
    Cursor tokens = grammar.fragments().cursor(clause);
    if (tokens.at("TAG") || tokens.at("WITH TAG")) {
      return clause;
    }
    List<Fragments.Edit> edits = new ArrayList<>();
    int secretGroupEnd = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.token(i);
      Token key = tokens.token(tokens.token(i - 1).is("=") ? i - 2 : i - 1);
      if (token.is("(") && key.is("CREDENTIALS")) {
        tokens.seek(i);
        tokens.skipTerm();
        secretGroupEnd = tokens.position();
      } else if (token.type() == Token.Type.STRING) {
        boolean whole = i < secretGroupEnd && !PLACEHOLDER.matcher(token.value()).matches();
        String masked = whole ? placeholder(key.value()) : mask(key.value(), token.value());
        if (!masked.equals(token.value())) {
          edits.add(
              new Fragments.Edit(token.start(), token.end(), literal(grammar.lexicon(), masked)));
        }
      }
    }
    return grammar.fragments().edited(clause, edits);
  }

  /** A literal in which the placeholders, and nothing else, keep their meaning. */
  public static String literal(Lexicon lexicon, String masked) {
    return lexicon.literal(masked).replace("$\\u007Bsecret:", "${secret:");
  }

  private static String placeholder(String key) {
    String name =
        CharMatcher.forPredicate(c -> c < 128 && Character.isLetterOrDigit(c))
            .negate()
            .trimAndCollapseFrom(key, '_');
    return "${secret:" + (name.isEmpty() ? "VALUE" : name.toUpperCase(Locale.ROOT)) + "}";
  }

  /** The object with the secrets in its properties, locations and unknown clauses masked. */
  public static SchemaObject mask(Grammar grammar, SchemaObject object) {
    SchemaObject masked = object;
    for (Attribute<?> attribute : object.kind().attributes()) {
      Object value = object.declared(attribute).orElse(null);
      Object hidden = value;
      if (value instanceof Map<?, ?> properties) {
        Map<String, String> entries = new HashMap<>();
        properties.forEach(
            (key, text) -> entries.put((String) key, mask((String) key, (String) text)));
        hidden = entries;
      } else if (value instanceof String text
          && attribute.shape() == Attribute.Shape.TEXT
          && !attribute.isHarmless()) {
        hidden = mask(attribute.name(), text);
      } else if (value instanceof SqlText clause
          && attribute.placement() != Attribute.Placement.BODY) {
        hidden = mask(grammar, clause);
      }
      if (hidden != null && !hidden.equals(value)) {
        masked = masked.toBuilder().setUnchecked(attribute, hidden).build();
      }
    }
    return object.unknownClauses().isEmpty()
        ? masked
        : masked.toBuilder()
            .unknownClauses(
                Lists.transform(object.unknownClauses(), clause -> mask(grammar, clause)))
            .build();
  }
}
