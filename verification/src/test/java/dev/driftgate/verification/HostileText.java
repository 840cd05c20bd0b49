package dev.driftgate.verification;

import com.google.common.collect.ImmutableList;
import java.util.HashSet;
import java.util.Locale;
import java.util.Random;
import java.util.Set;

/**
 * Draws awkward names and strings, and quotes them by the platforms' rules without the product's
 * help.
 */
final class HostileText {
  private static final ImmutableList<String> TEXTS =
      ImmutableList.of(
          "a",
          "total",
          "MixedCase",
          "select",
          "table",
          "CONSTRAINT",
          "primary",
          "comment",
          "null",
          "end",
          "BEGIN",
          "element",
          "key",
          "it's",
          "''",
          "say\"hi\"",
          "\"",
          "back`tick",
          "`",
          "back\\slash",
          "ends\\",
          "\\n",
          "\\%",
          "two words",
          " padded ",
          "dot.ted",
          "line\nbreak",
          "tab\tstop",
          "größe",
          "日本語",
          "😀",
          "${x}",
          "{{x}}",
          "&{x}",
          "$$",
          "$1",
          "a--b",
          "--",
          "/*",
          "*/",
          "//",
          "a;b",
          ";",
          "(",
          "a,b",
          "x=1",
          ":p",
          "?",
          "a<b>",
          "9lives",
          "*",
          "@stage",
          "-- @renamed-from a");

  private final boolean snowflake;
  private final Set<String> taken = new HashSet<>();

  HostileText(boolean snowflake) {
    this.snowflake = snowflake;
  }

  String text(Random random) {
    String text = TEXTS.get(random.nextInt(TEXTS.size()));
    return random.nextInt(4) == 0 ? text + TEXTS.get(random.nextInt(TEXTS.size())) : text;
  }

  /** A name that has not been drawn before. */
  String columnName(Random random) {
    return unique(text(random));
  }

  /** Databricks stores these in lower case, and bars dots, slashes and white space. */
  String objectName(Random random) {
    return unique(
        snowflake
            ? text(random)
            : text(random).toLowerCase(Locale.ROOT).replaceAll("[./\\s]", "_"));
  }

  private String unique(String name) {
    String free = name;
    while (!taken.add(free.toLowerCase(Locale.ROOT))) {
      free = free + taken.size();
    }
    return free;
  }

  String quote(String name) {
    String quote = snowflake ? "\"" : "`";
    return quote + name.replace(quote, quote + quote) + quote;
  }

  String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", snowflake ? "''" : "\\'") + "'";
  }
}
