package dev.driftgate.shared.io;

import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;

/** Lists a folder's files, and refuses a folder that is too large before any of them is read. */
final class FolderWalk extends SimpleFileVisitor<Path> {
  private static final int DEEPEST = 100;
  private static final int MOST_ENTRIES = 500_000;
  private static final long MOST_BYTES = 1L << 30;
  private static final String SPLIT = "name a smaller folder, or split the project by schema";

  private final Path root;
  private final Predicate<Path> wanted;
  private final ToLongBiFunction<Path, BasicFileAttributes> sizes;
  private final Map<String, Path> files = new TreeMap<>();
  private int depth;
  private int entries;
  private long bytes;

  private FolderWalk(
      Path root, Predicate<Path> wanted, ToLongBiFunction<Path, BasicFileAttributes> sizes) {
    this.sizes = sizes;
    this.root = root;
    this.wanted = wanted;
  }

  static List<Path> of(
      Path root, Predicate<Path> wanted, ToLongBiFunction<Path, BasicFileAttributes> sizes)
      throws IOException {
    FolderWalk walk = new FolderWalk(root, wanted, sizes);
    Files.walkFileTree(root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, walk);
    return List.copyOf(walk.files.values());
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    if (depth > 0 && SourceFiles.isHidden(folder)) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    count();
    if (depth++ > DEEPEST) {
      throw exceeded(folder, "folders nest more than " + DEEPEST + " deep", "move the files up");
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult postVisitDirectory(Path folder, IOException failure) throws IOException {
    depth--;
    return super.postVisitDirectory(folder, failure);
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    count();
    if (SourceFiles.isHidden(file) || !wanted.test(file)) {
      return FileVisitResult.CONTINUE;
    }
    files.put(file.toString(), file);
    if (SourceFiles.isSql(file)) {
      long size = sizes.applyAsLong(file, attributes);
      FileLimit.SQL.check(file, size);
      bytes += size;
      if (bytes > MOST_BYTES) {
        throw exceeded(root, "the SQL files here are larger than 1024 MB together", SPLIT);
      }
    }
    return FileVisitResult.CONTINUE;
  }

  /**
   * Counts an entry against the limit. Symbolic links can make a few folders expand to millions of
   * entries.
   */
  private void count() {
    if (++entries > MOST_ENTRIES) {
      throw exceeded(
          root, "there are more than " + MOST_ENTRIES + " files and folders here", SPLIT);
    }
  }

  private static SchemaException exceeded(Path path, String cause, String remedy) {
    return new SchemaException(
        Problem.Code.LIMIT_EXCEEDED, Location.of(path.toString()), cause, remedy);
  }
}
