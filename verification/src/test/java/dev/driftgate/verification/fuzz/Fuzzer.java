package dev.driftgate.verification.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftgate.Dialect;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.snowflake.Snowflake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** Jazzer's entry point. {@code verification/fuzz.sh} runs it. */
public final class Fuzzer {
  /** Returns if the input gives a result or one of our own errors, and otherwise throws. */
  interface Target {
    void run(byte[] input) throws IOException;
  }

  private static Target target = input -> {};

  private Fuzzer() {}

  /** The arguments are a target's name and the folder that {@link Seeds} filled. */
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    target = named(arguments[0], Path.of(arguments[1]));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.run(input);
  }

  static Target named(String name, Path seeds) throws IOException {
    Dialect dialect = name.endsWith("snowflake") ? Snowflake.DIALECT : Databricks.DIALECT;
    return switch (name) {
      case "lexer" ->
          input -> {
            SqlTargets.lex(Snowflake.DIALECT, new String(input, UTF_8));
            SqlTargets.lex(Databricks.DIALECT, new String(input, UTF_8));
          };
      case "read-snowflake", "read-databricks" ->
          input -> SqlTargets.read(dialect, new String(input, UTF_8));
      case "replay-snowflake", "replay-databricks" ->
          input -> SqlTargets.replay(dialect, new String(input, UTF_8));
      case "snapshot" -> {
        JsonEdits edits = JsonEdits.of(seeds.resolve("snapshots"));
        yield input -> JsonTargets.snapshot(edits.apply(input));
      }
      case "plan" -> {
        JsonEdits edits = JsonEdits.of(seeds.resolve("plans"));
        yield input -> JsonTargets.plan(edits.apply(input), seeds);
      }
      default -> new ProjectTarget(Subject.valueOf(name.toUpperCase(Locale.ROOT)), seeds);
    };
  }
}
