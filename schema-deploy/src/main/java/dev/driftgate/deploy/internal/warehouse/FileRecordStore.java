package dev.driftgate.deploy.internal.warehouse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Closer;
import dev.driftgate.deploy.DeployRefusedException;
import dev.driftgate.deploy.internal.format.DeployJson;
import dev.driftgate.deploy.internal.records.RecordStore;
import dev.driftgate.model.Location;
import dev.driftgate.shared.io.AtomicFiles;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.RecordFile;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.TextStream;
import dev.driftgate.shared.records.BaselineLog;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Records in files beside a snapshot. The lock is the operating system's, which ends with its
 * process, and so needs no lease.
 */
public final class FileRecordStore implements RecordStore {
  private final SnapshotTarget target;
  private final Path journal;
  private final Path head;
  private final Path baseline;
  private final Closer locks = Closer.create();
  private final List<String> unwritten = new ArrayList<>();

  public FileRecordStore(SnapshotTarget target) {
    this.target = target;
    journal = RecordFile.JOURNAL.beside(target.file());
    baseline = RecordFile.BASELINE.beside(target.file());
    head = RecordFile.HEAD.beside(target.file());
  }

  @Override
  public boolean exist() {
    return Files.exists(journal);
  }

  /**
   * Takes two file locks, because closing any channel of a file releases all of the process's locks
   * on it. The first lock stops this process's other threads from opening the second file. The
   * second keeps other processes out.
   */
  @Override
  public void lock(String holder, Duration lease) throws SQLException {
    try {
      boolean held = false;
      try {
        if (!take(journal) || !take(RecordFile.LOCK.beside(target.file()))) {
          throw new DeployRefusedException(
              DeployRefusedException.Reason.LOCKED,
              "another deploy holds the lock of " + target.file() + "; try again when it ends");
        }
        SnapshotFiles.repairLastLine(journal);
        held = true;
      } finally {
        if (!held) {
          locks.close();
        }
      }
    } catch (IOException e) {
      throw SnapshotFiles.failure(target.file(), e);
    }
  }

  /**
   * Locks a region beyond the file's content, since some systems do not allow reading a locked
   * region.
   */
  private boolean take(Path file) throws IOException {
    FileChannel channel =
        locks.register(FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
    try {
      return channel.tryLock(Long.MAX_VALUE - 1, 1, false) != null;
    } catch (OverlappingFileLockException heldByAnotherThread) {
      return false;
    }
  }

  @Override
  public void unlock() throws SQLException {
    try (locks) {
      target.catchUp();
    } catch (IOException e) {
      throw SnapshotFiles.failure(target.file(), e);
    }
  }

  /** A line that names no log is returned for every log, so that each fails its verification. */
  @Override
  public ListMultimap<String, String> read(Set<String> logs) throws SQLException {
    ListMultimap<String, String> entries = ArrayListMultimap.create();
    if (logs.stream().anyMatch(log -> log.startsWith(BaselineLog.NAME))) {
      return Files.notExists(baseline)
          ? entries
          : TextStream.lines(baseline, FileLimit.SNAPSHOT, lines -> baselines(lines, logs));
    }
    try {
      for (String line : SnapshotFiles.lines(journal)) {
        String log = DeployJson.object(line).map(entry -> entry.path("log").asText()).orElse("");
        if (log.isEmpty()) {
          logs.forEach(each -> entries.put(each, line));
        } else if (logs.contains(log)) {
          entries.put(log, line);
        }
      }
    } catch (IOException e) {
      throw SnapshotFiles.failure(target.file(), e);
    }
    return entries;
  }

  private ListMultimap<String, String> baselines(Stream<String> lines, Set<String> logs) {
    ListMultimap<String, String> wanted = ArrayListMultimap.create();
    lines.forEachOrdered(
        line -> {
          String log = BaselineLog.logOfLine(line, Location.of(baseline.toString()));
          if (logs.contains(log)) {
            wanted.put(log, line);
          }
        });
    return wanted;
  }

  private void writeBaselines(List<String> more, Writer out) throws IOException {
    try (BufferedReader earlier =
        Files.notExists(baseline)
            ? new BufferedReader(Reader.nullReader())
            : Files.newBufferedReader(baseline)) {
      for (String line = earlier.readLine(); line != null; line = earlier.readLine()) {
        out.append(line).append('\n');
      }
    }
    for (String line : more) {
      out.append(line).append('\n');
    }
  }

  @Override
  public void append(String log, int number, String entry) throws SQLException {
    if (log.startsWith(BaselineLog.NAME)) {
      // Comparisons read this file without the lock, so it must never end in half a line. It is
      // replaced once for each baseline, whose entry comes after its content.
      unwritten.add(entry);
      if (log.equals(BaselineLog.NAME)) {
        List<String> lines = List.copyOf(unwritten);
        unwritten.clear();
        AtomicFiles.writeText(baseline, out -> writeBaselines(lines, out));
      }
      return;
    }
    try {
      SnapshotFiles.append(journal, entry);
    } catch (IOException e) {
      throw SnapshotFiles.failure(target.file(), e);
    }
  }

  /** The stored head. A damaged head file yields a head that matches no log. */
  @Override
  public Head head() {
    return Files.exists(head)
        ? DeployJson.object(SourceFiles.read(head))
            .map(found -> new Head(found.path("length").asInt(1), found.path("hash").asText()))
            .orElse(new Head(1, ""))
        : Head.NONE;
  }

  @Override
  public void advance(Head value) {
    AtomicFiles.write(head, DeployJson.line(DeployJson.MAPPER.valueToTree(value)) + "\n");
  }
}
