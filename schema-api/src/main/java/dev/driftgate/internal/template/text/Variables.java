package dev.driftgate.internal.template.text;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.SecretValues;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values that templates see: text, numbers, booleans, {@link Switch}es, lists and maps. */
public final class Variables {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d+)?");
  private static final Pattern UNDEFINED = Pattern.compile("the variable (.+) is not defined");
  private static final String CLI_CONTEXT = "ctx.env.";

  /** A word such as {@code no} or {@code on}: it prints as written, and is a condition too. */
  public record Switch(String text, boolean on) {
    @Override
    public String toString() {
      return text;
    }
  }

  private final ImmutableMap<String, Object> values;
  private final Map<String, String> defaults;

  public Variables(Map<String, Object> values) {
    this(values, Map.of());
  }

  private Variables(Map<String, Object> values, Map<String, String> defaults) {
    this.values = ImmutableMap.copyOf(values);
    this.defaults = defaults;
  }

  /** These variables, with a value for some of the names that they lack. The map is not copied. */
  public Variables withDefaults(Map<String, String> others) {
    return new Variables(values, others);
  }

  /**
   * Parses unquoted text as a number, boolean or switch. It is a number only if that prints the
   * same: {@code 010} stays text.
   */
  public static Object scalar(String text) {
    if (NUMBER.matcher(text).matches()) {
      Object number = text.contains(".") ? new BigDecimal(text) : (Object) Long.valueOf(text);
      return number.toString().equals(text) ? number : text;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      case "yes", "on" -> new Switch(text, true);
      case "no", "off" -> new Switch(text, false);
      default -> text;
    };
  }

  /** The variable of exactly this name, or the value that a dotted path leads to. */
  public Optional<Object> find(String name) {
    return given(name).or(() -> Optional.ofNullable(defaults.get(name)));
  }

  private Optional<Object> given(String name) {
    Object value = values.get(name);
    if (value == null) {
      value = values;
      for (String key : Splitter.on('.').split(name)) {
        value = value instanceof Map<?, ?> map ? map.get(key) : null;
      }
    }
    return Optional.ofNullable(value);
  }

  /** As {@link #find}, but in any letter case, as Flyway and SnowSQL look placeholders up. */
  public Optional<Object> findPlaceholder(String name) {
    String bare = name.startsWith(CLI_CONTEXT) ? name.substring(CLI_CONTEXT.length()) : name;
    return given(name)
        .or(() -> given(bare))
        .or(
            () -> {
              List<String> alike = values.keySet().stream().filter(bare::equalsIgnoreCase).toList();
              return alike.size() == 1 ? given(alike.get(0)) : Optional.empty();
            })
        .or(() -> find(name));
  }

  public boolean isEmpty() {
    return values.isEmpty() && defaults.isEmpty();
  }

  /** Maps each secret in the variables to its variable's name. */
  public Map<String, String> secrets() {
    Map<String, String> found = new LinkedHashMap<>();
    values.forEach((name, value) -> addSecrets(name, value, found));
    return found;
  }

  private static void addSecrets(String name, Object value, Map<String, String> found) {
    if (value instanceof Map<?, ?> entries) {
      entries.forEach((key, entry) -> addSecrets(name + "." + key, entry, found));
    } else if (value instanceof List<?> items) {
      items.forEach(item -> addSecrets(name, item, found));
    } else {
      KnownSecrets.inVariable(name, String.valueOf(value)).forEach(found::putIfAbsent);
    }
  }

  /** The text that a placeholder such as <code>${name}</code> stands for. */
  public String text(String name, Location location) {
    Object value = findPlaceholder(name).orElseThrow(() -> undefined(name, location));
    if (value instanceof List || value instanceof Map) {
      throw new SchemaException(
          Problem.Code.INVALID_TEMPLATE,
          location,
          "the variable " + name + " is a list or a mapping, not one value",
          "name one of its entries, or loop over it with {% for %}");
    }
    return value.toString();
  }

  /**
   * The variable that a problem is about. Empty for another problem, or if the name is withheld.
   */
  public static Optional<String> undefinedName(Problem problem) {
    Matcher cause = UNDEFINED.matcher(problem.cause());
    return problem.code() == Problem.Code.UNDEFINED_VARIABLE && cause.matches()
        ? Optional.of(cause.group(1))
        : Optional.empty();
  }

  public static SchemaException undefined(String name, Location location) {
    return new SchemaException(
        Problem.Code.UNDEFINED_VARIABLE,
        location,
        // Part of a password can look like a marker, so a name that looks generated is not shown.
        (SecretValues.isGenerated(name) ? "this variable" : "the variable " + name)
            + " is not defined",
        "set it in the manifest or with --var, or keep the text with {% raw %}...{% endraw %}");
  }
}
