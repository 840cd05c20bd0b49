package dev.driftgate.verification.delta;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/**
 * A table's values in Java. A row or a struct is a map from field names, and an array is a list.
 */
record Rows(List<Object> values) {
  private static final int COUNT = 6;

  /**
   * Edge values that fit the project's types too. The first row is NULL wherever it may be, the
   * second has empty collections and structs of NULLs, and the third has no NULL.
   */
  static Rows draw(Table live, Table project, Random random) {
    return new Rows(
        IntStream.range(0, COUNT)
            .mapToObj(id -> draw(live.row(), project.row(), id, random))
            .toList());
  }

  private static Object draw(Field field, Field project, int id, Random random) {
    if (field.name.equals(Table.ID)) {
      return id;
    }
    Field successor = project.successorOf(field).orElse(field);
    boolean required = field.required || successor.required || field.name.matches("key|");
    boolean scalar = field.shape == Field.Shape.SCALAR;
    if (!required && (id == 0 || (id == 1 && scalar) || (id > 2 && random.nextInt(6) == 0))) {
      return null;
    }
    int size = id == 1 ? 0 : 3;
    Map<Object, Object> map = new LinkedHashMap<>();
    return switch (field.shape) {
      case SCALAR -> {
        List<Object> edges = field.scalar.edgesThatFit(successor.scalar);
        yield edges.get(random.nextInt(edges.size()));
      }
      case STRUCT -> {
        field.children.forEach(child -> map.put(child.name, draw(child, project, id, random)));
        yield map;
      }
      case ARRAY ->
          IntStream.range(0, size)
              .mapToObj(i -> draw(field.children.get(0), project, id, random))
              .toList();
      case MAP -> {
        for (int i = 0; i < size; i++) {
          map.put(
              draw(field.children.get(0), project, id, random),
              draw(field.children.get(1), project, id, random));
        }
        yield map;
      }
    };
  }

  /** What these live rows must become. */
  Rows migratedTo(Table project) {
    return new Rows(values.stream().map(row -> migrated(row, project.row())).toList());
  }

  private static Object migrated(Object value, Field field) {
    if (value == null) {
      return null;
    }
    Map<Object, Object> map = new LinkedHashMap<>();
    return switch (field.shape) {
      case SCALAR -> field.scalar.from(value).orElseThrow();
      case STRUCT -> {
        for (Field child : field.children) {
          map.put(
              child.name,
              child.origin != null
                  ? migrated(((Map<?, ?>) value).get(child.origin.name), child)
                  : child.required ? child.scalar.defaultValue() : null);
        }
        yield map;
      }
      case ARRAY ->
          ((List<?>) value).stream().map(item -> migrated(item, field.children.get(0))).toList();
      case MAP -> {
        ((Map<?, ?>) value)
            .forEach(
                (key, item) ->
                    map.put(
                        migrated(key, field.children.get(0)),
                        migrated(item, field.children.get(1))));
        yield map;
      }
    };
  }

  String insertInto(String schema, Table table) {
    return values.stream()
        .map(
            row ->
                table.row().children.stream()
                    .map(column -> literal(((Map<?, ?>) row).get(column.name), column))
                    .collect(joining(", ", "(", ")")))
        .collect(joining(",\n", "INSERT INTO " + schema + "." + Table.NAME + " VALUES\n", ""));
  }

  private static String literal(Object value, Field field) {
    if (value == null) {
      return "NULL";
    }
    List<Field> children = field.children;
    return switch (field.shape) {
      case SCALAR -> field.scalar.literal(value);
      case STRUCT ->
          children.stream()
              .map(
                  child ->
                      Scalar.quoted(child.name)
                          + ", "
                          + literal(((Map<?, ?>) value).get(child.name), child))
              .collect(joining(", ", "named_struct(", ")"));
      case ARRAY ->
          ((List<?>) value)
              .stream()
                  .map(item -> literal(item, children.get(0)))
                  .collect(joining(", ", "array(", ")"));
      case MAP ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(
                      entry ->
                          literal(entry.getKey(), children.get(0))
                              + ", "
                              + literal(entry.getValue(), children.get(1)))
                  .collect(joining(", ", "map(", ")"));
    };
  }

  /** What Delta holds, in the order of the ids. */
  static Rows storedIn(String schema) {
    return new Rows(
        Delta.run("SELECT * FROM " + schema + "." + Table.NAME).stream()
            .sorted(comparing(row -> row.getInt(row.fieldIndex(Table.ID))))
            .map(Rows::plain)
            .toList());
  }

  private static Object plain(Object value) {
    if (value instanceof Row row) {
      Map<Object, Object> fields = new LinkedHashMap<>();
      for (String name : row.schema().fieldNames()) {
        fields.put(name, plain(row.get(row.fieldIndex(name))));
      }
      return fields;
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      asJava(map).forEach((key, item) -> entries.put(plain(key), plain(item)));
      return entries;
    }
    if (value instanceof scala.collection.Seq<?> sequence) {
      List<Object> items = new ArrayList<>();
      asJava(sequence).forEach(item -> items.add(plain(item)));
      return items;
    }
    return value instanceof byte[] bytes
        ? new Scalar.Bytes(HexFormat.of().formatHex(bytes))
        : value;
  }
}
