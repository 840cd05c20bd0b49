package dev.driftgate.internal.review;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.driftgate.Dialect;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Plan;
import dev.driftgate.plan.Planner;
import dev.driftgate.plan.Recovery;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.shared.interpreter.PlanVerifier;
import dev.driftgate.sql.shared.replay.Outcome;
import dev.driftgate.sql.shared.replay.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Replays the plans of one review, and says whose fault a refused step is. If the project's
 * definition could not be created from nothing either, the project must change, and gets a finding.
 * Otherwise the planner chose the wrong statements, which is a gap.
 */
public final class PlanCheck {
  private final Dialect dialect;
  private List<Step> replayed = List.of();
  private @Nullable Outcome outcome;
  private boolean projectAtFault;

  PlanCheck(Dialect dialect) {
    this.dialect = dialect;
  }

  /**
   * An effect for each definition that the platform would refuse if the whole project were new.
   *
   * @param accepted the changes that are known not to be refused, and that no other needs
   */
  public static List<Effect> refusedDefinitions(
      Dialect dialect, Diff creation, Predicate<Change> accepted) {
    Planner others =
        (diff, changes) -> {
          List<ChangePlan> planned = new ArrayList<>();
          for (ChangePlan each : changes) {
            if (accepted.test(each.change())) {
              each.madeByOtherSteps();
            } else {
              planned.add(each);
            }
          }
          dialect.planner().plan(diff, planned);
        };
    Plan plan = Plan.of(creation, others);
    return refusals(
        plan, PlanVerifier.replay(plan, dialect.grammar(), dialect.referee(), creation.live()));
  }

  /** The plan, with an effect for each step that is refused for what the project says. */
  Plan withRefusals(Plan plan) {
    List<Effect> refused = new ArrayList<>(refusals(plan, outcomeOf(plan)));
    if (!refused.isEmpty()) {
      Set<ObjectKey> faulty = refusedWhenNew(plan.diff());
      refused.removeIf(effect -> !faulty.contains(effect.object().key()));
    }
    projectAtFault = !refused.isEmpty();
    return projectAtFault
        ? plan.with(
            plan.steps(),
            ImmutableList.copyOf(Iterables.concat(plan.effects(), refused)),
            plan.gaps())
        : plan;
  }

  /**
   * The planner's faults in the plan that was last given to {@link #withRefusals}. None is reported
   * while a definition is refused, since the steps that need it fail as well.
   */
  List<Gap> gaps(Plan plan) {
    return projectAtFault ? List.of() : new PlanVerifier(plan, outcomeOf(plan)).gaps();
  }

  private Outcome outcomeOf(Plan plan) {
    if (outcome == null || !replayed.equals(plan.steps())) {
      replayed = plan.steps();
      outcome = PlanVerifier.replay(plan, dialect.grammar(), dialect.referee(), plan.diff().live());
    }
    return outcome;
  }

  /** Creates the project beside the live objects that it leaves alone, such as shared policies. */
  private Set<ObjectKey> refusedWhenNew(Diff diff) {
    Platform platform = diff.project().platform();
    Plan plan =
        Plan.of(
            Diff.between(diff.project(), SchemaModel.builder(platform).build()), dialect.planner());
    SchemaModel.Builder start = SchemaModel.builder(platform);
    diff.live().objects().stream()
        .filter(
            object ->
                diff.project().find(object.key()).isEmpty()
                    && diff.target(object.key()).isPresent())
        .forEach(start::add);
    return refusals(
            plan, PlanVerifier.replay(plan, dialect.grammar(), dialect.referee(), start.build()))
        .stream()
        .map(effect -> effect.object().key())
        .collect(toImmutableSet());
  }

  /** The referee's first refusal for each object, located in the project. */
  private static List<Effect> refusals(Plan plan, Outcome outcome) {
    Map<ObjectKey, Effect> first = new LinkedHashMap<>();
    // A grant is a change, and is not among a model's objects.
    Map<ObjectKey, SchemaObject> changed = new HashMap<>();
    if (!outcome.refusals().isEmpty()) {
      plan.changes().stream()
          .filter(change -> change.action() != Action.DROP)
          .forEach(change -> changed.put(change.key(), change.object()));
    }
    for (Refusal refusal : outcome.refusals()) {
      ObjectKey key = PlanVerifier.stepAt(plan, refusal.location()).object();
      if (refusal.byReferee() && !first.containsKey(key)) {
        plan.diff()
            .project()
            .find(key)
            .or(() -> Optional.ofNullable(changed.get(key)))
            .ifPresent(object -> first.put(key, effect(object, refusal.reason())));
      }
    }
    return List.copyOf(first.values());
  }

  private static Effect effect(SchemaObject object, String reason) {
    Optional<Column> column =
        object.columns().stream()
            .filter(each -> reason.startsWith(ColumnPath.of(each.name()) + ": "))
            .findFirst();
    Optional<ColumnPath> path = column.map(each -> ColumnPath.of(each.name()));
    return new Effect(
        Effect.Type.REFUSED,
        object,
        path,
        reason.substring(path.map(name -> (name + ": ").length()).orElse(0)),
        Recovery.by("none is needed: nothing is changed"),
        column.map(Column::location).orElse(Location.NONE).or(object.location()));
  }
}
