package dev.driftgate.cli.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.Extraction;
import dev.driftgate.Schemas;
import dev.driftgate.cli.Cli;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No output replaces an input, and a prune deletes only what an extraction wrote. */
class InputsSurviveTest {
  private static final String TABLE = "CREATE TABLE d.s.t (a INT);\n";
  private static final String SCHEMA = "out/databases/D/schemas/S/";
  private static final String PLAN =
      "plan @project @live.json --baseline @base.json --dbt-manifest @dbt.json --out @";
  private static final String CHECK = "check @script.sql --dialect snowflake --against @";

  @TempDir Path root;

  @BeforeEach
  void writeInputs() throws IOException {
    write("project/driftgate.yml", "dialect: snowflake\nconsumers: ../consumers.yml");
    write("project/t.sql", "{% include 'part.j2' %}");
    write("project/part.j2", TABLE);
    write("consumers.yml", "consumers: [{name: board, reads: [{object: d.s.t}]}]");
    write("script.sql", "ALTER TABLE d.s.t ADD COLUMN b INT");
    write(
        "dbt.json",
        "{\"metadata\": {\"dbt_schema_version\": \"https://schemas.getdbt.com/dbt/manifest/v12.json\", \"adapter_type\": \"snowflake\"}, \"nodes\": {}}");
    String snapshot = run("snapshot @project").ended(0).out();
    write("live.json", snapshot);
    write("base.json", snapshot);
    Files.createSymbolicLink(root.resolve("link"), root.resolve("project"));
    Files.createSymbolicLink(root.resolve("alias.json"), root.resolve("live.json"));
    Files.createLink(root.resolve("twin.sql"), root.resolve("script.sql"));
  }

  private Path write(String name, String text) throws IOException {
    return TestFiles.write(root, name, text);
  }

  /** An {@code @} stands for the test's folder. */
  private Cli run(String command) {
    return Cli.run(
        Stream.of(command.split(" ", -1)).map(word -> word.replace("@", root + "/")).toArray());
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, Files.readString(file));
      }
    }
    return contents;
  }

  private void assertRefused(String command) throws IOException {
    Map<Path, String> before = contents();
    assertThat(run(command).ended(2).err()).contains("would overwrite");
    assertThat(contents()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        PLAN + "project/t.sql",
        PLAN + "project/part.j2",
        PLAN + "link/driftgate.yml",
        PLAN + "project/../consumers.yml",
        PLAN + "dbt.json",
        PLAN + "base.json",
        PLAN + "alias.json",
        PLAN + "link/../live.json.journal",
        CHECK + "live.json --out @script.sql",
        CHECK + "live.json --out @twin.sql",
        CHECK + "live.json --out @live.json",
        CHECK + "alias.json --out @live.json.head",
        CHECK + "live.json --consumers @consumers.yml --out @consumers.yml",
        CHECK + "link --out @project/t.sql"
      })
  void anOutputThatIsAnInputIsRefused(String command) throws IOException {
    assertRefused(command);
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAN, CHECK + "project --out @"})
  void anEarlierOutputIsReplacedEvenInsideTheProject(String command) throws IOException {
    Path out = write("project/result.json", "earlier");

    run(command + "project/result.json").ended(0);
    run(command + "project/result.json").ended(0);

    assertThat(out).content().contains("formatVersion");
  }

  @ParameterizedTest
  @CsvSource({"deploy, pending", "rollback, head", "rehearse, journal"})
  void aSnapshotsRecordsNeverReplaceThePlan(String command, String record) throws IOException {
    run(PLAN + "plan.json").ended(0);
    Files.move(root.resolve("plan.json"), root.resolve("live.json." + record));

    assertRefused(command + " @live.json." + record + " @live.json");
  }

  @Test
  void aPlanInJavaKnowsWhatItWasMadeFrom() {
    SchemaModel project = Schemas.read(Snowflake.DIALECT, root.resolve("project"));
    SchemaModel live = Schemas.read(Snowflake.DIALECT, root.resolve("live.json"));
    SavedPlan plan =
        SavedPlan.of(Schemas.compare(project, live).classify(Policy.strict()), "snowflake:test")
            .build();

    for (String input : new String[] {"live.json", "project/t.sql", "consumers.yml"}) {
      assertThatThrownBy(() -> plan.write(root.resolve(input)))
          .hasMessageContaining("would overwrite");
    }
  }

  @Test
  void anExtractionNeverRewritesItsOwnSource() throws IOException {
    run("extract @live.json --out @out").ended(0);
    assertThat(run("extract @out --out @out --prune").ended(0).out()).contains(": 0");

    write(SCHEMA + "tables/T.sql", "-- why it is so\n" + TABLE);
    assertThat(run("extract @out --out @out --overwrite").ended(0).out()).contains(": 0");
    assertRefused("extract @out --out @out");

    write(SCHEMA + "tables/T.sql", TABLE + "ALTER TABLE d.s.t SET COMMENT = 'x';");

    write("other/t.sql", TABLE);
    assertThatThrownBy(
            () ->
                Schemas.extract(
                        Schemas.read(Snowflake.DIALECT, root.resolve("other"))
                            .withFiles(List.of(root.resolve(SCHEMA + "tables/T.sql"))))
                    .writeTo(root.resolve("out"), Extraction.Existing.OVERWRITE))
        .hasMessageContaining("would overwrite");
    run("extract @live.json --out @out --overwrite").ended(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tables/KEPT.sql      | CREATE TABLE d.s.kept (a INT)
          tables/ONLY_PROD.sql | CREATE TABLE d.s.only_prod (a INT)
          tables/T.sql         | CREATE TABLE d.s.t (mine INT)
          seeds/seed.sql       | INSERT INTO d.s.t VALUES (1)
          tables/notes.sql     | -- to do
          tables/X.sql         | CREATE TABLE d.other.x (a INT)

          """)
  void aPruneKeepsWhatIsIgnoredOrDefinesNothingInTheSourcesSchemas(String name, String sql)
      throws IOException {
    write(
        "out/driftgate.yml",
        "ignore: ['**/KEPT.sql', '**/T.sql']\ndefault_target: dev\ntargets: {dev: {}, prod: {ignore: ['**/ONLY_*', '**/T.sql']}}");
    Path kept = write(SCHEMA + name, sql);
    Path stale =
        write(
            SCHEMA + "views/GONE.sql",
            "CREATE VIEW d.s.gone AS SELECT 1 AS a; GRANT SELECT ON VIEW d.s.gone TO ROLE r");

    assertThat(run("extract @live.json --out @out --prune").ended(0).err())
        .contains("kept: " + kept);

    assertThat(kept).hasContent(sql);
    assertThat(stale).doesNotExist();
  }

  @Test
  void aPruneKeepsTheFilesOfObjectsThatTheSourceLeftOutAndFilesBehindALink() throws IOException {
    write(
        "live.json",
        Files.readString(root.resolve("live.json"))
            .replace("\"objects\"", "\"exclusions\": [\"*.TMP\"], \"objects\""));
    Path excluded = write(SCHEMA + "tables/TMP.sql", "CREATE TABLE d.s.tmp (a INT)");
    Path shared = write("shared/V.sql", "CREATE VIEW d.s.v AS SELECT 1 AS a");
    Files.createSymbolicLink(root.resolve(SCHEMA + "views"), shared.getParent());

    assertThat(run("extract @live.json --out @out --prune").ended(3).err())
        .contains("behind a link");

    assertThat(excluded).exists();
    assertThat(shared).exists();
  }
}
