package dev.driftgate.verification.corpus;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Snapshots;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import dev.driftgate.sql.shared.syntax.MigrationSource;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** How much of the public corpus's DDL is read, one statement at a time. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReadRateTest {
  private List<CorpusStatement> statements;
  private List<Reading> valid;

  @BeforeAll
  void readTheCorpus() throws IOException {
    assumeTrue(
        Files.isDirectory(CorpusStatement.CORPUS),
        "the corpus is not at ../shared/corpus, beside the repository");
    statements = CorpusStatement.all();
    valid =
        statements.stream()
            .filter(statement -> InvalidStatements.reason(statement).isEmpty())
            .map(Reading::of)
            .toList();
  }

  @Test
  void ninetyNinePercentOfEachPlatformsValidStatementsAreRead() {
    statements.forEach(
        statement ->
            InvalidStatements.reason(statement)
                .ifPresent(
                    reason -> System.out.println("invalid  " + statement.place() + ": " + reason)));
    valid.forEach(
        reading ->
            reading
                .failure()
                .ifPresent(
                    failure ->
                        System.out.println(
                            "not read " + reading.statement().place() + ": " + failure)));
    Map<String, List<Reading>> platforms =
        valid.stream()
            .collect(
                groupingBy(
                    reading -> reading.statement().dialect().name(), TreeMap::new, toList()));
    platforms.forEach(
        (platform, readings) -> {
          readings.stream()
              .collect(groupingBy(Reading::kind, TreeMap::new, toList()))
              .forEach((kind, some) -> print(platform + " " + kind, some));
          print(platform, readings);
        });

    assertThat(platforms)
        .hasSize(2)
        .allSatisfy(
            (platform, readings) ->
                assertThat(100.0 * read(readings) / readings.size())
                    .as(platform)
                    .isGreaterThanOrEqualTo(99));
  }

  private static long read(List<Reading> readings) {
    return readings.stream().filter(reading -> reading.failure().isEmpty()).count();
  }

  private static void print(String what, List<Reading> readings) {
    System.out.printf(
        "%-45s %4d of %4d %6.1f%%%n",
        what, read(readings), readings.size(), 100.0 * read(readings) / readings.size());
  }

  @Test
  void eachObjectIsWrittenAndReadBackEqual() {
    SoftAssertions softly = new SoftAssertions();
    int count = 0;
    for (Reading reading : valid) {
      for (SchemaObject object : reading.objects()) {
        if (!object.isPartial()) {
          count++;
          Dialect dialect = reading.statement().dialect();
          softly
              .assertThatCode(() -> assertRoundTrip(dialect, object))
              .as(reading.statement().place())
              .doesNotThrowAnyException();
        }
      }
    }
    System.out.println(count + " objects written and read back");
    softly.assertThat(count).isGreaterThan(1000);
    softly.assertAll();
  }

  private static void assertRoundTrip(Dialect dialect, SchemaObject object) {
    SchemaModel model = SchemaModel.builder(dialect).add(object).build();
    // A session for each statement, since creating a database changes what bare names mean.
    Interpreter interpreter = new Interpreter(dialect, dialect.grammar());
    interpreter.replay(
        written(dialect.writer(), object).stream()
            .map(sql -> MigrationSource.versioned("V1", Source.of("written", sql)))
            .toList());
    SchemaModel read = interpreter.finish(Location.NONE);
    Comparison comparison = Schemas.compare(model, read);

    assertThat(comparison.changes()).isEmpty();
    assertThat(comparison.gaps()).isEmpty();
    assertThat(read.objects()).containsExactly(object);
    assertThat(Snapshots.read(dialect, Snapshots.toJson(model), "snapshot")).isEqualTo(model);
  }

  private static List<String> written(DdlWriter writer, SchemaObject object) {
    List<String> sql = new ArrayList<>(List.of(writer.create(object)));
    sql.addAll(writer.afterCreate(object));
    return sql;
  }
}
