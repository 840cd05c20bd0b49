package dev.driftgate.shared.io;

import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The files that a command has read, which none of its outputs may replace, under any name. */
public final class InputFiles {
  private final Map<Object, Path> inputs = new HashMap<>();

  public InputFiles(Iterable<Path> files) {
    files.forEach(file -> inputs.putIfAbsent(identity(file), file));
  }

  /**
   * A key that identifies a file through links and any spelling of its path, even before it exists.
   */
  private static Object identity(Path file) {
    try {
      if (Files.exists(file)) {
        Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        return key == null ? file.toRealPath() : List.of(file.getFileSystem(), key);
      }
      Path absolute = file.toAbsolutePath();
      return Objects.requireNonNullElse(absolute.getParent(), absolute)
          .toRealPath()
          .resolve(String.valueOf(absolute.getFileName()));
    } catch (IOException noSuchFolder) {
      return file.toAbsolutePath().normalize();
    }
  }

  /**
   * Checks that an output is none of the inputs. Call it before anything is written.
   *
   * @throws SchemaException if writing there would replace one of the files
   */
  public void requireApart(Path output) {
    Path input = inputs.get(identity(output));
    if (input != null) {
      throw new SchemaException(
          Problem.Code.UNWRITABLE_OUTPUT,
          Location.of(output.toString()),
          "writing this would overwrite "
              + input
              + ", which is an input or the record of one, so nothing was written",
          "give the output and the input different paths");
    }
  }
}
