package dev.driftgate.model;

import dev.driftgate.model.shared.SeedRequests;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Works out which schemas a live read must cover to be compared with a project. */
final class ProjectScope {
  private ProjectScope() {}

  static Scope of(SchemaModel project) {
    if (project.isObserved()) {
      return project.coverage();
    }
    Mandate mandate = project.mandate();
    Scope scope =
        mandate.scope().schemas().isPresent() ? mandate.scope() : Scope.ofSchemas(used(project));
    return scope
        .excluding(mandate.exclusions())
        .withDetails(project.platform().details(project, scope))
        .listing(requested(project))
        .withMoreDetails(SeedRequests.of(project).details());
  }

  /** Of the kinds that are read on request, those that the project declares or claims. */
  private static List<Kind> requested(SchemaModel project) {
    return project.platform().kinds().stream()
        .filter(kind -> kind.is(Kind.Trait.READ_ON_REQUEST))
        .filter(
            kind ->
                project.mandate().claimedKinds().contains(kind.keyword())
                    || project.objects().stream().anyMatch(object -> object.kind().equals(kind)))
        .toList();
  }

  private static Set<ObjectName> used(SchemaModel project) {
    Set<ObjectName> schemas = new HashSet<>();
    Set<ObjectName> databases = new HashSet<>();
    Stream.concat(
            project.objects().stream().flatMap(ProjectScope::keys),
            project.gaps().stream().flatMap(gap -> gap.key().stream()))
        .forEach(
            key -> {
              Scope.schemaOf(key).ifPresent(schemas::add);
              Stream.concat(Stream.of(key), key.container().stream())
                  .filter(each -> each.namespace().equals(Namespace.DATABASE))
                  .forEach(database -> databases.add(database.name()));
            });
    for (SchemaObject object : project.objects()) {
      if (object.key().namespace().equals(Namespace.DATABASE) && object.renamedFrom().isPresent()) {
        List.copyOf(schemas).stream()
            .filter(schema -> schema.qualifier().equals(object.name().parts()))
            .forEach(schema -> schemas.add(object.renamedFrom().get().child(schema.simple())));
      }
    }
    Scope.ofSchemas(schemas).databasesTouched().ifPresent(databases::removeAll);
    // This schema exists in every database and nothing in it is compared, so it brings just the
    // database into scope.
    databases.forEach(
        database -> schemas.add(database.child(project.platform().fold("INFORMATION_SCHEMA"))));
    return schemas;
  }

  /**
   * The object's key and, if it is renamed, its old key. Unless the old schema is read too, the
   * object would be created and not renamed.
   */
  private static Stream<ObjectKey> keys(SchemaObject object) {
    return Stream.concat(
        Stream.of(object.key()), object.renamedFrom().map(object.key()::withName).stream());
  }
}
