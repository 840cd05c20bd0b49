package dev.driftgate.internal.project;

import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * How a read gets around files that are in error.
 *
 * @param manifest the text to use as {@code driftgate.yml}; empty for the source's own
 * @param leftOut the files that are not read
 */
public record Detour(Optional<Source> manifest, Set<Path> leftOut) {
  static final Detour NONE = new Detour(Optional.empty(), Set.of());

  boolean reads(Path file) {
    return !leftOut.contains(file);
  }
}
