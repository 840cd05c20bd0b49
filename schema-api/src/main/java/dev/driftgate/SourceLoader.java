package dev.driftgate;

import com.google.common.base.CharMatcher;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.read.Interpreter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Makes a model from a folder, a file, a snapshot or a string. */
final class SourceLoader {
  private static final String STRING = "<string>";

  private final Dialect dialect;
  private final Interpreter interpreter;

  SourceLoader(Dialect dialect, ReadOptions options) {
    this.dialect = dialect;
    this.interpreter = new Interpreter(dialect, dialect.grammar(), options.defaults(dialect));
  }

  SchemaModel parse(String sql) {
    interpreter.read(Source.of(STRING, sql));
    return interpreter.finish(Location.of(STRING));
  }

  SchemaModel load(Path source) {
    if (Files.isDirectory(source)) {
      SourceFiles.sqlFiles(source)
          .forEach(file -> interpreter.read(Source.of(file.toString(), SourceFiles.read(file))));
    } else {
      String text = SourceFiles.read(source);
      if (isSnapshot(source, text)) {
        return Snapshots.read(dialect, text, source.toString());
      }
      interpreter.read(Source.of(source.toString(), text));
    }
    return interpreter.finish(Location.of(source.toString()));
  }

  /** A pipe can be read only once, so it implies no dialect. */
  static Optional<Dialect> dialectOf(Path source) {
    if (Files.exists(source)
        && (!Files.isRegularFile(source) || SourceFiles.hasExtension(source, ".sql"))) {
      return Optional.empty();
    }
    String text = SourceFiles.read(source);
    if (!isSnapshot(source, text)) {
      return Optional.empty();
    }
    String name = Snapshots.platformOf(text, source.toString());
    return Optional.of(
        Dialect.available().stream()
            .filter(dialect -> dialect.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new SchemaException(
                        Problem.Code.DIALECT_MISMATCH,
                        Location.of(source.toString()),
                        "the snapshot's dialect, " + name + ", is not available",
                        "add that dialect to the class path")));
  }

  /** No SQL statement starts with a brace. */
  private static boolean isSnapshot(Path file, String text) {
    int first = CharMatcher.whitespace().negate().indexIn(text);
    return SourceFiles.hasExtension(file, ".json")
        || (!SourceFiles.hasExtension(file, ".sql") && first >= 0 && text.charAt(first) == '{');
  }
}
