package dev.driftgate.contracts.internal;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.JsonTrees;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** A JSON document that knows the line of each of its objects. */
public final class JsonFile {
  /** How deeply a document may nest. */
  public static final int DEEPEST = 300;

  private static final ObjectMapper MAPPER =
      JsonTrees.strict(DEEPEST, StreamReadConstraints.DEFAULT_MAX_STRING_LEN)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private final String name;
  private final IdentityHashMap<JsonNode, Location> places = new IdentityHashMap<>();
  private final JsonNode root;

  /**
   * Parses a document.
   *
   * @param name what locations call it
   * @throws SchemaException if the text is not JSON
   */
  public JsonFile(String name, String text) {
    this.name = name;
    try (JsonParser parser = MAPPER.createParser(Source.of(name, text).text())) {
      JsonNodeFactory locating =
          new JsonNodeFactory() {
            @Override
            public ObjectNode objectNode() {
              ObjectNode object = super.objectNode();
              places.put(object, place(parser.currentTokenLocation()));
              return object;
            }
          };
      root = MAPPER.reader(locating).readTree(parser);
    } catch (StreamConstraintsException e) {
      throw RedactedCause.attach(
          e,
          new SchemaException(
              Problem.Code.LIMIT_EXCEEDED,
              Location.of(name),
              "it nests more than " + DEEPEST + " deep, or has an overlong key or value",
              "split it into schemas that refer to each other"));
    } catch (JsonProcessingException e) {
      throw RedactedCause.attach(
          e,
          new SchemaException(
              Problem.Code.SYNTAX,
              place(e.getLocation()),
              "this is not JSON that can be read: "
                  + e.getOriginalMessage()
                      .replaceAll("(?s)(?: \\(start marker| \\(bound as).*", ""),
              "correct it"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (root == null) {
      throw new SchemaException(
          Problem.Code.SYNTAX, Location.of(name), "it is empty", "check the path");
    }
  }

  public static JsonFile read(Path file) {
    return new JsonFile(file.toString(), SourceFiles.read(file, FileLimit.CONTRACT));
  }

  /** Whether a text has more tokens than this, before any error. It builds no tree. */
  public static boolean hasMoreTokens(String text, int most) {
    try (JsonParser parser = MAPPER.createParser(Source.of("", text).text())) {
      int count = 0;
      while (count <= most && parser.nextToken() != null) {
        count++;
      }
      return count > most;
    } catch (IOException notJson) {
      return false;
    }
  }

  private Location place(@Nullable JsonLocation at) {
    return at == null ? Location.of(name) : new Location(name, at.getLineNr(), at.getColumnNr());
  }

  public String name() {
    return name;
  }

  public JsonNode root() {
    return root;
  }

  /** Where an object starts; the whole file for any other value. */
  public Location locate(JsonNode node) {
    return places.getOrDefault(node, Location.of(name));
  }

  public SchemaException invalid(JsonNode node, String cause, String remedy) {
    return new SchemaException(Problem.Code.INVALID_DEFINITION, locate(node), cause, remedy);
  }
}
