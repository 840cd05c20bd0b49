package dev.driftgate.internal.project;

import dev.driftgate.Dialect;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.lineage.shared.dbt.DbtManifest;
import dev.driftgate.lineage.shared.dbt.DbtProject;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Consumers;
import dev.driftgate.model.Location;
import dev.driftgate.model.OutsideConsumer;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.TextStream;
import dev.driftgate.shared.yaml.YamlFile;
import dev.driftgate.shared.yaml.YamlNames;
import dev.driftgate.shared.yaml.YamlValue;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the files that list a model's outside consumers: a dbt manifest and a consumers file. */
public final class ConsumerFiles {
  private ConsumerFiles() {}

  /** The model with what these files list. */
  public static SchemaModel attach(
      SchemaModel model, Map<Consumers.Origin, Path> files, Map<String, String> variables) {
    return attach(model, files, new Variables(new HashMap<>(variables)));
  }

  static SchemaModel attach(
      SchemaModel model, Map<Consumers.Origin, Path> files, Variables variables) {
    Consumers consumers = model.consumers();
    for (Map.Entry<Consumers.Origin, Path> file : new TreeMap<>(files).entrySet()) {
      consumers =
          consumers.with(
              file.getKey(),
              file.getKey() == Consumers.Origin.DBT
                  ? dbt(file.getValue(), model)
                  : declared(file.getValue(), Dialect.of(model), variables));
    }
    return files.isEmpty() ? model : model.withConsumers(consumers).withFiles(files.values());
  }

  /** The adapter that a file was compiled for, if it is a dbt manifest. */
  public static Optional<String> dbtAdapter(Path file) {
    return Files.isRegularFile(file) && SourceFiles.hasExtension(file, ".json")
        ? TextStream.open(file, FileLimit.DBT_MANIFEST, stream -> dbtAdapter(file, stream))
        : Optional.empty();
  }

  /** As {@link #dbtAdapter(Path)}, for a file that is open. */
  static Optional<String> dbtAdapter(Path file, TextStream stream) throws IOException {
    return SourceFiles.hasExtension(file, ".json")
        ? DbtManifest.adapterOf(stream.peek(), file)
        : Optional.empty();
  }

  /** The dialect of a dbt adapter, if there is one. */
  public static Optional<Dialect> dialect(String adapter) {
    return Dialect.named(adapter);
  }

  /** The consumers in a dbt manifest, with their names as {@code model} would spell them. */
  private static Consumers.Listing dbt(Path manifest, SchemaModel model) {
    try {
      FileLimit.DBT_MANIFEST.check(manifest, Files.size(manifest));
      DbtManifest file = DbtManifest.read(manifest);
      return DbtProject.listing(
          file, model, dialect(file.adapter()).map(dialect -> dialect.grammar().lexicon()));
    } catch (IOException e) {
      throw SourceFiles.unreadable(manifest.toString(), e);
    }
  }

  private static Consumers.Listing declared(Path file, Dialect dialect, Variables variables) {
    YamlValue root =
        YamlFile.parse(Source.of(file.toString(), SourceFiles.read(file, FileLimit.CONSUMERS)));
    root.fields(List.of("consumers"));
    List<OutsideConsumer> consumers = new ArrayList<>();
    for (YamlValue item : root.required("consumers").list()) {
      Map<String, YamlValue> fields = item.fields(List.of("name", "kind", "owner", "reads"));
      List<OutsideConsumer.Read> reads = new ArrayList<>();
      for (YamlValue read : item.required("reads").list()) {
        YamlValue columns = read.fields(List.of("object", "columns")).get("columns");
        if (columns != null && columns.list().isEmpty()) {
          throw columns.error(
              "an empty list of columns protects none",
              "list the columns that it reads, or leave out 'columns' to mean any");
        }
        reads.add(
            new OutsideConsumer.Read(
                YamlNames.name(read.required("object"), 3, dialect, variables),
                Optional.ofNullable(columns)
                    .map(
                        list ->
                            list.list().stream().map(column -> path(column, dialect)).toList())));
      }
      consumers.add(
          OutsideConsumer.reading(
              Optional.ofNullable(fields.get("kind"))
                  .map(YamlValue::text)
                  .orElse("consumer")
                  .toUpperCase(Locale.ROOT),
              item.required("name").text(),
              Optional.ofNullable(fields.get("owner")).map(YamlValue::text),
              reads,
              item.location()));
    }
    return Consumers.Listing.of(consumers);
  }

  private static ColumnPath path(YamlValue column, Dialect dialect) {
    String text = column.text();
    try {
      Cursor cursor = Cursor.over(dialect.grammar().lexicon(), text, Location.NONE);
      ColumnPath path = cursor.columnPath();
      cursor.expectEnd();
      return path;
    } catch (SchemaException e) {
      throw RedactedCause.attach(
          e,
          column.error(
              "this is not a column's name",
              "quote it as in SQL, inside YAML's single quotes; leave out 'columns' to mean any"));
    }
  }
}
