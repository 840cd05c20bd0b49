package dev.driftgate.internal.project;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import dev.driftgate.internal.unread.UnreadFiles;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Skipped;
import dev.driftgate.shared.layout.SqlUnit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reports the files of a folder that are neither read nor ignored, as gaps or as skipped. Not
 * thread-safe.
 */
final class OtherFiles {
  private static final Pattern INCLUDE =
      Pattern.compile(
          "\\{#(?s:.*?)(?:#}|\\z)|\\{%[-+]?\\s*+(?:include|import|from)\\s++[\"']([^\"'\\n]++)");

  private final UnreadFiles unread;
  private final Supplier<Set<Path>> includable;
  private final List<Gap> gaps = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();
  private final List<Path> listed = new ArrayList<>();

  OtherFiles(Platform platform, List<SqlUnit> read, Renderer renderer) {
    unread = new UnreadFiles(platform);
    includable =
        Suppliers.memoize(
            () ->
                read.stream()
                    .filter(unit -> renderer.written(unit).text().contains("{%"))
                    .flatMap(
                        unit ->
                            INCLUDE
                                .matcher(renderer.written(unit).text())
                                .results()
                                .flatMap(tag -> Stream.ofNullable(tag.group(1)))
                                .flatMap(
                                    name ->
                                        renderer
                                            .findInclude(unit.settings().templating(), name)
                                            .stream()))
                    .map(Path::normalize)
                    .collect(toImmutableSet()));
  }

  /** Adds a file as a gap if it is one. {@code name} is its path in the project, with slashes. */
  void add(Path file, String name) {
    // A file that only another target includes is read for that target.
    Optional<Gap> gap =
        unread.gap(file, name).filter(any -> !includable.get().contains(file.normalize()));
    if (gap.isPresent()) {
      gaps.add(gap.get());
      listed.add(file);
    } else if (UnreadFiles.isSqlOrItsCopy(name)) {
      skip(file, "a SQL file that is not read");
    } else if (UnreadFiles.isProgram(name)) {
      listed.add(file);
    }
  }

  /** Lists a file that the project's own tool does not run either. */
  void skip(Path file, String sort) {
    skipped.add(new Skipped(sort, Location.of(file.toString())));
    listed.add(file);
  }

  SchemaModel addTo(SchemaModel model) {
    return model.withUnread(gaps, skipped).withFiles(listed);
  }
}
