package dev.driftgate.internal.template.text;

import com.google.common.base.CharMatcher;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.Source;

/**
 * A part of a template.
 *
 * @param text the SQL, the placeholder's name, or what stands between the Jinja delimiters
 * @param offset where the piece starts in {@code source}
 */
public record TemplatePiece(Type type, String text, Source source, int offset) {
  /** The sorts of piece. */
  public enum Type {
    TEXT,
    PLACEHOLDER,
    /** A parameter that is bound already. Its text is the SQL literal. */
    LITERAL,
    EXPRESSION,
    TAG
  }

  public Location location() {
    return source.locate(offset);
  }

  /** The word that a tag starts with. */
  public String keyword() {
    int end = CharMatcher.inRange('a', 'z').negate().indexIn(text);
    return end < 0 ? text : text.substring(0, end);
  }

  /** What follows a tag's keyword. */
  public String arguments() {
    return text.substring(keyword().length()).strip();
  }

  public SchemaException invalid(String cause, String remedy) {
    return new SchemaException(Problem.Code.INVALID_TEMPLATE, location(), cause, remedy);
  }
}
