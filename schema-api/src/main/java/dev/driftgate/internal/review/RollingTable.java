package dev.driftgate.internal.review;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.driftgate.Dialect;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.shared.RenameAliases;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.DataType;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.TypeGrammar;
import dev.driftgate.sql.plan.TableEffects;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One table between the two plans of a rolling change. The first plan only announces a breaking
 * change, with a notice in the column's comment. The plan that finds that notice makes the change.
 * The stage of each change is thus stored in the warehouse itself.
 */
final class RollingTable {
  private final Dialect dialect;
  private final Change change;
  private final Consumer<String> refuse;
  private final SchemaObject live;
  private final SchemaObject target;
  private final Map<ColumnPath, Detail.OfColumn> renames;
  private final boolean guarded;

  /** The notices that each top-level column gets. */
  private final ListMultimap<String, String> notices = ArrayListMultimap.create();

  private final Map<String, Column> liveColumns;
  private final Set<String> keyColumns;
  private final Set<String> converted;

  RollingTable(Dialect dialect, Diff whole, Change change, Consumer<String> refuse) {
    this.dialect = dialect;
    this.change = change;
    this.refuse = refuse;
    live = whole.current(change.key()).orElseThrow();
    target = change.object();
    converted = change.convertedColumns();
    liveColumns = Maps.uniqueIndex(live.columns(), Column::name);
    renames =
        Maps.uniqueIndex(
            Iterables.filter(change.details(Detail.OfColumn.class), each -> each.is(Action.RENAME)),
            Detail.OfColumn::column);
    guarded =
        !renames.isEmpty()
            && (dialect.rows().mayBeGuarded(change.before().orElseThrow(), whole.live())
                || dialect.rows().mayBeGuarded(target, whole.project()));
    keyColumns =
        target.constraints().stream()
            .filter(key -> key.type() == Constraint.Type.PRIMARY_KEY)
            .flatMap(key -> key.columns().stream())
            .collect(toImmutableSet());
  }

  /** The project's table, without the breaking changes that are not yet announced. */
  SchemaObject expanded(SchemaObject declared) {
    List<Column> columns = siblings(ColumnPath.ROOT, live.columns(), target.columns());
    Set<Constraint> waiting = waitingChecks();
    columns.replaceAll(this::withNotices);
    target.columns().stream()
        .flatMap(column -> Stream.ofNullable(renames.get(ColumnPath.of(column.name()))))
        .map(this::alias)
        .forEach(columns::add);
    SchemaObject.Builder table =
        declared.toBuilder()
            .columns(columns)
            .constraints(
                target.constraints().stream()
                    .flatMap(each -> waiting.contains(each) ? predecessor(each) : Stream.of(each))
                    .toList());
    Set<String> kept =
        Sets.difference(
            notices.keySet(), ImmutableSet.copyOf(Lists.transform(target.columns(), Column::name)));
    live.attachments().stream()
        .filter(attachment -> attachment.column().filter(kept::contains).isPresent())
        .forEach(table::attach);
    return table.build();
  }

  /** Says whether a change waits for the next plan, and announces it if so. */
  private boolean waits(String column, String action) {
    String notice = "[Driftgate: the next plan " + action + "]";
    Column now = liveColumns.get(column);
    if (now != null && now.comment().contains(notice)) {
      return false;
    }
    notices.put(column, notice);
    return true;
  }

  private Column withNotices(Column column) {
    return column.toBuilder()
        .comment(
            Stream.concat(Stream.of(column.comment()), notices.get(column.name()).stream())
                .filter(text -> !text.isEmpty())
                .collect(joining(" ")))
        .build();
  }

  /**
   * The project's columns or fields, plus those whose drop is deferred, in their live positions.
   */
  private List<Column> siblings(ColumnPath parent, List<Column> before, List<Column> after) {
    Set<String> wanted = ImmutableSet.copyOf(Lists.transform(after, Column::name));
    Map<String, Column> present = Maps.uniqueIndex(before, Column::name);
    ListMultimap<Optional<String>, Column> following = ArrayListMultimap.create();
    Optional<String> previous = Optional.empty();
    for (Column column : before) {
      ColumnPath path = parent.child(column.name());
      if (wanted.contains(column.name())) {
        previous = Optional.of(column.name());
      } else if (!RenameAliases.isOne(column) && waits(path.column(), "drops " + path)) {
        // Make the column nullable, since updated writers no longer fill it.
        boolean optional = column.nullable() || TableEffects.needsValues(column);
        following.put(
            previous, column.toBuilder().nullable(optional).renamedFrom(null).fill(null).build());
      }
    }
    List<Column> columns = new ArrayList<>(following.get(Optional.empty()));
    for (Column column : after) {
      ColumnPath path = parent.child(column.name());
      Column from = present.get(column.name());
      columns.add(from == null ? added(path, column) : altered(path, from, column));
      columns.addAll(following.get(Optional.of(column.name())));
    }
    return columns;
  }

  private Column added(ColumnPath path, Column column) {
    if (column.fill().isPresent()
        && column.defaultValue().isPresent()
        && losesSource(column.fill().get())) {
      refuse.accept(
          "the next plan could not tell which rows have only the default of "
              + path
              + ", and still need its @fill");
    }
    return TableEffects.needsValues(column) ? required(path, column) : column;
  }

  private boolean losesSource(SqlText fill) {
    Set<String> read = dialect.columnsRead(fill, change.before().orElseThrow()).columns();
    return change.details(Detail.OfColumn.class).stream()
        .filter(detail -> detail.is(Action.DROP) || converted.contains(detail.column().column()))
        .anyMatch(detail -> read.contains(dialect.columnKey(detail.column().column())));
  }

  /**
   * Defers NOT NULL to the next plan, except on a primary key's column, which cannot be nullable.
   */
  private Column required(ColumnPath path, Column column) {
    return !keyColumns.contains(path.column())
            && waits(path.column(), "makes " + path + " NOT NULL")
        ? column.toBuilder().nullable(true).build()
        : column;
  }

  private Column altered(ColumnPath path, Column from, Column to) {
    boolean renamed = renames.containsKey(path);
    if (renamed && path.isNested()) {
      refuse.accept("nothing can keep the old name of the field " + path);
    }
    Column column = to;
    if (from.type().isPresent() && to.type().isPresent()) {
      DataType type = to.type().get();
      boolean converts = converted.contains(path.column());
      if (renamed && converts) {
        refuse.accept("nothing can keep the old values of " + path + " under its old name");
      }
      if (!converts && from.type().get().nestsLike(type)) {
        column = to.withChildren(siblings(path, from.children(), to.children()));
      } else if (!renamed
          && (converts || breaksReaders(from.type().get(), type))
          && waits(path.column(), "makes " + path + " " + dialect.describe(type))) {
        column = from.toBuilder().nullable(to.nullable()).comment(to.comment()).fill(null).build();
      }
    }
    return from.nullable() && !to.nullable() ? required(path, column) : column;
  }

  private boolean breaksReaders(DataType from, DataType to) {
    return !from.nestsLike(to) && !from.equals(to) && !dialect.rows().widens(from, to);
  }

  /** The new CHECKs that are deferred. Each is announced on the first column that it reads. */
  private Set<Constraint> waitingChecks() {
    Set<Constraint> had =
        live.constraints().stream().map(TableEffects::essence).collect(toImmutableSet());
    Set<Constraint> waiting = new HashSet<>();
    for (Constraint check : target.constraints()) {
      if (check.type() == Constraint.Type.CHECK && !had.contains(TableEffects.essence(check))) {
        SqlText condition = check.condition().orElseThrow();
        Column first =
            target.columns().stream()
                .filter(column -> dialect.grammar().fragments().hasWord(condition, column.name()))
                .findFirst()
                .orElse(target.columns().get(0));
        if (waits(first.name(), "adds a CHECK" + check.name().map(name -> " " + name).orElse(""))) {
          waiting.add(check);
        }
      }
    }
    return waiting;
  }

  /** The live CHECK of the same name, which stays in force while its replacement is deferred. */
  private Stream<Constraint> predecessor(Constraint check) {
    return live.constraints().stream()
        .filter(old -> old.type() == check.type() && old.name().isPresent())
        .filter(old -> old.name().equals(check.name()));
  }

  /** A computed column with a renamed one's old name, and its old type. */
  private Column alias(Detail.OfColumn rename) {
    Column to = rename.to();
    if (to.identity().isPresent()) {
      refuse.accept("no computed column can read the identity " + to.name());
    }
    if (guarded
        || Stream.concat(live.attachments().stream(), target.attachments().stream())
            .anyMatch(each -> each.protects() && each.column().equals(Optional.of(to.name())))) {
      refuse.accept("a computed column could show what a policy hides of " + to.name());
    }
    DataType from = rename.from().type().orElseThrow();
    DataType type = to.type().orElseThrow();
    TypeGrammar types = dialect.grammar().types();
    // One computed column may not read another.
    String value =
        to.generated().map(SqlText::text).orElseGet(() -> dialect.writer().quote(to.name()));
    if (breaksReaders(from, type)) {
      type = from;
      value = "CAST(" + value + " AS " + dialect.writer().type(types.ofCast(from)) + ")";
    } else if (from.nestsLike(type)) {
      type = type.withChildren(siblings(rename.column(), from.children(), type.children()));
    }
    return Column.builder(rename.before().orElseThrow())
        // Delta requires a generated column to have exactly its expression's type, which has no
        // length.
        .type(types.ofCast(type))
        .generated(dialect.parseSql(value))
        .comment(RenameAliases.COMMENT)
        .location(change.location())
        .build();
  }
}
