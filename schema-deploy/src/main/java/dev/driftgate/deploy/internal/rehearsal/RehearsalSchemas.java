package dev.driftgate.deploy.internal.rehearsal;

import dev.driftgate.Dialect;
import dev.driftgate.deploy.Target;
import dev.driftgate.deploy.internal.query.RowQueries;
import dev.driftgate.deploy.internal.query.StatementAccess;
import dev.driftgate.deploy.internal.query.StatementAccess.Role;
import dev.driftgate.deploy.internal.query.StatementAccess.Unproven;
import dev.driftgate.deploy.internal.query.StatementAccess.Use;
import dev.driftgate.deploy.internal.state.SimulatedStates;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.shared.interpreter.Replayer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The isolated schemas of one rehearsal, one for each source schema. All of a rehearsal's writes go
 * through this class. It rewrites a statement's names to point at the isolated schemas, parses the
 * result again, and sends it only if it can write nowhere else. Not thread-safe.
 */
final class RehearsalSchemas {
  private final Target target;
  private final Dialect dialect;
  private final PlannedState planned;
  private final Optional<String> database;
  private final String prefix;

  /** Replays the statements in memory for a snapshot target, so that its file stays unchanged. */
  private final Optional<Replayer> model;

  /** The isolated schemas, by the qualifier that each stands for. */
  private final Map<List<String>, ObjectName> schemas = new HashMap<>();

  private final Set<ObjectName> created = new LinkedHashSet<>();
  private final Set<ObjectName> sequences = new HashSet<>();

  /** The names that may stand for a copy whose defaults draw from the source's sequences. */
  private final Set<ObjectName> drawing = new HashSet<>();

  /** How each isolated relation was created or last rebound. */
  private final Map<ObjectName, Role> relations = new HashMap<>();

  private Optional<String> returnToSession = Optional.empty();

  RehearsalSchemas(Target target, PlannedState planned, Optional<String> database) {
    this.target = target;
    this.dialect = target.dialect();
    this.planned = planned;
    this.database = database;
    model =
        target.holdsRows()
            ? Optional.empty()
            : Optional.of(SimulatedStates.replayer(planned.live()));
    prefix =
        "driftgate_rehearsal_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
  }

  private void send(String sql) throws SQLException {
    if (model.isEmpty()) {
      target.execute(sql);
    }
    Optional<String> refusal = model.flatMap(replayer -> replayer.runStep(sql));
    if (refusal.isPresent()) {
      throw new SQLException(refusal.get());
    }
  }

  /** Forgets a table whose steps did not all run, so that no later statement reads it. */
  void abandon(ObjectName name) {
    relations.remove(isolated(name));
  }

  /** Whether a relation of the source has been cloned or created here. */
  boolean has(ObjectName name) {
    return (isBare(name) || schemas.containsKey(name.qualifier()))
        && relations.containsKey(isolated(name));
  }

  /** The schemas that were created, or whose creation was tried. */
  List<ObjectName> schemas() {
    return List.copyOf(created);
  }

  /**
   * Only a snapshot has names without a schema. No other schema can name those, so their clones
   * stay beside them, in memory.
   */
  private boolean isBare(ObjectName name) {
    return model.isPresent() && name.qualifier().isEmpty();
  }

  private ObjectName isolated(ObjectName name) {
    if (isBare(name)) {
      return ObjectName.of(dialect.fold(prefix + "_") + name.simple());
    }
    return schemas
        .computeIfAbsent(
            name.qualifier(),
            qualifier -> {
              String schema = dialect.fold(prefix + "_" + (schemas.size() + 1));
              return database
                  .or(() -> planned.databaseFor(qualifier))
                  .map(parent -> ObjectName.of(parent, schema))
                  .orElse(ObjectName.of(schema));
            })
        .child(name.simple());
  }

  private boolean holds(ObjectName name) {
    return name.qualifier().isEmpty()
        ? isBare(name) && name.simple().startsWith(dialect.fold(prefix))
        : schemas.containsValue(new ObjectName(name.qualifier()));
  }

  /** Clones a live table into the isolated schema that stands for the schema of {@code name}. */
  void cloneTable(SchemaObject table, ObjectName name, boolean replaced)
      throws Unproven, SQLException {
    send(confined(dialect.rows().cloneTable(table, isolated(name), replaced)));
  }

  /** Runs a statement that is written in the source's names, which {@code qualify} completes. */
  void execute(String sql, UnaryOperator<ObjectName> qualify) throws Unproven, SQLException {
    send(confined(withIsolatedNames(sql, qualify)));
  }

  /** As {@link #execute}, for an aggregate query; empty if the target holds no rows. */
  Optional<List<@Nullable String>> row(String sql, UnaryOperator<ObjectName> qualify)
      throws Unproven, SQLException {
    String query = confined(withIsolatedNames(sql, qualify));
    return target.holdsRows() ? Optional.of(RowQueries.row(target, query)) : Optional.empty();
  }

  private String withIsolatedNames(String sql, UnaryOperator<ObjectName> qualify) throws Unproven {
    StringBuilder moved = new StringBuilder();
    int done = 0;
    for (Use use : StatementAccess.of(dialect, sql, planned::isFunction)) {
      ObjectName name = qualify.apply(use.name());
      boolean here = use.role().writes() || has(name);
      moved
          .append(sql, done, use.start())
          .append(dialect.writer().name(here ? isolated(name) : name));
      done = use.end();
    }
    return moved.append(sql, done, sql.length()).toString();
  }

  /**
   * Checks that a statement writes only to the isolated schemas, creates the schemas and sequences
   * that it needs, and returns it.
   */
  private String confined(String sql) throws Unproven, SQLException {
    List<Use> uses = StatementAccess.of(dialect, sql, planned::isFunction);
    boolean writesRows =
        uses.stream().anyMatch(use -> use.role().writes() && use.role() != Role.DEFINES_VIEW);
    for (Use use : uses) {
      requireConfined(use, writesRows);
    }
    for (Use use : uses) {
      if (use.role().writes()) {
        prepare(use);
      }
    }
    if (uses.stream().anyMatch(this::draws)) {
      uses.stream()
          .filter(use -> use.role() == Role.REBINDS)
          .forEach(use -> drawing.add(use.name()));
    }
    return sql;
  }

  /**
   * Whether a statement can hand this table's defaults, and so the source's sequences, to another
   * name.
   */
  private boolean draws(Use use) {
    return (use.role() == Role.COPIES && !holds(use.name()))
        ? planned.mayDrawFromSequence(use.name())
        : use.role() != Role.READS && drawing.contains(use.name());
  }

  private void requireConfined(Use use, boolean writesRows) throws Unproven {
    ObjectName name = use.name();
    Role last = relations.get(name);
    if (use.role().writes() && !holds(name)) {
      throw new Unproven("it would write to " + name);
    }
    if (use.role() == Role.FILLS
        && last != Role.DEFINES
        && (last == null || drawing.contains(name))) {
      throw new Unproven("a clone's defaults could draw from the source's sequences");
    }
    if (use.role() != Role.READS) {
      return;
    }
    if (!holds(name) && planned.affects(name)) {
      throw new Unproven(
          "it reads " + name + ", which the plan affects and which is not rehearsed");
    }
    // A write that reads a stream consumes it, even through a view. See
    // https://docs.snowflake.com/en/user-guide/streams-intro
    if (writesRows && (holds(name) ? last == Role.DEFINES_VIEW : !planned.isTable(name))) {
      throw new Unproven(
          "it writes what it reads from " + name + ", which may be a stream or read one");
    }
  }

  private void prepare(Use use) throws SQLException {
    if (!isBare(use.name())) {
      create(new ObjectName(use.name().qualifier()));
    }
    if (use.role() == Role.CHANGES || use.role() == Role.FILLS) {
      return;
    }
    if (use.role() != Role.ADVANCES) {
      relations.put(use.name(), use.role());
    } else if (sequences.add(use.name())) {
      send("CREATE SEQUENCE " + dialect.writer().name(use.name()));
    }
  }

  private void create(ObjectName schema) throws SQLException {
    if (created.isEmpty()) {
      rememberSession();
    }
    if (created.add(schema)) {
      send("CREATE SCHEMA " + dialect.writer().name(schema));
    }
  }

  /**
   * Saves the session's current schema, on a platform where CREATE SCHEMA switches to the new one.
   * A borrowed session is restored afterwards.
   */
  private void rememberSession() throws SQLException {
    Optional<String> query = dialect.rows().sessionQuery();
    if (target.holdsRows() && query.isPresent()) {
      List<String> parts =
          RowQueries.row(target, query.get()).stream().flatMap(Stream::ofNullable).toList();
      if (!parts.isEmpty()) {
        returnToSession =
            Optional.of(
                (parts.size() == 1 ? "USE DATABASE " : "USE SCHEMA ")
                    + dialect.writer().name(new ObjectName(parts)));
      }
    }
  }

  /** Drops the schemas, and gives each statement that failed, with its failure. */
  Map<String, SQLException> remove() {
    Map<String, SQLException> failures = new LinkedHashMap<>();
    Stream.concat(
            created.stream()
                .map(
                    schema ->
                        "DROP SCHEMA IF EXISTS " + dialect.writer().name(schema) + " CASCADE"),
            returnToSession.stream())
        .forEach(
            sql -> {
              try {
                send(sql);
              } catch (SQLException e) {
                failures.put(sql, e);
              }
            });
    return failures;
  }
}
