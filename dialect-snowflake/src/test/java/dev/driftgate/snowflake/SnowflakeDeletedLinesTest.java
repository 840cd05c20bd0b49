package dev.driftgate.snowflake;

import static dev.driftgate.testkit.Scenario.scenario;

import dev.driftgate.testkit.Scenario;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A project is compared in the light of the one that came before it. */
class SnowflakeDeletedLinesTest {
  private static final String TABLE = "CREATE TABLE d.s.t (id INT)";
  private static final String GRANT = "GRANT SELECT ON TABLE d.s.t TO ROLE r;";

  private static Scenario revoked(String grant, String revoke) {
    return scenario(grant)
        .given(TABLE)
        .base(grant)
        .expectFindings("grant-revoked")
        .expectSql(revoke);
  }

  @TestFactory
  Stream<DynamicTest> aDeletedGrantIsRevoked() {
    return Stream.of(
            revoked(GRANT, "REVOKE SELECT ON TABLE D.S.T FROM ROLE R"),
            revoked(
                "GRANT SELECT ON ALL TABLES IN SCHEMA d.s TO ROLE r",
                "REVOKE SELECT ON TABLE D.S.T FROM ROLE R"),
            revoked(
                "GRANT SELECT ON ALL TABLES IN SCHEMA o.p TO ROLE r",
                "REVOKE SELECT ON ALL TABLES IN SCHEMA O.P FROM ROLE R"),
            revoked(
                "GRANT SELECT ON FUTURE TABLES IN SCHEMA d.s TO ROLE r",
                "REVOKE SELECT ON FUTURE TABLES IN SCHEMA D.S FROM ROLE R"),
            revoked("GRANT ROLE a TO ROLE b", "REVOKE ROLE A FROM ROLE B"),
            revoked(
                "GRANT USAGE ON DATABASE d TO ROLE public",
                "REVOKE USAGE ON DATABASE D FROM ROLE PUBLIC"),
            scenario("under its table's new name")
                .base(TABLE + ";" + GRANT)
                .project("-- @renamed-from t\nCREATE TABLE d.s.u (id INT)")
                .expectFindings("renamed", "grant-revoked")
                .expectSqlContaining("REVOKE SELECT ON TABLE D.S.U FROM ROLE R"))
        .map(scenario -> scenario.on(Snowflake.DIALECT));
  }

  @TestFactory
  Stream<DynamicTest> aDeletedSettingIsUnset() {
    return Stream.of(
            scenario("retention")
                .base(TABLE + " DATA_RETENTION_TIME_IN_DAYS = 30")
                .project(TABLE)
                .expectFindings("history-lost")
                .expectSql("ALTER TABLE D.S.T UNSET DATA_RETENTION_TIME_IN_DAYS"),
            scenario("change tracking that nothing in the project reads")
                .base(TABLE + " CHANGE_TRACKING = TRUE")
                .project(TABLE)
                .expectFindings("history-lost")
                .expectSql("ALTER TABLE D.S.T UNSET CHANGE_TRACKING"),
            scenario("the account's policy")
                .given(TABLE)
                .base("ALTER ACCOUNT SET NETWORK_POLICY = office")
                .expectFindings("protection-removed")
                .expectSql("ALTER ACCOUNT UNSET NETWORK_POLICY"),
            scenario("a tag on an object that is only altered")
                .given("CREATE TAG g.g.cost")
                .base("ALTER WAREHOUSE w SET TAG g.g.cost = 'etl'")
                .expectSql("ALTER WAREHOUSE W UNSET TAG G.G.COST"),
            scenario("the comment of a schema that is now only named")
                .given(TABLE)
                .base("CREATE SCHEMA d.s COMMENT = 'sales'")
                .expectSql("ALTER SCHEMA D.S UNSET COMMENT"),
            scenario("the comment of a column that a query gives")
                .given("CREATE TABLE t AS SELECT 1 AS id")
                .base("COMMENT ON COLUMN t.id IS 'key'")
                .expectSqlContaining("ID UNSET COMMENT"),
            scenario("a suspension, which has no UNSET")
                .given(
                    TABLE
                        + "; CREATE DYNAMIC TABLE d.s.dt TARGET_LAG = DOWNSTREAM WAREHOUSE = w AS SELECT id FROM d.s.t")
                .base("ALTER DYNAMIC TABLE d.s.dt SUSPEND")
                .keepingUndeclared()
                .expectSql("ALTER DYNAMIC TABLE D.S.DT RESUME"),
            scenario("a password")
                .base("CREATE USER u PASSWORD = 'not-a-real-one'")
                .project("CREATE USER u")
                .expectFindings("protection-removed")
                .expectSql("ALTER USER U UNSET PASSWORD"))
        .map(scenario -> scenario.on(Snowflake.DIALECT));
  }

  @TestFactory
  Stream<DynamicTest> harmlessDeletionsPass() {
    return Stream.of(
            scenario("ownership is never revoked")
                .given(TABLE)
                .base("GRANT OWNERSHIP ON TABLE d.s.t TO ROLE r")
                .keepingUndeclared(),
            scenario("a grant that a wider line now gives")
                .given(TABLE)
                .base(GRANT)
                .project("GRANT SELECT ON ALL TABLES IN SCHEMA d.s TO ROLE r"),
            scenario("a grant goes with its table")
                .given("CREATE TABLE d.s.u (id INT)")
                .base(TABLE + ";" + GRANT)
                .expectFindings("table-dropped")
                .expectSql("DROP TABLE D.S.T"),
            scenario("a setting that moves to an ALTER")
                .base(TABLE + " CHANGE_TRACKING = TRUE")
                .project(TABLE + "; ALTER TABLE d.s.t SET CHANGE_TRACKING = TRUE"),
            scenario("retention that moves to the schema loses no history")
                .base("CREATE SCHEMA d.s;" + TABLE + " DATA_RETENTION_TIME_IN_DAYS = 30")
                .project("CREATE SCHEMA d.s DATA_RETENTION_TIME_IN_DAYS = 30;" + TABLE)
                .expectSql(
                    "ALTER SCHEMA D.S SET DATA_RETENTION_TIME_IN_DAYS = 30",
                    "ALTER TABLE D.S.T UNSET DATA_RETENTION_TIME_IN_DAYS"),
            scenario("settings that stated the default lose nothing")
                .base(TABLE + " DATA_RETENTION_TIME_IN_DAYS = 1 CHANGE_TRACKING = FALSE")
                .project(TABLE)
                .expectSqlContaining("UNSET DATA_RETENTION_TIME_IN_DAYS"),
            scenario("change tracking that a dynamic table needs through a view")
                .given(
                    "CREATE VIEW d.s.v AS SELECT id FROM d.s.t; CREATE DYNAMIC TABLE d.s.dt TARGET_LAG = DOWNSTREAM WAREHOUSE = w AS SELECT id FROM d.s.v")
                .base(TABLE + " CHANGE_TRACKING = TRUE")
                .project(TABLE)
                .keepingUndeclared(),
            scenario("change tracking that a stream needs")
                .base(TABLE + " CHANGE_TRACKING = TRUE; CREATE STREAM d.s.st ON TABLE d.s.t")
                .project(TABLE + "; CREATE STREAM d.s.st ON TABLE d.s.t")
                .keepingUndeclared())
        .map(scenario -> scenario.on(Snowflake.DIALECT));
  }

  @TestFactory
  Stream<DynamicTest> whatNeitherProjectWroteStays() {
    return Stream.of(
            scenario("another's grant and setting")
                .previous(TABLE + " DEFAULT_DDL_COLLATION = 'en';" + GRANT)
                .live(
                    TABLE
                        + " DEFAULT_DDL_COLLATION = 'en' CHANGE_TRACKING = TRUE;"
                        + GRANT
                        + "GRANT INSERT ON TABLE d.s.t TO ROLE r")
                .project(TABLE)
                .keepingUndeclared()
                .expectFindings("grant-revoked")
                .expectSql(
                    "ALTER TABLE D.S.T UNSET DEFAULT_DDL_COLLATION",
                    "REVOKE SELECT ON TABLE D.S.T FROM ROLE R"),
            scenario("what is already gone is no change")
                .previous(TABLE + " CHANGE_TRACKING = TRUE;" + GRANT)
                .live(TABLE)
                .project(TABLE))
        .map(scenario -> scenario.on(Snowflake.DIALECT));
  }
}
