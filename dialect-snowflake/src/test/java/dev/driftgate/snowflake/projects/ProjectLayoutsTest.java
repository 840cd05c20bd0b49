package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.Schemas;
import dev.driftgate.model.Column;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Gate;
import dev.driftgate.snowflake.Snowflake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ProjectLayoutsTest {
  @TempDir Path directory;

  private ProjectFolder folder() {
    return new ProjectFolder(directory.resolve("project"));
  }

  private static List<String> columns(ProjectFolder folder) {
    return folder.read().objects().get(0).columns().stream().map(Column::name).toList();
  }

  private ProjectFolder dcm() {
    return folder()
        .with(
            "manifest.yml",
            """
            manifest_version: 2
            type: dcm_project
            default_target: dcm_dev
            targets:
              DCM_DEV: {account_identifier: A-B, project_name: O.D.P, templating_config: dev}
              DCM_PROD: {templating_config: PROD}
            templating:
              defaults: {suffix: "", teams: [{name: web}]}
              configurations:
                DEV: {suffix: _DEV}
                PROD: {teams: [{name: a}, {name: b}]}
            """)
        .with(
            "sources/macros/m.sql",
            """
            {% macro _name(team) %}{{ team }}{{ suffix }}{% endmacro %}
            {% macro table(team) %}
            CREATE TABLE d.s.{{ _name(team) }} (id INT) COMMENT = '${literal}';
            {% endmacro %}""")
        .with("sources/definitions/t.sql", "{% for t in teams %}{{ table(t.name) }}{% endfor %}")
        .with("out/sources/definitions/t.sql", "not SQL (")
        .with("scripts/after.sql", "not SQL (");
  }

  @Test
  void aDcmProjectReadsForEachTarget() {
    ProjectFolder project = dcm();
    assertThat(project.names()).containsExactly("D.S.WEB_DEV");
    assertThat(project.names(ReadOptions.NONE.withTarget("dcm_prod")))
        .containsExactly("D.S.A", "D.S.B");
    assertThat(project.names(ReadOptions.NONE.withTarget("prod").withVariable("suffix", "x")))
        .containsExactly("D.S.AX", "D.S.BX");
    assertThat(project.relative(project.read().objects().get(0).location()))
        .startsWith("sources/macros/m.sql:3:");
    assertThat(Schemas.dialectOf(project.path()).map(Dialect::name)).contains("snowflake");
  }

  @Test
  void dcmMacrosArePrivateOrUnique() {
    ProjectFolder project = dcm().with("sources/definitions/u.sql", "{{ _name('x') }}");
    assertThat(project.error()).contains("no macro or function named _name");
    assertThat(project.with("sources/macros/n.sql", "{% macro table() %}{% endmacro %}").error())
        .startsWith(
            "sources/macros/n.sql:1:1: the macro table is already defined at sources/macros/m.sql:2:1");
  }

  @Test
  void aManifestBesideADcmProjectAddsItsPolicy() {
    ProjectFolder project = dcm().with("driftgate.yml", "targets: {dcm_dev: {gates: [all]}}");
    assertThat(
            Schemas.policyOf(Snowflake.DIALECT, project.path(), ReadOptions.NONE).isOpen(Gate.ALL))
        .isTrue();
    assertThat(
            Schemas.policyOf(
                    Snowflake.DIALECT, project.path(), ReadOptions.NONE.withTarget("DCM_PROD"))
                .isOpen(Gate.ALL))
        .isFalse();
  }

  @Test
  void theFirstDcmVersionSelectsFilesByRegularExpression() {
    ProjectFolder project =
        folder()
            .with(
                "manifest.yml",
                "manifest_version: 1.0\ntype: DCM_PROJECT\ninclude_definitions: ['defs/.*']\nconfigurations: {DEV: {x: a}, PROD: {x: b}}")
            .with("defs/t.sql", "CREATE TABLE {{x}} (id INT)")
            .with("other.sql", "not SQL (");
    assertThat(project.names(ReadOptions.NONE.withTarget("prod"))).containsExactly("B");
    assertThat(project.error()).contains("several targets");
  }

  @Test
  void anotherToolsManifestAndIgnoredFilesAreLeftAlone() {
    assertThat(
            folder()
                .with("manifest.yml", "{ [")
                .with("driftgate.yml", "ignore: ['scratch/**']")
                .with("scratch/a/b.sql", "not SQL (")
                .with("t.sql", "CREATE TABLE t (id INT)")
                .names())
        .containsExactly("T");
  }

  private ProjectFolder migrations() {
    return folder()
        .with("z/V1__create.sql", "CREATE TABLE t (a INT)")
        .with("V1_1__b.SQL", "ALTER TABLE t ADD COLUMN b INT")
        .with("V1.2__c.sql.jinja", "ALTER TABLE t ADD COLUMN {{ 'c' }} INT")
        .with("v1.10__d.sql", "ALTER TABLE t ADD COLUMN d INT")
        .with("U1.10__d.sql", "ALTER TABLE t DROP COLUMN d")
        .with("R__e.sql", "ALTER TABLE t ADD COLUMN e INT")
        .with("A__f.sql", "ALTER TABLE t ADD COLUMN f INT");
  }

  @Test
  void migrationsReplayInVersionOrder() {
    assertThat(columns(migrations())).containsExactly("A", "B", "C", "D", "E", "F");
  }

  @Test
  void theLatestBaselineReplacesEarlierVersions() {
    assertThat(
            columns(
                migrations()
                    .with("B1__old.sql", "not SQL (")
                    .with("B1.2__new.sql", "CREATE TABLE t (x INT)")))
        .containsExactly("X", "D", "E", "F");
  }

  @Test
  void aRepeatedVersionNamesBothFiles() {
    assertThat(migrations().with("z/V01.0__again.sql", "").error())
        .startsWith("z/V1__create.sql: this migration has the same version as z/V01.0__again.sql");
  }

  @Test
  void foldersThatRepeatAVersionAreSequencesOfTheirOwn() {
    assertThat(
            new ProjectFolder(directory)
                .with("a/V1__t.sql", "CREATE TABLE d.a.t (x INT)")
                .with("a/V2__r.sql", "ALTER TABLE d.a.t RENAME TO d.a.u")
                .with("b/V1__t.sql", "CREATE TABLE d.b.t (x INT)")
                .names())
        .containsExactly("D.A.U", "D.B.T");
  }

  @Test
  void plainFilesBesideMigrationsAreDeclarations() {
    ProjectFolder project =
        migrations()
            .with("view.sql", "CREATE VIEW v AS SELECT a FROM t")
            .with("afterMigrate.sql", "DROP TABLE t");
    assertThat(project.names()).containsExactly("T", "V");
    assertThat(project.with("V2_typo.sql", "").error()).contains("almost like a migration");
  }

  @Test
  void aSchemachangeConfigGivesVariablesFoldersAndDefaults() {
    ProjectFolder project =
        folder()
            .with(
                "schemachange-config.yml",
                """
            config-version: 1
            root-folder: ./scripts
            modules-folder: lib
            snowflake-account: {{ env_var('ACCOUNT') }}
            snowflake-database: {{ env_var('DB', 'shop') }}
            vars:
              names: {table: t}
            """)
            .with(
                "lib/m.j2",
                "-- not printed\n{% macro make(name) %}CREATE TABLE {{ name }} (id INT);{% endmacro %}\n")
            .with("scripts/name.j2", "v\n")
            .with("setup.sql", "not SQL (")
            .with(
                "scripts/V1__a.sql",
                """
            {% from 'modules/m.j2' import make-%}
            {% import 'modules/m.j2' as m %}
            {{ make(names.table) }} {{ m.make('u') }} CREATE TABLE {% include 'name.j2' %}x (id INT);
            """);
    assertThat(project.names()).containsExactly("SHOP.PUBLIC.T", "SHOP.PUBLIC.U", "SHOP.PUBLIC.VX");
    assertThat(project.names(ReadOptions.NONE.withVariable("DB", "d"))).contains("D.PUBLIC.T");
    assertThat(project.relative(project.read().objects().get(1).location()))
        .startsWith("lib/m.j2:2:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../outside.j2", "link.j2", ".env", "missing.j2"})
  void templatesReachNoFileOutsideTheProject(String name) throws IOException {
    ProjectFolder project = folder().with("t.sql", "{% include '" + name + "' %}").with(".env", "");
    Files.createSymbolicLink(
        project.path().resolve("link.j2"), Files.writeString(directory.resolve("outside.j2"), ""));
    assertThat(project.error()).startsWith("t.sql:1:1: the file named here is not in the project");
  }

  @Test
  void aFileCannotIncludeItself() {
    assertThat(folder().with("t.sql", "{% include 't.sql' %}").error()).contains("includes itself");
  }

  @Test
  void aSqlErrorPointsIntoTheTemplateAndShowsNoValue() {
    assertThat(
            folder()
                .with(
                    "t.sql",
                    "{% if true %}\nCREATE TABLE t (id INT) COMMENT = ${x} ${x} (;{% endif %}")
                .error(ReadOptions.NONE.withVariable("x", "hunter2")))
        .startsWith("t.sql:2:")
        .doesNotContain("hunter2");
  }

  @Test
  void eachMissingVariableIsReportedOnce() {
    assertThat(
            folder()
                .with("a.sql", "${x}")
                .with("b.sql", "${x}")
                .with("c.sql", "${y}")
                .error()
                .lines())
        .hasSize(2);
  }

  @Test
  void stringsAndSnapshotsAreNeverTemplated() {
    SchemaModel model =
        Schemas.parse(Snowflake.DIALECT, "CREATE TABLE t (id INT) COMMENT = '${x} {{ y }}'");
    Path snapshot = folder().with("live.json", Snapshots.toJson(model)).path().resolve("live.json");
    assertThat(Schemas.read(Snowflake.DIALECT, snapshot, ReadOptions.NONE.withVariable("x", "1")))
        .isEqualTo(model);
  }
}
