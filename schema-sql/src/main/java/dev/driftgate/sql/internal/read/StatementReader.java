package dev.driftgate.sql.internal.read;

import static java.util.Objects.requireNonNull;

import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.sql.DataEffects;
import dev.driftgate.sql.Hint;
import dev.driftgate.sql.KindNames;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.Statements;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.ColumnCommand;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.internal.catalog.GrantCommands;
import dev.driftgate.sql.shared.query.ObjectQueries;
import dev.driftgate.sql.shared.syntax.TypoDetector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides what each statement is, and hands it to its reader. */
public final class StatementReader {

  private final Parser parser;
  private final FileInterpreter file;
  private final Location location;
  private @Nullable DataStatement onData;

  public StatementReader(Parser parser, FileInterpreter file) {
    this.parser = parser;
    this.file = file;
    this.location = parser.location();
  }

  public void read() {
    try {
      dispatch();
      rejectStrayHint();
    } catch (Unreadable e) {
      rejectRunOn();
      file.gap(parser, requireNonNull(e.getMessage()));
    }
  }

  /**
   * Rejects an unreadable statement that runs into the next for lack of a semicolon. Otherwise
   * accepting its gap would hide that next statement.
   */
  private void rejectRunOn() {
    if (IntStream.range(0, parser.size()).anyMatch(i -> parser.token(i).is(";"))) {
      return;
    }
    for (parser.seek(1); !parser.atEnd(); parser.next()) {
      if (parser.peek(-1).line() < parser.peek().line()
          && (parser.at("CREATE")
              || parser.at("COMMENT ON")
              || parser.at("ALTER TABLE")
              || parser.at("DROP TABLE"))) {
        TypoDetector.rejectNewStatement(parser);
      }
    }
  }

  /** Rejects a rename or fill hint outside a CREATE. Ignoring it would lose the old values. */
  private void rejectStrayHint() {
    if (!parser.hints().isEmpty()
        && !List.of("CREATE", "REPLACE", "DEFINE").contains(parser.token(0).keyword())) {
      parser.hints().stream()
          .filter(hint -> hint.type() != Hint.Type.DEPENDS_ON)
          .findFirst()
          .ifPresent(
              hint -> {
                throw CreateReader.stray(parser, hint);
              });
    }
  }

  private void dispatch() {
    if (parser.grammar().readStatement(parser, new DialectStatements())) {
      Optional.ofNullable(onData).ifPresent(others()::apply);
      return;
    }
    parser.seek(0);
    if (parser.atAny(parser.grammar().unreadStatements())) {
      throw new Unreadable(
          "what this statement does is not followed; check it yourself, and accept this gap");
    }
    String verb = parser.peek().keyword();
    switch (verb) {
      case "GRANT", "REVOKE" -> new GrantReader(parser, file.catalog.grants()).read();
      case "CREATE", "REPLACE", "DEFINE" -> new CreateReader(parser, file).read();
      case "ALTER" -> alter();
      case "DROP" -> drop();
      case "COMMENT" -> comment();
      case "USE" -> use();
      case "UNDROP", "RESTORE" -> restore();
      default -> others().read();
    }
  }

  private OtherStatementReader others() {
    return new OtherStatementReader(parser, file);
  }

  private void use() {
    parser.next();
    // In USE warehouse.sales, the word is a database's name.
    if (parser.peek(1).type() != Token.Type.END
        && !parser.peek(1).is(".")
        && parser.acceptAny("ROLE", "WAREHOUSE", "SECONDARY ROLES")) {
      if (parser.token(1).is("ROLE")) {
        parser.session().useRole(parser.grammar().sessionRoles().flatMap(this::role));
      }
      others().skip("USE " + parser.token(1).keyword());
      return;
    }
    Optional<KindNames.Entry> entry =
        parser.peek(1).isName() || parser.peek(1).type() == Token.Type.STRING
            ? parser.grammar().kindNames().read(parser)
            : Optional.empty();
    ObjectName name;
    try {
      name = parser.atString() ? parser.optionName(Namespace.DATABASE) : parser.name();
    } catch (Unreadable e) {
      // No later name in the file could be trusted, so this cannot be a gap that is accepted.
      throw RedactedCause.attach(
          e,
          new SchemaException(
              Problem.Code.INVALID_DEFINITION,
              location,
              "what this USE names is known only at run time",
              "write the name out, or use a template variable"));
    }
    Namespace namespace =
        entry
            .map(KindNames.Entry::namespace)
            .orElse(name.parts().size() == 2 ? Namespace.SCHEMA : parser.grammar().bareUse());
    if (!namespace.isContainer() || name.parts().size() > namespace.depth()) {
      parser.seek(1);
      throw parser.error("USE takes a database or a schema", "correct the name");
    }
    TypoDetector.expectEnd(parser);
    file.use(parser, new ObjectKey(namespace, name));
  }

  /** Reads the role of USE ROLE. Empty if a variable or another tool's placeholder hides it. */
  private Optional<ObjectKey> role(Namespace roles) {
    try {
      return Optional.of(new ObjectKey(roles, parser.optionName(roles)))
          .filter(role -> parser.atEnd() && !PlaceholderNames.holdsOne(role.name().simple()));
    } catch (Unreadable | SchemaException notAName) {
      return Optional.empty();
    }
  }

  private void alter() {

    parser.next();
    KindNames.Entry entry = kind();
    boolean optional = parser.accept("IF EXISTS");
    Kind kind = subject(entry);
    ObjectKey subject = parser.subject().orElseThrow();
    if (parser.acceptAny("OWNER TO", "SET OWNER TO")) {
      ObjectKey owner = parser.grammar().readGrantee(parser);
      TypoDetector.expectEnd(parser);
      file.catalog
          .grants()
          .add(
              GrantCommands.Verb.GRANT,
              new Grant(
                  Grant.OWNERSHIP,
                  Grant.Reach.OBJECT,
                  kind.addressedAs(),
                  subject,
                  owner,
                  false,
                  location));
    } else {
      file.run(new AlterReader(parser, kind, optional).alter());
    }
    if (parser.has(StatementOption.DROPS_ROWS) && !(optional && !file.catalog.has(subject))) {
      DataStatement dropping = new DataStatement("ALTER", parser.session());
      dropping.writes.add(
          RowWrite.deleting(subject, "some of its partitions or files are dropped"));
      file.apply(parser, dropping);
    }
  }

  private void drop() {
    parser.next();
    if (parser.at("TEMPORARY")) {
      others().skip("DROP TEMPORARY");
      return;
    }
    KindNames.Entry entry = kind();
    boolean optional = parser.accept("IF EXISTS");
    Kind kind = subject(entry);
    ObjectKey key = parser.subject().orElseThrow();
    if (!parser.accept(StatementOption.CASCADE)) {
      parser.acceptAny("RESTRICT", "PURGE", "FORCE");
    }
    TypoDetector.expectEnd(parser);
    file.run(
        Command.of(
            parser,
            Command.Verb.DROP,
            kind,
            key,
            optional,
            catalog -> {
              // DROP TABLE drops any sort of table, but no view.
              if (!catalog.has(key) || catalog.get(key).kind().isSortOf(kind)) {
                catalog.drop(key);
              }
            }));
  }

  private void comment() {
    parser.next();
    boolean optional = parser.accept("IF EXISTS");
    parser.expect("ON");
    if (!parser.accept("COLUMN")) {
      file.run(new AlterReader(parser, subject(kind()), optional).comment(Optional.empty()));
      return;
    }
    String column = parser.readColumnOfSubject();
    Kind kind =
        parser.grammar().kindNames().kinds().stream()
            .filter(candidate -> candidate.is(Kind.Trait.HAS_COLUMNS))
            .findFirst()
            .orElseThrow();
    file.run(new AlterReader(parser, kind, optional).comment(Optional.of(column)));
  }

  private void restore() {
    String verb = parser.next().keyword();
    parser.readSubject(
        parser
            .grammar()
            .kindNames()
            .read(parser)
            .map(KindNames.Entry::namespace)
            .orElse(Namespace.RELATION));
    throw new Unreadable(verb + " brings back a definition that the files do not show; declare it");
  }

  private KindNames.Entry kind() {
    return UnknownKinds.readKnown(parser).orElseThrow(() -> UnknownKinds.gap(parser, false));
  }

  private Kind subject(KindNames.Entry written) {
    ObjectKey key = parser.key(written);
    KindNames.Entry entry = parser.grammar().kindNames().of(written, key);
    parser.subject(key);
    entry.kind().ifPresent(parser::subjectIs);
    return entry.kind().orElseThrow(() -> UnknownKinds.unread(entry.keyword()));
  }

  private final class DialectStatements implements Statements {
    @Override
    public void create(SchemaObject object) {
      file.create(object.toBuilder().location(location).build(), CreateReader.Mode.PLAIN, true);
    }

    @Override
    public void edit(Kind kind, ObjectKey key, UnaryOperator<SchemaObject> edit) {
      int position = parser.position();
      whenever(
          kind,
          key,
          catalog ->
              catalog.edit(
                  key,
                  object -> edit.apply(ObjectQueries.withOutputColumns(parser.grammar(), object))));
      parser.seek(position);
    }

    @Override
    public void editWithFollowers(Kind kind, ObjectKey key, UnaryOperator<SchemaObject> edit) {
      whenever(
          kind,
          key,
          catalog -> catalog.withFollowers(kind, key).forEach(each -> catalog.edit(each, edit)));
    }

    @Override
    public void editColumn(
        Kind kind, ObjectKey key, String column, UnaryOperator<SchemaObject> edit) {
      whenever(
          kind,
          key,
          new ColumnCommand(
              key, Set.of(ColumnPath.of(column)), parser, catalog -> catalog.edit(key, edit)));
    }

    private void whenever(Kind kind, ObjectKey key, Consumer<Catalog> action) {
      parser.subject(key);
      file.runWhenever(Command.of(parser, Command.Verb.EDIT, kind, key, false, action));
    }

    @Override
    public void interpret(String sql) {
      file.interpret(Source.derived(sql, offset -> location));
    }

    @Override
    public void skip(String what) {
      others().skip(what);
    }

    @Override
    public DataEffects onData(String what) {
      onData = new DataStatement(what, parser.session());
      return onData;
    }

    @Override
    public void temporaryView(ObjectKey key) {
      file.temporary(parser, key, "VIEW");
    }
  }
}
