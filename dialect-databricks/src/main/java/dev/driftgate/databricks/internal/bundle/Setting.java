package dev.driftgate.databricks.internal.bundle;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.shared.yaml.YamlValue;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A value in a bundle's settings, merged from its files and its target. It is text, a list or a
 * mapping, and the parts of the other two are empty.
 *
 * @param folder the folder of the file that gives it, from which its paths start
 */
record Setting(
    Optional<String> text,
    List<Setting> items,
    Map<String, Setting> entries,
    Path folder,
    Location location) {
  static Setting of(YamlValue value, Path folder) {
    Map<String, Setting> entries = new LinkedHashMap<>();
    if (value.isMapping()) {
      value.entries().forEach((key, entry) -> entries.put(key, of(entry, folder)));
    }
    boolean scalar = value.hasValue() && !value.isList() && !value.isMapping();
    return new Setting(
        scalar ? Optional.of(value.textOrBlank()) : Optional.empty(),
        value.isList() ? value.list().stream().map(item -> of(item, folder)).toList() : List.of(),
        entries,
        folder,
        value.location());
  }

  /** A template variable's value, as if it were written in this setting's place. */
  Setting holding(Object value) {
    Map<String, Setting> parts = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, entry) -> parts.put(key.toString(), holding(entry)));
    }
    return new Setting(
        value instanceof Map || value instanceof List
            ? Optional.empty()
            : Optional.of(value.toString()),
        value instanceof List<?> list ? list.stream().map(this::holding).toList() : List.of(),
        parts,
        folder,
        location);
  }

  boolean isEmpty() {
    return text.isEmpty() && items.isEmpty() && entries.isEmpty();
  }

  /** The entry with this key, which is empty if there is none. */
  Setting get(String key) {
    return entries.containsKey(key) ? entries.get(key) : holding(List.of());
  }

  /** Merges mappings key by key, and joins lists. Any other value replaces this one. */
  Setting overriddenBy(Setting other) {
    if (isEmpty() || other.isEmpty() || text.isPresent() || other.text.isPresent()) {
      return other.isEmpty() ? this : other;
    }
    Map<String, Setting> merged = new LinkedHashMap<>(entries);
    other.entries.forEach((key, value) -> merged.merge(key, value, Setting::overriddenBy));
    return new Setting(
        Optional.empty(),
        ImmutableList.copyOf(Iterables.concat(items, other.items)),
        merged,
        folder,
        location);
  }

  /** The items, with those merged that have the same value for {@code key}. */
  Collection<Setting> itemsBy(String key) {
    Map<Object, Setting> merged = new LinkedHashMap<>();
    items.forEach(
        item ->
            merged.merge(
                item.get(key).text().orElseGet(() -> "#" + merged.size()),
                item,
                Setting::overriddenBy));
    return merged.values();
  }

  SchemaException error(String cause, String remedy) {
    return new SchemaException(Problem.Code.INVALID_MANIFEST, location, cause, remedy);
  }
}
