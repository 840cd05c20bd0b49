package dev.driftgate.plan;

import dev.driftgate.model.Kind;

/**
 * The part of a script that a step belongs to. Phases run in this order, except where one object
 * must make way for another. What can fail on the data comes before anything is lost.
 */
public enum Phase {
  /** Stop what runs by itself, and would get in the way. */
  PAUSE,
  /** Create and alter the storage that containers may lie in. */
  STORAGE,
  /** Create, rename and alter what lies outside schemas, and schemas themselves. */
  CONTAINERS,
  /** These apply only to objects that are created after them. */
  FUTURE_GRANTS,
  /** Create and alter what tables may need, such as sequences and stages. */
  FOUNDATION,
  RENAME,
  /**
   * What stops the script, with nothing changed yet, if the data does not fit or can no longer be
   * had.
   */
  VERIFY,
  /** Create tables and copies, add columns, make columns required. */
  EXPAND,
  /** Drop foreign keys. */
  UNLINK,
  /** Drop other constraints, and detach what is in the way. */
  RELEASE,
  /** Rename, retype and drop columns; swap in rebuilt tables. */
  ALTER,
  /** Create and replace whatever reads other objects. */
  DERIVE,
  /** Add keys and checks. */
  CONSTRAIN,
  /** Add foreign keys. */
  LINK,
  /** Set tags, policies and the like. */
  ATTACH,
  REVOKE,
  GRANT,
  DROP,
  /** Join up again what a change of owner has cut apart. */
  RELINK,
  /** Start the tasks of a graph that are not its root. */
  RESUME_PARTS,
  /** Start again what was paused. */
  RESUME,
  /** Settings that would take away a way back if they came earlier. */
  FINISH,
  /** Last, since the deployer may lose control. */
  OWNERSHIP;

  /** The phase in which objects of a kind are defined, unless they hold rows of their own. */
  public static Phase of(Kind kind) {
    boolean foundation = kind.is(Kind.Trait.FOUNDATION);
    if (kind.namespace().depth() < 3) {
      return foundation ? STORAGE : CONTAINERS;
    }
    return foundation ? FOUNDATION : DERIVE;
  }
}
