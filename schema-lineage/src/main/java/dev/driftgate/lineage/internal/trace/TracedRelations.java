package dev.driftgate.lineage.internal.trace;

import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.internal.binding.SchemaView;
import dev.driftgate.model.Column;
import dev.driftgate.sql.Lexicon;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Lists a wide relation's columns once for all the queries that read it. Not thread-safe. */
public final class TracedRelations {
  private static final int WIDE = 64;

  /** By the identity of the columns, since comparing them would cost as much as listing them. */
  private final IdentityHashMap<List<Column>, Map<List<Object>, ColumnSet>> listed =
      new IdentityHashMap<>();

  /** The relation's columns, in a set that the caller may change. */
  ColumnSet columns(Lexicon lexicon, Relation relation, SchemaView schema) {
    if (relation.columns().size() < WIDE) {
      return ColumnSet.of(lexicon, relation, schema);
    }
    ColumnSet rows = new ColumnSet(lexicon);
    rows.addAll(
        listed
            .computeIfAbsent(relation.columns(), any -> new HashMap<>())
            .computeIfAbsent(
                List.of(relation.name(), relation.complete()),
                any -> ColumnSet.of(lexicon, relation, schema)));
    return rows;
  }
}
