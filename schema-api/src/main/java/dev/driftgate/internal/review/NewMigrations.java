package dev.driftgate.internal.review;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.UnchangedGaps;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.Provenance;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Plan;
import dev.driftgate.plan.Recovery;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Replayer;
import dev.driftgate.sql.shared.rename.RenameHints;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reviews two versions of a folder of migrations. The new ones are replayed on the base, and are
 * the script. If plain files or seeds beside them have changed too, the statements for that follow.
 */
public final class NewMigrations {
  private final Dialect dialect;
  private final SchemaModel project;
  private final SchemaModel base;
  private final List<Gap> gaps = new ArrayList<>();
  private final List<Effect> effects = new ArrayList<>();

  private NewMigrations(SchemaModel project, SchemaModel base) {
    this.dialect = Dialect.of(project);
    this.project = project;
    this.base = base;
  }

  /**
   * The replayed migrations; empty unless the base has migrations, and both were read from files.
   */
  public static Optional<Migration> between(SchemaModel project, SchemaModel base) {
    return hasMigrations(project)
            && hasMigrations(base)
            && project.platform().equals(base.platform())
        ? Optional.of(new NewMigrations(project, base).replay())
        : Optional.empty();
  }

  private static boolean hasMigrations(SchemaModel model) {
    return model.provenance().isPresent()
        && !model.migrations().isEmpty()
        && model.migrations().stream().allMatch(each -> each.text().isPresent());
  }

  private Migration replay() {
    MigrationHistory history = new MigrationHistory(project.migrations(), base.migrations());
    SchemaModel source =
        Replayer.withAssumedObjects(dialect.grammar(), dialect.referee(), base, history.pending());
    source.objects().stream()
        .filter(object -> base.find(object.key()).isEmpty())
        .filter(object -> !object.kind().is(Kind.Trait.ASSUMED))
        .map(NewMigrations::takenToExist)
        .forEach(effects::add);
    Replayer replayer = replayed(source, history);
    boolean edited = !provenance(project).declarations().equals(provenance(base).declarations());
    if (edited || project.objects().stream().anyMatch(table -> table.seed().isPresent())) {
      SchemaModel reached = replayed(source, history).finish().model();
      Plan rest = planPlainFiles(edited ? project : withSeeds(reached), reached);
      rest.steps()
          .forEach(
              step ->
                  replayer.runPlanned(
                      Source.derived(step.sql(), offset -> placeOf(rest.diff(), step))));
      effects.addAll(rest.effects());
      gaps.addAll(rest.gaps());
    }
    EditedMigrations edits = new EditedMigrations(dialect, base.migrations(), history);
    effects.addAll(edits.effects);
    gaps.addAll(edits.gaps);
    UnchangedGaps unchanged = new UnchangedGaps(project, base);
    // The replay has its own gaps for the migrations that run, and the others have run already.
    for (SchemaModel side : List.of(project, base)) {
      side.gaps().stream()
          .filter(gap -> !unchanged.contains(gap) && !provenance(side).ofMigrations().contains(gap))
          .forEach(gaps::add);
    }
    return new Migration(
        dialect,
        source,
        replayer.finish(),
        new ScriptContext(
            project.withConsumers(project.consumers().or(base.consumers())),
            gaps,
            new ReviewNotes(
                List.copyOf(unchanged.inProject()),
                Lists.transform(history.pending(), each -> each.identity().name())),
            effects,
            history.rules()));
  }

  private static Provenance provenance(SchemaModel model) {
    return model.provenance().orElseThrow();
  }

  private static Effect takenToExist(SchemaObject object) {
    return new Effect(
        Effect.Type.MAY_BE_REFUSED,
        object,
        Optional.empty(),
        "no migration creates it, so it is taken to predate them",
        Recovery.by("none is needed"),
        object.location());
  }

  private Replayer replayed(SchemaModel source, MigrationHistory history) {
    Replayer replayer = Replayer.ofMigrations(dialect.grammar(), dialect.referee(), source);
    for (MigrationFile.Text migration : history.pending()) {
      // The script runs in one session, so it says where each migration starts.
      replayer.run(
          Source.derived(use(migration.defaults()), offset -> migration.locate(0)), List.of());
      replayer.run(migration);
    }
    return replayer;
  }

  private String use(List<ObjectKey> containers) {
    return containers.stream()
        .map(
            key ->
                "USE " + keyword(key.namespace()) + " " + dialect.writer().name(key.name()) + ";")
        .collect(joining("\n"));
  }

  private String keyword(Namespace namespace) {
    return dialect.kinds().stream()
        .filter(kind -> kind.namespace().equals(namespace))
        .findFirst()
        .orElseThrow()
        .addressedAs();
  }

  /** The state that the migrations reach, with the project's rows in its seeded tables. */
  private SchemaModel withSeeds(SchemaModel reached) {
    return WarehouseStates.of(
            reached,
            table ->
                RenameHints.without(table).toBuilder()
                    .seed(project.find(table.key()).flatMap(SchemaObject::seed).orElse(null))
                    .build())
        .build();
  }

  /** Plans what still differs from {@code wanted} once the migrations have run. */
  private Plan planPlainFiles(SchemaModel wanted, SchemaModel reached) {
    SchemaModel.Builder state = WarehouseStates.of(reached, RenameHints::without).asWritten(true);
    reached.gaps().stream().filter(gap -> gap.key().isPresent()).forEach(state::gap);
    base.skipped().forEach(state::skipped);
    project.migrations().forEach(state::migration);
    Diff diff = Diff.between(wanted, state.build());
    Set<String> migrations =
        Stream.of(project, base)
            .flatMap(side -> side.migrations().stream())
            .map(each -> each.text().orElseThrow().locate(0).file())
            .collect(toImmutableSet());
    // Deleting a migration drops nothing, and an assumed object is nobody's to change.
    Plan plan =
        Plan.of(
            diff.leavingUntouched(
                diff.changes().stream()
                    .filter(change -> change.action() == Action.DROP && change.grant().isEmpty())
                    .filter(change -> migrations.contains(change.object().location().file()))
                    .map(Change::key)
                    .collect(toImmutableSet())),
            dialect.planner());
    Set<Gap> read = ImmutableSet.copyOf(Iterables.concat(project.gaps(), reached.gaps()));
    return plan.with(
        plan.steps(),
        plan.effects(),
        plan.gaps().stream().filter(gap -> !read.contains(gap)).toList());
  }

  private static Location placeOf(Diff diff, Step step) {
    return diff.target(step.object())
        .or(() -> diff.original(step.object()))
        .map(SchemaObject::location)
        .orElse(diff.project().origin());
  }
}
