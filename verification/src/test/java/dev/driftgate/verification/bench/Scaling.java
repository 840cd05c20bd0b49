package dev.driftgate.verification.bench;

import static dev.driftgate.snowflake.Snowflake.DIALECT;
import static dev.driftgate.verification.bench.Timer.heading;
import static dev.driftgate.verification.bench.Timer.ratio;
import static dev.driftgate.verification.bench.Timer.row;
import static dev.driftgate.verification.bench.Timer.shown;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.driftgate.Schemas;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.safety.Policy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands on the largest estate, and how the time of the library's calls grows towards it. */
final class Scaling {
  private static final List<Integer> SIZES = List.of(1000, 10_000, 100_000);

  private Scaling() {}

  static void largest(Path folder) throws Exception {
    GeneratedWarehouse estate = new GeneratedWarehouse(100_000, 1);
    Path project = estate.write(folder.resolve("project"));
    Path live = estate.live().write(folder.resolve("live"));
    heading("Command", "Heap", "Time");
    for (String dialect : List.of("snowflake", "databricks")) {
      row(
          "`compare`, " + dialect,
          "1 GB",
          Timer.processes(
              Timer.commandIn(1, "compare", project, live, "--dialect", dialect, "--format=sql")));
    }
    Path snapshot = folder.resolve("live.json");
    Path plan = folder.resolve("plan.json");
    Files.writeString(snapshot, Snapshots.toJson(Schemas.read(DIALECT, live)));
    Timer.once(Timer.command("plan", project, snapshot, "--out", plan));
    String digest = SavedPlan.read(plan).digest();
    List<Double> times = new ArrayList<>();
    for (int run = 0; run < 3; run++) {
      Path target = Files.copy(snapshot, folder.resolve("target" + run + ".json"));
      times.add(Timer.once(Timer.command("deploy", plan, target, "--approve", digest)));
    }
    row("`deploy` to a snapshot", "2 GB", new Figure(times));
  }

  /** The library's calls, warm. */
  static void library() throws Exception {
    ListMultimap<String, Double> times = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (int tables : SIZES) {
      GeneratedWarehouse estate = new GeneratedWarehouse(tables, 1);
      String sql = estate.sql();
      times.put(
          "Reading a string",
          Timer.warm(3, () -> Schemas.parse(DIALECT, sql).grants().size() == tables));
      SchemaModel project = Schemas.parse(DIALECT, sql);
      SchemaModel live = Schemas.parse(DIALECT, estate.live().sql());
      times.put(
          "Compare, classify, render; 1% changed",
          Timer.warm(
              6,
              () ->
                  Schemas.compare(project, live)
                          .classify(Policy.strict())
                          .render()
                          .statements()
                          .size()
                      == 2 * estate.changed()));
    }
    heading("Call", "1,000 tables", "10,000", "100,000", "Worst step");
    for (String label : times.keySet()) {
      List<Double> each = times.get(label);
      row(
          label,
          shown(each.get(0)),
          shown(each.get(1)),
          shown(each.get(2)),
          ratio(Math.max(each.get(1) / each.get(0), each.get(2) / each.get(1))));
    }
  }
}
