package dev.driftgate.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A kind of object, declared as data. Kinds are constants of a dialect, and are equal only to
 * themselves.
 */
public final class Kind {
  /** The properties of a kind that platform-neutral code relies on. */
  public enum Trait {
    /** Stores rows that cannot be recomputed. Its columns are compared one by one. */
    HOLDS_DATA,
    /**
     * Remembers how far a consumer has read, as a stream does.
     *
     * @see <a href="https://docs.snowflake.com/en/user-guide/streams-intro.html">Snowflake:
     *     Introduction to streams</a>
     */
    HOLDS_CURSOR,
    /** Has a counter, a history or files that cannot be recovered once it is dropped. */
    HOLDS_STATE,
    /** Limits who can reach or see something, as a policy does. */
    GUARDS_ACCESS,
    /** Guards the tables in its container, or the one that it is on, without being attached. */
    GUARDS_CONTAINER,
    HAS_COLUMNS,
    /** May declare column types, though a query decides them. */
    TYPED_COLUMNS,
    /** Treats a different column order as a change. */
    ORDERED_COLUMNS,
    RENAMABLE,
    /** Allows several objects of one name, which differ by their argument types. */
    OVERLOADED,
    /** Is a table of any sort, so dropping it counts as dropping a table. */
    TABLE_LIKE,
    /** Is the platform's ordinary table, which a plain CREATE TABLE makes. */
    BASE_TABLE,
    /** Is an ordinary view: it stores nothing, and reading it reads its sources. */
    PLAIN_VIEW,
    /** Stores the result of its query, which is computed in full at creation. */
    MATERIALIZED,
    /**
     * Has a query that may name a temporary object from any file of the project, as in a pipeline.
     */
    MAY_READ_TEMPORARY,
    /** Is a function, which expressions call. */
    CALLED_IN_QUERIES,
    /** Is a procedure, which a CALL statement runs. */
    CALLED_AS_STATEMENT,
    /** Passes its own policies on to each object that it is set on, as a tag can. */
    CARRIES_POLICIES,
    /** Reads no table, and is created before tables since they may need it. */
    FOUNDATION,
    /** Is assumed to exist if a source names it but does not declare it. */
    ASSUMED,
    /** Cannot be handed to another owner, so the role that a file creates it in is not followed. */
    KEEPS_OWNER,
    /** Is listed by a live read only for a project that declares one, or that claims the kind. */
    READ_ON_REQUEST
  }

  /** How a dialect's live reader finds and describes a kind. Only that dialect looks inside. */
  public interface LiveRead {}

  private final String keyword;
  private final String addressedAs;
  private final Namespace namespace;
  private final ImmutableSet<Trait> traits;
  private final ImmutableMap<String, Attribute<?>> attributes;
  private final ImmutableList<Attribute<?>> listed;
  private final Optional<Attribute<?>> body;
  private final ImmutableList<Attribute<?>> required;
  private final ImmutableSet<String> privilegesInAll;
  private final Optional<LiveRead> liveRead;
  private final Altering altering;

  /** What this kind's ALTER does differently from what its attributes declare. */
  private record Altering(
      ImmutableMap<Attribute<?>, Reset> resets, ImmutableList<Set<Attribute<?>>> groups) {}

  private Kind(
      String keyword,
      String addressedAs,
      Namespace namespace,
      Collection<Trait> traits,
      List<Attribute<?>> attributes,
      List<Attribute<?>> required,
      Set<String> privilegesInAll,
      Optional<LiveRead> liveRead,
      Altering altering) {
    this.altering = altering;
    this.privilegesInAll = ImmutableSet.copyOf(privilegesInAll);
    this.liveRead = liveRead;
    this.required = ImmutableList.copyOf(required);
    this.keyword = keyword;
    this.addressedAs = addressedAs;
    this.namespace = namespace;
    this.traits = Sets.immutableEnumSet(traits);
    this.attributes = Maps.uniqueIndex(attributes, Attribute::name);
    listed = ImmutableList.copyOf(attributes);
    body =
        attributes.stream()
            .filter(each -> each.placement() == Attribute.Placement.BODY)
            .findFirst();
  }

  /** Declares a kind by the keyword that follows CREATE, such as {@code STREAMING TABLE}. */
  public static Kind of(String keyword, Namespace namespace, Trait... traits) {
    return new Kind(
        keyword,
        keyword,
        namespace,
        List.of(traits),
        List.of(),
        List.of(),
        Set.of(),
        Optional.empty(),
        new Altering(ImmutableMap.of(), ImmutableList.of()));
  }

  /** Declares a kind that lives in a schema, in a namespace of its own. */
  public static Kind inSchema(String keyword, Trait... traits) {
    return of(keyword, new Namespace(keyword, 3), traits);
  }

  /** Declares a kind that lives outside any database, in a namespace of its own. */
  public static Kind inAccount(String keyword, Trait... traits) {
    return of(keyword, new Namespace(keyword, 1), traits);
  }

  /** A copy with these attributes added, in the order in which SQL writes them. */
  public Kind with(Attribute<?>... more) {
    return with(List.of(more));
  }

  /** As {@link #with(Attribute...)}, for a list. */
  public Kind with(List<? extends Attribute<?>> more) {
    return new Kind(
        keyword,
        addressedAs,
        namespace,
        traits,
        ImmutableList.<Attribute<?>>builder().addAll(attributes.values()).addAll(more).build(),
        required,
        privilegesInAll,
        liveRead,
        altering);
  }

  /** A copy that ALTER and DROP call by another keyword. */
  public Kind addressedAs(String other) {
    return new Kind(
        keyword,
        other,
        namespace,
        traits,
        attributes(),
        required,
        privilegesInAll,
        liveRead,
        altering);
  }

  /** A copy for which every definition, in SQL or in a snapshot, must have these attributes. */
  public Kind requiring(Attribute<?>... needed) {
    return new Kind(
        keyword,
        addressedAs,
        namespace,
        traits,
        attributes(),
        List.of(needed),
        privilegesInAll,
        liveRead,
        altering);
  }

  /**
   * A copy with the privileges that GRANT ALL has always given, for a platform that stores them one
   * by one.
   */
  public Kind grantingInAll(String... privileges) {
    return new Kind(
        keyword,
        addressedAs,
        namespace,
        traits,
        attributes(),
        required,
        ImmutableSet.copyOf(privileges),
        liveRead,
        altering);
  }

  /** A copy that a live read finds and describes in this way. */
  public Kind readBy(LiveRead read) {
    return new Kind(
        keyword,
        addressedAs,
        namespace,
        traits,
        attributes(),
        required,
        privilegesInAll,
        Optional.of(read),
        altering);
  }

  /**
   * A copy on which these attributes, which other kinds share, go back to their defaults in this
   * way.
   */
  public Kind resetting(Reset way, Attribute<?>... shared) {
    ImmutableMap.Builder<Attribute<?>, Reset> resets = ImmutableMap.builder();
    resets.putAll(altering.resets());
    List.of(shared).forEach(attribute -> resets.put(attribute, way));
    return alteredBy(new Altering(resets.buildKeepingLast(), altering.groups()));
  }

  /**
   * A copy on which one SET gives all of these attributes that change, since the platform checks
   * them against each other after every statement. Any other attribute is set alone.
   */
  public Kind settingTogether(List<? extends Attribute<?>> group) {
    return alteredBy(
        new Altering(
            altering.resets(),
            ImmutableList.<Set<Attribute<?>>>builder()
                .addAll(altering.groups())
                .add(ImmutableSet.copyOf(group))
                .build()));
  }

  private Kind alteredBy(Altering other) {
    return new Kind(
        keyword,
        addressedAs,
        namespace,
        traits,
        attributes(),
        required,
        privilegesInAll,
        liveRead,
        other);
  }

  /** How the attribute goes back to its default on this kind; empty if that is not declared. */
  public Optional<Reset> reset(Attribute<?> attribute) {
    return Optional.ofNullable(altering.resets().get(attribute)).or(attribute::reset);
  }

  /**
   * The attributes that share a SET with this one, itself included. See {@link #settingTogether}.
   */
  public Set<Attribute<?>> setWith(Attribute<?> attribute) {
    return altering.groups().stream()
        .filter(group -> group.contains(attribute))
        .findFirst()
        .orElse(Set.of(attribute));
  }

  /** See {@link #grantingInAll}. */
  public Set<String> privilegesInAll() {
    return privilegesInAll;
  }

  /** See {@link #readBy}. */
  public Optional<LiveRead> liveRead() {
    return liveRead;
  }

  /** The attributes that every definition must have. */
  public List<Attribute<?>> required() {
    return required;
  }

  /** The keyword by which ALTER and DROP call this kind. */
  public String addressedAs() {
    return addressedAs;
  }

  /** Whether a statement that names {@code other} covers this kind, as TABLE does DYNAMIC TABLE. */
  public boolean isSortOf(Kind other) {
    return keyword.endsWith(other.keyword) || addressedAs.equals(other.keyword);
  }

  /** The keyword that follows CREATE, which also names the kind in reports and snapshots. */
  public String keyword() {
    return keyword;
  }

  /** The namespace in which the names of this kind's objects are unique. */
  public Namespace namespace() {
    return namespace;
  }

  /** Whether the kind has this trait. */
  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** The attributes, in the order in which SQL writes them. */
  public List<Attribute<?>> attributes() {
    return listed;
  }

  /** The attribute with this name, if the kind has one. */
  public Optional<Attribute<?>> attribute(String name) {
    return Optional.ofNullable(attributes.get(name));
  }

  /** The first attribute that is written as the body, such as a view's query. */
  @Internal
  public Optional<Attribute<?>> body() {
    return body;
  }

  /** Whether this exact attribute is one of the kind's. */
  public boolean has(Attribute<?> attribute) {
    return attribute.equals(attributes.get(attribute.name()));
  }

  @Override
  public String toString() {
    return keyword;
  }
}
