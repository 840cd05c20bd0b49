package dev.driftgate.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class ObjectNameTest {
  @Test
  void onlyAnAmbiguousPartIsQuoted() {
    assertThat(ObjectName.of("a b", "c.d", "e\"f")).hasToString("a b.\"c.d\".\"e\"\"f\"");
  }

  @Test
  void onlyMissingLeadingPartsAreFilledIn() {
    List<String> container = List.of("D", "S");

    assertThat(ObjectName.of("T").qualifiedBy(container, 3))
        .isEqualTo(ObjectName.of("D", "S", "T"));
    assertThat(ObjectName.of("X", "T").qualifiedBy(container, 3))
        .isEqualTo(ObjectName.of("D", "X", "T"));
    assertThat(ObjectName.of("E", "X", "T").qualifiedBy(container, 3))
        .isEqualTo(ObjectName.of("E", "X", "T"));
    assertThat(ObjectName.of("X", "T").qualifiedBy(List.of("S"), 3))
        .isEqualTo(ObjectName.of("X", "T"));
  }

  @Test
  void namesSortPartByPartWithContainersFirst() {
    assertThat(
            List.of(
                ObjectName.of("A"),
                ObjectName.of("A", "Z"),
                ObjectName.of("A B"),
                ObjectName.of("B")))
        .isSorted();
  }

  @Test
  void noPartIsEmpty() {
    assertThatIllegalArgumentException().isThrownBy(() -> ObjectName.of("A", ""));
    assertThatIllegalArgumentException().isThrownBy(ObjectName::of);
  }
}
