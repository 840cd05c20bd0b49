package dev.driftgate.snowflake;

import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.plan.ChangePlan;
import java.util.stream.Stream;

/** Policies and tags, which change what a role reads. */
final class Protections {
  private Protections() {}

  /** Whether a policy may hide rows or values. A tag can carry one, from a container too. */
  static boolean mayHideData(ChangePlan plan) {
    return Stream.concat(
            Stream.of(plan.current()),
            plan.change().key().containers().stream()
                .flatMap(key -> plan.diff().current(key).stream()))
        .flatMap(Protections::clauses)
        .anyMatch(clause -> clause.contains("POLICY ") || clause.contains("TAG ("));
  }

  /**
   * Without the privilege to see a policy or tag, GET_DDL prints a marker that cannot be restated.
   */
  static void requireVisible(ChangePlan plan, SchemaObject object) {
    if (clauses(object).anyMatch(clause -> clause.contains("# UNKNOWN_"))) {
      plan.gap(
          "replacing "
              + object
              + " would strip a policy or tag that the reading role cannot see; read it with a role that can");
    }
  }

  private static Stream<String> clauses(SchemaObject object) {
    return Stream.concat(
            object.unknownClauses().stream(),
            object.columns().stream().flatMap(column -> column.unknownClauses().stream()))
        .map(SqlText::canonical);
  }
}
