package dev.driftgate.cli;

import static java.util.Objects.requireNonNull;

import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import java.nio.file.Path;
import java.util.Iterator;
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
      description = "One of: ${COMPLETION-CANDIDATES}. A snapshot implies its own.")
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

  /** The dialect that was asked for, else the first that a source implies. */
  Dialect dialect(Path... sources) {
    if (dialect != null) {
      return Dialect.available().stream()
          .filter(known -> known.name().equalsIgnoreCase(dialect))
          .findFirst()
          .orElseThrow(() -> usage("Unknown dialect '" + dialect + "'"));
    }
    return Stream.of(sources)
        .flatMap(source -> Schemas.dialectOf(source).stream())
        .findFirst()
        .orElseThrow(() -> usage("No source implies a dialect"));
  }

  SchemaModel read(Dialect of, Path source) {
    ReadOptions options =
        database == null ? ReadOptions.NONE : ReadOptions.NONE.withDatabase(database);
    return Schemas.read(of, source, schema == null ? options : options.withSchema(schema));
  }

  private ParameterException usage(String cause) {
    return new ParameterException(
        requireNonNull(command).commandLine(),
        cause + "; pass --dialect with one of: " + String.join(", ", new DialectNames()));
  }

  /** Looked up only when help or an error needs them. */
  static final class DialectNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Dialect.available().stream().map(Dialect::name).iterator();
    }
  }
}
