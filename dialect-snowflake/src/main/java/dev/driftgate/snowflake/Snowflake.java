package dev.driftgate.snowflake;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableMap;
import dev.driftgate.Dialect;
import dev.driftgate.lineage.AccessRules;
import dev.driftgate.lineage.QueryRules;
import dev.driftgate.live.DeploySql;
import dev.driftgate.live.LiveReader;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Fact;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Internal;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Scope;
import dev.driftgate.model.Unset;
import dev.driftgate.plan.Planner;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.ToolDialect;
import dev.driftgate.shared.live.Diagnostics;
import dev.driftgate.snowflake.internal.access.SnowflakeAccess;
import dev.driftgate.snowflake.internal.align.ChangeTracking;
import dev.driftgate.snowflake.internal.align.SchemaEvolution;
import dev.driftgate.snowflake.internal.align.SnowflakeAlignment;
import dev.driftgate.snowflake.internal.describe.UnseenAttributes;
import dev.driftgate.snowflake.internal.live.RequestedDetails;
import dev.driftgate.snowflake.internal.live.SnowflakeDiagnostics;
import dev.driftgate.snowflake.internal.live.SnowflakeReader;
import dev.driftgate.snowflake.internal.plan.SnowflakeDeploySql;
import dev.driftgate.snowflake.internal.plan.SnowflakePlanner;
import dev.driftgate.snowflake.internal.plan.SnowflakeRows;
import dev.driftgate.snowflake.internal.replay.SnowflakeReferee;
import dev.driftgate.snowflake.internal.syntax.SnowflakeGrammar;
import dev.driftgate.snowflake.internal.syntax.SnowflakeQueries;
import dev.driftgate.snowflake.internal.syntax.SnowflakeWriter;
import dev.driftgate.snowflake.internal.tools.SnowflakeCli;
import dev.driftgate.snowflake.internal.tools.SnowflakeToolDialect;
import dev.driftgate.snowflake.internal.values.PublicRole;
import dev.driftgate.snowflake.internal.values.SnowflakeFacts;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.plan.RowSql;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The Snowflake dialect. Its kinds are in {@link SnowflakeKinds} and the other {@code Kinds}
 * classes.
 */
public final class Snowflake implements Dialect {
  private static final SnowflakeGrammar GRAMMAR = SnowflakeGrammar.INSTANCE;
  private static final SnowflakeWriter WRITER = new SnowflakeWriter(GRAMMAR);

  private static final ImmutableMap<String, Set<String>> PRIVILEGES_IN_ALL =
      SnowflakeGrammar.namedKinds().stream()
          .filter(kind -> !kind.privilegesInAll().isEmpty())
          .collect(toImmutableMap(Kind::keyword, Kind::privilegesInAll));

  /** The dialect to pass wherever a Snowflake schema is read. Threads can share it. */
  public static final Dialect DIALECT = new Snowflake();

  /** Public only for {@link java.util.ServiceLoader}. Use {@link #DIALECT}. */
  public Snowflake() {}

  @Override
  public String name() {
    return "snowflake";
  }

  @Override
  public List<String> distinctiveWords() {
    return List.of(
        "NUMBER(",
        "NUMBER,",
        "NUMBER)",
        "NUMBER NOT",
        "AUTOINCREMENT",
        "TIMESTAMP_LTZ",
        "TIMESTAMP_TZ",
        "USE ROLE",
        "TO ROLE",
        "USE WAREHOUSE",
        "WAREHOUSE_SIZE",
        "TRANSIENT",
        "FILE FORMAT",
        "REPLACE STAGE",
        "CREATE STAGE",
        "DYNAMIC TABLE",
        "SECURE VIEW",
        "DATA_RETENTION_TIME_IN_DAYS",
        "EXECUTE AS",
        "LANGUAGE JAVASCRIPT",
        "LATERAL FLATTEN");
  }

  @Override
  public List<String> projectFormats() {
    return List.of("dcm", "schemachange");
  }

  @Internal
  @Override
  public List<ProjectTool> projectTools() {
    return List.of(new SnowflakeCli());
  }

  @Internal
  @Override
  public ToolDialect toolDialect() {
    return new SnowflakeToolDialect();
  }

  @Override
  public Grammar grammar() {
    return GRAMMAR;
  }

  @Override
  public QueryRules queries() {
    return new SnowflakeQueries(GRAMMAR);
  }

  @Override
  public AccessRules access() {
    return new SnowflakeAccess(GRAMMAR);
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
  public RowSql rows() {
    return new SnowflakeRows(WRITER);
  }

  @Override
  public Optional<DeploySql> deploySql() {
    return Optional.of(new SnowflakeDeploySql(WRITER));
  }

  @Internal
  @Override
  public Optional<Diagnostics> diagnostics() {
    return Optional.of(new SnowflakeDiagnostics());
  }

  @Override
  public Referee referee() {
    return new SnowflakeReferee(GRAMMAR);
  }

  @Override
  public List<SafetyRule> rules() {
    return List.of(SchemaEvolution.RULE);
  }

  @Override
  public SchemaObject align(
      SchemaObject wanted, SchemaModel project, SchemaObject live, SchemaModel liveModel) {
    return new SnowflakeAlignment(project, liveModel).align(wanted, live);
  }

  @Override
  public boolean setsForDependents(Unset setting, ObjectKey object, SchemaModel project) {
    return setting.name().equals(SnowflakeKinds.CHANGE_TRACKING.name())
        && ChangeTracking.isNeeded(object, project);
  }

  @Override
  public Optional<LiveReader> liveReader() {
    return Optional.of(new SnowflakeReader());
  }

  @Override
  public Optional<Set<String>> details(SchemaModel project, Scope schemas) {
    return Optional.of(RequestedDetails.of(project, schemas));
  }

  @Internal
  @Override
  public Predicate<SchemaObject> independentAmong(Collection<SchemaObject> objects) {
    boolean noSecrets = KnownSecrets.declaredBy(objects).isEmpty();
    return object -> noSecrets;
  }

  @Override
  public List<String> unseen(SchemaObject wanted, SchemaObject live) {
    return UnseenAttributes.stated(wanted, live);
  }

  @Override
  public List<String> lostByRemaking(SchemaObject live) {
    return UnseenAttributes.lostByRemaking(live);
  }

  @Override
  public boolean isListed(Kind kind, SchemaModel observed) {
    return !SnowflakeGrammar.LATER_KINDS.contains(kind)
        || observed.fact(SnowflakeFacts.LATER_KINDS).orElse(List.of()).contains(kind.keyword());
  }

  @Override
  public List<Fact<?>> objectFacts() {
    return SnowflakeFacts.OF_OBJECTS;
  }

  @Override
  public boolean isMirror(SchemaObject container) {
    return Stream.of("FROM SHARE", "FROM LISTING", "AS REPLICA OF")
        .anyMatch(
            origin -> container.kind().attribute(origin).flatMap(container::declared).isPresent());
  }

  @Override
  public boolean isEveryone(ObjectKey grantee) {
    return PublicRole.is(grantee);
  }

  @Override
  public boolean grantsByDefault(Grant toEveryone) {
    return PublicRole.hasByDefault(toEveryone);
  }

  /** A share needs its database first, and the databases that its views read before the views. */
  @Internal
  @Override
  public int rankOf(Grant grant) {
    boolean sharesDatabase =
        grant.grantee().namespace().equals(AccountKinds.SHARE.namespace())
            && grant.on().namespace().equals(Namespace.DATABASE);
    return !sharesDatabase ? 0 : grant.privilege().equals("USAGE") ? -2 : -1;
  }

  @Override
  public String toString() {
    return name();
  }

  @Override
  public List<Attachment.Type> attachmentTypes() {
    return GovernanceKinds.ATTACHMENTS;
  }

  /**
   * Returns the privileges that GRANT ALL stands for on a kind. Snowflake stores them one by one.
   */
  @Override
  public Set<String> privilegesInAll(String kind) {
    return PRIVILEGES_IN_ALL.getOrDefault(kind, Set.of(Grant.ALL));
  }
}
