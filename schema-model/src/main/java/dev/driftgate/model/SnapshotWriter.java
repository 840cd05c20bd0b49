package dev.driftgate.model;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Equivalence;
import dev.driftgate.model.shared.Json;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.model.shared.SkippedWrite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Writes the snapshot format, leaving out whatever has its default value. */
final class SnapshotWriter {
  private final JsonGenerator json;

  SnapshotWriter(JsonGenerator json) {
    this.json = json;
  }

  void model(SchemaModel model) throws IOException {
    model(model, model.objects(), this::object, model.grants());
  }

  /**
   * Writes the model without the objects, columns and grants that the other would write alike, and
   * in the same place.
   */
  void difference(SchemaModel model, SchemaModel other) throws IOException {
    model(
        model,
        unlike(model.objects(), other.objects(), Equivalence.identity()::equivalent),
        object ->
            object(
                object,
                unlike(
                    object.columns(),
                    other.find(object.key()).map(SchemaObject::columns).orElse(List.of()),
                    SnapshotWriter::arePlainlySame)),
        unlike(model.grants(), other.grants(), Equivalence.identity()::equivalent));
  }

  private static <T> List<T> unlike(List<T> ours, List<T> theirs, BiPredicate<T, T> alike) {
    if (ours.size() != theirs.size()) {
      return ours;
    }
    List<T> unlike = new ArrayList<>();
    for (int i = 0; i < ours.size(); i++) {
      if (!alike.test(ours.get(i), theirs.get(i))) {
        unlike.add(ours.get(i));
      }
    }
    return unlike;
  }

  /** Equality ignores hints and how SQL or a type is spelled, all of which a snapshot keeps. */
  private static boolean arePlainlySame(Column one, Column other) {
    return one.isPlain()
        && other.isPlain()
        && one.equals(other)
        && one.type().orElse(null) instanceof DataType.Scalar ours
        && other.type().orElse(null) instanceof DataType.Scalar theirs
        && ours.bare() == theirs.bare();
  }

  private void model(
      SchemaModel model,
      List<SchemaObject> objects,
      Json.Item<SchemaObject> object,
      List<Grant> grants)
      throws IOException {
    json.writeStartObject();
    json.writeNumberField("formatVersion", Snapshots.FORMAT_VERSION);
    json.writeStringField("dialect", model.platform().name());
    optional("asWritten", Optional.of(true).filter(on -> model.isAsWritten()));
    if (model.coverage().schemas().isPresent()) {
      Json.array(json, "coverage", model.coverage().schemas().get(), this::name);
    }
    if (model.coverage().details().isPresent()) {
      Json.array(json, "details", model.coverage().details().get(), json::writeString);
    }
    list("coveredDatabases", List.copyOf(model.coverage().databases()), this::name);
    list("exclusions", model.coverage().exclusions(), json::writeString);
    Json.array(json, "objects", objects, object);
    Json.array(json, "grants", grants, this::grant);
    list("revocations", model.revocations(), this::grant);
    list("blanketGrants", model.blanketGrants(), this::grant);
    list("impliedOwners", List.copyOf(model.impliedOwners().entrySet()), this::impliedOwner);
    list("history", model.history(), this::pastVersion);
    list(
        "writes",
        model.skipped().stream().filter(each -> each.write().isPresent()).toList(),
        this::write);
    list("migrations", model.migrations(), this::migration);
    Json.array(json, "gaps", model.gaps(), this::gap);
    optional("facts", Optional.of(model.facts()).filter(facts -> !facts.isEmpty()));
    json.writeEndObject();
  }

  private void pastVersion(PastVersion pastVersion) throws IOException {
    json.writeStartObject();
    json.writeStringField("fate", pastVersion.fate().name());
    key("original", pastVersion.original());
    json.writeStringField("window", pastVersion.window());
    json.writeFieldName("object");
    object(pastVersion.object());
    list("grants", pastVersion.grants(), this::grant);
    json.writeEndObject();
  }

  private void write(Skipped skipped) throws IOException {
    SkippedWrite write = skipped.write().orElseThrow();
    json.writeStartObject();
    json.writeStringField("statement", skipped.statement());
    json.writeStringField("sort", write.sort().name());
    json.writeStringField("digest", write.digest());
    list("written", List.copyOf(write.written()), this::key);
    list("read", List.copyOf(write.read()), this::key);
    optional("migration", write.migration());
    json.writeEndObject();
  }

  private void migration(MigrationFile file) throws IOException {
    json.writeStartObject();
    json.writeStringField("id", file.id());
    json.writeStringField("type", file.type().name());
    json.writeStringField("digest", file.digest());
    addition("own", file.own());
    addition("later", file.later());
    json.writeEndObject();
  }

  private void addition(String field, Optional<MigrationFile.Addition> addition)
      throws IOException {
    if (addition.isPresent()) {
      json.writeObjectFieldStart(field);
      key("object", addition.get().object());
      optional("column", addition.get().column());
      json.writeEndObject();
    }
  }

  private void gap(Gap gap) throws IOException {
    json.writeStartObject();
    json.writeStringField("object", gap.object());
    optional("digest", gap.digest());
    json.writeStringField("reason", gap.reason());
    if (gap.key().isPresent()) {
      key("key", gap.key().get());
    }
    if (gap.unlisted().isPresent()) {
      Gap.Unlisted unlisted = gap.unlisted().get();
      json.writeObjectFieldStart("unlisted");
      namespace(unlisted.namespace());
      if (unlisted.within().isPresent()) {
        key("within", unlisted.within().get());
      }
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  private void grant(Grant grant) throws IOException {
    json.writeStartObject();
    json.writeStringField("privilege", grant.privilege());
    json.writeStringField("reach", grant.reach().name());
    json.writeStringField("kind", grant.kind());
    key("on", grant.on());
    key("grantee", grant.grantee());
    optional("grantOption", Optional.of(true).filter(on -> grant.grantOption()));
    json.writeEndObject();
  }

  private void impliedOwner(Map.Entry<ObjectKey, ImpliedOwner> entry) throws IOException {
    json.writeStartObject();
    key("on", entry.getKey());
    json.writeStringField("when", entry.getValue().name());
    json.writeEndObject();
  }

  private void key(String field, ObjectKey key) throws IOException {
    json.writeFieldName(field);
    key(key);
  }

  private void key(ObjectKey key) throws IOException {
    json.writeStartObject();
    namespace(key.namespace());
    json.writeStringField("name", key.name().toString());
    text("signature", key.signature());
    json.writeEndObject();
  }

  private void namespace(Namespace namespace) throws IOException {
    json.writeStringField("namespace", namespace.name());
    json.writeNumberField("depth", namespace.depth());
  }

  private void attachment(Attachment attachment) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", attachment.type().keyword());
    optional("column", attachment.column());
    text("label", attachment.label());
    optional("attached", attachment.attached());
    list("arguments", attachment.arguments(), this::value);
    text("value", attachment.value());
    json.writeEndObject();
  }

  private void unset(Unset unset) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", unset.name());
    optional("key", unset.key());
    optional("attached", unset.attached());
    json.writeEndObject();
  }

  private void text(String field, String text) throws IOException {
    optional(field, Optional.of(text).filter(given -> !given.isEmpty()));
  }

  private void object(SchemaObject object) throws IOException {
    object(object, object.columns());
  }

  private void object(SchemaObject object, List<Column> columns) throws IOException {
    json.writeStartObject();
    json.writeStringField("kind", object.kind().keyword());
    json.writeStringField("name", object.name().toString());
    text("signature", object.key().signature());
    optional("partial", Optional.of(true).filter(on -> object.isPartial()));
    Map<Attribute<?>, Object> declared = new LinkedHashMap<>();
    for (Attribute<?> attribute : object.kind().attributes()) {
      object.declared(attribute).ifPresent(value -> declared.put(attribute, value));
    }
    if (!declared.isEmpty()) {
      json.writeFieldName("attributes");
      value(declared);
    }
    list("columns", columns, this::column);
    list("constraints", object.constraints(), this::constraint);
    list("attachments", object.attachments(), this::attachment);
    list("unknownClauses", object.unknownClauses(), this::value);
    list("unsets", object.unsets(), this::unset);
    optional("renamedFrom", object.renamedFrom());
    list("dependsOn", object.dependsOn(), this::name);
    list("externalSteps", object.externalSteps(), this::value);
    optional("facts", Optional.of(object.facts()).filter(facts -> !facts.isEmpty()));
    if (object.seed().isPresent()) {
      seed(object.seed().get());
    }
    json.writeEndObject();
  }

  private void seed(Seed seed) throws IOException {
    json.writeObjectFieldStart("seed");
    optional("unread", seed.unread());
    list("key", seed.key(), this::value);
    list("columns", List.copyOf(seed.columns()), this::value);
    list("rows", seed.rows(), this::value);
    json.writeEndObject();
  }

  private void column(Column column) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", column.name());
    if (column.type().isPresent()) {
      type(column.type().get());
    }
    if (!column.nullable()) {
      json.writeBooleanField("nullable", false);
    }
    optional("default", column.defaultValue());
    optional("generated", column.generated());
    if (column.identity().isPresent()) {
      Identity identity = column.identity().get();
      json.writeObjectFieldStart("identity");
      json.writeNumberField("start", identity.start());
      json.writeNumberField("increment", identity.increment());
      json.writeBooleanField("always", identity.always());
      optional("ordered", identity.ordered());
      json.writeEndObject();
    }
    text("comment", column.comment());
    list("unknownClauses", column.unknownClauses(), this::value);
    optional("renamedFrom", column.renamedFrom());
    optional("fill", column.fill());
    json.writeEndObject();
  }

  private void type(DataType type) throws IOException {
    json.writeStringField("type", type.accept(new TypeName()));
    if (type instanceof DataType.Scalar scalar) {
      text("collation", scalar.collation());
    } else if (!(type instanceof DataType.Opaque)) {
      Json.array(json, "children", type.children(), this::column);
    }
  }

  private void constraint(Constraint constraint) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", constraint.type().keyword());
    optional("name", constraint.name());
    list("columns", constraint.columns(), this::value);
    optional("parent", constraint.parent());
    list("parentColumns", constraint.parentColumns(), this::value);
    optional("condition", constraint.condition());
    list("options", constraint.options(), this::value);
    json.writeEndObject();
  }

  private void name(ObjectName name) throws IOException {
    json.writeString(name.toString());
  }

  private <T> void list(String field, List<T> items, Json.Item<T> item) throws IOException {
    if (!items.isEmpty()) {
      Json.array(json, field, items, item);
    }
  }

  private void optional(String field, Optional<?> value) throws IOException {
    if (value.isPresent()) {
      json.writeFieldName(field);
      value(value.get());
    }
  }

  private void value(Object value) throws IOException {
    if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Long number) {
      json.writeNumber(number);
    } else if (value instanceof Optional<?> cell) {
      json.writeString(cell.map(Object::toString).orElse(null));
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        value(item);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> entries) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        json.writeFieldName(entry.getKey().toString());
        value(entry.getValue());
      }
      json.writeEndObject();
    } else {
      json.writeString(value.toString());
    }
  }

  private static final class TypeName implements DataType.Visitor<String> {
    @Override
    public String scalar(DataType.Scalar type) {
      return type.bare() ? type.name() : type.toString();
    }

    @Override
    public String array(DataType.ArrayOf type) {
      return "ARRAY";
    }

    @Override
    public String map(DataType.MapOf type) {
      return "MAP";
    }

    @Override
    public String struct(DataType.Struct type) {
      return "STRUCT";
    }

    @Override
    public String opaque(DataType.Opaque type) {
      return type.text().text();
    }
  }
}
