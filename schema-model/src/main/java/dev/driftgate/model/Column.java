package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or view, or a field of a struct.
 *
 * @param type empty where a query decides it
 * @param generated the expression that computes the column
 * @param comment empty if there is none
 * @param unknownClauses clauses that the dialect keeps as text
 * @param renamedFrom the declared earlier name; no part of equality
 * @param location no part of equality
 */
public record Column(
    String name,
    Optional<DataType> type,
    boolean nullable,
    Optional<SqlText> defaultValue,
    Optional<SqlText> generated,
    Optional<Identity> identity,
    String comment,
    List<SqlText> unknownClauses,
    Optional<String> renamedFrom,
    Location location) {

  public Column {
    checkArgument(!name.isEmpty(), "a column needs a name");
    unknownClauses = ImmutableList.copyOf(unknownClauses);
  }

  /** A nullable column with nothing but a type. */
  public static Column of(String name, DataType type) {
    return builder(name).type(type).build();
  }

  /** Starts a nullable column. The name is as the platform stores it: it is not folded. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** The fields, element, or key and value nested directly in this column's type. */
  public List<Column> children() {
    return type.isPresent() ? type.get().children() : List.of();
  }

  public Column withChildren(List<Column> children) {
    return toBuilder().type(type.orElseThrow().withChildren(children)).build();
  }

  public Builder toBuilder() {
    Builder copy = new Builder(name);
    copy.type = type.orElse(null);
    copy.nullable = nullable;
    copy.defaultValue = defaultValue.orElse(null);
    copy.generated = generated.orElse(null);
    copy.identity = identity.orElse(null);
    copy.comment = comment;
    copy.unknownClauses = unknownClauses;
    copy.renamedFrom = renamedFrom.orElse(null);
    copy.location = location;
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column that
        && name.equals(that.name)
        && type.equals(that.type)
        && nullable == that.nullable
        && defaultValue.equals(that.defaultValue)
        && generated.equals(that.generated)
        && identity.equals(that.identity)
        && comment.equals(that.comment)
        && unknownClauses.equals(that.unknownClauses);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, type, nullable);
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
    private Location location = Location.NONE;

    private Builder(String name) {
      this.name = name;
    }

    public Builder name(String value) {
      name = value;
      return this;
    }

    public Builder type(@Nullable DataType value) {
      type = value;
      return this;
    }

    public Builder nullable(boolean value) {
      nullable = value;
      return this;
    }

    public Builder defaultValue(@Nullable SqlText value) {
      defaultValue = value;
      return this;
    }

    public Builder generated(@Nullable SqlText value) {
      generated = value;
      return this;
    }

    public Builder identity(@Nullable Identity value) {
      identity = value;
      return this;
    }

    public Builder comment(String value) {
      comment = value;
      return this;
    }

    public Builder unknownClause(SqlText clause) {
      unknownClauses = ImmutableList.<SqlText>builder().addAll(unknownClauses).add(clause).build();
      return this;
    }

    /** Replaces all unknown clauses. */
    public Builder unknownClauses(List<SqlText> all) {
      unknownClauses = all;
      return this;
    }

    public Builder renamedFrom(@Nullable String value) {
      renamedFrom = value;
      return this;
    }

    public Builder location(Location value) {
      location = value;
      return this;
    }

    public Column build() {
      return new Column(
          name,
          Optional.ofNullable(type),
          nullable,
          Optional.ofNullable(defaultValue),
          Optional.ofNullable(generated),
          Optional.ofNullable(identity),
          comment,
          unknownClauses,
          Optional.ofNullable(renamedFrom),
          location);
    }
  }
}
