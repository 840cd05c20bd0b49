package dev.driftgate.verification.bench;

import dev.driftgate.verification.bench.DiffBenchmark.Models;
import dev.driftgate.verification.bench.DiffBenchmark.Snapshots;
import liquibase.diff.DiffResult;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;

/** As {@link DiffBenchmark}, for an estate on which one call warms the JVM by itself. */
@BenchmarkMode(Mode.AverageTime)
@Fork(
    jvmArgs = {
      "-Xms4g",
      "-Xmx4g",
      "-XX:+UseParallelGC",
      DiffBenchmark.NO_ANALYTICS,
      DiffBenchmark.NO_LOG
    })
public class LargeDiffBenchmark {
  @Benchmark
  @Warmup(iterations = 15, time = 1)
  @Measurement(iterations = 3, time = 1)
  public String driftgate(Models models) {
    return new DiffBenchmark().driftgate(models);
  }

  @Benchmark
  @Warmup(iterations = 0)
  @Measurement(iterations = 1, time = 1)
  public DiffResult liquibase(Snapshots snapshots) throws Exception {
    return new DiffBenchmark().liquibase(snapshots);
  }
}
