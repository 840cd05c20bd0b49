package dev.driftgate.internal.seed;

import com.google.common.base.CharMatcher;
import dev.driftgate.Dialect;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Column;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.yaml.YamlNames;
import dev.driftgate.shared.yaml.YamlValue;
import dev.driftgate.sql.Session;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gives a project's tables the rows that its manifest's {@code seeds} name. */
public record ManifestSeeds(
    Dialect dialect, Path root, List<YamlValue> entries, Variables variables) {
  /** Checks the shape of one entry. */
  public static void check(YamlValue entry) {
    entry.fields(List.of("table", "file", "key"));
    entry.required("table").text();
    entry.required("file").text();
    if (entry.required("key").oneOrMore().stream().map(YamlValue::text).toList().isEmpty()) {
      throw entry.required("key").error("the key has no columns", "list those that identify a row");
    }
  }

  /**
   * The model with its seeds.
   *
   * @param defaults the default database and schema
   * @param reads whether a file is read; another has its own gap
   * @param whole whether every statement was read, so that a table which is not there is a mistake
   * @throws SchemaException with the problems of all seeds
   */
  public SchemaModel addTo(
      SchemaModel model, List<ObjectKey> defaults, Predicate<Path> reads, boolean whole) {
    if (entries.isEmpty()) {
      return model;
    }
    Session session = new Session(dialect.grammar());
    defaults.forEach(session::use);
    Set<ObjectKey> named = new HashSet<>();
    List<SchemaObject> seeded = new ArrayList<>();
    List<Path> files = new ArrayList<>();
    List<Gap> gaps = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    for (YamlValue entry : entries) {
      try {
        YamlValue name = entry.required("table");
        ObjectKey key =
            ObjectKey.relation(session.qualify(YamlNames.name(name, 3, dialect, variables), 3));
        if (!named.add(key)) {
          throw name.error(key + " already has a seed", "put its rows in one file");
        }
        Path file = file(entry.required("file"));
        files.add(file);
        if (model.find(key).isEmpty()
            && (!whole
                || model.gaps().stream().anyMatch(gap -> gap.key().equals(Optional.of(key))))) {
          gaps.add(gap(key, "its definition was not read, so its seed is not either", file));
        } else if (reads.test(file)) {
          SchemaObject table = table(model, key, name);
          Seed seed = new SeedFile(dialect, table, file).read(key(entry, table), model);
          if (SeedPrivacy.isProtected(table, seed.columns(), model)) {
            gaps.add(gap(key, SeedPrivacy.PROTECTED, file));
          } else {
            seeded.add(table.toBuilder().seed(seed).build());
          }
        }
      } catch (SchemaException e) {
        problems.addAll(e.problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new SchemaException(problems);
    }
    return model.with(seeded, gaps).withFiles(files);
  }

  /**
   * The gap is tied to the file's text, so that it stops no change which leaves the table alone.
   */
  private static Gap gap(ObjectKey table, String reason, Path file) {
    return Gap.on(table, reason, Location.of(file.toString()))
        .tiedTo(SourceFiles.read(file, FileLimit.SEED));
  }

  private Path file(YamlValue name) {
    return SourceFiles.inside(root, root, YamlNames.fill(name, variables))
        .orElseThrow(
            () ->
                name.error(
                    "there is no such file in the project's folder",
                    "give its path from the manifest's folder"));
  }

  private static SchemaObject table(SchemaModel model, ObjectKey key, YamlValue name) {
    SchemaObject table =
        model
            .find(key)
            .filter(found -> !found.isPartial())
            .orElseThrow(
                () ->
                    name.error(
                        "the project creates no table " + key,
                        "correct the name, or declare the table"));
    // A kind of table that cannot be renamed takes its rows from a query or from files.
    if (!table.kind().is(Kind.Trait.HOLDS_DATA)
        || !table.kind().is(Kind.Trait.RENAMABLE)
        || ObjectQueries.filling(table).isPresent()) {
      throw name.error(
          table + " takes its rows from a query or from files",
          "seed a table that is declared with its columns");
    }
    return table;
  }

  private List<Column> key(YamlValue entry, SchemaObject table) {
    List<Column> key = new ArrayList<>();
    for (YamlValue name : entry.required("key").oneOrMore()) {
      String text =
          CharMatcher.is(dialect.grammar().lexicon().nameQuote())
              .trimFrom(YamlNames.fill(name, variables));
      key.add(
          SeedFile.column(table, text)
              .orElseThrow(
                  () -> name.error(table.name() + " has no column " + text, "correct the key")));
    }
    return table.columns().stream().filter(key::contains).toList();
  }
}
