package dev.driftgate.sql.internal.catalog;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A table split into its columns, fields and constraints, so that a statement on one of them takes
 * no time for the others. The statement runs, and is judged, on a part of the table, which is then
 * merged back. That part has no query; {@link WideColumns} and {@link WideConstraints} say what
 * else it lacks.
 */
public final class WideTable {
  static final int MANY = 16;

  private final Fragments fragments;
  private final WideColumns columns;
  private final WideConstraints constraints;
  private final SchemaObject original;

  /** The table without its query, its constraints, its columns and their attachments. */
  private SchemaObject head;

  private @Nullable SchemaObject whole;

  WideTable(SchemaObject table, Fragments fragments) {
    this.fragments = fragments;
    original = table;
    whole = table;
    ListMultimap<String, Attachment> attached = byColumn(table);
    columns = new WideColumns(table.columns(), attached, fragments);
    constraints = new WideConstraints(table, fragments);
    SchemaObject.Builder bare = headOf(table, attached);
    ObjectQueries.attribute(table.kind()).ifPresent(query -> bare.set(query, null));
    head = bare.build();
  }

  /** Whether splitting this table saves time. */
  static boolean isWorthSplitting(SchemaObject table) {
    return WideColumns.areMany(table.columns())
        || (!table.columns().isEmpty() && table.constraints().size() >= MANY);
  }

  /**
   * One item of a statement's list, which changes only the constraints and columns that it names.
   *
   * @param altered the columns and fields that it alters or drops
   */
  public record Item(
      Cursor tokens, Set<ColumnPath> altered, List<UnaryOperator<SchemaObject>> edits) {
    private SchemaObject apply(SchemaObject table) {
      SchemaObject edited = table;
      for (UnaryOperator<SchemaObject> edit : edits) {
        edited = edit.apply(edited);
      }
      return edited;
    }
  }

  /** Applies the items to the table in order. */
  public static SchemaObject edited(SchemaObject table, List<Item> items, Fragments fragments) {
    if (items.size() < MANY || table.columns().isEmpty()) {
      SchemaObject edited = table;
      for (Item item : items) {
        edited = item.apply(edited);
      }
      return edited;
    }
    WideTable wide = new WideTable(table, fragments);
    for (Item item : items) {
      Part part = wide.new Part(item.tokens(), item.altered());
      part.now = item.apply(part.now);
      part.close();
    }
    return wide.whole();
  }

  SchemaObject whole() {
    if (whole == null) {
      SchemaObject.Builder table =
          head.toBuilder().columns(columns.columns()).constraints(constraints.all());
      columns.attachTo(table);
      ObjectQueries.attribute(head.kind()).ifPresent(query -> table.copy(query, original));
      whole = table.build();
    }
    return whole;
  }

  /** What one statement can affect or depend on. */
  final class Part {
    private final WideColumns.Part ofColumns;
    private final SchemaObject before;

    /** The part as the statement has left it so far. */
    SchemaObject now;

    Part(Cursor statement, Set<ColumnPath> altered) {
      Set<List<String>> paths = new HashSet<>();
      altered.forEach(path -> paths.add(path.parts().stream().map(FoldedNames::of).toList()));
      Set<String> named = FoldedNames.in(statement);
      paths.forEach(named::addAll);
      List<Constraint> chosen = constraints.part(named, paths);
      Set<String> needed = namesInHead();
      chosen.forEach(constraint -> needed.addAll(constraints.usedBy(constraint)));
      ofColumns = columns.part(new WideColumns.Wanted(named, needed, paths));
      SchemaObject.Builder table = head.toBuilder().columns(ofColumns.columns).constraints(chosen);
      ofColumns.attachments.forEach(table::attach);
      before = table.build();
      now = before;
    }

    @SuppressWarnings("ReferenceEquality") // Equality leaves out hints and locations.
    void close() {
      if (now != before) {
        ListMultimap<String, Attachment> attached = byColumn(now);
        ofColumns.merge(now.columns(), attached);
        constraints.replace(before.constraints(), now.constraints());
        head = headOf(now, attached).build();
        whole = null;
      }
    }
  }

  private static ListMultimap<String, Attachment> byColumn(SchemaObject table) {
    ListMultimap<String, Attachment> attached = ArrayListMultimap.create();
    table.attachments().forEach(each -> attached.put(each.column().orElse(""), each));
    return attached;
  }

  private static SchemaObject.Builder headOf(
      SchemaObject table, ListMultimap<String, Attachment> onNoColumn) {
    return table.toBuilder()
        .columns(List.of())
        .constraints(List.of())
        .attachments(List.copyOf(onNoColumn.values()));
  }

  private Set<String> namesInHead() {
    List<Object> parts = new ArrayList<>();
    for (Attachment attachment : head.attachments()) {
      attachment.column().ifPresent(parts::add);
      parts.addAll(attachment.arguments());
    }
    for (Attribute<?> attribute : head.kind().attributes()) {
      if (head.declared(attribute).orElse(null) instanceof List<?> items) {
        parts.addAll(items);
      }
    }
    Set<String> names = new HashSet<>();
    for (Object part : parts) {
      if (part instanceof SqlText sql) {
        names.addAll(FoldedNames.in(fragments.cursor(sql)));
      } else {
        names.add(FoldedNames.of(part.toString()));
      }
    }
    return names;
  }
}
