package dev.driftgate.cli.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.Schemas;
import dev.driftgate.cli.Cli;
import dev.driftgate.deploy.Approval;
import dev.driftgate.deploy.DeployFailedException;
import dev.driftgate.deploy.DeployOptions;
import dev.driftgate.deploy.Deployer;
import dev.driftgate.deploy.FakeWarehouse;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.Target;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.snowflake.live.SnowflakeAnswers;
import dev.driftgate.snowflake.live.SnowflakeServer;
import dev.driftgate.testkit.shared.Answer;
import dev.driftgate.testkit.shared.LoopbackServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A deploy's records stay on its own warehouse, whatever its steps do to the session. */
class DriverSessionTest {
  /** An account that knows which warehouse each statement ran on. Its steps do nothing else. */
  private static final class Account implements Function<String, Answer> {
    private static final Pattern CHOICE =
        Pattern.compile("(?:CREATE|USE) (?:ADAPTIVE )?WAREHOUSE \"?(\\w+).*", Pattern.DOTALL);

    private final Function<String, Answer> listings = SnowflakeAnswers.shop();
    private final FakeWarehouse records = new FakeWarehouse(Schemas.parse(Snowflake.DIALECT, ""));
    private final Set<String> ofRecords = new HashSet<>();
    private final List<String> ofSteps = new ArrayList<>();
    private String current = "ETL";

    @Override
    public synchronized Answer apply(String sql) {
      Matcher choice = CHOICE.matcher(sql);
      if (choice.matches()) {
        current = choice.group(1).equals("IDENTIFIER") ? "ETL" : choice.group(1);
        return Answer.DONE;
      }
      if (sql.equals("SELECT CURRENT_WAREHOUSE()")) {
        return Answer.columns("name").row(current);
      }
      if (sql.matches("(?s)(SET |USE |CREATE ROLE).*")) {
        ofSteps.add(sql + " on " + current);
        return Answer.DONE;
      }
      if (!sql.matches("(?is).*driftgate.*|SELECT CURRENT_ACCOUNT\\(\\) \\|\\|.*")) {
        return listings.apply(sql);
      }
      ofRecords.add(current);
      return FakeAnswers.run(records, sql);
    }
  }

  private static Path project(Path folder, String recordsIn, String more) throws Exception {
    Path project = Files.createDirectory(folder.resolve("project"));
    Files.writeString(project.resolve("project.sql"), SnowflakeAnswers.project() + ";\n" + more);
    Files.writeString(project.resolve("driftgate.yml"), "records_in: " + recordsIn);
    return project;
  }

  /** The listings never show the new objects, so the deploy ends when it reads them back. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noRecordIsWrittenOnAWarehouseThatAStepCreates(boolean handWritten, @TempDir Path folder)
      throws Exception {
    String sql = "CREATE ADAPTIVE WAREHOUSE FRESH;\nCREATE ROLE LATER;";
    Path project = project(folder, "shop.driftgate", handWritten ? "" : sql);
    Path script = Files.writeString(folder.resolve("script.sql"), sql);
    Path plan = folder.resolve("plan.json");
    Account account = new Account();
    try (LoopbackServer server = new SnowflakeServer(account);
        Connection connection = server.connect()) {
      (handWritten
              ? Cli.run(
                  "plan", "--script", script, server.url(), "--project", project, "--out", plan)
              : Cli.run("plan", project, server.url(), "--out", plan))
          .ended(0);
      SavedPlan saved = SavedPlan.read(plan);

      assertThatThrownBy(
              () ->
                  Deployer.on(Target.jdbc(Snowflake.DIALECT, connection))
                      .deploy(saved, Approval.of(saved.digest()), DeployOptions.DEFAULT))
          .isInstanceOf(DeployFailedException.class);

      assertThat(server.statements())
          .anyMatch(sent -> sent.matches("(?s)CREATE (ADAPTIVE )?WAREHOUSE \"?FRESH.*"));
      assertThat(account.ofRecords).containsExactly("ETL");
      assertThat(account.ofSteps)
          .filteredOn(step -> step.startsWith("CREATE ROLE"))
          .singleElement()
          .asString()
          .endsWith(handWritten ? " on FRESH" : " on ETL");
      assertThat(account.current).isEqualTo("ETL");
    }
  }

  @Test
  void recordsThatANewSchemaCouldMoveNeedTheirDatabaseNamed(@TempDir Path folder) throws Exception {
    Path project = project(folder, "driftgate", "CREATE SCHEMA shop.fresh;");
    try (LoopbackServer server = new SnowflakeServer(new Account())) {
      assertThat(
              Cli.run("plan", project, server.url(), "--out", folder.resolve("plan.json"))
                  .ended(2)
                  .err())
          .contains("names no database", "records_in");
    }
  }
}
