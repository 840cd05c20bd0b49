package dev.driftgate.databricks.internal.bundle;

import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.SqlUnit;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Databricks bundles: each a {@code databricks.yml}, in any folder of a project. */
public final class Bundles implements ProjectTool {
  @Override
  public String name() {
    return "Databricks bundle";
  }

  @Override
  public boolean isSettings(Path file) {
    return SourceFiles.isYaml(file, "databricks");
  }

  @Override
  public List<String> targets(Path settings) {
    return List.copyOf(alone(settings).targets().keySet());
  }

  @Override
  public Optional<String> defaultTarget(Path settings) {
    return alone(settings).defaultTarget();
  }

  /**
   * Reads a bundle before the project's files are listed, and so includes only from its own folder.
   */
  private static BundleFiles alone(Path settings) {
    Supplier<List<Path>> below =
        Suppliers.memoize(() -> SourceFiles.files(settings.resolveSibling(""), any -> true));
    return new BundleFiles(settings, glob -> below.get().stream().filter(glob::matches).toList());
  }

  private static boolean holdsSql(Path file) {
    return SourceFiles.isSql(file)
        || SourceFiles.hasExtension(file, ".py")
        || SourceFiles.hasExtension(file, ".ipynb");
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    SetMultimap<Path, FileSettings> runs = LinkedHashMultimap.create();
    for (Path file : settings) {
      BundleFiles files = new BundleFiles(file, glob -> glob.in(layout));
      files.included().forEach(layout::takeSettings);
      BundleTarget bundle =
          new BundleTarget(
              files, files.choose(layout.target(), layout.isAtRoot(file)), layout.given());
      new DeclaredResources(bundle, file, layout).declare();
      new BundleRuns(bundle, file, layout, runs::put).find();
    }
    runs.asMap()
        .forEach(
            (file, ways) -> {
              if (ways.size() > 1 && layout.isFree(file) && holdsSql(file)) {
                ways.forEach(way -> layout.declare(SqlUnit.of(file, way)));
              } else {
                layout.configure(file, any -> ways.iterator().next());
              }
            });
  }
}
