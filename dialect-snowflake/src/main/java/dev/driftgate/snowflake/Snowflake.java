package dev.driftgate.snowflake;

import dev.driftgate.Dialect;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.Planner;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Grammar;
import java.util.List;

/** The Snowflake dialect. Its kinds and attributes are in {@link SnowflakeKinds}. */
public final class Snowflake implements Dialect {
  private static final SnowflakeGrammar GRAMMAR = new SnowflakeGrammar();
  private static final SnowflakeWriter WRITER = new SnowflakeWriter(GRAMMAR);

  public static final Dialect DIALECT = new Snowflake();

  /** For {@link java.util.ServiceLoader}. Use {@link #DIALECT}. */
  public Snowflake() {}

  @Override
  public String name() {
    return "snowflake";
  }

  @Override
  public Grammar grammar() {
    return GRAMMAR;
  }

  @Override
  public DdlWriter writer() {
    return WRITER;
  }

  @Override
  public Planner planner() {
    return (diff, changes) -> new SnowflakePlanner(diff, WRITER).plan(changes);
  }

  @Override
  public List<SafetyRule> rules() {
    return List.of(SchemaEvolution.RULE);
  }

  @Override
  public SchemaObject align(
      SchemaObject wanted, SchemaModel project, SchemaObject live, SchemaModel liveModel) {
    return new SnowflakeAlignment(GRAMMAR, project, liveModel).align(wanted, live);
  }

  @Override
  public String toString() {
    return name();
  }
}
