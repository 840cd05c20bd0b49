package dev.driftgate.databricks;

import static dev.driftgate.testkit.Scenario.scenario;

import dev.driftgate.testkit.Scenario;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A project is compared in the light of the one that came before it. */
class DatabricksDeletedLinesTest {
  private static final String TABLE = "CREATE TABLE c.s.t (id INT)";

  private static Scenario withoutProperty(String name, String property) {
    return scenario(name).base(TABLE + " TBLPROPERTIES (" + property + ")").project(TABLE);
  }

  @TestFactory
  Stream<DynamicTest> aDeletedLineIsAChange() {
    return Stream.of(
            scenario("a grant")
                .given(TABLE)
                .base("GRANT SELECT ON TABLE c.s.t TO analysts")
                .expectFindings("grant-revoked")
                .expectSql("REVOKE SELECT ON TABLE c.s.t FROM analysts"),
            withoutProperty("a property that protects rows", "'delta.appendOnly' = 'true'")
                .expectFindings("protection-removed")
                .expectSqlContaining("UNSET TBLPROPERTIES IF EXISTS ('delta.appendOnly')"),
            withoutProperty(
                    "properties that were off",
                    "'delta.appendOnly' = 'false', 'delta.enableChangeDataFeed' = 'false', 'delta.columnMapping.mode' = 'none'")
                .expectSqlContaining("UNSET TBLPROPERTIES"),
            withoutProperty("a plain property", "team = 'sales'")
                .expectSqlContaining("UNSET TBLPROPERTIES IF EXISTS ('team')"),
            withoutProperty("but not one that the platform sets", "'delta.minReaderVersion' = '2'")
                .keepingUndeclared(),
            scenario("a tag on a schema that is only altered")
                .given(TABLE)
                .base("ALTER SCHEMA c.s SET TAGS ('team' = 'sales')")
                .expectSql("ALTER SCHEMA c.s UNSET TAGS ('team')"),
            scenario("predictive optimization")
                .given("CREATE SCHEMA c.s")
                .base("ALTER SCHEMA c.s ENABLE PREDICTIVE OPTIMIZATION")
                .keepingUndeclared()
                .expectSql("ALTER SCHEMA c.s INHERIT PREDICTIVE OPTIMIZATION"))
        .map(scenario -> scenario.on(Databricks.DIALECT));
  }
}
