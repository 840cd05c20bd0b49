package dev.driftgate.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.model.Location;
import org.junit.jupiter.api.Test;

class SourceTest {
  @Test
  void aByteOrderMarkAndWindowsLineEndsShiftNoPosition() {
    Source source = Source.of("t.sql", "\uFEFFab\r\n\r\n  cd");

    assertThat(source.text()).isEqualTo("ab\n\n  cd");
    assertThat(source.locate(0)).isEqualTo(new Location("t.sql", 1, 1));
    assertThat(source.locate(source.text().indexOf('c'))).isEqualTo(new Location("t.sql", 3, 3));
  }

  @Test
  void theEndOfALongFileHasAPosition() {
    Source source = Source.of("t.sql", "x\n".repeat(1000));

    assertThat(source.locate(2000)).isEqualTo(new Location("t.sql", 1001, 1));
  }
}
