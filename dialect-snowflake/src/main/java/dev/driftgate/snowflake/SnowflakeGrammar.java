package dev.driftgate.snowflake;

import static dev.driftgate.snowflake.SnowflakeKinds.ALL;
import static dev.driftgate.snowflake.SnowflakeKinds.AS_SELECT;
import static dev.driftgate.snowflake.SnowflakeKinds.CLUSTER_BY;
import static dev.driftgate.snowflake.SnowflakeKinds.MANAGED_ACCESS;
import static dev.driftgate.snowflake.SnowflakeKinds.SCHEMA;
import static dev.driftgate.snowflake.SnowflakeKinds.SOURCE;
import static dev.driftgate.snowflake.SnowflakeKinds.SOURCE_KIND;
import static dev.driftgate.snowflake.SnowflakeKinds.STARTING_POINT;
import static dev.driftgate.snowflake.SnowflakeKinds.STREAM;
import static dev.driftgate.snowflake.SnowflakeKinds.TABLE;
import static dev.driftgate.snowflake.SnowflakeKinds.TRANSIENT;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Identity;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.KindNames;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Lexicon.Feature;
import dev.driftgate.sql.Parser;
import dev.driftgate.sql.Session;
import dev.driftgate.sql.TypeGrammar;
import dev.driftgate.sql.Unreadable;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Snowflake's lexical rules and irregular syntax. */
final class SnowflakeGrammar extends Grammar {
  static final Lexicon LEXICON =
      new Lexicon(
          '"',
          EnumSet.of(
              Feature.SLASH_COMMENTS,
              Feature.HEX_ESCAPES,
              Feature.STAGE_PATHS,
              Feature.CASE_SENSITIVE_PATHS),
          Map.of('b', "\b", 'f', "\f", 'n', "\n", 'r', "\r", 't', "\t", '0', "\0"));

  private static final ImmutableList<String> STREAM_SOURCES =
      ImmutableList.of(
          "DYNAMIC TABLE",
          "EXTERNAL TABLE",
          "EVENT TABLE",
          "ICEBERG TABLE",
          "TABLE",
          "VIEW",
          "STAGE");
  private static final ImmutableList<String> COLUMN_CLAUSES =
      ImmutableList.of("AUTOINCREMENT", "IDENTITY", "AS", "GENERATED ALWAYS");
  private static final ImmutableList<String> AFTER_EXPRESSION =
      ImmutableList.of(
          "COMMENT", "NOT NULL", "WITH", "VIRTUAL", "CONSTRAINT", "PRIMARY KEY", "UNIQUE");

  private final SnowflakeTypes types = new SnowflakeTypes(fragments());

  SnowflakeGrammar() {
    super(LEXICON, "PUBLIC", new KindNames(ALL, Map.of(), unreadKinds()));
  }

  private static Map<String, Namespace> unreadKinds() {
    return ImmutableMap.<String, Namespace>builder()
        .putAll(
            Maps.toMap(
                List.of(
                    "DYNAMIC TABLE",
                    "DYNAMIC ICEBERG TABLE",
                    "HYBRID TABLE",
                    "ICEBERG TABLE",
                    "EVENT TABLE",
                    "MATERIALIZED VIEW",
                    "SEMANTIC VIEW"),
                keyword -> Namespace.RELATION))
        .putAll(
            KindNames.ownNamespaces(
                3,
                "TASK",
                "ALERT",
                "PIPE",
                "STAGE",
                "FILE FORMAT",
                "SEQUENCE",
                "FUNCTION",
                "PROCEDURE",
                "MASKING POLICY",
                "ROW ACCESS POLICY",
                "AGGREGATION POLICY",
                "PROJECTION POLICY",
                "JOIN POLICY",
                "AUTHENTICATION POLICY",
                "PASSWORD POLICY",
                "SESSION POLICY",
                "TAG",
                "SECRET",
                "NETWORK RULE",
                "STREAMLIT",
                "NOTEBOOK",
                "GIT REPOSITORY",
                "CORTEX SEARCH SERVICE",
                "SERVICE",
                "MODEL",
                "TYPE"))
        .putAll(KindNames.ownNamespaces(2, "DATABASE ROLE", "APPLICATION ROLE"))
        .putAll(
            KindNames.ownNamespaces(
                1,
                "ROLE",
                "USER",
                "WAREHOUSE",
                "RESOURCE MONITOR",
                "NETWORK POLICY",
                "INTEGRATION",
                "CATALOG INTEGRATION",
                "SHARE",
                "EXTERNAL VOLUME",
                "COMPUTE POOL"))
        .buildOrThrow();
  }

  @Override
  public TypeGrammar types() {
    return types;
  }

  @Override
  public boolean declareOpensBlock() {
    return true;
  }

  @Override
  public boolean createSwitchesSession() {
    return true;
  }

  @Override
  public Namespace bareUse() {
    return Namespace.DATABASE;
  }

  @Override
  public boolean resolvesInSession(Kind kind) {
    return kind.equals(TABLE);
  }

  @Override
  public List<String> columnClauses() {
    return COLUMN_CLAUSES;
  }

  @Override
  public boolean readColumnClause(Parser parser, Column.Builder column) {
    if (parser.acceptAny("AUTOINCREMENT", "IDENTITY")) {
      column.identity(identity(parser));
    } else if (parser.acceptAny("GENERATED ALWAYS AS", "AS")) {
      int from = parser.position();
      parser.skipUntil(
          () ->
              parser.position() > from
                  && parser.atAny(AFTER_EXPRESSION)
                  && !parser.peek(-1).is("IS")
                  && !parser.peek(-1).is(":")
                  && !parser.peek(-1).is("."));
      column.generated(fragments().unwrapped(fragments().since(parser, from)));
      parser.skip("VIRTUAL");
    } else {
      return false;
    }
    return true;
  }

  private static Identity identity(Parser parser) {
    long start = 1;
    long increment = 1;
    if (parser.accept("(")) {
      start = parser.number();
      increment = parser.accept(",") ? parser.number() : 1;
      parser.expect(")");
    }
    while (parser.at("START") || parser.at("INCREMENT")) {
      boolean isStart = parser.next().is("START");
      parser.acceptAny("WITH", "BY");
      parser.skip("=");
      long value = parser.number();
      start = isStart ? value : start;
      increment = isStart ? increment : value;
    }
    if (increment == 0) {
      throw parser.error("an identity cannot step by 0", "give another increment");
    }
    return new Identity(
        start,
        increment,
        false,
        parser.at("ORDER") || parser.at("NOORDER")
            ? Optional.of(parser.next().is("ORDER"))
            : Optional.empty());
  }

  @Override
  public boolean readClause(Parser parser, SchemaObject.Builder object) {
    if (parser.at("USING TEMPLATE") || parser.at("FROM BACKUP") || parser.at("FROM ARCHIVE")) {
      throw new Unreadable("its columns are decided only when it is created; declare them");
    }
    if (!object.kind().equals(STREAM)) {
      return false;
    }
    if (parser.accept("ON")) {
      object.set(
          SOURCE_KIND,
          STREAM_SOURCES.stream()
              .filter(parser::accept)
              .findFirst()
              .orElseThrow(() -> parser.expected("TABLE, VIEW or STAGE")));
      object.set(SOURCE, parser.relation());
    } else if (parser.at("AT (") || parser.at("BEFORE (")) {
      int from = parser.position();
      parser.next();
      parser.skipTerm();
      object.set(STARTING_POINT, fragments().since(parser, from));
    } else {
      return false;
    }
    return true;
  }

  @Override
  public Optional<UnaryOperator<SchemaObject>> readAlteration(Parser parser, Kind kind) {
    if (parser.accept("DROP CLUSTERING KEY")) {
      return Optional.of(
          table ->
              table.kind().has(CLUSTER_BY)
                  ? table.toBuilder().set(CLUSTER_BY, null).build()
                  : table);
    }
    if (kind.equals(SCHEMA)
        && parser.acceptAny("ENABLE MANAGED ACCESS", "DISABLE MANAGED ACCESS")) {
      boolean enabled = parser.peek(-3).is("ENABLE");
      return Optional.of(schema -> schema.toBuilder().set(MANAGED_ACCESS, enabled).build());
    }
    if (parser.acceptAny("SUSPEND RECLUSTER", "RESUME RECLUSTER", "REFRESH")) {
      parser.skipUntil(() -> !parser.atString());
      return Optional.of(object -> object);
    }
    return Optional.empty();
  }

  @Override
  public List<String> unreadAlterations() {
    return List.of(
        "ROW ACCESS POLICY",
        "ALL ROW ACCESS",
        "SEARCH OPTIMIZATION",
        "DATA METRIC FUNCTION",
        "STORAGE LIFECYCLE POLICY",
        "PRIVACY POLICY",
        "FILES (",
        "PARTITION (",
        "PARTITION LOCATION");
  }

  @Override
  public Optional<String> expand(Parser parser) {
    return IdentityCarryOver.read(parser);
  }

  @Override
  public void copy(SchemaObject source, SchemaObject.Builder copy, boolean clone) {
    source.constraints().forEach(copy::constraint);
    for (Attribute<?> attribute : copy.kind().attributes()) {
      if (attribute.equals(CLUSTER_BY)
          || (clone && !attribute.equals(TRANSIENT) && !attribute.equals(AS_SELECT))) {
        copy.copy(attribute, source);
      }
    }
    if (clone) {
      source.unknownClauses().forEach(copy::unknownClause);
    }
  }

  @Override
  public SchemaObject finish(SchemaObject object, Session session) {
    // Snowflake reports a stream on an Iceberg table as one on a table.
    if (object.declared(SOURCE_KIND).equals(Optional.of("ICEBERG TABLE"))) {
      return object.toBuilder().set(SOURCE_KIND, null).build();
    }
    return Defaults.withQualifiedSequences(this, object, session);
  }

  @Override
  public void checkComplete(SchemaObject object, Parser parser) {
    if (object.kind().equals(STREAM) && object.declared(SOURCE).isEmpty()) {
      throw parser.expected("ON TABLE or ON VIEW, and the stream's source,");
    }
    if (object.kind().equals(TABLE)
        && object.columns().isEmpty()
        && object.declared(AS_SELECT).isEmpty()) {
      throw parser.expected("a column list, LIKE or AS SELECT");
    }
  }
}
