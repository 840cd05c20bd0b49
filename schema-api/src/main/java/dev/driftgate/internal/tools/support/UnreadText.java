package dev.driftgate.internal.tools.support;

import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import java.nio.file.Path;

/** Makes the gaps for what a tool runs and Driftgate does not read. */
public final class UnreadText {
  private UnreadText() {}

  /** A gap that is tied to a text, without the secrets that its digest could give away. */
  public static Gap gap(String label, String text, String reason, Location location) {
    return Gap.onText(label, SecretFinder.redact(text, TextKind.CODE), reason, location);
  }

  /** Takes a whole file as a gap. */
  public static void file(Layout layout, Path file, String cause) {
    layout.takeSettings(file);
    layout.gap(
        gap(
            layout.relative(file),
            SourceFiles.source(file).text(),
            cause + ", which is not read; review it, and accept this gap",
            Location.of(file.toString())));
  }
}
