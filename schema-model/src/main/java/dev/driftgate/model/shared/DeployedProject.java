package dev.driftgate.model.shared;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import java.util.List;
import java.util.Set;

/**
 * What deploys have recorded of one project: its baseline. An object and the grants on it are
 * recorded together, under the object's key.
 *
 * @param id tells the projects of one warehouse apart; 0 for one that has no record yet
 * @param version the number of the log entry that holds this state; 0 for none
 * @param written what the project said
 * @param printed what the platform printed back. Its coverage is what the project managed.
 */
public record DeployedProject(int id, int version, SchemaModel written, SchemaModel printed) {

  /** The state of a project that was never deployed. */
  public static DeployedProject none(Platform platform) {
    SchemaModel empty = SchemaModel.builder(platform).build();
    return new DeployedProject(0, 0, empty, empty);
  }

  public Set<ObjectKey> keys() {
    return Sets.union(parts(written).keySet(), parts(printed).keySet()).immutableCopy();
  }

  /** The keys under which the two states differ, in what was written or in what was printed. */
  public Set<ObjectKey> differences(DeployedProject other) {
    return Sets.union(differences(written, other.written), differences(printed, other.printed));
  }

  /** The keys under which two models have different objects or grants. */
  public static Set<ObjectKey> differences(SchemaModel one, SchemaModel other) {
    SetMultimap<ObjectKey, Object> mine = parts(one);
    SetMultimap<ObjectKey, Object> theirs = parts(other);
    return Sets.union(mine.keySet(), theirs.keySet()).stream()
        .filter(key -> !mine.get(key).equals(theirs.get(key)))
        .collect(toImmutableSet());
  }

  private static SetMultimap<ObjectKey, Object> parts(SchemaModel model) {
    SetMultimap<ObjectKey, Object> parts = LinkedHashMultimap.create();
    model.objects().forEach(object -> parts.put(object.key(), object));
    model.grants().forEach(grant -> parts.put(grant.on(), grant));
    model.blanketGrants().forEach(grant -> parts.put(grant.on(), List.of(grant)));
    return parts;
  }

  /** This state, with the other's coverage and with whatever the other holds under these keys. */
  public DeployedProject with(DeployedProject other, Set<ObjectKey> keys) {
    return new DeployedProject(
        id, version, with(written, other.written, keys), with(printed, other.printed, keys));
  }

  private static SchemaModel with(SchemaModel base, SchemaModel other, Set<ObjectKey> keys) {
    SchemaModel.Builder both = other.toBuilder(keys::contains, grant -> keys.contains(grant.on()));
    SchemaModel rest =
        base.toBuilder(key -> !keys.contains(key), grant -> !keys.contains(grant.on())).build();
    rest.objects().forEach(both::add);
    rest.grants().forEach(both::grant);
    rest.blanketGrants().forEach(both::blanketGrant);
    return both.build();
  }
}
