package dev.driftgate.lineage.shared.dbt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.JsonTrees;
import dev.driftgate.model.shared.RedactedCause;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The parts of a {@code manifest.json} that say what reads what. The file is streamed, since most
 * of a large one is macros and documentation.
 *
 * @param nodes the models, tests, sources, exposures and so on, by their unique ids
 * @param groups by name
 */
public record DbtManifest(
    Path path, JsonNode metadata, Map<String, JsonNode> nodes, Map<String, JsonNode> groups) {
  private static final ImmutableSet<String> SECTIONS =
      ImmutableSet.of(
          "nodes", "functions", "sources", "exposures", "metrics", "semantic_models", "groups");
  private static final ImmutableSet<String> FIELDS =
      ImmutableSet.of(
          "resource_type",
          "name",
          "label",
          "type",
          "package_name",
          "original_file_path",
          "database",
          "schema",
          "alias",
          "identifier",
          "relation_name",
          "source_name",
          "version",
          "language",
          "raw_code",
          "raw_sql",
          "compiled_code",
          "compiled_sql",
          "extra_ctes",
          "depends_on",
          "config",
          "meta",
          "source_meta",
          "group",
          "owner",
          "attached_node",
          "column_name",
          "test_metadata",
          "loaded_at_field",
          "freshness",
          "entities",
          "measures",
          "dimensions",
          "arguments",
          "overloads");
  private static final ImmutableSet<String> CONFIG =
      ImmutableSet.of("materialized", "meta", "group", "where");

  /**
   * Reads a file.
   *
   * @throws SchemaException if it is not a dbt manifest
   */
  public static DbtManifest read(Path path) throws IOException {
    JsonNode metadata = JsonNodeFactory.instance.objectNode();
    Map<String, JsonNode> nodes = new LinkedHashMap<>();
    Map<String, JsonNode> groups = new HashMap<>();
    boolean hasNodes = false;
    try (InputStream in = Files.newInputStream(path);
        JsonParser json = JsonTrees.LENIENT.createParser(afterByteOrderMark(in))) {
      boolean object = json.nextToken() == JsonToken.START_OBJECT;
      while (object && json.nextToken() == JsonToken.FIELD_NAME) {
        String section = json.currentName();
        boolean entries = json.nextToken() == JsonToken.START_OBJECT;
        hasNodes |= entries && section.equals("nodes");
        if (entries && section.equals("metadata")) {
          metadata = json.readValueAsTree();
        } else if (entries && SECTIONS.contains(section)) {
          while (json.nextToken() == JsonToken.FIELD_NAME) {
            String id = json.currentName();
            json.nextToken();
            JsonNode node = slim(JsonTrees.LENIENT.readTree(json), id, path);
            if (section.equals("groups")) {
              groups.put(node.path("name").asText(), node);
            } else {
              nodes.put(id, node);
            }
          }
        } else {
          json.skipChildren();
        }
      }
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw RedactedCause.attach(
          e,
          invalid(
              at == null
                  ? Location.of(path.toString())
                  : new Location(path.toString(), at.getLineNr(), at.getColumnNr()),
              e instanceof StreamConstraintsException
                  ? "it nests more than 1000 deep, or has an overlong key or value"
                  : "this is not valid JSON, or is cut short"));
    }
    // A catalog.json has nodes too.
    if (!hasNodes || !metadata.path("dbt_schema_version").asText("manifest").contains("manifest")) {
      throw invalid(Location.of(path.toString()), "this is not a dbt manifest");
    }
    return new DbtManifest(path, metadata, nodes, groups);
  }

  /** The file's {@link #adapter}, if it looks like a manifest. Reads no further than that takes. */
  public static Optional<String> adapterOf(InputStream in, Path path) throws IOException {
    try (JsonParser json = JsonTrees.LENIENT.createParser(in)) {
      boolean object = json.nextToken() == JsonToken.START_OBJECT;
      while (object
          && json.nextToken() == JsonToken.FIELD_NAME
          && !json.currentName().equals("formatVersion")) {
        String section = json.currentName();
        if (json.nextToken() == JsonToken.START_OBJECT && section.equals("metadata")) {
          return Optional.of(
              new DbtManifest(path, json.readValueAsTree(), Map.of(), Map.of()).adapter());
        }
        json.skipChildren();
      }
      return Optional.empty();
    } catch (JsonProcessingException notJson) {
      return Optional.empty();
    }
  }

  private static JsonNode slim(JsonNode node, String id, Path path) {
    if (!(node instanceof ObjectNode fields)) {
      throw invalid(Location.of(path.toString()), id + " is not a dbt node");
    }
    if (fields.get("config") instanceof ObjectNode config) {
      config.retain(CONFIG);
    }
    if (fields.get("depends_on") instanceof ObjectNode parents) {
      parents.retain("nodes");
    }
    fields.retain(FIELDS);
    fields.putIfAbsent("resource_type", fields.textNode(id.replaceFirst("(?s)\\..*", "")));
    return fields;
  }

  static SchemaException invalid(Location location, String cause) {
    return new SchemaException(
        Problem.Code.INVALID_MANIFEST,
        location,
        cause,
        "give the target/manifest.json that `dbt compile` writes");
  }

  /** The name of the platform that it was compiled for; empty if it does not say. */
  public String adapter() {
    return metadata.path("adapter_type").asText("").toLowerCase(Locale.ROOT);
  }

  /** The first of these fields, each given as a JSON pointer, that holds text. */
  static Optional<String> text(JsonNode node, String... pointers) {
    return Stream.of(pointers)
        .map(node::at)
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .filter(text -> !text.isBlank())
        .findFirst();
  }

  /** Where a node is defined. dbt writes the manifest into a folder just below the project's. */
  Location locate(JsonNode node) {
    Path folder = path.resolveSibling("");
    Path root =
        Files.exists(folder.resolve("dbt_project.yml")) ? folder : folder.resolve("..").normalize();
    String own = metadata.path("project_name").asText("");
    String from = node.path("package_name").asText(own);
    try {
      Path base =
          own.isEmpty() || from.equals(own) ? root : root.resolve("dbt_packages").resolve(from);
      return Location.of(
          text(node, "/original_file_path")
              .map(file -> base.resolve(file.replace('\\', '/')).normalize())
              .filter(
                  file ->
                      file.toAbsolutePath()
                          .normalize()
                          .startsWith(root.toAbsolutePath().normalize()))
              .orElse(path)
              .toString());
    } catch (InvalidPathException e) {
      return Location.of(path.toString());
    }
  }

  /** The parser would count the mark among the first line's columns. */
  private static InputStream afterByteOrderMark(InputStream file) throws IOException {
    byte[] mark = "\uFEFF".getBytes(UTF_8);
    InputStream in = new BufferedInputStream(file);
    in.mark(mark.length);
    if (!Arrays.equals(in.readNBytes(mark.length), mark)) {
      in.reset();
    }
    return in;
  }
}
