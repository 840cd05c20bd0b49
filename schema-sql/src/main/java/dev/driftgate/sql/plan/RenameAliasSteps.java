package dev.driftgate.sql.plan;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.shared.RenameAliases;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Internal;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.DdlWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Plans the steps for the aliases that keep an old name readable during a rolling rename. */
public final class RenameAliasSteps {
  private static final Recovery COMPUTED = Recovery.by("declare it again; it is computed");

  private RenameAliasSteps() {}

  /**
   * The live alias columns whose names other columns take. They must be dropped before any rename.
   */
  public static List<Column> displacedColumns(ChangePlan plan) {
    return plan.change().before().orElseThrow().columns().stream()
        .filter(RenameAliases::isOne)
        .filter(
            column -> !plan.livePath(ColumnPath.of(column.name())).simple().equals(column.name()))
        .toList();
  }

  /** Plans what must precede the changed object's own rename. */
  static void plan(ChangePlan plan, DdlWriter writer) {
    for (Column column : displacedColumns(plan)) {
      plan.effect(
          new Detail.OfColumn(
              Action.DROP,
              ColumnPath.of(column.name()),
              Detail.Aspect.COLUMN,
              column,
              column,
              Optional.empty(),
              Optional.empty()),
          Effect.Type.COLUMN_DROPPED,
          "the computed column that kept this name is dropped",
          COMPUTED);
    }
    Diff diff = plan.diff();
    diff.displacedView(plan.change().key())
        .ifPresent(
            view -> {
              plan.step(
                  Phase.RENAME, writer.drop(view.toBuilder().name(plan.change().name()).build()));
              plan.effectOn(
                  view,
                  Effect.Type.OBJECT_DROPPED,
                  "the view that kept this name is dropped",
                  COMPUTED);
            });
    SchemaObject live = plan.change().before().orElseThrow();
    diff.target(live.key().withName(diff.nameInNewContainer(live)))
        .filter(view -> plan.change().action() == Action.RENAME && RenameAliases.isOne(view))
        .ifPresent(view -> grantToReaders(plan, view, writer));
  }

  /** Grants SELECT on the alias view to everyone who keeps read access to the table. */
  private static void grantToReaders(ChangePlan plan, SchemaObject view, DdlWriter writer) {
    plan.diff().keptGrants(plan.change().key()).stream()
        .filter(grant -> List.of("SELECT", Grant.ALL, Grant.OWNERSHIP).contains(grant.privilege()))
        .map(grant -> Grant.of("SELECT", view.kind().keyword(), view.key(), grant.grantee()))
        .distinct()
        .forEach(grant -> plan.grantStep(grant, Phase.GRANT, writer.grant(grant)));
  }

  /**
   * Gives {@code alter} the actions that rename columns and fields, after those that drop the
   * {@linkplain #displacedColumns columns in their way}.
   */
  @Internal
  public static void renameColumns(ChangePlan plan, DdlWriter writer, Consumer<String> alter) {
    displacedColumns(plan)
        .forEach(column -> alter.accept("DROP COLUMN " + writer.quote(column.name())));
    for (Detail.OfColumn detail : plan.change().details(Detail.OfColumn.class)) {
      if (detail.is(Action.RENAME)) {
        ColumnPath from = detail.column().parent().child(plan.livePath(detail.column()).simple());
        alter.accept(
            "RENAME COLUMN " + writer.path(from) + " TO " + writer.quote(detail.to().name()));
      }
    }
  }
}
