package dev.driftgate.sql.internal.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.ReferenceIndex;
import dev.driftgate.model.shared.SkippedWrite.Sort;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Records what one statement of a project does to data. No script repeats such writes, so a
 * comparison must know of them.
 */
record ProjectWrites(
    Parser parser,
    Catalog catalog,
    TemporaryObjects temporary,
    StatementTexts texts,
    SkippedLog log) {

  void note(DataStatement data) {
    Set<ObjectKey> written =
        temporary.resolve(data.writes.stream().map(RowWrite::table).collect(toImmutableSet()));
    Sort sort = written.isEmpty() && data.effect() != Sort.OTHER ? Sort.ADDS : data.effect();
    write(data.sort, sort, written, Sets.union(temporary.resolve(data.read), calledRoutines()));
  }

  /** The routines of this file or of earlier migrations that the statement may call. */
  private Set<ObjectKey> calledRoutines() {
    parser.seek(parser.size());
    List<Namespace> namespaces =
        parser.grammar().kindNames().kinds().stream()
            .filter(kind -> kind.is(Kind.Trait.CALLED_IN_QUERIES))
            .map(Kind::namespace)
            .distinct()
            .toList();
    return parser.fragments().since(parser, 0).mentions().stream()
        .map(name -> parser.session().qualify(name, 3))
        .filter(name -> name.parts().size() <= 3)
        .flatMap(name -> namespaces.stream().map(namespace -> new ObjectKey(namespace, name)))
        .flatMap(
            key ->
                Stream.concat(
                    catalog.find(key).stream(),
                    catalog.linkedTo(ReferenceIndex.overloads(key)).stream()))
        .map(SchemaObject::key)
        .collect(toImmutableSet());
  }

  /**
   * Records what a CREATE does to rows, and returns its definition. A query that reads the table
   * itself, or a temporary one, cannot recreate the table, so it is left out of the definition.
   */
  SchemaObject creating(SchemaObject object) {
    ObjectKey key = object.key();
    Optional<SqlText> query = ObjectQueries.filling(object);
    boolean fromItself = query.filter(sql -> sql.relations().contains(key.name())).isPresent();
    boolean fromTemporary = query.isPresent() && temporary.areReadBy(object);
    if (parser.has(StatementOption.OR_REPLACE) && (fromItself || losesState(key))) {
      write(
          "CREATE OR REPLACE",
          query.isPresent() ? Sort.REPLACES : Sort.ERASES,
          Set.of(key),
          query.isPresent() ? temporary.resolve(object.sources()) : Set.of());
    }
    if (fromTemporary) {
      write(AsSelectTables.ROWS, Sort.FILLS, Set.of(key), Set.of());
    } else if (query.isPresent() && !fromItself) {
      log.selected(parser.start(), texts.of(parser), key, object.sources());
    }
    return fromItself || fromTemporary
        ? AsSelectTables.withoutQuery(parser.grammar(), object)
        : object;
  }

  /**
   * Records the data that a command copies or loses. A comparison sees only the end state of
   * migrations, so losses on the way must be recorded.
   */
  void running(Command command) {
    ObjectKey subject = command.subject();
    if (command.action() instanceof CopyCommand copy) {
      if (copy.isClone() && !(command.optional() && catalog.has(subject))) {
        write(
            "the contents of CLONE",
            losesState(subject) ? Sort.REPLACES : Sort.FILLS,
            Set.of(subject),
            Set.of(copy.original()));
      } else if (!command.optional() && losesState(subject)) {
        write("CREATE OR REPLACE", Sort.ERASES, Set.of(subject), Set.of());
      }
    } else if (log.isMigrating() && !temporary.has(subject) && holdsState(command.kind())) {
      switch (command.verb()) {
        case DROP, RENAME ->
            log.vacated(command.verb().name(), command.location(), texts.of(parser), subject);
        case SWAP ->
            write("SWAP", Sort.ERASES, ImmutableSet.of(subject, command.needs()), Set.of());
        case COPY, EDIT -> {}
      }
    }
  }

  /** Runs a command. In a migration, also records the columns that an edit drops or renames. */
  void apply(Command command) {
    if (log.isMigrating() && command.verb() == Command.Verb.EDIT) {
      log.editing(
          command.location(),
          () -> texts.of(parser),
          command.subject(),
          () -> command.action().accept(catalog));
    } else {
      command.action().accept(catalog);
    }
  }

  /** Whether a migration that replaces this object loses its rows or contents. */
  private boolean losesState(ObjectKey key) {
    return log.isMigrating() && catalog.has(key) && holdsState(catalog.kindOf(key));
  }

  static boolean holdsState(Kind kind) {
    return kind.namespace().isContainer() || kind.is(Kind.Trait.HOLDS_DATA);
  }

  private void write(String what, Sort sort, Set<ObjectKey> written, Set<ObjectKey> read) {
    log.write(what, parser.start(), sort, texts.of(parser), written, read);
  }
}
