package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object's name as the platform stores it, qualified as far as known. The parts carry no quotes.
 * Use {@link Platform#parseName} to get one from SQL text.
 */
public final class ObjectName implements Comparable<ObjectName> {
  private final ImmutableList<String> parts;

  /** The same parts, which comparisons reach sooner here. */
  private final String[] array;

  private final int hash;

  /**
   * A name from its stored parts, outermost first. It needs at least one, and none may be empty.
   */
  public ObjectName(List<String> parts) {
    this.parts = ImmutableList.copyOf(parts);
    array = new String[this.parts.size()];
    checkArgument(!parts.isEmpty(), "a name has a part");
    int mixed = 0;
    for (int i = 0; i < this.parts.size(); i++) {
      String part = this.parts.get(i);
      array[i] = part;
      checkArgument(!part.isEmpty(), "a name has no empty part: %s", parts);
      // With a list's factor of 31, S1.T10 and S0.T20 would collide.
      mixed = mixed * 0x9E3779B1 + part.hashCode();
    }
    hash = mixed;
  }

  /** The name's parts, outermost first. */
  public List<String> parts() {
    return parts;
  }

  /** A name from parts that are already in their stored letter case. */
  public static ObjectName of(String... parts) {
    return new ObjectName(ImmutableList.copyOf(parts));
  }

  /** The last part. */
  public String simple() {
    return array[array.length - 1];
  }

  /** Every part but the last. */
  public List<String> qualifier() {
    return parts.subList(0, parts.size() - 1);
  }

  /** The name of {@code simple} inside this container. */
  public ObjectName child(String simple) {
    return of(simple).qualifiedBy(parts, parts.size() + 1);
  }

  /** The name of {@code simple} in the same container. */
  public ObjectName sibling(String simple) {
    return of(simple).qualifiedBy(qualifier(), parts.size());
  }

  /**
   * Fills in missing leading parts.
   *
   * @param container the container that bare names live in, itself qualified as far as known
   * @param depth how many parts a complete name has
   */
  public ObjectName qualifiedBy(List<String> container, int depth) {
    int usable = container.size() - (parts.size() - 1);
    if (parts.size() >= depth || usable <= 0) {
      return this;
    }
    return new ObjectName(
        ImmutableList.<String>builder().addAll(container.subList(0, usable)).addAll(parts).build());
  }

  @Override
  public int compareTo(ObjectName other) {
    for (int i = 0; i < array.length && i < other.array.length; i++) {
      int order = array[i].compareTo(other.array[i]);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(array.length, other.array.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof ObjectName that
            && hash == that.hash
            && Arrays.equals(array, that.array));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** The parts joined by dots. Only a part that holds a dot or a double quote is quoted. */
  @Override
  public String toString() {
    return dotted(parts);
  }

  static String dotted(List<String> parts) {
    StringBuilder text = new StringBuilder(32);
    for (int i = 0; i < parts.size(); i++) {
      String part = parts.get(i);
      boolean plain = part.indexOf('.') < 0 && part.indexOf('"') < 0;
      text.append(i == 0 ? "" : ".").append(plain ? part : '"' + part.replace("\"", "\"\"") + '"');
    }
    return text.toString();
  }
}
