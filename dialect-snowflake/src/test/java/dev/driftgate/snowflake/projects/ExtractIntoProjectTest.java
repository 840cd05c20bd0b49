package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.driftgate.Extraction;
import dev.driftgate.Extraction.Existing;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An extraction edits an existing project where each definition stands. */
class ExtractIntoProjectTest {
  private static final String MANIFEST =
      """
      dialect: snowflake
      database: shop_${env}
      schema: core
      variables: {days: 3, api_token: tok-93hfK2mz81Qa}
      default_target: prod
      targets: {prod: {variables: {env: prod}}, dev: {variables: {env: dev}}}
      """;

  @TempDir Path folder;

  private static SchemaModel live(String sql) {
    return Schemas.parse(
        Snowflake.DIALECT,
        sql.replace("${env}", "prod")
            .replace("${days}", "3")
            .replace("${api_token}", "tok-93hfK2mz81Qa"),
        ReadOptions.NONE.withDatabase("shop_prod").withSchema("core"));
  }

  private Path project(String sql) {
    TestFiles.write(folder, "driftgate.yml", MANIFEST);
    return TestFiles.write(folder, "sql/all.sql", sql);
  }

  private Extraction.Result extract(String sql, Existing existing) {
    return Schemas.extract(live(sql)).writeTo(folder, existing);
  }

  /** In each text, «old|new» marks what a hotfix changed. */
  static Stream<String> hotfixes() {
    return Stream.of(
        """
        -- Orders
        create or replace table orders (
          id int not null, -- the key
          note varchar(«20|40»)«|,» /* free text */ -- @renamed-from remark«|
          paid boolean default false comment 'By card'»
        ) data_retention_time_in_days = ${days};
        """,
        "CREATE TABLE t («a INT, |»b INT«, c INT|»)",
        "create table t (\n  id int, -- key\n«  a int, -- about a\n|»  -- money\n  b int -- about b\n)",
        "create table t (\n    id int -- key\n«  , a int /* about a */\n|»  , b int\n)",
        "CREATE TABLE t («|a DATE, »b INT, «|c DATE, »d INT)",
        "create table t (\n  a int«,|» -- first\n«  b int -- @renamed-from x\n|»)",
        "create table t (\n    a int\n«  , b int\n|»  , c int«|\n  , d date»\n)",
        "create table t (a «int|date»«| not null», b int« not null|» default «1|2», c int«| comment 'it''s'»)",
        "create table t (a int primary key« default 1|», \"b c\" text comment '«x|y»')",
        "create table t (a int« unique|», b int«, constraint k primary key (a)|»«|, unique (b)»)",
        "create table t (a int, b int, constraint k unique (a«|, b»))",
        "create table t (a int)« comment = 'x'|» cluster by (a«|, a + 1»)«| enable_schema_evolution = true»;",
        "create table t (a int) comment 'In ${env}«| only»';",
        "create table t (a int);\nalter table t add column b varchar(«5|9»);\n«alter table t add column c int;\n|»comment on table t is '«a|b»';\ncomment on column t.a is '«c|d»';",
        "create table t (a int);\n«alter table t set comment = 'x';\n|»",
        "create «|secure »view v as\nselect a«|, b» -- why\nfrom shop_${env}.raw.t«|\njoin shop_${env}.raw.u using (a)»\nwhere a > «1|2»;",
        "define view v«| comment = 'x'» as select «1|2» as a",
        "create view v (a«|, b») comment = 'x' as select 1«|, 2»",
        "create view v as select a from t«| join shop_${env}.raw.u using (a)»",
        "create function f(a int) returns int as $$ select «max|min»(a) from shop_${env}.core.t $$",
        "create function f() returns text as 'select ''«a|b»'' from shop_${env}.core.t'",
        "create procedure p() returns text language javascript as $$ var token = '${api_token}'; return «1|2»; $$",
        "create task k warehouse = wh_${env} schedule = '«5|10» MINUTE' as select 1;\n«alter task k resume;\n|»",
        "alter warehouse wh_${env} set auto_suspend = «60|120»;",
        "create table t (a int) with tag (gov.owner = '«x|y»'«, gov.tier = '1'|»)",
        "create table t (a text with masking policy gov.«p|q», b text« with masking policy gov.p|»)",
        "create table t (a int);«|\nalter table t set tag gov.owner = 'x';»",
        "create table t (a int);\ngrant select«, insert|» on t to role ${env}_reader; -- all«|\ngrant update on table t to role ${env}_reader;»",
        "create table t (a int);\ngrant select on table t to role r«| with grant option»;\n«grant insert on t to role r;\n|»",
        "create table t (a int);\ngrant ownership on table t to role «a|b copy current grants»;",
        "create table t (a int);\n«-- @renamed-from old\ncreate table u (a int);\nalter table u add column b int;\ngrant select on u to role r;\n|»create table w (a int);",
        "«create table t (a int)|create view t\nas\nselect 1 as a»;",
        "\uFEFFcreate table t (\r\n  a int«|,\r\n  b date»\r\n);\r\n");
  }

  private static String side(String marked, int side) {
    return marked.replaceAll("(?s)«(.*?)\\|(.*?)»", "$" + side);
  }

  @ParameterizedTest
  @MethodSource("hotfixes")
  void aHotfixGetsTheSmallestEdit(String marked) throws IOException {
    Path file = project(side(marked, 1));

    Extraction.Result result = extract(side(marked, 2), Existing.PRUNE);

    assertThat(result.gaps()).isEmpty();
    assertThat(Files.readString(file)).isEqualTo(side(marked, 2));
    assertThat(extract(side(marked, 2), Existing.PRUNE).written()).isEmpty();
  }

  static Stream<Arguments> unsafe() {
    return Stream.of(
        arguments(
            "create table t (a int) data_retention_time_in_days = ${days}",
            "create table t (a int, b int) data_retention_time_in_days = 9",
            "comes from a variable"),
        arguments(
            "{% for n in ['t'] %}create table {{ n }} (a int);{% endfor %}",
            "create table t (a date)", "a loop"),
        arguments(
            "{% macro m() %}create table t (a int);{% endmacro %}{{ m() }}",
            "create table t (a date)", "a macro"),
        arguments(
            "create table t (a int {% if env == 'dev' %}, d int{% endif %}, b int)",
            "create table t (a int, b int, c int)", "template's tags"),
        arguments(
            "create table t (a int); create table u like t",
            "create table t (a int, b int); create table u (a int)",
            "no edit"));
  }

  @ParameterizedTest
  @MethodSource("unsafe")
  void whatCannotBeEditedSafelyIsListedAndTheRestIsEdited(
      String written, String live, String reason) {
    Path file = project("\n" + written);
    Path other = TestFiles.write(folder, "other.sql", "create table o (a int)");

    Extraction.Result result = extract(live + "; create table o (a date)", Existing.OVERWRITE);

    assertThat(result.gaps())
        .singleElement()
        .satisfies(
            gap -> {
              assertThat(gap.reason()).contains(reason);
              assertThat(gap.location().toString()).startsWith(file + ":2:");
            });
    assertThat(file).hasContent("\n" + written);
    assertThat(other).hasContent("create table o (a date)");
  }

  @Test
  void anEditThatWouldBreakAnotherTargetIsListed() {
    project("create table t (a int); {% if env == 'dev' %}create table x (b int);{% endif %}");

    Extraction.Result result =
        extract("create table t (a int); create table x (a int)", Existing.OVERWRITE);

    assertThat(result.written()).isEmpty();
    assertThat(result.gaps()).map(Gap::object).containsExactly("SHOP_PROD.CORE.X");
  }

  @Test
  void anObjectThatIsDefinedTwiceIsListedWithTheOtherPlace() {
    project("create table t (a int); create table u (a int)");
    TestFiles.write(folder, "twin.sql", "create table t (a int)");

    Extraction.Result result =
        extract("create table t (a date); create table u (a date)", Existing.OVERWRITE);

    assertThat(result.written()).hasSize(1);
    assertThat(result.gaps())
        .singleElement()
        .matches(gap -> gap.reason().contains("already defined differently"));
  }

  @Test
  void aMigrationIsNeverEdited() {
    TestFiles.write(folder, "driftgate.yml", MANIFEST);
    TestFiles.write(folder, "V1__init.sql", "create table t (a int);");

    Extraction.Result result =
        extract("create table t (a date); create table u (a int)", Existing.PRUNE);

    assertThat(result.written()).isEmpty();
    assertThat(result.gaps()).hasSize(2).allMatch(gap -> gap.reason().contains("new migration"));
  }

  @Test
  void aNewObjectGoesBesideItsLikeWithTheProjectsNames() {
    String table = "create table t (a int);\ngrant select on t to role ${env}_reader;\n";
    project(table);
    TestFiles.write(folder, "driftgate.yml", MANIFEST + "ignore_errors: [scratch.sql]");

    extract(
        table
            + "create view raw.v as select a from shop_prod.core.t; grant select on view raw.v to role prod_reader",
        Existing.OVERWRITE);

    assertThat(folder.resolve("sql/v.sql"))
        .hasContent(
            "create view raw.v\nas\nselect a from shop_${env}.core.t;\ngrant select on view raw.v to role ${env}_reader;");
  }

  @Test
  void whatTheSourceLacksStaysUnlessPruned() {
    project("create table t (a int); create table u (a int); grant select on t to role r");

    Extraction.Result result = extract("create table t (a int)", Existing.OVERWRITE);

    assertThat(result.written()).isEmpty();
    assertThat(result.gaps()).isEmpty();
    assertThat(result.kept()).hasSize(2).anyMatch(each -> each.endsWith("TABLE SHOP_PROD.CORE.U"));
  }

  @Test
  void whatTheProjectDoesNotManageIsLeftOut() {
    String table = "create table t (a int);";
    project(table);
    TestFiles.write(
        folder,
        "driftgate.yml",
        MANIFEST + "scope: {schemas: [core], exclusions: ['*.TMP_*']}\nmanaged_grantees: [r]");

    Extraction.Result result =
        extract(
            table
                + "create table tmp_1 (a int); create table raw.x (a int); grant select on t to role other",
            Existing.PRUNE);

    assertThat(result).isEqualTo(new Extraction.Result(List.of(), List.of(), List.of()));
  }

  @Test
  void hintsThatAreYetToApplyStay() {
    String sql =
        "-- @renamed-from old\ncreate table t (\n  a int, -- @renamed-from x\n  b int, -- @fill x + 1\n  c «int|date»\n)";
    Path file = project(side(sql, 1));

    assertThat(extract("create table old (x int, c date)", Existing.PRUNE).gaps()).isEmpty();

    assertThat(file).hasContent(side(sql, 2));
  }

  @Test
  void noSecondDefinitionIsWrittenAndABrokenProjectIsNotEdited() {
    project("create table t (a int)");
    assertThatThrownBy(() -> extract("create table t (a int)", Existing.KEEP))
        .hasMessageContaining("already defined");

    project("create table t (");
    assertThatThrownBy(() -> extract("create table t (a int)", Existing.OVERWRITE))
        .hasMessageContaining("all.sql:1");
    assertThat(folder.toFile().list()).containsOnly("driftgate.yml", "sql");
  }

  @Test
  void aVariableInANewProjectGivesAnotherEnvironment() {
    String sql =
        """
        CREATE DATABASE shop_prod; CREATE SCHEMA shop_prod.core; CREATE ROLE prod_reader;
        CREATE WAREHOUSE wh_prod; CREATE DATABASE ROLE shop_prod.viewer;
        CREATE TABLE shop_prod.core.product (prod_reader INT, url TEXT DEFAULT 'shop_prod.example.com');
        CREATE VIEW shop_prod.core.v AS SELECT '{{ x }}' AS a FROM shop_prod.core.product WHERE CURRENT_ROLE() = 'PROD_READER';
        CREATE TASK shop_prod.core.k WAREHOUSE = wh_prod SCHEDULE = '5 MINUTE' AS DELETE FROM shop_prod.core.product;
        CREATE PROCEDURE shop_prod.core.p() RETURNS TEXT LANGUAGE JAVASCRIPT AS $$ return `${a} from shop_prod.core.v`; $$;
        GRANT USAGE ON WAREHOUSE wh_prod TO ROLE prod_reader; GRANT DATABASE ROLE shop_prod.viewer TO ROLE prod_reader;
        GRANT SELECT ON FUTURE TABLES IN SCHEMA shop_prod.core TO ROLE prod_reader;
        """;
    Extraction extraction = Schemas.extract(Schemas.parse(Snowflake.DIALECT, sql));

    assertThat(extraction.withVariable("env", "prod").writeTo(folder, Existing.KEEP).gaps())
        .isEmpty();

    assertThat(
            Schemas.compare(
                    Schemas.read(Snowflake.DIALECT, folder), Schemas.parse(Snowflake.DIALECT, sql))
                .changes())
        .isEmpty();
    String dev =
        sql.replaceAll("_prod(?!\\.example)", "_dev")
            .replace("ROLE prod_", "ROLE dev_")
            .replace("PROD_", "DEV_");
    assertThat(
            Schemas.compare(
                    Schemas.read(
                        Snowflake.DIALECT, folder, ReadOptions.NONE.withVariable("env", "dev")),
                    Schemas.parse(Snowflake.DIALECT, dev))
                .changes())
        .isEmpty();
    assertThatThrownBy(() -> extraction.withVariable("env", "pro"))
        .hasMessageContaining("has pro in its name");
  }
}
