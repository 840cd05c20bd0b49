package dev.driftgate.verification.bench;

import static dev.driftgate.verification.bench.Timer.command;
import static dev.driftgate.verification.bench.Timer.heading;
import static dev.driftgate.verification.bench.Timer.row;
import static dev.driftgate.verification.bench.Timer.shown;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Estates of awkward shapes, each compared by a whole process with every gate open. */
final class Shapes {
  private static final String MASK = "CREATE MASKING POLICY db.s.%s AS (v INT) RETURNS INT -> 0;\n";
  private static final String FUNCTION = "CREATE FUNCTION db.s.%s(v INT) RETURNS INT RETURN 0;\n";

  private record Shape(String name, String dialect, String project, String live) {}

  private Shapes() {}

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  private static String wide(IntFunction<String> column) {
    return "CREATE TABLE db.s.t (\nid INT\n," + repeat(10_000, "\n,", column) + "\n)";
  }

  private static String chain(String columns) {
    return "CREATE TABLE db.s.v0 ("
        + columns
        + ");\n"
        + repeat(
            5000, "", i -> "CREATE VIEW db.s.v%d AS SELECT * FROM db.s.v%d;\n".formatted(i + 1, i));
  }

  private static String tables(String prefix) {
    return repeat(
        20_000, "", i -> "CREATE TABLE db.s.%s%d (id INT, c%d DATE);\n".formatted(prefix, i, i));
  }

  private static String masked(int tables, String clause) {
    String columns = repeat(50_000 / tables, ", ", i -> "c" + i + " INT " + clause);
    return repeat(tables, "", i -> "CREATE TABLE db.s.t%d (%s);\n".formatted(i, columns));
  }

  private static String struct(String dialect, boolean widened) {
    boolean snowflake = dialect.equals("snowflake");
    String type =
        snowflake ? (widened ? "VARCHAR(9)" : "VARCHAR(5)") : (widened ? "BIGINT" : "INT");
    return (snowflake ? "CREATE TABLE db.s.t (s OBJECT(%s))" : "CREATE TABLE db.s.t (s STRUCT<%s>)")
        .formatted(repeat(4000, ",\n", i -> "f" + i + " " + type));
  }

  private static String many(int count, String format) {
    return repeat(count, "", format::formatted);
  }

  private static String union(String columns) {
    return many(2000, "CREATE TABLE db.s.t%d (" + columns + ");\n")
        + "CREATE VIEW db.s.v AS "
        + repeat(2000, "\nUNION ALL ", i -> "SELECT a FROM db.s.t" + i);
  }

  private static String policies(String create, String attach, String prefix) {
    return repeat(2000, "", i -> create.formatted(prefix + i))
        + "CREATE TABLE db.s.t ("
        + repeat(2000, ", ", i -> "c" + i + " INT " + attach + prefix + i)
        + ")";
  }

  /** Databricks has no ON ALL, so there each table has one statement for each grantee. */
  private static String granted(String dialect) {
    return repeat(
        30,
        "",
        role ->
            dialect.equals("snowflake")
                ? "GRANT SELECT ON ALL TABLES IN SCHEMA db.s TO ROLE r" + role + ";\n"
                : many(2000, "GRANT SELECT ON TABLE db.s.t%d TO r" + role + ";\n"));
  }

  private static List<Shape> shapes(String dialect) {
    String policy = dialect.equals("snowflake") ? MASK : FUNCTION;
    String attach = dialect.equals("snowflake") ? "WITH MASKING POLICY db.s." : "MASK db.s.";
    String table = "CREATE TABLE db.s.t (a INT);\n";
    String tables = many(2000, "CREATE TABLE db.s.t%d (a INT);\n");
    return List.of(
        new Shape(
            "A table of 10,000 columns, each lengthened",
            dialect,
            wide(i -> "c" + i + " VARCHAR(9)"),
            wide(i -> "c" + i + " VARCHAR(5)")),
        new Shape(
            "The same, each renamed",
            dialect,
            wide(i -> "d" + i + " INT -- @renamed-from c" + i),
            wide(i -> "c" + i + " INT")),
        new Shape(
            "The same, each dropped for another",
            dialect,
            wide(i -> "d" + i + " INT"),
            wide(i -> "c" + i + " INT")),
        new Shape(
            "A column dropped under a chain of 5,000 views",
            dialect,
            chain("a INT"),
            chain("a INT, b INT")),
        new Shape("20,000 drops against 20,000 creates", dialect, tables("new"), tables("old")),
        new Shape(
            "One mask on 50,000 columns, swapped for another",
            dialect,
            policy.formatted("q") + masked(1000, attach + "q"),
            policy.formatted("p") + masked(1000, attach + "p")),
        new Shape(
            "The same on five tables, taken off",
            dialect,
            masked(5, ""),
            policy.formatted("p") + masked(5, attach + "p")),
        new Shape(
            "A struct of 4,000 fields, each widened",
            dialect,
            struct(dialect, true),
            struct(dialect, false)),
        new Shape(
            "3,000 CHECKs added to one table",
            dialect,
            table + many(3000, "ALTER TABLE db.s.t ADD CONSTRAINT k%1$d CHECK (a <> %1$d);\n"),
            table),
        new Shape("2,000 tables granted to 30 roles", dialect, tables + granted(dialect), tables),
        new Shape(
            "A column added to each of 2,000 tables in one UNION",
            dialect,
            union("a INT, b INT"),
            union("a INT")),
        new Shape(
            "2,000 masks of one table, each swapped for another",
            dialect,
            policies(policy, attach, "q"),
            policies(policy, attach, "p")));
  }

  static void run(Path scratch) throws Exception {
    heading("Shape", "Snowflake", "Databricks");
    List<Shape> snowflake = shapes("snowflake");
    List<Shape> databricks = shapes("databricks");
    for (int i = 0; i < snowflake.size(); i++) {
      row(
          snowflake.get(i).name(),
          time(snowflake.get(i), scratch),
          time(databricks.get(i), scratch));
    }
  }

  private static String time(Shape shape, Path scratch) throws Exception {
    Path project = Files.writeString(scratch.resolve("project.sql"), shape.project());
    Path live = Files.writeString(scratch.resolve("live.sql"), shape.live());
    return shown(
        Timer.once(command("compare", project, live, "--allow=all", "--dialect", shape.dialect())));
  }
}
