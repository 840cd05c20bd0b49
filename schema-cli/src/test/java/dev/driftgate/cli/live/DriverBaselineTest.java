package dev.driftgate.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.cli.Cli;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.databricks.live.DatabricksAnswers;
import dev.driftgate.databricks.live.DatabricksServer;
import dev.driftgate.deploy.FakeRecords;
import dev.driftgate.deploy.FakeWarehouse;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.snowflake.live.SnowflakeAnswers;
import dev.driftgate.snowflake.live.SnowflakeServer;
import dev.driftgate.testkit.shared.Answer;
import dev.driftgate.testkit.shared.LoopbackServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The baseline through each real driver and each live reader. The server runs no SQL: its records
 * go to a {@link FakeWarehouse}, and each expected statement edits the text of an estate's
 * listings.
 */
class DriverBaselineTest {

  /** What a statement that holds {@code words} does to the listings. */
  record Effect(String words, String from, String to) {}

  /**
   * One platform's estate.
   *
   * @param project has a new default, which {@code respelling} prints in another form
   * @param grant the only line that names its grantee, and that {@code revoke} takes away
   */
  record Platform(
      Dialect dialect,
      Function<Function<String, Answer>, LoopbackServer> server,
      Function<List<Effect>, Function<String, Answer>> estate,
      String project,
      List<Effect> respelling,
      String grant,
      Effect revoke,
      Answer denied) {
    @Override
    public String toString() {
      return dialect.name();
    }
  }

  static Stream<Platform> platforms() {
    String toPublic = "ROLE \"PUBLIC\"\n$GRANT\n";
    String row = "CORE | LOGS |";
    String definition = "--: TABLE \"SHOP\".\"CORE\".\"CUSTOMERS\"";
    return Stream.of(
        new Platform(
            Snowflake.DIALECT,
            SnowflakeServer::new,
            effects -> SnowflakeAnswers.shop(text -> edited(text, effects)),
            SnowflakeAnswers.project()
                + """
            ;
            grant select on stream shop.raw.new_orders to role public;
            create table shop.core.stamps (due date default dateadd(day, 1, current_date()));
            """,
            List.of(
                new Effect("STAMPS", row, "CORE | STAMPS\n" + row),
                new Effect(
                    "STAMPS",
                    definition,
                    """
                --: TABLE "SHOP"."CORE"."STAMPS"
                create or replace TABLE SHOP.CORE.STAMPS (
                  DUE DATE DEFAULT DATE_ADDDAYSTODATE(1, CURRENT_DATE())
                );
                """
                        + definition)),
            "grant select on stream shop.raw.new_orders to role public;",
            new Effect(
                "REVOKE SELECT ON STREAM",
                toPublic + "SELECT | STREAM | SHOP.RAW.NEW_ORDERS\n",
                toPublic),
            new Answer.Failure("42501", "003001", "Insufficient privileges to operate on table")),
        new Platform(
            Databricks.DIALECT,
            DatabricksServer::new,
            effects ->
                DatabricksAnswers.shop(
                    effects.stream()
                        .flatMap(each -> Stream.of(each.from, each.to))
                        .toArray(String[]::new)),
            DatabricksAnswers.edited(
                DatabricksAnswers.resource("project.sql"),
                "status string default 'new'",
                "status string default lcase('NEW')"),
            List.of(
                new Effect(
                    "SET DEFAULT", "UTF8_BINARY DEFAULT 'new'", "UTF8_BINARY DEFAULT lower('NEW')"),
                new Effect("SET DEFAULT", "\"'new'\"", "\"lower('NEW')\"")),
            "grant select on view open_orders to support;",
            new Effect(
                "REVOKE SELECT",
                "    - [bo@example.com, support, shop, sales, open_orders, SELECT, NONE]\n",
                ""),
            DatabricksServer.WORDING.denied()));
  }

  private static String edited(String text, List<Effect> effects) {
    String result = text;
    for (Effect effect : effects) {
      result = result.replace(effect.from, effect.to);
    }
    return result;
  }

  /** The state behind a server. */
  private static final class Account implements Function<String, Answer> {
    private final Platform platform;
    private final FakeWarehouse warehouse;
    private final List<Effect> effects = new ArrayList<>();
    private volatile Function<String, Answer> listings;

    Account(Platform platform) {
      this.platform = platform;
      warehouse = new FakeWarehouse(Schemas.parse(platform.dialect, ""));
      listings = platform.estate.apply(List.of());
    }

    void change(List<Effect> more) {
      effects.addAll(more);
      listings = platform.estate.apply(effects);
    }

    @Override
    public Answer apply(String sql) {
      if (!sql.matches("(?is).*driftgate.*|DESCRIBE HISTORY.*")
          && !sql.equals(platform.dialect.deploySql().orElseThrow().identity())) {
        if (sql.matches("(?s)(SELECT|SHOW|DESC).*")) {
          return listings.apply(sql);
        }
        change(
            Stream.concat(platform.respelling.stream(), Stream.of(platform.revoke))
                .filter(effect -> sql.contains(effect.words))
                .toList());
        return Answer.DONE;
      }
      return FakeAnswers.run(warehouse, sql);
    }
  }

  @ParameterizedTest
  @MethodSource("platforms")
  void aDeployIsTheBaselineOfTheNextPlan(Platform platform, @TempDir Path temporary)
      throws Exception {
    Path folder = Files.createDirectory(temporary.resolve("project"));
    Path file = Files.writeString(folder.resolve("project.sql"), platform.project);
    Files.writeString(folder.resolve("driftgate.yml"), "records_in: shop.releases");
    Path saved = temporary.resolve("plan.json");
    Account account = new Account(platform);
    try (LoopbackServer server = platform.server.apply(account)) {
      Object[] plan = {"plan", folder, server.url(), "--out", saved};
      Callable<String> deploy =
          () ->
              Cli.run("deploy", saved, server.url(), "--approve", Cli.digestOf(saved))
                  .ended(0)
                  .out();
      assertThat(Cli.run(plan).ended(0).out()).contains("No baseline");
      assertThat(deploy.call()).startsWith("APPLIED");
      try (Connection connection = server.connect()) {
        SchemaModel project = Schemas.read(platform.dialect, folder);
        assertThat(
                Schemas.compare(
                        project, Schemas.read(platform.dialect, connection, project.scope()))
                    .changes())
            .isEmpty();
      }

      account.change(List.of(new Effect("", "One row an order", "Do not truncate")));
      assertThat(Cli.run(plan).ended(1).out())
          .contains("changed in the warehouse", "Closed gates: overwrite-drift");

      String before = Files.readString(file);
      Cli.run("extract", server.url(), "--out", folder, "--overwrite", "--allow", "gap:*<*>")
          .ended(0);
      assertThat(file).hasContent(before.replace("One row an order", "Do not truncate"));
      assertThat(Cli.run(plan).ended(0).out()).contains("no changes").doesNotContain("No baseline");

      Files.writeString(file, Files.readString(file).replace(platform.grant, ""));
      assertThat(Cli.run(plan).ended(0).out()).contains("changed in the project", "Saved 1 step");
      assertThat(deploy.call()).startsWith("APPLIED");
      assertThat(account.effects).contains(platform.revoke);

      server.answerWith(sql -> FakeRecords.isFor(sql) ? platform.denied : account.apply(sql));
      assertThat(Cli.run("compare", folder, server.url(), "--allow", "all").ended(3).out())
          .contains("? baseline", "the last deploy's record cannot be read");
    }
  }
}
