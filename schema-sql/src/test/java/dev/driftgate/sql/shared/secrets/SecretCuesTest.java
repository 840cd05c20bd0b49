package dev.driftgate.sql.shared.secrets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.driftgate.sql.Lexicon;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretCuesTest {
  /** Pieces with a cue, and all that else the finder reacts to. */
  private static final ImmutableList<String> PIECES =
      ImmutableList.of(
          "password",
          "PWD",
          "api_Key",
          "\u212Aey",
          "Bearer",
          "basic",
          "IDENTIFIED BY",
          "credentials",
          "-----BEGIN PRIVATE KEY-----",
          "AKIAIOSFODNN7EXAMPLE",
          "https://u:",
          "@host",
          "?code",
          "&sid",
          "${secret:A_CREDENTIAL}",
          "-u me:",
          "\\x70wd",
          "f(",
          "tag",
          "tags(",
          "set tag",
          "name",
          "value",
          "select",
          "return",
          "def g(",
          "as",
          "is",
          "by",
          "options(",
          "x7Lm2Kq9Rt4w",
          "hunter2!",
          "'x7Lm2Kq9Rt4w'",
          "\"hunter2\"",
          "'",
          "''",
          "=",
          "=",
          "=>",
          ",",
          "(",
          ")",
          "[",
          "{",
          ";",
          "--",
          "<",
          ">",
          "||",
          "\n");

  @Test
  void aTextWithNoCueHoldsNothingThatASearchFinds() {
    Random random = new Random(1);
    List<TextLanguage> languages = TextLanguage.ofBodies(Lexicon.standard());
    List<KnownSecrets> contexts =
        List.of(
            KnownSecrets.NONE,
            KnownSecrets.NONE,
            KnownSecrets.NONE.inRoutine("get_token"),
            KnownSecrets.NONE.inRoutine("total"),
            KnownSecrets.NONE.withValues(Map.of("hunter2", "pw")),
            KnownSecrets.NONE.withNames(Map.of("name", ValueEvidence.ANY)),
            KnownSecrets.NONE.withNames(Map.of("password", ValueEvidence.ANY)),
            KnownSecrets.NONE.withParameters(
                SecretFinder.parameters("FUNCTION f(password STRING)")));
    List<TextKind> kinds = List.of(TextKind.values());
    int ruledOut = 0;
    int found = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      String text =
          random
              .ints(2 + random.nextInt(4), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(joining(random.nextInt(4) == 0 ? "" : " "));
      KnownSecrets known = contexts.get(random.nextInt(contexts.size()));
      TextKind kind = kinds.get(random.nextInt(kinds.size()));
      List<SecretFinder.Found> places =
          SecretFinder.search(text, kind, languages.get(random.nextInt(languages.size())), known);
      found += places.size();
      if (!SecretCues.occurIn(text, known)) {
        ruledOut++;
        assertThat(places).as(text).isEmpty();
      }
    }
    assertThat(ruledOut).isGreaterThan(1000);
    assertThat(found).isGreaterThan(1000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"The day of the order, in UTC", "Umsatz in \u20AC (brutto)", "a = 'b'", ""})
  void ordinaryTextIsNotSearched(String text) {
    assertThat(SecretCues.occurIn(text, KnownSecrets.NONE)).isFalse();
  }
}
