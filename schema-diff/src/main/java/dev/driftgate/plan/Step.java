package dev.driftgate.plan;

import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One statement of a script.
 *
 * @param sql without a closing semicolon
 * @param object what it acts on, by its key once renames are done
 */
public record Step(String sql, Kind kind, ObjectKey object, Phase phase) {
  private static final Pattern PARAMETER = Pattern.compile("\\$\\{(secret:\\w+)}");

  /**
   * The names of the <code>${...}</code> placeholders that whoever runs the statement must fill,
   * such as {@code secret:PASSWORD}.
   */
  public List<String> parameters() {
    return PARAMETER.matcher(sql).results().map(match -> match.group(1)).distinct().toList();
  }
}
