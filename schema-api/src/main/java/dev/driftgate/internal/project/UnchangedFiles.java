package dev.driftgate.internal.project;

import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter.Apart;
import dev.driftgate.sql.shared.interpreter.Interpreter.Input;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Lets the base of a project take over what the project has read from each file that is the same in
 * both. The base's model then holds the very same objects, which are located in the project's file.
 * The two may be read at once: the base waits for what it needs.
 */
final class UnchangedFiles {
  /** One version's part in the sharing. A name is a file's path below its project. */
  interface Side {
    /** A read that has no other version. */
    Side ALONE = new Side() {};

    /** What the progress of this read is called. */
    default String stage() {
      return "files read";
    }

    /** Whether this version takes objects from the other. */
    default boolean borrows() {
      return false;
    }

    /** Called once the files are listed, with the texts that are in memory. */
    default void listed(Function<String, Optional<String>> texts) {}

    /** The text that the other version has under this name, if it is in memory. */
    default Optional<String> text(String name) {
      return Optional.empty();
    }

    /** What the other version has read from the same inputs. */
    default Optional<Read> find(String name, List<Input> inputs) {
      return Optional.empty();
    }

    default void add(String name, Read read) {}

    /** Called once every file is read. */
    default void finished() {}
  }

  /** A file's SQL as it was rendered, and its result. {@code file} is as locations name it. */
  record Read(String file, List<Input> inputs, Apart result) {}

  private final CompletableFuture<Function<String, Optional<String>>> texts =
      new CompletableFuture<>();
  private final CompletableFuture<Map<String, Read>> reads = new CompletableFuture<>();

  /** The project's side. Call {@link Side#finished} also if its read fails. */
  Side project() {
    Map<String, Read> found = new HashMap<>();
    return new Side() {
      @Override
      public void listed(Function<String, Optional<String>> known) {
        texts.complete(known);
      }

      @Override
      public void add(String name, Read read) {
        if (!reads.isDone() && read.result().isReusable()) {
          found.putIfAbsent(name, read);
        }
      }

      @Override
      public void finished() {
        texts.complete(name -> Optional.empty());
        reads.complete(found);
      }
    };
  }

  /** The other side, whose progress is reported as this stage. */
  Side base(String stage) {
    return new Side() {
      @Override
      public String stage() {
        return stage;
      }

      @Override
      public boolean borrows() {
        return true;
      }

      @Override
      public Optional<String> text(String name) {
        return texts.join().apply(name);
      }

      @Override
      public Optional<Read> find(String name, List<Input> inputs) {
        return Optional.ofNullable(reads.join().get(name))
            .filter(read -> same(read.inputs(), inputs));
      }
    };
  }

  private static boolean same(List<Input> one, List<Input> other) {
    boolean same = one.size() == other.size();
    for (int i = 0; same && i < one.size(); i++) {
      Source ours = one.get(i).source();
      Source theirs = other.get(i).source();
      same =
          ours.text().equals(theirs.text())
              && ours.secrets().equals(theirs.secrets())
              && ours.manager().equals(theirs.manager())
              && ours.unreadCode().equals(theirs.unreadCode())
              && one.get(i).defaults().equals(other.get(i).defaults());
    }
    return same;
  }
}
