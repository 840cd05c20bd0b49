package dev.driftgate.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression, query or clause, kept as written and compared by its tokens. Get one from {@link
 * Platform#parseSql}.
 *
 * @param text what is shown and written back
 * @param canonical the tokens without comments, spacing or insignificant letter case
 * @param relations the tables and views that it selects from, as it names them
 * @param mentions the other things that it names and that may be objects: functions, sequences,
 *     stages
 */
public record SqlText(
    String text, String canonical, List<ObjectName> relations, List<ObjectName> mentions) {
  public SqlText {
    requireNonNull(text, "text");
    requireNonNull(canonical, "canonical");
    relations = ImmutableList.copyOf(relations);
    mentions = ImmutableList.copyOf(mentions);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SqlText that && canonical.equals(that.canonical);
  }

  @Override
  public int hashCode() {
    return canonical.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
