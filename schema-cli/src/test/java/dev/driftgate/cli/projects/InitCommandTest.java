package dev.driftgate.cli.projects;

import static dev.driftgate.cli.Cli.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.snowflake.projects.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After init, a folder reads as it is. */
class InitCommandTest {
  private static final String TABLE =
      "CREATE TABLE d.s.t (a NUMBER) DATA_RETENTION_TIME_IN_DAYS = 1;\n";

  @TempDir Path root;

  private ProjectFolder folder() {
    return new ProjectFolder(root.resolve("repo"));
  }

  private static String init(ProjectFolder folder) throws IOException {
    assertThat(run("init", folder.path()).err()).isEmpty();
    assertThat(run("snapshot", folder.path()).code()).as("it reads").isZero();
    assertThat(run("compare", folder.path(), folder.path()).code()).as("it equals itself").isZero();
    return Files.readString(folder.path().resolve("driftgate.yml"));
  }

  @Test
  void theDialectIsTheOneThatReadsTheFiles() throws IOException {
    assertThat(init(folder().with("t.sql", TABLE))).contains("dialect: snowflake");
    assertThat(
            init(
                new ProjectFolder(root.resolve("other"))
                    .with("t.sql", "CREATE TABLE t (a ARRAY<STRING>) USING DELTA")))
        .contains("dialect: databricks");
  }

  @Test
  void sqlThatBothReadNeedsAMentionOrTheOption() throws IOException {
    ProjectFolder folder = folder().with("t.sql", "CREATE TABLE t (a INT)");

    assertThat(run("init", folder.path()).err()).contains("pass --dialect");
    assertThat(init(folder.with("README.md", "Our Databricks tables")))
        .contains("dialect: databricks");
  }

  @Test
  void aManifestIsNeverOverwritten() throws IOException {
    ProjectFolder folder = folder().with("t.sql", TABLE).with("Driftgate.yaml", "# mine");

    assertThat(run("init", folder.path()).code()).isEqualTo(2);
    assertThat(folder.path().resolve("driftgate.yml")).doesNotExist();
  }

  @Test
  void everyUndefinedVariableGetsAStandInThatPlanRefuses() throws IOException {
    ProjectFolder folder =
        folder()
            .with(
                "a.sql",
                "CREATE TABLE {{ db }}.${layer}.t (a NUMBER)\nDATA_RETENTION_TIME_IN_DAYS = {{ days }}")
            .with("b.sql", "CREATE WAREHOUSE {{ sizes.name }}");
    Path live =
        new ProjectFolder(root).with("live.sql", "CREATE ROLE r").path().resolve("live.sql");
    List<Object> plan =
        new ArrayList<>(
            List.of(
                "plan", folder.path(), live, "--allow", "all", "--out", root.resolve("plan.json")));

    assertThat(init(folder))
        .contains("db: my_db", "layer: my_layer", "days: 1", "    name: my_sizes_name");
    assertThat(run(plan.toArray()).err()).contains("stand-in for a value: days, db, layer, sizes");
    assertThat(root.resolve("plan.json")).doesNotExist();
    folder.with(
        "driftgate.yml",
        Files.readString(folder.path().resolve("driftgate.yml"))
            + "variables: {sizes: {name: w}, days: 1, layer: s}\n");
    plan.addAll(List.of("--var", "db=d"));
    assertThat(run(plan.toArray()).code()).isZero();
  }

  @Test
  void whatIsNotSchemaIsIgnoredWithItsReason() throws IOException {
    String manifest =
        init(
            folder()
                .with("setup.sql", TABLE + "CREATE TABLE d.s.u (a INT)")
                .with("end [1].sql", "DROP DATABASE d")
                .with("archive/2019.sql", "CREATE TABLE d.s.gone (a INT)")
                .with("tool/examples/a.sql", "CREATE TABLE person (a INT)")
                .with("setup copy.sql", "CREATE TABLE d.s.t (b INT)")
                .with("notes.sql", "this is not SQL"));

    assertThat(manifest)
        .containsSubsequence(
            "ignore:",
            "archive/**",
            "an archive",
            "end",
            "a teardown",
            "notes.sql",
            "line 1",
            "setup copy.sql",
            "another version",
            "tool/examples/**");
    assertThat(folder().names()).containsExactly("D.S.T", "D.S.U");
  }

  @Test
  void aJobIsIgnoredUnlessItHoldsDdl() throws IOException {
    String write = "def run(spark, df, name):\n    df.write.saveAsTable(name)\n";

    assertThat(
            init(
                folder()
                    .with("t.sql", "CREATE TABLE t (a INT) USING DELTA")
                    .with("job.py", write)
                    .with("admin.py", write + "    spark.sql('DROP TABLE ' + name)\n")))
        .contains("job.py")
        .doesNotContain("admin.py");
  }

  @Test
  void aScriptBesideAToolIsReadAndANumberedDropIsNoTeardown() throws IOException {
    init(
        folder()
            .with("tool/schemachange-config.yml", "root-folder: m")
            .with("tool/m/V1__t.sql", TABLE)
            .with("tool/before.sql", "CREATE TABLE d.s.early (a INT)")
            .with("sql/01_people.sql", "CREATE TABLE d.s.people (a INT)")
            .with("sql/02_drop_people.sql", "DROP TABLE d.s.people"));

    assertThat(folder().names()).containsExactly("D.S.EARLY", "D.S.T");
  }

  @Test
  void aSchemaThatIsCalledArchiveStaysInTheReview() throws IOException {
    assertThat(
            init(
                folder()
                    .with("s/t.sql", TABLE)
                    .with("archive/t.sql", "CREATE TABLE d.archive.t (a INT)")))
        .doesNotContain("ignore");
  }

  @Test
  void aFileWithOneBadStatementStaysInTheReview() throws IOException {
    ProjectFolder base = folder().with("t.sql", TABLE + "CREATE d.s.b (a INT);");
    ProjectFolder project =
        new ProjectFolder(root.resolve("pr"))
            .with("driftgate.yml", init(base))
            .with("t.sql", "CREATE TABLE d.s.t (b INT); CREATE d.s.b (a INT);");

    assertThat(run("compare", project.path(), base.path()).out()).contains("column-dropped");
    project.with("t.sql", TABLE + "CREATE d.s.b (a INT); CREATE d.s.c (a INT);");
    assertThat(run("compare", project.path(), base.path()).code()).isEqualTo(3);
  }

  @Test
  void numberedFilesGetTheirOrderAndFoldersTheirOwnSchemas() throws IOException {
    String manifest =
        init(
            folder()
                .with("setup/2_first.sql", TABLE)
                .with("setup/10_again.sql", "CREATE OR REPLACE TABLE d.s.t (later NUMBER)")
                .with("migrations/20240101_a.sql", "CREATE TABLE d.m.t (a INT)")
                .with("migrations/20240202_b.sql", "ALTER TABLE d.m.t RENAME TO d.m.u")
                .with("north/t.sql", "CREATE TABLE totals (a INT)")
                .with("south/t.sql", "CREATE TABLE totals (b INT)"));

    assertThat(manifest).contains("in_order: true", "migrations: true").doesNotContain("ignore");
    assertThat(folder().names())
        .containsExactlyInAnyOrder(
            "D.M.U", "D.S.T", "MY_NORTH_SCHEMA.TOTALS", "MY_SOUTH_SCHEMA.TOTALS");
    assertThat(run("snapshot", folder().path()).out()).contains("LATER");
  }

  @Test
  void aFolderWithNoObjectsGetsNoManifest() {
    ProjectFolder folder = folder().with("q.sql", "SELECT 1");

    assertThat(run("init", folder.path(), "--dialect", "snowflake").err())
        .contains("no file here declares");
    assertThat(folder.path().resolve("driftgate.yml")).doesNotExist();
  }
}
