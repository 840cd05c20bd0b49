package dev.driftgate.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.ReadOptions;
import dev.driftgate.Review;
import dev.driftgate.Revisions;
import dev.driftgate.Schemas;
import dev.driftgate.diff.Unapplied;
import dev.driftgate.model.Facts;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundlesTest {
  private static final String BUNDLE =
      """
      bundle: {name: harbour}
      include: [resources/*.yml]
      variables:
        catalog: {default: lake_dev}
        job_id: {lookup: {job: nightly}}
        limits: {type: complex, default: {tons: 5}}
      targets:
        dev: {default: true, mode: development}
        prod:
          variables: {catalog: lake}
          resources: {pipelines: {north: {configuration: {tons: '9'}}}}
      """;

  private static final String RESOURCES =
      """
      resources:
        schemas:
          core:
            catalog_name: ${var.catalog}
            name: core
            comment: it's ${bundle.name} in ${bundle.target}
            grants:
              - {principal: analysts, privileges: [USE_SCHEMA, SELECT]}
        volumes:
          landing: {catalog_name: "${var.catalog}", schema_name: core, name: landing}
        pipelines:
          north:
            catalog: ${var.catalog}
            schema: ${resources.schemas.core.name}
            configuration: {tons: "${var.limits.tons}", unused: "${var.job_id}"}
            libraries: [{glob: {include: ../north/**}}]
          south:
            catalog: ${var.catalog}
            target: core
            libraries: [{notebook: {path: "${workspace.file_path}/south/all"}}]
      """;

  @TempDir private Path temporary;
  private int copies;

  /** Writes a project with two pipelines. {@code more} are the names and texts of other files. */
  private Path project(String... more) throws IOException {
    Map<String, String> files = new HashMap<>();
    files.put("databricks.yml", BUNDLE);
    files.put("resources/all.yml", RESOURCES);
    files.put("north/a/view.sql", "CREATE TEMPORARY VIEW staged AS SELECT ${tons} AS tons");
    files.put("north/table.sql", "CREATE MATERIALIZED VIEW loads AS SELECT tons FROM staged");
    files.put(
        "south/all.sql",
        "CREATE TEMPORARY VIEW staged AS SELECT 1 AS id; CREATE VIEW ids AS SELECT id FROM LIVE.staged");
    for (int i = 0; i < more.length; i += 2) {
      files.put(more[i], more[i + 1]);
    }
    Path root = temporary.resolve("copy" + copies++);
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(root.resolve(file.getKey()).getParent());
      Files.writeString(root.resolve(file.getKey()), file.getValue());
    }
    return root;
  }

  private static SchemaModel read(Path project) {
    return Schemas.read(Databricks.DIALECT, project);
  }

  private static List<String> names(SchemaModel model) {
    return model.objects().stream().map(object -> object.name().toString()).toList();
  }

  private static SchemaObject object(SchemaModel model, String simple) {
    return model.objects().stream()
        .filter(object -> object.name().simple().equals(simple))
        .findFirst()
        .orElseThrow();
  }

  private Review against(String... changed) throws IOException {
    return Schemas.compare(read(project(changed)), read(project())).classify(Policy.strict());
  }

  private Review withResources(String from, String to) throws IOException {
    assertThat(RESOURCES).contains(from);
    return against("resources/all.yml", RESOURCES.replace(from, to));
  }

  @Test
  void theDefaultTargetGivesEachFileItsSchemaAndVariables() throws IOException {
    SchemaModel model = read(project());

    assertThat(names(model))
        .containsExactlyInAnyOrder(
            "lake_dev.core",
            "lake_dev.core.landing",
            "lake_dev.core.loads",
            "lake_dev.core.ids",
            "lake_dev.core.staged__in_north",
            "lake_dev.core.staged__in_south");
    assertThat(model.gaps()).isEmpty();
    assertThat(model.grants()).hasSize(2).allMatch(grant -> grant.location().line() == 8);
    assertThat(object(model, "core").get(DatabricksKinds.COMMENT)).isEqualTo("it's harbour in dev");
    assertThat(object(model, "landing").location().line()).isEqualTo(10);
    assertThat(object(model, "loads").sources())
        .containsExactly(object(model, "staged__in_north").key());
    assertThat(object(model, "ids").sources())
        .containsExactly(object(model, "staged__in_south").key());
    assertThat(object(model, "staged__in_north").get(DatabricksKinds.QUERY).text()).contains("5");
  }

  @Test
  void aTargetOverridesVariablesAndResourcesAndTheCallerWins() throws IOException {
    ReadOptions prod = ReadOptions.NONE.withTarget("prod");
    SchemaModel model = Schemas.read(Databricks.DIALECT, project(), prod);

    assertThat(names(model)).contains("lake.core.loads");
    assertThat(object(model, "staged__in_north").get(DatabricksKinds.QUERY).text()).contains("9");
    assertThat(
            names(
                Schemas.read(Databricks.DIALECT, project(), prod.withVariable("catalog", "mine"))))
        .contains("mine.core.loads");
    assertThatThrownBy(() -> Schemas.read(Databricks.DIALECT, project(), prod.withTarget("test")))
        .hasMessageContaining("one of: dev, prod");
  }

  @Test
  void aBundleMayLieInAnyFolder() throws IOException {
    project();
    project("databricks.yml", BUNDLE.replace("lake_dev", "other"));

    assertThat(names(read(temporary))).contains("lake_dev.core.loads", "other.core.loads");
  }

  @Test
  void developmentModePrefixesDeclaredSchemasOnceTheUserIsGiven() throws IOException {
    SchemaModel model =
        read(project("driftgate.yml", "variables: {workspace.current_user.short_name: ann}"));

    assertThat(names(model)).allMatch(name -> name.startsWith("lake_dev.dev_ann_core"));
  }

  @Test
  void aValueThatOnlyAWorkspaceKnowsIsAskedForWhereSqlNeedsIt() throws IOException {
    String own = RESOURCES.replace("target: core", "target: u${workspace.current_user.id}");

    assertThatThrownBy(
            () -> read(project("resources/all.yml", own, "north/more.sql", "SELECT ${unused}")))
        .hasMessageContainingAll(
            "all.yml:19", "workspace.current_user.id is not defined", "unused is not defined");
    assertThat(
            names(
                read(
                    project(
                        "resources/all.yml",
                        own,
                        "driftgate.yml",
                        "variables: {workspace: {current_user: {id: 7}}}"))))
        .contains("lake_dev.u7.ids");
    assertThat(
            read(project("resources/all.yml", RESOURCES.replace("analysts", "'${var.job_id}'")))
                .gaps())
        .singleElement()
        .satisfies(gap -> assertThat(gap.reason()).contains("no value for job_id"));
  }

  @Test
  void aPipelinesFileMaySetItsOwnValuesAndSchema() throws IOException {
    String sql =
        "-- Recent calls\nSET since = '2025-01-01';\nUSE SCHEMA mart;\nCREATE STREAMING TABLE recent AS SELECT * FROM STREAM calls WHERE day > ${since}";
    SchemaObject recent = object(read(project("north/recent.sql", sql)), "recent");

    assertThat(recent.name()).hasToString("lake_dev.mart.recent");
    assertThat(recent.get(DatabricksKinds.QUERY).text()).endsWith("day > '2025-01-01'");
  }

  @Test
  void aJobGivesItsParametersToEachRunOfAFile() throws IOException {
    String job =
        """
        resources:
          jobs:
            setup:
              parameters: [{name: db, default: "${var.catalog}"}]
              tasks:
                - task_key: one
                  notebook_task: {notebook_path: ../make, base_parameters: {db: loses, area: "of_{{job.parameters.db}}"}}
                - task_key: each
                  for_each_task:
                    inputs: '[{"area": "east"}, {"area": "west"}]'
                    task: {sql_task: {file: {path: ../make.sql}, parameters: {area: "{{input.area}}"}}}
        """;

    assertThat(
            names(
                read(
                    project(
                        "resources/job.yml",
                        job,
                        "make.sql",
                        "CREATE TABLE ${db}.${area}.t (a INT)"))))
        .contains("lake_dev.of_lake_dev.t", "lake_dev.east.t", "lake_dev.west.t");
  }

  @Test
  void theBundleMakesItsOwnChangesAndTheScriptWaitsForThem() throws IOException {
    Review review =
        against(
            "resources/more.yml",
                "resources: {schemas: {mart: {catalog_name: lake_dev, name: mart, comment: x, grants: [{principal: a, privileges: [USE_SCHEMA]}]}}}",
            "mart.sql",
                "CREATE SCHEMA IF NOT EXISTS lake_dev.mart COMMENT 'y'; CREATE TABLE lake_dev.mart.t (a INT)");

    assertThat(review.render().steps())
        .singleElement()
        .satisfies(step -> assertThat(step.after()).containsExactly("bundle"));
    assertThat(review.unapplied())
        .extracting(Unapplied::reason)
        .hasSize(2)
        .containsOnly("its bundle makes this change, so no statement is written");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      name: landing | name: arrivals | object-dropped
      target: core  | target: mart   | object-dropped
      """)
  void whatTheBundleNoLongerDeclaresIsDropped(String from, String to, String code)
      throws IOException {
    assertThat(withResources(from, to).findings())
        .filteredOn(Finding::blocked)
        .extracting(Finding::code)
        .containsExactly(code);
  }

  @Test
  void aDeletedSchemaIsDroppedThoughFilesStillUseIt() throws IOException {
    String without =
        RESOURCES
            .replace("  schemas:", "  experiments:")
            .replace("${resources.schemas.core.name}", "core");

    assertThat(against("resources/all.yml", without).verdict()).isEqualTo(Verdict.BLOCKED);
    assertThat(
            against(
                    "resources/all.yml",
                    without,
                    "s.sql",
                    "CREATE SCHEMA IF NOT EXISTS lake_dev.core")
                .gaps())
        .anyMatch(gap -> gap.reason().contains("no longer declares it"));
  }

  @Test
  void aRevokeIsReportedAndLeftToTheBundle() throws IOException {
    Review review = withResources(", SELECT]", "]");

    assertThat(review.findings()).extracting(Finding::code).containsExactly("grant-revoked");
    assertThat(review.render().statements()).isEmpty();
  }

  @Test
  void aPipelineWithANewKeyIsANewPipeline() throws IOException {
    assertThat(withResources("    south:", "    west:").gaps())
        .anyMatch(gap -> gap.reason().startsWith("the pipeline south no longer declares it"));
  }

  @Test
  void aSnapshotKeepsWhoMakesEachObject() throws IOException {
    SchemaModel model = read(project());
    Path snapshot = Files.writeString(temporary.resolve("live.json"), Snapshots.toJson(model));

    assertThat(Schemas.compare(model, read(snapshot)).changes()).isEmpty();
    assertThat(object(read(snapshot), "loads").fact(Facts.MANAGED_BY)).contains("pipeline north");
  }

  @Test
  void theManifestNamesPipelinesToo() throws IOException {
    String manifest = "pipelines: [{path: east, catalog: sea, schema: east}, 'west/*.sql']";
    String sql = "CREATE OR REPLACE MATERIALIZED VIEW tides AS SELECT 1 AS a";
    Review review =
        against("driftgate.yml", manifest, "east/a.sql", sql, "west/a.sql", "USE sea.west; " + sql);

    assertThat(review.unapplied())
        .extracting(Unapplied::name)
        .containsExactly("sea.east.tides", "sea.west.tides");
    assertThat(review.render().statements()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      default: lake_dev | default: "${var.catalog}"  | refers to itself
      default: lake_dev | default: "a${var.catalog}" | refers to itself
      resources/*.yml   | "resources/[.yml"          | not a file pattern
      [resources/*.yml] | all.yml                    | must be a list
      'default: true, ' | ''                         | several targets
      """)
  void badSettingsAreAnErrorInTheirFile(String from, String to, String cause) {
    assertThatThrownBy(() -> read(project("databricks.yml", BUNDLE.replace(from, to))))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("databricks.yml", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      'landing: {' | 'papers: {' | INCOMPLETE
      'name: landing' | 'name: landing, comment: "in ${bundle.target}"' | PASS
      '  volumes:' | '  volumes:~    more: {catalog_name: "${var.catalog}", schema_name: core, name: more}' | PASS
      '  volumes:' | '  jobs: {j: {tasks: [{pipeline_task: {full_refresh: true}}]}}~  volumes:' | INCOMPLETE
      '  volumes:' | '  jobs: {j: {tasks: [{pipeline_task: {full_refresh: false}}]}}~  volumes:' | PASS
      '{catalog: lake}' | '{catalog: sea}' | INCOMPLETE
      '  prod:' | '  prod:~    workspace: {host: other.invalid}' | PASS
      '  prod:' | '  test: {variables: {catalog: sea}}~  prod:' | PASS
      'analysts' | 'finance' | PASS
      """)
  void settingsThatMayLoseDataInAnyTargetAreAGap(String from, String to, Verdict verdict)
      throws IOException {
    assertThat(BUNDLE + RESOURCES).containsOnlyOnce(from);
    String lines = to.replace('~', '\n');
    Path changed =
        project(
            "databricks.yml",
            BUNDLE.replace(from, lines),
            "resources/all.yml",
            RESOURCES.replace(from, lines));
    Revisions both = Revisions.read(Databricks.DIALECT, changed, project(), ReadOptions.NONE);
    assertThat(Schemas.compare(both.project(), both.base()).classify(Policy.strict()).verdict())
        .isEqualTo(verdict);
  }
}
