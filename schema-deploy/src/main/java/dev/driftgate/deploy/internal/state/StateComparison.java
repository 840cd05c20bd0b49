package dev.driftgate.deploy.internal.state;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.RowDiff;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import dev.driftgate.sql.shared.rename.RenameHints;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Compares a live read with a simulated state. It uses the ordinary schema comparison, since a
 * platform adds details to an object that a replay cannot predict.
 */
public final class StateComparison {
  private static final int MOST_SHOWN = 5;

  private final Set<ObjectKey> keys;
  private final Respellings respellings;
  private final Set<Grant> known = new HashSet<>();

  /**
   * Prepares a comparison.
   *
   * @param keys the objects to look at
   * @param states the states around the step. A live grant that none of them holds is ignored.
   */
  public StateComparison(Set<ObjectKey> keys, List<SchemaModel> states, Respellings respellings) {
    this.respellings = respellings;
    this.keys = new TreeSet<>(keys);
    states.forEach(state -> known.addAll(state.grants()));
  }

  /** One line for each way in which {@code live} is not as expected. */
  public List<String> between(SchemaModel expected, SchemaModel live) {
    List<String> found = new ArrayList<>(unread(live, keys));
    SchemaModel.Builder wanted = SchemaModel.builder(live.platform());
    SchemaModel.Builder actual = SchemaModel.builder(live.platform());
    Set<List<Object>> future =
        live.grants().stream()
            .filter(grant -> grant.reach() == Grant.Reach.FUTURE)
            .map(grant -> List.<Object>of(grant.privilege(), grant.grantee()))
            .collect(toImmutableSet());
    Set<ObjectKey> context = new HashSet<>();
    for (ObjectKey key : Sets.filter(keys, live::covers)) {
      Optional<SchemaObject> should = expected.find(key);
      Optional<SchemaObject> is = live.find(key);
      if (should.isPresent() && is.isPresent()) {
        wanted.add(comparable(respellings.allowedIn(should.get(), is.get())));
        actual.add(comparable(is.get()));
        if (RowDiff.contradicts(live.platform(), should.get(), is.get())) {
          found.add(
              is.get()
                  + is.get()
                      .seed()
                      .flatMap(Seed::unread)
                      .map(why -> " has rows that are not known: " + why)
                      .orElse(" differs in its rows"));
        }
        context.addAll(key.containers());
      } else if (should.filter(object -> !object.isPartial()).isPresent()) {
        found.add(should.get() + " is missing");
      } else if (is.filter(object -> !object.isPartial() && !isImplied(expected, key))
          .isPresent()) {
        found.add(is.get() + " is there, and should not be");
      }
      found.addAll(
          grants(
              AffectedObjects.grantsOn(expected, key),
              AffectedObjects.grantsOn(live, key),
              future));
    }
    // Give both sides the same containers, so that objects inherit the same values.
    for (ObjectKey container : Sets.difference(context, keys)) {
      live.find(container).ifPresent(wanted::add);
      live.find(container).ifPresent(actual::add);
    }
    for (Change change : Diff.between(wanted.build(), actual.build()).changes()) {
      found.add(
          change.object()
              + " differs"
              + change.details().stream()
                  .findFirst()
                  .map(
                      detail ->
                          Stream.of(detail.path(), detail.attribute())
                              .flatMap(Optional::stream)
                              .map(Object::toString)
                              .collect(joining(" ", " in ", "")))
                  .orElse(""));
    }
    return found;
  }

  private static boolean isImplied(SchemaModel model, ObjectKey key) {
    return model.platform().isBuiltIn(key) || model.links().holdsAnything(key);
  }

  /**
   * Removes hints and rows, and alters a reserved name so that the comparison does not skip the
   * object.
   */
  private static SchemaObject comparable(SchemaObject object) {
    SchemaObject plain = RenameHints.without(object).toBuilder().seed(null).build();
    return BackupNames.isReserved(object.key())
        ? plain.toBuilder().name(object.name().sibling(object.name().simple() + " ")).build()
        : plain;
  }

  /**
   * The missing and the unexpected grants. This allows for a platform that lists ALL as single
   * privileges, gives each object an owner and applies future grants.
   */
  private List<String> grants(List<Grant> expected, List<Grant> live, Set<List<Object>> future) {
    Set<Grant> should = new HashSet<>(expected);
    Set<Grant> held = new HashSet<>(live);
    Set<ObjectKey> grantees = live.stream().map(Grant::grantee).collect(toImmutableSet());
    return Stream.concat(
            expected.stream()
                .filter(grant -> grant.reach() != Grant.Reach.ALL)
                .filter(
                    grant ->
                        grant.privilege().equals(Grant.ALL)
                            ? !grantees.contains(grant.grantee())
                            : !held.contains(grant) && !held.contains(grant.withGrantOption(true)))
                .map(grant -> "the grant of " + grant + " is missing"),
            live.stream()
                .filter(grant -> known.contains(grant) && !should.contains(grant))
                .filter(grant -> !grant.isOwnership())
                .filter(
                    grant ->
                        grant.reach() == Grant.Reach.FUTURE
                            || !future.contains(
                                List.<Object>of(grant.privilege(), grant.grantee())))
                .map(grant -> "the grant of " + grant + " is there, and should not be"))
        .toList();
  }

  /**
   * One line for each of these objects that could not be read, and so is not known to be absent or
   * unchanged.
   */
  static List<String> unread(SchemaModel live, Set<ObjectKey> keys) {
    return live.gaps().stream()
        .filter(
            gap ->
                gap.key().filter(key -> keys.contains(key) && live.find(key).isEmpty()).isPresent()
                    || gap.unlisted()
                        .filter(
                            hidden ->
                                keys.stream()
                                    .anyMatch(key -> hidden.hides(key) && live.find(key).isEmpty()))
                        .isPresent())
        .map(gap -> gap.object() + " cannot be read (" + gap.reason() + ")")
        .toList();
  }

  public static String summary(List<String> lines) {
    return lines.stream().limit(MOST_SHOWN).collect(joining("; "))
        + (lines.size() > MOST_SHOWN ? "; and " + (lines.size() - MOST_SHOWN) + " more" : "");
  }
}
