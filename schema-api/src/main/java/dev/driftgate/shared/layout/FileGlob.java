package dev.driftgate.shared.layout;

import com.google.common.base.CharMatcher;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.RedactedCause;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Objects;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * A path in a settings file, which may hold wildcards. It names each file that it matches, and all
 * that is in a folder that it matches.
 *
 * @param start the path up to its first wildcard
 * @param rest matches the paths below {@code start}
 */
public record FileGlob(Path start, PathMatcher rest) {
  private static final CharMatcher WILDCARDS = CharMatcher.anyOf("*?[{");
  private static final int LONGEST = 4096;

  /** Reads a pattern that is relative to {@code folder}, and is written at {@code location}. */
  public static FileGlob of(Path folder, String pattern, Location location) {
    String path = CharMatcher.is('/').trimTrailingFrom(pattern);
    if (path.length() > LONGEST) {
      throw new SchemaException(
          Problem.Code.LIMIT_EXCEEDED,
          location,
          "this file pattern has more than " + LONGEST + " characters",
          "shorten it");
    }
    int wildcard = WILDCARDS.indexIn(path);
    int cut = path.lastIndexOf('/', wildcard) + 1;
    try {
      return wildcard < 0
          ? new FileGlob(folder.resolve(path), any -> true)
          : new FileGlob(
              folder.resolve(path.substring(0, cut)),
              folder
                  .getFileSystem()
                  .getPathMatcher(
                      "glob:" + withoutRepeats(path.substring(cut)).replace("**/", "{**/,}")));
    } catch (PatternSyntaxException | InvalidPathException e) {
      throw RedactedCause.attach(
          e,
          new SchemaException(
              Problem.Code.INVALID_MANIFEST,
              location,
              "this is not a file pattern",
              "write one such as src/**"));
    }
  }

  /** The same glob without wildcards that add nothing, each of which would multiply the work. */
  public static String withoutRepeats(String glob) {
    return glob.replaceAll("(?<!\\\\)\\*{3,}", "**").replaceAll("(?:\\*\\*/){2,}+", "**/**/");
  }

  public boolean matches(Path file) {
    Path base = start.toAbsolutePath().normalize();
    Path whole = file.toAbsolutePath().normalize();
    return whole.startsWith(base)
        && Stream.iterate(base.relativize(whole), Objects::nonNull, Path::getParent)
            .anyMatch(rest::matches);
  }

  /** The listed files that it names, sorted. */
  public List<Path> in(Layout layout) {
    return Stream.concat(layout.find(start).stream(), layout.filesIn(start).stream())
        .filter(this::matches)
        .toList();
  }
}
