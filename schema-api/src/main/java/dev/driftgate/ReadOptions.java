package dev.driftgate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.MoreObjects;
import com.google.common.collect.ImmutableMap;
import dev.driftgate.internal.project.DefaultContainers;
import dev.driftgate.live.Progress;
import dev.driftgate.model.Consumers;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Scope;
import dev.driftgate.shared.io.Workers;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How SQL sources are read. Immutable: each method returns new options. */
public final class ReadOptions {
  /** No overrides: a project is read as its manifest says, for the default target. */
  public static final ReadOptions NONE =
      new ReadOptions(null, null, null, ImmutableMap.of(), ImmutableMap.of(), Workers.NONE);

  private final @Nullable String database;
  private final @Nullable String schema;
  private final @Nullable String target;
  private final ImmutableMap<String, String> variables;
  private final ImmutableMap<Consumers.Origin, Path> consumerFiles;
  private final Workers workers;

  private ReadOptions(
      @Nullable String database,
      @Nullable String schema,
      @Nullable String target,
      ImmutableMap<String, String> variables,
      ImmutableMap<Consumers.Origin, Path> consumerFiles,
      Workers workers) {
    this.workers = workers;
    this.consumerFiles = consumerFiles;
    this.database = database;
    this.schema = schema;
    this.target = target;
    this.variables = variables;
  }

  /**
   * Sets the default database or catalog for unqualified names, spelled as in SQL. Overrides the
   * manifest.
   */
  public ReadOptions withDatabase(String name) {
    return new ReadOptions(name, schema, target, variables, consumerFiles, workers);
  }

  /** Sets the default schema for unqualified names, spelled as in SQL. Overrides the manifest. */
  public ReadOptions withSchema(String name) {
    return new ReadOptions(database, name, target, variables, consumerFiles, workers);
  }

  /**
   * The manifest's target to read, in any letter case. A source that has targets but not this one
   * fails to read; a source that has none ignores it.
   */
  public ReadOptions withTarget(String name) {
    return new ReadOptions(
        database, schema, requireNonNull(name, "name"), variables, consumerFiles, workers);
  }

  /**
   * Sets a template variable, and overrides the manifest. As in a manifest, {@code 7} is a number
   * and {@code true} a boolean, while {@code 007} stays text.
   */
  public ReadOptions withVariable(String name, String value) {
    return new ReadOptions(
        database, schema, target, merged(variables, Map.of(name, value)), consumerFiles, workers);
  }

  /**
   * A dbt {@code manifest.json}, whose models and exposures are consumers, and whose relations are
   * never dropped. Overrides the manifest's setting.
   */
  public ReadOptions withDbtManifest(Path file) {
    return with(Consumers.Origin.DBT, file);
  }

  /** A file that lists dashboards, jobs and other consumers. Overrides the manifest's setting. */
  public ReadOptions withConsumers(Path file) {
    return with(Consumers.Origin.DECLARED, file);
  }

  private ReadOptions with(Consumers.Origin origin, Path file) {
    return new ReadOptions(
        database, schema, target, variables, merged(consumerFiles, Map.of(origin, file)), workers);
  }

  /**
   * Reads, lints and formats files on this executor as well as on the calling thread. The result is
   * the same as without it. The executor is borrowed, and never shut down.
   */
  public ReadOptions withExecutor(Executor executor) {
    return with(new Workers(Optional.of(executor), workers.listener()));
  }

  /**
   * Tells this listener how many files are done. Two versions of a project may call it from two
   * threads at once.
   */
  public ReadOptions withListener(Consumer<Progress> listener) {
    return with(new Workers(workers.executor(), requireNonNull(listener, "listener")));
  }

  private ReadOptions with(Workers other) {
    return new ReadOptions(database, schema, target, variables, consumerFiles, other);
  }

  /** The executor and the listener. */
  @Internal
  public Workers workers() {
    return workers;
  }

  /** These options, and those of {@code base} that they leave unset. */
  ReadOptions over(ReadOptions base) {
    return new ReadOptions(
        database == null ? base.database : database,
        schema == null ? base.schema : schema,
        target == null ? base.target : target,
        merged(base.variables, variables),
        merged(base.consumerFiles, consumerFiles),
        workers.equals(Workers.NONE) ? base.workers : workers);
  }

  private static <K, V> ImmutableMap<K, V> merged(Map<K, V> first, Map<K, V> winning) {
    return ImmutableMap.<K, V>builder().putAll(first).putAll(winning).buildKeepingLast();
  }

  /** As given to {@link #withDatabase}. */
  public Optional<String> database() {
    return Optional.ofNullable(database);
  }

  /** As given to {@link #withSchema}. */
  public Optional<String> schema() {
    return Optional.ofNullable(schema);
  }

  /** As given to {@link #withTarget}. */
  public Optional<String> target() {
    return Optional.ofNullable(target);
  }

  /** The template variables given here, without a manifest's. */
  public Map<String, String> variables() {
    return variables;
  }

  /** The files given to {@link #withDbtManifest} and {@link #withConsumers}. */
  public Map<Consumers.Origin, Path> consumerFiles() {
    return consumerFiles;
  }

  /** The default schema as a scope, else the default database, else everything. */
  public Scope scope(Dialect dialect) {
    return new DefaultContainers(dialect, this).scope(namespace -> Optional.empty());
  }

  /** Names the variables without their values, which can be secrets. */
  @Override
  public String toString() {
    return MoreObjects.toStringHelper(this)
        .omitNullValues()
        .add("database", database)
        .add("schema", schema)
        .add("target", target)
        .add("variables", variables.keySet())
        .add("consumerFiles", consumerFiles)
        .toString();
  }
}
