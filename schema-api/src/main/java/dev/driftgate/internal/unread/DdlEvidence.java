package dev.driftgate.internal.unread;

/**
 * Evidence that a file may change a schema or lose rows.
 *
 * @param what such as {@code holds a DROP statement}; never the file's own values
 * @param offset where in the text it is
 */
public record DdlEvidence(String what, int offset) {
  static DdlEvidence ofCall(String name, int offset) {
    return new DdlEvidence("uses " + name, offset);
  }

  static DdlEvidence ofSend(int offset) {
    return new DdlEvidence("sends SQL that is not known to be harmless", offset);
  }

  /** Whether it is a call that sends SQL which is not in sight. */
  public boolean isSend() {
    return what.startsWith("sends ");
  }

  /** Whether it is a library's call, and not SQL. */
  public boolean isCall() {
    return what.startsWith("uses ");
  }
}
