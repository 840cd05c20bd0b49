package dev.driftgate.snowflake;

import static dev.driftgate.model.Attribute.Alteration.CUSTOM;
import static dev.driftgate.model.Attribute.Alteration.SET;
import static dev.driftgate.model.Attribute.Omission.CREATE_ONLY;
import static dev.driftgate.model.Attribute.Omission.INHERITED;
import static dev.driftgate.model.Attribute.Placement.BODY;
import static dev.driftgate.model.Attribute.Placement.CLAUSE;
import static dev.driftgate.model.Attribute.Placement.MODIFIER;
import static dev.driftgate.model.Kind.Trait.HAS_COLUMNS;
import static dev.driftgate.model.Kind.Trait.HOLDS_CURSOR;
import static dev.driftgate.model.Kind.Trait.HOLDS_DATA;
import static dev.driftgate.model.Kind.Trait.RENAMABLE;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SqlText;
import java.util.List;

/** Snowflake's kinds and their attributes, for building models in code and for writing rules. */
public final class SnowflakeKinds {
  public static final Attribute<String> COMMENT =
      Attribute.text("COMMENT").changedBy(SET).harmless();
  public static final Attribute<Boolean> TRANSIENT = Attribute.flag("TRANSIENT").written(MODIFIER);

  public static final Attribute<Long> RETENTION_DAYS =
      Attribute.number("DATA_RETENTION_TIME_IN_DAYS", 1).whenOmitted(INHERITED).changedBy(CUSTOM);
  public static final Attribute<Long> MAX_EXTENSION_DAYS =
      Attribute.number("MAX_DATA_EXTENSION_TIME_IN_DAYS", 14)
          .whenOmitted(INHERITED)
          .changedBy(CUSTOM);
  public static final Attribute<String> DEFAULT_COLLATION =
      parameter(Attribute.text("DEFAULT_DDL_COLLATION"));
  public static final Attribute<Boolean> MANAGED_ACCESS =
      Attribute.flag("MANAGED ACCESS").written(CLAUSE, "WITH MANAGED ACCESS").changedBy(CUSTOM);

  public static final Attribute<List<SqlText>> CLUSTER_BY =
      Attribute.expressions("CLUSTER BY")
          .written(CLAUSE, "CLUSTER BY", "CLUSTER BY LINEAR")
          .changedBy(CUSTOM);

  /** The first stream on a table switches this on, so a silent file does not switch it off. */
  public static final Attribute<Boolean> CHANGE_TRACKING = recording("CHANGE_TRACKING");

  public static final Attribute<Boolean> ERROR_LOGGING = recording("ERROR_LOGGING");
  public static final Attribute<Boolean> ROW_TIMESTAMP = recording("ROW_TIMESTAMP");
  public static final Attribute<Boolean> SCHEMA_EVOLUTION =
      Attribute.flag("ENABLE_SCHEMA_EVOLUTION").changedBy(SET).harmless();

  /** The query that first fills a table whose columns it alone decides. */
  public static final Attribute<SqlText> AS_SELECT =
      Attribute.sql("AS SELECT").written(BODY, "AS").whenOmitted(CREATE_ONLY);

  public static final Attribute<SqlText> LOCATION = Attribute.sql("LOCATION");
  public static final Attribute<SqlText> QUERY =
      Attribute.sql("QUERY").written(BODY, "AS").harmless();
  public static final Attribute<Boolean> SECURE =
      Attribute.flag("SECURE").written(MODIFIER).changedBy(SET);

  /** What a stream reads: {@code TABLE}, {@code VIEW}, {@code STAGE} and so on. */
  public static final Attribute<String> SOURCE_KIND =
      Attribute.word("SOURCE KIND").byDefault("TABLE").written(Attribute.Placement.CUSTOM, "ON");

  public static final Attribute<ObjectName> SOURCE =
      Attribute.relation("SOURCE").written(Attribute.Placement.CUSTOM, "ON");

  /** The {@code AT} or {@code BEFORE} clause that a stream starts from. */
  public static final Attribute<SqlText> STARTING_POINT =
      Attribute.sql("STARTING POINT")
          .written(Attribute.Placement.CUSTOM, "AT", "BEFORE")
          .whenOmitted(CREATE_ONLY);

  public static final Attribute<Boolean> SHOW_INITIAL_ROWS =
      Attribute.flag("SHOW_INITIAL_ROWS").whenOmitted(CREATE_ONLY);

  private static final Attribute<?>[] CONTAINER_PARAMETERS = {
    RETENTION_DAYS,
    MAX_EXTENSION_DAYS,
    DEFAULT_COLLATION,
    parameter(Attribute.sql("EXTERNAL_VOLUME")),
    parameter(Attribute.sql("CATALOG")),
    parameter(Attribute.word("LOG_LEVEL")),
    parameter(Attribute.word("TRACE_LEVEL")),
    parameter(Attribute.word("METRIC_LEVEL")),
    parameter(Attribute.word("STORAGE_SERIALIZATION_POLICY")),
    parameter(Attribute.flag("REPLACE_INVALID_CHARACTERS")),
    parameter(Attribute.number("SUSPEND_TASK_AFTER_NUM_FAILURES", 10)),
    parameter(Attribute.number("TASK_AUTO_RETRY_ATTEMPTS", 0)),
    parameter(Attribute.number("USER_TASK_TIMEOUT_MS", 3_600_000)),
    COMMENT
  };

  public static final Kind DATABASE =
      Kind.of("DATABASE", Namespace.DATABASE, RENAMABLE).with(TRANSIENT).with(CONTAINER_PARAMETERS);

  public static final Kind SCHEMA =
      Kind.of("SCHEMA", Namespace.SCHEMA, RENAMABLE)
          .with(TRANSIENT, MANAGED_ACCESS, parameter(Attribute.flag("PIPE_EXECUTION_PAUSED")))
          .with(CONTAINER_PARAMETERS);

  public static final Kind TABLE =
      Kind.of("TABLE", Namespace.RELATION, HOLDS_DATA, HAS_COLUMNS, RENAMABLE)
          .with(
              TRANSIENT,
              CLUSTER_BY,
              SCHEMA_EVOLUTION,
              RETENTION_DAYS,
              MAX_EXTENSION_DAYS,
              CHANGE_TRACKING,
              DEFAULT_COLLATION,
              ERROR_LOGGING,
              ROW_TIMESTAMP,
              parameter(Attribute.sql("STAGE_FILE_FORMAT")),
              parameter(Attribute.sql("STAGE_COPY_OPTIONS")),
              COMMENT,
              AS_SELECT);

  public static final Kind EXTERNAL_TABLE =
      Kind.of("EXTERNAL TABLE", Namespace.RELATION, HOLDS_DATA, HAS_COLUMNS)
          .with(
              Attribute.expressions("PARTITION BY").written(CLAUSE).harmless(),
              Attribute.sql("INTEGRATION").harmless(),
              LOCATION,
              Attribute.flag("REFRESH_ON_CREATE").byDefault(true).whenOmitted(CREATE_ONLY),
              Attribute.flag("AUTO_REFRESH").byDefault(true).changedBy(SET).harmless(),
              Attribute.text("PATTERN").harmless(),
              Attribute.word("PARTITION_TYPE").harmless(),
              Attribute.sql("FILE_FORMAT").harmless(),
              Attribute.word("TABLE_FORMAT").harmless(),
              Attribute.text("AWS_SNS_TOPIC").harmless(),
              COMMENT);

  public static final Kind VIEW =
      Kind.of("VIEW", Namespace.RELATION, HAS_COLUMNS, RENAMABLE)
          .with(
              SECURE,
              Attribute.flag("RECURSIVE").written(MODIFIER).harmless(),
              Attribute.flag("FORCE").written(MODIFIER).whenOmitted(CREATE_ONLY),
              CHANGE_TRACKING,
              COMMENT,
              QUERY);

  public static final Kind STREAM =
      Kind.of("STREAM", Namespace.RELATION, HOLDS_CURSOR)
          .with(
              SOURCE_KIND,
              SOURCE,
              STARTING_POINT,
              Attribute.flag("APPEND_ONLY"),
              Attribute.flag("INSERT_ONLY"),
              SHOW_INITIAL_ROWS,
              COMMENT);

  static final ImmutableList<Kind> ALL =
      ImmutableList.of(DATABASE, SCHEMA, TABLE, EXTERNAL_TABLE, VIEW, STREAM);

  private SnowflakeKinds() {}

  private static <T> Attribute<T> parameter(Attribute<T> attribute) {
    return attribute.whenOmitted(INHERITED).changedBy(SET).harmless();
  }

  /** A switch that stores something while it is on, and deletes it when it goes off. */
  private static Attribute<Boolean> recording(String name) {
    return Attribute.flag(name).whenOmitted(INHERITED).changedBy(CUSTOM);
  }
}
