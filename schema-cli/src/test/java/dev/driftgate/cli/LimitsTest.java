package dev.driftgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.safety.Policy;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.shared.Comparisons;
import dev.driftgate.testkit.shared.TestFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Input past each limit of docs/reference/limits.md, given to the command line in one heap of 256
 * MB.
 */
class LimitsTest {
  private static final long MB = 1 << 20;
  private static final String TABLE = "CREATE TABLE t (a INT);";

  private record Case(String command, String error) {}

  @TempDir Path folder;
  private final List<Case> cases = new ArrayList<>();

  @TestFactory
  Stream<DynamicTest> eachIsRefusedWithItsFileCauseAndRemedy() throws Exception {
    write("small.sql", TABLE);
    files();
    folders();
    nesting();
    yaml();
    templates();
    sparse("fits.sql", 400 * MB);
    read(
        "fits.sql", "Driftgate ran out of memory; give it a larger heap, as with JAVA_OPTS=-Xmx2g");

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), Commands.class.getName()));
    cases.forEach(each -> command.add(each.command));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    List<String> lines =
        new String(process.getInputStream().readAllBytes(), UTF_8).lines().toList();

    assertThat(process.waitFor()).as("%s", lines).isZero();
    List<String> answers = lines.subList(lines.size() - cases.size(), lines.size());
    return IntStream.range(0, cases.size())
        .mapToObj(
            i ->
                dynamicTest(
                    cases.get(i).command,
                    () ->
                        assertThat(answers.get(i))
                            .matches(
                                "2 \\Q" + cases.get(i).error.replace("…", "\\E.*\\Q") + "\\E.*")
                            .contains("; ")));
  }

  /** The records of a deploy hold a whole snapshot as one string, and are read the same way. */
  @Test
  void aPlanHasNoLimitOnOneString() {
    String target = "file:" + "x".repeat(21_000_000);
    Path file = folder.resolve("plan.json");
    SavedPlan.of(Comparisons.review(Snowflake.DIALECT, TABLE, TABLE, Policy.strict()), target)
        .build()
        .write(file);

    assertThat(SavedPlan.read(file).target()).hasSize(target.length());
  }

  @Test
  void aLoadOfRowsMayHaveMoreTokensThanADefinition() throws IOException {
    Path load =
        write("load.sql", TABLE + "INSERT INTO t VALUES " + "(1), ".repeat(260_000) + "(1)");
    Cli.run("snapshot", load, "--dialect", "snowflake").ended(0);
  }

  private void files() throws IOException {
    Path live =
        write(
            "live.json",
            Cli.run("snapshot", folder.resolve("small.sql"), "--dialect", "snowflake").out());
    Cli.run("plan", folder.resolve("small.sql"), live, "--out", folder.resolve("plan.json"))
        .ended(0);
    sparse("big.sql", 512 * MB + 1);
    read("big.sql", "big.sql: the file is larger than 512 MB; split it");
    expect("check big.sql --against small.sql --dialect snowflake", "big.sql: …512 MB; split it");
    sparse("big.json", 1024 * MB + 1);
    read("big.json", "big.json: the file is larger than 1000 MB; take snapshots");
    sparse("bigger.json", 2000L * MB + 1);
    expect("deploy bigger.json small.sql --approve 00", "bigger.json: …2000 MB; plan fewer");
    read("small.sql --dbt-manifest big.json", "big.json: …1024 MB; compile");
    read("small.sql --consumers big.json", "big.json: …8 MB; list only");
    expect("contract big.json big.json", "big.json: …32 MB; split it");
    expect("upstream big.json big.json", "big.json: …512 MB; expire");
    expect("approve plan.json --by a --reason b --key big.json", "big.json: …1 MB; check the path");
    sparse("manifest/driftgate.yml", MB + 1);
    read("manifest", "manifest/driftgate.yml: …1 MB; shorten it");

    ByteArrayOutputStream megabyte = new ByteArrayOutputStream();
    try (OutputStream zipped = new GZIPOutputStream(megabyte)) {
      zipped.write(new byte[(int) MB]);
    }
    try (OutputStream file = Files.newOutputStream(folder.resolve("big.gz"))) {
      for (int i = 0; i <= 512; i++) {
        megabyte.writeTo(file);
      }
    }
    expect("upstream big.gz big.gz", "big.gz: unzipped, it is larger than 512 MB");
  }

  private void folders() throws IOException {
    for (int i = 0; i < 11; i++) {
      sparse("together/" + i + ".sql", 100 * MB);
    }
    read("together", "together: the SQL files here are larger than 1024 MB together");
    write("deep/" + "d/".repeat(101) + "t.sql", TABLE);
    read("deep", "deep/d/…: folders nest more than 100 deep");
    for (int i = 0; i < 1000; i++) {
      write("linked/" + i + ".sql", "");
    }
    Path links = Files.createDirectory(folder.resolve("links"));
    for (int i = 0; i < 500; i++) {
      Files.createSymbolicLink(links.resolve("l" + i), folder.resolve("linked"));
    }
    read("links", "links: there are more than 500000 files and folders here");
  }

  private void nesting() throws IOException {
    write("brackets.sql", "CREATE VIEW v AS SELECT\n" + "(".repeat(5_000_000));
    read("brackets.sql", "brackets.sql:2:10001: brackets nest more than 10000 deep");
    write("tokens.sql", TABLE + "\nCREATE VIEW v AS SELECT " + "1 + ".repeat(5_000_000) + "1");
    read("tokens.sql", "tokens.sql:2:1: this statement has more than 1,000,000 tokens; split it");
    write("type.sql", "CREATE TABLE t (a " + nested("ARRAY(", "INT", ")", 101) + ")");
    read("type.sql", "type.sql:1:…: this type nests more than 100 levels deep");
    write("name.sql", "CREATE TABLE " + "t".repeat(256) + " (a INT)");
    read("name.sql", "name.sql:1:…255");
    write(
        "deep.json",
        "{\"formatVersion\": 1, \"dialect\": \"snowflake\", \"objects\": %s}"
            .formatted(nested("[", "", "]", 100_000)));
    read("deep.json", "deep.json: …nests too deeply");
    expect("deploy deep.json small.sql --approve 00", "deep.json: …nests more than 300 deep");
    read("small.sql --dbt-manifest deep.json", "deep.json: it nests more than 1000 deep");
    expect("contract deep.json deep.json", "deep.json: it nests more than 300 deep");
    write(
        "references.json",
        IntStream.range(0, 300)
            .mapToObj(i -> "\"d%d\": {\"items\": {\"$ref\": \"#/$defs/d%d\"}},".formatted(i, i + 1))
            .reduce("{\"$ref\": \"#/$defs/d0\", \"$defs\": {", String::concat)
            .concat("\"d300\": {\"type\": \"string\"}}}"));
    write(
        "other.json",
        Files.readString(folder.resolve("references.json")).replace("string", "null"));
    expect("contract references.json other.json", "…json…nests more than 200 levels deep");
    write(
        "fields.json",
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    "\"d%d\": {\"type\": \"object\", \"properties\": {\"a\": %s, \"b\": %2$s}},"
                        .formatted(i, "{\"$ref\": \"#/$defs/d" + (i + 1) + "\"}"))
            .reduce("{\"$ref\": \"#/$defs/d0\", \"$defs\": {", String::concat)
            .concat("\"d20\": {\"type\": \"string\"}}}"));
    expect("upstream fields.json fields.json", "fields.json:…too many combinations");
  }

  private void yaml() throws IOException {
    write("nested/driftgate.yml", "variables: " + nested("{a: ", "1", "}", 51));
    read("nested", "nested/driftgate.yml: the file nests more than 50 deep");
    StringBuilder aliases = new StringBuilder("variables:\n  a0: &a0 [1, 1]\n");
    for (int i = 1; i < 40; i++) {
      aliases.append("  a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1));
    }
    write("aliases/driftgate.yml", aliases.toString());
    read("aliases", "aliases/driftgate.yml:…more than a million values");
    write(
        "aliases.yml",
        "consumers: [&c {name: c, reads: [&r {object: t, columns: [%sa]}%s]}%s]"
            .formatted("a, ".repeat(999), ", *r".repeat(999), ", *c".repeat(999)));
    read("small.sql --consumers aliases.yml", "aliases.yml:…more than a million values");
  }

  private void templates() throws IOException {
    String loop = "{% for i in range(100000) %}";
    String steps = (loop + "{% break %}{% endfor %}").repeat(9);
    template("output", loop + "x".repeat(200) + "{% endfor %}", "16 million characters");
    template("doubled", "{% macro m(s) %}{{ m(s ~ s) }}{% endmacro %}{{ m('x') }}", "16 million");
    template("indented", "{{ 'a\\nb' | indent(2000000000) }}", "16 million characters");
    template("padded", "{{ '%2000000000s' | format('a') }}", "16 million characters");
    template("steps", steps + steps, "more than a million steps");
    template("range", "{{ range(100001) }}", "more than 100000 entries");
    template(
        "extended",
        "{% set l = 'a,b'.split(',') %}" + "{% do l.extend(l) %}".repeat(40),
        "more than 100000 entries");
    template(
        "added",
        "{% set l = [1] %}" + "{% set l = l + l %}".repeat(40),
        "more than 100000 entries");
    template("macros", "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "nest more than 64 deep");
    template("blocks", nested("{% if 1 %}", "", "{% endif %}", 101), "nest more than 100 deep");
    template("expression", "{{ " + nested("(", "1", ")", 101) + " }}", "nests more than 100 deep");
    for (int i = 0; i < 70; i++) {
      write("includes/" + i + ".j2", "{% include '" + (i + 1) + ".j2' %}");
    }
    write("includes/t.sql", "{% include '0.j2' %}");
    read("includes", "includes/…j2:1:1: macro calls and includes nest more than 64 deep");
    write("included/idle.j2", "{% if false %}" + "x".repeat(1 << 20) + "{% endif %}");
    write(
        "included/t.sql",
        "{% for i in range(999) %}{% include 'idle.j2' %}{% endfor %}" + steps + steps);
    read("included", "included/t.sql:…more than a million steps");

    String tables = "CREATE TABLE t{{ i }} (" + "a INT, ".repeat(1400) + "b INT);";
    for (int i = 0; i < 20; i++) {
      write("outputs/" + i + ".sql", "{% for i in range(500) %}" + tables + "{% endfor %}");
      write("loops/" + i + ".sql", steps);
    }
    read("outputs", "outputs/…sql:1:1: …more than 50 million characters together");
    read("loops", "loops/…sql:1:1: …more than 5 million steps together");
  }

  private void template(String name, String text, String cause) throws IOException {
    write(name + ".sql", text);
    read(name + ".sql", name + ".sql:1:…" + cause);
  }

  private void read(String source, String error) {
    expect("snapshot " + source + " --dialect snowflake", error);
  }

  /** The error starts so, with … for any text. */
  private void expect(String command, String error) {
    cases.add(new Case(command, error));
  }

  private static String nested(String open, String middle, String close, int depth) {
    return open.repeat(depth) + middle + close.repeat(depth);
  }

  private Path write(String name, String text) throws IOException {
    return TestFiles.write(folder, name, text);
  }

  private void sparse(String name, long size) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(write(name, "").toFile(), "rw")) {
      file.setLength(size);
    }
  }

  /** Runs each argument as a command, and prints a line with its exit code and its errors. */
  static final class Commands {
    private Commands() {}

    public static void main(String[] commands) {
      for (String command : commands) {
        StringWriter err = new StringWriter();
        int code =
            Main.run(
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(err),
                false,
                Splitter.on(' ').splitToList(command).toArray(String[]::new));
        System.out.println(code + " " + String.join(" ", err.toString().lines().toList()));
      }
    }
  }
}
