package dev.driftgate.sql.internal.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.driftgate.model.Column;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.MigrationFile;
import dev.driftgate.model.shared.MigrationFile.Addition;
import dev.driftgate.model.shared.TextDigest;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.internal.catalog.Catalog;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import dev.driftgate.sql.shared.secrets.TextLanguage;
import dev.driftgate.sql.shared.syntax.MigrationSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The migrations read so far, with the objects and columns that each one introduced. */
public final class MigrationLog {
  private final Catalog catalog;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<Addition> seen = new HashSet<>();
  private final Set<ObjectKey> changed = new LinkedHashSet<>();
  private final Set<ObjectKey> created = new HashSet<>();

  /** Not a record, whose {@code toString} would show the text. */
  private static final class Entry implements MigrationFile.Text {
    final MigrationSource migration;

    Entry(MigrationSource migration) {
      this.migration = migration;
    }

    @Override
    public MigrationFile.Identity identity() {
      return migration.identity();
    }

    @Override
    public String sql() {
      return migration.sql().text();
    }

    @Override
    public Location locate(int offset) {
      return migration.sql().locate(offset);
    }

    @Override
    public Map<String, String> secrets() {
      return migration.sql().secrets();
    }

    @Override
    public List<ObjectKey> defaults() {
      return migration.defaults();
    }
  }

  private final ListMultimap<Entry, Addition> additions = ArrayListMultimap.create();

  MigrationLog(Catalog catalog) {
    this.catalog = catalog;
  }

  /** The id of the current migration; empty if the file is not a migration. */
  Optional<String> current() {
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(entries.get(entries.size() - 1).migration.id());
  }

  public void read(MigrationSource migration, Runnable reading) {
    boolean repeats = migration.type() == MigrationFile.Type.REPEATABLE;

    Entry entry = new Entry(migration);
    entries.add(entry);
    if (!migration.replaced()) {
      reading.run();
    }
    // A repeatable migration's objects may exist from an earlier run, so they do not show that it
    // has run.
    for (ObjectKey key : repeats ? Set.<ObjectKey>of() : changed) {
      catalog.find(key).filter(object -> !key.namespace().isContainer()).stream()
          .flatMap(MigrationLog::parts)
          .filter(seen::add)
          .forEach(addition -> additions.put(entry, addition));
    }
    changed.clear();
  }

  void defined(ObjectKey key) {
    if (!entries.isEmpty()) {
      created.add(key);
      changed.add(key);
    }
  }

  /** Whether some migration has defined this object. */
  boolean created(ObjectKey key) {
    return created.contains(key);
  }

  private static Stream<Addition> parts(SchemaObject object) {
    return Stream.concat(
            Stream.of(Optional.<String>empty()),
            object.columns().stream().map(Column::name).map(Optional::of))
        .map(column -> new Addition(object.key(), column));
  }

  /** Every migration, once the last has been read. */
  public List<MigrationFile> finish(Lexicon lexicon) {
    if (entries.isEmpty()) {
      return List.of();
    }
    Set<Addition> kept =
        catalog.objects().stream().flatMap(MigrationLog::parts).collect(toImmutableSet());
    List<MigrationFile> files = new ArrayList<>();
    Optional<Addition> later = Optional.empty();
    for (Entry entry : Lists.reverse(entries)) {
      Optional<Addition> own = additions.get(entry).stream().filter(kept::contains).findFirst();
      files.add(
          new MigrationFile(
              entry.migration.id(),
              entry.migration.type(),
              TextDigest.of(
                  SecretFinder.redact(
                      entry.sql(),
                      TextKind.CLAUSES,
                      TextLanguage.sql(lexicon),
                      KnownSecrets.NONE.withValues(entry.migration.sql().secrets()))),
              own,
              later,
              Optional.of(entry)));
      later = own.isPresent() ? own : later;
    }
    return Lists.reverse(files);
  }
}
