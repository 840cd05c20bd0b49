package dev.driftgate.sql.internal.read;

import static dev.driftgate.sql.internal.read.FileInterpreter.MOST_PROBLEMS;

import dev.driftgate.diff.shared.SecretPairing;
import dev.driftgate.model.Consumers;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.Platform;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Skipped;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.FileDefinitions.Definition;
import dev.driftgate.sql.shared.rename.RenameHints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Merges what each of a project's files defines into one model, in any order. Not thread-safe. */
public final class FileMerger {
  private final Platform platform;
  private final Grammar grammar;
  private final Catalog catalog;
  private final Map<ObjectKey, Definition> firstDefinitions = new HashMap<>();

  private final Map<ObjectKey, SchemaObject> precautions = new HashMap<>();
  private final Map<List<Object>, SchemaObject> asSelected = new HashMap<>();
  private final List<MigrationFile> migrationFiles = new ArrayList<>();
  private final Set<ObjectKey> conditional = new HashSet<>();
  private final List<Gap> gaps = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();
  private final List<OutsideConsumer> statements = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final Set<Gap> ofMigrations = new HashSet<>();
  private final CrossFileCommands crossFile;
  private boolean fileFailed;

  public FileMerger(Platform platform, Grammar grammar) {
    this.platform = platform;
    this.grammar = grammar;
    this.catalog = new Catalog(platform);
    this.crossFile = new CrossFileCommands(catalog, gaps, skipped);
  }

  /** Whether the limit of problems is reached, so that no more files need be read. */
  public boolean hasEnoughProblems() {
    return problems.size() >= MOST_PROBLEMS;
  }

  /** Adds a whole series of migrations. */
  public void addMigrations(FileInterpreter series) {
    migrationFiles.addAll(series.skipped.migrations.finish(grammar.lexicon()));
    ofMigrations.addAll(series.gaps);
    ofMigrations.addAll(series.ifPredated.values());
    crossFile.ifPredated.putAll(series.ifPredated);
    add(FileDefinitions.of(series), object -> MigrationRenames.settle(object, series.catalog));
  }

  public void add(FileDefinitions file) {
    add(file, object -> object);
  }

  private void add(FileDefinitions file, UnaryOperator<SchemaObject> settle) {
    asSelected.putAll(file.asSelected());
    problems.addAll(file.problems());
    fileFailed |= !file.problems().isEmpty();
    gaps.addAll(file.gaps());
    crossFile.notebooks.addAll(file.notebooks());
    skipped.addAll(file.skipped());
    statements.addAll(file.statements());
    for (Definition each : file.objects()) {
      if (each.precaution()) {
        precautions.putIfAbsent(each.object().key(), each.object());
      } else if (!settledByManager(each.object(), each.conditional())) {
        merge(settle.apply(each.object()), each);
      }
    }
    file.commands().forEach(crossFile::add);
    catalog.log().addAll(file.grants());
  }

  /**
   * Lets the definition that another tool deploys win over a CREATE IF NOT EXISTS, or an equal one.
   * Returns whether this settles the object.
   */
  private boolean settledByManager(SchemaObject object, boolean ifNotExists) {
    SchemaObject first = catalog.find(object.key()).orElse(null);
    if (first == null) {
      if (ifNotExists) {
        conditional.add(object.key());
      }
      return false;
    }
    boolean managed = object.fact(Facts.MANAGED_BY).isPresent();
    if (managed == first.fact(Facts.MANAGED_BY).isPresent()) {
      return false;
    }
    if (managed && (conditional.contains(object.key()) || first.equals(object))) {
      catalog.put(object);
      return true;
    }
    return !managed && ifNotExists;
  }

  /**
   * Adds one file's object. Two files may define it only if the definitions are identical, or only
   * one file then alters it.
   */
  private void merge(SchemaObject object, Definition definition) {
    ObjectKey key = object.key();
    Definition earlier = firstDefinitions.putIfAbsent(key, definition);
    if (earlier == null) {
      catalog.put(object);
      return;
    }
    SchemaObject created = definition.created();
    SchemaObject firstCreated = earlier.created();
    SchemaObject first = catalog.get(key);
    boolean repeat = firstCreated.equals(created);
    if (first.equals(object) || (repeat && object.equals(created))) {
      if (first.equals(object) && RenameHints.anyIn(object)) {
        catalog.put(object);
      }
    } else if (repeat && first.equals(firstCreated)) {
      catalog.put(object);
    } else if (AsSelectTables.onlyFills(grammar, object, first)) {
      catalog.put(object);
    } else if (!AsSelectTables.onlyFills(grammar, first, object)
        && differ(platform.normalize(first), platform.normalize(object))) {
      problems.addAll(Catalog.duplicate(first, object.location()).problems());
    }
    if (!first.unsets().equals(object.unsets())) {
      SchemaObject.Builder both = catalog.get(key).toBuilder().unsets(first.unsets());
      object.unsets().forEach(both::unset);
      catalog.put(both.build());
    }
  }

  private boolean differ(SchemaObject one, SchemaObject other) {
    return !SecretPairing.pair(platform, one, other).equals(other);
  }

  /** The gaps that the statements of migrations are, or may turn out to be. */
  public Set<Gap> migrationGaps() {
    return ofMigrations;
  }

  /**
   * The model of everything read.
   *
   * @throws SchemaException with every problem found, up to a limit
   */
  public SchemaModel finish(Location origin) {
    if (hasEnoughProblems() || fileFailed) {
      throw new SchemaException(problems.subList(0, Math.min(problems.size(), MOST_PROBLEMS)));
    }
    try {
      SchemaModel model = merged(origin);
      if (problems.isEmpty()) {
        return model;
      }
    } catch (SchemaException e) {
      problems.addAll(e.problems());
    }
    throw new SchemaException(problems);
  }

  /** What the object's file has worked out, if no other file has touched the object since. */
  @SuppressWarnings("ReferenceEquality") // Equal objects can differ in their hints and facts.
  private Optional<SchemaObject> normalized(SchemaObject object) {
    Definition first = firstDefinitions.get(object.key());
    return first != null && first.object() == object ? first.normalized() : Optional.empty();
  }

  private SchemaModel merged(Location origin) {
    precautions.values().stream()
        .filter(container -> !catalog.has(container.key()))
        .forEach(catalog::put);
    crossFile.run();
    SchemaModel.Builder model = SchemaModel.builder(platform).origin(origin).asWritten(true);
    Predicate<SchemaObject> independent = platform.independentAmong(catalog.objects());
    for (SchemaObject merged : catalog.objects()) {
      SchemaObject object = AsSelectTables.settle(grammar, merged, asSelected, skipped::add);
      normalized(object)
          .filter(any -> independent.test(object))
          .ifPresentOrElse(model::addNormalized, () -> model.add(object));
    }
    catalog.log().settle(catalog, model);
    gaps.stream().distinct().forEach(model::gap);
    skipped.forEach(model::skipped);
    migrationFiles.forEach(model::migration);
    return statements.isEmpty()
        ? model.build()
        : model
            .build()
            .withConsumers(
                Consumers.NONE.with(Consumers.Origin.FILES, Consumers.Listing.of(statements)));
  }
}
