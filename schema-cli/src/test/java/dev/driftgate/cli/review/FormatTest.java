package dev.driftgate.cli.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Dialect;
import dev.driftgate.Formatting;
import dev.driftgate.ReadOptions;
import dev.driftgate.cli.Cli;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatTest {
  private static final String MESSY = "create table t(a int,b int)";
  private static final String TIDY = "CREATE TABLE t (\n  a INT,\n  b INT\n);\n";

  @TempDir Path folder;

  private static void assertFormats(Dialect dialect, String written, String expected) {
    assertThat(Formatting.of(dialect, written)).isEqualTo(expected);
    assertThat(Formatting.of(dialect, expected)).as("formatted again").isEqualTo(expected);
  }

  @Test
  void aTableGetsOneItemAndOneClauseToALine() {
    assertFormats(
        Snowflake.DIALECT,
        """


           -- Orders
        create   or replace table Shop . orders(id number( 10,2 ) not null,
        comment varchar default lower( 'A' ) comment 'x', primary key(id)) cluster by (id) change_tracking=true;;
        grant select,insert on table orders to role analyst; use   schema s
        """,
        """
        -- Orders
        CREATE OR REPLACE TABLE Shop.orders (
          id      NUMBER(10, 2) NOT NULL,
          comment VARCHAR DEFAULT lower( 'A' ) COMMENT 'x',
          PRIMARY KEY (id)
        )
        CLUSTER BY (id)
        CHANGE_TRACKING = TRUE;

        GRANT SELECT, INSERT ON TABLE orders TO ROLE analyst;
        USE SCHEMA s;
        """);
  }

  @Test
  void commentsAndHintsStayWithTheirColumns() {
    assertFormats(
        Snowflake.DIALECT,
        """
        create table t ( -- why
              a int -- @renamed-from x
            , b int, c int -- @renamed-from y


            /* money */
            , d int
        ) -- end
        ;
        """,
        """
        CREATE TABLE t ( -- why
          a INT, -- @renamed-from x
          b INT,
          c INT, -- @renamed-from y

          /* money */
          d INT
        ); -- end
        """);
  }

  @Test
  void namesThatKeepTheirCaseAreNotKeywords() {
    assertFormats(
        Databricks.DIALECT,
        """
        create table t (comment string, key struct<type: int, order: string>) using delta partitioned by (comment);
        alter table t add column type string comment 'x';
        alter table t rename column type to comment2;
        alter table t rename column key to order
        """,
        """
        CREATE TABLE t (
          comment STRING,
          key     STRUCT<type: int, order: string>
        )
        USING delta
        PARTITIONED BY (comment);

        ALTER TABLE t ADD COLUMN type STRING COMMENT 'x';
        ALTER TABLE t RENAME COLUMN type TO comment2;
        ALTER TABLE t RENAME COLUMN key TO order;
        """);
  }

  @Test
  void templatesStayAndTheSqlAroundThemIsFormatted() {
    assertFormats(
        Snowflake.DIALECT,
        """
        {% for t in tables %}
          create table {{ db | default('d') }}.s.${t}_raw(a int) data_retention_time_in_days={{ days }};
        {% endfor %}
        """,
        """
        {% for t in tables %}
          CREATE TABLE {{ db | default('d') }}.s.${t}_raw (
            a INT
          )
          DATA_RETENTION_TIME_IN_DAYS = {{ days }};
        {% endfor %}
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW v AS select  a,b\n      from t;\n",
        "CREATE FUNCTION f()\nRETURNS INT\nAS $$ select  1 $$;\n",
        "insert  into t\n  values (1);\n",
        "create table t (a int {% if x %}, b int{% endif %});\n",
        "{% macro m() %}\ncreate table t(a int);\n{% endmacro %}\n",
        "create widget  w;\n",
        ""
      })
  void whatIsStoredAsWrittenOrCannotBeReadStays(String sql) {
    assertThat(Formatting.of(Snowflake.DIALECT, sql)).isEqualTo(sql);
  }

  @Test
  void lineEndingsStay() {
    assertFormats(
        Snowflake.DIALECT, "\uFEFF" + MESSY + "\r\n", "\uFEFF" + TIDY.replace("\n", "\r\n"));
  }

  @Test
  void mixedLineEndingsBecomeOneUnlessAStringHoldsOne() {
    assertFormats(Snowflake.DIALECT, "-- a\n" + MESSY + "\r\n", "-- a\n" + TIDY);
    String data = MESSY + ";\r\ninsert into u values ('a\nb');\r\n";
    assertFormats(Snowflake.DIALECT, data, data);
  }

  @Test
  void everyColumnOfAnAlterIsFormatted() {
    assertFormats(
        Snowflake.DIALECT,
        """
        alter table t add column c int default 1,date varchar(9) not null, column if not exists e number( 10,2 );
        alter table t alter b type varchar(30), column d set data type varchar(40);
        alter table t modify data set not null;
        alter table t drop number, type;
        alter table t set change_tracking=true, comment='x'
        """,
        """
        ALTER TABLE t ADD COLUMN c INT DEFAULT 1, date VARCHAR(9) NOT NULL, COLUMN IF NOT EXISTS e NUMBER(10, 2);
        ALTER TABLE t ALTER b TYPE VARCHAR(30), COLUMN d SET DATA TYPE VARCHAR(40);
        ALTER TABLE t MODIFY data SET NOT NULL;
        ALTER TABLE t DROP number, type;
        ALTER TABLE t SET CHANGE_TRACKING = TRUE, COMMENT = 'x';
        """);
    assertFormats(
        Databricks.DIALECT,
        "alter table t add columns (s.y int, key decimal( 10,2 ) after b)",
        "ALTER TABLE t ADD COLUMNS (\n  s.y INT,\n  key DECIMAL(10, 2) AFTER b\n);\n");
  }

  @Test
  void aNameInAGrantIsNoKeyword() {
    assertFormats(
        Snowflake.DIALECT,
        "grant usage on warehouse tag to role data; grant select on all tables in schema data to key",
        """
        GRANT USAGE ON WAREHOUSE tag TO ROLE data;
        GRANT SELECT ON ALL TABLES IN SCHEMA data TO key;
        """);
  }

  @Test
  void aNestedCommentKeepsItsIndentation() {
    String sql = "/* a /* b */\n     c */\n" + TIDY;
    assertFormats(Databricks.DIALECT, sql, sql);
  }

  @Test
  void aRepeatableMigrationAndAFileOutsideTheFolderAreLeftAlone() throws IOException {
    Path project = folder.resolve("project");
    Path table = TestFiles.write(project, "a__b.sql", "\uFEFF" + MESSY);
    Path repeatable = TestFiles.write(project, "R__views.sql", "create table r(a int)");
    Path outside = TestFiles.write(folder, "other/o.sql", "create table o(a int)");
    Files.createSymbolicLink(project.resolve("o.sql"), outside);

    assertThat(Formatting.of(Snowflake.DIALECT, project, ReadOptions.NONE))
        .isEqualTo(Map.of(table, "\uFEFF" + TIDY));
    assertThat(Formatting.of(Snowflake.DIALECT, repeatable, ReadOptions.NONE)).isEmpty();
  }

  @Test
  void checkListsWhatFormatThenRewritesAndMigrationsAreLeftAlone() throws IOException {
    TestFiles.write(folder, "driftgate.yml", "dialect: snowflake");
    Path table = TestFiles.write(folder, "tables/t.sql", MESSY);
    Path migration = TestFiles.write(folder, "V1__first.sql", "create table u(a int)");

    Cli checked = Cli.run("format", folder, "--check");
    assertThat(checked.code()).isEqualTo(1);
    assertThat(checked.out().lines()).containsExactly(table.toString());
    assertThat(table).hasContent(MESSY);

    assertThat(Cli.run("format", folder).code()).isZero();
    assertThat(table).hasContent(TIDY);
    assertThat(Cli.run("format", migration, "--dialect", "snowflake").code()).isZero();
    assertThat(migration).hasContent("create table u(a int)");
    assertThat(Cli.run("format", folder, "--check").code()).isZero();
  }

  @Test
  void aStatementInLayoutLosesItsIndentationAndGainsASemicolonOnlyIfItCanBeRead() {
    assertFormats(Snowflake.DIALECT, "  " + TIDY.replace(";", ""), TIDY);
    String unreadable = "  CREATE TABLE t (\n  a,\n  b\n)\n";
    assertFormats(Snowflake.DIALECT, TIDY + "\n" + unreadable, TIDY + "\n" + unreadable);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ignore_errors: [other.sql]"})
  void aChangeOfMeaningThatOnlyTheWholeProjectShowsIsRefused(String setting) throws IOException {
    TestFiles.write(folder, "driftgate.yml", "dialect: snowflake\n" + setting);
    TestFiles.write(folder, "t.sql", MESSY);
    TestFiles.write(folder, "v.sql", "CREATE VIEW v AS SELECT $${% include 't.sql' %}$$ AS ddl;\n");

    assertThat(Cli.run("format", folder).ended(2).err())
        .contains("formatting would change what this defines");
  }

  @Test
  void nothingIsWrittenIfOneFileIsInvalid() throws IOException {
    Path good = TestFiles.write(folder, "a.sql", MESSY);
    TestFiles.write(folder, "b.sql", "\nCREATE TABLE u (a INT");

    Cli run = Cli.run("format", folder, "--dialect", "snowflake");

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains("b.sql:2:");
    assertThat(good).hasContent(MESSY);
  }
}
