package dev.driftgate.sql.shared.secrets;

import static dev.driftgate.sql.shared.secrets.SecretSearch.QUOTES;
import static dev.driftgate.sql.shared.secrets.SecretSearch.SIGN;
import static dev.driftgate.sql.shared.secrets.SecretSearch.SPACES;
import static dev.driftgate.sql.shared.secrets.ValueReader.QUOTE;
import static dev.driftgate.sql.shared.secrets.ValueReader.SPACE;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.sql.shared.secrets.CodeNesting.Bracket;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of a {@link SecretSearch} that goes from a name to the value given under it. */
final class NamedSecrets {
  /** The text between a name and its value: a closing quote, a type, and a sign. */
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?i)(?<closer>(?:"
              + QUOTE
              + ")(?<bracket>[])])?)?+(?<before>"
              + SPACE
              + ")(?::?\\s*+(?:string|str|(?:var)?char|text|binary|bytes|variant|optional\\[str])"
              + "(?:\\(\\d++\\))?\\s*+(?:not null\\s++)?(?=:?=|default\\b))?"
              + "(?<sign>:=|=>|->|[=!]==?|<>|=|:(?!:)|,|(?:default|is)\\b:?)?(?<after>"
              + SPACE
              + ")(?:(?<==\\s?)\\("
              + SPACE
              + "(?=['\"])(?!.[^'\"\\n]{0,200}+.\\s*+,))?");

  /** The text of an XML element, from the end of its name. */
  private static final Pattern ELEMENT =
      Pattern.compile(
          "(?:\\s[^<>]{0,500}+)?>\\s*+(?:<!\\[CDATA\\[)?+([^<\\s'\"`][^<\\n]{0,4000}?)\\s{0,200}+(?:]]>)?</");

  /** Matches the rest of {@code name="password" value="..."}, from the end of the name. */
  private static final Pattern VALUE_FIELD =
      Pattern.compile(
          "(?i)(?:</\\w++>|"
              + QUOTE
              + ")?+,?+"
              + SPACE
              + "(?:<|"
              + QUOTE
              + ")?+value(?:(?=>)|(?:"
              + QUOTE
              + ")?+ ?[:=] ?)");

  /** Matches the rest of a label such as {@code password for the loader: value}. */
  private static final Pattern REST_OF_LABEL = Pattern.compile("(?: \\w{1,30}+){1,5}?(?::| is) ");

  private static final ImmutableSet<String> STARTS_CONDITION =
      ImmutableSet.of("where", "and", "or", "when", "on", "if", "iff", "not", "having", "check");

  private static final ImmutableSet<String> OPTION_LISTS =
      ImmutableSet.of("options", "tblproperties", "dbproperties", "properties", "encryption");

  private final SecretSearch search;
  private final String text;
  private final TextKind kind;
  private final CodeNesting nesting;
  private final Supplier<Boolean> mayHoldGenerated;
  private final Supplier<Boolean> hasEnvironment;

  /** A text repeats its names, and judging one takes several patterns. */
  private final Map<String, ValueEvidence> ofOptions = new HashMap<>();

  private final Map<String, ValueEvidence> ofOthers = new HashMap<>();

  NamedSecrets(SecretSearch search) {
    this.search = search;
    text = search.text;
    mayHoldGenerated = Suppliers.memoize(() -> SecretValues.mayHoldGenerated(search.text));
    hasEnvironment = Suppliers.memoize(() -> search.text.contains(" env:"));
    kind = search.kind;
    nesting = search.nesting;
  }

  /** What a value under this name must look like, by the name or by how the text uses it. */
  ValueEvidence evidence(String name, boolean option) {
    String lower = name.toLowerCase(Locale.ROOT);
    ValueEvidence used = search.ofVariable(lower);
    if (used == null && !SecretNames.hasStem(name)) {
      return ValueEvidence.NONE;
    }
    // Many column names end in "key". Skip them unless the text has a value that looks generated.
    boolean ruledOut =
        kind != TextKind.MESSAGE && SecretNames.isPlainKey(lower) && !mayHoldGenerated.get();
    ValueEvidence named =
        ruledOut
            ? ValueEvidence.NONE
            : (option ? ofOptions : ofOthers)
                .computeIfAbsent(name, any -> SecretNames.evidence(name, option));
    return used == null ? named : used == ValueEvidence.GENERATED ? used : named.atMost(used);
  }

  /** Records the value that is given under this word, if the word names a credential. */
  void read(String word, String lower, int start, int end) {
    Bracket bracket = nesting.bracket();
    if (lower.equals("bearer")
        || lower.equals("basic")
        || search.previous.endsWith("authorization")) {
      scheme(word, end);
    }
    ValueEvidence evidence =
        search.tagging || bracket.function.equals("tag") || bracket.function.equals("tags")
            ? ObjectSecrets.ofValue(word)
            : evidence(word, search.options || OPTION_LISTS.contains(bracket.function));
    if (evidence != ValueEvidence.NONE
        && lower.endsWith("key")
        && search.isVault()
        && search.charAt(end) != '=') {
      // In a vault call, this variable holds the name of a stored secret.
      search.variables.put(lower, ValueEvidence.GENERATED);
    } else if (kind == TextKind.MESSAGE && SecretNames.isSecretProperty(word)) {
      evidence =
          search.match(SIGN, end).filter(sign -> sign.group().endsWith("=")).isPresent()
              ? ValueEvidence.ANY
              : evidence;
    }
    boolean listed =
        bracket.function.equals("credentials") || bracket.function.equals("credential");
    if (lower.equals("by") && search.previous.equals("identified")) {
      search.value(
          search.skip(SPACES, end), "PASSWORD", ValueEvidence.ANY, ValueEvidence.IRREGULAR, false);
    } else if ("?&".indexOf(search.charAt(start - 1)) >= 0 && SecretNames.isUrlKey(lower)) {
      readAssignment(word, start, end, ValueEvidence.GENERATED);
    } else if (listed && search.match(SIGN, end).isPresent()) {
      readAssignment(word, start, end, SecretNames.amongCredentials(word));
    } else if (evidence != ValueEvidence.NONE) {
      if (nesting.isOfBracket() || "\"`".indexOf(search.charAt(start - 1)) >= 0) {
        noteItem(word);
      }
      if (search.previous.equals("as") && bracket.selecting) {
        search.aliases.put(
            search.skip(SPACES, bracket.itemStart), new SecretSlot(word, ofData(evidence), false));
      }
      readAssignment(word, start, end, evidence);
      markup(word, start, end, evidence);
      if ((kind.prose || nesting.inComment()) && evidence.compareTo(ValueEvidence.IRREGULAR) <= 0) {
        search
            .match(REST_OF_LABEL, end)
            .ifPresent(
                label ->
                    search.value(
                        label.end(),
                        word,
                        ValueEvidence.GENERATED,
                        ValueEvidence.GENERATED,
                        false));
      }
    }
  }

  /**
   * Records the value in {@code Bearer value}, or after another scheme in an Authorization header.
   */
  private void scheme(String word, int end) {
    boolean known = word.matches("(?i)bearer|basic|token|api-?key");
    if (search.charAt(end) == ' ') {
      ValueEvidence evidence =
          known && search.previous.endsWith("authorization")
              ? ValueEvidence.LONG
              : word.equalsIgnoreCase("bearer") ? ValueEvidence.IRREGULAR : ValueEvidence.GENERATED;
      search.value(end + 1, word, evidence, evidence, known);
    }
  }

  /**
   * Records the position of a column or parameter that is named like a credential, since values
   * reach it by position.
   */
  private void noteItem(String name) {
    Bracket bracket = nesting.bracket();
    ValueEvidence evidence =
        bracket.outer == null ? ValueEvidence.NONE : SecretNames.evidence(name, false);
    if (evidence.compareTo(ValueEvidence.GENERATED) <= 0) {
      bracket.names.putIfAbsent(bracket.item, new SecretSlot(name, evidence, true));
    }
  }

  /** Records an XML element's text, or the value in the field after the one that holds its name. */
  private void markup(String name, int start, int end, ValueEvidence named) {
    Optional<Matcher> field = search.match(VALUE_FIELD, end);
    ValueEvidence evidence = field.isPresent() ? named.atLeast(ValueEvidence.IRREGULAR) : named;
    int at = field.map(Matcher::end).orElse(end);
    boolean tag =
        search.charAt(start - 1) == '<'
            || (search.charAt(start - 1) == ':'
                && search.charAt(search.previousEnd - search.previous.length() - 1) == '<');
    if (field.isPresent() ? search.charAt(at) == '>' : tag) {
      search
          .match(ELEMENT, at)
          .ifPresent(value -> search.add(value.start(1), value.end(1), name, evidence));
    } else if (field.isPresent()) {
      search.value(at, name, evidence, evidence, false);
    }
  }

  /**
   * Raises the evidence for a compared or selected value, which is more often data than a
   * credential. Under a name such as {@code key}, it always counts as data.
   */
  private static ValueEvidence ofData(ValueEvidence evidence) {
    return evidence.atLeast(
        evidence == ValueEvidence.GENERATED ? ValueEvidence.PLACEHOLDER : ValueEvidence.IRREGULAR);
  }

  /**
   * Reads from a name to its value. The sign between them decides how much evidence the value
   * needs.
   */
  private void readAssignment(String name, int start, int end, ValueEvidence byName) {
    Matcher assignment = search.match(ASSIGNMENT, end).orElseThrow();
    boolean closed = assignment.group("closer") != null;
    String sign = Optional.ofNullable(assignment.group("sign")).orElse("").toLowerCase(Locale.ROOT);
    int at = assignment.end();
    char before = search.charAt(start - 1);
    boolean flag = text.startsWith("--", start - 2) && QUOTES.matches(search.charAt(start - 3));
    // The name may only be the last word of a string.
    boolean endsString = closed && !QUOTES.matches(before) && !flag;
    ValueEvidence named = endsString ? byName.atLeast(ValueEvidence.GENERATED) : byName;
    if ((closed || named != ValueEvidence.ANY) && search.isVault()) {
      return;
    }
    ValueEvidence inText =
        named.atLeast(search.isProse() ? ValueEvidence.IRREGULAR : ValueEvidence.GENERATED);
    switch (sign) {
      case "=", ":=", "=>", "->", "default" -> {
        boolean compared =
            ")".equals(assignment.group("bracket"))
                || (STARTS_CONDITION.contains(search.previous)
                    && !kind.prose
                    && start - search.previousEnd < 4);
        ValueEvidence evidence = compared ? ofData(named) : named;
        ValueEvidence bare =
            closed || compared || !sign.equals("=")
                ? inText.atLeast(evidence)
                : bareAssigned(name, start, at, at == end + 1, named);
        search.value(at, name, evidence, bare, !compared);
        if (!compared && !(search.options && sign.equals("="))) {
          startExpression(at, name, named, closed);
        }
      }
      case ":" -> {
        boolean choice =
            closed && (search.charAt(start - 2) == '?' || search.charAt(start - 3) == '?');
        if (!choice && (closed || !assignment.group("after").contains("\n"))) {
          ValueEvidence onLine =
              isEnvironmentVariable(name) ? named : named.atLeast(ValueEvidence.IRREGULAR);
          search.value(at, name, named, startsLine(start) ? onLine : inText, true);
          startExpression(at, name, named, closed);
        }
      }
      case "," -> {
        if (closed && assignment.group("bracket") == null) {
          ValueEvidence evidence =
              flag ? named : named.atLeast(SecretNames.ofPair(nesting.bracket().function));
          search.value(at, name, evidence, ValueEvidence.PLACEHOLDER, evidence == named);
          if (evidence == named) {
            startExpression(at, name, named, true);
          }
        }
      }
      case "" -> {
        if (at > (closed ? assignment.end("closer") : end)
            && !assignment.group("before").contains("\n")) {
          boolean listed = OPTION_LISTS.contains(nesting.bracket().function);
          ValueEvidence bare = before == '-' ? inText : named.atLeast(ValueEvidence.GENERATED);
          search.value(
              at,
              name,
              named,
              search.isProse() || listed ? bare : ValueEvidence.PLACEHOLDER,
              listed);
        }
      }
      case "is", "is:" ->
          search.value(at, name, named.atLeast(ValueEvidence.IRREGULAR), inText, false);
      default -> search.value(at, name, ofData(named), ValueEvidence.NONE, false);
    }
  }

  private void startExpression(int at, String name, ValueEvidence named, boolean quotedName) {
    if (quotedName ? !kind.prose : !search.isProse()) {
      search.starts.put(at, new SecretSlot(name, named, true));
    }
  }

  /** In the YAML of a container, even a plain word is the value of a variable. */
  private boolean isEnvironmentVariable(String name) {
    return hasEnvironment.get() && name.equals(name.toUpperCase(Locale.ROOT));
  }

  private boolean startsLine(int start) {
    int at = start - 1;
    while (search.charAt(at) == ' ' || search.charAt(at) == '-') {
      at--;
    }
    return at < 0 || search.charAt(at) == '\n';
  }

  /** What a bare value after an equals sign must look like. It may be a variable or an object. */
  private ValueEvidence bareAssigned(
      String name, int start, int at, boolean tight, ValueEvidence named) {
    if (!search.isProse() && !(tight && ";?&".indexOf(search.charAt(start - 1)) >= 0)) {
      return (search.options || search.literals.isOption(at)) && named == ValueEvidence.ANY
          ? named
          : named.atLeast(inCode(name, start, tight));
    }
    boolean code =
        search.previous.equals("set")
            || search.charAt(start - 1) == '('
            || text.startsWith(", ", start - 2);
    return (tight && !code) || (kind.prose && kind.options)
        ? named
        : named.atLeast(ValueEvidence.IRREGULAR);
  }

  private ValueEvidence inCode(String name, int start, boolean tight) {
    if (search.options && name.contains(".")) {
      return ValueEvidence.LONG;
    }
    // A string of several lines may be a configuration file, with one setting on each line.
    return tight && startsLine(start) ? ValueEvidence.IRREGULAR : ValueEvidence.GENERATED;
  }
}
