package dev.driftgate.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.safety.Policy;
import dev.driftgate.snowflake.Snowflake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Short ways from SQL text to what the tests look at. */
final class Fixtures {
  static final Dialect SNOWFLAKE = Snowflake.DIALECT;
  static final Dialect DATABRICKS = Databricks.DIALECT;

  private Fixtures() {}

  static List<Dialect> dialects() {
    return List.of(SNOWFLAKE, DATABRICKS);
  }

  static Comparison compare(Dialect dialect, String project, String live) {
    return Schemas.compare(Schemas.parse(dialect, project), Schemas.parse(dialect, live));
  }

  static Review review(Dialect dialect, String project, String live, Policy policy) {
    return compare(dialect, project, live).classify(policy);
  }

  /** The problems that reading reports; fails if there are none. */
  static List<Problem> problems(Runnable reading) {
    SchemaException thrown = catchThrowableOfType(SchemaException.class, reading::run);
    assertThat(thrown).as("the error for bad input").isNotNull();
    return thrown.problems();
  }

  static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode json(String text) {
    try {
      return new ObjectMapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
