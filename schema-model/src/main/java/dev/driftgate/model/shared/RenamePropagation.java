package dev.driftgate.model.shared;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Applies a rename to the keys, expressions and references that a warehouse updates with it. */
public final class RenamePropagation {
  private static final Pattern WORD = Pattern.compile("\\w+");

  private RenamePropagation() {}

  /** The table with one column or field renamed, in its keys and expressions too. */
  public static SchemaObject column(
      Platform platform, SchemaObject table, ColumnPath path, String newName) {
    return followed(
        platform,
        table,
        renamed(
            platform,
            table.columns(),
            path.parent().parts(),
            Map.of(platform.columnKey(path.simple()), newName)),
        naming(
            platform,
            path.isNested() ? Map.of() : Map.of(platform.columnKey(path.column()), newName)),
        sql -> platform.renameColumn(sql, path, newName));
  }

  /**
   * As {@link #column}, for many columns at once. No new name may be another's old one.
   *
   * @param newNames by the {@linkplain Platform#columnKey key} of the old name
   */
  public static SchemaObject columns(
      Platform platform, SchemaObject table, Map<String, String> newNames) {
    UnaryOperator<String> name = naming(platform, newNames);
    // Only an expression that has the first word of a name can name that column.
    ListMultimap<String, String> byWord =
        Multimaps.index(
            newNames.keySet(),
            old -> CharMatcher.ascii().matchesAllOf(old) ? words(old).findFirst().orElse("") : "");
    return followed(
        platform,
        table,
        Lists.transform(
            table.columns(), column -> column.toBuilder().name(name.apply(column.name())).build()),
        name,
        sql -> {
          SqlText result = sql;
          for (String word :
              Stream.concat(Stream.of(""), words(sql.canonical())).distinct().toList()) {
            for (String old : byWord.get(word)) {
              result = platform.renameColumn(result, ColumnPath.of(old), name.apply(old));
            }
          }
          return result;
        });
  }

  /**
   * As {@link #columns}, for many fields of one struct.
   *
   * @param newNames by the {@linkplain Platform#columnKey key} of the old name
   */
  public static SchemaObject fields(
      Platform platform, SchemaObject table, ColumnPath struct, Map<String, String> newNames) {
    return followed(
        platform,
        table,
        renamed(platform, table.columns(), struct.parts(), newNames),
        name -> name,
        sql -> {
          SqlText result = sql;
          for (Map.Entry<String, String> each : newNames.entrySet()) {
            result = platform.renameColumn(result, struct.child(each.getKey()), each.getValue());
          }
          return result;
        });
  }

  private static Stream<String> words(String text) {
    return WORD.matcher(text.toUpperCase(Locale.ROOT)).results().map(MatchResult::group);
  }

  private static UnaryOperator<String> naming(Platform platform, Map<String, String> newNames) {
    return name -> newNames.getOrDefault(platform.columnKey(name), name);
  }

  private static SchemaObject followed(
      Platform platform,
      SchemaObject table,
      List<Column> renamed,
      UnaryOperator<String> name,
      UnaryOperator<SqlText> rename) {
    List<Column> columns = new ArrayList<>();
    for (Column column : renamed) {
      columns.add(
          column.generated().isEmpty() && column.defaultValue().isEmpty()
              ? column
              : column.toBuilder()
                  .generated(column.generated().map(rename).orElse(null))
                  .defaultValue(column.defaultValue().map(rename).orElse(null))
                  .build());
    }
    List<Constraint> constraints = new ArrayList<>();
    for (Constraint constraint : table.constraints()) {
      constraints.add(
          constraint
              .condition()
              .map(rename)
              .map(constraint::withCondition)
              .orElseGet(
                  () -> constraint.withColumns(constraint.columns().stream().map(name).toList())));
    }
    SchemaObject.Builder result =
        table.toBuilder()
            .columns(columns)
            .constraints(constraints)
            .attachments(
                Lists.transform(
                    table.attachments(),
                    attachment ->
                        attachment
                            .withColumn(attachment.column().map(name))
                            .withArguments(attachment.arguments().stream().map(rename).toList())));
    table
        .seed()
        .ifPresent(
            seed ->
                result.seed(
                    seed.withColumns(
                        column -> Optional.of(platform.columnKey(name.apply(column))))));
    for (Attribute<?> attribute : table.kind().attributes()) {
      if (attribute.shape() == Attribute.Shape.EXPRESSIONS
          && table.get(attribute) instanceof List<?> items) {
        result.setUnchecked(
            attribute, items.stream().map(SqlText.class::cast).map(rename).toList());
      }
    }
    return result.build();
  }

  /** The child with its foreign keys following the {@link #columns} renamed in {@code parent}. */
  public static SchemaObject parentColumns(
      Platform platform, SchemaObject child, ObjectName parent, Map<String, String> newNames) {
    return child.toBuilder()
        .constraints(
            Lists.transform(
                child.constraints(),
                constraint ->
                    constraint.parent().equals(Optional.of(parent))
                        ? constraint.withParent(
                            parent,
                            constraint.parentColumns().stream()
                                .map(naming(platform, newNames))
                                .toList())
                        : constraint))
        .build();
  }

  /**
   * The object with its foreign keys, attachments and sources following renamed objects. Queries do
   * not follow, nor does a setting that names something in the account, such as a warehouse.
   */
  public static SchemaObject references(SchemaObject object, UnaryOperator<ObjectKey> renamed) {
    SchemaObject.Builder result = object.toBuilder();
    result.constraints(
        Lists.transform(
            object.constraints(),
            constraint ->
                constraint
                    .parent()
                    .map(
                        parent ->
                            constraint.withParent(
                                renamed.apply(ObjectKey.relation(parent)).name(),
                                constraint.parentColumns()))
                    .orElse(constraint)));
    result.attachments(
        Lists.transform(
            object.attachments(),
            attachment ->
                attachment
                    .attachedKey()
                    .map(key -> attachment.withAttached(renamed.apply(key).name()))
                    .orElse(attachment)));
    for (Attribute<?> attribute : object.kind().attributes()) {
      attribute
          .namespace()
          .filter(
              namespace ->
                  namespace.depth() == 3 || attribute.alteration() == Attribute.Alteration.REPLACE)
          .ifPresent(
              namespace -> {
                Function<Object, ObjectName> follow =
                    name -> renamed.apply(new ObjectKey(namespace, (ObjectName) name)).name();
                object
                    .declared(attribute)
                    .ifPresent(
                        value ->
                            result.setUnchecked(
                                attribute,
                                value instanceof List<?> names
                                    ? names.stream().map(follow).toList()
                                    : follow.apply(value)));
              });
    }
    return result.build();
  }

  private static List<Column> renamed(
      Platform platform, List<Column> columns, List<String> parent, Map<String, String> newNames) {
    List<Column> result = new ArrayList<>(columns);
    result.replaceAll(
        column -> {
          String key = platform.columnKey(column.name());
          if (parent.isEmpty()) {
            String name = newNames.get(key);
            return name == null ? column : column.toBuilder().name(name).build();
          }
          return key.equals(platform.columnKey(parent.get(0)))
              ? column.withChildren(
                  renamed(platform, column.children(), parent.subList(1, parent.size()), newNames))
              : column;
        });
    return result;
  }
}
