package dev.driftgate.internal.unread;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Platform;
import dev.driftgate.model.shared.WordParts;
import dev.driftgate.sql.LenientTokens;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds SQL that may change a schema or lose rows, in text that the interpreter cannot read: a
 * program, a template or another engine's dialect. In a program the SQL is inside strings of
 * another language, so it looks for the shape of a statement and does not split tokens.
 */
public final class SqlScanner {
  private static final ImmutableSet<String> VERBS =
      ImmutableSet.of(
          "CREATE",
          "DEFINE",
          "REPLACE",
          "ALTER",
          "DROP",
          "UNDROP",
          "RESTORE",
          "COMMENT",
          "TRUNCATE",
          "VACUUM",
          "DELETE",
          "MERGE",
          "INSERT",
          "EXECUTE",
          "UPDATE",
          "CALL",
          "GRANT",
          "REVOKE",
          "DENY");

  private static final WordParts ANY_VERB = new WordParts(VERBS);

  private static final CharMatcher WORD =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.is('_'))
          .precomputed();

  private static final CharMatcher NOT_WORD = WORD.negate();

  private static final String MODIFIERS =
      "OR REPLACE ALTER REFRESH SECURE TRANSIENT EXTERNAL LIVE PRIVATE RECURSIVE UNIQUE INDEX USER";

  /**
   * A name, which may have quotes or any language's placeholders, or be joined on after a quote.
   */
  private static final String NAME =
      "(?!(?:TABLE|IF)\\b)(?:[\"']\\s*+\\+|(?:[\\w.$&%@`]|\\{[^{}\\n]{0,80}+}|[{}]|\\\\?\"[\\w${}\\h-]{1,80}+\\\\?\"){1,200}+)";

  private static final String CLAUSE =
      "(?:AS|ADD|ALTER|CASCADE|CHANGE|CLONE|CLUSTER|COMMENT|COPY|DEEP|DROP|LIKE|LOCATION|MODIFY|OWNER|PARTITION(?:ED)?|PURGE|RENAME|RESTRICT|RESUME|RETAIN|SELECT|SET|SHALLOW|SUSPEND|SWAP|TBLPROPERTIES|UNSET|USING|VALUES|WHERE|ON (?:TABLE|VIEW)|TO (?:VERSION|TIMESTAMP))\\b";

  /**
   * The text that can precede a statement: a line's start, a quote, a tag's end, a key or another
   * statement.
   */
  private static final Pattern START =
      Pattern.compile("(?:^|[\\n\"'`;:=>}(\\[|]|\\\\n|\\$\\$|%sql|\\n\\s*-)\\s*$");

  private static final Pattern KEY_FOR_SQL =
      Pattern.compile("(?i)(?:sql|query|statement|ddl)\\w*+\\W*+$");

  private static final Pattern MESSAGE =
      Pattern.compile(
          "(?i)(?:print\\w*|log\\w*\\.\\w+|raise \\w+|warn\\w*|help\\s*=|like)\\s*\\(?\\s*\\w?[\"']+$");

  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)[\\s(]*+(?:\\z|(?:SELECT|WITH|VALUES|SHOW|DESC|DESCRIBE|EXPLAIN|LIST|USE|SET(?!\\s++TAG)|ALTER\\s++SESSION|REFRESH|OPTIMIZE|ANALYZE|CACHE|COMMIT|ROLLBACK|BEGIN\\s++TRANSACTION|INSERT\\s++INTO"
              + "|CREATE\\s++(?:OR\\s++REPLACE\\s++)?(?:GLOBAL\\s++)?TEMP(?:ORARY)?)\\b)");

  /** Clauses that make a statement harmful although it starts like a harmless one. */
  private static final Pattern WRITES =
      Pattern.compile(
          "(?i)\\b(?:INSERT\\s++OVERWRITE|DELETE\\s++FROM|MERGE\\s++INTO|UPDATE\\s++\\S++\\s++SET|REPLACE\\s++(?:WHERE|USING)|AS\\s++PROCEDURE|FULL\\s*+\\z)");

  private final Pattern statement;

  public SqlScanner(Platform platform) {
    String kind =
        Stream.concat(platform.kinds().stream().map(Kind::keyword), Stream.of(MODIFIERS))
            .flatMap(Splitter.on(' ')::splitToStream)
            .distinct()
            .collect(joining("|", "(?:(?:", ") ){1,6}"));
    String named =
        "(?:(?:CREATE|DEFINE|REPLACE|ALTER(?! SESSION (?:UN)?SET\\b)|DROP|UNDROP|RESTORE|COMMENT ON) "
            + kind
            + "|TRUNCATE (?:TABLE )?|VACUUM |DELETE FROM |MERGE INTO |INSERT OVERWRITE (?:INTO |TABLE )?|EXECUTE TASK )"
            + "(?:IF (?:NOT )?EXISTS )?"
            + NAME
            + "(?:(?<=\\+)|\\s*+[(;]| "
            + CLAUSE
            + "| \\w++\\s*+=| (?:AS )?\\w++ (?:USING|WHERE)\\b|(?:\\h*+(?:[\"'`<\\r\\n]|\\z)))";
    String whole =
        "UPDATE \\S++(?: \\w++){0,2} SET \\S+?\\s*+=|CALL [\\w.${}]++\\(|EXECUTE IMMEDIATE\\b"
            + "|(?:GRANT|REVOKE|DENY) [\\w,\\s]{1,120}?\\b(?:ON|ROLE) [^;\\n]{1,200}?\\s(?:TO|FROM) \\S";
    statement =
        Pattern.compile((named + "|" + whole).replace(" ", "\\s++"), Pattern.CASE_INSENSITIVE);
  }

  /**
   * Searches mixed text for a statement's whole shape, which prose or a linter's pattern lacks.
   *
   * @param likely whether the text has to do with a database, so that {@code drop table x} is SQL
   */
  Optional<DdlEvidence> inText(String text, boolean likely) {
    return inText(text, likely, 0);
  }

  /** As {@link #inText(String, boolean)}, from an offset on. */
  Optional<DdlEvidence> inText(String text, boolean likely, int from) {
    Matcher found = statement.matcher(text);
    // Trying the pattern only at its verbs is many times faster than searching with it.
    for (int start = ANY_VERB.indexIn(text, from);
        start >= 0;
        start = ANY_VERB.indexIn(text, start + 1)) {
      if (!startsWord(text, start)) {
        continue;
      }
      int end = NOT_WORD.indexIn(text, start);
      if (end < 0) {
        break;
      }
      String verb = text.substring(start, end);
      String upper = Ascii.toUpperCase(verb);
      if (VERBS.contains(upper) && found.region(start, text.length()).lookingAt()) {
        String before = text.substring(Math.max(0, start - 80), start);
        boolean certain =
            verb.equals(upper)
                || (!upper.equals("CALL") && isUnlikeProse(found))
                || (verb.equals(Ascii.toLowerCase(verb))
                    && (likely || KEY_FOR_SQL.matcher(before).find()));
        if (certain && START.matcher(before).find() && !MESSAGE.matcher(before).find()) {
          return Optional.of(
              new DdlEvidence(
                  "holds " + (upper.matches("[AEIU].*") ? "an " : "a ") + upper + " statement",
                  start));
        }
      }
    }
    return Optional.empty();
  }

  /** The letter after a backslash is an escape, and no part of a word. */
  private static boolean startsWord(String text, int at) {
    return at == 0
        || (WORD.matches(text.charAt(at - 1))
            ? text.startsWith("\\", at - 2)
            : text.charAt(at - 1) != '\\');
  }

  /** Whether it has a qualified name or a placeholder, a list of columns or a semicolon. */
  private static boolean isUnlikeProse(Matcher statement) {
    return statement.group().matches("(?s).*(?:\\w\\.\\w.*|[${=].*|[(;])");
  }

  /** Searches pure SQL for any statement that is not known to be harmless. */
  public Optional<DdlEvidence> inSql(String sql) {
    String code = LenientTokens.codeOnly(sql);
    int offset = 0;
    for (String each : Splitter.on(';').split(code)) {
      if (!HARMLESS.matcher(each).lookingAt() || WRITES.matcher(each).find()) {
        DdlEvidence unknown =
            new DdlEvidence(
                "holds a statement that is not known to be harmless",
                offset + each.length() - each.stripLeading().length());
        return inText(code, true).or(() -> Optional.of(unknown));
      }
      offset += each.length() + 1;
    }
    // A script may end its statements with GO, or with nothing.
    return inText(code, true);
  }
}
