package dev.driftgate.sql.internal.catalog;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Fragments;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a {@link WideTable}, or the fields of one of its large structs. A part has:
 *
 * <ul>
 *   <li>those that the statement names, the one before each, and the last, so that positions in the
 *       part determine positions in the whole;
 *   <li>those that the rest of the table's part names;
 *   <li>those whose expressions or attachments name a column that the statement alters;
 *   <li>one more for each {@linkplain #describe trait}, so that "does any column have" gets the
 *       same answer, before and after.
 * </ul>
 *
 * <p>A large struct is itself only a part, unless the statement alters that very column.
 */
final class WideColumns {
  private static final long GAP = 1L << 40;
  private static final long STEP = 1L << 20;
  private static final Comparator<Slot> ORDER = Comparator.comparingLong(slot -> slot.place);

  /** One column, with what is attached to it. */
  private static final class Slot {
    /** If there are {@link #fields}, this column's own children are out of date. */
    final Column column;

    final @Nullable WideColumns fields;
    final List<Attachment> attachments;
    final Set<String> reads = new HashSet<>();
    final Set<Object> traits = new HashSet<>();
    long place;

    Slot(Column column, @Nullable WideColumns fields, List<Attachment> attachments, long place) {
      this.column = column;
      this.fields = fields;
      this.attachments = List.copyOf(attachments);
      this.place = place;
    }

    Column whole() {
      return fields == null ? column : column.withChildren(fields.columns());
    }
  }

  /**
   * What one statement asks for, in {@link FoldedNames}.
   *
   * @param named the names in the statement
   * @param needed the names in the rest of the table's part
   * @param altered the paths that it alters, renames or drops
   */
  record Wanted(Set<String> named, Set<String> needed, Set<List<String>> altered) {}

  private final Fragments fragments;
  private final NavigableSet<Slot> slots = new TreeSet<>(ORDER);
  private final SetMultimap<String, Slot> byName = LinkedHashMultimap.create();
  private final SetMultimap<String, Slot> readers = LinkedHashMultimap.create();
  private final SetMultimap<Object, Slot> byTrait = LinkedHashMultimap.create();

  /** Takes each column's attachments out of {@code attached}. */
  WideColumns(
      List<Column> columns, ListMultimap<String, Attachment> attached, Fragments fragments) {
    this.fragments = fragments;
    for (Column column : columns) {
      add(split(column, attached.removeAll(column.name()), slots.size() * GAP));
    }
  }

  /** Whether there are so many columns and nested fields that splitting them saves time. */
  static boolean areMany(List<Column> columns) {
    return columns.size() >= WideTable.MANY
        || (columns.stream().anyMatch(column -> !column.children().isEmpty())
            && Iterables.size(
                    Iterables.limit(
                        Traverser.forTree(Column::children).depthFirstPreOrder(columns),
                        WideTable.MANY))
                == WideTable.MANY);
  }

  List<Column> columns() {
    return slots.stream().map(Slot::whole).toList();
  }

  void attachTo(SchemaObject.Builder table) {
    slots.forEach(slot -> slot.attachments.forEach(table::attach));
  }

  Part part(Wanted wanted) {
    return new Part(wanted, List.of(), false);
  }

  /** The columns that one statement can affect or depend on. */
  final class Part {
    final List<Column> columns = new ArrayList<>();
    final List<Attachment> attachments = new ArrayList<>();

    /** The columns that the statement may move, rename or drop. */
    private final List<Slot> movable = new ArrayList<>();

    private final Map<String, Slot> unmoved = new HashMap<>();
    private final Map<Slot, Part> ofFields = new HashMap<>();

    /** {@code every} is true within an array or a map, whose children are fixed. */
    private Part(Wanted wanted, List<String> parent, boolean every) {
      Set<Slot> named = new HashSet<>();
      FoldedNames.lookUp(byName, wanted.named(), named);
      Set<Slot> all = new TreeSet<>(ORDER);
      for (Slot slot : every ? slots : named) {
        all.add(slot);
        Optional.ofNullable(slots.lower(slot)).ifPresent(all::add);
      }
      all.add(slots.last());
      FoldedNames.lookUp(byName, wanted.needed(), all);
      if (parent.isEmpty()) {
        wanted.altered().forEach(path -> all.addAll(readers.get(path.get(0))));
      }
      for (Collection<Slot> alike : byTrait.asMap().values()) {
        Iterables.tryFind(alike, slot -> !named.contains(slot)).toJavaUtil().ifPresent(all::add);
      }
      all.forEach(slot -> take(slot, named.contains(slot), wanted, parent));
    }

    private void take(Slot slot, boolean named, Wanted wanted, List<String> parent) {
      attachments.addAll(slot.attachments);
      if (slot.fields != null) {
        List<String> path = new ArrayList<>(parent);
        path.add(FoldedNames.of(slot.column.name()));
        if (!wanted.altered().contains(path)) {
          boolean struct = slot.column.type().orElseThrow() instanceof DataType.Struct;
          Part fields = slot.fields.new Part(wanted, path, !struct);
          ofFields.put(slot, fields);
          unmoved.put(slot.column.name(), slot);
          columns.add(slot.column.withChildren(fields.columns));
          return;
        }
      }
      columns.add(slot.whole());
      if (named) {
        movable.add(slot);
      } else {
        unmoved.put(slot.column.name(), slot);
      }
    }

    /**
     * Merges the edited part back, and takes each column's attachments out of {@code attached}. A
     * column that may have moved is placed right after its predecessor in the part.
     */
    @SuppressWarnings("ReferenceEquality") // The identity check only saves work.
    void merge(List<Column> edited, ListMultimap<String, Attachment> attached) {
      movable.forEach(WideColumns.this::remove);
      Slot previous = null;
      for (Column column : edited) {
        List<Attachment> its = attached.removeAll(column.name());
        Slot old = unmoved.get(column.name());
        Part fields = old == null ? null : ofFields.get(old);
        if (old == null) {
          previous = add(split(column, its, placeAfter(previous)));
        } else if (fields != null) {
          fields.merge(column.children(), ArrayListMultimap.create());
          remove(old);
          previous = add(new Slot(column, old.fields, its, old.place));
        } else if (old.column == column && old.attachments.equals(its)) {
          previous = old;
        } else {
          remove(old);
          previous = add(split(column, its, old.place));
        }
      }
    }
  }

  private Slot split(Column column, List<Attachment> attachments, long place) {
    WideColumns fields =
        areMany(column.children())
            ? new WideColumns(column.children(), ArrayListMultimap.create(), fragments)
            : null;
    return new Slot(column, fields, attachments, place);
  }

  private long placeAfter(@Nullable Slot previous) {
    if (previous == null) {
      return slots.isEmpty() ? 0 : slots.first().place - GAP;
    }
    Slot next = slots.higher(previous);
    if (next == null) {
      return previous.place + GAP;
    }
    if (next.place - previous.place < 2) {
      long place = 0;
      for (Slot slot : slots) {
        slot.place = place;
        place += GAP;
      }
    }
    return previous.place + Math.min(STEP, (next.place - previous.place) / 2);
  }

  private Slot add(Slot slot) {
    describe(slot.column, slot);
    if (slot.fields != null) {
      slot.traits.addAll(slot.fields.byTrait.keySet());
    }
    for (Attachment attachment : slot.attachments) {
      slot.traits.add(attachment.type());
      attachment.arguments().forEach(argument -> noteReads(argument, slot));
    }
    slots.add(slot);
    byName.put(FoldedNames.of(slot.column.name()), slot);
    slot.reads.forEach(name -> readers.put(name, slot));
    slot.traits.forEach(trait -> byTrait.put(trait, slot));
    return slot;
  }

  private void remove(Slot slot) {
    slots.remove(slot);
    byName.remove(FoldedNames.of(slot.column.name()), slot);
    slot.reads.forEach(name -> readers.remove(name, slot));
    slot.traits.forEach(trait -> byTrait.remove(trait, slot));
  }

  /**
   * Records a column's traits: its types, the sorts of clause that it has, and the punctuation in
   * its names.
   */
  private void describe(Column column, Slot slot) {
    if (column.type().orElse(null) instanceof DataType.Scalar scalar) {
      slot.traits.add(scalar.name());
    }
    slot.traits.add(
        List.of(
            column.nullable(),
            column.defaultValue().isPresent(),
            column.generated().isPresent(),
            column.identity().isPresent()));
    for (char character : column.name().toCharArray()) {
      if (character < 128 && !Character.isLetterOrDigit(character)) {
        slot.traits.add(character);
      }
    }
    column.defaultValue().ifPresent(value -> noteReads(value, slot));
    column.generated().ifPresent(value -> noteReads(value, slot));
    if (slot.fields == null) {
      column.children().forEach(child -> describe(child, slot));
    }
  }

  private void noteReads(SqlText sql, Slot slot) {
    slot.reads.addAll(FoldedNames.in(fragments.cursor(sql)));
  }
}
