package dev.driftgate.internal.tools;

import dev.driftgate.internal.template.Templates;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.shared.yaml.YamlFile;
import dev.driftgate.shared.yaml.YamlValue;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a {@code schemachange-config.yml} says of its scripts. Its other keys are left alone. */
final class SchemachangeConfig {

  /**
   * Matches templated lines that Driftgate does not need. Connection settings often come from
   * {@code env_var}, and users should not have to supply those.
   */
  private static final Pattern UNUSED_TEMPLATE =
      Pattern.compile(
          "(?im)^(?:[ \\t]*#|(?!vars|root.folder|modules.folder|\\w+.(?:database|schema)\\b)[\\w-]+:).*\\{\\{.*$");

  private final Path folder;
  private final Map<String, YamlValue> fields;

  /** The file is a Jinja template itself, which sees the variables {@code given}. */
  SchemachangeConfig(Path folder, Source source, Lexicon lexicon, Variables given) {
    this.folder = folder;
    String used =
        UNUSED_TEMPLATE
            .matcher(source.text())
            .replaceAll(line -> " ".repeat(line.group().length()));
    Templates templates = new Templates(lexicon, given, true, name -> Optional.empty());
    fields = YamlFile.parse(templates.render(Source.derived(used, source::locate))).fields();
  }

  Map<String, Object> variables() {
    return setting("vars").map(YamlValue::variablesWithValues).orElse(Map.of());
  }

  Optional<YamlValue> setting(String key) {
    return Optional.ofNullable(fields.get(key)).filter(YamlValue::hasValue);
  }

  /** The folder that a key names, which must lie in the project. */
  Optional<Path> folder(String key) {
    return setting(key)
        .map(
            value -> {
              Path named =
                  folder.resolve(value.text().replace('\\', '/').replace("\0", "")).normalize();
              if (!Files.isDirectory(named)
                  || !named
                      .toAbsolutePath()
                      .normalize()
                      .startsWith(folder.toAbsolutePath().normalize())) {
                throw value.error(
                    "this is not a folder of the project",
                    "give a path relative to this file, and below it");
              }
              return named;
            });
  }
}
