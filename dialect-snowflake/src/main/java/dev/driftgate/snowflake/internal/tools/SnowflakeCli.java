package dev.driftgate.snowflake.internal.tools;

import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.yaml.YamlFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A project of the Snowflake CLI: a {@code snowflake.yml}, whose {@code env} the SQL below it sees.
 * See https://docs.snowflake.com/developer-guide/snowflake-cli/project-definitions/about
 */
public final class SnowflakeCli implements ProjectTool {
  private static final Pattern REFERENCE = Pattern.compile("<%\\s*+ctx\\.env\\.(\\w++)\\s*+%>");
  private static final Pattern VERSION = Pattern.compile("\\bdefinition_version\\b");
  private static final Pattern SETUP_SCRIPT = Pattern.compile("\\bsetup_script\\b");
  private static final int MOST_STEPS = 5;
  private static final int LONGEST_VALUE = 10_000;

  @Override
  public String name() {
    return "Snowflake CLI";
  }

  @Override
  public boolean isSettings(Path file) {
    return SourceFiles.isYaml(file, "snowflake") && holds(file, VERSION);
  }

  private static boolean holds(Path file, Pattern key) {
    return key.matcher(SourceFiles.settings(file).text()).find();
  }

  @Override
  public void configure(Path settings, Layout layout) {
    Map<String, Object> env = new LinkedHashMap<>();
    YamlFile.parse(SourceFiles.settings(settings))
        .find("env")
        .ifPresent(values -> env.putAll(values.variablesWithValues()));
    env.replaceAll(layout.given()::getOrDefault);
    for (int step = 0; step < MOST_STEPS; step++) {
      env.replaceAll((name, value) -> filled(value, env, layout.given()));
    }
    // What is still a template is undefined, so the error names it where SQL uses it.
    env.values().removeIf(value -> value instanceof String text && text.contains("<%"));
    layout.configure(
        layout.folderOf(settings), each -> each.withVariables(Map.of("ctx", Map.of("env", env))));
  }

  /** The value with its references to other variables replaced. */
  private static Object filled(Object value, Map<String, Object> env, Map<String, Object> given) {
    if (!(value instanceof String text) || text.length() > LONGEST_VALUE) {
      return value;
    }
    return REFERENCE
        .matcher(text)
        .replaceAll(
            marker ->
                Matcher.quoteReplacement(
                    String.valueOf(
                        env.getOrDefault(
                            marker.group(1),
                            given.getOrDefault(marker.group(1), marker.group())))));
  }

  @Override
  public void arrange(List<Path> settings, Layout layout) {
    for (Path each : settings) {
      Path folder = layout.folderOf(each);
      // The CLI copies an application's files to these folders.
      Stream.of("output/deploy", "output/bundle")
          .flatMap(output -> layout.freeIn(folder.resolve(output)).stream())
          .forEach(layout::passOver);
      for (Path file : layout.freeIn(folder)) {
        if (SourceFiles.isYaml(file, "manifest") && holds(file, SETUP_SCRIPT)) {
          applicationFiles(file, folder, layout).forEach(layout::leaveUnread);
        }
      }
    }
  }

  /**
   * The SQL that runs inside a native application, whose objects are not the account's: the setup
   * script, and all of the application's own folder, since the script may run those files too.
   */
  private static Stream<Path> applicationFiles(Path manifest, Path project, Layout layout) {
    Optional<String> script =
        YamlFile.parse(SourceFiles.settings(manifest))
            .find("artifacts")
            .flatMap(artifacts -> artifacts.find("setup_script"))
            .map(name -> "/" + name.text().replaceFirst("^\\.?/", ""));
    Path home = layout.folderOf(manifest);
    List<Path> own = layout.filesIn(home);
    Predicate<Path> isScript =
        file -> script.filter(("/" + layout.relative(file))::endsWith).isPresent();
    // The project's artifacts may put the script beside the manifest from another folder.
    Stream<Path> scripts =
        (own.stream().anyMatch(isScript) ? own : layout.filesIn(project)).stream().filter(isScript);
    return script.isEmpty() || home.equals(project)
        ? scripts
        : Stream.concat(scripts, own.stream().filter(SourceFiles::isSql));
  }
}
