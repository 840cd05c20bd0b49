package dev.driftgate.databricks.internal.plan;

import static dev.driftgate.databricks.DatabricksKinds.FLOW_BODY;
import static dev.driftgate.databricks.DatabricksKinds.QUERY;
import static dev.driftgate.databricks.DatabricksKinds.VIEW;
import static dev.driftgate.databricks.internal.values.DatabricksSql.FRAGMENTS;

import com.google.common.collect.ImmutableList;
import dev.driftgate.databricks.internal.syntax.PipelineDatasets;
import dev.driftgate.databricks.internal.syntax.PipelineNames;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.shared.query.RelationFinder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What a streaming query's checkpoint depends on. A query cannot resume once this has changed.
 *
 * @param sources the tables, paths and topics that it streams from
 * @param grouping the keys by which it aggregates them
 * @see <a href="https://docs.databricks.com/aws/en/ldp/full-refresh-st">Full refresh for streaming
 *     tables</a>
 */
record StreamState(Set<String> sources, Set<String> grouping) {
  private static final ImmutableList<String> TOPICS =
      ImmutableList.of(
          "PATH",
          "SUBSCRIBE",
          "SUBSCRIBEPATTERN",
          "ASSIGN",
          "STREAMNAME",
          "TOPIC",
          "TOPICS",
          "TOPICID");

  private static final ImmutableList<String> AFTER_GROUPING =
      ImmutableList.of("HAVING", "UNION", "QUALIFY", "ORDER BY", "LIMIT", "WINDOW AS");

  /** Why the changed object's stream cannot resume, if it cannot. */
  static Optional<String> obstacle(Diff diff, SchemaObject before, SchemaObject after) {
    StreamState was = of(before, diff::current);
    StreamState now = of(after, diff::target);
    if (was.sources.isEmpty() || now.sources.isEmpty()) {
      return Optional.empty();
    }
    if (!was.sources.equals(now.sources)) {
      return Optional.of("it streams from another source");
    }
    return was.grouping.equals(now.grouping)
        ? Optional.empty()
        : Optional.of("its stream is grouped by other keys");
  }

  /** Follows the views that it streams from, since they hold no checkpoint of their own. */
  private static StreamState of(
      SchemaObject reader, Function<ObjectKey, Optional<SchemaObject>> schema) {
    StreamState state = new StreamState(new HashSet<>(), new HashSet<>());
    Set<ObjectKey> seen = new HashSet<>();
    Deque<SchemaObject> pending = new ArrayDeque<>(List.of(reader));
    while (!pending.isEmpty()) {
      SchemaObject object = pending.remove();
      for (ObjectKey key :
          object
              .declared(QUERY)
              .or(() -> object.declared(FLOW_BODY))
              .map(state::scan)
              .orElse(List.of())) {
        Optional<SchemaObject> view =
            schema
                .apply(key)
                .filter(source -> source.kind().equals(VIEW) && PipelineDatasets.contains(source));
        if (view.isEmpty()) {
          state.sources.add(PipelineNames.written(key.name(), object).toString());
        } else if (seen.add(key)) {
          pending.add(view.get());
        }
      }
    }
    return state;
  }

  /** Notes a query's paths, topics and grouping, and returns the relations that it streams from. */
  private List<ObjectKey> scan(SqlText query) {
    Cursor tokens = FRAGMENTS.cursor(query);
    Map<Integer, ObjectName> relations = new HashMap<>();
    RelationFinder.find(tokens, "default").forEach(use -> relations.put(use.start(), use.name()));
    List<ObjectKey> streamed = new ArrayList<>();
    while (!tokens.atEnd()) {
      if (tokens.accept("GROUP BY")) {
        do {
          int from = tokens.position();
          tokens.skipUntil(() -> tokens.atAny(AFTER_GROUPING));
          grouping.add(FRAGMENTS.canonical(tokens.slice(from, tokens.position())));
        } while (tokens.accept(","));
      } else if (tokens.acceptAny("STREAM (", "STREAM") || tokens.at("CLOUD_FILES (")) {
        ObjectName name = relations.get(tokens.peek().start());
        if (name != null) {
          streamed.add(ObjectKey.relation(name));
        } else if (tokens.peek(1).is("(")) {
          addLocation(tokens);
        }
      } else {
        tokens.next();
      }
    }
    return streamed;
  }

  /** Reads a call such as {@code read_files}. Its other options may change freely. */
  private void addLocation(Cursor call) {
    call.seek(call.position() + 2);
    int first = call.position();
    do {
      int from = call.position();
      boolean locates =
          call.atAny(TOPICS) || (from == first && !call.peek(1).value().startsWith("="));
      call.skipUntil(() -> false);
      if (locates) {
        sources.add(
            FRAGMENTS
                .canonical(call.slice(from, call.position()))
                .replaceFirst("^PATH = ?> ", "")
                .replaceFirst("/'$", "'"));
      }
    } while (call.accept(","));
  }
}
