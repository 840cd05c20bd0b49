package dev.driftgate.internal.seed;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.driftgate.Dialect;
import dev.driftgate.live.Answer;
import dev.driftgate.live.LiveSession;
import dev.driftgate.live.Row;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import dev.driftgate.model.shared.SeedRequests;
import dev.driftgate.model.shared.ValueType;
import dev.driftgate.sql.DdlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/**
 * Fetches the rows that a live read's scope asks for. Rows that it cannot have are marked as
 * unread.
 */
public final class LiveSeeds {
  private LiveSeeds() {}

  /** The model with the rows. It must be complete, since it tells which tables are protected. */
  public static SchemaModel addTo(SchemaModel live, LiveSession session) {
    SeedRequests requests = new SeedRequests(session.scope().details().orElse(Set.of()));
    if (requests.isEmpty()) {
      return live;
    }
    Map<SchemaObject, Map<String, ValueType>> asked = new LinkedHashMap<>();
    for (SchemaObject table : live.objects()) {
      if (table.kind().is(Kind.Trait.HOLDS_DATA) && session.wants(table.key())) {
        asked.put(
            table,
            ImmutableMap.copyOf(
                Maps.filterKeys(
                    ValueType.of(table, live.platform()),
                    column -> requests.asksFor(table.name(), column))));
      }
    }
    asked.values().removeIf(Map::isEmpty);
    Queue<SchemaObject> read = new ConcurrentLinkedQueue<>();
    session.forEach(
        "seeds",
        List.copyOf(asked.entrySet()),
        each -> {
          SchemaObject table = each.getKey();
          Map<String, ValueType> types = each.getValue();
          Seed seed =
              SeedPrivacy.isProtected(table, types.keySet(), live)
                  ? Seed.unread(SeedPrivacy.PROTECTED)
                  : seed(
                      types.keySet().stream()
                          .filter(column -> requests.isKey(table.name(), column))
                          .toList(),
                      types,
                      session.query(query(Dialect.of(live), table.name(), types)));
          read.add(table.toBuilder().seed(seed).build());
        });
    return live.with(read, List.of());
  }

  private static String query(Dialect dialect, ObjectName table, Map<String, ValueType> types) {
    DdlWriter writer = dialect.writer();
    return types.entrySet().stream()
        .map(column -> dialect.rows().asText(writer.quote(column.getKey()), column.getValue()))
        .collect(
            Collectors.joining(
                ", ", "SELECT ", " FROM " + writer.name(table) + " LIMIT " + (Seed.MOST_ROWS + 1)));
  }

  private static Seed seed(List<String> key, Map<String, ValueType> types, Answer answer) {
    if (answer.failure().isPresent()) {
      return Seed.unread(
          "they could not be read ("
              + answer.failure().get().message()
              + "); read with a role and compute that can select them");
    }
    if (answer.rows().size() > Seed.MOST_ROWS) {
      return Seed.unread(
          "it has more than "
              + Seed.MOST_ROWS
              + "; remove the seed, and load the table another way");
    }
    List<Map<String, Optional<String>>> rows = new ArrayList<>();
    for (Row found : answer.rows()) {
      Map<String, Optional<String>> row = new HashMap<>();
      for (Map.Entry<String, ValueType> column : types.entrySet()) {
        Optional<String> text = found.cell(row.size());
        Optional<String> value = text.flatMap(column.getValue()::canonical);
        if (value.isPresent() != text.isPresent()) {
          return Seed.unread(
              "a value of "
                  + column.getKey()
                  + " is not understood; correct it by hand, or leave that column out");
        }
        if (value
            .filter(held -> SeedPrivacy.isSecret(column.getKey(), column.getValue(), held))
            .isPresent()) {
          return Seed.unread(
              "a value of "
                  + column.getKey()
                  + " looks like a credential; remove it by hand, or leave that column out");
        }
        row.put(column.getKey(), value);
      }
      rows.add(row);
    }
    return Seed.of(key, types.keySet(), rows);
  }
}
