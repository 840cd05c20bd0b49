package dev.driftgate.verification.fuzz;

import static com.google.common.base.Verify.verify;
import static dev.driftgate.verification.fuzz.JsonEdits.pick;
import static dev.driftgate.verification.fuzz.SqlTargets.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.driftgate.Dialect;
import dev.driftgate.Project;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.Snapshots;
import dev.driftgate.report.Reports;
import dev.driftgate.snowflake.Snowflake;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a fuzzed project from a file system in memory. An input is either a {@link ProjectText}, or
 * the choice of a seed and edits to one of its files.
 */
final class ProjectTarget implements Fuzzer.Target {
  /** No path starts with a byte of this value or more, so it marks edits. */
  private static final int EDITS = 0x80;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectMapper YAML = new YAMLMapper();

  private final Subject subject;
  private final List<ProjectText> seeds = new ArrayList<>();
  private final TextEdits textEdits;
  private final JsonEdits treeEdits;

  ProjectTarget(Subject subject, Path folder) throws IOException {
    this.subject = subject;
    List<String> texts = new ArrayList<>();
    List<JsonNode> trees = new ArrayList<>();
    for (Path file : Seeds.filesIn(folder.resolve(subject.target()), ".project")) {
      ProjectText seed = ProjectText.parse(Files.readString(file));
      seeds.add(seed);
      for (String path : subject.filesOf(seed)) {
        String text = requireNonNull(seed.files().get(path));
        texts.add(text);
        tree(path, text).ifPresent(trees::add);
      }
    }
    textEdits = new TextEdits(texts);
    treeEdits = new JsonEdits(trees);
  }

  @Override
  public void run(byte[] input) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(input);
    int mode = in.read();
    if (mode < EDITS) {
      check(ProjectText.parse(new String(input, UTF_8)), ProjectText.of(Map.of()), input.length);
      return;
    }
    ProjectText seed = pick(in, seeds);
    String path = pick(in, subject.filesOf(seed));
    String text = requireNonNull(seed.files().get(path));
    Optional<JsonNode> tree = (mode & 0x60) == 0 ? Optional.empty() : tree(path, text);
    String edited = tree.isPresent() ? treeEdits.apply(tree.get(), in) : textEdits.apply(text, in);
    if (tree.isPresent() && path.endsWith("ml")) {
      Optional<JsonNode> valid = tree(".json", edited);
      edited = valid.isPresent() ? YAML.writeValueAsString(valid.get()) : edited;
    }
    check(seed.with(path, edited), seed, mode);
  }

  private static Optional<JsonNode> tree(String path, String text) {
    try {
      return path.matches(".*\\.(ya?ml|json|ipynb)")
          ? Optional.of((path.endsWith("ml") ? YAML : JSON).readTree(text))
              .filter(JsonNode::isContainerNode)
          : Optional.empty();
    } catch (JsonProcessingException invalid) {
      return Optional.empty();
    }
  }

  /** {@code choice} picks the dialect of a project that names none, and one of the checks. */
  private static void check(ProjectText files, ProjectText base, int choice) throws IOException {
    Dialect dialect = choice % 2 == 0 ? Snowflake.DIALECT : Databricks.DIALECT;
    try (FileSystem memory = Jimfs.newFileSystem(Configuration.unix())) {
      Path folder = files.writeTo(memory.getPath("/a/project"));
      Optional<Project> opened = unlessRefused(() -> open(folder, dialect));
      if (opened.isEmpty()) {
        return;
      }
      Project project = opened.get();
      switch (choice / 2 % 4) {
        case 0 -> unlessRefused(project::model).ifPresent(SqlTargets::survivesItsSnapshot);
        case 1 -> {
          Path before = base.writeTo(memory.getPath("/b/project"));
          unlessRefused(() -> project.review(before)).ifPresent(SqlTargets::report);
        }
        case 2 -> {
          unlessRefused(project::deploySettings);
          unlessRefused(project::scope);
          unlessRefused(project::lint).ifPresent(Reports::sarif);
        }
        default -> {
          if (CharMatcher.anyOf("\r\uFEFF").matchesNoneOf(files.toString())) {

            String plain = outcome(folder, dialect);
            String windows = outcome(savedOnWindows(files).writeTo(folder), dialect);
            verify(plain.equals(windows), "CRLF or a BOM turns\n%s\ninto\n%s", plain, windows);
          }
        }
      }
    } catch (RuntimeException | StackOverflowError find) {
      find.addSuppressed(new AssertionError("in " + dialect.name() + ":\n" + files));
      throw find;
    }
  }

  private static Project open(Path folder, Dialect otherwise) {
    return Project.at(folder).dialect(Schemas.dialectOf(folder).orElse(otherwise)).open();
  }

  private static ProjectText savedOnWindows(ProjectText project) {
    return ProjectText.of(
        Maps.transformValues(project.files(), text -> "\uFEFF" + text.replace("\n", "\r\n")));
  }

  private static String outcome(Path folder, Dialect dialect) {
    try {
      return Snapshots.toJson(open(folder, dialect).model());
    } catch (SchemaException e) {
      SqlTargets.explainsItself(e);
      return e.getMessage();
    }
  }
}
