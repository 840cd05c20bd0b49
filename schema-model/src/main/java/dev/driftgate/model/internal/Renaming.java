package dev.driftgate.model.internal;

import com.google.common.collect.Lists;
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
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Carries a rename into everything that follows it, as a warehouse does. */
public final class Renaming {
  private Renaming() {}

  /** The table with one column or field renamed, in its keys and expressions too. */
  public static SchemaObject column(
      Platform platform, SchemaObject table, ColumnPath path, String newName) {
    UnaryOperator<SqlText> rename = sql -> platform.renameColumn(sql, path, newName);
    List<Column> columns = new ArrayList<>();
    for (Column column : renamed(platform, table.columns(), path.parts(), newName)) {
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
                  () ->
                      constraint.withColumns(
                          names(platform, constraint.columns(), path, newName))));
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
                            .withColumn(
                                attachment
                                    .column()
                                    .map(
                                        name ->
                                            names(platform, List.of(name), path, newName).get(0)))
                            .withArguments(attachment.arguments().stream().map(rename).toList())));
    for (Attribute<?> attribute : table.kind().attributes()) {
      if (attribute.shape() == Attribute.Shape.EXPRESSIONS
          && table.get(attribute) instanceof List<?> items) {
        result.setUnchecked(
            attribute, items.stream().map(SqlText.class::cast).map(rename).toList());
      }
    }
    return result.build();
  }

  /** The child with its foreign keys following a column renamed in {@code parent}. */
  public static SchemaObject parentColumn(
      Platform platform, SchemaObject child, ObjectName parent, ColumnPath path, String newName) {
    return child.toBuilder()
        .constraints(
            Lists.transform(
                child.constraints(),
                constraint ->
                    constraint.parent().equals(Optional.of(parent))
                        ? constraint.withParent(
                            parent, names(platform, constraint.parentColumns(), path, newName))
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
      Platform platform, List<Column> columns, List<String> path, String newName) {
    String wanted = platform.columnKey(path.get(0));
    List<Column> result = new ArrayList<>(columns);
    result.replaceAll(
        column -> {
          if (!platform.columnKey(column.name()).equals(wanted)) {
            return column;
          }
          return path.size() == 1
              ? column.toBuilder().name(newName).build()
              : column.withChildren(
                  renamed(platform, column.children(), path.subList(1, path.size()), newName));
        });
    return result;
  }

  private static List<String> names(
      Platform platform, List<String> names, ColumnPath path, String newName) {
    String wanted = platform.columnKey(path.column());
    return names.stream()
        .map(name -> !path.isNested() && platform.columnKey(name).equals(wanted) ? newName : name)
        .toList();
  }
}
