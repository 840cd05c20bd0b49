package dev.driftgate.shared.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.Json;
import dev.driftgate.model.shared.RedactedCause;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes a file whole or not at all, since it may be the only copy of what it replaces. */
public final class AtomicFiles {
  private AtomicFiles() {}

  /** Writes a file's bytes, and leaves the stream open. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  public static void write(Path file, String text) {
    writeText(file, out -> out.write(text));
  }

  /** Writes a text as it is produced. */
  public static void writeText(Path file, Json.Item<Writer> text) {
    writeBytes(file, out -> encode(text, out));
  }

  /** Writes a text to a stream as UTF-8, and leaves the stream open. */
  public static void encode(Json.Item<Writer> text, OutputStream out) throws IOException {
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8.newEncoder()));
    text.write(writer);
    writer.flush();
  }

  public static void writeBytes(Path file, Content content) {
    try {
      Path real = Files.exists(file) ? file.toRealPath() : file;
      if (Files.exists(real) && !Files.isRegularFile(real)) {
        throw new IOException("not a file");
      }
      Path partial = real.resolveSibling(".driftgate-" + UUID.randomUUID());
      try {
        if (Files.exists(real)) {
          // The new file keeps the old one's permissions.
          Files.copy(real, partial, StandardCopyOption.COPY_ATTRIBUTES);
        }
        try (OutputStream out = Files.newOutputStream(partial)) {
          content.writeTo(out);
        }
        Files.move(
            partial, real, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw RedactedCause.attach(
          e,
          new SchemaException(
              Problem.Code.UNWRITABLE_OUTPUT,
              Location.of(file.toString()),
              "the file cannot be written",
              "name a file in a folder that exists and can be written to"));
    }
  }
}
