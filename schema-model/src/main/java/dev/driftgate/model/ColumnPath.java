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

  public static ColumnPath of(String... parts) {
    return new ColumnPath(ImmutableList.copyOf(parts));
  }

  public ColumnPath child(String name) {
    return new ColumnPath(ImmutableList.<String>builder().addAll(parts).add(name).build());
  }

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

  public boolean isNested() {
    return parts.size() > 1;
  }

  @Override
  public String toString() {
    return ObjectName.dotted(parts);
  }
}
