package dev.driftgate.model.shared;

import dev.driftgate.model.Attachment;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Column;
import dev.driftgate.model.Constraint;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Visits or edits every free text of an object: whatever could hold a secret. */
public final class ObjectTexts {
  /** The role of a text in its object. */
  public enum Role {
    /** The value of an attribute that is declared secret. */
    SECRET,
    /** A query, an expression or a body. */
    CODE,
    /** An option's value, or a clause of options. */
    OPTION,
    /** The value of a property, which its key may show to be a secret. */
    PROPERTY,
    /** A tag's value, or a column's default or fill. */
    VALUE,
    /** A comment, or any other harmless text. */
    NOTE
  }

  /**
   * The position of a text in an object. The same text of another version of the object has an
   * equal place.
   *
   * @param name the attribute, property, tag or column that it is given under; may be empty
   * @param within distinguishes it from other texts of that name, where possible
   */
  public record Place(Role role, String name, String within) {}

  /** Returns each text's replacement, or the same text to leave it. */
  public interface Editor {
    String text(Place place, String text);

    SqlText sql(Place place, SqlText sql);

    /** False for a column's comment that needs no visit, since it would be left as it is. */
    default boolean concerns(String comment) {
      return true;
    }
  }

  private final Editor editor;
  private final UnaryOperator<String> columnKey;

  /** Counts the replacements, since equal texts may still be spelled differently. */
  private int edits;

  private ObjectTexts(UnaryOperator<String> columnKey, Editor editor) {
    this.columnKey = columnKey;
    this.editor = editor;
  }

  /** The object with its texts edited; the object itself if none is. */
  public static SchemaObject edit(
      SchemaObject object, UnaryOperator<String> columnKey, Editor editor) {
    return new ObjectTexts(columnKey, editor).object(object);
  }

  /** Visits each {@code String} and {@link SqlText}, in the order in which they are edited. */
  public static void visit(
      SchemaObject object, UnaryOperator<String> columnKey, BiConsumer<Place, Object> visitor) {
    visit(object, columnKey, comment -> true, visitor);
  }

  /** As {@link #visit}, and may pass over the columns' comments that {@code wanted} refuses. */
  public static void visit(
      SchemaObject object,
      UnaryOperator<String> columnKey,
      Predicate<String> wanted,
      BiConsumer<Place, Object> visitor) {
    edit(
        object,
        columnKey,
        new Editor() {
          @Override
          public boolean concerns(String comment) {
            return wanted.test(comment);
          }

          @Override
          public String text(Place place, String text) {
            visitor.accept(place, text);
            return text;
          }

          @Override
          public SqlText sql(Place place, SqlText sql) {
            visitor.accept(place, sql);
            return sql;
          }
        });
  }

  /** The placeholders in the object's texts, with repeats. */
  public static List<String> placeholders(SchemaObject object) {
    List<String> all = new ArrayList<>();
    visit(
        object,
        name -> name,
        comment -> comment.indexOf('$') >= 0,
        (place, text) -> all.addAll(SecretPlaceholders.secretsIn(text.toString())));
    return all;
  }

  private SchemaObject object(SchemaObject object) {
    SchemaObject edited = object;
    for (Attribute<?> attribute :
        object.declaresAttributes() ? object.kind().attributes() : List.<Attribute<?>>of()) {
      Optional<?> declared = object.declared(attribute);
      if (declared.isPresent()) {
        int before = edits;
        Object value = value(attribute, declared.get());
        edited =
            edits == before ? edited : edited.toBuilder().setUnchecked(attribute, value).build();
      }
    }
    int before = edits;
    List<SqlText> clauses = clauses(object.unknownClauses(), "");
    List<Column> columns = each(object.columns(), column -> column(column, ""));
    List<Constraint> constraints = each(object.constraints(), this::constraint);
    List<Attachment> attachments = each(object.attachments(), this::attachment);
    return edits == before
        ? edited
        : edited.toBuilder()
            .unknownClauses(clauses)
            .columns(columns)
            .constraints(constraints)
            .attachments(attachments)
            .build();
  }

  private Object value(Attribute<?> attribute, Object value) {
    String name = attribute.name();
    boolean code =
        switch (attribute.placement()) {
          case HEAD, BODY, TAIL -> true;
          case OPTION, CLAUSE, CHOICE, MODIFIER, CUSTOM -> false;
        };
    Role role =
        attribute.isSecret()
            ? Role.SECRET
            : code ? Role.CODE : attribute.isHarmless() ? Role.NOTE : Role.OPTION;
    return switch (attribute.shape()) {
      case TEXT -> text(new Place(role, name, ""), (String) value);
      case TEXTS ->
          this.<Object>each(
              List.copyOf((List<?>) value),
              item -> text(new Place(Role.NOTE, name, ""), (String) item));
      case SQL -> sql(new Place(role == Role.NOTE ? Role.CODE : role, name, ""), (SqlText) value);
      case EXPRESSIONS ->
          this.<Object>each(
              List.copyOf((List<?>) value),
              item -> sql(new Place(Role.CODE, name, ""), (SqlText) item));
      case PROPERTIES -> properties(name, (Map<?, ?>) value);
      case WORD, FLAG, NUMBER, NAME, NAMES -> value;
    };
  }

  private Map<Object, String> properties(String attribute, Map<?, ?> properties) {
    Map<Object, String> edited = new TreeMap<>();
    properties.forEach(
        (key, text) ->
            edited.put(
                key, text(new Place(Role.PROPERTY, (String) key, attribute), (String) text)));
    return edited;
  }

  /** Clauses may come in any order, so each is identified by its first word. */
  private List<SqlText> clauses(List<SqlText> clauses, String column) {
    return each(
        clauses,
        clause ->
            sql(
                new Place(Role.OPTION, "", column + clause.canonical().replaceFirst("(?s) .*", "")),
                clause));
  }

  private Column column(Column column, String parent) {
    if ((column.comment().isEmpty() || !editor.concerns(column.comment()))
        && column.defaultValue().isEmpty()
        && column.generated().isEmpty()
        && column.fill().isEmpty()
        && column.unknownClauses().isEmpty()
        && column.children().isEmpty()) {
      return column;
    }
    int before = edits;
    String path = parent + columnKey.apply(column.name()) + ".";
    Place byDefault = new Place(Role.VALUE, columnKey.apply(column.name()), path);
    Place byFill = new Place(Role.VALUE, byDefault.name(), path + "@fill");
    Column.Builder edited =
        column.toBuilder()
            .defaultValue(column.defaultValue().map(sql -> sql(byDefault, sql)).orElse(null))
            .generated(
                column
                    .generated()
                    .map(sql -> sql(new Place(Role.CODE, "", path), sql))
                    .orElse(null))
            .fill(column.fill().map(sql -> sql(byFill, sql)).orElse(null))
            .comment(text(new Place(Role.NOTE, "COMMENT", path), column.comment()))
            .unknownClauses(clauses(column.unknownClauses(), path));
    List<Column> children = each(column.children(), child -> column(child, path));
    if (edits == before) {
      return column;
    }
    return children.isEmpty() ? edited.build() : edited.build().withChildren(children);
  }

  /** A platform may name a constraint itself, so each is identified by its condition. */
  private Constraint constraint(Constraint constraint) {
    return constraint
        .condition()
        .map(
            sql ->
                constraint.withCondition(sql(new Place(Role.CODE, "CHECK", sql.canonical()), sql)))
        .orElse(constraint);
  }

  /** The name that an attachment's value is given under. */
  public static String nameOf(Attachment attachment) {
    return attachment.attached().map(ObjectName::simple).orElse(attachment.label());
  }

  private Attachment attachment(Attachment attachment) {
    String name = nameOf(attachment);
    String within = attachment.withColumn(attachment.column().map(columnKey)).slot().toString();
    return attachment
        .withValue(text(new Place(Role.VALUE, name, within), attachment.value()))
        .withArguments(
            each(attachment.arguments(), sql -> sql(new Place(Role.CODE, name, within), sql)));
  }

  private String text(Place place, String text) {
    String edited = text.isEmpty() ? text : editor.text(place, text);
    edits += edited.equals(text) ? 0 : 1;
    return edited;
  }

  private SqlText sql(Place place, SqlText sql) {
    SqlText edited = editor.sql(place, sql);
    edits += edited.text().equals(sql.text()) && edited.equals(sql) ? 0 : 1;
    return edited;
  }

  /** The edited items; the same list if none is replaced. */
  private <T> List<T> each(List<T> items, UnaryOperator<T> edit) {
    List<T> edited = null;
    for (int i = 0; i < items.size(); i++) {
      int before = edits;
      T item = edit.apply(items.get(i));
      if (edits != before) {
        edited = edited == null ? new ArrayList<>(items) : edited;
        edited.set(i, item);
      }
    }
    return edited == null ? items : edited;
  }
}
