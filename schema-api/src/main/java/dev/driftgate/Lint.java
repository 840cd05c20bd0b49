package dev.driftgate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.driftgate.diff.Diff;
import dev.driftgate.internal.lint.LintRules;
import dev.driftgate.internal.lint.PlainTables;
import dev.driftgate.internal.lint.SecretRules;
import dev.driftgate.internal.project.LintSettings;
import dev.driftgate.internal.project.OpenProject;
import dev.driftgate.internal.project.ProjectSource;
import dev.driftgate.internal.project.Renderer;
import dev.driftgate.internal.review.PlanCheck;
import dev.driftgate.internal.template.BlankedTemplate;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Plan;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.safety.Waiver;
import dev.driftgate.safety.shared.Assessment;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.sql.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds a project's problems without a warehouse. Immutable and thread-safe. */
public final class Lint {
  private final Dialect dialect;
  private final SchemaModel project;
  private final Function<List<SafetyRule>, Policy> manifestWith;
  private final LintSettings settings;
  private final Set<String> migrations;
  private final List<SafetyRule> onFiles;
  private final Workers workers;

  /** Lints a model that is already read, and searches {@code units} for secrets. */
  @Internal
  public Lint(
      SchemaModel project,
      ProjectSource opened,
      List<SqlUnit> units,
      Renderer renderer,
      Function<List<SafetyRule>, Policy> manifestWith,
      Workers workers) {
    this.workers = workers;
    dialect = Dialect.of(project);
    this.project = project;
    this.manifestWith = manifestWith;
    settings = opened.lint();
    Layout files = opened.layout();
    migrations =
        files.sequences().stream()
            .flatMap(List::stream)
            .map(migration -> migration.sql().file().toString())
            .collect(toImmutableSet());
    onFiles =
        List.of(
            LintRules.onSecrets(secrets(files, units, renderer), settings),
            LintRules.onNames(settings.naming(dialect)));
  }

  /** The places of each file's secrets, by its name in the project. */
  private Map<String, List<Location>> secrets(
      Layout layout, List<SqlUnit> units, Renderer renderer) {
    Map<Path, Supplier<BlankedTemplate>> files = new LinkedHashMap<>();
    for (SqlUnit unit : units) {
      if (SourceFiles.isSql(unit.file()) && !files.containsKey(unit.file())) {
        Templates templates = renderer.templatesFor(unit);
        Source written = renderer.written(SqlUnit.of(unit.file(), unit.settings()));
        files.put(unit.file(), () -> templates.blank(written));
      }
    }
    SecretRules rules = new SecretRules(dialect.grammar(), project);
    Iterator<List<Location>> places =
        workers
            .map("files linted", List.copyOf(files.values()), file -> rules.in(file.get()))
            .iterator();
    boolean folder = Files.isDirectory(layout.root());
    Map<String, List<Location>> found = new LinkedHashMap<>();
    for (Path file : files.keySet()) {
      List<Location> own = places.next();
      if (!own.isEmpty()) {
        found.putIfAbsent(folder ? layout.relative(file) : String.valueOf(file.getFileName()), own);
      }
    }
    return found;
  }

  /**
   * Reads a project, as {@link Schemas#read(Dialect, Path, ReadOptions)} does.
   *
   * @throws SchemaException if it is missing or invalid
   */
  public static Lint of(Dialect dialect, Path project, ReadOptions options) {
    try (OpenProject open = new OpenProject(dialect, project, options)) {
      SchemaModel model = open.read();
      ProjectSource opened = open.source();
      return new Lint(
          model,
          opened,
          opened.layout().units(),
          opened.renderer(open::text),
          opened::policy,
          options.workers());
    }
  }

  /** The project as it was read. */
  public SchemaModel project() {
    return project;
  }

  /**
   * Runs the lint rules and the policy's, which see every object as one that is created. The
   * manifest's lint waivers, accepted gaps and rule settings are added to the policy, and so are
   * its gates and waivers for the added rules.
   *
   * @throws SchemaException if the project declares nothing
   */
  public Inspection check(Policy policy) {
    return check(policy, Optional.empty());
  }

  /**
   * As {@link #check(Policy)}, and finds the hints and waivers that {@code live} does not need. A
   * definition is refused only if a comparison with {@code live} would run it.
   */
  public Inspection check(Policy policy, SchemaModel live) {
    return check(policy, Optional.of(live));
  }

  private Inspection check(Policy given, Optional<SchemaModel> live) {
    Policy manifest = manifestWith.apply(given.rules());
    Policy policy = given.withSettingsOf(manifest);
    Optional<Review> review = live.map(model -> Schemas.compare(project, model).classify(manifest));
    List<Waiver> unused = review.map(Review::unusedWaivers).orElse(List.of());
    Diff creation =
        Schemas.compare(project, SchemaModel.builder(project.platform()).build()).diff();
    Plan stepless = Plan.of(creation, (diff, changes) -> {});
    List<SafetyRule> rules = new ArrayList<>(LintRules.onReferences());
    rules.addAll(onFiles);
    rules.add(LintRules.onHints(live, migrations));
    rules.add(LintRules.onWaivers(manifest, settings.waiverLocations(), unused));
    rules.replaceAll(rule -> LintRules.started(rule, stepless, workers));
    List<Effect> refused =
        review
            .map(
                known ->
                    known.plan().effects().stream()
                        .filter(effect -> effect.type() == Effect.Type.REFUSED)
                        .toList())
            .orElseGet(
                () ->
                    PlanCheck.refusedDefinitions(
                        dialect,
                        creation,
                        PlainTables.acceptedIn(creation, dialect.referee(), workers)));
    Plan plan = stepless.with(List.of(), refused, creation.gaps());
    Assessment judged =
        Assessment.of(creation, diff -> plan, unchecked -> List.of(), rules, policy);
    return Inspection.of(
            project.platform(),
            List.of(),
            withoutRepeats(judged.findings()),
            ImmutableList.copyOf(Iterables.concat(judged.gaps(), judged.acceptedGaps())),
            policy)
        .under(withWaivers(policy, manifest, judged.findings()));
  }

  /** A key that points at nothing is refused too, which need not be said again. */
  private static List<Finding> withoutRepeats(List<Finding> findings) {
    Set<Location> dangling =
        findings.stream()
            .filter(finding -> finding.code().equals(LintRules.DANGLING))
            .map(Finding::location)
            .collect(toImmutableSet());
    return findings.stream()
        .filter(finding -> !finding.isRefusal() || !dangling.contains(finding.location()))
        .toList();
  }

  /** The manifest's gates open what an added rule finds, and never what lint's own rules do. */
  private Policy withWaivers(Policy policy, Policy manifest, List<Finding> findings) {
    Set<Gate> added = new LinkedHashSet<>();
    policy.rules().forEach(rule -> added.addAll(rule.gates()));
    findings.forEach(finding -> added.addAll(finding.gates()));
    added.removeAll(LintRules.GATES);
    added.removeAll(List.of(Gate.ALL, Gate.FORBIDDEN));
    List<Gate> waivable = ImmutableList.copyOf(Iterables.concat(LintRules.GATES, added));
    Policy result = settings.addTo(policy, waivable).declaring(waivable);
    for (Gate gate : added) {
      result = manifest.isOpen(gate) ? result.allow(gate) : result;
      for (Waiver waiver : manifest.waivers()) {
        if (waiver.gate().filter(its -> its.equals(gate) || its.equals(Gate.ALL)).isPresent()) {
          result = result.waive(gate, waiver.pattern(), waiver.reason());
        }
      }
    }
    return result;
  }

  @Override
  public String toString() {
    return "a lint of a " + project;
  }
}
