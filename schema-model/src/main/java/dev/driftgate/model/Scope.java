package dev.driftgate.model;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Optional;
import java.util.Set;

/**
 * A part of a warehouse: everything, or some schemas.
 *
 * @param schemas empty for everything
 */
public record Scope(Optional<Set<ObjectName>> schemas) {
  /** What files cover. */
  public static final Scope EVERYTHING = new Scope(Optional.empty());

  public Scope {
    schemas = schemas.map(ImmutableSortedSet::copyOf);
  }

  public static Scope ofSchemas(Set<ObjectName> schemas) {
    return new Scope(Optional.of(schemas));
  }

  /** Whether the object is one of the schemas, lies in one, or is the database of one. */
  public boolean covers(ObjectKey key) {
    if (schemas.isEmpty()) {
      return true;
    }
    if (key.namespace().equals(Namespace.DATABASE)) {
      return schemas.get().stream()
          .anyMatch(schema -> schema.qualifier().equals(key.name().parts()));
    }
    return schemaOf(key).filter(schemas.get()::contains).isPresent();
  }

  static Optional<ObjectName> schemaOf(ObjectKey key) {
    return (key.namespace().equals(Namespace.SCHEMA) ? Optional.of(key) : key.container())
        .filter(schema -> schema.namespace().equals(Namespace.SCHEMA))
        .map(ObjectKey::name);
  }
}
