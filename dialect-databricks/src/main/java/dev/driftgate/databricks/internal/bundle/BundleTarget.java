package dev.driftgate.databricks.internal.bundle;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A bundle's settings for one target, with their <code>${...}</code> references followed. Not
 * thread-safe.
 *
 * @see <a href="https://docs.databricks.com/aws/en/dev-tools/bundles/variables">Substitutions and
 *     variables</a>
 */
final class BundleTarget {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([a-zA-Z][\\w.\\[\\]-]*+)}");
  private static final Splitter PATH = Splitter.on(CharMatcher.anyOf(".[]")).omitEmptyStrings();
  private static final ImmutableSet<String> SECTIONS =
      ImmutableSet.of("var", "variables", "bundle", "workspace", "resources", "presets", "run_as");
  private static final String USER = "workspace.current_user.short_name";
  private static final int DEEPEST = 50;
  private static final int LONGEST = 100_000;

  /**
   * A setting's text. A reference with no value stays in it.
   *
   * @param missing the variables that would give those references their values
   */
  record Text(String value, Set<String> missing, Location location) {
    Optional<String> known() {
      return missing.isEmpty() ? Optional.of(value) : Optional.empty();
    }
  }

  private final Setting root;
  private final Setting given;
  private final Map<String, Setting> variables = new HashMap<>();
  private final IdentityHashMap<Setting, Text> texts = new IdentityHashMap<>();
  private final Supplier<Map<List<String>, Text>> schemas =
      Suppliers.memoize(this::schemasByWrittenName);
  private int depth;

  /** The variables {@code given} win over the bundle's own. */
  BundleTarget(BundleFiles files, Optional<String> name, Map<String, Object> given) {
    Setting shared = files.shared();
    Setting target = name.map(files.targets()::get).orElse(shared.holding(Map.of()));
    String targetName = name.orElse("default");
    Setting defaults =
        shared.holding(
            Map.of(
                "bundle", Map.of("target", targetName, "environment", targetName),
                "workspace",
                    Map.of(
                        "root_path",
                            "/Workspace/Users/${workspace.current_user.userName}/.bundle/${bundle.name}/${bundle.target}",
                        "file_path", "${workspace.root_path}/files",
                        "artifact_path", "${workspace.root_path}/artifacts")));
    root = defaults.overriddenBy(shared).overriddenBy(target);
    this.given = shared.holding(given);
    shared
        .get("variables")
        .entries()
        .forEach(
            (key, declared) ->
                variables.put(
                    key, declared.text().isPresent() ? declared : declared.get("default")));
    target.get("variables").entries().forEach(this::override);
  }

  /** A target gives a variable's value, either bare or in the form that declares one. */
  private void override(String name, Setting value) {
    if (value.entries().containsKey("default") || value.entries().containsKey("lookup")) {
      variables.put(name, value.get("default"));
    } else if (!value.isEmpty()) {
      variables.put(name, value);
    }
  }

  String name() {
    return text(root.get("bundle").get("name"))
        .known()
        .filter(name -> !name.isEmpty())
        .orElse("here");
  }

  /** The resources of one sort, such as {@code jobs}, by their keys. */
  Map<String, Setting> resources(String sort) {
    return Maps.transformValues(get(root.get("resources"), sort).entries(), this::followed);
  }

  /**
   * The setting at a path of keys. Where one is a reference to a list or mapping, that is followed.
   */
  Setting get(Setting parent, String... keys) {
    Setting setting = followed(parent);
    for (String key : keys) {
      setting = followed(setting.get(key));
    }
    return setting;
  }

  private Setting followed(Setting setting) {
    Matcher whole = REFERENCE.matcher(setting.text().orElse(""));
    return !whole.matches()
        ? setting
        : nested(
            setting,
            () -> find(whole.group(1)).filter(found -> found.text().isEmpty()).orElse(setting));
  }

  /** The text at a path of keys; empty text if there is none. */
  Text text(Setting parent, String... keys) {
    Setting setting = get(parent, keys);
    Text text = texts.get(setting);
    if (text == null) {
      text = nested(setting, () -> fill(setting));
      texts.put(setting, text);
    }
    return text;
  }

  /** The workspace folder to which the bundle's files are copied. */
  Text filePath() {
    return text(root, "workspace", "file_path");
  }

  private <T> T nested(Setting setting, Supplier<T> reading) {
    if (++depth > DEEPEST) {
      throw setting.error(
          "this value refers to itself, or through more than " + DEEPEST + " others",
          "write the value out");
    }
    T result = reading.get();
    depth--;
    return result;
  }

  private Text fill(Setting setting) {
    Set<String> missing = new LinkedHashSet<>();
    StringBuilder filled = new StringBuilder();
    Matcher reference = REFERENCE.matcher(setting.text().orElse(""));
    while (reference.find()) {
      Text part = textOf(reference.group(1), setting.location());
      missing.addAll(part.missing());
      reference.appendReplacement(filled, Matcher.quoteReplacement(part.value()));
      if (filled.length() > LONGEST) {
        throw new SchemaException(
            Problem.Code.LIMIT_EXCEEDED,
            setting.location(),
            "this value grows past " + LONGEST + " characters",
            "use fewer references");
      }
    }
    return new Text(reference.appendTail(filled).toString(), missing, setting.location());
  }

  private Text textOf(String reference, Location location) {
    List<String> path = PATH.splitToList(reference);
    Optional<Setting> found = find(reference).filter(setting -> setting.text().isPresent());
    if (found.isEmpty()) {
      // Anything else, such as ${secret:name}, is for the code that gets the value.
      String variable = reference.replaceFirst("^var\\.", "");
      return new Text(
          "${" + reference + "}",
          SECTIONS.contains(path.get(0)) ? Set.of(variable) : Set.of(),
          location);
    }
    Text text = text(found.get());
    return reference.matches("resources\\.schemas\\.[^.]+\\.name") ? prefixed(text) : text;
  }

  private Optional<Setting> find(String reference) {
    String bare = reference.replaceFirst("^var\\.|^variables\\.(?=.*\\.value$)", "");
    boolean variable = !bare.equals(reference);
    String name = reference.startsWith("variables.") ? bare.replaceFirst("\\.value$", "") : bare;
    List<String> path = PATH.splitToList(name);
    if (path.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(given.get(name))
        .filter(setting -> !setting.isEmpty())
        .or(() -> descend(given, path))
        .or(
            () ->
                variable
                    ? Optional.ofNullable(variables.get(path.get(0)))
                        .flatMap(value -> descend(value, path.subList(1, path.size())))
                    : descend(root, path));
  }

  private Optional<Setting> descend(Setting from, List<String> path) {
    Setting setting = followed(from);
    for (String key : path) {
      Integer index = Ints.tryParse(key);
      setting =
          followed(
              index != null && index >= 0 && index < setting.items().size()
                  ? setting.items().get(index)
                  : setting.get(key));
    }
    return Optional.of(setting).filter(found -> !found.isEmpty());
  }

  /** The name that a schema is deployed with, which has a prefix if the bundle declares it. */
  Text schemaIn(Text catalog, Text schema) {
    return schemas.get().getOrDefault(List.of(catalog.value(), schema.value()), schema);
  }

  private Map<List<String>, Text> schemasByWrittenName() {
    Map<List<String>, Text> names = new HashMap<>();
    for (Setting schema : resources("schemas").values()) {
      Text name = text(schema, "name");
      names.put(List.of(text(schema, "catalog_name").value(), name.value()), prefixed(name));
    }
    return names;
  }

  /**
   * Adds the target's name prefix to a schema's name. A prefix that names the current user is left
   * off until a variable says who that is, so that a review does not depend on who runs it.
   */
  private Text prefixed(Text name) {
    Setting preset = get(root, "presets", "name_prefix");
    boolean development = text(root, "mode").value().equals("development");
    Text prefix =
        text(preset.isEmpty() && development ? root.holding("[dev ${" + USER + "}] ") : preset);
    if (!prefix.missing().isEmpty()
        || text(root, "experimental", "skip_name_prefix_for_schema")
            .value()
            .equalsIgnoreCase("true")) {
      return name;
    }
    String written = prefix.value().strip();
    String plain = CharMatcher.is('_').trimFrom(written.replaceAll("[^\\p{L}\\p{N}]+", "_"));
    return new Text(
        plain + (written.endsWith("]") ? "_" : "") + name.value(), name.missing(), name.location());
  }
}
