package dev.driftgate.sql.shared.syntax;

import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.TextDigest;
import dev.driftgate.sql.Source;
import java.util.List;

/**
 * One of a sequence of migrations.
 *
 * @param id unique in its project
 * @param replaced whether a baseline takes its place on an empty warehouse
 * @param defaults the containers that its session starts in
 */
public record MigrationSource(
    String id,
    MigrationFile.Type type,
    MigrationFile.Identity identity,
    boolean replaced,
    Source sql,
    List<ObjectKey> defaults) {
  /** A versioned migration that is known by this name alone. */
  public static MigrationSource versioned(String name, Source sql) {
    return new MigrationSource(
        name,
        MigrationFile.Type.VERSIONED,
        new MigrationFile.Identity(
            0, name, name, TextDigest.of(sql.text()), false, MigrationFile.RunConditions.NONE),
        false,
        sql,
        List.of());
  }
}
