package dev.driftgate.model.shared;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;

/**
 * Streams JSON. It writes one layout, with the same bytes on every system. It loads only Jackson's
 * core, which keeps a command's start short; {@link JsonTrees} sets up the rest.
 */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  private Json() {}

  /** Writes one value. */
  @FunctionalInterface
  public interface Item<T> {
    void write(T value) throws IOException;
  }

  /** Reads token by token, by the rules of {@link JsonTrees#LENIENT}. Offsets count characters. */
  public static JsonParser parser(String text) throws IOException {
    return FACTORY.createParser(text.toCharArray());
  }

  public static void write(Writer out, Item<JsonGenerator> document) throws IOException {

    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      json.setPrettyPrinter(new Layout());
      document.write(json);
      json.writeRaw('\n');
    }
  }

  /** Writes UTF-8 without any white space, for a document that is only kept in memory. */
  public static void writeCompact(OutputStream out, Item<JsonGenerator> document)
      throws IOException {
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      document.write(json);
    }
  }

  public static String toString(Item<JsonGenerator> document) {
    StringWriter out = new StringWriter();
    try {
      write(out, document);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString();
  }

  public static <T> void array(JsonGenerator json, String field, Iterable<T> items, Item<T> item)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (T value : items) {
      item.write(value);
    }
    json.writeEndArray();
  }

  /** Two spaces a level, none before a colon, and none in an empty array. */
  private static final class Layout extends DefaultPrettyPrinter {
    Layout() {
      indentObjectsWith(new DefaultIndenter("  ", "\n"));
      indentArraysWith(new DefaultIndenter("  ", "\n"));
    }

    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator json) throws IOException {
      json.writeRaw(": ");
    }

    @Override
    public void writeEndArray(JsonGenerator json, int values) throws IOException {
      if (values > 0) {
        super.writeEndArray(json, values);
      } else {
        _nesting--;
        json.writeRaw(']');
      }
    }
  }
}
