package dev.driftgate.snowflake.internal.plan;

import static dev.driftgate.snowflake.SnowflakeKinds.SHOW_INITIAL_ROWS;
import static dev.driftgate.snowflake.SnowflakeKinds.SOURCE;
import static dev.driftgate.snowflake.SnowflakeKinds.STARTING_POINT;
import static dev.driftgate.snowflake.SnowflakeKinds.STREAM;
import static dev.driftgate.snowflake.SnowflakeKinds.VIEW;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Recovery;
import dev.driftgate.snowflake.RelationKinds;
import dev.driftgate.snowflake.internal.syntax.SnowflakeWriter;
import dev.driftgate.sql.plan.DeclaredSteps;
import dev.driftgate.sql.plan.StarViews;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Plans the side effects of changes on unchanged views, streams and dynamic tables. Not
 * thread-safe.
 *
 * @see <a href="https://docs.snowflake.com/sql-reference/sql/create-stream">CREATE STREAM</a>
 * @see <a href="https://docs.snowflake.com/user-guide/dynamic-tables/modify">Modify dynamic
 *     tables</a>
 */
final class DependentObjectPlanner {
  static final Recovery NO_OFFSET =
      Recovery.none("none: a stream has no UNDROP, and a new one starts from now");

  private record Cause(ChangePlan plan, SchemaObject source, String what, boolean repairable) {}

  private final Diff diff;

  private final DeclaredSteps declared;
  private final StarViews starViews;
  private final Set<ObjectKey> recreated = new HashSet<>();
  private final List<ChangePlan> reshaped = new ArrayList<>();
  private final List<ChangePlan> updated = new ArrayList<>();
  private final List<Cause> staleCauses = new ArrayList<>();
  private final List<Cause> reinitialiseCauses = new ArrayList<>();

  DependentObjectPlanner(Diff diff, SnowflakeWriter writer, DeclaredSteps declared) {
    this.diff = diff;
    this.starViews = new StarViews(diff, writer.grammar().fragments());

    this.declared = declared;
  }

  /**
   * Records that the changed object is dropped or recreated, which makes the streams on it stale.
   */
  void recreated(ChangePlan plan, String how) {
    boolean stays = diff.target(plan.change().key()).isPresent();
    recreated.add(plan.change().key());
    staleCauses.add(new Cause(plan, plan.current(), how, stays));
    if (stays) {
      reinitialises(plan, "is " + how);
    }
  }

  /** Records that the dynamic tables which read the changed object are reinitialised. */
  void reinitialises(ChangePlan plan, String why) {
    reinitialiseCauses.add(new Cause(plan, plan.current(), why, true));
  }

  /**
   * Records that change tracking is switched off. The stale streams are not recreated, since a new
   * stream would switch it on again.
   */
  void untracked(ChangePlan plan) {
    staleCauses.add(new Cause(plan, plan.current(), "no longer tracked", false));
    diff.changes().stream()
        .filter(
            change ->
                change.action() == Action.CREATE
                    && change.kind().equals(STREAM)
                    && change.object().get(SOURCE).equals(plan.change().name()))
        .findFirst()
        .ifPresent(
            stream ->
                plan.gap(
                    "it switches change tracking off, which the new "
                        + stream.object()
                        + " needs; leave it on"));
  }

  /**
   * Records that the object's columns change, which breaks a view that selects {@code *} from it.
   */
  void reshaped(ChangePlan plan) {
    reshaped.add(plan);
  }

  /** Records that the table's rows are updated, which its streams pass on. */
  void updated(ChangePlan plan) {
    updated.add(plan);
  }

  /** An append-only stream shows no update, and one that is replaced starts after it. */
  private void warnOfUpdates(ChangePlan plan, DependentStreams streams) {
    streams.over(plan.current(), new HashSet<>()).stream()
        .filter(stream -> !recreated.contains(stream.key()))
        .flatMap(stream -> diff.target(stream.key()).stream())
        .filter(
            stream ->
                STREAM
                    .attribute("APPEND_ONLY")
                    .flatMap(stream::find)
                    .filter(Boolean.TRUE::equals)
                    .isEmpty())
        .forEach(
            stream ->
                plan.effectOn(
                    stream,
                    Effect.Type.READERS_DISTURBED,
                    "it shows each row of "
                        + plan.change().name()
                        + " that a @fill writes as an update",
                    Recovery.by("have its consumer skip those updates, or apply them")));
  }

  void plan() {
    reshaped.forEach(this::starViews);
    DependentStreams streams = new DependentStreams(diff);
    Set<ObjectKey> seen = new HashSet<>();
    for (Cause cause : staleCauses) {
      for (SchemaObject stream : streams.over(cause.source(), seen)) {
        if (recreated.add(stream.key())) {
          SchemaObject target = diff.target(stream.key()).orElse(stream);
          cause
              .plan()
              .effectOn(
                  target,
                  Effect.Type.CURSOR_LOST,
                  "the stream goes stale because " + cause.source().name() + " is " + cause.what(),
                  NO_OFFSET);
          if (cause.repairable() && !diff.isForeign(stream.key())) {
            replaceStream(
                cause.plan(),
                diff.project()
                    .find(stream.key())
                    .map(stated -> target.toBuilder().copy(SOURCE, stated).build())
                    .orElse(target));
          }
        }
      }
    }
    updated.forEach(plan -> warnOfUpdates(plan, streams));
    Set<ObjectKey> reached = new HashSet<>();
    reinitialiseCauses.forEach(cause -> downstream(cause, reached));
  }

  /**
   * Recreates or reports the views that select {@code *} from the changed object. GET_DDL always
   * prints a column list, so the project decides whether a view has one.
   */
  private void starViews(ChangePlan plan) {
    for (Kind kind : List.of(VIEW, RelationKinds.MATERIALIZED_VIEW)) {
      for (SchemaObject view : starViews.over(kind, plan.change().key(), recreated)) {
        if (diff.isForeign(view.key())) {
          plan.effectOn(
              view,
              Effect.Type.READERS_DISTURBED,
              "it selects * from " + plan.change().name() + ", whose columns change",
              Recovery.by("have its owner create it again"));
        } else if (diff.project().find(view.key()).orElse(view).columns().isEmpty()) {
          declared.replace(
              plan, view.toBuilder().columns(List.of()).build(), SnowflakeWriter.COPY_GRANTS);
          Cause cause =
              new Cause(
                  plan, view, "replaced, since it selects * from " + plan.change().name(), true);
          staleCauses.add(cause);
          reinitialiseCauses.add(new Cause(plan, view, "is replaced", true));
          if (view.attachments().stream()
                  .anyMatch(attachment -> attachment.column().isPresent() && attachment.protects())
              || view.columns().stream().anyMatch(column -> !column.unknownClauses().isEmpty())) {
            plan.gap(
                view
                    + " must be recreated, since it selects *, but its columns would be unprotected meanwhile; list its columns");
          }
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
  }

  private void downstream(Cause cause, Set<ObjectKey> reached) {
    Deque<ObjectKey> pending = new ArrayDeque<>(List.of(cause.source().key()));
    while (!pending.isEmpty()) {
      for (SchemaObject reader : diff.dependents(pending.removeFirst())) {
        boolean dynamic = reader.kind().equals(RelationKinds.DYNAMIC_TABLE);
        if ((dynamic || reader.kind().equals(VIEW)) && reached.add(reader.key())) {
          pending.add(reader.key());
          diff.target(reader.key())
              .filter(table -> dynamic && !recreated.contains(table.key()))
              .ifPresent(
                  table ->
                      cause
                          .plan()
                          .effectOn(
                              table,
                              Effect.Type.DATA_REWRITTEN,
                              "the dynamic table is reinitialised because "
                                  + cause.source().name()
                                  + " "
                                  + cause.what(),
                              Recovery.by("none is needed")));
        } else if (reader.kind().equals(RelationKinds.MATERIALIZED_VIEW)
            && recreated.contains(cause.source().key())
            && diff.target(reader.key()).isPresent()
            && recreated.add(reader.key())) {
          // A materialized view is bound to the table itself, not to its name, so it is replaced
          // too.
          SchemaObject view = diff.target(reader.key()).orElseThrow();
          declared.replace(cause.plan(), view, SnowflakeWriter.COPY_GRANTS);
          cause
              .plan()
              .effectOn(
                  view,
                  Effect.Type.DATA_REWRITTEN,
                  "it is computed again because " + cause.source().name() + " " + cause.what(),
                  Recovery.by("none is needed"));
        }
      }
    }
  }

  /**
   * Replaces a stream without COPY GRANTS, which is in the syntax but documented as unsupported.
   */
  void replaceStream(ChangePlan plan, SchemaObject stream) {
    declared.replace(
        plan,
        stream.toBuilder().set(STARTING_POINT, null).set(SHOW_INITIAL_ROWS, null).build(),
        "");
  }
}
