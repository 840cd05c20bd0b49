package dev.driftgate.internal.review;

import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.function.UnaryOperator;

/**
 * Copies a model's objects and grants as a whole warehouse state, without its gaps, coverage and
 * history.
 */
public final class WarehouseStates {
  private WarehouseStates() {}

  public static SchemaModel.Builder of(SchemaModel model, UnaryOperator<SchemaObject> edit) {
    SchemaModel.Builder state = model.emptyBuilder().origin(model.origin());
    model.objects().stream().map(edit).forEach(state::add);
    model.grants().forEach(state::grant);
    return state.facts(model.platform().lastingFacts(model));
  }
}
