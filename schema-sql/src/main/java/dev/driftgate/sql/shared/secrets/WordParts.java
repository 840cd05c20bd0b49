package dev.driftgate.sql.shared.secrets;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ObjectArrays;

/** Finds any of some parts of words in a text, in one pass and in any letter case. Immutable. */
final class WordParts {
  private static final int ASCII = 128;

  /** The parts by their first two letters. Most pairs start none. */
  private final String[][] byStart = new String[ASCII * ASCII][];

  /** Each part is in lower-case ASCII, and has two letters or more. */
  WordParts(Iterable<String> parts) {
    for (String part : parts) {
      int start = part.charAt(0) * ASCII + part.charAt(1);
      byStart[start] = ObjectArrays.concat(requireNonNullElse(byStart[start], new String[0]), part);
    }
  }

  boolean occurIn(String text) {
    int previous = 0;
    for (int at = 0; at < text.length(); at++) {
      int letter = lower(text.charAt(at));
      String[] parts = byStart[previous * ASCII + letter];
      if (parts != null) {
        for (String part : parts) {
          if (text.regionMatches(true, at - 1, part, 0, part.length())) {
            return true;
          }
        }
      }
      previous = letter;
    }
    return false;
  }

  /** A few other letters, such as the Kelvin sign, are ASCII in lower case. */
  private static int lower(char c) {
    if (c < ASCII) {
      return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
    }
    char lower = Character.toLowerCase(c);
    return lower < ASCII ? lower : 0;
  }
}
