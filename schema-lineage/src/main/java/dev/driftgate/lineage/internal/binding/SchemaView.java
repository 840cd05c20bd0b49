package dev.driftgate.lineage.internal.binding;

import dev.driftgate.lineage.QueryRules;
import dev.driftgate.lineage.Relation;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import java.util.List;
import java.util.function.Predicate;

/** One state of a schema, as a statement sees it. Names are as the statement writes them. */
@FunctionalInterface
public interface SchemaView {
  Relation relation(ObjectName name);

  /** The unknown columns of a relation that is not complete. */
  default FurtherColumns unlisted(Relation relation) {
    return FurtherColumns.of(relation.name());
  }

  /** Whether a relation is known not to have a feature. */
  default boolean lacks(Relation relation, QueryRules.TableFeature feature) {
    return false;
  }

  /** Tests whether an outer join in a relation's query makes a column of it NULL in some rows. */
  default Predicate<String> padded(Relation relation) {
    return column -> false;
  }

  /** The overloads of the function or procedure with this name. */
  default List<RoutineSignature> routines(ObjectName name) {
    return List.of();
  }

  /** The objects of this name other than relations, such as a file format. */
  default List<SchemaObject> objects(ObjectName name) {
    return List.of();
  }
}
