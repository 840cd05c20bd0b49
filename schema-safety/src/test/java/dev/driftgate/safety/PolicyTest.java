package dev.driftgate.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest {
  @Test
  void strictOpensNothingAndAllowAllOpensUsersGatesToo() {
    assertThat(Gate.builtIn())
        .noneMatch(Policy.strict()::isOpen)
        .allMatch(Policy.allowAll()::isOpen);
    assertThat(Policy.allowAll().isOpen(new Gate("sign-off"))).isTrue();
  }

  @Test
  void eachMethodLeavesItsPolicyAsItWas() {
    Policy base = Policy.strict().allowDropColumn();

    Policy wider = base.allowDropTable().acceptGap("*", "not ours");

    assertThat(Gate.builtIn().stream().filter(wider::isOpen))
        .containsExactlyInAnyOrder(Gate.DROP_COLUMN, Gate.DROP_TABLE);
    assertThat(Gate.builtIn().stream().filter(base::isOpen)).containsExactly(Gate.DROP_COLUMN);
    assertThat(base.waivers()).isEmpty();
  }

  @Test
  void aWaiverNeedsAPatternAndAReason() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Policy.strict().waive(Gate.DROP_TABLE, " ", "archived"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Policy.strict().waive(Gate.DROP_TABLE, "t", " "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Drop", "two words", "gate:pattern"})
  void gatesAndRulesAreNamedInLowerCaseWords(String name) {
    assertThatIllegalArgumentException().isThrownBy(() -> new Gate(name));
    assertThatIllegalArgumentException().isThrownBy(() -> SafetyRule.named(name));
  }
}
