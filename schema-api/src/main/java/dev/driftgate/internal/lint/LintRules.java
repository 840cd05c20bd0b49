package dev.driftgate.internal.lint;

import com.google.common.collect.ImmutableList;
import dev.driftgate.internal.project.LintSettings;
import dev.driftgate.lineage.shared.MissingSources;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Plan;
import dev.driftgate.safety.DeclaredRule;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.FindingCodes;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Occurrence;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.safety.Tier;
import dev.driftgate.safety.Waiver;
import dev.driftgate.shared.io.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lint rules. Each judges the plan that would create the whole project. */
public final class LintRules {
  /** The code for a reference to something that the project lacks. */
  public static final String DANGLING = "dangling-reference";

  private static final String SECRET_IN_FILE = FindingCodes.SECRET_IN_FILE;

  /** A gate for each blocking rule, named after the rule. */
  public static final ImmutableList<Gate> GATES =
      Stream.of(DANGLING, FindingCodes.MISSING_COLUMN, "dependency-cycle", SECRET_IN_FILE, "naming")
          .map(Gate::new)
          .collect(ImmutableList.toImmutableList());

  private static final Kind FILE = Kind.inAccount("FILE");
  private static final Kind WAIVER = Kind.inAccount("WAIVER");

  private LintRules() {}

  private static DeclaredRule blocking(String code, Function<Plan, Stream<Occurrence>> search) {
    return advisory(code, search).reports(Tier.WARNING, new Gate(code));
  }

  private static DeclaredRule advisory(String code, Function<Plan, Stream<Occurrence>> search) {
    return SafetyRule.named(code).when(search).recovery("");
  }

  private static Occurrence at(Kind kind, String name, Location location, String what) {
    return Occurrence.of(
        SchemaObject.builder(kind, ObjectName.of(name)).location(location).build(), what);
  }

  /** The rule with its check started now. Its findings must depend only on the plan's diff. */
  public static SafetyRule started(SafetyRule rule, Plan plan, Workers workers) {
    Workers.Job<List<Finding>> findings = workers.start(() -> rule.check(plan));
    return new SafetyRule() {
      @Override
      public String code() {
        return rule.code();
      }

      @Override
      public List<Finding> check(Plan judged) {
        return findings.join();
      }
    };
  }

  public static List<SafetyRule> onReferences() {
    return List.of(
        blocking(DANGLING, plan -> ReferenceRules.dangling(plan.diff().project()))
            .because("the project manages that schema, and does not declare it")
            .remedy("correct the name, declare it, or list it under scope.exclusions"),
        MissingSources.missingColumn()
            .reports(Tier.WARNING, new Gate(FindingCodes.MISSING_COLUMN))
            .recovery(""),
        blocking("dependency-cycle", plan -> ReferenceRules.cycles(plan.diff()))
            .because("neither can be created first")
            .remedy("break the cycle"));
  }

  /**
   * The rule on stale hints. With {@code live}, it also finds those whose rename or fill is done
   * there.
   */
  public static SafetyRule onHints(Optional<SchemaModel> live, Set<String> migrations) {
    return advisory("stale-hint", plan -> HintRules.stale(plan.diff().project(), live, migrations))
        .because("this hint does nothing")
        .remedy("remove the hint, once every environment has the change");
  }

  /** The rule on unused waivers. {@code unused} are those that a comparison did not need. */
  public static SafetyRule onWaivers(Policy manifest, List<Location> places, List<Waiver> unused) {
    return advisory(
            "unused-waiver",
            plan -> {
              WaiverRules rules = new WaiverRules(plan.diff().project(), manifest);
              List<Occurrence> found = new ArrayList<>();
              for (int i = 0; i < places.size(); i++) {
                Waiver waiver = manifest.waivers().get(i);
                Location place = places.get(i);
                rules
                    .fault(i)
                    .or(
                        () ->
                            Optional.of("the comparison does not need it")
                                .filter(why -> unused.contains(waiver)))
                    .ifPresent(why -> found.add(at(WAIVER, waiver.toString(), place, why)));
              }
              return found.stream();
            })
        .because("a waiver that is left behind may let a later change through")
        .remedy("remove it, or correct its pattern");
  }

  /** The rule on secrets in files. {@code files} has their places, by the names to report. */
  public static SafetyRule onSecrets(Map<String, List<Location>> files, LintSettings settings) {
    List<Occurrence> found = new ArrayList<>();
    files.forEach(
        (name, places) ->
            places.forEach(
                place ->
                    found.add(at(FILE, name, place, "line " + place.line() + " holds a secret"))));
    settings
        .secretVariables()
        .forEach(
            (name, place) ->
                found.add(
                    at(FILE, "driftgate.yml", place, "the variable " + name + " holds a secret")));
    return secretInFile(plan -> found.stream()).reports(Tier.WARNING, new Gate(SECRET_IN_FILE));
  }

  /** The rule on the secrets that a search finds, which does not block. */
  public static DeclaredRule secretInFile(Function<Plan, Stream<Occurrence>> search) {
    return advisory(SECRET_IN_FILE, search)
        .because("whoever can read the repository, or its history, has it")
        .remedy(
            "change the secret, and write ${secret:NAME} in its place; in a routine's body, a"
                + " comment or a tag, end NAME with _CREDENTIAL")
        .alternatives("keep it among the platform's own secrets, and have the code fetch it")
        .recovery("none: a secret that has been committed must be changed");
  }

  /** The naming rule. The keys of {@code patterns} are kinds' keywords, or {@code COLUMN}. */
  public static SafetyRule onNames(Map<String, Pattern> patterns) {
    return blocking(
            "naming",
            plan ->
                plan.diff().project().objects().stream()
                    .filter(object -> !object.isPartial())
                    .flatMap(object -> misnamed(object, patterns)))
        .because("it breaks the manifest's naming rule")
        .remedy("rename it, with a @renamed-from hint if it is live");
  }

  private static Stream<Occurrence> misnamed(SchemaObject object, Map<String, Pattern> patterns) {
    Function<String, Stream<Pattern>> of = key -> Stream.ofNullable(patterns.get(key));
    return Stream.concat(
        of.apply(object.kind().keyword())
            .filter(pattern -> !pattern.matcher(object.name().simple()).matches())
            .map(pattern -> Occurrence.of(object, "its name does not match " + pattern)),
        of.apply(LintSettings.COLUMN)
            .flatMap(
                pattern ->
                    object.columns().stream()
                        .filter(column -> !pattern.matcher(column.name()).matches())
                        .map(
                            column ->
                                Occurrence.of(
                                    object,
                                    ColumnPath.of(column.name()),
                                    column.location(),
                                    "its name does not match " + pattern))));
  }
}
