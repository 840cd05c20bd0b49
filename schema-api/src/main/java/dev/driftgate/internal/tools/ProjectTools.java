package dev.driftgate.internal.tools;

import com.google.common.collect.ImmutableList;
import dev.driftgate.Dialect;
import dev.driftgate.internal.tools.liquibase.Liquibase;
import dev.driftgate.shared.layout.ProjectTool;
import java.util.List;
import java.util.stream.Stream;

/** Lists the tools whose settings a project may hold. */
public final class ProjectTools {
  private ProjectTools() {}

  /** The tools that work with one platform alone, so that their settings imply its dialect. */
  public static List<ProjectTool> onlyFor(Dialect dialect) {
    return Stream.concat(
            Stream.of(new Dcm(), new Schemachange())
                .filter(tool -> dialect.projectFormats().contains(tool.name())),
            dialect.projectTools().stream())
        .toList();
  }

  /** The tools that work with one platform alone, of every platform that is known. */
  public static List<ProjectTool> ofAnyOnePlatform() {
    return Stream.concat(
            Stream.of(new Dcm(), new Schemachange()),
            Dialect.available().stream().flatMap(dialect -> dialect.projectTools().stream()))
        .toList();
  }

  /** Every tool for a dialect, in the order in which they take files. */
  public static List<ProjectTool> of(Dialect dialect) {
    return ImmutableList.<ProjectTool>builder()
        .add(new Dbt())
        .addAll(onlyFor(dialect))
        .add(new Liquibase(), new Flyway())
        .build();
  }
}
