package dev.driftgate.sql;

import com.google.common.base.Suppliers;
import dev.driftgate.model.Location;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Finds the line and column of an offset in a file's text. */
final class LineIndex implements IntFunction<Location> {
  private final String file;

  /** Where each line starts, and then a number past any offset. Many texts are never located in. */
  private final Supplier<int[]> lineStarts;

  /**
   * The line that the last search found. It is only a starting guess, so threads may race on it.
   */
  private int recent;

  LineIndex(String file, String text) {
    this.file = file;
    lineStarts = Suppliers.memoize(() -> starts(text));
  }

  private static int[] starts(String text) {
    String lines = text.indexOf('\r') < 0 ? text : text.replace('\r', '\n');
    int[] found = new int[32];
    int count = 1;
    for (int at = lines.indexOf('\n'); at >= 0; at = lines.indexOf('\n', at + 1)) {
      if (count + 1 == found.length) {
        found = Arrays.copyOf(found, count * 2);
      }
      found[count++] = at + 1;
    }
    found[count] = Integer.MAX_VALUE;
    return Arrays.copyOf(found, count + 1);
  }

  @Override
  public Location apply(int offset) {
    int[] starts = lineStarts.get();
    int line = recent;
    if (offset >= starts[line + 1] && line + 2 < starts.length) {
      line++;
    }
    if (offset < starts[line] || offset >= starts[line + 1]) {
      int found = Arrays.binarySearch(starts, 0, starts.length - 1, offset);
      line = found >= 0 ? found : -found - 2;
    }
    recent = line;
    return new Location(file, line + 1, offset - starts[line] + 1);
  }
}
