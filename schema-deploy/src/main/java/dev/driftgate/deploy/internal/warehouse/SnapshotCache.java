package dev.driftgate.deploy.internal.warehouse;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteStreams;
import dev.driftgate.Dialect;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.shared.Json;
import dev.driftgate.shared.io.AtomicFiles;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.TextStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Reads and writes snapshot files, and does not read one again until its identity, size or time
 * changes. An edit within one tick of the file system's clock can go unseen, so an instance serves
 * one call only. Thread-safe.
 */
final class SnapshotCache {
  private final Dialect dialect;
  private final Map<List<Object>, String> hashes = new ConcurrentHashMap<>();
  private final Map<String, SchemaModel> models = new ConcurrentHashMap<>();

  /** A file's model, and the SHA-256 of its text. */
  record Content(SchemaModel model, String hash) {}

  SnapshotCache(Dialect dialect) {
    this.dialect = dialect;
  }

  private static List<Object> stamp(Path file) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(file, now.fileKey(), now.size(), now.lastModifiedTime());
    } catch (IOException e) {
      throw SourceFiles.unreadable(file.toString(), e);
    }
  }

  /** The hash of a file whose model may not be needed. */
  String hash(Path file) {
    return hashes.computeIfAbsent(
        stamp(file),
        any ->
            TextStream.open(
                file,
                FileLimit.SNAPSHOT,
                text -> {
                  HashingInputStream in = new HashingInputStream(Hashing.sha256(), text.bytes());
                  ByteStreams.exhaust(in);
                  return in.hash().toString();
                }));
  }

  Content read(Path file) {
    List<Object> stamp = stamp(file);
    String hash = hashes.get(stamp);
    SchemaModel known = hash == null ? null : models.get(hash);
    if (hash != null && known != null) {
      return new Content(known, hash);
    }
    Content content =
        TextStream.open(
            file,
            FileLimit.SNAPSHOT,
            text -> {
              HashingInputStream in = new HashingInputStream(Hashing.sha256(), text.bytes());
              SchemaModel model = Snapshots.read(dialect, TextStream.decoded(in), file.toString());
              return new Content(model, in.hash().toString());
            });
    keep(stamp, content);
    return content;
  }

  /**
   * Replaces a file, and gives its new hash.
   *
   * @param announce gets that hash just before the file is replaced
   */
  String write(Path file, SchemaModel model, Json.Item<String> announce) {
    AtomicReference<String> written = new AtomicReference<>("");
    AtomicFiles.writeBytes(
        file,
        out -> {
          HashingOutputStream hashing = new HashingOutputStream(Hashing.sha256(), out);
          AtomicFiles.encode(text -> Snapshots.write(model, text), hashing);
          String hash = hashing.hash().toString();
          announce.write(hash);
          written.set(hash);
        });
    String hash = requireNonNull(written.get());
    keep(stamp(file), new Content(model, hash));
    return hash;
  }

  private void keep(List<Object> stamp, Content content) {
    hashes.put(stamp, content.hash);
    models.put(content.hash, content.model);
  }
}
