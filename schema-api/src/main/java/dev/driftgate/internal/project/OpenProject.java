package dev.driftgate.internal.project;

import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.internal.project.UnchangedFiles.Side;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.shared.io.FileTexts;
import dev.driftgate.shared.io.SourceFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A project whose files are listed and opened once, for a caller that needs their texts as well as
 * the model. Only {@link #text} may be called on other threads.
 */
public final class OpenProject implements AutoCloseable {
  private final Dialect dialect;
  private final Path root;
  private final ReadOptions options;
  private final FileTexts stored;
  private final ProjectSource source;
  private final UnchangedFiles unchanged = new UnchangedFiles();
  private final Side first = unchanged.project();

  public OpenProject(Dialect dialect, Path root, ReadOptions options) {
    this.dialect = dialect;
    this.root = root;
    this.options = options;
    stored = new FileTexts(options.workers(), file -> Optional.empty());
    source = new SourceLoader(dialect, options).open(root, stored);
  }

  public ProjectSource source() {
    return source;
  }

  /** A SQL file's text, with its byte order mark. */
  public String text(Path file) {
    return stored.find(file).orElseGet(() -> SourceFiles.exactly(file));
  }

  /** The model, as {@link SourceLoader#load(Path)} gives it. */
  public SchemaModel read() {
    return new SourceLoader(dialect, options).load(root, source, stored, first);
  }

  /**
   * The model with these texts in place of those files' contents. It holds the very same objects as
   * that of {@link #read} for the files that render as they did.
   */
  public SchemaModel readEdited(Map<Path, String> edits) {
    first.finished();
    return new SourceLoader(dialect, options, edits)
        .load(root, source, stored, unchanged.base("files checked"));
  }

  @Override
  public void close() {
    stored.close();
  }
}
