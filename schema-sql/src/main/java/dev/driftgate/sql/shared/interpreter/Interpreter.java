package dev.driftgate.sql.shared.interpreter;

import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.FileDefinitions;
import dev.driftgate.sql.internal.read.FileInterpreter;
import dev.driftgate.sql.internal.read.FileMerger;
import dev.driftgate.sql.shared.syntax.MigrationSource;
import dev.driftgate.sql.shared.syntax.SetAside;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Reads SQL sources into one model. Within a source, statements apply in order; between sources
 * there is no order. Use one instance for one model. Only {@link #readApart} may be called on other
 * threads.
 */
public final class Interpreter {

  private final Platform platform;
  private final Grammar grammar;

  private final WordCache wordCache;
  private final FileMerger merger;
  private final UnaryOperator<SchemaObject> normalizer;

  private Optional<SetAside> aside = Optional.empty();

  /** SQL that runs in a session of its own, as if it began with USE for each of the defaults. */
  public record Input(Source source, List<ObjectKey> defaults) {}

  /** What {@link #readApart} has read. It depends on nothing but the inputs. */
  public static final class Apart {
    private final FileDefinitions file;

    private final Optional<SetAside> trial;

    private Apart(FileDefinitions file, Optional<SetAside> trial) {
      this.trial = trial;
      this.file = file;
    }

    /** Whether it may be added to more than one model. */
    public boolean isReusable() {
      return file.isReusable();
    }
  }

  public Interpreter(Platform platform, Grammar grammar) {
    this(platform, grammar, new WordCache());
  }

  /** Creates an interpreter that shares a word cache with others. */
  public Interpreter(Platform platform, Grammar grammar, WordCache wordCache) {
    this.wordCache = wordCache;
    this.platform = platform;
    this.grammar = grammar;

    normalizer = SchemaModel.normalizer(platform);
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
    read(List.of(new Input(source, defaults)));
  }

  /** Reads sources that apply one after the other, as if they were one file. */
  public void read(List<Input> series) {
    if (!merger.hasEnoughProblems()) {
      merger.add(FileDefinitions.of(interpreted(series, aside)));
    }
  }

  /**
   * Does the work of {@link #read(List)} ahead, for {@link #add}. Empty if a statement is in error,
   * since what is reported then depends on the sources before it.
   */
  public Optional<Apart> readApart(List<Input> series) {
    Optional<SetAside> trial = aside.map(SetAside::trial);
    FileDefinitions file = FileDefinitions.normalizing(interpreted(series, trial), normalizer);
    return file.problems().isEmpty() && trial.map(those -> those.found().isEmpty()).orElse(true)
        ? Optional.of(new Apart(file, trial))
        : Optional.empty();
  }

  public void add(Apart read) {
    if (!merger.hasEnoughProblems()) {
      merger.add(read.file);
    }
  }

  /** Whether an earlier read's result holds for this one, which may know of more problems. */
  public boolean canTake(Apart earlier) {
    return earlier.isReusable()
        && aside.flatMap(known -> earlier.trial.filter(known::mayConcern)).isEmpty();
  }

  private FileInterpreter interpreted(List<Input> series, Optional<SetAside> errors) {
    FileInterpreter file = start(errors);
    series.forEach(each -> run(file, each.source(), each.defaults()));
    return file;
  }

  /** Applies migrations one after the other. */
  public void replay(List<MigrationSource> series) {
    if (!merger.hasEnoughProblems()) {
      FileInterpreter file = start(aside);
      file.catalog.rememberRenames(true);
      series.forEach(
          each -> file.skipped.migrations.read(each, () -> run(file, each.sql(), each.defaults())));
      merger.addMigrations(file);
    }
  }

  private static void run(FileInterpreter file, Source source, List<ObjectKey> defaults) {
    file.startSession(defaults);
    file.interpret(source);
  }

  private FileInterpreter start(Optional<SetAside> errors) {
    FileInterpreter file = new FileInterpreter(grammar, new Catalog(platform), wordCache);
    errors.ifPresent(file::setAside);
    return file;
  }

  /**
   * The model of everything read.
   *
   * @throws SchemaException with every problem found, up to a limit
   */
  public SchemaModel finish(Location origin) {
    return merger.finish(origin);
  }
}
