package dev.driftgate.sql.internal.catalog;

import com.google.common.collect.Iterables;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.KeyColumns;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Edits to an object's columns and nested fields, as ALTER makes them. */
public record ColumnEdits(Lexicon lexicon, Location location) {
  /** Where a column goes among its siblings: first, after one of them, or last. */
  public record Place(boolean first, Optional<String> after) {
    public static Place read(Parser parser) {
      boolean first = parser.accept("FIRST");
      return new Place(
          first,
          !first && parser.accept("AFTER") ? Optional.of(parser.columnName()) : Optional.empty());
    }
  }

  public boolean has(SchemaObject table, ColumnPath path) {
    List<Column> siblings = known(table);
    for (String part : path.parts()) {
      int index = indexOf(siblings, part);
      if (index < 0) {
        return false;
      }
      siblings = siblings.get(index).children();
    }
    return true;
  }

  public SchemaObject add(SchemaObject table, ColumnPath parent, Column column, Place place) {
    requireFree(table, parent.child(column.name()));
    return edit(table, parent, true, siblings -> insert(table, siblings, column, place));
  }

  public SchemaObject update(SchemaObject table, ColumnPath path, UnaryOperator<Column> change) {
    return edit(
        table,
        path.parent(),
        false,
        siblings -> {
          int index = require(table, siblings, path.simple());
          siblings.set(index, change.apply(siblings.get(index)));
        });
  }

  public SchemaObject move(SchemaObject table, ColumnPath path, Place place) {
    return edit(
        table,
        path.parent(),
        true,
        siblings ->
            insert(
                table, siblings, siblings.remove(require(table, siblings, path.simple())), place));
  }

  /** Drops a column, and the keys and checks that use it. */
  public SchemaObject drop(SchemaObject table, ColumnPath path, Fragments fragments) {
    SchemaObject rest =
        edit(
            table,
            path.parent(),
            true,
            siblings -> {
              siblings.remove(require(table, siblings, path.simple()));
              if (siblings.isEmpty()) {
                throw invalid(
                    path + " is the last column of " + table.name() + " at its level",
                    "add the new columns first");
              }
            });
    return rest.toBuilder()
        .seed(
            table
                .seed()
                .map(seed -> seed.without(Set.of(lexicon.columnKey(path.column()))))
                .orElse(null))
        .attachments(
            table.attachments().stream()
                .filter(
                    attachment ->
                        path.isNested()
                            || !attachment
                                .column()
                                .map(lexicon::columnKey)
                                .equals(Optional.of(lexicon.columnKey(path.column()))))
                .toList())
        .constraints(
            table.constraints().stream()
                .filter(constraint -> !KeyColumns.uses(constraint, path, lexicon, fragments))
                .toList())
        .build();
  }

  public void requireFree(SchemaObject table, ColumnPath path) {
    if (has(table, path)) {
      throw invalid(
          table.name() + " already has a column " + path, "remove one of the two definitions");
    }
  }

  private SchemaObject edit(
      SchemaObject table, ColumnPath parent, boolean fieldsOnly, Consumer<List<Column>> change) {
    return table.toBuilder()
        .columns(edit(table, known(table), parent.parts(), fieldsOnly, change))
        .build();
  }

  private List<Column> edit(
      SchemaObject table,
      List<Column> columns,
      List<String> path,
      boolean fieldsOnly,
      Consumer<List<Column>> change) {
    List<Column> siblings = new ArrayList<>(columns);
    if (path.isEmpty()) {
      change.accept(siblings);
      return siblings;
    }
    int index = require(table, siblings, path.get(0));
    Column parent = siblings.get(index);
    if (fieldsOnly
        && path.size() == 1
        && !(parent.type().orElse(null) instanceof DataType.Struct)) {
      throw invalid(parent.name() + " of " + table.name() + " is not a struct", "correct the path");
    }
    siblings.set(
        index,
        parent.withChildren(
            edit(table, parent.children(), path.subList(1, path.size()), fieldsOnly, change)));
    return siblings;
  }

  private void insert(SchemaObject table, List<Column> siblings, Column column, Place place) {
    siblings.add(
        place.first()
            ? 0
            : place.after().map(name -> require(table, siblings, name) + 1).orElse(siblings.size()),
        column);
  }

  private static List<Column> known(SchemaObject table) {
    if (table.columns().isEmpty()) {
      throw new Unreadable(
          "a statement changes its columns, which are not known; declare them in its CREATE");
    }
    return table.columns();
  }

  private int require(SchemaObject table, List<Column> siblings, String name) {
    int index = indexOf(siblings, name);
    if (index < 0) {
      throw new SchemaException(
          Problem.Code.MISSING_OBJECT,
          location,
          table.name() + " has no column " + name,
          "correct the name, or add the column first");
    }
    return index;
  }

  private int indexOf(List<Column> siblings, String name) {
    String key = lexicon.columnKey(name);
    return Iterables.indexOf(siblings, column -> lexicon.columnKey(column.name()).equals(key));
  }

  private SchemaException invalid(String cause, String remedy) {
    return new SchemaException(Problem.Code.INVALID_DEFINITION, location, cause, remedy);
  }
}
