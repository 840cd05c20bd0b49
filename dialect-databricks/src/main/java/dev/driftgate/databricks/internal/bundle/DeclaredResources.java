package dev.driftgate.databricks.internal.bundle;

import static dev.driftgate.databricks.internal.values.DatabricksSql.LEXICON;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.driftgate.databricks.internal.bundle.BundleTarget.Text;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.shared.layout.Templating;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Declares a bundle's catalogs, schemas and volumes, with their grants, as the SQL that they stand
 * for.
 *
 * @see <a href="https://docs.databricks.com/aws/en/dev-tools/bundles/resources">Bundle
 *     resources</a>
 */
record DeclaredResources(BundleTarget bundle, Path file, Layout layout) {
  void declare() {
    bundle
        .resources("catalogs")
        .forEach(
            (key, catalog) -> declare("CATALOG", key, catalog, List.of(required(catalog, "name"))));
    bundle
        .resources("schemas")
        .forEach((key, schema) -> declare("SCHEMA", key, schema, schemaOf(schema, "name")));
    bundle
        .resources("volumes")
        .forEach(
            (key, volume) ->
                declare(
                    "VOLUME",
                    key,
                    volume,
                    ImmutableList.<Text>builder()
                        .addAll(schemaOf(volume, "schema_name"))
                        .add(required(volume, "name"))
                        .build()));
  }

  private List<Text> schemaOf(Setting resource, String key) {
    Text catalog = required(resource, "catalog_name");
    return List.of(catalog, bundle.schemaIn(catalog, required(resource, key)));
  }

  private Text required(Setting resource, String key) {
    Text text = bundle.text(resource, key);
    if (text.value().isEmpty()) {
      throw resource.error("this has no " + key, "add '" + key + ":'");
    }
    return text;
  }

  private void declare(String kind, String key, Setting resource, List<Text> parts) {
    String object =
        kind
            + " "
            + parts.stream()
                .map(part -> LEXICON.quote(LEXICON.fold(part.value())))
                .collect(joining("."));
    List<Text> used = new ArrayList<>(parts);
    StringBuilder create = new StringBuilder("CREATE " + object);
    Map<String, String> clauses =
        kind.equals("VOLUME")
            ? ImmutableMap.of("storage_location", "LOCATION", "comment", "COMMENT")
            : ImmutableMap.of("storage_root", "MANAGED LOCATION", "comment", "COMMENT");
    clauses.forEach(
        (field, clause) -> {
          Text value = bundle.text(resource, field);
          if (!value.value().isEmpty()) {
            used.add(value);
            create.append(' ').append(clause).append(' ').append(LEXICON.literal(value.value()));
          }
        });
    StringJoiner properties = new StringJoiner(", ", " WITH DBPROPERTIES (", ")").setEmptyValue("");
    if (kind.equals("SCHEMA")) {
      bundle
          .get(resource, "properties")
          .entries()
          .forEach(
              (name, value) -> {
                used.add(bundle.text(value));
                properties.add(
                    LEXICON.literal(name) + " = " + LEXICON.literal(bundle.text(value).value()));
              });
    }
    String label = Ascii.toLowerCase(kind) + " " + key;
    add(key, label, create.append(properties).toString(), used, resource.location());
    Setting grants = bundle.get(resource, "grants");
    add(key, "grants of " + label, "", List.of(bundle.text(grants)), grants.location());
    grants.items().forEach(grant -> grant(bundle.get(grant), object, parts, key, label));
  }

  private void grant(Setting grant, String object, List<Text> parts, String key, String label) {
    Text principal = required(grant, "principal");
    List<Text> used = new ArrayList<>(parts);
    used.add(principal);
    Setting listed = bundle.get(grant, "privileges");
    StringJoiner privileges = new StringJoiner(", ");
    for (Setting item : listed.text().isPresent() ? List.of(listed) : listed.items()) {
      Text privilege = bundle.text(item);
      if (privilege.known().filter(word -> !word.matches("[A-Za-z][A-Za-z_ ]*")).isPresent()) {
        throw item.error("this is not a privilege", "write one such as USE_SCHEMA");
      }
      used.add(privilege);
      privileges.add(privilege.value().replace('_', ' '));
    }
    if (privileges.length() > 0) {
      add(
          key,
          "grant on " + label,
          "GRANT " + privileges + " ON " + object + " TO " + LEXICON.quote(principal.value()),
          used,
          grant.location());
    }
  }

  /** Declares a statement, or notes a gap in its place if a value that it uses is not known. */
  private void add(String key, String label, String sql, List<Text> used, Location location) {
    List<String> missing =
        used.stream().flatMap(text -> text.missing().stream()).distinct().toList();
    if (!missing.isEmpty()) {
      layout.gap(
          Gap.onText(
              label,
              sql + missing,
              "the bundle gives no value for "
                  + String.join(", ", missing)
                  + "; set that in the manifest or with --var",
              location));
    } else if (!sql.isEmpty()) {
      // A deploy knows a resource by its key, and destroys the one whose key is gone.
      FileSettings settings =
          layout
              .settingsOf(file)
              .withMarkers(Templating.Markers.NONE)
              .managedBy("bundle " + bundle.name() + "'s resource " + key);
      layout.declare(SqlUnit.of(file, settings, Source.derived(sql, offset -> location)));
    }
  }
}
