package dev.driftgate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.diff.shared.BackupNames;
import dev.driftgate.diff.shared.HistoryTables;
import dev.driftgate.diff.shared.RecordTableNames;
import dev.driftgate.internal.extract.ExtractedFile;
import dev.driftgate.internal.extract.FolderWriter;
import dev.driftgate.internal.extract.ManifestText;
import dev.driftgate.internal.extract.ProjectText;
import dev.driftgate.internal.extract.SeedFiles;
import dev.driftgate.internal.project.Manifests;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.Skipped;
import dev.driftgate.model.Unseen;
import dev.driftgate.model.shared.QualifiedNameIndex;
import dev.driftgate.model.shared.SkippedWrite;
import dev.driftgate.model.shared.UnreadGrantees;
import dev.driftgate.shared.io.InputFiles;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import dev.driftgate.sql.shared.query.ObjectQueries;
import dev.driftgate.sql.shared.rename.RenameHints;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A model as the files of a project: one for each object, with its grants, its seeds and a
 * manifest.
 */
public final class Extraction {
  private static final String MANIFEST = "driftgate.yml";

  /** How to treat the files that are already in the folder. */
  public enum Existing {
    /** Nothing is written if an existing file would change. */
    KEEP,
    OVERWRITE,
    /**
     * As OVERWRITE, and the files of objects that the extracted schemas no longer have are deleted,
     * unless there is a gap. A file that holds anything but its own object's definition stays.
     */
    PRUNE
  }

  /**
   * The files that writing an extraction changed or found.
   *
   * @param written the files that are new or changed
   * @param others the SQL files there that are not part of the extraction, and stay
   */
  public record Result(List<Path> written, List<Path> deleted, List<Path> others) {
    public Result {
      written = ImmutableList.copyOf(written);
      deleted = ImmutableList.copyOf(deleted);
      others = ImmutableList.copyOf(others);
    }
  }

  private final Dialect dialect;
  private final Set<Path> inputs;
  private final Predicate<ObjectKey> written;
  private final Map<String, String> sql;
  private final SeedFiles seeds;
  private final String manifest;
  private final Set<String> schemaFolders;
  private final ImmutableList<Gap> gaps;

  Extraction(Dialect dialect, SchemaModel model) {
    Set<ObjectKey> foreign = builtByOthers(model);
    this.dialect = dialect;
    Set<ObjectKey> history = HistoryTables.in(model, model);
    inputs = model.files();
    written =
        key ->
            model.covers(key)
                && !foreign.contains(key)
                && !history.contains(key)
                && !BackupNames.isReserved(key)
                && !RecordTableNames.isTable(key);
    ProjectText text = new ProjectText(dialect, model, written);
    sql = text.files();
    schemaFolders = text.schemaFolders();
    seeds = new SeedFiles(dialect, model, written);
    manifest = ManifestText.of(dialect, model, foreign, seeds);
    gaps =
        ImmutableList.<Gap>builder()
            .addAll(model.gaps())
            .addAll(hiddenGrants(model))
            .addAll(unread(model))
            .addAll(unfilled(model))
            .addAll(seeds.gaps())
            .addAll(losses(model))
            .build();
  }

  private static Set<ObjectKey> builtByOthers(SchemaModel model) {
    QualifiedNameIndex<ObjectName> owned = new QualifiedNameIndex<>();
    model.consumers().owned().forEach(name -> owned.put(name, name));
    return model.objects().stream()
        .map(SchemaObject::key)
        .filter(
            key ->
                key.namespace().equals(Namespace.RELATION) && !owned.matching(key.name()).isEmpty())
        .collect(toImmutableSet());
  }

  private static List<Gap> hiddenGrants(SchemaModel model) {
    return model.objects().stream()
        .filter(object -> object.isUnseen(Unseen.GRANTS))
        .map(object -> Gap.labelFor(object.key().container(), Grant.KIND.keyword()))
        .distinct()
        .map(
            label ->
                Gap.named(
                    label, "the role that read it may not see every grant here", model.origin()))
        .toList();
  }

  /**
   * A gap for each clone, or table that was filled once, which the files would declare as empty.
   */
  private static List<Gap> unfilled(SchemaModel model) {
    List<Gap> gaps = new ArrayList<>();
    for (Skipped skipped : model.skipped()) {
      skipped.write().filter(write -> write.sort() == SkippedWrite.Sort.FILLS).stream()
          .flatMap(write -> write.written().stream())
          .filter(
              key ->
                  model
                      .find(key)
                      .filter(table -> ObjectQueries.filling(table).isEmpty())
                      .isPresent())
          .map(
              key ->
                  Gap.named(
                      key.toString(),
                      "its file leaves out "
                          + skipped.statement()
                          + ", so a script would create it empty",
                      skipped.location()))
          .forEach(gaps::add);
    }
    return gaps;
  }

  /**
   * A gap for each detail that the live read skipped because its project did not need it. The files
   * would imply that the detail is absent.
   */
  private static List<Gap> unread(SchemaModel model) {
    Set<String> reported = model.gaps().stream().map(Gap::object).collect(toImmutableSet());
    return Stream.concat(
            model.fact(Unseen.IN_DEFINITIONS).orElse(List.of()).stream(),
            new UnreadGrantees(model).labels().stream())
        .filter(label -> !reported.contains(label))
        .map(
            label ->
                Gap.named(
                    label,
                    "the source does not show these; add any to the files by hand, or extract from the warehouse with a role and compute that show them",
                    model.origin()))
        .toList();
  }

  /** A gap for each object that differs from the model when its file is read back. */
  private List<Gap> losses(SchemaModel model) {
    Templates templates = ExtractedFile.templates(dialect);
    Interpreter interpreter = new Interpreter(dialect, dialect.grammar());
    SchemaModel read;
    try {
      sql.forEach((path, text) -> interpreter.read(templates.render(Source.of(path, text))));
      read = interpreter.finish(Location.NONE);
    } catch (SchemaException e) {
      return e.problems().stream()
          .map(
              problem ->
                  Gap.named(
                      problem.location().file(),
                      "this file does not read back: " + problem.cause(),
                      problem.location()))
          .toList();
    }
    Stream<SchemaObject> lostHints =
        model.objects().stream()
            .filter(
                object ->
                    read.find(object.key())
                        .filter(back -> RenameHints.count(back) != RenameHints.count(object))
                        .isPresent());
    return Stream.concat(
            Diff.between(model, read).changes().stream()
                .filter(change -> written.test(change.grant().map(Grant::on).orElse(change.key())))
                .filter(
                    change ->
                        change.action() != Action.ALTER
                            || change.details(Detail.OfRows.class).size() < change.details().size())
                .map(Change::object),
            lostHints)
        .map(
            object ->
                Gap.on(
                    object.key(),
                    "its file does not say all that the source does; complete it by hand",
                    object.location()))
        .toList();
  }

  /** Each file's text, by its path with slashes. */
  public Map<String, String> files() {
    return ImmutableSortedMap.<String, String>naturalOrder()
        .putAll(sql)
        .putAll(seeds.files())
        .put(MANIFEST, manifest)
        .buildOrThrow();
  }

  /** The source's own gaps, and a gap for each thing that the files cannot express. */
  public List<Gap> gaps() {
    return gaps;
  }

  /**
   * Writes the files into a folder, which is made if need be. A manifest that is there always
   * stays, and so do the files that it ignores.
   *
   * @throws SchemaException if a file is in the way, or is one that the model was read from, or if
   *     the folder cannot be written
   */
  public Result writeTo(Path folder, Existing existing) {
    InputFiles sources = new InputFiles(inputs);
    Predicate<Path> ignored = new Manifests(folder).ignoredByAnyTarget().and(Files::exists);
    Predicate<String> ours = path -> !ignored.test(folder.resolve(path));
    List<Path> changed =
        FolderWriter.write(
            folder,
            Maps.filterKeys(
                Manifests.existsIn(folder)
                    ? ImmutableMap.<String, String>builder()
                        .putAll(sql)
                        .putAll(seeds.filesIn(folder))
                        .buildKeepingLast()
                    : files(),
                ours::test),
            existing != Existing.KEEP,
            sources);
    List<Path> deleted = new ArrayList<>();
    List<Path> others = new ArrayList<>();
    for (Path file :
        FolderWriter.otherSqlFiles(folder, Maps.filterKeys(sql, ours::test).keySet())) {
      boolean pruned =
          existing == Existing.PRUNE
              && gaps.isEmpty()
              && !ignored.test(file)
              && !sources.contains(file)
              && isStale(folder, file);
      (pruned ? deleted : others).add(file);
    }
    deleted.forEach(FolderWriter::delete);
    return new Result(changed, deleted, others);
  }

  /**
   * Whether an earlier extraction wrote this file, for an object in the scope of this extraction.
   */
  private boolean isStale(Path folder, Path file) {
    String path = Joiner.on('/').join(folder.relativize(file));
    return schemaFolders.stream().anyMatch(path::startsWith)
        && ExtractedFile.objectOf(dialect, file, path).filter(written).isPresent()
        && SourceFiles.real(file).startsWith(SourceFiles.real(folder));
  }
}
