package dev.driftgate.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.Strategy;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeds through saved plans, on warehouses that only replay the statements. */
class SeedDeployTest {
  private static final String TABLE = "CREATE TABLE d.s.t (id INT, name STRING)";
  private static final String ROWS = "id,name\n1,[one|One]\n[2,two|3,three]\n4,\n";

  @TempDir Path folder;

  /** Each {@code [old|new]} is one way in live, and the other in the project. */
  record Edit(Dialect dialect, String title, String sql, String csv) {
    SchemaModel read(Path folder, boolean project) {
      Function<String, String> side =
          both ->
              project
                  ? Release.of(dialect, both).projectSql()
                  : Release.of(dialect, both).liveSql();
      Path root = folder.resolve(project ? "project" : "live");
      String text = side.apply(sql);
      String rows = side.apply(csv);
      TestFiles.write(root, "t.sql", "CREATE TABLE d.s.other (id INT);\n" + text);
      TestFiles.write(root, "t.csv", rows);
      TestFiles.write(
          root,
          "driftgate.yml",
          text.isEmpty()
              ? "dialect: " + dialect.name()
              : "seeds: [{table: d.s.%s, file: t.csv, key: %s}]"
                  .formatted(
                      text.contains("d.s.u") ? "u" : "t", rows.substring(0, rows.indexOf(','))));
      return Schemas.read(dialect, root)
          .withStrategy(title.equals("blue/green") ? Strategy.BLUE_GREEN : Strategy.IN_PLACE);
    }

    @Override
    public String toString() {
      return dialect.name() + ": " + title;
    }
  }

  static Stream<Edit> edits() {
    String many =
        IntStream.range(5, 1100).mapToObj(id -> id + ",x\n").collect(Collectors.joining());
    return Stream.of(Snowflake.DIALECT, Databricks.DIALECT)
        .flatMap(
            dialect ->
                Stream.of(
                    new Edit(dialect, "rows", TABLE, ROWS),
                    new Edit(dialect, "padded key", TABLE.replace("id INT", "id CHAR(3)"), ROWS),
                    new Edit(
                        dialect,
                        "padded key, created",
                        "[|CREATE TABLE d.s.t (id CHAR(3), name STRING)]",
                        ROWS),
                    new Edit(dialect, "batches", TABLE, ROWS + "[|" + many + "]"),
                    new Edit(dialect, "created", "[|" + TABLE + "]", ROWS),
                    new Edit(dialect, "dropped", "[" + TABLE + "|]", ROWS),
                    new Edit(
                        dialect,
                        "columns",
                        "CREATE TABLE d.s.t (id INT, [old|fresh] STRING NOT NULL)",
                        "id,[old|fresh]\n1,a\n[2|3],b\n"),
                    new Edit(
                        dialect,
                        "renames",
                        "[|-- @renamed-from t]\nCREATE TABLE d.s.[t|u] (\n[id INT,|code INT, -- @renamed-from id]\nname STRING[|, n INT NOT NULL])",
                        "[id|code],name[|,n]\n1,a[|,1]\n[2,b|3,c,3]\n"),
                    new Edit(
                        dialect,
                        "rebuild",
                        "CREATE TABLE d.s.t (id [STRING|INT], name STRING[|, n INT NOT NULL])",
                        "id,name[|,n]\n1,a[|,1]\n[2,b|3,c,3]\n"),
                    new Edit(
                        dialect,
                        "rebuild alone",
                        "CREATE TABLE d.s.t (id INT, name STRING, n [STRING|INT])",
                        "id,name\n1,a\n"),
                    new Edit(
                        dialect,
                        "fill",
                        "CREATE TABLE d.s.t (id INT,\nname [STRING|INT -- @fill LENGTH(name)]\n)",
                        "id,name\n1,7\n"),
                    new Edit(
                        dialect,
                        "blue/green",
                        "CREATE TABLE d.s.t (id INT, name STRING[| NOT NULL])",
                        "id,name\n1,[|one]\n")));
  }

  private static SavedPlan plan(SchemaModel project, Target target) throws SQLException {
    return SavedPlan.of(
            Probes.addTo(
                Schemas.compare(project, target.read(project.scope())).classify(Policy.allowAll()),
                target),
            target.identity())
        .rollbackPolicy(Policy.allowAll())
        .build();
  }

  private Target snapshot(SchemaModel live) {
    return Target.snapshot(
        Dialect.of(live), TestFiles.write(folder, "live.json", Snapshots.toJson(live)));
  }

  @ParameterizedTest
  @MethodSource("edits")
  void aSnapshotIsRehearsedGetsTheRowsAndGoesBack(Edit edit) throws SQLException {
    SchemaModel live = edit.read(folder, false);
    SchemaModel project = edit.read(folder, true);
    Target target = snapshot(live);
    SavedPlan plan = plan(project, target);
    RehearsalReport report = Deployer.on(target).rehearse(Rehearsal.of(plan));
    assertThat(report.status()).as(report.text()).isEqualTo(RehearsalReport.Status.PASSED);

    assertThat(Release.deploy(target, plan).status()).isEqualTo(Receipt.Status.APPLIED);
    Release.assertAt(project, target.read(Scope.EVERYTHING));
    Release.rollBack(target, plan);
    Release.assertAt(live, target.read(Scope.EVERYTHING));
  }

  @ParameterizedTest
  @MethodSource("edits")
  void aDeployThatDiesAfterAnyStepIsResumedOrRolledBack(Edit edit) throws SQLException {
    SchemaModel live = edit.read(folder, false);
    SchemaModel project = edit.read(folder, true);
    SavedPlan plan = plan(project, new FakeWarehouse(live).connect());
    for (SavedStep step : plan.steps()) {
      for (boolean resumed : List.of(true, false)) {
        FakeWarehouse warehouse = new FakeWarehouse(live);
        assertThatThrownBy(
                () -> Release.deploy(warehouse.dyingAt(step.sql()::equals, 1, true), plan))
            .isInstanceOf(FakeWarehouse.Death.class);
        warehouse.outliveLeases();
        Receipt receipt =
            resumed
                ? Release.deploy(warehouse.connect(), plan)
                : Release.rollBack(warehouse.connect(), plan);
        assertThat(receipt.status())
            .isEqualTo(resumed ? Receipt.Status.APPLIED : Receipt.Status.ROLLED_BACK);
        Release.assertAt(resumed ? project : live, warehouse.model());
      }
    }
  }

  @Test
  void aRowThatMovesMakesThePlanStale() throws SQLException {
    Edit edit = new Edit(Snowflake.DIALECT, "rows", TABLE, ROWS);
    Target target = snapshot(edit.read(folder, false));
    SavedPlan plan = plan(edit.read(folder, true), target);
    Path file = folder.resolve("live.json");
    TestFiles.write(file, SourceFiles.read(file).replace("\"two\"", "\"hotfix\""));
    assertThat(
            Release.assertRefused(
                DeployRefusedException.Reason.STALE, () -> Release.deploy(target, plan)))
        .contains("D.S.T has changed");
  }

  @Test
  void undoingAHotfixOfADeployedRowNeedsItsGate() throws SQLException {
    Edit edit = new Edit(Snowflake.DIALECT, "rows", TABLE, ROWS);
    Target target = snapshot(edit.read(folder, false));
    Path file = folder.resolve("live.json");
    SchemaModel project = edit.read(folder, true);
    Release.deploy(target, plan(project, target));
    SchemaModel edited =
        new Edit(Snowflake.DIALECT, "rows", TABLE, ROWS.replace("One", "Uno")).read(folder, true);
    assertThat(
            Schemas.compare(edited, Schemas.read(Snowflake.DIALECT, file))
                .classify(Policy.strict())
                .findings())
        .isEmpty();

    TestFiles.write(file, SourceFiles.read(file).replace("\"three\"", "\"hotfix\""));
    assertThat(
            Schemas.compare(project, Schemas.read(Snowflake.DIALECT, file))
                .classify(Policy.strict())
                .findings())
        .extracting(Finding::code)
        .containsExactly("drift-overwritten");
  }

  @Test
  void aMergeThatLeavesNoTraceFailsTheDeploy() throws SQLException {
    Edit edit = new Edit(Snowflake.DIALECT, "rows", TABLE, ROWS);
    CountingTarget target =
        new CountingTarget(edit.read(folder, false))
            .answering(sql -> sql.startsWith("MERGE") ? List.of() : null);
    SavedPlan plan = plan(edit.read(folder, true), target);
    assertThat(Release.failure(() -> Release.deploy(target, plan)).detail())
        .contains("D.S.T differs in its rows");
  }

  @Test
  void aRehearsalDrawsNothingFromTheSourcesSequence() throws SQLException {
    Edit edit =
        new Edit(
            Snowflake.DIALECT,
            "rows",
            "CREATE SEQUENCE d.s.q; CREATE TABLE d.s.t (id INT, name STRING, n INT DEFAULT d.s.q.NEXTVAL)",
            ROWS);
    Target target = snapshot(edit.read(folder, false));
    RehearsalReport report =
        Deployer.on(target).rehearse(Rehearsal.of(plan(edit.read(folder, true), target)));
    assertThat(report.status()).isEqualTo(RehearsalReport.Status.INCOMPLETE);
    assertThat(report.text()).contains("could draw from the source's sequences");
  }
}
