package dev.driftgate.internal.project;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.shared.layout.FileGlob;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.yaml.YamlNames;
import dev.driftgate.shared.yaml.YamlValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The manifest's {@code pipelines}: for each one, its files and where it publishes. */
final class PipelineFolders {
  private static final ImmutableList<String> KEYS =
      ImmutableList.of("path", "name", "catalog", "schema");

  private PipelineFolders() {}

  /** Checks an entry's shape, and returns its fields. A bare entry is its path. */
  static Map<String, YamlValue> fields(YamlValue entry) {
    Map<String, YamlValue> fields = entry.isMapping() ? entry.fields(KEYS) : Map.of("path", entry);
    paths(entry).forEach(YamlValue::text);
    Maps.filterKeys(fields, key -> !key.equals("path")).values().forEach(YamlValue::text);
    return fields;
  }

  private static List<YamlValue> paths(YamlValue entry) {
    YamlValue path = entry.isMapping() ? entry.required("path") : entry;
    return path.isList() ? path.list() : List.of(path);
  }

  /** Gives each entry's files to its pipeline, unless another tool has named their pipeline. */
  static void configure(List<YamlValue> entries, Layout layout, Variables values) {
    for (YamlValue entry : entries) {
      Map<String, YamlValue> fields = fields(entry);
      Map<Namespace, ObjectName> fixed = new HashMap<>();
      Map.of("catalog", Namespace.DATABASE, "schema", Namespace.SCHEMA)
          .forEach(
              (key, namespace) ->
                  Optional.ofNullable(fields.get(key))
                      .ifPresent(
                          name ->
                              fixed.put(
                                  namespace,
                                  YamlNames.name(
                                      name, namespace.depth(), layout.dialect(), values))));
      List<FileGlob> globs =
          paths(entry).stream()
              .map(
                  path -> FileGlob.of(layout.root(), YamlNames.fill(path, values), path.location()))
              .toList();
      for (FileGlob glob : globs) {
        String name =
            Optional.ofNullable(fields.get("name"))
                .map(YamlValue::text)
                .orElseGet(() -> layout.relative(globs.get(0).start()));
        glob.in(layout)
            .forEach(
                file ->
                    layout.configure(
                        file,
                        settings -> inPipeline(settings, name.isEmpty() ? "main" : name, fixed)));
      }
    }
  }

  private static FileSettings inPipeline(
      FileSettings settings, String name, Map<Namespace, ObjectName> fixed) {
    FileSettings result = settings.manager().isPresent() ? settings : settings.inPipeline(name);
    for (Map.Entry<Namespace, ObjectName> container : fixed.entrySet()) {
      result = result.withFixed(container.getKey(), container.getValue());
    }
    return result;
  }
}
