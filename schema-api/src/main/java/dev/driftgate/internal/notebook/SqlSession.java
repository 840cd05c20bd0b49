package dev.driftgate.internal.notebook;

import com.google.common.base.Ascii;
import com.google.common.collect.EvictingQueue;
import dev.driftgate.Dialect;
import dev.driftgate.internal.template.Definitions;
import dev.driftgate.internal.unread.SqlScanner;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.LenientTokens;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Collects the statements of one notebook that can be read. It keeps track of what the others may
 * have done to the session, since a statement that depends on that cannot be read either.
 */
final class SqlSession {
  private static final String STRING =
      "(?:'(?:[^'\\\\]++|\\\\.){0,100}+'|\"(?:[^\"\\\\]++|\\\\.){0,100}+\")";
  private static final Pattern WIDGET =
      Pattern.compile("(?is)CREATE WIDGET \\w++ `?(\\w++)`? DEFAULT (" + STRING + ").*");
  private static final Pattern SETTING =
      Pattern.compile("(?im)^\\h*+SET\\h++(\\w++\\.[\\w.]++)\\h*+=\\h*+([^;\\n]*[^;\\s])");
  private static final Pattern QUALIFIED =
      Pattern.compile(
          "[^(]{0,200}? \\. \\S++ \\. |(?i)\\w++ (?:OR REPLACE )?(?:CATALOG |SCHEMA (?:IF (?:NOT )?EXISTS )?\\S++ \\. )");
  private static final Pattern NAMES_DATABASE =
      Pattern.compile("(?i)USE (?:CATALOG |(?:SCHEMA |DATABASE )?\\S++ \\. )");
  private static final Pattern DROP =
      Pattern.compile("(?i)DROP (?:VIEW|TABLE) (?:IF EXISTS )?`?(\\w++)`?(?: ;)?");
  private static final Pattern READS =
      Pattern.compile("(?i)\\b(?:SELECT|FROM|USING|IDENTIFIER)\\b");

  /**
   * A statement with its markers filled, as far as they have values.
   *
   * @param problems why the others are not filled
   */
  record Filled(Source sql, List<Problem> problems) {}

  private final Dialect dialect;
  private final SqlScanner scanner;
  private final Map<String, String> defaults;
  private final Excerpt sql;
  private final List<Problem> problems = new ArrayList<>();

  /** The temporary objects and variables that are not read, each with the values that it lacks. */
  private final Map<String, List<Problem>> unread = new HashMap<>();

  /** The values that the USE statements so far have lacked. */
  private final List<Problem> lackedByUse = new ArrayList<>();

  /** The latest statements that set a variable, by which another may name an object. */
  private final Queue<String> assignments = EvictingQueue.create(100);

  private boolean isSchemaUnknown;

  /** The defaults that statements give to widgets and settings are put in {@code defaults}. */
  SqlSession(Dialect dialect, SqlScanner scanner, Source file, Map<String, String> defaults) {
    this.dialect = dialect;
    this.scanner = scanner;
    this.defaults = defaults;
    sql = new Excerpt(file);
  }

  /** Notes what a step that is not read may do to the session. */
  void passOver(StepNames names) {
    isSchemaUnknown |= names.switchesSchema;
    names.temporary.forEach(name -> unread.put(name, List.of()));
  }

  boolean isHarmless(Source statement) {
    return isHarmless(statement, StepNames.words(statement.text()));
  }

  private boolean isHarmless(Source statement, String words) {
    return WIDGET.matcher(words).matches()
        || words.matches("(?is)(?:DECLARE|REMOVE WIDGET|DROP TEMP\\w*+) (?!.*\\bBEGIN\\b).*")
        || (!Definitions.startWith(words) && scanner.inSql(statement.text()).isEmpty());
  }

  /**
   * Takes the next statement, and says why it is a gap if it is one.
   *
   * @param isOwn false in a notebook that this one runs, of which only the session is kept
   */
  Optional<String> run(Filled statement, CodeStep step, boolean isOwn) {
    StepNames names =
        new StepNames(
            new CodeStep(step.program, step.index, Cell.SQL, statement.sql(), List.of(), null));
    String words = names.sqlWords;
    List<String> needed = unreadIn(words);
    List<Problem> lacking = new ArrayList<>(statement.problems());
    needed.forEach(name -> lacking.addAll(unread.getOrDefault(name, List.of())));
    if (isHarmless(statement.sql(), words)) {
      boolean setsSession = !names.altered.isEmpty();
      boolean isRead =
          lacking.isEmpty()
              && needed.isEmpty()
              && (isOwn || setsSession)
              && (setsSession || !isSchemaUnknown)
              && isValid(statement.sql());
      if (isRead) {
        add(statement.sql());
        noteDefault(statement.sql(), words);
        if (words.matches("(?is)(?:DECLARE|SET) .*")) {
          assignments.add(statement.sql().text());
        }
        unread.keySet().removeAll(names.temporary);
        isSchemaUnknown &= !NAMES_DATABASE.matcher(words).lookingAt();
      } else if (names.switchesSchema && !lacking.isEmpty()) {
        lackedByUse.addAll(lacking);
      } else {
        isSchemaUnknown |= names.switchesSchema;
        names.temporary.forEach(name -> unread.put(name, lacking.stream().distinct().toList()));
      }
      return Optional.empty();
    }
    Matcher drop = DROP.matcher(words);
    if (!isOwn || (drop.matches() && unread.remove(Ascii.toLowerCase(drop.group(1))) != null)) {
      return Optional.empty();
    }
    boolean isDefinition = Definitions.startWith(words);
    boolean isQualified = QUALIFIED.matcher(words).lookingAt();
    if (isDefinition || !isQualified) {
      lacking.addAll(lackedByUse);
    }
    if (isDefinition && !lacking.isEmpty()) {
      problems.addAll(lacking);
      lackedByUse.clear();
    } else if (!lacking.isEmpty()) {
      return Optional.of("holds a statement that needs a variable with no value");
    } else if (!needed.isEmpty()) {
      return Optional.of("holds a statement on a temporary object or a variable that code makes");
    } else if (isSchemaUnknown && !isQualified) {
      return Optional.of("holds a statement whose schema is chosen at run time");
    } else if (!isDefinition && !isValid(statement.sql())) {
      return Optional.of("holds a statement that is not valid SQL");
    } else {
      add(statement.sql());
    }
    return Optional.empty();
  }

  private List<String> unreadIn(String words) {
    if (unread.isEmpty() || !READS.matcher(words).find()) {
      return List.of();
    }
    List<LenientTokens.Word> all = LenientTokens.in(words);
    return IntStream.range(1, all.size())
        .filter(
            i ->
                all.get(i - 1).key().matches("from|join|using|[(,|]")
                    && (i + 1 == all.size() || !all.get(i + 1).text().equals(".")))
        .mapToObj(i -> all.get(i).key())
        .filter(unread::containsKey)
        .toList();
  }

  private void noteDefault(Source statement, String words) {
    Matcher widget = WIDGET.matcher(words);
    Matcher setting = SETTING.matcher(statement.text());
    if (widget.matches()) {
      defaults.put(widget.group(1), Parser.over(dialect.grammar(), widget.group(2)).string());
    } else if (words.regionMatches(true, 0, "SET ", 0, 4) && setting.find()) {
      defaults.put(setting.group(1), setting.group(2));
    }
  }

  /** Whether the statement has no syntax error. */
  boolean isValid(Source statement) {
    Collection<String> before =
        Ascii.toUpperCase(statement.text()).contains("IDENTIFIER") ? assignments : List.of();
    try {
      Interpreter alone = new Interpreter(dialect, dialect.grammar());
      alone.read(Source.of("", String.join("\n;\n", before) + "\n;\n" + statement.text()));
      alone.finish(Location.NONE);
      return true;
    } catch (SchemaException e) {
      return false;
    }
  }

  /** The blank line ends a comment that a backslash would continue. */
  private void add(Source statement) {
    int end = Math.max(0, statement.text().stripTrailing().length() - 1);
    sql.add(statement).add(Source.derived("\n\n;\n", offset -> statement.locate(end)));
  }

  /**
   * The statements that are read.
   *
   * @throws SchemaException with each variable that a definition needs and nothing defines
   */
  Source finish() {
    if (!problems.isEmpty()) {
      Set<String> causes = new HashSet<>();
      throw new SchemaException(
          problems.stream().filter(problem -> causes.add(problem.cause())).toList());
    }
    return sql.build();
  }
}
