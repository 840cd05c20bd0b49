package dev.driftgate.internal.project;

import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.shared.layout.FileGlob;
import dev.driftgate.shared.yaml.YamlValue;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The files that a manifest's {@code ignore} names. */
final class IgnoredFiles implements Predicate<Path> {
  private final Path root;
  private final List<PathMatcher> globs;

  IgnoredFiles(Path root, List<YamlValue> patterns) {
    this.root = root.toAbsolutePath().normalize();
    globs = patterns.stream().map(pattern -> glob(root, pattern)).toList();
  }

  private static PathMatcher glob(Path root, YamlValue pattern) {
    try {
      return root.getFileSystem().getPathMatcher("glob:" + FileGlob.withoutRepeats(pattern.text()));
    } catch (PatternSyntaxException e) {
      throw RedactedCause.attach(
          e, pattern.error("this is not a file pattern", "write one such as scratch/**"));
    }
  }

  @Override
  public boolean test(Path file) {
    if (globs.isEmpty()) {
      return false;
    }
    Path below = root.relativize(file.toAbsolutePath().normalize());
    return globs.stream().anyMatch(glob -> glob.matches(below));
  }

  /** Whether these globs name every file that another does. If that is in doubt, they do not. */
  boolean covers(String glob) {
    if (glob.contains("?") || glob.contains("[") || glob.contains("{") || glob.contains("\\")) {
      return false;
    }
    // Only a wildcard matches such a name, and only ** matches it at both depths.
    String any = "~".repeat(20);
    try {
      return Stream.of(any, (any + "/").repeat(20) + any)
          .map(deep -> root.getFileSystem().getPath(glob.replace("**", deep).replace("*", any)))
          .allMatch(sample -> globs.stream().anyMatch(each -> each.matches(sample)));
    } catch (InvalidPathException e) {
      return false;
    }
  }
}
