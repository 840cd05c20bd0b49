package dev.driftgate.shared.layout;

import dev.driftgate.model.shared.MigrationFile;

/**
 * One migration of a sequence.
 *
 * @param name what its tool knows it by, such as a file's name; another name is another migration
 * @param mayComeLate whether its tool runs it even if a later migration has already run
 * @param replaced whether a baseline takes its place on an empty warehouse. It still runs on any
 *     other.
 */
public record MigrationUnit(
    String name,
    MigrationFile.Type type,
    boolean mayComeLate,
    boolean replaced,
    MigrationFile.RunConditions conditions,
    SqlUnit sql) {
  public MigrationUnit(String name, MigrationFile.Type type, boolean mayComeLate, SqlUnit sql) {
    this(name, type, mayComeLate, false, MigrationFile.RunConditions.NONE, sql);
  }

  MigrationUnit asReplaced() {
    return new MigrationUnit(name, type, mayComeLate, true, conditions, sql);
  }

  public MigrationUnit under(MigrationFile.RunConditions other) {
    return new MigrationUnit(name, type, mayComeLate, replaced, other, sql);
  }
}
