package dev.driftgate.internal.format;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Lays out the white space and comments between two tokens. No comment changes, or moves to another
 * token's line.
 */
final class Whitespace {
  private static final Pattern OPENER_OR_CLOSER = Pattern.compile("/\\*|\\*/");

  private Whitespace() {}

  /** Whether each line can be trimmed and indented without changing a comment. */
  static boolean isMovable(String gap) {
    return gap.isBlank()
        || gap.lines()
            .map(String::strip)
            .noneMatch(line -> line.endsWith("\\") || leavesCommentOpen(line));
  }

  /** Whether a block comment is still open at the end of the line. Comments may nest. */
  private static boolean leavesCommentOpen(String line) {
    return OPENER_OR_CLOSER
            .matcher(line)
            .results()
            .mapToInt(mark -> mark.group().equals("/*") ? 1 : -1)
            .reduce(0, (depth, step) -> Math.max(0, depth + step))
        > 0;
  }

  /**
   * The gap's comments, then a new line. Blank lines shrink to one.
   *
   * @param apart whether there is a blank line even if the gap has none
   */
  static String toNewLine(String gap, String indent, boolean apart) {
    if (CharMatcher.whitespace().matchesAllOf(gap) && gap.indexOf('\n') == gap.lastIndexOf('\n')) {
      return (apart ? "\n\n" : "\n") + indent;
    }
    List<String> lines = Splitter.on('\n').trimResults().splitToList(gap);
    StringBuilder out = new StringBuilder(lines.get(0).isEmpty() ? "" : " " + lines.get(0));
    boolean blank = apart;
    for (int i = 1; i < lines.size(); i++) {
      if (!lines.get(i).isEmpty()) {
        out.append(blank ? "\n\n" : "\n").append(indent).append(lines.get(i));
      }
      blank = lines.get(i).isEmpty() && (blank || i < lines.size() - 1);
    }
    return out.append(blank ? "\n\n" : "\n").append(indent).toString();
  }
}
