package dev.driftgate.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Schemas;
import dev.driftgate.deploy.RehearsalReport.Status;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.snowflake.Snowflake;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rehearsal of a hand-written script. */
class ScriptRehearsalTest {

  private static final SchemaModel LIVE =
      Schemas.parse(
          Snowflake.DIALECT,
          """
          CREATE SCHEMA d.s; CREATE TABLE d.s.t (id INT, n INT); CREATE TABLE d.s.u (id INT, n INT);
          CREATE STREAM d.s.news ON TABLE d.s.u; CREATE SEQUENCE d.s.q;
          CREATE TABLE d.s.numbered (id INT DEFAULT d.s.q.NEXTVAL, n INT)""");

  private final CountingTarget target = new CountingTarget(LIVE);

  private RehearsalReport rehearse(String script) throws SQLException {
    Policy policy = Policy.allowAll().acceptGap("CALL*", "reviewed");
    SavedPlan plan = target.plan(Schemas.check("USE SCHEMA d.s;" + script, LIVE).classify(policy));
    return Deployer.on(target).rehearse(Rehearsal.of(plan));
  }

  /** What was sent, with {@code #} for the isolated schema. */
  private List<String> sent() {
    return target.sent.stream()
        .map(sql -> sql.replace("\"", "").replaceAll("D.DRIFTGATE_REHEARSAL_\\w+", "#"))
        .toList();
  }

  @Test
  void eachWriteGoesToACloneAndNothingElseIsSent() throws SQLException {
    RehearsalReport report =
        rehearse(
            """
        USE ROLE loader; GRANT SELECT ON TABLE t TO ROLE r;
        ALTER TABLE t ADD COLUMN m INT;
        BEGIN; INSERT INTO t (id) SELECT id FROM u; UPDATE d.s.t SET m = u.n FROM u WHERE d.s.t.id = u.id; COMMIT;
        MERGE INTO t USING u ON t.id = u.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (u.id);
        DELETE FROM t WHERE id IN (SELECT id FROM t); DROP TABLE IF EXISTS never; TRUNCATE TABLE t""");

    assertThat(report.meetsRequirement()).as(report.text()).isTrue();
    assertThat(sent())
        .containsExactly(
            "SELECT CURRENT_DATABASE(), CURRENT_SCHEMA()",
            "CREATE SCHEMA #",
            "CREATE TABLE #.T CLONE D.S.T",
            "ALTER TABLE #.T ADD COLUMN m INT",
            "INSERT INTO #.T (id) SELECT id FROM D.S.U",
            "UPDATE #.T SET m = u.n FROM D.S.U WHERE #.T.id = u.id",
            "MERGE INTO #.T USING D.S.U ON t.id = u.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (u.id)",
            "DELETE FROM #.T WHERE id IN (SELECT id FROM #.T)",
            "TRUNCATE TABLE #.T",
            "DROP SCHEMA IF EXISTS # CASCADE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CALL tidy()",
        "COPY INTO t FROM @files",
        "INSERT INTO t SELECT id, n FROM news",
        "MERGE INTO t USING news ON t.id = news.id WHEN MATCHED THEN DELETE",
        "DELETE FROM t USING u, news WHERE t.id = news.id",
        "UPDATE t SET n = (SELECT MAX(n) FROM news)",
        "UPDATE t SET n = d.s.f(n)",
        "INSERT ALL INTO t INTO u SELECT 1, 2",
        "INSERT INTO numbered (n) VALUES (1)",
        "CREATE TABLE twin LIKE numbered; INSERT INTO twin (n) VALUES (1)",
        "SET v = 'u'; DELETE FROM IDENTIFIER($v)",
        "CREATE TEMPORARY TABLE ids (id INT); DELETE FROM t WHERE id IN (SELECT id FROM ids)"
      })
  void aStatementThatIsNotProvedConfinedIsNotSent(String script) throws SQLException {
    RehearsalReport report = rehearse(script + "; TRUNCATE TABLE t");

    assertThat(report.status()).as(report.text()).isEqualTo(Status.INCOMPLETE);
    assertThat(sent())
        .allMatch(
            sql ->
                sql.matches("SELECT CURRENT.*|(CREATE (SCHEMA|TABLE)|DROP SCHEMA IF EXISTS) #.*"));
  }
}
