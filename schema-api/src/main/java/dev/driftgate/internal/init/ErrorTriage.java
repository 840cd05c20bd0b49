package dev.driftgate.internal.init;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Multiset;
import dev.driftgate.internal.project.Reading;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.MigrationOrder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Chooses the settings that get around a reading's errors. A file that defines nothing is ignored,
 * and so is a copy of another. Any other stays in the review, with its errors as gaps.
 */
final class ErrorTriage {
  private static final Pattern BETWEEN = Pattern.compile("(?s)^(.*?) at (.+?):\\d+:\\d+");
  private static final Pattern DROPS_CONTAINER =
      Pattern.compile("(?i)\\bDROP\\s++(?:DATABASE|CATALOG|SCHEMA)\\b");
  private static final String REDEFINED = " is already defined differently";

  /** An error in {@code file} that is caused by what {@code other} holds. */
  private record Conflict(String file, String other, String what) {
    boolean isTeardown() {
      return what.startsWith("this drops ");
    }
  }

  private final TrialReader reader;
  private final DraftSettings draft;
  private final List<Problem> problems;
  private final Multiset<String> declaring;
  private final Set<String> migrations;

  /** The messages that a second definition of an object in no schema would have. */
  private final Set<String> unqualified;

  ErrorTriage(TrialReader reader, DraftSettings draft, Reading reading) {
    this.reader = reader;
    this.draft = draft;
    problems = reading.problems();
    declaring = reader.declaring(reading);
    migrations = reader.migrations(reading);
    unqualified =
        reading.model().objects().stream()
            .filter(each -> each.key().namespace().depth() == 3 && each.name().parts().size() == 1)
            .map(each -> each.name() + REDEFINED)
            .collect(toImmutableSet());
  }

  /**
   * Takes the first step that changes the draft, since it may end the other errors too.
   *
   * @throws SchemaException if none does
   */
  void settleSome() {
    List<Conflict> conflicts = problems.stream().flatMap(each -> conflict(each).stream()).toList();
    int before = draft.progress();
    for (Runnable step :
        List.<Runnable>of(
            () -> conflicts.forEach(this::ignoreTeardown),
            () -> conflicts.forEach(this::order),
            () -> conflicts.forEach(this::separate),
            () -> conflicts.forEach(this::ignoreCopy),
            () -> problems.forEach(this::setAside))) {
      step.run();
      if (draft.progress() > before) {
        return;
      }
    }
    throw new SchemaException(problems);
  }

  private Optional<Conflict> conflict(Problem problem) {
    return BETWEEN
        .matcher(problem.cause())
        .results()
        .findFirst()
        .filter(any -> problem.code() == Problem.Code.DUPLICATE_OBJECT)
        .map(
            found ->
                new Conflict(
                    reader.pathOf(problem.location()),
                    reader.pathOf(Location.of(found.group(2))),
                    found.group(1)))
        .filter(conflict -> !conflict.file().equals(conflict.other()));
  }

  private void ignoreTeardown(Conflict conflict) {
    if (conflict.isTeardown()
        && !declaring.contains(conflict.file())
        && !migrations.contains(conflict.file())
        && !isNumberedStep(conflict)) {
      draft.ignore(conflict.file(), "a teardown: it drops what " + conflict.other() + " declares");
    }
  }

  private void ignoreCopy(Conflict conflict) {
    String file = conflict.file();
    String other = conflict.other();
    if (draft.ignored.containsKey(file) || draft.ignored.containsKey(other)) {
      return;
    }
    if (NotSchema.looksLikeCopy(file) != NotSchema.looksLikeCopy(other)
        && conflict.what().endsWith(REDEFINED)) {
      boolean isCopy = NotSchema.looksLikeCopy(file);
      if (!migrations.contains(isCopy ? file : other)) {
        draft.ignore(
            isCopy ? file : other,
            "another version of "
                + conflict.what().replace(REDEFINED, "")
                + ", which "
                + (isCopy ? other : file)
                + " defines");
      }
    }
  }

  /** Whether a file that only drops is one more step of a series, and does not undo it all. */
  private boolean isNumberedStep(Conflict conflict) {
    return areNumbered(conflict)
        && !DROPS_CONTAINER
            .matcher(SourceFiles.leniently(reader.folder().resolve(conflict.file())))
            .find();
  }

  private boolean areNumbered(Conflict conflict) {
    return TrialReader.parent(conflict.file()).equals(TrialReader.parent(conflict.other()))
        && Stream.of(conflict.file(), conflict.other())
            .map(reader.folder()::resolve)
            .allMatch(file -> SourceFiles.isSql(file) && MigrationOrder.isNumbered(file));
  }

  /** Numbered files in one folder are run one after the other. */
  private void order(Conflict conflict) {
    if (areNumbered(conflict) && !migrations.contains(conflict.file())) {
      draft.orderedFolders.add(TrialReader.parent(conflict.file()));
    }
  }

  /** Two folders that leave the schema to their session may well run in different ones. */
  private void separate(Conflict conflict) {
    if (!unqualified.contains(conflict.what())) {
      return;
    }
    List<String> one = Splitter.on('/').splitToList(conflict.file());
    List<String> other = Splitter.on('/').splitToList(conflict.other());
    int shared = 0;
    while (shared < Math.min(one.size(), other.size()) - 1
        && one.get(shared).equals(other.get(shared))) {
      shared++;
    }
    for (List<String> file : List.of(one, other)) {
      if (shared < file.size() - 1) {
        String folder = String.join("/", file.subList(0, shared + 1));
        String variable = Ascii.toLowerCase(folder).replaceAll("[^a-z0-9]+", "_") + "_schema";
        draft.ownSchemas.put(folder, variable);
        draft.standIns.put(variable, StandIns.nameFor(variable));
      }
    }
  }

  private void setAside(Problem problem) {
    String file = reader.pathOf(problem.location());
    int line = problem.location().line();
    String reason =
        (line > 0 ? "line " + line + ": " : "")
            + problem
                .cause()
                .replace(reader.folder() + reader.folder().getFileSystem().getSeparator(), "");
    if ((declaring.contains(file)
            || migrations.contains(file)
            || problem.code() == Problem.Code.DUPLICATE_OBJECT)
        && problem.code() != Problem.Code.UNDEFINED_VARIABLE) {
      draft.readPartly(file, reason);
    } else {
      draft.ignore(file, reason);
    }
  }
}
