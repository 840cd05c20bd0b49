package dev.driftgate.cli.options;

import dev.driftgate.live.Endpoint;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * A SOURCE argument: files, a {@code jdbc:} URL, {@code live:FOLDER} for the warehouse that a
 * project's manifest connects to, or {@code git:REF} for a project's Git base.
 *
 * @param path the files, or that project
 * @param url may hold a secret
 * @param ref the REF of a Git base, which has a path once {@link SourceOptions#withBase} opens it
 */
public record SourceArgument(
    Optional<Path> path, Optional<Endpoint> url, boolean isLive, Optional<String> ref) {
  public static final String FORMS =
      "a folder, a .sql file, a snapshot, a jdbc: URL or live:FOLDER";

  public static final String FORMS_WITH_GIT =
      "a folder, a .sql file, a snapshot, git:REF, a jdbc: URL or live:FOLDER";
  static final String GIT = "git:";
  private static final String JDBC = "jdbc:";
  private static final String LIVE = "live:";

  public static SourceArgument files(Path path) {
    return new SourceArgument(Optional.of(path), Optional.empty(), false, Optional.empty());
  }

  public static SourceArgument warehouseOf(Path project) {
    return new SourceArgument(Optional.of(project), Optional.empty(), true, Optional.empty());
  }

  public static boolean isUrl(String argument) {
    return argument.regionMatches(true, 0, JDBC, 0, JDBC.length());
  }

  /** The path; empty if the argument names a warehouse. */
  public Optional<Path> files() {
    return path.filter(found -> !isLive);
  }

  /** Reads an argument that may also be {@code git:REF}. */
  public static final class GitConverter implements ITypeConverter<SourceArgument> {
    @Override
    public SourceArgument convert(String argument) {
      if (!argument.startsWith(GIT) || argument.contains("://")) {
        return new Converter().convert(argument);
      }
      String ref = argument.substring(GIT.length());
      if (ref.isBlank()) {
        throw new TypeConversionException("git: needs a branch, a tag or a commit, as in git:main");
      }
      return new SourceArgument(Optional.empty(), Optional.empty(), false, Optional.of(ref));
    }
  }

  /** Reads the argument. */
  public static final class Converter implements ITypeConverter<SourceArgument> {
    @Override
    public SourceArgument convert(String argument) {
      if (isUrl(argument)) {
        return new SourceArgument(
            Optional.empty(), Optional.of(Endpoint.of(argument)), true, Optional.empty());
      }
      return argument.startsWith(LIVE)
          ? warehouseOf(new SourcePath().convert(argument.substring(LIVE.length())))
          : files(new SourcePath().convert(argument));
    }
  }
}
