package dev.driftgate.lineage;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.driftgate.lineage.internal.trace.ObjectTracer;
import dev.driftgate.lineage.internal.trace.TracedRelations;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The columns that one query, statement or object uses, and how it uses them.
 *
 * @param relations every relation that it reads or writes, even if it uses none of the columns
 * @param outputs its result's columns, in order
 * @param passedOn the relations whose unknown columns a {@code *} passes on under their own names
 * @param outputsKnown whether {@code outputs} lists all the result's columns, with their real names
 * @param writes the columns that it inserts or updates
 * @param conditions every other use. Filters, joins and groupings affect all outputs.
 * @param missing the columns that it names and that do not exist; found only where all candidate
 *     relations are fully known
 * @param fallBack why it could not be parsed. It then may use any column that it names.
 */
public record QueryLineage(
    List<ObjectName> relations,
    List<Output> outputs,
    List<ObjectName> passedOn,
    boolean outputsKnown,
    List<Write> writes,
    List<Use> conditions,
    List<Reference> references,
    List<Missing> missing,
    Optional<String> fallBack) {
  public QueryLineage {
    relations = ImmutableSet.copyOf(relations).asList();
    outputs = ImmutableList.copyOf(outputs);
    passedOn = ImmutableSet.copyOf(passedOn).asList();
    writes = ImmutableList.copyOf(writes);
    conditions = ImmutableSet.copyOf(conditions).asList();
    references = ImmutableSet.copyOf(references).asList();
    missing = ImmutableSet.copyOf(missing).asList();
  }

  /**
   * A column of the result. If the platform generates its name, it is named by position: {@code
   * $2}.
   */
  public record Output(String name, List<Use> sources) {
    public Output {
      sources = ImmutableList.copyOf(sources);
    }
  }

  /** A column that a statement writes, and the sources of its value. */
  public record Write(SourceColumn target, List<Use> sources) {
    public Write {
      sources = ImmutableList.copyOf(sources);
    }
  }

  /**
   * A column that does not exist.
   *
   * @param searched the relations in which the column was looked for
   * @param nearest the most similar column name in those relations
   */
  public record Missing(ColumnPath name, List<ObjectName> searched, Optional<String> nearest) {
    public Missing {
      searched = ImmutableSet.copyOf(searched).asList();
    }
  }

  /**
   * Traces a query, an expression or DML statements.
   *
   * @param relations looks up a relation by its name as the text gives it, in its stored case
   */
  public static QueryLineage of(
      QueryLanguage language, String sql, Function<ObjectName, Relation> relations) {
    return of(language, new Body(sql, Body.Sort.RESULT), relations);
  }

  /** As {@link #of(QueryLanguage, String, Function)}, for a text that may have parameters. */
  public static QueryLineage of(
      QueryLanguage language, Body body, Function<ObjectName, Relation> relations) {
    ObjectTracer tracer = new ObjectTracer(language, relations, new TracedRelations());
    tracer.add(body);
    return tracer.finish(List.of());
  }

  /**
   * Traces all of an object's {@linkplain QueryRules#bodies bodies}. Its outputs are the columns
   * that it declares, if it does.
   *
   * @param relations looks up a relation by its name as far as it can be qualified
   */
  public static QueryLineage of(
      QueryLanguage language, SchemaObject object, Function<ObjectName, Relation> relations) {
    return of(language, object, relations, new TracedRelations());
  }

  static QueryLineage of(
      QueryLanguage language,
      SchemaObject object,
      Function<ObjectName, Relation> relations,
      TracedRelations listed) {
    ObjectTracer tracer =
        new ObjectTracer(
            language, name -> relations.apply(language.queries().resolve(object, name)), listed);
    List<Body> bodies = language.queries().bodies(object);
    boolean relation = object.kind().namespace().equals(Namespace.RELATION);
    bodies.stream()
        .filter(
            body ->
                relation
                    || !ObjectTracer.candidates(language.grammar(), body).isEmpty()
                    || body.sort() != Body.Sort.RESULT)
        .forEach(tracer::add);
    return tracer.finish(
        bodies.isEmpty() ? List.of() : Lists.transform(object.columns(), Column::name));
  }

  /**
   * Returns every relation name that tracing an object may look up. This parses nothing, so it is
   * the cheap way to find the objects that a change may affect.
   */
  public static Set<ObjectName> candidates(QueryLanguage language, SchemaObject object) {
    return language.queries().bodies(object).stream()
        .flatMap(body -> ObjectTracer.candidates(language.grammar(), body).stream())
        .map(name -> language.queries().resolve(object, name))
        .collect(toImmutableSet());
  }

  /** Every use, whatever its role. */
  public List<Use> uses() {
    Set<Use> uses = new LinkedHashSet<>();
    outputs.forEach(output -> uses.addAll(output.sources()));
    passedOn.forEach(
        name ->
            uses.add(new Use(new SourceColumn(name, ColumnPath.ROOT), Use.Role.COPY, true, true)));
    writes.forEach(write -> uses.addAll(write.sources()));
    uses.addAll(conditions);
    return List.copyOf(uses);
  }
}
