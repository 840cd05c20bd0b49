package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.ReadOptions;
import dev.driftgate.Review;
import dev.driftgate.Revisions;
import dev.driftgate.Schemas;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.snowflake.Snowflake;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A change to when, where or for which target unchanged SQL runs is reviewed too. */
class RunConditionsTest {

  private static final String TABLE = "CREATE TABLE d.s.t (a INT, b INT);";

  @TempDir Path root;

  /** Reviews files, given as names and texts, in which {@code @@} changes. */
  private Review review(String before, String after, String... files) {
    ProjectFolder base = new ProjectFolder(root.resolve("base"));
    ProjectFolder project = new ProjectFolder(root.resolve("pr"));
    for (int i = 0; i < files.length; i += 2) {
      base.with(files[i], files[i + 1].replace("@@", before == null ? "" : before));
      project.with(files[i], files[i + 1].replace("@@", after == null ? "" : after));
    }
    Revisions both =
        Revisions.read(Snowflake.DIALECT, project.path(), base.path(), ReadOptions.NONE);
    return Schemas.compare(both.project(), both.base()).classify(Policy.strict());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | runAlways:true | TRUNCATE TABLE d.s.t | BLOCKED
          | runOnChange:true | TRUNCATE TABLE d.s.t | BLOCKED
          runOnChange:true | runAlways:true | TRUNCATE TABLE d.s.t | BLOCKED
          context:test | | DELETE FROM d.s.t | BLOCKED
          context:test | context:test,prod | ALTER TABLE d.s.t DROP COLUMN b | BLOCKED
          labels:old | labels:new | DROP TABLE d.s.t | BLOCKED
          dbms:h2 | dbms:h2,snowflake | DELETE FROM d.s.t | BLOCKED
          runAlways:true | | TRUNCATE TABLE d.s.t | PASS
          | context:test labels:a | DELETE FROM d.s.t | PASS
          context:test,prod | contextFilter:TEST | DELETE FROM d.s.t | PASS
          context:test | | CREATE TABLE d.s.u (a INT) | PASS
          context:test | | ALTER TABLE d.s.t ADD COLUMN c INT | PASS
          | runOnChange:true | CREATE OR REPLACE VIEW d.s.v AS SELECT a FROM d.s.t | PASS
          """)
  void aChangesetThatMayNowRunIsJudged(String before, String after, String sql, Verdict verdict) {
    String log =
        "--liquibase formatted sql\n--changeset a:1\n" + TABLE + "\n--changeset a:2 @@\n" + sql;
    assertThat(review(before, after, "log.sql", log).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          context='prod'/> | BLOCKED
          context='test'/><include file='t.xml' context='prod'/> | BLOCKED
          context='Test' labels='a'/> | PASS
          """)
  void soIsOneWhoseIncludeChanges(String after, Verdict verdict) {
    String log =
        "<databaseChangeLog><changeSet id='1' author='a'><sql>%s</sql></changeSet>%s</databaseChangeLog>";
    Review review =
        review(
            "context='test'/>",
            after,
            "log.xml",
            log.formatted(TABLE, "<include file='t.xml' @@"),
            "t.xml",
            log.formatted("DELETE FROM d.s.t", ""));
    assertThat(review.verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "flyway.initSql=TRUNCATE TABLE d.s.t, INCOMPLETE",
    "flyway.cleanOnValidationError=true, INCOMPLETE",
    "flyway.initSql=USE ROLE deployer; ALTER SESSION SET QUERY_TAG = 'x', PASS"
  })
  void aSettingThatChangesTheWarehouseIsAGap(String setting, Verdict verdict) {
    assertThat(review("", setting, "flyway.conf", "@@", "V1__t.sql", TABLE).verdict())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          database: p | database: q | INCOMPLETE
          variables: {who: bi} | variables: {who: public} | INCOMPLETE
          database: p | database: p, ignore: [t.sql] | INCOMPLETE
          variables: {unused: a} | variables: {unused: b} | PASS
          database: p | database: p, gates: [drop-column] | PASS
          """)
  void aChangeToAnotherTargetIsAGap(String before, String after, Verdict verdict) {
    Review review =
        review(
            before,
            after,
            "driftgate.yml",
            "database: d\nvariables: {who: x}\ndefault_target: dev\ntargets: {dev: {schema: s}, prod: {@@}}",
            "t.sql",
            "CREATE TABLE s.t (a INT); GRANT SELECT ON TABLE s.t TO ROLE {{ who }};");
    assertThat(review.verdict()).isEqualTo(verdict);
    assertThat(review.gaps()).allMatch(gap -> gap.reason().endsWith("--target prod"));
  }

  @ParameterizedTest
  @CsvSource({"a.invalid/?db=Q, INCOMPLETE", "b.invalid/?db=P, PASS"})
  void soIsOneToAnotherFlywayEnvironment(String url, Verdict verdict) {
    String toml =
        "[environments.default]\nurl='jdbc:snowflake://a.invalid/?db=D'\n[environments.prod]\nurl='jdbc:snowflake://@@'";
    Review review =
        review(
            "a.invalid/?db=P", url, "flyway.toml", toml, "V1__t.sql", "CREATE TABLE s.t (a INT)");
    assertThat(review.verdict()).isEqualTo(verdict);
  }
}
