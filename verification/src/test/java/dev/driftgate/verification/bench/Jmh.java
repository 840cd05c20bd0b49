package dev.driftgate.verification.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the methods of one benchmark, each in five forks. */
final class Jmh {
  /** How many processes give one {@link Figure}. */
  static final int FORKS = 5;

  private Jmh() {}

  /** Each method's figure, by its name. A fork counts with the median of its iterations. */
  static Map<String, Figure> run(Class<?> benchmark, String input) throws RunnerException {
    Map<String, Figure> figures = new HashMap<>();
    for (RunResult result :
        new Runner(
                new OptionsBuilder()
                    .include(Pattern.quote(benchmark.getName() + "."))
                    .param("input", input)
                    .forks(FORKS)
                    .timeUnit(TimeUnit.SECONDS)
                    .shouldFailOnError(true)
                    .build(),
                OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
            .run()) {
      figures.put(
          result.getPrimaryResult().getLabel(),
          new Figure(
              result.getBenchmarkResults().stream()
                  .map(fork -> fork.getPrimaryResult().getStatistics().getPercentile(50))
                  .toList()));
    }
    return figures;
  }
}
