package dev.driftgate.databricks;

import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY_AUTO;
import static dev.driftgate.databricks.DatabricksKinds.DEFAULT_COLLATION;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;

import dev.driftgate.model.DataType;
import dev.driftgate.model.Kind;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.plan.Collations;
import dev.driftgate.sql.plan.ColumnAlignment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;

/** The ways in which a live object may differ from its file and still be the same. */
record DatabricksAlignment(SchemaModel project, SchemaModel liveModel) {
  private static final String BINARY = "UTF8_BINARY";

  SchemaObject align(SchemaObject wanted, SchemaObject live) {
    if (!wanted.kind().is(Kind.Trait.HOLDS_DATA) || wanted.equals(live)) {
      return wanted;
    }
    Map<String, String> present = live.get(PROPERTIES);
    Map<String, String> properties = new HashMap<>(present);
    wanted
        .get(PROPERTIES)
        .forEach(
            (key, value) -> {
              if (!TableProperties.isMet(key, value, present)) {
                properties.put(key, value);
              }
            });
    SchemaObject.Builder target = wanted.toBuilder().set(PROPERTIES, properties);
    if (wanted.get(CLUSTER_BY_AUTO)
        && live.get(CLUSTER_BY_AUTO)
        && wanted.get(CLUSTER_BY).isEmpty()) {
      target.copy(CLUSTER_BY, live);
    }
    BinaryOperator<DataType.Scalar> collation =
        Collations.aligner(collation(project, wanted), collation(liveModel, live), BINARY);
    return ColumnAlignment.columns(
        target.build(), live, (mine, theirs) -> ColumnAlignment.scalars(mine, theirs, collation));
  }

  private static String collation(SchemaModel model, SchemaObject table) {
    return table
        .declared(DEFAULT_COLLATION)
        .or(() -> model.inherited(table.key(), DEFAULT_COLLATION))
        .filter(name -> !name.equals(BINARY))
        .orElse("");
  }
}
