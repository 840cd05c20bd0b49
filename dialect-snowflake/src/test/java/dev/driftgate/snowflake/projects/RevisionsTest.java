package dev.driftgate.snowflake.projects;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.ReadOptions;
import dev.driftgate.Review;
import dev.driftgate.Revisions;
import dev.driftgate.Schemas;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.report.Reports;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.snowflake.Snowflake;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Between two versions of a project, only what the change brings is held against it. */
class RevisionsTest {
  private static final String NARROW = "CREATE TABLE d.s.t (a INT);\n";
  private static final String WIDE = "CREATE TABLE d.s.t (a INT, b INT);\n";

  @TempDir Path root;

  private ProjectFolder side(String name, String sql) {
    return new ProjectFolder(root.resolve(name)).with("t.sql", sql);
  }

  private static Review review(ProjectFolder project, ProjectFolder base) {
    Revisions both =
        Revisions.read(Snowflake.DIALECT, project.path(), base.path(), ReadOptions.NONE);
    return Schemas.compare(both.project(), both.base()).classify(Policy.strict());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          x.sql | CALL d.s.warm()
          x.sql | CREATE d.s.b (id INT)
          x.sql | CREATE TABLE d.s.b (id INT, id INT)
          x.sql | CREATE TABLE d.s.b (id INT COMMENT 'open)
          x.sql | ALTER TABLE d.s.missing ADD COLUMN a INT
          x.sql | ALTER TABLE d.other.unknown ADD COLUMN a INT
          x.sql | CREATE TABLE d.s.b (id INT); CREATE TABLE d.s.b (other INT)
          x.sql | {% if %}
          x.sh | snowsql -q "DROP TABLE d.s.old"
          """)
  void whatBothSidesCannotReadIsListedOnceAndTheChangeIsJudged(String file, String text) {
    ProjectFolder base = side("base", NARROW).with(file, text);
    ProjectFolder project = side("pr", WIDE).with(file, text.replace("\n", "\r\n"));

    assertThat(review(project, base).verdict()).isEqualTo(Verdict.PASS);
    assertThat(review(project, base).notSeen()).hasSize(1);
    assertThat(review(base, project).verdict()).isEqualTo(Verdict.BLOCKED);
  }

  @Test
  void theRestOfAFileWithAnOldErrorIsReviewed() {
    String broken = "CREATE d.s.b (id INT);\n";

    assertThat(review(side("pr", broken + NARROW), side("base", WIDE + broken)).findings())
        .extracting(Finding::code)
        .containsExactly("column-dropped");
  }

  @Test
  void anyNumberOfOldErrorsOnOneTableAreSetAside() {
    String sql =
        IntStream.range(0, 60)
            .mapToObj("COMMENT ON COLUMN d.s.t.c%d IS 'x';\n"::formatted)
            .collect(joining());

    assertThat(
            review(side("pr", WIDE).with("c.sql", sql), side("base", NARROW).with("c.sql", sql))
                .notSeen())
        .hasSize(60);
  }

  @Test
  void aNewOrEditedErrorIsAnError() {
    ProjectFolder base = side("base", NARROW + "CREATE d.s.b (id INT)");

    assertThatThrownBy(() -> review(side("pr", NARROW + "CREATE d.s.b (id DATE)"), base))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("t.sql:2:");
  }

  @Test
  void anErrorThatOnlyTheBaseHasIsAGapOnItsFile() {
    Review review =
        review(
            side("pr", WIDE + "CREATE TABLE d.s.b (id INT)"),
            side("base", NARROW + "CREATE d.s.b (id INT)"));

    assertThat(review.gaps()).extracting(Gap::object).containsExactly("t.sql");
    assertThat(review.changes()).hasSize(2);
  }

  @Test
  void aBrokenManifestOrFileNameInTheBaseIsAGapToo() {
    ProjectFolder project = side("pr", NARROW).with("driftgate.yml", "dialect: snowflake");

    assertThat(review(project, side("a", NARROW).with("driftgate.yml", "dialekt: x")).gaps())
        .extracting(Gap::object)
        .containsExactly("driftgate.yml");
    assertThat(
            review(
                    project,
                    side("b", NARROW).with("V1__a.sql", "SELECT 1").with("V2_x.sql", "SELECT 1"))
                .gaps())
        .extracting(Gap::object)
        .containsExactly("V2_x.sql");
  }

  @Test
  void aVariableThatNobodySetIsAnErrorOnBothSides() {
    String sql = "CREATE TABLE {{ db }}.s.u (a INT)";

    assertThatThrownBy(
            () ->
                review(
                    side("pr", NARROW).with("u.sql", sql), side("base", NARROW).with("u.sql", sql)))
        .hasMessageContaining("the variable db is not defined");
  }

  @Test
  void aNewOrEditedGapStillHoldsTheChangeUp() {
    ProjectFolder base = side("base", NARROW + "CALL d.s.p(1);");

    assertThat(review(side("a", NARROW + "CALL d.s.p(2);"), base).verdict())
        .isEqualTo(Verdict.INCOMPLETE);
    assertThat(review(side("b", NARROW + "CALL d.s.p(1); CALL d.s.p(1);"), base).gaps()).hasSize(1);
  }

  @Test
  void anOldCallOfAProcedureThatIsEditedHoldsTheChangeUp() {
    String sql =
        "CREATE PROCEDURE d.s.p() RETURNS INT LANGUAGE SQL AS $$ BEGIN %s; END $$; CALL d.s.p()";

    assertThat(
            review(
                    side("pr", NARROW + sql.formatted("TRUNCATE d.s.t")),
                    side("base", NARROW + sql.formatted("RETURN 1")))
                .gaps())
        .extracting(Gap::object)
        .containsExactly("CALL D.S.P");
  }

  @Test
  void againstASnapshotEveryGapCounts() {
    SchemaModel model = side("pr", NARROW + "CALL d.s.p()").read();
    SchemaModel saved = Snapshots.read(Snowflake.DIALECT, Snapshots.toJson(model), "s.json");

    assertThat(Schemas.compare(model, saved).gaps()).hasSize(1);
  }

  @Test
  void aChangeToAnIgnoredFileIsListed() {
    Function<String, ProjectFolder> ignoring =
        name ->
            side(name, NARROW)
                .with("driftgate.yml", "ignore: [old/**]")
                .with("old/same.sql", "DROP TABLE x")
                .with("old/notes.md", name)
                .with("old/edited.sql", "DROP TABLE " + name)
                .with("old/" + name + ".sql", "");
    Review review = review(ignoring.apply("pr"), ignoring.apply("base"));

    assertThat(review.verdict()).isEqualTo(Verdict.PASS);
    assertThat(review.notSeen())
        .extracting(Gap::object)
        .containsExactly("old/base.sql", "old/edited.sql", "old/pr.sql");
    assertThat(List.of(Reports.text(review), Reports.markdown(review), Reports.json(review)))
        .allMatch(report -> report.contains("old/edited.sql"));
  }

  @Test
  void aChangeCannotExcuseItsOwnFileAndAnIgnoredMigrationStillRuns() {
    BiFunction<String, String, ProjectFolder> ignoring =
        (name, globs) ->
            side(name, NARROW)
                .with("V1__a.sql", "SELECT 1")
                .with("driftgate.yml", "ignore: [" + globs + "]");

    assertThat(
            review(
                    ignoring.apply("a", "x.sql").with("x.sql", "DROP TABLE d.s.t"),
                    ignoring.apply("b", ""))
                .gaps())
        .extracting(Gap::object)
        .containsExactly("x.sql");
    assertThat(
            review(
                    ignoring.apply("c", "V2*").with("V2__b.sql", "DROP TABLE d.s.t"),
                    ignoring.apply("d", "V2*"))
                .gaps())
        .extracting(Gap::object)
        .containsExactly("V2__b.sql");
  }

  @Test
  void deletingAFileThatNoToolRanHoldsNothingUp() {
    Function<String, ProjectFolder> tool =
        name ->
            new ProjectFolder(root.resolve(name))
                .with("schemachange-config.yml", "root-folder: m")
                .with("m/V1__a.sql", NARROW);
    ProjectFolder with = tool.apply("with").with("x.sql", WIDE);

    assertThat(review(tool.apply("without"), with).verdict()).isEqualTo(Verdict.PASS);
    assertThat(review(with, tool.apply("without")).verdict()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void errorsOfEverySortComeTogetherAndEndWithHowManyMore() {
    ProjectFolder project =
        side("pr", NARROW)
            .with("a.sql", "CREATE TABLE {{ db }}.s.u (a INT)")
            .with("b.sql", "CREATE d.s.b (id INT)")
            .with("u.sql", WIDE);

    assertThat(project.error().lines()).hasSize(3);
    assertThat(project.with("c.sql", "CREATE d.s.b (id INT);\n".repeat(30)).error().lines())
        .hasSize(21)
        .endsWith("and 13 more");
  }

  @Test
  void findingsAboutOneMissingSourceAreReportedTogether() {
    String views =
        IntStream.range(0, 40)
            .mapToObj("CREATE VIEW d.s.v%d AS SELECT a FROM d.s.absent;"::formatted)
            .collect(joining());
    Review review = review(side("pr", NARROW + views), side("base", NARROW));

    assertThat(review.findings()).hasSize(40);
    assertThat(Reports.text(review)).containsOnlyOnce("D.S.ABSENT");
    assertThat(Reports.markdown(review)).containsOnlyOnce("D.S.ABSENT").contains("and 39 more");
  }
}
