package dev.driftgate.internal.extract;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;

/** Replaces a range of a file's text, as it is with LF line ends and no byte order mark. */
record Splice(Path file, int start, int end, String text) {
  private static final Comparator<Splice> ORDER =
      Comparator.comparingInt(Splice::start).thenComparingInt(Splice::end);

  /**
   * Applies one file's splices, and keeps its byte order mark and line ends. Insertions at one
   * place keep their order, and ranges that overlap are removed once.
   */
  static String apply(String exact, Collection<Splice> splices) {
    String lineEnd = exact.contains("\r\n") ? "\r\n" : "\n";
    int from = exact.startsWith("\uFEFF") ? 1 : 0;
    StringBuilder edited = new StringBuilder(exact.substring(0, from));
    int at = 0;
    for (Splice splice : splices.stream().distinct().sorted(ORDER).toList()) {
      for (; at < splice.end; at++) {
        int next = from + (exact.startsWith("\r\n", from) ? 2 : 1);
        if (at < splice.start) {
          edited.append(exact, from, next);
        }
        from = next;
      }
      edited.append(splice.text.replace("\r\n", "\n").replace("\n", lineEnd));
    }
    return edited.append(exact, from, exact.length()).toString();
  }
}
