package dev.driftgate.shared.layout;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Another tool whose settings say how some of a project's files are read. Its settings may lie in
 * any folder of the project. Implementations are stateless.
 */
public interface ProjectTool {
  /** The tool's name, as its users write it. */
  String name();

  /**
   * Whether this is one of the tool's settings files. It may read a file whose name fits, and is
   * never asked about SQL.
   */
  boolean isSettings(Path file);

  /** The environments that a settings file names. */
  default List<String> targets(Path settings) {
    return List.of();
  }

  /** The target that the tool takes if it is given none. */
  default Optional<String> defaultTarget(Path settings) {
    return Optional.empty();
  }

  /**
   * Gives the files under a settings file their variables and defaults. The layout may list no
   * files at this point.
   */
  default void configure(Path settings, Layout layout) {}

  /**
   * Says which files the tool runs, and in which order. Every tool has configured the layout by
   * then.
   *
   * @param settings the tool's settings files, outer ones first; may be empty
   */
  default void arrange(List<Path> settings, Layout layout) {}
}
