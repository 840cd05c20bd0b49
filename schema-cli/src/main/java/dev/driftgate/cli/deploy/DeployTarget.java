package dev.driftgate.cli.deploy;

import dev.driftgate.cli.options.SourceArgument;
import dev.driftgate.cli.options.SourceOptions;
import dev.driftgate.deploy.Target;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.shared.io.InputFiles;
import dev.driftgate.shared.io.RecordFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Opens the LIVE argument of the commands that write to a target or read its records. */
final class DeployTarget {
  static final String FORMS = "a snapshot, a jdbc: URL or live:FOLDER";

  private DeployTarget() {}

  static boolean accepts(SourceOptions sources, SourceArgument live) {
    return live.files()
        .map(file -> !Files.isDirectory(file) && sources.dialectOf(file).isPresent())
        .orElse(true);
  }

  /**
   * As {@link #open}, for a command that writes. It refuses to overwrite any of the {@code inputs}.
   */
  static Target openToWrite(SourceOptions sources, SourceArgument live, Iterable<Path> inputs) {
    live.files()
        .map(RecordFile::with)
        .orElse(List.of())
        .forEach(new InputFiles(inputs)::requireApart);
    return open(sources, live);
  }

  /** Opens the target, which the caller closes. */
  static Target open(SourceOptions sources, SourceArgument live) {
    if (!accepts(sources, live)) {
      throw new SchemaException(
          Problem.Code.INVALID_SNAPSHOT,
          Location.of(live.path().orElseThrow().toString()),
          "nothing can be deployed to SQL files",
          "give " + FORMS + "; `snapshot` makes one from files");
    }
    return sources.open(sources.dialect(live), live);
  }
}
