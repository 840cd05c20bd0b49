package dev.driftgate.cli.options;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.Project;
import dev.driftgate.ReadOptions;
import dev.driftgate.Revisions;
import dev.driftgate.RulePlugIns;
import dev.driftgate.Schemas;
import dev.driftgate.cli.Main;
import dev.driftgate.deploy.Target;
import dev.driftgate.live.Endpoint;
import dev.driftgate.live.LiveOptions;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.safety.Policy;
import java.io.Closeable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say how sources are read. */
public final class SourceOptions {
  private static final int MOST_THREADS = 256;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      completionCandidates = DialectNames.class,
      description = "One of: ${COMPLETION-CANDIDATES}. A manifest or a snapshot implies its own.")
  private @Nullable String dialect;

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "The default database or catalog for unqualified names.")
  private @Nullable String database;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The default schema for unqualified names.")
  private @Nullable String schema;

  @Option(
      names = "--target",
      paramLabel = "NAME",
      description = "The manifest's target to read, if not its default.")
  private @Nullable String target;

  @Option(
      names = "--var",
      paramLabel = "NAME=VALUE",
      description = "Sets a template variable, and overrides the manifest. Repeatable.")
  private List<String> variables = new ArrayList<>();

  @Option(
      names = "--dbt-manifest",
      paramLabel = "FILE",
      converter = SourcePath.class,
      description =
          "A dbt manifest.json. Its nodes are consumers, and what dbt builds is never dropped.")
  private @Nullable Path dbtManifest;

  @Option(
      names = "--consumers",
      paramLabel = "FILE",
      converter = SourcePath.class,
      description = "A YAML file of dashboards, jobs and other consumers.")
  private @Nullable Path consumers;

  @Option(
      names = "--rules",
      paramLabel = "JAR",
      converter = SourcePath.class,
      description = "A jar of plug-in rules, whose code is run. Repeatable.")
  private List<Path> ruleJars = new ArrayList<>();

  private final Supplier<ClassLoader> plugIns =
      Suppliers.memoize(() -> main().closeAtEnd(RuleJars.open(ruleJars)));

  @Option(
      names = "--read-timeout",
      paramLabel = "SECONDS",
      description = "How long reading a warehouse may take; 1800 by default.")
  private long readTimeout = LiveOptions.DEFAULT.deadline().toSeconds();

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "The most connections to a warehouse at once; 8 by default.")
  private int connections = LiveOptions.DEFAULT.parallelism();

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads work on files; one for each processor by default.")
  private int threads = Math.min(Runtime.getRuntime().availableProcessors(), MOST_THREADS);

  /** The command's own thread is one of them. */
  private final Supplier<Executor> pool =
      Suppliers.memoize(
          () -> {
            ForkJoinPool others = new ForkJoinPool(threads - 1);
            main().<Closeable>closeAtEnd(others::shutdown);
            return others;
          });

  private final Map<Path, Optional<Dialect>> implied = new HashMap<>();
  private final Map<Map.Entry<Dialect, Path>, Project> projects = new HashMap<>();

  /** The source, with {@code git:REF} opened as the base of the current folder. */
  public SourceArgument withBase(SourceArgument source) {
    return withBase(source, SourceArgument.files(Path.of(".")));
  }

  /** The source, with {@code git:REF} opened as the project's base until the command ends. */
  public SourceArgument withBase(SourceArgument source, SourceArgument project) {
    if (source.ref().isEmpty()) {
      return source;
    }
    Path files =
        project
            .files()
            .orElseThrow(() -> usage("git:REF needs a PROJECT that is a folder or a file"));
    Path base = main().openBase(files, source.ref().get());
    return new SourceArgument(Optional.of(base), Optional.empty(), false, source.ref());
  }

  private Main main() {
    return (Main) requireNonNull(command).commandLine().getCommandSpec().root().userObject();
  }

  /** Refuses a {@code --target} that would be ignored because no source declares targets. */
  public void checkTarget(SourceArgument... sources) {
    if (target != null
        && Stream.of(sources)
            .flatMap(source -> source.path().stream())
            .allMatch(path -> Files.exists(path) && Project.targetsOf(path).isEmpty())) {
      throw usage(
          "No source has a target named '"
              + target
              + "'; declare it in driftgate.yml, or drop --target");
    }
  }

  /** The dialect that was asked for. */
  public Optional<Dialect> givenDialect() {
    return Optional.ofNullable(dialect)
        .map(
            name ->
                Dialect.named(name)
                    .orElseThrow(() -> dialectNeeded("Unknown dialect '" + name + "'")));
  }

  /** The dialect that a folder or file names. It is looked up once for the command. */
  public Optional<Dialect> dialectOf(Path source) {
    return implied.computeIfAbsent(source, Schemas::dialectOf);
  }

  /** The dialect that was asked for, else the first that a source implies. */
  public Dialect dialect(SourceArgument... sources) {
    if (dialect != null) {
      return givenDialect().orElseThrow();
    }
    return Stream.of(sources)
        .flatMap(
            source ->
                source
                    .path()
                    .flatMap(this::dialectOf)
                    .or(() -> source.url().flatMap(Endpoint::dialect))
                    .stream())
        .findFirst()
        .orElseThrow(() -> dialectNeeded("No source implies a dialect"));
  }

  /**
   * Reads a source. For a warehouse, the scope is what its project manages, else what --database
   * and --schema name, else everything.
   */
  public SchemaModel read(Dialect of, SourceArgument source) {
    return readAsking(of, source, scope -> scope);
  }

  /**
   * As {@link #read(Dialect, SourceArgument)}, and also reads the details that a warehouse shows
   * only on request, even if the project does not state them.
   */
  public SchemaModel readInFull(Dialect of, SourceArgument source) {
    return readAsking(of, source, Scope::withAllDetails);
  }

  public SchemaModel readAsking(Dialect of, SourceArgument source, UnaryOperator<Scope> asking) {
    if (!source.isLive()) {
      return project(of, source.path().orElseThrow()).model();
    }
    return source
        .path()
        .map(folder -> project(of, folder))
        .map(project -> project.addConsumersTo(read(of, source, asking.apply(project.scope()))))
        .orElseGet(
            () ->
                Schemas.withConsumers(
                    read(of, source, asking.apply(options().scope(of))), options()));
  }

  /**
   * Reads a source that may also be a dbt manifest, for a command that only follows dependencies.
   */
  public SchemaModel readOrDbt(Dialect of, SourceArgument source) {
    return source
        .files()
        .filter(Schemas::isDbtManifest)
        .map(manifest -> Schemas.parse(of, "", options().withDbtManifest(manifest)))
        .orElseGet(() -> read(of, source));
  }

  /** Reads two sources at once, as two versions of a project; empty if either is a warehouse. */
  Optional<Revisions> readTogether(Dialect of, SourceArgument project, SourceArgument base) {
    return project.isLive() || base.isLive()
        ? Optional.empty()
        : Optional.of(
            Revisions.read(of, project.path().orElseThrow(), base.path().orElseThrow(), options()));
  }

  /** Reads a source. The scope applies only to a warehouse. */
  public SchemaModel read(Dialect of, SourceArgument source, Scope scope) {
    return source.isLive()
        ? Schemas.read(of, endpoint(of, source), scope, liveOptions())
        : read(of, source);
  }

  /** Adds the consumers in the platform's lineage table, if the source is a warehouse. */
  public SchemaModel withLineageTable(SchemaModel model, Dialect of, SourceArgument source) {
    return source.isLive()
        ? Schemas.withLineageTable(model, endpoint(of, source), liveOptions())
        : model;
  }

  /** Where a live source is, with its credentials. */
  public Endpoint endpoint(Dialect of, SourceArgument source) {
    Map<String, String> environment = main().environment();
    return source
        .url()
        .map(url -> UrlLogin.addTo(url, environment))
        .orElseGet(() -> project(of, source.path().orElseThrow()).endpoint(environment));
  }

  public LiveOptions liveOptions() {
    try {
      return LiveOptions.DEFAULT
          .withDeadline(Duration.ofSeconds(readTimeout))
          .withParallelism(connections)
          .withListener(new ProgressLines(requireNonNull(command).commandLine().getErr()));
    } catch (IllegalArgumentException e) {
      throw usage("--read-timeout must be above 0, and --connections 1 to 64");
    }
  }

  public Migration check(Dialect of, List<Path> scripts, SourceArgument against) {
    return check(of, scripts, against, against.path().filter(folder -> against.isLive()));
  }

  /**
   * Checks scripts with the variables, default names, scope and consumers of a project, if one is
   * named.
   */
  public Migration check(
      Dialect of, List<Path> scripts, SourceArgument against, Optional<Path> project) {
    if (!against.isLive() && project.isEmpty()) {
      Project source = project(of, against.path().orElseThrow());
      return source.check(scripts, source.model());
    }
    Project settings = project(of, project.orElse(scripts.get(0)));
    Function<Scope, SchemaModel> reading =
        scope -> {
          SchemaModel model = read(of, against, scope);
          return withLineageTable(settings.addConsumersTo(model), of, against);
        };
    SchemaModel source =
        reading.apply(
            project.isPresent() && against.isLive() ? settings.scope() : options().scope(of));
    Migration migration = settings.check(scripts, source);
    if (!against.isLive() || migration.scope().details().equals(source.coverage().details())) {
      return migration;
    }
    return settings.check(scripts, reading.apply(migration.scope()));
  }

  /** The files of the project through which {@code live:FOLDER} reaches its warehouse. */
  public Set<Path> filesBehind(Dialect of, SourceArgument source) {
    return source
        .path()
        .filter(folder -> source.isLive())
        .map(folder -> project(of, folder).model().files())
        .orElse(Set.of());
  }

  public Policy policy(Dialect of, SourceArgument project) {
    return project.files().map(files -> project(of, files).policy()).orElseGet(this::strictPolicy);
  }

  /** Every gate closed, with the plug-in rules. */
  public Policy strictPolicy() {
    return Policy.strict().withRules(RulePlugIns.in(plugIns.get()));
  }

  /**
   * The policy for a script: every gate closed, with the rule settings of a project if one is
   * named.
   */
  public Policy scriptPolicy(Dialect of, Optional<Path> project) {
    return project
        .map(folder -> project(of, folder).policy())
        .map(manifest -> Policy.strict().withRules(manifest.rules()).withSettingsOf(manifest))
        .orElseGet(this::strictPolicy);
  }

  /** The project, which is opened and read once for the command. */
  public Project project(Dialect of, Path source) {
    return projects.computeIfAbsent(
        Map.entry(of, source),
        key -> Project.at(source).dialect(of).options(options()).plugInsFrom(plugIns.get()).open());
  }

  /** Opens a target, which the caller closes. A file is opened as the evaluation warehouse. */
  public Target open(Dialect of, SourceArgument live) {
    return live.files()
        .map(file -> Target.snapshot(of, file))
        .orElseGet(() -> Target.connect(of, endpoint(of, live), liveOptions()));
  }

  public ReadOptions options() {
    if (threads < 1 || threads > MOST_THREADS) {
      throw usage("--threads must be 1 to " + MOST_THREADS);
    }
    ReadOptions options =
        main().progress().map(ReadOptions.NONE::withListener).orElse(ReadOptions.NONE);
    options = threads == 1 ? options : options.withExecutor(pool.get());
    options = database == null ? options : options.withDatabase(database);
    options = schema == null ? options : options.withSchema(schema);
    options = target == null ? options : options.withTarget(target);
    options = dbtManifest == null ? options : options.withDbtManifest(dbtManifest);
    options = consumers == null ? options : options.withConsumers(consumers);
    for (String variable : variables) {
      int equals = variable.indexOf('=');
      if (equals < 1) {
        // The argument may be a secret, so it is not shown.
        throw usage("--var needs NAME=VALUE");
      }
      options = options.withVariable(variable.substring(0, equals), variable.substring(equals + 1));
    }
    return options;
  }

  private ParameterException dialectNeeded(String cause) {
    return usage(cause + "; pass --dialect with one of: " + String.join(", ", new DialectNames()));
  }

  private ParameterException usage(String message) {
    return new ParameterException(requireNonNull(command).commandLine(), message);
  }

  /** The dialects' names, looked up only when help or an error needs them. */
  static final class DialectNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Dialect.available().stream().map(Dialect::name).iterator();
    }
  }
}
