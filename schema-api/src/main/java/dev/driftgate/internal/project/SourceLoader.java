package dev.driftgate.internal.project;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.ReadOptions;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.shared.io.RecordFile;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.MigrationUnit;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import dev.driftgate.sql.shared.interpreter.Replayer;
import dev.driftgate.sql.shared.syntax.MigrationSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Makes a model from a folder, a file, a snapshot or a string. */
public final class SourceLoader {
  private static final String STRING = "<string>";
  private static final int MOST_PROBLEMS = 20;

  private final Dialect dialect;
  private final ReadOptions options;
  private final Map<Path, String> edits;
  private final DefaultContainers containers;

  public SourceLoader(Dialect dialect, ReadOptions options) {
    this(dialect, options, Map.of());
  }

  /** {@code edits} are texts to read instead of those files' contents. */
  public SourceLoader(Dialect dialect, ReadOptions options, Map<Path, String> edits) {
    this.edits = edits;
    this.dialect = dialect;
    this.options = options;
    containers = new DefaultContainers(dialect, options);
  }

  /** The manifest and the files of a source, for the options' target and variables. */
  public static Project open(Dialect dialect, Path source, ReadOptions options) {
    return new Project(dialect, source, options.target(), options.variables());
  }

  public SchemaModel parse(String sql) {
    Interpreter interpreter = new Interpreter(dialect, dialect.grammar());
    interpreter.read(Source.of(STRING, sql), containers.keys(namespace -> Optional.empty()));
    return ConsumerFiles.attach(
        interpreter.finish(Location.of(STRING)), options.consumerFiles(), options.variables());
  }

  public SchemaModel load(Path source) {
    Project project = open(dialect, source, options);
    Renderer renderer = project.renderer(this::text);
    SchemaModel model = load(source, project, renderer);
    return project.withConsumers(
        Files.isDirectory(source)
            ? project.withOtherFiles(model, renderer, options.consumerFiles())
            : model.withFiles(List.of(source)),
        options.consumerFiles());
  }

  private SchemaModel load(Path source, Project project, Renderer renderer) {
    List<ObjectKey> defaults = containers.keys(project::defaultContainer);
    Interpreter interpreter = new Interpreter(dialect, dialect.grammar());
    if (Files.isDirectory(source)) {
      readFolder(project, renderer, interpreter);
    } else if (ConsumerFiles.dbtAdapter(source).isPresent()) {
      throw new SchemaException(
          Problem.Code.INVALID_SNAPSHOT,
          Location.of(source.toString()),
          "this is a dbt manifest, which holds no definitions",
          "give it as --dbt-manifest, beside a project or a snapshot");
    } else {
      String text = text(source);
      if (isSnapshot(source, text)) {
        return RecordFile.addTo(Snapshots.read(dialect, text, source.toString()), source);
      }
      interpreter.read(
          renderer.render(
              SqlUnit.of(
                  source, project.unit(source).settings(), Source.of(source.toString(), text))),
          defaults);
    }
    try {
      return project.withMandate(
          renderer.withSecretsFromVariables(interpreter.finish(Location.of(source.toString()))),
          defaults);
    } catch (SchemaException e) {
      throw new SchemaException(e.problems().stream().map(renderer::withoutValues).toList());
    }
  }

  public Migration check(String sql, SchemaModel against) {
    return check(Source.of(STRING, sql), against, List.of());
  }

  public Migration check(Path script, SchemaModel against) {
    return check(
        SourceFiles.source(script), against, containers.keys(namespace -> Optional.empty()));
  }

  public Migration check(Path script, Path against) {
    return check(
        SourceFiles.source(script),
        load(against),
        containers.keys(open(dialect, against, options)::defaultContainer));
  }

  private Migration check(Source script, SchemaModel against, List<ObjectKey> defaults) {
    Replayer replayer = Replayer.ofScript(dialect.grammar(), dialect.referee(), against, defaults);
    replayer.run(script);
    if (!replayer.problems().isEmpty()) {
      throw new SchemaException(replayer.problems());
    }
    return new Migration(dialect, against, replayer.finish());
  }

  private String text(Path file) {
    return edits.containsKey(file) ? edits.get(file) : SourceFiles.read(file);
  }

  private void readFolder(Project project, Renderer renderer, Interpreter interpreter) {
    Map<FileSettings, List<ObjectKey>> known = new HashMap<>();
    Function<SqlUnit, List<ObjectKey>> defaults =
        unit ->
            known.computeIfAbsent(unit.settings(), settings -> containers.keys(project, settings));
    for (List<MigrationUnit> sequence : project.layout().sequences()) {
      List<Source> texts = new ArrayList<>();
      render(
          Lists.transform(sequence, MigrationUnit::sql), renderer, (unit, sql) -> texts.add(sql));
      interpreter.replay(
          Streams.zip(
                  sequence.stream(),
                  texts.stream(),
                  (each, sql) ->
                      new MigrationSource(
                          each.name(), each.type(), sql, defaults.apply(each.sql())))
              .toList());
    }
    render(
        project.layout().declarations(),
        renderer,
        (unit, sql) -> interpreter.read(sql, defaults.apply(unit)));
  }

  /**
   * Renders each file and passes it to the reader. It continues after a bad file unless a limit is
   * exceeded, and reports each undefined variable only once.
   */
  private void render(List<SqlUnit> files, Renderer renderer, BiConsumer<SqlUnit, Source> reader) {
    Map<Object, Problem> problems = new LinkedHashMap<>();
    // A model is far larger than its text, so once templates have expanded a lot, parsing waits
    // until every file has rendered within the limits.
    Queue<Runnable> waiting = new ArrayDeque<>();
    for (int i = 0; i < files.size() && problems.size() < MOST_PROBLEMS; i++) {
      try {
        SqlUnit unit = files.get(i);
        Source sql = renderer.render(unit);
        if (renderer.hasMultiplied()) {
          waiting.add(() -> reader.accept(unit, sql));
        } else {
          reader.accept(unit, sql);
        }
      } catch (SchemaException e) {
        for (Problem problem : e.problems()) {
          problems.putIfAbsent(
              problem.code() == Problem.Code.UNDEFINED_VARIABLE ? problem.cause() : problem,
              problem);
        }
        if (e.problems().get(0).code() == Problem.Code.LIMIT_EXCEEDED) {
          break;
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new SchemaException(List.copyOf(problems.values()));
    }
    while (!waiting.isEmpty()) {
      waiting.remove().run();
    }
  }

  /** The dialect that a source names. A pipe can be read only once, so it is not inspected. */
  public static Optional<Dialect> dialectOf(Path source) {
    if (Files.isDirectory(source)) {
      return new Manifests(source).dialect();
    }
    if (Files.exists(source) && (!Files.isRegularFile(source) || SourceFiles.isSql(source))) {
      return Optional.empty();
    }
    Optional<String> adapter = ConsumerFiles.dbtAdapter(source);
    if (adapter.isPresent()) {
      return adapter.flatMap(ConsumerFiles::dialect);
    }
    String text = SourceFiles.read(source);
    if (!isSnapshot(source, text)) {
      return Optional.empty();
    }
    String name = Snapshots.platformOf(text, source.toString());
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
  private static boolean isSnapshot(Path file, String text) {
    int first = CharMatcher.whitespace().negate().indexIn(text);
    return SourceFiles.hasExtension(file, ".json")
        || (!SourceFiles.isSql(file) && first >= 0 && text.charAt(first) == '{');
  }
}
