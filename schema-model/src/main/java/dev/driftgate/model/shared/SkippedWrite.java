package dev.driftgate.model.shared;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Skipped;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What a {@link Skipped} statement does to data, so that a comparison can tell whether its plan
 * depends on that statement.
 *
 * @param digest a hash of the statement's text
 * @param written the tables that it changes, in order, followed by their later names
 * @param read likewise the relations that it reads
 * @param migration the {@linkplain MigrationFile#id id} of its migration; empty if its file is not
 *     a migration
 */
public record SkippedWrite(
    Sort sort,
    String digest,
    Set<ObjectKey> written,
    Set<ObjectKey> read,
    Optional<String> migration) {

  /**
   * Ends the reason of a gap on a statement that is read in full, and that loses rows. Such a gap
   * hides nothing, so it does not count on the live side.
   */
  public static final String REVIEW = "; review what it loses, and accept this gap";

  public SkippedWrite {
    written = ImmutableSet.copyOf(written);
    read = ImmutableSet.copyOf(read);
  }

  /** The sorts of write. */
  public enum Sort {
    /** Gives a new table its first rows, as CLONE does. */
    FILLS,
    /** Adds rows, or fills NULLs. */
    ADDS,
    /** Deletes rows or overwrites values, and adds no row. */
    ERASES,
    /** Both removes and adds rows. */
    REPLACES,
    /** Makes a table, database or schema anew each time that its notebook or program runs. */
    RECREATES,
    /** Exports data, or changes files, history or a table that no migration creates. */
    OTHER
  }

  /** The same write, with each of its objects under another key. */
  public SkippedWrite renamed(UnaryOperator<ObjectKey> rename) {

    return new SkippedWrite(
        sort,
        digest,
        written.stream().map(rename).collect(toImmutableSet()),
        read.stream().map(rename).collect(toImmutableSet()),
        migration);
  }
}
