package dev.driftgate.internal.tools;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.internal.tools.support.DefaultNames;
import dev.driftgate.internal.tools.support.SplicedSource;
import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.internal.tools.support.UnreadText;
import dev.driftgate.internal.unread.SqlScanner;
import dev.driftgate.model.Location;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.FileGlob;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationNaming;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.shared.layout.Templating;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Flyway project: a {@code flyway.conf} or {@code flyway.toml}, and the migrations it locates.
 */
final class Flyway implements ProjectTool {
  private static final String FILENAME = "flyway:filename";

  @Override
  public String name() {
    return "Flyway";
  }

  @Override
  public boolean isSettings(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.equalsIgnoreCase("flyway.conf") || name.equalsIgnoreCase("flyway.toml");
  }

  @Override
  public List<String> targets(Path settings) {
    List<String> names = new FlywayConfig(settings, Optional.empty(), Map.of()).environments();
    return names.equals(List.of("default")) ? List.of() : names;
  }

  private static FlywayConfig read(Path settings, Layout layout) {
    return new FlywayConfig(settings, layout.target(), layout.given());
  }

  /** The folder that the settings speak for. Flyway's own layout keeps them in {@code conf}. */
  private static Path home(Path settings, Layout layout) {
    Path folder = layout.folderOf(settings);
    return ("/" + layout.relative(folder)).endsWith("/conf") ? layout.folderOf(folder) : folder;
  }

  @Override
  public void configure(Path settings, Layout layout) {
    FlywayConfig config = read(settings, layout);
    DefaultNames defaults = config.defaults(layout.dialect());
    Map<String, Object> placeholders = config.placeholders(defaults);
    UnaryOperator<FileSettings> change = each -> defaults.applyTo(each.withVariables(placeholders));
    List<Path> located = located(config, settings, layout);
    Path home = home(settings, layout);
    // Several settings may share a home, each with locations of its own.
    layout.configure(home, change);
    located.forEach(file -> layout.configure(file, change));
    config.get("table").ifPresent(layout::historyTable);
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    List<Path> elsewhere = new ArrayList<>();
    for (Path each : Lists.reverse(settings)) {
      FlywayConfig config = read(each, layout);
      addGaps(config, each, layout);
      MigrationNaming naming = config.naming();
      List<Path> inHome = layout.filesIn(home(each, layout));
      List<Path> located = located(config, each, layout);
      List<Path> files =
          (located.isEmpty() ? inHome : located)
              .stream()
                  .filter(layout::isFree)
                  .filter(file -> SourceFiles.isSql(file) || naming.entry(file).isPresent())
                  .toList();
      new MigrationOrder(layout, config.is("outOfOrder", false), naming)
          .arrange(files, file -> unit(file, config, layout));
      if (!located.isEmpty()) {
        inHome.stream()
            .filter(
                file -> naming.entry(file).filter(entry -> !entry.version().isEmpty()).isPresent())
            .forEach(elsewhere::add);
      }
    }
    elsewhere.stream().filter(layout::isFree).forEach(layout::leaveUnread);
  }

  /** Notes the settings that change a warehouse by themselves. */
  private static void addGaps(FlywayConfig config, Path settings, Layout layout) {
    Location location = Location.of(settings.toString());
    config
        .written("initSql")
        .filter(sql -> new SqlScanner(layout.dialect()).inSql(sql).isPresent())
        .ifPresent(
            sql ->
                layout.gap(
                    UnreadText.gap(
                        "initSql",
                        sql,
                        "Flyway runs this on each connection, and it may change the warehouse; move it to a migration, or accept this gap",
                        location)));
    if (config.is("cleanOnValidationError", false)) {
      layout.gap(
          UnreadText.gap(
              "cleanOnValidationError",
              String.valueOf(config.is("cleanDisabled", true)),
              "Flyway drops every object when a migration fails validation; turn it off, or accept this gap",
              location));
    }
  }

  /** The files in the locations; empty if none of those is in the project. */
  private static List<Path> located(FlywayConfig config, Path settings, Layout layout) {
    return config.list("locations").stream()
        .map(location -> location.replaceFirst("^(?:filesystem|classpath):", "").replace('\\', '/'))
        .flatMap(location -> filesAt(location, settings, layout).stream())
        .distinct()
        .toList();
  }

  private static List<Path> filesAt(String location, Path settings, Layout layout) {
    List<String> names = Splitter.on('/').omitEmptyStrings().splitToList(location);
    int wild = Iterables.indexOf(names, CharMatcher.anyOf("*?")::matchesAnyOf);
    String fixed = wild < 0 ? location : String.join("/", names.subList(0, wild));
    String rest = wild < 0 ? "" : String.join("/", names.subList(wild, names.size())) + "/";
    Path home = home(settings, layout);
    Stream<Path> relative =
        ToolPaths.candidates(layout, ToolPaths.outwards(layout, layout.folderOf(settings)), fixed);
    // A class path starts in the resources, and a container mounts the folder under another path.
    Stream<Path> mounted =
        IntStream.range(0, location.startsWith("/") ? names.size() : 1)
            .mapToObj(
                from ->
                    location.startsWith("/")
                        ? String.join("/", names.subList(from, names.size()))
                        : fixed)
            .flatMap(
                path ->
                    ToolPaths.candidates(
                        layout, List.of(home, home.resolve("src/main/resources")), path));
    return Stream.concat(relative, mounted)
        .map(folder -> matching(folder, rest, settings, layout))
        .filter(files -> !files.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** The files of a folder that lie in the subfolders which a pattern names. */
  private static List<Path> matching(Path folder, String pattern, Path settings, Layout layout) {
    FileGlob glob =
        FileGlob.of(
            folder,
            pattern.replaceAll("[\\[\\]{}]", "\\\\$0") + "**",
            Location.of(settings.toString()));
    return layout.filesIn(folder).stream().filter(glob::matches).toList();
  }

  private static SqlUnit unit(Path file, FlywayConfig config, Layout layout) {
    FileSettings settings = layout.settingsOf(file);
    if (!config.is("placeholderReplacement", true)) {
      return SqlUnit.of(file, settings.withMarkers(Templating.Markers.NONE));
    }
    Source text = SourceFiles.source(file);
    if (text.text().contains(FILENAME)) {
      settings = settings.withVariables(Map.of(FILENAME, String.valueOf(file.getFileName())));
    }
    String prefix = config.get("placeholderPrefix").orElse("${");
    String suffix = config.get("placeholderSuffix").orElse("}");
    return prefix.equals("${") && suffix.equals("}")
        ? SqlUnit.of(file, settings)
        : SqlUnit.of(file, settings, withUsualMarkers(text, prefix, suffix));
  }

  /** A template in which these placeholders, and nothing else, are markers. */
  private static Source withUsualMarkers(Source file, String prefix, String suffix) {
    Matcher marker =
        Pattern.compile(Pattern.quote(prefix) + "(\\p{L}[\\w.:-]{0,200}?)" + Pattern.quote(suffix))
            .matcher(file.text());
    SplicedSource template = new SplicedSource(file.locate(0)).add("{% raw %}", file.locate(0));
    int at = 0;
    for (; marker.find(); at = marker.end()) {
      template
          .add(file, at, marker.start())
          .add("{% endraw %}${" + marker.group(1) + "}{% raw %}", file.locate(marker.start()));
    }
    int end = file.text().length();
    return template.add(file, at, end).add("{% endraw %}", file.locate(end)).build();
  }
}
