package dev.driftgate.shared.io;

import dev.driftgate.model.Gap;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A file system that shows a project as version control recorded it. */
public interface PastRevision {
  /** The revision that a path is in; empty for a path on any other file system. */
  static Optional<PastRevision> of(Path path) {
    return path.getFileSystem() instanceof PastRevision past ? Optional.of(past) : Optional.empty();
  }

  /** What has changed since, and cannot be shown as it was, in the folders listed so far. */
  List<Gap> gaps();

  /** Whether a file surely has exactly this text, as its recorded hash shows. It is not opened. */
  boolean holds(Path file, String text);

  /** Whether the project had no manifest then, and is shown with its present one. */
  boolean borrowsManifest();
}
