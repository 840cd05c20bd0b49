package dev.driftgate.internal.project;

import static com.google.common.collect.ImmutableMultiset.toImmutableMultiset;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Multiset;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.internal.project.UnchangedFiles.Read;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.Provenance;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.model.shared.TextDigest;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.MigrationUnit;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import dev.driftgate.sql.shared.interpreter.Interpreter.Input;
import dev.driftgate.sql.shared.syntax.MigrationSource;
import dev.driftgate.sql.shared.syntax.SetAside;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads a folder or a file of SQL once. A statement or template that is in error by itself is set
 * aside, so that one read finds all of them. Not thread-safe.
 */
final class ProjectReader {
  /** How much SQL is rendered before any of it is parsed, in characters. */
  private static final int CHUNK = 4 << 20;

  /** Files that are read as one, with the errors of those that could not be rendered. */
  private record Series(List<SqlUnit> units, List<Input> inputs, List<Runnable> errors) {}

  /** A series, with the other version's result for it, and the work that gives its own. */
  private record Parse(Series series, Optional<Read> borrowed, Supplier<Optional<Read>> own) {}

  private final Dialect dialect;
  private final ReadOptions options;
  private final ProjectSource project;
  private final Renderer renderer;
  private final Interpreter interpreter;
  private final SetAside aside;
  private final Workers workers;
  private final UnchangedFiles.Side sharing;
  private final Optional<Attempts> attempts;

  /** This version's own name for each file whose objects it took from the other version. */
  private final Map<String, String> taken = new HashMap<>();

  private int unitsRead;

  private final List<Gap> unrendered = new ArrayList<>();
  private final Map<FileSettings, List<ObjectKey>> defaults = new HashMap<>();
  private final Hasher declarations = Hashing.sha256().newHasher();
  private final List<MigrationSource> migrations = new ArrayList<>();

  /** {@code attempts} is empty if there is only this one. */
  ProjectReader(
      Dialect dialect,
      ReadOptions options,
      ProjectSource project,
      Renderer renderer,
      Optional<Attempts> attempts,
      UnchangedFiles.Side sharing) {
    this.sharing = sharing;
    this.attempts = attempts;
    workers = options.workers();
    this.dialect = dialect;
    this.options = options;
    this.project = project;
    this.renderer = renderer;
    aside =
        new SetAside(
            project::nameOf,
            renderer::withoutValues,
            attempts.map(all -> all.late).orElse(Set.of()));
    interpreter = new Interpreter(dialect, dialect.grammar());
    interpreter.setAside(aside);
  }

  /** The problems of what has been set aside so far. */
  List<Problem> problems() {
    return aside.found().values().stream().flatMap(List::stream).toList();
  }

  /**
   * Reads the source.
   *
   * @throws SchemaException with the problems that no single statement or template is to blame for
   */
  Reading read() {
    Layout layout = project.layout();
    SchemaModel model = model(layout.declarations());
    return new Reading(
        (Files.isDirectory(layout.root())
                ? project.withOtherFiles(model, renderer, options.consumerFiles())
                : model.withFiles(List.of(layout.root())))
            .withProvenance(provenance(model)),
        aside.found(),
        project);
  }

  /** As {@link #read()}, for only these declarations, and with no look at the other files. */
  Reading read(List<SqlUnit> declared) {
    SchemaModel model = model(declared);
    return new Reading(
        model.withProvenance(provenance(model)), project.untolerated(aside.found()), project);
  }

  private SchemaModel model(List<SqlUnit> declared) {
    Layout layout = project.layout();
    List<List<MigrationUnit>> sequences = layout.sequences();
    Multiset<String> repeats =
        sequences.stream()
            .flatMap(List::stream)
            .map(MigrationUnit::name)
            .collect(toImmutableMultiset());
    for (int i = 0; i < sequences.size(); i++) {
      int start = migrations.size();
      for (MigrationUnit each : sequences.get(i)) {
        migrations.add(migration(each, i, repeats.count(each.name()) > 1));
      }
      interpreter.replay(migrations.subList(start, migrations.size()));
    }
    readDeclarations(declared);
    sharing.finished();
    SchemaModel model;
    try {
      model =
          project.withMandate(
              renderer.withSecretsFromVariables(
                  interpreter.finish(Location.of(layout.root().toString())),
                  file -> taken.getOrDefault(file, file)),
              new DefaultContainers(dialect, options).keys(project::defaultContainer));
    } catch (SchemaException e) {
      throw RedactedCause.attach(
          e, new SchemaException(e.problems().stream().map(renderer::withoutValues).toList()));
    }
    return project.withSeeds(
        model.withUnread(unrendered, List.of()),
        new DefaultContainers(dialect, options).keys(project::defaultContainer),
        aside.found().isEmpty());
  }

  private MigrationSource migration(MigrationUnit migration, int sequence, boolean nameRepeats) {
    SqlUnit unit = migration.sql();
    String path = project.layout().relative(unit.file());
    return new MigrationSource(
        nameRepeats ? path : migration.name(),
        migration.type(),
        new MigrationFile.Identity(
            sequence,
            migration.name(),
            path,
            TextDigest.of(written(unit).text().strip()),
            migration.mayComeLate(),
            migration.conditions()),
        migration.replaced(),
        render(unit, Runnable::run),
        defaultsOf(unit));
  }

  private void readDeclarations(List<SqlUnit> units) {
    renderer.prepare(units, workers);
    List<Series> waiting = new ArrayList<>();
    long length = 0;
    for (SqlUnit unit : units) {
      if (waiting.isEmpty() || !project.layout().follows(unit)) {
        // A model is far larger than its text, so once templates have expanded a lot, parsing waits
        // until every file has rendered within the limits.
        if (length > CHUNK && !renderer.hasMultiplied()) {
          parse(waiting, units.size());
          waiting.clear();
          length = 0;
        }
        waiting.add(new Series(new ArrayList<>(1), new ArrayList<>(1), new ArrayList<>(0)));
      }
      Series series = waiting.get(waiting.size() - 1);
      Source sql = render(unit, series.errors()::add);
      if (!migrations.isEmpty()) {
        declarations.putUnencodedChars(defaultsOf(unit) + sql.text() + '\0');
      }
      series.units().add(unit);
      series.inputs().add(new Input(sql, defaultsOf(unit)));
      length += sql.text().length();
    }
    parse(waiting, units.size());
  }

  private void parse(List<Series> rendered, int total) {
    // These are looked up here, since a worker must not wait for the other version.
    List<Parse> files =
        rendered.stream()
            .map(
                each ->
                    new Parse(
                        each,
                        each.units().size() > 1
                            ? Optional.empty()
                            : sharing.find(nameOf(each), each.inputs()),
                        reading(each)))
            .toList();
    workers.forEach(
        files,
        file -> file.borrowed().or(file.own()),
        (file, read) -> {
          Series series = file.series();
          series.errors().forEach(Runnable::run);
          file.borrowed()
              .ifPresentOrElse(
                  same -> taken.put(same.file(), fileOf(series)),
                  () -> attempts.ifPresent(all -> all.reads.put(series.units().get(0), read)));
          read.ifPresentOrElse(
              done -> {
                interpreter.add(done.result());
                sharing.add(nameOf(series), done);
              },
              () -> interpreter.read(series.inputs()));
          unitsRead += series.units().size();
          workers.report(sharing.stage(), unitsRead, total);
        });
  }

  /** A series that had an error has it still, and so cannot be read apart. */
  private Supplier<Optional<Read>> reading(Series series) {
    return attempts
        .map(all -> all.reads.get(series.units().get(0)))
        .filter(earlier -> earlier.map(read -> interpreter.canTake(read.result())).orElse(true))
        .<Supplier<Optional<Read>>>map(earlier -> () -> earlier)
        .orElse(() -> readApart(series));
  }

  private Optional<Read> readApart(Series series) {
    return interpreter
        .readApart(series.inputs())
        .map(result -> new Read(fileOf(series), series.inputs(), result));
  }

  private String nameOf(Series series) {
    return project.layout().relative(series.units().get(0).file());
  }

  private static String fileOf(Series series) {
    return series.units().get(0).file().toString();
  }

  /**
   * The unit's SQL, which is blank if it is in error. {@code errors} then runs what sets it aside.
   */
  private Source render(SqlUnit unit, Consumer<Runnable> errors) {
    try {
      return renderer.render(unit);
    } catch (SchemaException e) {
      if (e.problems().get(0).code() == Problem.Code.LIMIT_EXCEEDED) {
        throw e;
      }
      errors.accept(
          () ->
              unrendered.add(
                  aside.addAll(e.problems(), written(unit), dialect.grammar().lexicon())));
      return Source.of(unit.file().toString(), "");
    }
  }

  /** The unit's text, or what identifies it if it cannot be read as text. */
  private Source written(SqlUnit unit) {
    try {
      return renderer.written(unit);
    } catch (SchemaException e) {
      return Source.of(unit.file().toString(), SourceFiles.leniently(unit.file()));
    }
  }

  private List<ObjectKey> defaultsOf(SqlUnit unit) {
    return defaults.computeIfAbsent(
        unit.settings(),
        settings -> new DefaultContainers(dialect, options).keys(project, settings));
  }

  private Provenance provenance(SchemaModel model) {
    if (migrations.isEmpty()) {
      return new Provenance(
          Set.of(), "", Set.of(), project.standIns(), List.of(), project.deployLater());
    }
    Set<String> withGaps =
        model.gaps().stream()
            .filter(gap -> gap.key().isEmpty())
            .map(gap -> gap.location().file())
            .collect(toImmutableSet());
    return new Provenance(
        interpreter.migrationGaps(),
        declarations.hash().toString(),
        UnreadTables.in(
            Stream.concat(
                project.ignored().stream()
                    .filter(
                        file ->
                            MigrationOrder.isMigration(file)
                                || (SourceFiles.isSql(file) && MigrationOrder.isNumbered(file))),
                project.layout().sequences().stream()
                    .flatMap(List::stream)
                    .map(each -> each.sql().file())
                    .distinct()
                    .filter(file -> withGaps.contains(file.toString())))),
        project.standIns(),
        List.of(),
        project.deployLater());
  }
}
