package dev.driftgate.sql;

import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.util.Arrays;
import java.util.function.IntFunction;

/** SQL text, with the way back from an offset in it to a place in the user's file. */
public final class Source {
  private final String text;
  private final IntFunction<Location> origin;

  private Source(String text, IntFunction<Location> origin) {
    this.text = text;
    this.origin = origin;
  }

  /** A file's text. Line endings become LF and a byte order mark goes, inside literals too. */
  public static Source of(String file, String content) {
    String text =
        (content.startsWith("\uFEFF") ? content.substring(1) : content).replace("\r\n", "\n");
    int[] lineStarts = lineStarts(text);
    return new Source(
        text,
        offset -> {
          int found = Arrays.binarySearch(lineStarts, offset);
          int line = found >= 0 ? found : -found - 2;
          return new Location(file, line + 1, offset - lineStarts[line] + 1);
        });
  }

  /**
   * Text made from something else, such as a template or a string, which {@code origin} locates.
   */
  public static Source derived(String text, IntFunction<Location> origin) {
    return new Source(text, origin);
  }

  private static int[] lineStarts(String text) {
    int[] starts = new int[32];
    int count = 1;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\r') {
        if (count == starts.length) {
          starts = Arrays.copyOf(starts, count * 2);
        }
        starts[count++] = i + 1;
      }
    }
    return Arrays.copyOf(starts, count);
  }

  public String text() {
    return text;
  }

  public Location locate(int offset) {
    return origin.apply(offset);
  }

  SchemaException syntaxError(int offset, String cause, String remedy) {
    return new SchemaException(Problem.Code.SYNTAX, locate(offset), cause, remedy);
  }
}
