package dev.driftgate.sql.read;

import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.sql.Parser;
import java.util.function.Consumer;

/**
 * What one statement does to a catalog.
 *
 * @param needs the object that must exist first: a copy's source, a swap's partner, or the subject
 * @param optional whether IF EXISTS, or for a copy IF NOT EXISTS, was given
 * @param order sorts commands from different files whatever the files are called
 */
record Command(
    Verb verb,
    Kind kind,
    ObjectKey subject,
    ObjectKey needs,
    boolean optional,
    Consumer<Catalog> action,
    String order,
    Location location) {
  /** Across files, commands that wait for the same object run in this order. */
  enum Verb {
    EDIT,
    COPY,
    RENAME,
    SWAP,
    DROP
  }

  static Command of(
      Parser parser,
      Verb verb,
      Kind kind,
      ObjectKey needs,
      boolean optional,
      Consumer<Catalog> action) {
    parser.seek(parser.size());
    return new Command(
        verb,
        kind,
        parser.subject().orElseThrow(),
        needs,
        optional,
        action,
        parser.fragments().since(parser, 0).canonical(),
        parser.source().locate(parser.token(0).start()));
  }
}
