package dev.driftgate.sql.shared.secrets;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Table;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.sql.shared.secrets.LiteralRanges.Nested;
import dev.driftgate.sql.shared.secrets.LiteralRanges.Sort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the credentials in text of any language, by their {@linkplain SecretNames name}, their
 * place and their {@linkplain SecretValues shape}. It finds none outside the {@link LiteralRanges}
 * of the text, and takes linear time.
 */
public final class SecretFinder {
  /** The key of a credential that is recognised only by its shape. */
  static final String SHAPED = "CREDENTIAL";

  private static final Pattern SHAPED_NAME =
      Pattern.compile("(?:^|_)" + SHAPED + "(?:_\\d++)?(?:" + SecretPlaceholders.PREVIOUS + ")?$");

  private static final Pattern ARN = Pattern.compile("[\\w:/.+=@*-]*+");
  private static final Pattern URL_USER =
      Pattern.compile(
          "://((?>" + SecretPlaceholders.REGEX + "|[\\w.%+~@${}-]{0,200}+)):(?!\\d++[/?,;])");
  private static final Pattern URL_PASSWORD =
      Pattern.compile("(?:[^\\s'\"`@:]++|:(?!//)|@(?=[^\\s'\"`/@?;,]*+@))++(?=@)");

  /**
   * Patterns that start at a word and capture a credential, each with the evidence that the value
   * needs.
   */
  private static final List<Place> AFTER_WORDS =
      List.of(
          new Place(
              "\\w++://(?<!abfss://|wasbs://)(" + SecretPlaceholders.REGEX + "|[\\w-]++)@",
              "TOKEN",
              ValueEvidence.GENERATED),
          new Place(
              "bot\\d++:(" + SecretPlaceholders.REGEX + "|[\\w-]++)",
              "TOKEN",
              ValueEvidence.GENERATED),
          new Place("thin:\\w++/([^\\s'\"@/]++)@", "PASSWORD", ValueEvidence.ANY),
          new Place("(?<=-)u(?:ser)? [\\w.@-]++:([^\\s'\"\\\\]++)", "PASSWORD", ValueEvidence.ANY),
          new Place(
              "(?:hooks\\.slack\\.com/\\w++|discord(?:app)?\\.com/api/webhooks|[\\w-]++\\.webhook\\.office\\.com/\\w++)"
                  + "/("
                  + SecretPlaceholders.REGEX
                  + "|[\\w/@-]++)",
              "WEBHOOK",
              ValueEvidence.IRREGULAR));

  /** After one of these, {@code password = x} is about columns or variables. */
  private static final ImmutableSet<String> STARTS_CODE =
      ImmutableSet.of(
          "select", "update", "delete", "merge", "return", "returns", "check", "begin", "where");

  static final int SHORTEST_TOKEN = 15;
  private static final int SHORTEST_KEY_ID = 20;

  /** A pass may learn of variables, parameters and aliases, whose values the next one finds. */
  private static final int MOST_PASSES = 3;

  private record Place(Pattern pattern, String key, ValueEvidence evidence) {
    Place(String regex, String key, ValueEvidence evidence) {
      this(Pattern.compile(regex), key, evidence);
    }
  }

  /**
   * A value without its quotes, and the name that it is given under.
   *
   * @param bare whether it follows that name with no quotes of its own
   */
  public record Found(int start, int end, String key, boolean bare, Sort within) {
    public String in(String text) {
      return text.substring(start, end);
    }

    Found at(int from, int to) {
      return new Found(from, to, key, bare, within);
    }

    boolean isRecognisedAnywhere() {
      return key.equals(anywhere(key));
    }

    Found recognisedAnywhere() {
      return new Found(start, end, anywhere(key), bare, within);
    }

    Found movedBy(int offset) {
      return at(start + offset, end + offset);
    }
  }

  private final SecretSearch search;
  private final NamedSecrets names;
  private final SecretExpressions expressions;
  private final String text;
  private final TextKind kind;
  private final CodeNesting nesting;
  private boolean inBody;

  private SecretFinder(SecretSearch search) {
    this.search = search;
    text = search.text;
    kind = search.kind;
    names = new NamedSecrets(search);
    expressions = new SecretExpressions(search, names);
    nesting = search.nesting;
  }

  /** The key under which a placeholder is recognised wherever it stands. */
  static String anywhere(String key) {
    return key.endsWith(SHAPED) || SecretPlaceholders.isOne(key) ? key : key + "_" + SHAPED;
  }

  /** Whether a placeholder's own name shows that it stands for a credential. */
  static boolean isRecognisedAnywhere(String placeholder) {
    return SHAPED_NAME.matcher(placeholder.replaceAll("^.*:|}", "")).find();
  }

  /** The credentials that are written out in text of an unknown language, in order. */
  public static List<Found> literals(String text, TextKind kind) {
    return literals(text, kind, TextLanguage.TEXT, KnownSecrets.NONE);
  }

  private static List<Found> literals(
      String text, TextKind kind, TextLanguage syntax, KnownSecrets known) {
    return places(text, kind, syntax, known).stream()
        .filter(place -> SecretValues.isLiteral(place.in(text)))
        .toList();
  }

  /** The text with {@code ***} for each credential. */
  public static String redact(String text, TextKind kind) {
    return redact(text, kind, TextLanguage.TEXT, KnownSecrets.NONE);
  }

  /** As {@link #redact(String, TextKind)}, for code. */
  public static String redact(String text, TextKind kind, TextLanguage syntax, KnownSecrets known) {
    return SecretMasker.replace(text, literals(text, kind, syntax, known), place -> "***");
  }

  /**
   * The {@link #literals}, and the placeholders and concealed values in credentials' positions. A
   * distinctive value that is a credential in one place is masked in every other.
   */
  static List<Found> places(String text, TextKind kind, TextLanguage syntax, KnownSecrets known) {
    List<Found> places =
        SecretCues.occurIn(text, known) ? search(text, kind, syntax, known) : List.of();
    if (places.isEmpty()) {
      return places;
    }
    Map<String, String> keys = new HashMap<>();
    for (Found place : places) {
      if (KnownSecrets.isDistinctive(place.in(text))) {
        keys.putIfAbsent(place.in(text), place.key());
      }
    }
    Set<Integer> starts = places.stream().map(Found::start).collect(toSet());
    return new KnownValues(keys).in(text).stream().allMatch(each -> starts.contains(each.start()))
        ? places
        : search(text, kind, syntax, known.withKeys(keys));
  }

  static List<Found> search(String text, TextKind kind, TextLanguage syntax, KnownSecrets known) {
    LiteralRanges literals = syntax.literals(text, kind);
    List<Found> places = new ArrayList<>(passes(text, kind, literals, known).found);
    for (KnownValues.Occurrence each : known.values.in(text)) {
      literals
          .confine(each.start(), each.start() + each.value().length(), each.key(), false)
          .stream()
          .filter(place -> place.within() != Sort.OPTION)
          .forEach(places::add);
    }
    for (Nested nested : literals.nested) {
      for (Found place :
          search(
              nested.text(), nested.kind(), nested.syntax(), known.inRoutine(nested.routine()))) {
        int start = nested.offsets().applyAsInt(place.start());
        int end = nested.offsets().applyAsInt(place.end());
        if (end > start) {
          places.add(new Found(start, end, place.key(), place.bare(), Sort.STRING));
        }
      }
    }
    return merged(places);
  }

  /** The places in order, with those that overlap made one. */
  static List<Found> merged(List<Found> places) {
    List<Found> merged = new ArrayList<>();
    for (Found place : places.stream().sorted(Comparator.comparingInt(Found::start)).toList()) {
      int last = merged.size() - 1;
      if (last < 0 || place.start() >= merged.get(last).end()) {
        merged.add(place);
      } else if (place.end() > merged.get(last).end()) {
        merged.set(last, merged.get(last).at(merged.get(last).start(), place.end()));
      }
    }
    return merged;
  }

  private static SecretSearch passes(
      String text, TextKind kind, LiteralRanges literals, KnownSecrets known) {
    SecretSearch search =
        new SecretFinder(new SecretSearch(text, kind, literals, known, null)).run();
    for (int pass = 1; pass < MOST_PASSES && search.hasLearned(); pass++) {
      search = new SecretFinder(new SecretSearch(text, kind, literals, known, search)).run();
    }
    return search;
  }

  private static SecretSearch once(String text, KnownSecrets known) {
    return new SecretFinder(
            new SecretSearch(text, TextKind.CLAUSES, LiteralRanges.all(text), known, null))
        .run();
  }

  /** The variables, in lower case, that stand in a credential's place. */
  static Map<String, ValueEvidence> variables(String text, KnownSecrets known) {
    return once(text, known).variables;
  }

  /** The parameters that take a credential, of the routines that the text declares. */
  static Table<String, Integer, SecretSlot> parameters(String text) {
    return once(text, KnownSecrets.NONE).parameters;
  }

  private SecretSearch run() {
    int passed = 0;
    for (int at = 0; at < text.length(); ) {
      expressions.reach(at);
      if (passed < search.found.size() && at >= search.found.get(passed).start()) {
        at = Math.max(at, search.found.get(passed++).end());
      } else {
        at = isWordPart(at) ? word(at) : symbol(at);
      }
    }
    return search;
  }

  private boolean isWordPart(int at) {
    char c = search.charAt(at);
    return Character.isLetterOrDigit(c) || c == '_';
  }

  private int symbol(int at) {
    char c = text.charAt(at);
    expressions.symbol(at);
    if (c == '(' || c == '[' || c == '{') {
      return expressions.open(at);
    }
    if (c == ',' && nesting.comma()) {
      expressions.item(at + 1);
    } else if (c == ';' && !nesting.inString()) {
      nesting.endList();
      search.tagging = false;
      search.options = kind.options && (kind.prose || !inBody);
    } else if (c == '-' && text.startsWith("-----BEGIN", at)) {
      search.add(at, SecretValues.endOfPrivateKey(text, at), SHAPED, false);
      return at + "-----".length();
    } else if (c == '$') {
      return dollar(at);
    }
    return nesting.step(at);
  }

  private int dollar(int at) {
    Optional<Matcher> placeholder = search.match(SecretValues.PLACEHOLDER, at);
    if (placeholder.isPresent() && SHAPED_NAME.matcher(placeholder.get().group(1)).find()) {
      search.add(at, placeholder.get().end(), SHAPED, false);
    }
    if (search.charAt(at + 1) == '$' && !text.startsWith("{secret:", at + 2) && !kind.prose) {
      inBody = !inBody;
      search.options = kind.options && !inBody;
      return at + 2;
    }
    return placeholder.map(Matcher::end).orElse(at + 1);
  }

  private int word(int start) {
    int end = start;
    while (isWordPart(end) || (".-".indexOf(search.charAt(end)) >= 0 && isWordPart(end + 1))) {
      end++;
    }
    String word = text.substring(start, end);
    String lower = word.toLowerCase(Locale.ROOT);
    if (lower.equals("arn") && search.charAt(end) == ':') {
      return search.skip(ARN, end);
    }
    if (search.charAt(end) == ','
        && nesting.bracket().outer == null
        && search.startsStatement(start)) {
      int after = expressions.tuple(start);
      if (after > start) {
        return after;
      }
    }
    if (start >= search.foundUpTo()) {
      if (word.length() >= SHORTEST_TOKEN) {
        search.add(start, SecretValues.endOfToken(text, start), SHAPED, false);
      }
      if (":/".indexOf(search.charAt(end)) >= 0 || search.charAt(start - 1) == '-') {
        afterWord(start, end);
      }
      names.read(word, lower, start, end);
    }
    expressions.word(word, lower, start, end);
    search.tagging |= lower.equals("tag") && search.previous.equals("set");
    search.options &= kind.prose || search.isQuoted() || !STARTS_CODE.contains(lower);
    search.previous = lower;
    search.previousEnd = end;
    return end;
  }

  private void afterWord(int start, int end) {
    search
        .match(URL_USER, end)
        .ifPresent(
            user -> {
              if (user.group(1).length() >= SHORTEST_KEY_ID
                  || SecretPlaceholders.isOne(user.group(1))) {
                search.add(
                    user.start(1), SecretValues.endOfToken(text, user.start(1)), "key_id", false);
                search.add(user.start(1), user.end(1), "key_id", ValueEvidence.GENERATED);
              }
              int at = user.end();
              search
                  .match(URL_PASSWORD, at)
                  .filter(password -> search.charAt(at) != '{' || password.group().indexOf('}') < 0)
                  .ifPresent(
                      password -> search.add(at, password.end(), "password", ValueEvidence.ANY));
              search.value(at, "password", ValueEvidence.IRREGULAR, ValueEvidence.NONE, true);
            });
    for (Place place : AFTER_WORDS) {
      search
          .match(place.pattern(), start)
          .ifPresent(
              value -> search.add(value.start(1), value.end(1), place.key(), place.evidence()));
    }
  }
}
