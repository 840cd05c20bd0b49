package dev.driftgate.cli.options;

import java.nio.file.Path;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an argument that can only be a path. */
public final class SourcePath implements ITypeConverter<Path> {
  @Override
  public Path convert(String argument) {
    // A URL may hold a password, so it is not shown.
    if (SourceArgument.isUrl(argument)) {
      throw new TypeConversionException("this must be a path, not a warehouse");
    }
    if (argument.contains("://")) {
      throw new TypeConversionException("this must be a path, or a URL that starts with jdbc:");
    }
    if (argument.startsWith(SourceArgument.GIT)) {
      throw new TypeConversionException(
          "git:REF is the project's past files, to review against as in `compare PROJECT git:main`; nothing is planned, deployed or written there, so give another source");
    }
    if (argument.isEmpty()) {
      throw new TypeConversionException("the path is empty");
    }
    return Path.of(argument);
  }
}
