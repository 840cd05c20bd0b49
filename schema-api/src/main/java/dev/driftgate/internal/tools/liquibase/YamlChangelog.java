package dev.driftgate.internal.tools.liquibase;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Location;
import dev.driftgate.shared.yaml.YamlFile;
import dev.driftgate.shared.yaml.YamlValue;
import dev.driftgate.sql.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Parses a changelog in YAML or JSON. */
final class YamlChangelog {
  /** The keys that only hold a list of what XML writes as children. */
  private static final ImmutableSet<String> LISTS = ImmutableSet.of("changes", "columns");

  private YamlChangelog() {}

  static ChangeNode parse(Source file) {
    YamlValue root = YamlFile.parse(file);
    return node("", root, root.location(), file)
        .child("databaseChangeLog")
        .orElseThrow(
            () -> root.error("this is not a changelog", "start it with databaseChangeLog"));
  }

  private static ChangeNode node(String name, YamlValue value, Location location, Source file) {
    return value
        .scalar()
        .map(
            text ->
                new ChangeNode(
                    name,
                    DecodedText.of(text, file, value.start(), value.end()),
                    List.of(),
                    location))
        .orElseGet(() -> ChangeNode.parent(name, children(value, file), location));
  }

  private static List<ChangeNode> children(YamlValue value, Source file) {
    List<ChangeNode> children = new ArrayList<>();
    if (value.isList()) {
      value.list().forEach(item -> children.addAll(children(item, file)));
    } else if (value.isMapping()) {
      Map<String, YamlValue> entries = value.entries();
      entries.forEach(
          (key, entry) -> {
            if (LISTS.contains(key)) {
              children.addAll(children(entry, file));
            } else if (entry.hasValue() || entries.size() == 1) {
              children.add(
                  node(key, entry, (entries.size() == 1 ? value : entry).location(), file));
            }
          });
    } else {
      value
          .scalar()
          .ifPresent(text -> children.add(ChangeNode.attribute(text, "", value.location())));
    }
    return children;
  }
}
