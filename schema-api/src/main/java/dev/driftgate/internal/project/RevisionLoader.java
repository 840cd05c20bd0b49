package dev.driftgate.internal.project;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.Revisions;
import dev.driftgate.diff.UnchangedGaps;
import dev.driftgate.internal.unread.UnreadFiles;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.Relaxation;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.shared.layout.MigrationOrder;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reads two versions of a project, so that an error which the change did not make stops nothing.
 */
public final class RevisionLoader {
  private static final String IGNORED =
      "the manifest ignores this file, so its change is not reviewed";

  private final SchemaModel project;
  private final SchemaModel base;

  /** The base is read on the options' executor, while this thread reads the project. */
  public RevisionLoader(Dialect dialect, Path newer, Path older, ReadOptions options) {
    SourceLoader loader = new SourceLoader(dialect, options);
    if (!SourceLoader.isSql(newer) || !SourceLoader.isSql(older)) {
      Workers.Job<SchemaModel> other = options.workers().start(() -> loader.load(older));
      project = loader.load(newer);
      base = other.join();
      return;
    }
    UnchangedFiles unchanged = new UnchangedFiles();
    UnchangedFiles.Side offer = unchanged.project();
    Workers.Job<Reading> other =
        options
            .workers()
            .start(() -> readBase(loader, older, newer, unchanged.base("files of the base read")));
    Reading ours;
    try {
      ours = loader.leniently(newer, Detour.NONE, offer);
    } finally {
      offer.finished();
    }
    Reading theirs;
    try {
      theirs = other.join();
    } catch (SchemaException e) {
      ours.requireNoErrors(gap -> false);
      throw e;
    }
    ours.requireNoErrors(new UnchangedGaps(ours.model(), theirs.model())::contains);
    Revisions both = paired(dialect, options, ours, theirs);
    project = both.project();
    base = both.base();
  }

  /** Adds the consumers to two readings, and the gaps that show only when both are known. */
  public static Revisions paired(
      Dialect dialect, ReadOptions options, Reading ours, Reading theirs) {
    Path newer = ours.project().layout().root();
    List<Gap> ignored = ignoredChanges(ours.project(), theirs.project());
    List<Gap> elsewhere = new OtherTargets(dialect, options, ours, theirs).gaps();
    // A gap that both sides get is listed, and holds nothing up.
    List<Gap> added =
        ImmutableList.copyOf(Iterables.concat(ignored, deletedUnread(newer, theirs), elsewhere));
    List<Gap> excused = ignored.stream().filter(gap -> gap.reason().equals(IGNORED)).toList();
    SchemaModel read =
        ours.project()
            .withConsumers(ours.model().withUnread(added, List.of()), options.consumerFiles());
    SchemaModel before =
        theirs
            .project()
            .withConsumers(theirs.model().withUnread(excused, List.of()), options.consumerFiles());
    List<Relaxation> relaxed =
        ImmutableList.copyOf(
            Iterables.concat(
                ManifestRelaxations.between(theirs.project(), ours.project(), options),
                ConsumerRelaxations.between(
                    theirs.project(), before, ours.project(), read, options)));
    return new Revisions(
        read.provenance()
            .map(known -> read.withProvenance(known.withRelaxations(relaxed)))
            .orElse(read),
        before);
  }

  /** The base's gaps on SQL files that no tool ran, and that the change deletes. */
  private static List<Gap> deletedUnread(Path project, Reading base) {
    return base.model().gaps().stream()
        .filter(
            gap -> UnreadFiles.isAboutSqlFile(gap) && !Files.exists(project.resolve(gap.object())))
        .map(gap -> gap.because("no tool ran this file, and it is deleted"))
        .toList();
  }

  public SchemaModel project() {
    return project;
  }

  public SchemaModel base() {
    return base;
  }

  /** Reads the base, under the project's manifest if its own is in error. */
  public static Reading readBase(SourceLoader loader, Path base, Path project) {
    return readBase(loader, base, project, UnchangedFiles.Side.ALONE);
  }

  private static Reading readBase(
      SourceLoader loader, Path base, Path project, UnchangedFiles.Side sharing) {
    try {
      return loader.leniently(base, Detour.NONE, sharing);
    } catch (SchemaException e) {
      Problem first = e.problems().get(0);
      if (!first.location().file().matches("(?is).*driftgate\\.ya?ml")
          || first.code() != Problem.Code.INVALID_MANIFEST
          || !Manifests.existsIn(project)) {
        throw e;
      }
      Reading reading =
          loader.leniently(
              base,
              new Detour(
                  Optional.of(SourceFiles.settings(new Manifests(project).paths.get(0))),
                  Set.of()));
      Gap gap =
          Gap.named(
              "driftgate.yml",
              "the base is read under the project's manifest, since its own cannot be: "
                  + first.cause(),
              first.location());
      return new Reading(
          reading.model().withUnread(List.of(gap), List.of()), reading.errors(), reading.project());
    }
  }

  /** A gap for each ignored file of SQL or code that differs. */
  private static List<Gap> ignoredChanges(ProjectSource project, ProjectSource base) {
    Map<String, Path> ours = ignored(project);
    Map<String, Path> theirs = ignored(base);
    List<Gap> gaps = new ArrayList<>();
    for (String name : new TreeSet<>(Sets.union(ours.keySet(), theirs.keySet()))) {
      Path now = project.layout().root().resolve(name);
      Path before = base.layout().root().resolve(name);
      // A file that the change stops ignoring is read, and so reviewed.
      if ((ours.containsKey(name) || !Files.exists(now)) && !text(now).equals(text(before))) {
        gaps.add(
            Gap.onText(
                name,
                name + text(now).map(sql -> SecretFinder.redact(sql, TextKind.CODE)).orElse(""),
                reason(name, project, base),
                Location.of((Files.exists(now) ? now : before).toString())));
      }
    }
    return gaps;
  }

  /** A change cannot excuse itself, and a tool runs a migration whether or not it is ignored. */
  private static String reason(String name, ProjectSource project, ProjectSource base) {
    Path file = project.layout().root().resolve(name);
    if (!base.ignores(name) && Manifests.existsIn(base.layout().root())) {
      return "this change also adds the file to the manifest's ignore; review it yourself, and accept this gap";
    }
    return MigrationOrder.isMigration(file)
            && project.layout().sequences().stream()
                .flatMap(List::stream)
                .anyMatch(
                    each ->
                        Objects.equals(
                            each.sql().file().normalize().getParent(),
                            file.normalize().getParent()))
        ? "the manifest ignores this migration, but its tool runs it; review it yourself, and accept this gap"
        : IGNORED;
  }

  private static Map<String, Path> ignored(ProjectSource project) {
    return project.ignored().stream()
        .filter(
            file ->
                UnreadFiles.isSqlOrItsCopy(file.toString())
                    || UnreadFiles.isProgram(file.toString()))
        .collect(toImmutableMap(project.layout()::relative, file -> file));
  }

  private static Optional<String> text(Path file) {
    return Optional.of(file).filter(Files::isRegularFile).map(SourceFiles::leniently);
  }
}
