package dev.driftgate.databricks;

import dev.driftgate.Dialect;
import dev.driftgate.databricks.internal.access.DatabricksAccess;
import dev.driftgate.databricks.internal.access.UnreadPolicies;
import dev.driftgate.databricks.internal.align.DatabricksAlignment;
import dev.driftgate.databricks.internal.align.JsonPaths;
import dev.driftgate.databricks.internal.align.UnseenAttributes;
import dev.driftgate.databricks.internal.bundle.Bundles;
import dev.driftgate.databricks.internal.delta.TableProperties;
import dev.driftgate.databricks.internal.live.DatabricksDiagnostics;
import dev.driftgate.databricks.internal.live.DatabricksReader;
import dev.driftgate.databricks.internal.live.RecipientProperties;
import dev.driftgate.databricks.internal.plan.DatabricksDeploySql;
import dev.driftgate.databricks.internal.plan.DatabricksPlanner;
import dev.driftgate.databricks.internal.plan.DeltaRows;
import dev.driftgate.databricks.internal.replay.DatabricksReferee;
import dev.driftgate.databricks.internal.syntax.DatabricksGrammar;
import dev.driftgate.databricks.internal.syntax.DatabricksQueries;
import dev.driftgate.databricks.internal.syntax.DatabricksToolDialect;
import dev.driftgate.databricks.internal.syntax.DatabricksWriter;
import dev.driftgate.databricks.internal.syntax.PipelineDatasets;
import dev.driftgate.databricks.internal.syntax.PipelineNames;
import dev.driftgate.databricks.internal.values.AllUsers;
import dev.driftgate.databricks.internal.values.DatabricksFacts;
import dev.driftgate.lineage.AccessRules;
import dev.driftgate.lineage.QueryRules;
import dev.driftgate.live.DeploySql;
import dev.driftgate.live.LiveReader;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Fact;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Scope;
import dev.driftgate.plan.Planner;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.ToolDialect;
import dev.driftgate.shared.live.Diagnostics;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.plan.RowSql;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The Databricks dialect. Its kinds are in {@link DatabricksKinds} and the other {@code Kinds}
 * classes.
 */
public final class Databricks implements Dialect {
  private static final DatabricksGrammar GRAMMAR = DatabricksGrammar.INSTANCE;
  private static final DatabricksWriter WRITER = new DatabricksWriter(GRAMMAR);

  /** The dialect to pass wherever a Databricks schema is read. Threads can share it. */
  public static final Dialect DIALECT = new Databricks();

  /** Public only for {@link java.util.ServiceLoader}. Use {@link #DIALECT}. */
  public Databricks() {}

  @Override
  public String name() {
    return "databricks";
  }

  @Override
  public Grammar grammar() {
    return GRAMMAR;
  }

  @Override
  public QueryRules queries() {
    return new DatabricksQueries(GRAMMAR);
  }

  @Override
  public AccessRules access() {
    return new DatabricksAccess();
  }

  @Override
  public DdlWriter writer() {
    return WRITER;
  }

  @Override
  public List<String> distinctiveWords() {
    return List.of(
        "USING DELTA",
        "TBLPROPERTIES",
        "USE CATALOG",
        "CREATE CATALOG",
        "PARTITIONED BY",
        "OR REFRESH",
        "STREAMING TABLE",
        "LIVE TABLE",
        "CREATE VOLUME",
        "CREATE WIDGET",
        "ZORDER",
        "STRUCT<",
        "ARRAY<",
        "MAP<",
        "dbutils",
        "spark.sql",
        "notebook source");
  }

  @Override
  public Planner planner() {
    return (diff, changes) -> new DatabricksPlanner(diff, WRITER).plan(changes);
  }

  @Override
  public SchemaObject align(
      SchemaObject wanted, SchemaModel project, SchemaObject live, SchemaModel liveModel) {
    return new DatabricksAlignment(project, liveModel)
        .align(JsonPaths.align(wanted, project, live), live);
  }

  @Override
  public UnaryOperator<SchemaObject> normalizer(Collection<SchemaObject> objects) {
    UnaryOperator<SchemaObject> resolver = PipelineNames.resolver(objects);
    UnaryOperator<SchemaObject> normalizer = Dialect.super.normalizer(objects);
    return object -> normalizer.apply(resolver.apply(object));
  }

  @Internal
  @Override
  public Predicate<SchemaObject> independentAmong(Collection<SchemaObject> objects) {
    boolean noSecrets = KnownSecrets.declaredBy(objects).isEmpty();
    return object -> noSecrets && !PipelineDatasets.contains(object);
  }

  @Override
  public List<String> unseen(SchemaObject wanted, SchemaObject live) {
    return UnseenAttributes.stated(wanted, live);
  }

  @Override
  public List<Fact<?>> objectFacts() {
    return DatabricksFacts.OF_OBJECTS;
  }

  @Override
  public boolean setsProperty(String key) {
    return TableProperties.isSetByPlatform(key);
  }

  @Override
  public boolean isListed(SchemaObject object) {
    return PipelineDatasets.isPublished(object);
  }

  @Override
  public boolean isListed(Kind kind, SchemaModel observed) {
    if (kind.equals(PolicyKinds.GOVERNED_TAG)) {
      return observed.fact(DatabricksFacts.GOVERNED_TAGS).isPresent();
    }
    return !PolicyKinds.POLICIES.contains(kind)
        || observed.fact(DatabricksFacts.POLICIES).isPresent();
  }

  @Override
  public Map<String, String> lastingFacts(SchemaModel model) {
    return new UnreadPolicies(model).asFacts();
  }

  @Override
  public Optional<Set<String>> details(SchemaModel project, Scope schemas) {
    return RecipientProperties.details(project);
  }

  @Internal
  @Override
  public List<ProjectTool> projectTools() {
    return List.of(new Bundles());
  }

  @Override
  public Optional<LiveReader> liveReader() {
    return Optional.of(new DatabricksReader());
  }

  @Override
  public RowSql rows() {
    return new DeltaRows(WRITER);
  }

  @Override
  public Optional<DeploySql> deploySql() {
    return Optional.of(new DatabricksDeploySql(WRITER));
  }

  @Internal
  @Override
  public Optional<Diagnostics> diagnostics() {
    return Optional.of(new DatabricksDiagnostics());
  }

  @Internal
  @Override
  public ToolDialect toolDialect() {
    return new DatabricksToolDialect();
  }

  @Override
  public Referee referee() {
    return new DatabricksReferee(grammar());
  }

  @Override
  public boolean isDefinedElsewhere(SchemaObject object) {
    return object.fact(DatabricksFacts.DEFINED_IN_CODE).isPresent();
  }

  @Override
  public boolean isMirror(SchemaObject container) {
    return container.kind().equals(MetastoreKinds.FOREIGN_CATALOG)
        || container.kind().attribute("USING SHARE").flatMap(container::declared).isPresent();
  }

  @Override
  public boolean isEveryone(ObjectKey grantee) {
    return AllUsers.are(grantee);
  }

  @Override
  public boolean grantsByDefault(Grant toEveryone) {
    return AllUsers.haveByDefault(toEveryone);
  }

  @Override
  public String toString() {
    return name();
  }

  @Override
  public List<Attachment.Type> attachmentTypes() {
    return MetastoreKinds.ATTACHMENTS;
  }
}
