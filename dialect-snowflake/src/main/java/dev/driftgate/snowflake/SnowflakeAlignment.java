package dev.driftgate.snowflake;

import static dev.driftgate.snowflake.SnowflakeKinds.DEFAULT_COLLATION;
import static dev.driftgate.snowflake.SnowflakeKinds.TRANSIENT;

import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Identity;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.plan.Collations;
import dev.driftgate.sql.plan.ColumnAlignment;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The ways in which a live object may differ from its file and still be the same. */
record SnowflakeAlignment(Grammar grammar, SchemaModel project, SchemaModel liveModel) {
  SchemaObject align(SchemaObject wanted, SchemaObject live) {
    if (wanted.equals(live)) {
      return wanted;
    }
    SchemaObject target = wanted;
    // Everything in a transient database or schema is transient, whether it says so or not.
    if (wanted.kind().has(TRANSIENT)
        && (project.inherited(wanted.key(), TRANSIENT).isPresent()
            || liveModel.inherited(live.key(), TRANSIENT).isPresent())) {
      target = target.toBuilder().copy(TRANSIENT, live).build();
    }
    if (!wanted.kind().is(Kind.Trait.HOLDS_DATA)) {
      return target;
    }
    BinaryOperator<DataType.Scalar> collation =
        Collations.aligner(collation(project, wanted), collation(liveModel, live), "");
    target =
        ColumnAlignment.columns(
            target,
            live,
            (mine, theirs) ->
                values(
                    ColumnAlignment.scalars(
                        mine, theirs, (one, other) -> collation.apply(length(one, other), other)),
                    theirs,
                    live.name()));
    return SchemaEvolution.keepLoadedColumns(target, live);
  }

  private static String collation(SchemaModel model, SchemaObject table) {
    return table
        .declared(DEFAULT_COLLATION)
        .or(() -> model.inherited(table.key(), DEFAULT_COLLATION))
        .orElse("")
        .toLowerCase(Locale.ROOT);
  }

  /** Depending on the account and the client, a bare VARCHAR or BINARY gets the longest length. */
  private static DataType.Scalar length(DataType.Scalar wanted, DataType.Scalar live) {
    int longest =
        wanted.name().equals("VARCHAR")
            ? SnowflakeTypes.LONGEST_VARCHAR
            : SnowflakeTypes.LONGEST_BINARY;
    return wanted.bare() && wanted.name().equals(live.name()) && live.number(0) == longest
        ? live.withCollation(wanted.collation())
        : wanted;
  }

  private Column values(Column wanted, Column live, ObjectName table) {
    Column.Builder column = wanted.toBuilder();
    if (same(wanted.defaultValue(), live.defaultValue(), wanted, table)) {
      column.defaultValue(live.defaultValue().orElseThrow());
    }
    if (same(wanted.generated(), live.generated(), wanted, table)) {
      column.generated(live.generated().orElseThrow());
    }
    if (wanted.identity().isPresent()
        && live.identity().isPresent()
        && isRunningAs(wanted.identity().get(), live.identity().get())) {
      column.identity(live.identity().get());
    }
    return column.build();
  }

  private boolean same(
      Optional<SqlText> wanted, Optional<SqlText> live, Column column, ObjectName table) {
    return wanted.isPresent()
        && live.isPresent()
        && !wanted.equals(live)
        && Defaults.essence(grammar, wanted.get(), table, column.type())
            .equals(Defaults.essence(grammar, live.get(), table, column.type()));
  }

  /** A rebuild carries a counter on by a later START, and an unstated ORDER follows the account. */
  private static boolean isRunningAs(Identity wanted, Identity live) {
    return wanted.increment() == live.increment()
        && (wanted.increment() > 0
            ? live.start() >= wanted.start()
            : live.start() <= wanted.start())
        && (wanted.ordered().isEmpty()
            || wanted.ordered().get().equals(live.ordered().orElse(false)));
  }
}
