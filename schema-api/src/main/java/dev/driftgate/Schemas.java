package dev.driftgate;

import static com.google.common.base.Preconditions.checkArgument;

import dev.driftgate.diff.Diff;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Reads and compares schemas.
 *
 * <pre>{@code
 * SchemaModel project = Schemas.read(dialect, Path.of("warehouse"));
 * SchemaModel live = Schemas.read(dialect, Path.of("production.json"));
 * Script script = Schemas.compare(project, live).classify(Policy.strict()).render();
 * }</pre>
 */
public final class Schemas {
  private Schemas() {}

  /**
   * Reads a folder of {@code .sql} files, one SQL file or a snapshot, on any file system.
   *
   * @throws SchemaException if the source is missing, invalid or of another dialect
   */
  public static SchemaModel read(Dialect dialect, Path source) {
    return read(dialect, source, ReadOptions.NONE);
  }

  /** As {@link #read(Dialect, Path)}, with defaults for unqualified names. */
  public static SchemaModel read(Dialect dialect, Path source, ReadOptions options) {
    return new SourceLoader(dialect, options).load(source);
  }

  /**
   * Reads SQL statements.
   *
   * @throws SchemaException if they are invalid
   */
  public static SchemaModel parse(Dialect dialect, String sql) {
    return parse(dialect, sql, ReadOptions.NONE);
  }

  /** As {@link #parse(Dialect, String)}, with defaults for unqualified names. */
  public static SchemaModel parse(Dialect dialect, String sql, ReadOptions options) {
    return new SourceLoader(dialect, options).parse(sql);
  }

  /**
   * The dialect that a source names for itself, as a snapshot does.
   *
   * @throws SchemaException if the source is missing or damaged, or its dialect is not available
   */
  public static Optional<Dialect> dialectOf(Path source) {
    return SourceLoader.dialectOf(source);
  }

  /**
   * Finds the changes that turn {@code live} into {@code project}. Does no I/O.
   *
   * @throws SchemaException if the two are of different dialects, or if the project declares
   *     nothing, which would drop everything
   */
  public static Comparison compare(SchemaModel project, SchemaModel live) {
    if (project.objects().isEmpty() && project.gaps().isEmpty()) {
      throw new SchemaException(
          Problem.Code.EMPTY_PROJECT,
          project.origin(),
          "the project has no objects",
          "check the path, and that its files end in .sql and hold CREATE statements");
    }
    checkArgument(project.platform() instanceof Dialect, "the project's platform is not a Dialect");
    return new Comparison((Dialect) project.platform(), Diff.between(project, live));
  }
}
