package dev.driftgate.sql.shared.interpreter;

import com.google.common.collect.Streams;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.internal.replay.AssumedObjects;
import dev.driftgate.sql.internal.replay.ReplayOutcome;
import dev.driftgate.sql.internal.replay.RestoreStatements;
import dev.driftgate.sql.internal.replay.ScriptInterpreter;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.shared.replay.Outcome;
import dev.driftgate.sql.shared.replay.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/** Runs SQL on a model as the platform would. Use one instance for one script, on one thread. */
public final class Replayer {

  private final Grammar grammar;
  private final SchemaModel live;
  private final ScriptInterpreter interpreter;
  private final List<String> parameters = new ArrayList<>();
  private int steps;

  private Replayer(Grammar grammar, Referee referee, SchemaModel live, boolean trusting) {
    this.grammar = grammar;
    this.live = live;
    this.interpreter = new ScriptInterpreter(grammar, referee, live, trusting);
  }

  /** A replayer for a planned script, whose project may name objects that neither side declares. */
  public static Replayer ofPlan(Grammar grammar, Referee referee, SchemaModel live) {
    return new Replayer(grammar, referee, live, true);
  }

  /** A replayer for a hand-written script. */
  public static Replayer ofScript(Grammar grammar, Referee referee, SchemaModel live) {
    return new Replayer(grammar, referee, live, false);
  }

  /**
   * A replayer for migrations, which may change objects that predate the first of them.
   *
   * @param live what {@link #withAssumedObjects} gave for these migrations
   */
  public static Replayer ofMigrations(Grammar grammar, Referee referee, SchemaModel live) {
    Replayer replay = new Replayer(grammar, referee, live, false);
    replay.interpreter.takeUnknownAsNew();
    return replay;
  }

  /**
   * The model, with a partial definition of each object that the migrations change and it lacks.
   */
  public static SchemaModel withAssumedObjects(
      Grammar grammar, Referee referee, SchemaModel live, List<MigrationFile.Text> migrations) {
    Replayer trial = new Replayer(grammar, referee, live, false);
    AssumedObjects assumed = trial.interpreter.assumeObjects();
    migrations.forEach(trial::run);
    return assumed.all().isEmpty() ? live : live.with(assumed.all(), List.of());
  }

  /** Starts a new session, as if it said USE for each of {@code defaults}, and runs statements. */
  public void run(Source source, List<ObjectKey> defaults) {
    interpreter.startSession(defaults);
    run(source);
  }

  /** Runs a migration, in a session of its own. */
  public void run(MigrationFile.Text migration) {
    run(
        Source.derived(migration.sql(), migration::locate).withSecrets(migration.secrets()),
        migration.defaults());
  }

  /** Runs a planner's statement after the hand-written ones, in a session of its own. */
  public void runPlanned(Source source) {
    interpreter.takeAsPlanned();
    run(source, List.of());
  }

  /** Runs more statements in the same session. */
  public void run(Source source) {
    parametersIn(source).forEach(parameters::add);
    interpreter.interpret(RestoreStatements.filled(source));
  }

  /** The placeholders that a deploy fills in a rollback, such as a table's version. */
  public static Stream<String> parametersIn(Source source) {
    return RestoreStatements.PARAMETER.matcher(source.text()).results().map(MatchResult::group);
  }

  /**
   * Runs one statement of a plan, located by its number.
   *
   * @return why it is refused or cannot be followed, if so
   */
  public Optional<String> runStep(String sql) {
    return runStep(sql, false);
  }

  /** As {@link #runStep(String)}. If its gaps were {@code accepted}, they are no reason. */
  public Optional<String> runStep(String sql, boolean accepted) {
    int refusals = interpreter.refusals().size();
    int gaps = interpreter.gaps().size();
    int problems = interpreter.problems().size();
    Location location = new Location("step", ++steps, 0);
    run(Source.derived(sql, offset -> location));
    return Streams.concat(
            interpreter.refusals().stream().skip(refusals).map(Refusal::reason),
            interpreter.gaps().stream().skip(gaps).filter(gap -> !accepted).map(Gap::reason),
            interpreter.problems().stream().skip(problems).map(Problem::cause))
        .findFirst();
  }

  /** The text that could not be parsed as SQL. An outcome lists each problem as a gap. */
  public List<Problem> problems() {
    return List.copyOf(interpreter.problems());
  }

  public Outcome finish() {
    return new ReplayOutcome(grammar, live, interpreter, parameters);
  }
}
