package dev.driftgate.internal.tools;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.internal.tools.support.UnreadText;
import dev.driftgate.model.Namespace;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationNaming;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.Templating;
import dev.driftgate.shared.yaml.YamlNames;
import dev.driftgate.shared.yaml.YamlValue;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A schemachange project: a {@code schemachange-config.yml}, its scripts and its modules. */
final class Schemachange implements ProjectTool {
  private static final Pattern COMMANDS =
      Pattern.compile("(?is)[VRA].*__.*\\.cli\\.yml(?:\\.jinja)?");

  @Override
  public String name() {
    return "schemachange";
  }

  @Override
  public boolean isSettings(Path file) {
    return SourceFiles.isYaml(file, "schemachange-config");
  }

  @Override
  public void configure(Path settings, Layout layout) {
    SchemachangeConfig config = new SchemachangeConfig(settings, layout);
    Path scripts = config.scripts();
    Path beside = layout.folderOf(settings);
    Path folder = ToolPaths.contains(beside, scripts) ? beside : scripts;
    Map<String, Object> variables = config.variables();
    layout.configure(
        folder,
        each ->
            each.withMarkers(Templating.Markers.JINJA)
                .withVariables(variables)
                .withIncludes("", scripts));
    config
        .modules()
        .ifPresent(
            modules -> layout.configure(folder, each -> each.withIncludes("modules/", modules)));
    Map<String, Object> all = new HashMap<>(variables);
    all.putAll(layout.given());
    for (Namespace namespace : List.of(Namespace.DATABASE, Namespace.SCHEMA)) {
      config
          .connection(Ascii.toLowerCase(namespace.name()))
          .map(
              value ->
                  YamlNames.name(value, namespace.depth(), layout.dialect(), new Variables(all)))
          .ifPresent(name -> layout.configure(folder, each -> each.withDefault(namespace, name)));
    }
    config
        .setting("change_history_table")
        .map(YamlValue::text)
        .map(name -> name.contains(".") ? name : "SCHEMACHANGE." + name)
        .ifPresent(layout::historyTable);
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    Set<Path> inRoots = new HashSet<>();
    for (Path each : Lists.reverse(settings)) {
      SchemachangeConfig config = new SchemachangeConfig(each, layout);
      Path scripts = config.scripts();
      config
          .modules()
          .filter(modules -> !ToolPaths.contains(modules, scripts))
          .map(layout::freeIn)
          .orElse(List.of())
          .forEach(module -> layout.skip(module, "a module that is not imported"));
      List<Path> files = layout.freeIn(scripts);
      files.stream()
          .filter(file -> COMMANDS.matcher(String.valueOf(file.getFileName())).matches())
          .forEach(file -> UnreadText.file(layout, file, "it is a script of commands"));
      List<Path> sql = files.stream().filter(SourceFiles::isSql).toList();
      inRoots.addAll(sql);
      new MigrationOrder(layout, false, MigrationNaming.DEFAULT.inNaturalOrder()).arrange(sql);
    }
    settings.stream()
        .flatMap(each -> layout.freeIn(layout.folderOf(each)).stream())
        .filter(file -> !inRoots.contains(file) && SourceFiles.isSql(file))
        .forEach(layout::leaveUnread);
  }
}
