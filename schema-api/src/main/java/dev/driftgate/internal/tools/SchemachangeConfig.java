package dev.driftgate.internal.tools;

import com.google.common.base.Ascii;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.yaml.YamlFile;
import dev.driftgate.shared.yaml.YamlValue;
import dev.driftgate.sql.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a {@code schemachange-config.yml} says of its scripts. Its other keys are left alone. */
final class SchemachangeConfig {

  /**
   * Matches templated lines that Driftgate does not need. Connection settings often come from
   * {@code env_var}, and users should not have to supply those.
   */
  private static final Pattern UNUSED_TEMPLATE =
      Pattern.compile(
          "(?im)^(?:[ \\t]*#|(?!vars|root.folder|modules.folder|change.history.table|\\w+.(?:database|schema)\\b)[\\w-]+:).*\\{\\{.*$");

  /** The expressions of a line, unless one of them chooses between values. */
  private static final Pattern EXPRESSION =
      Pattern.compile("(?m)^(?!.*\\b(?:if|or|default)\\b)(?=.*\\{\\{).*+");

  private static final Pattern WITHOUT_DEFAULT =
      Pattern.compile("\\benv_var\\(\\s*+(['\"])\\w++\\1(?=\\s*+\\))");

  /** Stands for an environment variable that has no value. A setting that holds it is absent. */
  private static final String UNSET = "driftgateunset";

  private final Path file;
  private final Layout layout;
  private final YamlValue root;

  /** The file is a Jinja template itself, which sees the variables that the layout is given. */
  SchemachangeConfig(Path file, Layout layout) {
    this.file = file;
    this.layout = layout;
    String used = UNUSED_TEMPLATE.matcher(SourceFiles.settings(file).text()).replaceAll("");
    String lenient =
        EXPRESSION
            .matcher(used)
            .replaceAll(
                line ->
                    Matcher.quoteReplacement(
                        WITHOUT_DEFAULT.matcher(line.group()).replaceAll("$0, $1" + UNSET + "$1")));
    Templates templates =
        new Templates(
            layout.dialect().grammar().lexicon(),
            new Variables(layout.given()),
            true,
            name -> Optional.empty());
    root = YamlFile.parse(templates.render(Source.of(file.toString(), lenient)));
  }

  Map<String, Object> variables() {
    return withoutUnset(setting("vars").map(YamlValue::variablesWithValues).orElse(Map.of()));
  }

  private static Map<String, Object> withoutUnset(Map<?, ?> variables) {
    Map<String, Object> known = new LinkedHashMap<>();
    variables.forEach(
        (name, value) -> {
          Object kept = value instanceof Map<?, ?> inner ? withoutUnset(inner) : value;
          if (!isUnset(String.valueOf(kept))) {
            known.put(String.valueOf(name), kept);
          }
        });
    return known;
  }

  private static boolean isUnset(String value) {
    return Ascii.toLowerCase(value).contains(UNSET);
  }

  /** One of schemachange's own settings, which version 2 keeps in a section. */
  Optional<YamlValue> setting(String key) {
    return find("schemachange", key).or(() -> known(root.find(key)));
  }

  /** A setting of the connection, which version 1 prefixes with the platform's name. */
  Optional<YamlValue> connection(String key) {
    String platform = layout.dialect().name();
    return find(platform, key).or(() -> setting(platform + "_" + key));
  }

  private Optional<YamlValue> find(String section, String key) {
    return known(root.find(section).flatMap(found -> found.find(key)));
  }

  private static Optional<YamlValue> known(Optional<YamlValue> value) {
    return value.filter(
        found -> found.scalar().filter(text -> text.isBlank() || isUnset(text)).isEmpty());
  }

  /**
   * The folder of the scripts. schemachange resolves it where it is started, which is beside this
   * file or further out. If there is no such folder, the command line must give another.
   */
  Path scripts() {
    List<Path> folders = folders(setting("root_folder").map(YamlValue::text).orElse("."));
    return folders.stream()
        .filter(folder -> layout.filesIn(folder).stream().anyMatch(MigrationOrder::isMigration))
        .findFirst()
        .or(() -> folders.stream().findFirst())
        .orElse(layout.folderOf(file));
  }

  Optional<Path> modules() {
    return setting("modules_folder").flatMap(name -> folders(name.text()).stream().findFirst());
  }

  private List<Path> folders(String name) {
    return ToolPaths.candidates(layout, ToolPaths.outwards(layout, layout.folderOf(file)), name)
        .filter(Files::isDirectory)
        .toList();
  }
}
