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
 * @param added the files that are read although they are not written yet
 */
public record Detour(Optional<Source> manifest, Set<Path> leftOut, Set<Path> added) {
  static final Detour NONE = new Detour(Optional.empty(), Set.of());

  public Detour(Optional<Source> manifest, Set<Path> leftOut) {
    this(manifest, leftOut, Set.of());
  }

  boolean reads(Path file) {
    return !leftOut.contains(file);
  }
}
