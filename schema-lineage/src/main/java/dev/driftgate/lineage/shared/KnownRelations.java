package dev.driftgate.lineage.shared;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.Body;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.QualifiedNameIndex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The relations that will certainly exist, or certainly not exist, after a comparison is applied.
 */
final class KnownRelations {
  private static final Pattern CREATES =
      Pattern.compile("(?i)\\bCREATE\\b|\\bRENAME\\b|save_?as_?table");

  private final Diff diff;
  private final QueryLanguage language;
  private final Supplier<Set<ObjectKey>> unread = Suppliers.memoize(this::findUnread);
  private final Supplier<Set<ObjectName>> madeAtRunTime =
      Suppliers.memoize(this::findMadeAtRunTime);
  private final Supplier<QualifiedNameIndex<ObjectName>> owned = Suppliers.memoize(this::findOwned);
  private final Supplier<ListMultimap<List<String>, ObjectName>> bySchema =
      Suppliers.memoize(
          () ->
              Multimaps.index(
                  relations().map(SchemaObject::name).distinct().toList(), ObjectName::qualifier));
  private final Map<Optional<ObjectKey>, Boolean> listed = new HashMap<>();

  KnownRelations(Diff diff, QueryLanguage language) {
    this.diff = diff;
    this.language = language;
  }

  /** The object as it will be, unless it was not read or another tool may change it meanwhile. */
  Optional<SchemaObject> settled(ObjectKey key) {
    return diff.target(key).filter(object -> !unread.get().contains(key) && !isBuiltByOthers(key));
  }

  private boolean isBuiltByOthers(ObjectKey key) {
    return !diff.project().isExact()
        && diff.project().find(key).isEmpty()
        && !owned.get().matching(key.name()).isEmpty();
  }

  /**
   * Whether the relation neither exists nor will exist, and nothing hints that it might.
   *
   * @param now whether it is needed while the script runs, before anything else can fill a new
   *     schema
   */
  boolean isAbsent(ObjectKey key, boolean now) {
    SchemaModel live = diff.live();
    // The replay of a hand-written script refuses the statement itself.
    return !diff.project().isExact()
        && diff.target(key).isEmpty()
        && diff.current(key).isEmpty()
        && live.covers(key)
        && !diff.isForeign(key)
        && listed.computeIfAbsent(key.container(), schema -> isListed(key))
        && (now || key.container().filter(this::isNew).isEmpty())
        && !unread.get().contains(key)
        && (live.find(key).isPresent()
            || (live.links().objects(key).isEmpty() && live.links().grants(key).isEmpty()))
        && diff.project().links().grants(key).isEmpty()
        && owned.get().matching(key.name()).isEmpty()
        && !madeAtRunTime.get().contains(key.name());
  }

  /** Whether live lists all relations of the key's schema: it lists some, or the schema is new. */
  private boolean isListed(ObjectKey key) {
    if (gaps()
            .anyMatch(
                gap ->
                    gap.unlisted()
                        .map(unlisted -> unlisted.hides(key))
                        .orElseGet(() -> gap.key().map(key.containers()::contains).orElse(true)))
        || key.container()
            .filter(schema -> schema.name().simple().equalsIgnoreCase("INFORMATION_SCHEMA"))
            .isPresent()) {
      return false;
    }
    return diff.live().objects().stream()
            .anyMatch(
                object ->
                    isRelation(object) && object.name().qualifier().equals(key.name().qualifier()))
        || key.container().filter(this::isNew).isPresent();
  }

  /**
   * No model holds a session's temporary object, but a pipeline's datasets can read those of any of
   * its files, and what its programs declare. A table can be filled from one of its own file.
   */
  boolean mayReadTemporary(SchemaObject reader) {
    if (reader.fact(Facts.MANAGED_BY).isPresent()) {
      return true;
    }
    boolean ofAnyFile = reader.kind().is(Kind.Trait.MAY_READ_TEMPORARY);
    return (ofAnyFile || reader.kind().is(Kind.Trait.BASE_TABLE))
        && diff.project().skipped().stream()
            .anyMatch(
                skipped ->
                    skipped.statement().startsWith("CREATE TEMPORARY ")
                        && (ofAnyFile
                            || skipped.location().file().equals(reader.location().file())));
  }

  private boolean isNew(ObjectKey schema) {
    return diff.current(schema).isEmpty()
        && !diff.live().links().holdsAnything(schema)
        && diff.target(schema).filter(declared -> !declared.isPartial()).isPresent();
  }

  /** The relations that will exist in the same schema as this name. */
  Stream<ObjectName> neighbours(ObjectName name) {
    return bySchema.get().get(name.qualifier()).stream();
  }

  private Stream<SchemaObject> relations() {
    return Stream.concat(diff.project().objects().stream(), diff.currentObjects().stream())
        .filter(object -> isRelation(object) && diff.target(object.key()).isPresent());
  }

  private static boolean isRelation(SchemaObject object) {
    return object.key().namespace().equals(Namespace.RELATION) && !object.isPartial();
  }

  private Stream<Gap> gaps() {
    return Stream.concat(diff.project().gaps().stream(), diff.live().gaps().stream());
  }

  private Set<ObjectKey> findUnread() {
    return gaps().flatMap(gap -> gap.key().stream()).collect(toImmutableSet());
  }

  private Set<ObjectName> findMadeAtRunTime() {
    return diff.project().objects().stream()
        .filter(
            object ->
                language.queries().bodies(object).stream()
                    .anyMatch(
                        body ->
                            body.sort() != Body.Sort.RESULT && CREATES.matcher(body.text()).find()))
        .flatMap(object -> QueryLineage.candidates(language, object).stream())
        .collect(toImmutableSet());
  }

  private QualifiedNameIndex<ObjectName> findOwned() {
    QualifiedNameIndex<ObjectName> names = new QualifiedNameIndex<>();
    diff.project()
        .consumers()
        .or(diff.live().consumers())
        .owned()
        .forEach(name -> names.put(name, name));
    return names;
  }
}
