package dev.driftgate.shared.layout;

import com.google.common.collect.ImmutableMap;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How one file is read.
 *
 * @param defaults the database and schema for unqualified names, unless the manifest or the caller
 *     gives them
 * @param fixed the database and schema that the file runs in, whatever the defaults are
 * @param manager the {@linkplain Source#managedBy tool} that makes what the file declares
 */
public record FileSettings(
    Templating templating,
    Map<Namespace, ObjectName> defaults,
    Map<Namespace, ObjectName> fixed,
    Optional<String> manager) {
  public FileSettings {
    defaults = ImmutableMap.copyOf(defaults);
    fixed = ImmutableMap.copyOf(fixed);
  }

  /** The settings of a file under {@code root} that no tool knows. */
  static FileSettings plain(Path root) {
    return new FileSettings(
        new Templating(Templating.Markers.ALL, Map.of(), List.of(), Map.of("", root)),
        Map.of(),
        Map.of(),
        Optional.empty());
  }

  /** A copy with more variables, which win over earlier ones. */
  public FileSettings withVariables(Map<String, ?> more) {
    return more.isEmpty()
        ? this
        : with(
            new Templating(
                templating.markers(),
                plus(templating.variables(), more),
                templating.macros(),
                templating.includes()));
  }

  public FileSettings withMarkers(Templating.Markers markers) {
    return with(
        new Templating(
            markers, templating.variables(), templating.macros(), templating.includes()));
  }

  public FileSettings withMacros(List<Path> files) {
    return with(
        new Templating(templating.markers(), templating.variables(), files, templating.includes()));
  }

  /** A copy that looks up included names with this prefix in {@code folder}. */
  public FileSettings withIncludes(String prefix, Path folder) {
    return with(
        new Templating(
            templating.markers(),
            templating.variables(),
            templating.macros(),
            plus(templating.includes(), Map.of(prefix, folder))));
  }

  public FileSettings withDefault(Namespace namespace, ObjectName name) {
    return new FileSettings(templating, plus(defaults, Map.of(namespace, name)), fixed, manager);
  }

  public FileSettings withFixed(Namespace namespace, ObjectName name) {
    return new FileSettings(templating, defaults, plus(fixed, Map.of(namespace, name)), manager);
  }

  public FileSettings managedBy(String tool) {
    return new FileSettings(templating, defaults, fixed, Optional.of(tool));
  }

  /** A copy for a source file of the pipeline with this name. */
  public FileSettings inPipeline(String name) {
    return managedBy("pipeline " + name);
  }

  private FileSettings with(Templating other) {
    return new FileSettings(other, defaults, fixed, manager);
  }

  private static <K, V> Map<K, V> plus(Map<K, V> first, Map<K, ? extends V> more) {
    return ImmutableMap.<K, V>builder().putAll(first).putAll(more).buildKeepingLast();
  }
}
