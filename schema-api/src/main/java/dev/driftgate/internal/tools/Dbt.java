package dev.driftgate.internal.tools;

import com.google.common.collect.ImmutableMap;
import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.yaml.YamlFile;
import dev.driftgate.shared.yaml.YamlValue;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A dbt project inside a project. dbt builds its models, so they are no DDL. */
final class Dbt implements ProjectTool {
  /** The settings that name dbt's folders, older names included, each with its defaults. */
  private static final ImmutableMap<List<String>, List<String>> PATHS =
      ImmutableMap.<List<String>, List<String>>builder()
          .put(List.of("model_paths", "source_paths"), List.of("models"))
          .put(List.of("macro_paths"), List.of("macros"))
          .put(List.of("test_paths"), List.of("tests"))
          .put(List.of("snapshot_paths"), List.of("snapshots"))
          .put(List.of("analysis_paths"), List.of("analyses"))
          .put(List.of("seed_paths", "data_paths"), List.of("seeds"))
          .put(List.of("function_paths"), List.of())
          .put(List.of("target_path"), List.of("target"))
          .put(
              List.of("packages_install_path", "modules_path"),
              List.of("dbt_packages", "dbt_modules"))
          .buildOrThrow();

  @Override
  public String name() {
    return "dbt";
  }

  @Override
  public boolean isSettings(Path file) {
    return SourceFiles.isYaml(file, "dbt_project");
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    Set<Path> passed = new HashSet<>();
    for (Path each : settings) {
      if (!passed.contains(each)) {
        Path home = layout.folderOf(each);
        folders(YamlFile.parse(SourceFiles.settings(each)))
            .flatMap(name -> ToolPaths.candidates(layout, List.of(home), name))
            .filter(folder -> !ToolPaths.contains(folder, home))
            .forEach(folder -> passed.addAll(layout.filesIn(folder)));
        layout.skip(each, "a dbt project");
      }
    }
    passed.forEach(layout::passOver);
  }

  private static Stream<String> folders(YamlValue project) {
    return PATHS.entrySet().stream()
        .flatMap(
            paths ->
                paths.getKey().stream()
                    .flatMap(key -> project.find(key).stream())
                    .findFirst()
                    .map(value -> value.isList() ? value.list() : List.of(value))
                    .map(
                        values ->
                            values.stream().flatMap(value -> value.scalar().stream()).toList())
                    .filter(names -> names.stream().noneMatch(name -> name.contains("{{")))
                    .orElse(paths.getValue())
                    .stream());
  }
}
