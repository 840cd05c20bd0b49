package dev.driftgate.sql.shared.replay;

import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import java.util.List;

/**
 * What a deploy must know of one statement of a hand-written script.
 *
 * @param repeatable whether running it twice does what running it once does. For a variable or a
 *     temporary object, whether it comes out the same at any time.
 * @param file which of the script's files it is in, counted from 0. Each has a session of its own.
 * @param defaults the session's database and schema just before it
 * @param names the variables and temporary objects that it sets, fills or removes
 * @param changed the lasting objects that it is about, or whose rows it writes
 * @param read the other objects that it reads, copies or calls
 * @param written the tables from before the script whose own rows or values it changes
 */
public record ReplayedStatement(
    Location location,
    Sort sort,
    boolean repeatable,
    int file,
    List<ObjectKey> defaults,
    List<String> names,
    List<ObjectKey> changed,
    List<ObjectKey> read,
    List<ObjectName> written) {

  /** The sorts of statement. Plans store these names. */
  public enum Sort {
    /** Switches to a database or schema. */
    USE,
    /** Switches to a role. */
    ROLE,
    /** Sets anything else in the session, such as a parameter, or a variable to a constant. */
    SETTING,
    /** Sets a variable to a value that it computes. */
    VARIABLE,
    /** Creates, alters or fills a temporary object. */
    TEMPORARY,
    /** Removes a temporary object or a computed variable. */
    DISCARD,
    BEGIN,
    COMMIT,
    ROLLBACK,
    /** A query, or another harmless statement. */
    QUERY,
    /** Changes a definition or a grant. */
    DEFINITION,
    /** Changes rows or files, or may consume a stream. */
    WRITE,
    /**
     * An accepted gap, which may change its subject in any way. With no subject it may change
     * anything.
     */
    UNKNOWN;

    /** Whether what it does outlasts the session. */
    public boolean changes() {
      return this == DEFINITION || this == WRITE || this == UNKNOWN;
    }
  }
}
