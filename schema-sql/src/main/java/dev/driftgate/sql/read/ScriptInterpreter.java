package dev.driftgate.sql.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Effect;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Queries;
import dev.driftgate.sql.Statement;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.replay.Move;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.replay.Refusal;
import dev.driftgate.sql.replay.RenameHints;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Applies a script's statements to a live model at once and in order, refusing what the platform
 * would.
 */
final class ScriptInterpreter extends FileInterpreter {
  private static final ImmutableSet<String> ROW_VERBS =
      ImmutableSet.of("TRUNCATE", "DELETE", "UPDATE", "MERGE", "INSERT", "COPY", "REFRESH");

  private final Grammar grammar;
  private final Referee referee;
  private final Existence existence;
  private final Legality legality;
  private final PastStatements past;
  private final Set<ObjectKey> temporaryViews = new HashSet<>();
  private Parser parser;
  private boolean fromPast;
  private int depth;

  final ReplayedGrants grants;
  final Ledger ledger;
  final List<Refusal> refusals = new ArrayList<>();
  final List<Parser> statements = new ArrayList<>();

  ScriptInterpreter(Grammar grammar, Referee referee, SchemaModel live, boolean trusting) {
    super(grammar, Catalog.over(live));
    this.grammar = grammar;
    this.referee = referee;
    parser = Parser.over(grammar, "SELECT");
    grants = new ReplayedGrants(live, catalog::contents, this::granting);
    ledger = new Ledger(live, catalog, referee, grants);
    catalog.watch(grants, ledger);
    existence = new Existence(live, catalog, trusting, this::isTemporary, refusals::add);
    legality = new Legality(catalog, ledger, existence, referee);
    past = new PastStatements(catalog, ledger, grants, legality);
  }

  /** A refused statement changes nothing, and the next one is tried all the same. */
  @Override
  void execute(Statement statement) {
    if (depth == 0) {
      statements.add(parserOf(statement));
    }
    Optional<Statement> timeless = PastStatements.withoutTimeTravel(statement);
    Parser reading = parserOf(timeless.orElse(statement));
    parser = reading;
    fromPast = timeless.isPresent();
    Location location = reading.location();
    ledger.location = location;
    depth++;
    try {
      dispatch(statement);
    } catch (Refused e) {
      refusals.add(new Refusal(reading.subject(), requireNonNull(e.getMessage()), location));
    } catch (Unreadable e) {
      gap(
          reading
              .subject()
              .map(key -> Gap.on(key, requireNonNull(e.getMessage()), location))
              .orElseGet(
                  () ->
                      Gap.named(
                          reading.token(0).keyword(), requireNonNull(e.getMessage()), location)));
    } catch (SchemaException e) {
      Problem problem = e.problems().get(0);
      if (problem.code() == Problem.Code.SYNTAX
          || problem.code() == Problem.Code.LIMIT_EXCEEDED
          || reading.subject().isEmpty()) {
        throw e;
      }
      refusals.add(
          new Refusal(reading.subject(), problem.cause() + "; " + problem.remedy(), location));
    } finally {
      depth--;
    }
  }

  private void dispatch(Statement statement) {
    Unfollowed.reject(parser);
    if (past.follow(parser)) {
      return;
    }
    if (ROW_VERBS.contains(parser.peek().keyword())) {
      rows().follow();
      parser = parserOf(statement);
    }
    new StatementReader(parser, this).read();
  }

  private RowStatements rows() {
    return new RowStatements(
        parser,
        catalog,
        ledger,
        this::isWritable,
        table -> legality.check(move(Move.Type.ERASE, catalog.get(table), catalog.get(table))));
  }

  /**
   * Whether a statement's rows go to a table that is followed. One that only adds rows need not
   * know its table.
   */
  private boolean isWritable(ObjectKey key, RowStatements.Need need) {
    if (temporaryViews.contains(key)) {
      gaps.add(
          Gap.named(
              key.toString(),
              "it writes through a temporary view, which is not followed; name the table",
              ledger.location));
    }
    if (isTemporary(key)
        || (need == RowStatements.Need.NONE && !catalog.has(key) && !existence.isAbsent(key))
        || !subject(key, Optional.empty(), need == RowStatements.Need.IF_EXISTS)) {
      return false;
    }
    if (catalog.get(key).kind().keyword().equals("VIEW")) {
      throw new Refused(key + " is a view; write to its table");
    }
    return true;
  }

  static String words(Cursor statement) {
    return IntStream.range(0, statement.size())
        .mapToObj(i -> statement.token(i).keyword())
        .collect(joining(" ", " ", " "));
  }

  private Move move(Move.Type type, SchemaObject before, SchemaObject after) {
    return new Move(type, before, after, Optional.empty(), words(parser));
  }

  private void make(Move move, Runnable change) {
    legality.check(move);
    change.run();
    referee.aftermath(move, ledger).forEach(catalog::put);
  }

  /** The definition in its canonical form; one that contradicts itself is refused. */
  private SchemaObject checked(SchemaObject object) {
    return SchemaModel.builder(catalog.platform()).add(object).build().objects().get(0);
  }

  @Override
  void create(SchemaObject object, CreateReader.Mode mode, boolean unordered) {
    Optional<ObjectKey> source = rows().wholeSource();
    SchemaObject known =
        source
            .filter(
                table ->
                    object.columns().isEmpty()
                        && object.kind().is(Kind.Trait.HOLDS_DATA)
                        && words(parser).contains(" SELECT * FROM "))
            .map(catalog::get)
            .filter(
                table ->
                    table.columns().stream().allMatch(column -> column.type().isPresent())
                        && Queries.attribute(object.kind())
                            .filter(query -> query.omission() == Attribute.Omission.CREATE_ONLY)
                            .isPresent())
            .map(
                table ->
                    object.toBuilder()
                        .columns(
                            Lists.transform(
                                table.columns(),
                                column -> Column.of(column.name(), column.type().orElseThrow())))
                        .build())
            .orElse(object);
    if (define(known, mode, source)
        && object.kind().is(Kind.Trait.HOLDS_DATA)
        && words(parser).contains(" SELECT ")) {
      ledger.of(object.key()).empty = false;
    }
  }

  /** Says whether anything was done. The new object gets all rows of {@code source}. */
  private boolean define(SchemaObject stated, CreateReader.Mode mode, Optional<ObjectKey> source) {
    ObjectKey key = stated.key();
    if (mode != CreateReader.Mode.PLAIN
        && key.namespace().isContainer()
        && existence.isPresent(key)) {
      subject(key, Optional.of(stated.kind()), false);
    }
    enter(key);
    if (mode == CreateReader.Mode.IF_NOT_EXISTS && catalog.has(key)) {
      return false;
    }
    SchemaObject object = checked(RenameHints.without(stated));
    Set<ObjectKey> rows = source.map(table -> Set.copyOf(ledger.of(table).rows)).orElse(Set.of());
    boolean replacing = parser.token(0).is("REPLACE") || parser.token(2).is("REPLACE");
    if (mode == CreateReader.Mode.PLAIN || !catalog.has(key)) {
      if (replacing
          && !existence.isSurelyMissing(key)
          && (!existence.isUnheardOf(key)
              || object.kind().is(Kind.Trait.HOLDS_DATA)
              || key.namespace().isContainer())) {
        throw unknown(key);
      }
      make(
          move(Move.Type.CREATE, object, object),
          () -> {
            if (mode == CreateReader.Mode.PLAIN) {
              legality.appeared(object);
            }
            catalog.put(object);
            ledger.begin(object, Optional.empty());
          });
    } else if (mode == CreateReader.Mode.ALTER) {
      redefine(object, replacing);
    } else {
      replace(object, mode == CreateReader.Mode.REPLACE_KEEPING_GRANTS);
    }
    ledger.of(key).rows.addAll(object.kind().is(Kind.Trait.HOLDS_DATA) ? rows : Set.of());
    return true;
  }

  /** The object stays the same one, with its grants and attachments. */
  private void redefine(SchemaObject object, boolean emptying) {
    SchemaObject before = catalog.get(object.key());
    Move move =
        move(
            emptying ? Move.Type.REPLACE : Move.Type.REDEFINE,
            before,
            checked(keepingAccess(before, object)));
    make(
        move,
        () -> {
          if (emptying) {
            ledger.emptied(object.key());
          } else {
            ledger.altering(move);
          }
          catalog.put(move.after());
        });
  }

  private void replace(SchemaObject object, boolean keepingGrants) {
    ObjectKey key = object.key();
    SchemaObject before = catalog.get(key);
    List<Grant> kept =
        keepingGrants
            ? grants.on(key).stream().filter(grant -> !grant.isOwnership()).toList()
            : List.of();
    boolean keepsPlace =
        before.kind().is(Kind.Trait.HOLDS_CURSOR)
            && words(parser).contains(" AT ( STREAM = > ")
            && IntStream.range(0, parser.size())
                .mapToObj(parser::token)
                .filter(token -> token.type() == Token.Type.STRING)
                .anyMatch(
                    token ->
                        token
                            .value()
                            .toUpperCase(Locale.ROOT)
                            .matches("(.*\\.)?" + Pattern.quote(key.name().simple())));
    make(
        move(Move.Type.REPLACE, before, object),
        () -> {
          Life old = ledger.of(key);
          before.attachments().stream()
              .filter(
                  attachment ->
                      !object.attachments().contains(attachment)
                          && attachment
                              .column()
                              .map(
                                  name ->
                                      object.columns().isEmpty()
                                          || object.columns().stream()
                                              .anyMatch(column -> column.name().equals(name)))
                              .orElse(true))
              .forEach(attachment -> ledger.unprotected(old, attachment));
          if (!keepsPlace) {
            catalog.drop(key);
            ledger.begin(object, Optional.empty());
          }
          catalog.put(object);
          kept.forEach(grants::put);
        });
  }

  @Override
  void runWhenever(Command command) {
    run(command);
  }

  @Override
  void run(Command command) {
    ObjectKey key = command.subject();
    if (command.action() instanceof Copy copy) {
      copy(copy);
    } else if (isTemporary(key)
        || (command.verb() == Command.Verb.SWAP && isTemporary(command.needs()))) {
      onTemporary(command);
    } else if (subject(
        key,
        Optional.of(command.kind())
            .filter(kind -> command.verb() == Command.Verb.EDIT || existence.isPresent(key)),
        command.optional())) {
      switch (command.verb()) {
        case EDIT, COPY -> edit(command);
        case RENAME -> rename(command);
        case SWAP -> swap(command);
        case DROP -> drop(command);
      }
    }
  }

  private void onTemporary(Command command) {
    if (command.verb() == Command.Verb.SWAP) {
      throw new Refused(
          "a temporary table cannot be swapped with a lasting one; create it without TEMPORARY");
    }
    if (command.verb() == Command.Verb.RENAME) {
      parser.seek(0);
      parser.skipUntil(() -> parser.at("RENAME TO"));
      parser.skip("RENAME TO");
      temporary(
          ObjectKey.relation(parser.relation()),
          "a statement on a temporary object",
          command.location());
    } else {
      super.run(command);
    }
  }

  /**
   * Whether a statement's object is there. One of a kind that may be taken to exist is put there.
   */
  private boolean subject(ObjectKey key, Optional<Kind> kind, boolean optional) {
    if (catalog.has(key)) {
      return true;
    }
    if (kind.filter(known -> known.is(Kind.Trait.ASSUMED)).isPresent()
        && (existence.isPresent(key) || !existence.isAbsent(key))) {
      SchemaObject assumed =
          SchemaObject.builder(kind.get(), key).partial(true).location(ledger.location).build();
      legality.require(assumed, key);
      catalog.put(assumed);
      return true;
    }
    if (optional && existence.isSurelyMissing(key)) {
      return false;
    }
    throw existence.isAbsent(key) ? Existence.missing(key) : unknown(key);
  }

  private static Unreadable unknown(ObjectKey key) {
    return new Unreadable(
        "the source does not define "
            + key
            + ", so what this does is not known; check against a source that has it");
  }

  /** Runs a command on its subject alone, to see what it would make of that. */
  private Catalog trial(Command command) {
    Catalog scratch = new Catalog(catalog.platform());
    scratch.put(catalog.get(command.subject()));
    command.action().accept(scratch);
    return scratch;
  }

  private void edit(Command command) {
    ObjectKey key = command.subject();
    SchemaObject before = catalog.get(key);
    Catalog trial = trial(command);
    Optional<Map.Entry<ColumnPath, String>> renamed = trial.lastColumnRename();
    Move move =
        new Move(
            Move.Type.ALTER,
            before,
            checked(trial.get(key)),
            renamed.map(Map.Entry::getKey),
            words(parser));
    make(
        move,
        () -> {
          ledger.altering(move);
          renamed.ifPresent(
              rename ->
                  ledger
                      .of(key)
                      .renameColumn(rename.getKey(), rename.getValue(), catalog.platform()));
          if (move.says("DROP PARTITION (") || move.says("DROP IF EXISTS PARTITION")) {
            ledger.erased(key, Effect.Type.ROWS_DELETED, "some of its partitions are dropped");
          }
          command.action().accept(catalog);
          catalog.put(
              renamed
                  .map(
                      rename ->
                          RenameHints.onColumn(
                              catalog.platform(),
                              move.after(),
                              rename.getKey().parent().child(rename.getValue()),
                              rename.getKey().simple()))
                  .orElse(move.after()));
        });
  }

  private void rename(Command command) {
    SchemaObject before = catalog.get(command.subject());
    SchemaObject after = trial(command).objects().iterator().next();
    make(
        move(Move.Type.RENAME, before, after),
        () -> {
          legality.appeared(after);
          command.action().accept(catalog);
        });
  }

  private void swap(Command command) {
    subject(
        command.needs(),
        Optional.of(command.kind()).filter(kind -> existence.isPresent(command.needs())),
        false);
    if (command.needs().equals(command.subject())
        || !catalog.get(command.needs()).kind().equals(catalog.get(command.subject()).kind())) {
      throw new Refused("only two objects of one kind can be swapped; correct the name");
    }
    command.action().accept(catalog);
  }

  private void drop(Command command) {
    SchemaObject object = catalog.get(command.subject());
    if (trial(command).has(object.key())) {
      throw new Refused(object.name() + " is a " + object.kind() + "; drop it as one");
    }
    if (object.key().namespace().equals(Namespace.DATABASE) && catalog.coversOnlySomeSchemas()) {
      throw new Unreadable(
          "it may hold schemas that the source does not cover; check against a source that has them all");
    }
    make(move(Move.Type.DROP, object, object), () -> command.action().accept(catalog));
  }

  private void copy(Copy copy) {
    ObjectKey source = copy.original();
    ObjectKey key = copy.stated().key();
    if (isTemporary(source)) {
      throw new Unreadable(
          "it copies a temporary table, whose columns are not followed; declare them");
    }
    subject(
        source,
        Optional.of(copy.stated().kind()).filter(kind -> existence.isPresent(source)),
        false);
    if (source.namespace().isContainer()) {
      if (copy.mode() == CreateReader.Mode.PLAIN) {
        legality.requireFree(key);
      }
      copy.accept(catalog);
      return;
    }
    Catalog trial = new Catalog(catalog.platform());
    trial.put(fromPast ? past.version(source) : catalog.get(source));
    if (copy.isClone()) {
      legality.check(move(Move.Type.CLONE, catalog.get(source), catalog.get(source)));
    }
    new Copy(grammar, source, copy.stated(), copy.isClone(), CreateReader.Mode.REPLACE)
        .accept(trial);
    List<Grant> copied =
        words(parser).contains(" COPY GRANTS ") && !catalog.has(key)
            ? grants.on(source)
            : List.of();
    if (define(
        trial.get(key),
        copy.mode(),
        Optional.of(source).filter(table -> copy.isClone() && !fromPast))) {
      ledger.of(key).empty = !copy.isClone();
      copied.stream()
          .filter(grant -> !grant.isOwnership())
          .forEach(grant -> grants.put(grant.onObject(key)));
    }
  }

  private void granting(Grant grant) {
    Stream.of(grant.on(), grant.grantee()).forEach(key -> legality.require(grant.asObject(), key));
    if (grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT) {
      catalog
          .find(grant.on())
          .ifPresent(object -> make(move(Move.Type.HAND_OVER, object, object), () -> {}));
    }
  }

  /** Creating a temporary object only hides a name until the script ends. */
  @Override
  void temporary(ObjectKey key, String statement, Location location) {
    if (catalog.has(key)) {
      throw new Unreadable(
          "a temporary object hides it, so what later statements mean is not followed; give that another name");
    }
    if (statement.endsWith("VIEW")) {
      temporaryViews.add(key);
    }
    super.temporary(key, statement, location);
  }
}
