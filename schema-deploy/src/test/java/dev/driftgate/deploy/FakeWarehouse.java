package dev.driftgate.deploy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Scope;
import dev.driftgate.shared.records.BaselineLog;
import dev.driftgate.sql.shared.interpreter.Replayer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A warehouse in memory, behind the same SQL as a real one. DDL is replayed on a model, so it shows
 * nothing about what a platform accepts. Of rows it knows only that an insert or a swap happened;
 * every probe counts none, and every assertion holds.
 */
public final class FakeWarehouse {
  /** The one version and query id that a replay can go back to. */
  private static final String MOMENT = "0009000000000";

  private static final Pattern NAME =
      Pattern.compile(
          "(?:INSERT INTO|ALTER TABLE|\\*\\) FROM|' rows'\\) FROM) ((\"[^\"]*\"|`[^`]*`|\\.)+)");

  /** What a dead process does next: nothing, not even unlock. */
  public static final class Death extends Error {}

  /** Sees each statement before and after it runs, and may throw. */
  public interface Trap {
    void at(String sql, boolean after) throws SQLException;
  }

  private final Dialect dialect;
  private final Multiset<String> writes = HashMultiset.create();
  private final List<String> script = new ArrayList<>();
  private final List<String> ran = new ArrayList<>();
  private SchemaModel base;
  private Replayer replayer;
  public final FakeRecords records;
  public String identity = "test";

  /** Turns a statement into what the platform stores of it. */
  public volatile UnaryOperator<String> compiler = sql -> sql;

  public FakeWarehouse(SchemaModel start) {
    dialect = (Dialect) start.platform();
    records = new FakeRecords(dialect);
    base = start;
    settle();
  }

  public synchronized SchemaModel model() {
    return script.isEmpty() ? base : Schemas.replay(script, base).result();
  }

  /** Every statement of a script that has taken effect, assertions included. */
  public synchronized List<String> ran() {
    return List.copyOf(ran);
  }

  /** Someone else's change. */
  public synchronized void alter(String sql) throws SQLException {
    apply(sql);
  }

  public synchronized void outliveLeases() {
    records.now += Duration.ofDays(1).toMillis();
  }

  private void settle() {
    base = model();
    script.clear();
    replayer = Replayer.ofPlan(dialect.grammar(), dialect.referee(), base);
  }

  public synchronized List<List<String>> run(String sql) throws SQLException {
    if (sql.startsWith("SELECT 'Driftgate deploys") || sql.contains("\"type\":\"ROLLBACK\"")) {
      settle();
    }
    Matcher table = NAME.matcher(sql);
    if (FakeRecords.isFor(sql)) {
      return records.run(sql);
    } else if (sql.equals(dialect.deploySql().orElseThrow().identity())) {
      return List.of(List.of(identity));
    } else if (sql.startsWith("DESCRIBE HISTORY") || sql.startsWith("SELECT 'Driftgate deploys")) {
      return List.of(List.of(MOMENT));
    } else if (sql.startsWith("SELECT") && sql.contains("' rows") && table.find()) {
      return List.of(List.of("" + writes.count(table.group(1))));
    } else if (sql.startsWith("SELECT")
        && !sql.contains("'Driftgate: ")
        && !sql.contains("_RESUME(")) {
      return List.of(List.of("0"));
    }
    apply(sql.replaceAll("STATEMENT => '[\\w-]+'", "STATEMENT => '" + MOMENT + "'"));
    ran.add(sql);
    if (table.lookingAt() && (sql.startsWith("INSERT") || sql.contains(" SWAP WITH "))) {
      writes.add(table.group(1));
    }
    return List.of();
  }

  private void apply(String written) throws SQLException {
    String sql = compiler.apply(written);
    Optional<String> refusal = replayer.runStep(sql, sql.startsWith("CALL"));
    if (refusal.isPresent()) {
      throw new SQLException(refusal.get(), "42000");
    }
    script.add(sql);
  }

  public Target connect() {
    return connect((sql, after) -> {});
  }

  /**
   * A client that dies just before, or just after, the statement with this number among those that
   * match.
   */
  public Target dyingAt(Predicate<String> counted, int number, boolean afterIt) {
    AtomicInteger seen = new AtomicInteger();
    AtomicBoolean dead = new AtomicBoolean();
    return connect(
        (sql, after) -> {
          if (dead.get()
              || (after == afterIt && counted.test(sql) && seen.incrementAndGet() == number)) {
            dead.set(true);
            throw new Death();
          }
        });
  }

  public Target connect(Trap trap) {
    return new Target() {
      @Override
      public Dialect dialect() {
        return dialect;
      }

      @Override
      public String identity() {
        return dialect.name() + ":" + identity;
      }

      @Override
      public SchemaModel read(Scope scope) {
        return model().withDeployed(() -> BaselineLog.read(dialect, records::lines, Location.NONE));
      }

      @Override
      public Optional<String> execute(String sql) throws SQLException {
        query(sql);
        return Optional.of("query-" + sql.length());
      }

      @Override
      public List<List<String>> query(String sql) throws SQLException {
        trap.at(sql, false);
        List<List<String>> rows = run(sql);
        trap.at(sql, true);
        return rows;
      }
    };
  }
}
