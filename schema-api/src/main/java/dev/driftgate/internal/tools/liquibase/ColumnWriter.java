package dev.driftgate.internal.tools.liquibase;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes the columns and keys of a change. */
final class ColumnWriter {
  private final ChangeTerms terms;

  ColumnWriter(ChangeTerms terms) {
    this.terms = terms;
  }

  /** Where a column's constraints are; its own node stands in if it has none. */
  private static ChangeNode constraints(ChangeNode column) {
    return column.child("constraints").orElse(column);
  }

  static boolean isRequired(ChangeNode column) {
    return !constraints(column).is("nullable", true) || constraints(column).is("primaryKey", false);
  }

  String definition(ChangeNode column, boolean required) {
    String identity =
        terms
            .platform()
            .identity(
                terms.get(column, "generationType").orElse("").equalsIgnoreCase("ALWAYS"),
                terms.get(column, "startWith").orElse("1"),
                terms.get(column, "incrementBy").orElse("1"));
    return terms.name(column, "name")
        + " "
        + terms.type(column, "type")
        + (required ? " NOT NULL" : "")
        + (column.is("autoIncrement", false) ? " " + identity : "")
        + terms.value(column, "defaultValue").map(value -> " DEFAULT " + value).orElse("")
        + column.get("remarks").map(text -> " COMMENT " + terms.literal(text)).orElse("");
  }

  /**
   * The keys that the columns declare. {@code primaryKey} names one that has no name of its own.
   */
  List<String> keys(List<ChangeNode> columns, Optional<String> primaryKey) {
    List<String> keys = new ArrayList<>();
    List<ChangeNode> primary =
        columns.stream().filter(column -> constraints(column).is("primaryKey", false)).toList();
    if (!primary.isEmpty()) {
      List<String> names =
          primary.stream()
              .flatMap(column -> terms.get(constraints(column), "primaryKeyName").stream())
              .toList();
      keys.add(
          named(names.stream().findFirst().or(() -> primaryKey)) + "PRIMARY KEY " + list(primary));
    }
    // Columns that give one name share one unique key.
    ListMultimap<Object, ChangeNode> unique = LinkedListMultimap.create();
    for (ChangeNode column : columns) {
      ChangeNode constraints = constraints(column);
      Optional<String> name = terms.get(constraints, "uniqueConstraintName");
      if (constraints.is("unique", false)) {
        unique.put(name.isPresent() ? name.get() : column, column);
      }
      terms
          .get(constraints, "references")
          .or(() -> constraints.get("referencedTableName").map(any -> referenced(constraints)))
          .ifPresent(
              target ->
                  keys.add(
                      foreignKey(constraints, "foreignKeyName", list(List.of(column)), target)));
    }
    for (Object key : unique.keySet()) {
      keys.add(
          named(key instanceof String name ? Optional.of(name) : Optional.empty())
              + "UNIQUE "
              + list(unique.get(key)));
    }
    return keys;
  }

  String referenced(ChangeNode node) {
    return terms.table(node, "referencedTable")
        + node.get("referencedColumnNames")
            .map(any -> " " + terms.names(node, "referencedColumnNames"))
            .orElse("");
  }

  String foreignKey(ChangeNode node, String nameAttribute, String columns, String target) {
    Optional<String> onDelete =
        node.is("deleteCascade", false) ? Optional.of("CASCADE") : terms.get(node, "onDelete");
    return named(terms.get(node, nameAttribute))
        + "FOREIGN KEY "
        + columns
        + " REFERENCES "
        + target
        + terms.get(node, "onUpdate").map(action -> " ON UPDATE " + action).orElse("")
        + onDelete.map(action -> " ON DELETE " + action).orElse("");
  }

  String named(Optional<String> constraint) {
    return constraint.map(name -> "CONSTRAINT " + terms.name(name) + " ").orElse("");
  }

  String list(List<ChangeNode> columns) {
    return columns.stream()
        .map(column -> terms.name(column, "name"))
        .collect(joining(", ", "(", ")"));
  }
}
