package dev.driftgate.snowflake.internal.syntax;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.DataEffects;
import dev.driftgate.sql.FunctionRole;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Statements;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.Unreadable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the Snowflake statements that define no object. It skips the harmless ones, and records
 * what the others do to rows and files.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql-all">All commands</a>
 */
final class SnowflakeCommands {
  static final ImmutableList<String> HARMLESS =
      ImmutableList.of("SHOW", "DESC", "DESCRIBE", "EXPLAIN", "LIST", "LS", "UNSET");

  static final ImmutableList<String> UNREAD = ImmutableList.of("DROP ACCOUNT");

  private static final Pattern VARYING =
      Pattern.compile(
          "CURRENT_\\w+|LOCALTIME(?:STAMP)?|SYSDATE|SYSTIMESTAMP|GETDATE|RANDOM|RANDSTR|UUID_STRING"
              + "|SEQ[1248]|ENCRYPT|AI_\\w+");

  /** The system functions that only return information. Any other may have side effects. */
  private static final Pattern REPORTS =
      Pattern.compile(
          "SYSTEM\\$(?:(?:GET|SHOW|LIST|DESC|DESCRIBE|CLUSTERING|CURRENT|ESTIMATE|EXPLAIN|IS|LAST|VALIDATE|VERIFY|ALLOWLIST)(?:_\\w++)?"
              + "|\\w+_STATUS|STREAM_(?:HAS_DATA|BACKLOG|GET_TABLE_TIMESTAMP)|TASK_RUNTIME_INFO|TYPEOF|WAIT|(?:QUERY_)?REFERENCE)");

  private static final Pattern CONVERSIONS =
      Pattern.compile(
          "(?:TRY_)?(?:PARSE_JSON|TO_(?:CHAR|VARCHAR|BINARY|BOOLEAN|NUMBER|NUMERIC|DECIMAL|DOUBLE|DATE|TIME|TIMESTAMP(?:_[LN]?TZ)?|VARIANT|ARRAY|OBJECT|JSON|GEOGRAPHY|GEOMETRY))");

  private final Parser parser;
  private final Statements statements;

  SnowflakeCommands(Parser parser, Statements statements) {
    this.parser = parser;
    this.statements = statements;
  }

  static FunctionRole roleOf(String function) {
    if (function.startsWith("SYSTEM$")) {
      return REPORTS.matcher(function).matches()
          ? FunctionRole.OTHER
          : FunctionRole.HAS_SIDE_EFFECTS;
    }
    if (VARYING.matcher(function).matches()) {
      return FunctionRole.VARIES;
    }
    return CONVERSIONS.matcher(function).matches() ? FunctionRole.CONVERTS : FunctionRole.OTHER;
  }

  /** Reads the statement, if it is one of these. */
  boolean read() {
    if (isChainOfQueries()) {
      statements.skip(parser.peek().keyword());
    } else if (SnowflakeOperations.isOnCurrentWarehouse(parser)) {
      statements.skip("ALTER WAREHOUSE");
    } else if (parser.accept("COPY FILES")) {
      statements.onData("COPY").unloads();
    } else if (parser.accept("COPY INTO")) {
      copyInto(statements.onData("COPY"));
    } else if (parser.accept("GET")) {
      statements.onData("GET").unloads();
    } else if (parser.accept("PUT")) {
      put();
    } else if (parser.acceptAny("REMOVE", "RM")) {
      statements.onData("REMOVE").unfollowed("it deletes staged files");
    } else if (parser.at("ALTER SESSION") && !parser.at("ALTER SESSION POLICY")) {
      session();
    } else {
      return false;
    }
    return true;
  }

  /**
   * Whether the statement chains queries with the pipe operator. Inside a scripting block, the
   * operator is just part of the body.
   *
   * @throws Unreadable if it chains a statement that may change something
   */
  private boolean isChainOfQueries() {
    List<Token> verbs = new ArrayList<>(List.of(parser.token(0)));
    for (int i = 0; i < parser.size(); i++) {
      Token token = parser.token(i);
      if (token.type() != Token.Type.SYMBOL) {
        continue;
      }
      if (token.is(";")) {
        return false;
      }
      if (token.is("-") && parser.token(i + 1).is(">") && parser.token(i + 2).is(">")) {
        verbs.add(parser.token(i + 3));
      }
    }
    boolean chained = verbs.size() > 1;
    if (chained
        && !verbs.stream()
            .allMatch(verb -> verb.is("SELECT") || HARMLESS.contains(verb.keyword()))) {
      throw new Unreadable(
          "statements that are chained with ->> are not followed; write them one by one");
    }
    return chained;
  }

  private void copyInto(DataEffects copy) {
    Token target = parser.peek();
    boolean unload =
        target.type() == Token.Type.PATH
            || target.type() == Token.Type.STRING
            || target.isVariable();
    Optional<ObjectKey> table = Optional.empty();
    if (!unload) {
      table = Optional.of(parser.readSubject(Namespace.RELATION));
    }
    parser.skipUntil(() -> parser.at("FROM"));
    parser.skip("FROM");
    int source = parser.position();
    List<ObjectName> read = List.of();
    if (parser.at("(")) {
      parser.skipTerm();
      read = parser.fragments().relations(parser.slice(source, parser.position()));
    } else if (unload && parser.peek().isName()) {
      read = List.of(parser.name());
    }
    Map<String, String> options = options();
    if (options.containsKey("VALIDATION_MODE")) {
      return;
    }
    table.ifPresent(copy::loads);
    if (unload) {
      copy.reads(read);
      copy.unloads();
    }
    if (isOn(options, unload ? "OVERWRITE" : "PURGE")) {
      copy.unfollowed(unload ? "it overwrites files" : "it deletes the files that it loads");
    }
  }

  private void put() {
    if (isOn(options(), "OVERWRITE")) {
      statements.onData("PUT").unfollowed("it overwrites staged files");
    } else {
      statements.skip("PUT");
    }
  }

  private void session() {
    Map<String, String> set = options();
    for (Map.Entry<String, String> usual :
        Map.of("TIMESTAMP_TYPE_MAPPING", "TIMESTAMP_NTZ", "QUOTED_IDENTIFIERS_IGNORE_CASE", "FALSE")
            .entrySet()) {
      if (!set.getOrDefault(usual.getKey(), usual.getValue()).equals(usual.getValue())) {
        parser.seek(0);
        parser.skipUntil(() -> parser.at(usual.getKey()));
        throw parser.error(
            usual.getKey() + " changes what later statements mean",
            "remove it, and spell those types and names out");
      }
    }
    if (set.containsKey("SEARCH_PATH")) {
      statements
          .onData("ALTER SESSION")
          .unfollowed("it changes where later writes look for tables");
    } else {
      statements.skip("ALTER SESSION");
    }
  }

  /** The first token of each {@code NAME = value} up to the end, outside any brackets. */
  private Map<String, String> options() {
    Map<String, String> options = new HashMap<>();
    for (; !parser.atEnd(); parser.skipTerm()) {
      if (parser.peek(1).is("=")) {
        options.put(parser.peek().keyword(), parser.peek(2).value().toUpperCase(Locale.ROOT));
      }
    }
    return options;
  }

  /** Whether an option may be on. Any value but FALSE counts, since it may be a variable. */
  private static boolean isOn(Map<String, String> options, String name) {
    return !options.getOrDefault(name, "FALSE").equals("FALSE");
  }
}
