package dev.driftgate.verification.lineage;

import static dev.driftgate.verification.Dialects.DATABRICKS;
import static dev.driftgate.verification.Dialects.SNOWFLAKE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.lineage.Lineage;
import dev.driftgate.lineage.LineageCases;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectLineageTest {
  private static String lineageOfX(Dialect dialect, String definitions) {
    SchemaModel model = Schemas.parse(dialect, QueryTraces.TABLES + definitions);
    return LineageCases.spell(
        Lineage.of(model)
            .trace(
                model.objects().stream()
                    .filter(object -> object.name().simple().equalsIgnoreCase("x"))
                    .findFirst()
                    .orElseThrow()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
      CREATE VIEW x (a, b, d) AS SELECT * FROM c # a=c.cid b=c.name d=c.month
      CREATE VIEW x (name, cid) AS SELECT * FROM c # name=c.name cid=c.cid
      CREATE VIEW x (a) AS SELECT m!f(name) FROM c # a=c.name? unknown:c.name?
      CREATE VIEW w AS SELECT * EXCLUDE name FROM c; CREATE MATERIALIZED VIEW x AS SELECT * FROM w # cid=w.cid month=w.month
      CREATE STREAM x ON TABLE c # cid=c.cid name=c.name month=c.month metadata$action= metadata$isupdate= metadata$row_id=
      CREATE TASK x WHEN SYSTEM$STREAM_HAS_DATA('s') AS UPDATE c SET month = cid # c.month=c.cid
      CREATE ALERT x SCHEDULE = '1 minute' IF (EXISTS (SELECT id FROM o WHERE amt < 0)) THEN DELETE FROM c WHERE month = 1 # filter:c.month,o.amt,o.id
      CREATE MASKING POLICY x AS (val STRING) RETURNS STRING -> iff(val IN (SELECT name FROM c), val, '') # $1=c.name
      CREATE PROCEDURE x(k INT) RETURNS INT AS $$ BEGIN DELETE FROM c WHERE month = :k; RETURN 1; END $$ # filter:c.month
      CREATE PROCEDURE x() RETURNS INT LANGUAGE JAVASCRIPT AS $$ run({sqlText: `select name from c`}); // it's $$ # unknown:c.name?
      CREATE SEMANTIC VIEW x TABLES (sales AS o PRIMARY KEY (id)) METRICS (sales.total AS sum(amt)) # unknown:o.amt?,o.id?
      """)
  void snowflakeObjectsAreTraced(String definitions, String expected) {
    assertThat(lineageOfX(SNOWFLAKE, definitions)).isEqualTo(expected);
  }

  @Test
  void databricksObjectsAreTraced() {
    assertThat(
            lineageOfX(
                DATABRICKS, "CREATE FLOW x AS INSERT INTO c BY NAME SELECT cid FROM STREAM o"))
        .isEqualTo("c.cid=o.cid");
    assertThat(
            lineageOfX(DATABRICKS, "CREATE VIEW x AS WITH s (SELECT amt FROM o) SELECT * FROM s"))
        .isEqualTo("amt=o.amt");
    assertThat(
            lineageOfX(
                DATABRICKS,
                "CREATE VIEW x WITH METRICS LANGUAGE YAML AS $$\nsource: o\nmeasures:\n- name: total\n  expr: SUM(amt)\n$$"))
        .isEqualTo("unknown:o.amt?");
    assertThat(lineageOfX(DATABRICKS, "CREATE TABLE x AS SELECT amt FROM o")).isEmpty();
  }

  @Test
  void aCommonTableWithoutAsIsNotTakenForATable() {
    SchemaModel model =
        Schemas.parse(
            DATABRICKS,
            "USE SCHEMA d.s; CREATE VIEW x AS WITH a (SELECT 1 FROM t), b (k) (SELECT * FROM a) SELECT * FROM b");

    assertThat(model.objects().get(0).sources()).map(Object::toString).containsExactly("d.s.t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UNION", "UNION ALL"})
  void aStarInOneBranchOfAUnionNeedsEveryColumn(String union) {
    String live =
        "CREATE TABLE a (i INT, j INT); CREATE TABLE b (i INT, j INT); CREATE VIEW x AS SELECT * FROM a "
            + union
            + " SELECT * FROM b";

    for (Dialect dialect : List.of(SNOWFLAKE, DATABRICKS)) {
      assertThat(
              Schemas.compare(
                      Schemas.parse(dialect, live.replace("b (i INT, j INT)", "b (i INT)")),
                      Schemas.parse(dialect, live))
                  .classify(Policy.strict())
                  .findings())
          .map(Finding::code)
          .contains("consumer-broken");
    }
  }

  @Test
  void aChainOfFiveThousandViewsIsFollowed() {
    String views =
        IntStream.range(0, 5_000)
            .mapToObj(i -> "CREATE VIEW v" + (i + 1) + " AS SELECT * FROM v" + i + ";")
            .collect(joining());

    assertThat(
            lineageOfX(
                SNOWFLAKE,
                "CREATE VIEW v0 AS SELECT name FROM c;"
                    + views
                    + "CREATE VIEW x AS SELECT * FROM v5000"))
        .isEqualTo("name=v5000.name");
  }

  @Test
  void viewsThatReadEachOtherHaveUnknownColumns() {
    assertThat(
            lineageOfX(
                SNOWFLAKE, "CREATE VIEW w AS SELECT * FROM x; CREATE VIEW x AS SELECT * FROM w"))
        .isEqualTo("*=w");
  }

  @Test
  void aJoinLeavesAWideTableAsItWasForTheNextQuery() {
    String columns = IntStream.range(0, 70).mapToObj(i -> "w" + i + " INT").collect(joining(", "));
    assertThat(
            lineageOfX(
                SNOWFLAKE,
                "CREATE TABLE wide ("
                    + columns
                    + ");"
                    + "CREATE VIEW v AS SELECT amt FROM wide, o;"
                    + "CREATE VIEW x AS SELECT amt, w69 FROM wide, v"))
        .isEqualTo("amt=v.amt w69=wide.w69");
  }
}
