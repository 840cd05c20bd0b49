package dev.driftgate.cli.projects;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.driftgate.Schemas;
import dev.driftgate.cli.Cli;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.history.History;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file that is not read is a gap if it may change a schema or lose rows, and not otherwise. */
class OtherFilesTest {
  private static final String TABLE = "CREATE TABLE d.s.t (a INT);\n";
  private static final String JOB = "spark.sql('DROP TABLE ' + table)\n";

  @TempDir Path root;
  private Path project;

  @BeforeEach
  void declareATable() throws IOException {
    project = TestFiles.write(root, "project/t.sql", TABLE).getParent();
  }

  private Path write(String name, String text) throws IOException {
    return TestFiles.write(project, name, text);
  }

  private List<Gap> gaps() {
    return Schemas.read(Databricks.DIALECT, project).gaps();
  }

  private List<String> skippedFiles(SchemaModel model) {
    return model.skipped().stream()
        .map(each -> project.relativize(Path.of(each.location().file())).toString())
        .toList();
  }

  /**
   * Each file starts with a line of {@code ===}, then {@code gap} or {@code pass}, and its name.
   */
  static Stream<Arguments> files() throws IOException {
    return Splitter.onPattern("(?m)^=== ")
        .omitEmptyStrings()
        .splitToStream(Resources.toString(Resources.getResource("projects/other-files.txt"), UTF_8))
        .map(Splitter.onPattern("[ \n]").limit(3)::splitToList)
        .map(parts -> arguments(parts.get(1), parts.get(0).equals("gap"), parts.get(2)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void aFileIsAGapByWhatItHoldsHoweverItIsSaved(String name, boolean isGap, String text)
      throws IOException {
    write(name, text);
    List<Gap> clean = gaps();
    assertThat(clean.stream().map(Gap::object).distinct().toList())
        .isEqualTo(isGap ? List.of(name) : List.of());

    if (!text.isEmpty() && !name.matches(".*\\.(dbc|gz)")) {
      write(name, "\uFEFF" + text.replace("\n", "\r\n"));
      assertThat(gaps()).extracting(Gap::name).isEqualTo(clean.stream().map(Gap::name).toList());
    }
  }

  @Test
  void aGapHasItsPlaceAndItsRemedyAndNoneOfTheFilesText() throws IOException {
    Path job =
        write(
            "jobs/tidy.py",
            "import x\nspark.sql(\"ALTER TABLE t SET TBLPROPERTIES ('key' = 'hunter2')\" + rest)");

    assertThat(
            Cli.run("compare", project, project.resolve("t.sql"), "--dialect=databricks")
                .ended(3)
                .out())
        .contains("jobs/tidy.py@", job + ":2:1", "an ALTER statement", "ignore")
        .doesNotContain("hunter2");
  }

  @Test
  void acceptingAFileAcceptsThatTextOnEitherSide() throws IOException {
    write("jobs/tidy.py", JOB);
    TestFiles.write(root, "old/jobs/tidy.py", JOB);
    Path old = TestFiles.write(root, "old/t.sql", TABLE).getParent();
    write(
        "driftgate.yml",
        "dialect: databricks\naccepted_gaps: [{pattern: "
            + gaps().get(0).name()
            + ", reason: DROP TABLE d.s.t}]");

    Cli.run("compare", project, old).ended(0);
    write("jobs/tidy.py", JOB + JOB);
    Cli.run("compare", project, old).ended(3);
  }

  @Test
  void aHistoryStoresAnEditOfSuchAFile() throws IOException {
    History history = History.in(root.resolve("history"));
    write("tidy.py", JOB);
    history.record(Schemas.read(Databricks.DIALECT, project));

    assertThat(history.record(Schemas.read(Databricks.DIALECT, project)).stored()).isFalse();
    write("tidy.py", JOB + JOB);
    assertThat(history.record(Schemas.read(Databricks.DIALECT, project)).stored()).isTrue();
  }

  @Test
  void runningANotebookIsNoEditOfIt() throws IOException {
    String notebook =
        "{\"cells\": [{\"cell_type\": \"code\", \"source\": \"df.write.saveAsTable('t')\", \"outputs\": [\"%s\"]}]}";
    write("n.ipynb", notebook.formatted(""));
    String name = gaps().get(0).name();

    write("n.ipynb", notebook.formatted("A".repeat(25 << 20)));

    assertThat(gaps()).extracting(Gap::name).containsExactly(name);
  }

  @Test
  void ignoredAndHiddenFilesAreNoGap() throws IOException {
    write("jobs/tidy.py", JOB);
    write(".venv/tidy.py", JOB);
    write("driftgate.yml", "ignore: [jobs/**]");

    assertThat(gaps()).isEmpty();
  }

  @Test
  void aDbtProjectIsNoGap() throws IOException {
    write("dbt/dbt_project.yml", "on-run-end:\n  - GRANT SELECT ON TABLE t TO ROLE r\n");
    write(
        "dbt/target/manifest.json",
        """
        {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "adapter_type": "databricks"}, "nodes": {}}
        """);
    write("tidy.py", JOB);

    assertThat(gaps()).extracting(Gap::object).containsExactly("tidy.py");
  }

  @Test
  void whatDriftgateWroteThereIsNoGap() throws IOException {
    write("driftgate.yml", "dialect: databricks");
    Path live = write("live.json", Cli.run("snapshot", project).ended(0).out());
    write(
        "u.sql",
        "CREATE TABLE d.s.u (a INT);\n-- @depends-on external:dbt\nCREATE VIEW d.s.v AS SELECT a FROM m.s.x");
    Path plan = project.resolve("plan.json");
    Cli.run("plan", project, live, "--out", plan).ended(0);
    for (String format : List.of("json", "sarif", "html", "markdown")) {
      write(
          "report." + format, Cli.run("compare", project, live, "--format", format).ended(0).out());
    }
    write(
        "receipt.json",
        Cli.run("deploy", plan, live, "--approve", Cli.digestOf(plan), "--format=json")
            .ended(3)
            .out());

    assertThat(project.resolve("live.json.pending")).exists();
    assertThat(gaps()).isEmpty();
  }

  @Test
  void aTemplateIsAGapOnlyIfNoTargetIncludesIt() throws IOException {
    for (String name : List.of("always", "prod", "never")) {
      write("parts/" + name + ".sql.j2", "CREATE TABLE d.s." + name + "_t (a INT);");
    }
    write(
        "all.sql",
        """
        {% set part = 'parts/' ~ 'always.sql.j2' %}{% include part %}
        {% if env | default('') == 'prod' %}{% include './parts/prod.sql.j2' %}{% endif %}
        {# {% include 'parts/never.sql.j2' %} #}
        """);

    assertThat(gaps()).extracting(Gap::object).containsExactly("parts/never.sql.j2");
  }

  @Test
  void aCallbackThatChangesSomethingIsAGapAndOtherScriptsThatNeverRunAreListed()
      throws IOException {
    write("V1__a.sql", "CREATE TABLE d.s.a (a INT)");
    write("B1__a.sql", "CREATE TABLE d.s.a (a INT)");
    write("U1__a.sql", "DROP TABLE d.s.a");
    write("beforeMigrate.sql", "USE SCHEMA s");
    write("afterMigrate.sql", "GRANT SELECT ON TABLE d.s.a TO everyone");

    SchemaModel model = Schemas.read(Databricks.DIALECT, project);

    assertThat(model.gaps()).extracting(Gap::object).containsExactly("afterMigrate.sql");
    assertThat(skippedFiles(model)).containsExactly("U1__a.sql", "V1__a.sql", "beforeMigrate.sql");
  }

  @Test
  void soIsSqlOutsideADcmProjectsDefinitions() throws IOException {
    write("manifest.yml", "manifest_version: 2\ntype: DCM_PROJECT");
    write("sources/definitions/a.sql", "DEFINE TABLE d.s.a (a INT)");
    write(
        "sources/macros/m.sql", "{% macro m(n) %}DEFINE TABLE d.s.{{ n }} (a INT);{% endmacro %}");
    write("out/rendered/a.sql", "DEFINE TABLE d.s.a (a INT)");
    write("scripts/look.sql", "SELECT * FROM d.s.a");

    SchemaModel model = Schemas.read(Snowflake.DIALECT, project);

    assertThat(model.gaps()).extracting(Gap::object).containsExactly("t.sql");
    assertThat(skippedFiles(model)).containsExactly("scripts/look.sql");
  }

  @Test
  void andOutsideSchemachangesRootFolder() throws IOException {
    write("schemachange-config.yml", "root-folder: scripts\nmodules-folder: modules");
    write("modules/unused.j2", "{% macro m() %}CREATE TABLE d.s.m (a INT);{% endmacro %}");
    write("elsewhere/V2__b.sql", "DROP TABLE d.s.a");
    write("scripts/V1__a.sql", "CREATE TABLE d.s.a (a INT)");

    assertThat(Schemas.read(Snowflake.DIALECT, project).gaps())
        .extracting(Gap::object)
        .containsExactly("elsewhere/V2__b.sql", "t.sql");
  }

  @Test
  void aFolderOfOnlySuchFilesIsStillAProjectWithNoObjects() throws IOException {
    Path jobs = write("jobs/tidy.py", JOB).getParent();

    assertThat(
            Cli.run(
                    "compare",
                    jobs,
                    project.resolve("t.sql"),
                    "--dialect=databricks",
                    "--allow=all",
                    "--allow=gap:*")
                .ended(2)
                .err())
        .contains("no objects");
  }

  @Test
  void largeBinaryAndOddFilesDoNotBreakARead() throws IOException {
    byte[] noise = new byte[6 << 20];
    new Random(1).nextBytes(noise);
    Files.write(project.resolve("model.bin"), noise);
    Files.write(project.resolve("huge.py"), noise);
    Files.writeString(project.resolve("wide.ddl"), "DROP TABLE t;", UTF_16);
    Files.createSymbolicLink(project.resolve("dangling.py"), root.resolve("nothing"));
    write("data.json", "{\"rows\": [" + "\"a\",".repeat(2 << 20));
    write("deep.ipynb", "{\"cells\": [{\"outputs\": " + "[".repeat(100_000));
    for (String piece :
        List.of(
            "'",
            "/*",
            "{",
            "x = '",
            "update a ",
            "create table ",
            "grant a ",
            "spark.sql('select 1')\n",
            "resources:\n",
            "\n")) {
      for (String extension : List.of(".py", ".yml", ".j2")) {
        write("odd" + piece.hashCode() + extension, piece.repeat(20_000));
      }
    }

    assertThat(gaps()).extracting(Gap::object).containsExactly("deep.ipynb", "huge.py", "wide.ddl");
  }
}
