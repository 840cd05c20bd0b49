package dev.driftgate.internal.project;

import com.google.common.base.Suppliers;
import dev.driftgate.Dialect;
import dev.driftgate.internal.notebook.Notebooks;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.internal.template.text.RenderBudget;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.shared.io.FileLimit;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.shared.layout.Templating;
import dev.driftgate.sql.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Turns each unit of one project into SQL. Use one instance for one read, on one thread. */
public final class Renderer {
  private final Dialect dialect;
  private final Path root;
  private final Map<String, Object> given;
  private final Function<Path, String> texts;
  private final Supplier<Notebooks> notebooks;
  private final RenderBudget budget = new RenderBudget();
  private final Map<Templating, Templates> templates = new LinkedHashMap<>();

  /** The units whose SQL is not simply their text, in case the project is read again. */
  private final Map<SqlUnit, Source> rendered = new HashMap<>();

  private final Set<Path> included = new LinkedHashSet<>();

  /** The variables {@code given} win over a unit's own. {@code texts} reads a file. */
  Renderer(
      Dialect dialect,
      Path root,
      Map<String, Object> given,
      Function<Path, String> texts,
      Supplier<Layout> layout) {
    notebooks = Suppliers.memoize(() -> new Notebooks(dialect, layout));
    this.dialect = dialect;
    this.root = root;
    this.given = given;
    this.texts = texts;
  }

  /** The unit's SQL as it is written, with its markers. */
  public Source written(SqlUnit unit) {
    return unit.text().orElseGet(() -> source(unit.file()));
  }

  /** An included file has the limit of SQL, whatever its extension. It may have unsaved edits. */
  private Source template(Path file) {
    SourceFiles.checkSize(file, FileLimit.SQL);
    return source(file);
  }

  private Source source(Path file) {
    return Source.of(file.toString(), texts.apply(file));
  }

  /** Starts on the programs among the units, if there are threads to share that work. */
  void prepare(List<SqlUnit> units, Workers workers) {
    Map<Path, Source> programs = new LinkedHashMap<>();
    for (SqlUnit unit : workers.executor().isEmpty() ? List.<SqlUnit>of() : units) {
      if (Notebooks.isProgram(unit.file()) && !rendered.containsKey(unit)) {
        try {
          programs.put(unit.file(), written(unit));
        } catch (SchemaException unreadable) {
          // It is reported when the unit is rendered.
        }
      }
    }
    if (!programs.isEmpty()) {
      notebooks.get().prepare(programs, workers);
    }
  }

  /** The unit's SQL with its markers filled in. */
  public Source render(SqlUnit unit) {
    Source known = rendered.isEmpty() ? null : rendered.get(unit);
    if (known != null) {
      return known;
    }
    Source written = written(unit);
    FileSettings own =
        unit.settings().withVariables(dialect.grammar().variablesSetIn(written.text()));
    Source sql = render(new SqlUnit(unit.file(), own, unit.text()), written);
    Source managed = unit.settings().manager().map(sql::managedBy).orElse(sql);
    if (!sql.equals(written)) {
      rendered.put(unit, managed);
    }
    return managed;
  }

  private Source render(SqlUnit unit, Source written) {
    if (Notebooks.isNotebook(unit, written, dialect.grammar().lexicon())) {
      return notebooks.get().read(unit, written, templatesFor(unit));
    }
    return unit.settings().templating().markers() == Templating.Markers.NONE
        ? written
        : templatesFor(unit).render(written);
  }

  public Templates templatesFor(SqlUnit unit) {
    return templates.computeIfAbsent(unit.settings().templating(), this::open);
  }

  private Templates open(Templating how) {
    Templates opened =
        new Templates(
            dialect.grammar().lexicon(),
            variables(how, given),
            how.markers() == Templating.Markers.JINJA,
            name -> {
              Optional<Path> file = findInclude(how, name);
              file.ifPresent(included::add);
              return file.map(this::template);
            },
            budget);
    how.macros().stream().map(this::template).forEach(opened::shareMacros);
    return opened;
  }

  static Variables variables(Templating how, Map<String, Object> given) {
    Map<String, Object> all = new LinkedHashMap<>(how.variables());
    all.putAll(given);
    return new Variables(all);
  }

  /** The file that a template includes by this name. The longest prefix is tried first. */
  Optional<Path> findInclude(Templating how, String name) {
    if (!Files.isDirectory(root)) {
      return Optional.empty();
    }
    return how.includes().entrySet().stream()
        .filter(folder -> name.startsWith(folder.getKey()))
        .sorted(Comparator.comparingInt(folder -> -folder.getKey().length()))
        .flatMap(
            folder ->
                SourceFiles.inside(
                    root, folder.getValue(), name.substring(folder.getKey().length()))
                    .stream())
        .findFirst();
  }

  /** The files that templates have included or imported so far. */
  public Set<Path> included() {
    return included;
  }

  /** Whether any file so far has grown past its own allowance. */
  boolean hasMultiplied() {
    return budget.isDrawnOn();
  }

  /**
   * Masks the secrets that came from variables, and marks them as not written in the files. {@code
   * files} gives the file that was rendered for an object's location.
   */
  SchemaModel withSecretsFromVariables(SchemaModel model, UnaryOperator<String> files) {
    SchemaModel masked = model;
    for (Templates each : templates.values()) {
      masked = each.withSecretsFromVariables(dialect.grammar(), masked, files);
    }
    return masked;
  }

  /** Removes from a syntax error each word that came from a variable, which may be a secret. */
  Problem withoutValues(Problem problem) {
    Problem shown = problem;
    for (Templates each : templates.values()) {
      shown = each.withoutValues(shown);
    }
    return shown;
  }
}
