package dev.driftgate.sql.shared.syntax;

import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.sql.Source;
import java.util.List;

/**
 * One of a sequence of migrations.
 *
 * @param defaults the containers that its session starts in
 */
public record MigrationSource(
    String name, MigrationFile.Type type, Source sql, List<ObjectKey> defaults) {}
