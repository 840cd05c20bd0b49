package dev.driftgate.safety;

/** Whether a script may run. */
public enum Verdict {
  PASS,
  /** A finding lacks one of its gates. */
  BLOCKED,
  /** Nothing is blocked, but something could not be read, compared or planned. */
  INCOMPLETE
}
