package dev.driftgate.deploy.internal.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.driftgate.Review;
import dev.driftgate.deploy.internal.format.PackedSnapshot;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.LastDeploy;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Scope;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.Unseen;
import dev.driftgate.model.shared.DeployedProject;
import dev.driftgate.model.shared.DeployedProjects;
import dev.driftgate.model.shared.Exclusions;
import dev.driftgate.model.shared.ObjectTexts;
import dev.driftgate.sql.shared.rename.RenameHints;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a plan changes in its project's baseline. It is approved with the plan, so a deploy records
 * nothing of an object that it does not touch beyond what the review saw.
 *
 * @param project the id of the baseline that the plan was made against; 0 for none
 * @param version that baseline's version
 * @param keys the keys whose entries are replaced or removed
 * @param written a snapshot of what the project says under those keys
 * @param printed a snapshot of what live showed under them, unless the plan touches them
 */
public record BaselineUpdate(
    int project,
    int version,
    List<ObjectKey> keys,
    PackedSnapshot written,
    PackedSnapshot printed) {

  /** That of a plan that leaves the baseline as it is. */
  public static final BaselineUpdate NONE =
      new BaselineUpdate(0, 0, List.of(), PackedSnapshot.NONE, PackedSnapshot.NONE);

  /**
   * A hand-written script or a rollback has no project, and so leaves the baseline alone. So does a
   * review that could not read it.
   */
  public static BaselineUpdate of(Review review, Set<ObjectKey> touched) {
    SchemaModel project = review.project();
    SchemaModel live = review.live();
    if (project.isExact() || live.deployed().flatMap(DeployedProjects::unreadable).isPresent()) {
      return NONE;
    }
    DeployedProject last =
        LastDeploy.of(project, live)
            .map(LastDeploy::record)
            .orElse(DeployedProject.none(live.platform()));
    Predicate<ObjectKey> held = held(review, last);
    Set<ObjectKey> defined = new HashSet<>();
    project
        .objects()
        .forEach(
            object -> {
              defined.add(object.key());
              defined.addAll(object.key().containers());
            });
    if (last.id() == 0) {
      // The first record holds all that the review saw, so a postponed change is no hotfix later.
      Iterables.concat(review.changes(), review.filteredOut())
          .forEach(
              change ->
                  change
                      .before()
                      .filter(any -> change.grant().isEmpty())
                      .map(SchemaObject::key)
                      .filter(held)
                      .ifPresent(defined::add));
    }
    // Another tool, such as a pipeline, makes these changes later, so their printed form is
    // unknown.
    Set<ObjectKey> delegated =
        review.plan().changes().stream()
            .filter(change -> change.grant().isEmpty() && !touched.contains(change.key()))
            .map(Change::key)
            .filter(held.negate())
            .collect(toImmutableSet());
    Set<ObjectKey> granted = new HashSet<>(defined);
    Iterables.concat(project.grants(), project.blanketGrants())
        .forEach(grant -> granted.add(grant.on()));
    Scope scope =
        project.mandate().scope().schemas().isPresent()
            ? project.mandate().scope()
            : live.coverage();
    Scope managed =
        new Scope(
            scope.schemas(),
            scope.databases(),
            ImmutableSet.copyOf(
                    Iterables.concat(live.coverage().exclusions(), project.mandate().exclusions()))
                .asList(),
            Optional.empty());
    SchemaModel said =
        stored(project, held.negate(), held.negate())
            .asWritten(project.isAsWritten())
            .facts(project.isObserved() ? Map.of(Facts.WAREHOUSE.name(), "") : Map.of())
            .build();
    DeployedProject next =
        new DeployedProject(
            last.id(),
            last.version(),
            last.id() == 0 ? said : reread(said, last.written()),
            stored(
                    live,
                    key -> defined.contains(key) && !delegated.contains(key),
                    granted::contains)
                .coverage(managed)
                .build());

    Set<ObjectKey> keys =
        new HashSet<>(DeployedProject.differences(last.written(), next.written()));
    keys.addAll(Sets.symmetricDifference(last.keys(), next.keys()));
    defined.stream()
        .filter(key -> last.printed().find(key).isPresent() != next.printed().find(key).isPresent())
        .forEach(keys::add);
    touched.stream()
        .filter(
            key ->
                granted.contains(key)
                    || (live.find(key).isPresent() && review.plan().diff().target(key).isEmpty()))
        .forEach(keys::add);
    keys.removeIf(last.id() == 0 ? new Exclusions(live.platform(), managed.exclusions()) : held);
    if (keys.isEmpty()) {
      return NONE;
    }
    return new BaselineUpdate(
        last.id(),
        last.version(),
        ImmutableList.sortedCopyOf(keys),
        packed(next.written(), keys),
        packed(next.printed(), Sets.difference(keys, touched)));
  }

  /** The keys that an exclusion or an accepted gap keeps from becoming what the project says. */
  private static Predicate<ObjectKey> held(Review review, DeployedProject last) {
    Diff planned = review.plan().diff();
    Set<ObjectKey> done = planned.changes().stream().map(Change::key).collect(toImmutableSet());
    Set<ObjectKey> held = new HashSet<>();
    for (Change change : Iterables.concat(review.changes(), review.filteredOut())) {
      if (!done.contains(change.key())) {
        held.add(change.grant().map(Grant::on).orElse(change.key()));
      }
    }
    for (Gap gap : review.acceptedGaps()) {
      gap.unlisted()
          .ifPresent(
              hidden -> {
                last.keys().stream().filter(hidden::hides).forEach(held::add);
                last.written().grants().stream()
                    .filter(hidden::hides)
                    .map(Grant::on)
                    .forEach(held::add);
              });
    }
    Exclusions excluded =
        new Exclusions(review.live().platform(), review.project().mandate().exclusions());
    return key ->
        held.contains(key)
            || excluded.test(key)
            || planned.isUntouched(key)
            || planned.isPostponed(key);
  }

  /**
   * Some of a model's definitions and grants, without hints and without the facts that change by
   * themselves.
   */
  public static SchemaModel.Builder stored(
      SchemaModel model, Predicate<ObjectKey> objects, Predicate<ObjectKey> grantsOn) {
    Set<String> lasting = Set.of(Facts.OWNER.name(), Unseen.PARTS.name());
    SchemaModel.Builder part = model.emptyBuilder();
    model.objects().stream()
        .filter(object -> objects.test(object.key()))
        .map(RenameHints::without)
        .map(
            object ->
                object.unsets().isEmpty() && lasting.containsAll(object.facts().keySet())
                    ? object
                    : object.toBuilder()
                        .unsets(List.of())
                        .facts(Maps.filterKeys(object.facts(), lasting::contains))
                        .build())
        .forEach(part::add);
    model.grants().stream().filter(grant -> grantsOn.test(grant.on())).forEach(part::grant);
    model.blanketGrants().stream()
        .filter(grant -> grantsOn.test(grant.on()))
        .forEach(part::blanketGrant);
    return part;
  }

  /**
   * The model as it will be read from the record, where each expression is again only its text. An
   * object that has none, and equals what is {@code recorded}, reads as it is.
   */
  private static SchemaModel reread(SchemaModel model, SchemaModel recorded) {
    SchemaModel.Builder doubtful = model.emptyBuilder();
    for (SchemaObject object : model.objects()) {
      if (hasSql(object) || recorded.find(object.key()).filter(object::equals).isEmpty()) {
        doubtful.add(object);
      }
    }
    return model.with(
        PackedSnapshot.of(doubtful.build()).model(model.platform(), "the project").objects(),
        List.of());
  }

  private static boolean hasSql(SchemaObject object) {
    List<Object> texts = new ArrayList<>();
    ObjectTexts.visit(object, name -> name, comment -> false, (place, text) -> texts.add(text));
    return texts.stream().anyMatch(SqlText.class::isInstance);
  }

  private static PackedSnapshot packed(SchemaModel model, Set<ObjectKey> keys) {
    return PackedSnapshot.of(DeployedProject.under(keys, model));
  }

  /** The entries under the {@link #keys}. */
  DeployedProject entries(Platform platform) {
    return new DeployedProject(
        project, version, written.model(platform, "the plan"), printed.model(platform, "the plan"));
  }
}
