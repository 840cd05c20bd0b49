package dev.driftgate.sql.read;

import com.google.common.collect.ImmutableList;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Unreadable;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The statements that may delete something which no model holds. In a replay, each is a gap. */
final class Unfollowed {
  private static final ImmutableList<String> WRITES =
      ImmutableList.of(
          "INSERT OVERWRITE",
          "OVERWRITE INTO",
          "DELETE FROM",
          "MERGE INTO",
          "UPDATE",
          "REPLACE WHERE",
          "REPLACE USING",
          "REPLACE ON");

  private Unfollowed() {}

  static void reject(Cursor statement) {
    String words = ScriptInterpreter.words(statement);
    Predicate<String> says = phrase -> words.contains(" " + phrase + " ");
    boolean deletes =
        switch (statement.token(0).keyword()) {
          case "REMOVE", "RM" -> true;
          case "PUT" -> says.test("OVERWRITE") && !says.test("OVERWRITE = FALSE");
          case "VACUUM" -> says.test("RETAIN") && !says.test("DRY RUN");
          case "WITH", "FROM", "LOAD" -> WRITES.stream().anyMatch(says);
          case "INSERT" ->
              Stream.of("ALL", "FIRST", "DIRECTORY", "LOCAL")
                  .anyMatch(word -> says.test("INSERT OVERWRITE " + word));
          case "DELETE", "UPDATE", "TRUNCATE" ->
              says.test("TABLE (") && !says.test("USING") && !says.test("SELECT");
          default -> false;
        };
    if (deletes) {
      throw new Unreadable(
          "it deletes rows, files or history in a way that is not followed; check it yourself, and accept this gap");
    }
    if (says.test("- > >")) {
      throw new Unreadable(
          "statements that are chained with ->> are not followed; write them one by one");
    }
  }
}
