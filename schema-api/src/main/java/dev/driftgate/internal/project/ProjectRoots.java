package dev.driftgate.internal.project;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import dev.driftgate.Dialect;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.MigrationUnit;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.shared.yaml.YamlNames;
import dev.driftgate.shared.yaml.YamlValue;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The manifest's {@code roots}: folders that have defaults, or an order, of their own. */
record ProjectRoots(List<YamlValue> roots, Dialect dialect, Variables variables) {
  private static final ImmutableList<String> KEYS =
      ImmutableList.of("path", "database", "schema", "migrations");

  static void check(YamlValue root) {
    root.fields(KEYS).values().forEach(YamlValue::text);
    root.required("path");
    holdsMigrations(root);
  }

  private static boolean holdsMigrations(YamlValue root) {
    return Optional.ofNullable(root.fields().get("migrations"))
        .filter(TargetSettings::flag)
        .isPresent();
  }

  void configure(Layout layout) {
    for (YamlValue root : roots) {
      for (Namespace namespace : List.of(Namespace.DATABASE, Namespace.SCHEMA)) {
        Optional.ofNullable(root.fields().get(Ascii.toLowerCase(namespace.name())))
            .map(value -> YamlNames.name(value, namespace.depth(), dialect, variables))
            .ifPresent(
                name ->
                    layout.configure(path(root, layout), each -> each.withFixed(namespace, name)));
      }
    }
  }

  /** Makes one sequence of each root that holds migrations. */
  void arrange(Layout layout) {
    for (YamlValue root : roots) {
      if (holdsMigrations(root)) {
        List<Path> files =
            layout.freeIn(path(root, layout)).stream().filter(SourceFiles::isSql).toList();
        if (files.stream().anyMatch(MigrationOrder::isMigration)) {
          new MigrationOrder(layout, false).arrange(files);
        } else {
          layout.migrate(numbered(files, layout));
        }
      }
    }
  }

  private static List<MigrationUnit> numbered(List<Path> files, Layout layout) {
    return files.stream()
        .filter(MigrationOrder::isNumbered)
        .sorted(
            Comparator.comparing(
                    MigrationOrder::number,
                    Comparators.lexicographical(Comparator.<String>naturalOrder()))
                .thenComparing(ProjectRoots::name))
        .map(
            file ->
                new MigrationUnit(
                    name(file),
                    MigrationFile.Type.VERSIONED,
                    false,
                    SqlUnit.of(file, layout.settingsOf(file))))
        .toList();
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }

  private static Path path(YamlValue root, Layout layout) {
    YamlValue path = root.required("path");
    try {
      Path found = layout.root().resolve(path.text()).normalize();
      if (!Splitter.on('/').splitToList(layout.relative(found)).contains("..")) {
        return found;
      }
    } catch (InvalidPathException e) {
      throw path.error("this is not a path", "give one from the manifest's folder");
    }
    throw path.error("this is outside the project", "give a path below the manifest's folder");
  }
}
