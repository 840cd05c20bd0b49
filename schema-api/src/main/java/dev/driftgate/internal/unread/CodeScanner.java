package dev.driftgate.internal.unread;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Platform;
import dev.driftgate.model.shared.WordParts;
import dev.driftgate.sql.LenientTokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds, in a program, what may change a schema or lose rows. */
public final class CodeScanner {
  private static final Pattern COMMENT = Pattern.compile("(?m)^\\h*+(?:#|//|-- |/?\\*+\\s).*+");

  /**
   * A call that changes something. It counts only in a program that contains one of the {@code
   * clues}, which tie a common name such as {@code delete} to its library.
   *
   * @param starts every match starts with one of these, and the pattern is tried nowhere else
   */
  private record WritingCall(List<String> clues, List<String> starts, Pattern pattern) {
    WritingCall(String clues, String starts, String pattern) {
      this(words(clues), words(starts), Pattern.compile(pattern));
    }

    /** Functions whose names alone identify them. */
    static WritingCall named(String names) {
      return new WritingCall(names, names, "\\b(?:" + names.replace(' ', '|') + ")(?=\\s*+[({])");
    }
  }

  /** What may stand between two calls of a chain, and the dot. */
  private static final String THEN = "(?:[\\s\\\\]++|#.*+){0,40}+\\.";

  private static final String ARGUMENTS =
      "\\((?:[^()]{1,2000}+|\\((?:[^()]{1,2000}+|\\([^()]{0,2000}+\\)){0,20}+\\)){0,20}+\\)";

  /** A DataFrame's writer, unless its chain of calls shows that it writes no files. */
  private static final String FILE_WRITER =
      "\\.write(?:Stream)?+(?:\\(\\))?+(?="
          + THEN
          + "(?:format|mode|options?|\\w+By|outputMode|trigger|queryName|csv|json|parquet|orc|text|xml|jdbc|save|start)\\(|(?<!\\))\\h*+\\n(?!\\s*+[.)]))"
          + "(?!(?:"
          + THEN
          + "\\w++"
          + ARGUMENTS
          + "){0,20}?"
          + THEN
          + "(?:saveAsTable|save_as_table|insertInto|toTable|table|foreachBatch|format\\([\"'](?:noop|console|memory))\\b)";

  private static final String COLLECTIONS =
      ".catalogs .databases .schemas .tables .views .volumes .grants";

  private static final ImmutableList<WritingCall> CALLS =
      ImmutableList.of(
          // Spark, in Python, Scala, Java and R
          WritingCall.named(
              "saveAsTable toTable to_table createTable createExternalTable spark_write_table"),
          new WritingCall("spark Spark", ".writeTo", "\\.writeTo(?=\\()"),
          new WritingCall(
              ".write insertInto",
              "mode",
              "\\bmode\\s*+[(=]\\s*+(?:[\"'](?i:overwrite)|SaveMode\\.Overwrite)"),
          new WritingCall(
              "insertInto", "insertInto", "\\binsertInto(?=\\([^)\\n]{1,200}?\\b[Tt]rue\\b)"),
          // Declarative pipelines
          new WritingCall(
              "dlt dp. pipelines",
              "@dlt @dp @pipelines dlt. dp. pipelines. from import",
              "@(?:dlt|dp|pipelines)\\.\\w++|\\b(?:dlt|dp|pipelines)\\.(?:create_|apply_changes)\\w*+"
                  + "|\\bfrom (?:dlt|pyspark\\.pipelines) import\\b|\\bimport dlt as\\b"),
          // Delta Lake
          new WritingCall(
              "DeltaTable",
              "DeltaTable .delete .update .merge .vacuum .clone .restoreTo",
              "\\bDeltaTable\\.(?:create|replace|convert)\\w*+|\\.(?:delete|update|updateExpr|merge|vacuum|clone|restoreTo\\w++)(?=\\()"),
          // Snowpark, and the Python connector
          WritingCall.named(
              "save_as_table write_pandas copy_into_table drop_table dropTable create_or_replace_view createOrReplaceView create_or_replace_dynamic_table create_or_alter"),
          new WritingCall(
              "snowpark session.table(",
              ".delete when_matched table( is_permanent",
              "(?:\\.delete|\\bwhen_matched)(?=\\()|\\btable\\([^)\\n]{1,200}+\\)\\s*+\\.update(?=\\()|\\bis_permanent\\s*+=\\s*+True"),
          // A notebook's utilities
          new WritingCall(
              "dbutils", "dbutils.", "\\bdbutils\\.(?:fs\\.(?:rm|mv|put)|notebook\\.run)\\b"),
          new WritingCall(
              "%run %fs /dbfs /Volumes",
              "%run %fs rm",
              "(?<![^\\h\\v]\\h{0,200})%(?:run|fs\\s++(?:rm|mv|cp|put))\\b|\\brm(?=\\h++(?:-\\w++\\h++)*+/(?:dbfs|Volumes)\\b)"),
          // The platforms' own client libraries
          new WritingCall(
              COLLECTIONS,
              COLLECTIONS,
              "\\.(?:catalogs|databases|schemas|tables|views|volumes|grants)(?:\\[[^]\\n]{1,200}+]|\\(\\))?\\.(?:create|delete|drop)(?=\\()"),
          // pandas, SQLAlchemy and R's DBI
          WritingCall.named(
              "to_sql metadata.create_all metadata.drop_all dbWriteTable dbCreateTable dbRemoveTable"),
          // Exports to files
          new WritingCall(".write", ".write", FILE_WRITER),
          WritingCall.named("copy_into_location copyIntoLocation"),
          new WritingCall(
              ".to_ .write_",
              ".to_ .write_",
              "\\.(?:to|write)_(?:csv|json|parquet|orc|excel|delta)(?=\\(\\s*+(?:\\w++\\s*+=\\s*+)?\\w{0,2}[\"'](?:\\w++:/|/dbfs/|/Volumes/))"),
          // Migrations for Flyway, Alembic and Django
          new WritingCall(
              "JavaMigration", "JavaMigration BaseJavaMigration", "\\b(?:Base)?JavaMigration\\b"),
          new WritingCall(
              "alembic", "op.", "op\\.(?:create|drop|add|alter|rename|batch_alter)_\\w++"),
          new WritingCall(
              "migrations.",
              "migrations.",
              "\\bmigrations\\.(?:(?:Create|Delete|Rename)Model|(?:Add|Remove|Alter|Rename)Field|RunSQL)\\b"));

  private static final WordParts CALL_STARTS =
      new WordParts(CALLS.stream().flatMap(call -> call.starts().stream()).distinct().toList());

  /** In a program with one of these, a call such as {@code execute} is taken to send SQL. */
  private static final WordParts CLIENTS =
      new WordParts(
          words(
              "spark snowsql snowpark jdbc odbc java.sql sqlalchemy alembic flyway cursor( cursor.exec cur.exec conn.exec connection.exec session.sql session.exec dbexecute dbsend"));

  /** A call that sends SQL, up to where its first argument's text or name starts. */
  private static final Pattern SENDS =
      Pattern.compile(
          "(?:\\.(?:execute(?:many|script|Update|_string|_stream|_async|_statement)?|exec_driver_sql|prepareStatement)|(?<!def )\\bsql"
              + "|\\bdb(?:Execute|SendStatement|SendQuery|GetQuery)(?=\\())\\((?:(?<=db\\w{1,20}\\()[^,\\n]{1,80}+,)?\\s*+"
              + "(?:(?:query|sql|sqlQuery|sql_text|command|operation|statement)\\s*+=\\s*+)?(?:(?:\\w++\\.)?(?:text|dedent)\\(\\s*+)?(?!\\)|\\w++\\s*+=)");

  private static final WordParts SEND_STARTS =
      new WordParts(words(".exec .prepareStatement sql( dbExecute dbSend dbGetQuery"));

  private static final Pattern VARIABLE = Pattern.compile("(\\w++)\\s*+(?:[,)]|\\.format\\()");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\b(\\w++)\\h*+(?::\\h*+\\w++\\h*+)?(?:=(?!=)|<-|:=)[\\s(]*+");
  private static final Pattern QUOTE = Pattern.compile("[a-zA-Z]{0,2}+(\"\"\"|'''|[\"'`])");

  private static final Pattern ROW_WRITE =
      Pattern.compile(
          "it uses (?:saveAsTable|toTable|writeStream|writeTo|insertInto|mode overwrite|merge|when_matched"
              + "|save_as_table|write_pandas|to_sql),");

  private final SqlScanner sql;
  private final String platform;

  public CodeScanner(Platform platform, SqlScanner sql) {
    this.sql = sql;
    this.platform = platform.name();
  }

  /** Whether a gap in code is about a call that writes rows, as a job does, and about no DDL. */
  public static boolean isRowWrite(Gap gap) {
    return ROW_WRITE.matcher(gap.reason()).lookingAt();
  }

  Optional<DdlEvidence> in(String source) {
    return all(source, false).stream().findFirst();
  }

  /**
   * All that the code shows: its calls, then its statements, then what else it sends.
   *
   * @param inNotebook whether the code runs in a notebook, where a session is at hand
   */
  public List<DdlEvidence> all(String source, boolean inNotebook) {
    String code = blank(COMMENT, source);
    boolean connected =
        inNotebook || CLIENTS.occurIn(source) || Ascii.toLowerCase(source).contains(platform);
    List<DdlEvidence> found = new ArrayList<>(calls(code));
    for (Optional<DdlEvidence> next = sql.inText(code, connected);
        next.isPresent();
        next = sql.inText(code, connected, next.get().offset() + 1)) {
      found.add(next.get());
    }
    if (connected) {
      found.addAll(sent(code));
    }
    return found;
  }

  /** Replaces each match with spaces, so that offsets stay the same. */
  private static String blank(Pattern pattern, String text) {
    return pattern.matcher(text).replaceAll(found -> " ".repeat(found.group().length()));
  }

  private static List<String> words(String text) {
    return Splitter.on(' ').splitToList(text);
  }

  private static int[] offsetsOf(WordParts parts, String code) {
    return IntStream.iterate(
            parts.indexIn(code, 0), at -> at >= 0, at -> parts.indexIn(code, at + 1))
        .toArray();
  }

  /** The matches that start at these offsets. That is many times faster than a search. */
  private static List<MatchResult> matchesAt(int[] offsets, Pattern pattern, String code) {
    Matcher matcher = pattern.matcher(code).useTransparentBounds(true);
    List<MatchResult> matches = new ArrayList<>();
    int end = 0;
    for (int at : offsets) {
      if (at >= end && matcher.region(at, code.length()).lookingAt()) {
        matches.add(matcher.toMatchResult());
        end = matcher.end();
      }
    }
    return matches;
  }

  private static List<DdlEvidence> calls(String code) {
    int[] starts = offsetsOf(CALL_STARTS, code);
    return CALLS.stream()
        .flatMap(
            call ->
                Stream.of(matchesAt(starts, call.pattern(), code))
                    .filter(
                        found -> !found.isEmpty() && call.clues().stream().anyMatch(code::contains))
                    .flatMap(List::stream))
        .map(found -> DdlEvidence.ofCall(name(found.group()), found.end() - 1))
        .toList();
  }

  /** The call's name for a message, without any of the user's arguments. */
  private static String name(String call) {
    String bare = call.replaceAll("\\[.*]|(?<=table)\\(.*\\)", "").replaceAll("[^\\w.@%/]+", " ");
    return CharMatcher.anyOf(" .").trimFrom(bare);
  }

  /**
   * Finds each call that sends SQL, unless the SQL's text is in the program and is known to be
   * harmless.
   */
  private List<DdlEvidence> sent(String code) {
    Supplier<ListMultimap<String, MatchResult>> assignments =
        Suppliers.memoize(
            () ->
                Multimaps.index(
                    ASSIGNMENT.matcher(code).results().iterator(), each -> each.group(1)));
    Map<String, Boolean> harmless = new HashMap<>();
    List<DdlEvidence> found = new ArrayList<>();
    for (MatchResult send : matchesAt(offsetsOf(SEND_STARTS, code), SENDS, code)) {
      Matcher variable = VARIABLE.matcher(code).region(send.end(), code.length());
      if (variable.lookingAt()
          ? !harmless.computeIfAbsent(
              variable.group(1), name -> areHarmless(code, assignments.get().get(name)))
          : !isHarmlessText(code, send.end())) {
        found.add(DdlEvidence.ofSend(send.start()));
      }
    }
    return found;
  }

  private boolean areHarmless(String code, List<MatchResult> assignments) {
    return !assignments.isEmpty()
        && assignments.stream().allMatch(each -> isHarmlessText(code, each.end()));
  }

  /** Whether a string starts here, and holds only harmless statements. */
  public boolean isHarmlessText(String code, int at) {
    Matcher quote = QUOTE.matcher(code).region(at, code.length());
    int end = quote.lookingAt() ? code.indexOf(quote.group(1), quote.end()) : -1;
    if (end < 0) {
      return false;
    }
    String text = code.substring(quote.end(), end).replaceAll("\\\\[nt\\n]|(?m)^\\h*+\\|", "\n");
    // After only a comment, anything may be joined on.
    return !LenientTokens.codeOnly(text).isBlank() && sql.inSql(text).isEmpty();
  }
}
