package dev.driftgate.databricks.internal.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.driftgate.databricks.MetastoreKinds.TAG;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.driftgate.databricks.PolicyKinds;
import dev.driftgate.databricks.internal.values.ColumnMatch;
import dev.driftgate.databricks.internal.values.DatabricksSql;
import dev.driftgate.databricks.internal.values.TagCondition;
import dev.driftgate.databricks.internal.values.TagCondition.HasTag;
import dev.driftgate.databricks.internal.values.TagCondition.Truth;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.SecretPlaceholders;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the row filter and column mask policies that apply to a table. Immutable.
 *
 * <p>WHEN sees the table's tags, and for any other key those of its schema and then its catalog.
 * MATCH COLUMNS sees only a column's own tags, and each of its conditions must match some column.
 * Every tag counts as governed, since Databricks accepts no policy on another.
 *
 * @see <a
 *     href="https://docs.databricks.com/gcp/en/data-governance/unity-catalog/abac/policy-evaluation">Policy
 *     evaluation and runtime behavior</a>
 */
public final class TagPolicies {
  /**
   * A policy as it applies to one table. A mask has one of these for each column that it masks.
   *
   * @param column the masked column. Empty for a row filter, and for a mask that may apply to
   *     columns which the model does not list.
   * @param matched the columns that its conditions match, in their order
   * @param to the principals whose queries it applies to, keyed as grantees are
   * @param except the principals that are exempt
   */
  public record Applied(
      SchemaObject policy,
      boolean isRowFilter,
      Optional<String> column,
      List<String> matched,
      Set<ObjectKey> to,
      Set<ObjectKey> except) {}

  private record Parsed(
      SchemaObject policy, Optional<TagCondition> when, List<ColumnMatch> matches) {}

  private final Function<ObjectKey, Optional<SchemaObject>> find;
  private final boolean observed;
  private final ListMultimap<ObjectKey, Parsed> bySecurable = ArrayListMultimap.create();

  private final UnreadPolicies unread;

  public TagPolicies(SchemaModel model) {
    this(model.objects(), model::find, model.isObserved(), new UnreadPolicies(model));
  }

  /** The policies among some objects, taken to be all that there are. */
  TagPolicies(Iterable<SchemaObject> objects, Function<ObjectKey, Optional<SchemaObject>> find) {
    this(objects, find, false, new UnreadPolicies());
  }

  private TagPolicies(
      Iterable<SchemaObject> objects,
      Function<ObjectKey, Optional<SchemaObject>> find,
      boolean observed,
      UnreadPolicies unread) {
    this.find = find;
    this.observed = observed;
    this.unread = unread;
    for (SchemaObject policy : objects) {
      if (policy.kind().is(Kind.Trait.GUARDS_CONTAINER)) {
        policy.key().container().ifPresent(on -> bySecurable.put(on, parsed(policy)));
      }
    }
  }

  private static Parsed parsed(SchemaObject policy) {
    return new Parsed(
        policy,
        policy.declared(PolicyKinds.WHEN).map(TagCondition::of),
        policy.declared(PolicyKinds.MATCH_COLUMNS).map(ColumnMatch::of).orElse(List.of()));
  }

  /** Whether there are no policies. Some may still be {@linkplain #unread unread}. */
  public boolean isEmpty() {
    return bySecurable.isEmpty();
  }

  /**
   * The policies that apply or may apply to a table, materialized view or streaming table, from the
   * innermost. Empty for any other object.
   */
  public List<Applied> on(SchemaObject table) {
    if (isEmpty() || !takesPolicies(table.kind())) {
      return List.of();
    }
    return lineOf(table.key())
        .flatMap(securable -> bySecurable.get(securable).stream())
        .flatMap(policy -> apply(policy, table))
        .toList();
  }

  /** Why the table may be under policies that {@link #on} does not give, if it may. */
  public Optional<String> unread(ObjectKey table) {
    return unread.over(table);
  }

  /** Whether the model has every policy within its coverage. */
  public boolean areAllRead() {
    return unread.isEmpty();
  }

  /** The policies that are defined on a catalog, schema or relation itself. */
  public List<SchemaObject> definedOn(ObjectKey securable) {
    return bySecurable.get(securable).stream().map(Parsed::policy).toList();
  }

  /** The policies whose conditions test a tag, with the tests that each makes of it. */
  public ListMultimap<SchemaObject, HasTag> matching(String key) {
    ImmutableListMultimap.Builder<SchemaObject, HasTag> found = ImmutableListMultimap.builder();
    for (Parsed policy : bySecurable.values()) {
      Stream.concat(policy.when().stream(), policy.matches().stream().map(ColumnMatch::condition))
          .flatMap(TagCondition::tags)
          .filter(test -> test.key().equals(key))
          .forEach(test -> found.put(policy.policy(), test));
    }
    return found.orderKeysBy(Comparator.comparing(SchemaObject::key)).build();
  }

  private static boolean takesPolicies(Kind kind) {
    return kind.is(Kind.Trait.TABLE_LIKE) || kind.is(Kind.Trait.MATERIALIZED);
  }

  private static Stream<ObjectKey> lineOf(ObjectKey table) {
    return Stream.concat(Stream.of(table), table.containers().stream());
  }

  private Stream<Applied> apply(Parsed parsed, SchemaObject table) {
    SchemaObject policy = parsed.policy();
    Truth applies =
        parsed.when().map(when -> when.test(test -> inherits(table, test))).orElse(Truth.YES);
    // A mask whose alias names no condition could be on any column.
    Map<Optional<String>, Truth> masked = Map.of(Optional.empty(), Truth.MAYBE);
    List<String> matched = new ArrayList<>();
    for (ColumnMatch match : parsed.matches()) {
      Map<Optional<String>, Truth> columns = columns(table, match.condition());
      applies = applies.and(columns.values().stream().reduce(Truth.NO, Truth::or));
      columns.entrySet().stream()
          .filter(column -> column.getValue() != Truth.NO)
          .flatMap(column -> column.getKey().stream())
          .sorted()
          .forEach(matched::add);
      if (match.alias().equals(policy.declared(PolicyKinds.ON_COLUMN))) {
        masked = columns;
      }
    }
    Truth whole = applies;
    Optional<ObjectName> filter = policy.declared(PolicyKinds.ROW_FILTER);
    Map<Optional<String>, Truth> places =
        filter.isPresent() ? Map.of(Optional.empty(), Truth.YES) : masked;
    return places.entrySet().stream()
        .filter(place -> whole.and(place.getValue()) != Truth.NO)
        .map(
            place ->
                new Applied(
                    policy,
                    filter.isPresent(),
                    place.getKey(),
                    matched,
                    principals(policy.get(PolicyKinds.TO)),
                    principals(policy.get(PolicyKinds.EXCEPT))));
  }

  private static Set<ObjectKey> principals(List<String> names) {
    return names.stream().map(DatabricksSql::principal).collect(toImmutableSet());
  }

  private Truth inherits(SchemaObject table, HasTag test) {
    for (ObjectKey key : lineOf(table.key()).toList()) {
      Optional<SchemaObject> holder =
          key.equals(table.key()) ? Optional.of(table) : find.apply(key);
      if (holder.map(found -> found.isUnseen(TAG.keyword())).orElse(observed)) {
        return Truth.MAYBE;
      }
      Optional<Truth> own =
          holder.flatMap(
              found -> meets(tags(found).filter(tag -> tag.column().isEmpty()).toList(), test));
      if (own.isPresent()) {
        return own.get();
      }
    }
    return Truth.NO;
  }

  /** Whether each column meets a condition. An empty key stands for the columns not listed. */
  private static Map<Optional<String>, Truth> columns(SchemaObject table, TagCondition condition) {
    boolean unseen = table.isUnseen(TAG.keyword());
    ListMultimap<Optional<String>, Attachment> tags =
        Multimaps.index(
            tags(table).filter(tag -> tag.column().isPresent()).iterator(), Attachment::column);
    Set<Optional<String>> names = new LinkedHashSet<>();
    table.columns().forEach(column -> names.add(Optional.of(column.name())));
    names.addAll(tags.keySet());
    Map<Optional<String>, Truth> columns = new LinkedHashMap<>();
    for (Optional<String> name : names) {
      columns.put(
          name,
          condition.test(
              test -> unseen ? Truth.MAYBE : meets(tags.get(name), test).orElse(Truth.NO)));
    }
    if (table.columns().isEmpty()) {
      columns.put(
          Optional.empty(),
          condition.test(test -> unseen ? Truth.MAYBE : Truth.NO).and(Truth.MAYBE));
    }
    return columns;
  }

  private static Stream<Attachment> tags(SchemaObject object) {
    return object.attachments().stream().filter(each -> each.type().equals(TAG));
  }

  /** Whether the tag with the test's key meets it. Empty if no tag has that key. */
  private static Optional<Truth> meets(List<Attachment> tags, HasTag test) {
    return tags.stream()
        .filter(tag -> tag.label().equals(test.key()))
        .findFirst()
        .map(tag -> test.value().map(value -> same(value, tag.value())).orElse(Truth.YES));
  }

  /** A value that is masked as a secret could be any value. */
  private static Truth same(String one, String other) {
    return SecretPlaceholders.isOne(one) || SecretPlaceholders.isOne(other)
        ? Truth.MAYBE
        : Truth.of(one.equals(other));
  }
}
