package dev.driftgate.diff;

import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.RenamePropagation;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The live objects as they will be named once every declared rename is done. */
final class RenamedLiveObjects {
  private final SchemaModel live;
  private final ObjectRenames objectRenames;

  /** Whether any hint may apply. If none does, the maps stay empty and live itself is asked. */
  private final boolean hinted;

  private final Map<ObjectKey, SchemaObject> originals = new LinkedHashMap<>();
  private final Map<ObjectKey, SchemaObject> renamed = new LinkedHashMap<>();
  private final Map<ObjectKey, ColumnRenames> columnRenames = new HashMap<>();
  private final Map<ObjectKey, SchemaObject> displaced = new HashMap<>();

  RenamedLiveObjects(
      SchemaModel project, SchemaModel live, Predicate<ObjectKey> untouched, DiffNotices notices) {
    Platform platform = project.platform();
    objectRenames = new ObjectRenames(project, live, untouched, notices);
    this.live = live;
    hinted =
        !objectRenames.isEmpty() || project.objects().stream().anyMatch(ColumnRenames::areHintedIn);
    for (SchemaObject object : hinted ? live.objects() : List.<SchemaObject>of()) {
      ObjectKey key = objectRenames.after(object.key());
      if (objectRenames.displaces(object)) {
        displaced.put(key, object);
        continue;
      }
      originals.put(key, object);
      project
          .find(key)
          .filter(wanted -> wanted.kind().equals(object.kind()) && !untouched.test(key))
          .map(wanted -> ColumnRenames.between(platform, wanted, object, notices))
          .filter(renames -> !renames.isEmpty())
          .ifPresent(renames -> columnRenames.put(key, renames));
    }
    originals.forEach((key, object) -> renamed.put(key, follow(platform, key, object)));
  }

  private SchemaObject follow(Platform platform, ObjectKey key, SchemaObject original) {
    SchemaObject object = original;
    if (!objectRenames.isEmpty()) {
      object =
          RenamePropagation.references(object, objectRenames::after).toBuilder()
              .name(key.name())
              .build();
    }
    if (!columnRenames.isEmpty()) {
      object = columnRenames(key).withoutDisplaced(object);
      for (Map.Entry<ColumnPath, Map<String, String>> struct :
          columnRenames(key).newFieldNames().entrySet()) {
        object = RenamePropagation.fields(platform, object, struct.getKey(), struct.getValue());
      }
      if (!columnRenames(key).newNames().isEmpty()) {
        object = RenamePropagation.columns(platform, object, columnRenames(key).newNames());
      }
      for (ObjectKey parent : object.references()) {
        if (!columnRenames(parent).newNames().isEmpty()) {
          object =
              RenamePropagation.parentColumns(
                  platform, object, parent.name(), columnRenames(parent).newNames());
        }
      }
    }
    return object;
  }

  Collection<SchemaObject> all() {
    return hinted ? renamed.values() : live.objects();
  }

  Optional<SchemaObject> find(ObjectKey key) {
    return hinted ? Optional.ofNullable(renamed.get(key)) : live.find(key);
  }

  Optional<SchemaObject> original(ObjectKey key) {
    return hinted ? Optional.ofNullable(originals.get(key)) : live.find(key);
  }

  /** Whether no rename gives the object, or one of its columns, another name. */
  boolean isAsItWas(SchemaObject object) {
    ObjectKey key = object.key();
    return !hinted
        || (!columnRenames.containsKey(key) && original(key).orElseThrow().key().equals(key));
  }

  Optional<SchemaObject> displaced(ObjectKey key) {
    return Optional.ofNullable(displaced.get(key));
  }

  ObjectRenames objectRenames() {
    return objectRenames;
  }

  ColumnRenames columnRenames(ObjectKey key) {
    return columnRenames.getOrDefault(key, ColumnRenames.NONE);
  }
}
