package dev.driftgate.cli.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Comparison;
import dev.driftgate.Inspection;
import dev.driftgate.Lint;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.cli.Cli;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.live.Progress;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.safety.Verdict;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LintTest {
  private static final String TABLE = "CREATE TABLE t (id INT, fax VARCHAR);\n";

  @TempDir Path folder;

  private Lint lint(String manifest, String sql) throws IOException {
    TestFiles.write(
        folder, "driftgate.yml", "dialect: snowflake\ndatabase: d\nschema: s\n" + manifest);
    TestFiles.write(folder, "sql/a.sql", TABLE + sql);
    return Lint.of(Snowflake.DIALECT, folder, ReadOptions.NONE.withVariable("given", "hunter2"));
  }

  private static List<String> shown(Inspection inspection) {
    return inspection.findings().stream()
        .map(finding -> finding.code() + " " + finding.subject() + ":" + finding.location().line())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 | GRANT SELECT ON TABLE t TO ROLE r; GRANT OWNERSHIP ON TABLE t TO ROLE o",
        "0 | CREATE STREAM changes ON TABLE t",
        "1 | CREATE STREAM changes ON VIEW t",
        "1 | GRANT USAGE ON TABLE t TO ROLE r",
        "1 | GRANT OWNERSHIP ON TABLE t TO USER u",
        "1 | CREATE TABLE u (a INT, FOREIGN KEY (a) REFERENCES t (missing))"
      })
  void aPlainTableIsRefusedAsInAComparison(int count, String sql) throws IOException {
    Lint lint = lint("", sql);
    Comparison creation = Schemas.compare(lint.project(), Schemas.parse(Snowflake.DIALECT, ""));

    assertThat(lint.check(Policy.strict()).findings())
        .hasSize(count)
        .hasSameSizeAs(
            creation.classify(Policy.strict()).findings().stream()
                .filter(Finding::isRefusal)
                .toList())
        .isEqualTo(lint.check(Policy.strict(), Schemas.parse(Snowflake.DIALECT, "")).findings());
  }

  @Test
  void aFileThatNeverEndsItsStringIsAGapAndIsStillSearchedForSecrets() throws IOException {
    TestFiles.write(folder, "sql/open.sql", "-- password = 'x7Lm2Kq9Rt4w'\nSELECT 'open");

    Inspection inspection = lint("ignore_errors: [sql/open.sql]", "").check(Policy.strict());

    assertThat(inspection.gaps()).hasSize(1);
    assertThat(inspection.findings()).extracting(Finding::code).containsExactly("secret-in-file");
  }

  @Test
  void aTableThatThePlannerMakesAcceptableIsNotRefused() throws IOException {
    TestFiles.write(folder, "t.sql", "CREATE TABLE c.s.t (`needs column mapping` INT)");

    assertThat(
            Lint.of(Databricks.DIALECT, folder, ReadOptions.NONE).check(Policy.strict()).findings())
        .isEmpty();
  }

  @Test
  void withAnExecutorAnAddedRuleAndTheListenerStayOnTheCallingThread() throws IOException {
    TestFiles.write(folder, "a.sql", TABLE);
    TestFiles.write(folder, "b.sql", "-- password = 'x7Lm2Kq9Rt4w'");
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    List<Progress> steps = new CopyOnWriteArrayList<>();
    SafetyRule own =
        SafetyRule.named("own")
            .whenChange(
                change -> {
                  threads.add(Thread.currentThread());
                  return true;
                });
    ReadOptions options =
        ReadOptions.NONE
            .withExecutor(task -> new Thread(task).start())
            .withListener(
                step -> {
                  threads.add(Thread.currentThread());
                  steps.add(step);
                });

    Inspection found =
        Lint.of(Snowflake.DIALECT, folder, options).check(Policy.strict().withRule(own));

    assertThat(found.findings()).extracting(Finding::code).containsOnly("own", "secret-in-file");
    assertThat(threads).containsExactly(Thread.currentThread());
    assertThat(steps)
        .containsOnlyOnce(
            new Progress("files opened", 2, 2, 0), new Progress("files linted", 2, 2, 0));
  }

  private List<String> found(String manifest, String sql) throws IOException {
    return shown(lint(manifest, sql).check(Policy.strict()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "CREATE VIEW v AS SELECT * FROM gone | dangling-reference D.S.V:2",
        "CREATE TABLE u (a INT REFERENCES gone (id)) | dangling-reference D.S.U:2",
        "CREATE TABLE u (a INT WITH MASKING POLICY gone) | dangling-reference D.S.U:2",
        "CREATE VIEW v AS SELECT fx FROM t | missing-column D.S.V:2",
        "CREATE TASK k AFTER gone AS SELECT 1 | dangling-reference D.S.K:2",
        "CREATE TEMP TABLE x (a INT); CREATE TABLE u (a INT REFERENCES gone (id)) | dangling-reference D.S.U:2",
        "CREATE TABLE u AS SELECT * FROM gone | dangling-reference D.S.U:2",
        "CREATE TABLE u (a INT DEFAULT gone.NEXTVAL) | dangling-reference D.S.U:2",
        "CREATE TABLE u (a INT REFERENCES t (gone)) | dangling-reference D.S.U:2",
        "CREATE VIEW v AS SELECT * FROM v | dependency-cycle D.S.V:2",
        "CREATE TASK k AS CALL gone() | dangling-reference D.S.K:2",
        "CREATE VIEW v AS SELECT d.s.gone(id) a FROM t | dangling-reference D.S.V:2",
        "-- CREATE USER u PASSWORD = 'hunter2' | secret-in-file \"sql/a.sql\":2",
        "{% set db_password = 'hunter2' %} | secret-in-file \"sql/a.sql\":2",
        "CREATE PROCEDURE p() RETURNS INT AS $$ COPY INTO t FROM 's3://b' CREDENTIALS = (AWS_KEY_ID = 'a' AWS_SECRET_KEY = 'hunter2') $$ | secret-in-file \"sql/a.sql\":2",
        "CREATE PROCEDURE p() RETURNS INT AS 'ALTER USER u SET PASSWORD = ''hunter2'' ' | secret-in-file \"sql/a.sql\":2",
        "CREATE PROCEDURE p() RETURNS INT AS $$ ALTER USER u SET PASSWORD = 'a hunter2' $$ | secret-in-file \"sql/a.sql\":2",
        "CREATE STREAM m ON TABLE gone | dangling-reference D.S.M:2",
        "CREATE VIEW a AS SELECT * FROM b; CREATE VIEW b AS SELECT * FROM a | dependency-cycle D.S.B:2",
        "CREATE TASK a AFTER b AS SELECT 1; CREATE TASK b AFTER a AS SELECT 1 | dependency-cycle D.S.B:2",
        "CREATE SECRET k TYPE = GENERIC_STRING SECRET_STRING = 'hunter2' | secret-in-file \"sql/a.sql\":2",
        "CREATE STAGE f URL = 's3://me:hunter2@lake' | secret-in-file \"sql/a.sql\":2",
        "SET x = 'hunter2'; CREATE SECRET k TYPE = GENERIC_STRING SECRET_STRING = $x | secret-in-file \"sql/a.sql\":2",
        "COPY INTO t FROM 's3://b' CREDENTIALS = (AWS_SECRET_KEY = 'hunter2') | secret-in-file \"sql/a.sql\":2"
      })
  void aFaultBlocksAndNamesItsLine(String sql, String finding) throws IOException {
    assertThat(found("", sql)).containsExactly(finding);
    for (String format : List.of("text", "json", "markdown", "sarif")) {
      Cli run = Cli.run("lint", folder, "--format", format);
      assertThat(run.code()).isEqualTo(1);
      assertThat(run.out())
          .contains(finding.substring(0, finding.indexOf(' ')))
          .doesNotContain("hunter2", "Closed gates");
      assertThat(run.out().contains("lint.waivers")).isEqualTo(!format.equals("json"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW v AS WITH c AS (SELECT id FROM t) SELECT * FROM c JOIN other.s.x JOIN d.raw.y",
        "CREATE VIEW v AS SELECT * FROM tmp_excluded",
        "CREATE VIEW v AS SELECT 1 a FROM dual",
        "CREATE RECURSIVE VIEW v (a) AS SELECT 1 UNION ALL SELECT a + 1 FROM v WHERE a < 3",
        "CREATE VIEW v AS WITH v AS (SELECT 1 a) SELECT * FROM v",
        "CREATE SEQUENCE q; CREATE TABLE u (a INT DEFAULT q.NEXTVAL REFERENCES t (ID), b DATE DEFAULT CURRENT_DATE())",
        "CREATE TASK k AS CALL SYSTEM$WAIT(1); CREATE VIEW v AS SELECT snowflake.cortex.sentiment(UPPER(fax)) a FROM t",
        "-- PASSWORD = '<yours>', PASSWORD = '****', next_token = 'first'",
        "CREATE PROCEDURE p(x TEXT) RETURNS INT AS $$ EXECUTE IMMEDIATE 'ALTER USER u SET PASSWORD='''||x||'''' $$",
        "CREATE OR REPLACE TEMP TABLE s.x AS SELECT 1 a; CREATE TABLE u AS SELECT * FROM x",
        "-- @depends-on external:dbt\nCREATE VIEW v AS SELECT * FROM built",
        "CREATE DATA METRIC FUNCTION m(given TABLE(a INT)) RETURNS NUMBER AS $$SELECT COUNT(*) FROM given$$",
        "CREATE STAGE f DIRECTORY = (ENABLE = TRUE); CREATE STREAM m ON STAGE f",
        "CREATE TASK k AS BEGIN CREATE TEMP TABLE x (a INT); INSERT INTO x SELECT 1; END",
        "CREATE TABLE a (x INT PRIMARY KEY REFERENCES b (x)); CREATE TABLE b (x INT PRIMARY KEY REFERENCES a (x))",
        "CREATE SECRET k TYPE = PASSWORD USERNAME = 'u' PASSWORD = '${secret:K}'",
        "CREATE SECRET k TYPE = PASSWORD USERNAME = 'u' PASSWORD = '{{ given }}'",
        "CREATE PROCEDURE p() RETURNS INT AS $$ ALTER USER u SET PASSWORD = '{{ given }}'; ALTER USER v SET PASSWORD = '${secret:V}' $$",
        "CREATE TABLE u (password VARCHAR COMMENT 'hashed'); CREATE VIEW v AS SELECT 1 a FROM u WHERE password = 'x'",
        "-- @renamed-from old\nCREATE TABLE u (a INT -- @renamed-from b\n)"
      })
  void whatIsInOrderHasNoFinding(String sql) throws IOException {
    assertThat(found("scope: {exclusions: ['*.TMP_*']}", sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE MATERIALIZED VIEW m TRIGGER ON UPDATE AT MOST EVERY INTERVAL 1 HOUR AS SELECT id FROM t",
        "ALTER TABLE t SET TAGS ('secret' = 'restricted')",
        "CREATE FUNCTION f(x STRING) RETURNS STRING LANGUAGE PYTHON AS $$\ntoken = x1y2z3abc4\n$$",
        "CREATE VIEW c.gold.t AS SELECT id FROM t"
      })
  void whatIsInOrderOnDatabricksHasNoFinding(String sql) throws IOException {
    TestFiles.write(folder, "a.sql", "USE CATALOG c; USE SCHEMA s; CREATE TABLE t (id INT);" + sql);

    assertThat(Cli.run("lint", folder, "--dialect", "databricks").out())
        .isEqualTo("PASS: no findings\n");
  }

  @Test
  void aGrantOnNothingDangles() throws IOException {
    assertThat(found("", "GRANT SELECT ON TABLE gone TO ROLE r"))
        .singleElement()
        .asString()
        .startsWith("dangling-reference D.S.GONE");
  }

  @Test
  void aSecretInTheManifestIsFound() throws IOException {
    assertThat(found("variables:\n  size: small\n  db_password: hunter2", ""))
        .containsExactly("secret-in-file \"driftgate.yml\":6");
  }

  @Test
  void aHintThatCannotApplyIsStaleAndDoesNotBlock() throws IOException {
    Inspection inspection =
        lint(
                "",
                "-- @renamed-from t\nCREATE TABLE u (\na INT, -- @renamed-from b\nb INT,\nc INT, -- @renamed-from x\nd INT -- @renamed-from x\n)")
            .check(Policy.strict());

    assertThat(shown(inspection))
        .containsExactly(
            "stale-hint D.S.U:3",
            "stale-hint D.S.U.A:4",
            "stale-hint D.S.U.C:6",
            "stale-hint D.S.U.D:7");
    assertThat(inspection.verdict()).isEqualTo(Verdict.PASS);
  }

  @Test
  void aWaiverThatNoWarehouseCanNeedIsUnused() throws IOException {
    String manifest =
        """
        gates: [drop-object]
        waivers:
          - {gate: drop-column, pattern: d.s.t.gone, reason: may be live}
          - {gate: drop-column, pattern: d.s.t.gone, reason: repeats}
          - {gate: drop-column, pattern: d.s.t.fax, reason: still declared}
          - {gate: drop-object, pattern: '*', reason: open}
          - {gate: table-rebuild, pattern: d.s.typo, reason: no table}
          - {gate: narrowing-types, pattern: '*.fax', reason: may be needed}
        """;

    assertThat(lint(manifest, "").check(Policy.strict()).findings())
        .allMatch(finding -> finding.code().equals("unused-waiver"))
        .map(finding -> finding.location().line())
        .containsExactlyInAnyOrder(7, 8, 9, 10);
  }

  @Test
  void aLiveSideShowsWhichHintsAndWaiversAreSpent() throws IOException {
    Lint lint =
        lint(
            "waivers:\n  - {gate: drop-column, pattern: d.s.t.gone, reason: r}\n  - {gate: drop-column, pattern: d.s.t.old, reason: r}",
            "CREATE TABLE u (\na INT, -- @renamed-from x\nb INT -- @renamed-from y\n)");
    String live =
        "CREATE TABLE d.s.t (id INT, fax VARCHAR, old INT); CREATE TABLE d.s.u (a INT, y INT)";

    assertThat(shown(lint.check(Policy.strict(), Schemas.parse(Snowflake.DIALECT, live))))
        .containsExactlyInAnyOrder(
            "stale-hint D.S.U.A:3", "unused-waiver \"drop-column:d.s.t.gone\":5");
  }

  @Test
  void namesFollowTheManifestUnlessWaivedAndOpenGatesChangeNothing() throws IOException {
    String manifest = "gates: [all]\nlint:\n  naming: {view: 'v_.*', column: '[a-z]+'}\n";
    String sql =
        "CREATE VIEW v_ok AS SELECT id FROM t; CREATE VIEW bad AS SELECT id AS \"a b\" FROM t";

    assertThat(found(manifest, sql)).containsExactly("naming D.S.BAD:2", "naming D.S.BAD.a b:2");
    assertThat(Cli.run("lint", folder).code()).isEqualTo(1);
    assertThat(
            lint(manifest + "  waivers: [{rule: naming, pattern: d.s.bad, reason: old}]", sql)
                .check(Policy.strict())
                .verdict())
        .isEqualTo(Verdict.PASS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "naming: {table: '('}",
        "naming: {tabel: x}",
        "waivers: [{rule: x, pattern: y, reason: z}]",
        "other: 1"
      })
  void aBadSettingIsAnErrorWithItsLine(String setting) throws IOException {
    TestFiles.write(folder, "driftgate.yml", "dialect: snowflake\nlint:\n  " + setting);
    TestFiles.write(folder, "a.sql", TABLE);

    Cli run = Cli.run("lint", folder);

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("driftgate.yml:3:");
  }

  @Test
  void aUsersRuleSeesEveryObjectAndAGapIsIncomplete() throws IOException {
    SafetyRule keyless =
        SafetyRule.named("keyless").whenChange(change -> change.object().constraints().isEmpty());

    Inspection inspection = lint("", "CALL p()").check(Policy.strict().withRule(keyless));

    assertThat(shown(inspection)).containsExactly("keyless D.S.T:1");
    assertThat(inspection.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(
            lint("accepted_gaps: [{pattern: call p, reason: known}]", "CALL p()")
                .check(Policy.strict())
                .verdict())
        .isEqualTo(Verdict.PASS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"snowflake", "databricks"})
  void theExamplesAreClean(String platform) {
    assertThat(Cli.run("lint", Path.of("..", "examples", platform, "project")).out())
        .isEqualTo("PASS: no findings\n");
  }
}
