package dev.driftgate.databricks.internal.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.driftgate.databricks.DatabricksKinds.PROPERTIES;

import dev.driftgate.databricks.internal.delta.TableProperties;
import dev.driftgate.databricks.internal.syntax.DatabricksTypes;
import dev.driftgate.databricks.internal.syntax.DatabricksWriter;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Column;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Recovery;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Sets one table's properties: first those that other steps need, then those that it declares.
 *
 * @see <a href="https://docs.databricks.com/aws/en/tables/features/feature-compatibility">Delta
 *     features and protocols</a>
 */
final class PropertySteps {
  private static final Recovery DROP_FEATURE =
      Recovery.by("ALTER TABLE ... DROP FEATURE, which may rewrite data and truncate history");

  private final ChangePlan plan;
  private final DatabricksWriter writer;
  private final Map<String, String> state;

  PropertySteps(ChangePlan plan, DatabricksWriter writer) {
    this.plan = plan;
    this.writer = writer;
    this.state = new HashMap<>(plan.current().get(PROPERTIES));
  }

  /** Sets a property that a later step needs, unless the table already has it. */
  void require(String key, String value, String purpose) {
    boolean met =
        key.equals(TableProperties.COLUMN_MAPPING)
            ? !TableProperties.mapping(state).equals("none")
            : value.equals(state.get(key)) || TableProperties.isMet(key, value, state);
    if (!met) {
      state.put(key, value);
      plan.step(Phase.EXPAND, writer.setProperties(plan.target(), PROPERTIES, Map.of(key, value)));
      if (!value.equals(plan.target().get(PROPERTIES).get(key))) {
        plan.effect(
            Effect.Type.PROTOCOL_UPGRADED, key + " is set, in order to " + purpose, DROP_FEATURE);
      }
    }
  }

  /**
   * Enables the table features that the column's types need. Only CREATE enables them by itself.
   */
  void requireTypes(Column column) {
    for (String type : List.of("TIMESTAMP_NTZ", "VARIANT")) {
      if (DatabricksTypes.uses(column, type)
          && plan.current().columns().stream()
              .noneMatch(other -> DatabricksTypes.uses(other, type))) {
        require(
            type.equals("VARIANT") ? TableProperties.VARIANT : TableProperties.TIMESTAMP_NTZ,
            "supported",
            "store " + type);
      }
    }
  }

  /** Sets the properties that the project declares. Those that shorten history are set last. */
  void setDeclared(Phase phase) {
    Map<String, String> declared =
        plan.diff()
            .project()
            .find(plan.change().key())
            .map(table -> table.get(PROPERTIES))
            .orElse(Map.of());
    Set<String> changed =
        plan.change().details(PROPERTIES).stream()
            .map(detail -> detail.property().orElseThrow())
            .collect(toImmutableSet());
    Map<String, String> now = new HashMap<>();
    Map<String, String> last = new HashMap<>();
    declared.forEach(
        (key, value) -> {
          // Only the comparison knows whether a secret has changed.
          if (SecretPlaceholders.secretsIn(value).isEmpty()
              ? !value.equals(state.get(key)) && !TableProperties.isMet(key, value, state)
              : changed.contains(key)) {
            (shortensHistory(plan, key) ? last : now).put(key, value);
          }
        });
    writer.unsetRemoved(plan, PROPERTIES).ifPresent(sql -> plan.step(phase, sql));
    if (!now.isEmpty()) {
      plan.step(phase, writer.setProperties(plan.target(), PROPERTIES, now));
    }
    if (!last.isEmpty()) {
      plan.step(Phase.FINISH, writer.setProperties(plan.target(), PROPERTIES, last));
    }
  }

  private static boolean shortensHistory(ChangePlan plan, String key) {
    if (!key.equals(TableProperties.FILE_RETENTION) && !key.equals(TableProperties.LOG_RETENTION)) {
      return false;
    }
    Optional<Duration> before = TableProperties.retention(plan.current().get(PROPERTIES), key);
    Optional<Duration> after = TableProperties.retention(plan.target().get(PROPERTIES), key);
    return before.isEmpty() || after.isEmpty() || after.get().compareTo(before.get()) < 0;
  }

  /**
   * Records the effect of each changed property. An unknown {@code delta.} property stays
   * unclassified.
   */
  static void declareEffects(ChangePlan plan) {
    Recovery reverse = Recovery.by("set the earlier value again");
    for (Detail.OfAttribute detail : plan.change().details(PROPERTIES)) {
      String key = detail.property().orElseThrow();
      String value = detail.after().orElse("");
      boolean off = detail.after().isEmpty() || isOff(value);
      String what = key + (detail.after().isEmpty() ? " is unset" : " becomes " + value);
      if (off
          && detail.before().filter(PropertySteps::isOff).isPresent()
          && TableProperties.isKnown(key)) {
        plan.safe(detail);
      } else if (shortensHistory(plan, key)) {
        plan.effect(
            detail,
            Effect.Type.HISTORY_LOST,
            what,
            Recovery.none(
                "none once the next VACUUM or checkpoint has run, which the platform may start by itself"));
      } else if (key.equals(TableProperties.COLUMN_MAPPING) && off) {
        plan.effect(
            detail,
            Effect.Type.DATA_REWRITTEN,
            "removing column mapping rewrites every file",
            reverse);
      } else if (key.equals(TableProperties.APPEND_ONLY)) {
        plan.effect(
            detail,
            off ? Effect.Type.PROTECTION_REMOVED : Effect.Type.WRITES_RESTRICTED,
            what,
            reverse);
      } else if (key.equals(TableProperties.CHANGE_FEED) && off) {
        plan.effect(
            detail,
            Effect.Type.READERS_DISTURBED,
            "the change feed stops",
            Recovery.by("switch it on again; changes made meanwhile are not recorded"));
      } else if (!off
          && (key.equals(TableProperties.COLUMN_MAPPING)
              || key.startsWith(TableProperties.FEATURE_PREFIX)
              || TableProperties.FEATURE_SWITCHES.contains(key)
              || TableProperties.PROTOCOL_VERSIONS.contains(key))) {
        plan.effect(detail, Effect.Type.PROTOCOL_UPGRADED, what, DROP_FEATURE);
      } else if (!key.toLowerCase(Locale.ROOT).startsWith("delta.")
          || TableProperties.isKnown(key)) {
        plan.safe(detail);
      }
    }
  }

  private static boolean isOff(String value) {
    return value.equals("false") || value.equals("none") || value.equals("classic");
  }
}
