package dev.driftgate.verification.crossdialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.sql.shared.interpreter.Replayer;
import dev.driftgate.sql.shared.replay.Outcome;
import dev.driftgate.verification.Dialects;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A run of edits to a wide table is followed on parts of it. A rename ends such a run, so the same
 * script with renames between its statements says what the outcome must be.
 */
class WideTablesTest {
  private static final String THERE_AND_BACK =
      "; ALTER TABLE db.s.t RENAME TO db.s.u; ALTER TABLE db.s.u RENAME TO db.s.t";

  private static final List<String> SHARED =
      List.of(
          "ADD COLUMN ? INT",
          "ADD COLUMN ? VARIANT",
          "ADD COLUMN ? INT FIRST",
          "ADD COLUMN ? INT AFTER ?",
          "ADD COLUMN ? INT DEFAULT 1",
          "DROP COLUMN ?",
          "DROP COLUMN IF EXISTS ?, ?",
          "RENAME COLUMN ? TO ?",
          "RENAME COLUMN ? TO ?",
          "ALTER COLUMN ? TYPE BIGINT",
          "ALTER COLUMN ? TYPE VARCHAR(9)",
          "ALTER COLUMN ? SET NOT NULL",
          "ALTER COLUMN ? DROP NOT NULL",
          "ALTER COLUMN ? SET DEFAULT 2",
          "ALTER COLUMN ? DROP DEFAULT",
          "ALTER COLUMN ? COMMENT 'x'",
          "ALTER COLUMN ? FIRST",
          "ALTER COLUMN ? AFTER ?",
          "ADD CONSTRAINT k PRIMARY KEY (?)",
          "ADD CONSTRAINT f FOREIGN KEY (?) REFERENCES db.s.t (?)",
          "DROP CONSTRAINT k",
          "DROP CONSTRAINT n",
          "CLUSTER BY (?)");

  private static final List<String> SNOWFLAKE =
      List.of(
          "ADD COLUMN ? INT AS (? + 1)",
          "ADD CONSTRAINT n CHECK (? > ?) ENABLE NOVALIDATE",
          "ALTER COLUMN ? SET MASKING POLICY db.s.p",
          "ALTER COLUMN ? SET MASKING POLICY db.s.p USING (?, ?)",
          "ALTER COLUMN ? UNSET MASKING POLICY",
          "ALTER COLUMN ? SET TAG db.s.g = 'x'",
          "ADD ROW ACCESS POLICY db.s.r ON (?)");

  private static final List<String> DATABRICKS =
      List.of(
          "ADD CONSTRAINT n CHECK (? > ?)",
          "ALTER COLUMN ? SET MASK db.s.p",
          "ALTER COLUMN ? SET MASK db.s.p USING COLUMNS (?)",
          "ALTER COLUMN ? DROP MASK",
          "ALTER COLUMN ? SET TAGS ('a' = 'b')",
          "ADD COLUMN c5.? INT",
          "SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')",
          "SET ROW FILTER db.s.r ON (?)");

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void editsHaveTheSameOutcomeAsOnTheWholeTable(Dialect dialect) {
    String name = dialect.name();
    List<String> actions = new ArrayList<>(SHARED);
    actions.addAll(name.equals("snowflake") ? SNOWFLAKE : DATABRICKS);
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed);
      SchemaModel live = Schemas.parse(dialect, table(name, random));
      List<String> script = new ArrayList<>();
      for (int i = 0; i < 67; i++) {
        script.add(
            Pattern.compile("\\?")
                .matcher(
                    i % 15 == 14
                        ? "UPDATE db.s.t SET ? = 1"
                        : "ALTER TABLE db.s.t " + actions.get(random.nextInt(actions.size())))
                .replaceAll(mark -> "c" + random.nextInt(30)));
      }
      assertSameOutcome(dialect, live, script, seed);
    }
  }

  @Test
  void editsToLargeStructsHaveTheSameOutcomeAsOnTheWholeTable() {
    String fields = repeat(0, 20, "c%d INT, ");
    assertSameOutcomes(
        Dialects.DATABRICKS,
        """
        CREATE TABLE db.s.t (
          c0 INT, s STRUCT<%1$s n STRUCT<%1$s v VARIANT>>, l ARRAY<STRUCT<%1$s z INT NOT NULL>>
        ) TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true');
        ALTER TABLE db.s.t ADD CONSTRAINT k CHECK (s.c1 > s.n.c2)
        """
            .formatted(fields),
        Stream.concat(
                Stream.of("s.", "S.N.", "l.element.", "")
                    .flatMap(
                        parent ->
                            Stream.of(
                                    "ADD COLUMN %s? VARIANT",
                                    "ADD COLUMN %s? INT AFTER ?",
                                    "DROP COLUMN %s?",
                                    "RENAME COLUMN %s? TO ?",
                                    "ALTER COLUMN %s? TYPE BIGINT",
                                    "ALTER COLUMN %s? FIRST")
                                .map(action -> action.formatted(parent))),
                Stream.of(
                    "RENAME COLUMN l TO c29",
                    "RENAME COLUMN c29 TO l",
                    "ALTER COLUMN s.n AFTER ?",
                    "ALTER COLUMN s COMMENT 'x'",
                    "DROP COLUMN s.n.v",
                    "ADD COLUMN s.? STRUCT<" + fields + "z INT>"))
            .toList());
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void editsAmongManyConstraintsHaveTheSameOutcomeAsOnTheWholeTable(Dialect dialect) {
    boolean snowflake = dialect.name().equals("snowflake");
    assertSameOutcomes(
        dialect,
        "CREATE TABLE db.s.t ("
            + repeat(0, 24, "c%d INT NOT NULL, ")
            + (snowflake
                ? "CONSTRAINT kc20 UNIQUE (c0), CONSTRAINT kc21 UNIQUE (c0));"
                : "CONSTRAINT kc20 PRIMARY KEY (c0)) TBLPROPERTIES ('delta.columnMapping.mode' = 'name');")
            + repeat(0, 10, "ALTER TABLE db.s.t ADD CONSTRAINT kc%1$d CHECK (c%1$d > c9);")
            + repeat(
                10,
                20,
                "ALTER TABLE db.s.t ADD CONSTRAINT kc%1$d FOREIGN KEY (c%1$d) REFERENCES db.s.p (a);")
            + "CREATE TABLE db.s.child (a INT REFERENCES db.s.t (c0))",
        List.of(
            "ADD CONSTRAINT k? CHECK (? > ?)" + (snowflake ? " ENABLE NOVALIDATE" : ""),
            "ADD CONSTRAINT k? PRIMARY KEY (?)",
            "ADD CONSTRAINT k? UNIQUE (?)",
            "ADD CONSTRAINT k? FOREIGN KEY (?) REFERENCES db.s.t (c0)",
            "ADD CONSTRAINT t_p_fk FOREIGN KEY (?) REFERENCES db.s.p (a)",
            "ADD FOREIGN KEY (?) REFERENCES db.s.p (a)",
            "DROP CONSTRAINT k?",
            "DROP CONSTRAINT k? CASCADE",
            "DROP FOREIGN KEY (?)",
            "DROP PRIMARY KEY",
            "RENAME CONSTRAINT k? TO k?",
            "DROP COLUMN ?",
            "RENAME COLUMN ? TO ?",
            "ALTER COLUMN ? SET " + (snowflake ? "MASKING POLICY" : "MASK") + " db.s.m"));
  }

  private static void assertSameOutcomes(Dialect dialect, String table, List<String> actions) {
    SchemaModel live = Schemas.parse(dialect, table);
    for (int seed = 0; seed < 5; seed++) {
      Random random = new Random(seed);
      List<String> script =
          random
              .ints(67, 0, actions.size())
              .mapToObj(
                  action ->
                      Pattern.compile("\\?")
                          .matcher("ALTER TABLE db.s.t " + actions.get(action))
                          .replaceAll(mark -> "c" + random.nextInt(30)))
              .toList();
      assertSameOutcome(dialect, live, script, seed);
    }
  }

  private static void assertSameOutcome(
      Dialect dialect, SchemaModel live, List<String> script, int seed) {
    Outcome parts = replay(dialect, live, script, "");
    Outcome whole = replay(dialect, live, script, THERE_AND_BACK);

    assertThat(parts.refusals()).as("seed %s", seed).isEqualTo(whole.refusals());
    assertThat(parts.refusals().size()).isBetween(1, 55);
    assertThat(parts.gaps()).isEqualTo(whole.gaps());
    assertThat(parts.effects()).as("seed %s", seed).isEqualTo(whole.effects());
    assertThat(parts.model()).as("seed %s", seed).isEqualTo(whole.model());
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void columnsThatAreAddedAtOnePlaceKeepTheirOrder(Dialect dialect) {
    String first = "CREATE TABLE db.s.t (" + repeat(0, 20, "c%d INT, ");
    assertThat(
            Schemas.parse(
                dialect,
                first
                    + "z INT);"
                    + repeat(-99, -19, "ALTER TABLE db.s.t ADD COLUMN c%d INT AFTER c19;")))
        .isEqualTo(Schemas.parse(dialect, first + repeat(20, 100, "c%d INT, ") + "z INT)"));
  }

  @Test
  void renamesOfAllColumnsAreFollowedIntoWhatNamesThem() {
    String table =
        """
        CREATE TABLE db.s.t (
          %1$s INT PRIMARY KEY, %4$s
          %2$s INT, %5$s
          %3$s INT, %6$s
          secret INT WITH MASKING POLICY db.s.p USING (secret, %2$s),
          CONSTRAINT n CHECK (%1$s + %2$s > %3$s)
        );
        CREATE TABLE db.s.child (x INT REFERENCES db.s.t (%1$s));
        """;
    List<String> old = List.of("a$1", "\"b c\"", "\"é\"");
    Object[] hints = old.stream().map(name -> "-- @renamed-from " + name).toArray();
    Dialect dialect = Dialects.SNOWFLAKE;
    Review review =
        Schemas.compare(
                Schemas.parse(
                    dialect, table.formatted("k", "l", "m", hints[0], hints[1], hints[2])),
                Schemas.parse(
                    dialect, table.formatted(old.get(0), old.get(1), old.get(2), "", "", "")))
            .classify(Policy.allowAll());

    assertThat(review.verdict()).isEqualTo(Verdict.PASS);
    assertThat(review.plan().steps())
        .hasSize(3)
        .allMatch(step -> step.sql().contains("RENAME COLUMN"));
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void aLongListOfColumnsInOneStatementIsFollowed(Dialect dialect) {
    String alter = ";ALTER TABLE db.s.t ";
    assertThat(
            Schemas.parse(
                dialect,
                "CREATE TABLE db.s.t ("
                    + repeat(0, 40, "c%d INT, ")
                    + "z INT)"
                    + alter
                    + "DROP COLUMN "
                    + repeat(0, 30, "c%d, ")
                    + "z"
                    + alter
                    + "ADD COLUMN "
                    + repeat(40, 70, "c%d INT, ")
                    + "a INT FIRST"))
        .isEqualTo(
            Schemas.parse(
                dialect, "CREATE TABLE db.s.t (a INT" + repeat(30, 70, ", c%d INT") + ")"));
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void aWideViewKeepsItsQueryWhileItsColumnsAreEdited(Dialect dialect) {
    String query = " AS SELECT " + repeat(0, 20, "c%d, ") + "z FROM db.s.t;";
    assertThat(
            Schemas.parse(
                dialect,
                "CREATE VIEW db.s.v"
                    + query
                    + repeat(0, 20, "COMMENT ON COLUMN db.s.v.c%d IS 'x';")))
        .isEqualTo(
            Schemas.parse(
                dialect,
                "CREATE VIEW db.s.v (" + repeat(0, 20, "c%d COMMENT 'x', ") + "z)" + query));
  }

  private static String repeat(int from, int to, String format) {
    return IntStream.range(from, to)
        .mapToObj(i -> String.format(Locale.ROOT, format, Math.abs(i)))
        .collect(joining());
  }

  private static String table(String dialect, Random random) {
    boolean snowflake = dialect.equals("snowflake");
    List<String> columns =
        new ArrayList<>(
            List.of(
                snowflake ? "c0 INT NOT NULL UNIQUE" : "c0 INT NOT NULL",
                "c1 VARCHAR(5)",
                "c2 INT " + (snowflake ? "AS" : "GENERATED ALWAYS AS") + " (c8 + c9)",
                "c3 INT DEFAULT " + (snowflake ? "c10 + 1" : "1"),
                "c4 VARIANT",
                snowflake ? "c5 DATE" : "c5 STRUCT<a: INT>",
                snowflake ? "\"c6\" INT" : "C6 INT",
                snowflake ? "\"a b\" INT" : "`a b` INT"));
    IntStream.range(7, 24).forEach(i -> columns.add("c" + i + " INT"));
    Collections.shuffle(columns, random);
    return "CREATE TABLE db.s.t ("
        + String.join(", ", columns)
        + ");"
        + "CREATE TABLE db.s.child (a INT REFERENCES db.s.t (c0))";
  }

  private static Outcome replay(
      Dialect dialect, SchemaModel live, List<String> script, String more) {
    Replayer replay = Replayer.ofPlan(dialect.grammar(), dialect.referee(), live);
    script.forEach(statement -> replay.runStep(statement + more));
    return replay.finish();
  }

  @Test
  void aForeignKeyFollowsEveryRenameOfItsParentsColumn() {
    Dialect dialect = Dialects.SNOWFLAKE;
    String tables =
        """
        CREATE TABLE db.s.t (%1$s INT PRIMARY KEY);
        CREATE TABLE db.s.u (id INT REFERENCES db.s.t (%1$s));
        """;
    Outcome outcome =
        replay(
            dialect,
            Schemas.parse(dialect, tables.formatted("a")),
            List.of(
                "ALTER TABLE db.s.t RENAME COLUMN a TO b",
                "ALTER TABLE db.s.t RENAME COLUMN b TO c"),
            "");
    assertThat(outcome.model()).isEqualTo(Schemas.parse(dialect, tables.formatted("c")));
  }
}
