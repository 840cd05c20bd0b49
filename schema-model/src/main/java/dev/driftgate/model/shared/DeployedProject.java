package dev.driftgate.model.shared;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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
    return Stream.concat(keys(written), keys(printed)).collect(toImmutableSet());
  }

  private static Stream<ObjectKey> keys(SchemaModel model) {
    return Stream.concat(
        model.objects().stream().map(SchemaObject::key),
        Stream.concat(model.grants().stream(), model.blanketGrants().stream()).map(Grant::on));
  }

  /** The keys under which the two states differ, in what was written or in what was printed. */
  public Set<ObjectKey> differences(DeployedProject other) {
    return Sets.union(differences(written, other.written), differences(printed, other.printed));
  }

  /** The keys under which two models have different objects or grants. */
  public static Set<ObjectKey> differences(SchemaModel one, SchemaModel other) {
    return Streams.concat(
            lacking(one, other),
            lacking(other, one),
            differences(one.grants(), other.grants()),
            differences(one.blanketGrants(), other.blanketGrants()))
        .collect(toImmutableSet());
  }

  private static Stream<ObjectKey> differences(List<Grant> one, List<Grant> other) {
    return Sets.symmetricDifference(ImmutableSet.copyOf(one), ImmutableSet.copyOf(other)).stream()
        .map(Grant::on);
  }

  /** The keys of the first model's objects that the other lacks, or defines differently. */
  private static Stream<ObjectKey> lacking(SchemaModel one, SchemaModel other) {
    return one.objects().stream()
        .filter(object -> other.find(object.key()).filter(object::equals).isEmpty())
        .map(SchemaObject::key);
  }

  /** The part of a model that lies under these keys. */
  public static SchemaModel under(Set<ObjectKey> keys, SchemaModel model) {
    return keys(model).allMatch(keys::contains)
        ? model
        : model.toBuilder(keys::contains, grant -> keys.contains(grant.on())).build();
  }

  /** This state, with the other's coverage and with whatever the other holds under these keys. */
  public DeployedProject with(DeployedProject other, Set<ObjectKey> keys) {
    return new DeployedProject(
        id, version, with(written, other.written, keys), with(printed, other.printed, keys));
  }

  private static SchemaModel with(SchemaModel base, SchemaModel other, Set<ObjectKey> keys) {
    if (keys(base).allMatch(keys::contains)) {
      return under(keys, other);
    }
    SchemaModel.Builder both = other.toBuilder(keys::contains, grant -> keys.contains(grant.on()));
    base.objects().stream().filter(object -> !keys.contains(object.key())).forEach(both::add);
    base.grants().stream().filter(grant -> !keys.contains(grant.on())).forEach(both::grant);
    base.blanketGrants().stream()
        .filter(grant -> !keys.contains(grant.on()))
        .forEach(both::blanketGrant);
    return both.build();
  }
}
