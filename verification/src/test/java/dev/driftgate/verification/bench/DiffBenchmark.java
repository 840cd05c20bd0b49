package dev.driftgate.verification.bench;

import static com.google.common.base.Preconditions.checkState;
import static dev.driftgate.snowflake.Snowflake.DIALECT;
import static dev.driftgate.verification.bench.Timer.heading;
import static dev.driftgate.verification.bench.Timer.row;

import dev.driftgate.Schemas;
import dev.driftgate.Script;
import dev.driftgate.model.Mandate;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import liquibase.CatalogAndSchema;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.database.jvm.JdbcConnection;
import liquibase.diff.DiffGeneratorFactory;
import liquibase.diff.DiffResult;
import liquibase.diff.compare.CompareControl;
import liquibase.snapshot.DatabaseSnapshot;
import liquibase.snapshot.SnapshotControl;
import liquibase.snapshot.SnapshotGeneratorFactory;
import liquibase.structure.core.Column;
import liquibase.structure.core.Table;
import liquibase.structure.core.View;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Compare, classify and render, beside Liquibase's diff of the same two schemas. */
@BenchmarkMode(Mode.AverageTime)
@Fork(
    jvmArgs = {
      "-Xms4g",
      "-Xmx4g",
      "-XX:+UseParallelGC",
      DiffBenchmark.NO_ANALYTICS,
      DiffBenchmark.NO_LOG
    })
public class DiffBenchmark {
  static final String NO_ANALYTICS = "-Dliquibase.analytics.enabled=false";
  static final String NO_LOG = "-Djava.util.logging.config.file=/dev/null";

  static void run(Class<?> benchmark, String... estates) throws Exception {
    heading("Tables/percent changed", "Compare, classify, render", "Liquibase's diff", "Ratio");
    for (String estate : Estate.present(estates)) {
      Map<String, Figure> time = Jmh.run(benchmark, estate);
      row(
          estate,
          time.get("driftgate"),
          time.get("liquibase"),
          time.get("liquibase").over(time.get("driftgate")));
    }
  }

  /** The two sides, read beforehand. */
  @State(Scope.Benchmark)
  public static class Models {
    @Param("1000/1")
    public String input;

    SchemaModel project;
    SchemaModel live;

    @Setup
    public void read() throws IOException {
      Estate estate = Estate.named(input);
      project = Schemas.parse(DIALECT, Estate.sql(estate.project()));
      live = Schemas.parse(DIALECT, Estate.sql(estate.live()));
    }
  }

  /**
   * A model keeps the indexes that a comparison builds, so each call takes a copy that has none.
   * The warm-up is long, since much of the code runs only a few times in a call.
   */
  @Benchmark
  @Warmup(iterations = 30, time = 1)
  @Measurement(iterations = 5, time = 1)
  public String driftgate(Models models) {
    Script script =
        Schemas.compare(
                models.project.withMandate(Mandate.DEFAULT),
                models.live.withMandate(Mandate.DEFAULT))
            .classify(Policy.allowAll())
            .render();
    checkState(script.statements().size() >= 20, "changes are missing");
    return script.sql();
  }

  /** Liquibase's snapshots of the two sides, taken from H2 beforehand. They hold no grants. */
  @State(Scope.Benchmark)
  public static class Snapshots {
    @Param("1000/1")
    public String input;

    DatabaseSnapshot project;
    DatabaseSnapshot live;
    CompareControl control;

    @Setup
    public void take() throws Exception {
      Estate estate = Estate.named(input);
      List<CatalogAndSchema> schemas =
          IntStream.range(0, estate.schemas())
              .mapToObj(i -> new CatalogAndSchema("DB", "S" + i))
              .toList();
      project = snapshot(estate.project(), schemas);
      live = snapshot(estate.live(), schemas);
      control =
          new CompareControl(
              schemas.stream()
                  .map(each -> new CompareControl.SchemaComparison(each, each))
                  .toArray(CompareControl.SchemaComparison[]::new),
              project.getSnapshotControl().getTypesToInclude());
    }

    @SuppressWarnings("unchecked") // Its varargs are generic.
    private static DatabaseSnapshot snapshot(
        List<String> statements, List<CatalogAndSchema> schemas) throws Exception {
      // The connection stays open, since the diff asks it about letter case.
      Connection connection =
          DriverManager.getConnection(
              "jdbc:h2:mem:" + UUID.randomUUID() + "/db;NON_KEYWORDS=OFFSET");
      try (Statement statement = connection.createStatement()) {
        for (CatalogAndSchema schema : schemas) {
          statement.execute("CREATE SCHEMA " + schema.getSchemaName());
        }
        for (String sql : statements) {
          if (!sql.startsWith("GRANT")) {
            statement.execute(sql);
          }
        }
      }
      Database database =
          DatabaseFactory.getInstance()
              .findCorrectDatabaseImplementation(new JdbcConnection(connection));
      return SnapshotGeneratorFactory.getInstance()
          .createSnapshot(
              schemas.toArray(CatalogAndSchema[]::new),
              database,
              new SnapshotControl(database, Table.class, View.class, Column.class));
    }
  }

  @Benchmark
  @Warmup(iterations = 3, time = 1)
  @Measurement(iterations = 3, time = 1)
  public DiffResult liquibase(Snapshots snapshots) throws Exception {
    DiffResult result =
        DiffGeneratorFactory.getInstance()
            .compare(snapshots.project, snapshots.live, snapshots.control);
    checkState(result.getMissingObjects(Column.class).size() >= 10, "changes are missing");
    return result;
  }
}
