package dev.driftgate.model.shared;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.InputStream;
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

  /** Reads token by token, by the rules of {@link JsonTrees#LENIENT}. */
  public static JsonParser parser(InputStream in) throws IOException {
    return FACTORY.createParser(in);
  }

  /** As {@link #parser(InputStream)}, with offsets that count the text's characters. */
  public static JsonParser parser(String text) throws IOException {
    return FACTORY.createParser(text.toCharArray());
  }

  public static void write(Writer out, Item<JsonGenerator> document) throws IOException {
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter(separators)
              .withObjectIndenter(indenter)
              .withArrayIndenter(indenter));
      document.write(json);
      json.writeRaw('\n');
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
}
