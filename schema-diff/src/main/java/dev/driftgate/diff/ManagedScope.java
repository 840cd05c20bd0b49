package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.HistoryTables;
import dev.driftgate.diff.shared.RecordTableNames;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Mandate;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.Exclusions;
import dev.driftgate.model.shared.QualifiedNameIndex;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides which objects a project manages, from its {@link Mandate}. */
final class ManagedScope {
  private final Mandate mandate;
  private final boolean partOfAccount;
  private final Exclusions exclusions;
  private final SchemaModel project;
  private final Supplier<Set<ObjectKey>> renameSourceSchemas =
      Suppliers.memoize(this::findRenameSourceSchemas);
  private final Supplier<Set<ObjectKey>> awaitingGrants;
  private final boolean readAsAsked;

  /** The history tables of migration tools, and their containers. */
  private final Supplier<Set<ObjectKey>> history;

  /** The objects that another tool builds, and their containers. */
  private final QualifiedNameIndex<ObjectKey> owned = new QualifiedNameIndex<>();

  ManagedScope(SchemaModel project, SchemaModel live) {
    this.project = project;
    mandate = project.mandate();
    history =
        Suppliers.memoize(
            () ->
                HistoryTables.in(live, project).stream()
                    .flatMap(table -> Stream.concat(Stream.of(table), table.containers().stream()))
                    .collect(toImmutableSet()));
    awaitingGrants = Suppliers.memoize(() -> awaitingGrants(project, live));
    // A live read, or a project that manages some schemas, sees an account that others use too.
    partOfAccount =
        (live.isObserved() && !project.isExact())
            || live.coverage().schemas().isPresent()
            || mandate.scope().schemas().isPresent();
    readAsAsked = live.isObserved() && mandate.scope().schemas().isEmpty();
    exclusions = new Exclusions(project.platform(), mandate.exclusions());
    for (ObjectKey key : project.consumers().or(live.consumers()).ownedKeys()) {
      owned.put(key.name(), key);
      key.containers().forEach(container -> owned.put(container.name(), container));
    }
  }

  boolean covers(ObjectKey key) {
    return mandate.scope().covers(key) && !excludes(key);
  }

  /** Whether the manifest lists no schemas, so that no declaration lies outside them. */
  boolean isUnlimited() {
    return mandate.scope().schemas().isEmpty();
  }

  boolean excludes(ObjectKey key) {
    return isExcluded(key) || RecordTableNames.isTable(key);
  }

  /** Whether one of the manifest's patterns excludes the object. */
  boolean isExcluded(ObjectKey key) {
    return exclusions.test(key);
  }

  /** Whether the name is that of a deploy's records, or of a table that a rebuild leaves. */
  static boolean isReserved(ObjectKey key) {
    return RecordTableNames.isTable(key) || BackupNames.isReserved(key);
  }

  /** Whether the object is a shared schema, lies in one or holds one. */
  boolean shares(ObjectKey key) {
    return mandate.sharedSchemas().stream()
        .map(schema -> new ObjectKey(Namespace.SCHEMA, schema))
        .anyMatch(
            schema ->
                schema.equals(key)
                    || key.containers().contains(schema)
                    || schema.containers().contains(key));
  }

  boolean isBuiltByOthers(ObjectKey key) {
    // An unqualified name is not enough to identify a table as one that the other tool builds.
    return !owned.isEmpty()
        && (key.name().parts().size() > 1 || key.namespace().isContainer())
        && owned.matching(key.name()).stream().anyMatch(built -> built.admitsOverload(key));
  }

  /** Whether the object is a migration tool's history table, or holds one. */
  boolean keepsHistory(ObjectKey key) {
    return history.get().contains(key);
  }

  /** Whether an object that the project does not declare may belong to someone else. */
  boolean leavesToOthers(ObjectKey key, String kind) {
    return shares(key)
        || RecordTableNames.isSchema(key)
        || keepsHistory(key)
        || isBuiltByOthers(key)
        || (readAsAsked
            && Stream.concat(Stream.of(key), key.container().stream())
                .anyMatch(renameSourceSchemas.get()::contains))
        || (partOfAccount
            && key.namespace().depth() == 1
            && !mandate.claimedKinds().contains(kind));
  }

  /** Whether the object guards a whole database, of which the project manages only a part. */
  boolean guardsOthersToo(SchemaObject object) {
    return partOfAccount
        && object.kind().is(Kind.Trait.GUARDS_CONTAINER)
        && object
            .key()
            .container()
            .filter(container -> container.namespace().equals(Namespace.DATABASE))
            .filter(database -> project.find(database).map(SchemaObject::isPartial).orElse(true))
            .isPresent();
  }

  /** The schemas that a live read covers only because objects are renamed out of them. */
  private Set<ObjectKey> findRenameSourceSchemas() {
    return project.objects().stream()
        .filter(object -> object.key().namespace().depth() == 3)
        .flatMap(object -> object.renamedFrom().map(object.key()::withName).stream())
        .flatMap(key -> key.container().stream())
        .filter(schema -> project.find(schema).isEmpty() && !project.links().holdsAnything(schema))
        .collect(toImmutableSet());
  }

  /**
   * The objects and grantees that live does not define, among those of the project's grants that
   * live lacks.
   */
  private static Set<ObjectKey> awaitingGrants(SchemaModel project, SchemaModel live) {
    Set<Grant> held = Set.copyOf(live.grants());
    return project.grants().stream()
        .filter(grant -> !held.contains(grant))
        .flatMap(grant -> Stream.of(grant.on(), grant.grantee()))
        .filter(key -> live.find(key).isEmpty())
        .collect(toImmutableSet());
  }

  /**
   * Whether a gap of a live read can be ignored: the project neither declares nor may drop its
   * object, and none of the project's grants needs that object.
   */
  boolean ignores(Gap gap) {
    return gap.key()
        .filter(key -> project.find(key).isEmpty() && !awaitingGrants.get().contains(key))
        .filter(
            key ->
                (key.namespace().equals(Namespace.RELATION) && isBuiltByOthers(key))
                    || (key.namespace().depth() == 1
                        && !key.namespace().isContainer()
                        && project.platform().kinds().stream()
                            .filter(kind -> kind.namespace().equals(key.namespace()))
                            .allMatch(kind -> leavesToOthers(key, kind.keyword()))))
        .isPresent();
  }
}
