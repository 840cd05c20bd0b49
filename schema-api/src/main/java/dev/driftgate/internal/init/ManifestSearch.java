package dev.driftgate.internal.init;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.internal.project.Manifests;
import dev.driftgate.internal.project.Reading;
import dev.driftgate.internal.unread.UnreadFiles;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.layout.Layout;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.shared.layout.SqlUnit;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Adds settings to an empty manifest until a folder reads under it. Not thread-safe. */
public final class ManifestSearch {
  private static final Pattern MIGRATIONS = Pattern.compile("(?i)migrat");

  private final TrialReader reader;
  private final DraftSettings draft;
  private final StandIns standIns;

  public ManifestSearch(Dialect dialect, Path folder, ReadOptions options) {
    reader = new TrialReader(folder, options);
    draft = new DraftSettings(dialect, options);
    standIns = new StandIns(reader, draft);
    draft.target = options.target();
  }

  public DraftSettings draft() {
    return draft;
  }

  private Reading withStandIns() {
    try {
      return standIns.complete();
    } catch (SchemaException e) {
      if (e.problems().get(0).code() != Problem.Code.UNKNOWN_TARGET || draft.target.isPresent()) {
        throw e;
      }
      draft.target = new Manifests(reader.folder()).targets().stream().findFirst();
      return standIns.complete();
    }
  }

  /** Completes the {@link #draft}, and gives the model that the folder has under it. */
  public SchemaModel run() {
    Reading reading = withStandIns();
    findMigrationFolders(reading);
    findScriptsBesideTools(reading);
    if (!draft.migrationFolders.isEmpty() || !draft.declarations.isEmpty()) {
      reading = standIns.complete();
    }
    if (new NotSchema(reader, draft).ignore(reading)) {
      reading = standIns.complete();
    }
    reading = standIns.improve(reading);
    while (!reading.errors().isEmpty()) {
      new ErrorTriage(reader, draft, reading).settleSome();
      reading = standIns.complete();
    }
    draft.declarations.removeIf(
        path -> draft.ignored.containsKey(path) || draft.ignored.containsKey(path + "/"));
    return withoutUnusedStandIns(reading).model();
  }

  /** Finds the folders of numbered files whose path says that they are migrations. */
  private void findMigrationFolders(Reading reading) {
    Multimaps.index(
            Lists.transform(reading.project().layout().declarations(), SqlUnit::file),
            file -> TrialReader.parent(reader.relative(file)))
        .asMap()
        .forEach(
            (folder, files) -> {
              if (MIGRATIONS.matcher(folder).find()
                  && files.stream()
                      .allMatch(
                          file -> SourceFiles.isSql(file) && MigrationOrder.isNumbered(file))) {
                draft.migrationFolders.add(folder);
              }
            });
  }

  /** Finds the SQL that a tool leaves to something else, such as a script to run before it. */
  private void findScriptsBesideTools(Reading reading) {
    Layout layout = reading.project().layout();
    Set<String> inUse =
        layout.units().stream()
            .map(SqlUnit::file)
            .filter(SourceFiles::isSql)
            .map(file -> top(reader.relative(file)))
            .collect(toImmutableSet());
    Set<String> special =
        layout.others().stream()
            .filter(file -> MigrationOrder.isSpecial(String.valueOf(file.getFileName())))
            .map(file -> top(reader.relative(file)))
            .collect(toImmutableSet());
    reading.model().gaps().stream()
        .filter(UnreadFiles::isAboutSqlFile)
        .map(Gap::object)
        .filter(file -> !MigrationOrder.isSpecial(file.replaceFirst(".*/", "")))
        .map(file -> inUse.contains(top(file)) || special.contains(top(file)) ? file : top(file))
        .forEach(draft.declarations::add);
  }

  private static String top(String path) {
    return path.replaceFirst("(?s)/.*", "");
  }

  /** Leaves out the stand-ins that only ignored files use. */
  private Reading withoutUnusedStandIns(Reading reading) {
    if (draft.ignored.isEmpty() || draft.standIns.isEmpty()) {
      return reading;
    }
    Map<String, String> all = Map.copyOf(draft.standIns);
    draft.standIns.keySet().retainAll(draft.ownSchemas.values());
    standIns.complete();
    draft.standIns.replaceAll((name, value) -> all.getOrDefault(name, value));
    Reading fewer = standIns.complete();
    if (fewer.errors().isEmpty()) {
      return fewer;
    }
    draft.standIns.putAll(all);
    return reading;
  }
}
