package dev.driftgate.internal.template;

import com.google.common.base.Ascii;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.Source;
import java.util.Map;
import java.util.TreeMap;

/** Rendered text that remembers which piece each stretch of it came from. */
public final class Output {
  /** The most characters that templating may add to one file. */
  public static final int LIMIT = 16_000_000;

  /** {@code shift} is how far into a text piece the stretch begins. */
  private record Stretch(Piece piece, int shift) {}

  private final StringBuilder text = new StringBuilder();
  private final TreeMap<Integer, Stretch> stretches = new TreeMap<>();
  private final long limit;

  /** Output for a file of this length. */
  public Output(int sourceLength) {
    this.limit = (long) sourceLength + LIMIT;
  }

  /** Adds a text piece's own text, or the value of any other piece. */
  public void append(Piece piece, String value) {
    if (!value.isEmpty()) {
      stretches.put(text.length(), new Stretch(piece, 0));
      grow(piece, value);
    }
  }

  /**
   * Adds a value that {@code printed} was collected for, as by a macro call. Where the value is
   * that text, even trimmed or in another case, it keeps those origins.
   */
  public void append(Piece piece, String value, Output printed) {
    int from =
        value.isEmpty() || printed.text.isEmpty()
            ? -1
            : Ascii.toLowerCase(printed.text).indexOf(Ascii.toLowerCase(value));
    if (from < 0) {
      append(piece, value);
      return;
    }
    int first = printed.stretches.floorKey(from);
    printed
        .stretches
        .subMap(first, from + value.length())
        .forEach(
            (start, stretch) ->
                stretches.put(
                    text.length() + Math.max(start - from, 0),
                    new Stretch(stretch.piece(), stretch.shift() + Math.max(from - start, 0))));
    grow(piece, value);
  }

  private void grow(Piece piece, String value) {
    if ((long) text.length() + value.length() > limit) {
      throw tooLong(piece);
    }
    text.append(value);
  }

  public static SchemaException tooLong(Piece piece) {
    return new SchemaException(
        Problem.Code.LIMIT_EXCEEDED,
        piece.location(),
        "the template produces more than " + LIMIT / 1_000_000 + " million characters",
        "split the file, or shorten its loops");
  }

  /** The text as SQL that is located in {@code template} and in the files that it uses. */
  public Source toSource(Source template) {
    // The locator outlives this object, and need not keep a second copy of the text alive.
    TreeMap<Integer, Stretch> origins = stretches;
    return Source.derived(
        text.toString(),
        offset -> {
          Map.Entry<Integer, Stretch> entry = origins.floorEntry(offset);
          if (entry == null) {
            return template.locate(0);
          }
          Piece piece = entry.getValue().piece();
          int into = entry.getValue().shift() + offset - entry.getKey();
          return piece.type() == Piece.Type.TEXT
              ? piece.source().locate(piece.offset() + into)
              : piece.location();
        });
  }
}
