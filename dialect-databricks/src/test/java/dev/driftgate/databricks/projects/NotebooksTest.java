package dev.driftgate.databricks.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.Iterables;
import dev.driftgate.Formatting;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL of notebooks and Python files is read, and their other changes are gaps. */
class NotebooksTest {
  private static final String HEADER = "# Databricks notebook source\n";
  private static final String CELL = "\n\n# COMMAND ----------\n\n";

  @TempDir Path root;
  private ReadOptions options = ReadOptions.NONE;

  private SchemaModel read(String name, String text) throws IOException {
    TestFiles.write(root, name, text);
    return Schemas.read(Databricks.DIALECT, root, options);
  }

  private static List<String> names(SchemaModel model) {
    assertThat(model.gaps()).isEmpty();
    return model.objects().stream().map(object -> object.name().toString()).toList();
  }

  private static String place(SchemaModel model) {
    Location location = Iterables.getOnlyElement(model.objects()).location();
    return location.line() + ":" + location.column();
  }

  private List<String> undefinedIn(String name, String text) {
    return catchThrowableOfType(SchemaException.class, () -> read(name, text)).problems().stream()
        .map(problem -> Variables.undefinedName(problem).orElseThrow())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF", "\r\n"})
  void anEmptyNotebookIsNoGap(String text) throws IOException {
    TestFiles.write(root, "t.sql", "CREATE TABLE c.s.t (a INT)");

    assertThat(names(read("n.ipynb", text))).containsExactly("c.s.t");
  }

  static Stream<Arguments> spellings() {
    return Stream.of(
        arguments(
            "n.py",
            HEADER
                + "# MAGIC %sql\n# MAGIC USE c.s"
                + CELL
                + "# MAGIC %sql\n# MAGIC   CREATE TABLE t (a INT)",
            "8:11"),
        arguments(
            "n.scala",
            "// Databricks notebook source\n// MAGIC %sql CREATE TABLE c.s.t (a INT)",
            "2:15"),
        arguments("n.sql", "\n" + HEADER + "CREATE TABLE c.s.t (a INT)", "3:1"),
        arguments("n.R", HEADER + "# MAGIC %sql\n# MAGIC CREATE TABLE c.s.t (a INT)", "3:9"),
        arguments(
            "n.sql",
            "-- Databricks notebook source\n-- MAGIC %python\n-- MAGIC spark.sql('CREATE TABLE c.s.t (a INT)')",
            "3:21"),
        arguments(
            "n.ipynb",
            "{\"cells\": [{\"source\": [\"%sql\\r\\n\",\n \"/* \\\"\\u00e9 */ CREATE TABLE c.s.t (a INT)\"]}]}",
            "2:18"),
        arguments(
            "n.ipynb",
            "{\"cells\": [{\"source\": \"%%sql -r out\\nCREATE TABLE c.s.t (a INT)\"}]}",
            "1:38"),
        arguments(
            "n.ipynb",
            """
            {"cells": [{"source": "CREATE TABLE IDENTIFIER(:w || '.s.t') (a INT)"}], "metadata": {"editor": {"language": "sql",
              "widgets": {"w": {"currentValue": "other", "widgetInfo": {"defaultValue": "c"}}}}}}""",
            "1:24"),
        arguments(
            "p.py", "spark.sql('\\n\\x43REATE '  # joined\n  u\"TABLE c.s.t (a INT)\",)", "1:14"),
        arguments(
            "p.py",
            "DDL = '''\n  CREATE TABLE c.s.t (a INT)'''\nif __name__ == '__main__':\n  display(spark.sql(DDL))",
            "2:3"),
        arguments(
            "p.py",
            "c = 'c'; name = f'{c}.s'\ntry:\n  spark.sql(F'''CREATE TABLE {name}.t (a INT)''')\nexcept E: pass",
            "3:17"),
        arguments(
            "p.py",
            "dbutils.widgets.dropdown('w', 'c', ['c'])\nx = dbutils.widgets.get(\"w\")\nspark.sql(f'CREATE TABLE {x}.s.t (a INT)')",
            "3:13"),
        arguments(
            "p.py",
            "x = spark.conf.get('a.b', 'c')\nspark.sql(f'USE {x}.s')\nspark.sql('CREATE TABLE t (a INT)')",
            "3:12"),
        arguments(
            "w.sql", "CREATE WIDGET TEXT w DEFAULT \"c\";\nCREATE TABLE $w.s.t (a INT)", "2:1"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aTableIsReadWithItsPlaceInTheFile(String name, String text, String place)
      throws IOException {
    SchemaModel model = read(name, text);

    assertThat(names(model)).containsExactly("c.s.t");
    assertThat(place(model)).isEqualTo(place);
    assertThat(place(read(name, "\uFEFF" + text.replace("\n", "\r\n")))).isEqualTo(place);
    assertThat(names(Schemas.read(Databricks.DIALECT, root.resolve(name))))
        .containsExactly("c.s.t");
    assertThat(Formatting.of(Databricks.DIALECT, root, options).keySet())
        .allMatch(file -> file.endsWith("w.sql"));
  }

  @Test
  void aStringMeansWhatItDoesInPython() throws IOException {
    SchemaModel model =
        read(
            "p.py",
            "n = 'x'\nspark.sql(f\"CREATE TABLE t (a INT) COMMENT '{{{n}}}\\t{{{{n}}}}' \" rf'''LOCATION 's3://{n}\\u0041' ''')");

    assertThat(model)
        .isEqualTo(
            Schemas.parse(
                Databricks.DIALECT,
                "CREATE TABLE t (a INT) COMMENT '{x}\\t{{n}}' LOCATION 's3://xA'"));
  }

  @Test
  void aVariableWinsOverADefaultButNotOverTheCodesOwnText() throws IOException {
    options = options.withVariable("w", "given").withVariable("s", "given");

    assertThat(
            names(
                read(
                    "p.py",
                    "dbutils.widgets.text('w', 'c')\nc = dbutils.widgets.get('w')\ns = 's'\nspark.sql(f'CREATE TABLE {c}.{s}.t (a INT)')")))
        .containsExactly("given.s.t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "USE CATALOG IDENTIFIER(:c); CREATE TABLE s.u (a INT)",
        "USE CATALOG :c; CREATE TABLE s.u (a INT)",
        "CREATE TABLE IDENTIFIER(:c || '.s.' || :t) (a INT)",
        "CREATE TABLE IDENTIFIER(:c '.s.' :t) (a INT)",
        "DECLARE v STRING DEFAULT :c; USE IDENTIFIER(v || '.s'); CREATE TABLE u (a INT)",
        "CREATE TABLE `{c}`.s.{t} (a INT)",
        "USE CATALOG {{c}}; CREATE TABLE IDENTIFIER('s.' || {{t}}) (a INT)",
        "CREATE TABLE ${c}.${my.schema}.$t (a INT)"
      })
  void variablesBindParameters(String sql) throws IOException {
    options =
        options.withVariable("c", "lake").withVariable("t", "u").withVariable("my.schema", "s");

    assertThat(names(read("a.sql", sql))).containsExactly("lake.s.u");
    assertThat(names(read("a.sql", "-- Databricks notebook source\n" + sql)))
        .containsExactly("lake.s.u");
  }

  @Test
  void aValueStaysTextAndOtherColonsAndBracesStay() throws IOException {
    options = options.withVariable("a", "it's'; DROP TABLE t; --").withVariable("string", "x");
    String others =
        "CREATE VIEW v AS SELECT j:a, j :a, j['k']:a, f(j):a, k::a, ':a {a} x{2}', CAST(s AS STRUCT<comment :string, a:string>) FROM t;"
            + "CREATE FUNCTION f(a INT) RETURNS INT LANGUAGE PYTHON AS $$ return len({a}) + b[:a] $$;";

    assertThat(read("a.sql", others + "CREATE TABLE t (b INT) COMMENT :a"))
        .isEqualTo(
            Schemas.parse(
                Databricks.DIALECT,
                others + "CREATE TABLE t (b INT) COMMENT 'it\\'s\\'; DROP TABLE t; --'"));
  }

  @Test
  void everyVariableThatADefinitionNeedsIsReportedAtOnce() {
    assertThat(
            undefinedIn(
                "a.sql", "USE IDENTIFIER(:a); SELECT :q; CREATE TABLE {b}.${c}.{{ d }} (x INT)"))
        .containsExactly("a", "b", "c", "d");
    assertThat(
            undefinedIn(
                "a.sql", "{% if a == 'x' %}CREATE TABLE {{ b | lower }}.${c} (x INT){% endif %}"))
        .containsExactly("a", "b", "c");
    assertThat(
            undefinedIn(
                "a.sql",
                "CREATE WIDGET TEXT a DEFAULT ''; USE ${a}.s; SELECT ${q}; CREATE TABLE ${b} (x INT)"))
        .containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void queriesNeedNoVariablesAndNeedNotBeValid() throws IOException {
    TestFiles.write(root, "t.sql", "CREATE TABLE t (a INT)");
    TestFiles.write(root, "q.sql", "SELECT :x FROM IDENTIFIER(:c)");

    assertThat(
            names(
                read(
                    "n.py",
                    HEADER
                        + "spark.sql(f'USE {c}')\nspark.sql(f'SELECT {a.b} FROM {t}')"
                        + CELL
                        + "# MAGIC %sql SELECT ( FROM ${x}"
                        + CELL
                        + "# MAGIC %sql SELECT 'open")))
        .containsExactly("t");
  }

  @Test
  void aNotebookThatIsRunGivesItsNamesAndSession() throws IOException {
    TestFiles.write(
        root,
        "lib/set up.py",
        HEADER + "s = 's'\nspark.sql('USE CATALOG c')\nspark.sql('CREATE SCHEMA s')");

    assertThat(
            names(
                read(
                    "n.py",
                    HEADER
                        + "# MAGIC %run \"./lib/set up\""
                        + CELL
                        + "spark.sql(f'CREATE TABLE {s}.t (a INT)')")))
        .containsExactlyInAnyOrder("c.s", "c.s.t");
    assertThat(read("driftgate.yml", "ignore: [lib/**]\nvariables: {s: s}").gaps()).hasSize(1);
  }

  @Test
  void aTestDefinesNothing() throws IOException {
    TestFiles.write(root, "t.sql", "CREATE TABLE t (a INT)");

    assertThat(names(read("test_t.py", "import pytest\nspark.sql('CREATE TABLE t (b INT)')")))
        .containsExactly("t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if prod:\n  spark.sql('CREATE TABLE u (a INT)')",
        "for u in all: spark.sql(f'CREATE TABLE {u} (a INT)')",
        "def make():\n  spark.sql('CREATE TABLE u (a INT)')",
        "prod and spark.sql('CREATE TABLE u (a INT)')",
        "try:\n  spark.sql('ALTER TABLE t ADD COLUMN a INT')\nexcept E: pass",
        "spark.sql('CREATE TABLE {} (a INT)'.format(u))",
        "spark.sql('CREATE TABLE %s (a INT)' % u)",
        "spark.sql(f'CREATE TABLE {u.name} (a INT)')",
        "u = 'u'\nif prod: u = 'w'\nspark.sql(f'CREATE TABLE {u} (a INT)')",
        "u = 'u'\ndef f():\n  global u\n  u = 'w'\nspark.sql(f'CREATE TABLE {u} (a INT)')",
        "q = 'CREATE TABLE u (a INT'\nq += ')'\nspark.sql(q)",
        "spark.sql('USE ' + s)\nspark.sql('CREATE TABLE u (a INT)')",
        "df.createOrReplaceTempView('v')\nspark.sql('CREATE TABLE u AS SELECT * FROM v')",
        "spark.sql(f'DELETE FROM {u}')",
        "spark.sql('CRAETE TABLE u (a INT)')",
        "spark.sql('DROP TABLE t')",
        "spark.sql('ALTER TABLE made_by_code DROP COLUMN a')",
        "duckdb.sql('CREATE TABLE u (a INT)')"
      })
  void whatDependsOnRunningTheCodeIsAGap(String code) throws IOException {
    SchemaModel plain = read("t.sql", "CREATE TABLE t (a INT)");
    SchemaModel model = read("p.py", code);

    assertThat(model.gaps()).singleElement().matches(gap -> gap.digest().isPresent());
    assertThat(model.objects()).containsExactlyElementsOf(plain.objects());
  }

  private static final String JOB =
      HEADER
          + """
      # MAGIC %md Notes

      # COMMAND ----------

      # MAGIC %sql
      # MAGIC USE c.first;
      # MAGIC CREATE TEMP VIEW recent AS SELECT 11 AS a;
      # MAGIC SELECT 12

      # COMMAND ----------

      from lib.settings import TARGET, other
      from lib.tools import save
      dbutils.widgets.text("suffix", "_13")
      df = spark.range(14)
      df = spark.table("recent")  # a comment
      columns = ["a15"]
      columns.append("a16")
      unused = 17
      def tidy(df):
          print(18)
          if df.isEmpty(19): return df
          return df.select(columns).limit(20)
      print(df.count(), 21)
      if day == 22:
          pass
      else:
          writer = tidy(df).write.mode("overwrite")
      writer.save(TARGET + dbutils.widgets.get("suffix") + "23")
      save(24)
      df = spark.range(25)
      """;

  @ParameterizedTest
  @CsvSource({
    "Notes, false",
    "first, true",
    "11, true",
    "12, false",
    "other, false",
    "13, true",
    "14, false",
    "comment, false",
    "15, true",
    "16, true",
    "17, false",
    "18, false",
    "19, true",
    "20, true",
    "21, false",
    "22, true",
    "23, true",
    "24, true",
    "25, false",
    "26, true",
    "27, false",
    "28, true"
  })
  void aGapChangesWithWhatFeedsItAndWithNothingElse(String text, boolean feeds) throws IOException {
    List<List<String>> gaps = new ArrayList<>();
    for (String edited : List.of(text, text + "9")) {
      TestFiles.write(
          root, "src/lib/settings.py", "TARGET = 't26'\nother = 27".replace(text, edited));
      TestFiles.write(
          root,
          "src/lib/tools.py",
          "def save(n):\n  spark.range(n).write.saveAsTable('t28')".replace(text, edited));
      gaps.add(
          read("job.py", JOB.replace(text, edited)).gaps().stream()
              .filter(gap -> gap.object().equals("job.py"))
              .map(Gap::name)
              .toList());
    }

    assertThat(gaps.get(0)).hasSize(3);
    assertThat(!gaps.get(0).equals(gaps.get(1))).isEqualTo(feeds);
  }

  private Verdict review(String before, String after) throws IOException {
    List<SchemaModel> models = new ArrayList<>();
    for (String statements : List.of(after, before)) {
      models.add(read("n.py", HEADER + "# MAGIC %sql USE c.s; " + statements));
    }
    return Schemas.compare(models.get(0), models.get(1)).classify(Policy.strict()).verdict();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KEEP | KEEP; DELETE FROM t | INCOMPLETE
          KEEP | KEEP; TRUNCATE TABLE t | INCOMPLETE
          KEEP | KEEP; UPDATE t SET a = 1 | INCOMPLETE
          KEEP | KEEP; INSERT OVERWRITE t SELECT 1 | INCOMPLETE
          KEEP | KEEP; MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN DELETE | INCOMPLETE
          KEEP | KEEP; DELETE FROM undeclared | INCOMPLETE
          KEEP | KEEP; DROP TABLE IF EXISTS undeclared | INCOMPLETE
          KEEP; TRUNCATE TABLE u | KEEP; USE c.other; TRUNCATE TABLE u | INCOMPLETE
          KEEP | CREATE OR REPLACE TABLE t (a INT) | INCOMPLETE
          KEEP | REPLACE TABLE t (a INT) | INCOMPLETE
          KEEP | CREATE OR REPLACE TABLE t AS SELECT a FROM t WHERE a > 1 | INCOMPLETE
          KEEP | DROP TABLE IF EXISTS t; KEEP | INCOMPLETE
          KEEP | DROP SCHEMA c.s CASCADE; CREATE SCHEMA c.s; KEEP | INCOMPLETE
          KEEP | KEEP; INSERT INTO t VALUES (1) | PASS
          KEEP; DELETE FROM t | KEEP; ALTER TABLE t ADD COLUMN b INT; delete  from t | PASS
          KEEP; DELETE FROM t; DROP TABLE old | KEEP | PASS
          KEEP; DROP TABLE old | KEEP; SELECT 1; DROP TABLE old | PASS
          KEEP | KEEP; CREATE OR REPLACE TABLE u (a INT); DELETE FROM u | PASS
          KEEP | KEEP; CREATE TEMP TABLE u (a INT); DELETE FROM u; DROP TABLE u | PASS
          CREATE OR REPLACE TABLE t (a INT) | CREATE OR REPLACE TABLE t (a INT, b INT) | PASS
          CREATE OR REPLACE TABLE t (a INT) | DROP TABLE IF EXISTS t; KEEP | PASS
          CREATE OR REPLACE TABLE t (a INT) | KEEP | PASS
          """)
  void aNewLossOfRowsIsAGap(String before, String after, Verdict verdict) throws IOException {
    String keep = "CREATE TABLE IF NOT EXISTS t (a INT)";

    assertThat(review(before.replace("KEEP", keep), after.replace("KEEP", keep)))
        .isEqualTo(verdict);
  }

  private static final String HELPERS =
      """
      def load(session, sql: str):
        return session.sql(sql).toPandas()
      def attempt(sql, label=None):
        return load(spark, sql)
      def first(names, build):
        for name in names: attempt(build(name))
      first(all, lambda name: f'SELECT * FROM {name}')
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "df.write.csv('s3://b/p')",
        "(df.write  # out\n  .format('delta').option('a', f(b))\n  .save(path))",
        "w = df.write\nw.parquet(path)",
        "df.writeStream.format('json').start(path)",
        "df.toPandas().to_csv(f's3://{b}/p')",
        HELPERS + "attempt(text)",
        HELPERS + "attempt('/* tag */' + text)",
        HELPERS + "attempt(text, 'SELECT 1')",
        HELPERS + "attempt(label='SELECT 1', sql=text)",
        HELPERS + "attempt('SELECT 1' if dry else text)",
        HELPERS + "attempt('SELECT 1;' + text)",
        HELPERS + "attempt('SELECT 1'); attempt(*given)",
        HELPERS + "list(map(attempt, texts))",
        HELPERS + "first(all, lambda name: verb + name)",
        HELPERS + "q = 'SELECT 1'\nif prod: q = text\nattempt(q)",
        HELPERS + "def f(q):\n  if not q: q = 'SELECT 1'\n  attempt(q)",
        "def run(sql):\n  spark.sql(sql)"
      })
  void anExportOrUnknownSqlIsAGap(String code) throws IOException {
    read("t.sql", "CREATE TABLE t (a INT)");

    assertThat(read("p.py", code).gaps()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "df.write.mode('append').insertInto('t')",
        "df.write.format('noop').save()",
        "out.write('text'); st.write(df); spark.read.csv('s3://b/p').toPandas().to_csv()",
        "df.createOrReplaceTempView('v')\nspark.sql('DROP VIEW IF EXISTS v')",
        HELPERS,
        HELPERS + "attempt(label=text, sql=('SELECT a ' 'FROM {}').format(t))",
        HELPERS + "q = f'WITH w AS (SELECT 1) SELECT * FROM {t}'\nq += ' LIMIT 1'\nattempt(q)"
      })
  void codeThatOnlyReadsOrAppendsIsNoGap(String code) throws IOException {
    read("t.sql", "CREATE TABLE t (a INT)");

    assertThat(names(read("p.py", code))).containsExactly("t");
  }

  @Test
  void secretsStayHidden() throws IOException {
    String code =
        "password = 'hunter2'\nspark.sql(f\"CREATE TABLE t (a INT) TBLPROPERTIES ('url' = 'x/{password}')\")\ndf.write.option('p', password).saveAsTable('u')";
    SchemaModel model = read("p.py", code);

    assertThat(Snapshots.toJson(model)).doesNotContain("hunter2");
    assertThat(read("p.py", code.replace("hunter2", "hunter3")).gaps()).isEqualTo(model.gaps());
  }

  @Test
  void threadsChangeNoObjectOrGap() throws IOException {
    TestFiles.write(
        root, "lib.py", "def drop(name):\n" + "  name += 'x'\n".repeat(60) + "  spark.sql(name)\n");
    for (int i = 0; i < 10; i++) {
      TestFiles.write(
          root,
          "job" + i + ".py",
          "from lib import drop\nspark.sql('CREATE TABLE c.s.t%d (a INT)')\ndrop(old)"
              .formatted(i));
    }
    SchemaModel alone = read("damaged.ipynb", "{");

    SchemaModel shared =
        Schemas.read(Databricks.DIALECT, root, options.withExecutor(ForkJoinPool.commonPool()));

    assertThat(alone.objects()).hasSize(10);
    assertThat(alone.gaps()).hasSize(12);
    assertThat(shared.objects()).isEqualTo(alone.objects());
    assertThat(shared.gaps()).isEqualTo(alone.gaps());
  }
}
