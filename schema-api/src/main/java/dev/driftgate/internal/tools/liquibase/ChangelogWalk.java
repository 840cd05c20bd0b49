package dev.driftgate.internal.tools.liquibase;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Ints;
import dev.driftgate.internal.tools.support.PropertiesFile;
import dev.driftgate.internal.tools.support.SplicedSource;
import dev.driftgate.internal.tools.support.ToolPaths;
import dev.driftgate.internal.tools.support.UnreadText;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.FileSettings;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationUnit;
import dev.driftgate.shared.layout.SqlUnit;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows one root changelog through its includes, in Liquibase's order. Not thread-safe. */
final class ChangelogWalk {
  private static final int DEEPEST = 100;
  private static final int MOST_IGNORED_BYTES = 4 << 20;
  private static final String REMEDY = "; write it as SQL, or review it and accept this gap";

  /** What a changelog holds that changes nothing by itself. */
  private static final Pattern OF_CHANGELOG =
      Pattern.compile(
          "(?i)preConditions|logicalFilePath|contexts?|contextFilter|objectQuotingStrategy|changeLogId|comment");

  /** What a changeset holds beside its changes. */
  private static final Pattern OF_CHANGE_SET =
      Pattern.compile(
          "(?i)id|author|runAlways|alwaysRun|runOnChange|contexts?|contextFilter|labels|dbms|logicalFilePath"
              + "|failOnError|runInTransaction|objectQuotingStrategy|created|runOrder|ignore|runWith\\w*"
              + "|onValidationFail|comments?|rollback|preConditions|validCheckSums?");

  private final Path root;
  private final LiquibaseProperties properties;
  private final Changelogs changelogs;
  private final Layout layout;
  private final List<Path> searchFolders;
  private final Parameters parameters = new Parameters();
  private final Set<Path> reached = new LinkedHashSet<>();
  private final Set<Path> walked = new HashSet<>();
  private final Set<Path> walkedIdle = new HashSet<>();
  private final Set<Path> missing = new LinkedHashSet<>();
  private final Set<String> names = new HashSet<>();
  private final List<Gap> gaps = new ArrayList<>();

  // When and where each changeset runs. A changelog that is included again adds an alternative.
  private final Set<String> always = new HashSet<>();
  private final SetMultimap<String, Set<String>> alternatives = HashMultimap.create();
  private final List<String> inOrder = new ArrayList<>();
  private final ListMultimap<Path, String> changeSetsBelow = ArrayListMultimap.create();
  private final SetMultimap<Path, Set<String>> includedUnder = HashMultimap.create();

  /** The changesets, by their {@code runOrder}: first, none or last. */
  private final ListMultimap<String, MigrationUnit> migrations = ArrayListMultimap.create();

  /**
   * A changelog that is being read.
   *
   * @param path what Liquibase knows it by
   * @param runs false below an include that is switched off, whose files are only taken
   */
  private record Current(
      Path file, ChangeNode log, String path, boolean runs, Filters filters, int depth) {}

  private ChangelogWalk(Path root, LiquibaseProperties properties, Changelogs changelogs) {
    this.root = root;
    this.properties = properties;
    this.changelogs = changelogs;
    layout = changelogs.layout();
    searchFolders = properties.searchFolders(layout, layout.folderOf(root));
    layout.given().forEach((name, value) -> parameters.define(name, String.valueOf(value)));
    properties.parameters().forEach(parameters::define);
  }

  static ChangelogWalk from(Path root, LiquibaseProperties properties, Changelogs changelogs) {
    ChangelogWalk walk = new ChangelogWalk(root, properties, changelogs);
    walk.changelog(root, Optional.empty(), true, Filters.NONE, 0);
    return walk;
  }

  Path root() {
    return root;
  }

  /** Whether the root is formatted SQL that no settings name. */
  boolean isLoose() {
    return SourceFiles.isSql(root) && properties.changelog().isEmpty();
  }

  /** The changelogs and the other files that they name. */
  Set<Path> reached() {
    return reached;
  }

  Set<Path> missing() {
    return missing;
  }

  List<Gap> gaps() {
    return gaps;
  }

  List<MigrationUnit> migrations() {
    return Stream.of("first", "", "last")
        .flatMap(order -> migrations.get(order).stream())
        .map(
            unit ->
                unit.under(
                    new MigrationFile.RunConditions(
                        always.contains(unit.name()), alternatives.get(unit.name()))))
        .toList();
  }

  /** Reads a changelog, unless it was read before: Liquibase runs no changeset twice. */
  private void changelog(
      Path file, Optional<String> logicalPath, boolean runs, Filters filters, int depth) {
    Optional<ChangeNode> log = changelogs.read(file);
    if (runs && walked.contains(file)) {
      Set<String> again = filters.all(properties.filters());
      if (includedUnder.put(file, again)) {
        changeSetsBelow.get(file).forEach(name -> alternatives.put(name, again));
      }
    }
    if (log.isEmpty() || !(runs ? walked : walkedIdle).add(file)) {
      return;
    }
    if (depth > DEEPEST) {
      throw new SchemaException(
          Problem.Code.LIMIT_EXCEEDED,
          log.get().location(),
          "changelogs include each other more than " + DEEPEST + " deep",
          "include them from one changelog");
    }
    reached.add(file);
    String path =
        value(log.get(), "logicalFilePath").or(() -> logicalPath).orElseGet(() -> pathOf(file));
    List<String> local = new ArrayList<>();
    int first = inOrder.size();
    entries(
        log.get(),
        new Current(file, log.get(), path, runs, filters.and(log.get(), parameters::expand), depth),
        local);
    if (runs) {
      includedUnder.put(file, filters.all(properties.filters()));
      changeSetsBelow.putAll(file, inOrder.subList(first, inOrder.size()));
    }
    local.forEach(parameters::remove);
  }

  private String pathOf(Path file) {
    Path folder = isLoose() ? layout.root() : layout.folderOf(root);
    return SourceFiles.relative(folder, file);
  }

  private void entries(ChangeNode parent, Current current, List<String> local) {
    for (ChangeNode node : parent.children()) {
      switch (node.name()) {
        case "property" -> property(node, current, local);
        case "include" -> include(node, current);
        case "includeAll" -> includeAll(node, current);
        case "changeSet" -> changeSet(node, current);
        case Changelogs.LOOSE_SQL -> {
          SplicedSource sql = new SplicedSource(node.location());
          changelogs.rawSql().add(node.body(), node, sql);
          Source code = sql.build();
          if (!code.text().isBlank()) {
            gap(
                current,
                current.path(),
                code.text(),
                "this SQL is in no changeset; put --changeset author:id above it",
                code.locate(0));
          }
        }
        case "modifyChangeSets" -> {
          List<ChangeNode> includes =
              node.children().stream().filter(child -> child.name().startsWith("include")).toList();
          entries(ChangeNode.parent("", includes, node.location()), current, local);
        }
        default -> {
          if (!OF_CHANGELOG.matcher(node.name()).matches()) {
            gap(
                current,
                current.path(),
                node.content(),
                node.name() + " is not read" + REMEDY,
                node.location());
          }
        }
      }
    }
  }

  private void property(ChangeNode node, Current current, List<String> local) {
    if (!current.runs() || !isForThisPlatform(node, "dbms")) {
      return;
    }
    Map<String, String> values = new LinkedHashMap<>();
    value(node, "name").ifPresent(name -> values.put(name, node.written("value").orElse("")));
    value(node, "file")
        .flatMap(name -> file(name, node, current))
        .ifPresent(file -> values.putAll(PropertiesFile.read(file)));
    if (!node.is("global", true)) {
      values.keySet().stream().filter(name -> !parameters.has(name)).forEach(local::add);
    }
    values.forEach(parameters::define);
  }

  private void include(ChangeNode node, Current current) {
    value(node, "file")
        .flatMap(name -> file(name, node, current))
        .ifPresent(
            file -> {
              if (changelogs.read(file).isEmpty()) {
                gap(
                    current,
                    pathOf(file),
                    ChangelogFormat.head(file, MOST_IGNORED_BYTES),
                    "this changelog's format is not read" + REMEDY,
                    node.location());
              }
              included(file, node, current);
            });
  }

  private void included(Path file, ChangeNode node, Current current) {
    changelog(
        file,
        value(node, "logicalFilePath"),
        current.runs() && !node.is("ignore", false),
        current.filters().and(node, parameters::expand),
        current.depth() + 1);
  }

  private void includeAll(ChangeNode node, Current current) {
    if (Stream.of("filter", "resourceFilter", "resourceComparator")
        .anyMatch(key -> node.get(key).isPresent())) {
      gap(
          current,
          current.path(),
          node.content(),
          "a Java class chooses or sorts these files; include them one by one, or accept this gap",
          node.location());
    }
    int least = value(node, "minDepth").map(Ints::tryParse).orElse(0);
    int most = value(node, "maxDepth").map(Ints::tryParse).orElse(Integer.MAX_VALUE);
    String ending = Ascii.toLowerCase(value(node, "endsWithFilter").orElse(""));
    for (Path folder :
        value(node, "path").flatMap(name -> locate(name, node, current)).stream().toList()) {
      int above = folder.toAbsolutePath().normalize().getNameCount();
      for (Path file : layout.filesIn(folder)) {
        int depth = file.toAbsolutePath().normalize().getNameCount() - above;
        if (depth >= least
            && depth <= most
            && Ascii.toLowerCase(layout.relative(file)).endsWith(ending)) {
          included(file, node, current);
        }
      }
    }
  }

  /** Where a name leads in the project. It notes a name that leads nowhere, or out of it. */
  private Optional<Path> locate(String name, ChangeNode node, Current current) {
    Path beside = layout.folderOf(current.file());
    Optional<Path> found = lookUp(name, node, current);
    if (found.isEmpty()) {
      Optional<Path> place =
          ToolPaths.resolve(beside, name)
              .filter(path -> ToolPaths.isInside(layout, path) && !name.contains("${"));
      place.filter(any -> current.runs()).ifPresent(missing::add);
      if (place.isEmpty()) {
        gap(
            current,
            current.path(),
            name,
            name.contains("${")
                ? "this path has a parameter with no value; give it one with --var"
                : "this path leads out of the project; read the folder that holds both, or accept this gap",
            node.location());
      }
    }
    return found;
  }

  private Optional<Path> lookUp(String name, ChangeNode node, Current current) {
    Path beside = layout.folderOf(current.file());
    return node.is("relativeToChangelogFile", false)
        ? changelogs.inFolders(CharMatcher.is('/').trimLeadingFrom(name), List.of(beside))
        : changelogs.locate(
            name, ImmutableList.<Path>builder().addAll(searchFolders).add(beside).build());
  }

  /** As {@link #locate}, for a file that is to be read. */
  private Optional<Path> file(String name, ChangeNode node, Current current) {
    Optional<Path> place = locate(name, node, current);
    Optional<Path> listed = place.flatMap(layout::find);
    if (place.isPresent() && listed.isEmpty()) {
      String path = layout.relative(place.get());
      gap(
          current,
          path,
          SourceFiles.inside(layout.root(), layout.root(), path)
              .map(file -> ChangelogFormat.head(file, MOST_IGNORED_BYTES))
              .orElse(path),
          "a changelog runs this file, which is ignored or hidden; let it be read, or accept this gap",
          node.location());
    }
    listed.filter(any -> !node.name().equals("include")).ifPresent(reached::add);
    return listed;
  }

  private void changeSet(ChangeNode node, Current current) {
    // The SQL of a rollback, or of a changeset that does not run, is not a declaration.
    node.tree()
        .forEach(
            part ->
                value(part, "path")
                    .or(() -> value(part, "file"))
                    .flatMap(name -> lookUp(name, part, current))
                    .flatMap(layout::find)
                    .ifPresent(reached::add));
    Optional<ChangeNode> guard =
        node.child("preConditions")
            .filter(
                found ->
                    found
                        .tree()
                        .anyMatch(
                            part ->
                                part.name().equals("onFail")
                                    && part.body().text().matches("(?i)MARK_RAN|CONTINUE")));
    if (!current.runs()
        || node.is("ignore", false)
        || !isForThisPlatform(node, "dbms")
        || guard
            .flatMap(found -> found.child("dbms"))
            .filter(dbms -> !isForThisPlatform(dbms, "type"))
            .isPresent()) {
      return;
    }
    String name =
        String.join(
            "::",
            value(node, "logicalFilePath").orElse(current.path()),
            value(node, "id").orElse(""),
            value(node, "author").orElse(""));
    if (!names.add(name)) {
      gap(
          current,
          name,
          node.content(),
          "an earlier changeset has the same id, author and path; give this one another id",
          node.location());
      return;
    }
    Source sql = changes(node, name, current, guard.isPresent() || !node.is("failOnError", true));
    boolean repeats =
        Stream.of("runOnChange", "runAlways", "alwaysRun").anyMatch(key -> node.is(key, false));
    if (node.is("runAlways", false) || node.is("alwaysRun", false)) {
      always.add(name);
    }
    inOrder.add(name);
    alternatives.putAll(
        name, current.filters().of(node, repeats, properties.filters(), parameters::expand));
    FileSettings settings =
        properties
            .defaults()
            .applyTo(layout.settingsOf(current.file()))
            .withVariables(parameters.namedIn(sql.text()));
    migrations.put(
        node.get("runOrder")
            .map(Ascii::toLowerCase)
            .filter(order -> order.matches("first|last"))
            .orElse(""),
        new MigrationUnit(
            name,
            repeats ? MigrationFile.Type.REPEATABLE : MigrationFile.Type.VERSIONED,
            true,
            SqlUnit.of(current.file(), settings, sql)));
  }

  /** The SQL of a changeset's changes. What it cannot say is a gap. */
  private Source changes(ChangeNode changeSet, String name, Current current, boolean guarded) {
    boolean quotesAll =
        changeSet
            .get("objectQuotingStrategy")
            .or(() -> current.log().get("objectQuotingStrategy"))
            .orElse("")
            .equals("QUOTE_ALL_OBJECTS");
    SplicedSource sql = new SplicedSource(changeSet.location());
    ChangeWriter writer =
        new ChangeWriter(
            new ChangeTerms(properties.defaults(), parameters, quotesAll),
            changelogs.rawSql(),
            (path, change) -> file(path, change, current),
            guarded,
            sql);
    Multiset<String> unread = HashMultiset.create();
    for (ChangeNode change : changeSet.children()) {
      if (!OF_CHANGE_SET.matcher(change.name()).matches() && isForThisPlatform(change, "dbms")) {
        writer
            .write(change)
            .ifPresent(
                cause ->
                    gap(
                        current,
                        name,
                        unread.add(change.content(), 1) + " " + change.content(),
                        cause + REMEDY,
                        change.location()));
      }
    }
    return sql.build();
  }

  /** Whether an attribute such as {@code dbms="h2, !oracle"} is absent or takes in the dialect. */
  private boolean isForThisPlatform(ChangeNode node, String attribute) {
    List<String> listed =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(Ascii.toLowerCase(value(node, attribute).orElse("")));
    String own = layout.dialect().name();
    return listed.contains("all")
        || (!listed.contains("!" + own)
            && (listed.contains(own)
                || listed.stream().allMatch(each -> each.startsWith("!") || each.contains("${"))));
  }

  private Optional<String> value(ChangeNode node, String attribute) {
    return node.get(attribute).map(parameters::expand);
  }

  private void gap(Current current, String label, String text, String reason, Location location) {
    if (current.runs()) {
      gaps.add(UnreadText.gap(label, text, reason, location));
    }
  }
}
