package dev.driftgate.verification.bench;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;

/** The times of separate processes, in seconds. */
record Figure(List<Double> times) {
  double median() {
    return Quantiles.median().compute(times);
  }

  /** How many times as long this takes, by the medians. The range pairs the extremes. */
  String over(Figure other) {
    return "%s (%s to %s)"
        .formatted(
            Timer.ratio(median() / other.median()),
            Timer.ratio(Collections.min(times) / Collections.max(other.times)),
            Timer.ratio(Collections.max(times) / Collections.min(other.times)));
  }

  @Override
  public String toString() {
    return "%s (%s to %s)"
        .formatted(
            Timer.shown(median()),
            Timer.shown(Collections.min(times)),
            Timer.shown(Collections.max(times)));
  }
}
