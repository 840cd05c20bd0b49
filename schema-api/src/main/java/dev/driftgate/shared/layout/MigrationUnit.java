package dev.driftgate.shared.layout;

import dev.driftgate.model.shared.MigrationFile;

/**
 * One migration of a sequence.
 *
 * @param name what its tool knows it by, such as a file's name; another name is another migration
 * @param mayComeLate whether its tool runs it even if a later migration has already run
 */
public record MigrationUnit(
    String name, MigrationFile.Type type, boolean mayComeLate, SqlUnit sql) {}
