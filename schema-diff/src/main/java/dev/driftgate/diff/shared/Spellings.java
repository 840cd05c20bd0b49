package dev.driftgate.diff.shared;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.ObjectTexts;
import dev.driftgate.model.shared.ObjectTexts.Place;
import dev.driftgate.model.shared.ObjectTexts.Role;
import dev.driftgate.model.shared.SecretPlaceholders;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Pairs an object's expressions with those of another version of it. A platform may store an
 * expression in compiled form, and no list of synonyms can be complete. Queries and bodies are
 * printed as they were written, and are left out.
 */
public final class Spellings {

  /** Two different expressions that stand in the same place of two versions of an object. */
  public record Pair(Place place, SqlText mine, SqlText theirs) {}

  private static final String CHECK = "CHECK";

  private Spellings() {}

  /** The object's defaults, generated columns, checks and expression-valued attributes. */
  public static SetMultimap<Place, SqlText> in(Platform platform, SchemaObject object) {
    SetMultimap<Place, SqlText> found = LinkedHashMultimap.create();
    ObjectTexts.visit(
        object,
        platform::columnKey,
        comment -> false,
        (place, text) -> {
          if (text instanceof SqlText sql
              && isExpression(place, object.kind())
              && SecretPlaceholders.secretsIn(sql.text()).isEmpty()) {
            found.put(shared(place), sql);
          }
        });
    return found;
  }

  private static boolean isExpression(Place place, Kind kind) {
    if (place.role() == Role.VALUE || place.name().equals(CHECK)) {
      return true;
    }
    return place.name().isEmpty()
        ? place.role() == Role.CODE
        : place.within().isEmpty()
            && kind.attribute(place.name())
                .filter(attribute -> attribute.omission() != Attribute.Omission.CREATE_ONLY)
                .map(Attribute::placement)
                .filter(at -> at != Attribute.Placement.BODY && at != Attribute.Placement.TAIL)
                .isPresent();
  }

  /** A check's own place is its condition, which differs between two spellings. */
  private static Place shared(Place place) {
    return place.role() == Role.CODE && place.name().equals(CHECK)
        ? new Place(place.role(), CHECK, "")
        : place;
  }

  /** Where a place holds several expressions, those that differ are paired in their order. */
  public static List<Pair> between(Platform platform, SchemaObject one, SchemaObject other) {
    SetMultimap<Place, SqlText> mine = in(platform, one);
    if (mine.isEmpty() || !one.kind().equals(other.kind())) {
      return List.of();
    }
    SetMultimap<Place, SqlText> theirs = in(platform, other);
    List<Pair> pairs = new ArrayList<>();
    for (Place place : mine.keySet()) {
      if (mine.get(place).size() == theirs.get(place).size()) {
        Streams.forEachPair(
            Sets.difference(mine.get(place), theirs.get(place)).stream(),
            Sets.difference(theirs.get(place), mine.get(place)).stream(),
            (left, right) -> pairs.add(new Pair(place, left, right)));
      }
    }
    return pairs;
  }

  /**
   * The object, with each pair's first expression made equal to its second. The expression keeps
   * its text, so that a script still says what the project says.
   */
  public static SchemaObject equate(Platform platform, SchemaObject object, List<Pair> pairs) {
    Table<Place, SqlText, SqlText> other = HashBasedTable.create();
    pairs.forEach(pair -> other.put(pair.place(), pair.mine(), pair.theirs()));
    return pairs.isEmpty()
        ? object
        : ObjectTexts.edit(
            object,
            platform::columnKey,
            new ObjectTexts.Editor() {
              @Override
              public String text(Place place, String text) {
                return text;
              }

              @Override
              public SqlText sql(Place place, SqlText sql) {
                SqlText theirs = other.get(shared(place), sql);
                return theirs == null
                    ? sql
                    : new SqlText(sql.text(), theirs.canonical(), sql.relations(), sql.mentions());
              }
            });
  }

  /** As {@link #equate(Platform, SchemaObject, List)}, for the pairs that pass a test. */
  public static SchemaObject equate(
      Platform platform, SchemaObject object, SchemaObject other, Predicate<Pair> same) {
    return equate(
        platform, object, between(platform, object, other).stream().filter(same).toList());
  }
}
