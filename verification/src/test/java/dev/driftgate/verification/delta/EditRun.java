package dev.driftgate.verification.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Comparison;
import dev.driftgate.plan.Step;
import dev.driftgate.safety.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Takes one edit forward and back on Delta, and checks the table after each direction. */
final class EditRun {
  private final TableEdit edit;
  private final String schema = Delta.newSchema();
  private final List<String> transcript = new ArrayList<>();
  private final Set<String> traits = new TreeSet<>();
  private boolean skippedNotNull;

  private EditRun(TableEdit edit) {
    this.edit = edit;
  }

  /** Gives what the edit turned out to involve, such as {@code rebuild}. */
  static Set<String> verify(TableEdit edit) {
    EditRun run = new EditRun(edit);
    try {
      run.forwardAndBack();
      return run.traits;
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "%s: %s\n-- project\n%s-- ran\n%s"
              .formatted(
                  edit,
                  e.getMessage(),
                  edit.project().sql(run.schema),
                  String.join(";\n", run.transcript)),
          e);
    }
  }

  private void forwardAndBack() {
    edit.live().statements(schema).forEach(this::run);
    run(edit.rows().insertInto(schema, edit.live()));
    long version = Delta.snapshot(schema, Table.NAME).version();
    Comparison comparison = edit.compare(schema);
    if (edit.isNested()) {
      traits.add("nested");
    }

    for (String sql : comparison.classify(Policy.allowAll()).render().statements()) {
      if (sql.startsWith("CREATE OR REPLACE TABLE")) {
        traits.add("rebuild");
      }
      run(sql);
    }
    assertTableIs(edit.project(), edit.rows().migratedTo(edit.project()));

    transcript.add("-- rollback");
    for (Step step : comparison.rollback().classify(Policy.allowAll()).render().steps()) {
      String sql = step.sql();
      for (String parameter : step.parameters()) {
        assertThat(parameter).startsWith("version:");
        sql = sql.replace("${" + parameter + "}", Long.toString(version));
      }
      if (sql.startsWith("RESTORE")) {
        traits.add("restore");
        skippedNotNull = false;
      }
      run(sql);
    }
    assertTableIs(edit.live(), edit.rows());
  }

  private void run(String sql) {
    transcript.add(sql);
    if (KnownDifference.in(sql).equals(Optional.of(KnownDifference.SET_NOT_NULL))) {
      traits.add("skipped SET NOT NULL");
      skippedNotNull = true;
    } else {
      Delta.run(sql);
    }
  }

  private void assertTableIs(Table table, Rows rows) {
    List<String> stored = Outline.storedIn(schema);
    List<String> expected = new ArrayList<>(Outline.of(table));
    if (skippedNotNull) {
      expected.removeIf(line -> line.endsWith(Outline.NOT_NULL) && !stored.contains(line));
    }
    assertThat(stored).as("the definition").containsExactlyElementsOf(expected);
    assertThat(Rows.storedIn(schema).values()).as("the rows").isEqualTo(rows.values());
    assertThat(Delta.tablesIn(schema)).as("the tables").containsExactly(Table.NAME);
  }
}
