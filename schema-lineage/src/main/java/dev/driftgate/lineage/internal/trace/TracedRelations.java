package dev.driftgate.lineage.internal.trace;

import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.internal.binding.SchemaView;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Lexicon;
import java.util.HashMap;
import java.util.Map;

/** Lists a wide relation's columns once for all the queries that read it. Not thread-safe. */
public final class TracedRelations {
  private static final int WIDE = 64;

  private record Listing(Relation relation, ColumnSet columns) {}

  private final Map<ObjectName, Listing> latest = new HashMap<>();

  /** The relation's columns, in a set that the caller may change. */
  ColumnSet columns(Lexicon lexicon, Relation relation, SchemaView schema) {
    if (relation.columns().size() < WIDE) {
      return ColumnSet.of(lexicon, relation, schema);
    }
    Listing listing = latest.get(relation.name());
    if (listing == null || !listing.relation().equals(relation)) {
      listing = new Listing(relation, ColumnSet.of(lexicon, relation, schema));
      latest.put(relation.name(), listing);
    }
    ColumnSet rows = new ColumnSet(lexicon);
    rows.addAll(listing.columns());
    return rows;
  }
}
