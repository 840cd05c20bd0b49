package dev.driftgate.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A snapshot's format version and dialect, which may come before or after its other keys. */
final class SnapshotHeader {
  private final Location file;
  private int version;
  private @Nullable String dialect;

  /** Moves the parser to the start of the snapshot's object. */
  SnapshotHeader(JsonParser parser, String file) throws IOException {
    this.file = Location.of(file);
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw noSnapshot();
    }
  }

  boolean isComplete() {
    return version != 0 && dialect != null;
  }

  /** Notes the value at which the parser stands if it is the header's, and skips it. */
  void take(String field, JsonParser parser) throws IOException {
    if (field.equals("formatVersion") && parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      version = parser.getIntValue();
    } else if (field.equals("dialect") && parser.hasToken(JsonToken.VALUE_STRING)) {
      dialect = parser.getText();
    }
    parser.skipChildren();
  }

  /**
   * The dialect's name. The parser is moved on from wherever it stands until the header is known.
   *
   * @throws SchemaException if the text is not a snapshot that this release can open
   */
  String dialect(JsonParser parser) throws IOException {
    while (!isComplete() && !parser.getParsingContext().inRoot() && parser.nextToken() != null) {
      if (parser.hasToken(JsonToken.FIELD_NAME)
          && parser.getParsingContext().getParent().inRoot()) {
        String field = parser.currentName();
        parser.nextToken();
        take(field, parser);
      }
    }
    if (version < 1 || dialect == null) {
      throw noSnapshot();
    }
    if (version > Snapshots.FORMAT_VERSION) {
      throw new SchemaException(
          Problem.Code.INVALID_SNAPSHOT,
          file,
          "snapshot format " + version + " is newer than this release can open",
          "upgrade Driftgate");
    }
    return dialect;
  }

  private SchemaException noSnapshot() {
    return SnapshotReader.invalid(
        file, "this is not a snapshot: it needs a formatVersion and a dialect");
  }
}
