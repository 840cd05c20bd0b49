package dev.driftgate.internal.lint;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.sql.Unreadable;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.replay.Referee;
import dev.driftgate.sql.replay.Warehouse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the tables whose creation need not be planned and replayed, since the referee accepts it
 * when asked directly. Such a table is only a list of columns, and no other object refers to it.
 */
public final class PlainTables {
  private PlainTables() {}

  /** Tests for the changes that create such a table, or give a grant on it. */
  public static Predicate<Change> acceptedIn(Diff creation, Referee referee, Workers workers) {
    Set<ObjectKey> used = new HashSet<>();
    creation.project().objects().stream()
        .filter(object -> !isPlain(object))
        .forEach(object -> used.addAll(object.references()));
    List<SchemaObject> plain = new ArrayList<>();
    ListMultimap<ObjectKey, Grant> grants = ArrayListMultimap.create();
    for (Change change : creation.changes()) {
      change.grant().ifPresent(grant -> grants.put(grant.on(), grant));
      if (change.grant().isEmpty() && isPlain(change.object()) && !used.contains(change.key())) {
        plain.add(change.object());
      }
    }
    Set<ObjectKey> accepted = new HashSet<>();
    workers.forEach(
        plain,
        table ->
            new Surroundings(creation.project(), table).accepts(referee, grants.get(table.key())),
        (table, accepts) -> {
          if (accepts) {
            accepted.add(table.key());
          }
        });
    return change -> accepted.contains(change.grant().map(Grant::on).orElseGet(change::key));
  }

  private static boolean isPlain(SchemaObject object) {
    return object.kind().is(Kind.Trait.BASE_TABLE)
        && !object.isPartial()
        && object.isPlain()
        && object.seed().isEmpty()
        && !object.columns().isEmpty();
  }

  /** Shows a referee one new table and its containers. Any other question needs a replay. */
  private static final class Surroundings implements Warehouse {
    private final SchemaModel project;
    private final SchemaObject table;
    private boolean created;

    Surroundings(SchemaModel project, SchemaObject table) {
      this.project = project;
      this.table = table;
    }

    boolean accepts(Referee referee, List<Grant> grants) {
      Operation creation =
          new Operation(Operation.Type.CREATE, table, table, Optional.empty(), Set.of());
      try {
        if (referee.refusal(creation, this).isPresent()) {
          return false;
        }
        created = true;
        return referee.sideEffects(creation, this).isEmpty()
            && grants.stream()
                .allMatch(
                    grant ->
                        !grant.isOwnership() && referee.refusal(grant, Set.of(), this).isEmpty());
      } catch (Unreadable | SchemaException needsReplay) {
        return false;
      }
    }

    private static Unreadable unknown() {
      return new Unreadable("only a replay shows this");
    }

    @Override
    public Optional<SchemaObject> find(ObjectKey key) {
      if (key.equals(table.key())) {
        return Optional.of(table).filter(own -> created);
      }
      if (table.key().containers().contains(key)) {
        return project.find(key);
      }
      throw unknown();
    }

    @Override
    public Optional<SchemaObject> atStart(ObjectKey key) {
      return Optional.empty();
    }

    @Override
    public List<SchemaObject> users(ObjectKey key) {
      throw unknown();
    }

    @Override
    public List<SchemaObject> overloads(ObjectKey key) {
      throw unknown();
    }

    @Override
    public List<Grant> grants(ObjectKey key) {
      throw unknown();
    }

    @Override
    public List<SchemaObject> contents(ObjectKey container) {
      throw unknown();
    }

    @Override
    public List<SchemaObject> withConstraint(ObjectName name) {
      throw unknown();
    }

    @Override
    public Optional<SchemaObject> nearest(Search search, List<ObjectKey> starts) {
      throw unknown();
    }

    @Override
    public boolean isEmpty(ObjectKey key) {
      throw unknown();
    }
  }
}
