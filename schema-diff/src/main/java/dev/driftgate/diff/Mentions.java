package dev.driftgate.diff;

import dev.driftgate.model.Gap;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What a model says about objects that it does not define. */
final class Mentions {
  private final SchemaModel model;
  private final Set<ObjectKey> unread = new HashSet<>();
  private final Set<ObjectKey> named = new HashSet<>();
  private final Set<Optional<ObjectKey>> populated = new HashSet<>();

  /** {@code renamed} gives each key as the comparison knows it. */
  Mentions(SchemaModel model, Collection<SchemaObject> objects, UnaryOperator<ObjectKey> renamed) {
    this.model = model;
    for (SchemaObject object : objects) {
      mention(object.key());
      for (ObjectKey reference : object.references()) {
        named.add(reference);
        named.addAll(reference.containers());
      }
    }
    for (Gap gap : model.gaps()) {
      gap.key()
          .filter(key -> model.find(key).isEmpty())
          .map(renamed)
          .ifPresent(
              key -> {
                unread.add(key);
                mention(key);
              });
    }
  }

  private void mention(ObjectKey key) {
    named.addAll(key.containers());
    if (key.namespace().depth() == 3) {
      populated.add(key.container());
    } else if (key.namespace().equals(Namespace.SCHEMA)) {
      populated.add(Optional.of(key));
    }
  }

  /** Whether the source has this object, or a container of it, in a form that could not be read. */
  boolean isUnread(ObjectKey key) {
    return !unread.isEmpty()
        && (unread.contains(key) || key.containers().stream().anyMatch(unread::contains));
  }

  /**
   * Whether the source relies on an object that it does not declare: a container that it names, or
   * a relation that it names in a schema where it declares nothing.
   */
  boolean takesToExist(ObjectKey key) {
    if (key.namespace().isContainer()) {
      return named.contains(key)
          || (model.platform().isBuiltIn(key)
              && key.container()
                  .map(database -> named.contains(database) || model.find(database).isPresent())
                  .orElse(true));
    }
    return named.contains(key) && !populated.contains(key.container());
  }
}
