package dev.driftgate.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A kind of object, declared as data. Kinds are constants of a dialect, and are equal only to
 * themselves.
 */
public final class Kind {
  /** What generic code needs to know of a kind. */
  public enum Trait {
    /** It stores rows in typed columns. Columns without this trait only name a query's output. */
    HOLDS_DATA,
    /** It remembers how far a consumer has read. */
    HOLDS_CURSOR,
    HAS_COLUMNS,
    /** Putting its columns in another order is a change. */
    ORDERED_COLUMNS,
    RENAMABLE
  }

  private final String keyword;
  private final Namespace namespace;
  private final ImmutableSet<Trait> traits;
  private final ImmutableMap<String, Attribute<?>> attributes;

  private Kind(
      String keyword,
      Namespace namespace,
      Collection<Trait> traits,
      List<Attribute<?>> attributes) {
    this.keyword = keyword;
    this.namespace = namespace;
    this.traits = Sets.immutableEnumSet(traits);
    this.attributes = Maps.uniqueIndex(attributes, Attribute::name);
  }

  /** Declares a kind by the keyword that follows CREATE, such as {@code STREAMING TABLE}. */
  public static Kind of(String keyword, Namespace namespace, Trait... traits) {
    return new Kind(keyword, namespace, List.of(traits), List.of());
  }

  /** With these attributes added, in the order in which they are written. */
  public Kind with(Attribute<?>... more) {
    return new Kind(
        keyword,
        namespace,
        traits,
        ImmutableList.<Attribute<?>>builder().addAll(attributes.values()).add(more).build());
  }

  public String keyword() {
    return keyword;
  }

  public Namespace namespace() {
    return namespace;
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public List<Attribute<?>> attributes() {
    return attributes.values().asList();
  }

  public Optional<Attribute<?>> attribute(String name) {
    return Optional.ofNullable(attributes.get(name));
  }

  public boolean has(Attribute<?> attribute) {
    return attribute.equals(attributes.get(attribute.name()));
  }

  @Override
  public String toString() {
    return keyword;
  }
}
