package dev.driftgate.shared.layout;

import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.Optional;

/**
 * SQL that runs in a session of its own: a file, a part of one, or what another format stands for.
 *
 * @param text the SQL before its markers are filled; empty if it is the whole of the file
 */
public record SqlUnit(Path file, FileSettings settings, Optional<Source> text) {
  public static SqlUnit of(Path file, FileSettings settings) {
    return new SqlUnit(file, settings, Optional.empty());
  }

  public static SqlUnit of(Path file, FileSettings settings, Source text) {
    return new SqlUnit(file, settings, Optional.of(text));
  }
}
