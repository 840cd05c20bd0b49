package dev.driftgate.shared.layout;

import dev.driftgate.model.Namespace;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** How Flyway and Liquibase address one platform. The defaults are standard SQL. */
public interface ToolDialect {
  /** The parameters of a JDBC URL that name the default database, or the default schema. */
  default List<String> urlParameters(Namespace namespace) {
    return List.of();
  }

  /**
   * The platform's type for one of Liquibase's generic types.
   *
   * @param generic Liquibase's main name for the type, in lower case
   * @param parameters such as {@code (10, 2)}; may be empty
   * @return empty if the platform takes the generic name
   */
  default Optional<String> type(String generic, String parameters) {
    return Optional.empty();
  }

  /** Whether Liquibase quotes this name though it is one plain word. */
  default boolean isReserved(String word) {
    return false;
  }

  /** The clause of a column with {@code autoIncrement}. */
  default String identity(boolean always, String start, String step) {
    return "GENERATED %s AS IDENTITY (START WITH %s INCREMENT BY %s)"
        .formatted(always ? "ALWAYS" : "BY DEFAULT", start, step);
  }

  /** The expression for a date, with or without a time, that is given as a string literal. */
  default String date(String literal, boolean withTime) {
    return literal;
  }

  /** The expression that Liquibase writes for the current time. */
  default String now() {
    return "CURRENT_TIMESTAMP";
  }

  /**
   * What follows the columns of a {@code createTable}.
   *
   * @param setting looks up an attribute of the change, or of its extended properties
   */
  default String tableClauses(Function<String, Optional<String>> setting) {
    return "";
  }
}
