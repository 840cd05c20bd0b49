package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.function.Predicate.not;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Unset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out what an object will be: the project's definition, with whatever it leaves unmanaged
 * taken from live. The result can be compared with live without special cases, and a rebuild that
 * writes it out loses nothing.
 */
final class ObjectAligner {
  private final SchemaModel project;
  private final SchemaModel liveModel;
  private final Platform platform;

  /** The column names of the live tables that keys use, by their column keys. */
  private final IdentityHashMap<SchemaObject, Map<String, String>> spellings =
      new IdentityHashMap<>();

  ObjectAligner(SchemaModel project, SchemaModel liveModel) {
    this.project = project;
    this.liveModel = liveModel;
    this.platform = project.platform();
  }

  /**
   * Returns the object as it will be. {@code live} still has its old name, but its columns are
   * already renamed.
   */
  SchemaObject align(SchemaObject wanted, SchemaObject live) {
    if (wanted.equals(live)) {
      return platform.align(wanted, project, live, liveModel);
    }
    SchemaObject.Builder target = wanted.toBuilder().partial(live.isPartial());
    for (Attribute<?> attribute : wanted.kind().attributes()) {
      if (project.isExact() && isUnset(attribute, wanted, live)) {
        target.set(attribute, null);
      } else if (wanted.isPartial() && wanted.declared(attribute).isEmpty()) {
        target.copy(attribute, live);
      } else if (attribute.omission() == Attribute.Omission.INHERITED) {
        inherit(attribute, wanted, live, target);
      } else if (wanted.isPartial() || live.isPartial()) {
        statedDefault(attribute, wanted, live, target);
      }
    }
    target.attachments(attachments(wanted, live));
    if (wanted.isPartial() && wanted.unknownClauses().isEmpty()) {
      target.unknownClauses(live.unknownClauses());
    }
    target.constraints(
        constraints(
            Lists.transform(wanted.constraints(), constraint -> spelledAsLive(constraint, live)),
            live.constraints()));
    if (wanted.columns().isEmpty()) {
      leaveColumnsUnmanaged(wanted, live, target);
    } else {
      boolean holdsData = wanted.kind().is(Kind.Trait.HOLDS_DATA);
      if (holdsData && wanted.columns().stream().allMatch(ObjectAligner::isOnlyNamed)) {
        leaveColumnsUnmanaged(wanted, live, target);
      }
      List<Column> columns = columns(wanted.columns(), live.columns(), holdsData);
      boolean anyOrder =
          wanted.kind().is(Kind.Trait.HOLDS_DATA) && !wanted.kind().is(Kind.Trait.ORDERED_COLUMNS);
      target.columns(anyOrder ? inLiveOrder(columns, live.columns()) : columns);
    }
    return platform.align(withoutUnset(target.build(), wanted), project, live, liveModel);
  }

  /**
   * Removes the settings taken from live that the project unsets, where a statement can unset them.
   */
  private SchemaObject withoutUnset(SchemaObject target, SchemaObject wanted) {
    SchemaObject rest = target;
    for (Unset unset : wanted.unsets()) {
      if (unset.valueIn(rest).isPresent()) {
        rest = without(unset, rest);
      }
    }
    return wanted.unsets().isEmpty() ? rest : rest.toBuilder().unsets(wanted.unsets()).build();
  }

  private SchemaObject without(Unset unset, SchemaObject object) {
    SchemaObject.Builder rest =
        object.toBuilder()
            .columns(
                Lists.transform(
                    object.columns(),
                    column ->
                        unset.removesCommentOf(column)
                            ? column.toBuilder().comment("").build()
                            : column))
            .attachments(object.attachments().stream().filter(not(unset::removes)).toList())
            .unknownClauses(object.unknownClauses().stream().filter(not(unset::removes)).toList());
    Attribute<?> attribute = object.kind().attribute(unset.name()).orElse(null);
    if (attribute == null
        || attribute.alteration() == Attribute.Alteration.REPLACE
        || unset.key().filter(platform::setsProperty).isPresent()) {
      return rest.build();
    }
    if (unset.key().isPresent() && object.get(attribute) instanceof Map<?, ?> properties) {
      return rest.setUnchecked(
              attribute, Maps.filterKeys(properties, key -> !key.equals(unset.key().get())))
          .build();
    }
    return rest.set(attribute, null).build();
  }

  /**
   * Whether live has a setting of its own, beyond the default, that the wanted state lacks and
   * ALTER can take away.
   */
  private static boolean isUnset(Attribute<?> attribute, SchemaObject wanted, SchemaObject live) {
    return wanted.declared(attribute).isEmpty()
        && attribute.alteration() != Attribute.Alteration.REPLACE
        && attribute.shape() != Attribute.Shape.PROPERTIES
        && !live.find(attribute).equals(attribute.defaultValue());
  }

  /** A partial object keeps a value that it states even if that is the default. */
  private static <T> void statedDefault(
      Attribute<T> attribute, SchemaObject wanted, SchemaObject live, SchemaObject.Builder target) {
    target.copy(attribute, wanted.find(attribute).equals(live.find(attribute)) ? live : wanted);
  }

  private List<Attachment> attachments(SchemaObject wanted, SchemaObject live) {
    List<Attachment> aligned =
        new ArrayList<>(wanted.isPartial() && !project.isExact() ? live.attachments() : List.of());
    Map<String, String> spellings = new HashMap<>();
    if (!wanted.attachments().isEmpty()) {
      live.columns()
          .forEach(column -> spellings.put(platform.columnKey(column.name()), column.name()));
    }
    wanted
        .attachments()
        .forEach(
            attachment ->
                aligned.add(
                    attachment.withColumn(
                        attachment
                            .column()
                            .map(name -> spellings.getOrDefault(platform.columnKey(name), name)))));
    return aligned;
  }

  private <T> void inherit(
      Attribute<T> attribute, SchemaObject wanted, SchemaObject live, SchemaObject.Builder target) {
    Optional<T> declared = wanted.declared(attribute);
    if (project.isExact()
        && attribute.shape() == Attribute.Shape.PROPERTIES
        && !wanted.key().namespace().equals(Namespace.RELATION)
        && !wanted.isPartial()
        && !wanted.isUnseen(attribute.name())) {
      // Only a table gets properties that no statement sets.
      return;
    }
    if (declared.isEmpty()) {
      target.copy(attribute, live);
    } else if (declared.get() instanceof Map<?, ?> properties) {
      Map<Object, Object> merged = new HashMap<>((Map<?, ?>) live.get(attribute));
      merged.putAll(properties);
      target.setUnchecked(attribute, merged);
    } else if (live.declared(attribute).isEmpty()
        && declared.equals(liveModel.inherited(live.key(), attribute).or(attribute::defaultValue))
        && declared.equals(project.inherited(wanted.key(), attribute).or(() -> declared))) {
      target.set(attribute, null);
    }
  }

  /**
   * Takes the columns from live. Constraints and layout refer to columns, so they are taken from
   * live too unless the project states them.
   */
  private static void leaveColumnsUnmanaged(
      SchemaObject wanted, SchemaObject live, SchemaObject.Builder target) {
    if (!sameQuery(wanted, live)) {
      return;
    }
    target.columns(live.columns());
    if (!live.columns().isEmpty() && wanted.kind().is(Kind.Trait.HOLDS_DATA)) {
      if (wanted.constraints().isEmpty()) {
        target.constraints(live.constraints());
      }
      for (Attribute<?> attribute : wanted.kind().attributes()) {
        if (attribute.shape() == Attribute.Shape.EXPRESSIONS
            && wanted.declared(attribute).isEmpty()) {
          target.copy(attribute, live);
        }
      }
    }
  }

  static boolean sameQuery(SchemaObject one, SchemaObject other) {
    return one.kind().attributes().stream()
        .filter(attribute -> attribute.placement() == Attribute.Placement.BODY)
        .filter(attribute -> attribute.omission() != Attribute.Omission.CREATE_ONLY)
        .allMatch(attribute -> one.declared(attribute).equals(other.declared(attribute)));
  }

  static boolean nestAlike(Column one, Column other) {
    return one.type().isPresent()
        && other.type().isPresent()
        && one.type().get().nestsLike(other.type().get());
  }

  /**
   * Whether the column has only a name and perhaps a comment, as one named by a query does. The
   * platform decides the rest.
   */
  private static boolean isOnlyNamed(Column column) {
    return column.type().isEmpty()
        && column.equals(Column.builder(column.name()).comment(column.comment()).build());
  }

  private List<Column> columns(List<Column> wanted, List<Column> live, boolean holdsData) {
    Map<String, Column> present =
        Maps.uniqueIndex(live, column -> platform.columnKey(column.name()));
    List<Column> aligned = new ArrayList<>(wanted);
    aligned.replaceAll(
        column -> {
          Column counterpart = present.get(platform.columnKey(column.name()));
          if (counterpart == null || counterpart.equals(column)) {
            return column;
          }
          if (holdsData && isOnlyNamed(column)) {
            return counterpart.toBuilder()
                .comment(column.comment().isEmpty() ? counterpart.comment() : column.comment())
                .location(column.location())
                .build();
          }
          Column named =
              column.toBuilder()
                  .name(counterpart.name())
                  .type(column.type().or(counterpart::type).orElse(null))
                  .build();
          return nestAlike(column, counterpart)
              ? named.withChildren(columns(column.children(), counterpart.children(), holdsData))
              : named;
        });
    return aligned;
  }

  private static List<Column> inLiveOrder(List<Column> columns, List<Column> live) {
    Map<String, Integer> positions = new HashMap<>();
    live.forEach(column -> positions.put(column.name(), positions.size()));
    return ImmutableList.sortedCopyOf(
        Comparator.comparingInt(column -> positions.getOrDefault(column.name(), live.size())),
        columns);
  }

  /** The platform names a constraint that has none, so an unnamed one matches any name. */
  private List<Constraint> constraints(List<Constraint> wanted, List<Constraint> live) {
    Set<Optional<String>> claimed =
        wanted.stream().map(Constraint::name).filter(Optional::isPresent).collect(toImmutableSet());
    Map<Constraint, Constraint> matches = new HashMap<>();
    for (Constraint candidate : live) {
      Constraint openEnded =
          candidate
              .parent()
              .map(parent -> candidate.withParent(parent, List.of()))
              .orElse(candidate);
      for (Constraint spelling : List.of(candidate, openEnded)) {
        matches.putIfAbsent(caseless(spelling), candidate);
        if (!claimed.contains(candidate.name())) {
          matches.putIfAbsent(caseless(spelling.named(null)), candidate);
        }
      }
    }
    return wanted.stream()
        .map(
            constraint ->
                matches.getOrDefault(caseless(constraint), constraint).at(constraint.location()))
        .toList();
  }

  /**
   * Spells a constraint's columns as live stores them. A key needs that spelling even where names
   * otherwise ignore case.
   */
  Constraint spelledAsLive(Constraint constraint, SchemaObject live) {
    Constraint own = constraint.withColumns(spelled(constraint.columns(), live));
    return own.parent()
        .flatMap(parent -> liveModel.find(ObjectKey.relation(parent)))
        .map(parent -> own.withParent(parent.name(), spelled(own.parentColumns(), parent)))
        .orElse(own);
  }

  private List<String> spelled(List<String> names, SchemaObject table) {
    if (names.isEmpty()) {
      return names;
    }
    Map<String, String> stored = spellings.computeIfAbsent(table, this::spellingsIn);
    return names.stream().map(name -> stored.getOrDefault(platform.columnKey(name), name)).toList();
  }

  private Map<String, String> spellingsIn(SchemaObject table) {
    Map<String, String> stored = new HashMap<>();
    table
        .columns()
        .forEach(column -> stored.putIfAbsent(platform.columnKey(column.name()), column.name()));
    return stored;
  }

  private Constraint caseless(Constraint constraint) {
    Constraint own =
        constraint.withColumns(Lists.transform(constraint.columns(), platform::columnKey));
    return own.parent()
        .map(
            parent ->
                own.withParent(parent, Lists.transform(own.parentColumns(), platform::columnKey)))
        .orElse(own);
  }
}
