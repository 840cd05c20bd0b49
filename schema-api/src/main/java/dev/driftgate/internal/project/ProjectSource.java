package dev.driftgate.internal.project;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.function.Predicate.not;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.driftgate.DeploySettings;
import dev.driftgate.Dialect;
import dev.driftgate.internal.notebook.Notebooks;
import dev.driftgate.internal.seed.ManifestSeeds;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.internal.tools.ProjectTools;
import dev.driftgate.live.Endpoint;
import dev.driftgate.model.Consumers;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.shared.io.FileTexts;
import dev.driftgate.shared.io.PastRevision;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.ProjectTool;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.shared.yaml.YamlNames;
import dev.driftgate.shared.yaml.YamlValue;
import dev.driftgate.sql.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A folder or file of SQL, with its manifests applied for one target. Not thread-safe. */
public final class ProjectSource {

  private final Dialect dialect;
  private final Manifests manifests;
  private final Path root;
  private final TargetSettings settings;
  private final Optional<String> target;
  private final Map<String, Object> ours;
  private final Set<String> standIns = new HashSet<>();
  private final Detour detour;
  private final FileTexts texts;
  private final List<Path> ignored = new ArrayList<>();

  /** The settings that other tools give to the whole folder. */
  private final FileSettings top;

  private final Variables variables;
  private final Supplier<Layout> layout = Suppliers.memoize(this::arrange);
  private final Supplier<Map<String, String>> names = Suppliers.memoize(this::listNames);

  /** The variables {@code given} win over those of the manifests. */
  public ProjectSource(
      Dialect dialect, Path source, Optional<String> asked, Map<String, String> given) {
    this(dialect, source, asked, given, Detour.NONE, FileTexts.none());
  }

  ProjectSource(
      Dialect dialect,
      Path source,
      Optional<String> asked,
      Map<String, String> given,
      Detour detour,
      FileTexts texts) {
    this.detour = detour;
    this.texts = texts;
    this.dialect = dialect;
    root = source;
    manifests = new Manifests(source, detour);
    manifests.requireDialect(dialect);
    target = manifests.chooseTarget(dialect, asked);
    settings =
        manifests
            .own
            .map(manifest -> manifest.settings(target))
            .orElseGet(() -> new TargetSettings(List.of()));
    ours = values(settings, given, standIns);
    top = configured(manifests.topFiles).settingsOf(root);
    variables = Renderer.variables(top.templating(), ours);
  }

  /**
   * The manifest's variables under those given. Adds to {@code standIns} the names that use one.
   */
  private static Map<String, Object> values(
      TargetSettings settings, Map<String, String> given, Set<String> standIns) {
    Map<String, Object> values = new LinkedHashMap<>(settings.variables());
    given.forEach((name, value) -> values.put(name, Variables.scalar(value)));
    settings
        .get("stand_ins")
        .map(YamlValue::variables)
        .orElse(Map.of())
        .forEach(
            (name, value) -> {
              if (values.keySet().stream().noneMatch(name::equalsIgnoreCase)) {
                values.put(name, value);
                standIns.add(name);
              }
            });
    return values;
  }

  private Layout configured(List<Path> files) {
    Layout found = new Layout(dialect, root, files, target, ours, texts);
    manifests.paths.forEach(found::takeSettings);
    List<Path> others = notSql(files);
    for (ProjectTool tool : ProjectTools.of(dialect)) {
      for (Path file : settingsOf(tool, others)) {
        found.takeSettings(file);
        tool.configure(file, found);
      }
    }
    return found;
  }

  private static List<Path> notSql(List<Path> files) {
    return files.stream().filter(not(SourceFiles::isSql)).toList();
  }

  private static List<Path> settingsOf(ProjectTool tool, List<Path> files) {
    return files.stream()
        .filter(tool::isSettings)
        .sorted(Comparator.comparingInt(Path::getNameCount))
        .toList();
  }

  /** What each file is. A single file is its own one declaration. */
  public Layout layout() {
    return layout.get();
  }

  /** The path in the project of a file, from the name that locations give it. */
  public String nameOf(String file) {
    return names.get().getOrDefault(file, file);
  }

  private Map<String, String> listNames() {
    return Files.isDirectory(root)
        ? layout().filesIn(root).stream()
            .collect(toImmutableMap(Path::toString, layout()::relative))
        : Map.of(root.toString(), String.valueOf(root.getFileName()));
  }

  private Layout arrange() {
    if (!Files.isDirectory(root)) {
      Layout single = configured(List.of());
      single.declare(unit(root));
      return single;
    }
    IgnoredFiles ignoring = new IgnoredFiles(root, settings.list("ignore"));
    List<Path> stored =
        texts.list(
            root,
            file -> {
              if (ignoring.test(file)) {
                ignored.add(file);
                return false;
              }
              return detour.reads(file);
            });
    List<Path> files =
        ImmutableList.copyOf(
            Iterables.concat(
                stored, Iterables.filter(detour.added(), file -> !ignoring.test(file))));
    Layout found = configured(files);
    ProjectRoots roots = new ProjectRoots(settings.list("roots"), dialect, variables);
    roots.configure(found);
    roots.arrange(found);
    List<Path> others = notSql(files);
    ProjectTools.of(dialect).forEach(tool -> tool.arrange(settingsOf(tool, others), found));
    PipelineFolders.configure(settings.list("pipelines"), found, variables);
    new MigrationOrder(found, false)
        .arrange(found.freeIn(root).stream().filter(SourceFiles::isSql).toList());
    found.freeIn(root).stream()
        .filter(SourceFiles::isSql)
        .forEach(file -> found.declare(SqlUnit.of(file, found.settingsOf(file))));
    Notebooks.arrange(found);
    return found;
  }

  /** The targets that the manifest and the other tools' settings name. */
  Set<String> targets() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    manifests.own.ifPresent(manifest -> names.addAll(manifest.targets().names()));
    for (ProjectTool tool : ProjectTools.of(dialect)) {
      settingsOf(tool, List.copyOf(layout().settingsFiles()))
          .forEach(file -> names.addAll(tool.targets(file)));
    }
    return names;
  }

  /** The same files, for another target. */
  ProjectSource forTarget(String name, Map<String, String> given) {
    return new ProjectSource(dialect, root, Optional.of(name), given, detour, FileTexts.none());
  }

  /** The targets that {@code driftgate.yml} has settings for. */
  List<String> ownTargets() {
    return manifests.own.map(manifest -> manifest.targets().names()).orElse(List.of());
  }

  /** What the manifest allows and leaves out. */
  ManifestRules rules() {
    return new ManifestRules(dialect, root, settings, variables);
  }

  /** As {@link #rules()}, for a target that the manifest may lack. No other file is read. */
  ManifestRules rules(String name, Map<String, String> given) {
    TargetSettings its =
        manifests.own.map(manifest -> manifest.settings(Optional.of(name))).orElse(settings);
    return new ManifestRules(
        dialect,
        root,
        its,
        Renderer.variables(top.templating(), values(its, given, new HashSet<>())));
  }

  /** Whether the manifest that was applied is missing, or is another revision's. */
  boolean lacksOwnManifest() {
    return !hasManifest()
        || detour.manifest().isPresent()
        || PastRevision.of(root).filter(PastRevision::borrowsManifest).isPresent();
  }

  /** The value that the target has for a key of the manifest. */
  public Optional<YamlValue> setting(String key) {
    return settings.get(key);
  }

  /** The manifest's entries for its seeds. */
  List<YamlValue> seeds() {
    return settings.list("seeds");
  }

  /** The files that the manifest ignores, in no order. */
  List<Path> ignored() {
    layout();
    return ignored;
  }

  /** Whether the manifest names files whose errors are gaps. */
  boolean toleratesErrors() {
    return !settings.list("ignore_errors").isEmpty();
  }

  /** The errors that the manifest does not make gaps of. It cannot excuse an undefined variable. */
  Map<Gap, List<Problem>> untolerated(Map<Gap, List<Problem>> errors) {
    IgnoredFiles tolerated = new IgnoredFiles(root, settings.list("ignore_errors"));
    return ImmutableMap.copyOf(
        Maps.filterEntries(
            errors,
            error ->
                !toleratesErrors()
                    || !tolerated.test(root.resolve(error.getKey().object()))
                    || error.getValue().get(0).code() == Problem.Code.UNDEFINED_VARIABLE));
  }

  /** Whether the manifest ignores a file of this path, whether or not there is one. */
  public boolean ignores(String path) {
    return new IgnoredFiles(root, settings.list("ignore")).test(root.resolve(path));
  }

  /** The variables that have only a stand-in for a value. */
  Set<String> standIns() {
    return standIns;
  }

  /** A file that is read with the settings of the project's root. */
  public SqlUnit unit(Path file) {
    return SqlUnit.of(file, top);
  }

  /** A renderer for the units. {@code texts} reads a file. */
  public Renderer renderer(Function<Path, String> texts) {
    return new Renderer(dialect, root, ours, texts, layout);
  }

  boolean hasManifest() {
    return manifests.own.isPresent();
  }

  public DeploySettings deploySettings() {
    return deployLater().get();
  }

  /** Only a plan needs these settings, so an error in them stops no review. */
  Supplier<DeploySettings> deployLater() {
    TargetSettings written = settings;
    Dialect platform = dialect;
    Variables values = variables;
    List<String> database =
        defaultContainer(Namespace.DATABASE).map(key -> key.name().parts()).orElse(List.of());
    // The model that keeps this must not keep the project's files.
    return () -> written.deploy(platform, values, database);
  }

  public LintSettings lint() {
    return new LintSettings(settings, variables);
  }

  /** The manifest's policy, with these rules. The names in every target are checked. */
  public Policy policy(List<SafetyRule> rules) {
    manifests.own.ifPresent(manifest -> manifest.checkNames(rules, dialect.rules()));
    return settings.policy().build(variables).withRules(rules);
  }

  /**
   * The manifest's policy for the built-in rules. It may name plug-in rules that are not loaded.
   */
  public Policy policyWithoutPlugIns() {
    return settings.policy().withoutPlugIns(variables);
  }

  public Endpoint endpoint(Map<String, String> environment) {
    return settings
        .get("connection")
        .map(connection -> new ConnectionSettings(connection).endpoint(variables, environment))
        .orElseThrow(
            () ->
                new SchemaException(
                    Problem.Code.INVALID_MANIFEST,
                    Location.of(root.toString()),
                    "this is not a folder whose driftgate.yml gives the target a connection",
                    "add 'connection:' there, or name another source for live"));
  }

  /** The database or schema that the manifests give to names that have none. */
  public Optional<ObjectKey> defaultContainer(Namespace namespace) {
    return defaultContainer(namespace, top);
  }

  /** The manifest's default database, with its markers. */
  public Optional<String> databaseAsWritten() {
    return settings.get("database").map(YamlValue::text);
  }

  /** As {@link #defaultContainer(Namespace)}, for a file with these settings. */
  Optional<ObjectKey> defaultContainer(Namespace namespace, FileSettings file) {
    return settings
        .get(namespace.name().toLowerCase(Locale.ROOT))
        .map(name -> YamlNames.name(name, namespace.depth(), dialect, variables))
        .or(() -> Optional.ofNullable(file.defaults().get(namespace)))
        .map(name -> new ObjectKey(namespace, name));
  }

  /**
   * Adds what the manifest says the project manages. {@code defaults} are the default database and
   * schema.
   */
  public SchemaModel withMandate(SchemaModel model, List<ObjectKey> defaults) {
    if (manifests.own.isEmpty()) {
      return model;
    }
    Session session = new Session(dialect.grammar());
    defaults.forEach(session::use);
    List<String> database = session.qualify(ObjectName.of("schema"), 2).qualifier();
    if (database.isEmpty()
        && model.scope().schemas().orElse(Set.of()).stream()
            .anyMatch(schema -> schema.parts().size() > 1)) {
      // Such a name would match nothing, and so silently manage or protect nothing.
      for (YamlValue item :
          Iterables.concat(settings.list("schemas"), settings.list("shared_schemas"))) {
        if (YamlNames.name(item, 2, dialect, variables).parts().size() == 1) {
          throw item.error(
              "this schema has no database, but the project's schemas do",
              "write database.schema, or set 'database:'");
        }
      }
    }
    return model.withMandate(settings.mandate(dialect, variables, database));
  }

  /** Adds the manifest's seeds; see {@link ManifestSeeds#addTo}. */
  SchemaModel withSeeds(SchemaModel model, List<ObjectKey> defaults, boolean whole) {
    return new ManifestSeeds(dialect, root, settings.list("seeds"), variables)
        .addTo(model, defaults, detour::reads, whole);
  }

  /** The model with the consumers in the files {@code given}, else in those of the manifest. */
  public SchemaModel withConsumers(SchemaModel model, Map<Consumers.Origin, Path> given) {
    return ConsumerFiles.attach(model.withFiles(manifests.paths), consumerFiles(given), variables);
  }

  private Map<Consumers.Origin, Path> consumerFiles(Map<Consumers.Origin, Path> given) {
    Map<Consumers.Origin, Path> files = new HashMap<>();
    settings
        .file("dbt_manifest", root, variables)
        .ifPresent(file -> files.put(Consumers.Origin.DBT, file));
    settings
        .file("consumers", root, variables)
        .ifPresent(file -> files.put(Consumers.Origin.DECLARED, file));
    // A past revision lacks the files that a build writes, and those that were added since.
    files.values().removeIf(file -> PastRevision.of(file).isPresent() && !Files.exists(file));
    files.putAll(given);
    return files;
  }

  /**
   * Adds the gaps and skipped entries for the files that were not read. Call it after {@code
   * renderer} has rendered every unit.
   */
  SchemaModel withOtherFiles(
      SchemaModel model, Renderer renderer, Map<Consumers.Origin, Path> given) {
    Layout files = layout();
    Map<Consumers.Origin, Path> consumers = consumerFiles(given);
    Set<String> known =
        Stream.concat(renderer.included().stream(), consumers.values().stream())
            .map(files::relative)
            .collect(toImmutableSet());

    OtherFiles others = new OtherFiles(dialect, files.units(), renderer);
    files
        .skipped()
        .forEach(
            (file, sort) -> {
              if (!known.contains(files.relative(file))) {
                others.skip(file, sort);
              }
            });
    for (Path file : files.others()) {
      if (!known.contains(files.relative(file))) {
        others.add(file, files.relative(file));
      }
    }
    return others
        .addTo(model.withUnread(files.gaps(), List.of()).withHistoryTables(files.historyTables()))
        .withUnread(PastRevision.of(root).map(PastRevision::gaps).orElse(List.of()), List.of())
        .withFiles(Lists.transform(files.units(), SqlUnit::file))
        .withFiles(files.settingsFiles())
        .withFiles(renderer.included());
  }
}
