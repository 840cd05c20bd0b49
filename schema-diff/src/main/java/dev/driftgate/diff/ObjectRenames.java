package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import dev.driftgate.diff.shared.RenameAliases;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Where each live object will be once the project's declared renames are done. */
final class ObjectRenames {
  private final Map<ObjectKey, ObjectName> newNames = new HashMap<>();
  private final Set<ObjectKey> taken = new HashSet<>();

  /** Resolves containers first, since renaming one also renames its contents. */
  ObjectRenames(
      SchemaModel project, SchemaModel live, Predicate<ObjectKey> untouched, DiffNotices notices) {
    for (int depth = 1; depth <= 3; depth++) {
      Map<ObjectKey, ObjectKey> hints = new LinkedHashMap<>();
      for (SchemaObject object : project.objects()) {
        if (object.renamedFrom().isPresent()
            && object.key().namespace().depth() == depth
            && !untouched.test(object.key())) {
          object
              .renamedFrom()
              .ifPresent(
                  old -> hints.put(object.key(), withContainers(object.key().withName(old))));
        }
      }
      if (!hints.isEmpty()) {
        resolve(hints, project, live, notices);
      }
    }
  }

  private void resolve(
      Map<ObjectKey, ObjectKey> hints, SchemaModel project, SchemaModel live, DiffNotices notices) {
    Map<ObjectKey, SchemaObject> present = new HashMap<>();
    live.objects().stream()
        .filter(object -> !RenameAliases.isOne(object))
        .forEach(object -> present.put(after(object.key()), object));
    Set<ObjectKey> inhabited =
        project.objects().stream()
            .flatMap(object -> object.key().containers().stream())
            .collect(toImmutableSet());
    RenameHintMatcher<ObjectKey> outcome =
        RenameHintMatcher.resolve(
            hints,
            key ->
                project.find(key).filter(object -> !RenameAliases.isOne(object)).isPresent()
                    || inhabited.contains(key),
            present::containsKey);
    for (ObjectKey key : outcome.tangled()) {
      notices.withhold(
          key,
          requireNonNull(hints.get(key)),
          RenameHintMatcher.TANGLED,
          project.find(key).orElseThrow().location());
    }
    outcome
        .ignored()
        .forEach((key, reason) -> notices.ignore(project.find(key).orElseThrow(), reason));
    outcome
        .applied()
        .forEach(
            (key, old) -> {
              SchemaObject object = project.find(key).orElseThrow();
              Kind liveKind = requireNonNull(present.get(old)).kind();
              if (liveKind.equals(object.kind())) {
                newNames.put(old, key.name());
                taken.add(key);
              } else {
                notices.ignore(object, old + " is a " + liveKind + ", not a " + object.kind());
              }
            });
  }

  /** Whether this is a rename alias whose name a renamed object takes. */
  boolean displaces(SchemaObject live) {
    return !isEmpty() && RenameAliases.isOne(live) && taken.contains(after(live.key()));
  }

  boolean isEmpty() {
    return newNames.isEmpty();
  }

  ObjectKey after(ObjectKey key) {
    if (isEmpty()) {
      return key;
    }
    ObjectKey moved = withContainers(key);
    ObjectName name = newNames.get(moved);
    return name == null ? moved : key.withName(name);
  }

  /** The key once its containers are renamed, but not the object itself. */
  ObjectKey withContainers(ObjectKey key) {
    return isEmpty()
        ? key
        : key.container()
            .map(container -> key.withName(after(container).name().child(key.name().simple())))
            .orElse(key);
  }
}
