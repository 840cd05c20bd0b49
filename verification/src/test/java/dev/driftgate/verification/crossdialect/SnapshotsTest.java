package dev.driftgate.verification.crossdialect;

import static dev.driftgate.testkit.shared.Comparisons.problems;
import static dev.driftgate.verification.Dialects.DATABRICKS;
import static dev.driftgate.verification.Dialects.SNOWFLAKE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Snapshots;
import dev.driftgate.testkit.Replay;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {
  private static String stored(String name) throws IOException {
    return Resources.toString(Resources.getResource("snapshots/format-1/" + name), UTF_8);
  }

  /** Users keep snapshots, so these files are never regenerated: a new format gets new ones. */
  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void aStoredSnapshotOfTheFirstFormatStillOpens(Dialect dialect) throws IOException {
    SchemaModel opened = Snapshots.read(dialect, stored(dialect.name() + ".json"), "stored.json");
    SchemaModel source = Schemas.parse(dialect, stored(dialect.name() + ".sql"));

    Replay.assertNothingLeftToDo(source, opened);
    Replay.assertSameStructure(source, opened);
  }

  @Test
  void modelsAreTheSameExactlyIfTheirSnapshotsAre() {
    List<SchemaModel> models =
        Stream.of(
                "CREATE TABLE t (a INT, b VARCHAR)",
                "create table t (a int,\n b varchar)",
                "CREATE TABLE t (b VARCHAR, a INT)",
                "CREATE TABLE u (a INT, b VARCHAR)",
                "CREATE TABLE t (a INT)",
                "CREATE TABLE t (a INT, b VARCHAR(16777216))",
                "CREATE TABLE t (a INT, b VARCHAR NOT NULL)",
                "CREATE TABLE t (a INT, b VARCHAR COMMENT 'x')",
                "CREATE TABLE t (a INT, b VARCHAR DEFAULT upper('x'))",
                "CREATE TABLE t (a INT, b VARCHAR DEFAULT UPPER( 'x' ))",
                "CREATE TABLE t (a INT, b INT AS (a+1))",
                "CREATE TABLE t (a INT, b INT AS (a + 1))",
                "CREATE TABLE t (a INT, b VARCHAR -- @renamed-from c\n)",
                "CREATE TABLE t (a INT, b VARCHAR -- @fill a+1\n)",
                "CREATE TABLE t (a INT, b VARCHAR -- @fill a + 1\n)",
                "CREATE TABLE t (a INT, b VARCHAR) COMMENT = 'x'",
                "CREATE TABLE t (a INT, b VARCHAR); CREATE WIDGET w",
                "CREATE TABLE t (a INT, b VARCHAR); GRANT SELECT ON t TO ROLE r",
                "CREATE TABLE t (a INT, b VARCHAR); GRANT SELECT ON t TO ROLE s")
            .map(sql -> Schemas.parse(SNOWFLAKE, sql))
            .toList();

    for (SchemaModel one : models) {
      for (SchemaModel other : models) {
        assertThat(Snapshots.areSame(one, other))
            .as("%d and %d", models.indexOf(one), models.indexOf(other))
            .isEqualTo(Snapshots.toJson(one).equals(Snapshots.toJson(other)));
      }
    }
  }

  @Test
  void gapsSurviveASnapshot() {
    String json = Snapshots.toJson(Schemas.parse(SNOWFLAKE, "CREATE WIDGET w"));

    assertThat(Snapshots.read(SNOWFLAKE, json, "live.json").gaps()).hasSize(1);
  }

  @Test
  void aSnapshotOfTheOtherDialectIsRefused() throws IOException {
    String json = stored("snowflake.json");

    Problem problem = problems(() -> Snapshots.read(DATABRICKS, json, "live.json")).get(0);

    assertThat(problem.code()).isEqualTo(Problem.Code.DIALECT_MISMATCH);
    assertThat(problem.toString()).contains("live.json", "snowflake", "databricks");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    String json =
        ((ObjectNode) TestFiles.json(stored("snowflake.json")))
            .put("formatVersion", 999)
            .toString();

    assertThat(problems(() -> Snapshots.read(SNOWFLAKE, json, "live.json")).get(0).toString())
        .contains("999");
  }

  @ParameterizedTest
  @ValueSource(strings = {"formatVersion", "dialect", "objects"})
  void aSnapshotWithoutAnEssentialKeyIsRefused(String key) throws IOException {
    ObjectNode json = (ObjectNode) TestFiles.json(stored("snowflake.json"));
    json.remove(key);

    assertThat(problems(() -> Snapshots.read(SNOWFLAKE, json.toString(), "live.json")))
        .extracting(Problem::code)
        .containsExactly(Problem.Code.INVALID_SNAPSHOT);
  }

  @Test
  void aDamagedSnapshotIsRefused() throws IOException {
    String json = stored("snowflake.json").strip();
    Stream<String> cut =
        IntStream.iterate(0, end -> end < json.length(), end -> end + 37)
            .mapToObj(end -> json.substring(0, end));

    assertThat(Stream.concat(cut, Stream.of("[]", "null", json + json)))
        .allSatisfy(
            damaged ->
                assertThat(problems(() -> Snapshots.read(SNOWFLAKE, damaged, "live.json")))
                    .extracting(Problem::code)
                    .containsExactly(Problem.Code.INVALID_SNAPSHOT));
  }

  @Test
  void theVersionAndTheDialectMayComeLast() throws IOException {
    ObjectNode json = (ObjectNode) TestFiles.json(stored("snowflake.json"));
    SchemaModel usual = Snapshots.read(SNOWFLAKE, json.toString(), "live.json");
    json.set("dialect", json.remove("dialect"));
    json.set("formatVersion", json.remove("formatVersion"));

    assertThat(Snapshots.read(SNOWFLAKE, json.toString(), "live.json")).isEqualTo(usual);
    assertThat(problems(() -> Snapshots.read(DATABRICKS, json.toString(), "live.json")))
        .extracting(Problem::code)
        .containsExactly(Problem.Code.DIALECT_MISMATCH);

    ((ObjectNode) json.at("/objects/0")).put("ofALaterFormat", true);
    String newer = json.put("formatVersion", 999).toString();
    assertThat(problems(() -> Snapshots.read(SNOWFLAKE, newer, "live.json")).get(0).toString())
        .contains("999");
  }

  @Test
  void equalValuesAreHeldOnce() {
    String table = "CREATE TABLE d.s.%s (id INT DEFAULT 1 COMMENT 'the key');";
    String json =
        Snapshots.toJson(Schemas.parse(SNOWFLAKE, table.formatted("a") + table.formatted("b")));

    List<SchemaObject> tables = Snapshots.read(SNOWFLAKE, json, "live.json").objects();

    for (Function<SchemaObject, Object> value :
        List.<Function<SchemaObject, Object>>of(
            each -> each.name().parts().get(1),
            each -> each.columns().get(0).name(),
            each -> each.columns().get(0).comment(),
            each -> each.columns().get(0).type().orElseThrow(),
            each -> each.columns().get(0).defaultValue().orElseThrow())) {
      assertThat(value.apply(tables.get(0))).isSameAs(value.apply(tables.get(1)));
    }
  }
}
