package dev.driftgate.git;

import com.google.common.base.Joiner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.eclipse.jgit.lib.Constants;

/**
 * Files of patterns in the syntax of {@code .gitignore}, each for a folder and all below it.
 *
 * @param outer the rules that count where these do not decide
 */
record PathRules(Path folder, IgnoreNode patterns, Optional<PathRules> outer) {
  /** The patterns in a file, of which there are none if it is missing. */
  static PathRules in(Path file, Path folder) throws IOException {
    IgnoreNode patterns = new IgnoreNode();
    if (Files.isRegularFile(file)) {
      try (InputStream in = Files.newInputStream(file)) {
        patterns.parse(in);
      }
    }
    return new PathRules(folder, patterns, Optional.empty());
  }

  /** These rules, overridden by a folder's own {@code .gitignore}. */
  PathRules enter(Path inner) throws IOException {
    return new PathRules(
        inner, in(inner.resolve(Constants.DOT_GIT_IGNORE), inner).patterns, Optional.of(this));
  }

  /** Whether the last pattern for this very path selects it; empty if there is none. */
  Optional<Boolean> match(Path path, boolean isFolder) {
    return Optional.ofNullable(
            patterns.checkIgnored(Joiner.on('/').join(folder.relativize(path)), isFolder))
        .or(() -> outer.flatMap(rules -> rules.match(path, isFolder)));
  }

  /** Whether a sparse checkout with these patterns has the file. The nearest match decides. */
  boolean checksOut(Path file) {
    return Stream.iterate(file, path -> !path.equals(folder), Path::getParent)
        .flatMap(path -> match(path, !path.equals(file)).stream())
        .findFirst()
        .orElse(false);
  }
}
