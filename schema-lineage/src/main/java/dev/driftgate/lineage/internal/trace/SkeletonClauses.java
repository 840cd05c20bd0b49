package dev.driftgate.lineage.internal.trace;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.lineage.internal.trace.Skeleton.BracketContent;
import dev.driftgate.lineage.internal.trace.Skeleton.Frame;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the keywords of a skeleton's queries, and what qualifies a table in FROM. */
final class SkeletonClauses {
  static final ImmutableList<String> AFTER_QUERY =
      ImmutableList.of("UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER BY", "LIMIT");
  private static final ImmutableList<String> JOIN_WORDS =
      ImmutableList.of(
          "NATURAL",
          "INNER",
          "LEFT",
          "RIGHT",
          "FULL",
          "OUTER",
          "CROSS",
          "SEMI",
          "ANTI",
          "ASOF",
          "DIRECTED");
  private static final ImmutableList<String> TABLE_OPTIONS =
      ImmutableList.of(
          "AT (",
          "BEFORE (",
          "CHANGES (",
          "END (",
          "SEED (",
          "REPEATABLE (",
          "WITH (",
          "SAMPLE (",
          "TABLESAMPLE (");
  private static final ImmutableSet<String> SAMPLING_METHODS =
      ImmutableSet.of("BERNOULLI", "ROW", "SYSTEM", "BLOCK");
  private static final ImmutableSet<String> AFTER_TABLE =
      ImmutableSet.of(
          "AS", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "JOIN", "LEFT", "RIGHT", "INNER",
          "FULL", "CROSS", "ON", "USING", "UNION", "LATERAL", "QUALIFY");

  private static final ImmutableSet<String> CONSTANT_PARTS =
      ImmutableSet.of(",", "-", "NULL", "TRUE", "FALSE");

  private final Skeleton out;
  private final Cursor in;
  private final SkeletonWrites headers;

  SkeletonClauses(Skeleton out) {
    this.out = out;
    this.in = out.in;
    this.headers = new SkeletonWrites(out);
  }

  /** Writes the keyword that comes next where an operand could; false if there is none. */
  boolean start() {
    boolean inFrom = out.frame().clause.equals("FROM");
    if (inFrom && in.accept("LATERAL")) {
      out.keyword(in.at("(") ? "LATERAL" : "");
    } else if (inFrom && in.at("STREAM") && isStreamed()) {
      in.next();
    } else if (in.at("TABLE") && in.peek(1).isName()) {
      in.next();
      out.frame().content = BracketContent.QUERY;
      selectAll();
    } else {
      return (in.position() == 0 && headers.write()) || query();
    }
    return true;
  }

  private boolean isStreamed() {
    Token next = in.peek(1);
    return in.lexicon().has(Lexicon.Feature.STREAM_READS)
        && (next.is("(") || (next.isName() && !AFTER_TABLE.contains(next.keyword())));
  }

  private void selectAll() {
    out.keyword("SELECT");
    out.name(SqlName.everything());
    open("FROM");
  }

  private boolean query() {
    Token next = in.peek(1);
    if (in.accept("SELECT")) {
      out.frame().content = BracketContent.QUERY;
      open("SELECT");
      in.skip("ALL");
      out.keyword(in.accept("DISTINCT") ? "DISTINCT" : "");
      if (in.at("TOP") && in.peek(1).type() == Token.Type.NUMBER) {
        in.seek(in.position() + 2);
      }
    } else if (in.at("WITH") && next.isName() && !next.is("ROLLUP") && !next.is("CUBE")) {
      in.next();
      out.frame().content = BracketContent.QUERY;
      open("WITH");
      out.keyword(in.accept("RECURSIVE") ? "RECURSIVE" : "");
    } else if (in.at("VALUES")
        && (next.is("(") || next.type() == Token.Type.NUMBER || next.type() == Token.Type.STRING)) {
      in.next();
      out.keyword("VALUES");
      distinctRows();
    } else {
      return false;
    }
    return true;
  }

  /**
   * Writes the rows before the last. Of the rows of constants that have the same types, only the
   * first matters to lineage, and a load may have too many to parse.
   */
  private void distinctRows() {
    Set<String> written = new HashSet<>();
    while (in.at("(")) {
      int from = in.position();
      in.skipTerm();
      if (!in.at(", (")) {
        in.seek(from);
        return;
      }
      if (constantTypes(in.slice(from + 1, in.position() - 1)).map(written::add).orElse(true)) {
        in.seek(from);
        new SkeletonOperands(out).write();
        out.keyword(",");
      }
      in.next();
    }
  }

  /** A text that two rows of constants share if their types are the same; empty for other rows. */
  private static Optional<String> constantTypes(Cursor row) {
    StringBuilder types = new StringBuilder();
    while (!row.atEnd()) {
      Token token = row.next();
      if (token.type() == Token.Type.STRING) {
        types.append("' ");
      } else if (token.type() == Token.Type.NUMBER) {
        types.append(token.value().contains(".") ? "0.0 " : "0 ");
      } else if (CONSTANT_PARTS.contains(token.keyword())) {
        types.append(token.keyword()).append(' ');
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(types.toString());
  }

  /** Writes the keyword that comes next after an operand; false if there is none. */
  boolean write() {
    return (out.frame().clause.equals("FROM") && (join() || tableOption()))
        || query()
        || (out.frames.size() == 1 && headers.write())
        || clause()
        || ending();
  }

  private void open(String clause) {
    out.frame().clause = clause;
    out.keyword(clause);
  }

  private boolean clause() {
    Frame frame = out.frame();
    if (in.accept("AS")) {
      out.operand("AS");
      if (frame.clause.equals("WINDOW")) {
        SkeletonOperators.window(out, "ORDER BY");
      } else if (!in.at("(")) {
        out.alias();
      }
    } else if (in.at("WHERE") || in.at("START WITH") || in.at("CONNECT BY")) {
      out.keyword(frame.clause.equals("WHERE") || frame.clause.equals("CONNECT") ? "+" : "WHERE");
      frame.clause = in.at("CONNECT") ? "CONNECT" : "WHERE";
      in.acceptAny("WHERE", "START WITH", "CONNECT BY");
    } else if (in.at("FROM")
        || in.at("HAVING")
        || in.at("QUALIFY")
        || (in.at("WINDOW") && in.peek(2).is("AS"))) {
      open(in.next().keyword());
    } else if (in.accept("GROUP BY")) {
      open("GROUP BY");
    } else if (in.at("GROUPING SETS (")) {
      out.keyword(",");
    } else if (in.acceptAny("ORDER BY", "SORT BY", "CLUSTER BY", "DISTRIBUTE BY")) {
      out.keyword(frame.clause.equals("ORDER BY") ? "," : "ORDER BY");
      frame.clause = "ORDER BY";
    } else if (in.at("UNION") || in.at("INTERSECT") || in.at("EXCEPT") || in.at("MINUS")) {
      open(in.at("MINUS") ? "EXCEPT" : in.peek().keyword());
      boolean keepsAll = in.at("UNION ALL");
      in.next();
      in.acceptAny("ALL", "DISTINCT");
      out.keyword((keepsAll ? "ALL " : "") + (in.accept("BY NAME") ? "BY NAME" : ""));
    } else {
      return false;
    }
    return true;
  }

  /** Skips a row limit, an INTO list of variables, or WITH ROLLUP or CUBE. */
  private boolean ending() {
    Token next = in.peek(1);
    boolean counted =
        next.type() == Token.Type.NUMBER
            || next.isVariable()
            || next.is("ALL")
            || next.is("NULL")
            || next.is(":");
    if (((in.at("LIMIT") || in.at("OFFSET") || in.at("FETCH")) && counted)
        || in.acceptAny("FETCH FIRST", "FETCH NEXT")) {
      in.acceptAny("LIMIT", "OFFSET", "FETCH");
      in.skip(":");
      in.next();
      in.acceptAny("ROWS", "ROW");
      in.skip("ONLY");
    } else if (out.frame().clause.equals("SELECT") && in.at("INTO")) {
      out.fillsVariables = true;
      while (in.acceptAny("INTO", ",")) {
        in.skip(":");
        in.next();
      }
    } else {
      return in.acceptAny("WITH ROLLUP", "WITH CUBE");
    }
    return true;
  }

  private boolean join() {
    int from = in.position();
    Set<String> words = new HashSet<>();
    while (in.atAny(JOIN_WORDS)) {
      words.add(in.next().keyword());
    }
    if (in.accept("JOIN")) {
      out.keyword(words.contains("NATURAL") ? "NATURAL" : "");
      if (words.contains("SEMI") || words.contains("ANTI")) {
        out.keyword("LEFT SEMI");
      } else {
        Stream.of("LEFT", "RIGHT", "FULL")
            .filter(words::contains)
            .findFirst()
            .ifPresent(out::keyword);
      }
      out.keyword("JOIN");
      return true;
    }
    in.seek(from);
    if (in.at("ON") || in.at("USING")) {
      out.keyword(in.next().keyword());
    } else if (in.accept("MATCH_CONDITION")) {
      out.keyword("ON");
      out.group(new Frame(BracketContent.QUERY));
      if (in.accept("ON")) {
        out.keyword("+");
      }
    } else if (in.accept("LATERAL VIEW")) {
      lateralView();
    } else if (in.at("PIVOT (")
        || (in.at("UNPIVOT") && (in.peek(1).is("(") || in.peek(2).is("NULLS")))) {
      pivot();
    } else {
      return false;
    }
    return true;
  }

  /** {@code f(x) t AS a, b} is joined as {@code f(x) t (a, b)}. */
  private void lateralView() {
    in.skip("OUTER");
    out.keyword("JOIN");
    SqlName function = SqlName.of(out.dotted());
    out.name(function);
    out.group(new Frame(BracketContent.ARGUMENTS));
    if (in.at("AS")) {
      out.name(function);
    } else if (in.peek().isName() && !AFTER_TABLE.contains(in.peek().keyword())) {
      out.alias();
    }
    if (in.accept("AS") || (in.peek().isName() && !AFTER_TABLE.contains(in.peek().keyword()))) {
      String separator = "(";
      do {
        out.keyword(separator);
        out.alias();
        separator = ",";
      } while (in.accept(","));
      out.operand(")");
    }
  }

  /** A pivot is joined as a function of three lists: before FOR, after it, and after IN. */
  private void pivot() {
    String function = in.next().is("PIVOT") ? Skeleton.PIVOT : Skeleton.UNPIVOT;
    in.acceptAny("INCLUDE NULLS", "EXCLUDE NULLS");
    out.keyword("JOIN " + function + " ( " + Skeleton.LIST);
    out.group(new Frame(BracketContent.PIVOT));
    out.operand(")");
  }

  /** Steps over time travel, sampling and read options. */
  private boolean tableOption() {
    if ((in.at("SAMPLE") || in.at("TABLESAMPLE"))
        && SAMPLING_METHODS.contains(in.peek(1).keyword())) {
      in.seek(in.position() + 2);
      out.skipGroup();
    } else if (out.frame().cases == 0 && in.atAny(TABLE_OPTIONS)) {
      in.next();
      out.skipGroup();
    } else if (in.acceptAny("VERSION AS OF", "TIMESTAMP AS OF")) {
      in.next();
    } else {
      return false;
    }
    return true;
  }
}
