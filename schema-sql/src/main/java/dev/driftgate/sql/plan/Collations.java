package dev.driftgate.sql.plan;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.driftgate.model.DataType;
import java.text.Normalizer;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Resolves a text column's collation against the default collations. */
public final class Collations {
  private Collations() {}

  /**
   * A function that keeps the live collation if the project's is equivalent, or is left to a
   * default. A default applies only when a column is created, so it does not affect an existing
   * one.
   *
   * @param binary the collation that is the same as none
   */
  public static BinaryOperator<DataType.Scalar> aligner(
      String projectDefault, String liveDefault, String binary) {
    return (wanted, live) -> {
      String actual = live.collation().isEmpty() ? liveDefault : live.collation();
      boolean inherits = wanted.collation().isEmpty() && !projectDefault.isEmpty();
      boolean same = orNone(wanted.collation(), binary).equals(orNone(actual, binary));
      return inherits || same || wanted.collation().equals(live.collation())
          ? wanted.withCollation(live.collation())
          : wanted;
    };
  }

  private static String orNone(String collation, String binary) {
    return collation.equals(binary) ? "" : collation;
  }

  /** What a collation may leave out when it compares two texts. */
  public enum Ignored {
    CASE,
    ACCENTS,
    PUNCTUATION,
    LEADING_BLANKS,
    TRAILING_BLANKS;

    private static final Pattern MARK = Pattern.compile("\\p{Mn}");
    private static final Pattern SIGN = Pattern.compile("\\p{P}");

    private String removeFrom(String text) {
      return switch (this) {
        case CASE -> text.toLowerCase(Locale.ROOT);
        case ACCENTS ->
            MARK.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
        case PUNCTUATION -> SIGN.matcher(text).replaceAll("");
        case LEADING_BLANKS -> CharMatcher.is(' ').trimLeadingFrom(text);
        case TRAILING_BLANKS -> CharMatcher.is(' ').trimTrailingFrom(text);
      };
    }
  }

  /**
   * A function that gives one text for all that a collation takes for equal.
   *
   * @param specifiers what each part of a collation's name makes it ignore
   */
  public static UnaryOperator<String> folding(
      String collation, Map<String, Collection<Ignored>> specifiers) {
    Set<Ignored> ignored = EnumSet.noneOf(Ignored.class);
    Splitter.on(CharMatcher.anyOf("-_"))
        .split(Ascii.toLowerCase(collation))
        .forEach(part -> ignored.addAll(specifiers.getOrDefault(part, Set.of())));
    return text -> {
      String folded = text;
      for (Ignored each : ignored) {
        folded = each.removeFrom(folded);
      }
      return folded;
    };
  }
}
