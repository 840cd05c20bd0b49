package dev.driftgate.diff;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.driftgate.diff.Detail.Aspect;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Identity;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Compares two aligned objects' columns, and the fields nested in them, path by path. */
final class ColumnDiff {
  private final Platform platform;
  private final ColumnRenames renames;
  private final List<Detail> details = new ArrayList<>();

  ColumnDiff(Platform platform, ColumnRenames renames) {
    this.platform = platform;
    this.renames = renames;
  }

  List<Detail> between(SchemaObject live, SchemaObject target) {
    boolean bothKnown = !live.columns().isEmpty() && !target.columns().isEmpty();
    if (target.kind().is(Kind.Trait.HOLDS_DATA) && bothKnown) {
      siblings(ColumnPath.ROOT, live.columns(), target.columns());
    } else {
      outputColumns(live, target);
    }
    return details;
  }

  /**
   * Compares a view's columns. Its query decides which columns exist, so only their properties,
   * such as comments, are compared.
   */
  private void outputColumns(SchemaObject live, SchemaObject target) {
    List<String> before = Lists.transform(live.columns(), Column::name);
    List<String> after = Lists.transform(target.columns(), Column::name);
    if (!before.equals(after) && ObjectAligner.sameQuery(live, target)) {
      details.add(
          new Detail.OfObject(
              Detail.OfObject.Part.COLUMNS,
              ObjectDiff.joined(before, ", "),
              ObjectDiff.joined(after, ", "),
              target.location()));
    }
    Map<String, Column> present = Maps.uniqueIndex(live.columns(), Column::name);
    for (Column column : target.columns()) {
      Column blank = Column.builder(column.name()).type(column.type().orElse(null)).build();
      column(ColumnPath.of(column.name()), present.getOrDefault(column.name(), blank), column);
    }
    // A column that leaves the view may continue under another name, so the loss of its unknown
    // clauses is reported.
    Set<String> staying = ImmutableSet.copyOf(after);
    live.columns().stream()
        .filter(column -> !staying.contains(column.name()))
        .forEach(
            column ->
                unknownClauses(
                    ColumnPath.of(column.name()), column, Column.builder(column.name()).build()));
  }

  private void siblings(ColumnPath parent, List<Column> live, List<Column> target) {
    // Most changes leave the columns in their places, and only those after them need matching.
    int inPlace = 0;
    for (;
        renames.isEmpty()
            && inPlace < Math.min(live.size(), target.size())
            && live.get(inPlace).name().equals(target.get(inPlace).name());
        inPlace++) {
      if (!live.get(inPlace).equals(target.get(inPlace))) {
        column(parent.child(target.get(inPlace).name()), live.get(inPlace), target.get(inPlace));
      }
    }
    Map<String, Integer> positions = new HashMap<>();
    for (int i = inPlace; i < live.size(); i++) {
      positions.put(live.get(i).name(), i);
    }
    Set<Integer> staying =
        positions.isEmpty()
            ? Set.of()
            : longestRun(
                target.stream()
                    .map(column -> positions.get(column.name()))
                    .filter(Objects::nonNull)
                    .toList());
    for (int i = inPlace; i < target.size(); i++) {
      Column to = target.get(i);
      ColumnPath path = parent.child(to.name());
      Integer position = positions.remove(to.name());
      if (position == null) {
        details.add(Detail.OfColumn.created(platform, path, to));
        continue;
      }
      Column from = live.get(position);
      String liveName = renames.livePath(path).simple();
      if (!liveName.equals(to.name())) {
        add(
            Action.RENAME,
            path,
            Aspect.COLUMN,
            from,
            to,
            Optional.of(liveName),
            Optional.of(to.name()));
      }
      column(path, from, to);
      if (!staying.contains(position)) {
        add(Action.ALTER, path, Aspect.POSITION, from, to, place(live, position), place(target, i));
      }
    }
    for (Column from : live.subList(inPlace, live.size())) {
      if (positions.containsKey(from.name())) {
        add(
            Action.DROP,
            parent.child(from.name()),
            Aspect.COLUMN,
            from,
            from,
            summary(platform, from),
            Optional.empty());
      }
    }
  }

  private void column(ColumnPath path, Column from, Column to) {
    if (ObjectAligner.nestAlike(from, to)) {
      siblings(path, from.children(), to.children());
    } else if (from.type().isPresent()) {
      aspect(path, Aspect.TYPE, from, to, ColumnDiff::uncollated, platform::describe);
      aspect(path, Aspect.COLLATION, from, to, ColumnDiff::collation, Object::toString);
    }
    aspect(
        path,
        Aspect.NULLABLE,
        from,
        to,
        column -> Optional.of(column.nullable()),
        Object::toString);
    aspect(path, Aspect.DEFAULT, from, to, Column::defaultValue, SqlText::text);
    aspect(path, Aspect.GENERATED, from, to, Column::generated, SqlText::text);
    aspect(path, Aspect.IDENTITY, from, to, Column::identity, Identity::toString);
    aspect(
        path,
        Aspect.COMMENT,
        from,
        to,
        column -> Optional.of(column.comment()).filter(text -> !text.isEmpty()),
        Object::toString);
    unknownClauses(path, from, to);
  }

  private void unknownClauses(ColumnPath path, Column from, Column to) {
    if (!ObjectDiff.sameClauses(from.unknownClauses(), to.unknownClauses())) {
      add(
          Action.ALTER,
          path,
          Aspect.UNKNOWN_CLAUSE,
          from,
          to,
          ObjectDiff.joined(from.unknownClauses(), " "),
          ObjectDiff.joined(to.unknownClauses(), " "));
    }
  }

  private <T> void aspect(
      ColumnPath path,
      Aspect aspect,
      Column from,
      Column to,
      Function<Column, Optional<T>> part,
      Function<T, String> shown) {
    Optional<T> before = part.apply(from);
    Optional<T> after = part.apply(to);
    if (!before.equals(after)) {
      add(Action.ALTER, path, aspect, from, to, before.map(shown), after.map(shown));
    }
  }

  private void add(
      Action action,
      ColumnPath path,
      Aspect aspect,
      Column from,
      Column to,
      Optional<String> before,
      Optional<String> after) {
    Column live = renames.underLiveName(path, from);
    details.add(new Detail.OfColumn(action, path, aspect, live, to, before, after));
  }

  private static Optional<DataType> uncollated(Column column) {
    return column
        .type()
        .map(type -> type instanceof DataType.Scalar scalar ? scalar.withCollation("") : type);
  }

  private static Optional<String> collation(Column column) {
    return column
        .type()
        .map(type -> type instanceof DataType.Scalar scalar ? scalar.collation() : "")
        .filter(text -> !text.isEmpty());
  }

  static Optional<String> summary(Platform platform, Column column) {
    return column
        .type()
        .map(type -> platform.describe(type) + (column.nullable() ? "" : " NOT NULL"));
  }

  private static Optional<String> place(List<Column> columns, int index) {
    return Optional.of(index == 0 ? "FIRST" : "AFTER " + columns.get(index - 1).name());
  }

  /** A longest increasing subsequence: the most columns that can stay while the rest move. */
  private static Set<Integer> longestRun(List<Integer> positions) {
    TreeSet<Integer> tails = new TreeSet<>();
    Map<Integer, Integer> previous = new HashMap<>();
    for (int position : positions) {
      Optional.ofNullable(tails.lower(position)).ifPresent(lower -> previous.put(position, lower));
      Optional.ofNullable(tails.higher(position)).ifPresent(tails::remove);
      tails.add(position);
    }
    Set<Integer> run = new HashSet<>();
    for (Integer at = tails.isEmpty() ? null : tails.last(); at != null; at = previous.get(at)) {
      run.add(at);
    }
    return run;
  }
}
