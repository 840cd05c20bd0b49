package dev.driftgate.model;

import dev.driftgate.model.shared.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.io.Writer;

/** Saves a model as versioned JSON, and opens it again. The same model gives the same bytes. */
public final class Snapshots {
  /** The format that {@link #write} produces. Format 1 opens too. */
  public static final int FORMAT_VERSION = 2;

  private Snapshots() {}

  /** Writes the model, and leaves {@code out} open. */
  public static void write(SchemaModel model, Writer out) throws IOException {
    Json.write(out, json -> new SnapshotWriter(json).model(model));
  }

  /** As {@link #write}, in UTF-8 and without white space. */
  @Internal
  public static void writeCompact(SchemaModel model, OutputStream out) throws IOException {
    Json.writeCompact(out, json -> new SnapshotWriter(json).model(model));
  }

  /** The model's snapshot as a string. */
  public static String toJson(SchemaModel model) {
    return Json.toString(json -> new SnapshotWriter(json).model(model));
  }

  /** Whether two models have the same snapshot. What they plainly share is not written. */
  @Internal
  public static boolean areSame(SchemaModel one, SchemaModel other) {
    return Json.toString(json -> new SnapshotWriter(json).difference(one, other))
        .equals(Json.toString(json -> new SnapshotWriter(json).difference(other, one)));
  }

  /**
   * Opens a snapshot.
   *
   * @param file what locations and errors call the source
   * @throws SchemaException if it is damaged, too new or of another platform
   */
  public static SchemaModel read(Platform platform, String json, String file) {
    try {
      return read(platform, new StringReader(json), file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * As {@link #read(Platform, String, String)}, in one pass that holds the text of one object at a
   * time. It leaves {@code json} open.
   */
  public static SchemaModel read(Platform platform, Reader json, String file) throws IOException {
    return new SnapshotReader(platform, file).read(json);
  }

  /**
   * The name of the platform that a snapshot belongs to.
   *
   * @throws SchemaException if the text is not a snapshot that this release can open
   */
  public static String platformOf(String json, String file) {
    try {
      return platformOf(new StringReader(json), file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link #platformOf(String, String)}. It reads no further than it must. */
  @Internal
  public static String platformOf(Reader json, String file) throws IOException {
    return SnapshotReader.platformOf(json, file);
  }
}
