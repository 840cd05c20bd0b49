package dev.driftgate;

import com.google.common.collect.ImmutableMap;
import dev.driftgate.internal.format.Formatter;
import dev.driftgate.internal.project.OpenProject;
import dev.driftgate.internal.project.Renderer;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.SqlUnit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Formats SQL in one layout. Comments, templates, queries and bodies stay as they are, and the
 * model that the SQL defines does not change. This class writes no files.
 */
public final class Formatting {

  private Formatting() {}

  /**
   * One file's text, formatted. It may be a template. A statement that cannot be read stays as it
   * is.
   *
   * @throws SchemaException if a string, comment, block or marker is never closed
   */
  public static String of(Dialect dialect, String sql) {
    return new Formatter(dialect)
        .format(Templates.withoutVariables(dialect.grammar().lexicon()), "<string>", sql);
  }

  /**
   * The new text of each file of a folder, or of one file, that is not yet formatted. Migrations
   * are left out, since the tools that run them keep their checksums, and so are linked files that
   * lie outside the folder.
   *
   * @throws SchemaException if the source is invalid; it may lack the values of its variables
   */
  public static Map<Path, String> of(Dialect dialect, Path source, ReadOptions options) {
    try (OpenProject project = new OpenProject(dialect, source, options)) {
      Optional<SchemaModel> before = unlessUndefined(project::read);
      if (!Files.isDirectory(source) && !SourceFiles.isSql(source)) {
        throw new SchemaException(
            Problem.Code.UNREADABLE_SOURCE,
            Location.of(source.toString()),
            "only SQL is formatted",
            "name a folder or a .sql file");
      }
      Map<Path, String> changed = changed(new Formatter(dialect), project, options.workers());
      if (!changed.isEmpty()
          && !areSame(before, unlessUndefined(() -> project.readEdited(changed)))) {
        throw new SchemaException(
            Problem.Code.INVALID_DEFINITION,
            Location.of(source.toString()),
            "formatting would change what this defines, so nothing is formatted",
            "format its files one by one to find the cause, and please report it");
      }
      return changed;
    }
  }

  private static ImmutableMap<Path, String> changed(
      Formatter formatter, OpenProject project, Workers workers) {
    Layout layout = project.source().layout();
    Renderer renderer = project.source().renderer(SourceFiles::read);
    Path root = SourceFiles.real(layout.root());
    List<Map.Entry<Path, Templates>> files = new ArrayList<>();
    for (SqlUnit unit : layout.declarations()) {
      if (unit.text().isEmpty() && SourceFiles.isSql(unit.file())) {
        Path real = SourceFiles.real(unit.file());
        if (real.startsWith(root) && !MigrationOrder.isMigration(real)) {
          files.add(Map.entry(unit.file(), renderer.templatesFor(unit)));
        }
      }
    }
    ImmutableMap.Builder<Path, String> changed = ImmutableMap.builder();
    workers
        .map(
            "files formatted",
            files,
            file -> {
              String text = project.text(file.getKey());
              return Optional.of(formatter.format(file.getValue(), file.getKey().toString(), text))
                  .filter(formatted -> !formatted.equals(text))
                  .map(formatted -> Map.entry(file.getKey(), formatted));
            })
        .forEach(edit -> edit.ifPresent(changed::put));
    return changed.buildKeepingLast();
  }

  private static boolean areSame(Optional<SchemaModel> before, Optional<SchemaModel> after) {
    return before.isPresent()
        ? after.filter(model -> Snapshots.areSame(before.get(), model)).isPresent()
        : after.isEmpty();
  }

  /** The model that is read; empty if a variable has no value. */
  private static Optional<SchemaModel> unlessUndefined(Supplier<SchemaModel> read) {
    try {
      return Optional.of(read.get());
    } catch (SchemaException e) {
      if (e.problems().stream()
          .allMatch(problem -> problem.code() == Problem.Code.UNDEFINED_VARIABLE)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
