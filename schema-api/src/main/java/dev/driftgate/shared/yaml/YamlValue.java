package dev.driftgate.shared.yaml;

import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A value in a YAML file, which knows its place and reports a wrong shape to the user. */
public final class YamlValue {
  private final YamlFile file;
  private final Node node;
  private final String label;

  YamlValue(YamlFile file, Node node, String label) {
    this.file = file;
    this.node = node;
    this.label = label;
  }

  public Location location() {
    return file.locate(node.getStartMark());
  }

  public SchemaException error(String cause, String remedy) {
    return new SchemaException(Problem.Code.INVALID_MANIFEST, location(), cause, remedy);
  }

  public boolean hasValue() {
    return !isNull();
  }

  /** As {@link #text}, but it may be blank. */
  public String textOrBlank() {
    return node instanceof ScalarNode scalar ? scalar.getValue() : text();
  }

  private boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  /** The value of a {@link #fields field}; empty if it has none, or if this is no mapping. */
  public Optional<YamlValue> find(String field) {
    return isMapping()
        ? Optional.ofNullable(fields().get(field)).filter(YamlValue::hasValue)
        : Optional.empty();
  }

  /** One value, which may be blank; empty for a list, a mapping or null. */
  public Optional<String> scalar() {
    return node instanceof ScalarNode scalar && hasValue()
        ? Optional.of(scalar.getValue())
        : Optional.empty();
  }

  /** The offset in the file at which the value starts. */
  public int start() {
    return file.offset(node.getStartMark());
  }

  /** The offset in the file at which the value ends. */
  public int end() {
    return file.offset(node.getEndMark());
  }

  /** One value, as it was written. */
  public String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error(label + " must be one value", "write it as text, in quotes if it has brackets");
    }
    if (scalar.getValue().isBlank()) {
      throw error(label + " has no value", "give it one, or remove it");
    }
    return scalar.getValue();
  }

  public List<YamlValue> list() {
    if (!(node instanceof SequenceNode sequence)) {
      throw error(
          label + " must be a list", "write it as [a, b], or as lines that start with '- '");
    }
    return sequence.getValue().stream()
        .map(item -> new YamlValue(file, item, "an item of " + label))
        .toList();
  }

  /** A list, which may be written as its one item. */
  public List<YamlValue> oneOrMore() {
    return node instanceof SequenceNode ? list() : List.of(this);
  }

  /** A mapping with keys of the user's choice. */
  public Map<String, YamlValue> entries() {
    return entries(YamlValue::text);
  }

  /** A mapping of names that ignore letter case. */
  public Map<String, YamlValue> names() {
    Map<String, YamlValue> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    entries(key -> key.text().toLowerCase(Locale.ROOT));
    names.putAll(entries());
    return names;
  }

  /** A mapping whose keys ignore letter case, and are given here with underscores for hyphens. */
  public Map<String, YamlValue> fields() {
    return entries(YamlValue::field);
  }

  /** As {@link #fields()}, with no other keys than these. */
  public Map<String, YamlValue> fields(List<String> known) {
    return entries(
        key -> {
          if (!known.contains(key.field())) {
            throw key.error(
                "'" + key.text() + "' is not a key of " + label,
                "use one of: " + String.join(", ", known));
          }
          return key.field();
        });
  }

  public YamlValue required(String field) {
    YamlValue value = fields().get(field);
    if (value == null) {
      throw error(label + " has no " + field, "add '" + field + ":'");
    }
    return value;
  }

  private String field() {
    return text().toLowerCase(Locale.ROOT).replace('-', '_');
  }

  private Map<String, YamlValue> entries(Function<YamlValue, String> naming) {
    if (isNull()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw error(label + " must be a mapping", "write it as 'key: value' lines");
    }
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    Map<String, YamlValue> keys = new HashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      YamlValue key = new YamlValue(file, tuple.getKeyNode(), "a key of " + label);
      YamlValue value = new YamlValue(file, tuple.getValueNode(), key.text());
      if (key.node.getTag().equals(Tag.MERGE)) {
        for (YamlValue merged :
            value.node instanceof SequenceNode ? value.list() : List.of(value)) {
          merged.entries(naming).forEach(entries::putIfAbsent);
        }
        continue;
      }
      String name = naming.apply(key);
      YamlValue first = keys.putIfAbsent(name, key);
      if (first != null) {
        throw key.error(
            "'" + key.text() + "' is already given on line " + first.location().line(),
            "remove one of them");
      }
      entries.put(name, value);
    }
    return entries;
  }

  /** A mapping of template variables. */
  public Map<String, Object> variables() {
    return variables(false);
  }

  /** As {@link #variables()}, for other tools' files, where a variable with no value is absent. */
  public Map<String, Object> variablesWithValues() {
    return variables(true);
  }

  private Map<String, Object> variables(boolean skipNulls) {
    Map<String, Object> variables = new LinkedHashMap<>();
    entries()
        .forEach(
            (name, value) -> {
              if (!value.isNull()) {
                variables.put(name, value.variable(skipNulls));
              } else if (!skipNulls) {
                throw value.error(
                    "the variable " + name + " has no value",
                    "write '' for empty text, and 'null' in quotes");
              }
            });
    return Collections.unmodifiableMap(variables);
  }

  private Object variable(boolean skipNulls) {
    if (node instanceof ScalarNode scalar) {
      return scalar.isPlain() ? Variables.scalar(scalar.getValue()) : scalar.getValue();
    }
    return node instanceof SequenceNode
        ? list().stream().map(item -> item.variable(skipNulls)).toList()
        : variables(skipNulls);
  }
}
