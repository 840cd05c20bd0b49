package dev.driftgate.sql.read;

/** Thrown in a replay at a statement that the platform would refuse. */
final class Refused extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Refused(String reason) {
    super(reason, null, false, false);
  }
}
