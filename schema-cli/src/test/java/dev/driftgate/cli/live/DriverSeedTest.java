package dev.driftgate.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.deploy.Approval;
import dev.driftgate.deploy.Deployer;
import dev.driftgate.deploy.Receipt;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.Target;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Gap;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.model.Seed;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Policy;
import dev.driftgate.testkit.shared.Answer;
import dev.driftgate.testkit.shared.LoopbackServer;
import dev.driftgate.testkit.shared.TestFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Reads and deploys seeds through each real driver. The server runs no SQL: it has the rows from
 * before the plan until it has been sent the MERGE, and those from after it from then on.
 */
class DriverSeedTest {
  @TempDir Path folder;

  /**
   * One platform's estate.
   *
   * @param table an unprotected table, whose key column comes first in {@code csv}
   * @param after the rows of {@code csv}, as the platform prints them
   */
  record Estate(
      DriverDeployTest.Platform platform,
      String table,
      String csv,
      Answer before,
      Answer after,
      String query) {
    @Override
    public String toString() {
      return platform.toString();
    }
  }

  static Stream<Estate> estates() {
    List<DriverDeployTest.Platform> platforms = DriverDeployTest.platforms().toList();
    Answer.Rows none = Answer.columns("x", "y");
    return Stream.of(
        new Estate(
            platforms.get(0),
            "shop.core.countries",
            "code,population\nNO,5.5e6\nTO,\n",
            none.row("NO", "5500000").row("XX", "1"),
            none.row("TO", null).row("NO", "5500000"),
            "SELECT TO_VARCHAR(\"CODE\"), TO_VARCHAR(\"POPULATION\") FROM \"SHOP\".\"CORE\".\"COUNTRIES\" LIMIT 10001"),
        new Estate(
            platforms.get(1),
            "shop.sales.clicks",
            "at,page\n2024-01-01 12:00,\"\"\n2024-01-02,\n",
            none.row("2024-01-01 13:00:00.000000+01:00", "")
                .row("2020-01-01 00:00:00.000000Z", "x"),
            none.row("2024-01-01 13:00:00.000000+01:00", "")
                .row("2024-01-02 00:00:00.000000Z", null),
            "SELECT date_format(`at`, 'yyyy-MM-dd HH:mm:ss.SSSSSSXXXXX'), CAST(`page` AS STRING) FROM `shop`.`sales`.`clicks` LIMIT 10001"));
  }

  private SchemaModel project(Estate estate) {
    TestFiles.write(folder, "project.sql", estate.platform.project());
    TestFiles.write(folder, "seed.csv", estate.csv);
    TestFiles.write(
        folder,
        "driftgate.yml",
        "records_in: shop.driftgate\nseeds: [{table: %s, file: seed.csv, key: %s}]"
            .formatted(estate.table, estate.csv.substring(0, estate.csv.indexOf(','))));
    return Schemas.read(estate.platform.dialect(), folder);
  }

  private static Function<String, Answer> answers(Estate estate, Supplier<Answer> rows) {
    Function<String, Answer> listings =
        estate
            .platform
            .estate()
            .apply(
                List.of(estate.platform.dialect().fold("a"), estate.platform.dialect().fold("b")));
    return sql -> sql.equals(estate.query) ? rows.get() : listings.apply(sql);
  }

  @ParameterizedTest
  @MethodSource("estates")
  void rowsAreReadDeployedAndReadBack(Estate estate) throws Exception {
    Dialect dialect = estate.platform.dialect();
    SchemaModel project = project(estate);
    AtomicReference<Answer> rows = new AtomicReference<>(estate.before);
    Function<String, Answer> listings = answers(estate, rows::get);
    try (LoopbackServer server = estate.platform.server().apply(listings);
        Connection connection = server.connect()) {
      SchemaModel live = Schemas.read(dialect, connection, project.scope());
      Function<String, Answer> records = new DriverDeployTest.Account(estate.platform, live);
      server.answerWith(
          sql -> {
            if (sql.startsWith("MERGE")) {
              rows.set(estate.after);
            }
            return sql.matches("(?is).*driftgate.*|DESCRIBE HISTORY.*")
                    || sql.equals(dialect.deploySql().orElseThrow().identity())
                ? records.apply(sql)
                : sql.matches("(?s)(MERGE|DELETE).*") ? Answer.DONE : listings.apply(sql);
          });
      Review review = Schemas.compare(project, live).classify(Policy.strict().allowDropTable());
      assertThat(review.changes())
          .flatExtracting(Change::details)
          .extracting(Detail::action)
          .containsExactly(Action.CREATE, Action.DROP);
      Target target = Target.jdbc(dialect, connection);
      SavedPlan plan =
          SavedPlan.of(review, target.identity())
              .recordsIn(dialect.parseName("shop.driftgate"))
              .build();

      assertThat(Deployer.on(target).deploy(plan, Approval.of(plan.digest())).status())
          .isEqualTo(Receipt.Status.APPLIED);
      assertThat(server.statements()).containsSubsequence(review.render().statements());
      assertThat(Schemas.compare(project, target.read(project.scope())).changes()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("estates")
  void rowsThatAreDeniedTooManyOrProtectedAreAGap(Estate estate) throws Exception {
    Dialect dialect = estate.platform.dialect();
    SchemaModel project = project(estate);
    ObjectName guarded = dialect.parseName(estate.platform.table());
    Scope scope =
        project
            .scope()
            .withMoreDetails(Set.of("seed key " + guarded.child(dialect.fold("region"))));
    Answer.Rows before = (Answer.Rows) estate.before;
    Map<String, Answer> faults =
        Map.of(
            "could not be read", new Answer.Failure("42501", "003001", "Insufficient privileges"),
            "more than 10000",
                new Answer.Rows(
                    before.columns(),
                    Collections.nCopies(Seed.MOST_ROWS + 1, before.rows().get(0))));
    try (LoopbackServer server = estate.platform.server().apply(sql -> Answer.DONE);
        Connection connection = server.connect()) {
      faults.forEach(
          (reason, fault) -> {
            server.answerWith(answers(estate, () -> fault));
            SchemaModel live =
                Snapshots.read(
                    dialect,
                    Snapshots.toJson(Schemas.read(dialect, connection, scope)),
                    "live.json");
            Comparison comparison = Schemas.compare(project, live);
            assertThat(comparison.changes()).isEmpty();
            assertThat(comparison.gaps())
                .singleElement()
                .extracting(Gap::reason)
                .asString()
                .contains(reason);
            assertThat(
                    live.find(ObjectKey.relation(guarded))
                        .orElseThrow()
                        .seed()
                        .flatMap(Seed::unread))
                .get()
                .asString()
                .contains("mask or row filter");
            assertThat(server.statements())
                .filteredOn(sql -> sql.endsWith("LIMIT 10001"))
                .containsExactly(estate.query);
          });
    }
  }
}
