package dev.driftgate.history;

import com.google.common.util.concurrent.Striped;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.model.Location;
import dev.driftgate.model.Platform;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.io.AtomicFiles;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.TextStream;
import dev.driftgate.upstream.Upstream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Snapshots in files that are named after the time when they were taken. There is no index. An
 * empty file beside a snapshot marks a pending notification for one listener.
 */
record SnapshotFolder(Path path) {
  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z.json'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Pattern NAME_SHAPE = Pattern.compile("\\d{8}T\\d{6}\\.\\d{3}Z\\.json");

  /**
   * Keeps this process's threads apart. A file lock belongs to the whole process, and closing any
   * channel to the file releases it.
   */
  private static final Striped<Lock> THREADS = Striped.lazyWeakLock(1024);

  /** Creates the folder if needed, and runs the work under its lock. */
  <T> T exclusively(Supplier<T> work) {
    try {
      if (!Files.isDirectory(path)) {
        Files.createDirectories(path);
      }
      Path file = path.toRealPath().resolve(".lock");
      Lock thread = THREADS.get(file);
      thread.lock();
      try (FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        channel.lock();
        return work.get();
      } finally {
        thread.unlock();
      }
    } catch (IOException e) {
      throw RedactedCause.attach(e, unusable());
    }
  }

  void markPending(int listener, Instant time) {
    AtomicFiles.write(path.resolve(NAME.format(time) + pendingSuffix(listener)), "");
  }

  /** The snapshots with a pending notification for a listener. Some may have been deleted since. */
  NavigableSet<Instant> pending(int listener) {
    return times(pendingSuffix(listener));
  }

  void markNotified(int listener, Instant time) {
    try {
      Files.deleteIfExists(path.resolve(NAME.format(time) + pendingSuffix(listener)));
    } catch (IOException e) {
      throw RedactedCause.attach(e, unusable());
    }
  }

  private static String pendingSuffix(int listener) {
    return ".untold-" + (listener + 1);
  }

  NavigableSet<Instant> times() {
    return times("");
  }

  private NavigableSet<Instant> times(String suffix) {
    if (Files.notExists(path)) {
      return new TreeSet<>();
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.endsWith(suffix))
          .map(name -> name.substring(0, name.length() - suffix.length()))
          .filter(NAME_SHAPE.asMatchPredicate())
          .map(name -> NAME.parse(name, Instant::from))
          .collect(Collectors.toCollection(TreeSet::new));
    } catch (IOException | DateTimeParseException e) {
      throw RedactedCause.attach(e, unusable());
    }
  }

  Optional<Instant> latestAt(Instant time) {
    return Optional.ofNullable(times().floor(time));
  }

  SchemaModel read(Instant time) {
    Path file = path.resolve(NAME.format(time));
    return TextStream.open(
        file,
        FileLimit.SNAPSHOT,
        json -> {
          String name = Snapshots.platformOf(TextStream.decoded(json.peek()), file.toString());
          Platform platform =
              name.equals(Upstream.PLATFORM.name())
                  ? Upstream.PLATFORM
                  : Dialect.named(name).or(() -> Schemas.dialectOf(file)).orElseThrow();
          return Snapshots.read(platform, TextStream.decoded(json.bytes()), file.toString());
        });
  }

  void write(Instant time, SchemaModel model) {
    AtomicFiles.writeText(path.resolve(NAME.format(time)), out -> Snapshots.write(model, out));
  }

  SchemaException startsAfter(Instant time) {
    NavigableSet<Instant> times = times();
    return new SchemaException(
        Problem.Code.MISSING_OBJECT,
        Location.of(path.toString()),
        times.isEmpty()
            ? "there is no snapshot here"
            : "the history starts at " + times.first() + ", after " + time,
        times.isEmpty() ? "check the path, or record one" : "give a later time");
  }

  private SchemaException unusable() {
    return new SchemaException(
        Problem.Code.UNREADABLE_SOURCE,
        Location.of(path.toString()),
        "this cannot be used as a history's folder",
        "check the path, its permissions and the names of its snapshots");
  }
}
