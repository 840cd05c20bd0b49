package dev.driftgate.databricks.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.diff.Unapplied;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabricksPipelinesTest {
  private static final String PIPELINE =
      """
      USE c.s;
      CREATE TABLE raw (id BIGINT, flag STRING, tons INT, seq INT);
      CREATE TABLE other (id BIGINT, flag STRING, tons INT, seq INT);
      CREATE TEMPORARY VIEW staged AS SELECT id, flag, seq FROM STREAM(raw);
      CREATE OR REFRESH STREAMING TABLE cleaned AS SELECT * FROM STREAM staged;
      CREATE OR REFRESH STREAMING TABLE files AS SELECT * FROM STREAM read_files('/in', format => 'csv');
      CREATE OR REFRESH STREAMING TABLE counts AS SELECT count(*) AS n FROM STREAM raw GROUP BY flag;
      CREATE OR REFRESH STREAMING TABLE ships (id BIGINT, mark STRING);
      CREATE FLOW cdc AS AUTO CDC INTO ships FROM STREAM(LIVE.raw) KEYS (id) SEQUENCE BY seq
        COLUMNS * EXCEPT (seq) STORED AS SCD TYPE 2;
      CREATE TEMPORARY VIEW hired AS SELECT id, flag AS nation, 0 AS op FROM STREAM other;
      CREATE OR REFRESH STREAMING TABLE crew;
      APPLY CHANGES INTO LIVE.crew FROM STREAM hired KEYS(id) SEQUENCE BY id COLUMNS * EXCEPT (op);
      CREATE OR REFRESH STREAMING TABLE cast_in AS SELECT CAST(id AS BIGINT) AS big FROM STREAM raw;
      CREATE OR REFRESH LIVE TABLE priced AS SELECT tons::DECIMAL(9, 2) AS price FROM raw;
      CREATE OR REFRESH STREAMING TABLE log;
      CREATE FLOW feed AS INSERT INTO log BY NAME SELECT id, tons FROM STREAM other;
      CREATE FLOW backfill AS INSERT INTO ONCE log BY NAME SELECT 1 AS id;
      CREATE OR REFRESH MATERIALIZED VIEW loads (CONSTRAINT heavy EXPECT (total > 0) ON VIOLATION DROP ROW)
        AS SELECT flag, sum(tons) AS total FROM raw GROUP BY ALL;
      CREATE OR REFRESH MATERIALIZED VIEW typed (id BIGINT) AS SELECT id FROM LIVE.other;
      CREATE OR REFRESH PRIVATE MATERIALIZED VIEW scratch AS SELECT 1 AS one, 2 AS two;
      CREATE OR REFRESH LIVE TABLE ones AS SELECT one FROM LIVE.scratch;
      """;

  private static Review review(String project, String live) {
    return Schemas.compare(
            Schemas.parse(Databricks.DIALECT, project), Schemas.parse(Databricks.DIALECT, live))
        .classify(Policy.strict());
  }

  private static Review edited(String from, String to) {
    assertThat(PIPELINE).containsOnlyOnce(from);
    return review(PIPELINE.replace(from, to), PIPELINE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ", sum(tons) AS total"     | ""                        | column-dropped
      (id BIGINT) AS             | (id INT) AS               | type-narrowed
      ", mark STRING"            | ""                        | column-dropped full-refresh
      ships (id BIGINT           | ships (id INT             | type-narrowed full-refresh consumer-broken
      AS BIGINT)                 | AS INT)                   | type-narrowed full-refresh
      DECIMAL(9, 2)              | DECIMAL(9, 0)             | type-narrowed
      flag AS nation,            | ""                        | column-dropped
      SCD TYPE 2                 | SCD TYPE 1                | full-refresh
      STORED AS SCD TYPE 2       | ""                        | full-refresh
      KEYS (id)                  | KEYS (id, flag)           | full-refresh
      SEQUENCE BY seq            | SEQUENCE BY tons          | full-refresh
      EXCEPT (seq)               | EXCEPT (seq, flag)        | column-dropped
      * EXCEPT (seq)             | id, flag                  | column-dropped
      STREAM(LIVE.raw)           | STREAM(other)             | full-refresh
      STREAM(raw)                | STREAM(other)             | full-refresh
      /in                        | /elsewhere                | full-refresh
      GROUP BY flag              | GROUP BY id               | full-refresh
      SELECT id, flag, seq       | SELECT id, seq            | consumer-broken
      SELECT id, tons            | SELECT id                 | column-dropped
      FLOW feed                  | FLOW fed                  | object-dropped
      TABLE files                | TABLE loaded              | table-dropped
      VIEW loads                 | VIEW weights              | object-dropped
      MATERIALIZED VIEW typed    | PRIVATE MATERIALIZED VIEW typed | object-dropped
      1 AS one,                  | ""                        | consumer-broken
      """)
  void aLossIsBlocked(String from, String to, String codes) {
    Review review = edited(from, to);

    assertThat(review.gaps()).isEmpty();
    assertThat(review.findings())
        .filteredOn(Finding::blocked)
        .extracting(Finding::code)
        .containsOnly(codes.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      AS total FROM              | AS total, count(*) AS n FROM    | data-rewritten
      mark STRING                | mark STRING, note STRING        |
      SELECT id, flag, seq       | SELECT id, flag, seq, tons      |
      SELECT id, tons            | SELECT id, tons, flag           |
      FROM STREAM staged         | FROM STREAM staged WHERE id > 0 |
      DECIMAL(9, 2)              | DECIMAL(12, 2)                  | data-rewritten
      flag AS nation,            | flag AS nation, tons,           |
      'csv'                      | 'csv', header => true           |
      EXCEPT (seq)               | ""                              |
      FLOW cdc AS AUTO CDC       | FLOW changes AS AUTO CDC        |
      CREATE FLOW cdc AS AUTO CDC | APPLY CHANGES                  |
      CREATE FLOW backfill       | -- CREATE FLOW backfill         |
      ", 2 AS two"               | ""                              | data-rewritten readers-disturbed
      mark STRING                | mark STRING, CONSTRAINT k EXPECT (id > 0) |
      DROP ROW                   | DROP ROW, CONSTRAINT k EXPECT (total < 9) |
      mark STRING                | mark STRING, CONSTRAINT k EXPECT (id > 0) ON VIOLATION DROP ROW | writes-restricted
      DROP ROW                   | FAIL UPDATE                     | writes-restricted
      ON VIOLATION DROP ROW      | ""                              | constraint-dropped
      """)
  void aHarmlessChangePassesAndIsLeftToThePipeline(String from, String to, String codes) {
    Review review = edited(from, to);

    assertThat(review.gaps()).isEmpty();
    assertThat(review.findings().stream().map(Finding::code))
        .containsExactlyElementsOf(codes == null ? List.of() : List.of(codes.split(" ")));
    assertThat(review.render().statements()).isEmpty();
    assertThat(review.unapplied())
        .hasSameSizeAs(review.changes())
        .extracting(Unapplied::reason)
        .containsOnly("its pipeline makes this change, so no statement is written");
    assertThat(review.rollback(Policy.strict()).render().statements()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LIVE.", "c.s."})
  void theLiveSchemaIsThePipelinesOwn(String qualifier) {
    assertThat(review(PIPELINE.replace("LIVE.", qualifier), PIPELINE).changes()).isEmpty();
  }

  @Test
  void anAliasOfNothingIsNoCast() {
    Review review = edited("tons::DECIMAL(9, 2) AS price", "AS price");

    assertThat(review.findings()).extracting(Finding::code).doesNotContain("type-narrowed");
    assertThat(review.changes()).hasSize(1);
  }

  @Test
  void aDatasetEqualsItsDefinitionAsThePlatformPrintsIt() {
    String printed = "CREATE MATERIALIZED VIEW v AS SELECT 1 AS a";
    String written = printed.replace("CREATE", "CREATE OR REFRESH");

    assertThat(review(written, printed).changes()).isEmpty();
    assertThat(review(printed, written).changes()).isEmpty();
    assertThat(review(written + ", 2 AS b", printed).render().statements()).isEmpty();
  }

  @Test
  void aNewPipelineLeavesOnlyItsSourcesToTheScript() {
    assertThat(review(PIPELINE, "CREATE SCHEMA c.s").render().statements())
        .hasSize(2)
        .allMatch(sql -> sql.startsWith("CREATE TABLE"));
  }

  @Test
  void aRemovedDatasetGetsNoStatementOnceItsGatesAreOpen() {
    Review review =
        Schemas.compare(
                Schemas.parse(Databricks.DIALECT, PIPELINE.replace("TABLE files", "TABLE loaded")),
                Schemas.parse(Databricks.DIALECT, PIPELINE))
            .classify(Policy.allowAll());

    assertThat(review.render().statements()).isEmpty();
    assertThat(review.rollback(Policy.strict()).findings())
        .extracting(Finding::code)
        .containsExactly("not-restored");
  }

  @Test
  void whatNeedsANewDatasetWaitsForThePipeline() {
    Review review =
        review(
            PIPELINE
                + """
            CREATE OR REFRESH MATERIALIZED VIEW fresh AS SELECT 1 AS a;
            GRANT SELECT ON TABLE fresh TO analysts;
            CREATE VIEW over_it AS SELECT a FROM fresh;
            """,
            PIPELINE);

    assertThat(review.verdict()).isEqualTo(Verdict.PASS);
    assertThat(review.render().steps())
        .singleElement()
        .satisfies(step -> assertThat(step.after()).containsExactly("pipeline"));
    assertThat(review.unapplied())
        .extracting(Unapplied::reason)
        .anyMatch(reason -> reason.contains("does not exist until the pipeline"));
  }

  @Test
  void theScriptStillSetsTagsAndGrants() {
    Review review =
        review(
            PIPELINE
                + "ALTER STREAMING TABLE ships SET TAGS ('a' = 'b'); GRANT SELECT ON TABLE ships TO analysts",
            PIPELINE);

    assertThat(review.render().statements()).hasSize(2);
  }

  @Test
  void aStreamingTableOutsideAPipelineIsTheScripts() {
    assertThat(
            review(
                    "CREATE OR REFRESH STREAMING TABLE c.s.t AS SELECT a FROM STREAM prod.live.events",
                    "CREATE SCHEMA c.s")
                .render()
                .statements())
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      @ | APPLY AS TRUNCATE WHEN tons = 0 @ | BLOCKED
      @ | APPLY AS DELETE WHEN tons = 0 @ | BLOCKED
      APPLY AS DELETE WHEN tons = 0 @ | APPLY AS DELETE WHEN tons > 0 @ | BLOCKED
      APPLY AS DELETE WHEN tons = 0 @ | apply as delete when tons=0 @ | PASS
      APPLY AS DELETE WHEN tons = 0 @ | @ | PASS
      IGNORE NULL UPDATES @ | @ | BLOCKED
      IGNORE NULL UPDATES @ | IGNORE NULL UPDATES ON (flag) @ | BLOCKED
      @ | IGNORE NULL UPDATES @ | PASS
      @ | @ TRACK HISTORY ON flag | BLOCKED
      @ | @ TRACK HISTORY ON * EXCEPT (flag) | BLOCKED
      @ TRACK HISTORY ON flag | @ TRACK HISTORY ON (flag, tons) | PASS
      @ TRACK HISTORY ON flag | @ TRACK HISTORY ON * EXCEPT (tons) | PASS
      @ | WHERE tons > 0 @ | INCOMPLETE
      @ | @ COLUMNS TO UPDATE flag | INCOMPLETE
      @ | @; CREATE FLOW g AS AUTO CDC INTO t FROM STREAM raw KEYS (id) APPLY AS DELETE WHEN true @ | BLOCKED
      @ | @; CREATE FLOW g AS AUTO CDC INTO t FROM STREAM raw KEYS (id) @ | PASS
      """)
  void noClauseOfAFlowLosesDataUnnoticed(String before, String after, Verdict verdict) {
    String flow =
        """
        USE c.s;
        CREATE TABLE raw (id BIGINT, flag STRING, tons INT, seq INT);
        CREATE OR REFRESH STREAMING TABLE t;
        CREATE FLOW f AS AUTO CDC INTO t FROM STREAM raw KEYS (id)
        """;
    String required = "SEQUENCE BY seq STORED AS SCD TYPE 2";
    assertThat(
            review(flow + after.replace("@", required), flow + before.replace("@", required))
                .verdict())
        .isEqualTo(verdict);
  }
}
