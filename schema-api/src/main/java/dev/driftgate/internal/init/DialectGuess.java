package dev.driftgate.internal.init;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.internal.tools.ProjectTools;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.shared.io.SourceFiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Tells which platform a folder's SQL is written for. */
public final class DialectGuess {
  private DialectGuess() {}

  /**
   * The dialect that a tool's settings imply, else the one that reads the most, else the one that
   * the files name most often.
   *
   * @throws SchemaException if nothing tells them apart
   */
  public static Dialect of(Path folder, ReadOptions options) {
    List<Path> files = SourceFiles.files(folder, file -> true);
    List<Dialect> left = Dialect.available();
    left = best(left, dialect -> hasOwnTool(dialect, SourceFiles.filesAt(folder)) ? 1 : 0);
    left = best(left, dialect -> fit(dialect, folder, options));
    left = best(left, dialect -> hasOwnTool(dialect, files) ? 1 : 0);
    left = best(left, dialect -> mentions(dialect, folder, files));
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

  /** The objects that are read in full, less the statements that are not. */
  private static int fit(Dialect dialect, Path folder, ReadOptions options) {
    try {
      SchemaModel model = new ManifestSearch(dialect, folder, options).withStandIns().model();
      return (int) model.objects().stream().filter(each -> each.unknownClauses().isEmpty()).count()
          - model.gaps().size();
    } catch (SchemaException e) {
      return Integer.MIN_VALUE;
    }
  }

  private static int mentions(Dialect dialect, Path folder, List<Path> files) {
    Pattern name = Pattern.compile(Pattern.quote(dialect.name()), Pattern.CASE_INSENSITIVE);
    return (int)
        files.stream()
            .filter(
                file ->
                    Pattern.matches(
                        "(?is).*\\.(?:sql|md|ya?ml|toml|conf|properties|xml|py|ipynb)",
                        file.toString()))
            .filter(
                file -> name.matcher(folder.relativize(file) + SourceFiles.leniently(file)).find())
            .count();
  }
}
