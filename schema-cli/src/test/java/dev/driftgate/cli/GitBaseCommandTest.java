package dev.driftgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitBaseCommandTest {
  private static final String TABLE = "CREATE TABLE d.s.t (id INT);\n";

  private final Path project;

  GitBaseCommandTest(@TempDir Path project) throws Exception {
    this.project = project;
    Files.writeString(project.resolve("t.sql"), TABLE + "GRANT SELECT ON TABLE d.s.t TO ROLE r;");
    String commit =
        "git init -q -b main && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm t";
    ProcessBuilder git = new ProcessBuilder("bash", "-c", commit).directory(project.toFile());
    git.environment().keySet().retainAll(List.of("PATH"));
    assertThat(git.start().waitFor()).isZero();
    Files.writeString(project.resolve("driftgate.yml"), "dialect: snowflake");
  }

  @Test
  void aDeletedGrantIsRevoked() throws Exception {
    Files.writeString(project.resolve("t.sql"), TABLE);

    assertThat(Cli.run("compare", project, "git:main").ended(0).out())
        .contains("grant-revoked", "git:main/t.sql:2:1");
    assertThat(Cli.run("compare", project, "git:main", "--rollback", "--format=sql").ended(0).out())
        .startsWith("GRANT SELECT");
  }

  @Test
  void everyFormatShowsAChangeToWhatOnlyTheBaseHas() throws Exception {
    Files.writeString(project.resolve("t.sql"), "CREATE TABLE d.s.other (id INT);");

    for (String format : List.of("text", "json", "markdown", "sarif", "html")) {
      assertThat(Cli.run("compare", project, "git:main", "--format", format).ended(1).out())
          .contains("table-dropped");
    }
  }

  @Test
  void noticesGoToStandardError() throws Exception {
    Path added = Files.writeString(project.resolve("new.sql"), TABLE);

    assertThat(Cli.run("compare", added, "git:main", "--dialect=snowflake").ended(0).err())
        .contains("did not exist at the base");
  }

  @Test
  void fixAndLintUseTheProjectsBase() {
    assertThat(Cli.run("fix", project, "git:main").ended(0).err()).startsWith("No patch");
    assertThat(Cli.run("lint", project, "--against", "git:none").ended(2).err())
        .startsWith("git:none: this clone has no branch");
  }

  @Test
  void nothingIsPlannedOrDeployedThere() {
    Path plan = project.resolve("plan.json");

    assertThat(
            List.of(
                Cli.run("plan", project, "git:main", "--out", plan),
                Cli.run("deploy", plan, "git:main", "--approve", "x"),
                Cli.run("audit", "git:main"),
                Cli.run("compare", "git:main", project)))
        .allSatisfy(
            refused -> assertThat(refused.ended(2).err()).contains("the project's past files"));
  }

  @Test
  void aBaseNeedsARevisionAndAProjectOfFiles() {
    assertThat(Cli.run("compare", project, "git:").ended(2).err()).contains("as in git:main");
    assertThat(Cli.run("compare", "live:" + project, "git:main").ended(2).err())
        .contains("a folder or a file");
  }
}
