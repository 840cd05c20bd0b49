package dev.driftgate.internal.tools.liquibase;

import dev.driftgate.internal.tools.support.SplicedSource;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a changeset's SQL into statements that end with semicolons. Comments and empty lines are
 * left out, so that changing them is no edit of the changeset. Hints stay.
 */
final class RawSql {
  private static final Pattern HINT = Pattern.compile("(?i)@(?:renam|depend|fill)");

  /** What people put around a delimiter, which Liquibase takes as a regular expression. */
  private static final Pattern DECORATION =
      Pattern.compile("(?<=[^|\\\\])\\|.++|\\\\[nrs][*+?]?|^\\^|(?<=[^$\\\\])\\$$|\\\\");

  /** Text in which nothing is a comment or a delimiter: literals, names, bodies and paths. */
  private static final String OPAQUE =
      "'(?:[^'\\\\]++|\\\\.)*+'?|\"(?:[^\"\\\\]++|\\\\[^\"]|\\\\(?=\"))*+\"?|`[^`]*+`?|\\$\\$.*?\\$\\$"
          + "|@[\\w%~][^\\s;,)'\"]*+|\\w++(?:://[^\\s;]*+|(?:\\$\\w++)*+)";

  private final Lexicon lexicon;
  private final Map<String, Pattern> scanners = new HashMap<>();

  RawSql(Lexicon lexicon) {
    this.lexicon = lexicon;
  }

  /** Adds the SQL of a change, which may have an {@code endDelimiter}, to {@code out}. */
  void add(Source sql, ChangeNode change, SplicedSource out) {
    boolean split = change.is("splitStatements", true);
    String delimiter = DECORATION.matcher(change.get("endDelimiter").orElse("")).replaceAll("");
    String text = sql.text();
    Matcher found =
        scanners.computeIfAbsent(delimiters(delimiter, split), this::scanner).matcher(text);
    Statements statements = new Statements(sql, out);
    int at = 0;
    for (; found.find(); at = found.end()) {
      statements.code(at, found.start());
      if (found.start("opaque") >= 0) {
        statements.code(found.start(), found.end());
      } else if (found.start("delimiter") >= 0) {
        statements.end(found.start());
      } else if (found.start("comment") >= 0 && mustStay(found.group())) {
        statements.comment(found.start(), found.end());
      } else {
        statements.space(found.group());
      }
    }
    statements.code(at, text.length());
    statements.end(text.length());
  }

  private boolean mustStay(String comment) {
    return HINT.matcher(comment).find()
        || (lexicon.has(Lexicon.Feature.NESTED_COMMENTS)
            && comment.startsWith("/*")
            && comment.indexOf("/*", 2) > 0);
  }

  /** A delimiter ends its line. One that SQL could end a line with must be alone there, or last. */
  private static String delimiters(String delimiter, boolean split) {
    boolean usual = delimiter.isEmpty() || delimiter.equals(";");
    String any = "(?i:" + (usual ? "/|GO" : Pattern.quote(delimiter)) + ")";
    String endsLine = "(?=\\h*+(?:--|\\n|\\z))";
    String last = any + "(?=\\s*+(?:--[^\\n]*+\\s*+)*+\\z)";
    String alone = "(?=" + any + ")(?<=\\A|\\n|\\n\\h{1,40})" + any + endsLine;
    if (usual) {
      return split ? alone : "(?<=\\n)" + last;
    }
    return !split ? last : delimiter.matches("\\w+|[/*+-]") ? alone + "|" + last : any + endsLine;
  }

  private Pattern scanner(String delimiters) {
    String slashes = lexicon.has(Lexicon.Feature.SLASH_COMMENTS) ? "|//[^\\n]*+" : "";
    // A body in dollar quotes wins over a delimiter of two dollar signs.
    return Pattern.compile(
        "(?s)(?<delimiter>(?!\\$\\$.*?\\$\\$)(?:"
            + delimiters
            + "))|(?<opaque>"
            + OPAQUE
            + "|/\\*(?!.*?\\*/).*+)|(?<comment>--[^\\n]*+|/\\*.*?\\*/"
            + slashes
            + ")|\\s++");
  }

  /** Writes code with one space, or one line break and its indent, wherever it had more. */
  private static final class Statements {
    private final Source sql;
    private final SplicedSource out;
    private String space = "";
    private boolean started;
    private boolean open;
    private boolean inLineComment;

    /** The stretch of the source that is to be copied as it is. */
    private int from;

    private int to;

    Statements(Source sql, SplicedSource out) {
      this.sql = sql;
      this.out = out;
    }

    void space(String written) {
      int lastBreak = written.lastIndexOf('\n');
      if (lastBreak >= 0 && written.isBlank()) {
        space = written.substring(lastBreak);
      } else if (space.isEmpty()) {
        space = " ";
      }
    }

    void code(int start, int end) {
      if (start < end) {
        copy(start, end);
        open = sql.text().charAt(end - 1) != ';';
        inLineComment = false;
      }
    }

    void comment(int start, int end) {
      copy(start, end);
      inLineComment = true;
    }

    private void copy(int start, int end) {
      if (!started || start - to != space.length() || !sql.text().startsWith(space, to)) {
        flush(started ? space : "", start);
      }
      to = end;
      started = true;
      space = "";
    }

    private void flush(String more, int next) {
      out.add(sql, from, to).add(more, sql.locate(to));
      from = next;
      to = next;
    }

    void end(int at) {
      flush(!started ? "" : !open ? "\n" : inLineComment ? "\n;\n" : ";\n", at);
      started = false;
      open = false;
    }
  }
}
