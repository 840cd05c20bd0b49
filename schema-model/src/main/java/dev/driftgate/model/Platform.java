package dev.driftgate.model;

import dev.driftgate.model.shared.ColumnReads;
import dev.driftgate.model.shared.ValueType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Describes a warehouse platform to the model: its kinds, and how it spells names, types and SQL.
 * Implementations are immutable and thread-safe.
 */
public interface Platform {
  /** The lower-case name used in snapshots and on the command line. */
  String name();

  /** The kinds of object that the dialect reads and compares. */
  List<Kind> kinds();

  /**
   * The stored form of an object name that was written without quotes.
   *
   * @see <a href="https://docs.snowflake.com/sql-reference/identifiers-syntax">Snowflake:
   *     Identifier requirements</a>
   * @see <a href="https://docs.databricks.com/aws/en/sql/language-manual/sql-ref-names">Databricks:
   *     Names</a>
   */
  String fold(String bareName);

  /**
   * The form in which column names are compared. It is the same for every spelling of one column's
   * name.
   */
  String columnKey(String columnName);

  /**
   * Reads a name such as {@code shop.core.orders}.
   *
   * @throws SchemaException if the text is not one name
   */
  ObjectName parseName(String sql);

  /**
   * Reads a type such as {@code DECIMAL(10, 2)}.
   *
   * @throws SchemaException if the text is not one type
   */
  DataType parseType(String sql);

  /** As {@link #parseType(String)}, for a column of a kind that may have types of its own. */
  default DataType parseType(String sql, Kind kind) {
    return parseType(sql);
  }

  /**
   * A type that a program has built, with its aliases and defaults resolved.
   *
   * @throws SchemaException if the platform would refuse it
   */
  @Internal
  default DataType canonical(DataType.Scalar type, Kind kind) {
    return type;
  }

  /**
   * Reads an expression, a query or a clause.
   *
   * @throws SchemaException if the text is empty, unbalanced or more than one statement
   */
  SqlText parseSql(String sql);

  /** The type in the platform's spelling, for people to read. */
  String describe(DataType type);

  /**
   * The expression with each reference to {@code column}, a column or nested field, renamed to
   * {@code newName}.
   */
  SqlText renameColumn(SqlText expression, ColumnPath column, String newName);

  /** The one canonical form of a definition. Applying it twice changes nothing. */
  default SchemaObject normalize(SchemaObject object) {
    return object;
  }

  /** As {@link #normalize}, for each object of a model, whose form may depend on the others. */
  default UnaryOperator<SchemaObject> normalizer(Collection<SchemaObject> objects) {
    return this::normalize;
  }

  /**
   * Picks objects whose form the others do not affect in {@link #normalizer}, so that it can be
   * worked out ahead and kept. Picking none is always right.
   */
  @Internal
  default Predicate<SchemaObject> independentAmong(Collection<SchemaObject> objects) {
    return object -> false;
  }

  /**
   * Returns {@code wanted} with the values that it leaves to the platform copied from {@code live},
   * so that any remaining difference is a real change. This covers cases that no {@link Attribute}
   * can declare. The two have the same kind, and matching columns already have the same names.
   */
  default SchemaObject align(
      SchemaObject wanted, SchemaModel project, SchemaObject live, SchemaModel liveModel) {
    return wanted;
  }

  /**
   * The names of the settings that {@code wanted} states and the live read could not see. They are
   * a gap, and {@link #align} keeps them from being a change.
   */
  default List<String> unseen(SchemaObject wanted, SchemaObject live) {
    return List.of();
  }

  /**
   * The names of the settings that the live read could not see, and that recreating the object
   * would therefore lose. They are a gap on a change that recreates it.
   */
  default List<String> lostByRemaking(SchemaObject live) {
    return List.of();
  }

  /** Whether the platform writes this key of an object's properties by itself. */
  default boolean setsProperty(String key) {
    return false;
  }

  /**
   * Whether the platform gives an object this setting by itself, because other objects of the
   * project need it. Deleting the line that states it then does not unset it.
   */
  default boolean setsForDependents(Unset setting, ObjectKey object, SchemaModel project) {
    return false;
  }

  /** Whether a live read would show this object if it existed. If not, its absence is a gap. */
  default boolean isListed(SchemaObject object) {
    return true;
  }

  /**
   * Whether a live read, or a snapshot of one, asked for a kind's objects. A snapshot may be older
   * than the kind.
   */
  default boolean isListed(Kind kind, SchemaModel observed) {
    return true;
  }

  /**
   * The facts, in their stored form, that keep what a model's read could not see from passing for
   * absent in a copy without its gaps.
   */
  default Map<String, String> lastingFacts(SchemaModel model) {
    return Map.of();
  }

  /** The {@link Scope#details} of a project, if this platform's live read has any use for them. */
  default Optional<Set<String>> details(SchemaModel project, Scope schemas) {
    return Optional.empty();
  }

  /** Whether the platform creates this schema by itself in every database. */
  default boolean isBuiltIn(ObjectKey schema) {
    return false;
  }

  /**
   * Whether a container only shows what another system or account holds, so that nothing in it is
   * dropped.
   */
  default boolean isMirror(SchemaObject container) {
    return false;
  }

  /**
   * Whether a live object is defined by code that is not SQL, so that a project need not declare
   * it.
   */
  default boolean isDefinedElsewhere(SchemaObject object) {
    return false;
  }

  /**
   * The platform's own facts that a live read may give to objects, beyond those in {@link Facts}.
   */
  default List<Fact<?>> objectFacts() {
    return List.of();
  }

  /** The types of attachment that the platform has. */
  default List<Attachment.Type> attachmentTypes() {
    return List.of();
  }

  /** Whether every user of the account has what is granted to this grantee. */
  default boolean isEveryone(ObjectKey grantee) {
    return false;
  }

  /** Whether the platform gives this grant to {@linkplain #isEveryone everyone} by itself. */
  default boolean grantsByDefault(Grant toEveryone) {
    return false;
  }

  /**
   * The privileges that together count as {@link Grant#ALL} on a kind, where the platform stores
   * them one by one. Empty where ALL is a privilege of its own.
   */
  default Set<String> privilegesInAll(String kind) {
    return Set.of();
  }

  /** What an expression over a row of this table reads. */
  @Internal
  default ColumnReads columnsRead(SqlText expression, SchemaObject table) {
    return new ColumnReads(Set.of(), List.of(), false);
  }

  /** Whether a column can take the new type where it is, with no cast of its values. */
  @Internal
  default boolean widens(DataType from, DataType to) {
    return false;
  }

  /** The values of a type, if a seed can hold them. */
  @Internal
  default Optional<ValueType> valueType(DataType.Scalar type) {
    return Optional.empty();
  }

  /**
   * Orders the grants that need one another. A lower rank is granted earlier, and revoked later.
   * Most grants have rank 0.
   */
  @Internal
  default int rankOf(Grant grant) {
    return 0;
  }
}
