package dev.driftgate.lineage.internal.trace;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.driftgate.lineage.Body;
import dev.driftgate.lineage.QueryLanguage;
import dev.driftgate.lineage.QueryLineage;
import dev.driftgate.lineage.Reference;
import dev.driftgate.lineage.Relation;
import dev.driftgate.lineage.SourceColumn;
import dev.driftgate.lineage.Use;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Unreadable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Traces the texts of one object, statement by statement, and gathers the results. */
public final class ObjectTracer {

  private final QueryLanguage language;
  private final Function<ObjectName, Relation> lookup;
  private final TracedRelations listed;
  private final List<ObjectName> relations = new ArrayList<>();
  private final List<QueryLineage.Write> writes = new ArrayList<>();
  private final List<Use> conditions = new ArrayList<>();
  private final List<Reference> references = new ArrayList<>();
  private final List<QueryLineage.Missing> missing = new ArrayList<>();
  private Optional<String> fallBack = Optional.empty();
  private @Nullable ColumnSet result;

  public ObjectTracer(
      QueryLanguage language, Function<ObjectName, Relation> lookup, TracedRelations listed) {
    this.listed = listed;
    this.language = language;
    this.lookup = lookup;
  }

  /** The names in a body that may be relations. This only tokenizes the body. */
  public static Set<ObjectName> candidates(Grammar grammar, Body body) {
    NamedColumns names =
        BodyStatements.tokens(grammar, body)
            .map(tokens -> NamedColumns.inSql(grammar, tokens))
            .orElseGet(() -> NamedColumns.inCode(grammar, body.text()));
    return ImmutableSet.copyOf(Iterables.concat(names.relations(), names.possibleRelations()));
  }

  public void add(Body body) {
    Cursor tokens = BodyStatements.tokens(language.grammar(), body).orElse(null);
    if (tokens == null) {
      add(
          NamedColumns.inCode(language.grammar(), body.text())
              .fallBack(lookup, "it is not SQL that can be parsed"));
      return;
    }
    List<Cursor> statements = BodyStatements.split(tokens);
    // A script has variables, and may create the tables that it reads.
    boolean alone = statements.size() == 1 && body.sort() != Body.Sort.SCRIPT;
    statements.forEach(statement -> add(statement, body, alone));
  }

  private void add(Cursor statement, Body body, boolean alone) {
    if (BodyStatements.isCommand(statement)) {
      add(
          NamedColumns.inSql(language.grammar(), statement)
              .fallBack(
                  lookup,
                  "it runs " + statement.peek().keyword() + ", which is neither a query nor DML"));
      return;
    }
    TraceResult traceResult =
        new TraceResult(
            new Skeleton(language, statement),
            body.parameters(),
            lookup::apply,
            new ParsedSkeletons(),
            listed);
    ColumnSet rows;
    try {
      rows = new StatementTracer(traceResult).trace();
    } catch (Untraceable | SchemaException | Unreadable e) {
      add(
          NamedColumns.inSql(language.grammar(), statement)
              .fallBack(
                  lookup,
                  e instanceof Untraceable
                      ? requireNonNull(e.getMessage())
                      : "its syntax is not understood"));
      return;
    }
    relations.addAll(traceResult.relations.keySet());
    writes.addAll(traceResult.writes);
    conditions.addAll(traceResult.conditions);
    references.addAll(traceResult.references);
    if (alone) {
      missing.addAll(traceResult.missing);
    }
    if (alone && body.sort() == Body.Sort.RESULT) {
      result = rows;
    } else {
      conditions.addAll(UsePropagation.as(Use.Role.FILTER, rows.everything()));
    }
  }

  private void add(QueryLineage named) {
    relations.addAll(named.relations());
    conditions.addAll(named.conditions());
    references.addAll(named.references());
    fallBack = fallBack.or(named::fallBack);
  }

  /**
   * Returns the lineage of all added bodies.
   *
   * @param declared the names that the object gives the result's columns, or none
   */
  public QueryLineage finish(List<String> declared) {
    ColumnSet rows = result;
    List<QueryLineage.Output> outputs = new ArrayList<>();
    List<ObjectName> passedOn = new ArrayList<>();
    if (rows == null) {
      List<Use> any = ImmutableSet.copyOf(conditions).asList();
      declared.forEach(name -> outputs.add(new QueryLineage.Output(name, any)));
    } else if (declared.isEmpty()) {
      rows.fields.forEach(
          field -> outputs.add(new QueryLineage.Output(field.name(), field.taken())));
      for (ColumnSet.UnknownColumns rest : rows.unknownColumns) {
        rest.relation().ifPresent(passedOn::add);
        conditions.addAll(UsePropagation.as(Use.Role.UNKNOWN, rest.sources()));
      }
    } else {
      // If the column list no longer fits, the query has a * whose source has changed.
      boolean fits = rows.unknownColumns.isEmpty() && rows.fields.size() == declared.size();
      List<List<Use>> placed = rows.byPosition(declared.size());
      for (int i = 0; i < declared.size(); i++) {
        String name = declared.get(i);
        boolean byName =
            !fits && !rows.find(language.grammar().lexicon().columnKey(name)).isEmpty();
        outputs.add(new QueryLineage.Output(name, byName ? rows.byName(name) : placed.get(i)));
      }
    }
    dropNeedlessMentions(outputs);
    return new QueryLineage(
        relations,
        outputs,
        passedOn,
        !declared.isEmpty() || (rows != null && rows.isFullyKnown()),
        writes,
        conditions,
        references,
        missing,
        fallBack);
  }

  /**
   * Drops a MENTION of a column that is also named in another role, with at least the same
   * certainty.
   */
  private void dropNeedlessMentions(List<QueryLineage.Output> outputs) {
    Map<SourceColumn, Boolean> named = new HashMap<>();
    Streams.concat(
            outputs.stream().flatMap(output -> output.sources().stream()),
            writes.stream().flatMap(write -> write.sources().stream()),
            conditions.stream())
        .filter(use -> use.role() != Use.Role.MENTION && !use.starred())
        .forEach(use -> named.merge(use.column(), use.certain(), Boolean::logicalOr));
    conditions.removeIf(
        use ->
            use.role() == Use.Role.MENTION
                && named.containsKey(use.column())
                && (named.get(use.column()) || !use.certain()));
  }
}
