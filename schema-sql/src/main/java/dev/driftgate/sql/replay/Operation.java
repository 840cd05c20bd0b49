package dev.driftgate.sql.replay;

import dev.driftgate.diff.Action;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.Kind;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.sql.StatementOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one statement is about to do to one object.
 *
 * @param before the object as it is; for a CREATE or UNDROP, the same as {@code after}
 * @param after the object as it would be; for a DROP, the same as {@code before}
 * @param renamedColumn the column or field that it renames, by its old path
 * @param options what else the statement asks for
 */
public record Operation(
    Type type,
    SchemaObject before,
    SchemaObject after,
    Optional<ColumnPath> renamedColumn,
    Set<StatementOption> options) {
  /** The sorts of operation. */
  public enum Type {
    CREATE,
    /** CREATE OR REPLACE of something that exists. */
    REPLACE,
    /** CREATE OR ALTER, or CREATE OR REFRESH, of something that exists. */
    REDEFINE,
    ALTER,
    RENAME,
    DROP,
    /** The object gets another owner. */
    HAND_OVER,
    /** Rows are deleted or overwritten. */
    ERASE,
    /** The object is cloned. */
    CLONE
  }

  /**
   * One column or nested field that an operation adds, drops or changes.
   *
   * @param from for one that is added, the same as {@code to}
   * @param to for one that is dropped, the same as {@code from}
   */
  public record ColumnEdit(Action action, ColumnPath path, Column from, Column to) {
    /** Whether its own type changes, and not merely something nested in it. */
    public boolean retypes() {
      return from.type().isPresent()
          && to.type().isPresent()
          && !from.type().equals(to.type())
          && !from.type().get().nestsLike(to.type().get());
    }
  }

  /** Whether the operation has one of these types. */
  public boolean is(Type... any) {
    return Arrays.asList(any).contains(type);
  }

  /**
   * Whether the statement writes out a whole definition. CLONE, LIKE, UNDROP and RESTORE do not:
   * they bring back one that the platform has already accepted.
   */
  public boolean defines() {
    return is(Type.CREATE, Type.REPLACE, Type.REDEFINE)
        && Stream.of(
                StatementOption.CLONE,
                StatementOption.LIKE,
                StatementOption.UNDROP,
                StatementOption.RESTORE)
            .noneMatch(this::has);
  }

  /** The kind of the object after the operation. */
  public Kind kind() {
    return after.kind();
  }

  /** Whether the statement has this option. */
  public boolean has(StatementOption option) {
    return options.contains(option);
  }

  /** Whether the operation changes the attribute's value. */
  public boolean changes(Attribute<?> attribute) {
    return !before.find(attribute).equals(after.find(attribute));
  }

  /** The new constraints. For a CREATE or REPLACE, that is all of them. */
  public List<Constraint> addedConstraints() {
    return is(Type.CREATE, Type.REPLACE)
        ? after.constraints()
        : onlyIn(after.constraints(), before.constraints());
  }

  /** The constraints that the operation removes. */
  public List<Constraint> droppedConstraints() {
    return onlyIn(before.constraints(), after.constraints());
  }

  /** The new attachments. For a CREATE or REPLACE, that is all of them. */
  public List<Attachment> addedAttachments() {
    return is(Type.CREATE, Type.REPLACE)
        ? after.attachments()
        : onlyIn(after.attachments(), before.attachments());
  }

  /** The attachments that the operation removes. */
  public List<Attachment> droppedAttachments() {
    return onlyIn(before.attachments(), after.attachments());
  }

  /**
   * The items that only the first list has. Empty for a column rename, which adds and drops
   * nothing. Neither list may have duplicates.
   */
  private <T> List<T> onlyIn(List<T> one, List<T> other) {
    int shorter = Math.min(one.size(), other.size());
    int head = 0;
    while (head < shorter && Objects.equals(one.get(head), other.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && Objects.equals(one.get(one.size() - 1 - tail), other.get(other.size() - 1 - tail))) {
      tail++;
    }
    if (renamedColumn.isPresent() || head + tail == one.size()) {
      return List.of();
    }
    Set<T> rest = new HashSet<>(other.subList(head, other.size() - tail));
    return one.subList(head, one.size() - tail).stream()
        .filter(item -> !rest.contains(item))
        .toList();
  }

  /** The columns and nested fields that the operation adds, drops, renames or changes. */
  public List<ColumnEdit> columns() {
    List<ColumnEdit> edits = new ArrayList<>();
    if (renamedColumn.isPresent()) {
      Column renamed = Column.builder(renamedColumn.get().simple()).build();
      edits.add(new ColumnEdit(Action.RENAME, renamedColumn.get(), renamed, renamed));
    } else {
      compare(ColumnPath.ROOT, before.columns(), after.columns(), edits);
    }
    return edits;
  }

  private static void compare(
      ColumnPath parent, List<Column> before, List<Column> after, List<ColumnEdit> edits) {
    Map<String, Column> left = new LinkedHashMap<>();
    for (int i = 0; i < before.size(); i++) {
      if (i >= after.size() || !before.get(i).equals(after.get(i))) {
        left.put(before.get(i).name(), before.get(i));
      }
    }
    for (int i = 0; i < after.size(); i++) {
      Column to = after.get(i);
      if (i < before.size() && before.get(i).equals(to)) {
        continue;
      }
      Column from = left.remove(to.name());
      ColumnPath path = parent.child(to.name());
      if (from == null) {
        edits.add(new ColumnEdit(Action.CREATE, path, to, to));
      } else if (!from.equals(to)) {
        ColumnEdit edit = new ColumnEdit(Action.ALTER, path, from, to);
        edits.add(edit);
        if (!edit.retypes()) {
          compare(path, from.children(), to.children(), edits);
        }
      }
    }
    left.values()
        .forEach(
            gone -> edits.add(new ColumnEdit(Action.DROP, parent.child(gone.name()), gone, gone)));
  }
}
