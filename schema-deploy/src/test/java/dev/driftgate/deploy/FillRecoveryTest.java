package dev.driftgate.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.databricks.Databricks;
import dev.driftgate.plan.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A plan with fills that fails at any step can be finished, and can be rolled back. */
class FillRecoveryTest {
  private static final String BOTH =
      """
      CREATE TABLE d.s.people (id INT, [whole STRING|given STRING NOT NULL DEFAULT '' -- @fill upper(whole)
      ]);
      CREATE TABLE d.s.visits (id INT, day [STRING|DATE -- @fill to_date(trim(day))
      ]);
      """;

  static List<Release> releases() {
    return List.of(Release.snowflake(BOTH), Release.of(Databricks.DIALECT, BOTH));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aResumeFillsBeforeTheSourceGoesAndNeverAfter(Release release) throws SQLException {
    SavedPlan plan = release.plan(new CountingTarget(release.live()));
    String fill =
        plan.steps().stream()
            .filter(step -> step.role() == Step.Role.FILL)
            .findFirst()
            .orElseThrow()
            .sql();

    for (SavedStep step : plan.steps()) {
      CountingTarget target = failedAt(release, plan, step);
      int before = target.warehouse.ran().size();

      assertThat(Release.deploy(target, plan).status()).isEqualTo(Receipt.Status.APPLIED);

      List<String> resumed = target.warehouse.ran().subList(before, target.warehouse.ran().size());
      assertThat(resumed.contains(fill))
          .as("%s", resumed)
          .isEqualTo(resumed.stream().anyMatch(sql -> sql.contains("DROP COLUMN")));
      Release.assertAt(release.project(), target.warehouse.model());
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everyStepIsRolledBackWithoutCastingBack(Release release) throws SQLException {
    SavedPlan plan = release.plan(new CountingTarget(release.live()));

    for (SavedStep step : plan.steps()) {
      CountingTarget target = failedAt(release, plan, step);
      int before = target.warehouse.ran().size();

      Release.rollBack(target, plan);

      assertThat(target.warehouse.ran().subList(before, target.warehouse.ran().size()))
          .noneMatch(sql -> sql.startsWith("INSERT"));
      Release.assertAt(release.live(), target.warehouse.model());
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void aRehearsalRunsTheFills(Release release, @TempDir Path folder)
      throws IOException, SQLException {
    Target target = Target.snapshot(release.dialect(), release.snapshot(folder));

    RehearsalReport report = Deployer.on(target).rehearse(Rehearsal.of(release.plan(target)));

    assertThat(report.entries())
        .filteredOn(entry -> entry.stage() == RehearsalReport.Stage.STEP)
        .as(report.text())
        .isNotEmpty()
        .allMatch(entry -> entry.status() == RehearsalReport.Status.PASSED);
  }

  private static CountingTarget failedAt(Release release, SavedPlan plan, SavedStep step) {
    AtomicBoolean failed = new AtomicBoolean();
    CountingTarget target =
        new CountingTarget(release.live())
            .answering(
                sql -> {
                  if (sql.equals(step.sql()) && !failed.getAndSet(true)) {
                    throw new SQLException("no");
                  }
                  return null;
                });
    Release.failure(() -> Release.deploy(target, plan));
    return target;
  }
}
