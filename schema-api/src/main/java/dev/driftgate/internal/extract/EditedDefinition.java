package dev.driftgate.internal.extract;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.driftgate.Dialect;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Attribute.Placement;
import dev.driftgate.model.Column;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Lexicon;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One object's statements as they are written, beside the source's definition of it. It finds the
 * places that the editors of its columns, attachments and attributes work on.
 */
final class EditedDefinition {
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

  final DdlWriter writer;
  private final ProjectFiles files;
  final TokenEditor editor;
  private final UnaryOperator<SqlStyle> styling;
  final SqlStyle style;
  final SchemaObject written;
  final SchemaObject source;
  final WrittenStatement create;

  /** The definition, then the statements that alter it or comment on it. */
  final List<WrittenStatement> statements;

  final Span name;
  final List<Span> members;
  final Span options;
  final List<String> columnClauses;
  final List<String> objectClauses = new ArrayList<>(List.of("WITH", "COPY GRANTS", "AS"));
  private final IdentityHashMap<SchemaObject, Map<String, Column>> columns =
      new IdentityHashMap<>();

  EditedDefinition(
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

  Cursor lex(String sql) {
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

  Optional<Column> find(SchemaObject object, String column) {
    Lexicon lexicon = writer.grammar().lexicon();
    return Optional.ofNullable(
        columns
            .computeIfAbsent(
                object,
                any -> Maps.uniqueIndex(object.columns(), each -> lexicon.columnKey(each.name())))
            .get(lexicon.columnKey(column)));
  }

  /** A column's or a constraint's tokens, from its first up to the end of its item. */
  Span item(Location location) {
    Span start = files.at(location);
    WrittenStatement statement = start.statement();
    return start.sub(
        start.from(), start.find(at -> statement.is(at, ",") || statement.is(at, ")")));
  }

  Span definition(Column column) {
    return item(find(written, column.name()).orElse(column).location().or(written.location()));
  }

  /** Edits a comment that a statement after the definition sets. Returns whether one does. */
  boolean comment(Optional<String> column, String old, String wanted) {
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
                  && !statement.all().mentions("ADD"));
      if (sets
          && statement.tokens().get(last).value().equals(old)
          && aboutColumn == column.isPresent()
          && column.map(each -> statement.all().mentions(each)).orElse(true)) {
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

  void addStatement(String sql) {
    WrittenStatement last = statements.get(statements.size() - 1);
    editor.addStatement(last, styling.apply(files.styleOf(last, written.name())).apply(sql));
  }
}
