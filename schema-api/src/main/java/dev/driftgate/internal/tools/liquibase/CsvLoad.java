package dev.driftgate.internal.tools.liquibase;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.MappingIterator;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.driftgate.model.shared.JsonTrees;
import dev.driftgate.shared.io.SourceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes the rows of a {@code loadData} change as INSERT statements. */
final class CsvLoad {
  private static final int ROWS_AT_ONCE = 1000;

  /** A column of the file, with what the change says of it. */
  private record Field(int index, String name, String type, String otherwise) {}

  private final ChangeTerms terms;
  private final ChangeNode change;
  private final Path file;

  CsvLoad(ChangeTerms terms, ChangeNode change, Path file) {
    this.terms = terms;
    this.change = change;
    this.file = file;
  }

  List<String> inserts(String table) {
    List<List<String>> rows = rows();
    if (rows.stream().anyMatch(row -> row.size() != rows.get(0).size())) {
      throw new ChangeTerms.Incomplete("the rows of this CSV file differ in length");
    }
    List<Field> fields = rows.isEmpty() ? List.of() : fields(rows.get(0));
    String start =
        fields.stream()
            .map(Field::name)
            .collect(joining(", ", "INSERT INTO " + table + " (", ") VALUES "));
    return Lists.partition(rows.subList(Math.min(1, rows.size()), rows.size()), ROWS_AT_ONCE)
        .stream()
        .map(
            batch ->
                batch.stream().map(row -> values(row, fields)).collect(joining(", ", start, "")))
        .toList();
  }

  private List<List<String>> rows() {
    String comment = change.written("commentLineStartsWith").orElse("#");
    try (MappingIterator<List<String>> rows =
        JsonTrees.csv(character("separator", ','), character("quotchar", '"'))
            .readValues(SourceFiles.source(file).text())) {
      return rows.readAll().stream()
          .filter(row -> comment.isEmpty() || !row.get(0).startsWith(comment))
          .toList();
    } catch (IOException e) {
      throw new ChangeTerms.Incomplete("the file of this loadData is not valid CSV");
    }
  }

  private char character(String attribute, char otherwise) {
    String written = change.written(attribute).orElse("").replace("\\t", "\t");
    return written.isEmpty() ? otherwise : written.charAt(0);
  }

  private List<Field> fields(List<String> header) {
    List<Field> fields = new ArrayList<>();
    Map<String, ChangeNode> described = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (ChangeNode column : change.all("column")) {
      Stream.of("name", "header", "index")
          .forEach(
              key ->
                  terms
                      .get(column, key)
                      .ifPresent(value -> described.put(key + ":" + value, column)));
    }
    for (int i = 0; i < header.size(); i++) {
      String title = header.get(i).strip();
      ChangeNode column =
          Stream.of("index:" + i, "header:" + title, "name:" + title)
              .flatMap(key -> Stream.ofNullable(described.get(key)))
              .findFirst()
              .orElse(ChangeNode.parent("column", List.of(), change.location()));
      String type = Ascii.toUpperCase(column.get("type").orElse(""));
      if (!type.equals("SKIP")) {
        fields.add(
            new Field(
                i,
                terms.name(terms.get(column, "name").orElse(title)),
                type,
                terms.value(column, "defaultValue").orElse(type.equals("STRING") ? "''" : "NULL")));
      }
    }
    return fields;
  }

  private String values(List<String> row, List<Field> fields) {
    return fields.stream()
        .map(field -> value(row.get(field.index()), field))
        .collect(joining(", ", "(", ")"));
  }

  /** The platform casts a string to its column's type. */
  private String value(String text, Field field) {
    if (text.isEmpty()) {
      return field.otherwise();
    }
    return text.equalsIgnoreCase("NULL") || field.type().equals("COMPUTED")
        ? text
        : terms.data(text);
  }
}
