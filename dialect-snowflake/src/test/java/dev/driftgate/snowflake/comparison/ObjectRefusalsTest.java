package dev.driftgate.snowflake.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.snowflake.Snowflake;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a replay refuses of objects other than tables. Each row has a script, and then part of the
 * reason for its refusal, or nothing if it passes.
 */
class ObjectRefusalsTest {
  private static final SchemaModel LIVE =
      Schemas.parse(
          Snowflake.DIALECT,
          """
          CREATE DATABASE d; CREATE SCHEMA d.far; CREATE TASK away SCHEDULE = '5 MINUTES' AS SELECT 1; CREATE SCHEMA d.s;
          CREATE TABLE t (id INT, name VARCHAR, comment VARCHAR); CREATE TABLE u (id INT, limit INT);
          CREATE VIEW v AS SELECT id FROM t; CREATE VIEW totals AS SELECT name, COUNT(*) n FROM t GROUP BY name;
          CREATE VIEW faulty AS SELECT id + 1 FROM t;
          CREATE MATERIALIZED VIEW mv AS SELECT id FROM t;
          CREATE DYNAMIC TABLE dt TARGET_LAG = DOWNSTREAM WAREHOUSE = w AS SELECT id FROM t;
          CREATE STAGE inside; CREATE STAGE listed DIRECTORY = (ENABLE = TRUE); CREATE STAGE outside URL = 's3://lake';
          CREATE EXTERNAL TABLE x LOCATION = @outside FILE_FORMAT = (TYPE = CSV);
          CREATE FUNCTION f(a INT) RETURNS INT AS 'a'; CREATE FUNCTION lax(a INT, b INT DEFAULT 0) RETURNS INT AS 'a';
          CREATE FUNCTION wrong() RETURNS FLOAT AS '1';
          CREATE FUNCTION scripted(a INT) RETURNS INT AS $$ BEGIN RETURN a; END $$;
          CREATE MASKING POLICY m AS (val VARCHAR) RETURNS VARCHAR -> val;
          CREATE TABLE masked (mail VARCHAR WITH MASKING POLICY m);
          CREATE TAG tier ALLOWED_VALUES 'gold', 'tin'; CREATE TAG free; CREATE TABLE tagged (id INT) WITH TAG (tier = 'tin');
          CREATE TASK root SCHEDULE = '5 MINUTES' AS SELECT 1; CREATE TASK leaf AFTER root AS SELECT 1;
          CREATE TASK last FINALIZE = root AS SELECT 1;
          CREATE TASK lone SCHEDULE = '5 MINUTES' AS SELECT 1; CREATE TASK idle AS SELECT 1;
          CREATE ROLE reader; CREATE WAREHOUSE w;
          GRANT OWNERSHIP ON TABLE t TO ROLE boss; GRANT SELECT ON TABLE t TO ROLE reader;
          """);

  @Test
  void aProjectIsRefusedAtTheLineOfItsDefinition() {
    SchemaModel project =
        Schemas.parse(
            Snowflake.DIALECT,
            """
          CREATE VIEW d.s.old AS SELECT 1;
          CREATE VIEW d.s.fresh AS SELECT 2;
          GRANT USAGE ON VIEW d.s.old TO ROLE reader;
          """);
    SchemaModel live = Schemas.parse(Snowflake.DIALECT, "CREATE VIEW d.s.old AS SELECT 1");

    assertThat(Schemas.compare(project, live).classify(Policy.allowAll()).findings())
        .extracting(finding -> finding.code() + " at " + finding.location().line())
        .containsExactlyInAnyOrder("statement-refused at 2", "statement-refused at 3");
  }

  private static void check(String script, @Nullable String reason) {
    Review review = Schemas.check("USE d.s; " + script, LIVE).classify(Policy.allowAll());
    if (reason == null) {
      assertThat(review.verdict())
          .as(() -> script + "\n" + review.findings() + review.gaps())
          .isEqualTo(Verdict.PASS);
    } else {
      assertThat(review.verdict())
          .as(() -> script + "\n" + review.gaps())
          .isEqualTo(Verdict.BLOCKED);
      assertThat(review.findings())
          .as(script)
          .anyMatch(finding -> finding.reason().contains(reason));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
"""
CREATE VIEW n AS SELECT name, MAX(id) FROM t GROUP BY name # item 2 of its query has no name
CREATE VIEW n AS SELECT id + id FROM t # has no name
CREATE VIEW n AS SELECT id::VARCHAR FROM t # has no name
CREATE VIEW n AS SELECT 'a' # has no name
CREATE VIEW n AS SELECT CASE WHEN id > 0 THEN name END FROM t # has no name
CREATE VIEW n AS WITH c AS (SELECT 1) SELECT *, 2 FROM c # item 2
CREATE MATERIALIZED VIEW n AS SELECT SUM(id) FROM t # has no name
CREATE DYNAMIC TABLE n TARGET_LAG = DOWNSTREAM WAREHOUSE = w AS SELECT -id FROM t # has no name
CREATE VIEW n AS SELECT MAX(id) most, MIN(id) AS least, 1 + 1 "two" FROM t #
CREATE VIEW n AS SELECT ((t.id)), (name), IDENTIFIER('comment') FROM t #
CREATE VIEW n AS SELECT * EXCLUDE (id, name), id + 1 id FROM t #
CREATE VIEW n AS SELECT id FROM t UNION ALL SELECT 1 #
CREATE VIEW n AS WITH c AS (SELECT id FROM t) (SELECT id FROM c) UNION SELECT 1 #
CREATE VIEW n (a) AS SELECT id + 1 FROM t #
CREATE VIEW n AS SELECT t.id, u.id FROM t, u # two columns called ID
CREATE VIEW n AS SELECT t.id, u.id "id" FROM t, u #
CREATE VIEW n (a, b) AS SELECT t.id, u.id FROM t, u #
CREATE VIEW n (a) AS SELECT id, name FROM t # list has 1, and its query returns 2
CREATE VIEW n (a, b) AS SELECT * FROM t WHERE id > 0 # returns 3
CREATE DYNAMIC TABLE n (a, b) TARGET_LAG = DOWNSTREAM WAREHOUSE = w AS SELECT id FROM t # returns 1
CREATE VIEW n (a, b, c) AS SELECT * FROM t #
CREATE VIEW n (a) AS SELECT * FROM elsewhere.s.unknown #
CREATE VIEW n (a, b, c, e) AS SELECT * FROM u one, u other #
CREATE VIEW n (a, b) AS SELECT id, limit FROM u #
CREATE VIEW n (a, b) AS SELECT id FROM t UNION ALL BY NAME SELECT name FROM t #
CREATE VIEW n (a, b) AS SELECT {'k': id, 'l': 1}, [1, 2], FROM t #
CREATE VIEW n AS SELECT id FROM t COMMENT = 'late' # cannot follow the query
CREATE VIEW n AS SELECT id FROM t WHERE id > 0 COMMENT = 'late' # cannot follow the query
CREATE VIEW n COMMENT = 'early' AS SELECT id FROM t WHERE id > 0 AND comment = 'a' #
CREATE MATERIALIZED VIEW n AS SELECT name FROM t JOIN u USING (id) # more than one table
CREATE MATERIALIZED VIEW n AS SELECT id FROM v # the view
CREATE MATERIALIZED VIEW n AS SELECT id FROM t ORDER BY id # ORDER BY
CREATE MATERIALIZED VIEW n COPY GRANTS (a) COMMENT = 'c' TAG (free = 'a') AS SELECT id FROM t GROUP BY id #
          ALTER TABLE v SET COMMENT = 'c' # write ALTER VIEW
          ALTER TABLE v SET TAG free = 'a'; ALTER TABLE v RENAME TO n #
          ALTER MATERIALIZED VIEW mv REFRESH; ALTER MATERIALIZED VIEW mv SUSPEND #
ALTER VIEW faulty SET COMMENT = 'c'; ALTER VIEW faulty RENAME TO n; CREATE SCHEMA twin CLONE s #
CREATE MATERIALIZED VIEW n AS SELECT a.id FROM t a JOIN d.s.t b ON a.id = b.id # a join
CREATE MATERIALIZED VIEW n AS SELECT a.id FROM t a, t b WHERE a.id = b.id # a join
CREATE MATERIALIZED VIEW n AS SELECT id, f.value FROM t, LATERAL FLATTEN(PARSE_JSON(name)) f #
CREATE MATERIALIZED VIEW n AS SELECT id IS DISTINCT FROM 1 AS odd, name FROM t GROUP BY id, name #
CREATE TEMPORARY VIEW n AS SELECT 1 a; CREATE TEMP VIEW n AS SELECT 2 a # is taken
CREATE TEMPORARY TABLE n (a INT); CREATE TEMPORARY TABLE n (a INT) # is taken
CREATE TEMP VIEW n AS SELECT 1 a; CREATE OR REPLACE TEMP VIEW n AS SELECT 2 a; CREATE TEMP VIEW IF NOT EXISTS n AS SELECT 3 a #
CREATE TEMP TABLE n (a INT); DROP TABLE n; CREATE TEMP TABLE n (a INT) #
CREATE SCHEMA o; CREATE TEMP TABLE d.o.n (a INT); CREATE OR REPLACE SCHEMA d.o; CREATE TEMP TABLE d.o.n (a INT) #
""")
  void views(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
"""
CREATE FUNCTION n() RETURNS FLOAT AS '2.5' # its body gives NUMBER
CREATE FUNCTION n() RETURNS TIMESTAMP AS 'SELECT CURRENT_TIMESTAMP()' # TIMESTAMP_LTZ
CREATE FUNCTION n(a VARCHAR) RETURNS INT AS '(a)' # gives VARCHAR
CREATE FUNCTION n(a INT) RETURNS INT AS 'a::FLOAT' # gives FLOAT
CREATE FUNCTION n() RETURNS VARIANT AS 'ARRAY_CONSTRUCT()' # gives ARRAY
CREATE FUNCTION n() RETURNS VARCHAR AS 'FALSE' # gives BOOLEAN
CREATE FUNCTION n(a INT) RETURNS INT AS 'b' # not one of its arguments
CREATE FUNCTION n() RETURNS FLOAT AS '2.5::DOUBLE' #
CREATE FUNCTION n() RETURNS NUMBER(1, 0) AS '20.5' #
CREATE FUNCTION n() RETURNS DATE AS 'NULL' #
CREATE FUNCTION n(a INT) RETURNS BOOLEAN AS 'a = 1::INT' #
CREATE FUNCTION n() RETURNS FLOAT AS 'SELECT 1 * RANDOM() FROM t' #
CREATE FUNCTION n() RETURNS TABLE (a FLOAT) AS 'SELECT 1::FLOAT' #
CREATE PROCEDURE n() RETURNS FLOAT AS 'BEGIN RETURN 1; END' #
CREATE FUNCTION n(a INT, a DATE) RETURNS INT AS '1' # two arguments called A
CREATE PROCEDURE n(a INT DEFAULT 1, b INT) RETURNS INT AS 'BEGIN RETURN 1; END' # required arguments first
CREATE PROCEDURE n(a OUT INT, "a" INT DEFAULT 1) RETURNS INT AS 'BEGIN RETURN 1; END' #
CREATE FUNCTION f(a INT, b DATE DEFAULT NULL) RETURNS INT AS 'a' # could mean either
CREATE FUNCTION lax(a INT) RETURNS INT AS 'a' # could mean either
ALTER FUNCTION lax(INT, INT) RENAME TO f # could mean either
CREATE FUNCTION f(a DATE) RETURNS INT AS '1'; CREATE FUNCTION f(a DATE, b INT DEFAULT 1) RETURNS INT AS '1' # could mean either
CREATE OR REPLACE FUNCTION lax(a INT, b INT) RETURNS INT AS 'b'; CREATE FUNCTION lax(a INT) RETURNS INT AS 'a' #
CREATE FUNCTION f(a DATE, b DATE DEFAULT NULL) RETURNS INT AS '1' #
DROP FUNCTION f(INT); CREATE FUNCTION f(a INT, b DATE DEFAULT NULL) RETURNS INT AS 'a' #
CREATE OR REPLACE FUNCTION lax(a INT, b INT DEFAULT 1) RETURNS INT AS 'b' #
CREATE FUNCTION n(a INT) RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return A' # cannot take or return NUMBER
CREATE FUNCTION n(a FLOAT) RETURNS VARCHAR LANGUAGE JAVASCRIPT AS 'return 1' #
CREATE FUNCTION n() RETURNS INT LANGUAGE PYTHON RUNTIME_VERSION = '3.11' AS 'def run(): return 1' # needs a HANDLER
CREATE FUNCTION n() RETURNS INT LANGUAGE JAVA HANDLER = 'A.run' AS 'public class A { static int run() { return 1; } }' # no public method run
CREATE FUNCTION n() RETURNS INT LANGUAGE JAVA HANDLER = 'A.run' AS 'class A { public static int run() { return 1; } }' #
CREATE FUNCTION n() RETURNS TABLE (a INT) LANGUAGE JAVA HANDLER = 'pkg.A' AS 'class A {}' #
CREATE FUNCTION n() RETURNS INT AS $$ BEGIN DELETE FROM t; RETURN 1; END $$ # cannot run queries
CREATE FUNCTION n() RETURNS INT AS $$ BEGIN RETURN (SELECT MAX(id) FROM t); END; $$ # cannot run queries
CREATE FUNCTION n() RETURNS INT AS $$ BEGIN CALL p(); END $$ # cannot run queries
CREATE FUNCTION n() RETURNS TABLE (a INT) AS $$ BEGIN RETURN 1; END $$ # table function
CREATE FUNCTION n() RETURNS INT AS $$ BEGIN RETURN f(1); END $$ # cannot call
CREATE FUNCTION n() RETURNS INT AS 'scripted(1) + 1' # cannot call
CREATE FUNCTION n() RETURNS INT AS 'f(1) + 1'; CREATE VIEW w AS SELECT scripted(id) a FROM t #
CREATE FUNCTION n(a INT) RETURNS VARCHAR AS $$ DECLARE b INT; BEGIN IF (a > 0) THEN b := ABS(a); END IF; RETURN b; END $$ #
CREATE FUNCTION n() RETURNS INT AS BEGIN RETURN 1; END #
CREATE FUNCTION n() RETURNS INT AS SELECT 1 # must be quoted
CREATE FUNCTION n(dec DECIMAL(9, 2), text CHAR(2), count INT) RETURNS VARCHAR AS 'text'; DROP FUNCTION n(INT, STRING, DEC) #
          DROP FUNCTION f(DATE) # does not exist
ALTER FUNCTION f(DECIMAL(9, 2)) SET SECURE; COMMENT ON FUNCTION wrong() IS 'c' #
""")
  void routines(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
"""
CREATE MASKING POLICY n AS (a DATE) RETURNS VARCHAR -> 'x' # type of its first argument
CREATE MASKING POLICY n AS (a NUMBER(9, 2), b DATE) RETURNS INT -> 0 #
CREATE MASKING POLICY n AS (a INT) RETURNS INT -> '***' # gives VARCHAR
CREATE ROW ACCESS POLICY n AS (a INT) RETURNS INT -> 1 # must return BOOLEAN
CREATE ROW ACCESS POLICY n AS (a INT) RETURNS BOOLEAN -> a > 1 #
CREATE AGGREGATION POLICY n AS (a INT) RETURNS AGGREGATION_CONSTRAINT -> NO_AGGREGATION_CONSTRAINT() # takes no arguments
CREATE JOIN POLICY n AS () RETURNS BOOLEAN -> TRUE # must return JOIN_CONSTRAINT
CREATE JOIN POLICY n AS () RETURNS join_constraint -> JOIN_CONSTRAINT(JOIN_REQUIRED => TRUE) #
ALTER MASKING POLICY m SET BODY -> 0 # gives NUMBER
ALTER MASKING POLICY m SET BODY -> other # not one of its arguments
ALTER MASKING POLICY m SET BODY -> 0::STRING #
CREATE OR REPLACE MASKING POLICY m AS (val VARCHAR) RETURNS VARCHAR -> '' # still has it
DROP SCHEMA d.far; ALTER TABLE t ALTER name SET MASKING POLICY d.far.m # does not exist
ALTER TABLE t ALTER name SET MASKING POLICY d.undeclared.m #
""")
  void policies(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
"""
CREATE STREAM n ON TABLE v # write ON VIEW
CREATE STREAM n ON TABLE dt # write ON DYNAMIC TABLE
CREATE STREAM n ON EVENT TABLE t # write ON TABLE
CREATE STREAM n ON VIEW mv # cannot have a stream
CREATE STREAM n ON VIEW totals # GROUP BY
CREATE STREAM n WITH TAG (free = 'a') COPY GRANTS ON VIEW v APPEND_ONLY = TRUE #
CREATE STREAM n ON VIEW elsewhere.s.unknown INSERT_ONLY = TRUE #
CREATE STREAM n ON TABLE t INSERT_ONLY = TRUE # is for external
CREATE STREAM n ON DYNAMIC TABLE dt APPEND_ONLY = TRUE # cannot have APPEND_ONLY
CREATE STREAM n ON DYNAMIC TABLE dt SHOW_INITIAL_ROWS = TRUE #
CREATE STREAM n ON EXTERNAL TABLE x # needs INSERT_ONLY
DROP STAGE outside # uses it
CREATE STAGE n; DROP STAGE n; DROP EXTERNAL TABLE x; DROP STAGE outside #
CREATE STAGE n; DROP STAGE n; DROP EXTERNAL TABLE x; CREATE EXTERNAL TABLE y LOCATION = @outside FILE_FORMAT = (TYPE = CSV); DROP STAGE outside # uses it
CREATE STREAM n ON EXTERNAL TABLE x INSERT_ONLY = TRUE #
CREATE STREAM n ON STAGE inside # no directory table
CREATE STREAM n ON STAGE listed SHOW_INITIAL_ROWS = TRUE # cannot have SHOW_INITIAL_ROWS
CREATE STREAM n ON STAGE listed AT (OFFSET => -60) # in the past
CREATE STREAM n ON STAGE listed INSERT_ONLY = FALSE #
ALTER STAGE inside SET DIRECTORY = (ENABLE = TRUE); CREATE STREAM n ON STAGE inside #
""")
  void streams(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
"""
CREATE TASK n SCHEDULE = '5 MINUTES' AFTER root AS SELECT 1 # cannot have SCHEDULE
ALTER TASK lone ADD AFTER root # cannot have SCHEDULE
ALTER TASK last SET CONFIG = '{}' # cannot have CONFIG
ALTER TASK leaf SET TASK_AUTO_RETRY_ATTEMPTS = 1 # set that on the root
CREATE TASK n ALLOW_OVERLAPPING_EXECUTION = TRUE AFTER root AS SELECT 1 # set that on the root
CREATE TASK n ALLOW_OVERLAPPING_EXECUTION = FALSE USER_TASK_TIMEOUT_MS = 9000 AFTER root, leaf AS SELECT 1 #
ALTER TASK lone UNSET SCHEDULE; ALTER TASK lone ADD AFTER root #
ALTER TASK root SET ALLOW_OVERLAPPING_EXECUTION = TRUE; ALTER TASK root UNSET ALLOW_OVERLAPPING_EXECUTION #
ALTER TASK leaf ADD AFTER leaf # follow itself
ALTER TASK leaf ADD AFTER far.away # another schema
ALTER TASK leaf ADD AFTER last # is a finalizer
ALTER TASK leaf REMOVE AFTER lone # does not run after
ALTER TASK leaf ADD AFTER root; ALTER TASK leaf REMOVE AFTER root #
CREATE TASK n FINALIZE = leaf AS SELECT 1 # is not a root
CREATE TASK n FINALIZE = root AS SELECT 1 # has a finalizer already
ALTER TASK leaf SET FINALIZE = lone # both AFTER and FINALIZE
ALTER TASK leaf ADD AFTER idle; ALTER TASK idle SET FINALIZE = lone # tasks that follow it
ALTER TASK root UNSET SCHEDULE; ALTER TASK root ADD AFTER lone # must stay a root
ALTER TASK idle SET FINALIZE = 'lone' #
ALTER TASK idle RESUME # cannot be resumed
ALTER TASK idle MODIFY WHEN SYSTEM$STREAM_HAS_DATA('st'); ALTER TASK idle RESUME #
ALTER TASK root RESUME; ALTER TASK leaf MODIFY AS SELECT 2 # is started
ALTER TASK root RESUME; DROP TASK root # is started
ALTER TASK lone RESUME; ALTER TASK idle ADD AFTER lone # is started
ALTER TASK root RESUME; ALTER TASK leaf SET TAG free = 'a' #
ALTER TASK lone RESUME; ALTER TASK lone MODIFY AS SELECT 2; DROP TASK lone #
""")
  void tasks(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
"""
ALTER TABLE t SET TAG tier = 'Gold' # ALLOWED_VALUES
CREATE VIEW n (a WITH TAG (tier = 'lead')) AS SELECT id FROM t # ALLOWED_VALUES
ALTER TAG tier ADD ALLOWED_VALUES 'lead'; ALTER SCHEMA s SET TAG tier = 'lead', free = 'any' #
ALTER TAG tier DROP ALLOWED_VALUES 'tin'; ALTER TABLE tagged ADD COLUMN n INT #
DROP TAG tier; UNDROP TAG tier #
          ALTER TABLE t SET TAG missing = 'a' # does not exist
GRANT SELECT ON SCHEMA s TO ROLE reader # not a privilege on SCHEMA
GRANT USAGE ON VIEW v TO ROLE reader # not a privilege on VIEW
GRANT USAGE ON FUTURE TABLES IN SCHEMA s TO ROLE reader # not a privilege on TABLE
GRANT CREATE TABLE ON DATABASE d TO ROLE reader # not a privilege on DATABASE
REVOKE SELECT ON FUNCTION f(INT) FROM ROLE reader # not a privilege on FUNCTION
GRANT INSERT ON VIEW v TO ROLE anyone; GRANT CREATE AGENT, MODIFY ON SCHEMA s TO ROLE reader #
GRANT CREATE DATABASE ON ACCOUNT TO ROLE reader; GRANT USAGE ON WAREHOUSE unknown TO ROLE reader #
GRANT USAGE ON STAGE inside TO ROLE reader # internal stage
GRANT READ ON STAGE inside TO ROLE reader; GRANT USAGE ON ALL STAGES IN SCHEMA s TO ROLE reader #
GRANT ROLE reader TO ROLE reader # to itself
GRANT SELECT ON TABLE missing TO ROLE reader # does not exist
REVOKE SELECT ON TABLE missing FROM ROLE reader # does not exist
REVOKE INSERT ON TABLE t FROM ROLE reader; REVOKE SELECT ON TABLE elsewhere.s.unknown FROM ROLE reader #
GRANT OWNERSHIP ON TABLE t TO ROLE admin # add COPY CURRENT GRANTS
GRANT OWNERSHIP ON TABLE t TO ROLE admin COPY CURRENT GRANTS; GRANT OWNERSHIP ON TABLE u TO ROLE admin #
GRANT OWNERSHIP ON TABLE t TO ROLE admin REVOKE CURRENT GRANTS #
          GRANT OWNERSHIP ON ALL TABLES IN SCHEMA s TO ROLE reader # add COPY CURRENT GRANTS
          GRANT OWNERSHIP ON TABLE t TO ROLE admin COPY CURRENT GRANTS; GRANT OWNERSHIP ON TABLE t TO ROLE admin #
          GRANT SELECT ON TABLE u TO ROLE reader; GRANT OWNERSHIP ON TABLE u TO ROLE admin #
          GRANT OWNERSHIP ON TABLE u TO USER ann # a user cannot own
          GRANT SELECT ON TABLE u TO USER ann #
          GRANT SELECT ON TABLE u TO ROLE reader COPY CURRENT GRANTS # only GRANT OWNERSHIP
          REVOKE OWNERSHIP ON TABLE u FROM ROLE admin # cannot be revoked
          REVOKE OWNERSHIP ON FUTURE TABLES IN SCHEMA s FROM ROLE admin #
""")
  void tagsAndGrants(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
"""
CREATE VIEW values AS SELECT 1 a # VALUES is a reserved word
CREATE TABLE n (id INT, order INT) # ORDER is a reserved word
ALTER TABLE t RENAME TO s.group # GROUP is a reserved word
ALTER TABLE t ADD COLUMN start DATE # START is a reserved word
CREATE TABLE "ORDER" ("start" DATE, left INT, UNIQUE (left), CHECK (left > 0)) #
CREATE TABLE case (when INT); CREATE VIEW n AS SELECT case.* FROM case; ALTER TABLE case RENAME TO default #
CREATE TABLE constraint (a INT); CREATE VIEW n AS SELECT a FROM constraint; CREATE TABLE using (a INT); DROP TABLE using #
CREATE TABLE n (primary INT, foreign INT, int INT, begin INT, end INT, if INT, declare INT, default INT, true INT) #
CREATE TABLE identifier (identifier INT, other INT); INSERT INTO identifier (identifier, other) VALUES (1, 2) #
CREATE TABLE IDENTIFIER('n') (a INT); USE DATABASE IDENTIFIER('d'); DROP TABLE IDENTIFIER('s.n') #
CREATE ROW ACCESS POLICY policy AS (a INT) RETURNS BOOLEAN -> TRUE; CREATE VIEW n WITH ROW ACCESS POLICY policy ON (id) AS SELECT id FROM t #
CREATE TABLE n (a INT) COMMENT 'c' # equals sign
CREATE TEMP SECURE VIEW n AS SELECT 1 a # SECURE comes first
CREATE SECURE LOCAL VOLATILE VIEW n AS SELECT 1 a; SELECT a FROM n #
CREATE SECURE TEMP FUNCTION n() RETURNS INT AS '1' # before TEMPORARY
CREATE LOCAL TEMPORARY PROCEDURE n() RETURNS INT AS 'BEGIN RETURN 1; END' # before TEMPORARY
CREATE VOLATILE SECURE FUNCTION n() RETURNS INT AS '1'; SELECT n() #
COMMENT ON COLUMN t.missing IS 'c' # MISSING
COMMENT IF EXISTS ON COLUMN t.missing IS 'c'; COMMENT IF EXISTS ON COLUMN missing.id IS 'c' #
COMMENT IF EXISTS ON TAG missing IS 'c'; COMMENT IF EXISTS ON SCHEMA missing IS 'c' #
COMMENT IF EXISTS ON WAREHOUSE missing IS 'c'; COMMENT IF EXISTS ON ROLE missing IS 'c' #
COMMENT IF EXISTS ON DATABASE missing IS 'c' #
DROP SCHEMA IF EXISTS missing #
CREATE OR REPLACE ROLE other; CREATE OR REPLACE WAREHOUSE other; CREATE OR REPLACE USER other #
CREATE DATABASE other; DROP DATABASE other; UNDROP DATABASE other #
CREATE DATABASE other CLONE d; CREATE DATABASE IF NOT EXISTS other CLONE d #
CREATE SCHEMA other; DROP SCHEMA other; USE SCHEMA other # does not exist
ALTER VIEW t SET COMMENT = 'c' # is a TABLE
ALTER STREAM t SET COMMENT = 'c' # is a TABLE
ALTER DYNAMIC TABLE t SUSPEND # is a TABLE
ALTER DYNAMIC TABLE dt SET REFRESH_MODE = FULL # cannot be altered
CREATE TABLE n (a INT, CONSTRAINT VARCHAR(5)) # cannot name a column
CREATE TABLE n (CONSTRAINT INT) # cannot name a column
CREATE TABLE n ("CONSTRAINT" INT, CONSTRAINT date UNIQUE ("CONSTRAINT")) #
CREATE HYBRID TABLE n (a INT PRIMARY KEY, order INT) # reserved word
""")
  void spellings(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
"""
CREATE HYBRID TABLE n (a INT UNIQUE) # needs a primary key
CREATE HYBRID TABLE n (a INT, PRIMARY KEY (a)) #
CREATE TABLE n (a INT, CHECK (a > 0 AND b < 9)) # a CHECK tests B
ALTER TABLE t ADD CONSTRAINT c CHECK (gone IS NOT NULL) ENABLE NOVALIDATE # a CHECK tests GONE
CREATE TABLE n (a DATE, v VARIANT, CHECK (CURRENT_DATE > a AND NOT a IS NULL AND v:k::INT > 0 AND a NOT IN ('2020-01-01') AND DATEDIFF(day, a, a) = 0)) #
CREATE TABLE p (a INT PRIMARY KEY); CREATE TABLE n (a INT REFERENCES p (b)) # not a column of D.S.P
CREATE TABLE n (a INT PRIMARY KEY, b INT REFERENCES n (c)) # not a column of D.S.N
CREATE TABLE n (a INT PRIMARY KEY, b INT REFERENCES n (a), c INT REFERENCES far.away.p (b)) #
CREATE TRANSIENT TABLE p (a INT); CREATE TABLE n CLONE p # cannot be permanent
CREATE TRANSIENT SCHEMA o; CREATE TABLE d.o.p (a INT); CREATE TABLE d.s.n CLONE d.o.p # cannot be permanent
CREATE TRANSIENT SCHEMA o; CREATE TABLE d.o.p (a INT); CREATE SCHEMA n CLONE o # cannot be permanent
CREATE TRANSIENT SCHEMA o; CREATE TABLE d.o.p (a INT); CREATE TABLE d.o.n CLONE d.o.p #
CREATE TRANSIENT TABLE p (a INT); CREATE TRANSIENT TABLE n CLONE p; CREATE TABLE l LIKE p; CREATE TABLE d.undeclared.n CLONE p #
""")
  void keysAndClones(String script, @Nullable String reason) {
    check(script, reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
"""
CREATE FILE FORMAT n TYPE = CSV MADE_UP = 2 # CREATE FILE FORMAT n TYPE = CSV SKIP_HEADER = 2 # MADE_UP
GRANT ROLE a TO ROLE b; GRANT ROLE b TO ROLE c; GRANT ROLE c TO ROLE a # GRANT ROLE a TO ROLE b; GRANT ROLE b TO ROLE c; GRANT ROLE a TO ROLE c # remove one of the grants
""")
  void aLikelyRefusalIsAGap(String sql, String twin, String reason) {
    SchemaModel empty = Schemas.parse(Snowflake.DIALECT, "");
    for (Review review :
        List.of(
            Schemas.check("USE d.s; " + sql, LIVE).classify(Policy.allowAll()),
            Schemas.compare(Schemas.parse(Snowflake.DIALECT, "CREATE ROLE a; " + sql), empty)
                .classify(Policy.allowAll()))) {
      assertThat(review.verdict()).isEqualTo(Verdict.INCOMPLETE);
      assertThat(review.gaps()).anyMatch(gap -> gap.reason().contains(reason));
    }
    check(twin, null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE HYBRID TABLE n (a INT)",
        "CREATE TABLE n (a INT, CHECK (b > 0))",
        "CREATE TABLE n (a INT REFERENCES p (b))"
      })
  void aFaultyKeyBlocksAProjectOnlyIfItIsToBeCreated(String table) {
    String parent = "CREATE TABLE p (a INT PRIMARY KEY);";
    SchemaModel project = Schemas.parse(Snowflake.DIALECT, parent + table);
    assertThat(
            Schemas.compare(project, Schemas.parse(Snowflake.DIALECT, parent))
                .classify(Policy.allowAll())
                .verdict())
        .isEqualTo(Verdict.BLOCKED);
    assertThat(Schemas.compare(project, project).classify(Policy.strict()).verdict())
        .isEqualTo(Verdict.PASS);
  }
}
