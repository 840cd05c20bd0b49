package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column's type with its aliases and defaults resolved. Get one from {@link Platform#parseType}.
 */
public sealed interface DataType {
  /** How deeply types may nest. */
  int MAX_DEPTH = 100;

  /** Calls the visitor's method for this shape of type, and returns its result. */
  <R> R accept(Visitor<R> visitor);

  /**
   * The children nested directly in this type: a struct's fields, an array's {@code element}, or a
   * map's {@code key} and {@code value}.
   */
  default List<Column> children() {
    return List.of();
  }

  /** A type of the same shape with other {@link #children}. */
  default DataType withChildren(List<Column> children) {
    return this;
  }

  /** Whether both are structs, both arrays or both maps, so that they compare child by child. */
  default boolean nestsLike(DataType other) {
    return !(this instanceof Scalar) && !(this instanceof Opaque) && getClass() == other.getClass();
  }

  /** One method per shape of type. */
  interface Visitor<R> {
    /** Visits a scalar type. */
    R scalar(Scalar type);

    /** Visits an array type. */
    R array(ArrayOf type);

    /** Visits a map type. */
    R map(MapOf type);

    /** Visits a struct type. */
    R struct(Struct type);

    /** Visits a type that the dialect does not know. */
    R opaque(Opaque type);
  }

  /**
   * A type with nothing nested in it.
   *
   * @param collation empty if none is stated
   * @param bare whether the arguments were left to the platform; not part of equality
   */
  record Scalar(String name, List<String> arguments, String collation, boolean bare)
      implements DataType {
    public Scalar {
      requireNonNull(name, "name");
      requireNonNull(collation, "collation");
      arguments = ImmutableList.copyOf(arguments);
    }

    /** A type with no collation. A model resolves its aliases and default arguments. */
    public static Scalar of(String name, String... arguments) {
      return new Scalar(name, ImmutableList.copyOf(arguments), "", false);
    }

    /** A numeric argument, such as a length, precision or scale. */
    public int number(int index) {
      return Integer.parseInt(arguments.get(index));
    }

    /** A copy with another collation; empty for none. */
    public Scalar withCollation(String other) {
      return other.equals(collation) ? this : new Scalar(name, arguments, other, bare);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.scalar(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other
          || (other instanceof Scalar that
              && name.equals(that.name)
              && hasArguments(that.arguments)
              && collation.equals(that.collation));
    }

    // Every column's type is compared and hashed, and a list's own methods are slow for that.
    private boolean hasArguments(List<String> others) {
      int count = arguments.size();
      return count == others.size()
          && (count == 0
              || (count == 1 ? arguments.get(0).equals(others.get(0)) : arguments.equals(others)));
    }

    @Override
    public int hashCode() {
      return name.hashCode() * 31 + (arguments.isEmpty() ? 0 : arguments.get(0).hashCode());
    }

    /** The name and arguments, without the collation. */
    @Override
    public String toString() {
      return arguments.isEmpty() ? name : name + "(" + String.join(",", arguments) + ")";
    }
  }

  /** An array with typed elements. */
  record ArrayOf(DataType element, boolean elementNullable) implements DataType {
    @Override
    public List<Column> children() {
      return List.of(Column.builder("element").type(element).nullable(elementNullable).build());
    }

    @Override
    public DataType withChildren(List<Column> children) {
      return new ArrayOf(children.get(0).type().orElseThrow(), children.get(0).nullable());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.array(this);
    }
  }

  /** A map with typed keys and values. */
  record MapOf(DataType key, DataType value, boolean valueNullable) implements DataType {
    @Override
    public List<Column> children() {
      return List.of(
          Column.of("key", key),
          Column.builder("value").type(value).nullable(valueNullable).build());
    }

    @Override
    public DataType withChildren(List<Column> children) {
      Column values = children.get(1);
      return new MapOf(
          children.get(0).type().orElseThrow(), values.type().orElseThrow(), values.nullable());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.map(this);
    }
  }

  /** Named fields, whose order is part of the type. */
  record Struct(List<Column> fields) implements DataType {
    public Struct {
      fields = ImmutableList.copyOf(fields);
      for (Column field : fields) {
        checkArgument(field.type().isPresent(), "field %s has no type", field.name());
      }
    }

    @Override
    public List<Column> children() {
      return fields;
    }

    @Override
    public DataType withChildren(List<Column> children) {
      return new Struct(children);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.struct(this);
    }
  }

  /** A type that the dialect does not know. It is written back as it is, and never converted. */
  record Opaque(SqlText text) implements DataType {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.opaque(this);
    }
  }
}
