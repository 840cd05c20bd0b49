package dev.driftgate.model;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.driftgate.model.shared.DeployedProjects;
import dev.driftgate.model.shared.Exclusions;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.NamePattern;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.model.shared.Provenance;
import dev.driftgate.model.shared.ReferenceIndex;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a project, a snapshot or a warehouse, with what could not be read. Immutable and
 * thread-safe. {@code equals} is structural; whether two models mean the same is a question for a
 * comparison.
 */
public final class SchemaModel {

  private static final Comparator<Grant> GRANT_ORDER =
      Comparator.comparing(Grant::on)
          .thenComparing(Grant::grantee)
          .thenComparing(Grant::privilege)
          .thenComparing(Grant::reach)
          .thenComparing(Grant::kind);

  private final Platform platform;
  private final ImmutableMap<ObjectKey, SchemaObject> objects;
  private final ImmutableList<Grant> grants;
  private final ImmutableList<Grant> revocations;
  private final ImmutableList<Grant> blanketGrants;
  private final ImmutableMap<ObjectKey, ImpliedOwner> impliedOwners;
  private final ImmutableSortedMap<String, String> facts;
  private final ImmutableList<Gap> gaps;
  private final ImmutableList<Skipped> skipped;
  private final ImmutableList<MigrationFile> migrations;
  private final Scope coverage;
  private final Exclusions leftOut;
  private final Location origin;
  private final Mandate mandate;
  private final Consumers consumers;
  private final ImmutableSet<Path> files;
  private final Optional<Provenance> provenance;
  private final Optional<Supplier<DeployedProjects>> deployed;
  private final ImmutableList<PastVersion> history;
  private final boolean exact;
  private final boolean asWritten;
  private final ReferenceIndex links;

  private SchemaModel(
      Builder builder, ImmutableMap<ObjectKey, SchemaObject> objects, ImmutableList<Grant> grants) {
    history = ImmutableList.copyOf(builder.history);
    exact = builder.exact;
    asWritten = builder.asWritten;
    platform = builder.platform;
    this.objects = objects;
    gaps =
        ImmutableList.sortedCopyOf(
            Comparator.comparing(Gap::object).thenComparing(Gap::reason), builder.gaps);
    skipped = ImmutableList.copyOf(builder.skipped);
    migrations = ImmutableList.copyOf(builder.migrations);
    this.grants = grants;
    revocations = ImmutableList.sortedCopyOf(GRANT_ORDER, builder.revocations);
    blanketGrants = ImmutableList.sortedCopyOf(GRANT_ORDER, builder.blanketGrants);
    impliedOwners = ImmutableMap.copyOf(builder.impliedOwners);
    facts = ImmutableSortedMap.copyOf(builder.facts);
    coverage = builder.coverage;
    leftOut = new Exclusions(platform, coverage.exclusions());
    origin = builder.origin;
    mandate = Mandate.DEFAULT;
    consumers = Consumers.NONE;
    files = ImmutableSet.of();
    provenance = Optional.empty();
    deployed = builder.deployed;
    links = new ReferenceIndex(this);
  }

  private SchemaModel(
      SchemaModel model,
      Mandate mandate,
      Consumers consumers,
      ImmutableSet<Path> files,
      Optional<Provenance> provenance) {
    this(model, mandate, consumers, files, provenance, model.deployed);
  }

  private SchemaModel(
      SchemaModel model,
      Mandate mandate,
      Consumers consumers,
      ImmutableSet<Path> files,
      Optional<Provenance> provenance,
      Optional<Supplier<DeployedProjects>> deployed) {
    this.deployed = deployed;
    this.provenance = provenance;
    platform = model.platform;
    objects = model.objects;
    grants = model.grants;
    links = model.links;
    history = model.history;
    exact = model.exact;
    asWritten = model.asWritten;
    revocations = model.revocations;
    blanketGrants = model.blanketGrants;
    impliedOwners = model.impliedOwners;
    facts = model.facts;
    gaps = model.gaps;
    skipped = model.skipped;
    migrations = model.migrations;
    coverage = model.coverage;
    leftOut = model.leftOut;
    origin = model.origin;
    this.mandate = mandate;
    this.consumers = consumers;
    this.files = files;
  }

  /**
   * Starts a model of any objects. For tables, views and grants, {@code ModelBuilder} is shorter.
   */
  public static Builder builder(Platform platform) {
    return new Builder(platform);
  }

  /**
   * Puts one object after another in its canonical form, as a model of that object alone would.
   * Threads may share it.
   *
   * @see Builder#build
   */
  @Internal
  public static UnaryOperator<SchemaObject> normalizer(Platform platform) {
    CanonicalTypes types = new CanonicalTypes(platform);
    return object ->
        DefinitionNormalizer.settle(platform, Map.of(object.key(), types.in(object)), any -> false)
            .values()
            .asList()
            .get(0);
  }

  /** The platform that the objects belong to. */
  public Platform platform() {
    return platform;
  }

  /** Every object, sorted by name. */
  public List<SchemaObject> objects() {
    return objects.values().asList();
  }

  /** The object with this key, of whatever kind. */
  public Optional<SchemaObject> find(ObjectKey key) {
    return Optional.ofNullable(objects.get(key));
  }

  /** The object of exactly this kind and name. An overload needs {@link #find(ObjectKey)}. */
  public Optional<SchemaObject> find(Kind kind, ObjectName name) {
    return find(new ObjectKey(kind.namespace(), name)).filter(object -> object.kind().equals(kind));
  }

  /** The attribute as the nearest of the object's containers declares it. */
  public <T> Optional<T> inherited(ObjectKey key, Attribute<T> attribute) {
    Optional<T> value = Optional.empty();
    for (ObjectKey container : key.containers()) {
      value = value.or(() -> find(container).flatMap(found -> found.declared(attribute)));
    }
    return value;
  }

  /** Every grant, sorted by its object. */
  public List<Grant> grants() {
    return grants;
  }

  /**
   * The grants that the source revokes and does not give again. A project withholds these, even if
   * a wider grant would give them.
   */
  public List<Grant> revocations() {
    return revocations;
  }

  /**
   * The grants ON ALL that {@link #grants} lists object by object. They also reach objects that the
   * source does not declare.
   */
  public List<Grant> blanketGrants() {
    return blanketGrants;
  }

  /**
   * The objects whose ownership in {@link #grants} follows from the role that creates them, sorted.
   * Such an owner is no difference from a side that does not know the owner.
   */
  public Map<ObjectKey, ImpliedOwner> impliedOwners() {
    return impliedOwners;
  }

  /** A fact that a live read observed about the whole warehouse, such as {@link Facts#DEPLOYER}. */
  public <T> Optional<T> fact(Fact<T> fact) {
    return fact.in(facts);
  }

  /** Every {@link #fact} by its name, as a snapshot stores it. */
  public Map<String, String> facts() {
    return facts;
  }

  /**
   * The objects that replayed scripts dropped or replaced, and that the platform still keeps,
   * oldest first. Not part of equality.
   */
  @Internal
  public List<PastVersion> history() {
    return history;
  }

  /**
   * Whether this is a complete state of a warehouse, and not a project that may leave things to the
   * platform or to others. When an exact model is the project of a comparison, whatever it lacks is
   * unset, revoked or dropped.
   */
  public boolean isExact() {
    return exact;
  }

  /**
   * Whether this model holds definitions exactly as files state them, so that a missing value was
   * left out by the author. A warehouse, or the result of a script, loses some of what was written
   * and adds values of its own. Not part of equality.
   */
  public boolean isAsWritten() {
    return asWritten;
  }

  /** The index of references among this model's objects and grants. */
  @Internal
  public ReferenceIndex links() {
    return links;
  }

  /** The parts of the source that could not be read. */
  public List<Gap> gaps() {
    return gaps;
  }

  /** The source's statements that define no schema. */
  public List<Skipped> skipped() {
    return skipped;
  }

  /** The migrations that this model was read from, in their order. Not part of equality. */
  @Internal
  public List<MigrationFile> migrations() {
    return migrations;
  }

  /** The scope that was read. Within it, an object that this model lacks does not exist. */
  public Scope coverage() {
    return coverage;
  }

  /** Whether this model would have the object if it existed, gaps aside. */
  public boolean covers(ObjectKey key) {
    return coverage.covers(key) && !leftOut.test(key);
  }

  /**
   * Whether this model lists the kind's objects. False if its live read did not ask for the kind,
   * so that any such object may exist.
   */
  public boolean lists(Kind kind) {
    return !isObserved() || (coverage.lists(kind) && platform.isListed(kind, this));
  }

  /** Whether this was read from a warehouse, or is a snapshot of such a read. */
  public boolean isObserved() {
    return facts.containsKey(Facts.WAREHOUSE.name());
  }

  /** The objects and grants that this model manages when it is the project of a comparison. */
  public Mandate mandate() {
    return mandate;
  }

  /** A copy with another {@link #mandate}. */
  public SchemaModel withMandate(Mandate other) {
    return new SchemaModel(this, other, consumers, files, provenance);
  }

  /** A copy in which every table is changed by this strategy, whatever was chosen before. */
  public SchemaModel withStrategy(Strategy strategy) {
    return withStrategy(strategy, "*");
  }

  /**
   * As {@link #withStrategy(Strategy)}, for the tables whose names match; {@code *} is any text.
   */
  public SchemaModel withStrategy(Strategy strategy, String pattern) {
    return withMandate(mandate.with(new Strategy.Choice(strategy, pattern)));
  }

  /** The strategy by which this project changes the named table. */
  public Strategy strategyFor(ObjectName table) {
    return Lists.reverse(mandate.strategies()).stream()
        .filter(choice -> new NamePattern(platform, choice.pattern()).test(table.toString()))
        .map(Strategy.Choice::strategy)
        .findFirst()
        .orElse(Strategy.IN_PLACE);
  }

  /** A copy with more gaps, and with these objects added or replacing those with the same keys. */
  public SchemaModel with(Collection<SchemaObject> others, List<Gap> moreGaps) {
    return with(others, moreGaps, List.of());
  }

  /** A copy with more gaps and skipped entries, for files beside its source that were not read. */
  public SchemaModel withUnread(List<Gap> moreGaps, List<Skipped> moreSkipped) {
    return moreGaps.isEmpty() && moreSkipped.isEmpty()
        ? this
        : with(List.of(), moreGaps, moreSkipped);
  }

  /** A copy with more {@link #revocations}, and with objects that have more unsets. */
  @Internal
  public SchemaModel withRemovals(Collection<SchemaObject> unsetting, Collection<Grant> revoked) {
    if (unsetting.isEmpty() && revoked.isEmpty()) {
      return this;
    }
    return edited(unsetting, copy -> revoked.forEach(copy::revocation));
  }

  /** A copy with these {@link Facts#HISTORY_TABLES}. */
  @Internal
  public SchemaModel withHistoryTables(List<String> names) {
    return names.isEmpty()
        ? this
        : edited(List.of(), copy -> copy.fact(Facts.HISTORY_TABLES, names));
  }

  private SchemaModel with(
      Collection<SchemaObject> others, List<Gap> moreGaps, List<Skipped> moreSkipped) {

    return edited(
        others,
        copy -> {
          copy.gaps.addAll(moreGaps);
          copy.skipped.addAll(moreSkipped);
        });
  }

  /** A copy with other objects, and an edit that touches no object and no grant. */
  private SchemaModel edited(Collection<SchemaObject> others, Consumer<Builder> edit) {
    Builder copy = withoutContents();
    edit.accept(copy);
    if (!others.isEmpty()) {
      copy.objects.putAll(objects);
      others.forEach(object -> copy.objects.remove(object.key()));
      others.forEach(copy::add);
    }
    return new SchemaModel(
        new SchemaModel(copy, others.isEmpty() ? objects : copy.settle(), grants),
        mandate,
        consumers,
        files,
        provenance);
  }

  /**
   * A builder that starts with this model's parts, but with only some of its objects and grants.
   */
  @Internal
  public Builder toBuilder(Predicate<ObjectKey> keptObjects, Predicate<Grant> keptGrants) {
    Builder copy = withoutContents();
    copy.objects.putAll(Maps.filterKeys(objects, keptObjects::test));
    grants.stream().filter(keptGrants).forEach(copy::grant);
    copy.blanketGrants.removeIf(keptGrants.negate());
    return copy;
  }

  /**
   * An empty builder, which normalises this model's own objects again only where that may change
   * them.
   */
  @Internal
  public Builder emptyBuilder() {
    Builder builder = builder(platform);
    builder.settled = objects;
    return builder;
  }

  /** A builder with all of this model but its objects and grants. */
  private Builder withoutContents() {
    Builder copy =
        emptyBuilder().exact(exact).asWritten(asWritten).coverage(coverage).origin(origin);
    copy.revocations.addAll(revocations);
    copy.blanketGrants.addAll(blanketGrants);
    copy.impliedOwners.putAll(impliedOwners);
    copy.facts.putAll(facts);
    copy.gaps.addAll(gaps);
    copy.skipped.addAll(skipped);
    copy.migrations.addAll(migrations);
    copy.history.addAll(history);
    copy.deployed = deployed;
    return copy;
  }

  /** The known consumers outside the warehouse. Not part of equality. */
  public Consumers consumers() {
    return consumers;
  }

  /** A copy with other {@link #consumers}. */
  public SchemaModel withConsumers(Consumers other) {
    return new SchemaModel(this, mandate, other, files, provenance);
  }

  /**
   * The files that this model was read from, such as its SQL, manifest and consumers. Output is
   * never written over one of them. Not part of equality.
   */
  public Set<Path> files() {
    return files;
  }

  /** This model with more {@link #files}. */
  public SchemaModel withFiles(Collection<Path> more) {
    return files.containsAll(more)
        ? this
        : new SchemaModel(
            this,
            mandate,
            consumers,
            ImmutableSet.copyOf(Iterables.concat(files, more)),
            provenance);
  }

  /**
   * What deploys have recorded. Present if this model was read from a snapshot file, or from a
   * warehouse for a project. Not part of equality, nor of a snapshot.
   */
  @Internal
  public Optional<DeployedProjects> deployed() {
    return deployed.map(Supplier::get);
  }

  /** A copy with this {@link #deployed}, which is decoded when it is first needed. */
  @Internal
  public SchemaModel withDeployed(Supplier<DeployedProjects> value) {
    return new SchemaModel(
        this, mandate, consumers, files, provenance, Optional.of(Suppliers.memoize(value::get)));
  }

  /** Present if this model was read from SQL files. Not part of equality. */
  @Internal
  public Optional<Provenance> provenance() {
    return provenance;
  }

  /** A copy with this {@link #provenance}. */
  @Internal
  public SchemaModel withProvenance(Provenance value) {
    return new SchemaModel(this, mandate, consumers, files, Optional.of(value));
  }

  /** A copy that has the other model's {@link #files} too, and its {@link #provenance}. */
  @Internal
  public SchemaModel withOriginsOf(SchemaModel other) {
    SchemaModel copy = withFiles(other.files);
    return other.provenance.map(copy::withProvenance).orElse(copy);
  }

  /**
   * The variables that were filled from the manifest's {@code stand_ins}, for lack of a real value.
   * A model that has any can be reviewed, but no plan is made from it.
   */
  public Set<String> standIns() {
    return provenance.map(Provenance::standIns).orElse(Set.of());
  }

  /** The folder, file or warehouse that this model was read from. */
  public Location origin() {
    return origin;
  }

  /**
   * The scope that a live read must cover to be compared with this project. That is the mandate's
   * schemas if it has any, else those that the project declares, has objects in or renames objects
   * from, less the exclusions.
   */
  public Scope scope() {
    return ProjectScope.of(this).forProject(Optional.of(this));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SchemaModel that
        && platform.name().equals(that.platform.name())
        && objects.equals(that.objects)
        && grants.equals(that.grants)
        && Lists.transform(gaps, Gap::object).equals(Lists.transform(that.gaps, Gap::object))
        && coverage.equals(that.coverage);
  }

  @Override
  public int hashCode() {
    return objects.hashCode();
  }

  @Override
  public String toString() {
    return platform.name() + " model of " + objects.size() + " objects";
  }

  /** Collects a model's parts. Not thread-safe. */
  public static final class Builder {
    private final Platform platform;
    private final CanonicalTypes types;
    private final Map<ObjectKey, SchemaObject> objects = new LinkedHashMap<>();
    private final Set<SchemaObject> normalized = Sets.newIdentityHashSet();
    private final Map<Grant, Grant> grants = new LinkedHashMap<>();
    private final Set<Grant> revocations = new HashSet<>();
    private final Set<Grant> blanketGrants = new HashSet<>();
    private final Map<ObjectKey, ImpliedOwner> impliedOwners = new TreeMap<>();
    private final Map<String, String> facts = new HashMap<>();
    private final List<Gap> gaps = new ArrayList<>();
    private final List<Skipped> skipped = new ArrayList<>();
    private final List<MigrationFile> migrations = new ArrayList<>();
    private final List<PastVersion> history = new ArrayList<>();
    private ImmutableMap<ObjectKey, SchemaObject> settled = ImmutableMap.of();
    private boolean exact;
    private boolean asWritten;
    private Optional<Supplier<DeployedProjects>> deployed = Optional.empty();
    private Scope coverage = Scope.EVERYTHING;
    private Location origin = Location.NONE;

    private Builder(Platform platform) {
      this.platform = requireNonNull(platform, "platform");
      types = new CanonicalTypes(platform);
    }

    /**
     * Adds an object. An identical repeat is fine.
     *
     * @throws SchemaException if another object has its name, or the platform lacks its kind or one
     *     of its types
     */
    public Builder add(SchemaObject object) {
      if (!platform.kinds().contains(object.kind())) {
        throw new SchemaException(
            Problem.Code.DIALECT_MISMATCH,
            object.location(),
            object + " is not of a " + platform.name() + " kind",
            "use the kinds of one dialect");
      }
      SchemaObject typed = isSettled(object) ? object : types.in(object);
      SchemaObject first = objects.putIfAbsent(object.key(), typed);
      if (first != null && !first.equals(typed)) {
        throw new SchemaException(
            Problem.Code.DUPLICATE_OBJECT,
            object.location(),
            object.name() + " is already defined differently at " + first.location(),
            "remove or rename one of them");
      }
      return this;
    }

    /**
     * As {@link #add}, for an object with a new key that is in the form which the model gives it.
     */
    @Internal
    public Builder addNormalized(SchemaObject object) {
      objects.put(object.key(), object);
      normalized.add(object);
      return this;
    }

    /** Adds a grant. Of two that differ only in the grant option, the one that has it counts. */
    public Builder grant(Grant grant) {
      grants.merge(
          grant.identity(),
          grant,
          (first, second) -> first.grantOption() ? first : second.grantOption() ? second : first);
      return this;
    }

    /** See {@link SchemaModel#revocations}. */
    public Builder revocation(Grant grant) {
      revocations.add(grant.identity());
      return this;
    }

    /** See {@link SchemaModel#blanketGrants}. */
    public Builder blanketGrant(Grant grant) {
      blanketGrants.add(grant);
      return this;
    }

    /** See {@link SchemaModel#impliedOwners}. The ownership itself is added as a {@link #grant}. */
    public Builder impliedOwner(ObjectKey object, ImpliedOwner how) {
      impliedOwners.put(object, how);
      return this;
    }

    /** Adds to the {@link SchemaModel#history}. */
    @Internal
    public Builder former(PastVersion entry) {
      history.add(entry);
      return this;
    }

    /** Replaces the {@link SchemaModel#history}. */
    @Internal
    public Builder history(Collection<PastVersion> all) {
      history.clear();
      history.addAll(all);
      return this;
    }

    /** See {@link SchemaModel#isExact}. */
    public Builder exact(boolean value) {
      exact = value;
      return this;
    }

    /** See {@link SchemaModel#isAsWritten}. */
    public Builder asWritten(boolean value) {
      asWritten = value;
      return this;
    }

    /** Sets a fact about the whole warehouse. */
    public <T> Builder fact(Fact<T> fact, T value) {
      facts.put(fact.name(), fact.print(value));
      return this;
    }

    /** Adds {@link SchemaModel#facts} in their stored form, such as those of another model. */
    public Builder facts(Map<String, String> stored) {
      facts.putAll(stored);
      return this;
    }

    /** Adds a gap. */
    public Builder gap(Gap gap) {
      gaps.add(gap);
      return this;
    }

    /** Adds a statement that defines no schema. */
    public Builder skipped(Skipped statement) {
      skipped.add(statement);
      return this;
    }

    /** Adds the next migration. */
    @Internal
    public Builder migration(MigrationFile file) {
      migrations.add(file);
      return this;
    }

    /** See {@link SchemaModel#origin}. */
    public Builder origin(Location value) {
      origin = value;
      return this;
    }

    /** See {@link SchemaModel#coverage}. The default is everything. */
    public Builder coverage(Scope value) {
      coverage = value.forProject(Optional.empty());
      return this;
    }

    /**
     * Normalises and checks every object.
     *
     * @throws SchemaException if a definition contradicts itself
     */
    public SchemaModel build() {
      return new SchemaModel(
          this, settle(), ImmutableList.sortedCopyOf(GRANT_ORDER, grants.values()));
    }

    private ImmutableMap<ObjectKey, SchemaObject> settle() {
      if (objects.size() == settled.size() && objects.values().stream().allMatch(this::isSettled)) {
        return settled;
      }
      Predicate<SchemaObject> independent =
          settled.isEmpty() ? object -> false : platform.independentAmong(objects.values());
      // Another table decides how a key to it is spelled.
      return DefinitionNormalizer.settle(
          platform,
          objects,
          object ->
              normalized.contains(object)
                  || (independent.test(object)
                      && object.constraints().isEmpty()
                      && isSettled(object)));
    }

    @SuppressWarnings("ReferenceEquality") // Equal objects can differ in their hints and facts.
    private boolean isSettled(SchemaObject object) {
      return settled.get(object.key()) == object;
    }
  }
}
