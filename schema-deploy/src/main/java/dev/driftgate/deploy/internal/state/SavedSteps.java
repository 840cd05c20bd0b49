package dev.driftgate.deploy.internal.state;

import com.google.common.collect.Lists;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.model.Location;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Step;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.shared.syntax.BareStatement;
import java.util.List;

/** Makes a plan's steps from a review, and reads their SQL. */
public final class SavedSteps {
  private SavedSteps() {}

  /** The steps of a review whose verdict is PASS. */
  public static List<SavedStep> of(Review review) {
    return of(Dialect.of(review.live()), review.render().steps());
  }

  public static List<SavedStep> of(Dialect dialect, List<Step> steps) {
    return steps.stream()
        .map(
            step ->
                new SavedStep(
                    step.sql(),
                    step.kind().keyword(),
                    step.object().toString(),
                    step.phase(),
                    step.after(),
                    step.kind().equals(BareStatement.KIND)
                        ? roleByForm(dialect, step.sql(), step.phase())
                        : step.role(),
                    step.message()))
        .toList();
  }

  /**
   * Infers a statement's role from its SQL, where no planner gave one, as in a hand-written script.
   */
  public static Step.Role roleByForm(Dialect dialect, String sql, Phase phase) {
    Cursor statement = cursor(dialect, sql);
    if (statement.at("SET")) {
      return Step.Role.SESSION;
    }
    if (statement.at("INSERT INTO")) {
      return Step.Role.COPY;
    }
    boolean cutover = statement.at("CREATE OR REPLACE TABLE");
    if (statement.accept("ALTER TABLE")) {
      statement.skip("IF EXISTS");
      statement.dottedName(dialect.grammar().defaultSchema());
      cutover = statement.at("SWAP WITH") || statement.at("RENAME TO");
    }
    return cutover && phase == Phase.ALTER ? Step.Role.CUTOVER : Step.Role.CHANGE;
  }

  /**
   * A cursor over the statement. Placeholders are not valid SQL, so each is replaced by a digit.
   */
  public static Cursor cursor(Dialect dialect, String sql) {
    return Cursor.over(
        dialect.grammar().lexicon(), SecretPlaceholders.fill(sql, parameter -> "0"), Location.NONE);
  }

  public static List<String> sql(List<SavedStep> steps) {
    return Lists.transform(steps, SavedStep::sql);
  }
}
