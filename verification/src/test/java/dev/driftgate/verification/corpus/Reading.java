package dev.driftgate.verification.corpus;

import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Dump;
import dev.driftgate.sql.KindNames;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import dev.driftgate.sql.shared.syntax.MigrationSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What came of reading one statement alone.
 *
 * @param objects those that it defines
 * @param failure an error, a gap or an unknown clause
 */
record Reading(CorpusStatement statement, List<SchemaObject> objects, Optional<String> failure) {
  private static final Predicate<String> ELSEWHERE =
      Pattern.compile("^(?:a statement needs the definition of|no migration creates)")
          .asPredicate();

  private static final List<String> MISSING =
      List.of(" has no column ", " has no such constraint", "gave no definition");

  static boolean isValid(Dialect dialect, String sql) {
    try {
      return Schemas.parse(dialect, sql).gaps().isEmpty();
    } catch (SchemaException e) {
      return false;
    }
  }

  static Reading of(CorpusStatement statement) {
    try {
      SchemaModel model = read(statement);
      Optional<Gap> elsewhere =
          model.gaps().stream().filter(gap -> ELSEWHERE.test(gap.reason())).findFirst();
      if (elsewhere.isPresent() && statement.sql().matches("(?is)ALTER.*")) {
        return new Reading(statement, List.of(), onABareObject(statement, elsewhere.get()));
      }
      return new Reading(statement, model.objects(), failure(model.gaps(), model.objects()));
    } catch (SchemaException e) {
      return new Reading(statement, List.of(), Optional.of(e.problems().get(0).cause()));
    }
  }

  /**
   * An ALTER shows an unknown clause only once it is applied. The columns that it names may be
   * missing.
   */
  private static Optional<String> onABareObject(CorpusStatement statement, Gap gap) {
    Dialect dialect = statement.dialect();
    Dump applied =
        Dump.read(
            dialect,
            dialect.grammar(),
            statement.session() + statement.sql(),
            Location.NONE,
            List.of(),
            List.of(
                bare(kind(statement).flatMap(KindNames.Entry::kind).orElseThrow(), gap, dialect)));
    return failure(applied.gaps(), applied.objects())
        .filter(cause -> MISSING.stream().noneMatch(cause::contains));
  }

  private static SchemaObject bare(Kind kind, Gap gap, Dialect dialect) {
    SchemaObject.Builder object = SchemaObject.builder(kind, gap.key().orElseThrow());
    return kind.is(Kind.Trait.HOLDS_DATA)
        ? object
            .columns(
                Schemas.parse(dialect, "CREATE TABLE t (only_column INT)")
                    .objects()
                    .get(0)
                    .columns())
            .build()
        : object.build();
  }

  private static SchemaModel read(CorpusStatement statement) {
    Interpreter interpreter = new Interpreter(statement.dialect(), statement.dialect().grammar());
    interpreter.replay(
        List.of(
            MigrationSource.versioned(
                "V1", Source.of(statement.place(), statement.session() + statement.sql()))));
    return interpreter.finish(Location.NONE);
  }

  private static Optional<String> failure(List<Gap> gaps, List<SchemaObject> objects) {
    return Stream.concat(
            gaps.stream().map(Gap::reason).filter(ELSEWHERE.negate()),
            objects.stream()
                .flatMap(object -> object.unknownClauses().stream())
                .map(clause -> "unknown clause " + clause))
        .findFirst();
  }

  /** The first kind that the statement's leading words name. */
  private static Optional<KindNames.Entry> kind(CorpusStatement statement) {
    Cursor cursor =
        Cursor.over(statement.dialect().grammar().lexicon(), statement.sql(), Location.NONE);
    for (int i = 1; i < Math.min(7, cursor.size()); i++) {
      cursor.seek(i);
      Optional<KindNames.Entry> entry = statement.dialect().grammar().kindNames().read(cursor);
      if (entry.isPresent()) {
        return entry;
      }
    }
    return Optional.empty();
  }

  String kind() {
    return statement.sql().matches("(?is)(GRANT|REVOKE|DENY).*")
        ? "grants"
        : kind(statement).map(KindNames.Entry::keyword).orElse("others");
  }
}
