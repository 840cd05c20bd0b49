package dev.driftgate.safety;

/** How much a finding can hurt, worst first. */
public enum Tier {
  /** There is no dependable way back. Blocked by default. */
  UNRECOVERABLE,
  /** Something is lost, exposed or broken, and there is a way back. Blocked by default. */
  DESTRUCTIVE,
  /** Nothing is lost, but data is rewritten or recomputed. */
  EXPENSIVE,
  /** Worth a look. */
  WARNING
}
