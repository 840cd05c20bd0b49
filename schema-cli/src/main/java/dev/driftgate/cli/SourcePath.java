package dev.driftgate.cli;

import java.nio.file.Path;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Turns a SOURCE argument into a path. */
final class SourcePath implements ITypeConverter<Path> {
  @Override
  public Path convert(String argument) {
    // A URL may hold a password, so it is not shown.
    if (argument.regionMatches(true, 0, "jdbc:", 0, 5)) {
      throw new TypeConversionException(
          "a live warehouse cannot be read; give a folder, a .sql file or a snapshot");
    }
    if (argument.isEmpty()) {
      throw new TypeConversionException("the path is empty");
    }
    return Path.of(argument);
  }
}
