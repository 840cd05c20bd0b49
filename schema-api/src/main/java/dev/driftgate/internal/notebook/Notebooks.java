package dev.driftgate.internal.notebook;

import com.google.common.collect.ImmutableList;
import dev.driftgate.Dialect;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.internal.unread.CodeScanner;
import dev.driftgate.internal.unread.SqlScanner;
import dev.driftgate.internal.unread.UnreadFiles;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.shared.layout.Templating;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Reads the notebooks and Python files of one project. Use one instance for one read, on one
 * thread.
 */
public final class Notebooks {
  private static final ImmutableList<String> EXTENSIONS =
      ImmutableList.of(".py", ".ipynb", ".scala", ".r");
  private static final Pattern TEST_PATH =
      Pattern.compile("(?i)(?:^|/)(?:tests?/|test_[^/]*+$|conftest\\.py$)");
  private static final Pattern TEST_CODE =
      Pattern.compile("(?m)^\\h*+(?:(?:async )?def test|(?:import|from) (?:pytest|unittest)\\b)");

  final Dialect dialect;
  final SqlScanner sqlScanner;
  final Programs programs;
  final DataFlow flow;
  final Changes changes;

  private Workers workers = Workers.NONE;
  private final IdentityHashMap<Variables, StepDigests> digests = new IdentityHashMap<>();

  /** The programs that {@link #prepare} has parsed, until they are read. */
  private final Map<Path, Program> prepared = new HashMap<>();

  private final Supplier<Layout> layout;

  public Notebooks(Dialect dialect, Supplier<Layout> layout) {
    this.dialect = dialect;
    this.layout = layout;
    sqlScanner = new SqlScanner(dialect);
    programs = new Programs(dialect.grammar(), layout);
    flow = new DataFlow(programs);
    changes = new Changes(new CodeScanner(dialect, sqlScanner), programs, flow);
  }

  /**
   * Declares the notebooks and Python files that no tool has taken. One that is damaged or too
   * large is left among the other files. One that lies among tests, or that the project's tool
   * would not run, is declared with no markers: it is searched for gaps, and defines nothing.
   */
  public static void arrange(Layout layout) {
    for (Path file : layout.others()) {
      String name = layout.relative(file);
      if (!isProgram(file) || UnreadFiles.isLibrary(name)) {
        continue;
      }
      Optional<Source> text = text(file);
      Optional<Notebook> notebook = text.flatMap(source -> Notebook.of(file, source));
      if (notebook.isEmpty()) {
        continue;
      }
      boolean amongTests = TEST_PATH.matcher(name).find();
      FileSettings settings = layout.settingsOf(file);
      if (notebook.get().format() == Notebook.Format.PROGRAM
          && (amongTests || name.endsWith("_test.py"))
          && TEST_CODE.matcher(text.get().text()).find()) {
        layout.passOver(file);
      } else {
        layout.declare(
            SqlUnit.of(
                file,
                amongTests || !layout.isFree(file)
                    ? settings.withMarkers(Templating.Markers.NONE)
                    : settings));
      }
    }
  }

  /** Whether a file of this name may be a notebook or a Python program. */
  public static boolean isProgram(Path file) {
    return !SourceFiles.isSql(file)
        && EXTENSIONS.stream().anyMatch(extension -> SourceFiles.hasExtension(file, extension));
  }

  /** Whether {@link #read} is the way to this unit's SQL. */
  public static boolean isNotebook(SqlUnit unit, Source written, Lexicon lexicon) {
    return isProgram(unit.file())
        || (lexicon.has(Lexicon.Feature.NOTEBOOK_CELLS)
            && isRead(unit)
            && Notebook.isSqlNotebook(written.text()));
  }

  static boolean isRead(SqlUnit unit) {
    return unit.settings().templating().markers() == Templating.Markers.ALL;
  }

  /** Empty if the file cannot be opened, is not UTF-8 or is too large. */
  static Optional<Source> text(Path file) {
    FileLimit limit = SourceFiles.hasExtension(file, ".ipynb") ? FileLimit.SQL : FileLimit.PROGRAM;
    try {
      return Files.isRegularFile(file)
          ? Optional.of(Source.of(file.toString(), SourceFiles.read(file, limit)))
          : Optional.empty();
    } catch (SchemaException unreadable) {
      return Optional.empty();
    }
  }

  /**
   * Does the part of {@link #read} that needs no other file, for many programs at once. Later reads
   * use these workers too.
   */
  public void prepare(Map<Path, Source> written, Workers given) {
    workers = given;
    workers.forEach(
        List.copyOf(written.entrySet()),
        each -> parse(each.getKey(), each.getValue()).map(this::analyzed),
        (each, program) -> program.ifPresent(done -> prepared.put(each.getKey(), done)));
  }

  private Optional<Program> parse(Path file, Source text) {
    return Notebook.of(file, text).map(notebook -> new Program(file, notebook, dialect.grammar()));
  }

  private Program analyzed(Program program) {
    if (program.steps.stream().anyMatch(step -> step.is(Cell.PYTHON))) {
      programs.scopes(program);
      changes.in(program.steps.get(0));
    }
    return program;
  }

  /**
   * The SQL of a notebook or program, with the gaps of its other code.
   *
   * @throws SchemaException if it is damaged, or a definition needs a variable that has no value
   */
  public Source read(SqlUnit unit, Source written, Templates templates) {
    // Jinja's tags may span statements and cells.
    Source text =
        !isProgram(unit.file()) && written.text().contains("{%")
            ? templates.render(written)
            : written;
    Program program =
        Optional.ofNullable(prepared.remove(unit.file()))
            .or(() -> parse(unit.file(), text))
            .orElseThrow(
                () ->
                    new SchemaException(
                        Problem.Code.UNREADABLE_SOURCE,
                        Location.of(unit.file().toString()),
                        "this is neither a whole notebook nor a Python program",
                        "export the notebook again, or name a SQL file"));
    flow.resetLimit();
    return new NotebookReader(this, program, text, templates, isRead(unit)).read(text);
  }

  StepDigests digestsUnder(Variables variables) {
    return digests.computeIfAbsent(
        variables, any -> new StepDigests(dialect.grammar().lexicon(), variables, workers));
  }

  /** The file's path in the project, or its name if it is the project. */
  String nameOf(Path file) {
    return layout
        .get()
        .find(file)
        .map(layout.get()::relative)
        .orElseGet(() -> String.valueOf(file.getFileName()));
  }
}
