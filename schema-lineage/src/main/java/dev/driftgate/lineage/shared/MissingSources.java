package dev.driftgate.lineage.shared;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.diff.Diff;
import dev.driftgate.lineage.Body;
import dev.driftgate.lineage.Lineage;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.lineage.Relation;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.NameSimilarity;
import dev.driftgate.safety.DeclaredRule;
import dev.driftgate.safety.FindingCodes;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Occurrence;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.safety.Tier;
import dev.driftgate.sql.shared.query.ObjectQueries;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Refuses a new or changed definition that reads a column or relation which will not exist. */
public final class MissingSources {
  private static final int MOST_NAMED = 3;

  /** After so many comparisons of names, a missing object gets no suggestion. */
  private static final int MOST_COMPARED = 100_000;

  private final Diff diff;
  private final QueryLanguage language;
  private final KnownRelations knownRelations;
  private final Lineage lineage;
  private final Supplier<Lineage> before;
  private int compared;

  private MissingSources(Diff diff) {
    this.diff = diff;
    this.language = (QueryLanguage) diff.project().platform();
    this.knownRelations = new KnownRelations(diff, language);
    this.lineage = Lineage.over(diff.project().platform(), knownRelations::settled);
    this.before =
        Suppliers.memoize(
            () ->
                Lineage.over(
                    diff.project().platform(),
                    key -> diff.live().find(key).or(() -> knownRelations.settled(key))));
  }

  /** The rules {@code missing-column} and {@code missing-object}. */
  public static List<SafetyRule> rules() {
    return List.of(
        missingColumn(),
        rule(FindingCodes.MISSING_OBJECT, MissingSources::objects)
            .remedy("correct the name, or declare the object")
            .alternatives("if something else makes it first, say so with -- @depends-on"));
  }

  /** The rule {@code missing-column} alone. */
  public static DeclaredRule missingColumn() {
    return rule(FindingCodes.MISSING_COLUMN, MissingSources::columns)
        .remedy("correct the name, or add the column in the same change");
  }

  private static DeclaredRule rule(
      String code, BiFunction<MissingSources, Change, Stream<String>> search) {
    return SafetyRule.named(code)
        .when(
            plan -> {
              MissingSources sources = new MissingSources(plan.diff());
              return plan.changes().stream()
                  .filter(sources::defines)
                  .flatMap(
                      change ->
                          search
                              .apply(sources, change)
                              .distinct()
                              .map(what -> Occurrence.of(change.object(), what)));
            })
        .reports(Tier.DESTRUCTIVE, Gate.MISSING_SOURCE)
        .breaking()
        .because("the definition would be refused, or fail when it is used")
        .recovery("correct the definition");
  }

  /**
   * Whether the change gives an object a new body, and nothing says that its sources come later.
   */
  private boolean defines(Change change) {
    SchemaObject object = change.object();
    return change.action() != Action.DROP
        && object.externalSteps().isEmpty()
        && !language.queries().mayPrecedeSources(object)
        && (change.action() == Action.CREATE
            ? ObjectQueries.of(object).isPresent() || !language.queries().bodies(object).isEmpty()
            : !change.details(Detail.OfAttribute.class).isEmpty()
                && !bodies(object).equals(bodies(change.before().orElseThrow())));
  }

  private List<String> bodies(SchemaObject object) {
    return language.queries().bodies(object).stream()
        .filter(body -> body.sort() == Body.Sort.RESULT || body.sort() == Body.Sort.ACTION)
        .map(body -> canonical(body.text()))
        .toList();
  }

  private String canonical(String sql) {
    try {
      return diff.project().platform().parseSql(sql).canonical();
    } catch (SchemaException notOneStatement) {
      return sql;
    }
  }

  private Stream<String> columns(Change change) {
    SchemaObject object = change.object();
    List<QueryLineage.Missing> missing;
    if (!language.queries().bodies(object).isEmpty()) {
      boolean anyKnown =
          QueryLineage.candidates(language, object).stream()
              .anyMatch(name -> diff.target(ObjectKey.relation(name)).isPresent());
      missing = anyKnown ? lineage.trace(object).missing() : List.of();
    } else {
      missing = ofFirstFill(object);
    }
    return missing.stream()
        .map(
            column ->
                "it reads "
                    + column.name()
                    + ", which is not among the columns that it has from "
                    + column.searched().stream()
                        .limit(MOST_NAMED)
                        .map(ObjectName::toString)
                        .collect(joining(", "))
                    + (column.searched().size() > MOST_NAMED ? " and others" : "")
                    + nearest(column.nearest()));
  }

  /**
   * A query that fills a table runs once, midway, so it may read what is there before or after. A
   * hand-written script may pass through any number of other states.
   */
  private List<QueryLineage.Missing> ofFirstFill(SchemaObject table) {
    if (diff.project().isExact()
        || table.sources().stream().noneMatch(key -> diff.target(key).isPresent())) {
      return List.of();
    }
    Function<Lineage, List<QueryLineage.Missing>> missingIn =
        state ->
            ObjectQueries.of(table)
                .map(
                    query ->
                        QueryLineage.of(
                                language,
                                query.text(),
                                name -> state.relation(language.queries().resolve(table, name)))
                            .missing())
                .orElse(List.of());
    List<QueryLineage.Missing> after = missingIn.apply(lineage);
    Set<ColumnPath> always =
        after.isEmpty()
            ? Set.of()
            : Set.copyOf(
                Lists.transform(missingIn.apply(before.get()), QueryLineage.Missing::name));
    return after.stream().filter(column -> always.contains(column.name())).toList();
  }

  private Stream<String> objects(Change change) {
    SchemaObject object = change.object();
    Set<ObjectName> hinted =
        object.dependsOn().stream()
            .map(name -> language.queries().resolve(object, name))
            .collect(toImmutableSet());
    boolean now =
        language.queries().bodies(object).stream()
            .noneMatch(body -> body.sort() == Body.Sort.ACTION);
    List<ObjectName> absent =
        object.sources().stream()
            .filter(
                key ->
                    key.namespace().equals(Namespace.RELATION)
                        && !hinted.contains(key.name())
                        && knownRelations.isAbsent(key, now))
            .map(ObjectKey::name)
            .toList();
    if (absent.isEmpty()
        || knownRelations.mayReadTemporary(object)
        || language.queries().bodies(object).stream()
            .anyMatch(body -> body.sort() == Body.Sort.SCRIPT)) {
      return Stream.empty();
    }
    // The token pass can mistake other names for tables, so the parser has to confirm each one.
    QueryLineage traced =
        language.queries().bodies(object).isEmpty()
            ? QueryLineage.of(
                language,
                ObjectQueries.of(object).orElseThrow().text(),
                name -> Relation.unknown(language.queries().resolve(object, name)))
            : lineage.trace(object);
    return absent.stream()
        .filter(name -> traced.fallBack().isEmpty() && traced.relations().contains(name))
        .map(
            name ->
                "it uses "
                    + name
                    + ", which is neither declared nor live"
                    + nearest(suggestion(name, object)));
  }

  private Optional<String> suggestion(ObjectName missing, SchemaObject user) {
    if (compared > MOST_COMPARED) {
      return Optional.empty();
    }
    List<String> neighbours =
        knownRelations
            .neighbours(missing)
            .filter(other -> !other.equals(user.name()))
            .map(ObjectName::simple)
            .toList();
    compared += neighbours.size();
    return closest(missing.simple(), neighbours.stream());
  }

  /** The name that {@code missing-object} suggests in place of one that does not exist. */
  public static Optional<String> closest(String missing, Stream<String> neighbours) {
    return NameSimilarity.closest(missing, neighbours);
  }

  private static String nearest(Optional<String> name) {
    return name.map(found -> " (the nearest name is " + found + ")").orElse("");
  }
}
