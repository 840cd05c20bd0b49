package dev.driftgate.internal.tools;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.shared.layout.Templating;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A DCM project: a {@code manifest.yml}, its definitions and the macros that they share. */
final class Dcm implements ProjectTool {
  @Override
  public String name() {
    return "dcm";
  }

  @Override
  public boolean isSettings(Path file) {
    return SourceFiles.isYaml(file, "manifest")
        && DcmManifest.recognises(SourceFiles.settings(file).text());
  }

  @Override
  public List<String> targets(Path settings) {
    return read(settings).names();
  }

  @Override
  public Optional<String> defaultTarget(Path settings) {
    return read(settings).choose(Optional.empty());
  }

  private static DcmManifest read(Path settings) {
    return new DcmManifest(SourceFiles.settings(settings));
  }

  @Override
  public void configure(Path settings, Layout layout) {
    DcmManifest manifest = read(settings);
    Map<String, Object> variables =
        manifest.variables(
            layout.isAtRoot(settings)
                ? manifest.choose(layout.target())
                : manifest.chooseAny(layout.target()));
    Path folder = layout.folderOf(settings);
    List<Path> macros =
        layout.filesIn(folder).stream()
            .filter(file -> SourceFiles.isSql(file) && manifest.isMacroFile(below(folder, file)))
            .toList();
    layout.configure(
        folder,
        each ->
            each.withMarkers(Templating.Markers.JINJA)
                .withVariables(variables)
                .withMacros(macros)
                .withIncludes("", folder));
    macros.forEach(layout::takeSettings);
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    for (Path each : Lists.reverse(settings)) {
      DcmManifest manifest = read(each);
      Path folder = layout.folderOf(each);
      for (Path file : layout.freeIn(folder)) {
        if (manifest.isGenerated(below(folder, file))) {
          layout.passOver(file);
        } else if (SourceFiles.isSql(file) && manifest.isDefinition(below(folder, file))) {
          layout.declare(SqlUnit.of(file, layout.settingsOf(file)));
        } else {
          layout.leaveUnread(file);
        }
      }
    }
  }

  private static String below(Path folder, Path file) {
    return Joiner.on('/').join(folder.relativize(file));
  }
}
