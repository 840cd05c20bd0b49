package dev.driftgate.internal.project;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.driftgate.shared.io.SourceFiles;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the tables that SQL seems to create, where that SQL could not be read. */
final class UnreadTables {
  private static final Pattern CREATE =
      Pattern.compile(
          "(?i)\\bCREATE\\s++(?:\\w++\\s++){0,4}?TABLE\\s++(?:IF\\s++NOT\\s++EXISTS\\s++)?"
              + "(?:(?:\\{\\{[^}]{0,80}+}}|[^\\s.(;])++\\.){0,2}+[\"`]?+([\\w$]++)");

  private UnreadTables() {}

  /** The last part of each name, in upper case. */
  static Set<String> in(Stream<Path> files) {
    return files
        .flatMap(file -> CREATE.matcher(SourceFiles.leniently(file)).results())
        .map(found -> found.group(1).toUpperCase(Locale.ROOT))
        .collect(toImmutableSet());
  }
}
