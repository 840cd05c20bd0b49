package dev.driftgate.shared.io;

import com.google.common.base.Ascii;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.shared.DeployedProjects;
import dev.driftgate.shared.records.BaselineLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files that deploys keep beside a snapshot, each with its name as an extension. */
public enum RecordFile {
  JOURNAL,
  HEAD,
  LOCK,
  PENDING,
  PENDING_BASE,
  BASELINE;

  public Path beside(Path snapshot) {
    return snapshot.resolveSibling(
        snapshot.getFileName() + "." + Ascii.toLowerCase(name()).replace('_', '-'));
  }

  /** The snapshot itself, through any links, and all of these. */
  public static List<Path> with(Path snapshot) {
    Path real = SourceFiles.real(snapshot);
    return Stream.concat(Stream.of(snapshot), Stream.of(values()).map(each -> each.beside(real)))
        .toList();
  }

  /**
   * Adds a snapshot's record files to its model's inputs, its baselines, and a gap if an unfinished
   * deploy has run statements that the snapshot lacks.
   */
  public static SchemaModel addTo(SchemaModel model, Path snapshot) {
    if (!Files.isRegularFile(snapshot)) {
      return model;
    }
    Path pending = PENDING.beside(SourceFiles.real(snapshot));
    String lines = Files.isRegularFile(pending) ? SourceFiles.read(pending) : "";
    // Each statement has a line, and so has each rewrite of the snapshot.
    boolean behind = lines.lastIndexOf("\n{\"sql\":") > lines.lastIndexOf("\n{\"shown\":");
    Gap gap =
        Gap.named(
            "unfinished deploy",
            "a deploy has run statements that this snapshot does not show yet; resume it or roll it back, or delete this file if the snapshot was replaced",
            Location.of(pending.toString()));
    return withBaselines(model, snapshot)
        .withUnread(behind ? List.of(gap) : List.of(), List.of())
        .withFiles(with(snapshot));
  }

  /** Adds the baselines beside a snapshot to its model. */
  public static SchemaModel withBaselines(SchemaModel model, Path snapshot) {
    Path file = BASELINE.beside(SourceFiles.real(snapshot));
    Location location = Location.of(file.toString());
    if (Files.notExists(file)) {
      return model.withDeployed(() -> DeployedProjects.NONE);
    }
    try {
      BaselineLog.Reader<RuntimeException> logs =
          TextStream.lines(
              file, FileLimit.SNAPSHOT, lines -> BaselineLog.latestIn(lines.iterator(), location));
      return model.withDeployed(() -> BaselineLog.read(model.platform(), logs, location));
    } catch (SchemaException e) {
      String reason =
          "the last deploy's record cannot be read ("
              + e.problems().get(0).cause()
              + "); restore the file, or delete it";
      return model.withDeployed(() -> DeployedProjects.unreadable(reason, location));
    }
  }
}
