package dev.driftgate.sql.internal.replay;

import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.replay.Operation;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The current statement of a replayed script, with the helpers that apply any statement. */
record ReplayContext(
    Parser parser,
    Catalog catalog,
    EffectTracker tracker,
    ExistenceTracker existence,
    RefusalCheck refusalCheck,
    UnaryOperator<SchemaObject> normalizer) {
  Operation operation(Operation.Type type, SchemaObject before, SchemaObject after) {
    return new Operation(type, before, after, Optional.empty(), parser.options());
  }

  void make(Operation operation, Runnable change) {
    refusalCheck.check(operation);
    change.run();
    refusalCheck.referee().sideEffects(operation, tracker).forEach(catalog::put);
  }

  /** Returns the definition in its canonical form, and refuses one that contradicts itself. */
  SchemaObject checked(SchemaObject object) {
    return normalizer.apply(object);
  }

  /**
   * Checks that a statement's object exists, and adds it if its kind may be assumed to. Returns
   * false if the object is missing and the statement says IF EXISTS.
   */
  boolean subject(ObjectKey key, Optional<Kind> kind, boolean optional) {
    if (catalog.has(key)) {
      return true;
    }
    if (kind.filter(known -> known.is(Kind.Trait.ASSUMED)).isPresent()
        && (existence.isPresent(key) || !existence.isAbsent(key))) {
      SchemaObject assumed =
          SchemaObject.builder(kind.get(), key).partial(true).location(tracker.location).build();
      refusalCheck.require(assumed, key);
      catalog.put(assumed);
      return true;
    }
    if (optional && existence.isSurelyMissing(key)) {
      return false;
    }
    throw existence.isAbsent(key) ? ExistenceTracker.missing(key) : unknown(key);
  }

  static Unreadable unknown(ObjectKey key) {
    return new Unreadable(
        "the source does not define "
            + key
            + ", so what this does is not known; check against a source that has it");
  }
}
