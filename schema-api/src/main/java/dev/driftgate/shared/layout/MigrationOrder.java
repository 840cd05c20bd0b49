package dev.driftgate.shared.layout;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.MigrationFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts files in the order of Flyway's and schemachange's naming rules. */
public final class MigrationOrder {
  private static final Pattern NEAR_MISS = Pattern.compile("(?s)V\\d+[._-].*|[vV]\\d.*__.*");
  private static final Pattern NUMBER = Pattern.compile("[vV]?(\\d+(?:[._]\\d+)*+)");
  private static final Pattern CALLBACK =
      Pattern.compile(
          "(?s)(?:before|after)(?:Each)?(?:Migrate|Undo|Clean|Info|Validate|Baseline|Repair"
              + "|Repeatables|Versioned|Connect|CreateSchema)\\w*\\..*");
  private static final Comparator<Entry> BY_VERSION =
      Comparator.comparing(
          Entry::version, Comparators.lexicographical(Comparator.<String>naturalOrder()));
  private static final Comparator<Entry> BY_DESCRIPTION = Comparator.comparing(Entry::description);

  /**
   * A migration's place. Its version and description are keys to sort by.
   *
   * @param type the letter that the name starts with by default: V, U, B, R or A
   */
  public record Entry(Path file, char type, List<String> version, String description) {}

  private final Layout layout;
  private final boolean outOfOrder;
  private final MigrationNaming naming;

  /** {@code outOfOrder} tells whether the tool runs a version below one that has already run. */
  public MigrationOrder(Layout layout, boolean outOfOrder) {
    this(layout, outOfOrder, MigrationNaming.DEFAULT);
  }

  public MigrationOrder(Layout layout, boolean outOfOrder, MigrationNaming naming) {
    this.naming = naming;
    this.layout = layout;
    this.outOfOrder = outOfOrder;
  }

  /**
   * Gives the layout the migrations among these files. They are one sequence, unless two folders
   * have the same version.
   */
  public void arrange(List<Path> files) {
    arrange(files, file -> SqlUnit.of(file, layout.settingsOf(file)));
  }

  /** As {@link #arrange(List)}, with {@code sql} giving the SQL of each migration. */
  public void arrange(List<Path> files, Function<Path, SqlUnit> sql) {
    List<Entry> entries = new ArrayList<>();
    List<Path> others = new ArrayList<>();
    for (Path file : files) {
      naming.entry(file).ifPresentOrElse(entries::add, () -> others.add(file));
    }
    // Among plain files, a name such as a__b.sql is a coincidence.
    if (!others.isEmpty() && entries.stream().allMatch(entry -> entry.version().isEmpty())) {
      return;
    }
    for (Path other : others) {
      if (CALLBACK.matcher(name(other)).matches()) {
        layout.leaveUnread(other);
      } else {
        rejectNearMiss(other);
      }
    }
    split(entries, 0, sql);
  }

  /** Splits by the folders at this depth, until no two files of a sequence share a place. */
  private void split(List<Entry> entries, int depth, Function<Path, SqlUnit> sql) {
    boolean oneFolder =
        entries.stream().map(entry -> entry.file().getParent()).distinct().count() < 2;
    if (oneFolder
        || entries.stream().map(MigrationOrder::place).distinct().count() == entries.size()) {
      sequence(entries, sql);
      return;
    }
    Multimaps.index(entries, entry -> folderAt(entry.file(), depth))
        .asMap()
        .values()
        .forEach(part -> split(List.copyOf(part), depth + 1, sql));
  }

  private static List<Object> place(Entry entry) {
    return List.of(entry.type(), entry.version().isEmpty() ? entry.description() : entry.version());
  }

  private String folderAt(Path file, int depth) {
    List<String> parts = Splitter.on('/').splitToList(layout.relative(file));
    return depth < parts.size() - 1 ? parts.get(depth) : "";
  }

  /**
   * Gives the layout one sequence. The latest baseline replaces every version up to its own. Undo
   * scripts never run.
   */
  private void sequence(List<Entry> entries, Function<Path, SqlUnit> sql) {
    Optional<Entry> baseline = sorted(entries, 'B', BY_VERSION).stream().max(BY_VERSION);
    Map<Boolean, List<Entry>> runs =
        sorted(entries, 'V', BY_VERSION).stream()
            .collect(
                partitioningBy(
                    entry -> baseline.isEmpty() || BY_VERSION.compare(entry, baseline.get()) > 0));
    Set<Entry> replaced = new LinkedHashSet<>(runs.getOrDefault(false, List.of()));
    layout.migrate(
        Stream.concat(
                replaced.stream().map(entry -> unit(entry, sql)).map(MigrationUnit::asReplaced),
                Streams.concat(
                        baseline.stream(),
                        runs.getOrDefault(true, List.of()).stream(),
                        sorted(entries, 'R', BY_DESCRIPTION).stream(),
                        sorted(entries, 'A', BY_DESCRIPTION).stream())
                    .map(entry -> unit(entry, sql)))
            .toList());
    entries.stream()
        .filter(entry -> replaced.contains(entry) || layout.isFree(entry.file()))
        .map(Entry::file)
        .forEach(file -> layout.skip(file, "an undo script or a version before the baseline"));
  }

  private MigrationUnit unit(Entry entry, Function<Path, SqlUnit> sql) {
    MigrationFile.Type type =
        switch (entry.type()) {
          case 'B' -> MigrationFile.Type.BASELINE;
          case 'V' -> MigrationFile.Type.VERSIONED;
          default -> MigrationFile.Type.REPEATABLE;
        };
    return new MigrationUnit(name(entry.file()), type, outOfOrder, sql.apply(entry.file()));
  }

  /** Whether a file of this name could be taken for a migration, or for a mistake in one. */
  public static boolean isSpecial(String name) {
    return MigrationNaming.DEFAULT.parse(name, Path.of("")).isPresent()
        || Stream.of(NEAR_MISS, CALLBACK).anyMatch(form -> form.matcher(name).matches());
  }

  /**
   * Whether a file's name marks it as a migration whatever other files are there, unlike a__b.sql.
   */
  public static boolean isMigration(Path file) {
    return MigrationNaming.DEFAULT
        .entry(file)
        .filter(entry -> !entry.version().isEmpty() || name(file).charAt(0) == entry.type())
        .isPresent();
  }

  /** Whether a file's name starts with a number, which may give its place among migrations. */
  public static boolean isNumbered(Path file) {
    return NUMBER.matcher(name(file)).lookingAt();
  }

  /** The number that the name of such a file starts with, as keys to sort by. */
  public static List<String> number(Path file) {
    return MigrationNaming.version(
        NUMBER.matcher(name(file)).results().findFirst().orElseThrow().group(1));
  }

  private static Set<Entry> sorted(List<Entry> entries, char type, Comparator<Entry> order) {
    TreeSet<Entry> sorted = new TreeSet<>(order);
    for (Entry entry : entries) {
      if (entry.type() == type && !sorted.add(entry)) {
        String what = entry.version().isEmpty() ? "name" : "version";
        throw new SchemaException(
            Problem.Code.INVALID_MIGRATION,
            Location.of(entry.file().toString()),
            "this migration has the same " + what + " as " + sorted.tailSet(entry).first().file(),
            "give one of them another " + what);
      }
    }
    return sorted;
  }

  private static void rejectNearMiss(Path file) {
    if (NEAR_MISS.matcher(name(file)).matches()) {
      throw new SchemaException(
          Problem.Code.INVALID_MIGRATION,
          Location.of(file.toString()),
          "this is named almost like a migration, so its place in the order is unknown",
          "name it like V1.2__description.sql, with two underscores");
    }
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }
}
