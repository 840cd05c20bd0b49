package dev.driftgate.shared.layout;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How a file's markers are filled.
 *
 * @param variables those of other tools; the manifest's and the caller's win over them
 * @param macros the files whose macros every template may call
 * @param includes the folder in which an included name is looked up, by the name's prefix
 */
public record Templating(
    Markers markers, Map<String, Object> variables, List<Path> macros, Map<String, Path> includes) {
  /** Which markers are filled. */
  public enum Markers {
    ALL,
    JINJA,
    NONE
  }

  public Templating {
    variables = ImmutableMap.copyOf(variables);
    macros = ImmutableList.copyOf(macros);
    includes = ImmutableMap.copyOf(includes);
  }
}
