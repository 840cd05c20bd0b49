package dev.driftgate.cli.live;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.cli.Cli;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.databricks.live.DatabricksAnswers;
import dev.driftgate.databricks.live.DatabricksServer;
import dev.driftgate.deploy.Approval;
import dev.driftgate.deploy.DeployOptions;
import dev.driftgate.deploy.Deployer;
import dev.driftgate.deploy.FakeWarehouse;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.Target;
import dev.driftgate.live.Endpoint;
import dev.driftgate.model.Column;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.snowflake.live.SnowflakeAnswers;
import dev.driftgate.snowflake.live.SnowflakeServer;
import dev.driftgate.testkit.shared.Answer;
import dev.driftgate.testkit.shared.LoopbackServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plans and deploys through each real driver and each live reader. The server runs no SQL: its
 * records and its DDL go to a {@link FakeWarehouse}, and its listings are an estate's, with the
 * columns that the fake has gained.
 */
class DriverDeployTest {
  /**
   * One platform's estate.
   *
   * @param table gains the integer columns A and B in the project
   * @param estate the answers once it has these of them
   */
  record Platform(
      Dialect dialect,
      Function<Function<String, Answer>, LoopbackServer> server,
      String project,
      String table,
      Function<List<String>, Function<String, Answer>> estate) {
    @Override
    public String toString() {
      return dialect.name();
    }
  }

  static Stream<Platform> platforms() {
    String nickname = "\"Nick name\" VARCHAR(134217728)";
    String labels = "      labels MAP";
    String described = "{\"name\":\"labels\"";
    return Stream.of(
        new Platform(
            Snowflake.DIALECT,
            SnowflakeServer::new,
            SnowflakeAnswers.project().replace("\"Nick name\"", "a int, b int, \"Nick name\"")
                + ";\ngrant select on stream shop.raw.new_orders to role public;",
            "shop.core.customers",
            added ->
                SnowflakeAnswers.shop(
                    text ->
                        text.replace(nickname, nickname + each(added, ",\n\t%s NUMBER(38,0)")))),
        new Platform(
            Databricks.DIALECT,
            DatabricksServer::new,
            DatabricksAnswers.edited(
                DatabricksAnswers.resource("project.sql"),
                "labels map",
                "a int, b int, labels map"),
            "shop.sales.customers",
            added ->
                DatabricksAnswers.shop(
                    labels,
                    each(added, "      %s INT,\n") + labels,
                    described,
                    each(added, "{\"name\":\"%s\",\"type\":{\"name\":\"int\"},\"nullable\":true},")
                        + described)));
  }

  private static String each(List<String> names, String format) {
    return names.stream().map(format::formatted).collect(joining());
  }

  /** The state behind a server. */
  static final class Account implements Function<String, Answer> {
    private final Platform platform;
    private final FakeWarehouse warehouse;
    private volatile Function<String, Answer> listings;
    volatile Answer afterNextStep = Answer.DONE;
    volatile boolean hanging;

    /** How the statement starts that gets {@link #afterNextStep}. */
    volatile String interrupted = "";

    Account(Platform platform, SchemaModel live) {
      this.platform = platform;
      warehouse = new FakeWarehouse(live);
      listings = platform.estate.apply(List.of());
    }

    @Override
    public Answer apply(String sql) {
      boolean step = sql.matches("(?s)(ALTER TABLE|USE |INSERT INTO customers|BEGIN|COMMIT).*");
      if (step && hanging) {
        return new Answer.Running();
      }
      if (!step
          && !sql.matches("(?is).*driftgate.*|DESCRIBE HISTORY.*")
          && !sql.equals(platform.dialect.deploySql().orElseThrow().identity())) {
        return listings.apply(sql);
      }
      try {
        List<List<String>> rows = warehouse.connect().query(sql);
        if (step) {
          listings = platform.estate.apply(added());
          if (!sql.startsWith(interrupted)) {
            return Answer.DONE;
          }
          Answer answer = afterNextStep;
          afterNextStep = Answer.DONE;
          return answer;
        }
        return FakeAnswers.of(sql, rows);
      } catch (SQLException e) {
        return FakeAnswers.of(e);
      }
    }

    private List<String> added() {
      return warehouse
          .model()
          .find(ObjectKey.relation(platform.dialect.parseName(platform.table)))
          .orElseThrow()
          .columns()
          .stream()
          .map(Column::name)
          .filter(name -> name.length() == 1)
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("platforms")
  void aProbeIsAskedThroughTheDriver(Platform platform, @TempDir Path folder) throws Exception {
    Path project =
        Files.writeString(
            folder.resolve("project.sql"),
            platform.project.replace("a int, b", "a int not null, b"));
    Function<String, Answer> listings = platform.estate.apply(List.of());
    Answer count = Answer.columns("count").row("7");
    try (LoopbackServer server =
        platform.server.apply(
            sql -> sql.startsWith("SELECT COUNT(*) FROM") ? count : listings.apply(sql))) {
      assertThat(Cli.run("compare", project, server.url(), "--probe").ended(1).out())
          .contains("rows that nothing gives a value: 7");
    }
  }

  @ParameterizedTest
  @MethodSource("platforms")
  void aPlanIsDeployedAndResumedThroughTheDriver(Platform platform, @TempDir Path folder)
      throws Exception {
    Path project = Files.writeString(folder.resolve("project.sql"), platform.project);
    Path plan = folder.resolve("plan.json");
    try (LoopbackServer server = platform.server.apply(platform.estate.apply(List.of()))) {
      Scope scope = Schemas.read(platform.dialect, project).scope();
      Account account =
          new Account(platform, Schemas.read(platform.dialect, Endpoint.of(server.url()), scope));
      server.answerWith(account);
      Files.writeString(folder.resolve("driftgate.yml"), "records_in: shop.driftgate");

      Cli.run("plan", folder, server.url(), "--out", plan).ended(0);
      assertThat(server.statements()).allMatch(sql -> sql.matches("(?s)(SELECT|SHOW|DESC).*"));
      assertThat(Files.readString(plan)).doesNotContain("hunter2");
      Object[] deploy = {"deploy", plan, server.url(), "--approve", Cli.digestOf(plan)};

      account.afterNextStep = new Answer.Failure("57014", "000630", "The statement timed out.");
      Cli failed = Cli.run(Stream.concat(Stream.of(deploy), Stream.of("--format=json")).toArray());
      assertThat(failed.ended(2).err()).contains("step 1", "timed out");
      assertThat(failed.json().path("status").asText()).isEqualTo("FAILED");
      assertThat(failed.json().at("/problems/0/code").asText()).isEqualTo("deploy-failed");

      account.hanging = true;
      try (Connection connection = server.connect()) {
        SavedPlan saved = SavedPlan.read(plan);
        DeployOptions options =
            DeployOptions.DEFAULT.withCancellation(
                () -> server.statements().contains(saved.steps().get(1).sql()));
        assertThatThrownBy(
                () ->
                    Deployer.on(Target.jdbc(platform.dialect, connection))
                        .deploy(saved, Approval.of(saved.digest()), options))
            .hasMessageContaining("STOPPED: it was cancelled");
      }
      account.hanging = false;

      assertThat(Cli.run(deploy).ended(0).out())
          .startsWith("APPLIED: 2 of 2 steps done, 1 by this run");
      assertThat(account.warehouse.ran()).hasSize(2).doesNotHaveDuplicates();
      assertThat(server.statements())
          .anyMatch(sql -> sql.matches("INSERT .*\"queryId\":\"[\\w-]{8,}\".*"));
      assertThat(Cli.run("compare", folder, server.url()).ended(0).out()).contains("no changes");
      assertThat(Cli.run("audit", server.url(), "--records-in", "shop.driftgate").ended(0).out())
          .containsSubsequence("PLAN", "FAILED", "STOPPED", "APPLIED", "INTACT");
    }
  }

  @ParameterizedTest
  @MethodSource("platforms")
  void aScriptWhoseEveryStepLosesItsReplyRunsEachWriteOnce(Platform platform, @TempDir Path folder)
      throws Exception {
    Path project = Files.createDirectory(folder.resolve("project"));
    Files.writeString(project.resolve("project.sql"), platform.project);
    Files.writeString(
        project.resolve("driftgate.yml"),
        "records_in: shop.driftgate\ndatabase: shop\nschema: "
            + platform.dialect.parseName(platform.table).qualifier().get(1));
    boolean ordered = platform.dialect.equals(Databricks.DIALECT);
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
        ALTER TABLE customers ADD COLUMN a INT%s;
        INSERT INTO customers (a) VALUES (1);
        BEGIN TRANSACTION; INSERT INTO customers (a) VALUES (2); COMMIT;
        ALTER TABLE customers ADD COLUMN b INT%s;
        """
                .formatted(ordered ? " AFTER address" : "", ordered ? " AFTER a" : ""));
    Path plan = folder.resolve("plan.json");
    try (LoopbackServer server = platform.server.apply(platform.estate.apply(List.of()))) {
      Scope scope = Schemas.read(platform.dialect, project).scope();
      Account account =
          new Account(platform, Schemas.read(platform.dialect, Endpoint.of(server.url()), scope));
      server.answerWith(account);
      Cli.run("plan", "--script", script, server.url(), "--project", project, "--out", plan)
          .ended(0);
      List<Object> deploy = List.of("deploy", plan, server.url(), "--approve", Cli.digestOf(plan));
      List<String> answer = List.of();

      for (String lost : List.of("ALTER:", "INSERT:4", "COMMIT:5", "ALTER:")) {
        List<String> parts = Splitter.on(':').splitToList(lost);
        account.interrupted = parts.get(0);
        account.afterNextStep = new Answer.Failure("57014", "000630", "The statement timed out.");
        assertThat(
                Cli.run(Stream.concat(deploy.stream(), answer.stream()).toArray()).ended(2).err())
            .contains("timed out");
        answer = parts.get(1).isEmpty() ? List.of() : List.of("--ran", parts.get(1));
        if (!answer.isEmpty()) {
          assertThat(Cli.run(deploy.toArray()).ended(1).err()).contains(String.join(" ", answer));
        }
      }

      assertThat(Cli.run(deploy.toArray()).ended(0).out())
          .startsWith("APPLIED: 8 of 8 steps done, 0 by this run");
      assertThat(account.warehouse.ran())
          .filteredOn(sql -> !sql.startsWith("USE"))
          .hasSize(6)
          .doesNotHaveDuplicates();
      assertThat(Cli.run("audit", server.url(), "--records-in", "shop.driftgate").ended(0).out())
          .containsSubsequence("step 4 ran", "step 5 ran", "APPLIED", "INTACT");
    }
  }
}
