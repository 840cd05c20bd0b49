package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.driftgate.model.shared.JsonTrees;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.PastVersion;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.model.shared.SkippedWrite;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the snapshot format one object at a time. It is strict: a key that it does not know could
 * be a misspelt one, and ignoring that would hide a difference.
 */
final class SnapshotReader {
  private static final ObjectMapper MAPPER =
      JsonTrees.strict(2 * DataType.MAX_DEPTH + 10, Integer.MAX_VALUE)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();
  private static final Pattern NAME_PART =
      Pattern.compile("\\G(?:\"((?:[^\"]|\"\")++)\"|([^.\"]++))(?:\\.(?!\\z)|\\z)");
  private static final String REMEDY = "take the snapshot again with `driftgate snapshot`";

  private final Platform platform;
  private final String file;
  private final Map<List<Object>, DataType> types = new HashMap<>();

  // Equal values are shared, since most of a large snapshot repeats a few of them.
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, ObjectName> names = new HashMap<>();
  private final Map<String, SqlText> expressions = new HashMap<>();
  private final Map<Namespace, Namespace> namespaces = new HashMap<>();
  private final Map<ObjectKey, ObjectKey> keys = new HashMap<>();
  private Location at;

  SnapshotReader(Platform platform, String file) {
    this.platform = platform;
    this.file = file;
    this.at = Location.of(file);
  }

  static String platformOf(Reader json, String file) throws IOException {
    try (JsonParser parser = MAPPER.createParser(json)) {
      return new SnapshotHeader(parser, file).dialect(parser);
    } catch (JsonProcessingException e) {
      throw malformed(file, e);
    }
  }

  SchemaModel read(Reader json) throws IOException {
    try (JsonParser parser = MAPPER.createParser(json)) {
      SnapshotHeader header = new SnapshotHeader(parser, file);
      try {
        return model(parser, header);
      } catch (IllegalArgumentException | SchemaException e) {
        // Another dialect or a newer format explains the error, even if it is named further on.
        check(header, parser);
        throw e;
      }
    } catch (JsonProcessingException e) {
      throw malformed(file, e);
    } catch (IllegalArgumentException e) {
      throw RedactedCause.attach(e, invalid(at, "the snapshot is damaged: " + e.getMessage()));
    }
  }

  private void check(SnapshotHeader header, JsonParser parser) throws IOException {
    String dialect = header.dialect(parser);
    if (!dialect.equals(platform.name())) {
      throw new SchemaException(
          Problem.Code.DIALECT_MISMATCH,
          Location.of(file),
          "this is a snapshot of the " + dialect + " dialect, not of " + platform.name(),
          "use sources of one dialect");
    }
  }

  private SchemaModel model(JsonParser parser, SnapshotHeader header) throws IOException {
    SchemaModel.Builder model = SchemaModel.builder(platform).origin(at);
    Optional<Set<String>> details = Optional.empty();
    Set<String> seen = new HashSet<>();
    Optional<Set<ObjectName>> schemas = Optional.empty();
    Set<ObjectName> databases = Set.of();
    List<String> exclusions = List.of();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String field = parser.currentName();
      seen.add(field);
      parser.nextToken();
      at = locate(file, parser.currentTokenLocation());
      switch (field) {
        case "formatVersion", "dialect" -> {
          header.take(field, parser);
          if (header.isComplete()) {
            check(header, parser);
          }
        }
        case "asWritten" -> model.asWritten(flag(MAPPER.readTree(parser)));
        case "coverage" -> schemas = Optional.of(names(parser));
        case "coveredDatabases" -> databases = names(parser);
        case "exclusions" -> exclusions = list(MAPPER.readTree(parser), this::text);
        case "details" ->
            details = Optional.of(ImmutableSet.copyOf(list(MAPPER.readTree(parser), this::text)));
        case "objects" -> each(parser, node -> model.add(object(node)));
        case "grants" -> each(parser, node -> model.grant(grant(node)));
        case "revocations" -> each(parser, node -> model.revocation(grant(node)));
        case "blanketGrants" -> each(parser, node -> model.blanketGrant(grant(node)));
        case "impliedOwners" -> each(parser, node -> impliedOwner(node, model));
        case "history" -> each(parser, node -> model.former(pastVersion(node)));
        case "facts" -> model.facts(map(MAPPER.readTree(parser), this::text));
        case "writes" -> each(parser, node -> model.skipped(write(node)));
        case "migrations" -> each(parser, node -> model.migration(migration(node)));
        case "gaps" -> each(parser, node -> model.gap(gap(node)));
        default -> throw new IllegalArgumentException("unknown key " + field);
      }
    }
    check(header, parser);
    checkArgument(parser.nextToken() == null, "more text follows its end");
    checkArgument(
        seen.contains("objects") && seen.contains("gaps"), "it needs both objects and gaps");
    return model.coverage(new Scope(schemas, databases, exclusions, details)).build();
  }

  private Set<ObjectName> names(JsonParser parser) throws IOException {
    return ImmutableSet.copyOf(list(MAPPER.readTree(parser), this::name));
  }

  private void each(JsonParser parser, Consumer<JsonNode> action) throws IOException {
    checkArgument(parser.isExpectedStartArrayToken(), "expected a list");
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      at = locate(file, parser.currentTokenLocation());
      action.accept(MAPPER.readTree(parser));
    }
  }

  private void impliedOwner(JsonNode node, SchemaModel.Builder model) {
    only(node, "on", "when");
    model.impliedOwner(key(node.path("on")), ImpliedOwner.valueOf(text(node.path("when"))));
  }

  private PastVersion pastVersion(JsonNode node) {
    only(node, "fate", "original", "window", "object", "grants");
    return new PastVersion(
        PastVersion.Fate.valueOf(text(node.path("fate"))),
        key(node.path("original")),
        // A model normalises only its present objects, and an old file may hold a secret as text.
        platform.normalize(object(node.path("object"))),
        list(node.path("grants"), this::grant),
        text(node.path("window")));
  }

  private Skipped write(JsonNode node) {
    only(node, "statement", "sort", "digest", "written", "read", "migration");
    SkippedWrite write =
        new SkippedWrite(
            SkippedWrite.Sort.valueOf(text(node.path("sort"))),
            text(node.path("digest")),
            ImmutableSet.copyOf(list(node.path("written"), this::key)),
            ImmutableSet.copyOf(list(node.path("read"), this::key)),
            optional(node, "migration", this::text));
    return new Skipped(text(node.path("statement")), at, Optional.of(write));
  }

  private MigrationFile migration(JsonNode node) {
    only(node, "id", "type", "digest", "own", "later");
    return new MigrationFile(
        text(node.path("id")),
        MigrationFile.Type.valueOf(text(node.path("type"))),
        text(node.path("digest")),
        optional(node, "own", this::addition),
        optional(node, "later", this::addition),
        Optional.empty());
  }

  private MigrationFile.Addition addition(JsonNode node) {
    only(node, "object", "column");
    return new MigrationFile.Addition(
        key(node.path("object")), optional(node, "column", this::text));
  }

  private Gap gap(JsonNode node) {
    only(node, "object", "digest", "reason", "key", "unlisted");
    return new Gap(
        text(node.path("object")),
        text(node.path("reason")),
        optional(node, "key", this::key),
        at,
        optional(node, "unlisted", this::unlisted),
        optional(node, "digest", this::text));
  }

  private Gap.Unlisted unlisted(JsonNode node) {
    only(node, "namespace", "depth", "within");
    return new Gap.Unlisted(namespace(node), optional(node, "within", this::key));
  }

  private Namespace namespace(JsonNode node) {
    return shared(
        namespaces, new Namespace(text(node.path("namespace")), node.path("depth").asInt()));
  }

  private Grant grant(JsonNode node) {
    only(node, "privilege", "reach", "kind", "on", "grantee", "grantOption");
    return new Grant(
        text(node.path("privilege")),
        Grant.Reach.valueOf(text(node.path("reach"))),
        text(node.path("kind")),
        key(node.path("on")),
        key(node.path("grantee")),
        optional(node, "grantOption", SnapshotReader::flag).orElse(false),
        at);
  }

  private ObjectKey key(JsonNode node) {
    only(node, "namespace", "depth", "name", "signature");
    Namespace namespace = namespace(node);
    return shared(
        keys, new ObjectKey(namespace, name(node.path("name"), namespace), signature(node)));
  }

  private String signature(JsonNode node) {
    return optional(node, "signature", this::sql).map(SqlText::text).orElse("");
  }

  private Attachment attachment(JsonNode node) {
    only(node, "type", "column", "label", "attached", "arguments", "value");
    String keyword = text(node.path("type"));
    return new Attachment(
        platform.attachmentTypes().stream()
            .filter(type -> type.keyword().equals(keyword))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("unknown attachment " + keyword)),
        optional(node, "column", this::text),
        optional(node, "label", this::text).orElse(""),
        optional(node, "attached", this::name),
        list(node.path("arguments"), this::sql),
        optional(node, "value", this::text).orElse(""));
  }

  private Unset unset(JsonNode node) {
    only(node, "name", "key", "attached");
    String name = text(node.path("name"));
    checkArgument(name.matches("[\\p{L}\\p{N}_$ ]+"), "an unset needs the name of a setting");
    return new Unset(
        name, optional(node, "key", this::text), optional(node, "attached", this::name));
  }

  private SchemaObject object(JsonNode node) {
    only(
        node,
        "kind",
        "name",
        "attributes",
        "columns",
        "constraints",
        "unknownClauses",
        "renamedFrom",
        "dependsOn",
        "facts",
        "signature",
        "partial",
        "attachments",
        "unsets",
        "externalSteps",
        "seed");
    String keyword = text(node.path("kind"));
    Kind kind =
        platform.kinds().stream()
            .filter(candidate -> candidate.keyword().equals(keyword))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("unknown kind " + keyword));
    SchemaObject.Builder object =
        SchemaObject.builder(kind, name(node.path("name"), kind.namespace()))
            .location(at)
            .signature(signature(node))
            .partial(optional(node, "partial", SnapshotReader::flag).orElse(false));
    object.attachments(list(node.path("attachments"), this::attachment));
    object.unsets(list(node.path("unsets"), this::unset));
    list(node.path("externalSteps"), this::text).forEach(object::afterExternalStep);
    map(node.path("attributes"), value -> value)
        .forEach(
            (name, value) -> {
              Attribute<?> attribute =
                  kind.attribute(name)
                      .orElseThrow(() -> new IllegalArgumentException("unknown attribute " + name));
              object.setUnchecked(attribute, value(attribute.shape(), value));
            });
    object.columns(list(node.path("columns"), each -> column(each, kind)));
    object.constraints(list(node.path("constraints"), this::constraint));
    object.unknownClauses(list(node.path("unknownClauses"), this::sql));
    object.renamedFrom(
        optional(node, "renamedFrom", former -> name(former, kind.namespace())).orElse(null));
    list(node.path("dependsOn"), this::name).forEach(object::dependsOn);
    Map<String, String> facts = map(node.path("facts"), this::text);
    object.facts(Maps.filterKeys(facts, fact -> Unseen.partInFormat1(fact).isEmpty()));
    facts.keySet().forEach(fact -> Unseen.partInFormat1(fact).ifPresent(object::unseen));
    object.seed(optional(node, "seed", this::seed).orElse(null));
    return validated(object.build());
  }

  private Seed seed(JsonNode node) {
    only(node, "unread", "key", "columns", "rows");
    return new Seed(
        list(node.path("key"), this::text),
        Set.copyOf(list(node.path("columns"), this::text)),
        list(
            node.path("rows"),
            row -> map(row, cell -> cell.isNull() ? Optional.empty() : Optional.of(text(cell)))),
        optional(node, "unread", this::text),
        at);
  }

  /** Applies the checks that reading the object's SQL would have made. */
  private static SchemaObject validated(SchemaObject object) {
    for (Attribute<?> needed : object.kind().required()) {
      checkArgument(
          object.isPartial() || object.declared(needed).isPresent(),
          "%s has no %s",
          object.name(),
          needed.name());
    }
    checkArgument(
        !object.kind().is(Kind.Trait.GUARDS_CONTAINER) || object.key().container().isPresent(),
        "%s does not say what it is on",
        object.name());
    object.renamedFrom().ifPresent(name -> requireFit(name, object.kind().namespace()));
    for (Attachment attachment : object.attachments()) {
      attachment
          .attached()
          .ifPresent(name -> requireFit(name, attachment.type().namespace().orElseThrow()));
    }
    for (Constraint constraint : object.constraints()) {
      checkArgument(!constraint.name().equals(Optional.of("")), "a constraint's name is empty");
    }
    return object;
  }

  private static void requireFit(ObjectName name, Namespace namespace) {
    checkArgument(name.parts().size() <= namespace.depth(), "%s has too many parts", name);
  }

  private Object value(Attribute.Shape shape, JsonNode node) {
    return switch (shape) {
      case TEXT, WORD -> text(node);
      case FLAG -> flag(node);
      case NUMBER -> number(node);
      case TEXTS -> list(node, this::text);
      case NAME -> name(node);
      case NAMES -> list(node, this::name);
      case SQL -> sql(node);
      case EXPRESSIONS -> list(node, this::sql);
      case PROPERTIES -> map(node, this::text);
    };
  }

  private Column column(JsonNode node, Kind kind) {
    only(
        node,
        "name",
        "type",
        "collation",
        "children",
        "nullable",
        "default",
        "generated",
        "identity",
        "comment",
        "unknownClauses",
        "renamedFrom",
        "fill");
    Column.Builder column =
        Column.builder(text(node.path("name")))
            .type(node.has("type") ? type(node, kind) : null)
            .nullable(optional(node, "nullable", SnapshotReader::flag).orElse(true))
            .defaultValue(optional(node, "default", this::sql).orElse(null))
            .generated(optional(node, "generated", this::sql).orElse(null))
            .identity(optional(node, "identity", SnapshotReader::identity).orElse(null))
            .comment(optional(node, "comment", this::text).orElse(""))
            .renamedFrom(optional(node, "renamedFrom", this::text).orElse(null))
            .fill(optional(node, "fill", this::sql).orElse(null))
            .location(at);
    list(node.path("unknownClauses"), this::sql).forEach(column::unknownClause);
    return column.build();
  }

  private DataType type(JsonNode column, Kind kind) {
    String name = text(column.path("type"));
    if (!column.has("children")) {
      DataType type =
          types.computeIfAbsent(
              List.of(kind, name), key -> parsed(name, text -> platform.parseType(text, kind)));
      return type instanceof DataType.Scalar scalar && column.has("collation")
          ? types.computeIfAbsent(
              List.of(kind, name, text(column.path("collation"))),
              key -> scalar.withCollation(text(column.path("collation"))))
          : type;
    }
    List<Column> children = list(column.path("children"), each -> column(each, kind));
    DataType.Struct struct = new DataType.Struct(children);
    if (name.equals("ARRAY") && children.size() == 1) {
      return new DataType.ArrayOf(struct, true).withChildren(children);
    }
    if (name.equals("MAP") && children.size() == 2) {
      return new DataType.MapOf(struct, struct, true).withChildren(children);
    }
    checkArgument(name.equals("STRUCT"), "the children do not fit the type %s", name);
    return struct;
  }

  private static Identity identity(JsonNode node) {
    only(node, "start", "increment", "always", "ordered");
    return new Identity(
        number(node.path("start")),
        number(node.path("increment")),
        flag(node.path("always")),
        optional(node, "ordered", SnapshotReader::flag));
  }

  private Constraint constraint(JsonNode node) {
    only(node, "type", "name", "columns", "parent", "parentColumns", "condition", "options");
    return new Constraint(
        Constraint.Type.valueOf(text(node.path("type")).replace(' ', '_')),
        optional(node, "name", this::text),
        list(node.path("columns"), this::text),
        optional(node, "parent", this::name),
        list(node.path("parentColumns"), this::text),
        optional(node, "condition", this::sql),
        list(node.path("options"), this::text),
        at);
  }

  private ObjectName name(JsonNode node) {
    return name(node, Namespace.RELATION);
  }

  private ObjectName name(JsonNode node, Namespace namespace) {
    String text = string(node);
    ObjectName name = names.computeIfAbsent(text, this::name);
    checkArgument(name.parts().size() <= Math.max(3, namespace.depth()), "%s is not a name", text);
    return name;
  }

  /** The inverse of {@link ObjectName#toString}. */
  private ObjectName name(String text) {
    List<String> parts = new ArrayList<>();
    int end = 0;
    for (Matcher part = NAME_PART.matcher(text); part.find(); end = part.end()) {
      parts.add(
          shared(
              texts, part.group(1) == null ? part.group(2) : part.group(1).replace("\"\"", "\"")));
    }
    checkArgument(end == text.length(), "%s is not a name", text);
    return new ObjectName(parts);
  }

  private SqlText sql(JsonNode node) {
    return expressions.computeIfAbsent(string(node), text -> parsed(text, platform::parseSql));
  }

  private static <T> T parsed(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (SchemaException e) {
      throw new IllegalArgumentException(e.problems().get(0).cause(), e);
    }
  }

  private String text(JsonNode node) {
    return shared(texts, string(node));
  }

  private static <T> T shared(Map<T, T> known, T value) {
    T first = known.putIfAbsent(value, value);
    return first == null ? value : first;
  }

  private static String string(JsonNode node) {
    checkArgument(node.isTextual(), "a string is missing");
    return node.textValue();
  }

  private static boolean flag(JsonNode node) {
    checkArgument(node.isBoolean(), "expected true or false");
    return node.booleanValue();
  }

  private static long number(JsonNode node) {
    checkArgument(node.isIntegralNumber() && node.canConvertToLong(), "expected a whole number");
    return node.longValue();
  }

  private static <T> Optional<T> optional(
      JsonNode node, String field, Function<JsonNode, T> reader) {
    return Optional.ofNullable(node.get(field)).map(reader);
  }

  private static <T> List<T> list(JsonNode node, Function<JsonNode, T> reader) {
    checkArgument(node.isArray() || node.isMissingNode(), "expected a list");
    List<T> items = new ArrayList<>();
    node.forEach(item -> items.add(reader.apply(item)));
    return items;
  }

  private static <T> Map<String, T> map(JsonNode node, Function<JsonNode, T> reader) {
    checkArgument(node.isObject() || node.isMissingNode(), "expected an object");
    Map<String, T> entries = new LinkedHashMap<>();
    node.properties().forEach(entry -> entries.put(entry.getKey(), reader.apply(entry.getValue())));
    return entries;
  }

  private static void only(JsonNode node, String... fields) {
    checkArgument(node.isObject(), "expected an object");
    node.fieldNames()
        .forEachRemaining(
            field -> checkArgument(Arrays.asList(fields).contains(field), "unknown key %s", field));
  }

  private static Location locate(String file, JsonLocation location) {
    return new Location(file, location.getLineNr(), location.getColumnNr());
  }

  /** Jackson's message quotes the input, which could be any file, so it is not passed on. */
  private static SchemaException malformed(String file, JsonProcessingException e) {
    JsonLocation location = e.getLocation();
    return RedactedCause.attach(
        e,
        invalid(
            location == null ? Location.of(file) : locate(file, location),
            "the snapshot is not valid JSON, repeats a key or nests too deeply"));
  }

  static SchemaException invalid(Location location, String cause) {
    return new SchemaException(Problem.Code.INVALID_SNAPSHOT, location, cause, REMEDY);
  }
}
