package dev.driftgate.verification.bench;

import static dev.driftgate.verification.bench.Timer.heading;
import static dev.driftgate.verification.bench.Timer.row;
import static dev.driftgate.verification.bench.Timer.shown;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Prints the tables of {@code docs/performance.md}. Run it with {@code verification/benchmark.sh}.
 */
public final class Benchmarks {
  private static final List<String> PARTS =
      List.of(
          "headline",
          "diff",
          "diff-large",
          "reading",
          "folders",
          "large",
          "deploy",
          "start",
          "shapes",
          "access",
          "edits");

  private Benchmarks() {}

  public static void main(String[] parts) throws Exception {
    Path scratch = Files.createTempDirectory("driftgate-benchmark");
    try {
      for (String part : parts.length == 0 ? PARTS : List.of(parts)) {
        switch (part) {
          case "headline" -> DiffBenchmark.run(DiffBenchmark.class, "1000/1");
          case "diff" -> DiffBenchmark.run(DiffBenchmark.class, "1000/100", Estate.OMOP);
          case "diff-large" -> DiffBenchmark.run(LargeDiffBenchmark.class, "10000/1");
          case "reading" -> ReadingBenchmark.run();
          case "folders" -> FolderBenchmark.run(scratch.resolve("folders"));
          case "start" -> start();
          case "large" -> Scaling.compare(scratch.resolve("large"));
          case "deploy" -> Scaling.deploy(scratch.resolve("deploy"));

          case "shapes" -> Shapes.run(scratch);
          case "access" -> AccessCost.run();
          case "edits" -> EditCost.run(scratch.resolve("edits"));
          default -> throw new IllegalArgumentException("choose among " + PARTS);
        }
      }
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void start() throws Exception {
    double empty = Timer.warm(2, Timer.emptyJvm());
    double example =
        Timer.warm(
            4, Timer.command("compare", "examples/snowflake/project", "examples/snowflake/live"));
    heading("The README's example", "An empty JVM", "Difference");
    row(shown(example), shown(empty), shown(example - empty));
  }
}
