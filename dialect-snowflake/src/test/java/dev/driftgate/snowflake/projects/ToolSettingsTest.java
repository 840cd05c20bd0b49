package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.Comparison;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.safety.Policy;
import dev.driftgate.snowflake.Snowflake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToolSettingsTest {
  private static final String TABLE = "CREATE TABLE t (a INT)";

  @TempDir Path directory;

  private ProjectFolder folder() {
    return new ProjectFolder(directory);
  }

  private static List<String> ids(ProjectFolder project) {
    return project.read().migrations().stream().map(MigrationFile::id).toList();
  }

  @Test
  void flywayGivesPlaceholdersAndDefaults() {
    ProjectFolder project =
        folder()
            .with(
                "db/conf/flyway.conf",
                """
                flyway.url=jdbc:snowflake://${ACCOUNT}/?db=shop
                flyway.schemas=core,other
                flyway.placeholders.name=t
                flyway.placeholders.later=${LATER}
                """)
            .with(
                "db/sql/V1__a.sql",
                "CREATE TABLE ${name} (a INT); CREATE TABLE ${flyway:database}.x.${flyway:defaultSchema} (a INT) COMMENT = '${flyway:filename} ${flyway:timestamp}'");
    assertThat(project.names()).containsExactly("SHOP.CORE.T", "SHOP.X.CORE");
    assertThat(Snapshots.toJson(project.read())).contains("V1__a.sql ${flyway:timestamp}");
    project.with("db/sql/V2__b.sql", "CREATE TABLE ${later} (a INT)");
    assertThat(project.error()).contains("later is not defined");
    assertThat(project.names(ReadOptions.NONE.withVariable("LATER", "u"))).contains("SHOP.CORE.U");
  }

  @Test
  void flywayHasItsOwnNamesAndMarkers() {
    ProjectFolder project =
        folder()
            .with(
                "flyway.conf",
                """
                flyway.sqlMigrationPrefix=M
                flyway.sqlMigrationSeparator=-
                flyway.sqlMigrationSuffixes=.ddl,.sql
                flyway.placeholderPrefix=#[
                flyway.placeholderSuffix=]
                flyway.placeholders.name=t
                """)
            .with("M10-b.sql", "ALTER TABLE #[name] ADD COLUMN b INT COMMENT '${kept} #[name]'")
            .with("M9-a.ddl", "CREATE TABLE #[name] (a INT)");
    assertThat(ids(project)).containsExactly("M9-a.ddl", "M10-b.sql");
    assertThat(Snapshots.toJson(project.read())).contains("${kept} t");
  }

  @Test
  void flywayMayReplaceNothing() {
    assertThat(
            folder()
                .with("flyway.conf", "flyway.placeholderReplacement=false")
                .with("V1__a.sql", TABLE + " COMMENT = '${kept}'")
                .names())
        .containsExactly("T");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "filesystem:./src/main/resources/db",
        "classpath:db",
        "filesystem:src/**/d?",
        "filesystem:/app/db"
      })
  void aMigrationOutsideFlywaysLocationsIsAGap(String location) {
    ProjectFolder project =
        folder()
            .with("flyway.conf", "flyway.locations=" + location)
            .with("src/main/resources/db/V1__a.sql", TABLE)
            .with("old/V2__b.sql", "DROP TABLE t");
    assertThat(project.names()).containsExactly("T");
    assertThat(project.read().gaps()).extracting(Gap::object).containsExactly("old/V2__b.sql");
  }

  @Test
  void repeatedWildcardsMeanWhatOneDoes() {
    ProjectFolder project =
        folder()
            .with("driftgate.yml", "ignore: ['" + "*".repeat(200) + ".tmp.sql']")
            .with("flyway.conf", "flyway.locations=filesystem:" + "**/".repeat(200) + "d?")
            .with("src/main/resources/db/V1__a.sql", TABLE)
            .with("src/main/resources/db/V2__a.tmp.sql", "DROP TABLE t")
            .with("src/main/resources/old/of/last/year/V3__b.sql", "DROP TABLE t");

    assertThat(project.names()).containsExactly("T");
  }

  @Test
  void aLocationThatIsTooLongIsAnError() {
    ProjectFolder project =
        folder()
            .with("flyway.conf", "flyway.locations=filesystem:" + "**/d?/".repeat(1_000))
            .with("db/V1__a.sql", TABLE);

    assertThatThrownBy(project::read)
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("flyway.conf: this file pattern has more than 4096");
  }

  @Test
  void flywaysEnvironmentsAreTargets() {
    ProjectFolder project =
        folder()
            .with(
                "flyway.toml",
                """
                [flyway]
                environment = "dev"
                placeholders = { name = "t" }
                [environments.dev]
                url = "jdbc:snowflake://host/?db=<your-database>"
                [environments.prod]
                url = "jdbc:snowflake://host/?db=shop"
                schemas = ["core"]
                flyway.placeholders.name = "u"
                """)
            .with("V1__a.sql", "CREATE TABLE ${name} (a INT)");
    assertThat(project.names()).containsExactly("T");
    assertThat(project.names(ReadOptions.NONE.withTarget("prod"))).containsExactly("SHOP.CORE.U");
    assertThat(project.error(ReadOptions.NONE.withTarget("prd"))).contains("no target named prd");
    assertThat(project.with("driftgate.yml", "targets: {test: {database: d}}").names())
        .containsExactly("D.PUBLIC.T");
  }

  @Test
  void brokenTomlIsNotQuoted() {
    assertThat(
            folder()
                .with("flyway.toml", "[flyway]\npassword = hunter2")
                .with("V1__a.sql", TABLE)
                .error())
        .startsWith("flyway.toml:2:")
        .doesNotContain("hunter2");
  }

  @Test
  void versionsMayHaveLettersAndHyphens() {
    List<String> names =
        List.of(
            "V1.sql",
            "v1.1a__a.sql",
            "V1.1b__a.sql",
            "V2024-1-9__a.sql",
            "V2024-01-10__a.sql",
            "r__2.sql",
            "R__10.sql");
    ProjectFolder project =
        folder().with("schemachange-config.yml", "").with("vw__plain.sql", TABLE);
    names.forEach(name -> project.with(name, "SELECT 1"));
    assertThat(ids(project)).isEqualTo(names);
  }

  @ParameterizedTest
  @ValueSource(strings = {"db/scripts", "../db/scripts", "."})
  void schemachangesSecondVersionMayLieInAnotherFolder(String root) {
    ProjectFolder project =
        folder()
            .with(
                "config/schemachange-config.yml",
                """
                config-version: 2
                schemachange:
                  root-folder: %s
                  modules-folder: null
                  vars:
                    name: "{{ env_var('NAME', 't') }}"
                    role: {{ env_var("ROLE") | upper }}_RW
                snowflake:
                  account: {{ env_var('ACCOUNT') }}
                  database: shop
                """
                    .formatted(root))
            .with("db/scripts/V1__a.sql", "CREATE TABLE {{ name }} (a INT)");
    assertThat(project.names()).containsExactly("SHOP.PUBLIC.T");
    project.with("db/scripts/V2__b.sql", "CREATE ROLE {{ role }}");
    assertThat(project.error()).contains("role is not defined");
    assertThat(project.names(ReadOptions.NONE.withVariable("ROLE", "etl"))).contains("ETL_RW");
    assertThat(
            project
                .with("db/scripts/V2__b.sql", "")
                .with("db/scripts/V3__c.cli.yml", "steps: []")
                .read()
                .gaps())
        .extracting(Gap::object)
        .containsExactly("db/scripts/V3__c.cli.yml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.1", "2"})
  void theCliGivesItsEnvToTheFilesBelowIt(String version) {
    ProjectFolder project =
        folder()
            .with(
                "app/snowflake.yml",
                "definition_version: "
                    + version
                    + "\nenv:\n  db: shop_<% ctx.env.stage %>\n  stage: dev")
            .with("app/sql/t.sql", "CREATE TABLE <% ctx.env.db %>.s.t (a INT)");
    assertThat(project.names()).containsExactly("SHOP_DEV.S.T");
    assertThat(project.names(ReadOptions.NONE.withVariable("stage", "prod")))
        .containsExactly("SHOP_PROD.S.T");
    assertThat(project.with("u.sql", "CREATE TABLE <% ctx.env.db %>.s.u (a INT)").error())
        .startsWith("u.sql:1:");
  }

  @Test
  void aNativeAppsSetupScriptIsAGapAndDeclaresNothing() {
    ProjectFolder project =
        folder()
            .with("snowflake.yml", "definition_version: 2")
            .with(
                "app/manifest.yml",
                "manifest_version: 1\nartifacts: {setup_script: scripts/setup.sql}")
            .with("app/scripts/setup.sql", "CREATE APPLICATION ROLE r; CREATE TABLE core.u (a INT)")
            .with("output/deploy/scripts/setup.sql", "not SQL (")
            .with("t.sql", TABLE);
    assertThat(project.names()).containsExactly("T");
    assertThat(project.read().gaps())
        .extracting(Gap::object)
        .containsExactly("app/scripts/setup.sql");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "dbt/"})
  void aDbtProjectIsPassedOverWithOneNotice(String home) {
    ProjectFolder project =
        folder()
            .with(home + "dbt_project.yml", "model-paths: [marts, .]")
            .with(home + "marts/m.sql", "SELECT * FROM {{ ref('n') }}")
            .with(home + "macros/m.sql", "{% macro m() %} DROP TABLE t {% endmacro %}")
            .with(home + "dbt_packages/p/dbt_project.yml", "name: p")
            .with(home + "target/run/m.sql", "CREATE TABLE m (a INT)")
            .with(home + "ddl/t.sql", TABLE);
    assertThat(project.names()).containsExactly("T");
    assertThat(project.read().gaps()).isEmpty();
    assertThat(project.read().skipped())
        .extracting(each -> project.relative(each.location()))
        .containsExactly(home + "dbt_project.yml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | d.s."flyway_schema_history" (a INT)
          true  | d.s.databasechangeloglock (a INT)
          true  | d.s.schema_version (installed_rank INT)
          true  | d.s.change_history (version TEXT, script_type TEXT)
          true  | d.s.deploys (id TEXT, md5sum TEXT, orderexecuted INT, exectype TEXT)
          true  | d.s.named_in_settings (a INT)
          true  | metadata.schemachange.change_history (a INT)
          false | d.s.change_history (customer INT, version INT)
          false | d.s.schema_version (version INT)
          """)
  void onlyAToolsHistoryTableIsNeitherDroppedNorExtracted(boolean isHistory, String table) {
    SchemaModel project =
        folder()
            .with("flyway.conf", "flyway.table=named_in_settings")
            .with("t.sql", "CREATE TABLE d.s.t (a INT)")
            .read();
    SchemaModel live =
        Schemas.parse(
            Snowflake.DIALECT,
            "CREATE DATABASE metadata; CREATE SCHEMA metadata.schemachange; CREATE TABLE metadata.schemachange.databasechangelog (a INT);"
                + "CREATE TABLE d.s.t (a INT); CREATE TABLE "
                + table);
    assertThat(Schemas.compare(project, live).changes()).hasSize(isHistory ? 0 : 1);
    assertThat(
            Schemas.extract(live.withHistoryTables(List.of("named_in_settings"))).files().values())
        .filteredOn(text -> text.contains("CREATE TABLE"))
        .hasSize(isHistory ? 1 : 2);
  }

  @Test
  void aProjectMayDeclareAHistoryTable() {
    SchemaModel project =
        Schemas.parse(Snowflake.DIALECT, "CREATE TABLE databasechangelog (a INT, b INT)");
    Comparison comparison =
        Schemas.compare(
            project, Schemas.parse(Snowflake.DIALECT, "CREATE TABLE databasechangelog (a INT)"));
    assertThat(comparison.classify(Policy.strict()).render().sql()).contains("ADD COLUMN");
  }
}
