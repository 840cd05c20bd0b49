package dev.driftgate.diff;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.MigrationProgress.State;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Skipped;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.SkippedWrite;
import dev.driftgate.model.shared.SkippedWrite.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the project's data statements that may not have run yet, and that the script cannot safely
 * leave out: those that touch a table which it changes, and those that lose or move data in a way
 * that no comparison shows.
 */
final class PendingWrites {
  private static final String REMEDY =
      "; run it yourself, or accept this gap by its full name if it has run or is not needed";

  private final SchemaModel project;
  private final SchemaModel live;

  /** The changes to tables' names, columns or constraints, by both the live key and the new key. */
  private final Map<ObjectKey, Change> reshaped = new HashMap<>();

  /** The new tables that are filled by a query, under each relation that it reads. */
  private final SetMultimap<ObjectKey, Change> filledFrom = LinkedHashMultimap.create();

  /** The tables that a statement on the live side fills at creation. */
  private final Set<ObjectKey> filledLive = new HashSet<>();

  /** Each gap, with the tables that stay untouched if it is accepted but not by its full name. */
  final Map<Gap, Set<ObjectKey>> gaps = new LinkedHashMap<>();

  /** The gaps whose tables stay untouched even if they are accepted by full name. */
  final Set<Gap> binding = new HashSet<>();

  /** The writes that only the project's files have, and that are no gap. */
  final List<Unapplied> unapplied = new ArrayList<>();

  PendingWrites(
      SchemaModel project, SchemaModel live, MigrationProgress progress, List<Change> changes) {
    this.project = project;
    this.live = live;
    for (Change change : changes) {
      if (change.kind().is(Kind.Trait.HOLDS_DATA) && reshapes(change)) {
        reshaped.put(change.key(), change);
        change.before().ifPresent(before -> reshaped.put(before.key(), change));
        query(change).ifPresent(query -> filledBy(query, change));
      }
    }

    Multiset<List<Object>> run = HashMultiset.create();
    writes(live).forEach(skipped -> run.add(identity(skipped)));
    writes(live)
        .map(PendingWrites::write)
        .filter(write -> write.sort() == Sort.FILLS)
        .forEach(write -> filledLive.addAll(write.written()));
    Set<List<Object>> known = ImmutableSet.copyOf(run);
    for (Skipped skipped : writes(project).toList()) {
      if (write(skipped).sort() == Sort.RECREATES) {
        if (!known.contains(identity(skipped))) {
          newlyRecreated(skipped);
        }
        continue;
      }
      Optional<State> state = write(skipped).migration().map(progress::of);
      boolean listedAsPending =
          state.equals(Optional.of(State.PENDING)) && !live.migrations().isEmpty();
      if (!state.equals(Optional.of(State.ENDED))
          && (listedAsPending || !run.remove(identity(skipped)))) {
        classify(skipped, state.equals(Optional.of(State.BEGUN)));
      }
    }
  }

  /** Only files can show that a table has kept its rows until now. */
  private void newlyRecreated(Skipped skipped) {
    Set<ObjectKey> written = write(skipped).written();
    if (live.isAsWritten()
        && Sets.union(written, withContents(written)).stream()
            .anyMatch(key -> live.find(key).isPresent())) {
      String name = written.iterator().next().toString();
      add(
          Gap.onText(
              name,
              name,
              "a notebook or program now replaces it, which empties it at each run; use CREATE IF NOT EXISTS with no DROP, or accept this gap",
              skipped.location()),
          Set.of(),
          false);
    }
  }

  private static Stream<Skipped> writes(SchemaModel model) {
    return model.skipped().stream().filter(skipped -> skipped.write().isPresent());
  }

  private static SkippedWrite write(Skipped skipped) {
    return skipped.write().orElseThrow();
  }

  /**
   * Identifies a write by its text and target, since the same text in another schema is another
   * statement.
   */
  private static List<Object> identity(Skipped skipped) {
    SkippedWrite write = write(skipped);
    return List.of(write.digest(), write.written().stream().findFirst());
  }

  /** Replaces each database or schema among the keys with its tables. */
  private Set<ObjectKey> withContents(Set<ObjectKey> keys) {
    return keys.stream()
        .flatMap(
            key ->
                key.namespace().isContainer()
                    ? project.links().objects(key).stream()
                        .filter(object -> object.kind().is(Kind.Trait.HOLDS_DATA))
                        .map(SchemaObject::key)
                    : Stream.of(key))
        .collect(toImmutableSet());
  }

  private static boolean reshapes(Change change) {
    return change.action() != Action.ALTER
        || !change.details(Detail.OfConstraint.class).isEmpty()
        || change.details(Detail.OfColumn.class).stream()
            .anyMatch(detail -> detail.aspect() != Detail.Aspect.COMMENT);
  }

  /** Whether the change drops the table, or drops or retypes a column. */
  private static boolean loses(Change change) {
    return change.action() == Action.DROP
        || change.details(Detail.OfColumn.class).stream()
            .anyMatch(
                detail -> detail.action() == Action.DROP || detail.aspect() == Detail.Aspect.TYPE);
  }

  private static Optional<SqlText> query(Change change) {
    return change.after().flatMap(PendingWrites::query);
  }

  private static Optional<SqlText> query(SchemaObject table) {
    return table.kind().attributes().stream()
        .filter(attribute -> attribute.placement() == Attribute.Placement.BODY)
        .filter(attribute -> attribute.omission() == Attribute.Omission.CREATE_ONLY)
        .flatMap(attribute -> table.declared(attribute).stream())
        .map(SqlText.class::cast)
        .findFirst();
  }

  /** Whether both tables are declared AS SELECT, by different queries. */
  static boolean areFilledDifferently(SchemaObject one, SchemaObject other) {
    return query(one).flatMap(own -> query(other).filter(its -> !its.equals(own))).isPresent();
  }

  /**
   * Handles a table declared AS SELECT. The query fills a new table, but cannot fill a new column
   * of an existing one.
   */
  private void filledBy(SqlText query, Change change) {
    if (change.action() == Action.CREATE) {
      behindViews(change.object().sources()).forEach(source -> filledFrom.put(source, change));
    } else if (change.details(Detail.OfColumn.class).stream()
        .anyMatch(
            detail ->
                detail.action() == Action.CREATE && !detail.path().orElseThrow().isNested())) {
      add(
          Gap.onText(
              change.key().toString(),
              query.canonical(),
              "its query gives it a new column, which ALTER would leave empty; make the table again yourself",
              change.location()),
          Set.of(change.key()),
          true);
    }
  }

  private Set<ObjectKey> behindViews(Set<ObjectKey> relations) {
    return ImmutableSet.copyOf(
        Traverser.<ObjectKey>forGraph(
                key ->
                    definitions(key)
                        .filter(
                            object ->
                                !object.kind().is(Kind.Trait.HOLDS_DATA)
                                    && !object.kind().is(Kind.Trait.HOLDS_CURSOR)
                                    && !object.kind().is(Kind.Trait.TYPED_COLUMNS))
                        .flatMap(view -> view.sources().stream())
                        .toList())
            .breadthFirst(relations));
  }

  private Stream<SchemaObject> definitions(ObjectKey key) {
    return Stream.of(project, live).flatMap(model -> model.find(key).stream());
  }

  /**
   * Reports a write as a gap or as unapplied, if it matters. If its migration has {@code begun},
   * only the tables that the script creates or loses data from count.
   */
  private void classify(Skipped skipped, boolean begun) {
    SkippedWrite write = write(skipped);
    Set<ObjectKey> written = withContents(write.written());
    boolean exists = write.written().stream().anyMatch(key -> live.find(key).isPresent());
    if (write.sort() == Sort.ERASES
        && !exists
        && written.stream().noneMatch(this::isCreatedByQuery)) {
      return;
    }
    Set<ObjectKey> read = behindViews(withContents(write.read()));
    boolean fills = write.sort() == Sort.FILLS;
    List<ObjectKey> tables =
        (fills && exists ? Stream.<Change>empty() : dependents(write, written, read))
            .filter(change -> !begun || loses(change) || change.action() == Action.CREATE)
            .map(Change::key)
            .distinct()
            .toList();
    Optional<String> loss = begun ? Optional.empty() : loss(write, exists, read);
    if (tables.isEmpty() && loss.isEmpty()) {
      write.written().stream()
          .flatMap(key -> project.find(key).stream())
          .filter(table -> live.isAsWritten() && !begun && !fills)
          .findFirst()
          .map(
              table ->
                  Unapplied.of(
                      table.toBuilder().location(skipped.location()).build(),
                      "only the project has this "
                          + skipped.statement()
                          + ", and no script repeats a write"))
          .ifPresent(unapplied::add);
      return;
    }
    String reason =
        tables.isEmpty()
            ? loss.orElseThrow()
                + ", which Driftgate's script does not do; review it with `check`, and accept this gap"
            : "Driftgate's script would leave out "
                + (fills ? "" : "this ")
                + skipped.statement()
                + ", though it creates, changes or drops "
                + some(tables)
                + (fills ? "; run that statement yourself, then compare again" : REMEDY);
    String label =
        Stream.concat(tables.stream(), write.written().stream())
            .findFirst()
            .map(ObjectKey::toString)
            .orElse(skipped.statement());
    Set<ObjectKey> held = new LinkedHashSet<>(tables);
    write.written().stream()
        .filter(key -> fills && !exists && key.namespace().isContainer())
        .forEach(held::add);
    add(
        new Gap(
            label,
            reason,
            Optional.empty(),
            skipped.location(),
            Optional.empty(),
            Optional.of(write.digest())),
        held,
        fills);
  }

  private static String some(List<ObjectKey> tables) {
    return tables.stream()
        .limit(3)
        .map(ObjectKey::toString)
        .collect(joining(" and ", "", tables.size() > 3 ? " and more" : ""));
  }

  private boolean isCreatedByQuery(ObjectKey table) {
    Change change = reshaped.get(table);
    return change != null && change.action() == Action.CREATE && query(change).isPresent();
  }

  /** The changed tables that would end up with other rows if the write were left out. */
  private Stream<Change> dependents(
      SkippedWrite write, Set<ObjectKey> written, Set<ObjectKey> read) {
    // A clone of what the script only creates is empty anyway.
    if (write.sort() == Sort.FILLS
        && !write.read().isEmpty()
        && read.stream().allMatch(this::isCreatedEmpty)) {
      return Stream.empty();
    }
    return Streams.concat(
        written.stream().flatMap(key -> Stream.ofNullable(reshaped.get(key))),
        written.stream().flatMap(key -> filledFrom.get(key).stream()),
        read.stream()
            .flatMap(key -> Stream.ofNullable(reshaped.get(key)))
            .filter(PendingWrites::loses));
  }

  private boolean isCreatedEmpty(ObjectKey table) {
    Change change = reshaped.get(table);
    return change != null && change.action() == Action.CREATE && query(change).isEmpty();
  }

  /**
   * Describes the loss or side effect of a write, if it has one. Outside a migration, a write to a
   * table belongs to a job and is no part of a release.
   */
  private Optional<String> loss(SkippedWrite write, boolean exists, Set<ObjectKey> read) {
    if (write.sort() == Sort.OTHER) {
      return Optional.of(
          "this statement exports data, or changes something that the project does not declare");
    }
    if (write.sort() == Sort.FILLS && write.written().stream().anyMatch(filledLive::contains)) {
      return Optional.of("the live side fills it by another statement");
    }
    if (write.migration().isEmpty()) {
      return Optional.empty();
    }
    if (exists && (write.sort() == Sort.ERASES || write.sort() == Sort.REPLACES)) {
      return Optional.of("this migration deletes, overwrites or moves what the table holds");
    }
    return read.stream()
        .flatMap(key -> live.find(key).stream())
        .filter(object -> object.kind().is(Kind.Trait.HOLDS_CURSOR))
        .findFirst()
        .map(stream -> "this statement takes the unread changes of " + stream.name());
  }

  private void add(Gap gap, Set<ObjectKey> tables, boolean always) {
    gaps.merge(gap, tables, (one, other) -> ImmutableSet.copyOf(Sets.union(one, other)));
    if (always) {
      binding.add(gap);
    }
  }
}
