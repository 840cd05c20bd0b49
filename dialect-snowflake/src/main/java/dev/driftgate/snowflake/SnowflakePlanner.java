package dev.driftgate.snowflake;

import static dev.driftgate.snowflake.SnowflakeKinds.CHANGE_TRACKING;
import static dev.driftgate.snowflake.SnowflakeKinds.EXTERNAL_TABLE;
import static dev.driftgate.snowflake.SnowflakeKinds.LOCATION;
import static dev.driftgate.snowflake.SnowflakeKinds.MANAGED_ACCESS;
import static dev.driftgate.snowflake.SnowflakeKinds.RETENTION_DAYS;
import static dev.driftgate.snowflake.SnowflakeKinds.SECURE;
import static dev.driftgate.snowflake.SnowflakeKinds.STREAM;
import static dev.driftgate.snowflake.SnowflakeKinds.TRANSIENT;
import static dev.driftgate.snowflake.SnowflakeKinds.VIEW;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.plan.ConstraintSteps;
import dev.driftgate.sql.plan.DeclaredSteps;
import dev.driftgate.sql.plan.StarViews;
import dev.driftgate.sql.plan.TableEffects;
import java.util.List;
import java.util.Optional;

/** Plans one diff for Snowflake, handing tables to their own planners. */
final class SnowflakePlanner {
  private static final Recovery FROM_HISTORY =
      Recovery.by("create it again from its earlier definition, and grant again");

  private final Diff diff;
  private final SnowflakeWriter writer;
  private final DeclaredSteps declared;
  private final ConstraintSteps constraints;
  private final Fallout fallout;

  SnowflakePlanner(Diff diff, SnowflakeWriter writer) {
    this.diff = diff;
    this.writer = writer;
    this.declared = new DeclaredSteps(writer);
    this.constraints = new ConstraintSteps(diff, writer);
    this.fallout = new Fallout(diff, writer);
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
    fallout.plan();
    DeclaredSteps.guardContents(diff, plans);
    guardSession(plans);
  }

  private void create(ChangePlan plan) {
    SchemaObject object = plan.target();
    if (object.kind().namespace().isContainer()) {
      declared.createContainer(plan, attribute -> setOnContainer(plan, attribute));
    } else {
      declared.create(plan, constraints.deferring(plan, object, constraint -> true));
    }
  }

  private void drop(ChangePlan plan) {
    Kind kind = plan.change().kind();
    Recovery recovery = FROM_HISTORY;
    if (kind.equals(STREAM)) {
      recovery = Fallout.NO_OFFSET;
    } else if (kind.equals(EXTERNAL_TABLE)) {
      recovery = Recovery.by("its files stay; create it again over them, and grant again");
    } else if (kind.has(RETENTION_DAYS)) {
      recovery = TimeTravel.ofDrop(plan);
    }
    declared.drop(plan, recovery);
    constraints.dropTable(plan);
    fallout.remade(plan, "dropped");
  }

  private void alter(ChangePlan plan) {
    Change change = plan.change();
    Kind kind = change.kind();
    declared.rename(plan);
    if (change.alters(CHANGE_TRACKING) && !plan.target().get(CHANGE_TRACKING)) {
      fallout.untracked(plan);
    }
    if (kind.namespace().isContainer()) {
      container(plan);
    } else if (kind.equals(VIEW)) {
      view(plan);
    } else if (kind.equals(STREAM)) {
      stream(plan);
    } else {
      table(plan);
    }
  }

  private void container(ChangePlan plan) {
    declared.set(plan, Phase.CONTAINERS);
    TimeTravel.planSettings(plan, writer, Phase.CONTAINERS, false);
    for (Attribute<?> attribute : List.of(TRANSIENT, MANAGED_ACCESS)) {
      for (Detail detail : plan.change().details(attribute)) {
        setOnContainer(plan, attribute);
        plan.safe(detail);
        if (attribute.equals(MANAGED_ACCESS) && !plan.target().get(MANAGED_ACCESS)) {
          plan.effect(
              detail,
              Effect.Type.PROTECTION_REMOVED,
              "objects' owners can grant access again",
              Recovery.by("enable managed access, and review what was granted meanwhile"));
        }
      }
    }
  }

  private void setOnContainer(ChangePlan plan, Attribute<?> attribute) {
    SchemaObject container = plan.target();
    if (attribute.equals(TRANSIENT)) {
      plan.gap(
          "TRANSIENT is fixed when a "
              + DeclaredSteps.noun(container.kind())
              + " is created; declare a new one, and move the objects with @renamed-from");
    } else {
      plan.step(
          Phase.CONTAINERS,
          attribute.equals(MANAGED_ACCESS)
              ? writer.alter(
                  container,
                  (container.get(MANAGED_ACCESS) ? "ENABLE" : "DISABLE") + " MANAGED ACCESS")
              : writer.set(container, attribute));
    }
  }

  private void view(ChangePlan plan) {
    SchemaObject view = plan.target();
    boolean replaced = DeclaredSteps.redefinesView(plan);
    TimeTravel.planSettings(plan, writer, Phase.DERIVE, replaced);
    if (replaced) {
      plan.step(Phase.DERIVE, writer.replace(view));
      Protections.requireVisible(plan, view);
      fallout.remade(plan, "replaced");
      if (StarViews.mayReshape(plan)) {
        fallout.reshaped(plan);
      }
    } else {
      declared.set(plan, Phase.DERIVE);
      plan.change()
          .details(Detail.OfColumn.class)
          .forEach(detail -> plan.step(Phase.DERIVE, writer.commentOn(view, detail.to())));
    }
    for (Detail detail : plan.change().details(SECURE)) {
      plan.safe(detail);
      if (!view.get(SECURE)) {
        plan.effect(
            detail,
            Effect.Type.PROTECTION_REMOVED,
            "the view is no longer secure",
            Recovery.by("set SECURE again; what was seen meanwhile stays seen"));
      }
    }
  }

  private void stream(ChangePlan plan) {
    if (DeclaredSteps.changed(plan.change(), Attribute.Alteration.REPLACE).isEmpty()) {
      declared.set(plan, Phase.DERIVE);
      return;
    }
    plan.change().details().forEach(plan::safe);
    plan.effect(
        Effect.Type.CURSOR_LOST,
        "the stream is replaced, since only its comment can change in place",
        Fallout.NO_OFFSET);
    fallout.replaceStream(plan, plan.target());
    fallout.remade(plan, "replaced");
  }

  private void table(ChangePlan plan) {
    TableAlteration alteration = new TableAlteration(plan, writer, constraints);
    Optional<String> obstacle = alteration.obstacle();
    if (plan.change().kind().equals(EXTERNAL_TABLE)) {
      TableEffects.declare(
          plan, TypeChanges::isLossless, Recovery.by("its files stay; declare the column again"));
      plan.change()
          .details(LOCATION)
          .forEach(
              detail ->
                  plan.effect(
                      detail,
                      Effect.Type.LOCATION_CHANGED,
                      "the table reads other files",
                      Recovery.by("set the earlier location again")));
      obstacle.ifPresent(reason -> plan.step(Phase.DERIVE, writer.replace(plan.target())));
    } else {
      TableRebuild rebuild = new TableRebuild(plan, writer, constraints);
      TableEffects.declare(
          plan,
          TypeChanges::isLossless,
          obstacle.isPresent() ? rebuild.recovery() : TimeTravel.ofColumns(plan));
      TimeTravel.planSettings(plan, writer, Phase.EXPAND, obstacle.isPresent());
      obstacle.ifPresent(rebuild::plan);
    }
    if (obstacle.isPresent()) {
      fallout.remade(plan, "rebuilt");
    } else {
      declared.set(plan, Phase.EXPAND);
      alteration.plan();
    }
    if (StarViews.reshapes(plan.change())) {
      fallout.reshaped(plan);
    }
  }

  /** Creating a database or schema makes it current, which would capture later partial names. */
  private void guardSession(List<ChangePlan> plans) {
    int switched =
        plans.stream()
            .map(ChangePlan::change)
            .filter(
                change ->
                    change.action() == Action.CREATE && change.kind().namespace().isContainer())
            .mapToInt(
                change ->
                    change.kind().namespace().depth() - change.name().parts().size() == 0 ? 2 : 1)
            .max()
            .orElse(0);
    for (ChangePlan plan : plans) {
      ObjectKey key = plan.change().key();
      int missing = key.namespace().depth() - key.name().parts().size();
      if ((switched == 2 && missing > 0) || (switched == 1 && missing > 1)) {
        plan.gap(
            "its name is not fully qualified, and the script creates a database or schema, which becomes the current one; qualify it, or give a default database and schema");
      }
    }
  }
}
