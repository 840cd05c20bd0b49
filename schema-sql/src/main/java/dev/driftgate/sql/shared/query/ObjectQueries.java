package dev.driftgate.sql.shared.query;

import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Kind;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Grammar;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The query of a view, or of any other kind that has one. */
public final class ObjectQueries {
  private ObjectQueries() {}

  public static Optional<Attribute<?>> attribute(Kind kind) {
    return kind.body();
  }

  public static Optional<SqlText> of(SchemaObject object) {
    return attribute(object.kind()).flatMap(object::declared).map(SqlText.class::cast);
  }

  /** Whether reading such an object reads its sources, as with a view or a function. */
  public static boolean computesOnRead(Kind kind) {
    return Stream.of(Kind.Trait.HOLDS_DATA, Kind.Trait.HOLDS_CURSOR, Kind.Trait.TYPED_COLUMNS)
        .noneMatch(kind::is);
  }

  /** The query of a table that is created AS SELECT. */
  public static Optional<SqlText> filling(SchemaObject object) {
    return attribute(object.kind())
        .filter(query -> query.omission() == Attribute.Omission.CREATE_ONLY)
        .flatMap(query -> of(object));
  }

  /**
   * A view or table with no column list gets the names that its query plainly gives, so both forms
   * agree.
   */
  public static SchemaObject withOutputColumns(Grammar grammar, SchemaObject object) {
    if (!object.columns().isEmpty() || !object.kind().is(Kind.Trait.HAS_COLUMNS)) {
      return object;
    }
    if (object.kind().is(Kind.Trait.HOLDS_DATA)) {
      return filling(object)
          .map(query -> object.toBuilder().columns(SelectList.ofTable(grammar, query)).build())
          .orElse(object);
    }
    return of(object)
        .map(query -> object.toBuilder().columns(SelectList.names(grammar, query)).build())
        .orElse(object);
  }

  /** The object's columns without their comments, which no query gives. */
  public static List<Column> uncommentedColumns(SchemaObject object) {
    return object.columns().stream().map(column -> column.toBuilder().comment("").build()).toList();
  }
}
