package dev.driftgate.cli.options;

import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The option that reads one environment under another's names. */
public final class RemapOptions {
  @Option(
      names = "--map-database",
      paramLabel = "FROM=TO",
      description = "Reads the first source's database FROM as TO. Repeatable.")
  private Map<String, String> databases = new LinkedHashMap<>();

  public boolean isEmpty() {
    return databases.isEmpty();
  }

  public SchemaModel apply(SchemaModel model) {
    return Schemas.remap(model, databases);
  }
}
