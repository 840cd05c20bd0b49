package dev.driftgate.lineage;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.driftgate.lineage.internal.trace.TracedRelations;
import dev.driftgate.model.Column;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The column lineage of a model's objects. An object is parsed when it is first asked for, and
 * never twice. Thread-safe.
 */
public final class Lineage {
  private final QueryLanguage language;
  private final Function<ObjectKey, Optional<SchemaObject>> objects;
  private final Map<SchemaObject, QueryLineage> traced = new HashMap<>();
  private final TracedRelations listed = new TracedRelations();

  private Lineage(Platform platform, Function<ObjectKey, Optional<SchemaObject>> objects) {
    checkArgument(platform instanceof QueryLanguage, "the platform is not a dialect");
    this.language = (QueryLanguage) platform;
    this.objects = objects;
  }

  /** Creates the lineage of a model. No query is parsed until it is needed. */
  public static Lineage of(SchemaModel model) {
    return new Lineage(model.platform(), model::find);
  }

  /**
   * Creates the lineage of objects that are not in one model, such as the result of a comparison.
   */
  public static Lineage over(
      Platform platform, Function<ObjectKey, Optional<SchemaObject>> objects) {
    return new Lineage(platform, objects);
  }

  /**
   * Returns what an object uses directly. Its names resolve against this lineage's objects, even if
   * it is not one of them.
   */
  public synchronized QueryLineage trace(SchemaObject object) {
    // Trace sources first, without recursion: a chain of views may be thousands long.
    Deque<SchemaObject> pending = new ArrayDeque<>(List.of(object));
    Set<SchemaObject> opened = new HashSet<>();
    while (!pending.isEmpty()) {
      SchemaObject next = pending.getFirst();
      if (traced.containsKey(next)) {
        pending.pop();
      } else if (opened.add(next)) {
        QueryLineage.candidates(language, next).stream()
            .flatMap(name -> find(name).stream())
            .filter(source -> source.columns().isEmpty() && !opened.contains(source))
            .forEach(pending::push);
      } else {
        traced.put(next, QueryLineage.of(language, next, this::known, listed));
      }
    }
    return requireNonNull(traced.get(object));
  }

  /** A relation's columns: those that it declares, or else those that its query gives. */
  public synchronized Relation relation(ObjectName name) {
    find(name).filter(found -> found.columns().isEmpty()).ifPresent(this::trace);
    return known(name);
  }

  private Optional<SchemaObject> find(ObjectName name) {
    return objects.apply(ObjectKey.relation(name));
  }

  private Relation known(ObjectName name) {
    SchemaObject object = find(name).orElse(null);
    if (object == null) {
      return Relation.unknown(name);
    }
    boolean closed = !object.isPartial() && !language.queries().mayHaveMoreColumns(object);
    if (!object.columns().isEmpty()) {
      return new Relation(name, object.columns(), closed);
    }
    QueryLineage query = traced.get(object);
    if (query == null || query.outputs().isEmpty()) {
      return Relation.unknown(name);
    }
    return new Relation(
        name,
        query.outputs().stream().map(output -> Column.builder(output.name()).build()).toList(),
        closed && query.outputsKnown());
  }

  @Override
  public String toString() {
    return "column lineage, traced on demand";
  }
}
