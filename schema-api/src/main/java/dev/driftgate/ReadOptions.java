package dev.driftgate;

import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How SQL sources are read. Immutable: each method returns new options. */
public final class ReadOptions {
  /** No defaults: names stay as qualified as their statements make them. */
  public static final ReadOptions NONE = new ReadOptions(null, null);

  private final @Nullable String database;
  private final @Nullable String schema;

  private ReadOptions(@Nullable String database, @Nullable String schema) {
    this.database = database;
    this.schema = schema;
  }

  /** The database or catalog of names that give none, spelled as in SQL. */
  public ReadOptions withDatabase(String name) {
    return new ReadOptions(name, schema);
  }

  /** The schema of names that give none, spelled as in SQL. */
  public ReadOptions withSchema(String name) {
    return new ReadOptions(database, name);
  }

  /** The containers that each file starts in. */
  List<ObjectKey> defaults(Dialect dialect) {
    List<ObjectKey> containers = new ArrayList<>();
    if (database != null) {
      containers.add(container(dialect, Namespace.DATABASE, database));
    }
    if (schema != null) {
      containers.add(container(dialect, Namespace.SCHEMA, schema));
    }
    return containers;
  }

  private static ObjectKey container(Dialect dialect, Namespace namespace, String name) {
    try {
      return new ObjectKey(namespace, dialect.parseName(name));
    } catch (SchemaException | IllegalArgumentException e) {
      throw new SchemaException(
          Problem.Code.SYNTAX,
          Location.NONE,
          "the default "
              + namespace.name().toLowerCase(Locale.ROOT)
              + " '"
              + name
              + "' is not a name",
          "quote it as in SQL");
    }
  }
}
