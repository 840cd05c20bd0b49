package dev.driftgate.sql.internal.catalog;

import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.sql.Parser;
import java.util.Set;
import java.util.function.Consumer;

/**
 * An edit that changes nothing but the constraints of a table and the columns that its statement
 * names.
 *
 * @param altered the columns and fields that it alters, renames or drops
 */
public record ColumnCommand(
    ObjectKey table, Set<ColumnPath> altered, Parser statement, Consumer<Catalog> action)
    implements Consumer<Catalog> {
  @Override
  public void accept(Catalog catalog) {
    catalog.narrowed(table, statement, altered, () -> action.accept(catalog));
  }
}
