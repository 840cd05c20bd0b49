package dev.driftgate.deploy.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.Json;
import dev.driftgate.model.shared.JsonTrees;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.io.AtomicFiles;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.TextStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** The JSON of plans, approvals and records, and the hashes over it. */
public final class DeployJson {
  public static final int FORMAT_VERSION = 1;

  private static final int DEEPEST = 300;

  public static final JsonMapper MAPPER =
      // String length is unlimited, because an older pending file has a whole snapshot in one.
      JsonTrees.strict(DEEPEST, Integer.MAX_VALUE)
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .addMixIn(ObjectName.class, StoredName.class)
          .build();

  private static final ObjectReader PARTS =
      MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** An object that so far has only its format version. */
  public static ObjectNode versioned() {
    return MAPPER.createObjectNode().put("formatVersion", FORMAT_VERSION);
  }

  /** How an {@link ObjectName} is stored. */
  abstract static class StoredName {
    @JsonCreator
    StoredName(@JsonProperty("parts") List<String> parts) {}

    @JsonProperty("parts")
    abstract List<String> parts();
  }

  private DeployJson() {}

  public static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  /**
   * Hashes a document, independently of its layout and key order. The field {@code own}, which
   * holds the hash, is left out.
   */
  public static String hash(ObjectNode document, String own) {
    ObjectNode rest = MAPPER.createObjectNode().setAll(document);
    rest.remove(own);
    Hasher hash = Hashing.sha256().newHasher();
    try (JsonGenerator out =
        MAPPER.createGenerator(new OutputStreamWriter(Funnels.asOutputStream(hash), UTF_8))) {
      new SortedJson(out).write(rest);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return hash.hash().toString();
  }

  /** The value at whose start the parser stands. */
  static JsonNode tree(JsonParser parser) throws IOException {
    return PARTS.readTree(parser);
  }

  /** As {@link #tree(JsonParser)}, with the objects at these JSON pointers packed. */
  private static JsonNode tree(JsonParser parser, String at, Set<String> snapshots)
      throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      return tree(parser);
    }
    if (snapshots.contains(at)) {
      return new POJONode(PackedSnapshot.read(parser));
    }
    ObjectNode object = MAPPER.createObjectNode();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String field = parser.currentName();
      parser.nextToken();
      object.set(field, tree(parser, at + "/" + field, snapshots));
    }
    return object;
  }

  /**
   * Writes a document as one line of ASCII, so that no client's or warehouse's encoding changes it.
   */
  public static String line(JsonNode document) {
    try {
      return MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(document);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Parses the text; empty unless it is one JSON object. */
  public static Optional<ObjectNode> object(String json) {
    try {
      return MAPPER.readTree(json) instanceof ObjectNode object
          ? Optional.of(object)
          : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  public static String pretty(JsonNode document) {
    return Json.toString(json -> MAPPER.writeTree(json, document));
  }

  /** Writes what {@link #pretty} gives, whole or not at all. */
  public static void write(Path file, JsonNode document) {
    AtomicFiles.writeText(file, out -> Json.write(out, json -> MAPPER.writeTree(json, document)));
  }

  /**
   * Parses a file of any version up to {@code newest}. {@code invalid} makes the error from place
   * and cause.
   *
   * @param snapshots the JSON pointers of the objects that become a {@link PackedSnapshot}
   */
  public static ObjectNode open(
      Path file,
      FileLimit limit,
      int newest,
      Set<String> snapshots,
      BiFunction<Location, String, SchemaException> invalid) {
    return TextStream.open(
        file,
        limit,
        text ->
            open(TextStream.decoded(text.bytes()), file.toString(), newest, snapshots, invalid));
  }

  private static ObjectNode open(
      Reader json,
      String file,
      int newest,
      Set<String> snapshots,
      BiFunction<Location, String, SchemaException> invalid)
      throws IOException {
    JsonNode document;
    try (JsonParser parser = MAPPER.createParser(json)) {
      document = parser.nextToken() == null ? MAPPER.missingNode() : tree(parser, "", snapshots);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "more text follows", parser.currentTokenLocation());
      }
    } catch (JsonProcessingException e) {
      throw RedactedCause.attach(
          e,
          invalid.apply(
              e.getLocation() == null
                  ? Location.of(file)
                  : new Location(file, e.getLocation().getLineNr(), e.getLocation().getColumnNr()),
              e instanceof StreamConstraintsException
                  ? "it nests more than " + DEEPEST + " deep, or has an overlong key or number"
                  : "it is not valid JSON"));
    }
    if (!(document instanceof ObjectNode object) || !object.has("digest")) {
      throw invalid.apply(Location.of(file), "it has no digest");
    }
    int version = object.path("formatVersion").asInt();
    if (version < 1 || version > newest) {
      throw invalid.apply(
          Location.of(file), "its formatVersion is missing, or is newer than " + newest);
    }
    return object;
  }
}
