package dev.driftgate.snowflake.internal.align;

import static dev.driftgate.snowflake.RelationKinds.DYNAMIC_TABLE;
import static dev.driftgate.snowflake.SnowflakeKinds.STREAM;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import java.util.stream.Stream;

/**
 * Creating a stream or a dynamic table switches change tracking on for what it reads.
 *
 * @see <a href="https://docs.snowflake.com/user-guide/streams-manage">Snowflake: Manage streams</a>
 * @see <a href="https://docs.snowflake.com/user-guide/dynamic-tables-create">Snowflake: Create
 *     dynamic tables</a>
 */
public final class ChangeTracking {
  private ChangeTracking() {}

  /**
   * Whether one of the project's streams or dynamic tables reads this, directly or through views.
   */
  public static boolean isNeeded(ObjectKey relation, SchemaModel project) {
    Traverser<ObjectKey> views =
        Traverser.forGraph(
            key ->
                readers(key, project)
                    .filter(reader -> reader.kind().is(Kind.Trait.PLAIN_VIEW))
                    .map(SchemaObject::key)
                    .toList());
    return Streams.stream(views.breadthFirst(relation))
        .flatMap(key -> readers(key, project))
        .map(SchemaObject::kind)
        .anyMatch(kind -> kind.equals(STREAM) || kind.equals(DYNAMIC_TABLE));
  }

  private static Stream<SchemaObject> readers(ObjectKey key, SchemaModel project) {
    return project.links().objects(key).stream().filter(object -> object.sources().contains(key));
  }
}
