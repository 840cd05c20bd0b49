package dev.driftgate.sql;

import static java.util.stream.Collectors.joining;

import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Writes DDL from kind declarations. Names are always quoted. Implementations are immutable. */
public abstract class DdlWriter {
  private final Grammar grammar;

  protected DdlWriter(Grammar grammar) {
    this.grammar = grammar;
  }

  /** One column's definition. */
  public abstract String column(Column column);

  /** A query that fails with {@code message} if {@code condition} holds, and changes nothing. */
  public abstract String failIf(String condition, String message);

  /**
   * The statement that gives an attribute that changes by SET the value it has in {@code target}.
   */
  public abstract String set(SchemaObject target, Attribute<?> attribute);

  /** Writes an attribute whose placement is CUSTOM; empty if it says nothing. */
  protected Optional<String> custom(SchemaObject object, Attribute<?> attribute) {
    return Optional.empty();
  }

  public final Grammar grammar() {
    return grammar;
  }

  public final String quote(String name) {
    return grammar.lexicon().quote(name);
  }

  public final String name(ObjectName name) {
    return grammar.lexicon().quote(name);
  }

  public final String path(ColumnPath path) {
    return name(new ObjectName(path.parts()));
  }

  /** Column names, quoted, between parentheses. */
  public final String columnList(List<String> names) {
    return names.stream().map(this::quote).collect(joining(", ", "(", ")"));
  }

  public final String literal(String text) {
    return grammar.lexicon().literal(text);
  }

  public final String type(DataType type) {
    return grammar.types().write(type, this::quote);
  }

  /** The keyword by which ALTER and DROP name a kind. */
  protected String keyword(Kind kind) {
    return kind.keyword();
  }

  /** {@code ALTER kind name action}. */
  public final String alter(SchemaObject object, String action) {
    return "ALTER " + keyword(object.kind()) + " " + name(object.name()) + " " + action;
  }

  public String drop(SchemaObject object) {
    return "DROP " + keyword(object.kind()) + " " + name(object.name());
  }

  /** A plain CREATE, which fails if the name is taken. */
  public final String create(SchemaObject object) {
    return create("CREATE", object, "");
  }

  /**
   * A whole definition.
   *
   * @param verb such as {@code CREATE OR REPLACE}
   * @param extra a clause to follow the columns, such as {@code COPY GRANTS}; may be empty
   */
  public final String create(String verb, SchemaObject object, String extra) {
    StringBuilder sql = new StringBuilder(verb);
    attributes(object, Attribute.Placement.MODIFIER)
        .forEach(modifier -> sql.append(' ').append(modifier));
    sql.append(' ').append(object.kind().keyword()).append(' ').append(name(object.name()));
    List<String> members = new ArrayList<>();
    if (!hasOnlyImpliedColumns(object)) {
      object.columns().forEach(column -> members.add(column(column)));
    }
    object.constraints().forEach(constraint -> members.add(constraint(constraint)));
    if (!members.isEmpty()) {
      sql.append(" (\n  ").append(String.join(",\n  ", members)).append("\n)");
    }
    List<String> clauses = new ArrayList<>(extra.isEmpty() ? List.of() : List.of(extra));
    clauses.addAll(
        attributes(
            object,
            Attribute.Placement.OPTION,
            Attribute.Placement.CLAUSE,
            Attribute.Placement.CUSTOM));
    object.unknownClauses().forEach(clause -> clauses.add(clause.text()));
    clauses.addAll(attributes(object, Attribute.Placement.BODY));
    clauses.forEach(clause -> sql.append('\n').append(clause));
    return sql.toString();
  }

  /** Whether the object's columns say nothing that its query does not. */
  public final boolean hasOnlyImpliedColumns(SchemaObject object) {
    return object.columns().isEmpty()
        || (object.columns().get(0).type().isEmpty()
            && Queries.of(object)
                .filter(query -> SelectList.names(grammar, query).equals(object.columns()))
                .isPresent());
  }

  private List<String> attributes(SchemaObject object, Attribute.Placement... placements) {
    List<String> written = new ArrayList<>();
    for (Attribute<?> attribute : object.kind().attributes()) {
      if (Arrays.asList(placements).contains(attribute.placement())) {
        attribute(object, attribute).ifPresent(written::add);
      }
    }
    return written;
  }

  /** One attribute as CREATE spells it; empty if the object leaves it out. */
  public final Optional<String> attribute(SchemaObject object, Attribute<?> attribute) {
    String keyword = attribute.spellings().get(0);
    Optional<?> declared = object.declared(attribute);
    return switch (attribute.placement()) {
      case CUSTOM -> custom(object, attribute);
      case OPTION -> declared.map(value -> keyword + " = " + value(attribute, value));
      case BODY -> declared.map(value -> keyword + "\n" + value(attribute, value));
      case CLAUSE, MODIFIER ->
          declared
              .filter(value -> !value.equals(false))
              .map(value -> value.equals(true) ? keyword : keyword + " " + value(attribute, value));
    };
  }

  /** An attribute's value as SQL. */
  public final String value(Attribute<?> attribute, Object value) {
    return switch (attribute.shape()) {
      case TEXT ->
          attribute.isHarmless()
              ? literal((String) value)
              : Secrets.literal(grammar.lexicon(), (String) value);
      case FLAG -> value.toString().toUpperCase(Locale.ROOT);
      case WORD, NUMBER, SQL -> value.toString();
      case RELATION -> name((ObjectName) value);
      case EXPRESSIONS ->
          ((List<?>) value).stream().map(Object::toString).collect(joining(", ", "(", ")"));
      case PROPERTIES ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(
                      entry ->
                          literal((String) entry.getKey())
                              + " = "
                              + Secrets.literal(grammar.lexicon(), (String) entry.getValue()))
                  .collect(joining(", ", "(", ")"));
    };
  }

  /** A constraint as CREATE and ADD spell it. */
  public final String constraint(Constraint constraint) {
    StringJoiner sql = new StringJoiner(" ");
    constraint.name().ifPresent(name -> sql.add("CONSTRAINT " + quote(name)));
    sql.add(constraint.type().keyword());
    sql.add(
        constraint
            .condition()
            .map(condition -> "(" + condition + ")")
            .orElseGet(() -> keyColumns(constraint)));
    constraint.parent().ifPresent(parent -> sql.add("REFERENCES " + name(parent)));
    if (!constraint.parentColumns().isEmpty()) {
      sql.add(columnList(constraint.parentColumns()));
    }
    ConstraintOptions.inSyntaxOrder(constraint).forEach(sql::add);
    return sql.toString();
  }

  private String keyColumns(Constraint key) {
    String list = columnList(key.columns());
    return key.options().contains(ConstraintOptions.TIMESERIES)
        ? list.substring(0, list.length() - 1) + " TIMESERIES)"
        : list;
  }

  /** The ALTER action that adds a constraint. */
  public String addConstraint(Constraint constraint) {
    return "ADD " + constraint(constraint);
  }

  /** The ALTER action that drops a constraint; empty if there is none, as for an unnamed CHECK. */
  public Optional<String> dropConstraint(Kind kind, Constraint constraint) {
    if (constraint.name().isPresent()) {
      return Optional.of("DROP CONSTRAINT " + quote(constraint.name().get()));
    }
    return switch (constraint.type()) {
      case PRIMARY_KEY -> Optional.of("DROP PRIMARY KEY");
      case UNIQUE, FOREIGN_KEY ->
          Optional.of(
              "DROP " + constraint.type().keyword() + " " + columnList(constraint.columns()));
      case CHECK, EXPECT -> Optional.empty();
    };
  }
}
