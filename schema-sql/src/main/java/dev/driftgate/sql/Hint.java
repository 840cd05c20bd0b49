package dev.driftgate.sql;

import com.google.common.base.Ascii;

/**
 * A comment such as {@code -- @renamed-from old_name}.
 *
 * @param trailing whether SQL comes before it on its line
 * @param start where its argument starts
 * @param misspelt whether it only resembles its type's spelling, so that reading it is an error
 */
public record Hint(Type type, boolean trailing, int line, int start, int end, boolean misspelt) {
  /** The types of hint. */
  public enum Type {
    RENAMED_FROM,
    DEPENDS_ON,
    FILL;

    /** The hint as it is written, such as {@code @renamed-from}. */
    public String spelling() {
      return "@" + Ascii.toLowerCase(name()).replace('_', '-');
    }
  }
}
