package dev.driftgate.verification.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes a fuzzer's bytes as the choice of a document and edits to its tree, so that most inputs
 * stay JSON and reach the code behind the parser.
 */
final class JsonEdits {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MOST_EDITS = 6;
  private static final String ODD_VALUES =
      """
      [null, true, false, 0, -1, 1, 2, 3, 4, 0.5, 1e400, 2147483647, 9223372036854775807, "", " ",
       ".", "\\"", "\\"\\"", "*", "(", "a", "a.b", "a.b.c", "a.b.c.d", "\\ud800", [], [null], [""], [[]],
       [{}], {}, {"": null}, {"a": ""}]""";

  /** A place in a tree: a field of an object, or else an item of an array. */
  private record Slot(JsonNode parent, String field, int index) {
    JsonNode get() {
      return parent.isObject() ? parent.get(field) : parent.get(index);
    }

    void set(JsonNode value) {
      if (parent instanceof ObjectNode object) {
        object.set(field, value.deepCopy());
      } else {
        ((ArrayNode) parent).set(index, value.<JsonNode>deepCopy());
      }
    }

    void remove() {
      if (parent instanceof ObjectNode object) {
        object.remove(field);
      } else {
        ((ArrayNode) parent).remove(index);
      }
    }

    void addBeside(Slot other) {
      if (parent instanceof ObjectNode object) {
        object.set(other.field, other.get().deepCopy());
      } else {
        ((ArrayNode) parent).insert(index, other.get().<JsonNode>deepCopy());
      }
    }
  }

  private final List<JsonNode> documents;
  private final List<Slot> donors = new ArrayList<>();
  private final List<JsonNode> odd;

  JsonEdits(List<JsonNode> documents) throws IOException {
    this.documents = documents;
    documents.forEach(document -> slots(document, "", donors));
    odd = Lists.newArrayList(JSON.readTree(ODD_VALUES));
  }

  static JsonEdits of(Path folder) throws IOException {
    List<JsonNode> documents = new ArrayList<>();
    for (Path file : Seeds.filesIn(folder, ".json")) {
      documents.add(JSON.readTree(file.toFile()));
    }
    return new JsonEdits(documents);
  }

  private static List<Slot> slots(JsonNode node, String field, List<Slot> found) {
    node.properties()
        .forEach(
            entry -> {
              found.add(new Slot(node, entry.getKey(), 0));
              slots(entry.getValue(), entry.getKey(), found);
            });
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      found.add(new Slot(node, field, i));
      slots(node.get(i), field, found);
    }
    return found;
  }

  String apply(byte[] input) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(input);
    return apply(pick(in, documents), in);
  }

  String apply(JsonNode original, ByteArrayInputStream in) throws IOException {
    JsonNode document = original.deepCopy();
    for (int i = 0; i < MOST_EDITS && in.available() > 0 && !document.isEmpty(); i++) {
      int edit = in.read() % 16;
      Slot slot = pick(in, slots(document, "", new ArrayList<>()));
      switch (edit) {
        case 0, 1 -> slot.remove();
        case 2, 3, 4 -> slot.set(pick(in, odd));
        case 5 -> slot.set(pick(in, donors).get());
        case 6, 7, 8 -> slot.set(pick(in, namesakes(slot)).get());
        case 9 -> slot.addBeside(slot);
        case 10 -> slot.addBeside(pick(in, donors));
        case 11 -> slot.addBeside(pick(in, namesakes(slot)));
        case 12 -> slot.set(new TextNode(text(in)));
        case 13, 14 -> slot.set(new TextNode(spliced(slot.get().asText(), in)));
        default -> {
          return spliced(document.toString(), in);
        }
      }
    }
    return document.toString();
  }

  /** Values that stand under the same key elsewhere, and so are likely to be accepted. */
  private List<Slot> namesakes(Slot slot) {
    List<Slot> alike =
        donors.stream()
            .filter(it -> it.field.equals(slot.field))
            .filter(it -> it.parent.isObject() == slot.parent.isObject())
            .toList();
    return alike.isEmpty() ? donors : alike;
  }

  private static String spliced(String text, ByteArrayInputStream in) throws IOException {
    int from = number(in, text.length() + 1);
    int to = Math.min(text.length(), from + Math.floorMod(in.read(), 16));
    return text.substring(0, from) + text(in) + text.substring(to);
  }

  static String text(ByteArrayInputStream in) throws IOException {
    return new String(in.readNBytes(Math.floorMod(in.read(), 48)), UTF_8);
  }

  static <T> T pick(ByteArrayInputStream in, List<T> choices) {
    return choices.get(number(in, choices.size()));
  }

  private static int number(ByteArrayInputStream in, int bound) {
    return Math.floorMod(in.read() + (in.read() << 8), bound);
  }
}
