package dev.driftgate.deploy.internal.rehearsal;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.function.UnaryOperator.identity;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.driftgate.Dialect;
import dev.driftgate.deploy.Rehearsal;
import dev.driftgate.deploy.RehearsalReport;
import dev.driftgate.deploy.RehearsalReport.Stage;
import dev.driftgate.deploy.RehearsalReport.Status;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.Target;
import dev.driftgate.deploy.internal.query.ProbeRunner;
import dev.driftgate.deploy.internal.query.TableChecksums;
import dev.driftgate.deploy.internal.state.SavedSteps;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Step;
import dev.driftgate.safety.Probe;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.shared.secrets.CodePlaceholders;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link Rehearsal}. Apart from the probes, all its SQL goes through {@link
 * RehearsalSchemas}.
 */
public final class RehearsalRun {
  static final String ON_REQUEST = "left out on request";

  /** A table's steps in these phases decide its columns and rows. */
  private static final ImmutableSet<Phase> SHAPING =
      Sets.immutableEnumSet(
          Phase.RENAME, Phase.VERIFY, Phase.EXPAND, Phase.ALTER, Phase.DERIVE, Phase.CONSTRAIN);

  private static final ImmutableSet<Phase> MAKING_WAY =
      Sets.immutableEnumSet(Phase.UNLINK, Phase.RELEASE);

  /**
   * A table in the isolated schemas, with its checksums from before the plan if it existed then.
   */
  private record RehearsedTable(
      ObjectName name, SchemaObject table, boolean cloned, Optional<List<@Nullable String>> sums) {}

  private final Rehearsal rehearsal;
  private final SavedPlan plan;
  private final Dialect dialect;
  private final Target target;
  private final ScriptRehearsal script;
  private final PlannedState planned;
  private final RehearsalSchemas isolated;
  private final RehearsalLog log;

  /** The tables whose steps run, by their names as steps give them. */
  private final Map<String, RehearsedTable> rehearsedTables = new HashMap<>();

  private RehearsalRun(Rehearsal rehearsal, Target target, SchemaModel live, BooleanSupplier stop) {
    this.rehearsal = rehearsal;
    this.plan = rehearsal.plan();
    this.dialect = plan.dialect();
    this.target = target;
    script = new ScriptRehearsal(rehearsal);
    planned = new PlannedState(plan, live, script.tables());
    isolated = new RehearsalSchemas(target, planned, rehearsal.database());
    log = new RehearsalLog(target, stop);
  }

  /**
   * Runs a rehearsal. {@code live} is the target's current schema, and the plan must not be stale.
   */
  public static RehearsalReport run(
      Rehearsal rehearsal, Target target, SchemaModel live, BooleanSupplier stop) {
    RehearsalRun run = new RehearsalRun(rehearsal, target, live, stop);
    try {
      run.rehearse();
    } finally {
      run.isolated
          .remove()
          .forEach(
              (sql, failure) ->
                  run.log.add(
                      Stage.CLEANUP,
                      Status.FAILED,
                      sql,
                      "run this yourself, since " + run.log.describe(failure, "")));
    }
    return new RehearsalReport(
        run.plan.digest(), target.holdsRows(), run.isolated.schemas(), run.log.entries());
  }

  private void rehearse() {
    // An ambiguous name is bad input, and is refused before anything is cloned.
    for (Rehearsal.Check check : rehearsal.checks()) {
      dialect
          .parseSql(check.sql())
          .relations()
          .forEach(name -> planned.resolve(name, check.location()));
    }
    plan.probes().forEach(this::probe);
    if (log.hasFailed()
        || !(plan.details().script().isEmpty() ? cloneTables() && runSteps() : runScript())) {
      return;
    }
    plan.details().content().tables().forEach(this::reconcile);
    planned.affectedRelations().stream()
        .filter(relation -> relation.kind().is(Kind.Trait.PLAIN_VIEW))
        .forEach(this::view);
    rehearsal.checks().forEach(this::check);
  }

  private void probe(Probe approved) {
    boolean asked = target.holdsRows() && ProbeRunner.mustPass(approved);
    Probe now = asked ? ProbeRunner.run(approved, target) : approved;
    Status outcome = now.status() == Probe.Status.PASSED ? Status.PASSED : Status.FAILED;
    log.add(Stage.PROBE, asked ? outcome : Status.SKIPPED, now.subject(), now.answer());
  }

  private boolean cloneTables() {
    Set<String> replaced =
        plan.steps().stream()
            .filter(step -> step.role() == Step.Role.CUTOVER)
            .filter(step -> SavedSteps.cursor(dialect, step.sql()).at("CREATE"))
            .map(SavedStep::object)
            .collect(toImmutableSet());
    for (TableChecksums sums : plan.details().content().tables()) {
      SchemaObject table = planned.live().find(ObjectKey.relation(sums.source())).orElseThrow();
      String name = sums.name().toString();

      RehearsalLog.Work cloning =
          () -> {
            isolated.cloneTable(table, sums.start(), replaced.contains(name));
            rehearsedTables.put(
                name,
                new RehearsedTable(
                    sums.name(), table, true, isolated.row(sums.before(), identity())));
          };
      if (!clone(table, sums.start(), sums.name(), cloning)) {
        return false;
      }
    }
    Set<ObjectName> changed =
        plan.details().content().tables().stream()
            .map(TableChecksums::name)
            .collect(toImmutableSet());
    Set<String> created =
        plan.steps().stream()
            .filter(step -> step.sql().startsWith("CREATE "))
            .map(SavedStep::object)
            .collect(toImmutableSet());
    planned.affectedRelations().stream()
        .filter(table -> table.kind().is(Kind.Trait.HOLDS_DATA) && !changed.contains(table.name()))
        .filter(
            table -> created.contains(table.name().toString()) && !rehearsal.skips(table.name()))
        .filter(table -> dialect.rows().cloneObstacle(table, planned.live()).isEmpty())
        .forEach(
            table ->
                rehearsedTables.put(
                    table.name().toString(),
                    new RehearsedTable(table.name(), table, false, Optional.empty())));
    return true;
  }

  private boolean runScript() {
    Set<ObjectKey> replaced = new HashSet<>();
    for (int i = 0; i < plan.steps().size(); i++) {
      if (SavedSteps.cursor(dialect, plan.steps().get(i).sql()).at("CREATE")) {
        replaced.addAll(plan.details().script().get(i).changed());
      }
    }
    for (ObjectKey key : script.tables()) {
      SchemaObject table =
          planned
              .live()
              .find(key)
              .filter(found -> found.kind().is(Kind.Trait.HOLDS_DATA))
              .orElse(null);
      if (table != null
          && !clone(
              table,
              key.name(),
              key.name(),
              () -> isolated.cloneTable(table, key.name(), replaced.contains(key)))) {
        return false;
      }
    }
    return script.run(isolated, log, planned.live());
  }

  /** Clones a table unless something is against that, and tells whether the rehearsal can go on. */
  private boolean clone(
      SchemaObject table, ObjectName start, ObjectName name, RehearsalLog.Work cloning) {
    String subject = name.toString();
    Optional<String> obstacle =
        table.columns().isEmpty()
                || table.columns().stream().anyMatch(column -> column.type().isEmpty())
            ? Optional.of("its columns are not known")
            : dialect.rows().cloneObstacle(table, planned.live()).or(() -> exposure(start, table));
    if (rehearsal.skips(name)) {
      log.add(Stage.CLONE, Status.SKIPPED, subject, ON_REQUEST);
    } else if (obstacle.isPresent()) {
      log.add(Stage.CLONE, Status.INCOMPLETE, subject, obstacle.get());
    } else {
      return log.attempt(
              Stage.CLONE,
              subject,
              Status.INCOMPLETE,
              "",
              () -> {
                cloning.run();
                log.add(Stage.CLONE, Status.PASSED, subject, "");
              })
          != Status.FAILED;
    }
    return true;
  }

  /** Why a clone would show the table's rows to someone who cannot read them, if it would. */
  private Optional<String> exposure(ObjectName start, SchemaObject table) {
    return rehearsal
        .database()
        .or(() -> planned.databaseFor(start.qualifier()))
        .filter(database -> target.holdsRows())
        .flatMap(database -> planned.wideningGrant(table, database))
        .map(
            grant ->
                "a future grant of %s would let %s read its clone; rehearse in another database, with --in"
                    .formatted(grant.on(), grant.grantee()));
  }

  /** Stops at the first step that fails, as a deploy would. */
  private boolean runSteps() {
    for (int i = 0; i < plan.steps().size(); i++) {
      SavedStep step = plan.steps().get(i);
      String subject = (i + 1) + " " + step.kind() + " " + step.object();
      RehearsedTable rehearsed = rehearsedTables.get(step.object());
      if (rehearsed == null || !step.kind().equals(rehearsed.table().kind().keyword())) {
        log.add(Stage.STEP, Status.SKIPPED, subject, "");
      } else if (!SHAPING.contains(step.phase()) && !MAKING_WAY.contains(step.phase())) {
        log.add(Stage.STEP, Status.SKIPPED, subject, "it changes no column or row");
      } else if (!dialect.rows().clonesKeys() && isAboutKey(step.sql(), rehearsed.table())) {
        log.add(Stage.STEP, Status.SKIPPED, subject, "a clone has no keys");
      } else if (runStep(step, subject, rehearsed) == Status.FAILED) {
        return false;
      }
    }
    return true;
  }

  /**
   * Runs one step on a clone. A clone keeps its policies, which can block the table's later steps,
   * so a step that detaches one is needed too.
   */
  private Status runStep(SavedStep step, String subject, RehearsedTable rehearsed) {
    boolean needed =
        SHAPING.contains(step.phase())
            || rehearsed.table().attachments().stream().anyMatch(Attachment::protects);
    Status status =
        log.attempt(
            Stage.STEP,
            subject,
            needed && rehearsed.cloned() ? Status.INCOMPLETE : Status.SKIPPED,
            step.message(),
            () -> {
              // A clone needs no secret, so it gets the placeholder's text.
              String sql = CodePlaceholders.asText(step.sql());
              isolated.execute(dialect.rows().isolable(sql), identity());
              log.add(Stage.STEP, Status.PASSED, subject, "");
            });
    if (needed && status != Status.PASSED) {
      rehearsedTables.remove(step.object());
      isolated.abandon(rehearsed.name());
    }
    return status;
  }

  private boolean isAboutKey(String sql, SchemaObject live) {
    Cursor cursor = Cursor.over(dialect.grammar().lexicon(), sql, Location.NONE);
    if (!cursor.accept("ALTER TABLE")) {
      return false;
    }
    cursor.dottedName(dialect.grammar().defaultSchema());
    boolean drops = cursor.at("DROP");
    if (cursor.acceptAny("ADD", "DROP") && cursor.accept("CONSTRAINT")) {
      Optional<String> name = Optional.of(cursor.simpleName());
      if (drops) {
        return live.constraints().stream()
            .anyMatch(key -> key.name().equals(name) && key.condition().isEmpty());
      }
    }
    return cursor.atAny(List.of("PRIMARY KEY", "UNIQUE", "FOREIGN KEY"));
  }

  private void reconcile(TableChecksums sums) {
    String name = sums.name().toString();
    Optional.ofNullable(rehearsedTables.get(name))
        .flatMap(RehearsedTable::sums)
        .ifPresent(
            before ->
                log.attempt(
                    Stage.RECONCILE,
                    name,
                    Status.INCOMPLETE,
                    "",
                    () -> {
                      Optional<String> difference =
                          sums.difference(
                              before, isolated.row(sums.after(), identity()).orElseThrow());
                      log.add(
                          Stage.RECONCILE,
                          difference.isEmpty() ? Status.PASSED : Status.FAILED,
                          name,
                          difference.orElse(
                              "rows " + before.get(0) + ", columns " + sums.columns().size()));
                    }));
  }

  /**
   * Creates the view from its columns and query alone, which is enough to show that it compiles.
   */
  private void view(SchemaObject view) {
    DdlWriter writer = dialect.writer();
    String name = view.name().toString();
    Optional<SqlText> query = PlannedState.query(view);
    if (rehearsal.skips(view.name())) {
      log.add(Stage.VIEW, Status.SKIPPED, name, ON_REQUEST);
      return;
    }
    if (query.isEmpty() || !view.externalSteps().isEmpty()) {
      log.add(Stage.VIEW, Status.SKIPPED, name, "it has no query, or waits for an external step");
      return;
    }
    // A live view lists the columns that * expanded to when it was created, so they are left out.
    boolean named =
        !writer.hasOnlyImpliedColumns(view)
            && !dialect.grammar().fragments().readsAllColumns(query.get());
    String sql =
        "CREATE VIEW "
            + writer.name(view.name())
            + (named ? " " + writer.columnList(Lists.transform(view.columns(), Column::name)) : "")
            + " AS "
            + query.get();
    log.attempt(
        Stage.VIEW,
        name,
        Status.SKIPPED,
        "",
        () -> {
          isolated.execute(sql, source -> source.qualifiedBy(view.name().qualifier(), 3));
          log.add(Stage.VIEW, Status.PASSED, name, "");
        });
  }

  private void check(Rehearsal.Check check) {
    log.attempt(
        Stage.CHECK,
        check.name(),
        Status.INCOMPLETE,
        "",
        () ->
            isolated
                .row(check.sql(), name -> planned.resolve(name, check.location()))
                .map(row -> String.valueOf(row.get(0)))
                .ifPresentOrElse(
                    rows ->
                        log.add(
                            Stage.CHECK,
                            rows.equals("0") ? Status.PASSED : Status.FAILED,
                            check.name(),
                            "offending rows " + rows),
                    () -> log.add(Stage.CHECK, Status.SKIPPED, check.name(), "there are no rows")));
  }
}
