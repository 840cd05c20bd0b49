package dev.driftgate.verification.bench;

import static dev.driftgate.snowflake.Snowflake.DIALECT;
import static dev.driftgate.verification.bench.Timer.heading;
import static dev.driftgate.verification.bench.Timer.row;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.driftgate.Schemas;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.model.Snapshots;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whole commands on 100,000 tables. */
final class Scaling {
  private static final GeneratedWarehouse ESTATE = new GeneratedWarehouse(100_000, 1);

  private Scaling() {}

  static void compare(Path folder) throws Exception {
    Path project = ESTATE.write(folder.resolve("project"));
    Path live = ESTATE.live().write(folder.resolve("live"));
    heading("Command", "Heap", "Time");
    for (String dialect : List.of("snowflake", "databricks")) {
      row(
          "`compare`, " + dialect,
          "1 GB",
          Timer.processes(
              Timer.commandIn(1, "compare", project, live, "--dialect", dialect, "--format=sql")));
    }
  }

  /** A plan is for one path, so each run starts from a new folder of the same name. */
  static void deploy(Path folder) throws Exception {
    Path project = ESTATE.write(folder.resolve("project"));
    Path original = folder.resolve("original.json");
    Files.writeString(original, Snapshots.toJson(Schemas.parse(DIALECT, ESTATE.live().sql())));
    Path target = folder.resolve("target");
    Path snapshot = target.resolve("live.json");
    Path plan = folder.resolve("plan.json");
    String digest = "";
    List<Double> times = new ArrayList<>();
    for (int run = 0; run < 3; run++) {
      Files.createDirectory(target);
      Files.copy(original, snapshot);
      if (run == 0) {
        Timer.once(Timer.command("plan", project, snapshot, "--out", plan));
        digest = SavedPlan.read(plan).digest();
      }
      times.add(Timer.once(Timer.command("deploy", plan, snapshot, "--approve", digest)));
      MoreFiles.deleteRecursively(target, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    heading("Command", "Heap", "Time");
    row("`deploy` to a snapshot", "2 GB", new Figure(times));
  }
}
