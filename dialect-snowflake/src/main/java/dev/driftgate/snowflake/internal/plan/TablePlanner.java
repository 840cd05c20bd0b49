package dev.driftgate.snowflake.internal.plan;

import static dev.driftgate.snowflake.SnowflakeKinds.EXTERNAL_TABLE;
import static dev.driftgate.snowflake.SnowflakeKinds.LOCATION;

import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SqlText;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.snowflake.PipelineKinds;
import dev.driftgate.snowflake.RelationKinds;
import dev.driftgate.snowflake.internal.align.StoredExpressions;
import dev.driftgate.snowflake.internal.syntax.SnowflakeWriter;
import dev.driftgate.sql.plan.BlueGreen;
import dev.driftgate.sql.plan.ConstraintSteps;
import dev.driftgate.sql.plan.DeclaredSteps;
import dev.driftgate.sql.plan.StarViews;
import dev.driftgate.sql.plan.TableEffects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Chooses how one table of any sort changes: in place, by a rebuild, or not at all.
 *
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/alter-table-column">ALTER COLUMN</a>
 */
record TablePlanner(
    ChangePlan plan,
    SnowflakeWriter writer,
    DeclaredSteps declared,
    ConstraintSteps constraints,
    DependentObjectPlanner dependents,
    TaskPlanner tasks) {
  void run() {
    Change change = plan.change();
    TableAlteration alteration = new TableAlteration(plan, writer, constraints);
    boolean external = change.kind().equals(EXTERNAL_TABLE);
    Optional<String> obstacle =
        alteration
            .obstacle()
            .or(() -> BlueGreen.reason(plan, new SnowflakeRows(writer)).filter(why -> !external));
    TableRebuild rebuild = new TableRebuild(plan, writer, constraints, declared);
    if (new RestoreSteps(writer, declared, constraints)
        .swapBack(plan, obstacle.isPresent() && rebuild.refusal().isPresent())) {
      dependents.recreated(plan, "swapped back");
      tasks.pauseUsersOf(plan);
      if (StarViews.reshapes(change)) {
        dependents.reshaped(plan);
      }
      return;
    }
    TableEffects.declare(
        plan,
        TypeChanges::isLossless,
        external
            ? Recovery.by("its files stay; declare the column again")
            : obstacle.isPresent() ? rebuild.recovery() : TimeTravel.ofColumns(plan));
    TimeTravel.planSettings(plan, writer, Phase.EXPAND, obstacle.isPresent());
    change
        .details(LOCATION)
        .forEach(
            detail ->
                plan.effect(
                    detail,
                    Effect.Type.LOCATION_CHANGED,
                    "the table reads other files",
                    Recovery.by("set the earlier location again")));
    declareLimits();
    if (obstacle.isEmpty()) {
      declared.set(plan, Phase.EXPAND);
      alteration.plan();
      new IcebergSteps(plan, writer).evolveStructures();
      guardPipes();
      if (!change.fills().isEmpty()) {
        dependents.updated(plan);
      }
    } else if (external) {
      declared.replace(plan, plan.target(), SnowflakeWriter.COPY_GRANTS);
      dependents.recreated(plan, "replaced");
    } else {
      guardRespelling();
      rebuild.plan(obstacle.get());
      dependents.recreated(plan, "rebuilt");
      tasks.pauseUsersOf(plan);
    }
    if (StarViews.reshapes(change)) {
      dependents.reshaped(plan);
    }
  }

  /**
   * Reports a gap if the table may be rebuilt only because Snowflake prints an expression in
   * compiled form. A record of the table's last deploy tells an edit from that.
   */
  private void guardRespelling() {
    Diff diff = plan.diff();
    ObjectKey key = plan.change().before().orElseThrow().key();
    if (!diff.live().isObserved()
        || diff.project().isObserved()
        || diff.project().isExact()
        || diff.live().deployed().stream()
            .flatMap(all -> all.projects().stream())
            .anyMatch(deployed -> deployed.written().find(key).isPresent())) {
      return;
    }
    for (Detail.OfColumn detail : plan.change().details(Detail.OfColumn.class)) {
      if (detail.aspect() == Detail.Aspect.DEFAULT || detail.aspect() == Detail.Aspect.GENERATED) {
        Optional<SqlText> written = detail.to().defaultValue().or(detail.to()::generated);
        Optional<SqlText> printed = detail.from().defaultValue().or(detail.from()::generated);
        if (written.isPresent()
            && printed.isPresent()
            && StoredExpressions.mayCompileTo(written.get(), printed.get(), detail.to().type())) {
          plan.gap(
              "the expression of "
                  + detail.column()
                  + " may differ only in spelling, since Snowflake prints it as compiled; write it as "
                  + printed.get()
                  + ", and if you mean to change it, deploy that first");
        }
      }
    }
  }

  private void declareLimits() {
    Kind kind = plan.change().kind();
    new IcebergSteps(plan, writer).guard();
    for (Detail.OfConstraint detail : plan.change().details(Detail.OfConstraint.class)) {
      if (kind.equals(RelationKinds.HYBRID_TABLE)
          && detail.to().filter(key -> key.condition().isEmpty()).isPresent()) {
        plan.effect(
            detail,
            Effect.Type.WRITES_RESTRICTED,
            "a hybrid table enforces its keys",
            Recovery.by("drop the key"));
      }
    }
  }

  private void guardPipes() {
    boolean checks =
        plan.change().details(Detail.OfConstraint.class).stream()
            .flatMap(detail -> Stream.concat(detail.from().stream(), detail.to().stream()))
            .anyMatch(constraint -> constraint.condition().isPresent());
    if (!checks) {
      return;
    }
    plan.diff().dependents(plan.change().key()).stream()
        .filter(user -> user.kind().equals(PipelineKinds.PIPE))
        .findFirst()
        .ifPresent(
            pipe ->
                plan.gap(
                    "a CHECK cannot be added or dropped while "
                        + pipe
                        + " loads the table, even paused; make that change by hand"));
  }
}
