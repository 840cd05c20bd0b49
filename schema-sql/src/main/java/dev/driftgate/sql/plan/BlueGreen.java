package dev.driftgate.sql.plan;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Strategy;
import dev.driftgate.plan.ChangePlan;
import java.util.Optional;

/** Decides which tables the blue/green strategy rebuilds. */
public final class BlueGreen {
  private BlueGreen() {}

  /** Whether the project chooses blue/green for the changed table. */
  public static boolean isChosen(ChangePlan plan) {
    return plan.diff().project().strategyFor(plan.change().name()) == Strategy.BLUE_GREEN;
  }

  /**
   * The reason to rebuild the table even though ALTER could change it; empty if blue/green does not
   * apply.
   */
  public static Optional<String> reason(ChangePlan plan, RowSql rows) {
    return isChosen(plan)
            && plan.change().details().stream().anyMatch(detail -> breaks(detail, rows))
        ? Optional.of("the blue/green strategy builds it beside the live table")
        : Optional.empty();
  }

  private static boolean breaks(Detail detail, RowSql rows) {
    if (detail instanceof Detail.OfConstraint constraint) {
      return constraint.to().flatMap(Constraint::condition).isPresent();
    }
    return detail instanceof Detail.OfColumn column
        && switch (column.aspect()) {
          case COLUMN -> !column.is(Action.CREATE) || TableEffects.needsValues(column.to());
          case TYPE ->
              !rows.widens(column.from().type().orElseThrow(), column.to().type().orElseThrow());
          case NULLABLE -> !column.to().nullable();
          case COLLATION, DEFAULT, GENERATED, IDENTITY, COMMENT, POSITION, UNKNOWN_CLAUSE, FILL ->
              false;
        };
  }
}
