package dev.driftgate.git;

import com.google.common.io.ByteSource;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.jgit.lib.ObjectId;

/** A file, folder or symbolic link of the base. */
sealed interface Entry {
  /** A file, whose bytes are read on demand. It has no blob if it is not from the commit. */
  record File(ByteSource content, Optional<ObjectId> blob) implements Entry {
    public File(ByteSource content) {
      this(content, Optional.empty());
    }
  }

  /** A folder, whose entries are listed on demand, by name. */
  record Folder(Supplier<Map<Path, Entry>> entries) implements Entry {}

  /**
   * A symbolic link.
   *
   * @param changed whether HEAD has anything else in its place
   */
  record Link(Supplier<Path> target, boolean changed) implements Entry {}
}
