package dev.driftgate.diff;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How one object differs.
 *
 * @param before the live object; empty for a CREATE
 * @param after the object as it will be: the project's, with whatever the project leaves unmanaged
 *     taken from live; empty for a DROP
 * @param key the object's key once renames are done
 * @param details empty for a DROP, and for a CREATE apart from the rows of a seed
 * @param grant the grant that is given, changed or revoked, if the kind is {@link Grant#KIND}
 */
public record Change(
    Action action,
    ObjectKey key,
    Optional<SchemaObject> before,
    Optional<SchemaObject> after,
    List<Detail> details,
    Optional<Grant> grant) {

  Change(
      Action action,
      ObjectKey key,
      Optional<SchemaObject> before,
      Optional<SchemaObject> after,
      List<Detail> details) {
    this(action, key, before, after, details, Optional.empty());
  }

  public Change {
    details = ImmutableList.copyOf(details);
    checkArgument(
        before.isEmpty() == (action == Action.CREATE) && after.isEmpty() == (action == Action.DROP),
        "the sides do not fit a %s",
        action);
  }

  /** The object after the change, or the one that is dropped. */
  public SchemaObject object() {
    return after.orElseGet(before::orElseThrow);
  }

  /** The kind of the changed object. */
  public Kind kind() {
    return object().kind();
  }

  /** The object's name after the change, or the name that is dropped. */
  public ObjectName name() {
    return object().name();
  }

  /** Where the project defines the object; for a DROP, where live does. */
  public Location location() {
    return object().location();
  }

  /** The details that are instances of the given class. */
  public <D extends Detail> List<D> details(Class<D> sort) {
    List<D> found = null;
    for (int i = 0; i < details.size(); i++) {
      if (sort.isInstance(details.get(i))) {
        found = found == null ? new ArrayList<>(details.size() - i) : found;
        found.add(sort.cast(details.get(i)));
      }
    }
    return found == null ? List.of() : Collections.unmodifiableList(found);
  }

  /** The details of one attribute: at most one, or one per key of a set of properties. */
  public List<Detail.OfAttribute> details(Attribute<?> attribute) {
    List<Detail.OfAttribute> all = details(Detail.OfAttribute.class);
    return all.isEmpty()
        ? all
        : all.stream().filter(detail -> detail.declaration().equals(attribute)).toList();
  }

  /**
   * The tags, policies and other attachments that the detail's column has in live, whatever it is
   * renamed to. For a nested field, those of the column that holds it.
   */
  public List<Attachment> attachmentsBefore(Detail.OfColumn detail) {
    ColumnPath column = ColumnPath.of(detail.column().column());
    String liveName =
        !detail.column().isNested()
            ? detail.from().name()
            : details(Detail.OfColumn.class).stream()
                .filter(other -> other.column().equals(column))
                .map(other -> other.from().name())
                .findFirst()
                .orElse(column.column());
    return attachments(before, liveName);
  }

  /** As {@link #attachmentsBefore}, once the change is made. */
  public List<Attachment> attachmentsAfter(Detail.OfColumn detail) {
    return attachments(after, detail.column().column());
  }

  private static List<Attachment> attachments(Optional<SchemaObject> side, String column) {
    return side.stream()
        .flatMap(object -> object.attachments().stream())
        .filter(attachment -> attachment.column().equals(Optional.of(column)))
        .toList();
  }

  /** The details of the {@code @fill} hints that apply. */
  public List<Detail.OfColumn> fills() {
    return details(Detail.OfColumn.class).stream()
        .filter(detail -> detail.aspect() == Detail.Aspect.FILL)
        .toList();
  }

  /** The names of the columns whose values a {@code @fill} hint replaces, in place of a cast. */
  public Set<String> convertedColumns() {
    return fills().stream()
        .filter(fill -> fill.action() == Action.ALTER)
        .map(fill -> fill.column().column())
        .collect(toImmutableSet());
  }

  /** The rows of the table's seed that are added, changed or deleted, as the action says. */
  public List<Detail.OfRows.Row> rows(Action done) {
    return details(Detail.OfRows.class).stream()
        .filter(detail -> detail.action() == done)
        .flatMap(detail -> detail.rows().stream())
        .toList();
  }

  /** Whether this change has a detail for the attribute. */
  public boolean alters(Attribute<?> attribute) {
    return !details(attribute).isEmpty();
  }

  @Override
  public String toString() {
    return action + " " + object() + (details.isEmpty() ? "" : " " + details);
  }
}
