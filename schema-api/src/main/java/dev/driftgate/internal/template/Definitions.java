package dev.driftgate.internal.template;

import java.util.regex.Pattern;

/** Tells the statements that define a schema from the others, by their first words. */
public final class Definitions {
  private static final Pattern START =
      Pattern.compile(
          "(?i)(?:CREATE\\s++(?!(?:OR\\s++\\w++\\s++)?(?:(?:GLOBAL|LOCAL)\\s++)?(?:TEMP|TEMPORARY|VOLATILE|WIDGET)\\b)"
              + "|ALTER\\s++(?!SESSION\\b)|DROP\\s++(?!TEMP(?:ORARY)?\\b)|COMMENT\\s++ON\\b|(?:DEFINE|REPLACE|GRANT|REVOKE)\\s)");

  private Definitions() {}

  /** Whether a statement that starts with these words defines, changes or drops an object. */
  public static boolean startWith(String words) {
    return START.matcher(words).lookingAt();
  }
}
