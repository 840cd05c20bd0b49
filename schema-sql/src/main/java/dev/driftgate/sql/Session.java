package dev.driftgate.sql;

import dev.driftgate.model.Internal;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The current database, schema and role, and the constant variables, of one file. Not thread-safe.
 */
public final class Session {
  private final String defaultSchema;
  private final Map<String, String> variables = new HashMap<>();
  private @Nullable String database;
  private @Nullable String schema;
  private Optional<ObjectKey> role = Optional.empty();
  private Optional<String> manager = Optional.empty();
  private @Nullable Boolean toolCode;

  /** Creates a session with no current database or schema. */
  public Session(Grammar grammar) {
    this(grammar.defaultSchema());
  }

  private Session(String defaultSchema) {
    this.defaultSchema = defaultSchema;
  }

  /** Switches to a database, at its default schema, or to a schema. */
  public void use(ObjectKey container) {
    List<String> parts = container.name().parts();
    boolean isDatabase = container.namespace().equals(Namespace.DATABASE);
    if (isDatabase || parts.size() == 2) {
      database = parts.get(0);
    }
    schema = isDatabase ? defaultSchema : container.name().simple();
  }

  /** The containers to switch to, outermost first, to be where this session is. */
  @Internal
  public List<ObjectKey> containers() {
    List<ObjectKey> keys = new ArrayList<>();
    if (database != null) {
      keys.add(new ObjectKey(Namespace.DATABASE, ObjectName.of(database)));
    }
    if (schema != null && (database == null || !schema.equals(defaultSchema))) {
      keys.add(new ObjectKey(Namespace.SCHEMA, qualify(ObjectName.of(schema), 2)));
    }
    return keys;
  }

  /** Switches to a role. An empty one is known only at run time. */
  public void useRole(Optional<ObjectKey> other) {
    role = other;
  }

  /** The role that owns what the session creates; empty if it is not known. */
  public Optional<ObjectKey> role() {
    return role;
  }

  /** Notes the {@linkplain Source#managedBy tool} that runs the file. */
  @Internal
  public void runBy(String tool) {
    manager = Optional.of(tool);
  }

  /** The tool that the project's settings say runs the file. */
  @Internal
  public Optional<String> manager() {
    return manager;
  }

  /** Whether the file has syntax that only such a tool runs. {@code search} is asked only once. */
  @Internal
  public boolean hasToolSyntax(BooleanSupplier search) {
    if (toolCode == null) {
      toolCode = search.getAsBoolean();
    }
    return toolCode;
  }

  /** The name with its missing leading parts filled in, as far as they are known. */
  public ObjectName qualify(ObjectName name, int depth) {
    if (name.parts().size() >= depth) {
      return name;
    }
    return name.qualifiedBy(
        Stream.of(database, depth == 3 ? schema : null).filter(Objects::nonNull).toList(), depth);
  }

  /** Records a variable. A null value is one that is known only at run time. */
  public void set(String variable, @Nullable String value) {
    variables.compute(variable, (name, old) -> value);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name));
  }

  /** A copy of the current database and schema, for a statement that is applied later. */
  public Session frozen() {
    Session copy = new Session(defaultSchema);
    copy.database = database;
    copy.schema = schema;
    return copy;
  }
}
