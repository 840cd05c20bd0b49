package dev.driftgate.internal.tools.liquibase;

import static java.util.stream.Collectors.joining;

import dev.driftgate.model.Location;
import dev.driftgate.sql.Source;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An element of a changelog in any format. As in Liquibase, an attribute is a child with text. A
 * node remembers whether it was asked for, so that nothing goes unread unnoticed. Not thread-safe.
 */
final class ChangeNode {
  private final String name;
  private final Source text;
  private final List<ChangeNode> children;
  private final Location location;
  private boolean asked;

  ChangeNode(String name, Source text, List<ChangeNode> children, Location location) {
    this.name = name;
    this.text = text;
    this.children = List.copyOf(children);
    this.location = location;
  }

  static ChangeNode attribute(String name, String value, Location location) {
    return new ChangeNode(name, Source.derived(value, offset -> location), List.of(), location);
  }

  static ChangeNode parent(String name, List<ChangeNode> children, Location location) {
    return new ChangeNode(name, Source.derived("", offset -> location), children, location);
  }

  String name() {
    return name;
  }

  Location location() {
    return location;
  }

  List<ChangeNode> children() {
    return children;
  }

  List<ChangeNode> all(String childName) {
    List<ChangeNode> found =
        children.stream().filter(child -> child.name.equalsIgnoreCase(childName)).toList();
    found.forEach(child -> child.asked = true);
    return found;
  }

  Optional<ChangeNode> child(String childName) {
    return all(childName).stream().findFirst();
  }

  /** An attribute's text as it is written, which may be empty. */
  Optional<String> written(String attribute) {
    return child(attribute).map(child -> child.text.text());
  }

  Optional<String> get(String attribute) {
    return written(attribute).map(String::strip).filter(value -> !value.isEmpty());
  }

  boolean is(String attribute, boolean otherwise) {
    return get(attribute).map(Boolean::parseBoolean).orElse(otherwise);
  }

  /** The node's own text. YAML and JSON keep that under a key instead. */
  Source body(String... keys) {
    return Stream.of(keys).flatMap(key -> all(key).stream()).findFirst().orElse(this).text;
  }

  /** This node and all below it. */
  Stream<ChangeNode> tree() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(ChangeNode::tree));
  }

  /** The names below this node that nothing has asked for. */
  Stream<String> unasked() {
    return children.stream()
        .flatMap(child -> child.asked ? child.unasked() : Stream.of(child.name));
  }

  /** What the node says, whatever its place and its layout. */
  String content() {
    return children.stream()
        .map(ChangeNode::content)
        .collect(joining(" ", name + "=\"" + text.text().strip() + "\" (", ")"));
  }
}
