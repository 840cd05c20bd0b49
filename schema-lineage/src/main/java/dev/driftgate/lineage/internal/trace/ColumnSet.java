package dev.driftgate.lineage.internal.trace;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.SourceColumn;
import dev.driftgate.lineage.Use;
import dev.driftgate.lineage.internal.binding.BoundValue;
import dev.driftgate.lineage.internal.binding.FurtherColumns;
import dev.driftgate.lineage.internal.binding.SchemaView;
import dev.driftgate.lineage.internal.binding.ValueOrigin;
import dev.driftgate.lineage.internal.binding.ValueTypes;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Lexicon;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The columns of a table, an inner query or a FROM clause, as far as they are known. */
final class ColumnSet {
  /** Limits the number of columns, since nested stars can double a query's width at each level. */
  static final int MAX_WIDTH = 50_000;

  /**
   * Further columns, whose names are not known.
   *
   * @param relation the relation that has them under the same names, if there is one
   * @param sources otherwise, the uses that may feed any of them
   * @param excluded the keys of names that are not among them
   * @param unlisted their possible names and types
   */
  record UnknownColumns(
      Optional<ObjectName> relation,
      List<Use> sources,
      Set<String> excluded,
      FurtherColumns unlisted) {
    private static final FurtherColumns COMPUTED =
        new FurtherColumns(Optional.of("computed"), key -> true);

    static UnknownColumns fedBy(Collection<Use> sources) {
      return new UnknownColumns(
          Optional.empty(), UsePropagation.as(Use.Role.VALUE, sources), Set.of(), COMPUTED);
    }

    boolean mayInclude(String key) {
      return !excluded.contains(key) && unlisted.mayInclude().test(key);
    }

    /** Whether these are extra columns, and not just the generated names of listed ones. */
    boolean addsColumns() {
      return unlisted.source().isPresent();
    }

    /** One value that stands for all of them. */
    BoundValue value() {
      return BoundValue.of(
          ValueTypes.ANY,
          relation
              .<ValueOrigin>map(
                  name -> new ValueOrigin.OfColumn(new SourceColumn(name, ColumnPath.ROOT)))
              .orElse(new ValueOrigin.Named("")));
    }

    TracedColumn guess(String key) {
      DataType type = unlisted.typeOf(key);
      return relation
          .map(name -> TracedColumn.of(new SourceColumn(name, ColumnPath.of(key)), type))
          .orElseGet(
              () ->
                  TracedColumn.computed(
                      key, sources, BoundValue.of(type, new ValueOrigin.Named(key))));
    }

    List<Use> taken() {
      return relation
          .map(
              name ->
                  List.of(
                      new Use(new SourceColumn(name, ColumnPath.ROOT), Use.Role.VALUE, true, true)))
          .orElse(sources);
    }
  }

  /** Changed only by {@link #add}, since other sets may share the list. */
  List<TracedColumn> fields = new ArrayList<>();

  final Set<UnknownColumns> unknownColumns = new LinkedHashSet<>();

  /** The relations that the columns were chosen from. */
  final Set<ObjectName> origins = new LinkedHashSet<>();

  private final Lexicon lexicon;
  private ListMultimap<String, TracedColumn> byKey = ArrayListMultimap.create(16, 1);
  private List<TracedColumn> unnamed = new ArrayList<>();

  /**
   * Whether another set has the same lists of known columns, which must be copied to be changed.
   */
  private boolean shared;

  ColumnSet(Lexicon lexicon) {
    this.lexicon = lexicon;
  }

  static ColumnSet of(Lexicon lexicon, Relation relation, SchemaView schema) {
    ColumnSet rows = new ColumnSet(lexicon);
    rows.origins.add(relation.name());
    Predicate<String> padded = schema.padded(relation);
    for (Column column : relation.columns()) {
      TracedColumn field =
          TracedColumn.of(
              new SourceColumn(relation.name(), ColumnPath.of(column.name())),
              column.type().orElse(ValueTypes.ANY));
      rows.add(padded.test(column.name()) ? field.padded() : field);
    }
    if (!relation.complete()) {
      rows.unknownColumns.add(
          new UnknownColumns(
              Optional.of(relation.name()), List.of(), Set.of(), schema.unlisted(relation)));
    }
    return rows;
  }

  /** An empty set with the same origins. */
  ColumnSet emptied() {
    ColumnSet rows = new ColumnSet(lexicon);
    rows.origins.addAll(origins);
    return rows;
  }

  /** These columns on the side of an outer join that is NULL where a row has no match. */
  ColumnSet padded() {
    ColumnSet rows = emptied();
    fields.forEach(field -> rows.add(field.padded()));
    rows.unknownColumns.addAll(unknownColumns);
    return rows;
  }

  void add(TracedColumn field) {
    if (fields.size() == MAX_WIDTH) {
      throw new Untraceable("it has more than " + MAX_WIDTH + " columns");
    }
    if (shared) {
      fields = new ArrayList<>(fields);
      byKey = ArrayListMultimap.create(byKey);
      unnamed = new ArrayList<>(unnamed);
      shared = false;
    }
    fields.add(field);
    byKey.put(key(field), field);
    if (!field.named()) {
      unnamed.add(field);
    }
  }

  void addAll(ColumnSet other) {
    if (fields.isEmpty() && !other.fields.isEmpty()) {
      fields = other.fields;
      byKey = other.byKey;
      unnamed = other.unnamed;
      shared = true;
      other.shared = true;
    } else {
      other.fields.forEach(this::add);
    }
    unknownColumns.addAll(other.unknownColumns);
    origins.addAll(other.origins);
  }

  String key(TracedColumn field) {
    return lexicon.columnKey(field.name());
  }

  /** The columns that are known to have this name. */
  List<TracedColumn> find(String key) {
    return byKey.get(key);
  }

  /** The columns that may have this name. */
  List<TracedColumn> guess(String key) {
    List<TracedColumn> guesses = new ArrayList<>();
    for (UnknownColumns rest : unknownColumns) {
      if (rest.mayInclude(key)) {
        guesses.add(rest.guess(key));
      }
    }
    unnamed.forEach(
        field -> guesses.add(field.withSources(UsePropagation.uncertain(field.sources()))));
    return guesses;
  }

  boolean isFullyKnown() {
    return unknownColumns.isEmpty() && unnamed.isEmpty();
  }

  boolean hasKnownWidth() {
    return unknownColumns.stream().noneMatch(UnknownColumns::addsColumns);
  }

  /** The columns' values in order, and then one for each set of columns that are not known. */
  List<BoundValue> values() {
    return Stream.concat(
            fields.stream().map(TracedColumn::value),
            unknownColumns.stream().filter(UnknownColumns::addsColumns).map(UnknownColumns::value))
        .toList();
  }

  /** The uses that feed any column. */
  List<Use> everything() {
    Set<Use> uses = new LinkedHashSet<>();
    fields.forEach(field -> uses.addAll(field.taken()));
    unknownColumns.forEach(rest -> uses.addAll(rest.taken()));
    return List.copyOf(uses);
  }

  /** The sources of each of {@code count} columns that are filled from this set by position. */
  List<List<Use>> byPosition(int count) {
    return unknownColumns.isEmpty() && fields.size() == count
        ? fields.stream().map(TracedColumn::taken).toList()
        : Collections.nCopies(
            count, UsePropagation.uncertain(UsePropagation.as(Use.Role.VALUE, everything())));
  }

  /** The sources of a column that is filled from this set by name. */
  List<Use> byName(String name) {
    String key = lexicon.columnKey(name);
    return (find(key).isEmpty() ? guess(key) : find(key))
        .stream().flatMap(field -> field.taken().stream()).toList();
  }

  /** Renames the columns by a column list. A shorter list leaves the last columns as they are. */
  ColumnSet renamed(List<String> names) {
    ColumnSet rows = emptied();
    boolean partly = unknownColumns.isEmpty() && fields.size() > names.size();
    List<List<Use>> sources = byPosition(partly ? fields.size() : names.size());
    for (int i = 0; i < sources.size(); i++) {
      rows.add(
          i < names.size()
              ? TracedColumn.computed(names.get(i), sources.get(i), valueAt(i))
              : fields.get(i));
    }
    return rows;
  }

  /** The value at a position, counted from 0. */
  BoundValue valueAt(int position) {
    return hasKnownWidth() && position < fields.size()
        ? fields.get(position).value()
        : BoundValue.of(
            ValueTypes.unknown("position", position), new ValueOrigin.Named("$" + position));
  }
}
