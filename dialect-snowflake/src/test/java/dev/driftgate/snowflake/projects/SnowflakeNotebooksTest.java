package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Notebooks, Snowpark's calls, and the variables of Snowflake's clients. */
class SnowflakeNotebooksTest {
  @TempDir Path root;

  private SchemaModel read(String name, String text) throws IOException {
    TestFiles.write(root, name, text);
    return Schemas.read(
        Snowflake.DIALECT,
        root,
        ReadOptions.NONE.withVariable("db", "d").withVariable("v", "d.s.t"));
  }

  static Stream<Arguments> spellings() {
    return Stream.of(
        arguments("a.sql", "CREATE TABLE &db.s.t (a INT)"),
        arguments("a.sql", "CREATE TABLE {db}.s.t (a INT)"),
        arguments("a.sql", "CREATE TABLE IDENTIFIER($v) (a INT)"),
        arguments("a.sql", "SET db = 'd.s.t'; CREATE TABLE IDENTIFIER($db) (a INT)"),
        arguments("a.py", "session.sql(f'CREATE TABLE {db}.s.t (a INT)').collect()"),
        arguments(
            "a.ipynb",
            """
            {"cells": [{"metadata": {"language": "python"}, "source": "s = 's'"},
              {"metadata": {"language": "sql"}, "source": "SELECT * FROM {{cell1}}; USE DATABASE d"},
              {"metadata": {"language": "sql"}, "source": "CREATE TABLE {{s}}.t (a INT)"}]}"""));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void eachSpellingGivesTheTable(String name, String text) throws IOException {
    SchemaModel model = read(name, text);

    assertThat(model.gaps()).isEmpty();
    assertThat(model.objects())
        .extracting(object -> object.name().toString())
        .containsExactly("D.S.T");
  }

  @Test
  void aSessionsSettingIsNoGapButASessionPolicyIs() throws IOException {
    read("t.sql", "CREATE TABLE t (a INT)");
    String code = "if on:\n  session.sql(\"ALTER SESSION %sSET COMMENT = 'x'\").collect()";

    assertThat(read("a.py", code.formatted("")).gaps()).isEmpty();
    assertThat(read("a.py", code.formatted("POLICY p ")).gaps()).hasSize(1);
  }

  @Test
  void urlsPathsAndScriptingVariablesStay() throws IOException {
    String sql =
        "CREATE VIEW w COMMENT = 'http://h?a=1&db=2' AS SELECT j:db, {'db': 1} AS o FROM t;"
            + "CREATE PROCEDURE p(db TEXT) RETURNS TEXT LANGUAGE SQL AS $$ BEGIN DROP TABLE IDENTIFIER(:db); RETURN :db; END $$";

    assertThat(read("a.sql", sql)).isEqualTo(Schemas.parse(Snowflake.DIALECT, sql));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "later = session.sql('CREATE TABLE t (a INT)')",
        "spark.sql('CREATE TABLE t (a INT)')"
      })
  void sqlThatMayNotReachSnowflakeIsAGap(String code) throws IOException {
    SchemaModel model = read("a.py", code);

    assertThat(model.objects()).isEmpty();
    assertThat(model.gaps()).hasSize(1);
  }
}
