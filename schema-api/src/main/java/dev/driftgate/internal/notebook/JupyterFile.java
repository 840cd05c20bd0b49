package dev.driftgate.internal.notebook;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.driftgate.model.shared.Json;
import dev.driftgate.sql.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an {@code .ipynb} file, with its own lines and columns. Outputs are passed over. */
final class JupyterFile {
  /** A cell of code, and whether its own metadata says that it is SQL. */
  private record Saved(Source code, Optional<Boolean> isSql) {}

  private final Source file;
  private final JsonParser json;
  private final List<Saved> cells = new ArrayList<>();
  private final Map<String, String> widgets = new HashMap<>();

  private JupyterFile(Source file, JsonParser json) {
    this.file = file;
    this.json = json;
  }

  /** Empty if the file is damaged. */
  static Optional<Notebook> read(Source file) {
    try (JsonParser json = Json.parser(file.text())) {
      return new JupyterFile(file, json).notebook();
    } catch (IOException damaged) {
      return Optional.empty();
    }
  }

  private Optional<Notebook> notebook() throws IOException {
    boolean hasCells = false;
    boolean isSql = false;
    json.nextToken();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String field = json.currentName();
      if (json.nextToken() == JsonToken.START_ARRAY && field.equals("cells")) {
        hasCells = true;
        while (json.nextToken() == JsonToken.START_OBJECT) {
          cell();
        }
      } else if (field.equals("metadata")) {
        isSql = metadata().orElse(false);
      }
      json.skipChildren();
    }
    List<Cell> code = new ArrayList<>();
    for (Saved cell : cells) {
      code.add(Cell.of(cell.code(), cell.isSql().orElse(isSql) ? Cell.SQL : Cell.PYTHON));
    }
    return hasCells
        ? Optional.of(new Notebook(Notebook.Format.JUPYTER, code, widgets))
        : Optional.empty();
  }

  private void cell() throws IOException {
    Excerpt code = new Excerpt(file);
    boolean isProse = false;
    Optional<Boolean> isSql = Optional.empty();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String field = json.currentName();
      JsonToken value = json.nextToken();
      if (field.equals("cell_type")) {
        isProse = json.getText().equals("markdown") || json.getText().equals("raw");
      } else if (field.equals("metadata")) {
        isSql = metadata();
      } else if (field.equals("source") && value == JsonToken.START_ARRAY) {
        while (json.nextToken() == JsonToken.VALUE_STRING) {
          addString(code);
        }
      } else if (field.equals("source") && value == JsonToken.VALUE_STRING) {
        addString(code);
      }
      json.skipChildren();
    }
    if (!isProse) {
      cells.add(new Saved(code.build(), isSql));
    }
  }

  /** Adds the current string. An escape is longer in the file, so each one starts a new stretch. */
  private void addString(Excerpt code) throws IOException {
    int at = (int) json.currentTokenLocation().getCharOffset() + 1;
    String value = json.getText();
    int from = 0;
    for (int i = 0; i < value.length(); i++) {
      int escape = at + i - from;
      if (file.text().charAt(escape) == '\\') {
        code.put(value.substring(from, value.startsWith("\r", i) ? i : i + 1), at);
        at = escape + (file.text().charAt(escape + 1) == 'u' ? 6 : 2);
        from = i + 1;
      }
    }
    code.put(value.substring(from), at);
  }

  /**
   * Notes the widgets' defaults, and says whether the language is SQL, if one is given. Each editor
   * has its own place for that.
   */
  private Optional<Boolean> metadata() throws IOException {
    Optional<Boolean> isSql = Optional.empty();
    for (int depth = json.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
      JsonToken token = json.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      String field = token == JsonToken.VALUE_STRING ? String.valueOf(json.currentName()) : "";
      if (field.equals("language") || field.equals("languageId")) {
        isSql = Optional.of(isSql.orElse(false) || json.getText().equalsIgnoreCase(Cell.SQL));
      } else if (field.equals("defaultValue") && depth == 5) {
        JsonStreamContext widget = json.getParsingContext().getParent().getParent();
        if ("widgets".equals(widget.getParent().getCurrentName())) {
          widgets.put(widget.getCurrentName(), json.getText());
        }
      }
    }
    return isSql;
  }
}
