package dev.driftgate.deploy;

import static dev.driftgate.deploy.Release.assertAt;
import static dev.driftgate.deploy.Release.assertRefused;
import static dev.driftgate.deploy.Release.deploy;
import static dev.driftgate.deploy.Release.failure;
import static dev.driftgate.deploy.Release.rollBack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.deploy.DeployOptions.Outcome;
import dev.driftgate.deploy.DeployRefusedException.Reason;
import dev.driftgate.deploy.Receipt.Status;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.safety.Policy;
import dev.driftgate.snowflake.Snowflake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A hand-written script as a plan. */
class ScriptPlanTest {

  private static final String LIVE =
      "CREATE SCHEMA d.s; CREATE TABLE d.s.t (id INT, n INT); CREATE TABLE d.s.u (id INT, n INT); CREATE TABLE d.s.other (id INT);";
  private static final Policy ANYTHING = Policy.allowAll().acceptGap("CALL*", "reviewed");
  private static final ReadOptions DEFAULTS = ReadOptions.NONE.withDatabase("d").withSchema("s");
  private static final String MIGRATION =
      """
      ALTER TABLE t ADD COLUMN m INT;
      UPDATE t SET m = n * 2;
      CREATE SCHEMA x;
      USE SCHEMA x;
      CREATE TABLE log (id INT);
      INSERT INTO log SELECT id FROM d.s.u;
      CALL d.s.tidy();
      ALTER TABLE log ADD COLUMN note INT
      """;

  @TempDir private Path folder;
  private SchemaModel live = Schemas.parse(Snowflake.DIALECT, LIVE);
  private FakeWarehouse warehouse = new FakeWarehouse(live);

  /** The statements of each session that a script opened. */
  private final List<List<String>> sessions = new ArrayList<>();

  static List<Dialect> dialects() {
    return List.of(Snowflake.DIALECT, Databricks.DIALECT);
  }

  private void startWith(Dialect dialect, String sql) {
    live = Schemas.parse(dialect, sql);
    warehouse = new FakeWarehouse(live);
  }

  private SavedPlan plan(String... scripts) throws IOException {
    return planFor(live.platform().name() + ":test", DEFAULTS, scripts);
  }

  /** The plan as it opens from its file. */
  private SavedPlan planFor(String target, ReadOptions options, String... scripts)
      throws IOException {
    List<Path> files = new ArrayList<>();
    for (String script : scripts) {
      files.add(Files.writeString(folder.resolve(files.size() + ".sql"), script));
    }
    SavedPlan.of(Schemas.check(files, live, options).classify(ANYTHING), target)
        .rollbackPolicy(Policy.allowAll())
        .build()
        .write(folder.resolve("plan.json"));
    return SavedPlan.read(folder.resolve("plan.json"));
  }

  /** A target that can open more sessions, each through this client. */
  private Target withSessions(Target client) {
    return withSessions(client, new ArrayList<>());
  }

  private Target withSessions(Target client, List<String> sent) {
    return new Target() {
      @Override
      public Dialect dialect() {
        return client.dialect();
      }

      @Override
      public String identity() throws SQLException {
        return client.identity();
      }

      @Override
      public SchemaModel read(Scope scope) throws SQLException {
        return client.read(scope);
      }

      @Override
      public Optional<String> execute(String sql) throws SQLException {
        sent.add(sql);
        return client.execute(sql);
      }

      @Override
      public List<List<String>> query(String sql) throws SQLException {
        return client.query(sql);
      }

      @Override
      public Optional<Supplier<Target>> sessions() {
        return Optional.of(
            () -> {
              sessions.add(new ArrayList<>());
              return withSessions(client, Iterables.getLast(sessions));
            });
      }
    };
  }

  private Target target() {
    return withSessions(warehouse.connect());
  }

  /** Deploys until the client dies just before, or just after, the statement that starts so. */
  private void dieAt(SavedPlan plan, String start, boolean after) {
    assertThatThrownBy(
            () ->
                deploy(
                    withSessions(warehouse.dyingAt(sql -> sql.startsWith(start), 1, after)), plan))
        .isInstanceOf(FakeWarehouse.Death.class);
    warehouse.outliveLeases();
  }

  private static DeployOptions answering(int step, Outcome outcome) {
    return DeployOptions.DEFAULT.withOutcome(step, outcome);
  }

  private List<String> ran(String start) {
    return warehouse.ran().stream().filter(sql -> sql.startsWith(start)).toList();
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void aDeathAtAnyStepIsResumedAndAsksOnlyWhereNothingShowsTheOutcome(Dialect dialect)
      throws Exception {
    startWith(dialect, LIVE);
    SavedPlan plan = plan(MIGRATION);
    assertThat(plan.steps().stream().skip(2).map(SavedStep::sql))
        .containsExactly(MIGRATION.strip().split(";\n", -1));
    deploy(target(), plan);
    SchemaModel wanted = warehouse.model();
    assertThat(wanted.find(ObjectKey.relation(dialect.parseName("d.x.log")))).isPresent();

    for (int step = 3; step <= plan.steps().size(); step++) {
      for (boolean after : List.of(false, true)) {
        startWith(dialect, LIVE);
        String sql = plan.steps().get(step - 1).sql();
        dieAt(plan, sql, after);
        DeployOptions options = DeployOptions.DEFAULT;
        if (sql.startsWith("INSERT") || sql.startsWith("CALL")) {
          assertThat(assertRefused(Reason.IN_DOUBT, () -> deploy(target(), plan)))
              .contains(sql, "--ran " + step, "--not-run " + step);
          options = answering(step, after ? Outcome.RAN : Outcome.NOT_RUN);
        }

        assertThat(deploy(target(), plan, options).status()).isEqualTo(Status.APPLIED);
        assertThat(Schemas.compare(wanted, warehouse.model()).changes()).isEmpty();
        assertThat(ran("INSERT")).hasSize(1);
        assertThat(ran("CALL")).hasSize(1);
        assertThat(Deployer.on(target()).audit(plan.recordsIn()).entries())
            .filteredOn(entry -> entry.type().equals("ANSWER"))
            .hasSameSizeAs(options.outcomes().values());
        assertThat(deploy(target(), plan).status()).isEqualTo(Status.NOTHING_TO_DO);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void aSnapshotResumesAndRollsBackFromAnyStep(Dialect dialect) throws Exception {
    startWith(dialect, LIVE);
    for (int step = 1; step <= 10; step++) {
      Path file = new Release(dialect, LIVE, "").snapshot(folder.resolve("at" + step));
      int at = step;
      Target target = Target.snapshot(dialect, file);
      SavedPlan plan = planFor(target.identity(), DEFAULTS, MIGRATION);
      assertThatThrownBy(
              () ->
                  deploy(
                      target,
                      plan,
                      Release.at(
                          at,
                          false,
                          () -> {
                            throw new FakeWarehouse.Death();
                          })))
          .isInstanceOf(FakeWarehouse.Death.class);
      if (step % 2 == 0) {
        assertThat(deploy(target, plan).warnings())
            .singleElement()
            .asString()
            .contains("step 9 is an accepted gap");
        assertAt(
            Schemas.check(folder.resolve("0.sql"), live, DEFAULTS).result(ANYTHING),
            Schemas.read(dialect, file));
      }
      assertThat(rollBack(target, plan).status()).isEqualTo(Status.ROLLED_BACK);
      assertAt(live, Schemas.read(dialect, file));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      true  | UPDATE t SET n = id + 1 WHERE n IN (1, 2)
      true  | UPDATE t SET n = COALESCE(n, 0)
      true  | DELETE FROM t WHERE id < 0
      true  | TRUNCATE TABLE t
      true  | INSERT OVERWRITE INTO t SELECT id, n FROM u
      true  | CREATE TABLE c AS SELECT id FROM t
      true  | CREATE OR REPLACE TABLE t (id INT, n INT)
      true  | GRANT SELECT ON TABLE t TO ROLE r
      false | UPDATE t SET n = n + 1
      false | UPDATE t SET n = id, id = 0
      false | UPDATE t SET n = HASH(*)
      false | UPDATE t SET n = (SELECT MAX(id) FROM t)
      false | DELETE FROM t WHERE RANDOM() > 0
      false | DELETE FROM t WHERE id = (SELECT MAX(id) FROM t)
      false | INSERT INTO t VALUES (1, 2)
      false | INSERT OVERWRITE INTO t SELECT id, n + 1 FROM t
      false | MERGE INTO t USING u ON t.id = u.id WHEN MATCHED THEN UPDATE SET n = t.n + u.n
      false | COPY INTO t FROM @d.s.files
      false | ALTER TABLE t SWAP WITH u
      false | CREATE OR REPLACE TABLE t CLONE u
      """)
  void aStatementInDoubtResumesByItselfOnlyIfThatIsSafe(boolean safe, String sql) throws Exception {
    SavedPlan plan = plan(sql);
    dieAt(plan, sql, true);

    if (!safe) {
      assertRefused(Reason.IN_DOUBT, () -> deploy(target(), plan));
      assertRefused(Reason.IN_DOUBT, () -> deploy(target(), plan, answering(2, Outcome.RAN)));
    }
    Receipt receipt = deploy(target(), plan, answering(3, Outcome.RAN));
    assertThat(receipt.status()).isEqualTo(Status.APPLIED);
    assertThat(receipt.warnings()).hasSize(safe ? 1 : 0);
  }

  @Test
  void aResumeRestoresTheSessionAndKeepsTheRecordsOutOfIt() throws Exception {
    SavedPlan plan =
        plan(
            """
        USE ROLE loader; SET n = 5; SET unused = (SELECT MAX(id) FROM t);
        CREATE TEMPORARY TABLE spent (id INT); INSERT INTO t SELECT id, 1 FROM spent;
        CREATE SCHEMA x; CREATE TEMPORARY TABLE ids AS SELECT id FROM s.t;
        CREATE TABLE made AS SELECT $n AS n FROM ids; DROP TABLE s.spent""");
    assertRefused(Reason.NO_SESSION, () -> deploy(warehouse.connect(), plan));
    dieAt(plan, "CREATE TABLE made", false);
    deploy(target(), plan);

    assertThat(Iterables.getLast(sessions))
        .containsExactly(
            "USE DATABASE \"D\"",
            "USE SCHEMA \"S\"",
            "USE ROLE loader",
            "SET n = 5",
            "USE DATABASE \"D\"",
            "USE SCHEMA \"X\"",
            "CREATE TEMPORARY TABLE ids AS SELECT id FROM s.t",
            "CREATE TABLE made AS SELECT $n AS n FROM ids");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TEMPORARY TABLE keep AS SELECT * FROM t; TRUNCATE TABLE t; INSERT INTO t SELECT * FROM keep",
        "SET top = (SELECT MAX(id) FROM t); TRUNCATE TABLE t; INSERT INTO t VALUES ($top, 0)"
      })
  void whatASessionTookFromRowsThatHaveChangedIsNotTakenAgain(String script) throws Exception {
    SavedPlan plan = plan(script);
    dieAt(plan, "INSERT INTO t", false);
    assertThat(
            assertRefused(
                Reason.NO_SESSION, () -> deploy(target(), plan, answering(5, Outcome.NOT_RUN))))
        .contains("step 3");
    assertThat(deploy(target(), plan, answering(5, Outcome.RAN)).status())
        .isEqualTo(Status.APPLIED);

    warehouse = new FakeWarehouse(live);
    DeployOptions late = DeployOptions.DEFAULT.withCancellation(() -> !ran("TRUNCATE").isEmpty());
    assertThat(deploy(target(), plan, late).status()).isEqualTo(Status.APPLIED);
  }

  @Test
  void aTransactionIsOneUnitWithNoJournalEntryInside() throws Exception {
    SavedPlan plan =
        plan("BEGIN; INSERT INTO t VALUES (1, 1); DELETE FROM u; COMMIT; CREATE TABLE c (id INT)");
    List<String> sent = new ArrayList<>();
    Target failing =
        warehouse.connect(
            (sql, after) -> {
              if (!after && sent.add(sql) && sql.startsWith("DELETE")) {
                throw new SQLException("locked");
              }
            });
    assertThat(failure(() -> deploy(failing, plan)).detail()).contains("step 5", "locked");
    assertThat(sent)
        .containsSequence("BEGIN", "INSERT INTO t VALUES (1, 1)", "DELETE FROM u", "ROLLBACK");

    dieAt(plan, "COMMIT", true);
    assertThat(assertRefused(Reason.IN_DOUBT, () -> deploy(target(), plan)))
        .contains("steps 3 to 6");
    assertThat(deploy(target(), plan, answering(3, Outcome.RAN)).ran())
        .containsExactly("CREATE TABLE c (id INT)");
  }

  @Test
  void eachFileHasASessionOfItsOwn() throws Exception {
    deploy(target(), plan("USE ROLE r; CREATE SCHEMA x", "CREATE TABLE c (id INT)"));

    assertThat(sessions)
        .hasSize(2)
        .last()
        .isEqualTo(List.of("USE DATABASE \"D\"", "USE SCHEMA \"S\"", "CREATE TABLE c (id INT)"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      never ended           | BEGIN; INSERT INTO d.s.t VALUES (1, 1)
      may end the transaction | BEGIN; CREATE TABLE d.s.c (id INT); COMMIT
      AUTOCOMMIT            | ALTER SESSION SET AUTOCOMMIT = FALSE
      LAST_QUERY_ID         | SHOW TABLES; SET n = (SELECT COUNT(*) FROM TABLE(RESULT_SCAN(LAST_QUERY_ID())))
      T is not qualified    | CREATE TABLE t (id INT)
      U is not qualified    | INSERT INTO d.s.t SELECT id, n FROM u
      T is not qualified    | GRANT SELECT ON TABLE t TO ROLE r
      own records           | INSERT INTO d.driftgate.driftgate_audit SELECT 1, 2, 3
      """)
  void whatCannotBeDeployedSafelyIsRefusedAtPlan(String cause, String script) {
    assertThatThrownBy(() -> planFor("snowflake:test", ReadOptions.NONE, script))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "ALTER TABLE d.s.t ADD x INT, true",
    "ALTER TABLE d.s.u ADD x INT, true",
    "CREATE STREAM d.s.news ON TABLE d.s.t, true",
    "CREATE OR REPLACE PROCEDURE d.s.tidy() RETURNS INT LANGUAGE SQL AS $$ RETURN 2 $$, true",
    "ALTER TABLE d.s.other ADD x INT, false"
  })
  void aPlanIsStaleOnceWhatItWritesReadsOrCallsHasChanged(String change, boolean stale)
      throws Exception {
    startWith(
        Snowflake.DIALECT,
        LIVE + "CREATE PROCEDURE d.s.tidy() RETURNS INT LANGUAGE SQL AS $$ RETURN 1 $$");
    SavedPlan plan =
        plan("ALTER SESSION SET AUTOCOMMIT = TRUE; INSERT INTO t SELECT id, n FROM u; CALL tidy()");
    warehouse.alter(change);

    if (stale) {
      assertRefused(Reason.STALE, () -> deploy(target(), plan));
    } else {
      assertThat(deploy(target(), plan).status()).isEqualTo(Status.APPLIED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"CALL tidy()", "SELECT 1"})
  void onlyAnAcceptedGapExcusesADifferenceInTheReadBack(String last) throws Exception {
    SavedPlan plan = plan("CREATE TABLE c (id INT);" + last);
    Target altering =
        warehouse.connect(
            (sql, after) -> {
              if (after && sql.equals(last)) {
                warehouse.alter("ALTER TABLE d.s.c ADD extra INT");
              }
            });

    assertThat(
            last.startsWith("CALL")
                ? deploy(altering, plan).warnings().get(1)
                : failure(() -> deploy(altering, plan)).detail())
        .contains("D.S.C differs");
  }

  @Test
  void aRollbackSaysWhichRowsItLeavesAndTheyAreNotWrittenTwice() throws Exception {
    SavedPlan plan =
        plan("ALTER TABLE t ADD m INT; UPDATE t SET m = n; INSERT INTO u VALUES (1, 1)");
    assertThat(plan.rollback().findings())
        .filteredOn(line -> line.startsWith("not-restored"))
        .singleElement()
        .asString()
        .contains("D.S.U");
    deploy(target(), plan);

    assertThat(rollBack(target(), plan).warnings()).singleElement().asString().contains("D.S.U");
    assertAt(live, warehouse.model());
    assertThat(assertRefused(Reason.IN_DOUBT, () -> deploy(target(), plan)))
        .endsWith("--not-run 5");
    assertThat(deploy(target(), plan, answering(5, Outcome.NOT_RUN)).status())
        .isEqualTo(Status.APPLIED);
  }

  @Test
  void aFailedWriteDoesNotHoldUpAutoRollback() throws Exception {
    SavedPlan plan = plan("ALTER TABLE t ADD m INT; INSERT INTO u VALUES (1, 1)");
    Target failing =
        warehouse.connect(
            (sql, after) -> {
              if (sql.startsWith("INSERT INTO u")) {
                throw new SQLException("timed out");
              }
            });

    Receipt receipt =
        failure(() -> deploy(failing, plan, DeployOptions.DEFAULT.withAutoRollback()));
    assertThat(receipt.status()).isEqualTo(Status.ROLLED_BACK);
    assertThat(receipt.warnings())
        .containsExactly("step 4 was in doubt, and if it ran, it is not undone");
    assertAt(live, warehouse.model());
  }

  @Test
  void eachLiteralSecretBecomesAPlaceholderOfItsOwn() throws Exception {
    String secret = "CREATE SECRET %s TYPE = PASSWORD USERNAME = 'me' PASSWORD = '%s';";
    SavedPlan plan = plan(secret.formatted("a", "hunter2") + secret.formatted("b", "hunter3"));
    assertThat(plan.toJson()).doesNotContain("hunter");

    deploy(
        target(),
        plan,
        DeployOptions.DEFAULT.withSecrets(
            Map.of("LINE_1_PASSWORD", "one", "LINE_1_2_PASSWORD", "two")::get));
    assertThat(ran("CREATE SECRET"))
        .satisfiesExactly(
            sql -> assertThat(sql).endsWith("'one'"), sql -> assertThat(sql).endsWith("'two'"));
  }

  @Test
  void lineEndsAndAFinalSemicolonDoNotChangeTheDigest() throws IOException {
    assertThat(plan("\uFEFFCREATE TABLE c (\r\n id INT);\r\n").digest())
        .isEqualTo(plan("CREATE TABLE c (\n id INT)").digest());
  }
}
