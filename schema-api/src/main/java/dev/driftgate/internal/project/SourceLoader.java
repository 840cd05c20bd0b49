package dev.driftgate.internal.project;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.io.CharStreams;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.internal.notebook.Notebooks;
import dev.driftgate.internal.project.UnchangedFiles.Side;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.FileTexts;
import dev.driftgate.shared.io.RecordFile;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.TextStream;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import dev.driftgate.sql.shared.syntax.SetAside;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes a model from a folder, a file, a snapshot or a string. */
public final class SourceLoader {
  private static final String STRING = "<string>";

  /** The most times that a source is read again to get around its errors. */
  private static final int MOST_ATTEMPTS = 25;

  private final Dialect dialect;
  private final ReadOptions options;
  private final Map<Path, String> edits;
  private final DefaultContainers containers;

  public SourceLoader(Dialect dialect, ReadOptions options) {
    this(dialect, options, Map.of());
  }

  /** {@code edits} are texts to read instead of those files' contents. A file need not exist. */
  public SourceLoader(Dialect dialect, ReadOptions options, Map<Path, String> edits) {
    this.edits = edits;
    this.dialect = dialect;
    this.options = options;
    containers = new DefaultContainers(dialect, options);
  }

  /** The manifest and the files of a source, for the options' target and variables. */
  public static ProjectSource open(Dialect dialect, Path source, ReadOptions options) {
    return new ProjectSource(dialect, source, options.target(), options.variables());
  }

  /** As {@link #open(Dialect, Path, ReadOptions)}, with the new files among the edits. */
  public ProjectSource open(Path source) {
    return open(source, FileTexts.none());
  }

  ProjectSource open(Path source, FileTexts stored) {
    return new ProjectSource(
        dialect,
        source,
        options.target(),
        options.variables(),
        new Detour(Optional.empty(), Set.of(), newFiles()),
        stored);
  }

  private Set<Path> newFiles() {
    return edits.keySet().stream().filter(Files::notExists).collect(toImmutableSet());
  }

  public SchemaModel parse(String sql) {
    Interpreter interpreter = new Interpreter(dialect, dialect.grammar());
    interpreter.read(Source.of(STRING, sql), containers.keys(namespace -> Optional.empty()));
    return ConsumerFiles.attach(
        interpreter.finish(Location.of(STRING)), options.consumerFiles(), options.variables());
  }

  public SchemaModel load(Path source) {
    try (FileTexts stored = new FileTexts(options.workers(), file -> Optional.empty())) {
      return load(source, open(source, stored), stored, Side.ALONE);
    }
  }

  /** As {@link #load(Path)}, for a project that was opened with these texts. */
  SchemaModel load(Path source, ProjectSource project, FileTexts stored, Side sharing) {
    SchemaModel model;
    if (Files.isDirectory(source)) {
      model =
          project.toleratesErrors()
              ? tolerantly(leniently(source, Detour.NONE, sharing, stored))
              : strictly(project, file -> text(file, stored), sharing);
    } else if (edits.containsKey(source) || !mayBeSnapshot(source)) {
      model = file(source, project, text(source));
    } else {
      model = TextStream.open(source, FileLimit.SNAPSHOT, stream -> file(source, project, stream));
    }
    return project.withConsumers(model, options.consumerFiles());
  }

  private String text(Path file, FileTexts stored) {
    return stored.find(file).filter(text -> !edits.containsKey(file)).orElseGet(() -> text(file));
  }

  /** Reads a source that is one file. It is read only once, since it may be a pipe. */
  private SchemaModel file(Path source, ProjectSource project, String text) {
    if (SourceFiles.hasExtension(source, ".json")) {
      return withRecords(Snapshots.read(dialect, text, source.toString()), source);
    }
    return project.toleratesErrors()
        ? tolerantly(leniently(source, Detour.NONE))
        : strictly(project, file -> file.equals(source) ? text : text(file), Side.ALONE);
  }

  private SchemaModel file(Path source, ProjectSource project, TextStream stream)
      throws IOException {
    if (ConsumerFiles.dbtAdapter(source, stream).isPresent()) {
      throw new SchemaException(
          Problem.Code.INVALID_SNAPSHOT,
          Location.of(source.toString()),
          "this is a dbt manifest, which holds no definitions",
          "give it as --dbt-manifest, beside a project or a snapshot");
    }
    boolean snapshot = isSnapshot(source, stream);
    Reader text = TextStream.decoded(stream.bytes());
    return snapshot
        ? withRecords(Snapshots.read(dialect, text, source.toString()), source)
        : file(source, project, CharStreams.toString(text));
  }

  private static SchemaModel withRecords(SchemaModel snapshot, Path source) {
    return RecordFile.addTo(snapshot, source).withFiles(List.of(source));
  }

  /** The edited text of a file, else the stored one. */
  public String text(Path file) {
    return edits.containsKey(file) ? edits.get(file) : SourceFiles.read(file);
  }

  private static SchemaModel tolerantly(Reading reading) {
    reading.requireNoErrors(gap -> false);
    return reading.model();
  }

  private SchemaModel strictly(ProjectSource project, Function<Path, String> texts, Side sharing) {
    ProjectReader reader =
        new ProjectReader(
            dialect, options, project, project.renderer(texts), Optional.empty(), sharing);
    List<Problem> late = List.of();
    try {
      Reading reading = reader.read();
      if (reading.errors().isEmpty()) {
        return reading.model();
      }
    } catch (SchemaException e) {
      late = e.problems();
    }
    throw together(reader.problems(), late);
  }

  /**
   * One error for all problems. An undefined variable is reported once, and nothing is reported as
   * missing that a statement in error may define.
   */
  static SchemaException together(List<Problem> own, List<Problem> late) {
    Map<Object, Problem> problems = new LinkedHashMap<>();
    Stream.concat(
            own.stream(),
            late.stream()
                .filter(each -> own.isEmpty() || each.code() != Problem.Code.MISSING_OBJECT))
        .forEach(
            problem ->
                problems.putIfAbsent(
                    problem.code() == Problem.Code.UNDEFINED_VARIABLE ? problem.cause() : problem,
                    problem));
    return new SchemaException(List.copyOf(problems.values()));
  }

  /** Whether a source is SQL that can be read more than once: not a snapshot, and not a pipe. */
  public static boolean isSql(Path source) {
    return Files.isDirectory(source) || (Files.isRegularFile(source) && SourceFiles.isSql(source));
  }

  /**
   * Reads SQL, and makes a gap of each statement or file that is in error.
   *
   * @throws SchemaException if the manifest is in error, or a limit is exceeded
   */
  public Reading leniently(Path source, Detour start) {
    return leniently(source, start, Side.ALONE);
  }

  /** As {@link #leniently(Path, Detour)}, for one of two versions of a project. */
  Reading leniently(Path source, Detour start, Side sharing) {
    try (FileTexts stored =
        new FileTexts(
            sharing.borrows() ? options.workers().silent() : options.workers(),
            file -> sharing.text(SourceFiles.relative(source, file)))) {
      return leniently(source, start, sharing, stored);
    }
  }

  private Reading leniently(Path source, Detour start, Side both, FileTexts stored) {
    Side sharing = both;
    Attempts attempts = new Attempts();
    ListMultimap<Path, Problem> files = LinkedListMultimap.create();
    Supplier<Map<String, Path>> listed =
        Suppliers.memoize(
            () ->
                Maps.uniqueIndex(
                    Files.isDirectory(source)
                        ? Iterables.concat(SourceFiles.files(source, any -> true), newFiles())
                        : List.of(source),
                    Path::toString));
    // What is rendered is kept, until a file is left out.
    Supplier<Map.Entry<ProjectSource, Renderer>> opened = opening(source, start, Set.of(), stored);
    for (int attempt = 1; ; attempt++) {
      try {
        ProjectSource project = opened.get().getKey();
        project.layout();
        Map<Path, String> texts = stored.all();
        sharing.listed(name -> Optional.ofNullable(texts.get(source.resolve(name))));
        return withFilesLeftOut(
            new ProjectReader(
                    dialect,
                    options,
                    project,
                    opened.get().getValue(),
                    Optional.of(attempts),
                    sharing)
                .read(),
            files);
      } catch (SchemaException e) {
        if (sharing.borrows()) {
          // The error may be located in the other version's file, so find it again in this one's.
          sharing = Side.ALONE;
          attempt--;
          continue;
        }
        Set<Problem> tried = Set.copyOf(attempts.late);
        for (Problem problem : e.problems()) {
          Path file =
              problem.code() == Problem.Code.LIMIT_EXCEEDED
                  ? null
                  : listed.get().get(problem.location().file());
          if (attempt == MOST_ATTEMPTS
              || file == null
              || problem.code() == Problem.Code.UNKNOWN_TARGET
              || SourceFiles.isYaml(file, "driftgate")) {
            throw e;
          }
          attempts.late.add(problem);
          if (problem.location().line() == 0 || tried.contains(problem)) {
            if (file.equals(source)) {
              throw e;
            }
            files.put(file, problem);
            opened = opening(source, start, files.keySet(), stored);
          }
        }
      }
    }
  }

  /**
   * As {@link #leniently}, for some declarations of a project that has no migrations.
   *
   * @throws SchemaException if an error cannot be set aside without leaving out a file
   */
  public Reading partly(ProjectSource project, List<SqlUnit> declarations) {
    Attempts attempts = new Attempts();
    Renderer renderer = project.renderer(this::text);
    for (int attempt = 1; ; attempt++) {
      try {
        return new ProjectReader(
                dialect, options, project, renderer, Optional.of(attempts), Side.ALONE)
            .read(declarations);
      } catch (SchemaException e) {
        if (attempt == MOST_ATTEMPTS || !attempts.late.addAll(e.problems())) {
          throw e;
        }
      }
    }
  }

  private Supplier<Map.Entry<ProjectSource, Renderer>> opening(
      Path source, Detour start, Set<Path> more, FileTexts stored) {
    Detour detour =
        new Detour(start.manifest(), Set.copyOf(Sets.union(start.leftOut(), more)), newFiles());
    return Suppliers.memoize(
        () -> {
          ProjectSource project =
              new ProjectSource(
                  dialect, source, options.target(), options.variables(), detour, stored);
          return Map.entry(project, project.renderer(file -> text(file, stored)));
        });
  }

  private Reading withFilesLeftOut(Reading reading, ListMultimap<Path, Problem> files) {
    Map<String, String> names =
        files.keySet().stream()
            .collect(toImmutableMap(Path::toString, reading.project().layout()::relative));
    SetAside aside =
        new SetAside(file -> names.getOrDefault(file, file), problem -> problem, List.of());
    Multimaps.asMap(files)
        .forEach(
            (file, problems) ->
                aside.addAll(
                    problems,
                    Source.of(file.toString(), SourceFiles.leniently(file)),
                    dialect.grammar().lexicon()));
    Map<Gap, List<Problem>> errors = new LinkedHashMap<>(reading.errors());
    errors.putAll(aside.found());
    return new Reading(
        reading.model().withUnread(List.copyOf(aside.found().keySet()), List.of()),
        reading.project().untolerated(errors),
        reading.project());
  }

  /** The dialect that a source names. A pipe can be read only once, so it is not inspected. */
  public static Optional<Dialect> dialectOf(Path source) {
    if (Files.isDirectory(source)) {
      return new Manifests(source).dialect();
    }
    if (Files.exists(source) && (!Files.isRegularFile(source) || SourceFiles.isSql(source))) {
      return Optional.empty();
    }
    return TextStream.open(source, FileLimit.SNAPSHOT, stream -> dialectOf(source, stream));
  }

  private static Optional<Dialect> dialectOf(Path source, TextStream stream) throws IOException {
    Optional<String> adapter = ConsumerFiles.dbtAdapter(source, stream);
    if (adapter.isPresent()) {
      return adapter.flatMap(ConsumerFiles::dialect);
    }
    if (!isSnapshot(source, stream)) {
      return Optional.empty();
    }
    String name = Snapshots.platformOf(TextStream.decoded(stream.bytes()), source.toString());
    return Optional.of(
        Dialect.named(name)
            .orElseThrow(
                () ->
                    new SchemaException(
                        Problem.Code.DIALECT_MISMATCH,
                        Location.of(source.toString()),
                        "the snapshot's dialect, " + name + ", is not available",
                        "add that dialect to the class path")));
  }

  /**
   * Whether the file is a snapshot: it is named .json, or starts with a brace, as no SQL statement
   * does.
   */
  private static boolean isSnapshot(Path file, TextStream stream) throws IOException {
    if (SourceFiles.hasExtension(file, ".json")) {
      return true;
    }
    Reader start = TextStream.decoded(stream.peek());
    int first = start.read();
    while (first >= 0 && CharMatcher.whitespace().matches((char) first)) {
      first = start.read();
    }
    return first == '{' && mayBeSnapshot(file);
  }

  private static boolean mayBeSnapshot(Path file) {
    return !SourceFiles.isSql(file) && !Notebooks.isProgram(file);
  }
}
