package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One typed property of a {@link Kind}: how it is written, what leaving it out means, and how it
 * can change. Reading, comparing, snapshots and SQL all work from this declaration. Attributes are
 * constants, and are equal only to themselves.
 *
 * @param <T> the type of its value
 */
public final class Attribute<T> {
  /** The sorts of value. */
  public enum Shape {
    /** A string literal, as a {@code String}. */
    TEXT,
    /** Keywords, as an upper-case {@code String}. */
    WORD,
    FLAG,
    NUMBER,
    /** Another relation, as an {@link ObjectName}. */
    RELATION,
    /** A query or fragment, as {@link SqlText}. */
    SQL,
    /** A parenthesised list of expressions over the object's columns. */
    EXPRESSIONS,
    /** Keys with string values, which are compared key by key. */
    PROPERTIES
  }

  /** Where the attribute stands in a CREATE statement. */
  public enum Placement {
    /** {@code KEYWORD = value}. */
    OPTION,
    /** {@code KEYWORD value}, or the keyword alone for a flag. */
    CLAUSE,
    /** A flag written before the kind, as in {@code CREATE SECURE VIEW}. */
    MODIFIER,
    /** {@code AS value}, last of all. */
    BODY,
    /** Irregular syntax that the dialect reads and writes itself. */
    CUSTOM
  }

  /** What it means when a project leaves the attribute, or one of its keys, out. */
  public enum Omission {
    /** The default is wanted. */
    DEFAULT,
    /** The platform sets or inherits it, so whatever is live stays. */
    INHERITED,
    /** It acts only at creation, and is never compared. */
    CREATE_ONLY
  }

  /** The cheapest legal way to change the attribute. */
  public enum Alteration {
    /** {@code ALTER ... SET} or {@code UNSET}. */
    SET,
    /** In place, by a statement that the dialect's planner writes. */
    CUSTOM,
    /** Only by making the object again. */
    REPLACE
  }

  private static final Pattern KEYWORDS = Pattern.compile("[A-Z0-9_. ]+");

  private final String name;
  private final Shape shape;
  private final @Nullable T defaultValue;
  private final ImmutableList<String> spellings;
  private final Placement placement;
  private final Omission omission;
  private final Alteration alteration;
  private final boolean harmless;

  private Attribute(
      String name,
      Shape shape,
      @Nullable T defaultValue,
      ImmutableList<String> spellings,
      Placement placement,
      Omission omission,
      Alteration alteration,
      boolean harmless) {
    this.name = name;
    this.shape = shape;
    this.defaultValue = defaultValue;
    this.spellings = spellings;
    this.placement = placement;
    this.omission = omission;
    this.alteration = alteration;
    this.harmless = harmless;
  }

  private static <T> Attribute<T> of(String name, Shape shape, @Nullable T defaultValue) {
    return new Attribute<>(
        name,
        shape,
        defaultValue,
        ImmutableList.of(name),
        Placement.OPTION,
        Omission.DEFAULT,
        Alteration.REPLACE,
        false);
  }

  /** Text whose default is empty. */
  public static Attribute<String> text(String name) {
    return of(name, Shape.TEXT, "");
  }

  public static Attribute<String> word(String name) {
    return of(name, Shape.WORD, null);
  }

  /** A flag whose default is off. */
  public static Attribute<Boolean> flag(String name) {
    return of(name, Shape.FLAG, false);
  }

  public static Attribute<Long> number(String name, long defaultValue) {
    return of(name, Shape.NUMBER, defaultValue);
  }

  public static Attribute<ObjectName> relation(String name) {
    return of(name, Shape.RELATION, null);
  }

  public static Attribute<SqlText> sql(String name) {
    return of(name, Shape.SQL, null);
  }

  public static Attribute<List<SqlText>> expressions(String name) {
    return of(name, Shape.EXPRESSIONS, ImmutableList.of());
  }

  public static Attribute<Map<String, String>> properties(String name) {
    return of(name, Shape.PROPERTIES, ImmutableSortedMap.of());
  }

  public Attribute<T> byDefault(T value) {
    return new Attribute<>(
        name, shape, value, spellings, placement, omission, alteration, harmless);
  }

  /**
   * Says how the attribute is written, if not as {@code NAME = value}.
   *
   * @param keywords the accepted spellings, of which the first is written; none means the name
   */
  public Attribute<T> written(Placement where, String... keywords) {
    ImmutableList<String> accepted =
        keywords.length == 0 ? spellings : ImmutableList.copyOf(keywords);
    return new Attribute<>(
        name, shape, defaultValue, accepted, where, omission, alteration, harmless);
  }

  public Attribute<T> whenOmitted(Omission meaning) {
    return new Attribute<>(
        name, shape, defaultValue, spellings, placement, meaning, alteration, harmless);
  }

  /** Says how it changes. Without this, a change needs a replace. */
  public Attribute<T> changedBy(Alteration way) {
    return new Attribute<>(
        name, shape, defaultValue, spellings, placement, omission, way, harmless);
  }

  /** Declares every change of value safe. Otherwise the planner must say what a change does. */
  public Attribute<T> harmless() {
    return new Attribute<>(
        name, shape, defaultValue, spellings, placement, omission, alteration, true);
  }

  public String name() {
    return name;
  }

  public Shape shape() {
    return shape;
  }

  public Optional<T> defaultValue() {
    return Optional.ofNullable(defaultValue);
  }

  public List<String> spellings() {
    return spellings;
  }

  public Placement placement() {
    return placement;
  }

  public Omission omission() {
    return omission;
  }

  public Alteration alteration() {
    return alteration;
  }

  public boolean isHarmless() {
    return harmless;
  }

  /**
   * Checks a value against the shape, for code that handles attributes of any type.
   *
   * @return the value, copied if it is a collection
   */
  @SuppressWarnings("unchecked") // Each factory pairs one shape with one T.
  public T cast(Object value) {
    checkArgument(
        shape != Shape.WORD || KEYWORDS.matcher((String) value).matches(),
        "%s takes upper-case keywords",
        name);
    return (T)
        switch (shape) {
          case TEXT, WORD -> (String) value;
          case FLAG -> (Boolean) value;
          case NUMBER -> (Long) value;
          case RELATION -> (ObjectName) value;
          case SQL -> (SqlText) value;
          case EXPRESSIONS -> ImmutableList.copyOf((List<SqlText>) value);
          case PROPERTIES -> ImmutableSortedMap.copyOf((Map<String, String>) value);
        };
  }

  @Override
  public String toString() {
    return name;
  }
}
