package dev.driftgate.verification.delta;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A column, a struct's field, an array's element or a map's key or value. Edited in place. */
final class Field {
  enum Shape {
    SCALAR,
    STRUCT,
    ARRAY,
    MAP
  }

  final Shape shape;
  final List<Field> children = new ArrayList<>();

  /** The live field that this is an edited copy of; null for a live field and for a new one. */
  Field origin;

  String name;
  Scalar scalar;
  String comment = "";
  boolean required;
  boolean defaulted;

  /** Whether the table is partitioned or clustered by it. */
  boolean key;

  /** The name of a CHECK that reads it, or empty. */
  String check = "";

  Field(String name, Shape shape) {
    this.name = name;
    this.shape = shape;
  }

  static Field of(String name, Scalar scalar) {
    Field field = new Field(name, Shape.SCALAR);
    field.scalar = scalar;
    return field;
  }

  Field copy() {
    Field copy = new Field(name, shape);
    copy.origin = this;
    copy.scalar = scalar;
    copy.comment = comment;
    copy.required = required;
    copy.defaulted = defaulted;
    copy.key = key;
    copy.check = check;
    children.forEach(child -> copy.children.add(child.copy()));
    return copy;
  }

  Stream<Field> andDescendants() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Field::andDescendants));
  }

  Optional<Field> successorOf(Field live) {
    return andDescendants().filter(field -> live.equals(field.origin)).findFirst();
  }

  String quotedName() {
    return "`" + name + "`";
  }

  String type() {
    return switch (shape) {
      case SCALAR -> scalar.sql;
      case STRUCT -> "STRUCT<\n" + members() + ">";
      case ARRAY, MAP ->
          children.stream().map(Field::type).collect(joining(", ", shape + "<", ">"));
    };
  }

  /** A struct's fields, one to a line, each with its rename hint. */
  String members() {
    StringBuilder sql = new StringBuilder();
    for (Field child : children) {
      sql.append(child.quotedName()).append(' ').append(child.type());
      sql.append(child.required ? " NOT NULL" : "");
      sql.append(child.defaulted ? " DEFAULT " + child.scalar.defaultSql() : "");
      sql.append(child.comment.isEmpty() ? "" : " COMMENT " + Scalar.quoted(child.comment));
      sql.append(children.indexOf(child) < children.size() - 1 ? "," : "");
      if (child.origin != null && !child.origin.name.equals(child.name)) {
        sql.append(" -- @renamed-from ").append(child.origin.quotedName());
      }
      sql.append('\n');
    }
    return sql.toString();
  }
}
