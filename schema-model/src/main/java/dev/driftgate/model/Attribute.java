package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
    /** Distinct strings. */
    TEXTS,
    /** Keywords, as an upper-case {@code String}. */
    WORD,
    FLAG,
    NUMBER,
    /** Another object, as an {@link ObjectName}. */
    NAME,
    /** Other objects, whose order does not matter. */
    NAMES,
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
    /** One of several phrases, which is itself the value. */
    CHOICE,
    /** A flag written before the kind, as in {@code CREATE SECURE VIEW}. */
    MODIFIER,
    /** {@code AS query}, last of all. */
    BODY,
    /** Irregular syntax straight after the name, which the dialect reads and writes itself. */
    HEAD,
    /** Irregular syntax among the other clauses. */
    CUSTOM,
    /** Irregular syntax that ends the statement. */
    TAIL
  }

  /** The meaning of leaving the attribute, or one of its keys, out of a project. */
  public enum Omission {
    /** The default is wanted. */
    DEFAULT,
    /**
     * The default is wanted, and is always written, because the platform has none or has changed
     * its own.
     */
    STATED,
    /** The platform sets or inherits the attribute, so the live value stays. */
    INHERITED,
    /** The attribute acts only at creation, and is never compared. */
    CREATE_ONLY
  }

  /** The cheapest legal way to change the attribute. */
  public enum Alteration {
    /** By {@code ALTER ... SET}. The attribute's {@link Reset} says how it is taken off. */
    SET,
    /** As SET, but CREATE cannot give the attribute, so a new object needs SET too. */
    SET_ONLY,
    /** In place, by a statement that the dialect's planner writes. */
    CUSTOM,
    /** Only by recreating the object. */
    REPLACE
  }

  /** The risk of changing the value, apart from the cost of making the change. */
  public enum Risk {
    /** The planner must declare the effect, or the change is unclassified. */
    UNDECLARED,
    NONE,
    /** Whatever uses the object may stop working. */
    DISRUPTS,
    /** The attribute controls who can reach or see something. */
    EXPOSES,
    /** A list of those who are let through. Only a new entry exposes anything. */
    EXPOSES_BY_ADDING,
    /**
     * A list of those who are held back, or a flag that does so. Only a removal exposes anything.
     */
    EXPOSES_BY_REMOVING
  }

  private static final Pattern KEYWORDS = Pattern.compile("[A-Z0-9_. ]+");

  private final String name;
  private final Shape shape;
  private final Optional<Namespace> namespace;
  private final @Nullable T defaultValue;
  private final UnaryOperator<T> canonical;
  private final Settings settings;
  private final Optional<Reset> reset;
  private final ImmutableList<ValueRule> rules;

  private record Settings(
      List<String> spellings,
      Placement placement,
      Omission omission,
      Alteration alteration,
      Risk risk,
      Optional<String> expected) {}

  private Attribute(
      String name,
      Shape shape,
      Optional<Namespace> namespace,
      @Nullable T defaultValue,
      UnaryOperator<T> canonical,
      Settings settings,
      Optional<Reset> reset,
      List<ValueRule> rules) {
    this.name = name;
    this.shape = shape;
    this.namespace = namespace;
    this.defaultValue = defaultValue;
    this.canonical = canonical;
    this.settings = settings;
    this.reset = reset;
    this.rules = ImmutableList.copyOf(rules);
  }

  private static <T> Attribute<T> of(
      String name, Shape shape, @Nullable Namespace namespace, @Nullable T defaultValue) {
    return new Attribute<>(
        name,
        shape,
        Optional.ofNullable(namespace),
        defaultValue,
        value -> value,
        new Settings(
            List.of(name),
            Placement.OPTION,
            Omission.DEFAULT,
            Alteration.REPLACE,
            Risk.UNDECLARED,
            Optional.empty()),
        Optional.empty(),
        List.of());
  }

  /** Declares a text attribute whose default is empty. */
  public static Attribute<String> text(String name) {
    return of(name, Shape.TEXT, null, "");
  }

  /**
   * Declares a write-only text attribute, for which a model holds a placeholder. It is changed by
   * SET if both sides were read from text that shows different values.
   */
  public static Attribute<String> secret(String name) {
    return text(name)
        .whenOmitted(Omission.CREATE_ONLY)
        .changedBy(Alteration.SET)
        .risking(Risk.DISRUPTS);
  }

  /** Declares a list of strings whose order does not matter. */
  public static Attribute<List<String>> texts(String name) {
    return orderedTexts(name).canonicalBy(ImmutableList::sortedCopyOf);
  }

  /** Declares a list of strings whose order matters. */
  public static Attribute<List<String>> orderedTexts(String name) {
    return of(name, Shape.TEXTS, null, ImmutableList.of());
  }

  /** Declares an attribute whose value is a keyword, with no default. */
  public static Attribute<String> word(String name) {
    return of(name, Shape.WORD, null, null);
  }

  /** Declares a choice among phrases, of which the first is the default. */
  public static Attribute<String> choice(String name, String... phrases) {
    return word(name).byDefault(phrases[0]).written(Placement.CHOICE, phrases);
  }

  /** Declares a flag whose default is off. */
  public static Attribute<Boolean> flag(String name) {
    return of(name, Shape.FLAG, null, false);
  }

  /** Declares a whole number with no default. */
  public static Attribute<Long> number(String name) {
    return of(name, Shape.NUMBER, null, null);
  }

  /** Declares a whole number with a default. */
  public static Attribute<Long> number(String name, long defaultValue) {
    return number(name).byDefault(defaultValue);
  }

  /** Declares a reference to an object that must exist first. */
  public static Attribute<ObjectName> reference(String name, Namespace to) {
    return of(name, Shape.NAME, to, null);
  }

  /** Declares a set of references to objects that must exist first. */
  public static Attribute<List<ObjectName>> references(String name, Namespace to) {
    return of(name, Shape.NAMES, to, ImmutableList.of());
  }

  /** Declares a query or other SQL fragment, which is compared by its tokens. */
  public static Attribute<SqlText> sql(String name) {
    return of(name, Shape.SQL, null, null);
  }

  /** Declares a list of expressions over the object's columns, such as a clustering key. */
  public static Attribute<List<SqlText>> expressions(String name) {
    return of(name, Shape.EXPRESSIONS, null, ImmutableList.of());
  }

  /** Declares a set of properties, which are compared key by key. */
  public static Attribute<Map<String, String>> properties(String name) {
    return of(name, Shape.PROPERTIES, null, ImmutableSortedMap.of());
  }

  /** A copy with this default value. */
  public Attribute<T> byDefault(T value) {
    return new Attribute<>(name, shape, namespace, value, canonical, settings, reset, rules);
  }

  /**
   * A copy that converts equivalent values to one form. Applying {@code form} twice must change
   * nothing.
   */
  public Attribute<T> canonicalBy(UnaryOperator<T> form) {
    return new Attribute<>(name, shape, namespace, defaultValue, form, settings, reset, rules);
  }

  /**
   * A copy that is written in another way than {@code NAME = value}.
   *
   * @param keywords the accepted spellings, of which the first is written; none means the name
   */
  public Attribute<T> written(Placement where, String... keywords) {
    return with(
        new Settings(
            keywords.length == 0 ? spellings() : List.of(keywords),
            where,
            omission(),
            alteration(),
            risk(),
            expected()));
  }

  /**
   * A copy for which leaving the attribute out has this meaning. By default, it asks for the
   * default value.
   */
  public Attribute<T> whenOmitted(Omission meaning) {
    return with(new Settings(spellings(), placement(), meaning, alteration(), risk(), expected()));
  }

  /** A copy that changes in this way. By default, a change replaces the object. */
  public Attribute<T> changedBy(Alteration way) {
    return with(new Settings(spellings(), placement(), omission(), way, risk(), expected()));
  }

  /**
   * A copy that goes back to its default in this way, unless its kind {@link Kind#resetting says
   * otherwise}.
   */
  public Attribute<T> resetBy(Reset way) {
    return new Attribute<>(
        name, shape, namespace, defaultValue, canonical, settings, Optional.of(way), rules);
  }

  /** A copy whose values the platform limits by these rules too. */
  public Attribute<T> accepting(ValueRule... more) {
    return new Attribute<>(
        name,
        shape,
        namespace,
        defaultValue,
        canonical,
        settings,
        reset,
        ImmutableList.<ValueRule>builder().addAll(rules).add(more).build());
  }

  /** A copy for which a change of value has this risk. */
  public Attribute<T> risking(Risk what) {
    return with(new Settings(spellings(), placement(), omission(), alteration(), what, expected()));
  }

  /**
   * A copy that every CREATE must state, on any kind that has the attribute.
   *
   * @param description what the syntax error says was expected, such as {@code RETURNS and a type}
   */
  public Attribute<T> expectedAs(String description) {
    return with(
        new Settings(
            spellings(), placement(), omission(), alteration(), risk(), Optional.of(description)));
  }

  /** A copy for which every change of value is safe. */
  public Attribute<T> harmless() {
    return risking(Risk.NONE);
  }

  /** A copy that changes by SET and is harmless, like most attributes. */
  public Attribute<T> settable() {
    return changedBy(Alteration.SET).harmless();
  }

  /** A {@link #settable()} copy that goes back to its default in this way. */
  public Attribute<T> settable(Reset way) {
    return settable().resetBy(way);
  }

  /** A {@link #settable()} copy that keeps its live value when a project leaves it out. */
  public Attribute<T> inherited() {
    return settable().whenOmitted(Omission.INHERITED);
  }

  /** An {@link #inherited()} copy that loses a value of its own in this way. */
  public Attribute<T> inherited(Reset way) {
    return inherited().resetBy(way);
  }

  private Attribute<T> with(Settings other) {
    return new Attribute<>(name, shape, namespace, defaultValue, canonical, other, reset, rules);
  }

  /** The name that reports and snapshots use, and by default the SQL keyword. */
  public String name() {
    return name;
  }

  /** The sort of value. */
  public Shape shape() {
    return shape;
  }

  /** The namespace of the objects that a NAME or NAMES attribute refers to. */
  public Optional<Namespace> namespace() {
    return namespace;
  }

  /** The default value, if there is one. */
  public Optional<T> defaultValue() {
    return Optional.ofNullable(defaultValue);
  }

  /** The keywords that SQL accepts for the attribute. The first is written. */
  public List<String> spellings() {
    return settings.spellings();
  }

  /** Where the attribute stands in a CREATE statement. */
  public Placement placement() {
    return settings.placement();
  }

  /** The meaning of leaving the attribute out. */
  public Omission omission() {
    return settings.omission();
  }

  /** How the attribute is changed. */
  public Alteration alteration() {
    return settings.alteration();
  }

  /** See {@link Kind#reset}. */
  Optional<Reset> reset() {
    return reset;
  }

  /** See {@link #accepting}. */
  public List<ValueRule> rules() {
    return rules;
  }

  /** Whether the object can have the attribute at all; see {@link ValueRule#onlyWhen}. */
  public boolean appliesTo(SchemaObject object) {
    return rules.isEmpty() || rules.stream().allMatch(rule -> rule.admits(object));
  }

  /** The risk of changing the value. */
  public Risk risk() {
    return settings.risk();
  }

  /**
   * Whether this attribute's change between two versions of an object lets someone reach or see
   * more.
   */
  public boolean exposes(SchemaObject before, SchemaObject after) {
    return switch (risk()) {
      case EXPOSES -> !before.find(this).equals(after.find(this));
      case EXPOSES_BY_ADDING -> !entries(before).containsAll(entries(after));
      case EXPOSES_BY_REMOVING -> !entries(after).containsAll(entries(before));
      case UNDECLARED, NONE, DISRUPTS -> false;
    };
  }

  private List<?> entries(SchemaObject object) {
    Object value = object.find(this).orElse(null);
    return value instanceof List<?> list
        ? list
        : Boolean.TRUE.equals(value) ? List.of(true) : List.of();
  }

  /** See {@link #expectedAs}. */
  public Optional<String> expected() {
    return settings.expected();
  }

  /** Whether every change of value is safe. */
  public boolean isHarmless() {
    return risk() == Risk.NONE;
  }

  /** Whether the attribute is write-only text, as {@link #secret} declares. */
  public boolean isSecret() {
    return shape == Shape.TEXT && omission() == Omission.CREATE_ONLY && !isHarmless();
  }

  /**
   * Checks a value against the shape, for code that handles attributes of any type.
   *
   * @return the value in its canonical form, copied if it is a collection
   */
  @SuppressWarnings("unchecked") // Each factory pairs one shape with one T.
  public T cast(Object value) {
    T checked =
        canonical.apply(
            (T)
                switch (shape) {
                  case TEXT, WORD -> (String) value;
                  case TEXTS -> ImmutableSet.copyOf((List<String>) value).asList();
                  case FLAG -> (Boolean) value;
                  case NUMBER -> (Long) value;
                  case NAME -> (ObjectName) value;
                  case NAMES -> ImmutableSortedSet.copyOf((List<ObjectName>) value).asList();
                  case SQL -> (SqlText) value;
                  case EXPRESSIONS -> ImmutableList.copyOf((List<SqlText>) value);
                  case PROPERTIES -> ImmutableSortedMap.copyOf((Map<String, String>) value);
                });
    checkArgument(
        shape != Shape.WORD || KEYWORDS.matcher((String) checked).matches(),
        "%s takes a keyword",
        name);
    keys(checked); // Refuses a name with too many parts.
    return checked;
  }

  /** The objects that a value of this attribute names. */
  List<ObjectKey> keys(Object value) {
    return namespace
        .map(
            in ->
                (value instanceof List<?> names ? names.stream() : Stream.of(value))
                    .map(each -> new ObjectKey(in, (ObjectName) each))
                    .toList())
        .orElse(List.of());
  }

  @Override
  public String toString() {
    return name;
  }
}
