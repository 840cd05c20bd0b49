package dev.driftgate.verification.crossdialect;

import static dev.driftgate.testkit.shared.Comparisons.problems;
import static dev.driftgate.testkit.shared.Comparisons.review;
import static dev.driftgate.verification.Dialects.DATABRICKS;
import static dev.driftgate.verification.Dialects.SNOWFLAKE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.Streams;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.cli.Cli;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.report.Reports;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static final String SECRET = "hunter2";
  private static final String NEW = "rotated7";

  private static final String OTHER = "CREATE TABLE other (a INT);";

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void aSecretBesideASlashLeavesItsCommentWhole(Dialect dialect) {
    String view = "CREATE VIEW d.s.v AS SELECT 1 %s AS x";
    SchemaModel plain = Schemas.parse(dialect, view.formatted(""));
    for (String comment :
        List.of(
            "/* was AKIAIOSFODNN7EXAMPLQ/old */",
            "/* old/AKIAIOSFODNN7EXAMPLQ */",
            "/* old/AKIAIOSFODNN7EXAMPLQ/new */",
            "/*AKIAIOSFODNN7EXAMPLQ*/")) {
      SchemaModel masked = Schemas.parse(dialect, view.formatted(comment));

      assertThat(masked).as(comment).isEqualTo(plain);
      assertThat(Snapshots.toJson(masked)).contains("***").doesNotContain("AKIA");
    }
  }

  private static Stream<Arguments> of(Dialect dialect, String... definitions) {
    return Stream.of(definitions).map(definition -> arguments(dialect, definition));
  }

  /** A script can change each of these. */
  static Stream<Arguments> alterable() {
    return Stream.concat(
        of(
            DATABRICKS,
            "CREATE TABLE t (a INT) TBLPROPERTIES ('fs.s3a.secret.key' = 'hunter2')",
            "CREATE TABLE t (a INT) TBLPROPERTIES (api.token = hunter2)",
            "CREATE TABLE t (a INT) TBLPROPERTIES ('feed' = 'https://feed/x?a=1&token=hunter2')",
            "CREATE SCHEMA c.s WITH DBPROPERTIES ('api_token' = 'hunter2')",
            "CREATE TABLE t (a INT); ALTER TABLE t SET TBLPROPERTIES ('password' = 'hunter2')",
            "CREATE TABLE t (a INT); ALTER TABLE t SET TAGS ('api_key' = 'hunter2')",
            "CREATE TABLE t (a INT) COMMENT 'log in with password=hunter2'",
            "CREATE TABLE t (a INT COMMENT 'the password is hunter2')",
            "CREATE TABLE t (a STRUCT<b: INT COMMENT 'pwd=hunter2'>)",
            "CREATE TABLE t (password STRING DEFAULT 'hunter2')",
            "CREATE VIEW v (a COMMENT 'pwd=hunter2') AS SELECT 1 AS a",
            "CREATE VIEW v AS SELECT aes_decrypt(a, 'hunter2') AS b FROM other",
            "CREATE CONNECTION n TYPE MYSQL OPTIONS (host 'h', password 'hunter2')",
            "CREATE FUNCTION f(x INT) RETURNS INT LANGUAGE PYTHON AS $$ return g(token='hunter2') $$",
            "CREATE STREAMING TABLE t AS SELECT * FROM STREAM read_kafka(topic => 'a', `kafka.ssl.keystore.password` => 'hunter2')"),
        of(
            SNOWFLAKE,
            "CREATE SECRET k TYPE = PASSWORD USERNAME = 'u' PASSWORD = 'hunter2'",
            "CREATE SECRET k TYPE = GENERIC_STRING SECRET_STRING = $$hunter2$$",
            "SET x = 'hunter2'; CREATE SECRET k TYPE = GENERIC_STRING SECRET_STRING = $x",
            "CREATE API INTEGRATION i API_PROVIDER = aws_api_gateway API_KEY = 'hunter2' ENABLED = TRUE",
            "CREATE NOTIFICATION INTEGRATION n TYPE = WEBHOOK WEBHOOK_URL = 'https://chat/hunter2'",
            "CREATE STAGE g URL = 's3://b' CREDENTIALS = (AWS_KEY_ID = 'a' AWS_SECRET_KEY = 'hunter2')",
            "CREATE STAGE g URL = 's3://b' ENCRYPTION = (TYPE = 'AWS_CSE' MASTER_KEY = 'hunter2')",
            "CREATE TASK k CONFIG = $${\"password\": \"hunter2\"}$$ AS SELECT 1",
            "CREATE TASK k AS ALTER USER u SET PASSWORD = hunter2",
            "CREATE TASK k AS CALL load(api_key => 'hunter2')",
            "CREATE EXTERNAL FUNCTION f(a INT) RETURNS INT API_INTEGRATION = i HEADERS = ('Authorization' = 'Bearer hunter2') AS 'https://f'",
            "CREATE FUNCTION f(password TEXT DEFAULT 'hunter2') RETURNS INT AS '1'",
            "CREATE FUNCTION f(a BINARY) RETURNS BINARY AS 'DECRYPT(a, ''hunter2'')'",
            "CREATE MASKING POLICY p AS (v BINARY) RETURNS BINARY -> DECRYPT(v, 'hunter2')",
            "CREATE TABLE t (a INT COMMENT 'pwd=hunter2') COMMENT = 'see ftp://me:hunter2@files'",
            "CREATE TABLE t (id INT IDENTITY, password TEXT DEFAULT 'hunter2')",
            "CREATE TABLE t (a BINARY, b BINARY AS (DECRYPT(a, 'hunter2')))",
            "CREATE TABLE t (api_key TEXT, CONSTRAINT c CHECK (api_key <> 'hunter2'))",
            "CREATE TAG api_key; CREATE TABLE t (a INT) WITH TAG (api_key = 'hunter2')"));
  }

  static Stream<Arguments> modelled() {
    return Streams.concat(
        alterable(),
        of(
            DATABRICKS,
            "CREATE TABLE t (a INT) USING JDBC OPTIONS (password 'hunter2')",
            "CREATE TABLE t (a INT) USING JDBC OPTIONS (url 'jdbc:sqlserver://db;user=me;password=hunter2')",
            "CREATE TABLE t (a INT) LOCATION 's3://me:hunter2@lake/t'"),
        of(
            SNOWFLAKE,
            "CREATE TABLE t (a INT) WIDGET_PASSWORD = 'hunter2'",
            "CREATE TABLE t (a INT) WIDGET_PASSWORD = hunter2",
            "CREATE TABLE t (a INT WIDGET_PASSWORD = 'hunter2')",
            "CREATE TABLE t (a INT) CREDENTIALS = (ANYTHING = 'hunter2')"));
  }

  static Stream<Arguments> definitions() {
    return Streams.concat(
        modelled(),
        of(
            DATABRICKS,
            "\n-- COMMAND ----------\n-- MAGIC %python\n-- MAGIC load(password='hunter2')"),
        of(
            SNOWFLAKE,
            "EXECUTE IMMEDIATE 'ALTER USER u SET PASSWORD = ''hunter2''' || $rest",
            "UPDATE other SET a = ENCRYPT(a, 'hunter2')",
            "CREATE TABLE c AS SELECT DECRYPT(a, 'hunter2') AS b FROM other",
            "CREATE VIEW v AS SELECT 1 AS a -- password: hunter2\n FROM other",
            "CREATE ROLE r COMMENT = 'its password is hunter2'",
            "CREATE WIDGET w PASSWORD = 'hunter2'",
            "CALL log_in('me', 'hunter2')",
            "COPY INTO t FROM 's3://lake' CREDENTIALS = (AWS_SECRET_KEY = 'hunter2')"));
  }

  private static String shown(Review review) {
    return Reports.text(review)
        + Reports.json(review)
        + Reports.markdown(review)
        + Reports.sarif(review)
        + Reports.html(review)
        + review.render().sql()
        + review.changes();
  }

  @ParameterizedTest
  @MethodSource("definitions")
  void aSecretIsNeverStoredOrShown(Dialect dialect, String definition) {
    SchemaModel plain = Schemas.parse(dialect, OTHER);
    SchemaModel secretive = Schemas.parse(dialect, OTHER + definition);

    assertThat(Snapshots.toJson(secretive)).as("snapshot of %s", definition).doesNotContain(SECRET);
    for (Review review :
        List.of(
            Schemas.compare(secretive, plain).classify(Policy.allowAll()),
            Schemas.compare(plain, secretive).classify(Policy.allowAll()),
            Schemas.check(definition, plain)
                .classify(Policy.allowAll().acceptGap("*", "a test")))) {
      assertThat(shown(review)).doesNotContain(SECRET);
    }
  }

  @ParameterizedTest
  @MethodSource("definitions")
  void nothingThatIsStoredDependsOnTheValue(Dialect dialect, String definition) {
    assertThat(Snapshots.toJson(Schemas.parse(dialect, OTHER + definition)))
        .isEqualTo(
            Snapshots.toJson(Schemas.parse(dialect, OTHER + definition.replace(SECRET, NEW))));
  }

  @ParameterizedTest
  @MethodSource("modelled")
  void aNewValueIsAChangeThatShowsNeither(Dialect dialect, String definition) {
    Review review =
        review(
            dialect,
            OTHER + definition.replace(SECRET, NEW),
            OTHER + definition,
            Policy.allowAll());

    assertThat(review.changes()).hasSize(1);
    assertThat(shown(review)).contains("previous secret").doesNotContain(SECRET, NEW);
  }

  @ParameterizedTest
  @MethodSource("alterable")
  void aScriptAppliesANewValueAndItsRollbackAsksForTheOld(Dialect dialect, String definition) {
    Review review =
        review(
            dialect,
            OTHER + definition.replace(SECRET, NEW),
            OTHER + definition,
            Policy.allowAll());

    assertThat(review.gaps()).isEmpty();
    assertThat(review.render().steps().stream().flatMap(step -> step.parameters().stream()))
        .anyMatch(name -> name.startsWith("secret:"));
    assertThat(review.render().statements().toString())
        .doesNotContain("PREVIOUS", "previous secret");
    Review back = review.rollback(Policy.allowAll());
    assertThat(back.gaps()).isEmpty();
    assertThat(back.render().sql())
        .containsAnyOf("_PREVIOUS}", "${version:", "${query_id:", " SWAP WITH ");
  }

  @ParameterizedTest
  @MethodSource("modelled")
  void aSideThatHasOnlyAPlaceholderGivesNoChange(Dialect dialect, String definition) {
    SchemaModel written = Schemas.parse(dialect, OTHER + definition);
    SchemaModel stored = Snapshots.read(dialect, Snapshots.toJson(written), "stored.json");
    String placeholder = definition.contains("= hunter2") ? "'${secret:MINE}'" : "${secret:MINE}";
    SchemaModel named = Schemas.parse(dialect, OTHER + definition.replace(SECRET, placeholder));

    for (SchemaModel other : List.of(Schemas.parse(dialect, OTHER + definition), stored, named)) {
      assertThat(Schemas.compare(written, other).changes()).isEmpty();
      assertThat(Schemas.compare(other, written).changes()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("modelled")
  void aLiteralIsAWarningThatDoesNotBlock(Dialect dialect, String definition) {
    Review review = review(dialect, definition, definition, Policy.strict());

    assertThat(review.verdict()).isEqualTo(Verdict.PASS);
    assertThat(review.findings())
        .singleElement()
        .satisfies(finding -> assertThat(finding.code()).isEqualTo("secret-in-file"))
        .satisfies(finding -> assertThat(finding.remedy()).contains("${secret:NAME}"));
    assertThat(review.rollback(Policy.strict()).findings()).isEmpty();
  }

  static Stream<Arguments> ordinary() {
    return Stream.concat(
        of(
            DATABRICKS,
            "CREATE TABLE t (a INT) TBLPROPERTIES ('token' = '[ETH|BTC]')",
            "CREATE TABLE t (a INT) TBLPROPERTIES ('rotate.password' = '[true|false]')",
            "CREATE TABLE t (a INT) TBLPROPERTIES ('credential' = '[a|b].example.com')",
            "CREATE CONNECTION n TYPE MYSQL OPTIONS (host 'h', password secret('s', '[one|two]'))",
            "CREATE TABLE t (token STRING DEFAULT '[pending|unknown]' COMMENT 'the password: hashed')"),
        of(
            SNOWFLAKE,
            "CREATE VIEW v AS SELECT f(token => '[ETH|BTC]') AS x",
            "CREATE STAGE g URL = 's3://b' CREDENTIALS = (AWS_ROLE = 'arn:aws:iam::1:role/[reader|admin]')",
            "CREATE NOTIFICATION INTEGRATION n TYPE = WEBHOOK WEBHOOK_URL = 'https://[a|b]/SNOWFLAKE_WEBHOOK_SECRET'",
            "CREATE TAG secret; CREATE TABLE t (a INT) WITH TAG (secret = '[internal|restricted]')"));
  }

  @ParameterizedTest
  @MethodSource("ordinary")
  void whatIsNoSecretIsStoredAndComparedAsItIs(Dialect dialect, String both) {
    String choice = "\\[(\\w+)\\|(\\w+)]";
    String stored = Snapshots.toJson(Schemas.parse(dialect, both.replaceAll(choice, "$1")));
    Review review =
        Schemas.compare(
                Schemas.parse(dialect, both.replaceAll(choice, "$2")),
                Snapshots.read(dialect, stored, "stored.json"))
            .classify(Policy.allowAll());

    assertThat(stored).doesNotContain("${secret:");
    assertThat(review.changes()).hasSize(1);
    assertThat(review.findings()).map(Finding::code).doesNotContain("secret-in-file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--password=hunter2", "postgres://me:hunter2@localhost/db"})
  void aWrongArgumentIsNotRepeatedWithItsSecret(String argument) {
    assertThat(Cli.run("compare", "project", argument).ended(2).err()).doesNotContain(SECRET);
  }

  @Test
  void theNameOfAnUnreadCellsGapDependsOnItsCode() {
    String cell = OTHER + "\n-- COMMAND ----------\n-- MAGIC %python\n-- MAGIC token = ";

    assertThat(Schemas.parse(DATABRICKS, cell + "x1y2z3abc4").gaps().get(0).name())
        .isNotEqualTo(Schemas.parse(DATABRICKS, cell + "x1y2z3abc5").gaps().get(0).name());
  }

  @Test
  void aScriptHoldsAPlaceholder() {
    Review review =
        review(
            DATABRICKS,
            "CREATE TABLE t (a INT) USING JDBC OPTIONS (password 'hunter2')",
            "",
            Policy.strict());

    assertThat(review.render().sql()).contains("${secret:T_PASSWORD}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (a INT) OPTIONS (password 'hunter2)",
        "CREATE TABLE t (a INT) OPTIONS (password 'hunter2' , ,)",
        "CREATE TABLE t (a 'hunter2')",
        "CREATE TABLE t (a INT) OPTIONS (password 'it'hunter2'x')",
        "CREATE CONNECTION n TYPE MYSQL OPTIONS password = hunter2",
        "CREATE TABLE t (a INT) OPTIONS (password 'hunter2'"
      })
  void anErrorShowsNoLiteral(String broken) {
    assertThat(problems(() -> Schemas.parse(DATABRICKS, broken)).toString()).doesNotContain(SECRET);
  }
}
