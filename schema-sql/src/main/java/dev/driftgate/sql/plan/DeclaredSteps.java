package dev.driftgate.sql.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.sql.DdlWriter;
import dev.driftgate.sql.Queries;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The steps and effects that follow from a kind's declaration alone. */
public final class DeclaredSteps {
  private final DdlWriter writer;

  public DeclaredSteps(DdlWriter writer) {
    this.writer = writer;
  }

  /** The phase in which an object is created: after whatever it reads, if it reads anything. */
  public static Phase creationPhase(SchemaObject object) {
    if (object.kind().namespace().isContainer()) {
      return Phase.CONTAINERS;
    }
    return object.kind().is(Kind.Trait.HOLDS_DATA)
            && Queries.of(object).isEmpty()
            && object.sources().isEmpty()
        ? Phase.EXPAND
        : Phase.DERIVE;
  }

  /** Says that the change relies on the object's containers, and on everything that it reads. */
  public static void declareNeeds(ChangePlan plan) {
    if (plan.change().action() != Action.DROP) {
      plan.change().key().containers().forEach(plan::needs);
      plan.target().sources().forEach(plan::needs);
    }
  }

  public void create(ChangePlan plan, SchemaObject definition) {
    plan.step(creationPhase(definition), writer.create(definition));
  }

  /** A schema that the platform creates with its database is only given its attributes. */
  public void createContainer(ChangePlan plan, Consumer<Attribute<?>> set) {
    SchemaObject container = plan.target();
    if (!plan.diff().project().platform().isBuiltIn(container.key())) {
      create(plan, container);
      return;
    }
    plan.step(
        Phase.CONTAINERS,
        "CREATE " + container.kind() + " IF NOT EXISTS " + writer.name(container.name()));
    container.kind().attributes().stream()
        .filter(attribute -> container.declared(attribute).isPresent())
        .forEach(set);
    if (!container.unknownClauses().isEmpty()) {
      plan.gap(
          "the platform creates this schema itself, without the clauses that Driftgate does not understand; apply them by hand");
    }
  }

  /** Drops the object, with the effect that its traits imply. */
  public void drop(ChangePlan plan, Recovery recovery) {
    Kind kind = plan.change().kind();
    Effect.Type type =
        kind.is(Kind.Trait.HOLDS_CURSOR)
            ? Effect.Type.CURSOR_LOST
            : kind.is(Kind.Trait.HOLDS_DATA)
                ? Effect.Type.TABLE_DROPPED
                : Effect.Type.OBJECT_DROPPED;
    plan.effect(type, "the " + noun(kind) + " is dropped", recovery);
    plan.step(Phase.DROP, writer.drop(plan.current()));
  }

  /**
   * A container can go only with everything in it. Whatever would stay, or was not read, would be
   * lost without a finding.
   */
  public static void guardContents(Diff diff, List<ChangePlan> plans) {
    Map<ObjectKey, ChangePlan> dropped = new HashMap<>();
    plans.stream()
        .filter(
            plan ->
                plan.change().action() == Action.DROP
                    && plan.change().key().namespace().isContainer())
        .forEach(plan -> dropped.put(plan.change().key(), plan));
    if (dropped.isEmpty()) {
      return;
    }
    Stream.concat(
            diff.currentObjects().stream()
                .map(SchemaObject::key)
                .filter(key -> diff.target(key).isPresent()),
            diff.live().gaps().stream().flatMap(gap -> gap.key().stream()))
        .forEach(
            content ->
                content.containers().stream()
                    .map(dropped::get)
                    .filter(Objects::nonNull)
                    .forEach(
                        plan ->
                            plan.gap(
                                "it holds "
                                    + content
                                    + ", which is not dropped or was not read; move or drop that first")));
  }

  /** Renames the object if the change does, or says that the platform cannot. */
  public void rename(ChangePlan plan) {
    for (Detail.OfObject detail : plan.change().details(Detail.OfObject.class)) {
      if (detail.part() != Detail.OfObject.Part.NAME) {
        continue;
      }
      Kind kind = plan.change().kind();
      SchemaObject live = plan.change().before().orElseThrow();
      if (!kind.is(Kind.Trait.RENAMABLE)) {
        plan.gap(
            "the platform cannot rename a "
                + noun(kind)
                + "; remove the hint to drop it and create the new one");
      }
      SchemaObject old = live.toBuilder().name(plan.diff().nameInNewContainer(live)).build();
      plan.step(
          kind.namespace().isContainer() ? Phase.CONTAINERS : Phase.RENAME,
          writer.alter(old, "RENAME TO " + writer.name(plan.change().name())));
      plan.effect(
          detail, Effect.Type.RENAMED, "it was " + live.name(), Recovery.by("rename it back"));
    }
  }

  /** Sets every changed attribute that is declared to change by SET. */
  public void set(ChangePlan plan, Phase phase) {
    for (Attribute<?> attribute : changed(plan.change(), Attribute.Alteration.SET)) {
      plan.step(phase, writer.set(plan.target(), attribute));
    }
  }

  /** The changed attributes that are declared to change in this way. */
  public static List<Attribute<?>> changed(Change change, Attribute.Alteration way) {
    return change.kind().attributes().stream()
        .filter(attribute -> attribute.alteration() == way && change.alters(attribute))
        .toList();
  }

  /** Whether a view's query or output names change. Notes the output columns that go. */
  public static boolean redefinesView(ChangePlan plan) {
    Change change = plan.change();
    boolean redefined = !changed(change, Attribute.Alteration.REPLACE).isEmpty();
    for (Detail.OfObject detail : change.details(Detail.OfObject.class)) {
      redefined |= detail.part() == Detail.OfObject.Part.COLUMNS;
      plan.safe(detail);
    }
    change.details(Detail.OfColumn.class).forEach(plan::safe);
    Set<String> kept = plan.target().columns().stream().map(Column::name).collect(toImmutableSet());
    List<String> gone =
        plan.current().columns().stream()
            .map(Column::name)
            .filter(name -> !kept.contains(name))
            .toList();
    if (!kept.isEmpty() && !gone.isEmpty()) {
      plan.effect(
          Effect.Type.READERS_DISTURBED,
          "the view no longer has " + String.join(", ", gone),
          Recovery.by("restore the earlier definition"));
    }
    return redefined;
  }

  /** The kind as a sentence names it. */
  public static String noun(Kind kind) {
    return kind.keyword().toLowerCase(Locale.ROOT);
  }
}
