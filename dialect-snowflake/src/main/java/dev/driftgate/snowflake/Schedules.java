package dev.driftgate.snowflake;

import static dev.driftgate.snowflake.PipelineKinds.ACTION;
import static dev.driftgate.snowflake.PipelineKinds.AFTER;
import static dev.driftgate.snowflake.PipelineKinds.ALERT;
import static dev.driftgate.snowflake.PipelineKinds.CONDITION;
import static dev.driftgate.snowflake.PipelineKinds.FINALIZE;
import static dev.driftgate.snowflake.PipelineKinds.PAUSED;
import static dev.driftgate.snowflake.PipelineKinds.PIPE;
import static dev.driftgate.snowflake.PipelineKinds.SCHEDULE;
import static dev.driftgate.snowflake.PipelineKinds.STARTED;
import static dev.driftgate.snowflake.PipelineKinds.TASK;

import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.plan.DeclaredSteps;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Changes tasks and alerts, and stops whatever runs by itself around the changes that need that. No
 * task of a graph can change while the graph's root is started. Not thread-safe.
 */
final class Schedules {
  private final Diff diff;
  private final SnowflakeWriter writer;
  private final DeclaredSteps declared;

  /**
   * The tasks and alerts that must be suspended meanwhile, each with the first change that needs
   * it.
   */
  private final Map<ObjectKey, ChangePlan> touched = new TreeMap<>();

  private final Set<ObjectKey> climbed = new HashSet<>();
  private final Set<ObjectKey> pausedPipes = new HashSet<>();

  Schedules(Diff diff, SnowflakeWriter writer, DeclaredSteps declared) {
    this.diff = diff;
    this.writer = writer;
    this.declared = declared;
  }

  void alter(ChangePlan plan) {
    Change change = plan.change();
    SchemaObject target = plan.target();
    touch(plan, change.key());
    for (Detail detail : change.details(STARTED)) {
      plan.safe(detail);
      if (!target.get(STARTED)) {
        plan.effect(
            detail, Effect.Type.READERS_DISTURBED, "it stops running", Recovery.by("resume it"));
      }
    }
    if (target.kind().equals(ALERT)
        && plan.current().declared(SCHEDULE).isPresent() != target.declared(SCHEDULE).isPresent()) {
      declared.replace(plan, target, "");
      return;
    }
    // A task has a schedule, predecessors or a root to finalise, so the old one goes first.
    predecessors(plan, "REMOVE", Phase.RELEASE, plan.current(), target);
    List<Attribute<?>> changed = DeclaredSteps.changed(change, Attribute.Alteration.SET);
    changed.stream()
        .sorted(Comparator.comparing(attribute -> target.declared(attribute).isPresent()))
        .forEach(attribute -> plan.step(Phase.DERIVE, writer.set(target, attribute)));
    predecessors(plan, "ADD", Phase.DERIVE, target, plan.current());
    boolean alert = target.kind().equals(ALERT);
    if (change.alters(CONDITION)) {
      plan.step(
          Phase.DERIVE,
          writer.alter(
              target,
              target
                  .declared(CONDITION)
                  .map(
                      condition ->
                          alert
                              ? "MODIFY CONDITION EXISTS (\n" + condition + "\n)"
                              : "MODIFY WHEN " + condition)
                  .orElse("REMOVE WHEN")));
    }
    if (change.alters(ACTION)) {
      plan.step(
          Phase.DERIVE,
          writer.alter(target, (alert ? "MODIFY ACTION\n" : "MODIFY AS\n") + target.get(ACTION)));
    }
  }

  private void predecessors(
      ChangePlan plan, String verb, Phase phase, SchemaObject has, SchemaObject lacks) {
    List<ObjectName> names =
        has.get(AFTER).stream().filter(name -> !lacks.get(AFTER).contains(name)).toList();
    if (!names.isEmpty()) {
      plan.step(phase, writer.alter(plan.target(), verb + " AFTER " + writer.value(AFTER, names)));
    }
  }

  /** Says that a task or alert is created, changed or dropped. */
  void touch(ChangePlan plan, ObjectKey key) {
    touched.putIfAbsent(key, plan);
    Deque<ObjectKey> pending = new ArrayDeque<>(List.of(key));
    while (!pending.isEmpty()) {
      ObjectKey task = pending.removeFirst();
      if (!climbed.add(task)) {
        continue;
      }
      List<SchemaObject> sides =
          Stream.concat(diff.current(task).stream(), diff.target(task).stream()).toList();
      if (sides.isEmpty()) {
        plan.gap(
            "its graph has "
                + task
                + ", which neither side defines, so it is not known whether the graph is running; declare that task");
      }
      for (SchemaObject side : sides) {
        parents(side).forEach(pending::add);
        if (parents(side).isEmpty()) {
          touched.putIfAbsent(task, plan);
        }
      }
    }
  }

  private static List<ObjectKey> parents(SchemaObject task) {
    return Stream.concat(task.get(AFTER).stream(), task.declared(FINALIZE).stream())
        .map(name -> new ObjectKey(TASK.namespace(), name))
        .toList();
  }

  /** Stops the tasks and pipes that name a table while it is rebuilt. */
  void pauseUsersOf(ChangePlan plan) {
    for (SchemaObject user : diff.dependents(plan.change().key())) {
      if (user.kind().has(STARTED) && user.get(STARTED)) {
        touch(plan, user.key());
      } else if (user.kind().equals(PIPE)
          && pause(plan, user)
          && diff.target(user.key()).filter(pipe -> !pipe.get(PAUSED)).isPresent()) {
        plan.stepOn(user, Phase.RESUME, writer.alter(user, "SET PIPE_EXECUTION_PAUSED = FALSE"));
      }
    }
  }

  /** Pauses a live pipe, unless it is paused. Says whether it did. */
  boolean pause(ChangePlan plan, SchemaObject pipe) {
    if (pipe.get(PAUSED) || !pausedPipes.add(pipe.key())) {
      return false;
    }
    plan.stepOn(pipe, Phase.PAUSE, writer.alter(asLive(pipe), "SET PIPE_EXECUTION_PAUSED = TRUE"));
    plan.effectOn(
        pipe,
        Effect.Type.PAUSED,
        "the pipe is paused",
        Recovery.by("set PIPE_EXECUTION_PAUSED = FALSE"));
    return true;
  }

  /** Stops a task or pipe around a change of owner. Says whether the object is one. */
  boolean handOver(ChangePlan plan, ObjectKey key) {
    Optional<SchemaObject> object =
        diff.target(key).filter(found -> found.kind().equals(TASK) || found.kind().equals(PIPE));
    if (object.isPresent() && object.get().kind().equals(TASK)) {
      touch(plan, key);
    } else if (object.isPresent() && !object.get().get(PAUSED)) {
      plan.stepOn(
          object.get(),
          Phase.ATTACH,
          writer.alter(object.get(), "SET PIPE_EXECUTION_PAUSED = TRUE"));
      plan.stepOn(
          object.get(),
          Phase.RESUME,
          "SELECT SYSTEM$PIPE_FORCE_RESUME(" + writer.literal(writer.name(key.name())) + ")");
    }
    return object.isPresent();
  }

  /** Roots stop first and start last. */
  void plan() {
    touched.forEach(
        (key, plan) -> {
          Optional<SchemaObject> running = diff.current(key).filter(task -> task.get(STARTED));
          Optional<SchemaObject> wanted = diff.target(key).filter(task -> task.get(STARTED));
          running.ifPresent(
              task -> {
                boolean root = parents(task).isEmpty();
                plan.stepOn(
                    task,
                    root ? Phase.PAUSE : Phase.UNLINK,
                    writer.alter(root ? asLive(task) : task, "SUSPEND"));
                if (root && wanted.isPresent()) {
                  plan.effectOn(
                      task,
                      Effect.Type.PAUSED,
                      "it is suspended while " + plan.change().name() + " changes",
                      Recovery.by("resume it"));
                }
              });
          wanted.ifPresent(
              task ->
                  plan.stepOn(
                      task,
                      parents(task).isEmpty() ? Phase.RESUME : Phase.RESUME_PARTS,
                      writer.alter(task, "RESUME")));
        });
  }

  /** Nothing is renamed yet when things are paused. */
  private SchemaObject asLive(SchemaObject object) {
    return diff.original(object.key()).orElse(object);
  }
}
