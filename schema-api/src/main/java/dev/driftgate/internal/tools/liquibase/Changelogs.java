package dev.driftgate.internal.tools.liquibase;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.model.Location;
import dev.driftgate.shared.io.FileTexts;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.sql.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The changelogs of one project, each parsed once. Not thread-safe. */
final class Changelogs {
  /** The name of a node for formatted SQL that is in no changeset. */
  static final String LOOSE_SQL = "SQL outside a changeset";

  private final Layout layout;
  private final RawSql rawSql;
  private final Map<Path, ChangelogFormat> formats = new LinkedHashMap<>();
  private final Map<Path, ChangeNode> parsed = new HashMap<>();

  Changelogs(Layout layout) {
    this.layout = layout;
    rawSql = new RawSql(layout.dialect().grammar().lexicon());
    FileTexts texts = layout.texts();
    for (Path file : layout.freeIn(layout.root())) {
      ChangelogFormat.of(file, texts).ifPresent(format -> formats.put(file, format));
    }
  }

  Layout layout() {
    return layout;
  }

  RawSql rawSql() {
    return rawSql;
  }

  Set<Path> files() {
    return formats.keySet();
  }

  /** What Liquibase makes of a file. Plain SQL is one changeset, and any other file nothing. */
  Optional<ChangeNode> read(Path file) {
    ChangelogFormat format = formats.get(file);
    if (format != null) {
      return Optional.of(parsed.computeIfAbsent(file, format::parse));
    }
    return SourceFiles.hasExtension(file, ".sql")
        ? Optional.of(parsed.computeIfAbsent(file, Changelogs::plainSql))
        : Optional.empty();
  }

  private static ChangeNode plainSql(Path file) {
    Source sql = SourceFiles.source(file);
    Location top = sql.locate(0);
    List<ChangeNode> changeSet =
        List.of(
            ChangeNode.attribute("id", "raw", top),
            ChangeNode.attribute("author", "includeAll", top),
            new ChangeNode(
                "sql", sql, List.of(ChangeNode.attribute("splitStatements", "false", top)), top));
    return ChangeNode.parent(
        "databaseChangeLog", List.of(ChangeNode.parent("changeSet", changeSet, top)), top);
  }

  /**
   * The file or folder of the project that a name has in the first folder that holds it. A name may
   * start with folders above the project, where Liquibase is started.
   */
  Optional<Path> locate(String name, List<Path> folders) {
    List<String> parts =
        Splitter.on(CharMatcher.anyOf("/\\"))
            .omitEmptyStrings()
            .splitToList(name.replaceFirst("^classpath\\*?:", ""));
    return inFolders(String.join("/", parts), folders)
        .or(
            () ->
                IntStream.range(1, parts.contains("..") ? 0 : Math.min(parts.size(), 10))
                    .mapToObj(from -> String.join("/", parts.subList(from, parts.size())))
                    .flatMap(rest -> inFolders(rest, List.of(layout.root())).stream())
                    .findFirst());
  }

  Optional<Path> inFolders(String name, List<Path> folders) {
    return ToolPaths.candidates(layout, folders, name).filter(Files::exists).findFirst();
  }
}
