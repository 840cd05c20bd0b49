package dev.driftgate.sql.internal.replay;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.ReferenceIndex;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.replay.Warehouse.Index;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Builds a referee's indexes when they are first used, and keeps them up to date. */
final class RefereeIndexes {
  private final Catalog catalog;

  /** For each container or overloaded name, the indexes of its objects. May hold stale entries. */
  private final Map<ObjectKey, Map<Index, SetMultimap<Object, ObjectKey>>> byScope =
      new HashMap<>();

  RefereeIndexes(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Those of a scope's {@code members} that the index lists under any of the values. */
  List<SchemaObject> find(
      ObjectKey scope, Supplier<List<SchemaObject>> members, Index index, Set<?> values) {
    SetMultimap<Object, ObjectKey> listed =
        byScope
            .computeIfAbsent(scope, any -> new HashMap<>())
            .computeIfAbsent(
                index,
                any -> {
                  SetMultimap<Object, ObjectKey> keys = LinkedHashMultimap.create();
                  members.get().forEach(member -> add(member, index, keys));
                  return keys;
                });
    return values.stream()
        .flatMap(value -> listed.get(value).stream())
        .distinct()
        .flatMap(key -> catalog.find(key).stream())
        .filter(object -> index.lists(object, values))
        .toList();
  }

  void putting(SchemaObject object) {
    if (byScope.isEmpty()) {
      return;
    }
    List<ObjectKey> scopes = new ArrayList<>(object.key().containers());
    if (!object.key().signature().isEmpty()) {
      scopes.add(ReferenceIndex.overloads(object.key()));
    }
    for (ObjectKey scope : scopes) {
      byScope.getOrDefault(scope, Map.of()).forEach((index, keys) -> add(object, index, keys));
    }
  }

  private static void add(SchemaObject object, Index index, SetMultimap<Object, ObjectKey> keys) {
    index.values(object).forEach(value -> keys.put(value, object.key()));
  }
}
