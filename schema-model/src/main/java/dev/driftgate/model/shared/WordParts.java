package dev.driftgate.model.shared;

import com.google.common.collect.ObjectArrays;

/** Finds any of some parts of words in a text, in one pass and in any letter case. Immutable. */
public final class WordParts {
  private static final int ASCII = 128;

  /** A character is looked up by its last five bits, which are the same in either case. */
  private static final int BITS = 5;

  private static final int CODES = 1 << BITS;

  /** The parts by their first two characters. */
  private final String[][] byStart = new String[CODES * CODES][0];

  /** For each such start, one bit for each character that comes third in a part. */
  private final int[] thirds = new int[CODES * CODES];

  /** Each part is ASCII, and has two characters or more. */
  public WordParts(Iterable<String> parts) {
    for (String part : parts) {
      int start = code(part.charAt(0)) * CODES + code(part.charAt(1));
      byStart[start] = ObjectArrays.concat(byStart[start], part);
      thirds[start] |= part.length() == 2 ? -1 : 1 << code(part.charAt(2));
    }
  }

  public boolean occurIn(String text) {
    return indexIn(text, 0) >= 0;
  }

  /** Where the first part starts, from an offset on; -1 if none does. */
  public int indexIn(String text, int from) {
    int start = 0;
    for (int at = from, length = text.length(); at <= length; at++) {
      int third = at < length ? code(text.charAt(at)) : 0;
      if (((thirds[start] >>> third) & 1) != 0 && at - 2 >= from) {
        for (String part : byStart[start]) {
          if (text.regionMatches(true, at - 2, part, 0, part.length())) {
            return at - 2;
          }
        }
      }
      start = ((start << BITS) | third) & (CODES * CODES - 1);
    }
    return -1;
  }

  /** A few other letters, such as the Kelvin sign, are ASCII in another case. */
  private static int code(char c) {
    return (c < ASCII ? c : Character.toLowerCase(Character.toUpperCase(c))) & (CODES - 1);
  }
}
