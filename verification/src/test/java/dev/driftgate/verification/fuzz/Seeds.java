package dev.driftgate.verification.fuzz;

import static dev.driftgate.verification.fuzz.SqlTargets.THEN;
import static dev.driftgate.verification.fuzz.SqlTargets.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes what the fuzzer starts from: the SQL in our tests, snapshots and plans of that SQL, small
 * projects, and dictionaries of the words that the grammars and the other readers look for.
 */
public final class Seeds {
  private static final Pattern LITERAL =
      Pattern.compile("\"\"\"\\n((?s).*?)\"\"\"|\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"");
  private static final Pattern SQL =
      Pattern.compile(
          "(?is)\\s*(--|CREATE|ALTER|DROP|UNDROP|GRANT|REVOKE|USE|COMMENT|INSERT|DELETE|TRUNCATE|RESTORE|SET|BEGIN|EXECUTE) .*");
  private static final Pattern WORDS = Pattern.compile("[A-Z][A-Z_ .0-9]{1,50}");
  private static final Pattern KEY = Pattern.compile("[\\w.%-]{2,40}");
  private static final List<String> PUNCTUATION =
      Splitter.on('|')
          .splitToList(
              "(|)|()|,|;|'|''|\\\"|\\\"\\\"|`|``|$$|.|..|=|=>|::|<|>|[|]|{|}|/*|*/|--|\\x0a|\\x0c|\\\\|@|$1|-1|0"
                  + "|99999999999999999999|1e999|-- @renamed-from a|-- @depends-on a|-- COMMAND ----------"
                  + "|IDENTIFIER('a')|${secret:A}|{{ a }}|{% if a %}|d.s.t");

  private final Path out;

  /** The keys and kinds that the saved documents already show. */
  private final Set<String> shown = new HashSet<>();

  private int count;

  private Seeds(Path out) {
    this.out = out;
  }

  /** The arguments are the repository's root, the folder to fill and a folder of projects. */
  public static void main(String[] arguments) throws IOException {
    Seeds seeds = new Seeds(Path.of(arguments[1]));
    List<Path> sources = filesIn(Path.of(arguments[0]), ".java");
    Set<String> words = new TreeSet<>(PUNCTUATION);
    Set<String> keys = new TreeSet<>(PUNCTUATION);
    ProjectSeeds projects = new ProjectSeeds();
    for (Path source : sources) {
      String path = source.toString();
      if (path.matches(".*/src/main/.*/internal/(notebook|tools|bundle|project|template)/.*")) {
        literals(Files.readString(source)).stream()
            .filter(KEY.asMatchPredicate())
            .forEach(keys::add);
      }
      if (path.matches(".*(schema-sql|dialect-\\w+)/src/main/.*")) {
        literals(Files.readString(source)).stream()
            .filter(WORDS.asMatchPredicate())
            .forEach(word -> words.add(" " + word + " "));
      } else if (path.contains("/src/test/")) {
        literals(Files.readString(source)).forEach(projects::addLiteral);
        for (String test :
            Splitter.onPattern("scenario\\(|Test\\n").split(Files.readString(source))) {
          seeds.add(path, literals(test).stream().filter(SQL.asMatchPredicate()).toList());
        }
      }
    }
    projects.addFolders(Path.of(arguments[2]));
    projects.addFolders(Path.of(arguments[0], "examples"));
    projects.addCases(Path.of(arguments[0], "../shared/cases"));
    for (Subject subject : Subject.values()) {
      for (ProjectText project : projects.about(subject)) {
        seeds.write(subject.target() + "/" + ++seeds.count + ".project", project.toString());
      }
    }
    seeds.edits();
    seeds.dictionary("keys", keys);
    seeds.dictionary("dictionary", words);
  }

  private void dictionary(String name, Set<String> words) {
    write(name, "\"" + String.join("\"\n\"", words) + "\"\n");
  }

  /** Jazzer lengthens inputs slowly, so those for {@link JsonEdits} start at every length. */
  private void edits() throws IOException {
    Path folder = Files.createDirectories(out.resolve("edits"));
    Random random = new Random(1);
    for (int i = 0; i < 400; i++) {
      byte[] input = new byte[i % 5 == 0 ? 8 + i / 10 : 7 + i % 5];
      random.nextBytes(input);
      Files.write(folder.resolve(String.valueOf(i)), input);
    }
  }

  static List<Path> filesIn(Path folder, String extension) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(extension)).sorted().toList();
    }
  }

  private static List<String> literals(String java) {
    return LITERAL
        .matcher(java.replaceAll("\"\\s*\\+\\s*\"", ""))
        .results()
        .map(found -> found.group(found.group(1) == null ? 2 : 1))
        .map(text -> text.replace("\\\"", "\"").replace("\\n", "\n").replace("\\\\", "\\"))
        .toList();
  }

  /** A test's first SQL is most often its live schema. */
  void add(String path, List<String> statements) throws IOException {
    if (statements.isEmpty()) {
      return;
    }
    String first = statements.get(0);
    String rest = String.join(";\n", statements.subList(1, statements.size()));
    List<Dialect> named = new ArrayList<>(Dialect.available());
    named.removeIf(dialect -> !path.toLowerCase(Locale.ROOT).contains(dialect.name()));
    for (Dialect dialect : named.isEmpty() ? Dialect.available() : named) {
      write(dialect.name() + "/" + ++count, first + THEN + rest);
      Optional<SchemaModel> live = unlessRefused(() -> Schemas.parse(dialect, first));
      if (live.isPresent()) {
        snapshot(live.get());
        unlessRefused(() -> Schemas.check(rest, live.get()).result()).ifPresent(this::snapshot);
        Optional<Review> review =
            unlessRefused(
                () ->
                    Schemas.compare(Schemas.parse(dialect, rest), live.get())
                        .classify(Policy.allowAll()));
        if (review.filter(it -> it.verdict() == Verdict.PASS).isPresent()) {
          plan(review.get());
        }
      }
    }
  }

  /** Only one that shows a new key or kind is kept. */
  private void snapshot(SchemaModel model) {
    String json = Snapshots.toJson(model);
    if (shown.addAll(
        Pattern.compile("\"kind\": .*|\"[a-z]\\w+\":")
            .matcher(json)
            .results()
            .map(found -> model.platform().name() + found.group())
            .toList())) {
      write("snapshots/" + ++count + ".json", json);
    }
  }

  /** Only one that changes a kind in a new phase is kept. */
  private void plan(Review review) throws IOException {
    if (shown.addAll(
        review.render().steps().stream()
            .map(step -> review.live().platform().name() + step.kind().keyword() + step.phase())
            .toList())) {
      Path live = write("targets/" + ++count + ".json", Snapshots.toJson(review.live()));
      SavedPlan plan =
          SavedPlan.of(review, identity(live)).rollbackPolicy(Policy.allowAll()).build();
      write("plans/" + count + ".json", plan.toJson());
    }
  }

  static String identity(Path snapshot) throws IOException {
    return "file:" + snapshot.toRealPath();
  }

  private Path write(String name, String text) {
    try {
      Path file = out.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.write(file, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
