package dev.driftgate.model.shared;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Set;

/**
 * What an expression over one table's row reads.
 *
 * @param columns the keys of the table's columns that it reads
 * @param missing the names in it that stand for no column or field of the table
 * @param parsed false if it could not be parsed; it then counts as reading each column that it
 *     names
 */
public record ColumnReads(Set<String> columns, List<String> missing, boolean parsed) {
  public ColumnReads {
    columns = ImmutableSet.copyOf(columns);
    missing = ImmutableList.copyOf(missing);
  }
}
