package dev.driftgate.verification.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.snowflake.Snowflake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of fault that odd input has shown. */
class FindsTest {
  private static final String PROCEDURE =
      "CREATE PROCEDURE p() LANGUAGE SQL SQL SECURITY INVOKER AS ";
  private static final String TASK = "CREATE TASK t AS ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        PROCEDURE + "main: BEGIN SELECT 1; END main",
        PROCEDURE + "main: BEGIN SELECT 1; END",
        PROCEDURE + "BEGIN part: BEGIN SELECT 1; END part; DROP TABLE x; END",
        PROCEDURE + "BEGIN IF a THEN part: BEGIN SELECT 1; END; END IF; DROP TABLE x; END",
        TASK + "BEGIN SELECT 1; END main",
        TASK + "BEGIN SELECT a AS begin, CASE WHEN b THEN v:begin END FROM x; END",
        TASK + "INSERT INTO x SELECT v:begin + 1 FROM y",
        TASK + "INSERT INTO x SELECT a AS begin FROM y"
      })
  void aBodyEndsWhereItsBlockDoesAndSurvivesASnapshot(String sql) {
    SchemaModel model = Schemas.parse(dialectOf(sql), sql + ";\nCREATE TABLE x (a INT)");

    assertThat(model.objects()).hasSize(2);
    assertThat(model.gaps()).isEmpty();
    SqlTargets.survivesItsSnapshot(model);
  }

  @ParameterizedTest
  @ValueSource(strings = {PROCEDURE, TASK, "CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS "})
  void aStatementAfterABlockWithNoSemicolonIsNotSwallowed(String head) {
    assertThatThrownBy(
            () ->
                Schemas.parse(
                    dialectOf(head), head + "BEGIN SELECT 1;\nEND\nCREATE TABLE x (a INT)"))
        .isInstanceOf(SchemaException.class)
        .hasMessage("<string>:2:1: more follows the END of this block; put a semicolon after it");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          snowflake  | CREATE STREAM s ON TABLE t                             | /attributes/SOURCE      |         | S has no SOURCE
          snowflake  | CREATE TASK t AS SELECT 1                              | /attributes/ACTION      |         | T has no ACTION
          snowflake  | CREATE ALERT a IF (EXISTS (SELECT 1)) THEN SELECT 1    | /attributes/ACTION      |         | A has no ACTION
          snowflake  | CREATE MASKING POLICY p AS (v INT) RETURNS INT -> 1    | /attributes/BODY        |         | P has no BODY
          snowflake  | CREATE WAREHOUSE w                                     | /renamedFrom            | "A.B"   | too many parts
          databricks | CREATE EXTERNAL LOCATION l URL 'u' WITH (CREDENTIAL k) | /attributes             |         | l has no STORAGE CREDENTIAL
          databricks | CREATE SHARE s; ALTER SHARE s ADD SCHEMA a.b           | /attachments/0/attached | "a.b.c" | too many parts
          databricks | CREATE TABLE t (a INT PRIMARY KEY)                     | /constraints/0/name     | ""      | name is empty
          databricks | APPLY CHANGES INTO t FROM s KEYS (k)                   | /attributes/BODY        |         | has no BODY
          databricks | CREATE POLICY p ON SCHEMA s ROW FILTER f TO u FOR TABLES | /name                 | "p"     | p does not say what it is on
          """)
  void aSnapshotHoldsNothingThatSqlCouldNot(
      String platform, String sql, String pointer, String value, String cause) throws IOException {
    Dialect dialect = platform.equals("snowflake") ? Snowflake.DIALECT : Databricks.DIALECT;
    String json =
        edited(Snapshots.toJson(Schemas.parse(dialect, sql)), "/objects/0" + pointer, value);

    assertThatThrownBy(() -> Snapshots.read(dialect, json, "s.json"))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("s.json:1:", cause);
  }

  @Test
  void aGrantInASnapshotIsOnAKeyword() throws IOException {
    SchemaModel model = Schemas.parse(Snowflake.DIALECT, "GRANT OWNERSHIP ON SCHEMA d.s TO ROLE r");
    String json = edited(Snapshots.toJson(model), "/grants/0/on/namespace", "\"odd!\"");

    assertThatThrownBy(() -> Snapshots.read(Snowflake.DIALECT, json, "s.json"))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("s.json:1:", "keywords");
  }

  @ParameterizedTest
  @ValueSource(strings = {"COMMENT ON TABLE", "COMMENT ON TABLE t", "COMMENT ON TABLE t COLUMN ("})
  void aCommentThatIsCutShortIsAnError(String sql) {
    assertThatThrownBy(() -> Schemas.parse(Databricks.DIALECT, sql))
        .isInstanceOf(SchemaException.class)
        .hasMessageStartingWith("<string>:1:");
  }

  @Test
  void aMaskedWordStaysApartFromTheStringAfterIt() {
    SchemaModel model =
        Schemas.parse(
            Snowflake.DIALECT,
            "CREATE SEQUENCE q ODD CREDENTIALS = (AWS_SECRET_KEY = hunter'two')");

    assertThat(Snapshots.toJson(model)).doesNotContain("hunter", "two");
    SqlTargets.survivesItsSnapshot(model);
  }

  @Test
  void aFlowsTargetHasAtMostThreeParts() {
    assertThatThrownBy(
            () -> Schemas.parse(Databricks.DIALECT, "APPLY CHANGES INTO a.b.c.d FROM s KEYS (k)"))
        .isInstanceOf(SchemaException.class)
        .hasMessage("<string>:1:20: a.b.c.d has too many parts; remove the extra qualifier");
  }

  @Test
  void aMaskOnNoColumnIsNeverPlanned() throws IOException {
    SchemaModel masked =
        Schemas.parse(Snowflake.DIALECT, "CREATE TABLE t (a INT WITH MASKING POLICY p)");
    String json = edited(Snapshots.toJson(masked), "/objects/0/attachments/0/column", null);

    assertThat(
            Schemas.compare(Snapshots.read(Snowflake.DIALECT, json, "s.json"), masked)
                .classify(Policy.allowAll())
                .verdict())
        .isNotEqualTo(Verdict.PASS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"b", "b DEFAULT 1", "b NOT NULL"})
  void aColumnWhoseTypeIsNotKnownIsNeverAdded(String column) {
    for (Dialect dialect : Dialect.available()) {
      Review review =
          Schemas.compare(
                  Schemas.parse(
                      dialect, "CREATE TABLE t (a INT, " + column + ") AS SELECT * FROM u"),
                  Schemas.parse(dialect, "CREATE TABLE t (a INT)"))
              .classify(Policy.allowAll());

      assertThat(review.verdict()).as(review.render().sql()).isEqualTo(Verdict.INCOMPLETE);
    }
  }

  @Test
  void anExternalLocationNeedsItsCredential() {
    assertThatThrownBy(
            () -> Schemas.parse(Databricks.DIALECT, "CREATE EXTERNAL LOCATION l URL 's3://b'"))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("expected its STORAGE CREDENTIAL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          /steps                   | [null]
          /probes                  | [null]
          /tables                  | [null]
          /fingerprints            | [null]
          /effects                 | [null]
          /strategies              | {"T": null}
          /rollback/policy/gates   | [null]
          /rollback/policy/gates   | [""]
          /rollback/policy/waivers | [{"gate": "gap", "pattern": "", "reason": ""}]
          """)
  void aMisshapenPlanIsRefusedThoughItsDigestFits(
      String pointer, String value, @TempDir Path folder) throws IOException {
    Review review =
        Schemas.compare(
                Schemas.parse(Snowflake.DIALECT, "CREATE TABLE t (a INT, b INT)"),
                Schemas.parse(Snowflake.DIALECT, "CREATE TABLE t (a INT)"))
            .classify(Policy.strict());
    String json = SavedPlan.of(review, "file:live.json").build().toJson();
    Path file =
        Files.writeString(
            folder.resolve("plan.json"), JsonTargets.sealed(edited(json, pointer, value)));

    assertThatThrownBy(() -> SavedPlan.read(file))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("a field is missing, unknown or malformed");
  }

  /** With the field set to the value, or removed for null. */
  private static String edited(String json, String pointer, String value) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    JsonNode document = mapper.readTree(json);
    JsonPointer field = JsonPointer.compile(pointer);
    ObjectNode parent = (ObjectNode) document.at(field.head());
    if (value == null) {
      parent.remove(field.last().getMatchingProperty());
    } else {
      parent.set(field.last().getMatchingProperty(), mapper.readTree(value));
    }
    return document.toString();
  }

  private static Dialect dialectOf(String sql) {
    return sql.startsWith(PROCEDURE) ? Databricks.DIALECT : Snowflake.DIALECT;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void aByteOrderMarkDoesNotMoveAnErrorInADbtManifest(String mark, @TempDir Path folder)
      throws IOException {
    ReadOptions options =
        ReadOptions.NONE.withDbtManifest(Files.writeString(folder.resolve("m.json"), mark + "{]"));

    assertThatThrownBy(() -> Schemas.parse(Snowflake.DIALECT, "", options))
        .hasMessageContaining("m.json:1:2:");
  }
}
