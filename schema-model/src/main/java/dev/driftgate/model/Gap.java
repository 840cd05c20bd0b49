package dev.driftgate.model;

import java.util.Optional;

/**
 * Something that could not be read, compared or planned. While a gap is open, no verdict is PASS.
 *
 * @param object the name by which a policy can accept the gap
 * @param key the object that stays untouched when it does; empty for a statement about no object
 */
public record Gap(String object, String reason, Optional<ObjectKey> key, Location location) {
  /** A gap on one object. */
  public static Gap on(ObjectKey key, String reason, Location location) {
    return new Gap(key.toString(), reason, Optional.of(key), location);
  }

  /** A gap that belongs to no one object, such as a procedure call. */
  public static Gap named(String label, String reason, Location location) {
    return new Gap(label, reason, Optional.empty(), location);
  }
}
