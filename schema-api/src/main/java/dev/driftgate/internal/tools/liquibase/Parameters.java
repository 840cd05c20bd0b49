package dev.driftgate.internal.tools.liquibase;

import dev.driftgate.sql.shared.secrets.KnownSecrets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The values of a changelog's <code>${name}</code> parameters. The first value of a name counts.
 */
final class Parameters {
  static final Pattern MARKER = Pattern.compile("\\$\\{([^${}]++)}");
  private static final int LONGEST = 100_000;

  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  void define(String name, String value) {
    values.putIfAbsent(name, value.length() > LONGEST ? value : expand(value, true));
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  void remove(String name) {
    values.remove(name);
  }

  /** Fills in the parameters. Unknown ones and secrets are left to the renderer. */
  String expand(String text) {
    return expand(text, false);
  }

  private String expand(String text, boolean withSecrets) {
    StringBuilder filled = new StringBuilder();
    Matcher marker = MARKER.matcher(text);
    while (filled.length() < LONGEST && marker.find()) {
      String value = values.get(marker.group(1));
      boolean stays =
          value == null
              || (!withSecrets && !KnownSecrets.inVariable(marker.group(1), value).isEmpty());
      marker.appendReplacement(filled, Matcher.quoteReplacement(stays ? marker.group() : value));
    }
    return marker.appendTail(filled).toString();
  }

  /** The parameters that some SQL names. One that needs an unknown parameter is unknown itself. */
  Map<String, String> namedIn(String sql) {
    Map<String, String> named = new TreeMap<>();
    MARKER
        .matcher(sql)
        .results()
        .map(marker -> marker.group(1).strip())
        .forEach(
            name ->
                Optional.ofNullable(values.get(name))
                    .filter(value -> !MARKER.matcher(value).find())
                    .ifPresent(value -> named.put(name, value)));
    return named;
  }
}
