package dev.driftgate.plan;

import com.google.common.collect.Sets;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Internal;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.PastVersion;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Collects the steps, effects and gaps of one change while a {@link Planner} runs. Not thread-safe.
 */
public final class ChangePlan {
  private final Diff diff;
  private final Change change;
  private final List<Step> steps = new ArrayList<>();
  private final List<Effect> effects = new ArrayList<>();
  private final Set<Gap> gaps = new LinkedHashSet<>();
  private final Set<Detail> classified = Sets.newIdentityHashSet();
  private boolean madeByOtherSteps;
  private Optional<String> manager = Optional.empty();

  /** An empty plan for one of the diff's changes. */
  public ChangePlan(Diff diff, Change change) {
    this.diff = diff;
    this.change = change;
  }

  /** The comparison that the change belongs to. */
  public Diff diff() {
    return diff;
  }

  /** The change that is being planned. */
  public Change change() {
    return change;
  }

  /** The live object under its new names; for a container that live only implies, its defaults. */
  public SchemaObject current() {
    return diff.current(change.key()).orElseGet(change::object);
  }

  /** The object as it will be; for a DROP, the live one. */
  public SchemaObject target() {
    return change.after().orElseGet(this::current);
  }

  /** The live path of the column that will be at {@code path}. */
  public ColumnPath livePath(ColumnPath path) {
    return diff.livePath(change.key(), path);
  }

  /** In a rollback, the changed object's earlier version, if one with the given fate exists. */
  @Internal
  public Optional<PastVersion> pastVersion(PastVersion.Fate fate) {
    return diff.pastVersions(change.key()).stream()
        .filter(version -> version.fate() == fate && version.object().kind().equals(change.kind()))
        .findFirst();
  }

  /** Adds a statement on the changed object, with the role {@link Step.Role#CHANGE}. */
  public void step(Phase phase, String sql) {
    step(phase, Step.Role.CHANGE, sql);
  }

  /** Adds a step with a role, which tells a deploy how to stop before it or resume after it. */
  public void step(Phase phase, Step.Role role, String sql) {
    steps.add(new Step(sql, change.kind(), change.key(), phase, List.of(), role, ""));
  }

  /**
   * Adds a query that only reads, and that fails with {@code message} if the script must not go on.
   */
  public void assertion(Phase phase, String sql, String message) {
    steps.add(
        new Step(sql, change.kind(), change.key(), phase, List.of(), Step.Role.ASSERTION, message));
  }

  /**
   * Adds a step on another object, such as dropping its foreign key. Records a gap if the script
   * may not change that object.
   */
  public void stepOn(SchemaObject other, Phase phase, String sql) {
    if (diff.isUntouched(other.key())) {
      gap("changing it means changing " + other + ", which " + holder() + " leaves untouched");
    } else if (diff.isForeign(other.key())) {
      gap(
          "changing it means changing "
              + other
              + ", which the project does not manage; have its owner make way first");
    }
    steps.add(new Step(sql, other.kind(), other.key(), phase));
  }

  /**
   * Declares that this change needs {@code other} to be as the project declares it. Records a gap
   * if an accepted gap postpones that object.
   */
  public void needs(ObjectKey other) {
    if (diff.isPostponed(other)) {
      gap("it needs " + other + ", which " + holder() + " holds back");
    }
  }

  private String holder() {
    return diff.filteredOut().isEmpty() ? "an accepted gap" : "the filter or an accepted gap";
  }

  /** As {@link #needs}, for whatever function, sequence or the like has this name. */
  public void needsAnyNamed(ObjectName name) {
    diff.postponedNamed(name).forEach(this::needs);
  }

  /** Adds a GRANT or REVOKE that this change needs. */
  public void grantStep(Grant grant, Phase phase, String sql) {
    steps.add(new Step(sql, Grant.KIND, grant.key(), phase));
  }

  /** Records an effect on the changed object as a whole. */
  public void effect(Effect.Type type, String what, Recovery recovery) {
    effectOn(change.object(), type, what, recovery);
  }

  /** Records an effect, which no detail shows, on a column of the changed object. */
  public void effect(ColumnPath column, Effect.Type type, String what, Recovery recovery) {
    effects.add(
        new Effect(type, change.object(), Optional.of(column), what, recovery, change.location()));
  }

  /** Records the effect of one detail, which then counts as classified. */
  public void effect(Detail detail, Effect.Type type, String what, Recovery recovery) {
    classified.add(detail);
    effects.add(
        new Effect(
            type,
            change.object(),
            detail.path(),
            what,
            recovery,
            detail.location().or(change.location())));
  }

  /** Records a side effect on another object. */
  public void effectOn(SchemaObject other, Effect.Type type, String what, Recovery recovery) {
    effects.add(new Effect(type, other, Optional.empty(), what, recovery, other.location()));
  }

  /** Records a side effect on a column of another object. */
  public void effectOn(
      SchemaObject other, ColumnPath column, Effect.Type type, String what, Recovery recovery) {
    effects.add(new Effect(type, other, Optional.of(column), what, recovery, change.location()));
  }

  /** Declares that a detail does no harm beyond the effects already recorded. */
  public void safe(Detail detail) {
    classified.add(detail);
  }

  /**
   * Declares that the change needs no step, as for an object that is dropped with its container.
   */
  public void madeByOtherSteps() {
    madeByOtherSteps = true;
  }

  /**
   * Leaves the change to another tool, such as {@code pipeline}. Its effects are judged as usual,
   * and its steps are discarded. Steps that need its result wait for that tool as an external step.
   */
  public void leaveTo(String tool) {
    manager = Optional.of(tool);
  }

  Optional<String> manager() {
    return manager;
  }

  boolean needsSteps() {
    return !madeByOtherSteps && manager.isEmpty();
  }

  /** Records a gap because no safe SQL is known. The change's steps are then discarded. */
  public void gap(String reason) {
    gaps.add(Gap.on(change.key(), reason, change.location()));
  }

  List<Step> steps() {
    return manager.isPresent() ? List.of() : steps;
  }

  List<Effect> effects() {
    return effects;
  }

  Set<Gap> gaps() {
    return gaps;
  }

  /**
   * The change with only the details that have no effect and are not declared safe. Empty if
   * everything is classified.
   */
  Optional<Change> unclassified() {
    List<Detail> open =
        change.details().stream()
            .filter(detail -> !classified.contains(detail))
            .filter(
                detail ->
                    !(detail instanceof Detail.OfAttribute value
                        && value.declaration().isHarmless()))
            .toList();
    boolean silentDrop =
        change.action() == Action.DROP
            && change.grant().isEmpty()
            && manager.isEmpty()
            && effects.stream().noneMatch(effect -> effect.object().equals(change.object()));
    return open.isEmpty() && !silentDrop
        ? Optional.empty()
        : Optional.of(
            new Change(
                change.action(),
                change.key(),
                change.before(),
                change.after(),
                open,
                change.grant()));
  }
}
