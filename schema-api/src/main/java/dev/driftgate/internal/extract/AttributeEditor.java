package dev.driftgate.internal.extract;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Detail;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Attribute.Placement;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Secrets;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Edits the options, clauses and body in an object's statements. */
final class AttributeEditor {
  private final EditedDefinition edited;
  private final DdlWriter writer;
  private final TokenEditor editor;
  private final SqlStyle style;
  private final SchemaObject written;
  private final SchemaObject source;
  private final WrittenStatement create;

  AttributeEditor(EditedDefinition edited) {
    this.edited = edited;
    writer = edited.writer;
    editor = edited.editor;
    style = edited.style;
    written = edited.written;
    source = edited.source;
    create = edited.create;
  }

  void edit(Attribute<?> attribute, List<Detail> details) {
    Optional<String> old = writer.attribute(written, attribute);
    Optional<String> wanted = writer.attribute(source, attribute);
    if (attribute.isSecret()) {
      throw UnsafeEditException.byHand("a secret differs");
    }
    if (attribute.name().equals("COMMENT")
        && edited.comment(Optional.empty(), text(written, attribute), text(source, attribute))) {
      return;
    }
    if (attribute.placement() == Placement.MODIFIER) {
      modifier(attribute, old, wanted);
    } else if (EditedDefinition.isBody(attribute)) {
      editor.merge(create.all().startingAt(edited.options.to()), wanted.orElse(""));
    } else if (attribute.placement() == Placement.HEAD) {
      int end =
          edited.options.find(
              at -> at > edited.options.from() && create.isAny(at, edited.objectClauses));
      editor.merge(create.span(edited.name.to(), end), style.apply(wanted.orElse("")));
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
    after.stream().filter(sql -> !before.contains(sql)).forEach(edited::addStatement);
    for (String sql : before) {
      Cursor tokens = edited.lex(sql);
      String last = tokens.token(tokens.size() - 1).value();
      edited.statements.stream()
          .skip(1)
          .filter(
              statement ->
                  !after.contains(sql) && statement.names(statement.tokens().size() - 1, last))
          .forEach(editor::removeStatement);
    }
  }

  private void modifier(Attribute<?> attribute, Optional<String> old, Optional<String> wanted) {
    Span head = create.span(0, edited.name.from());
    int at = head.find(i -> create.isAny(i, attribute.spellings()));
    if (old.isPresent() && at < head.to()) {
      editor.merge(head.sub(at, at + edited.lex(old.get()).size()), style.apply(wanted.orElse("")));
    } else {
      editor.insertAfter(
          head.sub(0, create.is(1, "OR") ? 3 : 1), " " + style.apply(wanted.orElse("")));
    }
  }

  /** The clauses that state an attribute, of which the first has the last word. */
  private List<Span> clauses(Attribute<?> attribute, Optional<String> old) {
    List<String> keywords = new ArrayList<>(attribute.spellings());
    old.map(sql -> edited.lex(sql).peek().keyword())
        .filter(first -> keywords.stream().noneMatch(each -> each.startsWith(first)))
        .ifPresent(keywords::add);
    List<Span> found = new ArrayList<>();
    for (WrittenStatement statement : Lists.reverse(edited.statements)) {
      Span place =
          statement.defines()
              ? edited.options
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
                .find(
                    at -> statement.isAny(at, edited.objectClauses) && !statement.is(at - 1, "."));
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
      editor.removeItem(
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
      edited.addStatement(writer.set(source, attribute));
      return;
    }
    Span last = create.span(edited.options.to() - 1, edited.options.to());
    ProjectFile file = create.file();
    boolean ownLine = !edited.options.isEmpty() && file.startsLine(edited.options.writtenStart());
    editor.insertAfter(
        last,
        (ownLine ? "\n" + file.indent(edited.options.writtenStart()) : " ") + style.apply(sql));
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
