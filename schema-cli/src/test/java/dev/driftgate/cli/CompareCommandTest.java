package dev.driftgate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompareCommandTest {
  private static final String NARROW = "CREATE TABLE d.s.t (a INT);";
  private static final String WIDE = "CREATE TABLE d.s.t (a INT, b DATE);";
  private static final String ESCAPE = "\033[";

  @TempDir Path folder;

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private Cli run(String project, String live, String... options) throws IOException {
    return Cli.run(
        Stream.concat(
                Stream.of(
                    "compare",
                    file("project.sql", project),
                    file("live.sql", live),
                    "--dialect",
                    "snowflake"),
                Stream.of(options))
            .toArray());
  }

  private static void assertBadInput(Cli run, String... causes) {
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(causes).doesNotContain("Exception");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "sql"})
  void theExitCodeIsTheVerdictInEveryFormat(String format) throws IOException {
    assertThat(run(WIDE, NARROW, "--format", format).code()).isZero();
    assertThat(run(NARROW, WIDE, "--format", format).code()).isEqualTo(1);
    assertThat(run(WIDE + "CREATE WIDGET w", NARROW, "--format", format).code()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "drop-column, 0",
    "all, 0",
    "drop-column:d.s.t, 0",
    "drop-column:*.b, 0",
    "drop-column:d.s.u, 1",
    "drop-table, 1",
    "gap:*, 1",
    "widget, 2",
    "gap, 2",
    "drop-column:, 2"
  })
  void allowOpensOnlyWhatItNames(String allowance, int exitCode) throws IOException {
    assertThat(run(NARROW, WIDE, "--allow", allowance).code()).isEqualTo(exitCode);
  }

  @Test
  void onlyAGapWaiverAcceptsAGap() throws IOException {
    String project = "CREATE TABLE d.s.t (a INT) WIDGET_MODE = 1";

    assertThat(run(project, NARROW, "--allow", "all").code()).isEqualTo(3);
    assertThat(run(project, NARROW, "--allow", "all", "--allow", "gap:d.s.t").code()).isZero();
  }

  @Test
  void textShowsTheObjectBothValuesAndWhatToDo() throws IOException {
    Cli run = run("CREATE TABLE d.s.t (a NUMBER(5))", NARROW);

    assertThat(run.out())
        .containsSubsequence("D.S.T", "NUMBER(38,0)", "NUMBER(5,0)", "DESTRUCTIVE", "BLOCKED")
        .contains("type-narrowed", "narrowing-types", "project.sql:1:")
        .doesNotContain(ESCAPE);
  }

  @Test
  void sqlKeepsNoticesOffStandardOutput() throws IOException {
    Cli run = run(WIDE, NARROW, "--format", "sql");

    assertThat(run.out()).isEqualTo("ALTER TABLE \"D\".\"S\".\"T\" ADD COLUMN \"B\" DATE;\n");
    assertThat(run.err()).contains("PASS");
  }

  @Test
  void colourIsForTextOnATerminal() throws IOException {
    String project = file("project.sql", NARROW);
    String live = file("live.sql", WIDE);

    assertThat(Cli.onTerminal("compare", project, live, "--dialect=snowflake").out())
        .contains(ESCAPE);
    assertThat(
            Cli.onTerminal("compare", project, live, "--dialect=snowflake", "--format=json").out())
        .doesNotContain(ESCAPE);
    assertThat(
            Cli.onTerminal("compare", project, live, "--dialect=snowflake", "--format=sql").out())
        .doesNotContain(ESCAPE);
  }

  @Test
  void aNameCannotSendEscapesToTheTerminal() throws IOException {
    assertThat(run(NARROW, "CREATE TABLE d.s.t (a INT, \"" + ESCAPE + "2J\" INT)").out())
        .contains("column-dropped")
        .doesNotContain(ESCAPE);
  }

  @Test
  void jsonHasTheDocumentedKeys() throws IOException {
    JsonNode json = run(NARROW + "CREATE WIDGET w", WIDE, "--format", "json").json();

    assertThat(json.fieldNames())
        .toIterable()
        .contains("formatVersion", "verdict", "changes", "findings", "steps", "gaps");
    assertThat(json.at("/changes/0").fieldNames())
        .toIterable()
        .contains("action", "kind", "name", "details");
    assertThat(json.at("/changes/0/details/0").fieldNames())
        .toIterable()
        .contains("action", "path", "before", "after")
        .doesNotContain("attribute");
    assertThat(json.at("/findings/0").fieldNames())
        .toIterable()
        .contains(
            "code",
            "tier",
            "object",
            "path",
            "gates",
            "blocked",
            "breaking",
            "reason",
            "remedy",
            "alternatives",
            "recovery",
            "location");
    assertThat(json.at("/gaps/0").fieldNames()).toIterable().contains("object", "reason");
    assertThat(json.get("verdict").asText()).isEqualTo("BLOCKED");
    assertThat(json.get("steps")).isEmpty();
  }

  @Test
  void jsonNamesNestedPathsAndConstraints() throws IOException {
    JsonNode json =
        run(
                "CREATE TABLE t (address OBJECT(ZIP TEXT), id INT UNIQUE)",
                "CREATE TABLE t (address OBJECT(ZIP INT), id INT)",
                "--format",
                "json",
                "--allow",
                "all")
            .json();

    assertThat(json.at("/changes/0/details"))
        .extracting(
            detail -> detail.path("action").asText(),
            detail -> detail.path("attribute").asText(),
            detail -> detail.path("path").asText(""))
        .containsExactlyInAnyOrder(
            tuple("ALTER", "TYPE", "ADDRESS.ZIP"), tuple("CREATE", "CONSTRAINT", ""));
    assertThat(json.get("steps")).isNotEmpty().allMatch(step -> step.hasNonNull("sql"));
  }

  @Test
  void defaultsQualifyNames() throws IOException {
    assertThat(
            run(
                    "CREATE TABLE t (a INT)",
                    NARROW,
                    "--database",
                    "d",
                    "--schema",
                    "s",
                    "--format",
                    "json")
                .json()
                .get("changes"))
        .isEmpty();
  }

  @Test
  void aSnapshotImpliesItsDialect() throws IOException {
    String project = file("project.sql", NARROW);
    Cli snapshot = Cli.run("snapshot", project, "--dialect", "databricks");
    String live = file("live.json", snapshot.out());

    assertThat(snapshot.json().fieldNames())
        .toIterable()
        .contains("formatVersion", "dialect", "objects", "gaps");
    assertThat(
            List.of(
                snapshot.json().at("/objects/0/kind").asText(),
                snapshot.json().at("/objects/0/name").asText()))
        .containsExactly("TABLE", "d.s.t");
    assertThat(Cli.run("compare", project, live).code()).isZero();
    assertBadInput(
        Cli.run("compare", project, live, "--dialect", "snowflake"), "live.json", "databricks");
  }

  @Test
  void aSyntaxErrorGivesItsPlaceAndCause() throws IOException {
    assertBadInput(
        run("CREATE TABLE t (\n  a INT COMMENT 'open\n)", NARROW),
        folder.resolve("project.sql") + ":2:17: ",
        "never closed");
  }

  @Test
  void aMissingPathIsBadInput() throws IOException {
    assertBadInput(
        Cli.run(
            "compare",
            file("project.sql", NARROW),
            folder.resolve("absent").toString(),
            "--dialect",
            "snowflake"),
        "absent",
        "no such file");
  }

  @Test
  void aProjectWithNoObjectsIsBadInput() throws IOException {
    assertBadInput(run("-- nothing", NARROW, "--allow", "all"), "project.sql", "no objects");
  }

  @Test
  void aDialectMustBeGivenAndKnown() throws IOException {
    String project = file("project.sql", NARROW);

    assertBadInput(Cli.run("compare", project, project), "--dialect");
    assertBadInput(
        Cli.run("compare", project, project, "--dialect", "widget"), "widget", "snowflake");
  }
}
