package dev.driftgate.sql.plan;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/** Applies a platform's own alignment to each pair of wanted and live columns. */
public final class ColumnAlignment {
  private ColumnAlignment() {}

  /** The wanted object with {@code align} applied to each column that has a live counterpart. */
  public static SchemaObject columns(
      SchemaObject wanted, SchemaObject live, BinaryOperator<Column> align) {
    return wanted.columns().equals(live.columns())
        ? wanted
        : wanted.toBuilder().columns(zip(wanted.columns(), live.columns(), align)).build();
  }

  /** The wanted column with {@code align} applied to each scalar in it that has a counterpart. */
  public static Column scalars(Column wanted, Column live, BinaryOperator<DataType.Scalar> align) {
    if (wanted.type().isEmpty() || live.type().isEmpty() || wanted.type().equals(live.type())) {
      return wanted;
    }
    if (wanted.type().get() instanceof DataType.Scalar mine
        && live.type().get() instanceof DataType.Scalar theirs) {
      return wanted.toBuilder().type(align.apply(mine, theirs)).build();
    }
    return wanted.type().get().nestsLike(live.type().get())
        ? wanted.withChildren(
            zip(wanted.children(), live.children(), (mine, theirs) -> scalars(mine, theirs, align)))
        : wanted;
  }

  private static List<Column> zip(
      List<Column> wanted, List<Column> live, BinaryOperator<Column> align) {
    Supplier<Map<String, Column>> present =
        Suppliers.memoize(() -> Maps.uniqueIndex(live, Column::name));
    List<Column> aligned = new ArrayList<>(wanted);
    for (int i = 0; i < wanted.size(); i++) {
      Column column = wanted.get(i);
      Column found =
          i < live.size() && live.get(i).name().equals(column.name())
              ? live.get(i)
              : present.get().get(column.name());
      if (found != null && !found.equals(column)) {
        aligned.set(i, align.apply(column, found));
      }
    }
    return aligned;
  }
}
