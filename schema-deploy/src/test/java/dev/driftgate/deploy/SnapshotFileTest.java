package dev.driftgate.deploy;

import static dev.driftgate.deploy.Release.assertAt;
import static dev.driftgate.deploy.Release.deploy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftgate.Dialect;
import dev.driftgate.Project;
import dev.driftgate.ReadOptions;
import dev.driftgate.Revisions;
import dev.driftgate.Schemas;
import dev.driftgate.model.Snapshots;
import dev.driftgate.snowflake.Snowflake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How often a snapshot's file is read and written, and what is kept beside it. */
class SnapshotFileTest {
  private static final Dialect DIALECT = Snowflake.DIALECT;
  private static final Release RELEASE =
      Release.snowflake(
          """
          CREATE TABLE d.s.a (id INT[|, x INT]);
          CREATE TABLE d.s.b (id INT[, y INT|]);
          [CREATE TABLE d.s.old (id INT);|CREATE TABLE d.s.fresh (id INT);]
          """);

  @TempDir Path folder;
  private final CountingDisk disk = new CountingDisk();
  private Path live;
  private Target target;
  private SavedPlan plan;

  @BeforeEach
  void makeAPlan() throws IOException, SQLException {
    live = disk.path(RELEASE.snapshot(folder));
    target = Target.snapshot(DIALECT, live);
    plan = RELEASE.plan(target);
  }

  private List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  private void stopAfterStep(int step) {
    AtomicBoolean stop = new AtomicBoolean();
    DeployOptions options =
        Release.at(step, true, () -> stop.set(true)).withCancellation(stop::get);
    assertThat(Release.failure(() -> deploy(target, plan, options)).finished()).isEqualTo(step);
  }

  @Test
  void eachWayToReadASnapshotOpensItOnce() throws IOException {
    Path sql = Files.writeString(folder.resolve("project.sql"), RELEASE.projectSql());
    Path unnamed = disk.path(Files.copy(folder.resolve("live.json"), folder.resolve("export")));
    for (Path file : List.of(live, unnamed)) {
      for (Runnable call :
          List.<Runnable>of(
              () -> Schemas.dialectOf(file),
              () -> Schemas.read(DIALECT, file),
              () -> Revisions.read(DIALECT, sql, file, ReadOptions.NONE),
              () -> Project.at(sql).dialect(DIALECT).open().review(file),
              () -> Project.at(file).dialect(DIALECT).open().model())) {
        disk.reads.clear();
        call.run();
        assertThat(disk.reads).containsExactly(file.getFileName().toString());
      }
    }
  }

  @Test
  void theDialectIsLearntFromTheFirstKeysAlone() throws IOException {
    Files.writeString(
        live, "{\"formatVersion\": 2, \"dialect\": \"snowflake\", " + " ".repeat(100_000));
    Files.write(live, new byte[] {(byte) 0xFF}, StandardOpenOption.APPEND);

    assertThat(Schemas.dialectOf(live).map(Dialect::name)).contains("snowflake");
    assertThatThrownBy(() -> Schemas.read(DIALECT, live)).hasMessageContaining("not UTF-8");
  }

  @Test
  void aDeployReadsAndReplacesItsSnapshotOnce() throws IOException {
    assertThat(deploy(target, plan).finished()).isGreaterThan(3);

    assertThat(disk.reads.count("live.json")).isOne();
    assertThat(disk.replacements.count("live.json")).isOne();
    assertThat(files()).doesNotContain("live.json.pending", "live.json.pending-base");
    assertAt(RELEASE.project(), Schemas.read(DIALECT, live));
  }

  @Test
  void aRollbackReadsItsSnapshotOnce() {
    deploy(target, plan);
    disk.reads.clear();

    Release.rollBack(target, plan);

    assertThat(disk.reads.count("live.json")).isOne();
    assertAt(RELEASE.live(), Schemas.read(DIALECT, live));
  }

  @Test
  void aBaselineOfSeveralLinesIsWrittenOnce() throws IOException, SQLException {
    byte[] noise = new byte[150_000];
    new Random(1).nextBytes(noise);
    String comment = HexFormat.ofDelimiter(" ").formatHex(noise);
    Release large =
        Release.snowflake("CREATE TABLE d.s.a (id INT[|, x INT]) COMMENT = '" + comment + "'");
    large.snapshot(folder);

    deploy(target, large.plan(target));

    assertThat(Files.readAllLines(folder.resolve("live.json.baseline"))).hasSizeGreaterThan(2);
    assertThat(disk.replacements.count("live.json.baseline")).isOne();
    assertAt(
        large.project(),
        Schemas.read(DIALECT, live).deployed().orElseThrow().projects().get(0).printed());
  }

  @Test
  void aStoppedDeployKeepsTheEarlierSnapshotUntilItIsResumed() throws IOException {
    String original = Files.readString(live);
    deploy(target, plan);
    String uninterrupted = Files.readString(live);
    for (String name : files()) {
      Files.delete(folder.resolve(name));
    }
    Files.writeString(live, original);

    stopAfterStep(1);
    stopAfterStep(2);
    assertThat(folder.resolve("live.json.pending-base")).hasContent(original);
    assertThat(Files.readString(live)).isNotIn(original, uninterrupted);

    deploy(target, plan);
    assertThat(Files.readString(live)).isEqualTo(uninterrupted);
    assertThat(files()).doesNotContain("live.json.pending", "live.json.pending-base");
  }

  @Test
  void aDeployResumesFromTheSnapshotIfTheEarlierOneIsDamaged() throws IOException {
    stopAfterStep(1);
    Files.writeString(folder.resolve("live.json.pending-base"), "{");

    assertThat(deploy(target, plan).status()).isEqualTo(Receipt.Status.APPLIED);
    assertAt(RELEASE.project(), Schemas.read(DIALECT, live));
  }

  @Test
  void aSnapshotThatChangesBeforeTheLockIsTakenIsReadAgain() {
    String hotfixed =
        Snapshots.toJson(Schemas.parse(DIALECT, RELEASE.liveSql() + "ALTER TABLE d.s.a ADD z INT"));
    disk.beforeLock = () -> Files.writeString(live, hotfixed);

    Release.assertRefused(DeployRefusedException.Reason.STALE, () -> deploy(target, plan));
  }
}
