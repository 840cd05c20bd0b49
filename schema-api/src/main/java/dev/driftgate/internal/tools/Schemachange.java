package dev.driftgate.internal.tools;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Namespace;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.Templating;
import dev.driftgate.shared.yaml.YamlNames;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A schemachange project: a {@code schemachange-config.yml}, its scripts and its modules. */
final class Schemachange implements ProjectTool {
  @Override
  public String name() {
    return "schemachange";
  }

  @Override
  public boolean isSettings(Path file) {
    return SourceFiles.isYaml(file, "schemachange-config");
  }

  private static SchemachangeConfig read(Path settings, Layout layout) {
    return new SchemachangeConfig(
        layout.folderOf(settings),
        SourceFiles.settings(settings),
        layout.dialect().grammar().lexicon(),
        new Variables(layout.given()));
  }

  @Override
  public void configure(Path settings, Layout layout) {
    SchemachangeConfig config = read(settings, layout);
    Path folder = layout.folderOf(settings);
    Path scripts = config.folder("root_folder").orElse(folder);
    Map<String, Object> variables = config.variables();
    layout.configure(
        folder,
        each ->
            each.withMarkers(Templating.Markers.JINJA)
                .withVariables(variables)
                .withIncludes("", scripts));
    config
        .folder("modules_folder")
        .ifPresent(
            modules -> layout.configure(folder, each -> each.withIncludes("modules/", modules)));
    Map<String, Object> all = new HashMap<>(variables);
    all.putAll(layout.given());
    for (Namespace namespace : List.of(Namespace.DATABASE, Namespace.SCHEMA)) {
      config
          .setting(layout.dialect().name() + "_" + Ascii.toLowerCase(namespace.name()))
          .map(
              value ->
                  YamlNames.name(value, namespace.depth(), layout.dialect(), new Variables(all)))
          .ifPresent(name -> layout.configure(folder, each -> each.withDefault(namespace, name)));
    }
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    for (Path each : Lists.reverse(settings)) {
      SchemachangeConfig config = read(each, layout);
      Path folder = layout.folderOf(each);
      Path scripts = config.folder("root_folder").orElse(folder);
      config
          .folder("modules_folder")
          .filter(modules -> !scripts.normalize().startsWith(modules))
          .map(layout::freeIn)
          .orElse(List.of())
          .forEach(module -> layout.skip(module, "a module that is not imported"));
      List<Path> sql = layout.freeIn(scripts).stream().filter(SourceFiles::isSql).toList();
      Set<Path> inRoot = Set.copyOf(sql);
      layout.freeIn(folder).stream()
          .filter(file -> !inRoot.contains(file))
          .forEach(layout::leaveUnread);
      new MigrationOrder(layout, false).arrange(sql);
    }
  }
}
