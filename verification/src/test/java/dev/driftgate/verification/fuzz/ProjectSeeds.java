package dev.driftgate.verification.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gathers small projects: the examples, the shared cases, and those that tests have left behind.
 */
final class ProjectSeeds {
  private static final int LONGEST = 4_000;

  /** Defines the names that the templates in our tests use. */
  private static final String VARIABLES =
      """
      variables:
        {env: dev, n: 2, flag: true, empty: '', sizes: {a: S, b: L}, teams: [{name: web, write: true}, {name: hr}]}
      """;

  private final Set<ProjectText> projects = new LinkedHashSet<>();

  /** The first folder that holds a file is taken for a project. */
  void addFolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    List<Path> entries;
    try (Stream<Path> listed = Files.list(folder)) {
      entries = listed.sorted().toList();
    }
    if (entries.stream()
        .allMatch(entry -> Files.isDirectory(entry) || entry.endsWith("README.md"))) {
      for (Path entry : entries) {
        addFolders(entry);
      }
      return;
    }
    Map<String, String> files = new TreeMap<>();
    for (Path file : Seeds.filesIn(folder, "")) {
      if (Files.isRegularFile(file) && Files.size(file) < LONGEST) {
        files.put(folder.relativize(file).toString(), new String(Files.readAllBytes(file), UTF_8));
      }
    }
    add(files);
  }

  /** Each top folder of a case's {@code files} is a project. */
  void addCases(Path folder) throws IOException {
    for (Path file : Files.isDirectory(folder) ? Seeds.filesIn(folder, ".json") : List.<Path>of()) {
      for (JsonNode each : new ObjectMapper().readTree(file.toFile())) {
        Map<String, Map<String, String>> byFolder = new TreeMap<>();
        for (Map.Entry<String, JsonNode> entry : each.path("files").properties()) {
          int cut = entry.getKey().indexOf('/') + 1;
          byFolder
              .computeIfAbsent(entry.getKey().substring(0, cut), top -> new TreeMap<>())
              .put(entry.getKey().substring(cut), entry.getValue().asText());
        }
        byFolder.values().forEach(this::add);
      }
    }
  }

  /** A test's string is a seed if it is a template or Python. */
  void addLiteral(String text) {
    if (text.contains("{%") || text.contains("{{ ")) {
      add(
          Map.of(
              "driftgate.yml",
              VARIABLES,
              "t.sql",
              "CREATE TABLE t (a INT) COMMENT $$" + text + "$$"));
    } else if (text.matches("(?s).*\\b(spark|session|dbutils)\\.\\w+[.(].*")) {
      add(Map.of("n.py", text));
    }
  }

  private void add(Map<String, String> files) {
    String text = ProjectText.of(files).toString();
    if (text.length() < LONGEST) {
      projects.add(ProjectText.parse(text));
    }
  }

  List<ProjectText> about(Subject subject) {
    return projects.stream().filter(project -> !subject.filesOf(project).isEmpty()).toList();
  }
}
