package dev.driftgate.verification;

import java.util.Optional;

/**
 * An attribute as a user would write it.
 *
 * @param value what reading it must give, where that is known without reading it
 */
record Clause(String sql, Optional<Object> value) {
  /** Equal for two clauses of one attribute that mean the same. */
  Object meaning() {
    return value.orElse(sql);
  }
}
