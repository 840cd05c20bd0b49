package dev.driftgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.driftgate.live.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class StatusLineTest {
  private final StringWriter terminal = new StringWriter();
  private long millis;
  private final StatusLine line =
      new StatusLine(
          new PrintWriter(terminal),
          new Ticker() {
            @Override
            public long read() {
              return millis * 1_000_000;
            }
          });

  private void at(long time, int done) {
    millis = time;
    line.accept(new Progress("files read", done, 9, 0));
  }

  private String shown() {
    return terminal.toString().replace("\r\u001B[K", "|");
  }

  @Test
  void aShortRunShowsNothing() {
    at(500, 1);
    at(900, 9);

    assertThat(shown()).isEmpty();
  }

  @Test
  void aLongRunShowsItsProgressAndErasesIt() {
    at(1000, 1);
    at(1050, 2);
    at(1100, 3);
    at(1110, 9);

    assertThat(shown()).isEqualTo("|1 of 9 files read|3 of 9 files read|");
  }

  @Test
  void nothingIsShownOverAFailure() {
    at(1000, 1);
    line.stop();
    at(5000, 2);

    assertThat(shown()).isEqualTo("|1 of 9 files read|");
  }
}
