package dev.driftgate.internal.notebook;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.driftgate.internal.unread.UnreadFiles;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.sql.Grammar;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The notebooks and Python files of one project, and which of them runs or imports which. */
final class Programs {
  private static final Pattern RUN =
      Pattern.compile("\\s*+(?:\"([^\"\\n]++)\"|'([^'\\n]++)'|(\\S++))\\s*+");

  private final Grammar grammar;
  private final Supplier<Layout> layout;
  private final Supplier<ListMultimap<String, Path>> modules;
  private final Supplier<Map<Path, SqlUnit>> units;
  private final Map<Path, Optional<Program>> programs = new HashMap<>();
  private final Map<Program, Scopes> scopes = new ConcurrentHashMap<>();
  private final Map<CodeStep, List<Program>> links = new HashMap<>();

  Programs(Grammar grammar, Supplier<Layout> layout) {
    this.grammar = grammar;
    this.layout = layout;
    modules =
        Suppliers.memoize(
            () ->
                Multimaps.index(
                    layout.get().filesIn(layout.get().root()).stream()
                        .filter(
                            file ->
                                SourceFiles.hasExtension(file, ".py")
                                    && !UnreadFiles.isLibrary(layout.get().relative(file)))
                        .toList(),
                    file -> module(file).replaceFirst(".*/", "")));
    units =
        Suppliers.memoize(
            () ->
                layout.get().units().stream()
                    .collect(
                        toImmutableMap(SqlUnit::file, unit -> unit, (first, second) -> first)));
  }

  private String module(Path file) {
    return "/" + layout.get().relative(file).replaceFirst("(?:/__init__)?\\.\\w++$", "");
  }

  /** Any thread may ask. */
  Scopes scopes(Program program) {
    return scopes.computeIfAbsent(program, Scopes::new);
  }

  StepNames names(CodeStep step) {
    return scopes(step.program).of(step);
  }

  private Optional<Program> open(Path file) {
    return programs.computeIfAbsent(
        file,
        any ->
            Notebooks.text(file)
                .flatMap(text -> Notebook.of(file, text))
                .map(notebook -> new Program(file, notebook, grammar)));
  }

  /** The project's notebook that a step runs, or its modules that a step may import from. */
  List<Program> linkedBy(CodeStep step) {
    return step.is(Cell.RUN) || step.isImport()
        ? links.computeIfAbsent(
            step,
            any ->
                (step.isImport() ? imported(step) : run(step))
                    .flatMap(file -> open(file).stream())
                    .toList())
        : List.of();
  }

  /** Only a notebook that is itself read counts, and only if it is given no arguments. */
  private Stream<Path> run(CodeStep step) {
    Matcher run = RUN.matcher(step.code.text().replaceAll("(?m)^\\h*+(?:#|--).*", ""));
    if (!run.matches()) {
      return Stream.empty();
    }
    String name = CharMatcher.anyOf("'\"").trimFrom(run.group().strip());
    try {
      Path folder = layout.get().folderOf(step.program.file);
      return Stream.of("", ".py", ".sql", ".ipynb", ".scala", ".r")
          .flatMap(extension -> layout.get().find(folder.resolve(name + extension)).stream())
          .filter(file -> units.get().containsKey(file) && Notebooks.isRead(units.get().get(file)))
          .limit(1)
          .toList()
          .stream();
    } catch (IllegalArgumentException notAPath) {
      return Stream.empty();
    }
  }

  /**
   * The search path is not known, so a module is found by the end of its path, and the nearest
   * wins.
   */
  private Stream<Path> imported(CodeStep step) {
    List<String> parts =
        step.tokens.stream()
            .takeWhile(token -> !token.is("as"))
            .skip(1)
            .filter(token -> !token.is("import") && !token.is("."))
            .map(PythonToken::text)
            .toList();
    String own = module(step.program.file);
    return Stream.of(
            parts,
            step.has(0, "from") && !parts.isEmpty()
                ? parts.subList(0, parts.size() - 1)
                : List.<String>of())
        .filter(path -> !path.isEmpty())
        .flatMap(
            path ->
                modules.get().get(path.get(path.size() - 1)).stream()
                    .filter(
                        file ->
                            !file.equals(step.program.file)
                                && module(file).endsWith("/" + String.join("/", path)))
                    .max(
                        Comparator.comparingInt(
                            file -> Strings.commonPrefix(own, module(file)).length()))
                    .stream());
  }
}
