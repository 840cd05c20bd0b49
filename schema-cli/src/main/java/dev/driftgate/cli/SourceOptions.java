package dev.driftgate.cli;

import static java.util.Objects.requireNonNull;

import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say how sources are read. */
final class SourceOptions {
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
      description = "The database or catalog of names that give none.")
  private @Nullable String database;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The schema of names that give none.")
  private @Nullable String schema;

  @Option(
      names = "--target",
      paramLabel = "NAME",
      description = "The manifest's target to read, if not its default.")
  private @Nullable String target;

  @Option(
      names = "--var",
      paramLabel = "NAME=VALUE",
      description = "Sets a template variable, over the manifest's. Repeatable.")
  private List<String> variables = new ArrayList<>();

  /** Refuses a target that would be ignored, since no source has any. */
  void checkTarget(Path... sources) {
    if (target != null
        && Stream.of(sources)
            .allMatch(source -> Files.exists(source) && Schemas.targetsOf(source).isEmpty())) {
      throw usage(
          "No source has a target named '"
              + target
              + "'; declare it in driftgate.yml, or drop --target");
    }
  }

  /** The dialect that was asked for, else the first that a source implies. */
  Dialect dialect(Path... sources) {
    if (dialect != null) {
      return Dialect.available().stream()
          .filter(known -> known.name().equalsIgnoreCase(dialect))
          .findFirst()
          .orElseThrow(() -> dialectNeeded("Unknown dialect '" + dialect + "'"));
    }
    return Stream.of(sources)
        .flatMap(source -> Schemas.dialectOf(source).stream())
        .findFirst()
        .orElseThrow(() -> dialectNeeded("No source implies a dialect"));
  }

  SchemaModel read(Dialect of, Path source) {
    return Schemas.read(of, source, options());
  }

  Migration check(Dialect of, Path script, Path against) {
    return Schemas.check(of, script, against, options());
  }

  Policy policy(Dialect of, Path project) {
    return Schemas.policyOf(of, project, options());
  }

  private ReadOptions options() {
    ReadOptions options = ReadOptions.NONE;
    options = database == null ? options : options.withDatabase(database);
    options = schema == null ? options : options.withSchema(schema);
    options = target == null ? options : options.withTarget(target);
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

  /** Looked up only when help or an error needs them. */
  static final class DialectNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Dialect.available().stream().map(Dialect::name).iterator();
    }
  }
}
