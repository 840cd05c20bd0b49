package dev.driftgate.sql.shared.interpreter;

import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.FileInterpreter;
import dev.driftgate.sql.internal.read.FileMerger;
import dev.driftgate.sql.shared.syntax.MigrationSource;
import dev.driftgate.sql.shared.syntax.SetAside;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Reads SQL sources into one model. Within a source, statements apply in order; between sources
 * there is no order. Use one instance for one model, on one thread.
 */
public final class Interpreter {

  private final Platform platform;
  private final Grammar grammar;

  private final WordCache wordCache = new WordCache();
  private final FileMerger merger;
  private Optional<FileInterpreter> current = Optional.empty();
  private Optional<SetAside> aside = Optional.empty();

  public Interpreter(Platform platform, Grammar grammar) {
    this.platform = platform;
    this.grammar = grammar;

    this.merger = new FileMerger(platform, grammar);
  }

  /** From now on, makes a gap of each statement that is in error by itself. */
  public void setAside(SetAside those) {
    aside = Optional.of(those);
  }

  /** The gaps of the migrations that were read. */
  public Set<Gap> migrationGaps() {
    return merger.migrationGaps();
  }

  /** Reads a source. Its problems are reported, with the others', by {@link #finish}. */
  public void read(Source source) {
    read(source, List.of());
  }

  /** As {@link #read(Source)}, as if the source began with USE for each of {@code defaults}. */
  public void read(Source source, List<ObjectKey> defaults) {
    start(false);
    readOn(source, defaults);
  }

  /** Reads a source that applies after the last one, as if the two were one file. */
  public void readOn(Source source, List<ObjectKey> defaults) {
    current.ifPresent(file -> run(file, source, defaults));
  }

  /** Applies migrations one after the other. */
  public void replay(List<MigrationSource> series) {
    start(true);
    current.ifPresent(
        file -> {
          series.forEach(
              each ->
                  file.skipped.migrations.read(each, () -> run(file, each.sql(), each.defaults())));
          merger.add(file, true);
        });
    current = Optional.empty();
  }

  private void run(FileInterpreter file, Source source, List<ObjectKey> defaults) {
    file.startSession(defaults);
    file.interpret(source);
  }

  private void start(boolean migrations) {
    merge();
    if (!merger.hasEnoughProblems()) {
      FileInterpreter file = new FileInterpreter(grammar, new Catalog(platform), wordCache);
      file.catalog.rememberRenames(migrations);
      aside.ifPresent(file::setAside);
      current = Optional.of(file);
    }
  }

  private void merge() {
    current.ifPresent(file -> merger.add(file, false));
    current = Optional.empty();
  }

  /**
   * The model of everything read.
   *
   * @throws SchemaException with every problem found, up to a limit
   */
  public SchemaModel finish(Location origin) {
    merge();
    return merger.finish(origin);
  }
}
