package dev.driftgate.verification.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.driftgate.Comparison;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.deploy.Approval;
import dev.driftgate.deploy.DeployOptions;
import dev.driftgate.deploy.Deployer;
import dev.driftgate.deploy.Probes;
import dev.driftgate.deploy.Receipt;
import dev.driftgate.deploy.Rehearsal;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Scope;
import dev.driftgate.plan.Step;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Probe;
import dev.driftgate.safety.Probe.Question;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Fills on real Delta tables with rows. */
@Tag("delta")
class FillOnDeltaTest {
  private static final String SPLIT =
      """
      CREATE TABLE $.t (
        id INT,
        given STRING, -- @fill split_part(whole, ' ', 1)
        family STRING -- @fill nullif(split_part(whole, ' ', 2), '')
      )""";

  private final DeltaTarget target = new DeltaTarget();
  private final Deployer deployer = Deployer.on(target);

  @Test
  void aSplitIsRehearsedSurvivesAnInterruptionAtEachStepAndIsUndone() throws SQLException {
    rows(
        "CREATE TABLE $.t AS SELECT * FROM VALUES (1, 'Ada Lovelace'), (2, 'Plato') AS v(id, whole)");
    SavedPlan plan = plan(SPLIT);

    assertThat(deployer.rehearse(Rehearsal.of(plan)).text())
        .containsPattern("PASSED +reconcile .*t: rows 2, columns 3");
    for (SavedStep step : plan.steps()) {
      if (step.sql().contains("DROP COLUMN")) {
        // A writer that knows only the old column adds a row after the fill.
        interrupt(plan, step, sql -> rows("INSERT INTO $.t (id, whole) VALUES (3, 'Late Comer')"));
      }
      interrupt(plan, step, step.role() == Step.Role.FILL ? sql -> {} : Delta::run);
    }
    finish(plan);

    assertThat(rows("SELECT * FROM $.t"))
        .containsExactly("[1,Ada,Lovelace]", "[2,Plato,null]", "[3,Late,Comer]");
    assertThat(compare(SPLIT).changes()).isEmpty();

    deployer.rollback(plan, Approval.of(plan.digest()), DeployOptions.DEFAULT);

    assertThat(rows("SELECT * FROM $.t")).containsExactly("[1,Ada Lovelace]", "[2,Plato]");
  }

  @Test
  void aConversionSurvivesAnInterruptionAtEachStepAndIsUndone() {
    String project =
        """
        CREATE TABLE $.t (
          day DATE, -- @fill to_date(day, 'dd.MM.yyyy')
          cents BIGINT, -- @renamed-from price @fill price * 100
          dom CHAR(3), -- @fill substr(day, 1, 2)
          token STRING NOT NULL -- @fill uuid()
        )""";
    rows(
        "CREATE TABLE $.t AS SELECT * FROM VALUES ('31.01.2024', 9.99), (NULL, 0.05) AS v(day, price)");
    SavedPlan plan = plan(project);

    for (SavedStep step : plan.steps()) {
      interrupt(plan, step, Delta::run);
    }
    finish(plan);

    assertThat(rows("SELECT day, cents, dom, length(token) FROM $.t"))
        .containsExactly("[2024-01-31,999,31 ,36]", "[null,5,null,36]");
    assertThat(compare(project).changes()).isEmpty();

    deployer.rollback(plan, Approval.of(plan.digest()), DeployOptions.DEFAULT);

    assertThat(rows("SELECT * FROM $.t")).containsExactly("[31.01.2024,9.99]", "[null,0.05]");
  }

  @Test
  void probesCountTheRowsThatAFillWouldFailOnOrLeaveEmpty() {
    rows("CREATE TABLE $.t AS SELECT * FROM VALUES ('7'), ('seven'), (NULL) AS v(code)");
    String project =
        """
        CREATE TABLE $.t (
          code INT, -- @fill try_cast(code AS INT)
          n INT, -- @fill code
          short VARCHAR(3) NOT NULL, -- @fill upper(code)
          day DATE -- @fill to_date(code, 'dd.MM.yyyy')
        )""";

    assertThat(Probes.addTo(compare(project).classify(Policy.allowAll()), target).probes())
        .extracting(probe -> probe.path().toString(), Probe::question, Probe::status, Probe::count)
        .containsExactlyInAnyOrder(
            tuple("code", Question.MISFITS, Probe.Status.PASSED, 0L),
            tuple("code", Question.DROPPED_VALUES, Probe.Status.LOSES, 1L),
            tuple("n", Question.MISFITS, Probe.Status.FAILED, 1L),
            tuple("short", Question.MISFITS, Probe.Status.FAILED, 1L),
            tuple("short", Question.NULLS, Probe.Status.FAILED, 1L),
            tuple("day", Question.MISFITS, Probe.Status.UNKNOWN, 0L));
  }

  /** Deploys or resumes up to a step, runs {@code instead} on its SQL, and loses the connection. */
  private void interrupt(SavedPlan plan, SavedStep step, Consumer<String> instead) {
    target.tampering =
        sql -> {
          if (sql.equals(step.sql())) {
            instead.accept(sql);
            throw new IllegalStateException("the connection is lost");
          }
          return sql;
        };
    assertThatThrownBy(() -> deployer.deploy(plan, Approval.of(plan.digest())))
        .hasMessageContaining("the connection is lost");
    target.tampering = sql -> sql;
  }

  private void finish(SavedPlan plan) {
    assertThat(deployer.deploy(plan, Approval.of(plan.digest())).status())
        .isEqualTo(Receipt.Status.APPLIED);
  }

  private List<String> rows(String sql) {
    return Delta.run(sql.replace("$", target.schema)).stream()
        .map(Object::toString)
        .sorted()
        .toList();
  }

  private Comparison compare(String project) {
    return Schemas.compare(
        Schemas.parse(Databricks.DIALECT, project.replace("$", target.schema)),
        target.read(Scope.EVERYTHING));
  }

  private SavedPlan plan(String project) {
    return SavedPlan.of(compare(project).classify(Policy.allowAll()), target.identity())
        .recordsIn(ObjectName.of("driftgate"))
        .rollbackPolicy(Policy.allowAll())
        .build();
  }
}
