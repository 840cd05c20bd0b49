package dev.driftgate.verification.delta;

import dev.driftgate.Comparison;
import dev.driftgate.Schemas;
import dev.driftgate.verification.delta.TableGenerator.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** A live table with rows, and the project that two to five changes make of it. */
record TableEdit(long seed, Table live, Table project, List<Change> changes, Rows rows) {
  static TableEdit generate(long seed) {
    // Random's first values for neighbouring seeds are nearly equal.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    TableGenerator generator = new TableGenerator(random);
    Table live = generator.table();
    Table project = live.copy();
    List<Change> changes = new ArrayList<>();
    int wanted = 2 + random.nextInt(4);
    while (changes.size() < wanted || project.sql("s").equals(live.sql("s"))) {
      Change change = generator.pick(List.of(Change.values()));
      if (generator.apply(change, project)) {
        changes.add(change);
      }
    }
    return new TableEdit(seed, live, project, changes, Rows.draw(live, project, random));
  }

  Comparison compare(String schema) {
    return Schemas.compare(project.model(schema), live.model(schema));
  }

  /** Whether something inside a struct, array or map differs. */
  boolean isNested() {
    return project.row().children.stream()
        .filter(column -> column.origin != null && column.shape != Field.Shape.SCALAR)
        .anyMatch(column -> !column.type().equals(column.origin.type()));
  }

  @Override
  public String toString() {
    return "seed " + seed + " " + changes;
  }
}
