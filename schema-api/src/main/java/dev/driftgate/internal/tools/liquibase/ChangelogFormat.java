package dev.driftgate.internal.tools.liquibase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.driftgate.shared.io.FileTexts;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The formats in which a changelog is written. */
enum ChangelogFormat {
  XML(
      List.of(".xml"),
      32 << 10,
      "(?s)\\A(?:\\s++|<\\?.*?\\?>|<!--.*?-->)*+(?:<!DOCTYPE.*?)?<(?:\\w++:)?databaseChangeLog[\\s/>]"),
  /** JSON too, which is YAML. */
  YAML(
      List.of(".yml", ".yaml", ".json"),
      32 << 10,
      "(?m)(?:^|^\\s?\\{\\s*+|\\A\\s*+\\{?\\s*+)[\"']?databaseChangeLog[\"']?\\s*+:"),
  SQL(List.of(".sql"), 512, "(?i)\\A\\s*+--\\s*+liquibase\\s*+formatted");

  private final ImmutableList<String> extensions;
  private final int headBytes;
  private final Pattern mark;

  ChangelogFormat(List<String> extensions, int headBytes, String mark) {
    this.extensions = ImmutableList.copyOf(extensions);
    this.headBytes = headBytes;
    this.mark = Pattern.compile(mark);
  }

  /** The format of a file that starts as a changelog does. */
  static Optional<ChangelogFormat> of(Path file, FileTexts texts) {
    if (SourceFiles.hasExtension(file, ".sql")) {
      return Optional.of(SQL).filter(format -> format.starts(file, texts));
    }
    for (ChangelogFormat format : List.of(XML, YAML)) {
      for (String extension : format.extensions) {
        if (SourceFiles.hasExtension(file, extension) && format.starts(file, texts)) {
          return Optional.of(format);
        }
      }
    }
    return Optional.empty();
  }

  private boolean starts(Path file, FileTexts texts) {
    String start =
        texts
            .find(file)
            .map(
                text ->
                    text.substring(
                        text.startsWith("\uFEFF") ? 1 : 0, Math.min(text.length(), headBytes)))
            .orElseGet(() -> head(file, headBytes));
    return this == YAML
        ? start.contains("databaseChangeLog") && mark.matcher(start).find()
        : mark.matcher(start).lookingAt();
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
