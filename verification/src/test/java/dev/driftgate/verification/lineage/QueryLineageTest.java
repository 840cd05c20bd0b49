package dev.driftgate.verification.lineage;

import static dev.driftgate.verification.Dialects.DATABRICKS;
import static dev.driftgate.verification.Dialects.SNOWFLAKE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.driftgate.Dialect;
import dev.driftgate.lineage.LineageCases;
import dev.driftgate.lineage.QueryLineage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The standard {@link LineageCases} on each dialect, and cases in each platform's own SQL. */
class QueryLineageTest {

  private static final String SNOWFLAKE_ONLY =
      """
      SELECT * EXCLUDE (doc, ts) REPLACE (amt + cid AS amt) RENAME id AS k FROM o
        k=o.id cid=o.cid amt=o.amt,o.cid mention:o.doc,o.ts
      SELECT * ILIKE '%i_' FROM o
        id=o.id cid=o.cid
      SELECT object_construct(* EXCLUDE name) AS a, {'k': cid, 'l': [month]} AS b, FROM c
        a=c.cid,c.month b=c.cid,c.month mention:c.name
      SELECT id, f.value:sku::string AS sku, index FROM o, LATERAL FLATTEN(input => doc:items, outer => TRUE) f
        id=o.id sku=o.doc.items index=o.doc.items join:o.doc.items
      SELECT r.x FROM o, TABLE(my_function(amt) OVER (PARTITION BY cid)) r
        x=o.amt window:o.cid join:o.amt
      SELECT name FROM o AT (OFFSET => -60) ASOF JOIN c MATCH_CONDITION (amt >= month) ON o.cid = c.cid
        name=c.name join:c.cid,c.month,o.amt,o.cid
      SELECT level, CONNECT_BY_ROOT amt AS root FROM o START WITH cid IS NULL CONNECT BY cid = PRIOR id
        level= root=o.amt filter:o.cid,o.id
      SELECT TOP 3 date_trunc(month, cid) a, last_day(cid, year) b, trunc(cid, week) d, s.nextval e, $v f, metadata$action FROM c
        a=c.cid b=c.cid d=c.cid e= f= metadata$action=
      SELECT listagg(DISTINCT name, ',') WITHIN GROUP (ORDER BY month) a FROM c WHERE name ILIKE ANY ('a', 'b') AND cid != :bound
        a=c.month,c.name filter:c.cid,c.name
      SELECT id, amt FROM o UNION ALL BY NAME SELECT name, cid AS id FROM c
        id=c.cid,o.id amt=o.amt name=c.name
      SELECT amt AS k FROM o JOIN c ON k = month WHERE k > 1
        k=o.amt filter:o.amt join:c.month,o.amt
      SELECT $2 AS a FROM c
        a=c.name mention:c.cid,c.name
      SELECT column1 AS a FROM VALUES (1), (2), ((SELECT amt FROM o)), (3), (4)
        a=o.amt? mention:o.amt
      SELECT column2 AS a FROM VALUES (1, 2), (3, 4)
        a=
      SELECT "AMT", "amt" FROM o
        amt=o.amt amt= unknown:o.amt? missing:amt
      SELECT date_part(year FROM ts) a, timestamp_ntz '2020-01-01' b FROM o FETCH 3 ROWS
        a=o.ts b=
      COPY INTO c (cid, name) FROM (SELECT t.$1:id, metadata$filename FROM @stage/in (FILE_FORMAT => f) t) ON_ERROR = CONTINUE
        c.cid= c.name=
      COPY INTO c FROM @stage MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE
        c.cid= c.name= c.month=
      COPY INTO @stage FROM (SELECT name FROM c) HEADER = TRUE
        name=c.name
      UPDATE c SET month = amt FROM o WHERE o.cid = c.cid
        c.month=o.amt filter:c.cid,o.cid
      DELETE FROM c USING o, (SELECT 1 one) z WHERE o.cid = c.cid + one
        filter:c.cid,o.cid
      """;

  private static final String DATABRICKS_ONLY =
      """
      SELECT * EXCEPT (doc, TS) FROM STREAM o
        id=o.id cid=o.cid amt=o.amt mention:o.doc,o.ts
      SELECT `AMT`, _metadata.file_name, 10L AS a, "text" b FROM STREAM(o) VERSION AS OF 3
        amt=o.amt file_name= a= b=
      SELECT addr.zip, n.items.sku, items[0].qty AS q, tags['a'] AS t FROM n
        zip=n.addr.zip sku=n.items.element.sku q=n.items.element.qty t=n.tags
      SELECT a.city FROM (SELECT addr AS a FROM n) z
        city=n.addr.city mention:n.addr
      SELECT addr.*, addr.street FROM n
        zip=n.addr.zip city=n.addr.city street=n.addr missing:addr.street
      SELECT item.sku, k FROM n LATERAL VIEW OUTER explode(items) i AS item LATERAL VIEW explode(tags) t AS k, v WHERE v > 1
        sku=n.items.element.sku k=n.tags.key filter:n.tags.value mention:n.items,n.items.element,n.tags
      SELECT posexplode(items) AS (p, item) FROM n
        p=n.items item=n.items
      SELECT * FROM c LEFT ANTI JOIN o ON o.cid = c.cid AND amt > month
        cid=c.cid name=c.name month=c.month join:c.cid,c.month,o.amt,o.cid
      SELECT datediff(month, cid) a, date_add(DAY, 1, cid) b, struct(name AS x, cid y) d, CAST(name AS MAP<STRING, INT>) e FROM c
        a=c.cid,c.month b=c.cid d=c.cid,c.name e=c.name
      SELECT window.start, sum(amt) FILTER (WHERE id <=> 1) s FROM o GROUP BY window(ts, '1 day') DISTRIBUTE BY cid SORT BY s
        start= s=o.amt,o.id group:o.ts order:o.amt,o.cid,o.id
      SELECT a FROM STREAM read_files('/in', format => 'json') JOIN parquet.`/in/b` USING (k)
        a=
      WITH s (SELECT id FROM o), t (k) (SELECT id FROM s) SELECT k FROM t
        k=o.id
      AUTO CDC INTO c FROM STREAM(o) KEYS (cid) APPLY AS DELETE WHEN amt = 0 SEQUENCE BY ts COLUMNS * EXCEPT (amt, doc) STORED AS SCD TYPE 2
        c.cid=o.cid filter:o.amt,o.cid,o.ts mention:o.doc,o.id
      INSERT INTO c BY NAME SELECT amt AS month, cid FROM o
        c.cid=o.cid c.month=o.amt
      MERGE INTO c USING o ON o.id = c.month WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE THEN DELETE
        c.cid=o.cid join:c.month,o.id
      """;

  static Stream<Arguments> cases() {
    return Stream.of(
            cases(SNOWFLAKE, LineageCases.STANDARD + SNOWFLAKE_ONLY),
            cases(DATABRICKS, LineageCases.STANDARD + DATABRICKS_ONLY))
        .flatMap(cases -> cases);
  }

  private static Stream<Arguments> cases(Dialect dialect, String text) {
    return Lists.partition(text.lines().toList(), 2).stream()
        .map(pair -> Arguments.of(dialect, pair.get(0), pair.get(1).strip()));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void tracesEachColumn(Dialect dialect, String sql, String expected) {
    QueryLineage lineage = QueryTraces.trace(dialect, sql);

    assertThat(lineage.fallBack()).as(sql).isEmpty();
    assertThat(LineageCases.spell(lineage)).as(sql).isEqualTo(expected);
  }

  @Test
  void aReferenceIsWhereTheSourcesOwnNameIsSpelled() {
    String sql =
        "WITH s AS (SELECT * FROM o), t AS (SELECT s.\"AMT\", cid FROM s WHERE amt > 0) SELECT amt FROM t JOIN c USING (cid)";

    assertThat(QueryTraces.trace(SNOWFLAKE, sql).references())
        .extracting(
            each ->
                each.column()
                    + " "
                    + sql.substring(each.start() - 2, each.end())
                    + " "
                    + each.form())
        .containsExactly(
            "O.AMT s.\"AMT\" BARE_ITEM",
            "O.CID , cid BARE_ITEM",
            "O.AMT E amt OTHER",
            "C.CID  (cid USING");
  }

  @Test
  void onlyAColumnThatIsNeverNamedIsStarred() {
    assertThat(
            QueryTraces.trace(SNOWFLAKE, "SELECT name AS n, * EXCLUDE month FROM (SELECT * FROM c)")
                .outputs())
        .extracting(
            output ->
                output.name()
                    + " "
                    + output.sources().get(0).starred()
                    + " "
                    + output.sources().get(0).role())
        .containsExactly("N false COPY", "CID true COPY", "NAME true COPY");
  }
}
