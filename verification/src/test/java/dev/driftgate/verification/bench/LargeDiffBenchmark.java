package dev.driftgate.verification.bench;

import liquibase.diff.DiffResult;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Warmup;

/** As {@link DiffBenchmark}, for an estate on which one call warms the JVM by itself. */
public class LargeDiffBenchmark extends DiffBenchmark {
  @Override
  @Benchmark
  @Warmup(iterations = 15, time = 1)
  @Measurement(iterations = 3, time = 1)
  public String driftgate(Models models) {
    return super.driftgate(models);
  }

  @Override
  @Benchmark
  @Warmup(iterations = 0)
  @Measurement(iterations = 1, time = 1)
  public DiffResult liquibase(Snapshots snapshots) throws Exception {
    return super.liquibase(snapshots);
  }
}
