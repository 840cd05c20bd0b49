package dev.driftgate.databricks;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.driftgate.model.Attribute.Alteration.CUSTOM;
import static dev.driftgate.model.Attribute.Alteration.SET;
import static dev.driftgate.model.Attribute.Omission.CREATE_ONLY;
import static dev.driftgate.model.Attribute.Omission.INHERITED;
import static dev.driftgate.model.Attribute.Placement.BODY;
import static dev.driftgate.model.Attribute.Placement.CLAUSE;
import static dev.driftgate.model.Attribute.Placement.MODIFIER;
import static dev.driftgate.model.Kind.Trait.BASE_TABLE;
import static dev.driftgate.model.Kind.Trait.HAS_COLUMNS;
import static dev.driftgate.model.Kind.Trait.HOLDS_DATA;
import static dev.driftgate.model.Kind.Trait.MATERIALIZED;
import static dev.driftgate.model.Kind.Trait.MAY_READ_TEMPORARY;
import static dev.driftgate.model.Kind.Trait.ORDERED_COLUMNS;
import static dev.driftgate.model.Kind.Trait.PLAIN_VIEW;
import static dev.driftgate.model.Kind.Trait.RENAMABLE;
import static dev.driftgate.model.Kind.Trait.TABLE_LIKE;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Reset;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.ValueRule;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Databricks' containers, tables and views, and the attributes that many kinds share, for building
 * models in code and for writing rules.
 *
 * @see <a
 *     href="https://docs.databricks.com/aws/en/sql/language-manual/sql-ref-syntax-ddl-create-table-using.md">CREATE
 *     TABLE</a>
 * @see <a
 *     href="https://docs.databricks.com/sql/language-manual/sql-ref-syntax-ddl-create-view.html">CREATE
 *     VIEW</a>
 * @see <a
 *     href="https://docs.databricks.com/sql/language-manual/sql-ref-syntax-ddl-create-streaming-table.html">CREATE
 *     STREAMING TABLE</a>
 */
public final class DatabricksKinds {
  /** An object's description, which can change without any risk. */
  public static final Attribute<String> COMMENT =
      Attribute.text("COMMENT")
          .written(CLAUSE)
          .changedBy(SET)
          .resetBy(Reset.SET_DEFAULT)
          .harmless();

  /** The collation of columns that are created later. Existing columns keep theirs. */
  public static final Attribute<String> DEFAULT_COLLATION =
      Attribute.word("DEFAULT COLLATION")
          .byDefault("UTF8_BINARY")
          .written(CLAUSE)
          .whenOmitted(INHERITED)
          .changedBy(SET)
          .resetBy(Reset.SET_DEFAULT)
          .harmless();

  /** The storage location of managed tables that are created later. */
  public static final Attribute<String> MANAGED_LOCATION =
      Attribute.text("MANAGED LOCATION")
          .written(CLAUSE)
          .whenOmitted(INHERITED)
          .changedBy(SET)
          .resetBy(Reset.NEVER);

  /** How long a dropped managed table can be undropped. */
  public static final Attribute<Long> RETAIN_DROPPED_HOURS =
      Attribute.number("RETAIN DROPPED", 168)
          .accepting(
              ValueRule.matching(
                  "0, or from 7 to 30 days",
                  value ->
                      value instanceof Long hours
                          && (hours == 0 || (hours >= 168 && hours <= 720))))
          .written(Attribute.Placement.CUSTOM)
          .whenOmitted(INHERITED)
          .changedBy(Attribute.Alteration.SET_ONLY)
          .resetBy(Reset.SET_DEFAULT);

  /** The keys and values in a schema's {@code DBPROPERTIES}. */
  public static final Attribute<Map<String, String>> SCHEMA_PROPERTIES =
      Attribute.properties("DBPROPERTIES")
          .written(CLAUSE, "WITH DBPROPERTIES", "DBPROPERTIES", "PROPERTIES")
          .whenOmitted(INHERITED)
          .changedBy(CUSTOM)
          .harmless();

  /** The format that {@code USING} names; {@code DELTA} if none is written. */
  public static final Attribute<String> FORMAT =
      Attribute.word("USING").byDefault("DELTA").written(Attribute.Placement.CUSTOM);

  /** The settings that a table passes to its data source. */
  public static final Attribute<Map<String, String>> OPTIONS =
      Attribute.properties("OPTIONS").written(CLAUSE).whenOmitted(INHERITED);

  /** The columns by whose values a table's files are split. */
  public static final Attribute<List<SqlText>> PARTITIONED_BY =
      Attribute.expressions("PARTITIONED BY").written(CLAUSE);

  /** The columns of liquid clustering. */
  public static final Attribute<List<SqlText>> CLUSTER_BY =
      Attribute.expressions("CLUSTER BY").written(CLAUSE).changedBy(CUSTOM);

  /** Whether Databricks picks the clustering keys itself. */
  public static final Attribute<Boolean> CLUSTER_BY_AUTO =
      Attribute.flag("CLUSTER BY AUTO").written(CLAUSE).changedBy(CUSTOM);

  /** A table with a location is external. */
  public static final Attribute<String> LOCATION =
      Attribute.text("LOCATION").written(CLAUSE).changedBy(CUSTOM);

  /**
   * The storage credential through which an external table was created. No statement changes it,
   * and no query shows it.
   */
  public static final Attribute<ObjectName> LOCATION_CREDENTIAL =
      Attribute.reference("CREDENTIAL", new Namespace("CREDENTIAL", 1))
          .written(Attribute.Placement.CUSTOM)
          .whenOmitted(INHERITED);

  /**
   * A table's or view's properties. Databricks adds keys of its own, so only the keys that the
   * project declares are compared.
   */
  public static final Attribute<Map<String, String>> PROPERTIES =
      Attribute.properties("TBLPROPERTIES")
          .written(CLAUSE)
          .whenOmitted(INHERITED)
          .changedBy(CUSTOM);

  /** The query of a CREATE TABLE AS SELECT, which gives the table its columns and first rows. */
  public static final Attribute<SqlText> AS_SELECT =
      Attribute.sql("AS SELECT").written(BODY, "AS").whenOmitted(CREATE_ONLY);

  /** The query after {@code AS} that gives an object its rows. */
  public static final Attribute<SqlText> QUERY =
      Attribute.sql("QUERY").written(BODY, "AS").harmless();

  /**
   * How a view adapts when its tables change: {@code BINDING}, {@code COMPENSATION}, {@code TYPE
   * EVOLUTION} or {@code EVOLUTION}.
   */
  public static final Attribute<String> SCHEMA_MODE =
      Attribute.word("SCHEMA MODE")
          .byDefault("COMPENSATION")
          .written(Attribute.Placement.CUSTOM, "WITH SCHEMA")
          .changedBy(SET)
          .resetBy(Reset.SET_DEFAULT)
          .harmless();

  /**
   * How a streaming table is fed, unless it only appends its query's rows: what follows {@code
   * FLOW}, up to any query. That is a whole {@code AUTO CDC} clause, or words such as {@code
   * REPLACE WHERE day > 0 BY NAME}.
   */
  public static final Attribute<SqlText> INLINE_FLOW =
      Attribute.sql("FLOW").written(Attribute.Placement.TAIL).harmless();

  /** Whether a materialized view's refresh may, or must, be incremental. */
  public static final Attribute<String> REFRESH_POLICY =
      Attribute.choice(
              "REFRESH POLICY",
              "REFRESH POLICY AUTO",
              "REFRESH POLICY INCREMENTAL",
              "REFRESH POLICY INCREMENTAL STRICT",
              "REFRESH POLICY FULL")
          .harmless();

  /** A whole {@code SCHEDULE} or {@code TRIGGER ON UPDATE} clause. */
  public static final Attribute<SqlText> SCHEDULE =
      Attribute.sql("SCHEDULE")
          .written(Attribute.Placement.CUSTOM, "SCHEDULE", "TRIGGER ON UPDATE")
          .changedBy(CUSTOM)
          .harmless();

  @Internal
  public static final Attribute<Boolean> EXTERNAL =
      Attribute.flag("EXTERNAL").written(MODIFIER).whenOmitted(CREATE_ONLY);

  /** A metric view's definition. */
  public static final Attribute<String> YAML =
      Attribute.text("YAML")
          .canonicalBy(text -> text.stripTrailing().stripIndent().strip())
          .written(Attribute.Placement.TAIL, "AS")
          .harmless();

  /** Whether the dataset is written in a form that only a declarative pipeline runs. */
  public static final Attribute<Boolean> PIPELINE =
      Attribute.flag("PIPELINE").written(Attribute.Placement.CUSTOM, "LIVE");

  @Internal
  public static final Attribute<Boolean> PRIVATE = Attribute.flag("PRIVATE").written(MODIFIER);

  @Internal
  public static final Attribute<SqlText> FLOW_BODY =
      Attribute.sql("BODY").written(Attribute.Placement.TAIL, "AS");

  /** Hive's clauses, each kept whole. */
  @Internal
  public static final ImmutableList<Attribute<SqlText>> HIVE_CLAUSES =
      Stream.of("CLUSTERED BY", "ROW FORMAT", "STORED")
          .map(name -> Attribute.sql(name).written(Attribute.Placement.CUSTOM))
          .collect(toImmutableList());

  @Internal
  public static final Attribute<String> OPTIMIZATION =
      Attribute.choice(
              "PREDICTIVE OPTIMIZATION",
              "INHERIT PREDICTIVE OPTIMIZATION",
              "ENABLE PREDICTIVE OPTIMIZATION",
              "DISABLE PREDICTIVE OPTIMIZATION")
          .inherited()
          .changedBy(Attribute.Alteration.SET_ONLY)
          .resetBy(Reset.SET_DEFAULT);

  /** The first part of a name. One that is named but not declared is taken to exist. */
  public static final Kind CATALOG =
      Kind.of("CATALOG", Namespace.DATABASE, Kind.Trait.ASSUMED)
          .with(OPTIMIZATION)
          .with(
              Attribute.sql("USING SHARE").written(CLAUSE),
              MANAGED_LOCATION,
              RETAIN_DROPPED_HOURS,
              COMMENT,
              DEFAULT_COLLATION);

  /** The second part of a name. One that is named but not declared is taken to exist. */
  public static final Kind SCHEMA =
      Kind.of("SCHEMA", Namespace.SCHEMA, Kind.Trait.ASSUMED)
          .with(OPTIMIZATION)
          .with(
              COMMENT,
              DEFAULT_COLLATION,
              Attribute.text("LOCATION").written(CLAUSE).whenOmitted(INHERITED),
              MANAGED_LOCATION,
              RETAIN_DROPPED_HOURS,
              SCHEMA_PROPERTIES);

  /** A managed or external table. The order of its columns counts in a comparison. */
  public static final Kind TABLE =
      Kind.of(
              "TABLE",
              Namespace.RELATION,
              HOLDS_DATA,
              HAS_COLUMNS,
              ORDERED_COLUMNS,
              RENAMABLE,
              TABLE_LIKE,
              BASE_TABLE)
          .with(EXTERNAL, FORMAT, OPTIONS, PARTITIONED_BY, CLUSTER_BY, CLUSTER_BY_AUTO)
          .with(HIVE_CLAUSES)
          .with(COMMENT, DEFAULT_COLLATION, PROPERTIES, LOCATION, LOCATION_CREDENTIAL)
          .with(OPTIMIZATION, AS_SELECT);

  /** A named query that stores no rows. */
  public static final Kind VIEW =
      Kind.of("VIEW", Namespace.RELATION, HAS_COLUMNS, RENAMABLE, PLAIN_VIEW)
          .with(PIPELINE, SCHEMA_MODE, COMMENT, DEFAULT_COLLATION, PROPERTIES, QUERY);

  private static final ImmutableList<Attribute<?>> DATASET =
      ImmutableList.of(
          PRIVATE,
          PIPELINE,
          PARTITIONED_BY,
          CLUSTER_BY,
          CLUSTER_BY_AUTO,
          COMMENT,
          DEFAULT_COLLATION,
          PROPERTIES,
          SCHEDULE);

  /** A table that is loaded incrementally, and whose source may no longer have its rows. */
  public static final Kind STREAMING_TABLE =
      Kind.of(
              "STREAMING TABLE",
              Namespace.RELATION,
              HOLDS_DATA,
              HAS_COLUMNS,
              ORDERED_COLUMNS,
              TABLE_LIKE,
              MAY_READ_TEMPORARY)
          .with(DATASET)
          .with(INLINE_FLOW, QUERY);

  /** A query whose result is stored, and recomputed by a refresh. */
  public static final Kind MATERIALIZED_VIEW =
      Kind.of(
              "MATERIALIZED VIEW",
              Namespace.RELATION,
              HAS_COLUMNS,
              Kind.Trait.TYPED_COLUMNS,
              MATERIALIZED,
              MAY_READ_TEMPORARY)
          .with(DATASET)
          .with(REFRESH_POLICY, QUERY);

  /** A view whose dimensions and measures are defined in YAML. */
  public static final Kind METRIC_VIEW =
      Kind.of("METRIC VIEW", Namespace.RELATION, HAS_COLUMNS, RENAMABLE)
          .addressedAs("VIEW")
          .with(COMMENT, PROPERTIES, YAML);

  /** A pipeline's named query, which writes into one of its tables. */
  public static final Kind FLOW =
      Kind.inSchema("FLOW", MAY_READ_TEMPORARY).with(COMMENT, FLOW_BODY).requiring(FLOW_BODY);

  @Internal
  public static final ImmutableList<Kind> KINDS =
      ImmutableList.of(
          CATALOG, SCHEMA, TABLE, VIEW, STREAMING_TABLE, MATERIALIZED_VIEW, METRIC_VIEW, FLOW);

  private DatabricksKinds() {}
}
