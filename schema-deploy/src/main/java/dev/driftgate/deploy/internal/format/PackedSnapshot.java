package dev.driftgate.deploy.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.shared.Json;
import dev.driftgate.shared.io.AtomicFiles;
import dev.driftgate.shared.io.TextStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A snapshot inside a plan. A project's first plan holds all of its objects twice, so they are kept
 * as compact JSON, which takes a fraction of a tree's memory. In the plan's tree it is one embedded
 * value. Immutable.
 */
public final class PackedSnapshot extends JsonSerializable.Base implements SortedJson.Part {
  /** An empty object, which stands where a plan needs no snapshot. */
  public static final PackedSnapshot NONE = new PackedSnapshot("{}".getBytes(UTF_8));

  private final byte[] json;

  private PackedSnapshot(byte[] json) {
    this.json = json;
  }

  public static PackedSnapshot of(SchemaModel model) {
    try {
      return packed(out -> Snapshots.writeCompact(model, out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes the object at whose start the parser stands. */
  static PackedSnapshot read(JsonParser parser) throws IOException {
    return packed(out -> Json.writeCompact(out, json -> json.copyCurrentStructure(parser)));
  }

  private static PackedSnapshot packed(AtomicFiles.Content content) throws IOException {
    try (ByteArrayBuilder out = new ByteArrayBuilder()) {
      content.writeTo(out);
      return new PackedSnapshot(out.toByteArray());
    }
  }

  /** Opens the snapshot. {@code file} is what locations and errors call it. */
  public SchemaModel model(Platform platform, String file) {
    try {
      return Snapshots.read(platform, TextStream.decoded(new ByteArrayInputStream(json)), file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes it with its keys sorted, from the tree of one item of a list at a time. */
  @Override
  public void writeSorted(SortedJson out) throws IOException {
    ObjectNode fields = DeployJson.MAPPER.createObjectNode();
    try (JsonParser parser = parserAt(0)) {
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String field = parser.currentName();
        if (parser.nextToken() == JsonToken.START_ARRAY) {
          int start = (int) parser.currentTokenLocation().getByteOffset();
          fields.putPOJO(field, (SortedJson.Part) sorted -> writeList(start, sorted));
          parser.skipChildren();
        } else {
          fields.set(field, DeployJson.tree(parser));
        }
      }
    }
    out.write(fields);
  }

  private void writeList(int start, SortedJson out) throws IOException {
    try (JsonParser parser = parserAt(start)) {
      out.writeList(parser);
    }
  }

  private JsonParser parserAt(int offset) throws IOException {
    JsonParser parser = DeployJson.MAPPER.createParser(json, offset, json.length - offset);
    parser.disable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).nextToken();
    return parser;
  }

  @Override
  public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
    if (out instanceof TokenBuffer tree) {
      tree.writeEmbeddedObject(this);
      return;
    }
    try (JsonParser parser = parserAt(0)) {
      out.copyCurrentStructure(parser);
    }
  }

  @Override
  public void serializeWithType(JsonGenerator out, SerializerProvider provider, TypeSerializer type)
      throws IOException {
    serialize(out, provider);
  }
}
