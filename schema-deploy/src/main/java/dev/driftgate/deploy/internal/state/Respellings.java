package dev.driftgate.deploy.internal.state;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.Spellings;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells an expression that the platform prints in another form from one whose statement did not
 * take effect.
 */
public final class Respellings {

  private static final Pattern LITERAL =
      Pattern.compile("'[^']*+'|(- )?\\b(\\d[\\d.]*+|TRUE|FALSE|NULL)\\b");

  private final SchemaModel before;
  private final Set<List<Object>> printed = new HashSet<>();
  private final Set<ObjectKey> rebuilt;

  /**
   * Prepares for one plan.
   *
   * @param before the state that the plan was made against
   */
  public Respellings(SchemaModel before, Set<ObjectKey> touched) {
    this.before = before;
    rebuilt =
        touched.stream()
            .filter(BackupNames::isReserved)
            .map(BackupNames::tableOf)
            .collect(toImmutableSet());
    touched.stream()
        .flatMap(key -> before.find(key).stream())
        .forEach(
            object ->
                Spellings.in(before.platform(), object)
                    .forEach((place, text) -> printed.add(List.of(object.key(), place, text))));
  }

  /** The expected object, with each expression that live only respells made equal to live's. */
  SchemaObject allowedIn(SchemaObject expected, SchemaObject live) {
    return Spellings.equate(before.platform(), expected, live, pair -> isRespelled(expected, pair));
  }

  private boolean isRespelled(SchemaObject object, Spellings.Pair pair) {
    ObjectKey key = BackupNames.tableOf(object.key());
    // What the platform has printed before, it prints again.
    if (printed.contains(List.of(key, pair.place(), pair.mine()))
        || skeleton(pair.mine()).equals(skeleton(pair.theirs()))) {
      return false;
    }
    // After an ALTER, the old text means that nothing happened. A recreated object may well have
    // it.
    return !printed.contains(List.of(key, pair.place(), pair.theirs()))
        || rebuilt.contains(key)
        || object
            .kind()
            .attribute(pair.place().name())
            .filter(
                attribute ->
                    pair.place().within().isEmpty()
                        && attribute.alteration() == Attribute.Alteration.REPLACE)
            .isPresent();
  }

  /** The expression without its literals. Another value in the same form is no respelling. */
  private static String skeleton(SqlText expression) {
    return LITERAL.matcher(expression.canonical()).replaceAll("?");
  }
}
