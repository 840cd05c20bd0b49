package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.Spellings;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Internal;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.DeployedProject;
import dev.driftgate.model.shared.DeployedProjects;
import dev.driftgate.model.shared.ObjectTexts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The last deployed project as the third side of a comparison. It tells a deleted line from one
 * that was never written, a hotfix from an edit, and the platform's spelling from the project's.
 */
@Internal
public final class LastDeploy {

  private final SchemaModel project;
  private final SchemaModel live;
  private final List<DeployedProject> all;
  private final DeployedProject own;
  private final ManagedScope scope;

  private LastDeploy(
      SchemaModel project, SchemaModel live, List<DeployedProject> all, DeployedProject own) {
    this.project = project;
    this.live = live;
    this.all = all;
    this.own = own;
    scope = new ManagedScope(project, live);
  }

  /** The project's last deploy to live; empty if live has no record of one. */
  public static Optional<LastDeploy> of(SchemaModel project, SchemaModel live) {
    List<DeployedProject> all = live.deployed().map(DeployedProjects::projects).orElse(List.of());
    if (all.isEmpty()
        || project.isExact()
        || !project.platform().name().equals(live.platform().name())) {
      return Optional.empty();
    }
    ManagedScope scope = new ManagedScope(project, live);
    return find(all, project, object -> wouldDrop(scope, live, object))
        .map(own -> new LastDeploy(project, live, all, own));
  }

  /**
   * The record that has most in common with a project, if that is half of the smaller of the two.
   * Projects have no names, but no two of them can manage the same objects in a schema.
   *
   * @param dropped whether the project would drop an object that it does not declare
   */
  public static Optional<DeployedProject> find(
      List<DeployedProject> all, SchemaModel project, Predicate<SchemaObject> dropped) {
    return all.stream()
        .map(each -> Map.entry(each, overlap(each.written(), project, dropped)))
        .filter(each -> each.getValue() > 0)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private static long overlap(
      SchemaModel written, SchemaModel project, Predicate<SchemaObject> dropped) {
    List<SchemaObject> before = inSchemas(written);
    List<SchemaObject> now = inSchemas(project);
    if (before.isEmpty() || now.isEmpty()) {
      // Several projects may declare one database or role, so a project of only those needs a
      // majority.
      Set<Object> mine = lines(project);
      Set<Object> theirs = lines(written);
      int common = Sets.intersection(mine, theirs).size();
      return 2 * common > Math.min(mine.size(), theirs.size()) ? common : 0;
    }
    long common =
        before.stream()
            .filter(object -> declares(project, object.key()) || dropped.test(object))
            .count();
    return 2 * common >= Math.min(before.size(), now.size()) ? common : 0;
  }

  private static List<SchemaObject> inSchemas(SchemaModel model) {
    return model.objects().stream()
        .filter(object -> !object.isPartial() && object.key().namespace().depth() >= 3)
        .toList();
  }

  private static Set<Object> lines(SchemaModel model) {
    return ImmutableSet.copyOf(
        Iterables.concat(Lists.transform(model.objects(), SchemaObject::key), model.grants()));
  }

  private static boolean declares(SchemaModel project, ObjectKey key) {
    return project.find(key).filter(object -> !object.isPartial()).isPresent();
  }

  private static boolean wouldDrop(ManagedScope scope, SchemaModel live, SchemaObject object) {
    ObjectKey key = object.key();
    return scope.covers(key)
        && live.covers(key)
        && !scope.leavesToOthers(key, object.kind().keyword());
  }

  public DeployedProject record() {
    return own;
  }

  /**
   * The project, with its deleted lines as removals, and its expressions equal to their printed
   * forms.
   */
  public SchemaModel wanted() {
    return respelled(DeletedLines.addTo(project, removable()));
  }

  /** The recorded lines that are this project's alone to take back. */
  private SchemaModel removable() {
    List<SchemaModel> others =
        all.stream().filter(each -> each.id() != own.id()).map(DeployedProject::written).toList();
    Set<Grant> theirs =
        others.stream()
            .flatMap(other -> other.grants().stream())
            .map(Grant::identity)
            .collect(toImmutableSet());
    // A project that leaves objects behind may have been split, and the other part may now write
    // what lies outside schemas.
    boolean split =
        inSchemas(own.written()).stream()
            .anyMatch(
                object ->
                    !declares(project, object.key())
                        && !scope.excludes(object.key())
                        && !wouldDrop(scope, live, object)
                        && !scope.shares(object.key()));
    Predicate<ObjectKey> mine = key -> live.covers(key) && !(split && key.namespace().depth() == 1);
    Predicate<Grant> mineAlone =
        grant -> mine.test(grant.on()) && !theirs.contains(grant.identity());
    SchemaModel.Builder lines =
        own.written().toBuilder(
            key ->
                mine.test(key)
                    && (key.namespace().depth() >= 3
                        || others.stream().allMatch(other -> other.find(key).isEmpty())),
            mineAlone);
    for (Grant blanket : own.written().blanketGrants()) {
      live.objects().stream()
          .filter(object -> blanket.reaches(object) && own.written().find(object.key()).isEmpty())
          .map(object -> blanket.onObject(object.key()))
          .filter(mineAlone)
          .forEach(lines::grant);
    }
    return lines.coverage(live.coverage()).build();
  }

  private SchemaModel respelled(SchemaModel wanted) {
    Platform platform = project.platform();
    RenamedLiveObjects written = renamed(own.written());
    RenamedLiveObjects printed = renamed(own.printed());
    RenamedLiveObjects current = renamed(live);
    List<SchemaObject> respelled = new ArrayList<>();
    for (SchemaObject object : wanted.objects()) {
      ObjectKey key = object.key();
      List<Spellings.Pair> known =
          written
              .find(key)
              .flatMap(
                  said -> printed.find(key).map(shown -> Spellings.between(platform, said, shown)))
              .orElse(List.of());
      if (!known.isEmpty() && current.find(key).isPresent()) {
        SetMultimap<ObjectTexts.Place, SqlText> now =
            Spellings.in(platform, current.find(key).get());
        respelled.add(
            Spellings.equate(
                platform,
                object,
                known.stream()
                    .filter(pair -> !now.containsEntry(pair.place(), pair.mine()))
                    .toList()));
      }
    }
    return respelled.isEmpty() ? wanted : wanted.with(respelled, List.of());
  }

  private RenamedLiveObjects renamed(SchemaModel model) {
    return new RenamedLiveObjects(project, model, Diff.NOTHING, new DiffNotices());
  }

  /** Compares the {@link #wanted} project with live, and tells where each difference arose. */
  public Diff compare() {
    SchemaModel wanted = wanted();
    return Diff.between(
        wanted, live, Optional.of(new Baseline(wanted, live, undisturbed(wanted), true)));
  }

  /**
   * Live as it would be if nobody had changed what was deployed. Whatever the record cannot speak
   * of stays as it is live, so that a change to it counts as the project's.
   */
  private SchemaModel undisturbed(SchemaModel wanted) {
    SchemaModel printed = own.printed();
    Set<ObjectKey> recorded = own.keys();
    Set<ObjectKey> grantees =
        own.written().grants().stream()
            .filter(grant -> !grant.isOwnership())
            .map(Grant::grantee)
            .collect(toImmutableSet());
    Set<Grant> revoked = Set.copyOf(wanted.revocations());
    SchemaModel.Builder state =
        live.toBuilder(
            key -> printed.find(key).isEmpty() && !isNewSinceDeploy(key),
            grant ->
                !recorded.contains(grant.on())
                    && !(printed.covers(grant.on())
                        && grantees.contains(grant.grantee())
                        && !revoked.contains(grant.identity())));
    printed
        .objects()
        .forEach(
            object ->
                state.add(
                    live.find(object.key()).map(now -> observedAs(object, now)).orElse(object)));
    printed.grants().forEach(state::grant);
    return state.build().withConsumers(live.consumers());
  }

  /** Whether the last deploy would have recorded or dropped this live object, had it been there. */
  private boolean isNewSinceDeploy(ObjectKey key) {
    if (!own.printed().covers(key)
        || own.written().find(key).isPresent()
        || BackupNames.isReserved(key)) {
      return false;
    }
    return project.find(key).isPresent()
        ? declares(project, key) && key.namespace().depth() >= 3 && !scope.shares(key)
        : wouldDrop(scope, live, live.find(key).orElseThrow())
            && !project.links().holdsAnything(key);
  }

  /**
   * The printed object with live's facts, and with live's value for each setting that was not read.
   */
  private SchemaObject observedAs(SchemaObject printed, SchemaObject now) {
    if (!printed.kind().equals(now.kind())) {
      return printed;
    }
    SchemaObject.Builder object = printed.toBuilder().facts(now.facts());
    project.find(now.key()).filter(wanted -> wanted.kind().equals(now.kind())).stream()
        .flatMap(wanted -> project.platform().unseen(wanted, printed).stream())
        .flatMap(name -> now.kind().attribute(name).stream())
        .forEach(attribute -> object.copy(attribute, now));
    return object.build();
  }
}
