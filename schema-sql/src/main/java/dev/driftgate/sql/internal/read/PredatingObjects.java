package dev.driftgate.sql.internal.read;

import dev.driftgate.model.Gap;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.catalog.Command;

/** The objects that migrations change and never create, and that are so taken to exist. */
final class PredatingObjects {
  private PredatingObjects() {}

  /** The gap on what a command leaves behind, tied to the statement's text. */
  static Gap gap(Command command, Catalog catalog, String text) {
    ObjectKey missing = catalog.has(command.subject()) ? command.needs() : command.subject();
    ObjectKey left =
        command.verb() == Command.Verb.RENAME ? newKey(command, catalog) : command.subject();
    return Gap.on(
            left,
            "no migration creates "
                + (command.verb() == Command.Verb.COPY ? command.needs() : missing)
                + ", so it is taken to exist, and its definition is not known",
            command.location())
        .tiedTo(text);
  }

  private static ObjectKey newKey(Command rename, Catalog catalog) {
    Catalog trial = new Catalog(catalog.platform());
    trial.put(SchemaObject.builder(rename.kind(), rename.subject()).partial(true).build());
    try {
      rename.action().accept(trial);
    } catch (SchemaException toItsOwnName) {
      return rename.subject();
    }
    return trial.objects().iterator().next().key();
  }
}
