package dev.driftgate.sql.internal.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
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
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.ScriptCopy;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Statement;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.internal.catalog.GrantCommands;
import dev.driftgate.sql.internal.read.CopyCommand;
import dev.driftgate.sql.internal.read.CreateReader;
import dev.driftgate.sql.internal.read.DataStatement;
import dev.driftgate.sql.internal.read.FileInterpreter;
import dev.driftgate.sql.internal.read.PlaceholderNames;
import dev.driftgate.sql.internal.read.RowWrite;
import dev.driftgate.sql.internal.read.StatementReader;
import dev.driftgate.sql.internal.read.StatementTexts;
import dev.driftgate.sql.internal.read.WriteReader;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.shared.query.ObjectQueries;
import dev.driftgate.sql.shared.replay.Refusal;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Applies a script's statements to a live model in order, and refuses those that the platform would
 * refuse.
 */
public final class ScriptInterpreter extends FileInterpreter {

  private final SchemaModel live;
  private final ExistenceTracker existence;
  private final RefusalCheck refusalCheck;
  private final UnaryOperator<SchemaObject> normalizer = SchemaModel.normalizer(catalog.platform());
  private final RestoreStatements restores;
  private final PlaceholderNames placeholders;
  private final CopyLog copies;
  private final AbsentReferee absent = new AbsentReferee();
  private final Set<ObjectKey> everTemporary = new HashSet<>();

  /** The keyword of each temporary relation that no statement can have removed unnoticed. */
  private final Map<ObjectKey, String> surelyTemporary = new HashMap<>();

  private final boolean trusting;

  private Optional<AssumedObjects> assumed = Optional.empty();
  private boolean planned;
  private boolean fromPast;
  private int depth;

  final ReplayedGrants grants;
  final EffectTracker tracker;

  /** Empty for a planned script, whose planner has given each step its role. */
  final Optional<StatementLog> log;

  final List<Refusal> refusals = new ArrayList<>();
  final List<Parser> statements = new ArrayList<>();

  /** The statements that were read, each of which knows its subject. */
  final List<Parser> applied = new ArrayList<>();

  /** The gaps that leave definitions unknown, and not only rows or files. */
  final Set<Gap> doubts = new LinkedHashSet<>();

  public ScriptInterpreter(Grammar grammar, Referee referee, SchemaModel live, boolean trusting) {
    super(grammar, Catalog.over(live), new WordCache());

    grants = new ReplayedGrants(live, catalog::contents, this::granting, this::revokingUnshown);
    tracker = new EffectTracker(live, catalog, referee, grants, grammar.types());
    placeholders = new PlaceholderNames(live);
    copies = new CopyLog(tracker);
    log = trusting ? Optional.empty() : Optional.of(new StatementLog(catalog, tracker, temporary));
    this.trusting = trusting;
    planned = trusting;
    this.live = live;
    catalog.watch(grants, tracker);
    existence = new ExistenceTracker(live, catalog, trusting, temporary::has, refusals::add);
    refusalCheck =
        new RefusalCheck(
            catalog, tracker, existence, referee.equals(Referee.NONE) ? absent : referee);
    restores = new RestoreStatements(catalog, tracker, grants, refusalCheck);
  }

  /**
   * From now on, takes an object that the source lacks to be new if it is created, and to exist if
   * it is changed.
   */
  public AssumedObjects assumeObjects() {
    takeUnknownAsNew();
    assumed = Optional.of(new AssumedObjects(live, catalog));
    return assumed.get();
  }

  /** From now on, takes an object that the source lacks to be new. */
  public void takeUnknownAsNew() {
    tracker.losesPartial = true;
    existence.takeUnknownAsNew();
  }

  /** From now on, takes the statements to be a planner's, whose changes to seeds it has judged. */
  public void takeAsPlanned() {
    planned = true;
  }

  /** The refusals so far, as a view. */
  public List<Refusal> refusals() {
    return Collections.unmodifiableList(refusals);
  }

  List<ScriptCopy> copies() {
    return copies.all(everTemporary::contains);
  }

  @Override
  public void startSession(List<ObjectKey> defaults) {
    super.startSession(defaults);
    log.ifPresent(StatementLog::startFile);
  }

  @Override
  public void skip(String statement, Location location) {
    super.skip(statement, location);
    log.ifPresent(notes -> notes.skipped(statement));
  }

  /** Applies a statement. A refused one changes nothing, and the replay continues with the next. */
  @Override
  public void execute(Statement statement) {
    if (depth == 0) {
      statements.add(parserOf(statement));
    }
    Optional<Statement> timeless = RestoreStatements.withoutTimeTravel(statement);
    Parser reading = parserOf(timeless.orElse(statement));
    parser = reading;
    fromPast = timeless.isPresent();
    Location location = reading.location();
    tracker.location = location;
    Optional<StatementLog> outermost = log.filter(any -> depth == 0);
    outermost.ifPresent(notes -> notes.start(reading));
    int knownGaps = gaps.size();
    int knownDoubts = doubts.size();
    depth++;
    try {
      absent.takeAsked();
      dispatch();
      applied.add(parser);
      if (reading.subject().filter(key -> key.namespace().isContainer()).isPresent()
          || (reading.token(0).is("DROP") && reading.token(1).is("TEMPORARY"))) {
        surelyTemporary.clear();
      }
      if (absent.takeAsked() && !planned) {
        gaps.add(texts.gap(reading, reading.token(0).keyword(), AbsentReferee.REASON));
      }
      if (!trusting && placeholders.areIn(reading)) {
        // The gap has no object key, so accepting it confirms that the name is meant literally.
        String label =
            reading
                .subject()
                .map(ObjectKey::toString)
                .orElseGet(() -> StatementTexts.label(reading));
        gap(Gap.onText(label, texts.of(reading), PlaceholderNames.REASON, location));
      }
    } catch (RefusedStatement e) {
      refuse(reading, requireNonNull(e.getMessage()), location, e.byReferee);
    } catch (Unreadable e) {
      gap(reading, requireNonNull(e.getMessage()));
    } catch (SchemaException e) {
      Problem problem = e.problems().get(0);
      if (problem.code() == Problem.Code.SYNTAX
          || problem.code() == Problem.Code.LIMIT_EXCEEDED
          || reading.subject().isEmpty()) {
        throw e;
      }
      refuse(reading, problem.cause() + "; " + problem.remedy(), location, false);
    } finally {
      depth--;
    }
    outermost.ifPresent(
        notes -> notes.finish(reading, gaps.size() > knownGaps, doubts.size() > knownDoubts));
  }

  /** Refuses a statement, unless the cause may lie in what is not known of its object. */
  private void refuse(Parser statement, String reason, Location location, boolean byReferee) {
    boolean unknown =
        statement.token(0).is("ALTER")
            && statement
                .subject()
                .flatMap(catalog::find)
                .filter(object -> object.isPartial() && object.kind().is(Kind.Trait.HAS_COLUMNS))
                .isPresent();
    if (tracker.losesPartial && unknown) {
      gap(
          statement,
          "no migration creates it, and what this does depends on its definition; add a baseline, or accept this gap");
    } else {
      refusals.add(new Refusal(statement.subject(), reason, location, byReferee));
    }
  }

  private void dispatch() {
    if (!planned) {
      RefusalCheck.refuseFor(
          refusalCheck.referee().spellingRefusal(parser.slice(0, parser.size())));
    }
    if (!restores.follow(parser)) {
      new StatementReader(parser, this).read();
    }
  }

  @Override
  public void gap(Gap gap) {
    int known = gaps.size();
    super.gap(gap);
    doubts.addAll(gaps.subList(known, gaps.size()));
  }

  /**
   * Applies a data statement. Its gaps leave the definitions known, unless it may change columns.
   */
  @Override
  public void apply(Parser statement, DataStatement data) {
    Optional<String> reason = data.gapReason();
    if (data.writes().stream().anyMatch(write -> temporary.isView(write.table()))) {
      reason =
          Optional.of("it writes through a temporary view, which is not followed; name the table");
    }
    assumed.ifPresent(those -> those.uses(data.sources()));
    assumed.ifPresent(those -> those.uses(Lists.transform(data.writes(), RowWrite::table)));
    assumed.ifPresent(
        those ->
            data.writes().stream()
                .filter(write -> write.action() != RowWrite.Action.APPEND)
                .map(RowWrite::table)
                .filter(table -> !temporary.has(table))
                .forEach(table -> those.assume(table, tableKind(), tracker.location)));
    try {
      new ScriptWrites(context(), temporary::has, planned)
          .follow(data, temporary.resolve(data.sources()));
      data.writes().stream()
          .map(RowWrite::table)
          .distinct()
          .forEach(
              table ->
                  copies.add(ScriptCopy.Form.STATEMENT, table, data.sources(), textOf(statement)));
    } catch (Unreadable e) {
      reason = Optional.of(requireNonNull(e.getMessage()));
    }
    reason
        .map(why -> texts.gap(statement, data.sort, why))
        .ifPresent(data.changesColumns() ? this::gap : gaps::add);
    log.ifPresent(notes -> notes.data(statement, data));
    skip(data.sort, tracker.location);
  }

  private Kind tableKind() {
    return catalog.platform().kinds().stream()
        .filter(kind -> kind.is(Kind.Trait.BASE_TABLE))
        .findFirst()
        .orElseThrow();
  }

  /** A script runs once, so its queries do not go on using anything. */
  @Override
  public void query(Parser statement) {}

  @Override
  public void transaction(boolean rolledBack) {
    tracker.transaction(rolledBack);
    log.ifPresent(notes -> notes.transaction(parser));
  }

  private ReplayContext context() {
    return new ReplayContext(parser, catalog, tracker, existence, refusalCheck, normalizer);
  }

  private ScriptCreations creations() {
    return new ScriptCreations(context(), grants, this::enter);
  }

  @Override
  public void create(SchemaObject object, CreateReader.Mode mode, boolean unordered) {
    if (assumed.isPresent() && ObjectQueries.filling(object).isPresent()) {
      // An object's sources leave out the object itself.
      int position = parser.position();
      parser.seek(0);
      assumed.get().uses(relationsIn(parser));
      parser.seek(position);
    }
    assumed.ifPresent(those -> those.creating(object, mode));
    boolean exists = catalog.has(object.key());
    creations().create(object, mode);
    if (ObjectQueries.filling(object).isPresent()
        && !(exists && mode == CreateReader.Mode.IF_NOT_EXISTS)) {
      tracker.consumed(temporary.resolve(object.sources()));
      log.ifPresent(notes -> notes.filled(object.sources()));
      exportIfPath(object.key(), temporary.resolve(object.sources()));
      SqlText query = ObjectQueries.filling(object).get();
      copies.add(ScriptCopy.Form.QUERY, object.key(), object.sources(), query.text());
    }
  }

  /**
   * Records an export if the table is named by a path. Such a table is only files, to which no
   * grant or policy applies.
   */
  private void exportIfPath(ObjectKey table, Set<ObjectKey> read) {
    if (WriteReader.isPath(parser.lexicon(), table.name().simple()) && !read.isEmpty()) {
      new ScriptWrites(context(), temporary::has, planned).unload(read);
    }
  }

  @Override
  public void use(Parser statement, ObjectKey container) {
    super.use(statement, container);
    ObjectKey used =
        container.withName(
            statement.session().qualify(container.name(), container.namespace().depth()));
    if (!existence.isPresent(used) && existence.isAbsent(used)) {
      throw ExistenceTracker.missing(used);
    }
  }

  @Override
  public void runWhenever(Command command) {
    run(command);
  }

  @Override
  public void run(Command command) {
    log.ifPresent(notes -> notes.command(parser, command));
    if (assumed.isEmpty() || temporary.has(command.subject()) || temporary.has(command.needs())) {
      follow(command);
      return;
    }
    if (command.action() instanceof CopyCommand copy) {
      if (!copy.original().namespace().isContainer()) {
        assumed.get().assume(copy.original(), copy.stated().kind(), command.location());
      }
      assumed.get().creating(copy.stated(), copy.mode());
    } else {
      assumed.get().before(command);
    }
    catalog.takeNewKeys();
    follow(command);
    assumed.get().after(command, catalog.takeNewKeys());
  }

  private void follow(Command command) {
    ObjectKey key = command.subject();
    if (command.action() instanceof CopyCommand copy) {
      if (temporary.has(copy.original())) {
        throw new Unreadable(
            "it copies a temporary table, whose columns are not followed; declare them");
      }
      creations().copy(copy, Optional.of(restores).filter(history -> fromPast));
      exportIfPath(key, copy.isClone() ? Set.of(copy.original()) : Set.of());
      if (copy.isClone()) {
        noteClones(copy.original(), key);
      }
    } else if (temporary.has(key)
        || (command.verb() == Command.Verb.SWAP && temporary.has(command.needs()))) {
      onTemporary(command);
    } else if (context()
        .subject(
            key,
            Optional.of(command.kind())
                .filter(kind -> command.verb() == Command.Verb.EDIT || existence.isPresent(key)),
            command.optional())) {
      ScriptCommands commands = new ScriptCommands(context(), this::unshown);
      switch (command.verb()) {
        case EDIT, COPY -> commands.edit(command);
        case RENAME -> commands.rename(command);
        case SWAP -> commands.swap(command);
        case DROP -> commands.drop(command);
      }
    }
  }

  private void noteClones(ObjectKey original, ObjectKey clone) {
    if (!original.namespace().isContainer()) {
      copies.add(ScriptCopy.Form.CLONE, clone, Set.of(original), "");
      return;
    }
    for (SchemaObject table : catalog.contents(original)) {
      ObjectKey copy = GrantCommands.following(original, clone).apply(table.key());
      if (table.kind().is(Kind.Trait.HOLDS_DATA) && catalog.has(copy)) {
        copies.add(ScriptCopy.Form.CLONE, copy, Set.of(table.key()), "");
      }
    }
  }

  private static String textOf(Cursor tokens) {
    return tokens
        .source()
        .text()
        .substring(tokens.token(0).start(), tokens.token(tokens.size() - 1).end());
  }

  private void unshown(String setting) {
    if (!trusting) {
      gaps.add(
          texts.gap(
              parser,
              "ALTER",
              "it takes off "
                  + setting
                  + ", which the source does not show, so what that ends is not known; check against a source that has it, or accept this gap"));
    }
  }

  private void onTemporary(Command command) {
    if (command.verb() == Command.Verb.SWAP) {
      throw new RefusedStatement(
          "a temporary table cannot be swapped with a permanent one; create it without TEMPORARY");
    }
    if (command.verb() == Command.Verb.RENAME) {
      parser.seek(0);
      parser.skipUntil(() -> parser.at("RENAME TO"));
      parser.skip("RENAME TO");
      ObjectKey name = ObjectKey.relation(parser.relation());
      rejectHiding(name);
      temporary.rename(command.subject(), name);
      skip("a statement on a temporary object", command.location());
    } else {
      super.run(command);
    }
  }

  private void granting(Grant grant) {
    RefusalCheck.refuseFor(refusalCheck.referee().refusal(grant, parser.options(), tracker));
    Stream.of(grant.on(), grant.grantee())
        .filter(key -> !catalog.has(key))
        .forEach(key -> refusalCheck.require(grant.asObject(), key));
    if (grant.isOwnership() && grant.reach() == Grant.Reach.OBJECT) {
      catalog
          .find(grant.on())
          .ifPresent(
              object ->
                  context()
                      .make(
                          context().operation(Operation.Type.HAND_OVER, object, object), () -> {}));
    }
  }

  /**
   * Records a revocation on an object that the source does not define, since the grant may exist
   * unseen.
   */
  private void revokingUnshown(Grant grant) {
    if (!trusting) {
      RefusalCheck.refuseFor(refusalCheck.referee().refusal(grant, parser.options(), tracker));
      refusalCheck.require(grant.asObject(), grant.on());
    }
    boolean defined =
        grant.reach() != Grant.Reach.ALL
            && catalog.find(grant.on()).filter(object -> !object.isPartial()).isPresent();
    if (!trusting && !defined) {
      tracker.revoked(grant);
    }
  }

  /** Creating a temporary object only hides a name until the script ends. */
  @Override
  public void temporary(Parser statement, ObjectKey key, String keyword) {
    rejectHiding(key);
    rejectRepeat(statement, key, keyword);
    everTemporary.add(key);
    log.ifPresent(notes -> notes.temporary(key));
    Cursor rest = statement.slice(statement.position(), statement.size());
    rest.skipUntil(() -> rest.at("AS") || rest.at("CLONE"));
    if (rest.accept("AS") && !rest.atEnd() && key.namespace().equals(Namespace.RELATION)) {
      copies.add(
          ScriptCopy.Form.QUERY,
          key,
          relationsIn(statement),
          textOf(rest.slice(rest.position(), rest.size())));
    } else if (rest.accept("CLONE")) {
      copies.add(ScriptCopy.Form.CLONE, key, relationsIn(statement), "");
    }
    super.temporary(statement, key, keyword);
  }

  /**
   * A GLOBAL one may live apart from the session's own, and a routine may be an overload. A plan's
   * steps may have run in several sessions.
   */
  private void rejectRepeat(Parser statement, ObjectKey key, String keyword) {
    if (planned
        || !key.namespace().equals(Namespace.RELATION)
        || statement.token(1).is("GLOBAL")
        || statement.token(3).is("GLOBAL")) {
      return;
    }
    boolean repeated = keyword.equals(surelyTemporary.put(key, keyword)) && temporary.has(key);
    Cursor head = statement.slice(0, statement.position());
    head.skipUntil(() -> head.at("OR") || head.at("IF NOT EXISTS"));
    if (repeated && head.atEnd()) {
      throw new RefusedStatement(
          "the name "
              + key
              + " is taken by a temporary object; drop that first, or write OR REPLACE");
    }
  }

  private void rejectHiding(ObjectKey key) {
    if (catalog.has(key)) {
      throw new Unreadable(
          "a temporary object hides it, so what later statements mean is not followed; give that another name");
    }
  }
}
