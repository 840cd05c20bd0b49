package dev.driftgate.sql.shared.secrets;

import com.google.common.base.Suppliers;
import dev.driftgate.model.Location;
import dev.driftgate.model.shared.MaskedValue;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.shared.secrets.SecretFinder.Found;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Replaces the credentials of one object or statement by placeholders, each value by its own. Not
 * thread-safe.
 */
final class SecretMasker {
  private final Lexicon lexicon;
  private final Supplier<String> owner;
  private final Supplier<Set<String>> taken;
  private final Map<List<String>, String> given = new HashMap<>();
  private final Map<String, Integer> counts = new HashMap<>();

  /**
   * The masked values, by placeholder. A credential in a SQL comment has a placeholder too, though
   * no text holds it.
   */
  final Map<String, MaskedValue> values = new LinkedHashMap<>();

  /** The values that are distinctive enough to be masked wherever they occur, each with its key. */
  final Map<String, String> distinctive = new LinkedHashMap<>();

  /** The positions of the credentials that {@link #sql} removed. */
  final List<Found> removed = new ArrayList<>();

  /**
   * Creates a masker for one object or statement.
   *
   * @param owner the prefix of each placeholder's name, so that two objects' passwords are two
   *     secrets
   * @param taken the placeholders that the owner has already
   */
  SecretMasker(Lexicon lexicon, Supplier<String> owner, Supplier<Collection<String>> taken) {
    this.lexicon = lexicon;
    this.owner = owner;
    this.taken = Suppliers.memoize(() -> new HashSet<>(taken.get()));
  }

  static String replace(String text, List<Found> places, Function<Found, String> replacement) {
    if (places.isEmpty()) {
      return text;
    }
    StringBuilder edited = new StringBuilder();
    int from = 0;
    for (Found place : places) {
      edited.append(text, from, place.start()).append(replacement.apply(place));
      from = place.end();
    }
    return edited.append(text, from, text.length()).toString();
  }

  /** The placeholder for a whole value. */
  String placeholder(String key, String value) {
    if (SecretValues.isPlaceholder(value)) {
      return value;
    }
    String placeholder =
        SecretPlaceholders.isOne(key)
            ? key
            : given.computeIfAbsent(List.of(key, value), unused -> unusedName(key));
    if (KnownSecrets.isDistinctive(value)) {
      distinctive.putIfAbsent(value, key);
    }
    if (!SecretValues.isConcealed(value)) {
      values.put(placeholder, MaskedValue.of(value));
    }
    return placeholder;
  }

  private String unusedName(String key) {
    while (true) {
      int count = counts.merge(key, 1, Integer::sum);
      int ending = key.length() - SecretFinder.SHAPED.length();
      // The CREDENTIAL suffix must stay last, even if the rest of the name is adjusted.
      String placeholder =
          key.endsWith(SecretFinder.SHAPED)
              ? SecretPlaceholders.named(
                      owner.get() + (ending == 0 ? "" : "_" + key.substring(0, ending)))
                  .replace("}", "_" + numbered(SecretFinder.SHAPED, count) + "}")
              : SecretPlaceholders.named(owner.get() + "_" + numbered(key, count));
      if (taken.get().add(placeholder)) {
        return placeholder;
      }
    }
  }

  private static String numbered(String key, int count) {
    return count == 1 ? key : key + "_" + count;
  }

  /**
   * Masks a body, or text that is no code. {@code naming} gives the key for a placeholder's name.
   */
  String text(
      String text,
      TextKind kind,
      TextLanguage syntax,
      KnownSecrets known,
      Function<Found, String> naming) {
    List<Found> places = SecretFinder.places(text, kind, syntax, known);
    return replace(
        text,
        kind.options ? places : recognisable(text, kind, syntax, places, false),
        place ->
            placeholder(
                place.isRecognisedAnywhere() ? place.key() : naming.apply(place), place.in(text)));
  }

  /**
   * Masks SQL so that it is still SQL. A credential in a comment becomes {@code ***}, since nothing
   * needs it there.
   *
   * @param lead what stands before it in its statement, such as {@code CREDENTIALS = }
   * @param more further places to mask
   */
  String sql(String lead, String sql, TextKind kind, KnownSecrets known, List<Found> more) {
    List<Found> places = new ArrayList<>(more);
    for (Found place : SecretFinder.places(lead + sql, kind, TextLanguage.sql(lexicon), known)) {
      if (place.start() >= lead.length()) {
        places.add(place.movedBy(-lead.length()));
      }
    }
    if (places.isEmpty()) {
      return sql;
    }
    Cursor tokens = Cursor.over(lexicon, sql, Location.NONE);
    StringBuilder edited = new StringBuilder();
    int done = 0;
    places = SecretFinder.merged(places);
    if (kind == TextKind.CODE && lead.isEmpty()) {
      places = recognisable(sql, kind, TextLanguage.sql(lexicon), places, true);
    }
    for (Found place : places) {
      while (!tokens.atEnd() && tokens.peek().end() <= place.start()) {
        tokens.next();
      }
      Found replaced = withQuotes(sql, place, tokens.peek());
      String replacement = replacement(sql, place, tokens.peek());
      edited
          .append(sql, done, replaced.start())
          .append(replaced.equals(place) ? replacement : "'" + replacement + "'");
      done = replaced.end();
    }
    return edited.append(sql, done, sql.length()).toString();
  }

  /**
   * The places, with keys that let {@link CodePlaceholders} recognise each placeholder from the
   * masked text alone.
   *
   * @param blanksComments whether a credential in a comment gets no placeholder
   */
  private static List<Found> recognisable(
      String text, TextKind kind, TextLanguage syntax, List<Found> places, boolean blanksComments) {
    if (places.isEmpty()) {
      return places;
    }
    Map<List<String>, String> trials = new HashMap<>();
    Function<Found, String> trial =
        place ->
            blanksComments && place.within() == LiteralRanges.Sort.COMMENT
                ? "***"
                : trials.computeIfAbsent(
                    List.of(place.key(), place.in(text)),
                    unused ->
                        SecretPlaceholders.named(
                            "trial "
                                + trials.size()
                                + (place.isRecognisedAnywhere() ? " " + SecretFinder.SHAPED : "")));
    String masked = replace(text, places, trial);
    Set<String> seen = new HashSet<>();
    SecretFinder.places(masked, kind, syntax, KnownSecrets.NONE)
        .forEach(place -> seen.add(place.in(masked)));
    return places.stream().map(trial).filter(SecretPlaceholders::isOne).allMatch(seen::contains)
        ? places
        : places.stream().map(Found::recognisedAnywhere).toList();
  }

  /**
   * Widens a place that fills a whole string to include its quotes, so that they become plain ones.
   * Not if another string touches it, since the two might then join.
   */
  private static Found withQuotes(String sql, Found place, Token token) {
    return token.type() == Token.Type.STRING
            && place.start() == SqlLexing.startOf(sql, token)
            && place.end() == SqlLexing.endOf(sql, token)
            && !sql.startsWith("'", token.start() - 1)
            && !sql.startsWith("'", token.end())
        ? place.at(token.start(), token.end())
        : place;
  }

  /** What to write for a place that lies in this token, or in a comment before it. */
  private String replacement(String sql, Found place, Token token) {
    String written = place.in(sql);
    if (SecretValues.isPlaceholder(written)) {
      // A reader that rewrites a string escapes the placeholder in it, so undo that.
      return written.replace("\\u007B", "{");
    }
    if (SecretValues.isLiteral(written)) {
      removed.add(place);
    }
    return switch (place.within()) {
      case STRING ->
          placeholder(
              place.key(), SqlLexing.decoded(lexicon, sql, token, place.start(), place.end()));
      case SETTING -> placeholder(place.key(), written);
      // Only a string can hold a placeholder there.
      case OPTION ->
          "'"
              + placeholder(place.key(), place.end() == token.end() ? token.value() : written)
              + (sql.startsWith("'", place.end()) ? "' " : "'");
      case COMMENT -> {
        placeholder("COMMENT", written);
        // Next to a slash, the stars would open or close a comment.
        yield (sql.startsWith("/", place.start() - 1) ? " ***" : "***")
            + (sql.startsWith("/", place.end()) ? " " : "");
      }
    };
  }
}
