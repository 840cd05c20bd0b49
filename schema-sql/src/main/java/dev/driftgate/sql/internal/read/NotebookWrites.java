package dev.driftgate.sql.internal.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Sets;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.SkippedWrite;
import dev.driftgate.model.shared.SkippedWrite.Sort;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.internal.catalog.Command;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds the statements of a notebook or program that lose rows. Such a file is run as it stands, so
 * the loss happens whatever a script does.
 */
final class NotebookWrites {
  private final FileInterpreter file;

  /** What the notebook has made anew, so that it holds only this run's rows. */
  private final Set<ObjectKey> fresh = new HashSet<>();

  private final Set<ObjectKey> dropped = new HashSet<>();

  NotebookWrites(FileInterpreter file) {
    this.file = file;
  }

  void note(DataStatement data) {
    lose(
        data.sort,
        file.temporary.resolve(
            data.writes.stream()
                .filter(RowWrite::mayLose)
                .map(RowWrite::table)
                .collect(toImmutableSet())));
  }

  void creating(SchemaObject object, CreateReader.Mode mode) {
    ObjectKey key = object.key();
    boolean replaces = file.parser.has(StatementOption.OR_REPLACE);
    if (replaces
        && ObjectQueries.filling(object)
            .filter(sql -> sql.relations().contains(key.name()))
            .isPresent()) {
      lose("CREATE OR REPLACE", Set.of(key));
    } else {
      creating(key, object.kind(), replaces, mode == CreateReader.Mode.PLAIN);
    }
  }

  void running(Command command) {
    if (command.verb() == Command.Verb.COPY) {
      creating(
          command.subject(),
          command.kind(),
          file.parser.has(StatementOption.OR_REPLACE),
          !command.optional());
    } else if (command.verb() != Command.Verb.EDIT && !file.temporary.has(command.subject())) {
      // After a rename or a swap, either name may hold older rows.
      fresh.remove(command.subject());
      fresh.remove(command.needs());
      dropped.add(command.subject());
    }
  }

  private void creating(ObjectKey key, Kind kind, boolean replaces, boolean failsIfItExists) {
    boolean empties = dropped.remove(key) || replaces;
    if ((empties || failsIfItExists)
        && fresh.add(key)
        && empties
        && ProjectWrites.holdsState(kind)) {
      // The text is left out, so that an edit of the definition is still the same write.
      file.skipped.write(
          "emptying at each run", file.parser.start(), Sort.RECREATES, "", Set.of(key), Set.of());
    }
  }

  private void lose(String statement, Set<ObjectKey> tables) {
    Set<ObjectKey> lasting = Sets.difference(tables, fresh);
    if (!lasting.isEmpty()) {
      file.gap(
          Gap.onText(
              statement + " " + lasting.iterator().next().name(),
              lasting + file.texts.of(file.parser),
              "a notebook or program deletes or overwrites the table's rows" + SkippedWrite.REVIEW,
              file.parser.start()));
    }
  }
}
