package dev.driftgate.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Puts a model's objects in canonical form, and refuses those that contradict themselves. */
final class DefinitionNormalizer {
  private final Platform platform;
  private final Map<ObjectKey, SchemaObject> objects;
  private final Map<ObjectKey, Map<String, String>> spellings = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();

  private DefinitionNormalizer(Platform platform, Map<ObjectKey, SchemaObject> objects) {
    this.platform = platform;
    this.objects = objects;
  }

  /** The objects by key, in order. Those that are {@code done} stay as they are. */
  static ImmutableMap<ObjectKey, SchemaObject> settle(
      Platform platform, Map<ObjectKey, SchemaObject> objects, Predicate<SchemaObject> done) {
    DefinitionNormalizer definitions = new DefinitionNormalizer(platform, objects);
    UnaryOperator<SchemaObject> normalizer = platform.normalizer(objects.values());
    ImmutableMap.Builder<ObjectKey, SchemaObject> settled =
        ImmutableMap.builderWithExpectedSize(objects.size());
    for (SchemaObject object :
        ImmutableList.sortedCopyOf(Comparator.comparing(SchemaObject::key), objects.values())) {
      if (done.test(object)) {
        settled.put(object.key(), object);
        continue;
      }
      definitions.checkNames(object, object.columns());
      settled.put(
          object.key(),
          definitions.resolveAttachments(normalizer.apply(definitions.resolveConstraints(object))));
    }
    if (!definitions.problems.isEmpty()) {
      throw new SchemaException(definitions.problems);
    }
    return settled.buildOrThrow();
  }

  private void checkNames(SchemaObject object, List<Column> columns) {
    Set<String> seen = mayRepeat(columns) ? new HashSet<>() : null;
    for (Column column : columns) {
      if (seen != null && !seen.add(platform.columnKey(column.name()))) {
        invalid(
            object,
            column.location(),
            "has the column " + column.name() + " twice",
            "remove or rename one of them");
      }
      if (!object.hasPlainColumns() && !column.children().isEmpty()) {
        checkNames(object, column.children());
      }
    }
  }

  /**
   * Whether two names have the same hash. This avoids building a set of names for nearly every
   * table.
   */
  private boolean mayRepeat(List<Column> columns) {
    int[] table = new int[Integer.highestOneBit(columns.size() + 1) * 4];
    for (Column column : columns) {
      int hash = platform.columnKey(column.name()).hashCode() * 0x9E3779B1 | 1;
      int slot = hash >>> Integer.numberOfLeadingZeros(table.length - 1);
      for (; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
        if (table[slot] == hash) {
          return true;
        }
      }
      table[slot] = hash;
    }
    return false;
  }

  private SchemaObject resolveConstraints(SchemaObject table) {
    if (table.constraints().isEmpty()) {
      return table;
    }
    Set<String> names = new HashSet<>();
    boolean hasPrimaryKey = false;
    List<Constraint> resolved = new ArrayList<>();
    for (Constraint constraint : table.constraints()) {
      if (constraint.name().filter(name -> !names.add(name)).isPresent()) {
        invalid(
            table,
            constraint.location(),
            "has two constraints named " + constraint.name().get(),
            "remove or rename one of them");
      } else if (constraint.type() == Constraint.Type.PRIMARY_KEY && hasPrimaryKey) {
        invalid(
            table,
            constraint.location(),
            "has two primary keys",
            "list all columns in one PRIMARY KEY (...)");
      }
      hasPrimaryKey |= constraint.type() == Constraint.Type.PRIMARY_KEY;
      for (String column : constraint.columns()) {
        if (!table.columns().isEmpty()
            && !spellings(table).containsKey(platform.columnKey(column))) {
          invalid(
              table,
              constraint.location(),
              "has no column " + column + " for its " + constraint.type().keyword(),
              "correct the name or add the column");
        }
      }
      resolved.add(resolveParent(constraint.withColumns(spelled(table, constraint.columns()))));
    }
    return table.toBuilder().constraints(resolved).build();
  }

  private SchemaObject resolveAttachments(SchemaObject object) {
    if (object.attachments().isEmpty() || object.columns().isEmpty()) {
      return object;
    }
    Map<String, Column> columns = new HashMap<>();
    object.columns().forEach(column -> columns.put(platform.columnKey(column.name()), column));
    List<Attachment> resolved = new ArrayList<>();
    for (Attachment attachment : object.attachments()) {
      Optional<String> column =
          attachment.column().map(platform::columnKey).map(columns::get).map(Column::name);
      if (column.isEmpty() && attachment.column().isPresent()) {
        invalid(
            object,
            Location.NONE,
            "has no column "
                + attachment.column().get()
                + " for its "
                + attachment.type().keyword(),
            "correct the name or add the column");
      }
      resolved.add(column.equals(attachment.column()) ? attachment : attachment.withColumn(column));
    }
    return resolved.equals(object.attachments())
        ? object
        : object.toBuilder().attachments(resolved).build();
  }

  private Constraint resolveParent(Constraint constraint) {
    SchemaObject parent =
        constraint.parent().map(ObjectKey::relation).map(objects::get).orElse(null);
    if (parent == null) {
      return constraint;
    }
    List<String> columns = constraint.parentColumns();
    for (Constraint key : parent.constraints()) {
      if (columns.isEmpty() && key.type() == Constraint.Type.PRIMARY_KEY) {
        columns = key.columns();
      }
    }
    return constraint.withParent(parent.name(), spelled(parent, columns));
  }

  /**
   * Spells a key's columns as the table stores them. They are matched exactly even where other
   * column names ignore case.
   */
  private List<String> spelled(SchemaObject table, List<String> columns) {
    return columns.stream()
        .map(column -> spellings(table).getOrDefault(platform.columnKey(column), column))
        .toList();
  }

  private Map<String, String> spellings(SchemaObject table) {
    return spellings.computeIfAbsent(
        table.key(),
        key -> {
          Map<String, String> names = new HashMap<>();
          table
              .columns()
              .forEach(column -> names.put(platform.columnKey(column.name()), column.name()));
          return names;
        });
  }

  private void invalid(SchemaObject object, Location location, String cause, String remedy) {
    problems.add(
        new Problem(
            Problem.Code.INVALID_DEFINITION,
            location.or(object.location()),
            object + " " + cause,
            remedy));
  }
}
