package dev.driftgate.databricks.internal.plan;

import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY_AUTO;
import static dev.driftgate.databricks.DatabricksKinds.DEFAULT_COLLATION;
import static dev.driftgate.databricks.DatabricksKinds.MATERIALIZED_VIEW;
import static dev.driftgate.databricks.DatabricksKinds.METRIC_VIEW;
import static dev.driftgate.databricks.DatabricksKinds.PARTITIONED_BY;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;
import static dev.driftgate.databricks.DatabricksKinds.QUERY;
import static dev.driftgate.databricks.DatabricksKinds.SCHEMA_MODE;
import static dev.driftgate.databricks.DatabricksKinds.VIEW;
import static dev.driftgate.databricks.DatabricksKinds.YAML;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.driftgate.databricks.internal.align.UnseenAttributes;
import dev.driftgate.databricks.internal.delta.DeltaTables;
import dev.driftgate.databricks.internal.syntax.DatabricksWriter;
import dev.driftgate.databricks.internal.syntax.PipelineDatasets;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.plan.DeclaredSteps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Plans changes to views, materialized views and metric views. A view keeps the columns and types
 * that its query had when it was set, and casts to them by position, so its query is set again when
 * a source changes. Not thread-safe.
 *
 * @see <a
 *     href="https://docs.databricks.com/sql/language-manual/sql-ref-syntax-ddl-create-view.html">CREATE
 *     VIEW</a>
 */
final class ViewPlanner {
  /** The names in a view's query, and whether it selects all columns of any relation. */
  private record Reads(Set<String> words, boolean all) {}

  private final Diff diff;
  private final DatabricksWriter writer;
  private final DeclaredSteps declared;
  private final Set<ObjectKey> restated = new HashSet<>();
  private final Map<ObjectKey, Reads> reads = new HashMap<>();
  private final List<ChangePlan> sources = new ArrayList<>();

  ViewPlanner(Diff diff, DatabricksWriter writer, DeclaredSteps declared) {
    this.diff = diff;
    this.writer = writer;
    this.declared = declared;
  }

  void alter(ChangePlan plan) {
    SchemaObject view = plan.target();
    Change change = plan.change();
    boolean redefined = DeclaredSteps.redefinesView(plan);
    change.details(PROPERTIES).forEach(plan::safe);
    if (redefined) {
      restated.add(view.key());
      sourceChanged(plan);
    }
    if (view.kind().equals(MATERIALIZED_VIEW)) {
      materialized(plan, redefined);
    } else if (change.alters(DEFAULT_COLLATION) || (redefined && hasOwnColumnNames(view))) {
      declared.replace(plan, DeltaTables.creatable(view), "");
    } else {
      if (redefined) {
        setQuery(plan, view);
      } else {
        change.details(Detail.OfColumn.class).forEach(detail -> comment(plan, view, detail.to()));
      }
      declared.set(plan, Phase.DERIVE);
      Stream.of(writer.setChanged(plan, PROPERTIES), writer.unsetRemoved(plan, PROPERTIES))
          .flatMap(Optional::stream)
          .forEach(sql -> plan.step(Phase.DERIVE, sql));
    }
  }

  private void materialized(ChangePlan plan, boolean redefined) {
    Change change = plan.change();
    if (!redefined
        && Stream.of(PROPERTIES, CLUSTER_BY, CLUSTER_BY_AUTO, DEFAULT_COLLATION)
            .noneMatch(change::alters)) {
      StreamingTablePlanner.inPlace(plan, writer, declared);
      return;
    }
    SchemaObject view = DatasetDefinitions.of(plan, writer);
    if (change.alters(PARTITIONED_BY)) {
      declared.recreate(plan, view);
    } else {
      declared.replace(plan, view, "");
    }
    plan.effect(
        Effect.Type.DATA_REWRITTEN,
        "the materialized view is computed again in full",
        Recovery.by("restore the earlier definition, which computes it again"));
  }

  /**
   * Whether the view names its own columns, and so must be replaced. ALTER VIEW keeps the grants
   * that a replacement loses, but accepts no column list.
   */
  private boolean hasOwnColumnNames(SchemaObject view) {
    return !writer.hasOnlyImpliedColumns(
        view.toBuilder()
            .columns(
                Lists.transform(view.columns(), column -> Column.builder(column.name()).build()))
            .build());
  }

  /**
   * Sets a view's query. That wipes the comments and tags of its columns, so they are set again.
   */
  private void setQuery(ChangePlan plan, SchemaObject view) {
    plan.stepOn(
        view,
        Phase.DERIVE,
        writer.alter(
            view,
            view.kind().equals(METRIC_VIEW)
                ? "AS " + writer.body(view.get(YAML))
                : "AS\n" + view.get(QUERY)));
    view.columns().stream()
        .filter(column -> !column.comment().isEmpty())
        .forEach(column -> comment(plan, view, column));
    Set<Attachment> had =
        new HashSet<>(diff.current(view.key()).map(SchemaObject::attachments).orElse(List.of()));
    view.attachments().stream()
        .filter(tag -> tag.column().isPresent() && had.contains(tag))
        .forEach(
            tag ->
                writer
                    .attach(view, Optional.empty(), tag)
                    .forEach(sql -> plan.stepOn(view, Phase.DERIVE, sql)));
  }

  private void comment(ChangePlan plan, SchemaObject view, Column column) {
    plan.stepOn(
        view,
        Phase.DERIVE,
        "COMMENT ON COLUMN "
            + writer.name(view.name())
            + "."
            + writer.quote(column.name())
            + " IS "
            + writer.comment(column.comment()));
  }

  /** Records that the changed object's columns, or their types, may differ afterwards. */
  void sourceChanged(ChangePlan plan) {
    sources.add(plan);
  }

  void restateDependents() {
    for (ChangePlan plan : sources) {
      Predicate<SchemaObject> affected = affectedBy(plan);
      Deque<ObjectKey> pending = new ArrayDeque<>(List.of(plan.change().key()));
      while (!pending.isEmpty()) {
        ObjectKey source = pending.removeFirst();
        boolean direct =
            source.equals(plan.change().key()) && plan.change().kind().is(Kind.Trait.HOLDS_DATA);
        for (SchemaObject reader : diff.dependents(source)) {
          diff.target(reader.key())
              .filter(
                  view ->
                      view.kind().equals(VIEW)
                          && reader.kind().equals(VIEW)
                          && view.sources().contains(source)
                          && !PipelineDatasets.contains(view)
                          && !restated.contains(view.key()))
              .filter(view -> !direct || affected.test(view))
              .ifPresent(
                  view -> {
                    restated.add(view.key());
                    if (restate(plan, view, direct)) {
                      pending.add(view.key());
                    }
                  });
        }
      }
    }
  }

  private Reads reads(SchemaObject view) {
    Fragments fragments = writer.grammar().fragments();
    return reads.computeIfAbsent(
        view.key(),
        key ->
            new Reads(
                fragments.words(view.get(QUERY)), fragments.readsAllColumns(view.get(QUERY))));
  }

  private Predicate<SchemaObject> affectedBy(ChangePlan table) {
    List<Detail.OfColumn> details =
        table.change().details(Detail.OfColumn.class).stream()
            .filter(
                detail ->
                    List.of(
                            Detail.Aspect.COLUMN,
                            Detail.Aspect.TYPE,
                            Detail.Aspect.COLLATION,
                            Detail.Aspect.POSITION)
                        .contains(detail.aspect()))
            .toList();
    Set<String> changed =
        details.stream()
            .filter(
                detail ->
                    detail.column().isNested()
                        || !(detail.is(Action.CREATE) || detail.aspect() == Detail.Aspect.POSITION))
            .map(detail -> columnKey(table.livePath(detail.column()).column()))
            .collect(ImmutableSet.toImmutableSet());
    return view ->
        !details.isEmpty()
            && (reads(view).all() || !Collections.disjoint(changed, reads(view).words()));
  }

  private String columnKey(String name) {
    return writer.grammar().lexicon().columnKey(name);
  }

  /**
   * Brings a dependent view up to date, and returns whether it could. A view that names a removed
   * column cannot be repaired.
   */
  private boolean restate(ChangePlan cause, SchemaObject view, boolean direct) {
    Stream<String> gone =
        direct
            ? cause.change().details(Detail.OfColumn.class).stream()
                .filter(detail -> detail.is(Action.DROP) || detail.is(Action.RENAME))
                .map(detail -> cause.livePath(detail.column()).simple())
            : cause.target().columns().isEmpty()
                ? Stream.empty()
                : cause.current().columns().stream()
                    .map(Column::name)
                    .filter(
                        Predicate.not(
                            Set.copyOf(Lists.transform(cause.target().columns(), Column::name))
                                ::contains));
    Optional<String> missed =
        gone.filter(name -> reads(view).words().contains(columnKey(name))).findFirst();
    if (missed.isPresent()) {
      cause.effectOn(
          view,
          Effect.Type.READERS_DISTURBED,
          "it names " + missed.get() + ", which " + cause.change().name() + " no longer has",
          Recovery.by("correct its query"));
      return false;
    }
    SchemaObject stated = diff.project().find(view.key()).orElse(view);
    if (view.get(SCHEMA_MODE).equals("EVOLUTION")) {
      return true;
    }
    boolean misnumbered =
        hasOwnColumnNames(stated)
            && direct
            && reads(view).all()
            && cause.current().columns().size() != cause.target().columns().size();
    if (diff.isForeign(view.key())
        || misnumbered
        || UnseenAttributes.hasAttachments(diff.current(view.key()).orElse(view))) {
      cause.effectOn(
          view,
          Effect.Type.READERS_DISTURBED,
          "it keeps the columns that " + cause.change().name() + " had",
          Recovery.by("create it again, for the new columns"));
      return false;
    }
    if (hasOwnColumnNames(stated)) {
      declared.replace(cause, DeltaTables.creatable(view), "");
    } else {
      setQuery(cause, view.toBuilder().columns(stated.columns()).build());
    }
    return true;
  }
}
