package dev.driftgate.model.shared;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordPartsTest {
  private final WordParts parts = new WordParts(List.of("pw", "Key", "@dp", ".write"));

  @ParameterizedTest
  @CsvSource({
    "pw, 0, 0",
    "a_PW, 0, 2",
    "monkey key, 0, 3",
    "monkey key, 4, 7",
    "\u212Aey, 0, 0",
    "df.writeTo, 0, 2",
    "unwrite, 0, -1",
    "dp, 0, -1",
    "@dp, 1, -1",
    "ke, 0, -1",
    "'', 0, -1"
  })
  void findsTheFirstPartFromAnOffset(String text, int from, int expected) {
    assertThat(parts.indexIn(text, from)).isEqualTo(expected);
  }
}
