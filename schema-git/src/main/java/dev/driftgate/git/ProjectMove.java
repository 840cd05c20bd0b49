package dev.driftgate.git;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.driftgate.shared.io.SourceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.RenameDetector;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilter;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/**
 * Where a project has come from, if the base has none of its files at its path.
 *
 * @param from its folder or file at the base, if Git's rename detection shows that it moved whole
 * @param trace one of the base's files that seems to be the project's now
 */
record ProjectMove(Optional<Path> from, Optional<Path> trace) {

  private static final ProjectMove NONE = new ProjectMove(Optional.empty(), Optional.empty());

  /** {@code project} is a real path. */
  static ProjectMove find(Clone clone, MergeBase base, Path project) {
    try {
      if (project.equals(clone.workTree)
          || filesAt(clone, base, project).stream().anyMatch(ProjectMove::mayHoldSql)) {
        return NONE;
      }
      Map<Path, Path> renames = renamesInto(clone, base, project);
      Set<Path> origins =
          renames.entrySet().stream()
              .flatMap(rename -> origin(rename.getKey(), rename.getValue(), project).stream())
              .collect(toImmutableSet());
      Optional<Path> from = origins.stream().findFirst();
      if (origins.size() == 1
          && renames.keySet().stream().allMatch(file -> file.startsWith(from.orElseThrow()))
          && movedWhole(filesAt(clone, base, from.orElseThrow()), from.orElseThrow(), project)) {
        return new ProjectMove(from, Optional.empty());
      }
      // Git does not see a move that is not committed, or whose files are rewritten.
      Stream<Path> namesakes =
          clone.isOn("sparseCheckout", false)
              ? Stream.empty()
              : filesAt(clone, base, clone.workTree).stream()
                  .filter(file -> mayHoldSql(file) && !Files.exists(file))
                  .filter(file -> hasNamesake(clone.workTree.relativize(file), project));
      return new ProjectMove(
          Optional.empty(),
          Stream.concat(renames.keySet().stream().sorted(), namesakes).findFirst());
    } catch (MissingObjectException e) {
      // A partial clone that lacks these trees says so once the base is read.
      return NONE;
    } catch (IOException e) {
      throw clone.damaged(e);
    }
  }

  private static boolean mayHoldSql(Path file) {
    return SourceFiles.isSql(file)
        || (!SourceFiles.isYaml(file, "driftgate")
            && Stream.of(".py", ".ipynb", ".xml", ".yml", ".yaml", ".json")
                .anyMatch(extension -> SourceFiles.hasExtension(file, extension)));
  }

  /** The base's files at or below a path. */
  private static List<Path> filesAt(Clone clone, MergeBase base, Path path) throws IOException {
    List<Path> files = new ArrayList<>();
    try (TreeWalk walk = new TreeWalk(clone.repository)) {
      walk.addTree(base.commit.getTree());
      walk.setRecursive(true);
      if (!path.equals(clone.workTree)) {
        walk.setFilter(PathFilter.create(clone.nameOf(path)));
      }
      while (walk.next()) {
        files.add(clone.workTree.resolve(Clone.pathOf(walk.getPathString())));
      }
    }
    return files;
  }

  /** The files that commits have moved into the project, by their paths at the base. */
  private static Map<Path, Path> renamesInto(Clone clone, MergeBase base, Path project)
      throws IOException {
    RenameDetector detector = new RenameDetector(clone.repository);
    try (TreeWalk walk = new TreeWalk(clone.repository)) {
      walk.reset(base.commit.getTree(), base.head.getTree());
      walk.setRecursive(true);
      walk.setFilter(TreeFilter.ANY_DIFF);
      for (DiffEntry entry : DiffEntry.scan(walk)) {
        boolean deleted = entry.getChangeType() == DiffEntry.ChangeType.DELETE;
        Path file =
            clone.workTree.resolve(Clone.pathOf(deleted ? entry.getOldPath() : entry.getNewPath()));
        if (mayHoldSql(file) && (deleted || file.startsWith(project))) {
          detector.add(entry);
        }
      }
    }
    Map<Path, Path> renames = new HashMap<>();
    try {
      for (DiffEntry entry : detector.compute()) {
        if (entry.getChangeType() == DiffEntry.ChangeType.RENAME) {
          renames.put(
              clone.workTree.resolve(Clone.pathOf(entry.getOldPath())),
              clone.workTree.resolve(Clone.pathOf(entry.getNewPath())));
        }
      }
    } catch (MissingObjectException e) {
      // A partial clone lacks the old texts, so only the names are left to go by.
      return Map.of();
    }
    return renames;
  }

  /** Where the project was, if this file has kept its place in it. */
  private static Optional<Path> origin(Path was, Path now, Path project) {
    if (now.equals(project)) {
      return Optional.of(was);
    }
    Path below = project.relativize(now);
    return was.endsWith(below)
        ? Stream.iterate(was, Path::getParent).skip(below.getNameCount()).findFirst()
        : Optional.empty();
  }

  /** Whether no file stays behind, and the base needs no manifest of the project's. */
  private static boolean movedWhole(List<Path> files, Path from, Path project) {
    return files.stream().filter(ProjectMove::mayHoldSql).noneMatch(Files::exists)
        && Stream.of("driftgate.yml", "driftgate.yaml")
            .allMatch(
                name -> files.contains(from.resolve(name)) || !Files.exists(project.resolve(name)));
  }

  private static boolean hasNamesake(Path file, Path project) {
    int names = file.getNameCount();
    return IntStream.range(0, names)
        .anyMatch(first -> Files.exists(project.resolve(file.subpath(first, names))));
  }
}
