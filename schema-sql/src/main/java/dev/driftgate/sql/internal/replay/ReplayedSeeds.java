package dev.driftgate.sql.internal.replay;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Seed;
import dev.driftgate.plan.Effect;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.internal.read.QueryCopy;
import dev.driftgate.sql.internal.read.RowWrite;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.shared.syntax.SeedSql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Follows the rows of seeded tables through a replay. The statements that sync a seed, and a copy
 * into an empty table, are followed exactly. After any other write, what it wrote is not known.
 */
record ReplayedSeeds(ReplayContext context) {
  private static final Seed WRITTEN =
      Seed.unread(
          "a script has written to it; take a new snapshot, or make that change in the seed");

  /**
   * A seed's rows by their keys, which are kept so that a batch need not convert them all again.
   */
  record Rows(
      Seed seed,
      List<Column> columns,
      Map<List<Optional<String>>, Map<String, Optional<String>>> byKey) {
    boolean areOf(SchemaObject table, List<String> by) {
      return table.seed().equals(Optional.of(seed))
          && seed.key().equals(by)
          && table.columns().equals(columns);
    }
  }

  /**
   * Applies a statement if it syncs a seed, and returns whether it does.
   *
   * @param planned whether a planner wrote it, and so took rows that are not known to be new
   */
  boolean sync(ObjectKey key, boolean planned) {
    Catalog catalog = context.catalog();
    Platform platform = catalog.platform();
    boolean known =
        catalog
            .seeded(key)
            .flatMap(SchemaObject::seed)
            .map(seed -> seed.unread().isEmpty())
            .orElse(planned || context.tracker().isEmpty(key));
    if (!known || !SeedSql.maySync(context.parser())) {
      return false;
    }
    SchemaObject table = catalog.get(key);
    SeedSql.Sync sync =
        new SeedSql(context.parser().grammar(), platform, table)
            .read(context.parser())
            .orElse(null);
    if (sync == null) {
      return false;
    }
    List<String> by = sync.rows().key();
    TrackedObject tracked = context.tracker().of(key);
    Map<List<Optional<String>>, Map<String, Optional<String>>> rows =
        tracked
            .synced
            .filter(last -> last.areOf(table, by))
            .map(Rows::byKey)
            .or(() -> index(table, by))
            .orElse(null);
    if (rows == null) {
      return false;
    }
    if (sync.verb() != SeedSql.Verb.INSERT
        && sync.rows().rows().stream().anyMatch(row -> rows.containsKey(Seed.values(row, by)))) {
      context.refusalCheck().check(context.operation(Operation.Type.ERASE, table, table));
    }
    for (Map<String, Optional<String>> row : sync.rows().rows()) {
      List<Optional<String>> identity = List.copyOf(Seed.values(row, by));
      switch (sync.verb()) {
        case DELETE -> rows.remove(identity);
        case MERGE -> rows.merge(identity, row, ReplayedSeeds::updated);
        case UPDATE -> rows.computeIfPresent(identity, (same, found) -> updated(found, row));
        case INSERT -> rows.putIfAbsent(identity, row);
      }
    }
    // A planner has declared its deletions, and the rows that result are checked.
    if (sync.verb() == SeedSql.Verb.DELETE && !planned) {
      context.tracker().erased(key, Effect.Type.ROWS_DELETED, "DELETE removes some of its rows");
    }
    context.tracker().inserted(key, Map.of());
    Set<String> columns = table.seed().map(Seed::columns).orElse(Set.of());
    Seed after =
        Seed.of(by, Sets.union(columns, sync.rows().columns()), List.copyOf(rows.values()));
    tracked.synced = Optional.of(new Rows(after, table.columns(), rows));
    put(table, after);
    return true;
  }

  /** A table's rows by these columns; empty if they do not identify each. */
  private Optional<Map<List<Optional<String>>, Map<String, Optional<String>>>> index(
      SchemaObject table, List<String> by) {
    Map<List<Optional<String>>, Map<String, Optional<String>>> rows = new LinkedHashMap<>();
    Seed seed = table.seed().orElse(Seed.of(by, Set.of(), List.of()));
    for (Map<String, Optional<String>> row :
        seed.storedIn(table, context.catalog().platform()).rows()) {
      if (!row.keySet().containsAll(by)
          || rows.put(List.copyOf(Seed.values(row, by)), row) != null) {
        return Optional.empty();
      }
    }
    return Optional.of(rows);
  }

  private static Map<String, Optional<String>> updated(
      Map<String, Optional<String>> row, Map<String, Optional<String>> values) {
    Map<String, Optional<String>> cells = new HashMap<>(row);
    cells.putAll(values);
    return ImmutableSortedMap.copyOf(cells);
  }

  /** Forgets what a write of any other form may have changed. */
  void forget(RowWrite write) {
    Optional<SchemaObject> table = context.catalog().seeded(write.table());
    table.ifPresent(
        found ->
            put(
                found,
                write.action() == RowWrite.Action.UPDATE
                    ? found
                        .seed()
                        .orElseThrow()
                        .without(
                            write.columns().stream()
                                .map(ColumnPath::column)
                                .collect(ImmutableSet.toImmutableSet()))
                    : WRITTEN));
  }

  /** Gives an empty table the rows that a query copies into these of its columns. */
  void copy(QueryCopy copy, List<Column> targets, ObjectKey key) {
    Platform platform = context.catalog().platform();
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < Math.min(targets.size(), copy.outputs().size()); i++) {
      QueryCopy.Output output = copy.outputs().get(i);
      String target = platform.columnKey(targets.get(i).name());
      output.column().ifPresent(from -> names.putIfAbsent(platform.columnKey(from.name()), target));
    }
    SchemaObject table = context.catalog().get(key);
    copy.source()
        .seed()
        .ifPresent(
            seed ->
                put(
                    table,
                    seed.withColumns(column -> Optional.ofNullable(names.get(column)))
                        .storedIn(table, platform)));
  }

  private void put(SchemaObject table, Seed seed) {
    context.catalog().put(table.toBuilder().seed(seed).build());
  }
}
