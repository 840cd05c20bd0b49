package dev.driftgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MainTest {
  @Test
  void helpListsTheCommandsAndExitCodes() {
    Run run = Run.of("--help");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("compare", "snapshot", "BLOCKED", "INCOMPLETE");
  }

  @Test
  void aCommandsHelpListsTheGatesAndDialects() {
    Run run = Run.of("compare", "--help");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out())
        .contains("--allow", "--format", "snowflake", "databricks", "unrecoverable-drop");
  }

  @Test
  void theVersionComesFromTheBuild() {
    Run run = Run.of("--version");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).matches("driftgate \\d+\\.\\d+\\.\\d+\\S*\\R");
  }

  @Test
  void aMissingOrUnknownCommandIsBadInput() {
    assertThat(List.of(Run.of(), Run.of("widget"), Run.of("compare")))
        .allSatisfy(
            run -> {
              assertThat(run.exitCode()).isEqualTo(2);
              assertThat(run.out()).isEmpty();
              assertThat(run.err()).contains("--help");
            });
  }
}
