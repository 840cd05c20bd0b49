package dev.driftgate.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Spells the types that a program has built as their platform does. Thread-safe. */
final class CanonicalTypes {
  private final Platform platform;
  private final Map<Kind, Set<DataType>> canonical = new ConcurrentHashMap<>();

  CanonicalTypes(Platform platform) {
    this.platform = platform;
  }

  /**
   * The object with aliases and default arguments resolved.
   *
   * @throws SchemaException if the platform lacks one of its types
   */
  SchemaObject in(SchemaObject object) {
    Set<DataType> known =
        canonical.computeIfAbsent(object.kind(), kind -> ConcurrentHashMap.newKeySet());
    for (Column column : object.columns()) {
      DataType type = column.type().orElse(null);
      if (type != null && !known.contains(type)) {
        List<Column> columns = resolved(object, object.columns());
        columns.forEach(each -> each.type().ifPresent(known::add));
        return columns.equals(object.columns())
            ? object
            : object.toBuilder().columns(columns).build();
      }
    }
    return object;
  }

  private List<Column> resolved(SchemaObject object, List<Column> columns) {
    List<Column> result = new ArrayList<>();
    for (Column column : columns) {
      if (column.type().orElse(null) instanceof DataType.Scalar type) {
        DataType parsed = parsed(object, column, type);
        result.add(parsed.equals(type) ? column : column.toBuilder().type(parsed).build());
      } else {
        result.add(
            column.children().isEmpty()
                ? column
                : column.withChildren(resolved(object, column.children())));
      }
    }
    return result;
  }

  private DataType parsed(SchemaObject object, Column column, DataType.Scalar type) {
    Set<DataType> known = requireNonNull(canonical.get(object.kind()));
    if (known.contains(type)) {
      return type;
    }
    String cause;
    try {
      DataType parsed = platform.canonical(type, object.kind());
      if (!(parsed instanceof DataType.Opaque)) {
        known.add(parsed);
        return parsed;
      }
      cause = platform.name() + " has no such type";
    } catch (SchemaException e) {
      cause = e.problems().get(0).cause();
    }
    throw new SchemaException(
        Problem.Code.INVALID_DEFINITION,
        column.location().or(object.location()),
        "the column " + column.name() + " of " + object + " cannot be " + type + ": " + cause,
        "correct the type");
  }
}
