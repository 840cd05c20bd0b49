package dev.driftgate.verification.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.io.Resources;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.SparkThrowable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Strict replay accepts and refuses the statements that Delta does. */
@Tag("delta")
class ReplayAgreementTest {
  enum Outcome {
    ACCEPTED,
    REFUSED,
    DIFFERS
  }

  record Case(List<String> given, Outcome outcome, String sql) {
    @Override
    public String toString() {
      return sql;
    }
  }

  /** Schemas by what set them up. A refusal leaves its schema fit for the next case. */
  private static final Map<List<String>, String> UNTOUCHED = new HashMap<>();

  static List<Case> cases() throws IOException {
    List<Case> cases = new ArrayList<>();
    List<String> given = new ArrayList<>();
    for (String line : Resources.readLines(Resources.getResource("delta/statements.txt"), UTF_8)) {
      String[] parts = line.split(" +", 2);
      switch (parts[0]) {
        case "", "#" -> {}
        case "given" -> given = new ArrayList<>(List.of(parts[1]));
        case "and" -> given.add(parts[1]);
        default ->
            cases.add(
                new Case(
                    List.copyOf(given),
                    Outcome.valueOf(parts[0].toUpperCase(Locale.ROOT)),
                    parts[1]));
      }
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void deltaDoesAsListed(Case statement) {
    String schema = UNTOUCHED.computeIfAbsent(statement.given(), ReplayAgreementTest::setUp);
    Delta.run("USE " + schema);

    Throwable refusal = catchThrowable(() -> Delta.run(statement.sql()));

    if (refusal == null) {
      UNTOUCHED.remove(statement.given());
    }
    if (statement.outcome() == Outcome.ACCEPTED) {
      assertThat(refusal).as("%s", statement).isNull();
    } else {
      assertThat(refusal).as("%s", statement).isInstanceOf(SparkThrowable.class);
    }
    if (statement.outcome() == Outcome.REFUSED) {
      assertThat(refusal).as("%s", statement).hasMessageNotContaining("PARSE_SYNTAX_ERROR");
    }
  }

  private static String setUp(List<String> given) {
    String schema = Delta.newSchema();
    Delta.run("USE " + schema);
    given.forEach(Delta::run);
    return schema;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void replayDoesAsListed(Case statement) {
    SchemaModel live = Schemas.parse(Databricks.DIALECT, String.join(";\n", statement.given()));

    Review review = Schemas.check(statement.sql(), live).classify(Policy.allowAll());

    boolean refused =
        review.findings().stream().anyMatch(finding -> finding.code().equals("statement-refused"));
    assertThat(refused)
        .as("refusal of %s: %s %s", statement, review.findings(), review.gaps())
        .isEqualTo(statement.outcome() == Outcome.REFUSED);
    if (!refused) {
      assertThat(review.gaps()).as("%s", statement).isEmpty();
    }
  }

  @Test
  void theCasesThatDifferAreExactlyTheKnownDifferences() throws IOException {
    assertThat(cases())
        .allMatch(
            each ->
                KnownDifference.in(each.sql()).isPresent() == (each.outcome() == Outcome.DIFFERS));
    assertThat(cases().stream().flatMap(each -> KnownDifference.in(each.sql()).stream()))
        .contains(KnownDifference.values());
  }
}
