package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Optional;

/**
 * A column's built-in counter.
 *
 * @param always whether the platform refuses values that a writer supplies
 * @param ordered whether values only ever grow; empty where that is left to the platform
 */
public record Identity(long start, long increment, boolean always, Optional<Boolean> ordered) {
  public Identity {
    checkArgument(increment != 0, "an identity cannot step by 0");
  }

  @Override
  public String toString() {
    return (always ? "ALWAYS " : "")
        + "START "
        + start
        + " INCREMENT "
        + increment
        + ordered.map(order -> order ? " ORDER" : " NOORDER").orElse("");
  }
}
