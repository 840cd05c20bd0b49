package dev.driftgate.verification.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.driftgate.Comparison;
import dev.driftgate.Review;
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
import dev.driftgate.diff.Detail;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.testkit.shared.TestFiles;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeds on real Delta tables with rows. */
@Tag("delta")
class SeedOnDeltaTest {
  private static final String COLUMNS =
      "code CHAR(3), day DATE, name STRING, rate DECIMAL(5,2), share DOUBLE, live BOOLEAN, seen TIMESTAMP, note STRING";

  @TempDir Path folder;
  private final DeltaTarget target = new DeltaTarget();
  private final Deployer deployer = Deployer.on(target);

  @Test
  void aSeedIsRehearsedSurvivesAnInterruptionAtEachStepAndIsUndone() throws SQLException {
    rows("CREATE TABLE $.t (" + COLUMNS + ")");
    rows(
        """
        INSERT INTO $.t VALUES
          ('A', DATE'2024-01-01', 'same', 1.5, 0.1, true, TIMESTAMP'2024-01-01 10:00:00.000123Z', 'kept'),
          ('B', DATE'2024-01-01', '', NULL, NULL, NULL, NULL, 'too'),
          ('C', NULL, 'no day', NULL, 1e300, false, NULL, NULL),
          ('D', DATE'2024-01-01', 'it\\'s gone', NULL, NULL, NULL, NULL, NULL)""");
    List<String> before = rows("SELECT * FROM $.t");
    SchemaModel project =
        project(
            COLUMNS + ", n INT",
            "code, day",
            """
        code,day,name,rate,share,live,seen,n
        A,2024/1/1,same,1.50,.1,TRUE,2024-01-01T12:00:00.000123+02:00,1
        B,2024-01-01,,-0.01,,no,,2
        007,9999-12-31,"Pa'anga \\n ${x}, ""so""
        on",,1e-7,,2024-06-01,3
        """);
    Review review = Probes.addTo(compare(project).classify(Policy.allowAll()), target);
    assertThat(review.changes().get(0).details(Detail.OfRows.class).get(1).after())
        .contains("code = 'A', day = '2024-01-01', n = '1'");
    SavedPlan plan =
        SavedPlan.of(review, target.identity())
            .recordsIn(ObjectName.of("driftgate"))
            .rollbackPolicy(Policy.allowAll())
            .build();
    Approval approval = Approval.of(plan.digest());
    assertThat(deployer.rehearse(Rehearsal.of(plan)).text())
        .containsPattern("PASSED +reconcile .*t: rows 3, columns 8");

    for (SavedStep step : plan.steps()) {
      target.tampering =
          sql -> {
            if (sql.equals(step.sql())) {
              Delta.run(sql);
              throw new IllegalStateException("the connection is lost");
            }
            return sql;
          };
      assertThatThrownBy(() -> deployer.deploy(plan, approval))
          .hasMessageContaining("the connection is lost");
    }
    target.tampering = sql -> sql;
    assertThat(deployer.deploy(plan, approval).status()).isEqualTo(Receipt.Status.APPLIED);
    assertThat(rows("SELECT * FROM $.t"))
        .containsExactly(
            "[007,9999-12-31,Pa'anga \\n ${x}, \"so\"\non,null,1.0E-7,null,2024-06-01T00:00:00Z,null,3]",
            "[A  ,2024-01-01,same,1.50,0.1,true,2024-01-01T10:00:00.000123Z,kept,1]",
            "[B  ,2024-01-01,null,-0.01,null,false,null,too,2]");
    assertThat(compare(project).changes()).isEmpty();

    deployer.rollback(plan, approval, DeployOptions.DEFAULT);
    assertThat(rows("SELECT * FROM $.t")).isEqualTo(before);
  }

  @Test
  void aMergeCanBeRepeated() {
    SchemaModel project =
        project("id INT, tag CHAR(2), name STRING", "id", "id,tag,name\n1,a,\n2,,\n");
    rows("CREATE TABLE $.t (id INT, tag CHAR(2), name STRING)");
    rows("INSERT INTO $.t VALUES (1, 'z', 'old')");
    String merge =
        Iterables.getOnlyElement(compare(project).classify(Policy.strict()).render().statements());
    Stream.of(merge, merge).forEach(Delta::run);
    assertThat(rows("SELECT * FROM $.t")).containsExactly("[1,a ,null]", "[2,null,null]");
    assertThat(compare(project).changes()).isEmpty();
  }

  private SchemaModel project(String columns, String key, String csv) {
    TestFiles.write(folder, "t.sql", "CREATE TABLE %s.t (%s)".formatted(target.schema, columns));
    TestFiles.write(
        folder,
        "driftgate.yml",
        "seeds: [{table: %s.t, file: t.csv, key: [%s]}]".formatted(target.schema, key));
    TestFiles.write(folder, "t.csv", csv);
    return Schemas.read(Databricks.DIALECT, folder);
  }

  private Comparison compare(SchemaModel project) {
    return Schemas.compare(project, target.read(project.scope()));
  }

  private List<String> rows(String sql) {
    return Delta.run(sql.replace("$", target.schema)).stream()
        .map(Object::toString)
        .sorted()
        .toList();
  }
}
