package dev.driftgate.diff;

import java.util.Optional;

/** What happens to an object, or to a part of one. */
public enum Action {
  CREATE,
  DROP,
  ALTER,
  RENAME;

  static Action between(Optional<?> before, Optional<?> after) {
    return before.isEmpty() ? CREATE : after.isEmpty() ? DROP : ALTER;
  }
}
