package dev.driftgate.internal.extract;

import com.google.common.collect.Lists;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ObjectTexts;
import dev.driftgate.sql.DdlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Edits the tags, policies and metrics that an object's statements attach. */
final class AttachmentEditor {
  private final EditedDefinition edited;
  private final DdlWriter writer;
  private final TokenEditor editor;
  private final SqlStyle style;
  private final SchemaObject written;
  private final SchemaObject source;

  AttachmentEditor(EditedDefinition edited) {
    this.edited = edited;
    writer = edited.writer;
    editor = edited.editor;
    style = edited.style;
    written = edited.written;
    source = edited.source;
  }

  void edit(Optional<Attachment> old, Optional<Attachment> wanted) {
    if (old.isPresent() && !detach(old.get(), wanted)) {
      return;
    }
    wanted.ifPresent(
        attachment ->
            writer.attach(source, Optional.empty(), attachment).forEach(edited::addStatement));
  }

  /** Removes an attachment and returns true, or changes it where it stands and returns false. */
  private boolean detach(Attachment old, Optional<Attachment> wanted) {
    List<Span> places = new ArrayList<>();
    for (WrittenStatement other :
        Lists.reverse(
            edited.statements.subList(written.isPartial() ? 0 : 1, edited.statements.size()))) {
      if (old.column()
          .map(column -> other.all().mentions(column))
          .orElse(!other.all().mentions("COLUMN"))) {
        places.add(other.all().startingAt(other.nameOf(written.name()).map(Span::to).orElse(0)));
      }
    }
    old.column()
        .flatMap(column -> edited.find(written, column))
        .map(edited::definition)
        .ifPresentOrElse(
            column -> places.add(column.startingAt(column.from() + 1)),
            () -> places.add(edited.options));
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
                                  at,
                                  old.column().isPresent()
                                      ? edited.columnClauses
                                      : edited.objectClauses)
                              && !statement.is(at, "USING"));
          editor.remove(statement.span(statement.is(start - 1, "WITH") ? start - 1 : start, end));
        };
    if (valued) {
      editor.removeItem(attached.sub(attached.from(), attached.to() + 2), whole);
    } else {
      whole.run();
    }
    return true;
  }
}
