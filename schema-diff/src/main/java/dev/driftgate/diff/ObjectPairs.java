package dev.driftgate.diff;

import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts the objects of two sides into those that need comparing and those that are plainly the
 * same, which are most. Each list keeps its side's order.
 *
 * @param same the project's objects that live has exactly, with nothing beside the definition that
 *     a comparison would look at
 * @param wanted the project's other objects
 * @param current the live objects that are not among the same
 * @param onlyProject the project's objects whose keys live lacks
 * @param onlyLive the live objects whose keys the project lacks
 */
record ObjectPairs(
    List<SchemaObject> same,
    List<SchemaObject> wanted,
    List<SchemaObject> current,
    List<SchemaObject> onlyProject,
    List<SchemaObject> onlyLive) {
  static ObjectPairs of(SchemaModel project, RenamedLiveObjects live) {
    List<SchemaObject> same = new ArrayList<>(project.objects().size());
    List<SchemaObject> wanted = new ArrayList<>();
    List<SchemaObject> onlyProject = new ArrayList<>();
    List<SchemaObject> matched = new ArrayList<>(project.objects().size());
    for (SchemaObject object : project.objects()) {
      SchemaObject counterpart = live.find(object.key()).orElse(null);
      if (counterpart != null
          && live.isAsItWas(counterpart)
          && areSame(project, object, counterpart)) {
        same.add(object);
        matched.add(counterpart);
      } else {
        wanted.add(object);
        if (counterpart == null) {
          onlyProject.add(object);
        }
      }
    }
    // An object that keeps its name also keeps its place in the order of keys.
    List<SchemaObject> current = new ArrayList<>();
    int passed = 0;
    for (SchemaObject object : live.all()) {
      if (passed < matched.size() && matched.get(passed).key().equals(object.key())) {
        passed++;
      } else {
        current.add(object);
      }
    }
    return new ObjectPairs(
        same,
        wanted,
        current,
        onlyProject,
        current.stream().filter(object -> project.find(object.key()).isEmpty()).toList());
  }

  @SuppressWarnings("ReferenceEquality") // A script or a shared file has left the very same object.
  private static boolean areSame(SchemaModel project, SchemaObject wanted, SchemaObject live) {
    return (wanted == live || (!project.isExact() && isOnlyDefined(live) && wanted.equals(live)))
        && isOnlyDefined(wanted);
  }

  private static boolean isOnlyDefined(SchemaObject object) {
    return object.facts().isEmpty()
        && object.maskedValues().isEmpty()
        && object.unsets().isEmpty()
        && object.seed().isEmpty()
        && !object.isPartial()
        && !ManagedScope.isReserved(object.key());
  }
}
