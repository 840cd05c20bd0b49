package dev.driftgate.verification.crossdialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Dialect;
import dev.driftgate.Formatting;
import dev.driftgate.Schemas;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Some migration tools split a file at each line that holds only GO. */
class BatchSeparatorTest {
  private static final String BATCHES =
      "CREATE TABLE t (a INT)\nGO\n\n-- next\nALTER TABLE t ADD COLUMN b INT;\ngo\nCREATE VIEW v AS SELECT a FROM t\nGO\n";

  static List<Dialect> dialects() {
    return Dialect.available();
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void goEndsAStatementAndFormattingKeepsIt(Dialect dialect) {
    assertThat(Schemas.parse(dialect, BATCHES))
        .isEqualTo(
            Schemas.parse(
                dialect, "CREATE TABLE t (a INT, b INT); CREATE VIEW v AS SELECT a FROM t"));
    assertThat(Formatting.of(dialect, BATCHES).lines())
        .filteredOn("GO"::equalsIgnoreCase)
        .hasSize(3);
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void aNameThatIsGoEndsNothing(Dialect dialect) {
    String sql =
        "CREATE TABLE\ngo\n(a INT,\ngo\nINT); ALTER TABLE\ngo\nDROP COLUMN a; CREATE VIEW v AS SELECT 1 AS\ngo";

    assertThat(Schemas.parse(dialect, sql))
        .isEqualTo(Schemas.parse(dialect, sql.replace('\n', ' ')));
  }
}
