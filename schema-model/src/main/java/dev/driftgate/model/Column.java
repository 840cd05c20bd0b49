package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column of a table or view, or a field of a struct. Immutable. */
public final class Column {
  /**
   * The parts that most columns lack. They are kept apart to save memory, since a model can have
   * millions of columns.
   */
  private record Extras(
      @Nullable SqlText defaultValue,
      @Nullable SqlText generated,
      @Nullable Identity identity,
      ImmutableList<SqlText> unknownClauses) {
    static final Extras NONE = new Extras(null, null, null, ImmutableList.of());
  }

  private final String name;
  private final @Nullable DataType type;
  private final boolean nullable;
  private final String comment;
  private final Extras extras;
  private final @Nullable String renamedFrom;
  private final @Nullable SqlText fill;
  private final String file;
  private final int line;
  private final int place;

  private Column(Builder builder) {
    checkArgument(!builder.name.isEmpty(), "a column needs a name");
    name = builder.name;
    type = builder.type;
    nullable = builder.nullable;
    comment = builder.comment;
    extras =
        builder.defaultValue == null
                && builder.generated == null
                && builder.identity == null
                && builder.unknownClauses.isEmpty()
            ? Extras.NONE
            : new Extras(
                builder.defaultValue,
                builder.generated,
                builder.identity,
                ImmutableList.copyOf(builder.unknownClauses));
    renamedFrom = builder.renamedFrom;
    fill = builder.fill;
    file = builder.location.file();
    line = builder.location.line();
    place = builder.location.column();
  }

  /** A nullable column with nothing but a type. */
  public static Column of(String name, DataType type) {
    return builder(name).type(type).build();
  }

  /** Starts a nullable column. The name is as the platform stores it: it is not folded. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** The name as the platform stores it. */
  public String name() {
    return name;
  }

  /** The column's type; empty where a query decides it. */
  public Optional<DataType> type() {
    return Optional.ofNullable(type);
  }

  /** Whether the column accepts NULL. */
  public boolean nullable() {
    return nullable;
  }

  /** The DEFAULT expression, if there is one. */
  public Optional<SqlText> defaultValue() {
    return Optional.ofNullable(extras.defaultValue);
  }

  /** The expression that computes the column. */
  public Optional<SqlText> generated() {
    return Optional.ofNullable(extras.generated);
  }

  /** The identity counter, if the column has one. */
  public Optional<Identity> identity() {
    return Optional.ofNullable(extras.identity);
  }

  /** The column's comment; empty if there is none. */
  public String comment() {
    return comment;
  }

  /** Clauses that the dialect keeps as text. */
  public List<SqlText> unknownClauses() {
    return extras.unknownClauses;
  }

  /** The earlier name that a rename hint declares. Not part of equality. */
  public Optional<String> renamedFrom() {
    return Optional.ofNullable(renamedFrom);
  }

  /**
   * The expression of a {@code @fill} hint, which gives existing rows their values. It is over the
   * live table's columns. Not part of equality.
   */
  public Optional<SqlText> fill() {
    return Optional.ofNullable(fill);
  }

  /** See {@link SchemaObject#hasPlainColumns}. */
  @SuppressWarnings("ReferenceEquality") // The constructor shares that one instance.
  boolean isPlain() {
    return extras == Extras.NONE
        && renamedFrom == null
        && fill == null
        && (type == null || type instanceof DataType.Scalar);
  }

  /** Where the column is defined. Not part of equality. */
  public Location location() {
    return new Location(file, line, place);
  }

  /** The fields, element, or key and value nested directly in this column's type. */
  public List<Column> children() {
    return type == null ? List.of() : type.children();
  }

  /** A copy whose type has other {@link #children}. The column must have a type. */
  public Column withChildren(List<Column> children) {
    return toBuilder().type(type().orElseThrow().withChildren(children)).build();
  }

  /** A builder that starts with all of this column's parts. */
  public Builder toBuilder() {
    Builder copy = new Builder(name);
    copy.type = type;
    copy.nullable = nullable;
    copy.defaultValue = extras.defaultValue;
    copy.generated = extras.generated;
    copy.identity = extras.identity;
    copy.comment = comment;
    copy.unknownClauses = extras.unknownClauses;
    copy.renamedFrom = renamedFrom;
    copy.fill = fill;
    copy.location = location();
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Column that
            && name.equals(that.name)
            && Objects.equals(type, that.type)
            && nullable == that.nullable
            && comment.equals(that.comment)
            && Objects.equals(extras, that.extras));
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, type, nullable);
  }

  /** A description for reports; not SQL. */
  @Override
  public String toString() {
    return name + (type == null ? "" : " " + type) + (nullable ? "" : " NOT NULL");
  }

  /** Collects a column's parts. Passing null removes a part. Not thread-safe. */
  public static final class Builder {
    private String name;
    private @Nullable DataType type;
    private boolean nullable = true;
    private @Nullable SqlText defaultValue;
    private @Nullable SqlText generated;
    private @Nullable Identity identity;
    private String comment = "";
    private List<SqlText> unknownClauses = ImmutableList.of();
    private @Nullable String renamedFrom;
    private @Nullable SqlText fill;
    private Location location = Location.NONE;

    private Builder(String name) {
      this.name = name;
    }

    /** Sets the name, as the platform stores it. */
    public Builder name(String value) {
      name = value;
      return this;
    }

    /** Sets the type. */
    public Builder type(@Nullable DataType value) {
      type = value;
      return this;
    }

    /** Sets whether the column accepts NULL, which it does by default. */
    public Builder nullable(boolean value) {
      nullable = value;
      return this;
    }

    /** Sets the DEFAULT expression. */
    public Builder defaultValue(@Nullable SqlText value) {
      defaultValue = value;
      return this;
    }

    /** Sets the expression that computes the column. */
    public Builder generated(@Nullable SqlText value) {
      generated = value;
      return this;
    }

    /** Sets the identity counter. */
    public Builder identity(@Nullable Identity value) {
      identity = value;
      return this;
    }

    /** Sets the comment; empty for none. */
    public Builder comment(String value) {
      comment = value;
      return this;
    }

    /** Adds a clause that the dialect keeps as text. */
    public Builder unknownClause(SqlText clause) {
      unknownClauses = ImmutableList.<SqlText>builder().addAll(unknownClauses).add(clause).build();
      return this;
    }

    /** Replaces all unknown clauses. */
    public Builder unknownClauses(List<SqlText> all) {
      unknownClauses = all;
      return this;
    }

    /** Declares the column's earlier name. */
    public Builder renamedFrom(@Nullable String value) {
      renamedFrom = value;
      return this;
    }

    /** Declares the expression that gives existing rows their values. */
    public Builder fill(@Nullable SqlText value) {
      fill = value;
      return this;
    }

    /** Sets where the column is defined. */
    public Builder location(Location value) {
      location = value;
      return this;
    }

    /** Builds the column, whose name must not be empty. */
    public Column build() {
      return new Column(this);
    }
  }
}
