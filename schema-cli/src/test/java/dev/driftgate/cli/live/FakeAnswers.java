package dev.driftgate.cli.live;

import dev.driftgate.deploy.FakeWarehouse;
import dev.driftgate.testkit.shared.Answer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What a {@link FakeWarehouse} gives, as a loopback server sends it. */
final class FakeAnswers {
  private FakeAnswers() {}

  /** Runs a statement, and answers with its rows or its error. */
  static Answer run(FakeWarehouse warehouse, String sql) {
    try {
      return of(sql, warehouse.run(sql));
    } catch (SQLException e) {
      return of(e);
    }
  }

  static Answer of(String sql, List<List<String>> rows) {
    return sql.matches("(?s)(SELECT|DESC).*")
        ? new Answer.Rows(
            List.of("x", "y", "z").subList(0, rows.isEmpty() ? 1 : rows.get(0).size()),
            rows.stream().<List<Object>>map(ArrayList::new).toList())
        : Answer.DONE;
  }

  static Answer of(SQLException error) {
    return new Answer.Failure(error.getSQLState(), "002003", error.getMessage());
  }
}
