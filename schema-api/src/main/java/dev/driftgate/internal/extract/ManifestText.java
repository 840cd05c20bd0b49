package dev.driftgate.internal.extract;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterables;
import dev.driftgate.Dialect;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Mandate;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Scope;
import dev.driftgate.model.Unseen;
import dev.driftgate.model.shared.UnreadGrantees;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * The manifest of an extracted project. It manages what its source covered, less what could not be
 * read, so that no later comparison drops what the files merely lack.
 */
public final class ManifestText {
  private final Dialect dialect;
  private final SchemaModel model;
  private final Set<ObjectKey> foreign;

  private final NameVariables variables;

  private ManifestText(
      Dialect dialect, SchemaModel model, Set<ObjectKey> foreign, NameVariables variables) {
    this.variables = variables;
    this.dialect = dialect;
    this.model = model;
    this.foreign = foreign;
  }

  public static String of(
      Dialect dialect,
      SchemaModel model,
      Set<ObjectKey> foreign,
      SeedFiles seeds,
      NameVariables variables) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    options.setSplitLines(false);
    ManifestText text = new ManifestText(dialect, model, foreign, variables);
    Map<String, Object> fields = text.fields();
    Optional.of(seeds.entries(table -> text.name("TABLE ", table), ManifestText::escape))
        .filter(entries -> !entries.isEmpty())
        .ifPresent(entries -> fields.put("seeds", entries));
    return new Yaml(options).dump(fields);
  }

  private Map<String, Object> fields() {
    Mandate mandate = model.mandate();
    Map<String, Object> scope = new LinkedHashMap<>();
    put(
        scope,
        "schemas",
        names("SCHEMA ", mandate.scope().schemas().orElseGet(this::coveredSchemas)));
    put(scope, "exclusions", exclusions().stream().map(this::pattern).toList());
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("dialect", dialect.name());
    if (!variables.values().isEmpty()) {
      fields.put("variables", new TreeMap<>(variables.values()));
    }
    if (!scope.isEmpty()) {
      fields.put("scope", scope);
    }
    put(fields, "shared_schemas", names("SCHEMA ", sharedSchemas()));
    managedGrantees()
        .ifPresent(
            grantees ->
                fields.put(
                    "managed_grantees",
                    grantees.stream()
                        .map(name -> name(name.parts().size() > 1 ? "SCHEMA " : "TO ", name))
                        .toList()));
    put(fields, "claimed_kinds", mandate.claimedKinds());
    return fields;
  }

  private static void put(Map<String, Object> fields, String key, Collection<String> values) {
    if (!values.isEmpty()) {
      fields.put(key, List.copyOf(values));
    }
  }

  private static String escape(String text) {
    return text.replace("${", "\\${").replace("{{", "\\{{");
  }

  private List<String> names(String keyword, Set<ObjectName> names) {
    return names.stream().map(name -> name(keyword, name)).toList();
  }

  /** {@code keyword} is what would stand before the name in SQL, and tells what sort it is. */
  private String name(String keyword, ObjectName name) {
    String sql = keyword + dialect.writer().name(name);
    return variables.template(
        sql, variables.in(sql), keyword.length(), sql.length(), ManifestText::escape);
  }

  private String pattern(String pattern) {
    int dot = pattern.indexOf('.');
    String database = pattern.substring(0, Math.max(dot, 0));
    String sql = "DATABASE " + database;
    return database.matches("[A-Za-z_]\\w*")
        ? variables.template(
                sql, variables.in(sql), sql.length() - dot, sql.length(), ManifestText::escape)
            + escape(pattern.substring(dot))
        : escape(pattern);
  }

  /**
   * The grantees for the manifest to manage. Nothing may be revoked from a grantee whose grants
   * were not all read. Where an object's grants were hidden, that can be any grantee.
   */
  private Optional<Set<ObjectName>> managedGrantees() {
    if (model.objects().stream().anyMatch(object -> object.isUnseen(Unseen.GRANTS))) {
      return Optional.of(Set.of());
    }
    UnreadGrantees unread = new UnreadGrantees(model);
    if (unread.isEmpty()) {
      return model.mandate().grantees();
    }
    // A grantee that is not in the model, such as a user, may be a member of an unread role.
    return Optional.of(
        model.grants().stream()
            .map(Grant::grantee)
            .filter(grantee -> model.find(grantee).isPresent() && !unread.contains(grantee))
            .map(ObjectKey::name)
            .collect(toCollection(TreeSet::new)));
  }

  private Set<ObjectName> coveredSchemas() {
    Scope coverage = model.coverage();
    Set<ObjectName> schemas = new TreeSet<>(coverage.schemas().orElse(Set.of()));
    if (coverage.schemas().isPresent()) {
      schemaKeys().forEach(schema -> schemas.add(schema.name()));
    }
    return schemas;
  }

  private List<ObjectKey> schemaKeys() {
    return model.objects().stream()
        .map(SchemaObject::key)
        .filter(key -> key.namespace().equals(Namespace.SCHEMA))
        .toList();
  }

  private Set<String> exclusions() {
    Set<String> patterns = new TreeSet<>(model.mandate().exclusions());
    patterns.addAll(model.coverage().exclusions());
    foreign.forEach(key -> patterns.add(key.name().toString()));
    for (Gap gap : model.gaps()) {
      gap.key()
          .filter(key -> model.find(key).isEmpty())
          .ifPresent(key -> patterns.add(key.name().toString()));
    }
    return patterns;
  }

  /**
   * The schemas to mark as shared. Nothing may be dropped from one whose objects were not all
   * listed.
   */
  private Set<ObjectName> sharedSchemas() {
    Set<ObjectName> shared = new TreeSet<>(model.mandate().sharedSchemas());
    List<Gap.Unlisted> unlisted =
        model.gaps().stream()
            .flatMap(gap -> gap.unlisted().stream())
            .filter(some -> some.namespace().depth() == 3)
            .toList();
    for (ObjectKey schema : schemaKeys()) {
      if (Iterables.any(
          unlisted,
          some -> some.hides(new ObjectKey(some.namespace(), schema.name().child("any"))))) {
        shared.add(schema.name());
      }
    }
    return shared;
  }
}
