package dev.driftgate.model.shared;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One of the migrations that a model was read from, so that a comparison can tell whether it has
 * run and what running it would lose.
 *
 * @param id its name, which is unique in its project
 * @param digest a hash of its text, which shows edits
 * @param own an object or column that it introduces, and that still exists after the last migration
 * @param later the same for the next migration that has any
 * @param text empty unless the model was read from the files themselves. No snapshot holds it.
 */
public record MigrationFile(
    String id,
    Type type,
    String digest,
    Optional<Addition> own,
    Optional<Addition> later,
    Optional<Text> text) {

  /** When a migration runs. */
  public enum Type {
    /** Only on a warehouse where no migration has run. */
    BASELINE,
    /** Once, in its order. */
    VERSIONED,
    /** After each edit. */
    REPEATABLE
  }

  /** An object, or a column of one. */
  public record Addition(ObjectKey object, Optional<String> column) {}

  /** SQL that may hold secrets, and is therefore never shown. */
  public interface Text {
    String sql();

    Location locate(int offset);

    /** The secrets that variables put in the text, each with its variable's name. */
    Map<String, String> secrets();

    /** The containers that its session starts in. */
    List<ObjectKey> defaults();

    /** What tells this migration from others, and from another version of itself. */
    Identity identity();
  }

  /**
   * A migration as its tool knows it.
   *
   * @param sequence numbers the sequences of one project
   * @param path its file's path in the project
   * @param written a digest of its text before variables are filled in. It is never stored.
   * @param mayComeLate whether its tool runs it even if a later migration has already run
   */
  public record Identity(
      int sequence,
      String name,
      String path,
      String written,
      boolean mayComeLate,
      RunConditions conditions) {}

  /**
   * The conditions under which a migration runs, beside its type. They are compared, and never
   * evaluated.
   *
   * @param always whether it runs on every deploy, even unchanged
   * @param alternatives it runs where all the conditions of one of these hold
   */
  public record RunConditions(boolean always, Set<Set<String>> alternatives) {
    public static final RunConditions NONE = new RunConditions(false, Set.of(Set.of()));

    public RunConditions {
      alternatives = ImmutableSet.copyOf(alternatives);
    }

    /** Whether it may now run at a time or in a place that {@code before} ruled out. */
    public boolean widens(RunConditions before) {
      return (always && !before.always)
          || alternatives.stream()
              .anyMatch(now -> before.alternatives.stream().noneMatch(now::containsAll));
    }
  }

  /** The same migration with its objects under other keys, and so without its text. */
  public MigrationFile renamed(UnaryOperator<ObjectKey> rename) {
    UnaryOperator<Addition> moved =
        addition -> new Addition(rename.apply(addition.object()), addition.column());
    return new MigrationFile(id, type, digest, own.map(moved), later.map(moved), Optional.empty());
  }
}
