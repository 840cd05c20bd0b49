package dev.driftgate.shared.layout;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.driftgate.Dialect;
import dev.driftgate.model.Gap;
import dev.driftgate.shared.io.FileTexts;
import dev.driftgate.shared.io.SourceFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Sorts a project's files into declarations, sequences of migrations and the rest. Each {@link
 * ProjectTool} takes the files that it knows, and SQL that none takes is sorted by its name. Not
 * thread-safe.
 */
public final class Layout {
  private final Dialect dialect;
  private final Path root;
  private final Optional<String> target;
  private final Map<String, Object> given;
  private final FileSettings plain;

  /** The listed files, by their paths below the root. */
  private final NavigableMap<String, Path> files = new TreeMap<>();

  private final Map<Path, String> names = new HashMap<>();
  private final FileTexts texts;
  private final Set<Path> taken = new HashSet<>();
  private final Set<Path> unread = new HashSet<>();
  private final ListMultimap<String, UnaryOperator<FileSettings>> settings =
      ArrayListMultimap.create();
  private final List<SqlUnit> declarations = new ArrayList<>();
  private final Set<SqlUnit> following = new HashSet<>();
  private final List<List<MigrationUnit>> sequences = new ArrayList<>();
  private final Set<Path> settingsFiles = new LinkedHashSet<>();
  private final Map<Path, String> skipped = new LinkedHashMap<>();
  private final List<Gap> gaps = new ArrayList<>();
  private final Set<String> historyTables = new LinkedHashSet<>();

  /** {@code given} are the variables of the manifest and the caller. */
  public Layout(
      Dialect dialect,
      Path root,
      List<Path> listed,
      Optional<String> target,
      Map<String, Object> given,
      FileTexts texts) {
    this.texts = texts;
    this.dialect = dialect;
    this.root = root;
    this.target = target;
    this.given = given;
    plain = FileSettings.plain(root);
    for (Path file : listed) {
      String name = relative(file);
      files.put(name, file);
      names.put(file, name);
    }
  }

  public Dialect dialect() {
    return dialect;
  }

  public Path root() {
    return root;
  }

  /** The variables of the manifest and the caller, which win over a tool's. */
  public Map<String, Object> given() {
    return given;
  }

  /** The target that the caller or the manifest asks for. A tool may lack it. */
  public Optional<String> target() {
    return target;
  }

  /** Whether a settings file lies at the project's root, and so speaks for all of it. */
  public boolean isAtRoot(Path settingsFile) {
    return relative(settingsFile).indexOf('/') < 0;
  }

  /** The folder that holds a file, in the form that the listed files have. */
  public Path folderOf(Path file) {
    return requireNonNullElse(file.getParent(), root);
  }

  /** The path below the root, with slashes on every system. It starts with .. if it is outside. */
  public String relative(Path file) {
    String known = names.get(file);
    return known != null ? known : SourceFiles.relative(root, file);
  }

  /** Reads the SQL files that are still free, all at once, for a tool that looks into each. */
  public FileTexts texts() {
    texts.load(freeIn(root));
    return texts;
  }

  /** The listed file at this path. Empty if it is missing, hidden, ignored or outside the root. */
  public Optional<Path> find(Path file) {
    return Optional.ofNullable(files.get(relative(file)));
  }

  /** The listed files in a folder and its subfolders, sorted. */
  public List<Path> filesIn(Path folder) {
    String path = relative(folder);
    // The character after the slash is '0'.
    return List.copyOf((path.isEmpty() ? files : files.subMap(path + "/", path + "0")).values());
  }

  /** As {@link #filesIn}, without those that a tool has taken or left unread. */
  public List<Path> freeIn(Path folder) {
    return filesIn(folder).stream().filter(this::isFree).toList();
  }

  public boolean isFree(Path file) {
    return !taken.contains(file) && !unread.contains(file);
  }

  /** Changes the settings of a file, or of all that a folder holds. Inner changes come last. */
  public void configure(Path fileOrFolder, UnaryOperator<FileSettings> change) {
    settings.put(relative(fileOrFolder), change);
  }

  public FileSettings settingsOf(Path fileOrFolder) {
    FileSettings result = plain;
    if (settings.isEmpty()) {
      return result;
    }
    String path = relative(fileOrFolder);
    for (int end = 0; end <= path.length(); end++) {
      if (end == 0 || end == path.length() || path.charAt(end) == '/') {
        for (UnaryOperator<FileSettings> change : settings.get(path.substring(0, end))) {
          result = change.apply(result);
        }
      }
    }
    return result;
  }

  /** Takes a file that holds settings, and no SQL of its own. */
  public void takeSettings(Path file) {
    taken.add(file);
    settingsFiles.add(file);
  }

  /** Takes a file that is neither read nor reported, such as a tool's output. */
  public void passOver(Path file) {
    taken.add(file);
  }

  /** Takes a file or folder that is not read, and lists it as skipped, as {@code sort}. */
  public void skip(Path fileOrFolder, String sort) {
    taken.add(fileOrFolder);
    taken.addAll(filesIn(fileOrFolder));
    skipped.put(fileOrFolder, sort);
  }

  /** Keeps a file from being read, since its tool would not run it. It may still be a gap. */
  public void leaveUnread(Path file) {
    unread.add(file);
  }

  /** Notes something in a file that is not read. Tie the gap to its text. */
  public void gap(Gap gap) {
    gaps.add(gap);
  }

  /** Notes the name that a tool's settings give the table of its history. */
  public void historyTable(String name) {
    historyTables.add(name);
  }

  public List<String> historyTables() {
    return List.copyOf(historyTables);
  }

  /** Takes SQL that has no order among the other files. One file may be declared several times. */
  public void declare(SqlUnit sql) {
    taken.add(sql.file());
    declarations.add(sql);
  }

  /** Takes files that apply one after the other, so that a later one may redefine an object. */
  public void declareInOrder(List<SqlUnit> series) {
    series.forEach(this::declare);
    series.stream().skip(1).forEach(following::add);
  }

  /** Whether a declaration applies after the one before it. */
  public boolean follows(SqlUnit declaration) {
    return !following.isEmpty() && following.contains(declaration);
  }

  /** Takes a sequence of migrations, in the order in which they run on an empty warehouse. */
  public void migrate(List<MigrationUnit> sequence) {
    if (!sequence.isEmpty()) {
      sequence.forEach(migration -> taken.add(migration.sql().file()));
      sequences.add(List.copyOf(sequence));
    }
  }

  public List<SqlUnit> declarations() {
    return Collections.unmodifiableList(declarations);
  }

  public List<List<MigrationUnit>> sequences() {
    return Collections.unmodifiableList(sequences);
  }

  /** The SQL of the {@link #sequences}, then the {@link #declarations}. */
  public List<SqlUnit> units() {
    return Stream.concat(
            sequences.stream().flatMap(List::stream).map(MigrationUnit::sql), declarations.stream())
        .toList();
  }

  public Set<Path> settingsFiles() {
    return Collections.unmodifiableSet(settingsFiles);
  }

  /** The skipped files and folders, each with its sort. */
  public Map<Path, String> skipped() {
    return Collections.unmodifiableMap(skipped);
  }

  public List<Gap> gaps() {
    return Collections.unmodifiableList(gaps);
  }

  /** The listed files that nothing has taken. */
  public List<Path> others() {
    return files.values().stream().filter(file -> !taken.contains(file)).toList();
  }
}
