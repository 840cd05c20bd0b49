package dev.driftgate.lineage.internal.trace;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Iterables;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.lineage.Reference;
import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.SourceColumn;
import dev.driftgate.lineage.Use;
import dev.driftgate.lineage.internal.binding.BoundValue;
import dev.driftgate.lineage.internal.binding.Dependence;
import dev.driftgate.lineage.internal.binding.SchemaView;
import dev.driftgate.lineage.internal.binding.ValueOrigin;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.shared.NameSimilarity;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The mutable state and results of tracing one statement. */
final class TraceResult {
  /** The work budget of one statement, roughly in uses copied. It bounds time and memory. */
  private static final long MAX_WORK = 2_000_000;

  final QueryLanguage language;
  final Lexicon lexicon;
  final Skeleton skeleton;
  final Set<String> parameters;
  final Map<ObjectName, Relation> relations = new LinkedHashMap<>();
  final Set<Use> conditions = new LinkedHashSet<>();
  final Set<Reference> references = new LinkedHashSet<>();
  final Set<QueryLineage.Missing> missing = new LinkedHashSet<>();
  final List<QueryLineage.Write> writes = new ArrayList<>();

  /** The statement's dependences, keyed by their position in the statement. */
  final Map<Object, Dependence> dependences = new LinkedHashMap<>();

  final SchemaView schema;
  final ParsedSkeletons parsed;
  final RoutineCalls calls;

  /** The line of the name that was traced last. */
  int line = 1;

  private final Map<ObjectName, Map<String, Column>> columns = new HashMap<>();
  private final TracedRelations listed;
  private long work;

  TraceResult(
      Skeleton skeleton,
      Set<String> parameters,
      SchemaView schema,
      ParsedSkeletons parsed,
      TracedRelations listed) {
    this.listed = listed;
    this.parsed = parsed;
    this.language = skeleton.language;
    this.lexicon = language.grammar().lexicon();
    this.skeleton = skeleton;
    this.parameters = parameters;
    this.schema = schema;
    calls = new RoutineCalls(language.grammar(), skeleton.in, schema);
  }

  /** Numbers a node of the parsed statement, alike on both sides of a change. */
  int number(Object part) {
    return parsed.number(part);
  }

  /** The value that one of the statement's own expressions gives. */
  BoundValue computed(Object expression, DataType type) {
    return BoundValue.of(type, new ValueOrigin.Computed(number(expression)));
  }

  /** Records that a construct reads columns without naming them. */
  void recordUnnamed(
      Object place, String construct, List<BoundValue> values, Dependence.Demand demand) {
    spend(values.size());
    dependences.put(
        List.of(number(place), construct), new Dependence.Unnamed(line, construct, values, demand));
  }

  void spend(int amount) {
    work += amount + 1;
    if (work > MAX_WORK) {
      throw new Untraceable("it is too large to trace");
    }
  }

  List<String> keys(List<Token> parts) {
    return parts.stream().map(lexicon::objectName).toList();
  }

  /** The stored form of the one-part name behind a placeholder. */
  String simpleName(String placeholder) {
    SqlName name = skeleton.take(placeholder);
    if (name.parts().size() != 1 || name.star().isPresent()) {
      throw new Untraceable("its syntax is not understood");
    }
    return lexicon.columnName(name.first());
  }

  Relation peek(List<String> name) {
    if (name.isEmpty() || name.size() > 3 || name.contains("")) {
      throw new Untraceable("a table's name is not understood");
    }
    return schema.relation(new ObjectName(name));
  }

  ColumnSet read(List<String> name) {
    Relation relation = peek(name);
    relations.put(relation.name(), relation);
    spend(relation.columns().size());
    return listed.columns(lexicon, relation, schema);
  }

  void record(Use.Role role, Collection<Use> uses) {
    spend(uses.size());
    conditions.addAll(UsePropagation.as(role, uses));
  }

  void refer(SourceColumn column, Token token, Reference.Form form, boolean certain) {
    // An uncertain name costs more, since it may belong to any number of unknown relations.
    spend(certain ? 0 : 20);
    references.add(
        new Reference(
            column, skeleton.in.source().text(), token.start(), token.end(), form, certain));
  }

  void miss(ColumnPath name, Collection<ObjectName> searched, Collection<String> candidates) {
    // Comparing two names costs as much as copying several uses.
    spend(5 * candidates.size());
    if (!searched.isEmpty()) {
      missing.add(
          new QueryLineage.Missing(
              name,
              List.copyOf(searched),
              NameSimilarity.closest(name.simple(), candidates.stream())));
    }
  }

  /** The column's type, where its relation declares it. */
  Optional<DataType> type(SourceColumn column) {
    return declaration(column).flatMap(Column::type);
  }

  /** A column or nested field as its relation declares it. */
  Optional<Column> declaration(SourceColumn column) {
    Relation relation = relations.get(column.relation());
    if (relation == null || column.isEveryColumn()) {
      return Optional.empty();
    }
    Optional<Column> found =
        Optional.ofNullable(
            columns
                .computeIfAbsent(
                    relation.name(),
                    name ->
                        relation.columns().stream()
                            .collect(toMap(Column::name, each -> each, (first, second) -> first)))
                .get(column.path().column()));
    for (String part : Iterables.skip(column.path().parts(), 1)) {
      found =
          found.flatMap(
              parent ->
                  parent.children().stream().filter(each -> each.name().equals(part)).findFirst());
    }
    return found;
  }
}
