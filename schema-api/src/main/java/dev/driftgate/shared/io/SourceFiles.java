package dev.driftgate.shared.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.sql.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;
import java.util.stream.Stream;

/** Finds and reads the user's files, and turns every failure into a {@link SchemaException}. */
public final class SourceFiles {
  private SourceFiles() {}

  /** The SQL files below a folder, sorted. Hidden files and folders are left out. */
  public static List<Path> sqlFiles(Path folder) {
    return files(folder, SourceFiles::isSql);
  }

  /** As {@link #sqlFiles}, for files of any sort. */
  public static List<Path> files(Path folder, Predicate<Path> wanted) {
    return files(folder, wanted, (file, attributes) -> attributes.size());
  }

  /** {@code sizes} measures each SQL file. */
  static List<Path> files(
      Path folder, Predicate<Path> wanted, ToLongBiFunction<Path, BasicFileAttributes> sizes) {
    try {
      return FolderWalk.of(folder, wanted, sizes);
    } catch (IOException e) {
      throw unreadable(
          e instanceof FileSystemException failed
              ? String.valueOf(failed.getFile())
              : folder.toString(),
          e);
    }
  }

  /** The files in a folder itself that may hold settings, sorted. */
  public static List<Path> filesAt(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(file -> !isHidden(file) && !isSql(file) && !Files.isDirectory(file))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw unreadable(folder.toString(), e);
    }
  }

  /**
   * Resolves {@code name} against {@code base}; empty if the file is missing, hidden or outside
   * {@code root}, even through a link.
   */
  public static Optional<Path> inside(Path root, Path base, String name) {
    try {
      Path file = base.resolve(name).normalize();
      Path real = file.toRealPath();
      Path top = root.toRealPath();
      return Optional.of(file)
          .filter(found -> real.startsWith(top) && Files.isRegularFile(real))
          .filter(found -> Streams.stream(top.relativize(real)).noneMatch(SourceFiles::isHidden));
    } catch (IOException | InvalidPathException absent) {
      return Optional.empty();
    }
  }

  /** Where a path leads, through any links. */
  public static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw unreadable(path.toString(), e);
    }
  }

  /** Whether the name ends in {@code .sql} or {@code .sql.jinja}. */
  public static boolean isSql(Path file) {
    return hasExtension(file, ".sql") || hasExtension(file, ".sql.jinja");
  }

  public static Source source(Path file) {
    return Source.of(file.toString(), read(file, FileLimit.SQL));
  }

  /** Whether the file is {@code stem.yml} or {@code stem.yaml}, in any letter case. */
  public static boolean isYaml(Path file, String stem) {
    String name = String.valueOf(file.getFileName());
    return name.equalsIgnoreCase(stem + ".yml") || name.equalsIgnoreCase(stem + ".yaml");
  }

  /** The text of a settings file, within the limit on its size. */
  public static Source settings(Path file) {
    return Source.of(file.toString(), read(file, FileLimit.MANIFEST));
  }

  static boolean isHidden(Path path) {
    return String.valueOf(path.getFileName()).startsWith(".");
  }

  public static boolean hasExtension(Path file, String extension) {
    String name = file.toString();
    int start = name.length() - extension.length();
    return name.startsWith(extension, start)
        || name.regionMatches(true, start, extension, 0, extension.length());
  }

  /** The text of a SQL file or a snapshot, without a byte order mark. */
  public static String read(Path file) {
    return read(file, isSql(file) ? FileLimit.SQL : FileLimit.SNAPSHOT);
  }

  /** The file's text, without a byte order mark. */
  public static String read(Path file, FileLimit limit) {
    String text = exactly(file, limit);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /**
   * As much of a file as a SQL file may hold, with bytes that are not UTF-8 replaced. It is for
   * telling whether a file that is not read has changed.
   */
  public static String leniently(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return Source.of("", new String(in.readNBytes(FileLimit.SQL.bytes()), UTF_8)).text();
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /** A SQL file's text with its byte order mark, for a caller that writes it back. */
  public static String exactly(Path file) {
    return exactly(file, FileLimit.SQL);
  }

  /** Refuses a stored file that is larger than a limit, without reading it. */
  public static void checkSize(Path file, FileLimit limit) {
    try {
      limit.check(file, Files.size(file));
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  private static String exactly(Path file, FileLimit limit) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      limit.check(file, attributes.size());
      return attributes.isOther() ? readPipe(file, limit) : Files.readString(file);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /** A pipe has no size until it ends, and may never end. */
  private static String readPipe(Path file, FileLimit limit) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(limit.bytes() + 1);
      limit.check(file, bytes.length);
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }
  }

  public static SchemaException unreadable(String file, IOException e) {
    return RedactedCause.attach(e, explained(Location.of(file), e));
  }

  private static SchemaException explained(Location location, IOException e) {
    if (e instanceof ConfinedFileSystem.OutsideException) {
      return ConfinedFileSystem.outside(location.file());
    }
    if (e instanceof CharacterCodingException) {
      return new SchemaException(
          Problem.Code.UNREADABLE_SOURCE, location, "the file is not UTF-8", "save it as UTF-8");
    }
    if (e instanceof NoSuchFileException) {
      return new SchemaException(
          Problem.Code.UNREADABLE_SOURCE,
          location,
          "no such file or folder exists",
          "check the path");
    }
    if (e instanceof FileSystemLoopException) {
      return new SchemaException(
          Problem.Code.UNREADABLE_SOURCE,
          location,
          "this link leads back to a folder that holds it",
          "remove the link");
    }
    return new SchemaException(
        Problem.Code.UNREADABLE_SOURCE,
        location,
        "it cannot be read ("
            + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage())
            + ")",
        "check the path and its permissions");
  }

  /** The path from a folder to a file, with slashes on every system. */
  public static String relative(Path folder, Path file) {
    if (file.getNameCount() > folder.getNameCount() && file.startsWith(folder)) {
      String below = file.subpath(folder.getNameCount(), file.getNameCount()).toString();
      if (!below.startsWith(".") && !below.contains("/.") && below.indexOf('\\') < 0) {
        return below;
      }
    }
    return Joiner.on('/')
        .join(folder.toAbsolutePath().normalize().relativize(file.toAbsolutePath().normalize()));
  }
}
