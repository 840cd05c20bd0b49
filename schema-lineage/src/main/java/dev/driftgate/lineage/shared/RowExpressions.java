package dev.driftgate.lineage.shared;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.Use;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.ColumnReads;

/** Binds an expression to the columns of one table's row. */
public final class RowExpressions {
  /** The table goes by another name in some statements, so its own cannot qualify a column. */
  private static final String ROW = "driftgate_row";

  private RowExpressions() {}

  public static ColumnReads reads(QueryLanguage language, SqlText expression, SchemaObject table) {
    QueryLineage lineage =
        QueryLineage.of(
            language,
            "SELECT (" + expression.text() + ") FROM " + ROW,
            name -> new Relation(name, table.columns(), true));
    return new ColumnReads(
        lineage.uses().stream()
            .map(Use::column)
            .filter(column -> !column.isEveryColumn())
            .map(column -> language.grammar().lexicon().columnKey(column.path().column()))
            .collect(toImmutableSet()),
        lineage.missing().stream().map(column -> column.name().toString()).toList(),
        lineage.fallBack().isEmpty());
  }
}
