package dev.driftgate.cli.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.cli.Cli;
import dev.driftgate.snowflake.projects.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands and options for drift, on files. Nothing here connects. */
class DriftCommandsTest {
  @TempDir Path root;

  private Path project(String name, String sql) {
    return new ProjectFolder(root.resolve(name))
        .with("driftgate.yml", "dialect: snowflake")
        .with("t.sql", sql)
        .path();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"(a INT)|0", "(a INT, b INT)|4", "(b INT)|1", "(a INT, b INT); CALL p()|3"})
  void driftTurnsOnlyAPassIntoFour(String columns, int code) {
    Path wanted = project("project", "CREATE TABLE t " + columns);
    Path live = project("live", "CREATE TABLE t (a INT)");

    assertThat(Cli.run("compare", wanted, live, "--fail-on-drift").code()).isEqualTo(code);
  }

  @Test
  void withABaselineOnlyTheWarehousesChangesAreDrift() {
    Path wanted = project("project", "CREATE TABLE dev.s.t (a INT, b INT)");
    Path last = project("last", "CREATE TABLE prod.s.t (a INT)");
    Path fixed = project("fixed", "CREATE TABLE prod.s.t (a INT COMMENT 'x')");
    String baseline = "--baseline=" + last;
    String map = "--map-database=dev=prod";
    String fail = "--fail-on-drift";

    assertThat(Cli.run("compare", wanted, last, baseline, map, fail).code()).isZero();
    assertThat(Cli.run("compare", wanted, fixed, baseline, map).code()).isOne();
    assertThat(
            Cli.run("compare", wanted, fixed, baseline, map, fail, "--allow=overwrite-drift")
                .code())
        .isEqualTo(4);
  }

  @Test
  void extractThenCompareFindsNoDriftAndASecondExtractOverwritesNothing() {
    Path source = project("source", "CREATE TABLE d.s.t (a INT)");
    Path other = project("other", "CREATE TABLE d.s.t (b INT)");
    Path out = root.resolve("new/out");

    assertThat(Cli.run("extract", source, "--out", out).code()).isZero();
    Cli refused = Cli.run("extract", other, "--out", out);

    assertThat(refused.code()).isEqualTo(2);
    assertThat(refused.err()).contains("T.sql: this exists and differs", "--overwrite");
    assertThat(Cli.run("compare", out, source, "--fail-on-drift").code()).isZero();
  }

  @Test
  void whatDbtBuildsIsNeitherExtractedNorDroppedLater() {
    Path source = project("source", "CREATE TABLE d.s.t (a INT); CREATE TABLE d.s.mart (a INT)");
    Path dbt =
        new ProjectFolder(root)
            .with(
                "manifest.json",
                """
                {"metadata": {"adapter_type": "snowflake"}, "nodes": {"model.p.mart": {
                  "resource_type": "model", "name": "mart", "database": "d", "schema": "s",
                  "alias": "mart", "relation_name": "d.s.mart", "compiled_code": "select 1 as a",
                  "config": {"materialized": "table"}}}}""")
            .path()
            .resolve("manifest.json");
    Path out = root.resolve("out");

    assertThat(Cli.run("extract", source, "--out", out, "--dbt-manifest", dbt).code()).isZero();
    assertThat(new ProjectFolder(out).names()).containsExactly("D.S.T");
    assertThat(Cli.run("compare", out, source, "--fail-on-drift").code()).isZero();
  }

  @Test
  void remappingMovesWhatDbtBuildsAndReads() {
    Path wanted =
        new ProjectFolder(project("project", "CREATE TABLE dev.s.t (a INT)"))
            .with("driftgate.yml", "dialect: snowflake")
            .with(
                "manifest.json",
                """
                {"metadata": {"adapter_type": "snowflake"}, "nodes": {"model.p.mart": {
                  "resource_type": "model", "name": "mart", "database": "dev", "schema": "s",
                  "alias": "mart", "relation_name": "dev.s.mart",
                  "compiled_code": "select b from dev.s.t", "config": {"materialized": "table"}}}}""")
            .path();
    Path live =
        project("live", "CREATE TABLE prod.s.t (a INT, b INT); CREATE TABLE prod.s.mart (b INT)");

    Cli run =
        Cli.run(
            "compare",
            wanted,
            live,
            "--map-database=dev=prod",
            "--dbt-manifest=" + wanted.resolve("manifest.json"),
            "--allow=drop-column");

    assertThat(run.code()).isOne();
    assertThat(run.out()).contains("break-consumers").doesNotContain("table-dropped");
  }

  @Test
  void anExtractWithAGapSaysSoAndEndsWellOnceItIsAccepted() {
    Path source = project("source", "CREATE TABLE d.s.t (a INT); UNDROP TABLE d.s.u");
    Path out = root.resolve("out");

    Cli run = Cli.run("extract", source, "--out", out);

    assertThat(run.code()).isEqualTo(3);
    assertThat(run.err()).contains("gap on D.S.U", "INCOMPLETE", "--allow gap:");
    assertThat(new ProjectFolder(out).names()).containsExactly("D.S.T");
    assertThat(Cli.run("extract", source, "--out", out, "--allow=all").code()).isEqualTo(3);
    assertThat(Cli.run("extract", source, "--out", out, "--allow=gap:d.s.u").code()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {url: 'jdbc:snowflake://127.0.0.1?password=hunter2'}              | holds a secret
          {url: 'jdbc:snowflake://127.0.0.1', properties: {PWD: hunter2}}   | holds a secret
          {url: 'jdbc:snowflake://127.0.0.1', password: hunter2}            | not a key of connection
          {url: 'jdbc:snowflake://127.0.0.1', token_env: hunter2}           | never the secret itself
          {url: 'jdbc:snowflake://127.0.0.1', token_env: A, password_env: B} | keep one of them
          {url: 'jdbc:other://127.0.0.1'}                                   | no dialect's driver
          {user: me}                                                        | has no url
          """)
  void aBadConnectionIsAnErrorOnItsLineThatShowsNoSecret(String connection, String cause) {
    Path wanted =
        new ProjectFolder(project("project", "CREATE TABLE d.s.t (a INT)"))
            .with("driftgate.yml", "dialect: snowflake\nconnection: " + connection)
            .path();

    Cli run = Cli.run("compare", wanted);

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("driftgate.yml:2:", cause).doesNotContain("hunter2");
  }

  @Test
  void aUsageErrorDoesNotRepeatAUrl() {
    Cli run = Cli.run("snapshot", root, "jdbc:snowflake://127.0.0.1?password=hunter2");

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("jdbc:snowflake://127.0.0.1").doesNotContain("hunter2");
  }

  @Test
  void aHotfixThatRefusesAPlanIsTakenBackByExtract() throws IOException {
    String sql = "-- Orders\ncreate table ${db}.s.t (\n  a int%s -- the key%s\n);\n";
    Path project = project("project", sql.formatted("", ""));
    Path live = root.resolve("live.json");
    Path saved = root.resolve("plan.json");
    Files.writeString(live, Cli.run("snapshot", project("first", "CREATE SCHEMA d.s")).out());
    Files.writeString(project.resolve("schema.sql"), "create schema ${db}.s;");
    Object[] plan = {"plan", project, live, "--out", saved, "--var=db=d"};
    Cli.run(plan).ended(0);
    Cli.run("deploy", saved, live, "--approve", Cli.digestOf(saved)).ended(0);
    Path hotfix =
        Files.writeString(root.resolve("hotfix.sql"), "ALTER TABLE d.s.t ADD COLUMN b DATE");
    Path fixed = root.resolve("fixed.json");
    Cli.run("check", hotfix, "--against", live, "--out", fixed).ended(0);
    Files.writeString(live, Files.readString(fixed));
    assertThat(Cli.run(plan).ended(1).out()).contains("overwrite-drift");

    Cli.run("extract", live, "--out", project, "--overwrite", "--var=db=d").ended(0);

    assertThat(project.resolve("t.sql")).hasContent(sql.formatted(",", "\n  b date"));
    assertThat(Cli.run(plan).ended(0).out()).contains("no changes");
  }

  @Test
  void whatExtractCannotEditIsListedWithItsLine() {
    Path project =
        project("project", "\n{% for n in ['t'] %}CREATE TABLE {{ n }} (a INT);{% endfor %}");

    Cli run =
        Cli.run(
            "extract", project("live", "CREATE TABLE t (a DATE)"), "--out", project, "--overwrite");

    assertThat(run.ended(3).err()).contains("t.sql:2:21", "change the template by hand");
  }
}
