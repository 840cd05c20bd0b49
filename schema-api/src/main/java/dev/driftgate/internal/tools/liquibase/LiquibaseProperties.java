package dev.driftgate.internal.tools.liquibase;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.driftgate.internal.tools.support.DefaultNames;
import dev.driftgate.internal.tools.support.PropertiesFile;
import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.shared.layout.Layout;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a {@code liquibase.properties} says of its changelog. It keeps no credential of the login.
 */
record LiquibaseProperties(
    Path folder,
    Optional<String> changelog,
    List<String> searchPath,
    DefaultNames defaults,
    Map<String, String> parameters,
    List<String> historyTables,
    String filters) {
  private static final String PARAMETER = "parameter.";

  /** The settings of a changelog that has no such file. */
  static LiquibaseProperties none(Layout layout) {
    return of(layout.root(), Map.of(), layout);
  }

  static LiquibaseProperties read(Path file, Layout layout) {
    return of(layout.folderOf(file), PropertiesFile.read(file), layout);
  }

  private static LiquibaseProperties of(Path folder, Map<String, String> entries, Layout layout) {
    Map<String, String> parameters = new LinkedHashMap<>();
    Map<String, String> settings = new HashMap<>();
    entries.forEach(
        (key, value) -> {
          if (key.startsWith(PARAMETER)) {
            // The build fills in a value such as ${DB}, so it is not known here.
            if (!Parameters.MARKER.matcher(value).find()) {
              parameters.put(key.substring(PARAMETER.length()), value);
            }
          } else if (!value.isEmpty()) {
            settings.put(
                Ascii.toLowerCase(key.substring(key.lastIndexOf('.') + 1)).replace("-", ""), value);
          }
        });
    Function<String, Optional<String>> setting = key -> Optional.ofNullable(settings.get(key));
    DefaultNames defaults =
        DefaultNames.of(
            layout.dialect(),
            setting.apply("defaultcatalogname"),
            setting.apply("defaultschemaname"),
            setting.apply("url"));
    defaults.database().ifPresent(name -> parameters.put("database.defaultCatalogName", name));
    defaults.schema().ifPresent(name -> parameters.put("database.defaultSchemaName", name));
    parameters.put("database.typeName", layout.dialect().name());
    return new LiquibaseProperties(
        folder,
        setting.apply("changelogfile"),
        Splitter.on(CharMatcher.anyOf(",;:"))
            .trimResults()
            .omitEmptyStrings()
            .splitToList(
                setting.apply("searchpath").or(() -> setting.apply("classpath")).orElse("")),
        defaults,
        parameters,
        Stream.of("databasechangelogtablename", "databasechangeloglocktablename")
            .flatMap(key -> setting.apply(key).stream())
            .toList(),
        Stream.of(List.of("contexts", "contextfilter"), List.of("labels", "labelfilter"))
            .map(keys -> keys.stream().flatMap(key -> setting.apply(key).stream()).toList())
            .toList()
            .toString());
  }

  /**
   * The folders in which a path is looked up, if {@code changelogFolder} holds the root changelog.
   */
  List<Path> searchFolders(Layout layout, Path changelogFolder) {
    List<Path> started = ToolPaths.outwards(layout, folder);
    return Streams.concat(
            searchPath.stream().flatMap(name -> ToolPaths.candidates(layout, started, name)),
            changelog.map(any -> folder).stream(),
            ToolPaths.outwards(layout, changelogFolder).stream(),
            Stream.of(folder, folder.resolve("src/main/resources")))
        .distinct()
        .toList();
  }
}
