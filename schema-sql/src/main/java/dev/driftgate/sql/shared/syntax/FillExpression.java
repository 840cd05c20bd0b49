package dev.driftgate.sql.shared.syntax;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.FunctionRole;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The form of a {@code @fill} hint's expression. It is evaluated several times, by probes too, and
 * under several names of its table. So it must read only named columns of its own row, and change
 * nothing.
 */
public final class FillExpression {
  private static final ImmutableList<String> CLAUSES =
      ImmutableList.of(",", "AS", "FROM", "WHERE", "UNION", "GROUP BY", "ORDER BY");

  private static final Pattern AGGREGATE =
      Pattern.compile(
          "(TRY_)?(SUM|AVG)|COUNT(_IF)?|(MIN|MAX)(_BY)?|MEAN|MEDIAN|MODE|ANY_VALUE|EVERY|FIRST|LAST"
              + "|LISTAGG|\\w+_AGG|COLLECT_(LIST|SET)|(BOOL|BIT)_(AND|OR|XOR)|CORR|KURTOSIS|SKEW(NESS)?"
              + "|(STD|STDDEV|VAR|VARIANCE|COVAR)(_POP|_SAMP)?|REGR_\\w+|PERCENTILE(_CONT|_DISC|_APPROX)?"
              + "|APPROX_(COUNT_DISTINCT|PERCENTILE|TOP_K)|HLL");

  /** The keywords of a NULL, which may be in brackets or cast. */
  private static final Pattern NULL =
      Pattern.compile(
          "(?:\\( |(?:TRY_)?CAST )*+NULL(?: \\))*+(?: (?:AS|: ?:) \\w+(?: \\([^()]*\\))?(?: \\))*+)?");

  private FillExpression() {}

  /** Whether all the tokens are just a NULL. */
  public static boolean isNull(Cursor tokens) {
    return NULL.matcher(
            IntStream.range(0, tokens.size())
                .mapToObj(i -> tokens.token(i).keyword())
                .collect(Collectors.joining(" ")))
        .matches();
  }

  /** Reads all the tokens as one such expression. */
  public static SqlText read(Grammar grammar, Cursor tokens) {
    for (; !tokens.atEnd(); tokens.next()) {
      Optional<String> excess = excess(grammar, tokens);
      if (excess.isPresent()) {
        throw tokens.error(
            "a @fill cannot have " + excess.get(),
            "write one expression over the row's columns, with built-in functions; fill anything else by a script of your own");
      }
    }
    for (tokens.seek(0); !tokens.atEnd(); tokens.skipTerm()) {
      if (tokens.peek().closes()
          || (tokens.atAny(CLAUSES) && !isField(tokens) && !tokens.peek(-1).is("DISTINCT"))) {
        throw tokens.error(
            "the expression of this @fill ends before " + tokens.peek(),
            "write one expression, and put any note after another --");
      }
    }
    return grammar.fragments().since(tokens, 0);
  }

  private static boolean isField(Cursor at) {
    return at.peek(-1).is(".") || (at.peek(-1).is(":") && at.peek(-2).type() != Token.Type.STRING);
  }

  private static Optional<String> excess(Grammar grammar, Cursor at) {
    Token token = at.peek();
    boolean call = token.isName() && at.peek(1).is("(");
    FunctionRole role = grammar.roleOf(token.value().toUpperCase(Locale.ROOT));
    if (token.is(";")) {
      return Optional.of("a second statement");
    }
    if ((!isField(at) && token.is("SELECT")) || at.at("( FROM") || at.at("( TABLE")) {
      return Optional.of("a subquery");
    }
    if (token.is("OVER") && (at.peek(-1).is(")") || at.peek(-1).is("NULLS"))) {
      return Optional.of("a window function");
    }
    if (call && !isField(at) && AGGREGATE.matcher(token.keyword()).matches()) {
      return Optional.of("an aggregate or window function, such as " + token);
    }
    if (at.at(". NEXTVAL")) {
      return Optional.of("a sequence");
    }
    if (token.isVariable()
        || at.at("IDENTIFIER (")
        || (token.is("*") && List.of("(", ",", ".", "{").contains(at.peek(-1).keyword()))) {
      return Optional.of(token + ", which hides the columns that it reads");
    }
    return call
            && (at.peek(-1).is(".")
                || role == FunctionRole.HAS_SIDE_EFFECTS
                || role == FunctionRole.GENERATES_ROWS)
        ? Optional.of("a call of " + token + ", which may reach beyond the row")
        : Optional.empty();
  }

  /** Whether two evaluations on the same row can differ. */
  public static boolean varies(Grammar grammar, SqlText expression) {
    Cursor tokens = grammar.fragments().cursor(expression);
    return IntStream.range(0, tokens.size())
        .filter(
            i -> tokens.token(i + 1).is("(") || Fragments.isValueWord(tokens.token(i).keyword()))
        .anyMatch(i -> grammar.roleOf(tokens.token(i).keyword()) == FunctionRole.VARIES);
  }
}
