package dev.driftgate.plan;

/**
 * The part of a script that a step belongs to. Phases run in this order, except where one object
 * must make way for another. What can fail on the data comes before anything is lost.
 */
public enum Phase {
  /** Create, rename and alter databases and schemas. */
  CONTAINERS,
  RENAME,
  /** Read-only assertions that stop the script if the data does not fit. */
  VERIFY,
  /** Create tables and copies, add columns, make columns required. */
  EXPAND,
  /** Drop foreign keys. */
  UNLINK,
  /** Drop other constraints. */
  RELEASE,
  /** Rename, retype and drop columns; swap in rebuilt tables. */
  ALTER,
  /** Create and replace whatever reads other objects. */
  DERIVE,
  /** Add keys and checks. */
  CONSTRAIN,
  /** Add foreign keys. */
  LINK,
  DROP,
  /** Settings that would take away a way back if they came earlier. */
  FINISH
}
