package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import dev.driftgate.model.shared.MaskedValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One table, view, schema or other object. Equality covers the definition alone: not the location,
 * the hints, what it unsets, the masked values or the observed facts.
 */
public final class SchemaObject {

  private static final Comparator<Constraint> CONSTRAINT_ORDER =
      Comparator.comparing(Constraint::type)
          .thenComparing(constraint -> constraint.name().orElse(""))
          .thenComparing(
              constraint ->
                  constraint.condition().map(SqlText::canonical).orElseGet(constraint::toString));

  private final Kind kind;
  private final ObjectKey key;
  private final ImmutableMap<Attribute<?>, Object> values;
  private final ImmutableList<Column> columns;
  private final ImmutableList<Constraint> constraints;
  private final ImmutableList<Attachment> attachments;
  private final ImmutableList<SqlText> unknownClauses;
  private final ImmutableList<Unset> unsets;
  private final ImmutableMap<String, MaskedValue> maskedValues;
  private final boolean partial;
  private final boolean plainColumns;
  private final ImmutableSortedMap<String, String> facts;
  private final @Nullable ObjectName renamedFrom;
  private final ImmutableList<ObjectName> dependsOn;
  private final ImmutableList<String> externalSteps;
  private final @Nullable Seed seed;
  private final Location location;

  // Computed when first asked for. Threads that race get equal, immutable sets.
  private @Nullable ImmutableSet<ObjectKey> sources;
  private @Nullable ImmutableSet<ObjectKey> references;

  private SchemaObject(Builder builder) {
    kind = builder.kind;
    key = new ObjectKey(kind.namespace(), builder.name, builder.signature);
    attachments = builder.attachments.sorted();
    partial = builder.partial;
    externalSteps = sorted(Comparator.naturalOrder(), builder.externalSteps);
    values = ImmutableMap.copyOf(builder.values);
    columns = ImmutableList.copyOf(builder.columns);
    plainColumns = arePlain(builder.columns);
    constraints = sorted(CONSTRAINT_ORDER, builder.constraints);
    unknownClauses = ImmutableList.copyOf(builder.unknownClauses);
    facts =
        builder.facts.isEmpty()
            ? ImmutableSortedMap.of()
            : ImmutableSortedMap.copyOf(builder.facts);
    maskedValues = ImmutableMap.copyOf(builder.maskedValues);
    renamedFrom = builder.renamedFrom;
    dependsOn = ImmutableList.copyOf(builder.dependsOn);
    seed = builder.seed;
    location = builder.location;
    // A setting that is set again is no longer unset.
    unsets =
        builder.unsets.isEmpty()
            ? ImmutableList.of()
            : sorted(
                Comparator.comparing(Unset::toString),
                builder.unsets.stream().filter(unset -> unset.valueIn(this).isEmpty()).toList());
    checkArgument(
        columns.isEmpty() || kind.is(Kind.Trait.HAS_COLUMNS), "a %s has no columns", kind);
  }

  private static boolean arePlain(List<Column> columns) {
    for (Column column : columns) {
      if (!column.isPlain()) {
        return false;
      }
    }
    return true;
  }

  /** Sorts the items and removes duplicates. */
  private static <T> ImmutableList<T> sorted(Comparator<? super T> order, Collection<T> items) {
    return items.isEmpty()
        ? ImmutableList.of()
        : ImmutableList.sortedCopyOf(order, ImmutableSet.copyOf(items));
  }

  /** Starts an object of this kind and name. */
  public static Builder builder(Kind kind, ObjectName name) {
    return new Builder(kind, name);
  }

  /** Starts an object with the key's name and signature. */
  public static Builder builder(Kind kind, ObjectKey key) {
    return new Builder(kind, key.name()).signature(key.signature());
  }

  /** The object's kind. */
  public Kind kind() {
    return kind;
  }

  /** The key that identifies the object in a model. */
  public ObjectKey key() {
    return key;
  }

  /** The object's name, qualified as far as known. */
  public ObjectName name() {
    return key.name();
  }

  /**
   * The value that the definition states for the attribute. Empty if it states none, or one that
   * means the same as leaving it out.
   */
  @SuppressWarnings("unchecked") // The builder has checked it.
  public <T> Optional<T> declared(Attribute<T> attribute) {
    return Optional.ofNullable((T) values.get(attribute));
  }

  /** Whether any attribute is {@link #declared}. */
  @Internal
  public boolean declaresAttributes() {
    return !values.isEmpty();
  }

  /** The declared value, else the default. */
  public <T> Optional<T> find(Attribute<T> attribute) {
    Optional<T> declared = declared(attribute);
    return declared.isPresent() ? declared : attribute.defaultValue();
  }

  /**
   * The declared value, else the default.
   *
   * @throws java.util.NoSuchElementException if there is neither
   */
  public <T> T get(Attribute<T> attribute) {
    return find(attribute).orElseThrow();
  }

  /**
   * The columns, in order. Empty where the definition leaves them to a query or to existing files.
   */
  public List<Column> columns() {
    return columns;
  }

  /**
   * Whether no column has more than a name, a scalar type, NOT NULL and a comment. A search for
   * expressions, hints or nested fields can then pass over them.
   */
  @Internal
  public boolean hasPlainColumns() {
    return plainColumns;
  }

  /** Whether the definition is nothing but {@linkplain #hasPlainColumns plain columns}. */
  @Internal
  public boolean isPlain() {
    return plainColumns
        && values.isEmpty()
        && constraints.isEmpty()
        && attachments.isEmpty()
        && dependsOn.isEmpty()
        && unknownClauses.isEmpty();
  }

  /** The keys, CHECKs and expectations, sorted by type and name. */
  public List<Constraint> constraints() {
    return constraints;
  }

  /** The tags, policies and the like on this object and its columns. */
  public List<Attachment> attachments() {
    return attachments;
  }

  /**
   * Whether the source only alters this object, and never creates it. It is then taken to exist,
   * and only what is stated is managed.
   */
  public boolean isPartial() {
    return partial;
  }

  /** Clauses that the dialect keeps as text. They are written back, and never altered. */
  public List<SqlText> unknownClauses() {
    return unknownClauses;
  }

  /**
   * The secrets whose values the source showed, by placeholder. Snapshots do not store them, so
   * only an object just read from files or a warehouse has any.
   */
  @Internal
  public Map<String, MaskedValue> maskedValues() {
    return maskedValues;
  }

  /** The settings that the source's statements remove from this object, and do not set again. */
  public List<Unset> unsets() {
    return unsets;
  }

  /**
   * A fact that a live read observed about the object and that is not managed, such as its owner.
   */
  public <T> Optional<T> fact(Fact<T> fact) {
    return fact.in(facts);
  }

  /** Every {@link #fact} by its name, as a snapshot stores it. */
  public Map<String, String> facts() {
    return facts;
  }

  /** Whether a live read could not see this part of the object; see {@link Unseen#PARTS}. */
  public boolean isUnseen(String part) {
    return !facts.isEmpty() && fact(Unseen.PARTS).orElse(List.of()).contains(part);
  }

  /** The earlier name that a {@code @renamed-from} hint declares. */
  public Optional<ObjectName> renamedFrom() {
    return Optional.ofNullable(renamedFrom);
  }

  /** The relations that {@code @depends-on} hints declare. */
  public List<ObjectName> dependsOn() {
    return dependsOn;
  }

  /** The steps outside Driftgate, such as a dbt build, that {@code @depends-on} hints declare. */
  public List<String> externalSteps() {
    return externalSteps;
  }

  /** The rows of a lookup table. Empty if a project does not manage them, or a read did not ask. */
  public Optional<Seed> seed() {
    return Optional.ofNullable(seed);
  }

  /** Where the object is defined. */
  public Location location() {
    return location;
  }

  /**
   * The objects that must exist before this one can be created, apart from its {@link #mentions}.
   */
  public Set<ObjectKey> sources() {
    if (values.isEmpty() && dependsOn.isEmpty()) {
      return Set.of();
    }
    ImmutableSet<ObjectKey> known = sources;
    if (known == null) {
      known = findSources();
      sources = known;
    }
    return known;
  }

  private ImmutableSet<ObjectKey> findSources() {
    Set<ObjectKey> found = new TreeSet<>();
    Consumer<ObjectName> add = name -> found.add(ObjectKey.relation(nearby(name)));
    dependsOn.forEach(add);
    values.forEach(
        (attribute, value) -> {
          found.addAll(attribute.keys(value));
          if (value instanceof SqlText sql) {
            sql.relations().forEach(add);
          }
        });
    found.remove(key);
    return ImmutableSet.copyOf(found);
  }

  /**
   * The names, other than relations, that the object's expressions call or read. Most are built-in
   * functions.
   */
  public Set<ObjectName> mentions() {
    if (isPlain()) {
      return Set.of();
    }
    Set<ObjectName> mentions = new TreeSet<>();
    Consumer<SqlText> add = sql -> sql.mentions().forEach(name -> mentions.add(nearby(name)));
    for (Object value : values.values()) {
      if (value instanceof SqlText sql) {
        add.accept(sql);
      }
    }
    for (Column column : plainColumns ? List.<Column>of() : columns) {
      column.defaultValue().ifPresent(add);
      column.generated().ifPresent(add);
    }
    dependsOn.forEach(name -> mentions.add(nearby(name)));
    return Collections.unmodifiableSet(mentions);
  }

  private ObjectName nearby(ObjectName name) {
    return name.qualifiedBy(kind.namespace().depth() == 3 ? name().qualifier() : List.of(), 3);
  }

  /**
   * The {@link #sources}, the tables that its foreign keys point at, and what is attached to it.
   */
  public Set<ObjectKey> references() {
    if (constraints.isEmpty() && attachments.isEmpty()) {
      return sources();
    }
    ImmutableSet<ObjectKey> known = references;
    if (known == null) {
      List<ObjectKey> found = new ArrayList<>(sources());
      constraints.forEach(
          constraint -> constraint.parent().map(ObjectKey::relation).ifPresent(found::add));
      attachments.forEach(attachment -> attachment.attachedKey().ifPresent(found::add));
      Collections.sort(found);
      known = ImmutableSet.copyOf(found);
      references = known;
    }
    return known;
  }

  /** A builder that starts with all of this object's parts. */
  public Builder toBuilder() {
    Builder copy = builder(kind, key).partial(partial);
    copy.attachments = new AttachmentSet(attachments);
    copy.externalSteps.addAll(externalSteps);
    copy.values.putAll(values);
    copy.columns.addAll(columns);
    copy.constraints.addAll(constraints);
    copy.unknownClauses.addAll(unknownClauses);
    copy.unsets.addAll(unsets);
    copy.maskedValues = maskedValues;
    copy.facts.putAll(facts);
    copy.renamedFrom = renamedFrom;
    copy.dependsOn.addAll(dependsOn);
    copy.seed = seed;
    copy.location = location;
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof SchemaObject that
            && kind.equals(that.kind)
            && key.equals(that.key)
            && values.equals(that.values)
            && columns.equals(that.columns)
            && constraints.equals(that.constraints)
            && attachments.equals(that.attachments)
            && partial == that.partial
            && Objects.equals(seed, that.seed)
            && unknownClauses.equals(that.unknownClauses));
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  @Override
  public String toString() {
    return kind + " " + key;
  }

  /** Collects an object's parts. Not thread-safe. */
  public static final class Builder {
    private final Kind kind;
    private ObjectName name;
    private String signature = "";
    private boolean partial;
    private AttachmentSet attachments = new AttachmentSet(ImmutableList.of());
    private final List<String> externalSteps = new ArrayList<>();
    private final Map<Attribute<?>, Object> values = new LinkedHashMap<>();
    private final List<Column> columns = new ArrayList<>();
    private final List<Constraint> constraints = new ArrayList<>();
    private final List<SqlText> unknownClauses = new ArrayList<>();
    private final List<Unset> unsets = new ArrayList<>();
    private Map<String, MaskedValue> maskedValues = ImmutableMap.of();
    private final Map<String, String> facts = new HashMap<>();
    private @Nullable ObjectName renamedFrom;
    private final List<ObjectName> dependsOn = new ArrayList<>();
    private @Nullable Seed seed;
    private Location location = Location.NONE;

    private Builder(Kind kind, ObjectName name) {
      this.kind = requireNonNull(kind, "kind");
      this.name = requireNonNull(name, "name");
    }

    /** The kind of the object that is being built. */
    public Kind kind() {
      return kind;
    }

    /** The name of the object that is being built. */
    public ObjectName name() {
      return name;
    }

    /** Sets the name. */
    public Builder name(ObjectName value) {
      name = value;
      return this;
    }

    /** Sets an attribute of this object's kind. Null leaves it out. */
    public <T> Builder set(Attribute<T> attribute, @Nullable T value) {
      checkArgument(kind.has(attribute), "a %s has no attribute %s", kind, attribute);
      boolean defaultSaysSomething =
          attribute.omission() == Attribute.Omission.INHERITED
              && attribute.shape() != Attribute.Shape.PROPERTIES;
      Optional<T> canonical = Optional.ofNullable(value).map(attribute::cast);
      if (canonical.isEmpty()
          || (!defaultSaysSomething && !partial && attribute.defaultValue().equals(canonical))) {
        values.remove(attribute);
      } else {
        values.put(attribute, canonical.get());
      }
      return this;
    }

    /** Sets an attribute whose type is known only at run time. */
    public <T> Builder setUnchecked(Attribute<T> attribute, Object value) {
      return set(attribute, attribute.cast(value));
    }

    /** Takes an attribute from another object, or leaves it out as that object does. */
    public <T> Builder copy(Attribute<T> attribute, SchemaObject from) {
      return set(attribute, from.declared(attribute).orElse(null));
    }

    /** Adds a column after the others. */
    public Builder column(Column column) {
      columns.add(column);
      return this;
    }

    /** Replaces all columns. */
    public Builder columns(List<Column> all) {
      columns.clear();
      columns.addAll(all);
      return this;
    }

    /** Adds a constraint. */
    public Builder constraint(Constraint constraint) {
      constraints.add(constraint);
      return this;
    }

    /** Replaces all constraints. */
    public Builder constraints(List<Constraint> all) {
      constraints.clear();
      constraints.addAll(all);
      return this;
    }

    /** Gives an overload its argument types, as {@link ObjectKey#signature} spells them. */
    public Builder signature(String value) {
      signature = value;
      return this;
    }

    /** See {@link SchemaObject#isPartial}. Call this before setting attributes. */
    public Builder partial(boolean value) {
      partial = value;
      return this;
    }

    /** Sets an attachment, in place of any in its {@link Attachment#slot}. */
    public Builder attach(Attachment attachment) {
      attachments.put(attachment);
      return this;
    }

    /** Replaces all attachments. */
    public Builder attachments(List<Attachment> all) {
      attachments = new AttachmentSet(ImmutableList.of());
      all.forEach(this::attach);
      return this;
    }

    /** Adds to the {@link SchemaObject#externalSteps}. */
    public Builder afterExternalStep(String step) {
      externalSteps.add(step);
      return this;
    }

    /** Adds a clause that the dialect keeps as text. */
    public Builder unknownClause(SqlText clause) {
      unknownClauses.add(clause);
      return this;
    }

    /** Replaces all unknown clauses. */
    public Builder unknownClauses(List<SqlText> all) {
      unknownClauses.clear();
      unknownClauses.addAll(all);
      return this;
    }

    /** Replaces all {@link SchemaObject#maskedValues}. */
    @Internal
    public Builder maskedValues(Map<String, MaskedValue> all) {
      maskedValues = all;
      return this;
    }

    /** Asks for a setting's default. This has no effect while the object has the setting. */
    public Builder unset(Unset setting) {
      unsets.add(setting);
      return this;
    }

    /** Replaces all {@link SchemaObject#unsets}. */
    public Builder unsets(List<Unset> all) {
      unsets.clear();
      unsets.addAll(all);
      return this;
    }

    /** Replaces all {@link SchemaObject#facts}. */
    public Builder facts(Map<String, String> all) {
      facts.clear();
      facts.putAll(all);
      return this;
    }

    /** Sets an observed fact. */
    public <T> Builder fact(Fact<T> fact, T value) {
      facts.put(fact.name(), fact.print(value));
      return this;
    }

    /** Adds to the {@link Unseen#PARTS}. */
    public Builder unseen(String part) {
      Set<String> parts = new TreeSet<>(Unseen.PARTS.in(facts).orElse(List.of()));
      parts.add(part);
      return fact(Unseen.PARTS, List.copyOf(parts));
    }

    /** Declares the earlier name. A partial name is taken to be in this object's container. */
    public Builder renamedFrom(@Nullable ObjectName value) {
      renamedFrom =
          value == null ? null : value.qualifiedBy(name.qualifier(), kind.namespace().depth());
      return this;
    }

    /** Adds a relation that must exist before this object. */
    public Builder dependsOn(ObjectName relation) {
      dependsOn.add(relation);
      return this;
    }

    /** Replaces all {@link SchemaObject#dependsOn} relations. */
    public Builder dependencies(List<ObjectName> all) {
      dependsOn.clear();
      dependsOn.addAll(all);
      return this;
    }

    /** Sets the table's rows. Null leaves them unmanaged. */
    public Builder seed(@Nullable Seed value) {
      seed = value;
      return this;
    }

    /** Sets where the object is defined. */
    public Builder location(Location value) {
      location = value;
      return this;
    }

    /** Builds the object. A model normalises and checks it when the model is built. */
    public SchemaObject build() {
      return new SchemaObject(this);
    }
  }
}
