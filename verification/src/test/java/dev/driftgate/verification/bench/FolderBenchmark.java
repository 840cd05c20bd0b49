package dev.driftgate.verification.bench;

import static com.google.common.base.Preconditions.checkState;
import static dev.driftgate.snowflake.Snowflake.DIALECT;
import static dev.driftgate.verification.bench.Timer.heading;
import static dev.driftgate.verification.bench.Timer.row;

import dev.driftgate.Comparison;
import dev.driftgate.Formatting;
import dev.driftgate.Lint;
import dev.driftgate.ReadOptions;
import dev.driftgate.Review;
import dev.driftgate.Revisions;
import dev.driftgate.Schemas;
import dev.driftgate.git.GitBase;
import dev.driftgate.git.TestRepository;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.report.Reports;
import dev.driftgate.safety.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The work of the commands on a project of 20,000 files, beside a read of it. Each call is the
 * first of its JVM, which has the launcher's settings and uses every core, as the command line
 * does.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
    jvmArgs = {
      "-XX:TieredStopAtLevel=1",
      "-XX:+UseSerialGC",
      "-XX:InitialRAMPercentage=6",
      "-Xmn32m",
      "-XX:MaxTenuringThreshold=0"
    })
public class FolderBenchmark {
  private static final GeneratedWarehouse ESTATE = new GeneratedWarehouse(20_000, 1);
  private static final ReadOptions OPTIONS =
      ReadOptions.NONE.withExecutor(ForkJoinPool.commonPool());

  /** The folder that holds {@code base}, and the repository {@code project}. */
  @Param("")
  public String input;

  static void run(Path scratch) throws Exception {
    Path project = scratch.resolve("project");
    writeFormatted(ESTATE.live(), scratch.resolve("base"));
    writeFormatted(ESTATE.live(), project);
    new TestRepository(scratch)
        .run("cd project; git init -q; git config gc.auto 0; commit; git gc -q");
    writeFormatted(ESTATE, project);
    Map<String, Figure> time = Jmh.run(FolderBenchmark.class, scratch.toString());
    heading("Work", "Time", "Against a read");
    row("read", time.get("read"), "");
    for (String work : List.of("compare", "compareWithGit", "lint", "formatCheck")) {
      row(work, time.get(work), time.get(work).over(time.get("read")));
    }
  }

  private static void writeFormatted(GeneratedWarehouse estate, Path folder) throws IOException {
    for (Map.Entry<Path, String> file :
        Formatting.of(DIALECT, estate.write(folder), OPTIONS).entrySet()) {
      Files.writeString(file.getKey(), file.getValue());
    }
  }

  private Path project() {
    return Path.of(input, "project");
  }

  @Benchmark
  public SchemaModel read() {
    return Schemas.read(DIALECT, project(), OPTIONS);
  }

  @Benchmark
  public String compare() {
    Revisions both = Revisions.read(DIALECT, project(), Path.of(input, "base"), OPTIONS);
    return report(Schemas.compare(both.project(), both.base()));
  }

  @Benchmark
  public String compareWithGit() {
    try (GitBase base = GitBase.open(project(), "main")) {
      return report(base.compare(DIALECT, OPTIONS));
    }
  }

  private static String report(Comparison comparison) {
    Review review = comparison.classify(Policy.strict());
    checkState(review.render().statements().size() == 2 * ESTATE.changed(), "changes are missing");
    return Reports.text(review);
  }

  @Benchmark
  public String lint() {
    return Reports.text(Lint.of(DIALECT, project(), OPTIONS).check(Policy.strict()));
  }

  @Benchmark
  public void formatCheck() {
    checkState(Formatting.of(DIALECT, project(), OPTIONS).isEmpty(), "a file is not formatted");
  }
}
