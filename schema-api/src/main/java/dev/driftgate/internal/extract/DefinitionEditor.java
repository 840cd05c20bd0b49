package dev.driftgate.internal.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.driftgate.Dialect;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Attribute.Placement;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ObjectTexts;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Secrets;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Makes the smallest edit that gives one object's statements the source's definition. The edit is a
 * proposal: it counts only once the edited project has been read and compared.
 */
final class DefinitionEditor {
  private static final ImmutableList<String> COLUMN_CLAUSES =
      ImmutableList.of(
          "NOT NULL",
          "NULL",
          "DEFAULT",
          "COMMENT",
          "CONSTRAINT",
          "PRIMARY KEY",
          "UNIQUE",
          "FOREIGN KEY",
          "REFERENCES",
          "CHECK",
          "WITH",
          "FIRST",
          "AFTER");

  private final DdlWriter writer;
  private final ProjectFiles files;
  private final TokenEditor editor;
  private final UnaryOperator<SqlStyle> styling;
  private final SqlStyle style;
  private final SchemaObject written;
  private final SchemaObject source;
  private final WrittenStatement create;

  /** The definition, then the statements that alter it or comment on it. */
  private final List<WrittenStatement> statements;

  private final Span name;
  private final List<Span> members;
  private final Span options;
  private final List<String> columnClauses;
  private final List<String> objectClauses = new ArrayList<>(List.of("WITH", "COPY GRANTS", "AS"));
  private final IdentityHashMap<SchemaObject, Map<String, Column>> columns =
      new IdentityHashMap<>();
  private final Set<Integer> removed = new HashSet<>();
  private final ListMultimap<Integer, String> added = ArrayListMultimap.create();

  DefinitionEditor(
      Dialect dialect,
      ProjectFiles files,
      TokenEditor editor,
      UnaryOperator<SqlStyle> styling,
      SchemaObject written,
      SchemaObject source) {
    this.files = files;
    this.styling = styling;
    this.editor = editor;
    this.written = written;
    this.source = source;
    writer = dialect.writer();
    statements = files.statementsOf(written);
    create = statements.get(0);
    style = styling.apply(files.styleOf(create, written.name()));
    name =
        create
            .nameOf(written.name())
            .orElseThrow(() -> UnsafeEditException.byHand("it is created under another name"));
    int body = bodyStart();
    int list =
        create
            .span(name.to(), body)
            .find(
                at ->
                    create.is(at, "(")
                        && !written.columns().isEmpty()
                        && create.names(at + 1, written.columns().get(0).name()));
    list = create.is(name.to(), "(") && written.key().signature().isEmpty() ? name.to() : list;
    members = list < body ? create.inside(list).items() : List.of();
    options = create.span(list == name.to() && list < body ? create.after(list) : name.to(), body);
    List<String> attachments =
        dialect.attachmentTypes().stream().map(Attachment.Type::keyword).toList();
    columnClauses =
        ImmutableList.copyOf(
            Iterables.concat(COLUMN_CLAUSES, dialect.grammar().columnClauses(), attachments));
    objectClauses.addAll(attachments);
    written.kind().attributes().forEach(attribute -> objectClauses.addAll(attribute.spellings()));
    written
        .unknownClauses()
        .forEach(clause -> objectClauses.add(lex(clause.text()).peek().keyword()));
  }

  private Cursor lex(String sql) {
    return Cursor.over(writer.grammar().lexicon(), sql, Location.NONE);
  }

  static boolean isBody(Attribute<?> attribute) {
    return attribute.placement() == Placement.BODY || attribute.placement() == Placement.TAIL;
  }

  private int bodyStart() {
    int size = create.tokens().size();
    return written.kind().attributes().stream()
        .filter(attribute -> isBody(attribute) && create.defines())
        .flatMap(attribute -> writer.attribute(written, attribute).stream())
        .map(this::lex)
        .mapToInt(
            body ->
                create.is(size - body.size(), body.peek().keyword())
                    ? size - body.size()
                    : create
                        .span(name.to(), size)
                        .find(
                            at ->
                                create.is(at, body.peek().keyword())
                                    && !create.is(at - 1, "EXECUTE")))
        .min()
        .orElse(size);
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
        attachment(attachment.to(), attachment.from());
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
    attributes.forEach(attribute -> attribute(attribute, details));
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
            .flatMap(column -> find(source, column.name()).stream())
            .map(Column::name)
            .toList();
    Set<String> common = Set.copyOf(order);
    for (AbstractDelta<String> delta :
        DiffUtils.diff(
                order,
                source.columns().stream().map(Column::name).filter(common::contains).toList())
            .getDeltas()) {
      for (String column : delta.getSource().getLines()) {
        Column wanted = find(source, column).orElseThrow();
        Span member = definition(wanted);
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
            name,
            style.apply(
                " (" + String.join(", ", Lists.transform(source.columns(), writer::column)) + ")"));
      }
      return;
    }
    source.columns().stream()
        .filter(column -> find(written, column.name()).isEmpty())
        .forEach(column -> created.put(column.name(), style.apply(writer.column(column))));
    written.columns().stream()
        .filter(column -> find(source, column.name()).isEmpty())
        .forEach(column -> removeMember(definition(column)));
  }

  private Optional<Column> find(SchemaObject object, String column) {
    Lexicon lexicon = writer.grammar().lexicon();
    return Optional.ofNullable(
        columns
            .computeIfAbsent(
                object,
                any -> Maps.uniqueIndex(object.columns(), each -> lexicon.columnKey(each.name())))
            .get(lexicon.columnKey(column)));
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

  /** A column's or a constraint's tokens, from its first up to the end of its item. */
  private Span item(Location location) {
    Span start = files.at(location);
    WrittenStatement statement = start.statement();
    return start.sub(
        start.from(), start.find(at -> statement.is(at, ",") || statement.is(at, ")")));
  }

  private Span definition(Column column) {
    return item(find(written, column.name()).orElse(column).location().or(written.location()));
  }

  private void removeMember(Span member) {
    int index = members.indexOf(member);
    if (index >= 0) {
      removed.add(index);
    } else if (member.statement().is(0, "ALTER")) {
      removeItem(member, () -> editor.removeStatement(member.statement()));
    } else {
      throw UnsafeEditException.byHand("its statement does not list its columns");
    }
  }

  /** Removes an item with one of the commas beside it, or runs {@code alone} if it has none. */
  private void removeItem(Span item, Runnable alone) {
    if (item.statement().is(item.to(), ",")) {
      editor.remove(item.sub(item.from(), item.to() + 1));
    } else if (item.statement().is(item.from() - 1, ",")) {
      editor.remove(item.sub(item.from() - 1, item.to()));
    } else {
      alone.run();
    }
  }

  private void retype(String column) {
    Span definition = definition(find(written, column).orElseThrow());
    Span rest = definition.startingAt(definition.from() + 1);
    int end =
        rest.find(
            at ->
                rest.statement().isAny(at, columnClauses)
                    && !rest.statement().is(at, "WITH LOCAL")
                    && !rest.statement().is(at, "WITH TIME"));
    find(source, column)
        .flatMap(Column::type)
        .ifPresent(
            type -> editor.merge(rest.sub(rest.from(), end), style.apply(writer.type(type))));
  }

  private void column(Detail.OfColumn detail) {
    Span definition = definition(detail.to());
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
        if (!comment(Optional.of(wanted.name()), detail.to().comment(), wanted.comment())) {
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
                  .find(at -> statement.isAny(at, columnClauses));
      editor.merge(definition.sub(start, end), style.apply(clause));
    }
  }

  /** Edits a comment that a statement after the definition sets. Returns whether one does. */
  private boolean comment(Optional<String> column, String old, String wanted) {
    for (WrittenStatement statement : Lists.reverse(statements.subList(1, statements.size()))) {
      int last = statement.tokens().size() - 1;
      boolean aboutColumn =
          statement
                  .all()
                  .find(
                      at ->
                          statement.is(at, "COLUMN")
                              || (at > 0 && statement.is(at, "ALTER"))
                              || statement.is(at, "MODIFY"))
              <= last;
      boolean sets =
          statement.is(0, "COMMENT")
              || (column.isPresent()
                  && statement.is(last - 1, "COMMENT")
                  && !mentions(statement.all(), "ADD"));
      if (sets
          && statement.tokens().get(last).value().equals(old)
          && aboutColumn == column.isPresent()
          && column.map(each -> mentions(statement.all(), each)).orElse(true)) {
        if (wanted.isEmpty()) {
          editor.removeStatement(statement);
        } else {
          editor.merge(statement.span(last, last + 1), writer.comment(wanted));
        }
        return true;
      }
    }
    return false;
  }

  private static boolean mentions(Span span, String name) {
    return IntStream.range(span.from(), span.to()).anyMatch(at -> span.statement().names(at, name));
  }

  /** Returns the constraint to add to the list of members, if there is one. */
  private Optional<String> constraint(Optional<Constraint> old, Optional<Constraint> wanted) {
    Optional<String> sql = wanted.map(writer::constraint).map(style::apply);
    if (old.isEmpty()) {
      return sql;
    }
    Span item = item(old.get().location().or(written.location()));
    WrittenStatement statement = item.statement();
    if (!members.contains(item) && !statement.is(item.from() - 1, "ADD")) {
      int kind = item.from() + (statement.is(item.from(), "CONSTRAINT") ? 2 : 0);
      int end =
          item.startingAt(kind + 1)
              .find(
                  at -> statement.isAny(at, columnClauses) && !statement.is(at - 2, "FOREIGN KEY"));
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

  private void attachment(Optional<Attachment> old, Optional<Attachment> wanted) {
    if (old.isPresent() && !detach(old.get(), wanted)) {
      return;
    }
    wanted.ifPresent(
        attachment ->
            writer.attach(source, Optional.empty(), attachment).forEach(this::addStatement));
  }

  private void addStatement(String sql) {
    WrittenStatement last = statements.get(statements.size() - 1);
    editor.addStatement(last, styling.apply(files.styleOf(last, written.name())).apply(sql));
  }

  /** Removes an attachment and returns true, or changes it where it stands and returns false. */
  private boolean detach(Attachment old, Optional<Attachment> wanted) {
    List<Span> places = new ArrayList<>();
    for (WrittenStatement other :
        Lists.reverse(statements.subList(written.isPartial() ? 0 : 1, statements.size()))) {
      if (old.column()
          .map(column -> mentions(other.all(), column))
          .orElse(!mentions(other.all(), "COLUMN"))) {
        places.add(other.all().startingAt(other.nameOf(written.name()).map(Span::to).orElse(0)));
      }
    }
    old.column()
        .flatMap(column -> find(written, column))
        .map(this::definition)
        .ifPresentOrElse(
            column -> places.add(column.startingAt(column.from() + 1)), () -> places.add(options));
    for (Span place : places) {
      WrittenStatement statement = place.statement();
      for (int at = place.from(); at < place.to(); at++) {
        if (statement.names(at, ObjectTexts.nameOf(old))
            && !statement.is(at + 1, ".")
            && !statement.is(at - 1, "COLUMN")) {
          return detach(place, statement.nameEndingAt(at), old, wanted);
        }
      }
    }
    throw UnsafeEditException.byHand(
        "its " + old.type().keyword() + " is set where it cannot be edited");
  }

  private boolean detach(Span place, Span attached, Attachment old, Optional<Attachment> wanted) {
    WrittenStatement statement = place.statement();
    boolean valued = statement.is(attached.to(), "=");
    if (wanted.isPresent() && valued && old.withValue(wanted.get().value()).equals(wanted.get())) {
      editor.merge(
          statement.span(attached.to() + 1, attached.to() + 2), writer.tagValue(wanted.get()));
      return false;
    }
    Optional<ObjectName> other =
        wanted
            .flatMap(Attachment::attached)
            .filter(each -> old.withAttached(each).equals(wanted.get()));
    if (other.isPresent()) {
      editor.merge(attached, style.apply(writer.name(other.get())));
      return false;
    }
    Runnable whole =
        () -> {
          if (statement.is(0, "ALTER")) {
            editor.removeStatement(statement);
            return;
          }
          int start = attached.from();
          while (start > place.from()
              && !statement.is(start, old.type().keyword())
              && !statement.is(start, "WITH")) {
            start--;
          }
          int end =
              place
                  .startingAt(valued ? attached.to() + 3 : attached.to())
                  .find(
                      at ->
                          statement.isAny(
                                  at, old.column().isPresent() ? columnClauses : objectClauses)
                              && !statement.is(at, "USING"));
          editor.remove(statement.span(statement.is(start - 1, "WITH") ? start - 1 : start, end));
        };
    if (valued) {
      removeItem(attached.sub(attached.from(), attached.to() + 2), whole);
    } else {
      whole.run();
    }
    return true;
  }

  private void attribute(Attribute<?> attribute, List<Detail> details) {
    Optional<String> old = writer.attribute(written, attribute);
    Optional<String> wanted = writer.attribute(source, attribute);
    if (attribute.isSecret()) {
      throw UnsafeEditException.byHand("a secret differs");
    }
    if (attribute.name().equals("COMMENT")
        && comment(Optional.empty(), text(written, attribute), text(source, attribute))) {
      return;
    }
    if (attribute.placement() == Placement.MODIFIER) {
      modifier(attribute, old, wanted);
    } else if (isBody(attribute)) {
      editor.merge(create.all().startingAt(options.to()), wanted.orElse(""));
    } else if (attribute.placement() == Placement.HEAD) {
      int end = options.find(at -> at > options.from() && create.isAny(at, objectClauses));
      editor.merge(create.span(name.to(), end), style.apply(wanted.orElse("")));
    } else if (attribute.shape() == Attribute.Shape.PROPERTIES && old.isPresent()) {
      properties(attribute, details);
    } else if (old.isEmpty() && wanted.isEmpty()) {
      irregular();
    } else {
      clause(attribute, old)
          .ifPresentOrElse(
              clause -> replace(clause, attribute, wanted),
              () -> wanted.ifPresent(sql -> addClause(attribute, sql)));
    }
  }

  private static String text(SchemaObject object, Attribute<?> attribute) {
    return object.find(attribute).map(Object::toString).orElse("");
  }

  /** Adds and removes the statements that say what no CREATE can, such as that a task runs. */
  private void irregular() {
    List<String> before =
        writer.afterCreateInFile(written.toBuilder().attachments(List.of()).build());
    List<String> after =
        writer.afterCreateInFile(source.toBuilder().attachments(List.of()).build());
    after.stream().filter(sql -> !before.contains(sql)).forEach(this::addStatement);
    for (String sql : before) {
      Cursor tokens = lex(sql);
      String last = tokens.token(tokens.size() - 1).value();
      statements.stream()
          .skip(1)
          .filter(
              statement ->
                  !after.contains(sql) && statement.names(statement.tokens().size() - 1, last))
          .forEach(editor::removeStatement);
    }
  }

  private void modifier(Attribute<?> attribute, Optional<String> old, Optional<String> wanted) {
    Span head = create.span(0, name.from());
    int at = head.find(i -> create.isAny(i, attribute.spellings()));
    if (old.isPresent() && at < head.to()) {
      editor.merge(head.sub(at, at + lex(old.get()).size()), style.apply(wanted.orElse("")));
    } else {
      editor.insertAfter(
          head.sub(0, create.is(1, "OR") ? 3 : 1), " " + style.apply(wanted.orElse("")));
    }
  }

  /** The clauses that state an attribute, of which the first has the last word. */
  private List<Span> clauses(Attribute<?> attribute, Optional<String> old) {
    List<String> keywords = new ArrayList<>(attribute.spellings());
    old.map(sql -> lex(sql).peek().keyword())
        .filter(first -> keywords.stream().noneMatch(each -> each.startsWith(first)))
        .ifPresent(keywords::add);
    List<Span> found = new ArrayList<>();
    for (WrittenStatement statement : Lists.reverse(statements)) {
      Span place =
          statement.defines()
              ? options
              : statement
                  .all()
                  .startingAt(statement.nameOf(written.name()).map(Span::to).orElse(0));
      int start =
          place.find(
              at ->
                  statement.isAny(at, keywords)
                      && !statement.is(at - 1, "=")
                      && !statement.is(at - 1, "."));
      boolean alters = statement.is(place.from(), "SET") || start == place.from();
      if (start < place.to() && (statement.defines() || (statement.is(0, "ALTER") && alters))) {
        int value = valueStart(statement, start, keywords);
        boolean bare =
            attribute.placement() == Placement.CHOICE
                || (attribute.shape() == Attribute.Shape.FLAG && !statement.is(value - 1, "="));
        int end =
            place
                .startingAt(bare || value >= place.to() ? value : statement.after(value))
                .find(at -> statement.isAny(at, objectClauses) && !statement.is(at - 1, "."));
        found.add(place.sub(start, statement.is(end - 1, ",") ? end - 1 : end));
      }
    }
    return found;
  }

  private Optional<Span> clause(Attribute<?> attribute, Optional<String> old) {
    return clauses(attribute, old).stream().findFirst();
  }

  private static int valueStart(WrittenStatement statement, int start, List<String> keywords) {
    int value =
        start
            + keywords.stream()
                .filter(each -> statement.is(start, each))
                .mapToInt(each -> CharMatcher.is(' ').countIn(each) + 1)
                .max()
                .orElse(0);
    return statement.is(value, "=") ? value + 1 : value;
  }

  private void replace(Span clause, Attribute<?> attribute, Optional<String> wanted) {
    WrittenStatement statement = clause.statement();
    Optional<?> value =
        attribute.omission() == Attribute.Omission.INHERITED
            ? source.declared(attribute)
            : source.find(attribute);
    int start = valueStart(statement, clause.from(), attribute.spellings());
    boolean regular =
        start < clause.to()
            && start > clause.from()
            && (attribute.placement() == Placement.OPTION
                || attribute.placement() == Placement.CLAUSE);
    if (wanted.isEmpty()) {
      if (statement.file().hasVariable(clause.writtenStart(), clause.writtenEnd())) {
        throw ProjectFile.fromVariable();
      }
      clauses(attribute, Optional.empty()).stream().skip(1).forEach(this::removeClause);
      removeClause(clause);
    } else if (regular && value.isPresent()) {
      editor.merge(clause.startingAt(start), style.apply(writer.value(attribute, value.get())));
    } else {
      editor.merge(clause, style.apply(wanted.get()));
    }
  }

  private void removeClause(Span clause) {
    WrittenStatement statement = clause.statement();
    boolean last = clause.to() == statement.tokens().size();
    boolean first =
        statement.is(clause.from() - 1, "SET")
            || statement.nameOf(written.name()).map(Span::to).orElse(0) == clause.from();
    if (statement.is(0, "ALTER") && first && last) {
      editor.removeStatement(statement);
    } else {
      removeItem(
          clause,
          () ->
              editor.remove(
                  last && statement.is(clause.from() - 1, "WITH")
                      ? clause.sub(clause.from() - 1, clause.to())
                      : clause));
    }
  }

  private void addClause(Attribute<?> attribute, String sql) {
    if (written.isPartial() || attribute.alteration() == Attribute.Alteration.SET_ONLY) {
      addStatement(writer.set(source, attribute));
      return;
    }
    Span last = create.span(options.to() - 1, options.to());
    ProjectFile file = create.file();
    boolean ownLine = !options.isEmpty() && file.startsLine(options.writtenStart());
    editor.insertAfter(
        last, (ownLine ? "\n" + file.indent(options.writtenStart()) : " ") + style.apply(sql));
  }

  /** Edits only the keys that differ, since the source also has those that the platform sets. */
  private void properties(Attribute<?> attribute, List<Detail> details) {
    Map<String, Optional<String>> wanted = new LinkedHashMap<>();
    for (Detail.OfAttribute detail : Iterables.filter(details, Detail.OfAttribute.class)) {
      if (detail.declaration().equals(attribute)) {
        detail
            .property()
            .ifPresent(
                key ->
                    wanted.put(
                        key,
                        Optional.ofNullable(
                            (String) ((Map<?, ?>) source.get(attribute)).get(key))));
      }
    }
    List<Span> clauses = clauses(attribute, writer.attribute(written, attribute));
    for (Span clause : clauses) {
      WrittenStatement statement = clause.statement();
      int open = clause.find(at -> statement.is(at, "("));
      List<Span> items = open < clause.to() ? statement.inside(open).items() : List.of();
      Set<Integer> gone = new HashSet<>();
      for (int index = 0; index < items.size(); index++) {
        Span item = items.get(index);
        int keyEnd = item.to() - (statement.is(item.to() - 2, "=") ? 2 : 1);
        String key =
            String.join(
                "", Lists.transform(statement.tokens().subList(item.from(), keyEnd), Token::value));
        Optional<String> value = wanted.remove(key);
        if (value != null && value.isPresent()) {
          editor.merge(
              item.startingAt(item.to() - 1),
              Secrets.literal(writer.grammar().lexicon(), value.get()));
        } else if (value != null) {
          gone.add(index);
        }
      }
      ListMultimap<Integer, String> more = ArrayListMultimap.create();
      if (clause.equals(Iterables.getLast(clauses))) {
        wanted.forEach(
            (key, value) ->
                value
                    .map(text -> writer.value(attribute, Map.of(key, text)))
                    .ifPresent(
                        list -> more.put(items.size() - 1, list.substring(1, list.length() - 1))));
      }
      if (gone.size() == items.size() && more.isEmpty()) {
        removeClause(clause);
      } else if (!items.isEmpty() && !(gone.isEmpty() && more.isEmpty())) {
        editor.editList(items, gone, more);
      }
    }
  }
}
