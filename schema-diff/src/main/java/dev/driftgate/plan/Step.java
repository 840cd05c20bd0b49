package dev.driftgate.plan;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.internal.Placeholders;
import java.util.List;

/**
 * One statement of a script.
 *
 * @param sql without a closing semicolon
 * @param object what it acts on, by its key once renames are done
 * @param after the external steps, such as a dbt build, that must have run first
 */
public record Step(String sql, Kind kind, ObjectKey object, Phase phase, List<String> after) {
  public Step {
    after = ImmutableList.copyOf(after);
  }

  Step(String sql, Kind kind, ObjectKey object, Phase phase) {
    this(sql, kind, object, phase, List.of());
  }

  /**
   * The names of the <code>${...}</code> placeholders that whoever runs the statement must fill,
   * such as {@code secret:PASSWORD}.
   */
  public List<String> parameters() {
    return Placeholders.in(sql);
  }
}
