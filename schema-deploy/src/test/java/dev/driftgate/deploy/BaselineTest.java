package dev.driftgate.deploy;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.driftgate.deploy.Release.assertRefused;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.deploy.DeployRefusedException.Reason;
import dev.driftgate.deploy.Receipt.Status;
import dev.driftgate.diff.Origin;
import dev.driftgate.model.Mandate;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.Strategy;
import dev.driftgate.model.shared.DeployedProject;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.safety.Waiver;
import dev.driftgate.snowflake.Snowflake;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a deploy remembers, and what the next comparison makes of it. */
class BaselineTest {

  private static final String TWO =
      "CREATE TABLE d.s.a (id INT) COMMENT = 'one'; CREATE TABLE d.s.b (id INT) COMMENT = 'two';";
  private static final String GRANT = "GRANT SELECT ON TABLE d.s.a TO ROLE reader;";
  private static final String HOTFIX = "ALTER TABLE d.s.b SET COMMENT = 'by hand'";
  private static final String STAMPED =
      "CREATE TABLE d.s.t (id INT, note VARCHAR(10), at DATE DEFAULT DATEADD(day, 1, CURRENT_DATE()));";
  private static final String COMPILED = "DATE_ADDDAYSTODATE(1, CURRENT_DATE())";

  private Dialect dialect = Snowflake.DIALECT;
  private FakeWarehouse warehouse =
      new FakeWarehouse(parse("CREATE DATABASE d; CREATE SCHEMA d.s;"));

  private SchemaModel parse(String sql) {
    return Schemas.parse(dialect, sql);
  }

  private void onDatabricks() {
    dialect = Databricks.DIALECT;
    warehouse = new FakeWarehouse(parse("CREATE SCHEMA d.s;"));
  }

  private SchemaModel live() throws SQLException {
    return warehouse.connect().read(Scope.EVERYTHING);
  }

  private Review review(SchemaModel project, Policy policy) throws SQLException {
    return Schemas.compare(project, live()).classify(policy);
  }

  private Review review(String project) throws SQLException {
    return review(parse(project), Policy.strict());
  }

  private SavedPlan plan(Review review) {
    return SavedPlan.of(review, dialect.name() + ":test").rollbackPolicy(Policy.allowAll()).build();
  }

  private SavedPlan deploy(Review review) {
    SavedPlan plan = plan(review);
    Release.deploy(warehouse.connect(), plan);
    return plan;
  }

  private SavedPlan deploy(String project) throws SQLException {
    return deploy(review(project));
  }

  private static List<Origin> origins(Review review) {
    return review.changes().stream().map(review.baseline().orElseThrow()::origin).toList();
  }

  private static List<String> sql(Review review) {
    return review.plan().steps().stream().map(step -> step.sql().replaceAll("[\"`]", "")).toList();
  }

  private SchemaModel managing(
      String sql, Set<String> schemas, Set<String> shared, String... excluded) {
    return parse(sql)
        .withMandate(
            new Mandate(
                Scope.ofSchemas(schemas.stream().map(dialect::parseName).collect(toImmutableSet())),
                shared.stream().map(dialect::parseName).collect(toImmutableSet()),
                List.of(excluded),
                Optional.empty(),
                Set.of()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        HOTFIX,
        "ALTER TABLE d.s.b ADD COLUMN extra INT",
        "DROP TABLE d.s.b",
        "CREATE TABLE d.s.c (id INT)",
        "REVOKE SELECT ON TABLE d.s.a FROM ROLE reader",
        "GRANT INSERT ON TABLE d.s.b TO ROLE reader",
        "GRANT USAGE ON WAREHOUSE w TO ROLE reader"
      })
  void undoingAHotfixNeedsItsGate(String hotfix) throws SQLException {
    deploy(TWO + GRANT);
    warehouse.alter(hotfix);

    Review review = review(TWO + GRANT);
    assertThat(origins(review)).containsOnly(Origin.WAREHOUSE);
    assertThat(review.findings())
        .anyMatch(found -> found.closedGates().contains(Gate.OVERWRITE_DRIFT));

    deploy(review(parse(TWO + GRANT), Policy.allowAll()));
    assertThat(origins(review(TWO.replace("two", "next")))).containsOnly(Origin.PROJECT);
  }

  @Test
  void everyEditOfALargeReleaseIsTheProjects() throws SQLException {
    for (Release release : Release.large()) {
      dialect = release.dialect();
      warehouse = release.warehouse();
      deploy(release.liveSql());
      Review next = review(release.project(), Policy.allowAll());
      assertThat(origins(next)).containsOnly(Origin.PROJECT);

      deploy(next);
      assertThat(review(release.projectSql()).changes()).isEmpty();
      assertThat(origins(review(release.liveSql()))).containsOnly(Origin.PROJECT);
    }
  }

  @Test
  void aHotfixThatTheProjectTakesOverIsNoConflict() throws SQLException {
    deploy(TWO);
    warehouse.alter(HOTFIX);
    assertThat(origins(review(TWO.replace("two", "other")))).containsExactly(Origin.CONFLICT);

    String taken = TWO.replace("two", "by hand");
    assertThat(origins(review(taken.replace("id INT", "id INT, n INT"))))
        .containsOnly(Origin.PROJECT);
    assertThat(deploy(taken).steps()).isEmpty();
    assertThat(origins(review(TWO))).containsExactly(Origin.PROJECT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHotfixBetweenPlanAndDeployIsNotRecorded(boolean first) throws SQLException {
    warehouse = new FakeWarehouse(parse(TWO));
    if (!first) {
      deploy(TWO);
    }
    String next = TWO.replace("one", "new");
    SavedPlan plan = plan(review(next));
    warehouse.alter(HOTFIX);
    Release.deploy(warehouse.connect(), plan);

    assertThat(origins(review(next))).containsExactly(Origin.WAREHOUSE);
  }

  @Test
  void aPlanWithNoStepsRecordsTheBaselineOnce() throws SQLException {
    warehouse = new FakeWarehouse(parse(TWO));
    assertThat(review(TWO).lacksBaseline()).isTrue();
    SavedPlan plan = plan(review(TWO));
    Release.deploy(warehouse.connect(), plan, DeployOptions.DEFAULT.withDryRun());
    assertThat(warehouse.records.entries).isEmpty();

    Receipt receipt = Release.deploy(warehouse.connect(), plan);
    assertThat(receipt.status()).isEqualTo(Status.NOTHING_TO_DO);
    assertThat(receipt.detail()).isEqualTo("the baseline was recorded");
    assertThat(review(TWO).lacksBaseline()).isFalse();

    int entries = warehouse.records.entries.size();
    Release.deploy(warehouse.connect(), plan);
    deploy(TWO);
    assertThat(warehouse.records.entries).hasSize(entries);
    assertThat(Deployer.on(warehouse.connect()).audit("d.driftgate").faults()).isEmpty();
  }

  @Test
  void aGivenBaselineWins() throws SQLException {
    deploy(TWO + GRANT);
    warehouse.alter(HOTFIX);

    Review review =
        Schemas.compare(parse(TWO), live(), warehouse.model()).classify(Policy.strict());
    assertThat(origins(review)).containsExactly(Origin.PROJECT, Origin.PROJECT);
  }

  @Test
  void aDeletedLineIsRemovedAndWhatOthersSetStays() throws SQLException {
    String table = "CREATE TABLE d.s.a (id INT)";
    deploy(
        table
            + " MAX_DATA_EXTENSION_TIME_IN_DAYS = 5; ALTER SCHEMA d.s SET TAG g.t.mine = 'x';"
            + GRANT);
    warehouse.alter("GRANT SELECT ON TABLE d.s.a TO ROLE auditor");
    warehouse.alter("ALTER TABLE d.s.a SET DEFAULT_DDL_COLLATION = 'en'");
    warehouse.alter("ALTER SCHEMA d.s SET TAG g.t.theirs = 'y'");

    Review review = review(table);
    assertThat(sql(review))
        .containsExactlyInAnyOrder(
            "ALTER TABLE D.S.A UNSET MAX_DATA_EXTENSION_TIME_IN_DAYS",
            "ALTER SCHEMA D.S UNSET TAG G.T.MINE",
            "REVOKE SELECT ON TABLE D.S.A FROM ROLE READER");
    assertThat(origins(review)).containsOnly(Origin.PROJECT);

    deploy(review(parse(table), Policy.allowAll()));
    warehouse.alter(GRANT);
    assertThat(review(table).changes()).isEmpty();
  }

  @Test
  void aDeletedPropertyIsUnset() throws SQLException {
    onDatabricks();
    deploy("CREATE TABLE d.s.a (id INT) TBLPROPERTIES ('mine' = '1');");
    warehouse.alter("ALTER TABLE d.s.a SET TBLPROPERTIES ('theirs' = '2')");

    assertThat(sql(review("CREATE TABLE d.s.a (id INT);")))
        .singleElement()
        .asString()
        .contains("UNSET", "mine")
        .doesNotContain("theirs");
  }

  @Test
  void aDeletedGrantOnAllIsRevokedFromOthersTables() throws SQLException {
    warehouse.alter("CREATE TABLE d.s.theirs (id INT)");
    Set<String> schema = Set.of("d.s");
    deploy(
        review(
            managing(TWO + "GRANT SELECT ON ALL TABLES IN SCHEMA d.s TO ROLE r;", schema, schema),
            Policy.strict()));

    Review review = review(managing(TWO, schema, schema), Policy.strict());
    assertThat(sql(review)).hasSize(3).allMatch(statement -> statement.startsWith("REVOKE SELECT"));
    assertThat(origins(review)).containsOnly(Origin.PROJECT);
  }

  @Test
  void theRecordFollowsARename() throws SQLException {
    deploy(TWO + GRANT);
    String renamed = "-- @renamed-from d.s.a\n" + TWO.replace("d.s.a", "d.s.c");
    assertThat(sql(review(renamed))).contains("REVOKE SELECT ON TABLE D.S.C FROM ROLE READER");

    deploy(renamed + GRANT.replace("d.s.a", "d.s.c"));
    assertThat(origins(review(renamed.replace("one", "new"))))
        .containsExactly(Origin.PROJECT, Origin.PROJECT);
    assertThat(
            origins(
                review(renamed.substring(renamed.indexOf('\n')) + "CREATE TABLE d.s.a (id INT);")))
        .containsOnly(Origin.PROJECT);
  }

  @Test
  void eachStageOfARollingChangeIsTheProjects() throws SQLException {
    deploy(TWO);
    SchemaModel project =
        parse(
                "-- @renamed-from d.s.a\n"
                    + TWO.replace("d.s.a (id INT", "d.s.c (n INT -- @renamed-from id\n"))
            .withStrategy(Strategy.ROLLING);
    for (int stage = 1; stage <= 2; stage++) {
      Review review = review(project, Policy.allowAll());
      assertThat(origins(review)).containsOnly(Origin.PROJECT);
      deploy(review);
    }
    assertThat(review(project, Policy.strict()).changes()).isEmpty();
  }

  @Test
  void aDeletedRoleThatStaysLosesItsGrants() throws SQLException {
    Set<String> schema = Set.of("d.s");
    deploy(
        review(managing(TWO + "CREATE ROLE reader;" + GRANT, schema, Set.of()), Policy.strict()));

    assertThat(sql(review(managing(TWO, schema, Set.of()), Policy.strict())))
        .containsExactly("REVOKE SELECT ON TABLE D.S.A FROM ROLE READER");
  }

  @Test
  void aChangeThatAPipelineMakesLaterIsNoHotfix(@TempDir Path folder) throws Exception {
    onDatabricks();
    String view = "CREATE OR REFRESH MATERIALIZED VIEW d.s.m AS SELECT %d AS n;";
    Files.writeString(folder.resolve("driftgate.yml"), "pipelines: [m.sql]");
    for (int edit = 1; edit <= 3; edit++) {
      Files.writeString(folder.resolve("m.sql"), view.formatted(edit));
      Review review = review(Schemas.read(dialect, folder), Policy.allowAll());
      assertThat(review.changes()).hasSize(1);
      assertThat(review.findings()).noneMatch(found -> found.code().equals("drift-overwritten"));
      assertThat(deploy(review).steps()).isEmpty();
      warehouse.alter(view.formatted(edit).replace("REFRESH", "REPLACE"));
    }
    deploy(review(Schemas.read(dialect, folder), Policy.strict()));
    warehouse.alter(view.formatted(9).replace("REFRESH", "REPLACE"));
    assertThat(origins(review(Schemas.read(dialect, folder), Policy.strict())))
        .containsExactly(Origin.WAREHOUSE);
  }

  @Test
  void anExcludedObjectKeepsItsRecord() throws SQLException {
    deploy(TWO);
    warehouse.alter(HOTFIX);
    String next = TWO.replace("one", "new");
    deploy(review(managing(next, Set.of("d.s"), Set.of(), "d.s.b"), Policy.strict()));

    assertThat(origins(review(next))).containsExactly(Origin.WAREHOUSE);
  }

  @Test
  void anObjectWithAnAcceptedGapKeepsItsRecord() throws SQLException {
    deploy(TWO + GRANT);
    String unknown = TWO.replace("COMMENT = 'one'", "SHINY = TRUE").replace("two", "new");
    assertThat(review(unknown).verdict()).isEqualTo(Verdict.INCOMPLETE);
    deploy(
        review(
            parse(unknown),
            Policy.strict().with(new Waiver(Optional.empty(), "d.s.a", "later", true))));

    Review review = review(TWO.replace("two", "new"));
    assertThat(sql(review)).containsExactly("REVOKE SELECT ON TABLE D.S.A FROM ROLE READER");
    assertThat(origins(review)).containsExactly(Origin.PROJECT);
  }

  @Test
  void aSchemaThatTheProjectTakesOnIsNoDrift() throws SQLException {
    warehouse =
        new FakeWarehouse(
            parse(
                "CREATE SCHEMA d.s; CREATE TABLE d.o.t (id INT); CREATE TABLE d.o.old (id INT); CREATE ROLE r;"));
    deploy(review(managing(TWO, Set.of("d.s"), Set.of()), Policy.strict()));

    String wider =
        TWO
            + "CREATE TABLE d.o.t (id INT, n INT); CREATE TABLE d.o.u (id INT); CREATE ROLE r COMMENT = 'x';";
    assertThat(origins(review(managing(wider, Set.of("d.s", "d.o"), Set.of()), Policy.strict())))
        .hasSize(4)
        .containsOnly(Origin.PROJECT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"d.s", "d.o"})
  void twoProjectsKeepABaselineEach(String schema) throws SQLException {
    warehouse.alter("CREATE SCHEMA d.o");
    Set<String> shared = schema.equals("d.s") ? Set.of(schema) : Set.of();
    String both = "GRANT USAGE ON DATABASE d TO ROLE everybody;";
    String other = "CREATE TABLE " + schema + ".x (id INT);";
    SchemaModel first =
        managing(TWO + both + "GRANT USAGE ON DATABASE d TO ROLE first;", Set.of("d.s"), shared);
    deploy(review(first, Policy.strict()));

    Review second =
        review(
            managing(
                other + both + "GRANT USAGE ON DATABASE d TO ROLE second;", Set.of(schema), shared),
            Policy.strict());
    assertThat(second.lacksBaseline()).isTrue();
    deploy(second);

    assertThat(sql(review(managing(other, Set.of(schema), shared), Policy.strict())))
        .containsExactly("REVOKE USAGE ON DATABASE D FROM ROLE SECOND");
    warehouse.alter(HOTFIX);
    assertThat(origins(review(first, Policy.strict()))).containsExactly(Origin.WAREHOUSE);
  }

  @Test
  void aPartOfASplitProjectRevokesNothingOutsideItsSchemas() throws SQLException {
    deploy(
        TWO
            + GRANT
            + "CREATE SCHEMA d.o; CREATE TABLE d.o.x (id INT); GRANT USAGE ON DATABASE d TO ROLE other;");

    assertThat(sql(review(managing(TWO, Set.of("d.s"), Set.of()), Policy.strict())))
        .containsExactly("REVOKE SELECT ON TABLE D.S.A FROM ROLE READER");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPlanSavedBeforeAnotherDeployKeepsWhatThatRecorded(boolean first) throws SQLException {
    warehouse = new FakeWarehouse(parse(TWO));
    if (!first) {
      deploy(TWO);
    }
    SavedPlan older = plan(review(TWO.replace("two", "new")));
    deploy(TWO.replace("one", "new") + GRANT);
    Release.deploy(warehouse.connect(), older);

    assertThat(origins(review(TWO))).hasSize(3).containsOnly(Origin.PROJECT);
    Release.rollBack(warehouse.connect(), older);
    assertThat(origins(review(TWO.replace("two", "third"))))
        .hasSize(3)
        .containsOnly(Origin.PROJECT);
  }

  @Test
  void aRollbackTakesTheRecordBack() throws SQLException {
    SavedPlan first = deploy(TWO + GRANT);
    String next = TWO.replace("one", "new");
    SavedPlan second = deploy(next);
    Release.rollBack(warehouse.connect(), second);

    assertThat(origins(review(next))).containsExactly(Origin.PROJECT, Origin.PROJECT);
    Release.rollBack(warehouse.connect(), first);
    assertThat(review(TWO).lacksBaseline()).isTrue();
  }

  @Test
  void aDeployThatDiesAnywhereIsRecordedByItsResume() throws SQLException {
    String next = TWO.replace("one", "new").replace("two", "new");
    Predicate<String> counted =
        sql -> sql.startsWith("ALTER") || sql.matches("INSERT .* SELECT 'baseline.*");
    for (int statement = 1; statement <= 4; statement++) {
      warehouse = new FakeWarehouse(parse(TWO));
      deploy(TWO);
      SavedPlan plan = plan(review(next));
      Target dying = warehouse.dyingAt(counted, statement, true);
      assertThatThrownBy(() -> Release.deploy(dying, plan)).isInstanceOf(FakeWarehouse.Death.class);
      assertThat(review(next).verdict()).isEqualTo(Verdict.PASS);

      warehouse.outliveLeases();
      assertThat(Release.deploy(warehouse.connect(), plan).status()).isEqualTo(Status.APPLIED);
      assertThat(origins(review(TWO))).containsExactly(Origin.PROJECT, Origin.PROJECT);
      Release.rollBack(warehouse.connect(), plan);
      assertThat(origins(review(next))).containsExactly(Origin.PROJECT, Origin.PROJECT);
    }
  }

  @Test
  void aHandWrittenScriptIsNeitherTheProjectsNorLost() throws SQLException {
    deploy(TWO);
    deploy(Schemas.check(HOTFIX, live()).classify(Policy.strict()));

    assertThat(origins(review(TWO))).containsExactly(Origin.WAREHOUSE);
  }

  @Test
  void aPlanThatCouldNotSeeTheBaselineDoesNotUndoAHotfix() throws SQLException {
    deploy(TWO);
    warehouse.alter(HOTFIX);
    SavedPlan blind =
        plan(Schemas.compare(parse(TWO), warehouse.model()).classify(Policy.strict()));

    assertThat(assertRefused(Reason.STALE, () -> Release.deploy(warehouse.connect(), blind)))
        .contains("without the baseline", "D.S.B");
  }

  private void compileDefaults() {
    warehouse.compiler = sql -> sql.replace("DATEADD(day, 1, CURRENT_DATE())", COMPILED);
  }

  @Test
  void aRespelledDefaultIsAppliedAndThenNoChange() throws SQLException {
    compileDefaults();
    deploy(STAMPED);
    assertThat(Snapshots.toJson(live())).contains(COMPILED);
    assertThat(review(STAMPED.replace("DATEADD(day,", "dateadd( DAY ,")).changes()).isEmpty();
    assertThat(review(STAMPED.replace("DATEADD(day, 1, CURRENT_DATE())", COMPILED)).changes())
        .isEmpty();
    assertThat(origins(review(STAMPED.replace(" 1,", " 2,")))).containsExactly(Origin.PROJECT);

    String widened = STAMPED.replace("(10)", "(20)");
    assertThat(deploy(widened).steps()).hasSize(1);
    assertThat(review(widened).changes()).isEmpty();

    String renamed =
        widened.replace("at DATE", "due DATE").replace("()));", "()) -- @renamed-from at\n);");
    assertThat(deploy(renamed).steps()).hasSize(1);
    assertThat(review(renamed).changes()).isEmpty();
  }

  @Test
  void aRebuildWritesTheProjectsSpellingAndRollsBack() throws SQLException {
    compileDefaults();
    deploy(STAMPED);
    String narrowed = STAMPED.replace("(10)", "(5)");
    SavedPlan plan = deploy(review(parse(narrowed), Policy.allowAll()));

    assertThat(plan.steps())
        .anyMatch(step -> step.sql().contains("DATEADD"))
        .noneMatch(step -> step.sql().contains(COMPILED));
    assertThat(review(narrowed).changes()).isEmpty();
    assertThat(Release.rollBack(warehouse.connect(), plan).status()).isEqualTo(Status.ROLLED_BACK);
    assertThat(review(STAMPED).changes()).isEmpty();
  }

  @Test
  void aTableThatWasRespelledBeforeAnyRecordIsRebuiltOnce() throws SQLException {
    compileDefaults();
    warehouse.alter(STAMPED);
    deploy(review(parse(STAMPED), Policy.allowAll()));

    assertThat(review(STAMPED).changes()).isEmpty();
  }

  @Test
  void aRespelledCheckAndAHotfixOfARespelledDefault() throws SQLException {
    onDatabricks();
    warehouse.compiler =
        sql -> sql.replace("now()", "current_timestamp()").replace("id != 0", "NOT (id = 0)");
    String table =
        "CREATE TABLE d.s.t (id INT, at TIMESTAMP DEFAULT now()); ALTER TABLE d.s.t ADD CONSTRAINT c CHECK (id != 0);";
    deploy(table);
    assertThat(review(table).changes()).isEmpty();

    warehouse.alter("ALTER TABLE d.s.t ALTER COLUMN at SET DEFAULT current_date()");
    assertThat(origins(review(table))).containsExactly(Origin.WAREHOUSE);
    deploy(review(parse(table), Policy.allowAll()));
    assertThat(review(table).changes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SET DEFAULT current_user()", "SET DEFAULT upper('b')", "DROP DEFAULT"})
  void aDefaultThatDidNotTakeEffectFailsTheReadBack(String stored) throws SQLException {
    onDatabricks();
    String table = "CREATE TABLE d.s.t (who STRING DEFAULT current_user());";
    deploy(table);
    warehouse.compiler = sql -> sql.replace("SET DEFAULT upper('a')", stored);

    assertThat(
            Release.failure(() -> deploy(table.replace("current_user()", "upper('a')"))).detail())
        .contains("not as planned", "DEFAULT");
    assertThat(warehouse.records.lines("baseline")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "'\"data\":\"H', '\"data\":\"h', damaged",
    "'\"version\":1', '\"version\":2', damaged",
    "'{\"log', '{log', live.json.baseline so that",
    "'\"formatVersion\":1', '\"formatVersion\":2', newer release"
  })
  void aRecordThatCannotBeReadIsAGap(String from, String to, String reason, @TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("live.json"), Snapshots.toJson(parse(TWO)));
    Target target = Target.snapshot(dialect, file);
    Function<String, Comparison> compared =
        sql -> Schemas.compare(parse(sql), Schemas.read(dialect, file));
    Release.deploy(
        target,
        SavedPlan.of(compared.apply(TWO).classify(Policy.strict()), target.identity()).build());
    SavedPlan earlier =
        SavedPlan.of(compared.apply(TWO + GRANT).classify(Policy.strict()), target.identity())
            .build();
    Path record = folder.resolve("live.json.baseline");
    String damaged = Files.readString(record).replace(from, to);
    Files.writeString(record, damaged);

    Review review = compared.apply(TWO).classify(Policy.allowAll());
    assertThat(review.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(review.gaps())
        .singleElement()
        .matches(gap -> gap.name().equals("baseline") && gap.reason().contains(reason));
    assertThat(assertRefused(Reason.RECORDS_DAMAGED, () -> Release.deploy(target, earlier)))
        .contains(reason);

    Review accepted =
        compared
            .apply(TWO + GRANT)
            .classify(Policy.strict().with(new Waiver(Optional.empty(), "baseline", "lost", true)));
    assertThat(Release.deploy(target, SavedPlan.of(accepted, target.identity()).build()).status())
        .isEqualTo(Status.APPLIED);
    assertThat(record).hasContent(damaged);
  }

  @Test
  void aLargeBaselineIsCutIntoRowsThatFitAStatement() throws SQLException {
    Random random = new Random(1);
    String project =
        IntStream.range(0, 400)
            .mapToObj(
                i ->
                    "CREATE TABLE d.s.t%d (id INT) COMMENT = '%s';"
                        .formatted(i, new BigInteger(4000, random).toString(16)))
            .collect(joining());
    warehouse = new FakeWarehouse(parse(project));
    deploy(project);

    assertThat(warehouse.records.entries)
        .allMatch(entry -> entry.text().length() < 300_000)
        .filteredOn(entry -> entry.log().startsWith("baseline "))
        .hasSizeGreaterThan(1);
    Review next = review(project + GRANT.replace("d.s.a", "d.s.t7"));
    assertThat(origins(next)).containsExactly(Origin.PROJECT);
    assertThat(plan(next).toJson()).hasSizeLessThan(20_000);
  }

  @Test
  void aSecretThatOnlyAVariableShowsIsNotRecorded(@TempDir Path folder) throws Exception {
    String secret = "zebra-42-crossing";
    String view = "CREATE VIEW d.s.%s AS SELECT '%s' AS k;";
    warehouse.alter(view.formatted("kept", secret));
    Files.writeString(
        folder.resolve("views.sql"),
        view.formatted("kept", "${api_token}") + view.formatted("made", "${api_token}"));
    SchemaModel project =
        Schemas.read(dialect, folder, ReadOptions.NONE.withVariable("api_token", secret));
    SavedPlan plan = plan(review(project, Policy.allowAll()));
    Release.deploy(warehouse.connect(), plan, DeployOptions.DEFAULT.withSecrets(name -> secret));

    DeployedProject record = live().deployed().orElseThrow().projects().get(0);
    assertThat(Snapshots.toJson(live())).contains(secret);
    assertThat(
            plan.toJson() + Snapshots.toJson(record.written()) + Snapshots.toJson(record.printed()))
        .contains("D.S.MADE")
        .doesNotContain(secret);
    assertThat(review(project, Policy.allowAll()).changes()).isEmpty();
  }
}
