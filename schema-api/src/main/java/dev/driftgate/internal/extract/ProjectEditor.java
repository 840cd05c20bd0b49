package dev.driftgate.internal.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.driftgate.Dialect;
import dev.driftgate.ReadOptions;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.internal.extract.EditPlanner.Attempt;
import dev.driftgate.internal.project.Manifests;
import dev.driftgate.internal.project.SourceLoader;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.shared.io.SourceFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Edits a project in memory until it says what a source does. An edit is kept only if the project
 * then reads, its subject equals the source's, and nothing else was harmed. Use an instance once.
 */
public final class ProjectEditor {
  /** A new object's grants show only once it is declared, and a new role's members after that. */
  private static final int MOST_ROUNDS = 5;

  /** The most times that the project is read in search of the edits that do harm. */
  private static final int MOST_READS = 60;

  private static final String UNTRIED =
      "too many other edits failed their check for this one to be tried; make those by hand, and extract again";

  private static final String UNVERIFIED =
      "no edit gave the source's definition and left the rest of the project as it is; make the change by hand";

  private final Dialect dialect;
  private final SchemaModel source;
  private final Predicate<ObjectKey> written;
  private final ProjectText text;
  private final Path folder;
  private final ReadOptions options;
  private final boolean prune;
  private final Predicate<Path> ignored;
  private final Map<ObjectKey, String> refusals = new HashMap<>();
  private Map<Path, String> texts = Map.of();
  private Differences differences;
  private int reads;
  private final Supplier<List<ReadOptions>> otherTargets = Suppliers.memoize(this::readableTargets);

  /**
   * Reads the project.
   *
   * @param written tells the source's objects that an extraction writes
   * @throws SchemaException if the project does not read
   */
  public ProjectEditor(
      Dialect dialect,
      SchemaModel source,
      Predicate<ObjectKey> written,
      Path folder,
      ReadOptions options,
      boolean prune) {
    this.dialect = dialect;
    this.source = source;
    this.written = written;
    this.folder = folder;
    this.options = options;
    this.prune = prune;
    text = new ProjectText(dialect, source, written, NameVariables.NONE);
    ignored = new Manifests(folder).ignoredByAnyTarget();
    differences = read(texts);
  }

  /** Whether the folder defines anything, and so has something to edit. */
  public boolean isProject() {
    SchemaModel project = differences.project();
    return !project.objects().isEmpty()
        || !project.grants().isEmpty()
        || !project.migrations().isEmpty();
  }

  /** The project, with the edits that have been made. */
  public SchemaModel project() {
    return differences.project();
  }

  private Differences read(Map<Path, String> edited) {
    reads++;
    return Differences.between(
        dialect, new SourceLoader(dialect, options, edited).load(folder), source, written);
  }

  /** The options for each other target that reads now, and so must read after the edits too. */
  private List<ReadOptions> readableTargets() {
    List<ReadOptions> readable = new ArrayList<>();
    for (String target : new Manifests(folder).targets()) {
      try {
        if (!options.target().equals(Optional.of(target))) {
          new SourceLoader(dialect, options.withTarget(target)).load(folder);
          readable.add(options.withTarget(target));
        }
      } catch (SchemaException alreadyUnreadable) {
        // No edit can be to blame.
      }
    }
    return readable;
  }

  /** Makes the edits, and returns the text of each file that is new or changed. */
  public Map<Path, String> edit() {
    for (int round = 0; round < MOST_ROUNDS && !open().isEmpty(); round++) {
      round();
    }
    return texts;
  }

  /** The differences to edit: those of each object, and of each statement's grants, together. */
  private Collection<List<Change>> open() {
    ListMultimap<Object, Change> groups = LinkedListMultimap.create();
    for (Change change : differences.changes().values()) {
      if (!refusals.containsKey(change.key()) && (!isDeleted(change) || mayPrune(change))) {
        groups.put(
            change.grant().isPresent() && change.action() != Action.DROP
                ? change.location()
                : change.key(),
            change);
      }
    }
    return Multimaps.asMap(groups).values();
  }

  private boolean isDeleted(Change change) {
    return change.action() == Action.CREATE
        && differences.changes().get(change.key()).size() == 1
        && change
            .grant()
            .filter(grant -> EditPlanner.ownsObject(grant) && source.find(grant.on()).isPresent())
            .isEmpty();
  }

  /**
   * A source of files covers everything, but speaks only for the schemas that it has objects in.
   */
  private boolean mayPrune(Change change) {
    ObjectKey key = change.grant().map(Grant::on).orElse(change.key());
    return prune
        && !ignored.test(folder.getFileSystem().getPath(change.location().file()))
        && (source.isObserved()
            || source.find(key).isPresent()
            || key.containers().stream()
                .anyMatch(
                    in ->
                        in.namespace().equals(Namespace.SCHEMA)
                            && (source.find(in).isPresent() || source.links().holdsAnything(in))));
  }

  private void round() {
    SourceLoader loader = new SourceLoader(dialect, options, texts);
    ProjectFiles files =
        new ProjectFiles(
            dialect, options, loader.open(folder), differences.project(), this::text, ignored);
    EditPlanner planner =
        new EditPlanner(dialect, files, differences.project(), differences.diff(), text, ignored);
    Round round = new Round();
    List<List<Change>> waiting = new ArrayList<>(open());
    for (Attempt attempt : Attempt.values()) {
      List<Edit> edits = new ArrayList<>();
      for (List<Change> changes : waiting) {
        try {
          edits.add(planner.plan(changes, attempt));
        } catch (SchemaException unlexable) {
          // The source holds text that is no SQL, so the edit could not have read back.
        } catch (UnsafeEditException e) {
          changes.forEach(
              change -> refusals.putIfAbsent(change.key(), String.valueOf(e.getMessage())));
        }
      }
      round.keepSound(edits);
      waiting.removeIf(changes -> round.subjects.contains(changes.get(0).key()));
    }
    refusals.keySet().removeAll(round.subjects);
    waiting.forEach(
        changes ->
            changes.forEach(
                change ->
                    refusals.putIfAbsent(change.key(), reads < MOST_READS ? UNVERIFIED : UNTRIED)));
  }

  private String text(Path file) {
    return texts.containsKey(file) ? texts.get(file) : SourceFiles.exactly(file);
  }

  /** Edits that were all planned on the same texts. */
  private final class Round {
    private final Map<Path, String> start = texts;
    private final Differences before = differences;
    private final List<Edit> kept = new ArrayList<>();
    private final Set<ObjectKey> subjects = new HashSet<>();

    /** Tries the edits together, and halves them until those that do harm are found. */
    void keepSound(List<Edit> edits) {
      if (edits.isEmpty() || reads >= MOST_READS) {
        return;
      }
      Map<Path, String> edited = apply(Iterables.concat(kept, edits));
      Set<ObjectKey> all = new HashSet<>(subjects);
      edits.forEach(edit -> all.addAll(edit.subjects()));
      List<String> causes = new ArrayList<>();
      Optional<Differences> after =
          tryRead(edited, causes)
              .filter(
                  each ->
                      !each.hasSideEffects(before, all)
                          && subjects.stream().allMatch(key -> each.isSettled(key, before)));
      if (after.isEmpty()) {
        List<Edit> rest = withoutBlamed(edits, causes);
        if (rest.size() < edits.size()) {
          keepSound(rest);
        } else if (edits.size() > 1) {
          keepSound(edits.subList(0, edits.size() / 2));
          keepSound(edits.subList(edits.size() / 2, edits.size()));
        }
        return;
      }
      List<Edit> sound =
          edits.stream()
              .filter(
                  edit ->
                      edit.subjects().stream().allMatch(key -> after.get().isSettled(key, before)))
              .toList();
      if (sound.size() < edits.size()) {
        keepSound(sound);
        return;
      }
      kept.addAll(edits);
      subjects.addAll(all);
      texts = edited;
      differences = after.get();
    }

    /** Refuses each edit whose object an error names, which saves the search for it. */
    private List<Edit> withoutBlamed(List<Edit> edits, List<String> causes) {
      Map<String, String> byName = new HashMap<>();
      causes.forEach(
          cause -> Splitter.on(' ').split(cause).forEach(word -> byName.putIfAbsent(word, cause)));
      List<Edit> rest = new ArrayList<>();
      for (Edit edit : edits) {
        ObjectKey key = edit.subjects().iterator().next();
        String cause = byName.get(key.toString());
        if (cause == null) {
          rest.add(edit);
        } else {
          refusals.putIfAbsent(key, "after an edit, " + cause + "; make the change by hand");
        }
      }
      return rest;
    }

    /** Adds the cause of each error and of each new gap to {@code causes}. */
    private Optional<Differences> tryRead(Map<Path, String> edited, List<String> causes) {
      try {
        Differences after = read(edited);
        Set<String> known =
            before.project().gaps().stream().map(Gap::reason).collect(toImmutableSet());
        after.project().gaps().stream()
            .map(Gap::reason)
            .filter(reason -> !known.contains(reason))
            .forEach(causes::add);
        otherTargets
            .get()
            .forEach(target -> new SourceLoader(dialect, target, edited).load(folder));
        return Optional.of(after);
      } catch (SchemaException unreadable) {
        unreadable.problems().forEach(problem -> causes.add(problem.cause()));
        return Optional.empty();
      }
    }

    private Map<Path, String> apply(Iterable<Edit> edits) {
      ListMultimap<Path, Splice> splices = ArrayListMultimap.create();
      edits.forEach(edit -> edit.splices().forEach(splice -> splices.put(splice.file(), splice)));
      Map<Path, String> edited = new TreeMap<>(start);
      splices
          .asMap()
          .forEach(
              (file, its) ->
                  edited.put(
                      file,
                      Splice.apply(
                          start.containsKey(file)
                              ? start.get(file)
                              : Files.exists(file) ? SourceFiles.exactly(file) : "",
                          its)));
      return edited;
    }
  }

  /** The differences that are left, and what could not be compared, each with what to do. */
  public List<Gap> unedited() {
    SchemaModel project = differences.project();
    List<Gap> left = new ArrayList<>();
    for (List<Change> changes : Multimaps.asMap(differences.changes()).values()) {
      Change change = changes.get(changes.size() - 1);
      String reason = refusals.getOrDefault(change.key(), UNVERIFIED);
      Location location =
          change.action() == Action.DROP ? Location.of(folder.toString()) : change.location();
      if (!isDeleted(change) || mayPrune(change)) {
        left.add(
            change.grant().isPresent()
                ? Gap.named(name(change), reason, location)
                : Gap.on(change.key(), reason, location));
      }
    }
    Set<Gap> known = ImmutableSet.copyOf(Iterables.concat(project.gaps(), source.gaps()));
    differences.diff().gaps().stream()
        .filter(
            gap ->
                !known.contains(gap)
                    && gap.key()
                        .filter(written)
                        .filter(
                            key ->
                                source.find(key).isPresent()
                                    && !differences.changes().containsKey(key))
                        .isPresent())
        .forEach(left::add);
    return left;
  }

  /** The objects and grants that stay although the source lacks them, each after its location. */
  public List<String> kept() {
    return differences.changes().values().stream()
        .filter(change -> isDeleted(change) && !mayPrune(change))
        .map(change -> change.location() + ": " + name(change))
        .toList();
  }

  private static String name(Change change) {
    return change
        .grant()
        .map(grant -> "GRANT " + grant)
        .orElseGet(() -> change.object().toString());
  }

  /** The names of the files that say something about the source's objects. */
  public Set<String> filesOfSource() {
    SchemaModel project = differences.project();
    return Stream.concat(
            project.objects().stream()
                .filter(object -> differences.diff().current(object.key()).isPresent())
                .map(SchemaObject::location),
            project.grants().stream()
                .filter(grant -> !differences.changes().containsKey(grant.key()))
                .map(Grant::location))
        .map(Location::file)
        .collect(toImmutableSet());
  }
}
