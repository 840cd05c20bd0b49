package dev.driftgate.verification.delta;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.skipping.clustering.ClusteringColumnInfo;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A table's definition as one fact to a line, from the generator or from the Delta log. */
final class Outline {
  static final String NOT_NULL = " is NOT NULL";

  private static final String CHECK = "delta.constraints.";
  private static final String CHANGE_FEED = "delta.enableChangeDataFeed";

  private final List<String> lines = new ArrayList<>();

  private Outline() {}

  static List<String> of(Table table) {
    Outline outline = new Outline();
    table.row().children.forEach(column -> outline.add("", column));
    List<String> keys = table.keys().stream().map(key -> key.name).toList();
    Map<String, String> properties = new TreeMap<>(table.properties());
    table.checks().forEach((name, condition) -> properties.put(CHECK + name, condition));
    return outline.finish(
        table.row().comment,
        table.partitioned() ? keys : List.of(),
        table.partitioned() ? List.of() : keys,
        properties);
  }

  static List<String> storedIn(String schema) {
    Snapshot snapshot = Delta.snapshot(schema, Table.NAME);
    Outline outline = new Outline();
    outline.addFields("", snapshot.metadata().schema());
    return outline.finish(
        Objects.toString(snapshot.metadata().description(), ""),
        asJava(snapshot.metadata().partitionColumns()),
        clusteringKeys(snapshot),
        asJava(snapshot.metadata().configuration()));
  }

  /** Asks the protocol first, since the keys cost a Spark job. */
  private static List<String> clusteringKeys(Snapshot snapshot) {
    return snapshot.protocol().readerAndWriterFeatureNames().contains("clustering")
        ? asJava(ClusteringColumnInfo.extractLogicalNames(snapshot)).stream()
            .map(name -> name.replace("`", ""))
            .toList()
        : List.of();
  }

  private void add(String prefix, Field field) {
    String path = prefix + field.name;
    lines.add(path + " " + (field.scalar == null ? field.shape : field.scalar.sql));
    addDetails(
        path, field.required, field.defaulted ? field.scalar.defaultSql() : "", field.comment);
    field.children.forEach(child -> add(path + ".", child));
  }

  private void addFields(String prefix, StructType struct) {
    for (StructField field : struct.fields()) {
      add(prefix + field.name(), field.dataType(), !field.nullable(), field.metadata());
    }
  }

  private void add(String path, DataType type, boolean required, Metadata metadata) {
    String bounded = text(metadata, "__CHAR_VARCHAR_TYPE_STRING");
    String name = bounded.isEmpty() ? type.catalogString() : bounded;
    lines.add(path + " " + name.replaceFirst("(?s)<.*", "").toUpperCase(Locale.ROOT));
    addDetails(path, required, text(metadata, "CURRENT_DEFAULT"), text(metadata, "comment"));
    if (type instanceof StructType struct) {
      addFields(path + ".", struct);
    } else if (type instanceof ArrayType array) {
      add(path + ".element", array.elementType(), !array.containsNull(), Metadata.empty());
    } else if (type instanceof MapType map) {
      add(path + ".key", map.keyType(), false, Metadata.empty());
      add(path + ".value", map.valueType(), !map.valueContainsNull(), Metadata.empty());
    }
  }

  private static String text(Metadata metadata, String key) {
    return metadata.contains(key) ? metadata.getString(key) : "";
  }

  private void addDetails(String path, boolean required, String defaultSql, String comment) {
    if (required) {
      lines.add(path + NOT_NULL);
    }
    if (!defaultSql.isEmpty()) {
      lines.add(path + " defaults to " + defaultSql);
    }
    if (!comment.isEmpty()) {
      lines.add(path + " has the comment " + comment);
    }
  }

  /** Leaves out the properties that Delta keeps for itself, and features, which stay on. */
  private List<String> finish(
      String comment, List<String> partitions, List<String> clusters, Map<String, String> all) {
    lines.add("comment " + comment);
    lines.add("partitioned by " + partitions);
    lines.add("clustered by " + clusters);
    lines.add("change feed " + all.getOrDefault(CHANGE_FEED, "false"));
    new TreeMap<>(all)
        .forEach(
            (key, value) -> {
              if (key.startsWith(CHECK)) {
                lines.add(key + " " + value.replaceAll("[` ]", ""));
              } else if (!key.startsWith("delta.")) {
                lines.add(key + " = " + value);
              }
            });
    return lines;
  }
}
