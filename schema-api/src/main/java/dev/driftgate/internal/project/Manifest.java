package dev.driftgate.internal.project;

import com.google.common.collect.ImmutableList;
import dev.driftgate.sql.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A {@code driftgate.yml}. */
final class Manifest {
  private final Map<String, Yaml> fields;
  private final Targets targets;

  Manifest(Source source) {
    fields =
        YamlFile.parse(source)
            .fields(
                ImmutableList.<String>builder()
                    .add("dialect", "default_target", "targets")
                    .addAll(Settings.KEYS)
                    .build());
    targets = new Targets(source, fields.get("targets"), fields.get("default_target"));
    // A mistake is reported even if it is in a target that is not read today.
    settings(Optional.empty());
    targets.names().forEach(name -> settings(Optional.of(name)));
  }

  Optional<Yaml> dialect() {
    return Optional.ofNullable(fields.get("dialect"));
  }

  Targets targets() {
    return targets;
  }

  Settings settings(Optional<String> target) {
    return new Settings(
        List.of(
            fields,
            target
                .flatMap(targets::find)
                .map(found -> found.fields(Settings.KEYS))
                .orElse(Map.of())));
  }
}
