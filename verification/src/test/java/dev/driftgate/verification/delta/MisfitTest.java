package dev.driftgate.verification.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.safety.Policy;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rebuild that meets a value which does not fit stops before it writes to the table. */
@Tag("delta")
class MisfitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          BIGINT                   | INT                   | 2147483648
          DECIMAL(12,4)            | DECIMAL(10,2)         | 1.2345
          STRING                   | VARCHAR(3)            | 'abc '
          STRING                   | INT                   | '007'
          BIGINT                   | DOUBLE                | 9223372036854775807
          ARRAY<STRUCT<a: DOUBLE>> | ARRAY<STRUCT<a: INT>> | array(named_struct('a', 1.5))
          """)
  void theTableIsUntouched(String from, String to, String value) {
    String schema = Delta.newSchema();
    String create = "CREATE TABLE " + schema + ".t (id INT, c %s)";
    Delta.run(create.formatted(from));
    Delta.run("INSERT INTO " + schema + ".t VALUES (1, NULL), (2, " + value + ")");
    long version = Delta.snapshot(schema, "t").version();
    List<String> script =
        Schemas.compare(
                Schemas.parse(Databricks.DIALECT, create.formatted(to)),
                Schemas.parse(Databricks.DIALECT, create.formatted(from)))
            .classify(Policy.allowAll())
            .render()
            .statements();

    assertThatThrownBy(() -> script.forEach(Delta::run))
        .hasMessageContaining("[USER_RAISED_EXCEPTION]")
        .hasMessageContaining("does not fit its new type");

    // Every change to a Delta table's rows or definition is a new version.
    assertThat(Delta.snapshot(schema, "t").version()).isEqualTo(version).isPositive();
    assertThat(Delta.tablesIn(schema)).containsExactly("t");
  }
}
