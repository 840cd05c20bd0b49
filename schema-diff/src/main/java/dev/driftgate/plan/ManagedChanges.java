package dev.driftgate.plan;

import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.Unapplied;
import dev.driftgate.model.Grant;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The changes that are {@linkplain ChangePlan#leaveTo left to other tools}, and what waits for
 * them.
 */
final class ManagedChanges {
  private final Diff diff;

  /** The tool that creates or alters each object. */
  private final Map<ObjectKey, String> makers = new HashMap<>();

  ManagedChanges(Diff diff, List<ChangePlan> plans) {
    this.diff = diff;
    for (ChangePlan plan : plans) {
      if (plan.change().grant().isEmpty() && plan.change().after().isPresent()) {
        plan.manager().ifPresent(tool -> makers.put(plan.change().key(), tool));
      }
    }
  }

  /**
   * Says why a change gets no step, if a tool is the reason. A grant on an object that a tool has
   * yet to create is put off here, since the platform would refuse it.
   */
  Optional<Unapplied> leaveOut(ChangePlan plan) {
    Change change = plan.change();
    Optional<String> first =
        change.grant().map(Grant::on).filter(key -> diff.current(key).isEmpty()).map(makers::get);
    Optional<String> reason =
        plan.manager()
            .map(tool -> "its " + tool + " makes this change, so no statement is written")
            .or(
                () ->
                    first.map(
                        tool ->
                            "its object does not exist until the "
                                + tool
                                + " makes it; compare again then"));
    first.ifPresent(plan::leaveTo);
    return reason.map(why -> new Unapplied(change.object(), change.grant(), Optional.empty(), why));
  }

  /** The external steps that must run before an object's statements: its own, and its makers. */
  List<String> awaitedBy(SchemaObject object) {
    if (makers.isEmpty()) {
      return object.externalSteps();
    }
    Stream<ObjectKey> needed =
        Stream.concat(
            diff.references(object).stream(),
            object.key().containers().stream()
                .filter(
                    key -> diff.current(key).isEmpty() && !diff.live().links().holdsAnything(key)));
    return Stream.concat(
            object.externalSteps().stream(),
            needed.flatMap(key -> Stream.ofNullable(makers.get(key))))
        .toList();
  }
}
