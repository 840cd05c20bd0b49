package dev.driftgate.databricks.internal.syntax;

import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Statements;
import dev.driftgate.sql.shared.syntax.TypoDetector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Reads {@code COMMENT ON TABLE t COLUMN (a IS 'text', ...)}.
 *
 * @see <a
 *     href="https://docs.databricks.com/aws/en/sql/language-manual/sql-ref-syntax-ddl-comment">COMMENT
 *     ON</a>
 */
final class ColumnComments {
  private static final String START = "COMMENT ON TABLE";

  private ColumnComments() {}

  /** Whether the statement is of this form. */
  static boolean come(Parser parser) {
    if (!parser.at(START)) {
      return false;
    }
    Cursor rest = parser.slice(Math.min(4, parser.size()), parser.size());
    rest.skipUntil(() -> rest.at("IS") || rest.at("COLUMN ("));
    return rest.at("COLUMN (");
  }

  /** Reads it as the ALTER TABLE that does the same. */
  static void read(Parser parser, Statements statements) {
    parser.expect(START);
    Lexicon lexicon = parser.lexicon();
    String table = lexicon.quote(parser.readSubject(Namespace.RELATION).name());
    parser.expect("COLUMN");
    Set<String> seen = new HashSet<>();
    List<String> edits =
        parser.list(
            () -> {
              String column = lexicon.quote(new ObjectName(parser.columnPath().parts()));
              if (!seen.add(lexicon.columnKey(column))) {
                throw parser.error(column + " is given two comments", "keep one of them");
              }
              parser.expect("IS");
              return column
                  + " COMMENT "
                  + lexicon.literal(parser.accept("NULL") ? "" : parser.string());
            });
    if (edits.isEmpty()) {
      throw parser.expected("a column and its comment");
    }
    TypoDetector.expectEnd(parser);
    statements.interpret("ALTER TABLE " + table + " ALTER COLUMN " + String.join(", ", edits));
  }
}
