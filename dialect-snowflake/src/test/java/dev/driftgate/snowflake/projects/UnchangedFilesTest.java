package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.ReadOptions;
import dev.driftgate.Revisions;
import dev.driftgate.Schemas;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.Snapshots;
import dev.driftgate.snowflake.Snowflake;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A file that is the same in a project and its base is read once, and means what it would alone.
 */
class UnchangedFilesTest {
  private static final String TABLE = "CREATE TABLE t (a INT); GRANT SELECT ON TABLE t TO ROLE r;";
  private static final String MANIFEST = "database: d\nschema: s\n";

  @TempDir Path root;

  private ProjectFolder side(String name) {
    return new ProjectFolder(root.resolve(name))
        .with("driftgate.yml", MANIFEST)
        .with("t.sql", TABLE);
  }

  /** Reads the two together, and checks that each is what it is alone. */
  private static Revisions together(ProjectFolder project, ProjectFolder base) {
    Revisions both =
        Revisions.read(Snowflake.DIALECT, project.path(), base.path(), ReadOptions.NONE);
    assertThat(Snapshots.toJson(both.project()))
        .isEqualTo(Snapshots.toJson(Schemas.read(Snowflake.DIALECT, project.path())));
    assertThat(Snapshots.toJson(both.base()))
        .isEqualTo(Snapshots.toJson(Schemas.read(Snowflake.DIALECT, base.path())));
    return both;
  }

  @Test
  void bothSidesHoldTheVerySameObjectEvenIfTheLineEndsDiffer() {
    Revisions both =
        together(
            side("pr").with("t.sql", TABLE + "\r\n"),
            side("base").with("t.sql", "\uFEFF" + TABLE + "\n"));

    assertThat(both.base().objects().get(0)).isSameAs(both.project().objects().get(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      CREATE TABLE t (a INT)         | schema: s                 | schema: other
      CREATE TABLE s.t (a {{ type }}) | variables: {type: INT}    | variables: {type: DATE}
      """)
  void theSameTextUnderOtherSettingsIsAChange(String sql, String ours, String theirs) {
    Revisions both =
        together(
            side("pr").with("t.sql", sql).with("driftgate.yml", "database: d\n" + ours),
            side("base").with("t.sql", sql).with("driftgate.yml", "database: d\n" + theirs));

    assertThat(Schemas.compare(both.project(), both.base()).changes()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t ADD COLUMN b INT",
        "ALTER TABLE t RENAME TO u",
        "REVOKE SELECT ON TABLE t FROM ROLE r"
      })
  void whatAnotherFileDoesToItStaysOnThatSide(String edit) {
    ProjectFolder edited = side("pr").with("u.sql", edit);

    assertThat(together(edited, side("base")).base().grants()).hasSize(1);
    assertThat(together(side("base"), edited).project().grants()).hasSize(1);
  }

  @Test
  void aSecretFromAVariableIsMaskedInTheBaseToo() {
    String manifest = MANIFEST + "variables: {password: swordfish}";
    String sql = "CREATE TABLE t (a INT COMMENT 'say {{ password }}')";

    Revisions both =
        together(
            side("pr").with("t.sql", sql).with("driftgate.yml", manifest),
            side("base").with("t.sql", sql).with("driftgate.yml", manifest));

    assertThat(Snapshots.toJson(both.base())).contains("${secret:").doesNotContain("swordfish");
  }

  @Test
  void anArgumentIsMaskedOnTheSideWhoseRoutineTakesASecret() {
    String call = "CREATE VIEW v AS SELECT f('hunter2') AS c";
    String routine = "CREATE FUNCTION f(%s VARCHAR) RETURNS INT AS '1'";

    Revisions both =
        together(
            side("pr").with("v.sql", call).with("f.sql", routine.formatted("label")),
            side("base").with("v.sql", call).with("f.sql", routine.formatted("password")));

    assertThat(Snapshots.toJson(both.project())).contains("hunter2");
    assertThat(Snapshots.toJson(both.base())).doesNotContain("hunter2");
  }

  @Test
  void aConflictThatOnlyTheBaseHasIsLocatedInTheBase() {
    ProjectFolder base = side("base").with("a.sql", "CREATE TABLE t (other DATE)");

    Revisions both =
        Revisions.read(Snowflake.DIALECT, side("pr").path(), base.path(), ReadOptions.NONE);

    assertThat(both.base().gaps())
        .singleElement()
        .satisfies(gap -> assertThat(gap.location().file()).startsWith(base.path().toString()));
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aBaseThatWaitsForAFailedProjectIsLetGo() throws InterruptedException {
    List<Thread> threads = new CopyOnWriteArrayList<>();
    Executor executor =
        work -> {
          Thread thread = new Thread(work);
          threads.add(thread);
          thread.start();
        };
    Path broken = side("pr").with("driftgate.yml", "unknown: key").path();

    assertThatThrownBy(
            () ->
                Revisions.read(
                    Snowflake.DIALECT, broken, side("base").path(), ReadOptions.NONE, executor))
        .isInstanceOf(SchemaException.class);
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(threads).isNotEmpty();
  }
}
