package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A set of kinds within which a name can be used once.
 *
 * @param depth how many parts a complete name has: 1 in the account, 2 in a database, 3 in a
 *     schema, 4 on a relation
 */
public record Namespace(String name, int depth) {
  /** The outermost containers: databases or catalogs. */
  public static final Namespace DATABASE = new Namespace("DATABASE", 1);

  /** The names of schemas, which have two parts. */
  public static final Namespace SCHEMA = new Namespace("SCHEMA", 2);

  /** The tables, views and other objects that a query can select from. */
  public static final Namespace RELATION = new Namespace("RELATION", 3);

  public Namespace {
    requireNonNull(name, "name");
    checkArgument(depth >= 1 && depth <= 4, "depth is from 1 to 4, not %s", depth);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Namespace that && depth == that.depth && name.equals(that.name));
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  /** Whether this is {@link #DATABASE} or {@link #SCHEMA}. */
  public boolean isContainer() {
    return equals(DATABASE) || equals(SCHEMA);
  }
}
