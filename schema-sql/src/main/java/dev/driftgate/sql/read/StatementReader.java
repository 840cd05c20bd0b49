package dev.driftgate.sql.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.KindNames;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.Unreadable;
import java.util.Locale;
import java.util.Optional;

/** Decides what each statement is, and hands it to its reader. */
final class StatementReader {
  private static final ImmutableSet<String> NOT_SCHEMA =
      ImmutableSet.of(
          "SELECT",
          "WITH",
          "(",
          "VALUES",
          "FROM",
          "TABLE",
          "INSERT",
          "UPDATE",
          "DELETE",
          "MERGE",
          "TRUNCATE",
          "COPY",
          "LOAD",
          "SHOW",
          "DESC",
          "DESCRIBE",
          "EXPLAIN",
          "LIST",
          "LS",
          "PUT",
          "GET",
          "REMOVE",
          "RM",
          "UNSET",
          "RESET",
          "START",
          "COMMIT",
          "ROLLBACK",
          "OPTIMIZE",
          "VACUUM",
          "ANALYZE",
          "REFRESH",
          "MSCK",
          "REPAIR",
          "FSCK",
          "REORG",
          "GENERATE",
          "CACHE",
          "UNCACHE",
          "CLEAR");
  private static final ImmutableSet<String> DYNAMIC =
      ImmutableSet.of("CALL", "EXECUTE", "BEGIN", "DECLARE");
  private static final ImmutableSet<String> UNREAD =
      ImmutableSet.of("GRANT", "REVOKE", "DENY", "ATTACH", "APPLY", "CONVERT", "SYNC");

  private final Parser parser;
  private final FileInterpreter file;
  private final Location location;

  StatementReader(Parser parser, FileInterpreter file) {
    this.parser = parser;
    this.file = file;
    this.location = parser.location();
  }

  void read() {
    try {
      dispatch();
    } catch (Unreadable e) {
      String reason = requireNonNull(e.getMessage());
      rejectRunOn();
      file.gap(
          parser
              .subject()
              .map(key -> Gap.on(key, reason, location))
              .orElseGet(() -> Gap.named(label(), reason, location)));
    }
  }

  /** Accepting a gap must not hide a statement that only lacks the semicolon before it. */
  private void rejectRunOn() {
    for (int i = 0; i < parser.size(); i++) {
      if (parser.token(i).is(";")
          || (i < 6 && (parser.token(i).is("TASK") || parser.token(i).is("ALERT")))) {
        return;
      }
    }
    for (parser.seek(1); !parser.atEnd(); parser.next()) {
      if (parser.at("CREATE")
          && parser.peek(-1).line() < parser.peek().line()
          && !parser.token(0).is("GRANT")
          && !parser.token(0).is("REVOKE")) {
        Mistakes.rejectNewStatement(parser);
      }
    }
  }

  private void dispatch() {
    String verb = parser.peek().keyword();
    switch (verb) {
      case "CREATE", "REPLACE", "DEFINE" -> new CreateReader(parser, file).read();
      case "ALTER" -> alter();
      case "DROP" -> drop();
      case "COMMENT" -> comment();
      case "USE" -> use();
      case "UNDROP", "RESTORE" -> restore();
      default -> other(verb);
    }
  }

  private void other(String verb) {
    Optional<String> expanded = parser.grammar().expand(parser);
    parser.seek(0);
    if (expanded.isPresent()) {
      file.interpret(Source.derived(expanded.get(), offset -> location));
    } else if (parser.at("SET TAG") || parser.at("UNSET TAG") || UNREAD.contains(verb)) {
      throw new Unreadable(
          verb
              + (verb.endsWith("SET") ? " TAG" : "")
              + " statements are not read; apply them another way, and accept this gap");
    } else if (verb.equals("SET")
        || (verb.equals("DECLARE") && !parser.grammar().declareOpensBlock())) {
      variable();
    } else if (isDynamic(verb)) {
      throw new Unreadable(
          "what this statement does is known only at run time; replace it by plain DDL, or accept this gap");
    } else if (NOT_SCHEMA.contains(verb) || DYNAMIC.contains(verb)) {
      skip(verb.equals("(") ? "SELECT" : verb);
    } else {
      throw parser.expected("a statement, such as CREATE or ALTER,");
    }
  }

  private boolean isDynamic(String verb) {
    boolean transaction =
        verb.equals("BEGIN") && !parser.token(parser.size() - 1).is("END") && parser.size() <= 4;
    return (DYNAMIC.contains(verb)
            && !transaction
            && !parser.at("EXECUTE TASK")
            && !parser.at("EXECUTE ALERT"))
        || (verb.equals("WITH") && parser.peek(3).is("PROCEDURE"));
  }

  private void skip(String what) {
    parser.seek(0);
    Mistakes.skipRest(parser);
    file.skip(what, location);
  }

  /** Constant variables are remembered, since IDENTIFIER() may name an object by one. */
  private void variable() {
    String verb = parser.next().keyword();
    parser.skip("OR REPLACE");
    parser.acceptAny("VARIABLE", "VAR");
    if (parser.peek().isName()) {
      String name = parser.next().value().toUpperCase(Locale.ROOT);
      parser.skipUntil(() -> parser.at("=") || parser.at("DEFAULT"));
      parser
          .session()
          .set(
              name,
              parser.acceptAny("=", "DEFAULT")
                  ? parser.constant().filter(value -> parser.atEnd()).orElse(null)
                  : null);
    } else if (parser.at("(")) {
      parser
          .list(() -> parser.nameToken("a variable"))
          .forEach(name -> parser.session().set(name.value().toUpperCase(Locale.ROOT), null));
    }
    skip(verb);
  }

  private void use() {
    parser.next();
    if (parser.peek(1).type() != Token.Type.END
        && parser.acceptAny("ROLE", "WAREHOUSE", "SECONDARY ROLES")) {
      skip("USE " + parser.token(1).keyword());
      return;
    }
    Optional<KindNames.Entry> entry =
        parser.peek(1).isName() || parser.peek(1).type() == Token.Type.STRING
            ? parser.grammar().kindNames().read(parser)
            : Optional.empty();
    ObjectName name =
        parser.atString() ? ObjectName.of(parser.lexicon().fold(parser.string())) : parser.name();
    Namespace namespace =
        entry
            .map(KindNames.Entry::namespace)
            .orElse(name.parts().size() == 2 ? Namespace.SCHEMA : parser.grammar().bareUse());
    if (!namespace.isContainer() || name.parts().size() > namespace.depth()) {
      parser.seek(1);
      throw parser.error("USE takes a database or a schema", "correct the name");
    }
    if (!parser.atEnd()) {
      Mistakes.rejectNewStatement(parser);
    }
    parser.expectEnd();
    parser.session().use(new ObjectKey(namespace, name));
  }

  private void alter() {
    if (parser.at("ALTER SESSION")) {
      skip("ALTER SESSION");
      return;
    }
    parser.next();
    KindNames.Entry entry = kind();
    boolean optional = parser.accept("IF EXISTS");
    file.run(new AlterReader(parser, subject(entry), optional).alter());
  }

  private void drop() {
    parser.next();
    if (parser.at("TEMPORARY")) {
      skip("DROP TEMPORARY");
      return;
    }
    KindNames.Entry entry = kind();
    boolean optional = parser.accept("IF EXISTS");
    Kind kind = subject(entry);
    ObjectKey key = parser.subject().orElseThrow();
    parser.acceptAny("CASCADE", "RESTRICT", "PURGE", "FORCE");
    if (!parser.atEnd()) {
      Mistakes.rejectNewStatement(parser);
    }
    parser.expectEnd();
    file.run(
        Command.of(
            parser,
            Command.Verb.DROP,
            kind,
            key,
            optional,
            catalog -> {
              // DROP TABLE drops any sort of table, but no view.
              if (!catalog.has(key) || catalog.get(key).kind().keyword().endsWith(kind.keyword())) {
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
    int from = parser.position();
    ColumnPath path = parser.columnPath();
    if (path.parts().size() < 2 || path.parts().size() > 4) {
      parser.seek(from);
      throw parser.expected("a table's name, a dot and its column");
    }
    ObjectName table =
        new ObjectName(Lists.transform(path.parent().parts(), parser.lexicon()::columnKey));
    parser.subject(ObjectKey.relation(parser.session().qualify(table, 3)));
    Kind kind =
        parser.grammar().kindNames().kinds().stream()
            .filter(candidate -> candidate.is(Kind.Trait.HAS_COLUMNS))
            .findFirst()
            .orElseThrow();
    file.run(new AlterReader(parser, kind, optional).comment(Optional.of(path.simple())));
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
    return parser
        .grammar()
        .kindNames()
        .read(parser)
        .orElseThrow(
            () -> {
              Mistakes.rejectNearMiss(
                  parser, parser.grammar().kindNames().kinds().stream().map(Kind::keyword));
              return parser.peek().type() == Token.Type.WORD && parser.peek(1).isName()
                  ? unreadKind(parser.peek().keyword())
                  : parser.expected("a kind of object, such as TABLE,");
            });
  }

  private Kind subject(KindNames.Entry entry) {
    parser.readSubject(entry.namespace());
    return entry.kind().orElseThrow(() -> unreadKind(entry.keyword()));
  }

  static Unreadable unreadKind(String keyword) {
    return new Unreadable(
        "objects of the kind "
            + keyword
            + " are not compared; manage it another way, and accept this gap");
  }

  /**
   * The statement's leading words and names, by which its gap can be accepted. No literal is shown.
   */
  private String label() {
    StringBuilder label = new StringBuilder();
    for (int i = 0;
        i < 24 && (parser.token(i).isName() || parser.token(i).is(".") || parser.token(i).is(","));
        i++) {
      Token token = parser.token(i);
      label.append(i == 0 || !token.isName() || parser.token(i - 1).is(".") ? "" : " ");
      label.append(token.type() == Token.Type.QUOTED_NAME ? token.value() : token.keyword());
    }
    return label.toString();
  }
}
