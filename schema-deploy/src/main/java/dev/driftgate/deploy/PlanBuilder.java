package dev.driftgate.deploy;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Sets;
import dev.driftgate.DeploySettings;
import dev.driftgate.Dialect;
import dev.driftgate.RefusedException;
import dev.driftgate.Review;
import dev.driftgate.deploy.internal.format.PackedSnapshot;
import dev.driftgate.deploy.internal.format.SavedPolicy;
import dev.driftgate.deploy.internal.format.SavedReview;
import dev.driftgate.deploy.internal.plan.BaselineUpdate;
import dev.driftgate.deploy.internal.plan.PlanContent;
import dev.driftgate.deploy.internal.plan.ScriptStep;
import dev.driftgate.deploy.internal.plan.ScriptSteps;
import dev.driftgate.deploy.internal.query.ProbeQueries;
import dev.driftgate.deploy.internal.query.TableChecksums;
import dev.driftgate.deploy.internal.state.AffectedObjects;
import dev.driftgate.deploy.internal.state.SavedSteps;
import dev.driftgate.deploy.internal.state.SimulatedStates;
import dev.driftgate.deploy.internal.warehouse.SnapshotTarget;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.shared.RecordTableNames;
import dev.driftgate.model.Location;
import dev.driftgate.model.Mandate;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.sql.shared.replay.CheckedScript;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link SavedPlan} from a review and the settings that are approved with it. It starts
 * with those of the reviewed project's manifest. Not thread-safe.
 */
public final class PlanBuilder {
  private final Review review;
  private final String target;
  private Policy rollbackPolicy = Policy.strict();
  private Requirements requirements = Requirements.NONE;
  private @Nullable ObjectName recordsIn;

  PlanBuilder(Review review, String target) {
    this.review = review;
    this.target = target;
    DeploySettings.of(review.project()).ifPresent(this::settings);
  }

  /**
   * Sets the gates that a rollback may pass, in place of the manifest's. For example, undoing an
   * added column drops a column, and needs that gate. The review's tiers and forbidden codes apply
   * to the rollback too.
   *
   * @throws IllegalArgumentException if it has rules of its own, which a file cannot hold
   */
  public PlanBuilder rollbackPolicy(Policy policy) {
    checkArgument(policy.rules().isEmpty(), "a rollback policy is saved, so it can have no rules");
    rollbackPolicy = policy;
    return this;
  }

  /**
   * Takes the requirements, the rollback policy and the place of the records from another manifest.
   */
  public PlanBuilder settings(DeploySettings manifest) {
    manifest.recordsIn().ifPresent(this::recordsIn);
    return requirements(Requirements.of(manifest)).rollbackPolicy(manifest.rollbackPolicy());
  }

  /** Sets the approvers and the rehearsal that a deploy needs, in place of the manifest's. */
  public PlanBuilder requirements(Requirements value) {
    requirements = value;
    return this;
  }

  /**
   * Sets the schema that holds a warehouse's lock, journal and audit record. All plans for one
   * target must name the same schema. The default is the manifest's {@code records_in}, or else
   * {@code DRIFTGATE} in the project's one database. A live read looks for the baseline only there;
   * see {@link Mandate#withRecordsIn}.
   */
  public PlanBuilder recordsIn(ObjectName schema) {
    recordsIn = schema;
    return this;
  }

  /**
   * Builds the plan and computes its digest. Does no I/O.
   *
   * @throws RefusedException unless the review's verdict is PASS
   * @throws SchemaException if a variable has only a stand-in for a value, or a script has a
   *     statement that cannot be deployed safely
   */
  public SavedPlan build() {
    Set<String> standIns = review.project().standIns();
    if (!standIns.isEmpty()) {
      throw new SchemaException(
          Problem.Code.UNDEFINED_VARIABLE,
          review.project().origin(),
          "these variables have only a stand-in for a value: " + String.join(", ", standIns),
          "set each under 'variables:' in driftgate.yml, or with --var");
    }
    Optional<ScriptSteps> written =
        review.script().map(any -> new ScriptSteps(review, !isForSnapshot()));
    List<SavedStep> saved = written.map(ScriptSteps::steps).orElseGet(() -> SavedSteps.of(review));
    List<ScriptStep> script = written.map(ScriptSteps::script).orElse(List.of());
    boolean planned = written.isEmpty();
    SchemaModel live = review.script().map(CheckedScript::source).orElse(review.live());
    Dialect dialect = Dialect.of(live);
    SimulatedStates whole = ScriptSteps.states(live, saved, script);
    SchemaModel after = whole.after(saved.size());
    AffectedObjects affected = whole.affected();
    SchemaModel before = affected.surroundings(live, after);
    if (!planned && !whole.agreesWith(ScriptSteps.states(before, saved, script))) {
      // A script can rely on what no planned statement does, such as the source's history.
      before = live;
    }
    SavedReview reviewed = new SavedReview(review);
    Policy back = rollbackPolicy.withSettingsOf(review.policy());
    return SavedPlan.seal(
        dialect,
        Sets.union(review.project().files(), live.files()),
        new PlanContent(
            dialect.name(),
            target,
            records(affected),
            requirements,
            SavedPolicy.of(review.policy()),
            review.verdict().name(),
            reviewed.changes(),
            reviewed.findings(),
            reviewed.acceptedGaps(),
            planned ? strategies() : Map.of(),
            planned && review.probes().isEmpty() ? Probes.of(review) : review.probes(),
            planned ? TableChecksums.of(review) : List.of(),
            saved,
            script,
            planned
                ? SavedRollback.of(review, back)
                : SavedRollback.from(saved, live, back).leaving(script),
            whole.effects(),
            affected.entries(),
            PackedSnapshot.of(before),
            BaselineUpdate.of(review, affected.touched())));
  }

  private boolean isForSnapshot() {
    return target.startsWith(SnapshotTarget.SCHEME);
  }

  /**
   * The default for a script's records: the one database that was read, else the one that it
   * changes.
   */
  private Optional<ObjectName> recordsOfScript(AffectedObjects affected, SchemaModel source) {
    Set<String> databases =
        affected.touched().stream()
            .flatMap(key -> Stream.concat(Stream.of(key), key.containers().stream()))
            .filter(key -> key.namespace().equals(Namespace.DATABASE))
            .map(key -> key.name().simple())
            .collect(toImmutableSet());
    return RecordTableNames.defaultSchema(source)
        .filter(schema -> !schema.qualifier().isEmpty())
        .or(
            () ->
                databases.stream()
                    .findFirst()
                    .filter(any -> databases.size() == 1)
                    .map(
                        database ->
                            ObjectName.of(
                                database, source.platform().fold(RecordTableNames.SCHEMA))));
  }

  private Map<String, String> strategies() {
    Map<String, String> chosen = new TreeMap<>();
    review.changes().stream()
        .filter(ProbeQueries::altersTable)
        .map(Change::name)
        .forEach(
            table -> chosen.put(table.toString(), review.project().strategyFor(table).toString()));
    return chosen;
  }

  /**
   * The schema for the records; empty for a snapshot target, which keeps them in files beside it.
   */
  private String records(AffectedObjects affected) {
    if (isForSnapshot()) {
      return "";
    }
    Dialect dialect = Dialect.of(review.live());
    ObjectName schema =
        Optional.ofNullable(recordsIn)
            .or(
                () ->
                    review.script().isPresent()
                        ? recordsOfScript(affected, review.script().get().source())
                        : RecordTableNames.schemaOf(review.project()))
            .orElseThrow(
                () ->
                    nowhereForRecords(
                        review.script().isPresent()
                            ? "the script does not keep to one database, and no project names the place"
                            : "the project has several databases"));
    if (review.script().isPresent()) {
      // A grant has no subject, and the script's USE must not move the records.
      Stream.concat(affected.touched().stream(), Stream.of(new ObjectKey(Namespace.SCHEMA, schema)))
          .filter(ScriptSteps::isUnqualified)
          .findFirst()
          .ifPresent(
              name -> {
                throw new SchemaException(List.of(ScriptSteps.unqualified(name, Location.NONE)));
              });
    }
    ObjectKey key = new ObjectKey(Namespace.SCHEMA, schema);
    if (affected.entries().stream()
        .filter(AffectedObjects.Entry::touched)
        .filter(entry -> entry.key().equals(key) || key.containers().contains(entry.key()))
        .anyMatch(
            entry ->
                entry.before().equals(AffectedObjects.ABSENT)
                    || entry.after().equals(AffectedObjects.ABSENT))) {
      throw nowhereForRecords(
          "the plan itself creates or drops the database or schema of " + schema);
    }
    if (dialect.grammar().createSwitchesSession()
        && ScriptSteps.isUnqualified(key)
        && affected.entries().stream()
            .filter(entry -> entry.touched() && entry.before().equals(AffectedObjects.ABSENT))
            .anyMatch(
                entry ->
                    entry.key().namespace().isContainer()
                        && !ScriptSteps.isUnqualified(entry.key()))) {
      throw nowhereForRecords(
          schema
              + " names no database, and the plan creates a database or schema, which becomes the current one");
    }
    return dialect.writer().name(schema);
  }

  private SchemaException nowhereForRecords(String cause) {
    return new SchemaException(
        Problem.Code.INVALID_MANIFEST,
        review.project().origin(),
        "the deploy has nowhere to keep its records: " + cause,
        "name a schema in a database that stays, with 'records_in:' in driftgate.yml");
  }
}
