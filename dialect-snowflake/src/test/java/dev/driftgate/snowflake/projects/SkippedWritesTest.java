package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Comparison;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.snowflake.Snowflake;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script never goes on without a statement on data that it depends on. */
class SkippedWritesTest {
  private static final String FIRST =
      """
      CREATE TABLE d.s.person (id INT, full_name VARCHAR);
      CREATE TABLE d.s.country (code VARCHAR); CREATE STREAM d.s.news ON TABLE d.s.country;
      INSERT INTO d.s.person VALUES (1, 'a b');
      """;
  private static final String SPLIT =
      """
      ALTER TABLE d.s.person ADD COLUMN given VARCHAR;
      UPDATE d.s.person SET given = SPLIT_PART(full_name, ' ', 1);
      ALTER TABLE d.s.person DROP COLUMN full_name;
      """;

  @TempDir Path root;
  private int folders;

  private SchemaModel migrations(String... later) {
    ProjectFolder folder =
        new ProjectFolder(root.resolve("m" + folders++)).with("V1__first.sql", FIRST);
    for (int i = 0; i < later.length; i++) {
      folder.with("V" + (i + 2) + "__next.sql", later[i]);
    }
    return folder.read();
  }

  /** The same definitions, with no word of how they came about. */
  private static SchemaModel warehouse(SchemaModel model) {
    SchemaModel.Builder state = SchemaModel.builder(model.platform());
    model.objects().forEach(state::add);
    return state.build();
  }

  /** A snapshot lists the migrations that have run, but has no text by which to replay others. */
  private static SchemaModel saved(SchemaModel model) {
    return Snapshots.read(Snowflake.DIALECT, Snapshots.toJson(model), "s.json");
  }

  private static Review review(SchemaModel project, SchemaModel live) {
    return Schemas.compare(project, live.migrations().isEmpty() ? live : saved(live))
        .classify(Policy.allowAll());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SPLIT,
        "CREATE TABLE d.s.backup CLONE d.s.person",
        "CREATE SCHEMA d.b; CREATE TABLE d.b.x (a INT); INSERT INTO d.b.x VALUES (1)",
        "CREATE TABLE d.s.x (a INT); INSERT INTO d.s.x VALUES (1); ALTER TABLE d.s.x RENAME TO d.s.y",
        "INSERT INTO d.s.country SELECT full_name FROM d.s.person; DROP TABLE d.s.person",
        "CREATE VIEW d.s.v AS SELECT * FROM d.s.person; INSERT INTO d.s.country SELECT full_name FROM d.s.v; ALTER TABLE d.s.person DROP full_name",
        "UPDATE d.s.person SET id = 0 WHERE id IS NULL; ALTER TABLE d.s.person ALTER id SET NOT NULL",
        "CREATE TABLE d.s.backup AS SELECT * FROM d.s.person; ALTER TABLE d.s.person DROP full_name",
        "INSERT INTO d.s.country VALUES ('NO'); CREATE TABLE d.s.x AS SELECT code FROM d.s.country",
        "CREATE OR REPLACE TABLE d.s.person AS SELECT id, full_name FROM d.s.person WHERE id > 0",
        "TRUNCATE TABLE d.s.person",
        "CREATE OR REPLACE TABLE d.s.person (id INT, full_name VARCHAR)",
        "DROP TABLE d.s.person; CREATE TABLE d.s.person (id INT, full_name VARCHAR)",
        "DROP TABLE IF EXISTS legacy.s.orders",
        "INSERT INTO d.s.person (full_name) SELECT code FROM d.s.news",
        "REMOVE @d.s.files",
        "CREATE TABLE d.s.anon AS SELECT id, full_name FROM d.s.person; UPDATE d.s.anon SET full_name = ''",
        "ALTER TABLE d.s.person RENAME TO d.s.old; INSERT INTO d.s.country SELECT full_name FROM d.s.old; DROP TABLE d.s.old",
        "CREATE TABLE d.s.w AS SELECT full_name FROM d.s.person; INSERT INTO d.s.country SELECT * FROM d.s.w; DROP TABLE d.s.w; ALTER TABLE d.s.person DROP full_name",
        "CREATE VIEW d.s.w AS SELECT full_name FROM d.s.person; INSERT INTO d.s.country SELECT * FROM d.s.w; DROP VIEW d.s.w; ALTER TABLE d.s.person DROP full_name",
        "CREATE FUNCTION d.s.f() RETURNS TABLE (n VARCHAR) AS 'SELECT full_name FROM d.s.person'; INSERT INTO d.s.country SELECT * FROM TABLE(d.s.f()); DROP FUNCTION d.s.f(); ALTER TABLE d.s.person DROP full_name",
        "ALTER TABLE d.s.person DROP full_name; ALTER TABLE d.s.person ADD full_name VARCHAR",
        "ALTER TABLE d.s.person RENAME COLUMN full_name TO old_name; ALTER TABLE d.s.person ADD full_name VARCHAR",
        "ALTER TABLE d.s.person DROP id; ALTER TABLE d.s.person RENAME COLUMN full_name TO id",
        "CREATE TABLE d.s.x AS SELECT full_name FROM d.s.person; ALTER TABLE d.s.person RENAME COLUMN full_name TO n",
        "ALTER TABLE d.s.person SET DATA_RETENTION_TIME_IN_DAYS = 0; ALTER TABLE d.s.person SET DATA_RETENTION_TIME_IN_DAYS = 1",
        "CREATE OR REPLACE STREAM d.s.news ON TABLE d.s.country",
        "CREATE TABLE d.s.x AS SELECT code FROM d.s.news WHERE FALSE; DROP TABLE d.s.x",
        "COPY INTO 's3://out' FROM d.s.person"
      })
  void aPendingStatementThatMattersIsAGap(String migration) {
    SchemaModel project = migrations(migration);

    assertThat(review(project, migrations()).gaps()).as("against migrations").isNotEmpty();
    assertThat(review(project, warehouse(migrations())).gaps()).as("against a state").isNotEmpty();
    assertThat(review(project, project).verdict()).as("once it has run").isEqualTo(Verdict.PASS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE d.s.person ADD COLUMN age INT",
        "INSERT INTO d.s.country VALUES ('NO'); ALTER TABLE d.s.person ADD COLUMN age INT",
        "INSERT INTO d.s.person VALUES (2, ''); COMMENT ON TABLE d.s.person IS 'people'",
        "SELECT * FROM d.s.news; ALTER TABLE d.s.person DROP COLUMN full_name",
        "CREATE TABLE d.s.x (a INT); CREATE TABLE d.s.y CLONE d.s.x; TRUNCATE d.s.y",
        "DROP TABLE IF EXISTS d.s.x; CREATE TABLE d.s.x (a INT)",
        "CREATE TABLE d.s.x (a INT); INSERT INTO d.s.x SELECT id FROM d.s.person; DELETE FROM d.s.x; DROP TABLE d.s.x",
        "CREATE TABLE d.s.names AS SELECT full_name FROM d.s.person",
        "CREATE TABLE d.s.names AS SELECT full_name FROM d.s.person; ALTER TABLE d.s.person ADD age INT",
        "ALTER TABLE d.s.person RENAME COLUMN full_name TO n; ALTER TABLE d.s.person RENAME TO d.s.people",
        "CREATE OR REPLACE STREAM d.s.news ON TABLE d.s.country AT (STREAM => 'd.s.news')",
        "DROP STREAM d.s.news; DROP TABLE d.s.country"
      })
  void oneThatDoesNotMatterIsNone(String migration) {
    assertThat(review(migrations(migration), migrations()).gaps()).isEmpty();
  }

  @Test
  void whatALaterMigrationMadeShowsThatAWriteHasRun() {
    String later = "CREATE TABLE d.s.later (a INT)";
    String next = "ALTER TABLE d.s.person ADD COLUMN age INT";

    assertThat(review(migrations(SPLIT, later, next), warehouse(migrations(SPLIT, later))).gaps())
        .isEmpty();
    assertThat(review(migrations(SPLIT), warehouse(migrations(SPLIT))).gaps()).isEmpty();
  }

  @Test
  void aBackfillThatHasBegunDoesNotHoldUpANewColumn() {
    assertThat(
            review(
                    migrations(SPLIT, "ALTER TABLE d.s.person ADD age INT"),
                    warehouse(migrations(SPLIT)))
                .gaps())
        .isEmpty();
  }

  @Test
  void aNameThatAnAppliedMigrationGaveUpMayBeUsedAgain() {
    String drop = "ALTER TABLE d.s.person DROP full_name";

    assertThat(
            review(migrations(drop, "ALTER TABLE d.s.person ADD full_name INT"), migrations(drop))
                .gaps())
        .isEmpty();
  }

  @Test
  void aMigrationThatIsMergedOutOfOrderOrEditedToRunAgainIsPending() {
    String first = "CREATE TABLE d.s.t (a INT)";
    String again = "CREATE OR REPLACE TABLE d.s.r (a INT); CREATE OR REPLACE VIEW d.s.v AS SELECT ";
    Function<String, ProjectFolder> folder =
        name ->
            new ProjectFolder(root.resolve(name))
                .with("V1__a.sql", first)
                .with("V2__b.sql", "CREATE TABLE d.s.u (a INT)")
                .with("R__c.sql", again + "1 AS a");
    SchemaModel base = folder.apply("base").read();

    assertThat(review(folder.apply("same").read(), base).gaps()).isEmpty();
    assertThat(
            review(folder.apply("late").with("V1.1__x.sql", "DELETE FROM d.s.t").read(), base)
                .gaps())
        .extracting(Gap::object)
        .containsExactly("D.S.T");
    assertThat(
            review(folder.apply("edited").with("R__c.sql", again + "2 AS a").read(), base).gaps())
        .extracting(Gap::object)
        .containsExactly("D.S.R");
  }

  @Test
  void aNewWriteThatDoesNotMatterIsStillNamed() {
    assertThat(
            review(migrations("INSERT INTO d.s.country VALUES ('NO')"), migrations()).unapplied())
        .singleElement()
        .asString()
        .contains("D.S.COUNTRY", "INSERT");
  }

  @Test
  void anExtractSaysThatItsFilesWouldCreateACloneEmpty() {
    assertThat(Schemas.extract(migrations("CREATE TABLE d.s.backup CLONE d.s.person")).gaps())
        .extracting(Gap::object)
        .containsExactly("D.S.BACKUP");
    assertThat(Schemas.extract(migrations()).gaps()).isEmpty();
  }

  @Test
  void aHalfRunMigrationHasNotRun() {
    SchemaModel half = warehouse(migrations("ALTER TABLE d.s.person ADD COLUMN given VARCHAR"));

    assertThat(review(migrations(SPLIT), half).gaps())
        .extracting(gap -> gap.location().line())
        .containsExactly(2);
  }

  @Test
  void theSameTextInANewMigrationIsANewWrite() {
    String emptying = "TRUNCATE TABLE d.s.person";

    assertThat(review(migrations(emptying, emptying), migrations(emptying)).gaps())
        .singleElement()
        .satisfies(gap -> assertThat(gap.location().file()).endsWith("V3__next.sql"));
  }

  @Test
  void aSnapshotKeepsTheWrites() {

    assertThat(review(saved(migrations(SPLIT)), migrations()).verdict())
        .isEqualTo(Verdict.INCOMPLETE);
    assertThat(
            review(migrations("ALTER TABLE d.s.person ADD age INT"), saved(migrations())).verdict())
        .isEqualTo(Verdict.PASS);
    assertThat(Snapshots.toJson(migrations())).doesNotContain("a b");
  }

  @Test
  void acceptingByTheTablesNameLeavesItUntouchedAndByTheFullNameGoesOn() {
    Comparison comparison = Schemas.compare(migrations(SPLIT), saved(migrations()));
    Function<String, List<String>> script =
        pattern ->
            comparison.classify(Policy.allowAll().acceptGap(pattern, "seen")).render().statements();

    assertThat(script.apply("*")).isEmpty();
    assertThat(script.apply("d.s.person")).isEmpty();
    assertThat(script.apply(comparison.gaps().get(0).name())).hasSize(2);
  }

  @Test
  void aCloneIsNeverCreatedEmpty() {
    Comparison comparison =
        Schemas.compare(
            migrations(
                "CREATE TABLE d.s.backup CLONE d.s.person; ALTER TABLE d.s.person DROP full_name"),
            saved(migrations()));
    Policy policy = Policy.allowAll().acceptGap(comparison.gaps().get(0).name(), "seen");

    assertThat(comparison.classify(policy).render().statements()).isEmpty();
  }

  @Test
  void aJobBesideTheDeclarationsMattersOnlyWhenItsTableChanges() {
    String job = "; DELETE FROM t WHERE a < 0";
    Function<String, SchemaModel> parse = sql -> Schemas.parse(Snowflake.DIALECT, sql);
    String narrow = "CREATE TABLE t (a INT)";
    String wide = "CREATE TABLE t (a INT, b INT)";

    assertThat(review(parse.apply(narrow + job), parse.apply(narrow)).gaps()).isEmpty();
    assertThat(review(parse.apply(wide + job), parse.apply(narrow + job)).gaps()).isEmpty();
    assertThat(review(parse.apply(wide + job), parse.apply(narrow)).gaps()).hasSize(1);
  }

  @Test
  void aTableThatOneFileDeclaresAndAnotherFillsIsCreatedByTheQuery() {
    for (String plain : List.of("a.sql", "z.sql")) {
      SchemaModel project =
          new ProjectFolder(root.resolve(plain + "d"))
              .with(plain, "CREATE TABLE d.s.t (a INT)")
              .with("m.sql", "CREATE TABLE d.s.t (a INT) AS SELECT 7")
              .read();

      assertThat(review(project, Schemas.parse(Snowflake.DIALECT, "")).render().sql())
          .contains("SELECT 7");
    }
  }

  @Test
  void aFileThatDropsWhatAnotherDeclaresIsAnErrorThatNamesBoth() {
    ProjectFolder folder =
        new ProjectFolder(root).with("setup.sql", "CREATE TABLE lab.s.t (a INT)");

    for (String drop : List.of("DROP DATABASE lab", "DROP TABLE IF EXISTS lab.s.t")) {
      assertThat(folder.with("teardown.sql", drop).error())
          .contains("teardown.sql:1:1", "setup.sql:1:1");
    }
    assertThat(folder.with("teardown.sql", "DROP TABLE IF EXISTS lab.s.old").names())
        .containsExactly("LAB.S.T");
  }
}
