package dev.driftgate.internal.tools.liquibase;

import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationNaming;
import dev.driftgate.shared.layout.MigrationUnit;
import dev.driftgate.shared.layout.ProjectTool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a project's root changelogs, and gives the layout their changesets as migrations. */
public final class Liquibase implements ProjectTool {
  @Override
  public String name() {
    return "Liquibase";
  }

  @Override
  public boolean isSettings(Path file) {
    return String.valueOf(file.getFileName()).equalsIgnoreCase("liquibase.properties");
  }

  @Override
  public void configure(Path settings, Layout layout) {
    LiquibaseProperties properties = LiquibaseProperties.read(settings, layout);
    layout.configure(
        properties.folder(),
        each -> properties.defaults().applyTo(each.withVariables(properties.parameters())));
    properties.historyTables().forEach(layout::historyTable);
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    // A copy of Liquibase itself comes with example changelogs.
    layout.freeIn(layout.root()).stream()
        .filter(file -> file.endsWith("liquibase.bat"))
        .map(file -> layout.folderOf(file).resolve("examples"))
        .filter(examples -> !layout.filesIn(examples).isEmpty())
        .forEach(examples -> layout.skip(examples, "the examples that come with Liquibase"));
    Changelogs changelogs = new Changelogs(layout);
    if (changelogs.files().isEmpty() && settings.isEmpty()) {
      return;
    }
    Map<String, LiquibaseProperties> byFolder = new LinkedHashMap<>();
    settings.forEach(
        file ->
            byFolder.put(
                layout.relative(layout.folderOf(file)), LiquibaseProperties.read(file, layout)));
    List<ChangelogWalk> roots = new ArrayList<>();
    Set<Path> settled = new HashSet<>();
    for (LiquibaseProperties properties : byFolder.values()) {
      properties
          .changelog()
          .flatMap(
              name ->
                  changelogs.locate(name, properties.searchFolders(layout, properties.folder())))
          .flatMap(layout::find)
          .filter(layout::isFree)
          .ifPresent(
              file -> {
                roots.add(ChangelogWalk.from(file, properties, changelogs));
                settled.addAll(layout.filesIn(properties.folder()));
              });
    }
    Function<Path, LiquibaseProperties> nearest =
        file ->
            ToolPaths.outwards(layout, layout.folderOf(file)).stream()
                .flatMap(folder -> Stream.ofNullable(byFolder.get(layout.relative(folder))))
                .findFirst()
                .orElseGet(() -> LiquibaseProperties.none(layout));
    Set<Path> reached = new HashSet<>();
    roots.forEach(root -> reached.addAll(root.reached()));
    List<Path> others =
        changelogs.files().stream().filter(file -> !settled.contains(file)).toList();
    roots.addAll(
        notIncluded(
            others, reached, file -> ChangelogWalk.from(file, nearest.apply(file), changelogs)));
    migrate(roots, layout);
    // Liquibase is told to run another changelog than these.
    changelogs.files().stream().filter(layout::isFree).forEach(layout::leaveUnread);
  }

  /** Walks from each of the files that no other includes. */
  private static List<ChangelogWalk> notIncluded(
      List<Path> files, Set<Path> reached, Function<Path, ChangelogWalk> walk) {
    List<ChangelogWalk> walks = new ArrayList<>();
    Set<Path> included = new HashSet<>();
    // A file that comes first is the likelier root, so few are walked twice.
    for (Path file :
        files.stream()
            .sorted(Comparator.comparing(SourceFiles::isSql).thenComparingInt(Path::getNameCount))
            .toList()) {
      if (!reached.contains(file)) {
        ChangelogWalk found = walk.apply(file);
        walks.add(found);
        reached.addAll(found.reached());
        found.reached().stream().filter(other -> !other.equals(file)).forEach(included::add);
      }
    }
    return walks.stream()
        .filter(found -> !included.contains(found.root()))
        .sorted(
            Comparator.comparing(
                found ->
                    MigrationNaming.naturalKey(String.valueOf(found.root()).replace('\\', '/'))))
        .toList();
  }

  /**
   * Each root is a sequence, unless it shares a changelog with an earlier one. Files of formatted
   * SQL that stand alone are one sequence together.
   */
  private static void migrate(List<ChangelogWalk> roots, Layout layout) {
    List<List<MigrationUnit>> sequences = new ArrayList<>();
    List<MigrationUnit> loose = new ArrayList<>();
    Map<Path, List<MigrationUnit>> sequenceOf = new HashMap<>();
    for (ChangelogWalk root : roots) {
      List<MigrationUnit> fresh = root.isLoose() ? loose : new ArrayList<>();
      List<MigrationUnit> sequence =
          root.migrations().stream()
              .flatMap(unit -> Stream.ofNullable(sequenceOf.get(unit.sql().file())))
              .findFirst()
              .orElse(fresh);
      if (sequence.isEmpty() && !root.migrations().isEmpty()) {
        sequences.add(sequence);
      }
      root.migrations().stream()
          .filter(unit -> !sequenceOf.containsKey(unit.sql().file()))
          .forEach(sequence::add);
      root.migrations().forEach(unit -> sequenceOf.putIfAbsent(unit.sql().file(), sequence));
      root.reached().forEach(layout::takeSettings);
      root.missing().forEach(file -> layout.skip(file, "an include that is missing"));
    }
    roots.stream().flatMap(root -> root.gaps().stream()).distinct().forEach(layout::gap);
    sequences.forEach(layout::migrate);
  }
}
