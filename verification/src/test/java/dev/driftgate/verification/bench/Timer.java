package dev.driftgate.verification.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Times work, in seconds. Each piece of work says whether its result was right. */
final class Timer {
  private static final Path LAUNCHER = Path.of("driftgate").toAbsolutePath();

  private Timer() {}

  static double once(Callable<Boolean> work) throws Exception {
    long start = System.nanoTime();
    checkState(work.call(), "the work that was timed gave a wrong result");
    return (System.nanoTime() - start) / 1e9;
  }

  /** The times of a process that is run once for each fork. */
  static Figure processes(Callable<Boolean> process) throws Exception {
    return new Figure(runs(0, Jmh.FORKS, process));
  }

  /** The median of at least three runs that fill {@code seconds}, after as long a warm-up. */
  static double warm(double seconds, Callable<Boolean> work) throws Exception {
    runs(seconds, 1, work);
    return Quantiles.median().compute(runs(seconds, 3, work));
  }

  private static List<Double> runs(double seconds, int least, Callable<Boolean> work)
      throws Exception {
    List<Double> times = new ArrayList<>();
    for (double total = 0; total < seconds || times.size() < least; ) {
      double time = once(work);
      times.add(time);
      total += time;
    }
    return times;
  }

  /** A whole process of the command line, with a heap of 2 GB, that must succeed. */
  static Callable<Boolean> command(Object... arguments) {
    return commandIn(2, arguments);
  }

  static Callable<Boolean> commandIn(int gigabytes, Object... arguments) {
    return process(gigabytes, Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toArray());
  }

  static Callable<Boolean> emptyJvm() {
    return process(2, Path.of(System.getProperty("java.home"), "bin", "java"), "-version");
  }

  private static Callable<Boolean> process(int gigabytes, Object... words) {
    ProcessBuilder process =
        new ProcessBuilder(Stream.of(words).map(Object::toString).toList())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    process.environment().put("JAVA_OPTS", "-Xmx" + gigabytes + "g");
    return () -> {
      int exit = process.start().waitFor();
      checkState(exit == 0, "%s exited with %s", process.command(), exit);
      return true;
    };
  }

  static String shown(double seconds) {
    return seconds < 1
        ? String.format(Locale.ROOT, "%.1f ms", seconds * 1000)
        : String.format(Locale.ROOT, "%.2f s", seconds);
  }

  static String ratio(double value) {
    return String.format(Locale.ROOT, value < 3 ? "%.2f×" : value < 100 ? "%.1f×" : "%.0f×", value);
  }

  /** Prints a row of a Markdown table. */
  static void row(Object... cells) {
    System.out.println(
        "| " + String.join(" | ", Stream.of(cells).map(Object::toString).toList()) + " |");
  }

  static void heading(String... columns) {
    System.out.println();
    row((Object[]) columns);
    System.out.println("|---".repeat(columns.length) + "|");
  }
}
