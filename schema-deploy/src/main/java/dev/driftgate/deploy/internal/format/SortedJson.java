package dev.driftgate.deploy.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.util.Map;

/** Writes the form of a document that is hashed: without white space, and with its keys sorted. */
final class SortedJson {
  private final JsonGenerator out;
  private final SerializerProvider provider = DeployJson.MAPPER.getSerializerProviderInstance();

  /** An embedded value that is too large to be a tree, and writes itself. */
  interface Part {
    void writeSorted(SortedJson out) throws IOException;
  }

  SortedJson(JsonGenerator out) {
    this.out = out;
  }

  void write(JsonNode node) throws IOException {
    if (node.isArray()) {
      out.writeStartArray();
      for (JsonNode item : node) {
        write(item);
      }
      out.writeEndArray();
    } else if (node.isObject()) {
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> field :
          ImmutableList.sortedCopyOf(Map.Entry.comparingByKey(), node.properties())) {
        out.writeFieldName(field.getKey());
        write(field.getValue());
      }
      out.writeEndObject();
    } else if (node instanceof POJONode embedded && embedded.getPojo() instanceof Part part) {
      part.writeSorted(this);
    } else {
      node.serialize(out, provider);
    }
  }

  /** Writes the list at whose start the parser stands. */
  void writeList(JsonParser parser) throws IOException {
    out.writeStartArray();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      write(DeployJson.tree(parser));
    }
    out.writeEndArray();
  }
}
