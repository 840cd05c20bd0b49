package dev.driftgate.verification.fuzz;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.driftgate.verification.fuzz.JsonEdits.pick;
import static dev.driftgate.verification.fuzz.JsonEdits.text;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes a fuzzer's bytes as edits to whole pieces of a text, such as an attribute, a string or a
 * line, so that most XML, Python, CSV and Jinja stays well-formed.
 */
final class TextEdits {
  private static final int MOST_EDITS = 4;
  private static final int LONGEST = 100_000;

  /** Enough to overflow the stack of code that recurses once for each. */
  private static final int MANY = 5_000;

  private static final ImmutableList<Pattern> PIECES =
      Stream.of(
              "(?m)^.*+\\n?",
              "\\w++",
              "[^\\w\\s]",
              "(?<=['\"])[^'\"\\n]*+(?=['\"])",
              "(?<=[,:=(\\n])[^,:=()\\n]*+",
              "\\([^()]*+\\)",
              " \\w++=(?:'[^']*+'|\"[^\"]*+\")",
              "<\\w[^<>]*/>|<(\\w++)[^<>]*+>(?s:.*?)</\\1>",
              "\\{[{%][^{}]*+}}?")
          .map(Pattern::compile)
          .collect(toImmutableList());
  private static final List<String> ODD =
      Splitter.on('|')
          .splitToList(
              "| |.|..|../a|/|*|**|[|{|(|\\|,|'|\"|`|;|--|/*|$|$$|${|${a}|${}|{{|{a}|%|-1|0|1e999999999|1e-999999999"
                  + "|99999999999999999999|true|null|a.b.c.d|a b|\t|\n|\r|\0|\u2028|\u0130|\ud83d\ude00|\\x|\\U99999999"
                  + "|\\N{|&#10;|&#0;|&a |*a|"
                  + "a".repeat(300));

  private final Map<Pattern, List<String>> donors = new HashMap<>();

  TextEdits(List<String> texts) {
    for (Pattern piece : PIECES) {
      donors.put(
          piece,
          Stream.concat(
                  Stream.of(""),
                  texts.stream()
                      .flatMap(text -> piece.matcher(text).results())
                      .map(MatchResult::group))
              .distinct()
              .toList());
    }
  }

  String apply(String original, ByteArrayInputStream in) throws IOException {
    String text = original;
    for (int i = 0; i < MOST_EDITS && in.available() > 0 && text.length() < 4_000; i++) {
      int edit = in.read() % 16;
      Pattern sort = pick(in, PIECES);
      List<MatchResult> pieces = sort.matcher(text).results().toList();
      if (pieces.isEmpty()) {
        continue;
      }
      MatchResult piece = pick(in, pieces);
      String old = piece.group();
      List<String> alike = requireNonNull(donors.get(sort));
      String edited =
          switch (edit) {
            case 0, 1 -> "";
            case 2, 3, 4 -> pick(in, ODD);
            case 5 -> old + pick(in, ODD);
            case 6, 7, 8 -> pick(in, alike);
            case 9, 10, 11 -> pick(in, alike) + old;
            case 12 -> pick(in, pieces).group();
            case 13 -> old + old;
            case 14 -> old.repeat(Math.min(MANY, LONGEST / (old.length() + 1)));
            default -> text(in);
          };
      text = text.substring(0, piece.start()) + edited + text.substring(piece.end());
    }
    return text;
  }
}
