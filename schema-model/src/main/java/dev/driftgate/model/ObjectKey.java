package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The identity of an object. A table and a view of one name have the same key.
 *
 * @param signature the argument types of an overload, such as {@code (NUMBER, VARCHAR)}; else empty
 */
public record ObjectKey(Namespace namespace, ObjectName name, String signature)
    implements Comparable<ObjectKey> {
  public ObjectKey {
    checkArgument(name.parts().size() <= namespace.depth(), "%s has too many parts", name);
  }

  /** A key with no signature. */
  public ObjectKey(Namespace namespace, ObjectName name) {
    this(namespace, name, "");
  }

  /** The key of a table, view or other relation. */
  public static ObjectKey relation(ObjectName name) {
    return new ObjectKey(Namespace.RELATION, name);
  }

  /** The relation, schema or database that holds the object, if its name is qualified. */
  public Optional<ObjectKey> container() {
    if (name.parts().size() == 1) {
      return Optional.empty();
    }
    Namespace outer =
        switch (namespace.depth()) {
          case 4 -> Namespace.RELATION;
          case 3 -> Namespace.SCHEMA;
          default -> Namespace.DATABASE;
        };
    return Optional.of(new ObjectKey(outer, new ObjectName(name.qualifier())));
  }

  /** Every known container, innermost first. */
  public List<ObjectKey> containers() {
    List<ObjectKey> containers = new ArrayList<>(2);
    for (Optional<ObjectKey> at = container(); at.isPresent(); at = at.get().container()) {
      containers.add(at.get());
    }
    return containers;
  }

  /** A copy with another name. */
  public ObjectKey withName(ObjectName other) {
    return new ObjectKey(namespace, other, signature);
  }

  /**
   * The key without argument types, as an attachment or a call names a routine. It stands for every
   * overload.
   */
  public ObjectKey withoutSignature() {
    return signature.isEmpty() ? this : new ObjectKey(namespace, name);
  }

  /** Whether the other is in this namespace, and has this signature if this key has one. */
  @Internal
  public boolean admitsOverload(ObjectKey other) {
    return namespace.equals(other.namespace)
        && (signature.isEmpty() || signature.equals(other.signature));
  }

  @Override
  public int compareTo(ObjectKey other) {
    int order = name.compareTo(other.name);
    order = order != 0 ? order : namespace.name().compareTo(other.namespace.name());
    return order != 0 ? order : signature.compareTo(other.signature);
  }

  // The generated methods are slow to link, and these are the hottest in a comparison.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof ObjectKey that
            && name.equals(that.name)
            && namespace.equals(that.namespace)
            && signature.equals(that.signature));
  }

  @Override
  public int hashCode() {
    // Without this scrambling, the grants on T1 to R2 and on T2 to R1 would collide.
    int mixed = name.hashCode() * 0x9E3779B1;
    return (mixed ^ (mixed >>> 15)) + namespace.hashCode() + signature.hashCode();
  }

  @Override
  public String toString() {
    return name + signature;
  }
}
