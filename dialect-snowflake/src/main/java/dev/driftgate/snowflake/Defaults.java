package dev.driftgate.snowflake;

import com.google.common.collect.Lists;
import dev.driftgate.model.DataType;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.SelectList;
import dev.driftgate.sql.Session;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a column's default expression is, through the ways in which Snowflake rewrites it. */
final class Defaults {
  private Defaults() {}

  /** The sequence, if the default is {@code sequence.NEXTVAL}. */
  static Optional<ObjectName> sequence(Grammar grammar, SqlText value) {
    if (!value.canonical().endsWith(". NEXTVAL")) {
      return Optional.empty();
    }
    Cursor cursor = grammar.fragments().cursor(grammar.fragments().unwrapped(value));
    boolean dotted =
        cursor.size() <= 7
            && IntStream.range(0, cursor.size())
                .allMatch(i -> i % 2 == 0 ? cursor.token(i).isName() : cursor.token(i).is("."));
    return dotted
        ? Optional.of(new ObjectName(cursor.dottedName(grammar.defaultSchema()).qualifier()))
        : Optional.empty();
  }

  /** Snowflake stores a sequence by its full name, whatever the statement said. */
  static SchemaObject withQualifiedSequences(Grammar grammar, SchemaObject table, Session session) {
    if (table.columns().stream().noneMatch(column -> column.defaultValue().isPresent())) {
      return table;
    }
    return table.toBuilder()
        .columns(
            Lists.transform(
                table.columns(),
                column ->
                    column
                        .defaultValue()
                        .flatMap(value -> sequence(grammar, value))
                        .map(
                            name ->
                                session.qualify(name, 3).qualifiedBy(table.name().qualifier(), 3))
                        .map(
                            name ->
                                column.toBuilder()
                                    .defaultValue(
                                        grammar
                                            .fragments()
                                            .parse(
                                                grammar.lexicon().quote(name) + ".NEXTVAL",
                                                column.location()))
                                    .build())
                        .orElse(column)))
        .build();
  }

  /** Whether ADD COLUMN takes this default: only a literal of the column's own type will do. */
  static boolean isOwnLiteral(SqlText value, DataType type) {
    String text = value.canonical();
    return type instanceof DataType.Scalar scalar
        && switch (scalar.name()) {
          case "NUMBER", "FLOAT" -> text.matches("([-+] )?(\\. )?[0-9][0-9.]*(E[-+]?[0-9]+)?");
          case "VARCHAR" ->
              text.startsWith("'")
                  && text.endsWith("'")
                  && !text.substring(1, text.length() - 1).replace("''", "").contains("'");
          case "BOOLEAN" -> text.equals("TRUE") || text.equals("FALSE");
          default -> false;
        };
  }

  /**
   * The expression without what Snowflake adds when it reads one back: the table's name before its
   * columns, and a cast to the column's own type.
   */
  static SqlText essence(
      Grammar grammar, SqlText value, ObjectName table, Optional<DataType> type) {
    Fragments fragments = grammar.fragments();
    SqlText bare =
        SelectList.castOperand(grammar, value)
            .filter(cast -> type.equals(Optional.of(cast.type())))
            .map(SelectList.Cast::operand)
            .orElse(value);
    Cursor tokens = fragments.cursor(bare);
    List<Fragments.Edit> edits = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.token(i);
      if (token.isName()
          && grammar.lexicon().objectName(token).equals(table.simple())
          && tokens.token(i + 1).is(".")
          && !tokens.token(i - 1).is(".")
          && !tokens.token(i - 1).is(":")
          && !tokens.token(i + 3).is(".")
          && !tokens.token(i + 3).is("(")) {
        edits.add(new Fragments.Edit(token.start(), tokens.token(i + 1).end(), ""));
      }
    }
    return fragments.edited(bare, edits);
  }
}
