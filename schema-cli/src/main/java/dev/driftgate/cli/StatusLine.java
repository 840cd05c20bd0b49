package dev.driftgate.cli;

import com.google.common.base.Ticker;
import dev.driftgate.live.Progress;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Shows how far a long run has come, on one line of a terminal that it erases again. A run that
 * ends within a second shows nothing.
 */
final class StatusLine implements Consumer<Progress> {
  private static final String ERASE = "\r\u001B[K";

  private final PrintWriter terminal;
  private final Ticker clock;
  private long due;
  private boolean shown;

  StatusLine(PrintWriter terminal, Ticker clock) {
    this.terminal = terminal;
    this.clock = clock;
    due = clock.read() + TimeUnit.SECONDS.toNanos(1);
  }

  @Override
  public synchronized void accept(Progress progress) {
    if (progress.done() == progress.total()) {
      erase();
    } else if (clock.read() - due >= 0) {
      due = clock.read() + TimeUnit.MILLISECONDS.toNanos(100);
      shown = true;
      terminal.print(ERASE + progress.done() + " of " + progress.total() + " " + progress.stage());
      terminal.flush();
    }
  }

  /** Erases the line for good, before a failure is printed. Other threads may still be at work. */
  synchronized void stop() {
    erase();
    due = clock.read() + Long.MAX_VALUE / 2;
  }

  private void erase() {
    if (shown) {
      shown = false;
      terminal.print(ERASE);
      terminal.flush();
    }
  }
}
