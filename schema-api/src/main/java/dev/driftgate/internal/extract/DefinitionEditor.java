package dev.driftgate.internal.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Lexicon;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the smallest edit that gives one object's statements the source's definition. It edits the
 * columns and constraints, and passes the rest on. The edit is a proposal: it counts only once the
 * edited project has been read and compared.
 */
final class DefinitionEditor {
  private final EditedDefinition edited;
  private final DdlWriter writer;
  private final TokenEditor editor;
  private final SqlStyle style;
  private final SchemaObject written;
  private final SchemaObject source;
  private final WrittenStatement create;
  private final List<Span> members;
  private final Set<Integer> removed = new HashSet<>();
  private final ListMultimap<Integer, String> added = ArrayListMultimap.create();

  DefinitionEditor(EditedDefinition edited) {
    this.edited = edited;
    writer = edited.writer;
    editor = edited.editor;
    style = edited.style;
    written = edited.written;
    source = edited.source;
    create = edited.create;
    members = edited.members;
  }

  /** In each detail, "from" and "before" are the source's side. */
  void edit(List<Detail> details) {
    Set<Attribute<?>> attributes = new LinkedHashSet<>();
    Set<String> retyped = new HashSet<>();
    Map<String, String> created = moved(details);
    List<String> constraints = new ArrayList<>();
    boolean isTable = written.kind().is(Kind.Trait.HOLDS_DATA);
    for (Detail detail : details) {
      if (detail instanceof Detail.OfAttribute attribute) {
        attributes.add(attribute.declaration());
      } else if (detail instanceof Detail.OfAttachment attachment) {
        new AttachmentEditor(edited).edit(attachment.to(), attachment.from());
      } else if (detail instanceof Detail.OfConstraint constraint) {
        constraint(constraint.to(), constraint.from()).ifPresent(constraints::add);
      } else if (detail instanceof Detail.OfColumn column && (isTable || !members.isEmpty())) {
        String top = column.column().column();
        if (created.containsKey(top)
            || (column.aspect() == Detail.Aspect.POSITION && column.column().parts().size() == 1)) {
          continue;
        }
        if (column.column().parts().size() > 1
            || column.aspect() == Detail.Aspect.TYPE
            || column.aspect() == Detail.Aspect.COLLATION) {
          retyped.add(top);
        } else if (column.is(Action.DROP)) {
          created.put(top, style.apply(writer.column(column.from())));
        } else {
          column(column);
        }
      } else if (detail instanceof Detail.OfObject whole
          && whole.part() == Detail.OfObject.Part.UNKNOWN_CLAUSE) {
        throw UnsafeEditException.byHand("a clause that Driftgate does not understand differs");
      }
    }
    retyped.forEach(this::retype);
    if (!isTable && written.key().namespace().equals(Namespace.RELATION)) {
      viewColumns(created);
    }
    addColumns(created);
    added.putAll(members.size() - 1, constraints);
    if (!added.isEmpty() || !removed.isEmpty()) {
      if (members.isEmpty()) {
        throw UnsafeEditException.byHand("its statement does not list its columns");
      }
      editor.editList(members, removed, added);
    }
    attributes.forEach(attribute -> new AttributeEditor(edited).edit(attribute, details));
  }

  /**
   * Removes the fewest columns that put the rest in the source's order, and returns the text to
   * write for each in its new place.
   */
  private Map<String, String> moved(List<Detail> details) {
    Map<String, String> moved = new HashMap<>();
    List<Detail.OfColumn> ofColumns =
        ImmutableList.copyOf(Iterables.filter(details, Detail.OfColumn.class));
    if (ofColumns.stream().noneMatch(detail -> detail.aspect() == Detail.Aspect.POSITION)) {
      return moved;
    }
    Set<String> changed =
        ofColumns.stream()
            .filter(detail -> detail.aspect() != Detail.Aspect.POSITION)
            .map(detail -> detail.column().column())
            .collect(toImmutableSet());
    List<String> order =
        written.columns().stream()
            .flatMap(column -> edited.find(source, column.name()).stream())
            .map(Column::name)
            .toList();
    Set<String> common = Set.copyOf(order);
    for (AbstractDelta<String> delta :
        DiffUtils.diff(
                order,
                source.columns().stream().map(Column::name).filter(common::contains).toList())
            .getDeltas()) {
      for (String column : delta.getSource().getLines()) {
        Column wanted = edited.find(source, column).orElseThrow();
        Span member = edited.definition(wanted);
        if (member.statement().file().hasVariable(member.writtenStart(), member.writtenEnd())) {
          throw UnsafeEditException.byHand("a column that has a variable is in another place");
        }
        removeMember(member);
        moved.put(
            column, changed.contains(column) ? style.apply(writer.column(wanted)) : member.sql());
      }
    }
    return moved;
  }

  private void viewColumns(Map<String, String> created) {
    if (members.isEmpty()) {
      if (!writer.hasOnlyImpliedColumns(source)) {
        editor.insertAfter(
            edited.name,
            style.apply(
                " (" + String.join(", ", Lists.transform(source.columns(), writer::column)) + ")"));
      }
      return;
    }
    source.columns().stream()
        .filter(column -> edited.find(written, column.name()).isEmpty())
        .forEach(column -> created.put(column.name(), style.apply(writer.column(column))));
    written.columns().stream()
        .filter(column -> edited.find(source, column.name()).isEmpty())
        .forEach(column -> removeMember(edited.definition(column)));
  }

  /** Puts each new column after the one that it follows in the source. */
  private void addColumns(Map<String, String> created) {
    Map<String, Integer> positions = new HashMap<>();
    Lexicon lexicon = writer.grammar().lexicon();
    for (int index = 0; index < members.size(); index++) {
      positions.putIfAbsent(
          lexicon.objectName(create.tokens().get(members.get(index).from())), index);
    }
    int previous = -1;
    for (Column column : source.columns()) {
      if (created.containsKey(column.name())) {
        added.put(previous, created.get(column.name()));
      } else {
        previous = positions.getOrDefault(lexicon.columnKey(column.name()), previous);
      }
    }
  }

  private void removeMember(Span member) {
    int index = members.indexOf(member);
    if (index >= 0) {
      removed.add(index);
    } else if (member.statement().is(0, "ALTER")) {
      editor.removeItem(member, () -> editor.removeStatement(member.statement()));
    } else {
      throw UnsafeEditException.byHand("its statement does not list its columns");
    }
  }

  private void retype(String column) {
    Span definition = edited.definition(edited.find(written, column).orElseThrow());
    Span rest = definition.startingAt(definition.from() + 1);
    int end =
        rest.find(
            at ->
                rest.statement().isAny(at, edited.columnClauses)
                    && !rest.statement().is(at, "WITH LOCAL")
                    && !rest.statement().is(at, "WITH TIME"));
    edited
        .find(source, column)
        .flatMap(Column::type)
        .ifPresent(
            type -> editor.merge(rest.sub(rest.from(), end), style.apply(writer.type(type))));
  }

  private void column(Detail.OfColumn detail) {
    Span definition = edited.definition(detail.to());
    Column wanted = detail.from();
    switch (detail.aspect()) {
      case COLUMN -> removeMember(definition);
      case NULLABLE ->
          columnClause(
              definition, List.of("NOT NULL", "NULL"), wanted.nullable() ? "" : "NOT NULL");
      case DEFAULT ->
          columnClause(
              definition,
              List.of("DEFAULT"),
              wanted.defaultValue().map(value -> "DEFAULT " + value).orElse(""));
      case COMMENT -> {
        if (!edited.comment(Optional.of(wanted.name()), detail.to().comment(), wanted.comment())) {
          columnClause(
              definition,
              List.of("COMMENT"),
              wanted.comment().isEmpty() ? "" : "COMMENT " + writer.comment(wanted.comment()));
        }
      }

      case GENERATED, IDENTITY, UNKNOWN_CLAUSE, TYPE, COLLATION, POSITION, FILL ->
          editor.merge(definition, style.apply(writer.column(wanted)));
    }
  }

  private void columnClause(Span definition, List<String> keywords, String clause) {
    WrittenStatement statement = definition.statement();
    int start =
        definition
            .startingAt(definition.from() + 1)
            .find(
                at ->
                    statement.isAny(at, keywords)
                        && !statement.is(at - 1, "DEFAULT")
                        && !statement.is(at - 1, "BY"));
    if (start == definition.to()) {
      int comment =
          definition.startingAt(definition.from() + 1).find(at -> statement.is(at, "COMMENT"));
      editor.insertAfter(
          definition.sub(definition.from(), comment),
          clause.isEmpty() ? "" : " " + style.apply(clause));
    } else {
      int end =
          statement.is(start, "NULL")
              ? start + 1
              : definition
                  .startingAt(statement.after(start + 1))
                  .find(at -> statement.isAny(at, edited.columnClauses));
      editor.merge(definition.sub(start, end), style.apply(clause));
    }
  }

  /** Returns the constraint to add to the list of members, if there is one. */
  private Optional<String> constraint(Optional<Constraint> old, Optional<Constraint> wanted) {
    Optional<String> sql = wanted.map(writer::constraint).map(style::apply);
    if (old.isEmpty()) {
      return sql;
    }
    Span item = edited.item(old.get().location().or(written.location()));
    WrittenStatement statement = item.statement();
    if (!members.contains(item) && !statement.is(item.from() - 1, "ADD")) {
      int kind = item.from() + (statement.is(item.from(), "CONSTRAINT") ? 2 : 0);
      int end =
          item.startingAt(kind + 1)
              .find(
                  at ->
                      statement.isAny(at, edited.columnClauses)
                          && !statement.is(at - 2, "FOREIGN KEY"));
      if (members.stream()
          .noneMatch(
              member -> member.to() == item.to() && removed.contains(members.indexOf(member)))) {
        editor.remove(item.sub(item.from(), end));
      }
      return sql;
    }
    sql.ifPresentOrElse(text -> editor.merge(item, text), () -> removeMember(item));
    return Optional.empty();
  }
}
