package dev.driftgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A command prints the same bytes on any number of threads. */
class ThreadCountTest {
  @TempDir static Path root;

  /** Files of every sort that is read in its own way. One in seven of a project's is edited. */
  private static void write(String side, boolean edited, boolean broken) throws IOException {
    Path folder = Files.createDirectories(root.resolve(side));
    Files.writeString(
        folder.resolve("driftgate.yml"),
        "dialect: snowflake\ndatabase: d\nschema: s\nvariables: {type: DATE}\n");
    for (int i = 0; i < 150; i++) {
      String column = edited && i % 7 == 0 ? "renamed" : "a";
      String more =
          switch (i % 10) {
            case 0 -> "create view v%d as select * from t%<d;".formatted(i);
            case 1 -> "ALTER TABLE t%d ADD COLUMN later INT;".formatted(i + 1);
            case 2 -> "GRANT SELECT ON ALL TABLES IN SCHEMA s TO ROLE r%d;".formatted(i % 3);
            case 3 -> "CREATE TABLE dated%d (day {{ type }});".formatted(i);
            case 4 -> "CALL warm%d(); INSERT INTO t0 (id) VALUES (1);".formatted(i);
            case 5 ->
                "CREATE STAGE stage%d URL = 's3://b' CREDENTIALS = (AWS_SECRET_KEY = 'x7Lm2Kq9Rt4w');"
                    .formatted(i);
            case 6 -> broken ? "CREATE TABLE (;" : "";
            case 7 -> broken ? "{{ undefined%d }}".formatted(i) : "";
            case 8 -> broken ? "CREATE TABLE t0 (other%d INT);".formatted(i) : "";
            default -> "";
          };
      Files.writeString(
          folder.resolve("t" + i + ".sql"),
          "create table t%d (id int,  %s int);\n%s".formatted(i, column, more));
    }
  }

  @BeforeAll
  static void writeProjects() throws IOException {
    write("project", true, false);
    write("base", false, false);
    write("broken", false, true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1 | compare @project @base
      1 | compare @project @base --format=json
      3 | compare @project @broken --allow=all --format=json
      2 | compare @broken @base
      0 | snapshot @project
      2 | snapshot @broken
      1 | lint @project
      1 | format @project --check
      """)
  void oneThreadAndManyAgree(int code, String command) {
    Cli alone = run(command + " --threads=1").ended(code);

    assertThat(alone.out() + alone.err()).hasSizeGreaterThan(1000);
    assertThat(run(command + " --threads=4")).isEqualTo(alone);
  }

  @Test
  void oneThreadAndManyWriteTheSameFiles() throws IOException {
    write("alone", false, false);
    write("together", false, false);

    Cli alone = run("format @alone --threads=1").ended(0);
    Cli together = run("format @together --threads=4").ended(0);

    assertThat(alone.err()).contains("Formatted: 150 files").isEqualTo(together.err());
    assertThat(together.out().replace("together", "alone")).isEqualTo(alone.out());
    for (int i = 0; i < 150; i++) {
      assertThat(root.resolve("together/t" + i + ".sql"))
          .hasSameBinaryContentAs(root.resolve("alone/t" + i + ".sql"))
          .content(UTF_8)
          .startsWith("CREATE TABLE t" + i + " (\n");
    }
  }

  @Test
  void noThreadsIsAnError() {
    assertThat(run("snapshot @project --threads=0").ended(2).err())
        .contains("--threads must be 1 to 256");
  }

  private static Cli run(String command) {
    return Cli.run(
        Splitter.on(' ')
            .splitToStream(command)
            .map(word -> word.startsWith("@") ? root.resolve(word.substring(1)).toString() : word)
            .toArray());
  }
}
