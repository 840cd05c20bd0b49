package dev.driftgate.databricks.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Extraction.Existing;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.testkit.shared.TestFiles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An extraction edits an existing project, and gives a new one variables. */
class ExtractIntoProjectTest {
  @TempDir Path folder;

  private static SchemaModel parse(String sql) {
    return Schemas.parse(Databricks.DIALECT, sql);
  }

  /** In each text, «old|new» marks what a hotfix changed. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "create table c.s.t (a struct<x: int«|, y: date»>, b map<string, «int|bigint»>«|, Paid boolean»)",
        "create table c.s.t (a int) using delta tblproperties (team = '«a|b»'«, 'x.y' = '1'|»)",
        "create table c.s.t («a int|b date», «b date|a int»)",
        "create table c.s.t (a string« mask c.s.m|» comment 'x')",
        "create table c.s.t (a int);\n«alter table c.s.t add constraint k check (a > 0);\n|»",
        "create function c.s.f(a int) returns int return a + «1|2»"
      })
  void aHotfixGetsTheSmallestEdit(String marked) {
    String fixed = marked.replaceAll("(?s)«(.*?)\\|(.*?)»", "$2");
    Path file = TestFiles.write(folder, "all.sql", marked.replaceAll("(?s)«(.*?)\\|(.*?)»", "$1"));

    assertThat(Schemas.extract(parse(fixed)).writeTo(folder, Existing.OVERWRITE).gaps()).isEmpty();

    assertThat(file).hasContent(fixed);
  }

  @Test
  void aNotebookIsListed() {
    TestFiles.write(
        folder, "book.sql", "-- Databricks notebook source\nCREATE TABLE c.s.t (a INT)");

    assertThat(
            Schemas.extract(parse("CREATE TABLE c.s.t (a DATE)"))
                .writeTo(folder, Existing.OVERWRITE)
                .gaps())
        .singleElement()
        .matches(gap -> gap.reason().contains("notebook") && gap.location().line() == 2);
  }

  @Test
  void aVariableInANewProjectGivesAnotherEnvironment() {
    String sql =
        """
        CREATE CATALOG shop_prod; CREATE SCHEMA shop_prod.core; CREATE TABLE shop_prod.core.t (a INT);
        CREATE VIEW shop_prod.core.v AS SELECT a FROM shop_prod.core.t WHERE is_member('prod-readers');
        GRANT USE CATALOG ON CATALOG shop_prod TO `prod-readers`;
        """;

    Schemas.extract(parse(sql)).withVariable("env", "prod").writeTo(folder, Existing.KEEP);

    for (String env : List.of("prod", "dev")) {
      SchemaModel project =
          Schemas.read(Databricks.DIALECT, folder, ReadOptions.NONE.withVariable("env", env));
      assertThat(Schemas.compare(project, parse(sql.replace("prod", env))).changes()).isEmpty();
    }
  }
}
