package dev.driftgate.internal.extract;

/** An edit cannot be made safely. The message gives the cause and what to do instead. */
final class UnsafeEditException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnsafeEditException(String cause, String remedy) {
    super(cause + "; " + remedy, null, false, false);
  }

  static UnsafeEditException byHand(String cause) {
    return new UnsafeEditException(cause, "make the change by hand");
  }
}
