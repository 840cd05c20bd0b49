package dev.driftgate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.driftgate.diff.Diff;
import dev.driftgate.internal.review.Classifier;
import dev.driftgate.internal.review.LiteralSecretRule;
import dev.driftgate.internal.review.ReviewNotes;
import dev.driftgate.internal.review.RollbackPlanner;
import dev.driftgate.internal.review.ScriptContext;
import dev.driftgate.internal.review.WarehouseStates;
import dev.driftgate.lineage.shared.ConsumerRule;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Scope;
import dev.driftgate.model.shared.ScriptIdentities;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Plan;
import dev.driftgate.plan.Recovery;
import dev.driftgate.plan.Step;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.sql.plan.RowSql;
import dev.driftgate.sql.shared.interpreter.PlanVerifier;
import dev.driftgate.sql.shared.rename.RenameHints;
import dev.driftgate.sql.shared.replay.CheckedScript;
import dev.driftgate.sql.shared.replay.LastStatements;
import dev.driftgate.sql.shared.replay.Outcome;
import dev.driftgate.sql.shared.replay.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A script that has been replayed on a model, as the platform would run it. Immutable and
 * thread-safe.
 */
public final class Migration {
  /**
   * The effects that depend on how the planner makes a change. A hand-written script may not have
   * them.
   */
  private static final ImmutableSet<Effect.Type> OF_METHOD =
      Sets.immutableEnumSet(
          Effect.Type.TABLE_REBUILT,
          Effect.Type.CURSOR_LOST,
          Effect.Type.PAUSED,
          Effect.Type.GRANTS_LOST,
          Effect.Type.FULL_REFRESH);

  /** Stands for the subject of a refused statement, which may have a name of any length. */
  private static final Kind STATEMENT = Kind.of("STATEMENT", new Namespace("STATEMENT", 4));

  private static final String LEFT_UNKNOWN =
      "an earlier script ran a statement whose result is not known; take a new snapshot, or accept this gap";

  private final Classifier classifier;
  private final SchemaModel source;
  private final ScriptIdentities identities;
  private final SchemaModel reached;
  private final ImmutableSet<Gap> ofScript;
  private final Plan plan;
  private final LastStatements lastStatements;
  private final ImmutableList<SafetyRule> rules;
  private final ReviewNotes notes;

  @Internal
  public Migration(Dialect dialect, SchemaModel source, Outcome outcome) {
    this(dialect, source, outcome, ScriptContext.of(source));
  }

  /**
   * A hand-written script. {@code origins} is the source, with the script's files and stand-ins.
   */
  @Internal
  public Migration(Dialect dialect, SchemaModel source, Outcome outcome, SchemaModel origins) {
    this(
        dialect,
        source,
        outcome,
        ScriptContext.of(new CheckedScript(source, outcome.statements()), origins));
  }

  @Internal
  public Migration(Dialect dialect, SchemaModel source, Outcome outcome, ScriptContext context) {
    classifier = new Classifier(dialect, context.project().consumers());
    notes = context.notes().replaying(outcome.statements());
    this.source = source;
    identities = outcome.identities();
    reached = outcome.model();
    lastStatements = outcome.lastStatements();
    rules =
        ImmutableList.<SafetyRule>builder()
            .add(LiteralSecretRule.inScript(outcome.secrets()))
            .addAll(context.rules())
            .build();
    ofScript = ImmutableSet.copyOf(outcome.gaps());
    SchemaModel.Builder after = WarehouseStates.of(reached, object -> object).exact(true);
    reached.skipped().forEach(after::skipped);
    SchemaModel.Builder before = WarehouseStates.of(source, RenameHints::without);
    source.gaps().stream()
        .filter(gap -> gap.digest().isPresent() && gap.key().isEmpty())
        .forEach(before::gap);
    Plan planned =
        Plan.of(
            Diff.between(after.build().withOriginsOf(context.project()), before.build()),
            dialect.planner());
    plan =
        planned.with(
            outcome.steps(),
            withMore(effects(planned, outcome), context.effects()),
            ImmutableSet.copyOf(
                    Iterables.concat(
                        context.gaps(),
                        Lists.transform(outcome.gaps(), Migration::ofStatement),
                        Iterables.filter(
                            planned.diff().gaps(), gap -> !planned.diff().isOnLiveSide(gap)),
                        guardedCopies(dialect, source, outcome, reached),
                        ConsumerRule.unknownReads(
                            List.of(source, reached), context.project().consumers())))
                .asList());
  }

  /** Adds the effects that are not there yet. */
  private static List<Effect> withMore(List<Effect> effects, List<Effect> more) {
    Function<Effect, List<Object>> identity =
        effect -> List.of(effect.type(), effect.object().key(), effect.path());
    Set<List<Object>> known = effects.stream().map(identity).collect(toImmutableSet());
    return Stream.concat(
            effects.stream(), more.stream().filter(each -> !known.contains(identity.apply(each))))
        .toList();
  }

  /** This script as the comparison of the state that it reaches with its source. */
  Comparison asComparison() {
    return new Comparison(classifier, plan.diff(), this::classify);
  }

  /**
   * Removes a gap's key. A hand-written script runs unchanged, so accepting its gap cannot leave
   * the object untouched.
   */
  private static Gap ofStatement(Gap gap) {
    return new Gap(
        gap.object(), gap.reason(), Optional.empty(), gap.location(), gap.unlisted(), gap.digest());
  }

  /**
   * A gap for each table that is refilled from what a policy may have masked or filtered. A policy
   * or a tag that the script adds counts, since it may come before the copy.
   */
  private static List<Gap> guardedCopies(
      Dialect dialect, SchemaModel source, Outcome outcome, SchemaModel reached) {
    RowSql rows = dialect.rows();
    return outcome.effects().stream()
        .filter(effect -> effect.type() == Effect.Type.TABLE_REBUILT)
        .filter(
            effect ->
                rows.mayBeGuarded(effect.object(), source)
                    || rows.mayBeGuarded(
                        outcome.find(effect.object().key()).orElse(effect.object()), reached))
        .map(
            effect ->
                Gap.named(
                    effect.object().key().toString(),
                    "it is rebuilt from what a policy may let the deployer see; run the script as a principal that is exempt, and accept this gap",
                    effect.location()))
        .toList();
  }

  /** A comparison sees a drop where an object is renamed, and another kind takes its name. */
  private static Effect asRename(Effect effect, Map<ObjectKey, ObjectKey> displaced) {
    ObjectKey now = displaced.get(effect.object().key());
    return now != null
            && (effect.type() == Effect.Type.TABLE_DROPPED
                || effect.type() == Effect.Type.OBJECT_DROPPED)
        ? new Effect(
            Effect.Type.READERS_DISTURBED,
            effect.object(),
            Optional.empty(),
            "it is renamed to " + now + ", and another kind of object takes its name",
            Recovery.by("drop that object, and rename it back"),
            effect.location())
        : effect;
  }

  private static String droppedColumn(Effect effect) {
    return effect
        .path()
        .filter(path -> effect.type() == Effect.Type.COLUMN_DROPPED)
        .map(ColumnPath::simple)
        .orElse("");
  }

  /**
   * The effects that the replay observed, plus those that the planner reports for the same changes.
   */
  private static List<Effect> effects(Plan planned, Outcome outcome) {
    Diff diff = planned.diff();
    Map<ObjectKey, ObjectKey> displaced = outcome.identities().displaced();
    List<Effect> effects = new ArrayList<>(outcome.effects());
    ListMultimap<List<Object>, Effect> seen =
        Multimaps.index(
            outcome.effects(),
            effect ->
                List.of(
                    diff.keyAfterRenames(effect.object().key()),
                    effect.type(),
                    droppedColumn(effect)));
    planned.effects().stream()
        .filter(effect -> !OF_METHOD.contains(effect.type()))
        .map(effect -> asRename(effect, displaced))
        .filter(
            effect ->
                Stream.of("", droppedColumn(effect))
                    .flatMap(
                        column ->
                            seen
                                .get(List.of(effect.object().key(), effect.type(), column))
                                .stream())
                    .noneMatch(
                        known -> known.path().isEmpty() || PlanVerifier.accountsFor(effect, known)))
        .forEach(effects::add);
    planned.steps().stream()
        .filter(
            step ->
                step.phase() == Phase.DERIVE
                    && !step.kind().is(Kind.Trait.HOLDS_CURSOR)
                    && !outcome.touched().contains(step.object()))
        .map(Step::object)
        .distinct()
        .flatMap(key -> diff.target(key).stream())
        .forEach(
            user ->
                effects.add(
                    new Effect(
                        Effect.Type.READERS_DISTURBED,
                        user,
                        Optional.empty(),
                        "what it reads changes, and the script does not define it again",
                        Recovery.by("define it again"),
                        user.location())));
    for (Refusal refusal : outcome.refusals()) {
      Optional<SchemaObject> known =
          refusal.object().flatMap(key -> diff.live().find(key).or(() -> outcome.find(key)));
      SchemaObject object =
          known.orElseGet(
              () ->
                  SchemaObject.builder(
                          STATEMENT,
                          refusal
                              .object()
                              .map(ObjectKey::name)
                              .orElse(ObjectName.of("line " + refusal.location().line())))
                      .build());
      effects.add(
          new Effect(
              Effect.Type.REFUSED,
              object,
              Optional.empty(),
              refusal.reason(),
              Recovery.by("the statements before it stay applied"),
              refusal.location()));
    }
    return effects;
  }

  /**
   * The model once the script has run, without the statements that would be refused. It has a
   * {@link SchemaModel#history}, and a gap for each statement that may have changed definitions in
   * a way that is not known.
   */
  public SchemaModel result() {
    return result(Policy.strict());
  }

  /**
   * As {@link #result()}, under a policy. If it accepts the gap of a statement that names no single
   * object, such as a call, the statement is assumed to change no definition, and the result does
   * not keep that gap.
   */
  public SchemaModel result(Policy policy) {
    Set<Gap> accepted =
        Set.copyOf(ofScript.isEmpty() ? List.of() : classify(policy).acceptedGaps());
    return resultOf(source, reached, ofScript, accepted).withConsumers(classifier.consumers());
  }

  /** The {@link #result(Policy)} of a replay. Only a script that has gaps is reviewed for it. */
  @Internal
  public static SchemaModel resultOf(SchemaModel source, Outcome outcome, Policy policy) {
    return outcome.gaps().isEmpty()
        ? resultOf(source, outcome.model(), Set.of(), Set.of()).withConsumers(source.consumers())
        : new Migration(Dialect.of(source), source, outcome).result(policy);
  }

  private static SchemaModel resultOf(
      SchemaModel source, SchemaModel reached, Set<Gap> ofScript, Set<Gap> accepted) {
    SchemaModel.Builder kept =
        WarehouseStates.of(reached, RenameHints::without).coverage(reached.coverage());
    reached.history().forEach(kept::former);
    kept.facts(reached.facts());
    for (Gap gap : reached.gaps()) {
      if (!ofScript.contains(gap)) {
        kept.gap(gap);
      } else if (gap.key().isPresent() || !accepted.contains(gap)) {
        kept.gap(gap.because(LEFT_UNKNOWN));
      }
    }
    return kept.build().withFiles(source.files());
  }

  /**
   * The source's coverage, with the {@linkplain Scope#details details} that a live read must ask
   * for to see what the script sets. If the source lacks some, read it with this scope and check
   * again before saving a plan.
   */
  public Scope scope() {
    SchemaModel.Builder stated = SchemaModel.builder(source.platform());
    identities.touched().forEach(key -> reached.find(key).ifPresent(stated::add));
    Set<ObjectKey> named = new HashSet<>(identities.touched());
    notes
        .script()
        .ifPresent(script -> script.statements().forEach(each -> named.addAll(each.changed())));
    return source
        .coverage()
        .withMoreDetails(stated.build().scope().details().orElse(Set.of()))
        .listing(
            source.platform().kinds().stream()
                .filter(kind -> !source.coverage().lists(kind))
                .filter(
                    kind ->
                        named.stream().anyMatch(key -> key.namespace().equals(kind.namespace())))
                .toList());
  }

  /** The rollback from {@link #result} to the source; see {@link Comparison#rollback}. */
  public Review rollback(Policy policy) {
    return new RollbackPlanner(classifier, plan, List.of()).classify(policy);
  }

  /**
   * Judges what the script does by the built-in rules and the policy. Accepting a gap does not
   * change the script.
   */
  public Review classify(Policy policy) {
    return classifier.review(plan, source, identities, rules, notes, this::inScript, policy);
  }

  /**
   * Moves a finding's location from the object's definition to the script's last statement on it.
   */
  private Finding inScript(Finding finding) {
    ObjectKey key =
        new ObjectKey(finding.kind().namespace(), finding.object(), finding.signature());
    return lastStatements
        .of(key, finding.path())
        .or(
            () ->
                plan.diff()
                    .target(key)
                    .flatMap(SchemaObject::renamedFrom)
                    .flatMap(old -> lastStatements.of(key.withName(old), finding.path())))
        .filter(statement -> !statement.file().equals(finding.location().file()))
        .map(finding::at)
        .orElse(finding);
  }

  @Override
  public String toString() {
    return "a replayed script, giving a " + reached;
  }
}
