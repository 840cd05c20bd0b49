package dev.driftgate.snowflake.internal.plan;

import static dev.driftgate.snowflake.SnowflakeKinds.CHANGE_TRACKING;
import static dev.driftgate.snowflake.SnowflakeKinds.ERROR_LOGGING;
import static dev.driftgate.snowflake.SnowflakeKinds.MAX_EXTENSION_DAYS;
import static dev.driftgate.snowflake.SnowflakeKinds.RETENTION_DAYS;
import static dev.driftgate.snowflake.SnowflakeKinds.ROW_TIMESTAMP;
import static dev.driftgate.snowflake.SnowflakeKinds.SOURCE;
import static dev.driftgate.snowflake.SnowflakeKinds.STREAM;
import static dev.driftgate.snowflake.SnowflakeKinds.TRANSIENT;

import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import dev.driftgate.snowflake.RelationKinds;
import dev.driftgate.snowflake.internal.describe.UnseenAttributes;
import dev.driftgate.snowflake.internal.values.SnowflakeFacts;
import dev.driftgate.sql.DdlWriter;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Works out how long Snowflake keeps an object's history, and which changes shorten that.
 *
 * @see <a href="https://docs.snowflake.com/user-guide/data-time-travel">Time Travel</a>
 */
public final class TimeTravel {

  private static final Recovery UNKNOWN =
      Recovery.none("none that is known: its Time Travel retention could not be read");

  private TimeTravel() {}

  /**
   * The recovery from a drop. If the container is dropped too, its retention also limits the
   * recovery.
   */
  static Recovery ofDrop(ChangePlan plan) {
    if (plan.change().kind().equals(RelationKinds.HYBRID_TABLE)) {
      return Recovery.none("none: a hybrid table has no UNDROP");
    }
    if (isExternallyCatalogued(plan)) {
      return Recovery.none(
          "none that is dependable: the drop may reach the external catalog, and its files");
    }
    if (isUnknown(plan)) {
      return UNKNOWN;
    }
    long days = liveValue(plan, RETENTION_DAYS).getMin();
    for (ObjectKey container : plan.change().key().containers()) {
      if (plan.diff().target(container).isEmpty() && plan.diff().current(container).isPresent()) {
        days = Math.min(days, effective(plan.diff()::current, container, RETENTION_DAYS));
      }
    }
    return within(days, "UNDROP " + plan.change().kind().addressedAs());
  }

  /** The recovery of a table's earlier columns and rows. */
  static Recovery ofColumns(ChangePlan plan) {
    if (plan.change().kind().equals(RelationKinds.HYBRID_TABLE) || isExternallyCatalogued(plan)) {
      return Recovery.none("none: this type of table cannot be cloned");
    }
    if (isUnknown(plan)) {
      return UNKNOWN;
    }
    return within(
        Math.min(
            liveValue(plan, RETENTION_DAYS).getMin(),
            effective(plan.diff()::target, plan.change().key(), RETENTION_DAYS)),
        "clone the table from Time Travel, BEFORE the statement,");
  }

  /**
   * Whether a live read missed the retention of the object, or of a container that goes with it.
   */
  private static boolean isUnknown(ChangePlan plan) {
    return Stream.concat(
            Stream.of(plan.current()),
            plan.change().key().containers().stream()
                .filter(container -> plan.diff().target(container).isEmpty())
                .flatMap(container -> plan.diff().current(container).stream()))
        .anyMatch(object -> UnseenAttributes.has(object, RETENTION_DAYS));
  }

  private static boolean isExternallyCatalogued(ChangePlan plan) {
    return plan.change().kind().equals(RelationKinds.ICEBERG_TABLE)
        && !plan.current().get(RelationKinds.ICEBERG_CATALOG).equals("SNOWFLAKE");
  }

  private static Recovery within(long days, String way) {
    return days == 0
        ? Recovery.none("none: its Time Travel retention is 0 days")
        : Recovery.by(way + " within " + days + (days == 1 ? " day" : " days"));
  }

  /**
   * The range of values that the live setting may have. A replayed ALTER does not update facts, so
   * facts and declarations can disagree; the caller takes the worse case.
   */
  private static LongSummaryStatistics liveValue(ChangePlan plan, Attribute<Long> attribute) {
    ObjectKey key = plan.change().key();
    LongSummaryStatistics days = new LongSummaryStatistics();
    plan.current()
        .fact(
            attribute.equals(RETENTION_DAYS)
                ? SnowflakeFacts.RETENTION_DAYS
                : SnowflakeFacts.EXTENSION_DAYS)
        .ifPresent(days::accept);
    if (days.getCount() == 0
        || plan.current().declared(attribute).isPresent()
        || plan.diff().live().inherited(key, attribute).isPresent()) {
      days.accept(effective(plan.diff()::current, key, attribute));
    }
    return days;
  }

  /** The object's own value, else the nearest container's, else the default. */
  private static long effective(
      Function<ObjectKey, Optional<SchemaObject>> side, ObjectKey key, Attribute<Long> attribute) {
    List<SchemaObject> chain =
        Stream.concat(Stream.of(key), key.containers().stream())
            .flatMap(at -> side.apply(at).stream())
            .toList();
    long days =
        chain.stream()
            .flatMap(object -> object.declared(attribute).stream())
            .findFirst()
            .or(attribute::defaultValue)
            .orElseThrow();
    return attribute.equals(RETENTION_DAYS)
            && chain.stream().anyMatch(object -> object.get(TRANSIENT))
        ? Math.min(days, 1)
        : days;
  }

  /**
   * Plans changes to the settings that keep history. A change that deletes history goes last, so
   * that the earlier steps stay recoverable.
   *
   * @param restated whether a new CREATE already carries the values
   */
  static void planSettings(ChangePlan plan, DdlWriter writer, Phase phase, boolean restated) {
    for (Attribute<?> attribute :
        List.of(
            RETENTION_DAYS, MAX_EXTENSION_DAYS, CHANGE_TRACKING, ERROR_LOGGING, ROW_TIMESTAMP)) {
      for (Detail.OfAttribute detail : plan.change().details(attribute)) {
        Optional<String> loss = loss(plan, attribute);
        plan.safe(detail);
        loss.ifPresent(
            what ->
                plan.effect(
                    detail,
                    Effect.Type.HISTORY_LOST,
                    what,
                    Recovery.none("none: setting it again brings nothing back")));
        if (!restated) {
          plan.step(loss.isPresent() ? Phase.FINISH : phase, writer.set(plan.target(), attribute));
        }
      }
    }
    if (plan.change().alters(TRANSIENT)
        && !plan.change().alters(RETENTION_DAYS)
        && !plan.change().kind().namespace().isContainer()
        && effective(plan.diff()::target, plan.change().key(), RETENTION_DAYS)
            < liveValue(plan, RETENTION_DAYS).getMax()) {
      plan.effect(
          Effect.Type.HISTORY_LOST,
          "a transient table keeps at most one day",
          Recovery.none("none: making it permanent again brings nothing back"));
    }
    // Moving an object to another container changes what it inherits.
    if (plan.change().kind().has(RETENTION_DAYS)
        && plan.change().action() == Action.RENAME
        && !plan.change().alters(RETENTION_DAYS)) {
      SchemaObject live = plan.change().before().orElseThrow();
      if (effective(plan.diff()::target, plan.change().key(), RETENTION_DAYS)
              < effective(plan.diff().live()::find, live.key(), RETENTION_DAYS)
          && !plan.diff()
              .nameInNewContainer(live)
              .qualifier()
              .equals(plan.change().name().qualifier())) {
        plan.effect(
            Effect.Type.HISTORY_LOST,
            "it inherits a shorter retention from its new container",
            Recovery.none("none: moving it back brings nothing back"));
      }
    }
  }

  private static Optional<String> loss(ChangePlan plan, Attribute<?> attribute) {
    if (attribute.shape() == Attribute.Shape.FLAG) {
      // A stream switches change tracking on, whatever the table's own definition says.
      boolean wasOff =
          plan.current().declared(attribute).equals(Optional.of(false)) && !feedsStream(plan);
      return plan.target().get(attribute).equals(false) && !wasOff
          ? Optional.of(attribute + " is switched off")
          : Optional.empty();
    }
    Attribute<Long> days = attribute.equals(RETENTION_DAYS) ? RETENTION_DAYS : MAX_EXTENSION_DAYS;
    long before = liveValue(plan, days).getMax();
    long after = effective(plan.diff()::target, plan.change().key(), days);
    boolean matters = days.equals(RETENTION_DAYS) || feedsStream(plan);
    return after < before && matters
        ? Optional.of(days + " falls from " + before + " to " + after)
        : Optional.empty();
  }

  /**
   * Whether a stream reads the object. MAX_DATA_EXTENSION_TIME_IN_DAYS matters only for streams.
   */
  private static boolean feedsStream(ChangePlan plan) {
    ObjectKey key = plan.change().key();
    return key.namespace().isContainer()
        ? plan.diff().currentObjects().stream()
            .filter(object -> object.kind().equals(STREAM))
            .anyMatch(stream -> ObjectKey.relation(stream.get(SOURCE)).containers().contains(key))
        : !new DependentStreams(plan.diff()).over(plan.current(), new HashSet<>()).isEmpty();
  }
}
