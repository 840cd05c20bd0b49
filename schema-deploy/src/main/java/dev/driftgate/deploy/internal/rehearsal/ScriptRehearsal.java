package dev.driftgate.deploy.internal.rehearsal;

import com.google.common.collect.ImmutableList;
import dev.driftgate.Dialect;
import dev.driftgate.deploy.Rehearsal;
import dev.driftgate.deploy.RehearsalReport.Stage;
import dev.driftgate.deploy.RehearsalReport.Status;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.internal.plan.ScriptStep;
import dev.driftgate.deploy.internal.query.StatementAccess.Unproven;
import dev.driftgate.deploy.internal.state.SavedSteps;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Session;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.shared.replay.ReplayedStatement.Sort;
import dev.driftgate.sql.shared.secrets.CodePlaceholders;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Runs the statements of a hand-written script that shape tables or write rows, on clones. No other
 * statement is sent, so the session stays as it is.
 */
final class ScriptRehearsal {

  private static final ImmutableList<String> ON_TABLE =
      ImmutableList.of(
          "CREATE TABLE",
          "CREATE TRANSIENT TABLE",
          "CREATE OR REPLACE TABLE",
          "CREATE OR REPLACE TRANSIENT TABLE",
          "CREATE OR ALTER TABLE",
          "CREATE OR ALTER TRANSIENT TABLE",
          "REPLACE TABLE",
          "ALTER TABLE",
          "DROP TABLE",
          "UNDROP TABLE",
          "RESTORE");

  private final Rehearsal rehearsal;
  private final Dialect dialect;
  private final List<SavedStep> steps;
  private final List<ScriptStep> script;
  private final Set<String> variables = new HashSet<>();

  ScriptRehearsal(Rehearsal rehearsal) {
    this.rehearsal = rehearsal;
    dialect = rehearsal.plan().dialect();
    steps = rehearsal.plan().steps();
    script = rehearsal.plan().details().script();
  }

  private Cursor words(int step) {
    return SavedSteps.cursor(dialect, steps.get(step).sql());
  }

  private boolean bearsOnRows(int step) {
    return switch (script.get(step).sort()) {
      case WRITE, UNKNOWN, ROLLBACK -> true;
      case DEFINITION -> words(step).atAny(ON_TABLE);
      default -> false;
    };
  }

  /** The relations that the script shapes or writes to. */
  Set<ObjectKey> tables() {
    Set<ObjectKey> tables = new TreeSet<>();
    for (int i = 0; i < script.size(); i++) {
      if (bearsOnRows(i)) {
        tables.addAll(script.get(i).changed());
        // The other table of a swap.
        if (words(i).at("ALTER")) {
          tables.addAll(script.get(i).read());
        }
      }
    }
    tables.removeIf(key -> !key.namespace().equals(Namespace.RELATION));
    return tables;
  }

  /**
   * Stops at the first statement that fails or cannot be proved confined, since the rest builds on
   * it.
   */
  boolean run(RehearsalSchemas isolated, RehearsalLog log, SchemaModel live) {
    for (int i = 0; i < script.size(); i++) {
      int step = i;
      String subject = (i + 1) + " " + steps.get(i).kind() + " " + steps.get(i).object();
      List<ObjectKey> changed = script.get(i).changed();
      noteVariables(step);
      if (!bearsOnRows(step)) {
        log.add(Stage.STEP, Status.SKIPPED, subject, "");
      } else if (changed.stream().anyMatch(key -> rehearsal.skips(key.name()))) {
        log.add(Stage.STEP, Status.SKIPPED, subject, RehearsalRun.ON_REQUEST);
      } else if (words(step).at("DROP TABLE IF EXISTS")
          && changed.stream()
              .noneMatch(key -> isolated.has(key.name()) || live.find(key).isPresent())) {
        log.add(Stage.STEP, Status.SKIPPED, subject, "there is no such table");
      } else {
        Status unproven = isSetting(step) ? Status.SKIPPED : Status.INCOMPLETE;
        Status status =
            log.attempt(
                Stage.STEP,
                subject,
                unproven,
                "",
                () -> {
                  send(step, isolated);
                  log.add(Stage.STEP, Status.PASSED, subject, "");
                });
        if (status == Status.FAILED || status == Status.INCOMPLETE) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether it is an ALTER TABLE that only sets or unsets something, such as a tag. */
  private boolean isSetting(int step) {
    Cursor statement = words(step);
    if (script.get(step).sort() != Sort.DEFINITION || !statement.accept("ALTER TABLE")) {
      return false;
    }
    statement.skip("IF EXISTS");
    statement.dottedName(dialect.grammar().defaultSchema());
    if (statement.acceptAny("ALTER", "MODIFY")) {
      statement.skip("COLUMN");
      statement.skipUntil(() -> statement.at("SET") || statement.at("UNSET"));
      return statement.acceptAny("SET TAG", "SET TAGS", "UNSET TAG", "UNSET TAGS");
    }
    return statement.acceptAny("SET", "UNSET", "OWNER") && !statement.at("LOCATION");
  }

  private void noteVariables(int step) {
    Cursor statement = words(step);
    if (statement.accept("DECLARE")) {
      statement.skip("OR REPLACE");
      statement.acceptAny("VARIABLE", "VAR");
      variables.add(statement.peek().value().toUpperCase(Locale.ROOT));
    }
  }

  private void send(int step, RehearsalSchemas isolated) throws Unproven, SQLException {
    ScriptStep statement = script.get(step);
    if (statement.sort() == Sort.UNKNOWN) {
      throw new Unproven("it is an accepted gap, and may change anything");
    }
    if (statement.sort() == Sort.ROLLBACK) {
      throw new Unproven("a rehearsal opens no transaction");
    }
    for (Cursor text = words(step); !text.atEnd(); ) {
      Token token = text.next();
      if ((token.isVariable() && !token.value().matches("\\$\\d+"))
          || (token.isName() && variables.contains(token.value().toUpperCase(Locale.ROOT)))) {
        throw new Unproven("it uses a variable, and a rehearsal sets none");
      }
    }
    for (ObjectKey table : statement.changed()) {
      if (!words(step).at("CREATE") && !isolated.has(table.name())) {
        throw new Unproven(table + " is not rehearsed");
      }
    }
    Session session = new Session(dialect.grammar());
    statement.defaults().forEach(session::use);
    isolated.execute(
        dialect.rows().isolable(CodePlaceholders.asText(steps.get(step).sql())),
        name -> session.qualify(name, 3));
  }
}
