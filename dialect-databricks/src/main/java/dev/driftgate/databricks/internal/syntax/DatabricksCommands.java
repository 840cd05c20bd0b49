package dev.driftgate.databricks.internal.syntax;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.sql.AttributeReader;
import dev.driftgate.sql.DataEffects;
import dev.driftgate.sql.FunctionRole;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Statements;
import dev.driftgate.sql.Token;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads the Databricks statements that define no object. It skips the harmless ones, and records
 * what the others do to rows and files.
 *
 * @see <a href="https://docs.databricks.com/aws/en/sql/language-manual/">SQL language reference</a>
 */
final class DatabricksCommands {
  /**
   * Statements that change nothing. {@link #read} runs first, and catches the harmful forms of
   * some.
   */
  static final ImmutableList<String> HARMLESS =
      ImmutableList.of(
          "SHOW",
          "DESC",
          "DESCRIBE",
          "EXPLAIN",
          "LIST",
          "RESET",
          "ANALYZE",
          "OPTIMIZE",
          "GENERATE",
          "UNCACHE",
          "CLEAR CACHE",
          "REMOVE WIDGET",
          "SET TIME ZONE",
          "SET QUERY_TAGS",
          "SET RECIPIENT",
          "ADD ARCHIVE",
          "ADD ARCHIVES",
          "ADD FILE",
          "ADD FILES",
          "ADD JAR",
          "ADD JARS");

  static final ImmutableList<String> UNREAD =
      ImmutableList.of("DENY", "CONVERT", "SYNC", "MSCK", "REFRESH FOREIGN", "SET PATH");

  private static final ImmutableList<String> VARIABLES =
      ImmutableList.of("SET VAR", "SET VARIABLE");

  private static final ImmutableList<String> WIDGETS =
      ImmutableList.of(
          "CREATE WIDGET TEXT",
          "CREATE WIDGET DROPDOWN",
          "CREATE WIDGET COMBOBOX",
          "CREATE WIDGET MULTISELECT");

  /** The session settings that change what later statements do to tables. */
  private static final Pattern DEFINING_SETTINGS =
      Pattern.compile(
          "(?i)\\.properties\\.defaults\\.|\\.automerge\\.enabled$|^spark\\.sql\\.(?:casesensitive|defaultcatalog|sources\\.default|timestamptype|ansi\\.doublequotedidentifiers|legacy\\.createhivetablebydefault)$");

  /** A SET of plain text that is a statement of its own, and so no part of an UPDATE. */
  private static final Pattern SETTING =
      Pattern.compile(
          "(?i)(?:\\A|;)(?:\\s++|--.*+)*+SET\\s++([\\w.]++)\\s*+=\\h*+([^;{\\n]++)(?=;)");

  private static final Pattern GENERATORS =
      Pattern.compile("(?:POS|VARIANT_)?EXPLODE(?:_OUTER)?|INLINE(?:_OUTER)?|STACK|JSON_TUPLE");
  private static final Pattern VARYING =
      Pattern.compile(
          "CURRENT_\\w+|NOW|CURDATE|GETDATE|LOCALTIMESTAMP|UNIX_TIMESTAMP|RAND(?:N|OM|STR)?|UNIFORM"
              + "|UUID|SHUFFLE|MONOTONICALLY_INCREASING_ID|AES_ENCRYPT|AI_\\w+");
  private static final Pattern CONVERSIONS =
      Pattern.compile(
          "RPAD|(?:TRY_)?(?:PARSE_JSON|TO_(?:CHAR|VARCHAR|BINARY|NUMBER|DATE|TIMESTAMP(?:_[LN]TZ)?|JSON))"
              + "|STRING|TINYINT|SMALLINT|INT|BIGINT|FLOAT|DOUBLE|DECIMAL|BOOLEAN|DATE|TIMESTAMP");
  private static final ImmutableSet<String> WITH_SIDE_EFFECTS =
      ImmutableSet.of("HTTP_REQUEST", "JAVA_METHOD", "REFLECT", "TRY_REFLECT", "REMOTE_QUERY");

  private final Parser parser;
  private final Statements statements;

  DatabricksCommands(Parser parser, Statements statements) {
    this.parser = parser;
    this.statements = statements;
  }

  static FunctionRole roleOf(String function) {
    if (WITH_SIDE_EFFECTS.contains(function)) {
      return FunctionRole.HAS_SIDE_EFFECTS;
    }
    if (GENERATORS.matcher(function).matches()) {
      return FunctionRole.GENERATES_ROWS;
    }
    if (VARYING.matcher(function).matches()) {
      return FunctionRole.VARIES;
    }
    return CONVERSIONS.matcher(function).matches() ? FunctionRole.CONVERTS : FunctionRole.OTHER;
  }

  /** The settings to which a text with placeholders gives one value. Quotes are part of a value. */
  static Map<String, String> settingsIn(String text) {
    if (!text.contains("${")) {
      return Map.of();
    }
    SetMultimap<String, String> values = LinkedHashMultimap.create();
    SETTING.matcher(text).results().forEach(set -> values.put(set.group(1), set.group(2).strip()));
    return Maps.transformValues(
        Maps.filterValues(values.asMap(), all -> all.size() == 1), all -> all.iterator().next());
  }

  /** Reads the statement, if it is one of these. */
  boolean read() {
    if (parser.atAny(WIDGETS)) {
      statements.skip("CREATE WIDGET");
    } else if (parser.accept("COPY INTO")) {
      copyInto(statements.onData("COPY"));
    } else if (parser.accept("LOAD DATA")) {
      load(statements.onData("LOAD"));
    } else if (parser.at("GET") && parser.peek(1).type() == Token.Type.STRING) {
      statements.onData("GET").unloads();
    } else if (parser.at("PUT")) {
      unless(!endsWith("OVERWRITE"), "it overwrites a file");
    } else if (parser.at("REMOVE") && !parser.at("REMOVE WIDGET")) {
      unless(false, "it deletes a file");
    } else if (parser.accept("VACUUM")) {
      vacuum();
    } else if (parser.at("FSCK")) {
      unless(endsWith("DRY RUN"), "it takes missing files out of the table, and their rows");
    } else if (parser.at("SYNC") && endsWith("DRY RUN")) {
      statements.skip("SYNC");
    } else if (parser.acceptAny("REPAIR TABLE", "MSCK REPAIR TABLE")) {
      repair();
    } else if (parser.at("REORG")) {
      unless(
          endsWith("APPLY ( PURGE )") || endsWith("APPLY ( CHECKPOINT )"),
          "it changes the table's format");
    } else if (!parser.at("REFRESH FOREIGN") && parser.accept("REFRESH")) {
      refresh();
    } else if (parser.accept("CACHE")) {
      cache();
    } else {
      return parser.at("SET") && setting();
    }
    return true;
  }

  private void unless(boolean harmless, String what) {
    String verb = parser.token(0).keyword();
    if (harmless) {
      statements.skip(verb);
    } else {
      statements.onData(verb).unfollowed(what);
    }
  }

  /** Whether these are the statement's last words, and no part of a name. */
  private boolean endsWith(String phrase) {
    int from = parser.size() - CharMatcher.is(' ').countIn(phrase) - 1;
    return from > 1
        && !parser.token(from - 1).is(".")
        && parser.slice(from, parser.size()).at(phrase);
  }

  private void copyInto(DataEffects copy) {
    ObjectKey table = parser.readSubject(Namespace.RELATION);
    boolean validates = false;
    Map<String, String> options = Map.of();
    while (!parser.atEnd()) {
      validates |= parser.at("VALIDATE") && !parser.peek(-1).is("=");
      if (parser.peek(1).is("(") && parser.accept("COPY_OPTIONS")) {
        options = AttributeReader.properties(parser);
      } else {
        parser.skipTerm();
      }
    }
    if (validates) {
      return;
    }
    copy.loads(table);
    options.forEach(
        (key, value) -> {
          if (Ascii.equalsIgnoreCase(key, "mergeSchema")
              && !Ascii.equalsIgnoreCase(value, "false")) {
            copy.evolves();
          }
        });
  }

  private void load(DataEffects load) {
    parser.skipUntil(() -> parser.at("INTO TABLE"));
    parser.expect("INTO TABLE");
    load.loads(parser.readSubject(Namespace.RELATION));
    load.unfollowed("it moves files into the table, and may replace its rows");
  }

  /** Steps over a table's name or path, which may be known only at run time. */
  private void skipTable() {
    do {
      parser.skipTerm();
    } while (parser.accept(".")
        || parser.at("(")
        || (!parser.atEnd() && parser.peek(-1).end() == parser.peek().start()));
  }

  private void repair() {
    skipTable();
    parser.acceptAny("ADD PARTITIONS", "SYNC METADATA");
    unless(parser.atEnd(), parser.at("PRIVILEGES") ? "it removes grants" : "it drops partitions");
  }

  /**
   * Reads VACUUM. With no option but FULL or LITE, it deletes only files older than the table's
   * retention.
   */
  private void vacuum() {
    skipTable();
    parser.acceptAny("FULL", "LITE");
    unless(
        parser.atEnd() || endsWith("DRY RUN"),
        "it may delete history that the table is set to keep");
  }

  private void refresh() {
    if (parser.acceptAny("STREAMING TABLE", "TABLE") || !parser.at("MATERIALIZED VIEW")) {
      if (parser.peek().isName() && !parser.at("FUNCTION")) {
        ObjectKey table = parser.readSubject(Namespace.RELATION);
        parser.acceptAny("SYNC", "ASYNC");
        if (parser.at("FULL")) {
          statements.onData("REFRESH").refreshesInFull(table);
          return;
        }
        if (parser.at("WHERE")) {
          unless(false, "it replaces some of the table's rows");
          return;
        }
      }
    }
    statements.skip("REFRESH");
  }

  /** With a query, CACHE TABLE makes a temporary view. */
  private void cache() {
    parser.skip("LAZY");
    if (parser.accept("TABLE")) {
      ObjectKey name = parser.key(Namespace.RELATION);
      if (parser.accept("OPTIONS")) {
        parser.skipTerm();
      }
      if (!parser.atEnd()) {
        statements.temporaryView(name);
        return;
      }
    }
    statements.skip("CACHE");
  }

  /** Reads a SET that is not harmless, if this is one. */
  private boolean setting() {
    if (parser.atAny(HARMLESS) || parser.atAny(UNREAD) || parser.atAny(VARIABLES)) {
      return false;
    }
    parser.next();
    int from = parser.position();
    // A SET without key and equals sign, such as SET COLLATION x, has effects that are not known.
    boolean phrase =
        parser.peek().isName()
            && (parser.peek(1).isName() || parser.peek(1).type() == Token.Type.STRING)
            && parser.peek().end() < parser.peek(1).start();
    while (parser.peek().isName() || parser.at(".")) {
      parser.next();
    }
    boolean defining =
        phrase
            || (parser.position() > from
                && parser.at("=")
                && DEFINING_SETTINGS
                    .matcher(CharMatcher.is('`').removeFrom(parser.textFrom(from)))
                    .find());
    if (defining) {
      statements.onData("SET").unfollowed("it changes what later statements do to tables");
    }
    parser.seek(0);
    return defining;
  }
}
