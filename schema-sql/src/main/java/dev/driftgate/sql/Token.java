package dev.driftgate.sql;

import com.google.common.base.Ascii;

/**
 * A piece of SQL.
 *
 * @param value as written, but without quotes and with escapes decoded
 * @param keyword a word in upper case, or a symbol; otherwise empty
 * @param line counts line breaks in the lexed text, to tell what shares a line; not for messages
 */
public record Token(Type type, String value, String keyword, int start, int end, int line) {
  /** The sorts of token. */
  public enum Type {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SYMBOL,
    /** A stage reference or file URL written without quotes. */
    PATH,
    END
  }

  public boolean is(String upperCase) {
    return keyword.equals(upperCase);
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME;
  }

  /** Whether this is {@code $name} or {@code $1}, without quotes. */
  public boolean isVariable() {
    return type != Type.QUOTED_NAME && type != Type.STRING && value.startsWith("$");
  }

  public boolean opens() {
    return type == Type.SYMBOL && (is("(") || is("[") || is("{"));
  }

  public boolean closes() {
    return type == Type.SYMBOL && (is(")") || is("]") || is("}"));
  }

  /** For error messages. A string could be a secret, so it is never shown. */
  @Override
  public String toString() {
    return switch (type) {
      case STRING -> "a string";
      case PATH -> "a path";
      case END -> "the end of the statement";
      case QUOTED_NAME -> "a quoted name";
      case WORD, NUMBER, SYMBOL -> "'" + Ascii.truncate(value, 40, "...") + "'";
    };
  }
}
