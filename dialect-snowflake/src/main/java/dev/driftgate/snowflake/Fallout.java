package dev.driftgate.snowflake;

import static dev.driftgate.snowflake.SnowflakeKinds.SHOW_INITIAL_ROWS;
import static dev.driftgate.snowflake.SnowflakeKinds.SOURCE_KIND;
import static dev.driftgate.snowflake.SnowflakeKinds.STARTING_POINT;
import static dev.driftgate.snowflake.SnowflakeKinds.STREAM;
import static dev.driftgate.snowflake.SnowflakeKinds.VIEW;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.plan.StarViews;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a change does to views and streams that the project leaves as they are. Not thread-safe. */
final class Fallout {
  static final Recovery NO_OFFSET =
      Recovery.none("none: a stream has no UNDROP, and a new one starts from now");

  private record Cause(ChangePlan plan, SchemaObject source, String what, boolean mendable) {}

  private final Diff diff;
  private final SnowflakeWriter writer;
  private final Set<ObjectKey> remade = new HashSet<>();
  private final List<ChangePlan> reshaped = new ArrayList<>();
  private final List<Cause> staling = new ArrayList<>();

  Fallout(Diff diff, SnowflakeWriter writer) {
    this.diff = diff;
    this.writer = writer;
  }

  /** The changed object is dropped or made again, so streams on it lose their place. */
  void remade(ChangePlan plan, String how) {
    remade.add(plan.change().key());
    staling.add(new Cause(plan, plan.current(), how, diff.target(plan.change().key()).isPresent()));
  }

  /** A new stream would only switch change tracking on again. */
  void untracked(ChangePlan plan) {
    staling.add(new Cause(plan, plan.current(), "no longer tracked", false));
  }

  /** The changed object has other columns, which breaks a view that selects them all. */
  void reshaped(ChangePlan plan) {
    reshaped.add(plan);
  }

  void plan() {
    for (ChangePlan plan : reshaped) {
      for (SchemaObject view :
          StarViews.over(diff, writer.grammar().fragments(), VIEW, plan.change().key(), remade)) {
        if (view.columns().isEmpty()) {
          plan.stepOn(view, Phase.DERIVE, writer.replace(view));
          Protections.requireVisible(plan, view);
          staling.add(
              new Cause(
                  plan, view, "replaced, since it selects * from " + plan.change().name(), true));
        } else {
          plan.effectOn(
              view,
              Effect.Type.READERS_DISTURBED,
              "it names its columns but selects * from "
                  + plan.change().name()
                  + ", whose columns change",
              Recovery.by("correct its column list, and create it again"));
        }
      }
    }
    for (Cause cause : staling) {
      for (SchemaObject stream : streamsOver(diff, cause.source().key())) {
        if (remade.add(stream.key())) {
          SchemaObject target = diff.target(stream.key()).orElse(stream);
          cause
              .plan()
              .effectOn(
                  target,
                  Effect.Type.CURSOR_LOST,
                  "the stream goes stale because " + cause.source().name() + " is " + cause.what(),
                  NO_OFFSET);
          if (cause.mendable()) {
            replaceStream(cause.plan(), target);
          }
        }
      }
    }
  }

  /** COPY GRANTS is in a stream's syntax, but is documented as unsupported. */
  void replaceStream(ChangePlan plan, SchemaObject stream) {
    SchemaObject fresh =
        stream.toBuilder().set(STARTING_POINT, null).set(SHOW_INITIAL_ROWS, null).build();
    plan.stepOn(stream, Phase.DERIVE, writer.create("CREATE OR REPLACE", fresh, ""));
    plan.effectOn(
        stream, Effect.Type.GRANTS_LOST, "the stream is replaced", Recovery.by("grant again"));
  }

  /** The live streams on an object, or on any view over it. */
  static List<SchemaObject> streamsOver(Diff diff, ObjectKey source) {
    Traverser<ObjectKey> views =
        Traverser.forGraph(
            key ->
                diff.dependents(key).stream()
                    .filter(object -> object.kind().equals(VIEW))
                    .map(SchemaObject::key)
                    .toList());
    return Streams.stream(views.breadthFirst(source))
        .flatMap(key -> diff.dependents(key).stream())
        .filter(object -> object.kind().equals(STREAM) && !object.get(SOURCE_KIND).equals("STAGE"))
        .toList();
  }
}
