package dev.driftgate.verification;

import dev.driftgate.Dialect;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** One topic's acceptance rows for one dialect. */
abstract class ScenarioSuite {
  private final Dialect dialect;

  ScenarioSuite(Dialect dialect) {
    this.dialect = dialect;
  }

  abstract Stream<Scenario> scenarios();

  @TestFactory
  Stream<DynamicTest> rows() {
    return scenarios().map(row -> row.on(dialect));
  }
}
