package dev.driftgate.internal.tools.liquibase;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats in which a changelog is written. */
enum ChangelogFormat {
  XML(
      "xml",
      32 << 10,
      "(?s)\\A(?:\\s++|<\\?.*?\\?>|<!--.*?-->)*+(?:<!DOCTYPE.*?)?<(?:\\w++:)?databaseChangeLog[\\s/>]"),
  /** JSON too, which is YAML. */
  YAML(
      "ya?ml|json",
      32 << 10,
      "(?m)(?:^|^\\s?\\{\\s*+|\\A\\s*+\\{?\\s*+)[\"']?databaseChangeLog[\"']?\\s*+:"),
  SQL("sql", 512, "(?i)\\A\\s*+--\\s*+liquibase\\s*+formatted");

  private final Pattern name;
  private final int headBytes;
  private final Pattern mark;

  ChangelogFormat(String extensions, int headBytes, String mark) {
    name = Pattern.compile("(?is).*\\.(?:" + extensions + ")");
    this.headBytes = headBytes;
    this.mark = Pattern.compile(mark);
  }

  /** The format of a file that starts as a changelog does. */
  static Optional<ChangelogFormat> of(Path file) {
    return Stream.of(values())
        .filter(format -> format.name.matcher(String.valueOf(file.getFileName())).matches())
        .filter(format -> format.mark.matcher(head(file, format.headBytes)).find())
        .findFirst();
  }

  /** The start of a file, in which bytes that are not UTF-8 are replaced. */
  static String head(Path file, int bytes) {
    if (!Files.isRegularFile(file)) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Source.of("", new String(in.readNBytes(bytes), UTF_8)).text();
    } catch (IOException e) {
      // A file that matters is opened again, and reported then.
      return "";
    }
  }

  /** The {@code databaseChangeLog} of a file. */
  ChangeNode parse(Path file) {
    Source source = SourceFiles.source(file);
    return switch (this) {
      case XML -> new XmlChangelog(source).parse();
      case YAML -> YamlChangelog.parse(source);
      case SQL -> new SqlChangelog(source).parse();
    };
  }
}
