package dev.driftgate.sql;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.DataType;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.internal.read.ConstraintReader;
import dev.driftgate.sql.shared.syntax.FillExpression;
import dev.driftgate.sql.shared.syntax.TypoDetector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one statement's column definitions, with their inline constraints and hints. */
public final class ColumnReader {
  private static final ImmutableList<String> CONSTRAINTS =
      ImmutableList.of("CONSTRAINT", "PRIMARY KEY", "UNIQUE", "FOREIGN KEY", "REFERENCES", "CHECK");
  private static final ImmutableList<String> CLAUSES =
      ImmutableList.of(
          "NOT NULL", "NULL", "DEFAULT", "COMMENT", "COLLATE", "FIRST", "AFTER", "WITH");

  private static final ImmutableList<String> DEFAULTS =
      ImmutableList.of("DEFAULT", "AUTOINCREMENT", "IDENTITY");

  private final Parser parser;
  private final UnaryOperator<DataType> sharing;
  private final List<Constraint> constraints = new ArrayList<>();
  private final List<Attachment> attachments = new ArrayList<>();

  /** Creates a reader for the parser's statement. */
  public ColumnReader(Parser parser) {
    this(parser, UnaryOperator.identity());
  }

  /**
   * Creates a reader that passes each type through {@code sharing}, which may return an equal
   * instance to save memory.
   */
  public ColumnReader(Parser parser, UnaryOperator<DataType> sharing) {
    this.sharing = sharing;
    this.parser = parser;
  }

  private boolean atClause() {
    return parser.atAny(CLAUSES)
        || parser.atAny(CONSTRAINTS)
        || parser.atAny(parser.grammar().columnClauses());
  }

  /** The attachments of the columns read so far. */
  public List<Attachment> attachments() {
    return attachments;
  }

  /** The constraints read so far. */
  public List<Constraint> constraints() {
    return constraints;
  }

  /** Reads a parenthesised list of columns and constraints. */
  public List<Column> list(boolean typed) {
    if (parser.at("( )")) {
      parser.next();
      throw parser.expected("a column");
    }
    List<Column> columns = new ArrayList<>();
    parser.list(
        () -> {
          if (ConstraintReader.atTableConstraint(parser)) {
            return constraints.add(ConstraintReader.read(parser, null));
          }
          if (parser.at("INDEX")
              && parser.peek(2).is("(")
              && !parser.types().isTypeName(parser.peek(1).keyword())
              && attachments.addAll(parser.grammar().readAttachments(parser, Optional.empty()))) {
            return true;
          }
          int from = parser.position();
          return columns.add(definition(parser.columnName(), from, typed));
        });
    return columns;
  }

  /** Reads what follows a column's name, whose first token is at {@code from}. */
  public Column definition(String name, int from, boolean typed) {
    Column.Builder column =
        Column.builder(name).location(parser.source().locate(parser.token(from).start()));
    if (typed
        && (parser.types().isTypeName(parser.peek().keyword())
            || !(parser.atItemEnd() || atClause()))) {
      column.type(
          sharing.apply(parser.types().read(parser, (field, at) -> field(field, at, from))));
    }
    Token endOfType = parser.peek(-1);
    int defaults = 0;
    while (!parser.atItemEnd() && !parser.at("FIRST") && !parser.at("AFTER")) {
      if (DEFAULTS.contains(parser.peek().keyword()) && ++defaults > 1) {
        parser.note(StatementOption.REPEATED_DEFAULT.about(name));
      }
      clause(name, column, typed);
    }
    if (parser.hints().isEmpty()) {
      return column.build();
    }
    Optional<Hint> hint = claimHint(from, Hint.Type.RENAMED_FROM);
    if (hint.isPresent()) {
      column.renamedFrom(parser.inside(hint.get()).columnPath().simple());
    }
    claimHint(from, Hint.Type.FILL)
        .ifPresent(fill -> column.fill(fill(fill, column.build(), parser.token(from), endOfType)));
    return column.build();
  }

  private SqlText fill(Hint hint, Column column, Token name, Token endOfType) {
    Cursor expression = parser.inside(hint);
    if (hint.line() > name.line() && hint.start() < endOfType.start()) {
      throw expression.error(
          "a nested field cannot have a @fill",
          "put it on the column's first line, with an expression that builds the whole value");
    }
    if (column.generated().isPresent() || column.identity().isPresent()) {
      throw expression.error(
          "the platform computes this column, so it cannot have a @fill", "remove the hint");
    }
    if (!column.nullable() && FillExpression.isNull(expression)) {
      throw expression.error(
          "this column is NOT NULL, so its @fill cannot be NULL",
          "give the rows a value, or remove NOT NULL");
    }
    return FillExpression.read(parser.grammar(), expression);
  }

  private void clause(String name, Column.Builder column, boolean typed) {
    if (parser.accept("NOT")) {
      parser.expect("NULL");
      column.nullable(false);
    } else if (parser.accept("NULL")) {
      column.nullable(true);
    } else if (parser.accept("COMMENT")) {
      column.comment(parser.string());
    } else if (parser.accept("DEFAULT")) {
      SqlText value = defaultValue();
      column.defaultValue(value);
      if (value == null) {
        parser.note(StatementOption.NULL_DEFAULT.about(name));
      }
    } else if (parser.atAny(CONSTRAINTS)) {
      constraints.add(ConstraintReader.read(parser, name));
    } else if (parser.at("COLLATE")) {
      if (!(column.build().type().orElse(null) instanceof DataType.Scalar scalar)) {
        throw parser.error("only a text column has a collation", "remove it");
      }
      column.type(parser.types().collated(parser, scalar));
    } else if (!parser.grammar().readColumnClause(parser, column)
        && !attachments.addAll(parser.grammar().readAttachments(parser, Optional.of(name)))) {
      if (!parser.at("WITH")
          && (!typed
              || TypoDetector.atAnotherColumn(parser)
              || parser.types().isTypeName(parser.peek().keyword())
              || parser.peek().line() > parser.peek(-1).line())) {
        throw parser.error(
            "expected ',' or ')' but found " + parser.peek(),
            "put a comma before it if it starts another column");
      }
      column.unknownClause(
          TypoDetector.unknownClause(
              parser,
              ImmutableList.copyOf(
                  Iterables.concat(CLAUSES, CONSTRAINTS, parser.grammar().columnClauses()))));
    }
  }

  /** Reads a default's expression; null for NULL, which is no default. */
  public @Nullable SqlText defaultValue() {
    SqlText value = expression();
    // Escape placeholder text in strings, so that only masked values are filled with secrets when
    // the script runs.
    Cursor tokens = parser.fragments().cursor(value);
    List<Fragments.Edit> edits =
        IntStream.range(0, tokens.size())
            .mapToObj(tokens::token)
            .filter(
                token -> token.type() == Token.Type.STRING && token.value().contains("${secret:"))
            .map(
                token ->
                    new Fragments.Edit(
                        token.start(), token.end(), parser.lexicon().literal(token.value())))
            .toList();
    return value.canonical().equals("NULL") ? null : parser.fragments().edited(value, edits);
  }

  /** Reads an expression that has no parentheses around it, up to the column's next clause. */
  public SqlText expression() {
    int from = parser.position();
    int openCases = 0;
    while (!parser.atItemEnd()) {
      Token previous = parser.peek(-1);
      boolean operandDue =
          parser.position() == from
              || previous.is("IS")
              || previous.is("NOT")
              || previous.is("AND")
              || previous.is("OR")
              || (previous.type() == Token.Type.SYMBOL && !previous.closes());
      if (!operandDue && openCases == 0 && (atClause() || TypoDetector.atAnotherColumn(parser))) {
        break;
      }
      openCases += parser.at("CASE") ? 1 : parser.at("END") ? -1 : 0;
      parser.skipTerm();
    }
    return parser.fragments().since(parser, from);
  }

  /**
   * Gives a struct field its location and hint. A hint on the column's first line belongs to the
   * column, not to a field on that line.
   */
  private void field(Column.Builder field, int from, int columnFrom) {
    field.location(parser.source().locate(parser.token(from).start()));
    if (parser.token(from).line() != parser.token(columnFrom).line()
        && parser.token(from).line() != parser.token(from - 1).line()) {
      claimHint(from, Hint.Type.RENAMED_FROM)
          .ifPresent(
              hint -> field.renamedFrom(parser.inside(hint).nameToken("a field name").value()));
    }
  }

  /**
   * Claims a hint of a column or field. The hint either ends one of the item's lines, where no
   * other item starts later on that line, or stands alone just above the item.
   */
  private Optional<Hint> claimHint(int from, Hint.Type type) {
    if (parser.hints().isEmpty()) {
      return Optional.empty();
    }
    Token first = parser.token(from);
    Token last = parser.peek(-1);
    int lastLine =
        last.line()
            + CharMatcher.is('\n')
                .countIn(parser.source().text().substring(last.start(), last.end()));
    boolean followed = parser.at(",") && parser.peek(1).line() == lastLine;
    // No hint outside these lines can be the item's.
    int firstLine = Math.min(first.line(), parser.token(Math.max(from - 2, 0)).line());
    List<Hint> near = parser.hints().subList(hintsAbove(firstLine), hintsAbove(lastLine + 1));
    List<Hint> claimed =
        near.stream()
            .filter(hint -> hint.type() == type)
            .filter(
                hint ->
                    hint.trailing()
                        ? hint.line() >= first.line()
                            && hint.line() <= lastLine
                            && (hint.start() < parser.peek(followed ? 1 : 0).start() || !followed)
                            && hint.start() > first.start()
                        : hint.start()
                                > parser
                                    .token(from - (parser.token(from - 1).is(",") ? 2 : 1))
                                    .start()
                            && hint.start() < first.start())
            .toList();
    if (claimed.size() > 1) {
      throw parser
          .inside(claimed.get(1))
          .error(
              "this column has two " + type.spelling() + " hints",
              type == Hint.Type.FILL
                  ? "keep one"
                  : "keep only the name that it has in the warehouse");
    }
    near.removeAll(claimed);
    return claimed.stream().findFirst();
  }

  private int hintsAbove(int line) {
    return -1
        - Collections.binarySearch(
            Lists.transform(parser.hints(), Hint::line),
            line,
            (its, wanted) -> its < wanted ? -1 : 1);
  }
}
