package dev.driftgate.databricks;

import static dev.driftgate.databricks.DatabricksKinds.CATALOG;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY;
import static dev.driftgate.databricks.DatabricksKinds.CLUSTER_BY_AUTO;
import static dev.driftgate.databricks.DatabricksKinds.DEFAULT_COLLATION;
import static dev.driftgate.databricks.DatabricksKinds.MANAGED_LOCATION;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;
import static dev.driftgate.databricks.DatabricksKinds.QUERY;
import static dev.driftgate.databricks.DatabricksKinds.RETAIN_DROPPED_HOURS;
import static dev.driftgate.databricks.DatabricksKinds.SCHEMA_MODE;
import static dev.driftgate.databricks.DatabricksKinds.SCHEMA_PROPERTIES;
import static dev.driftgate.databricks.DatabricksKinds.STREAMING_TABLE;
import static dev.driftgate.databricks.DatabricksKinds.TABLE;
import static dev.driftgate.databricks.DatabricksKinds.VIEW;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.plan.ConstraintSteps;
import dev.driftgate.sql.plan.DeclaredSteps;
import dev.driftgate.sql.plan.StarViews;
import dev.driftgate.sql.plan.TableEffects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans one diff for Databricks, handing tables to their own planners. */
final class DatabricksPlanner {
  private static final Recovery FROM_HISTORY =
      Recovery.by("create it again from its earlier definition, and grant again");

  private final Diff diff;
  private final DatabricksWriter writer;
  private final DeclaredSteps declared;
  private final ConstraintSteps constraints;
  private final Supplier<Map<ObjectName, SchemaObject>> keyOwners =
      Suppliers.memoize(this::indexKeyNames);
  private final Set<ObjectKey> redefined = new HashSet<>();
  private final List<ChangePlan> reshaped = new ArrayList<>();

  DatabricksPlanner(Diff diff, DatabricksWriter writer) {
    this.diff = diff;
    this.writer = writer;
    this.declared = new DeclaredSteps(writer);
    this.constraints = new ConstraintSteps(diff, writer);
  }

  void plan(List<ChangePlan> plans) {
    for (ChangePlan plan : plans) {
      DeclaredSteps.declareNeeds(plan);
      switch (plan.change().action()) {
        case CREATE -> create(plan);
        case DROP -> drop(plan);
        case ALTER, RENAME -> alter(plan);
      }
    }
    // A view's * is expanded when its query is set, unless the view evolves.
    for (ChangePlan plan : reshaped) {
      for (SchemaObject view :
          StarViews.over(
              diff, writer.grammar().fragments(), VIEW, plan.change().key(), redefined)) {
        if (view.columns().isEmpty() && !view.get(SCHEMA_MODE).equals("EVOLUTION")) {
          plan.stepOn(view, Phase.DERIVE, writer.alter(view, "AS\n" + view.get(QUERY)));
        }
      }
    }
    DeclaredSteps.guardContents(diff, plans);
  }

  private void create(ChangePlan plan) {
    SchemaObject object = plan.target();
    if (object.kind().namespace().isContainer()) {
      declared.createContainer(
          plan,
          attribute -> {
            if (attribute.alteration() == Attribute.Alteration.REPLACE) {
              plan.gap(
                  "the platform creates this schema itself, and "
                      + attribute
                      + " cannot be set later; remove it");
            } else if (!attribute.equals(RETAIN_DROPPED_HOURS)) {
              plan.step(Phase.CONTAINERS, writer.set(object, attribute));
            }
          });
      object
          .declared(RETAIN_DROPPED_HOURS)
          .ifPresent(
              hours -> plan.step(Phase.CONTAINERS, writer.set(object, RETAIN_DROPPED_HOURS)));
    } else if (object.kind().equals(TABLE)) {
      Set<Constraint> taken = releaseKeyNames(plan);
      declared.create(
          plan,
          constraints.deferring(
              plan,
              DeltaTables.creatable(object),
              constraint -> constraint.isKey() && !taken.contains(constraint)));
    } else {
      declared.create(plan, DeltaTables.creatable(object));
    }
  }

  /**
   * A key's name is unique in its schema, so a table that is about to be dropped gives it up first.
   *
   * @return the target's constraints whose names another live table holds
   */
  private Set<Constraint> releaseKeyNames(ChangePlan plan) {
    Set<Constraint> taken = new HashSet<>();
    for (Constraint key : plan.target().constraints()) {
      key.name()
          .filter(name -> key.condition().isEmpty() && !name.isEmpty())
          .map(name -> keyOwners.get().get(plan.change().name().sibling(name)))
          .filter(owner -> !owner.key().equals(plan.change().key()))
          .ifPresent(
              owner -> {
                taken.add(key);
                if (diff.target(owner.key())
                    .filter(target -> target.kind().equals(owner.kind()))
                    .isEmpty()) {
                  owner.constraints().stream()
                      .filter(held -> held.name().equals(key.name()))
                      .forEach(held -> constraints.drop(plan, owner, held));
                }
              });
    }
    return taken;
  }

  private Map<ObjectName, SchemaObject> indexKeyNames() {
    Map<ObjectName, SchemaObject> owners = new HashMap<>();
    for (SchemaObject table : diff.currentObjects()) {
      table.constraints().stream()
          .filter(key -> key.condition().isEmpty())
          .flatMap(key -> key.name().stream())
          .forEach(name -> owners.put(table.name().sibling(name), table));
    }
    return owners;
  }

  private void drop(ChangePlan plan) {
    Kind kind = plan.change().kind();
    if (kind.equals(CATALOG)) {
      dropUndeclaredSchemas(plan);
    }
    declared.drop(plan, kind.is(Kind.Trait.HOLDS_DATA) ? DeltaTables.undrop(plan) : FROM_HISTORY);
    constraints.dropTable(plan);
    disturbStreams(plan, "is dropped");
  }

  /** A catalog can be dropped only when it is empty, and it is made with a default schema. */
  private void dropUndeclaredSchemas(ChangePlan plan) {
    ObjectKey catalog = plan.change().key();
    Stream.concat(
            Stream.of(new ObjectKey(Namespace.SCHEMA, catalog.name().child("default"))),
            diff.currentObjects().stream()
                .flatMap(object -> object.key().container().stream())
                .filter(schema -> schema.containers().contains(catalog)))
        .distinct()
        .filter(schema -> diff.current(schema).isEmpty())
        .forEach(
            schema -> plan.step(Phase.DROP, "DROP SCHEMA IF EXISTS " + writer.name(schema.name())));
  }

  private void alter(ChangePlan plan) {
    Change change = plan.change();
    declared.rename(plan);
    if (!diff.nameInNewContainer(change.before().orElseThrow())
        .qualifier()
        .equals(change.name().qualifier())) {
      plan.gap(
          "a rename is documented only within one schema; move it by hand, or remove the hint to drop it and create the new one");
    }
    if (change.kind().namespace().isContainer()) {
      container(plan);
    } else if (change.kind().equals(VIEW)) {
      view(plan);
    } else {
      table(plan);
    }
  }

  private void container(ChangePlan plan) {
    SchemaObject container = plan.target();
    DeclaredSteps.changed(plan.change(), Attribute.Alteration.REPLACE)
        .forEach(
            attribute ->
                plan.gap(
                    attribute
                        + " is fixed when a "
                        + DeclaredSteps.noun(container.kind())
                        + " is created; declare a new one"));
    declared.set(plan, Phase.CONTAINERS);
    plan.change().details(MANAGED_LOCATION).forEach(plan::safe);
    if (plan.change().alters(SCHEMA_PROPERTIES)) {
      plan.step(
          Phase.CONTAINERS,
          writer.setProperties(
              container, SCHEMA_PROPERTIES, changedProperties(plan, SCHEMA_PROPERTIES)));
    }
    for (Detail detail : plan.change().details(RETAIN_DROPPED_HOURS)) {
      SchemaObject live = plan.change().before().orElseThrow();
      long before =
          live.declared(RETAIN_DROPPED_HOURS)
              .or(() -> diff.live().inherited(live.key(), RETAIN_DROPPED_HOURS))
              .orElseGet(() -> live.get(RETAIN_DROPPED_HOURS));
      boolean shorter = container.get(RETAIN_DROPPED_HOURS) < before;
      plan.safe(detail);
      if (shorter) {
        plan.effect(
            detail,
            Effect.Type.HISTORY_LOST,
            "dropped tables are kept for less time",
            Recovery.none("none: files that are purged do not come back"));
      }
      plan.step(
          shorter ? Phase.FINISH : Phase.CONTAINERS, writer.set(container, RETAIN_DROPPED_HOURS));
    }
  }

  private static Map<String, String> changedProperties(
      ChangePlan plan, Attribute<Map<String, String>> attribute) {
    return plan.change().details(attribute).stream()
        .collect(
            Collectors.toMap(
                detail -> detail.property().orElseThrow(), detail -> detail.after().orElseThrow()));
  }

  /** ALTER VIEW keeps the grants that a replacement loses, but takes no column list. */
  private void view(ChangePlan plan) {
    SchemaObject view = plan.target();
    boolean requeried = DeclaredSteps.redefinesView(plan);
    List<Column> bare =
        Lists.transform(view.columns(), column -> Column.builder(column.name()).build());
    plan.change().details(PROPERTIES).forEach(plan::safe);
    if (requeried) {
      redefined.add(view.key());
      if (StarViews.mayReshape(plan)) {
        reshaped.add(plan);
      }
    }
    if (plan.change().alters(DEFAULT_COLLATION)
        || (requeried && !writer.hasOnlyImpliedColumns(view.toBuilder().columns(bare).build()))) {
      plan.step(Phase.DERIVE, writer.create("CREATE OR REPLACE", DeltaTables.creatable(view), ""));
      plan.effect(
          Effect.Type.GRANTS_LOST,
          "the view is replaced, since ALTER VIEW takes no column list or collation",
          Recovery.by("grant again"));
      return;
    }
    if (requeried) {
      plan.step(Phase.DERIVE, writer.alter(view, "AS\n" + view.get(QUERY)));
    }
    declared.set(plan, Phase.DERIVE);
    if (plan.change().alters(PROPERTIES)) {
      plan.step(
          Phase.DERIVE,
          writer.setProperties(view, PROPERTIES, changedProperties(plan, PROPERTIES)));
    }
    // A new query wipes the columns' comments.
    Stream<Column> commented =
        requeried
            ? view.columns().stream().filter(column -> !column.comment().isEmpty())
            : plan.change().details(Detail.OfColumn.class).stream().map(Detail.OfColumn::to);
    commented.forEach(
        column ->
            plan.step(
                Phase.DERIVE,
                "COMMENT ON COLUMN "
                    + writer.name(view.name())
                    + "."
                    + writer.quote(column.name())
                    + " IS "
                    + writer.literal(column.comment())));
  }

  private void table(ChangePlan plan) {
    Change change = plan.change();
    PropertySteps.declareEffects(plan);
    for (Attribute<?> attribute : List.of(CLUSTER_BY, CLUSTER_BY_AUTO)) {
      for (Detail detail : change.details(attribute)) {
        plan.safe(detail);
        if (plan.target().declared(attribute).isPresent()) {
          plan.effect(
              detail,
              Effect.Type.DATA_REWRITTEN,
              "OPTIMIZE will recluster the table",
              Recovery.by("restore the earlier keys, which is billed again"));
        }
      }
    }
    boolean rebuilt = false;
    if (change.kind().equals(STREAMING_TABLE)) {
      StreamingTables.alter(plan, writer);
    } else {
      releaseKeyNames(plan);
      TableEffects.declare(plan, TypeChanges::isLossless, DeltaTables.restore(plan));
      TableAlteration alteration = new TableAlteration(plan, writer, constraints);
      Optional<String> obstacle = alteration.obstacle();
      obstacle.ifPresentOrElse(new TableRebuild(plan, writer, constraints)::plan, alteration::plan);
      rebuilt = obstacle.isPresent();
    }
    if (rebuilt
        || change.details(Detail.OfColumn.class).stream()
            .anyMatch(detail -> detail.aspect() != Detail.Aspect.COMMENT)) {
      disturbStreams(plan, rebuilt ? "is rebuilt" : "gets another schema");
    }
    if (StarViews.reshapes(change)) {
      reshaped.add(plan);
    }
  }

  private void disturbStreams(ChangePlan plan, String how) {
    for (SchemaObject reader : diff.dependents(plan.change().key())) {
      diff.target(reader.key())
          .filter(
              target ->
                  target.kind().equals(STREAMING_TABLE)
                      && target.sources().contains(plan.change().key()))
          .ifPresent(
              target ->
                  plan.effectOn(
                      target,
                      Effect.Type.READERS_DISTURBED,
                      "it streams from " + plan.change().name() + ", which " + how,
                      Recovery.by(
                          "refresh it; after anything but an added column, it may need a full refresh")));
    }
  }
}
