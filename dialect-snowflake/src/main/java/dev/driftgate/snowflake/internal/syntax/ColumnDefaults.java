package dev.driftgate.snowflake.internal.syntax;

import com.google.common.collect.Lists;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.snowflake.internal.values.SnowflakeSql;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Session;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Interprets column defaults and expressions, allowing for the ways in which Snowflake rewrites
 * them.
 *
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/alter-table-column">ALTER COLUMN</a>
 */
public final class ColumnDefaults {
  private ColumnDefaults() {}

  /** The sequence, if the default is {@code sequence.NEXTVAL}. */
  public static Optional<ObjectName> sequence(Grammar grammar, SqlText value) {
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

  /** The statements that point a table's defaults at the sequences that were recreated. */
  public static List<String> reattach(
      DdlWriter writer, SchemaObject table, Predicate<ObjectName> recreated) {
    List<String> statements = new ArrayList<>();
    for (Column column : table.columns()) {
      column
          .defaultValue()
          .filter(value -> sequence(writer.grammar(), value).filter(recreated).isPresent())
          .map(value -> "ALTER COLUMN " + writer.quote(column.name()) + " SET DEFAULT " + value)
          .ifPresent(action -> statements.add(writer.alter(table, action)));
    }
    return statements;
  }

  /**
   * Qualifies sequences in defaults, and removes the table's name from column references. Snowflake
   * stores a sequence's full name and prints columns as {@code table.column}. Neither is how the
   * definition was written, and the table's name would be wrong after a rename or rebuild.
   */
  static SchemaObject canonical(Grammar grammar, SchemaObject table, Session session) {
    if (table.hasPlainColumns()
        || table.columns().stream()
            .allMatch(column -> column.defaultValue().isEmpty() && column.generated().isEmpty())) {
      return table;
    }
    UnaryOperator<SqlText> canonical =
        value ->
            sequence(grammar, value)
                .map(
                    name ->
                        SnowflakeSql.sql(
                            grammar
                                    .lexicon()
                                    .quote(
                                        session
                                            .qualify(name, 3)
                                            .qualifiedBy(table.name().qualifier(), 3))
                                + ".NEXTVAL"))
                .orElseGet(() -> withoutTableName(grammar, value, table.name()));
    return table.toBuilder()
        .columns(
            Lists.transform(
                table.columns(),
                column ->
                    column.toBuilder()
                        .defaultValue(column.defaultValue().map(canonical).orElse(null))
                        .generated(column.generated().map(canonical).orElse(null))
                        .build()))
        .build();
  }

  private static SqlText withoutTableName(Grammar grammar, SqlText value, ObjectName table) {
    Cursor tokens = grammar.fragments().cursor(value);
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
    return grammar.fragments().edited(value, edits);
  }

  /** Whether ADD COLUMN takes this default: only a literal of the column's own type will do. */
  public static boolean isOwnLiteral(SqlText value, DataType type) {
    String text = value.canonical();
    return type instanceof DataType.Scalar scalar
        && switch (scalar.name()) {
          case "NUMBER", "FLOAT", "INT", "LONG", "DOUBLE" -> isNumber(value);
          case "VARCHAR" ->
              text.startsWith("'")
                  && text.endsWith("'")
                  && !text.substring(1, text.length() - 1).replace("''", "").contains("'");
          case "BOOLEAN" -> text.equals("TRUE") || text.equals("FALSE");
          default -> false;
        };
  }

  private static boolean isNumber(SqlText value) {
    return value
        .canonical()
        .replace(" ", "")
        .matches("[-+]?([0-9]{1,40}\\.?|[0-9]{0,40}\\.[0-9]{1,40})(E[-+]?[0-9]{1,3})?");
  }
}
