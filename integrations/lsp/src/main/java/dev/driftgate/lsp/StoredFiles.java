package dev.driftgate.lsp;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The size and age of each file at or below a path, which tell what has changed on disk. */
record StoredFiles(Map<Path, List<Object>> stamps) {
  /** A project with more files is refused when it is read. */
  private static final int MOST_FILES = 500_000;

  /** Hidden files and folders are left out, as a project leaves them out. */
  static StoredFiles in(Path root) {
    Map<Path, List<Object>> stamps = new HashMap<>();
    try {
      Files.walkFileTree(
          root,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (!isHidden(file)) {
                stamps.put(file, List.of(attributes.size(), attributes.lastModifiedTime()));
              }
              return stamps.size() < MOST_FILES
                  ? FileVisitResult.CONTINUE
                  : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException gone) {
              return FileVisitResult.CONTINUE;
            }

            private boolean isHidden(Path path) {
              return !path.equals(root) && String.valueOf(path.getFileName()).startsWith(".");
            }
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new StoredFiles(stamps);
  }

  /** The files that have changed, appeared or gone. */
  Set<Path> changedSince(StoredFiles earlier) {
    return Sets.filter(
        Sets.union(stamps.keySet(), earlier.stamps.keySet()),
        file -> !Objects.equals(stamps.get(file), earlier.stamps.get(file)));
  }
}
