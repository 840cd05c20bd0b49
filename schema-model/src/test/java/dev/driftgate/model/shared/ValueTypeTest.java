package dev.driftgate.model.shared;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TEXT             | 3  | 0 | 007                              | 007
          TEXT             | 3  | 0 | ' a '                            | ' a '
          TEXT             | 1  | 0 | \uD83D\uDE00                     | \uD83D\uDE00
          TEXT             | 3  | 0 | four                             |
          PADDED_TEXT      | 3  | 0 | ' a   '                          | ' a'
          INTEGER          | 8  | 0 | -128                             | -128
          INTEGER          | 8  | 0 | 128                              |
          INTEGER          | 32 | 0 | ' +007.0 '                       | 7
          INTEGER          | 32 | 0 | 1.5                              |
          INTEGER          | 64 | 0 | 1E+3                             | 1000
          INTEGER          | 64 | 0 | 1e999999999                      |
          DECIMAL          | 5  | 2 | 1.500                            | 1.5
          DECIMAL          | 2  | 2 | -0.00                            | 0
          DECIMAL          | 5  | 2 | 1.005                            |
          DECIMAL          | 5  | 2 | 1000                             |
          DECIMAL          | 9  | 2 | 1,000                            |
          FLOAT            | 64 | 0 | +1.0000000000000001E-1           | 0.1
          FLOAT            | 64 | 0 | 0.30000000000000004              | 0.30000000000000004
          FLOAT            | 64 | 0 | 2.0E23                           | 2E+23
          FLOAT            | 64 | 0 | -1e-999                          | 0
          FLOAT            | 32 | 0 | 0.100000001                      | 0.1
          FLOAT            | 32 | 0 | 1e39                             |
          FLOAT            | 64 | 0 | -Infinity                        | -inf
          FLOAT            | 64 | 0 | 1d                               |
          BOOLEAN          | 0  | 0 | TRUE                             | true
          BOOLEAN          | 0  | 0 | 0                                | false
          BOOLEAN          | 0  | 0 | maybe                            |
          DATE             | 0  | 0 | 2024/2/9                         | 2024-02-09
          DATE             | 0  | 0 | 2024-02-09 00:00:00              | 2024-02-09
          DATE             | 0  | 0 | 2024-02-09 10:00                 |
          DATE             | 0  | 0 | 2023-02-29                       |
          DATE             | 0  | 0 | 01/02/2024                       |
          TIME             | 0  | 3 | 9:05                             | 09:05:00
          TIME             | 0  | 3 | 09:05:00.1234                    |
          TIMESTAMP        | 0  | 6 | 2024-02-09T10:00:00.120000000    | 2024-02-09 10:00:00.12
          TIMESTAMP        | 0  | 6 | 2024-02-09                       | 2024-02-09 00:00:00
          TIMESTAMP        | 0  | 6 | 2024-02-09 10:00Z                |
          INSTANT          | 0  | 6 | 2024-02-09 01:00:00 +0200        | 2024-02-08 23:00:00+00:00
          INSTANT          | 0  | 6 | 2024-02-09 01:00                 | 2024-02-09 01:00:00+00:00
          INSTANT          | 0  | 6 | +10000-01-01 00:59:59+01:00      | 9999-12-31 23:59:59+00:00
          OFFSET_TIMESTAMP | 0  | 9 | 2024-02-09T01:00+02              | 2024-02-09 01:00:00+02:00
          """)
  void aValueHasOneSpellingOrDoesNotFit(
      ValueType.Sort sort, int size, int scale, String text, String spelling) {
    ValueType type = new ValueType(sort, size, scale);
    assertThat(type.canonical(text)).isEqualTo(Optional.ofNullable(spelling));
    assertThat(type.canonical(text).flatMap(type::canonical)).isEqualTo(type.canonical(text));
  }
}
