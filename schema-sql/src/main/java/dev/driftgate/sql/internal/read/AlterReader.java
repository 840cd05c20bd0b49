package dev.driftgate.sql.internal.read;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Attribute.Placement;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Reset;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.Unset;
import dev.driftgate.sql.AttachmentEdits;
import dev.driftgate.sql.AttributeReader;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.RenameRules;
import dev.driftgate.sql.Session;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.ColumnCommand;
import dev.driftgate.sql.internal.catalog.ColumnEdits;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.shared.query.ObjectQueries;
import dev.driftgate.sql.shared.syntax.TypoDetector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads ALTER and COMMENT ON for any declared kind. */
final class AlterReader {
  private static final ImmutableSet<Placement> SETTABLE =
      Sets.immutableEnumSet(
          Placement.OPTION, Placement.CLAUSE, Placement.CHOICE, Placement.MODIFIER);

  private final Parser parser;
  private final Kind kind;
  private final ObjectKey subject;
  private final boolean optional;
  private final Location location;
  private final List<UnaryOperator<SchemaObject>> edits = new ArrayList<>();
  private final Set<ColumnPath> altered = new HashSet<>();

  /** How many of the edits concern only columns and constraints. */
  private int columnEdits;

  /** The parser stands after the subject's name. */
  AlterReader(Parser parser, Kind kind, boolean optional) {
    this.parser = parser;
    this.kind = kind;
    this.subject = parser.subject().orElseThrow();
    this.optional = optional;
    this.location = parser.start();
  }

  Command alter() {
    RenameRules rules = parser.grammar().renames();
    if (parser.accept("RENAME TO")) {
      return rename(newName(rules));
    }
    if (rules.move() == RenameRules.Move.SET_SCHEMA
        && kind.namespace().depth() == 3
        && parser.accept("SET SCHEMA")) {
      return rename(
          ObjectName.of(parser.simpleName(), subject.name().simple())
              .qualifiedBy(subject.name().qualifier(), 3));
    }
    if (parser.accept("SWAP WITH")) {
      if (kind.namespace().isContainer()) {
        ObjectKey partner = parser.key(kind.namespace());
        return command(
            Command.Verb.SWAP,
            partner,
            catalog -> catalog.swapContainers(subject, partner, location));
      }
      ObjectKey other = ObjectKey.relation(parser.relation());
      return command(Command.Verb.SWAP, other, catalog -> catalog.swap(subject, other));
    }
    if (parser.accept("RENAME COLUMN")) {
      return renameColumn();
    }
    if (parser.atEnd()) {
      throw parser.expected("what to change");
    }
    do {
      parser.grammar().readAlteration(parser, kind).ifPresentOrElse(edits::add, this::action);
    } while (parser.accept(","));
    return edit();
  }

  private ObjectName newName(RenameRules rules) {
    if (!rules.qualified()) {
      ObjectName name = subject.name().sibling(parser.simpleName());
      if (parser.at(".")) {
        throw parser.error("RENAME TO takes no schema on this platform", "give only the new name");
      }
      return name;
    }
    ObjectName name =
        parser
            .key(kind.namespace())
            .name()
            .qualifiedBy(subject.name().qualifier(), kind.namespace().depth());
    if (rules.move() != RenameRules.Move.RENAME_TO
        && !name.qualifier().equals(subject.name().qualifier())) {
      throw parser.error("RENAME TO cannot move an object on this platform", "keep its schema");
    }
    return name;
  }

  private Command rename(ObjectName name) {
    Grammar grammar = parser.grammar();
    return command(
        Command.Verb.RENAME,
        subject,
        catalog -> {
          List<SchemaObject> readers =
              grammar.renames().viewsFollow() ? catalog.linkedTo(subject) : List.of();
          catalog.rename(subject, name, location);
          readers.forEach(
              reader ->
                  catalog
                      .find(reader.key())
                      .map(view -> FollowingViews.afterRename(grammar, view, subject, name))
                      .ifPresent(catalog::put));
          if (catalog.remembersRenames() && catalog.has(subject.withName(name))) {
            catalog.edit(
                subject.withName(name),
                object -> object.toBuilder().renamedFrom(subject.name()).build());
          }
        });
  }

  /** Reads {@code IS 'text'}, for the subject or for one of its columns. */
  Command comment(Optional<String> column) {
    parser.expect("IS");
    String comment = parser.accept("NULL") ? "" : parser.string();
    ColumnEdits columns = new ColumnEdits(parser.lexicon(), location);
    edits.add(
        object ->
            column
                .map(
                    name ->
                        optional
                                && !object.columns().isEmpty()
                                && !columns.has(object, ColumnPath.of(name))
                            ? object
                            : columns.update(
                                object,
                                ColumnPath.of(name),
                                found -> found.toBuilder().comment(comment).build()))
                .orElseGet(() -> assign(object, "COMMENT", comment)));
    column.map(ColumnPath::of).ifPresent(altered::add);
    columnEdits = altered.size();
    return edit();
  }

  private Command renameColumn() {
    ColumnPath path = parser.columnPath();
    parser.expect("TO");
    String name = parser.columnPath().simple();
    ColumnEdits columns = new ColumnEdits(parser.lexicon(), location);
    altered.add(path);
    return editing(
        catalog -> {
          SchemaObject table =
              columns.update(
                  ObjectQueries.withOutputColumns(parser.grammar(), catalog.get(subject)),
                  path,
                  column -> column);
          if (!parser.lexicon().columnKey(name).equals(parser.lexicon().columnKey(path.simple()))) {
            columns.requireFree(table, path.parent().child(name));
          }
          catalog.put(table);
          catalog.renameColumn(subject, path, name);
        });
  }

  private void action() {
    Optional<Attribute<?>> query =
        ObjectQueries.attribute(kind).filter(attribute -> !kind.is(Kind.Trait.HOLDS_DATA));
    if (query.isPresent() && parser.accept("AS")) {
      parser.note(StatementOption.NEW_QUERY);
      SqlText text = AttributeReader.query(parser, kind);
      edits.add(
          view -> assign(view.toBuilder().columns(List.of()).build(), query.get().name(), text));
    } else if (parser.accept("SET")) {
      do {
        set();
        parser.skip(",");
      } while (!parser.atEnd());
    } else if (parser.accept(StatementOption.UNSET)) {
      do {
        unset();
      } while (parser.accept(",") || kind.attribute(parser.peek().keyword()).isPresent());
    } else if (!(kind.is(Kind.Trait.HAS_COLUMNS) && columnAction())) {
      TypoDetector.rejectNearMiss(parser, Stream.of("RENAME", "ALTER", "MODIFY", "DROP", "UNSET"));
      Attribute<?> attribute =
          AttributeReader.name(parser, kind, Set.of(Placement.CLAUSE, Placement.CHOICE))
              .orElseThrow(() -> unreadAction(parser));
      assignNext(attribute);
    }
  }

  private boolean columnAction() {
    int earlier = edits.size();
    boolean read = new AlterTableReader(parser, location, edits, altered).read();
    columnEdits += edits.size() - earlier;
    return read;
  }

  private void set() {
    int from = parser.position();
    Optional<Attribute<?>> attribute = AttributeReader.name(parser, kind, SETTABLE);
    int value = parser.position();
    parser.seek(from);
    // The dialect may normalise an option that holds SQL, and must do so here as it does in CREATE.
    boolean regular =
        attribute
            .filter(
                found ->
                    found.shape() != Attribute.Shape.SQL || found.placement() != Placement.OPTION)
            .isPresent();
    SchemaObject.Builder irregular = SchemaObject.builder(kind, subject).partial(true);
    if (!regular && parser.grammar().readClause(parser, irregular)) {
      SchemaObject read = irregular.build();
      kind.attributes()
          .forEach(
              each ->
                  read.declared(each)
                      .ifPresent(given -> edits.add(object -> assign(object, each.name(), given))));
    } else if (attribute.isPresent()) {
      parser.seek(value);
      assignNext(attribute.get());
    } else if (parser.peek(1).is("=")) {
      Unset earlier = Unset.of(parser.peek().keyword());
      SqlText clause = TypoDetector.unknownClause(parser, List.of());
      edits.add(object -> withoutClause(object, earlier).unknownClause(clause).build());
    } else {
      List<Attachment> attachments = parser.grammar().readAttachments(parser, Optional.empty());
      if (attachments.isEmpty()) {
        TypoDetector.rejectRestOfSecret(parser);
        throw unreadAction(parser);
      }
      edits.add(AttachmentEdits.setting(attachments));
    }
  }

  private void assignNext(Attribute<?> attribute) {
    Object value = AttributeReader.value(parser, attribute);
    edits.add(object -> assign(object, attribute.name(), value));
  }

  private void unset() {
    Optional<Attribute<?>> found =
        kind.attributes().stream()
            .filter(attribute -> parser.at(attribute.name()))
            .max(Comparator.comparingInt(attribute -> attribute.name().length()));
    found.ifPresent(attribute -> parser.skip(attribute.name()));
    if (found.isEmpty()) {
      if (!parser.peek(1).is(",") && parser.position() + 1 != parser.size()) {
        throw unreadAction(parser);
      }
      Unset parameter = Unset.of(parser.next().keyword());
      edits.add(object -> withoutClause(object, parameter).unset(parameter).build());
    } else if (found.get().shape() == Attribute.Shape.PROPERTIES) {
      parser.skip("IF EXISTS");
      List<String> keys = parser.list(() -> AttributeReader.propertyKey(parser));
      edits.add(
          object ->
              parser
                  .grammar()
                  .unsetProperties(object, attributeOf(object, found.get().name()), keys));
    } else {
      parser.note(StatementOption.unsetting(found.get()));
      edits.add(object -> unset(object, attributeOf(object, found.get().name())));
    }
  }

  private static <T> SchemaObject unset(SchemaObject object, Attribute<T> attribute) {
    Optional<Object> left = object.kind().reset(attribute).flatMap(Reset::unsetGives);
    if (left.isPresent()) {
      return AttributeReader.assign(object, attribute, left.get());
    }
    return object.toBuilder()
        .set(
            attribute,
            attribute
                .defaultValue()
                .filter(
                    value ->
                        object.isPartial() && attribute.omission() == Attribute.Omission.DEFAULT)
                .orElse(null))
        .unset(Unset.of(attribute.name()))
        .build();
  }

  /** Takes off what no longer applies, as a warehouse's size once it is of a type that has none. */
  private SchemaObject withoutExcluded(SchemaObject before, SchemaObject after) {
    SchemaObject rest = after;
    for (Attribute<?> attribute : after.kind().attributes()) {
      if (!attribute.appliesTo(after)
          && attribute.appliesTo(before)
          && !parser.has(StatementOption.setting(attribute))) {
        rest = rest.toBuilder().set(attribute, null).build();
      }
    }
    return rest;
  }

  private static SchemaObject.Builder withoutClause(SchemaObject object, Unset parameter) {
    return object.toBuilder()
        .unknownClauses(
            object.unknownClauses().stream().filter(clause -> !parameter.removes(clause)).toList());
  }

  private static SchemaObject assign(SchemaObject object, String attribute, Object value) {
    return AttributeReader.assign(object, attributeOf(object, attribute), value);
  }

  /** Looks the attribute up in the object's own kind, since ALTER TABLE may name a view. */
  private static Attribute<?> attributeOf(SchemaObject object, String name) {
    return object
        .kind()
        .attribute(name)
        .orElseThrow(
            () ->
                new Unreadable(
                    "a statement sets " + name + ", which is not read for a " + object.kind()));
  }

  private Command edit() {
    Grammar grammar = parser.grammar();
    Session session = parser.session().frozen();
    return editing(
        catalog ->
            catalog.edit(
                subject,
                object -> {
                  SchemaObject edited = ObjectQueries.withOutputColumns(grammar, object);
                  for (UnaryOperator<SchemaObject> edit : edits) {
                    edited = edit.apply(edited);
                  }
                  return grammar.finish(
                      grammar.completeAlteration(
                          object, withoutExcluded(object, edited), parser, catalog::lookUp),
                      session);
                }));
  }

  private Command editing(Consumer<Catalog> action) {
    return command(
        Command.Verb.EDIT,
        subject,
        columnEdits == edits.size() ? new ColumnCommand(subject, altered, parser, action) : action);
  }

  private Command command(Command.Verb verb, ObjectKey needs, Consumer<Catalog> action) {
    TypoDetector.expectEnd(parser);
    return Command.of(parser, verb, kind, needs, optional, action);
  }

  /**
   * The error or gap for an action that is not read. It names only the action's leading words,
   * since values could be secrets.
   */
  static RuntimeException unreadAction(Parser parser) {
    if (parser.peek().type() != Token.Type.WORD) {
      return parser.expected("what to change");
    }
    int from =
        parser.position() - (parser.peek(-1).is("SET") || parser.peek(-1).is("UNSET") ? 1 : 0);
    String words =
        IntStream.range(from, from + 2)
            .mapToObj(parser::token)
            .takeWhile(token -> token.type() == Token.Type.WORD)
            .map(Token::keyword)
            .collect(joining(" "));
    return new Unreadable(
        "ALTER ... " + words + " is not read, so the object's definition is not fully known");
  }
}
