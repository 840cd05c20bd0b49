package dev.driftgate.sql;

import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.util.List;
import java.util.Locale;

/** Refuses a statement with so many tokens that they could exhaust the heap. Not thread-safe. */
final class TokenLimit {
  private static final int MOST = 1_000_000;

  /** Enough for a data load of 200,000 rows with 45 values each. */
  private static final int MOST_WITH_ROWS = 20_000_000;

  private final Source source;
  private int most = MOST;

  TokenLimit(Source source) {
    this.source = source;
  }

  void startStatement() {
    most = MOST;
  }

  /** Checks the tokens that the statement has so far. */
  void check(List<Token> tokens) {
    if (tokens.size() > most) {
      raiseOrRefuse(tokens);
    }
  }

  private void raiseOrRefuse(List<Token> tokens) {
    if (most == MOST
        && tokens.stream().anyMatch(token -> token.is("INSERT") || token.is("VALUES"))) {
      most = MOST_WITH_ROWS;
      return;
    }
    throw new SchemaException(
        Problem.Code.LIMIT_EXCEEDED,
        source.locate(tokens.get(0).start()),
        String.format(Locale.ROOT, "this statement has more than %,d tokens", most),
        most == MOST
            ? "split it, or add the semicolon that ends it"
            : "split it, or load its rows from a file");
  }
}
