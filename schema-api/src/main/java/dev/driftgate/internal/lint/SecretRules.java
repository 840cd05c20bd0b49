package dev.driftgate.internal.lint;

import dev.driftgate.internal.template.BlankedTemplate;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.ScriptSecrets;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.SecretFinder.Found;
import dev.driftgate.sql.shared.secrets.TextKind;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds secrets that are written out in a project's files. A template variable's value is not
 * reported. Thread-safe.
 */
public final class SecretRules {
  private static final Pattern MARKER = Pattern.compile("[$&{]\\{|\\{%|<%");

  private final Grammar grammar;
  private final KnownSecrets known;
  private final Predicate<String> mayHoldSecrets;

  private final WordCache words = new WordCache();

  public SecretRules(Grammar grammar, SchemaModel project) {
    this.grammar = grammar;
    known = KnownSecrets.declaredBy(project.objects());
    mayHoldSecrets = ScriptSecrets.mayHoldSecrets(grammar, known);
  }

  /** The locations of the file's secrets, at most one for each line. */
  public List<Location> in(BlankedTemplate file) {
    if (isRuledOut(file)) {
      return List.of();
    }
    List<Cursor> statements = statementsOf(file);
    ScriptSecrets secrets = new ScriptSecrets(grammar, statements, known);
    Stream<Found> inStatements =
        statements.stream()
            .flatMap(statement -> secrets.mask(statement, "lint").removed().stream())
            .filter(secret -> !file.hasMarker(secret.start(), secret.end()));
    // The comments between statements, and template tags, are in the file too.
    BitSet lexed = new BitSet();
    statements.forEach(each -> lexed.set(each.token(0).start(), each.token(each.size() - 1).end()));
    Stream<Found> inText =
        SecretFinder.literals(file.written(), TextKind.CODE).stream()
            .filter(
                secret ->
                    !lexed.get(secret.start()) || file.hasMarker(secret.start(), secret.end()))
            .filter(secret -> !MARKER.matcher(secret.in(file.written())).find());
    Map<Integer, Location> byLine = new TreeMap<>();
    Stream.concat(inStatements, inText)
        .map(Found::start)
        .map(file.sql()::locate)
        .forEach(place -> byLine.putIfAbsent(place.line(), place));
    return List.copyOf(byLine.values());
  }

  /**
   * None if a string or block is never closed. The read has reported that, and all of it is
   * searched as text.
   */
  private List<Cursor> statementsOf(BlankedTemplate file) {
    try {
      return file.statements(grammar, words);
    } catch (SchemaException neverClosed) {
      return List.of();
    }
  }

  private boolean isRuledOut(BlankedTemplate file) {
    return !file.hasMarker(0, file.written().length()) && !mayHoldSecrets.test(file.written());
  }
}
