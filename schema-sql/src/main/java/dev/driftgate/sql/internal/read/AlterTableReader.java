package dev.driftgate.sql.internal.read;

import com.google.common.collect.Lists;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.AttachmentEdits;
import dev.driftgate.sql.ColumnReader;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.internal.catalog.ColumnEdits;
import dev.driftgate.sql.internal.catalog.WideTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads the actions of ALTER that concern columns and constraints, in every dialect's spelling. */
final class AlterTableReader {
  private final Parser parser;
  private final Location location;
  private final ColumnEdits columns;

  private final List<UnaryOperator<SchemaObject>> edits;
  private final Set<ColumnPath> altered;
  private final Set<ColumnPath> alteredByItem = new HashSet<>();

  /**
   * The reader adds its edits to {@code edits}, and the columns that they alter or drop to {@code
   * altered}.
   */
  AlterTableReader(
      Parser parser,
      Location location,
      List<UnaryOperator<SchemaObject>> edits,
      Set<ColumnPath> altered) {
    this.altered = altered;
    this.parser = parser;
    this.location = location;
    this.columns = new ColumnEdits(parser.lexicon(), location);

    this.edits = edits;
  }

  boolean read() {
    int from = parser.position();
    if (parser.accept("RENAME CONSTRAINT")) {
      parser.note(StatementOption.ALTER_CONSTRAINT);
      Predicate<Constraint> which = named(parser.simpleName());
      parser.expect("TO");
      String newName = parser.simpleName();
      editConstraint(which, false, constraint -> Optional.of(constraint.named(newName)));
      return true;
    }
    String verb = parser.peek().keyword();
    if (!parser.acceptAny("ADD", "DROP", "ALTER", "MODIFY", "CHANGE")
        || parser.atAny(parser.grammar().unreadAlterations())) {
      parser.seek(from);
      return false;
    }
    boolean constraint =
        parser.at("CONSTRAINT")
            || parser.at("UNIQUE")
            || ConstraintReader.atTableConstraint(parser);
    switch (verb) {
      case "ADD" -> items(verb, this::add);
      case "DROP" -> {
        if (constraint) {
          dropConstraint();
        } else {
          dropColumns();
        }
      }
      default -> items(verb, constraint ? this::alterConstraint : this::alterColumn);
    }
    return true;
  }

  /**
   * Reads items separated by commas, with or without parentheses, each of which may repeat the
   * verb.
   */
  private void items(String verb, Runnable item) {
    parser.acceptAny("COLUMNS", "COLUMN");
    boolean parenthesised = parser.accept("(");
    List<WideTable.Item> items = new ArrayList<>();
    do {
      if (!items.isEmpty()) {
        parser.acceptAny(verb + " COLUMN", "COLUMN");
        if (parser.peek(1).is("COLUMN") || parser.peek(1).is("COLUMNS")) {
          throw parser.error(
              "this starts another action in a list of columns",
              "give it an ALTER TABLE of its own");
        }
        if (parser.at(verb) && !parser.types().isTypeName(parser.peek(1).keyword())) {
          parser.next();
        }
      } else {
        parser.skip("COLUMN");
      }
      int from = parser.position();
      int earlier = edits.size();
      item.run();
      List<UnaryOperator<SchemaObject>> own = edits.subList(earlier, edits.size());
      items.add(
          new WideTable.Item(
              parser.slice(from, parser.position()), Set.copyOf(alteredByItem), List.copyOf(own)));
      altered.addAll(alteredByItem);
      alteredByItem.clear();
      own.clear();
    } while ((parenthesised || !parser.grammar().listsActions()) && parser.accept(","));
    edits.add(table -> WideTable.edited(table, items, parser.fragments()));
    if (parenthesised) {
      parser.expect(")");
    }
  }

  private void add() {
    if (ConstraintReader.atTableConstraint(parser)) {
      Constraint constraint = ConstraintReader.read(parser, null);
      // A platform may discard a key that has a referential action, which is then no repeat.
      if (constraint.name().isPresent() && !ConstraintOptions.hasReferentialAction(constraint)) {
        parser.note(StatementOption.ADD_CONSTRAINT);
      }
      addConstraints(List.of(constraint));
      return;
    }
    boolean optional = parser.accept("IF NOT EXISTS");
    int from = parser.position();
    ColumnPath path = parser.columnPath();
    if (altered.contains(ColumnPath.of(path.column())) && parser.grammar().listsActions()) {
      throw new Unreadable(
          "one statement drops and adds "
              + path
              + ", which hides the loss of its values; use two statements");
    }
    ColumnReader reader = new ColumnReader(parser);
    Column column = reader.definition(path.simple(), from, true);
    if (column.type().isEmpty() && column.generated().isEmpty()) {
      throw parser.expected("a data type");
    }
    ColumnEdits.Place place = ColumnEdits.Place.read(parser);
    edits.add(
        table ->
            optional && columns.has(table, path)
                ? table
                : columns.add(table, path.parent(), column, place));
    if (!reader.constraints().isEmpty()) {
      addConstraints(reader.constraints());
    }
    edits.add(AttachmentEdits.setting(reader.attachments()));
  }

  private void addConstraints(List<Constraint> added) {
    edits.add(
        table -> {
          ConstraintReader.noteRepeatedKeys(parser, table.constraints(), added);
          SchemaObject.Builder result = table.toBuilder();
          added.forEach(result::constraint);
          return result.build();
        });
  }

  private void dropColumns() {
    parser.acceptAny("COLUMNS", "COLUMN");
    boolean optional = parser.accept("IF EXISTS");
    items(
        "DROP",
        () -> {
          boolean thisOptional = parser.accept("IF EXISTS") || optional;
          ColumnPath path = parser.columnPath();
          alteredByItem.add(path);
          edits.add(
              table ->
                  thisOptional && !columns.has(table, path)
                      ? table
                      : columns.drop(table, path, parser.fragments()));
        });
  }

  private void dropConstraint() {
    boolean optional = parser.peek(1).is("IF") || parser.peek(2).is("IF");
    Predicate<Constraint> which = whichConstraint();
    if (!parser.accept(StatementOption.CASCADE)) {
      parser.skip("RESTRICT");
    }
    editConstraint(which, optional, constraint -> Optional.empty());
  }

  private void alterConstraint() {
    parser.note(StatementOption.ALTER_CONSTRAINT);
    Predicate<Constraint> which = whichConstraint();
    if (parser.at("VALIDATE") || parser.at("NOVALIDATE")) {
      parser.note(StatementOption.VALIDATION);
    }
    int from = parser.position();
    ConstraintOptions.read(parser, List.of());
    int to = parser.position();
    editConstraint(
        which,
        false,
        constraint ->
            Optional.of(
                constraint.withOptions(
                    ConstraintOptions.read(parser.slice(from, to), constraint.options()))));
  }

  private Predicate<Constraint> whichConstraint() {
    if (parser.accept("CONSTRAINT")) {
      parser.skip("IF EXISTS");
      return named(parser.simpleName());
    }
    Constraint.Type type =
        Stream.of(Constraint.Type.values())
            .filter(candidate -> parser.accept(candidate.keyword()))
            .findFirst()
            .orElseThrow(() -> parser.expected("CONSTRAINT or a key"));
    parser.skip("IF EXISTS");
    if (type == Constraint.Type.PRIMARY_KEY && !parser.at("(")) {
      return constraint -> constraint.type() == type;
    }
    UnaryOperator<List<String>> keys = names -> Lists.transform(names, parser.lexicon()::columnKey);
    List<String> listed = keys.apply(parser.list(parser::columnName));
    return constraint ->
        constraint.type() == type && keys.apply(constraint.columns()).equals(listed);
  }

  private static Predicate<Constraint> named(String name) {
    return constraint -> constraint.name().equals(Optional.of(name));
  }

  private void editConstraint(
      Predicate<Constraint> which,
      boolean optional,
      Function<Constraint, Optional<Constraint>> change) {
    edits.add(
        table -> {
          if (!optional && table.constraints().stream().noneMatch(which)) {
            if (table.columns().isEmpty()
                || table.constraints().stream()
                    .anyMatch(constraint -> constraint.name().isEmpty())) {
              throw new Unreadable(
                  "a statement names a constraint that the files do not; name it where it is declared");
            }
            throw new SchemaException(
                Problem.Code.MISSING_OBJECT,
                location,
                table.name() + " has no such constraint",
                "correct the name, or add the constraint first");
          }
          return table.toBuilder()
              .constraints(
                  table.constraints().stream()
                      .flatMap(
                          constraint ->
                              which.test(constraint)
                                  ? change.apply(constraint).stream()
                                  : Stream.of(constraint))
                      .toList())
              .build();
        });
  }

  private void alterColumn() {
    ColumnPath path = parser.columnPath();
    alteredByItem.add(path);
    if (parser.peek().isName()
        && parser
            .lexicon()
            .objectName(parser.peek())
            .equals(parser.lexicon().columnKey(path.simple()))
        && parser.types().isTypeName(parser.peek(1).keyword())
        && !parser.at("TYPE")) {
      parser.next();
    }
    do {
      Optional<UnaryOperator<SchemaObject>> attaching =
          parser.grammar().readColumnAlteration(parser, path.column());
      if (attaching.isPresent()) {
        edits.add(
            table ->
                attaching
                    .get()
                    .apply(
                        table.columns().isEmpty()
                            ? table
                            : columns.update(table, path, column -> column)));
      } else if (parser.at("FIRST") || parser.at("AFTER")) {
        ColumnEdits.Place place = ColumnEdits.Place.read(parser);
        edits.add(table -> columns.move(table, path, place));
      } else {
        Consumer<Column.Builder> action = columnAction();
        edits.add(
            table ->
                columns.update(
                    table,
                    path,
                    column -> {
                      Column.Builder changed = column.toBuilder();
                      action.accept(changed);
                      return changed.build();
                    }));
      }
    } while (!parser.atItemEnd());
  }

  private Consumer<Column.Builder> columnAction() {
    if (parser.acceptAny("SET NOT NULL", "NOT NULL")) {
      return column -> column.nullable(false);
    }
    if (parser.acceptAny("DROP NOT NULL", "NULL")) {
      return column -> column.nullable(true);
    }
    if (parser.accept("DROP DEFAULT")) {
      return column -> column.defaultValue(null).identity(null);
    }
    if (parser.accept("SET DEFAULT")) {
      SqlText value = new ColumnReader(parser).defaultValue();
      return column -> column.defaultValue(value);
    }
    if (parser.accept("UNSET COMMENT")) {
      return column -> column.comment("");
    }
    if (parser.accept("COMMENT")) {
      String comment = parser.string();
      return column -> column.comment(comment);
    }
    if (parser.accept("SYNC IDENTITY")) {
      return column -> {};
    }
    if (parser.acceptAny("SET DATA TYPE", "TYPE")
        || parser.types().isTypeName(parser.peek().keyword())) {
      DataType type = parser.types().read(parser);
      if (!type.children().isEmpty()) {
        parser.note(StatementOption.NESTED_TYPE);
      }
      return column -> column.type(type);
    }
    if (parser.at("SET") || parser.at("UNSET") || parser.at("DROP")) {
      throw AlterReader.unreadAction(parser);
    }
    throw parser.expected("a change to the column, such as TYPE, SET NOT NULL or COMMENT");
  }
}
