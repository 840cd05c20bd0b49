package dev.driftgate.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.cli.Cli;
import dev.driftgate.deploy.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code plan --script}, and what follows it, on a snapshot. */
class ScriptCommandsTest {

  private static final String TABLE = "CREATE TABLE d.s.t (id INT);";

  @TempDir private Path folder;
  private Path project;
  private Path live;
  private Path script;
  private Path plan;

  @BeforeEach
  void writeTheFiles() throws IOException {
    project = Files.createDirectory(folder.resolve("project"));
    Files.writeString(project.resolve("t.sql"), TABLE);
    live = Release.snowflake(TABLE).snapshot(folder);
    script =
        Files.writeString(
            folder.resolve("script.sql"), "ALTER TABLE {{ db }}.s.t ADD COLUMN a INT;");
    plan = folder.resolve("plan.json");
  }

  private Cli plan(Object... more) {
    return Cli.run(
        Stream.concat(Stream.of("plan", "--script", script, live, "--out", plan), Stream.of(more))
            .toArray());
  }

  private Cli run(String command, Object... more) throws IOException {
    return Cli.run(
        Stream.concat(
                Stream.of(command, plan, live, "--approve", Cli.digestOf(plan)), Stream.of(more))
            .toArray());
  }

  private void manifest(String text) throws IOException {
    Files.writeString(project.resolve("driftgate.yml"), text);
  }

  @Test
  void aScriptIsDeployedAndUndoneByAFurtherApproval() throws IOException {
    plan("--var", "db=d").ended(0);
    run("deploy").ended(0);
    assertThat(Files.readString(live)).contains("\"A\"");

    assertThat(run("rollback", "--allow", "drop-column").ended(1).err())
        .contains("--rollback-allow drop-column");
    run("rollback", "--rollback-allow", "drop-colum").ended(2);
    run("rollback", "--rollback-allow", "drop-column").ended(0);
    assertThat(Cli.run("compare", project, live).ended(0).out()).contains("no changes");
  }

  @Test
  void whatCheckDoesNotPassIsNotSaved() throws IOException {
    manifest("gates: [drop-table]");
    Files.writeString(script, "DROP TABLE d.s.t");
    plan("--project", project).ended(1);
    Files.writeString(script, "CALL d.s.tidy()");
    plan("--allow", "all").ended(3);
    assertThat(plan).doesNotExist();
  }

  @Test
  void badInputExitsWithTwo() throws IOException {
    plan().ended(2);
    plan("--var", "db=d", "--probe").ended(2);
    plan("--var", "db=d", project).ended(2);
    Cli.run("plan", live, "--out", plan).ended(2);
    Cli.run("plan", "--script", script, live, "--var", "db=d", "--out", script).ended(2);
    manifest("stand_ins: {db: d}");
    assertThat(plan("--project", project).ended(2).err()).contains("only a stand-in");
    assertThat(plan).doesNotExist();

    plan("--project", project, "--var", "db=d").ended(0);
    run("deploy", "--ran", "1", "--not-run", "1").ended(2);
  }

  @Test
  void aScriptIsNoWayAroundTheProjectsRequirements() throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    Path key =
        Files.writeString(
            folder.resolve("ana.pem"),
            "-----BEGIN PRIVATE KEY-----\n"
                + Base64.getEncoder().encodeToString(keys.getPrivate().getEncoded())
                + "\n-----END PRIVATE KEY-----\n");
    manifest(
        "variables: {db: d}\nrequire_rehearsal: true\napprovers: {ana: %s}"
            .formatted(Base64.getEncoder().encodeToString(keys.getPublic().getEncoded())));

    // The later plans name no project, so only the target's records hold its requirements.
    for (String column : List.of("a", "b", "c")) {
      Files.writeString(script, "ALTER TABLE {{ db }}.s.t ADD COLUMN %s INT".formatted(column));
      (column.equals("a") ? plan("--project", project) : plan("--var", "db=d")).ended(0);
      assertThat(run("deploy").ended(1).err()).contains("signed by ana");
      Path approval =
          Files.writeString(
              folder.resolve("approval.json"),
              Cli.run("approve", plan, "--by", "ana", "--reason", "fine", "--key", key).out());
      assertThat(Cli.run("deploy", plan, live, "--approval", approval).ended(1).err())
          .contains("rehearse");
      Cli.run("rehearse", plan, live).ended(0);
      Cli.run("deploy", plan, live, "--approval", approval).ended(0);
    }

    assertThat(run("rollback", "--rollback-allow", "drop-column").ended(1).err())
        .contains("signed by ana");
    Path further =
        Files.writeString(
            folder.resolve("further.json"),
            Cli.run(
                    "approve",
                    plan,
                    "--by",
                    "ana",
                    "--reason",
                    "unused",
                    "--key",
                    key,
                    "--rollback-allow",
                    "drop-column")
                .out());
    Cli.run("rollback", plan, live, "--approval", further).ended(0);
  }

  @Test
  void theBaselineStaysTheProjectsSoWhatAScriptChangedIsDrift() throws IOException {
    Files.writeString(project.resolve("t.sql"), "CREATE TABLE d.s.t (id INT) COMMENT = 'ours';");
    Cli.run("plan", project, live, "--out", plan).ended(0);
    run("deploy").ended(0);
    Files.writeString(script, "COMMENT ON TABLE d.s.t IS 'by hand'");
    plan().ended(0);
    run("deploy").ended(0);

    assertThat(Cli.run("compare", project, live).ended(1).out()).contains("overwrite-drift");
    run("rollback").ended(0);
    assertThat(Cli.run("compare", project, live).ended(0).out()).contains("no changes");
  }
}
