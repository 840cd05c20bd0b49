package dev.driftgate.internal.init;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.driftgate.Dialect;
import dev.driftgate.internal.tools.ProjectTools;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.shared.io.SourceFiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Tells which platform a folder's SQL is written for. */
public final class DialectGuess {
  private static final Pattern CODE = Pattern.compile("(?i)\\.(?:sql|jinja|py|ipynb)$");
  private static final Pattern CODE_OR_PROSE =
      Pattern.compile("(?i)\\.(?:sql|jinja|py|ipynb|md|ya?ml|toml|conf|properties|xml)$");

  private DialectGuess() {}

  /**
   * The dialect that a tool's settings imply, else the one whose words the most files use, else the
   * one that the most files name.
   *
   * @throws SchemaException if nothing tells them apart
   */
  public static Dialect of(Path folder) {
    List<Path> files = SourceFiles.files(folder, file -> true);
    List<Dialect> left = Dialect.available();
    left = best(left, dialect -> hasOwnTool(dialect, SourceFiles.filesAt(folder)) ? 1 : 0);
    left = best(left, dialect -> filesWith(dialect.distinctiveWords(), CODE, folder, files));
    left = best(left, dialect -> hasOwnTool(dialect, files) ? 1 : 0);
    left = best(left, dialect -> filesWith(List.of(dialect.name()), CODE_OR_PROSE, folder, files));
    if (left.size() != 1) {
      throw new SchemaException(
          Problem.Code.DIALECT_MISMATCH,
          Location.of(folder.toString()),
          "nothing here shows which platform the SQL is for",
          "pass --dialect with one of: " + String.join(", ", Lists.transform(left, Dialect::name)));
    }
    return left.get(0);
  }

  private static List<Dialect> best(List<Dialect> dialects, Function<Dialect, Integer> score) {
    if (dialects.size() < 2) {
      return dialects;
    }
    ImmutableListMultimap<Integer, Dialect> scored = Multimaps.index(dialects, score::apply);
    return scored.get(Collections.max(scored.keySet()));
  }

  private static boolean hasOwnTool(Dialect dialect, List<Path> files) {
    return ProjectTools.onlyFor(dialect).stream()
        .anyMatch(tool -> files.stream().anyMatch(tool::isSettings));
  }

  private static int filesWith(List<String> words, Pattern names, Path folder, List<Path> files) {
    Pattern any =
        Pattern.compile(
            words.stream().map(Pattern::quote).collect(joining("|", "\\b(?:", ")")),
            Pattern.CASE_INSENSITIVE);
    return words.isEmpty()
        ? 0
        : (int)
            files.stream()
                .filter(file -> names.matcher(file.toString()).find())
                .map(file -> folder.relativize(file) + "\n" + SourceFiles.leniently(file))
                .filter(text -> any.matcher(text).find())
                .count();
  }
}
