package dev.driftgate.sql.internal.replay;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ReferenceIndex;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.internal.read.DataStatement;
import dev.driftgate.sql.internal.read.RowWrite;
import dev.driftgate.sql.internal.read.TemporaryObjects;
import dev.driftgate.sql.shared.replay.ReplayedStatement;
import dev.driftgate.sql.shared.replay.ReplayedStatement.Sort;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Notes, while a script is replayed, what sort each statement is of and which objects it names. */
final class StatementLog {

  private static final ImmutableList<String> ON_SESSION =
      ImmutableList.of(
          "USE",
          "SET",
          "UNSET",
          "RESET",
          "ADD",
          "ALTER SESSION",
          "DROP TEMPORARY",
          "CREATE WIDGET",
          "REMOVE WIDGET");

  /** What the replay has shown of one statement. */
  private static final class Seen {
    final List<ObjectKey> defaults;
    final Set<String> names = new TreeSet<>();
    final Set<ObjectKey> changed = new TreeSet<>();
    final Set<ObjectKey> read = new TreeSet<>();
    final Set<ObjectName> written = new TreeSet<>();
    Sort sort = Sort.DEFINITION;
    boolean repeatable = true;
    String skippedAs = "";

    Seen(List<ObjectKey> defaults) {
      this.defaults = defaults;
    }
  }

  private final Catalog catalog;
  private final EffectTracker tracker;
  private final TemporaryObjects temporary;
  private final List<ReplayedStatement> statements = new ArrayList<>();
  private final Set<String> computed = new HashSet<>();
  private Seen seen = new Seen(List.of());
  private int file = -1;

  StatementLog(Catalog catalog, EffectTracker tracker, TemporaryObjects temporary) {
    this.catalog = catalog;
    this.tracker = tracker;
    this.temporary = temporary;
  }

  List<ReplayedStatement> statements() {
    return List.copyOf(statements);
  }

  void startFile() {
    file++;
    computed.clear();
  }

  void start(Parser statement) {
    seen =
        new Seen(
            statement.session().containers().stream()
                .takeWhile(key -> !catalog.isRemoved(key))
                .toList());
  }

  void skipped(String as) {
    seen.skippedAs = as;
  }

  void transaction(Parser statement) {
    Token verb = statement.token(0);
    seen.sort = verb.is("COMMIT") ? Sort.COMMIT : verb.is("ROLLBACK") ? Sort.ROLLBACK : Sort.BEGIN;
  }

  void temporary(ObjectKey key) {
    seen.sort = Sort.TEMPORARY;
    seen.names.add(key.name().simple());
  }

  /** Notes a CREATE that fills its table by a query on these relations. */
  void filled(Set<ObjectKey> sources) {
    seen.repeatable = false;
    seen.read.addAll(temporary.resolve(sources));
  }

  void command(Parser statement, Command command) {
    if (command.verb() != Command.Verb.COPY && temporary.has(command.subject())) {
      temporary(command.subject());
      if (command.verb() == Command.Verb.DROP) {
        seen.sort = Sort.DISCARD;
      } else if (command.verb() == Command.Verb.RENAME) {
        seen.names.add(statement.token(statement.size() - 1).value());
      }
      return;
    }
    seen.changed.add(command.subject());
    seen.read.add(command.needs());
    if (command.verb() == Command.Verb.COPY && command.needs().namespace().isContainer()) {
      catalog.contents(command.needs()).forEach(object -> seen.read.add(object.key()));
    }
    seen.repeatable &= command.verb() != Command.Verb.SWAP && command.verb() != Command.Verb.COPY;
  }

  void data(Parser statement, DataStatement data) {
    Set<ObjectKey> sources = temporary.resolve(data.sources());
    seen.read.addAll(sources);
    for (RowWrite write : data.writes()) {
      if (temporary.has(write.table())) {
        temporary(write.table());
      } else {
        seen.changed.add(write.table());
        ownerOf(write).ifPresent(seen.written::add);
      }
    }
    boolean ofTables =
        sources.stream()
            .allMatch(key -> catalog.has(key) && catalog.kindOf(key).is(Kind.Trait.BASE_TABLE));
    if (seen.names.isEmpty() || !seen.changed.isEmpty() || !ofTables) {
      seen.sort = Sort.WRITE;
    }
    seen.repeatable &=
        seen.sort == Sort.WRITE
            && ofTables
            && data.writes().size() == 1
            && seen.names.isEmpty()
            && data.sources().stream().noneMatch(temporary::isView)
            && RepeatableWrites.test(statement, data.writes().get(0), catalog);
  }

  /** The name from before the script of the table whose own values a write changes. */
  private Optional<ObjectName> ownerOf(RowWrite write) {
    if (!catalog.has(write.table())) {
      return Optional.of(write.table().name());
    }
    TrackedObject table = tracker.of(write.table());
    return table
        .origin
        .filter(
            any ->
                write.action() != RowWrite.Action.UPDATE
                    || !table.added.containsAll(write.columns()))
        .map(SchemaObject::name);
  }

  /**
   * Ends the statement.
   *
   * @param gap whether any part of it is not followed
   * @param unknown whether that leaves a definition unknown
   */
  void finish(Parser statement, boolean gap, boolean unknown) {
    Cursor words = statement.slice(0, statement.size());
    if (statement.subject().isEmpty()
        && (words.atAny(ON_SESSION) || seen.skippedAs.equals("DECLARE"))) {
      onSession(words);
    } else if (unknown) {
      seen.sort = Sort.UNKNOWN;
      seen.repeatable = false;
      called(statement, words);
    } else if (seen.sort == Sort.DEFINITION
        && seen.changed.isEmpty()
        && !seen.skippedAs.isEmpty()) {
      seen.sort = Sort.QUERY;
    } else {
      seen.repeatable &= !gap;
    }
    if (seen.sort.changes()) {
      statement.subject().filter(key -> !temporary.has(key)).ifPresent(seen.changed::add);
    }
    statements.add(
        new ReplayedStatement(
            statement.start(),
            seen.sort,
            seen.repeatable,
            file,
            seen.defaults,
            List.copyOf(seen.names),
            List.copyOf(seen.changed),
            List.copyOf(Sets.difference(seen.read, seen.changed)),
            List.copyOf(seen.written)));
  }

  /** Notes each procedure that a CALL may mean, since its body is what the reviewer accepted. */
  private void called(Parser statement, Cursor words) {
    if (!words.accept("CALL") || !words.peek().isName()) {
      return;
    }
    ObjectName name;
    try {
      name = statement.session().qualify(words.dottedName(statement.grammar().defaultSchema()), 3);
    } catch (SchemaException notAName) {
      return;
    }
    catalog.platform().kinds().stream()
        .filter(kind -> kind.is(Kind.Trait.CALLED_AS_STATEMENT) && name.parts().size() <= 3)
        .map(kind -> new ObjectKey(kind.namespace(), name))
        .flatMap(
            key ->
                Stream.concat(
                    catalog.find(key).stream(),
                    catalog.linkedTo(ReferenceIndex.overloads(key)).stream()))
        .forEach(procedure -> seen.read.add(procedure.key()));
  }

  private void onSession(Cursor words) {
    seen.repeatable = true;
    if (words.at("USE")) {
      seen.sort =
          seen.skippedAs.isEmpty()
              ? Sort.USE
              : words.at("USE WAREHOUSE") ? Sort.SETTING : Sort.ROLE;
      return;
    }
    seen.sort = Sort.SETTING;
    boolean removes = words.acceptAny("UNSET", "DROP TEMPORARY");
    if (!removes && !words.acceptAny("SET", "DECLARE")) {
      return;
    }
    words.skip("OR REPLACE");
    words.acceptAny("VARIABLE", "VAR", "VIEW", "TABLE", "FUNCTION");
    words.skip("IF EXISTS");
    List<String> names = new ArrayList<>();
    int from = words.position();
    if (!words.atEnd()) {
      words.skipTerm();
    }
    IntStream.range(from, words.position())
        .mapToObj(words::token)
        .filter(Token::isName)
        .forEach(token -> names.add(variable(token)));
    words.skipUntil(() -> words.at("=") || words.at("DEFAULT"));
    boolean computes = names.stream().anyMatch(computed::contains);
    for (; !words.atEnd(); words.next()) {
      Token token = words.peek();
      computes |=
          token.is("SELECT")
              || (token.isName()
                  && (words.peek(1).is("(")
                      || token.keyword().startsWith("CURRENT_")
                      || token.keyword().startsWith("LOCALTIME")));
      computes |= (token.isName() || token.isVariable()) && computed.contains(variable(token));
    }
    if (computes) {
      seen.sort = removes ? Sort.DISCARD : Sort.VARIABLE;
      seen.repeatable = removes;
      seen.names.addAll(names);
      computed.addAll(names);
    }
  }

  private static String variable(Token token) {
    return CharMatcher.is('$').trimLeadingFrom(token.value()).toLowerCase(Locale.ROOT);
  }
}
