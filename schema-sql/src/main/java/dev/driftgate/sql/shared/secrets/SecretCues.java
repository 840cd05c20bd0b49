package dev.driftgate.sql.shared.secrets;

import com.google.common.collect.Iterables;
import dev.driftgate.model.shared.WordParts;
import java.util.List;

/**
 * Rules out most texts before they are searched. Each way in which {@link SecretFinder} finds a
 * credential starts from one of these cues, so a new way needs its cue here.
 */
final class SecretCues {
  /** The names of credentials, and the words and marks that introduce one. */
  private static final WordParts PARTS =
      new WordParts(Iterables.concat(SecretNames.STEMS, List.of("basic", "identified", "-----")));

  private SecretCues() {}

  /** False only if a search would find nothing in the text, in any language. */
  static boolean occurIn(String text, KnownSecrets known) {
    if (known.reachesAnyText) {
      return true;
    }
    boolean calls = !known.parameters.isEmpty();
    int word = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      // These mark a placeholder, a URL and its query, and an escape that may spell any other cue.
      if (c == '$' || c == ':' || c == '/' || c == '?' || c == '&' || c == '\\') {
        return true;
      }
      word = c <= ' ' ? 0 : word + 1;
      if (word == SecretFinder.SHORTEST_TOKEN || (calls && c == '(')) {
        return true;
      }
    }
    return PARTS.occurIn(text);
  }
}
