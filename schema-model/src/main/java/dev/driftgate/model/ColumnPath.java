package dev.driftgate.model;

import com.google.common.collect.ImmutableList;
import java.util.List;

/**
 * A column, or a field nested in one. An array's items are {@code element}; a map has {@code key}
 * and {@code value}.
 */
public record ColumnPath(List<String> parts) {
  /** The table itself: the parent of its columns. */
  public static final ColumnPath ROOT = new ColumnPath(List.of());

  public ColumnPath {
    parts = ImmutableList.copyOf(parts);
  }

  /** A path from stored names, outermost first. */
  public static ColumnPath of(String... parts) {
    return new ColumnPath(ImmutableList.copyOf(parts));
  }

  /** The path of a column or field directly inside this one. */
  public ColumnPath child(String name) {
    return new ColumnPath(
        parts.isEmpty()
            ? ImmutableList.of(name)
            : ImmutableList.<String>builder().addAll(parts).add(name).build());
  }

  /** The enclosing path, which is {@link #ROOT} for a top-level column. ROOT has none. */
  public ColumnPath parent() {
    return new ColumnPath(parts.subList(0, parts.size() - 1));
  }

  /** The top-level column. */
  public String column() {
    return parts.get(0);
  }

  /** The last part. */
  public String simple() {
    return parts.get(parts.size() - 1);
  }

  /** Whether this is a field inside a column. */
  public boolean isNested() {
    return parts.size() > 1;
  }

  @Override
  public String toString() {
    return ObjectName.dotted(parts);
  }
}
