package dev.driftgate.internal.tools.liquibase;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.driftgate.internal.tools.support.DefaultNames;
import dev.driftgate.shared.layout.ToolDialect;
import dev.driftgate.sql.Lexicon;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes the names, types and values of changes as Liquibase does on one platform. */
final class ChangeTerms {
  private static final Pattern TYPE =
      Pattern.compile("(?i)(?:java\\.sql\\.Types\\.)?([\\w ]++)(\\([^()]*+\\))?+([a-z ]*+)");
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*+");
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d++(?:\\.\\d++)?");
  private static final Pattern NUMERIC_TYPE =
      Pattern.compile("(?i)(?:\\w*int|integer|number|numeric|decimal|float|double)\\b.*");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ][\\d:.]++)?");
  private static final Pattern NOW = Pattern.compile("(?i)current_(?:timestamp|datetime)");

  /** Liquibase's other names for its generic types. */
  private static final ImmutableMap<String, String> ALIASES =
      Stream.of(
              "int integer int4 serial",
              "bigint int8 bigserial serial8",
              "boolean bit bool",
              "clob longtext mediumtext tinytext ntext nclob longvarchar",
              "blob longblob longvarbinary bytea image",
              "decimal currency money smallmoney",
              "datetime datetime2 smalldatetime",
              "timestamp timestamptz timestamp_with_timezone timestamp_with_time_zone timestamp_without_time_zone",
              "double real double_precision",
              "number numeric",
              "varchar varchar2",
              "nvarchar nvarchar2",
              "uuid uniqueidentifier")
          .map(Splitter.on(' ')::splitToList)
          .flatMap(names -> names.stream().map(name -> Map.entry(name, names.get(0))))
          .collect(toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));

  /** Thrown where a change lacks something that its SQL needs. */
  static final class Incomplete extends RuntimeException {
    private static final long serialVersionUID = 1;

    Incomplete(String cause) {
      super(cause, null, false, false);
    }
  }

  private final DefaultNames defaults;
  private final Parameters parameters;
  private final boolean quotesAll;
  private final Lexicon lexicon;
  private final ToolDialect platform;

  ChangeTerms(DefaultNames defaults, Parameters parameters, boolean quotesAll) {
    this.defaults = defaults;
    this.parameters = parameters;
    this.quotesAll = quotesAll;
    lexicon = defaults.dialect().grammar().lexicon();
    platform = defaults.dialect().toolDialect();
  }

  ToolDialect platform() {
    return platform;
  }

  /** An attribute that its parameters leave empty counts as absent, like one that is written so. */
  Optional<String> get(ChangeNode node, String attribute) {
    return node.get(attribute).map(parameters::expand).filter(value -> !value.isBlank());
  }

  String required(ChangeNode node, String attribute) {
    return get(node, attribute)
        .orElseThrow(() -> new Incomplete(node.name() + " has no " + attribute));
  }

  String name(ChangeNode node, String attribute) {
    return name(required(node, attribute));
  }

  String name(String written) {
    boolean plain =
        PLAIN_NAME.matcher(Parameters.MARKER.matcher(written).replaceAll("x")).matches();
    return quotesAll || !plain || platform.isReserved(written) ? lexicon.quote(written) : written;
  }

  /** A list of columns, in parentheses. */
  String names(ChangeNode node, String attribute) {
    return Splitter.on(',')
        .trimResults()
        .splitToStream(required(node, attribute))
        .map(this::name)
        .collect(joining(", ", "(", ")"));
  }

  /** The name in an attribute, with the change's {@code catalogName} and {@code schemaName}. */
  String object(ChangeNode node, String attribute) {
    return qualifier(node, "catalogName", "schemaName") + name(node, attribute);
  }

  /** A table whose attributes have a prefix, such as {@code baseTable}. */
  String table(ChangeNode node, String prefix) {
    return qualifier(node, prefix + "CatalogName", prefix + "SchemaName")
        + name(node, prefix + "Name");
  }

  String qualifier(ChangeNode node, String catalog, String schema) {
    Optional<String> inSchema = get(node, schema).map(this::name);
    return get(node, catalog)
        .map(
            name ->
                name(name)
                    + "."
                    + inSchema
                        .or(defaults::schema)
                        .orElse(defaults.dialect().grammar().defaultSchema())
                    + ".")
        .orElse(inSchema.map(name -> name + ".").orElse(""));
  }

  String type(ChangeNode node, String attribute) {
    String written = required(node, attribute);
    Matcher type = TYPE.matcher(written);
    if (!type.matches()) {
      return written;
    }
    String name =
        CharMatcher.whitespace()
            .trimAndCollapseFrom(Ascii.toLowerCase(type.group(1) + " " + type.group(3)), '_');
    String generic = ALIASES.getOrDefault(name, name);
    String size = Strings.nullToEmpty(type.group(2));
    if (generic.equals("uuid")) {
      return "CHAR(36)";
    }
    return platform
        .type(generic, size)
        .orElse(
            type.group(3).isBlank() && !generic.contains("_")
                ? Ascii.toUpperCase(generic) + size
                : written);
  }

  /** A string. A parameter with no value stays in it, for the renderer to fill or report. */
  String literal(String text) {
    String filled = parameters.expand(text);
    StringBuilder literal = new StringBuilder("'");
    Matcher marker = Parameters.MARKER.matcher(filled);
    int at = 0;
    for (; marker.find(); at = marker.end()) {
      literal.append(escaped(filled.substring(at, marker.start())));
      literal.append(
          marker.group(1).matches("[\\w.:-]++") ? marker.group() : escaped(marker.group()));
    }
    return literal.append(escaped(filled.substring(at))).append('\'').toString();
  }

  /** A string in which nothing is a parameter. */
  String data(String text) {
    return lexicon.literal(text);
  }

  private String escaped(String text) {
    String literal = data(text);
    return literal.substring(1, literal.length() - 1);
  }

  /**
   * The expression in one of the attributes that start with {@code value} or {@code defaultValue}.
   */
  Optional<String> value(ChangeNode node, String prefix) {
    boolean numeric =
        Stream.of("type", "columnDataType")
            .flatMap(key -> get(node, key).stream())
            .anyMatch(NUMERIC_TYPE.asMatchPredicate());
    return node.written(prefix)
        .map(text -> numeric && NUMBER.matcher(text).matches() ? text : literal(text))
        .or(() -> get(node, prefix + "Numeric"))
        .or(
            () ->
                get(node, prefix + "Boolean")
                    .map(text -> text.equals("1") ? "TRUE" : text.equals("0") ? "FALSE" : text))
        .or(() -> get(node, prefix + "Date").map(this::date))
        .or(() -> get(node, prefix + "Computed").map(this::computed))
        .or(() -> get(node, prefix + "SequenceNext").map(sequence -> sequence + ".NEXTVAL"));
  }

  private String date(String text) {
    Matcher date = DATE.matcher(text);
    if (date.matches()) {
      return platform.date(literal(text.replace('T', ' ')), date.group(1) != null);
    }
    return Character.isDigit(text.charAt(0)) ? literal(text) : computed(text);
  }

  private String computed(String expression) {
    return NOW.matcher(expression).matches() ? platform.now() : expression;
  }
}
