package dev.driftgate.verification.delta;

import com.google.common.collect.ImmutableList;
import dev.driftgate.verification.delta.Field.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Draws a table, and changes to it that leave a definition which Delta would accept. */
final class TableGenerator {
  enum Change {
    ADD,
    ADD_REQUIRED,
    DROP,
    RENAME,
    REORDER,
    WIDEN,
    NARROW,
    RETYPE,
    NULLABILITY,
    COMMENT,
    DEFAULT,
    CHECK,
    LAYOUT,
    PROPERTY
  }

  private static final ImmutableList<String> NAMES =
      ImmutableList.of("a", "b", "c", "amount", "Mixed", "größe", "x-y", "se lect");
  private static final ImmutableList<String> COMMENTS =
      ImmutableList.of("plain", "it's \"so\"; -- \\", "two\nlines é");

  private final Random random;
  private int names;

  TableGenerator(Random random) {
    this.random = random;
  }

  Table table() {
    Field row = new Field("", Shape.STRUCT);
    row.children.add(Field.of(Table.ID, Scalar.INT));
    for (Shape shape : List.of(Shape.SCALAR, Shape.SCALAR, anyShape(), anyShape())) {
      Field column = field(name(), shape, 0);
      column.required = shape == Shape.SCALAR && random.nextInt(5) == 0;
      row.children.add(column);
    }
    Table table = new Table(row, random.nextBoolean(), new TreeMap<>());
    for (Change change :
        List.of(Change.COMMENT, Change.DEFAULT, Change.CHECK, Change.LAYOUT, Change.PROPERTY)) {
      if (random.nextInt(3) == 0) {
        apply(change, table);
      }
    }
    return table;
  }

  private Shape anyShape() {
    return pick(List.of(Shape.SCALAR, Shape.STRUCT, Shape.STRUCT, Shape.ARRAY, Shape.MAP));
  }

  private Field field(String name, Shape shape, int depth) {
    Field field = new Field(name, shape);
    Shape inner = depth < 2 && random.nextBoolean() ? anyShape() : Shape.SCALAR;
    switch (shape) {
      case SCALAR -> field.scalar = pick(allowed(List.of(Scalar.values()), depth > 0));
      case STRUCT -> {
        field.children.add(field(name(), Shape.SCALAR, depth + 1));
        field.children.add(field(name(), inner, depth + 1));
      }
      case ARRAY -> field.children.add(field("element", inner, depth + 1));
      case MAP -> {
        field.children.add(Field.of("key", pick(List.of(Scalar.INT, Scalar.STRING))));
        field.children.add(field("value", inner, depth + 1));
      }
    }
    return field;
  }

  /** Delta's log keeps the length of nested text only inside its column's type string. */
  private static List<Scalar> allowed(List<Scalar> types, boolean nested) {
    return types.stream().filter(type -> !nested || !type.hasLength()).toList();
  }

  private String name() {
    return pick(NAMES) + ++names;
  }

  /** Makes one change, unless the table has no place for it. */
  boolean apply(Change change, Table table) {
    Field row = table.row();
    List<Field> structs = row.andDescendants().filter(f -> f.shape == Shape.STRUCT).toList();
    Field parent = pick(structs);
    Optional<Field> member = any(parent.children.stream(), field -> true);
    Optional<Field> column = any(row.children.stream(), field -> field.shape == Shape.SCALAR);
    Optional<Field> changed =
        switch (change) {
          case ADD -> {
            Shape shape = random.nextBoolean() ? Shape.SCALAR : anyShape();
            yield insert(parent, field(name(), shape, parent.equals(row) ? 0 : 2));
          }
          case ADD_REQUIRED -> {
            Field added = field(name(), Shape.SCALAR, 0);
            added.required = true;
            added.defaulted = true;
            yield insert(row, added);
          }
          case DROP -> {
            // A struct that keeps none of its fields would be a new column under the old name.
            Optional<Field> dropped =
                member.filter(
                    field -> parent.children.stream().filter(f -> f.origin != null).count() > 1);
            dropped.ifPresent(parent.children::remove);
            yield dropped;
          }
          case RENAME -> {
            member.ifPresent(field -> field.name = name());
            yield member;
          }
          case REORDER -> {
            member.ifPresent(parent.children::remove);
            yield member.flatMap(field -> insert(parent, field));
          }
          case WIDEN -> retype(row, Scalar::wider);
          case NARROW -> retype(row, Scalar::narrower);
          case RETYPE -> retype(row, Scalar::unrelated);
          case NULLABILITY -> {
            Optional<Field> kept = column.filter(field -> field.origin != null);
            kept.ifPresent(field -> field.required = !field.required);
            yield kept;
          }
          case COMMENT -> {
            Field field = member.filter(f -> random.nextInt(3) > 0).orElse(row);
            field.comment = field.comment.isEmpty() || random.nextBoolean() ? pick(COMMENTS) : "";
            yield Optional.of(field);
          }
          case DEFAULT -> {
            column.ifPresent(field -> field.defaulted = !field.defaulted || field.required);
            yield column;
          }
          case CHECK -> {
            Optional<Field> read =
                any(row.andDescendants(), field -> !field.check.isEmpty() && random.nextBoolean())
                    .or(() -> any(reachable(row), field -> true));
            read.ifPresent(field -> field.check = field.check.isEmpty() ? "k" + ++names : "");
            yield read;
          }
          case LAYOUT -> {
            Optional<Field> key =
                any(row.children.stream(), f -> f.shape == Shape.SCALAR && f.scalar.canBeKey());
            key.ifPresent(field -> field.key = !field.key && table.keys().size() < 4);
            yield key;
          }
          case PROPERTY -> {
            switch (random.nextInt(4)) {
              case 0 -> table.properties().put("delta.enableChangeDataFeed", "true");
              case 1 -> table.properties().put("delta.columnMapping.mode", "name");
              default -> table.properties().put("team", pick(COMMENTS));
            }
            yield Optional.of(row);
          }
        };
    return changed.isPresent();
  }

  /** The fields that a dotted path can name. */
  private static Stream<Field> reachable(Field struct) {
    return struct.children.stream()
        .flatMap(field -> field.shape == Shape.STRUCT ? reachable(field) : Stream.of(field));
  }

  private Optional<Field> insert(Field parent, Field field) {
    parent.children.add(random.nextInt(parent.children.size() + 1), field);
    return Optional.of(field);
  }

  private Optional<Field> retype(Field row, Function<Scalar, List<Scalar>> targets) {
    Function<Field, List<Scalar>> options =
        field -> allowed(targets.apply(field.scalar), !row.children.contains(field));
    Optional<Field> leaf =
        any(
            row.andDescendants(),
            field ->
                field.shape == Shape.SCALAR
                    && field.origin != null
                    && field.origin.scalar == field.scalar
                    && !options.apply(field).isEmpty());
    leaf.ifPresent(
        field -> {
          field.scalar = pick(options.apply(field));
          field.key &= field.scalar.canBeKey();
        });
    return leaf;
  }

  private Optional<Field> any(Stream<Field> fields, Predicate<Field> test) {
    List<Field> found = new ArrayList<>();
    fields.filter(field -> !field.name.equals(Table.ID)).filter(test).forEach(found::add);
    return found.isEmpty() ? Optional.empty() : Optional.of(pick(found));
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
