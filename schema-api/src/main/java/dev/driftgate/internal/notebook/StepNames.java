package dev.driftgate.internal.notebook;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.shared.WordParts;
import dev.driftgate.sql.LenientTokens;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that one step sets and uses. Beside Python's own, a name may be {@code .x} for any
 * object's attribute, or {@code sql:x} for a widget, variable or temporary object of the session.
 */
final class StepNames {
  /** The objects that so much code calls that a call does not count as altering them. */
  private static final ImmutableSet<String> SHARED =
      ImmutableSet.of("self", "spark", "session", "dbutils");

  private static final ImmutableSet<String> EXITS =
      ImmutableSet.of("return", "raise", "break", "continue");

  /** Stands for the session's current schema and settings. */
  static final String SESSION = "<session>";

  /** Stands for whether the notebook or function goes on. */
  static final String EXIT = "<exit>";

  static final String IN_SQL = "sql:";

  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\w]*+");
  private static final Pattern FIELD = Pattern.compile("\\{[^{}]*+");
  private static final Pattern DECLARED =
      Pattern.compile(
          "(?i)\\b(?:TEMP(?:ORARY)?\\s++(?:(?:STREAMING|LIVE)\\s++){0,2}+\\w++(?:\\s++IF\\s++NOT\\s++EXISTS)?|WIDGET\\s++\\w++"
              + "|(?:DECLARE(?:\\s++OR\\s++REPLACE)?|^SET)(?:\\s++VAR(?:IABLE)?\\b)?)\\s++[`\"]?+(\\w++)");
  private static final WordParts DECLARING =
      new WordParts(List.of("TEMP", "WIDGET", "DECLARE", "SET"));
  private static final Pattern SETS_SESSION =
      Pattern.compile(
          "(?i)(?:USE|SET\\s++[\\w`]++\\s*+\\.|SET\\s++CATALOG|ALTER\\s++SESSION)(?:\\b|\\s)");
  private static final Pattern SWITCHES =
      Pattern.compile("(?i)USE\\s++(?!(?:ROLE|WAREHOUSE|SECONDARY)\\s)|SET\\s++CATALOG\\s");
  private static final ImmutableSet<String> SWITCHING_CALLS =
      ImmutableSet.of("setCurrentCatalog", "setCurrentDatabase", "use_database", "use_schema");

  private static final Pattern TEMPORARY_CALL =
      Pattern.compile("create\\w*Temp\\w*|registerTempTable|create_\\w*temp_view");
  private static final ImmutableSet<String> ASSIGNS =
      ImmutableSet.of(
          "=", "**=", "//=", "<<=", ">>=", "-=", "+=", "*=", "/=", "%=", "&=", "|=", "^=");

  /** The names that the step binds anew. */
  final Set<String> bound = new LinkedHashSet<>();

  /** The names whose values the step may alter. */
  final Set<String> altered = new LinkedHashSet<>();

  /** The names that are local to the function that the step defines. */
  final Set<String> parameters = new LinkedHashSet<>();

  final Set<String> used = new LinkedHashSet<>();

  /** The temporary objects and SQL variables that the step makes, in lower case. */
  final Set<String> temporary = new LinkedHashSet<>();

  /** Whether the step may switch to another database or schema. */
  boolean switchesSchema;

  /** The index at which the assigned expression starts, or 0. */
  int expression;

  /** The {@link #words} of a step in SQL. */
  final String sqlWords;

  private final CodeStep step;

  StepNames(CodeStep step) {
    this.step = step;
    sqlWords = step.is(Cell.SQL) ? words(step.code.text()) : "";
    if (step.is(Cell.SQL)) {
      sql(sqlWords);
      useInSql(step.code.text());
      fields(step.code.text());
      bound.add("_sqldf");
    } else if (step.is(Cell.PYTHON)) {
      python();
    } else if (!step.is(Cell.RUN)) {
      // Only SQL and Python are parsed, so a cell depends on every earlier one in its language.
      useInSql(step.code.text());
      if (step.is("scala") || step.is("r")) {
        used.add("%" + step.language);
        altered.add("%" + step.language);
      }
    }
  }

  /** Whether this names a call that makes a temporary view. */
  static boolean makesTemporary(PythonToken token) {
    return token.isName()
        && token.text().contains("emp")
        && TEMPORARY_CALL.matcher(token.text()).matches();
  }

  /** SQL without its comments and layout. */
  static String words(String sql) {
    return LenientTokens.in(sql).stream().map(LenientTokens.Word::text).collect(joining(" "));
  }

  private void sql(String sql) {
    for (MatchResult declared :
        DECLARING.occurIn(sql)
            ? DECLARED.matcher(sql).results().toList()
            : List.<MatchResult>of()) {
      String name = Ascii.toLowerCase(declared.group(1));
      altered.add(IN_SQL + name);
      if (!Ascii.toUpperCase(declared.group()).startsWith("WIDGET")) {
        temporary.add(name);
      }
    }
    if (SETS_SESSION.matcher(sql).lookingAt()) {
      altered.add(SESSION);
    }
    switchesSchema |= SWITCHES.matcher(sql).lookingAt();
  }

  private void useInSql(String text) {
    Matcher word = WORD.matcher(Ascii.toLowerCase(text));
    while (word.find()) {
      used.add(IN_SQL + word.group());
    }
  }

  private void fields(String text) {
    FIELD
        .matcher(text)
        .results()
        .forEach(
            field ->
                WORD.matcher(field.group())
                    .results()
                    .forEach(
                        word -> {
                          used.add(word.group());
                          used.add("." + word.group());
                        }));
  }

  private void python() {
    if (step.isImport()) {
      boolean whole = step.has(0, "import") && !step.has(step.tokens.size() - 2, "as");
      bound.add(step.token(whole ? 1 : step.tokens.size() - 1).text());
      return;
    }
    targets();
    int depth = 0;
    for (int i = 0; i < step.tokens.size(); i++) {
      PythonToken token = step.token(i);
      depth += token.nesting();
      if (token.isString()) {
        string(i);
      } else if (token.isName() && step.has(i - 1, ".")) {
        attribute(i, depth);
      } else if (token.isName()) {
        name(i, depth);
      } else if (token.text().length() > 2) {
        WORD.matcher(token.text()).results().forEach(word -> used.add(word.group()));
      }
    }
    if (EXITS.contains(step.keyword())
        || step.tokens.stream().anyMatch(token -> token.is("exit"))) {
      altered.add(EXIT);
    } else if (step.isDefinition()) {
      bound.add(step.definedName());
    }
    if (step.scope != null && step.scope.keyword().equals("class")) {
      bound.forEach(name -> altered.add("." + name));
    }
    if (step.isInert()) {
      altered.removeIf(name -> !name.startsWith(IN_SQL) && !name.equals(SESSION));
    }
  }

  /** Finds where the targets of an assignment or a loop end. */
  private void targets() {
    boolean isLoop = step.keyword().equals("for");
    int depth = 0;
    for (int i = 0; i < step.tokens.size() && !step.isDefinition() && !step.has(i, "lambda"); i++) {
      depth += step.token(i).nesting();
      if (depth == 0
          && (isLoop
              ? step.has(i, "in") && expression == 0
              : ASSIGNS.contains(step.token(i).text()))) {
        expression = i + 1;
      }
    }
  }

  private void name(int at, int depth) {
    String name = step.token(at).text();
    boolean whole = !step.has(at + 1, ".") && !step.has(at + 1, "[");
    boolean isTarget =
        at < expression - 1
            && !step.has(at - 1, ":")
            && (depth == 0 || step.token(0).nesting() > 0 || step.keyword().equals("for"));
    if ((isTarget && whole) || step.has(at - 1, "as") || step.has(at + 1, ":=")) {
      bound.add(name);
      if (!isTarget || step.has(expression - 1, "=") || step.has(expression - 1, "in")) {
        return;
      }
    } else if (step.keyword().equals("def")
        && depth == 1
        && step.token(at - 1).text().matches("[(,*]")) {
      parameters.add(name);
    } else if (depth > 0 && step.has(at + 1, "=")) {
      return;
    } else if ((isTarget || mayAlter(at, depth)) && !SHARED.contains(name)) {
      altered.add(name);
    }
    if (!step.isDefinition() || !name.equals(step.definedName())) {
      used.add(name);
    }
  }

  /** Whether a call that is made for its effect gets this name, as its receiver or an argument. */
  private boolean mayAlter(int at, int depth) {
    if (expression > 0
        || step.has(step.tokens.size() - 1, ":")
        || step.has(0, "return")
        || step.has(at + 1, "(")) {
      return false;
    }
    boolean isFunction = step.has(1, "(") || step.has(0, "del");
    return at == 0 || (isFunction && depth <= 1 && !step.has(at + 1, "."));
  }

  private void attribute(int at, int depth) {
    String name = step.token(at).text();
    boolean isTarget = at < expression - 1 && depth == 0;
    if (isTarget || (at == 2 && expression == 0 && step.has(0, "self") && step.has(3, "."))) {
      altered.add("." + name);
    }
    used.add("." + name);
    boolean switches = SWITCHING_CALLS.contains(name);
    switchesSchema |= switches;
    if (switches || step.has(at - 2, "conf", ".", "set")) {
      altered.add(SESSION);
    }
    boolean isTemporary = makesTemporary(step.token(at));
    if (isTemporary
        || (step.has(at - 2, "widgets") && name.matches("text|dropdown|combobox|multiselect"))) {
      Optional<String> made =
          PythonStrings.constant(step.token(at + 2), step.code).map(Ascii::toLowerCase);
      altered.add(made.map(IN_SQL::concat).orElse(SESSION));
      made.filter(any -> isTemporary).ifPresent(temporary::add);
    }
  }

  private void string(int at) {
    PythonToken string = step.token(at);
    String text = string.text().substring(string.prefix().length()).replace("\\n", " ");
    useInSql(text);
    if (string.prefix().contains("f")) {
      fields(text);
    }
    if (step.has(at - 2, "sql", "(") || step.has(at - 1, "=")) {
      boolean switched = switchesSchema;
      sql(CharMatcher.anyOf("'\" \t\n").trimLeadingFrom(text));
      switchesSchema = step.has(at - 1, "=") ? switched : switchesSchema;
    }
  }
}
