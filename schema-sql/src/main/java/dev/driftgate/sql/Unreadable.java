package dev.driftgate.sql;

/** Thrown while reading a statement that is valid, but cannot be modelled. It becomes a gap. */
public final class Unreadable extends RuntimeException {
  /** {@code reason} says what is not read. */
  public Unreadable(String reason) {
    super(reason, null, false, false);
  }
}
