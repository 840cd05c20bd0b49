package dev.driftgate.internal.extract;

import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.driftgate.Dialect;
import dev.driftgate.internal.seed.SeedFile;
import dev.driftgate.model.Gap;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The CSV files of an extraction, one for each table whose rows the model has. */
public final class SeedFiles {
  private final Dialect dialect;
  private final Map<SchemaObject, String> paths = new LinkedHashMap<>();
  private final List<Gap> gaps = new ArrayList<>();

  public SeedFiles(Dialect dialect, SchemaModel model, Predicate<ObjectKey> written) {
    this.dialect = dialect;
    List<SchemaObject> objects =
        model.objects().stream().filter(object -> written.test(object.key())).toList();
    Supplier<FileLayout> layout = Suppliers.memoize(() -> new FileLayout(objects));
    for (SchemaObject table : objects) {
      table
          .seed()
          .ifPresent(
              seed ->
                  obstacle(seed)
                      .ifPresentOrElse(
                          reason ->
                              gaps.add(
                                  Gap.named(
                                      table.key().toString(),
                                      "its rows are not written: " + reason,
                                      table.location())),
                          () ->
                              paths.put(
                                  table,
                                  layout.get().file(table).replaceFirst("\\.sql$", ".csv"))));
    }
  }

  private static Optional<String> obstacle(Seed seed) {
    Set<List<Optional<String>>> keys = new HashSet<>();
    boolean sound = !seed.key().isEmpty();
    for (Map<String, Optional<String>> row : seed.rows()) {
      List<Optional<String>> key = Seed.values(row, seed.key());
      sound &=
          row.keySet().containsAll(seed.columns())
              && keys.add(key)
              && key.stream().noneMatch(value -> value.orElse("").isBlank());
    }
    return sound
        ? Optional.empty()
        : seed.unread()
            .or(
                () ->
                    Optional.of(
                        "a key is empty or repeated, or a value is not known; write its seed by hand"));
  }

  /** A gap for each table whose rows cannot be a seed. */
  public List<Gap> gaps() {
    return gaps;
  }

  /** The manifest's entries. */
  List<Map<String, Object>> entries(
      Function<ObjectName, String> name, UnaryOperator<String> escape) {
    List<Map<String, Object>> entries = new ArrayList<>();
    paths.forEach(
        (table, path) ->
            entries.add(
                ImmutableMap.of(
                    "table", name.apply(table.name()),
                    "file", path,
                    "key", table.seed().orElseThrow().key().stream().map(escape).toList())));
    return entries;
  }

  /** Each file's text, by its path with slashes. */
  public Map<String, String> files() {
    Map<String, String> files = new HashMap<>();
    paths.forEach((table, path) -> files.put(path, SeedFile.text(dialect, table)));
    return files;
  }

  /**
   * As {@link #files}, for a project. Rows go to the file that it has for them, and only if they
   * differ and its table has their columns.
   */
  public Map<String, String> filesIn(Path folder, SchemaModel project) {
    Map<String, String> files = new HashMap<>();
    for (SchemaObject table : paths.keySet()) {
      Seed seed = table.seed().orElseThrow();
      project
          .find(table.key())
          .filter(
              own ->
                  Lists.transform(own.columns(), column -> dialect.columnKey(column.name()))
                      .containsAll(seed.columns()))
          .flatMap(SchemaObject::seed)
          .filter(declared -> !declared.rows().equals(seed.rows()))
          .map(declared -> folder.getFileSystem().getPath(declared.location().file()))
          .ifPresent(
              file ->
                  files.put(
                      Joiner.on('/').join(folder.normalize().relativize(file)),
                      new SeedFile(dialect, table, file).rewritten()));
    }
    return files;
  }
}
