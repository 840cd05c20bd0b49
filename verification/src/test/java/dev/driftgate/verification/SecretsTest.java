package dev.driftgate.verification;

import static dev.driftgate.verification.Fixtures.DATABRICKS;
import static dev.driftgate.verification.Fixtures.SNOWFLAKE;
import static dev.driftgate.verification.Fixtures.compare;
import static dev.driftgate.verification.Fixtures.problems;
import static dev.driftgate.verification.Fixtures.review;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.report.Reports;
import dev.driftgate.safety.Policy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static final String SECRET = "hunter2";

  static Stream<Arguments> definitions() {
    return Stream.of(
        arguments(DATABRICKS, "CREATE TABLE t (a INT) USING JDBC OPTIONS (password 'hunter2')"),
        arguments(
            DATABRICKS,
            "CREATE TABLE t (a INT) USING JDBC OPTIONS (url 'jdbc:sqlserver://db;user=me;password=hunter2')"),
        arguments(
            DATABRICKS, "CREATE TABLE t (a INT) TBLPROPERTIES ('fs.s3a.secret.key' = 'hunter2')"),
        arguments(DATABRICKS, "CREATE TABLE t (a INT) LOCATION 's3://me:hunter2@lake/t'"),
        arguments(DATABRICKS, "CREATE SCHEMA c.s WITH DBPROPERTIES ('api_token' = 'hunter2')"),
        arguments(
            DATABRICKS,
            "CREATE TABLE t (a INT); ALTER TABLE t SET TBLPROPERTIES ('password' = 'hunter2')"),
        arguments(
            DATABRICKS,
            "CREATE STREAMING TABLE t AS SELECT * FROM STREAM read_kafka(topic => 'a', `kafka.ssl.keystore.password` => 'hunter2')"),
        arguments(SNOWFLAKE, "CREATE TABLE t (a INT) WIDGET_PASSWORD = 'hunter2'"),
        arguments(SNOWFLAKE, "CREATE TABLE t (a INT WIDGET_PASSWORD = 'hunter2')"),
        arguments(SNOWFLAKE, "CREATE TABLE t (a INT) CREDENTIALS = (ANYTHING = 'hunter2')"),
        arguments(SNOWFLAKE, "CREATE WIDGET w PASSWORD = 'hunter2'"),
        arguments(SNOWFLAKE, "CALL log_in('hunter2')"),
        arguments(
            SNOWFLAKE, "COPY INTO t FROM 's3://lake' CREDENTIALS = (AWS_SECRET_KEY = 'hunter2')"));
  }

  @ParameterizedTest
  @MethodSource("definitions")
  void aSecretIsNeverStoredOrShown(Dialect dialect, String definition) {
    SchemaModel plain = Schemas.parse(dialect, "CREATE TABLE other (a INT)");
    SchemaModel secretive = Schemas.parse(dialect, "CREATE TABLE other (a INT);" + definition);

    assertThat(Snapshots.toJson(secretive)).as("snapshot of %s", definition).doesNotContain(SECRET);
    for (Comparison comparison :
        List.of(Schemas.compare(secretive, plain), Schemas.compare(plain, secretive))) {
      Review review = comparison.classify(Policy.allowAll());
      assertThat(Reports.text(review) + Reports.json(review) + review.render().sql())
          .doesNotContain(SECRET);
    }
  }

  @ParameterizedTest
  @MethodSource("definitions")
  void aSecretIsNeverCompared(Dialect dialect, String definition) {
    String both = "CREATE TABLE other (a INT);" + definition;

    assertThat(compare(dialect, both, both.replace(SECRET, "changed")).changes())
        .as(definition)
        .isEmpty();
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
        "CREATE TABLE t (a INT) OPTIONS (password 'hunter2'"
      })
  void anErrorShowsNoLiteral(String broken) {
    assertThat(problems(() -> Schemas.parse(DATABRICKS, broken)).toString()).doesNotContain(SECRET);
  }
}
