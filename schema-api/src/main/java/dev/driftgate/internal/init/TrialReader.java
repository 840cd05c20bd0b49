package dev.driftgate.internal.init;

import static com.google.common.collect.ImmutableMultiset.toImmutableMultiset;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Multiset;
import dev.driftgate.ReadOptions;
import dev.driftgate.internal.project.Detour;
import dev.driftgate.internal.project.Reading;
import dev.driftgate.internal.project.SourceLoader;
import dev.driftgate.model.Location;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a folder under a manifest that is not yet written. */
record TrialReader(Path folder, ReadOptions options) {
  Reading read(DraftSettings draft) {
    return read(draft, Set.of());
  }

  Reading read(DraftSettings draft, Set<Path> leftOut) {
    return new SourceLoader(draft.dialect, options)
        .leniently(
            folder,
            new Detour(
                Optional.of(Source.of(folder.resolve("driftgate.yml").toString(), draft.text())),
                leftOut));
  }

  /** How many objects each file defines, by its path. */
  Multiset<String> declaring(Reading reading) {
    return reading.model().objects().stream()
        .filter(object -> !object.isPartial())
        .map(object -> pathOf(object.location()))
        .collect(toImmutableMultiset());
  }

  /** The paths of the migrations. */
  Set<String> migrations(Reading reading) {
    return reading.project().layout().sequences().stream()
        .flatMap(List::stream)
        .map(each -> relative(each.sql().file()))
        .collect(toImmutableSet());
  }

  /** The path below the folder of the file that a location is in. */
  String pathOf(Location location) {
    return relative(folder.getFileSystem().getPath(location.file()));
  }

  String relative(Path file) {
    return SourceFiles.relative(folder, file);
  }

  /** The path of the folder that holds a file; empty at the top. */
  static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }
}
