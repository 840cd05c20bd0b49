package dev.driftgate.shared.io;

import com.google.common.base.Utf8;
import dev.driftgate.model.SchemaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The small SQL files of one read, kept in memory so that each is opened only once. Any other file
 * is opened when it is asked for. Thread-safe.
 */
public final class FileTexts implements AutoCloseable {
  private static final int LARGEST_KEPT = 1 << 20;
  private static final long MOST_KEPT = 1L << 27;

  private final Workers workers;
  private final Function<Path, Optional<String>> guesses;
  private final Set<Path> small = ConcurrentHashMap.newKeySet();
  private volatile Map<Path, String> kept = new ConcurrentHashMap<>();
  private final AtomicLong room;

  /**
   * {@code guesses} gives the text that a file probably has. A right one is kept in place of a
   * copy, and saves opening a file of a {@link PastRevision}.
   */
  public FileTexts(Workers workers, Function<Path, Optional<String>> guesses) {
    this(workers, guesses, MOST_KEPT);
  }

  private FileTexts(Workers workers, Function<Path, Optional<String>> guesses, long room) {
    this.workers = workers;
    this.guesses = guesses;
    this.room = new AtomicLong(room);
  }

  /** Keeps nothing, for a caller whose files may change between its reads. */
  public static FileTexts none() {
    return new FileTexts(Workers.NONE, file -> Optional.empty(), 0);
  }

  /** As {@link SourceFiles#files}, and notes which files are worth keeping. */
  public List<Path> list(Path folder, Predicate<Path> wanted) {
    return SourceFiles.files(folder, wanted, this::measure);
  }

  private long measure(Path file, BasicFileAttributes attributes) {
    Optional<String> same =
        PastRevision.of(file)
            .flatMap(past -> guesses.apply(file).filter(text -> past.holds(file, text)));
    if (same.isPresent()) {
      kept.put(file, same.get());
      return Utf8.encodedLength(same.get());
    }
    long size = attributes.size();
    if (attributes.isRegularFile()
        && !kept.containsKey(file)
        && size <= LARGEST_KEPT
        && room.addAndGet(-size) > 0) {
      small.add(file);
    }
    return size;
  }

  /** Reads those of the listed files that are worth keeping. */
  public void load(List<Path> files) {
    // A worker must not wait for a guess.
    workers.map(
        "files opened",
        files.stream()
            .filter(small::contains)
            .map(file -> Map.entry(file, guesses.apply(file)))
            .toList(),
        file -> keep(file.getKey(), file.getValue()));
    small.clear();
  }

  private boolean keep(Path file, Optional<String> guess) {
    try {
      String text = Files.readString(file);
      kept.put(file, guess.filter(text::equals).orElse(text));
      return true;
    } catch (IOException | SchemaException e) {
      // A file that matters is opened again, and reported then.
      return false;
    }
  }

  /** The file's exact text, if it is in memory. */
  public Optional<String> find(Path file) {
    return Optional.ofNullable(kept.get(file));
  }

  /** The texts that are in memory, as a view that outlives {@link #close}. */
  public Map<Path, String> all() {
    return Collections.unmodifiableMap(kept);
  }

  /** Frees the texts. */
  @Override
  public void close() {
    room.set(0);
    kept = new ConcurrentHashMap<>();
  }
}
