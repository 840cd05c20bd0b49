package dev.driftgate.internal.tools.support;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.driftgate.shared.layout.Layout;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Resolves the paths in a tool's settings, which depend on the folder that it is started in. */
public final class ToolPaths {
  private ToolPaths() {}

  /** A folder of the project and those around it, from the inside out to the root. */
  public static List<Path> outwards(Layout layout, Path folder) {
    List<Path> folders = new ArrayList<>(List.of(layout.root()));
    Path inner = layout.root();
    for (String name : Splitter.on('/').omitEmptyStrings().split(layout.relative(folder))) {
      inner = inner.resolve(name);
      folders.add(inner);
    }
    return Lists.reverse(folders);
  }

  /** The path that a name has in a folder; empty if it cannot be a path. */
  public static Optional<Path> resolve(Path folder, String name) {
    try {
      return Optional.of(folder.resolve(name.replace('\\', '/')).normalize());
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  /** The places in the project that a name has in each of these folders. */
  public static Stream<Path> candidates(Layout layout, List<Path> folders, String name) {
    return folders.stream()
        .flatMap(folder -> resolve(folder, name).stream())
        .filter(path -> isInside(layout, path));
  }

  public static boolean isInside(Layout layout, Path path) {
    return contains(layout.root(), path);
  }

  /** Whether the path is the folder, or lies in it. */
  public static boolean contains(Path folder, Path path) {
    return path.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize());
  }
}
