package dev.driftgate.lineage.internal.graph;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.driftgate.lineage.Relation;
import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.shared.NameSimilarity;
import dev.driftgate.model.shared.QualifiedNameIndex;
import dev.driftgate.model.shared.RedactedCause;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Resolves a name that a user typed to objects or columns. */
public final class TypedNameResolver {
  private static final int MOST_SHOWN = 5;

  private record Spelling(List<String> parts, Function<ObjectName, List<ObjectKey>> search) {}

  private final ConsumerGraph graph;
  private final Lexicon lexicon;
  private final Set<ObjectKey> keys = new TreeSet<>();
  private final QualifiedNameIndex<ObjectKey> names = new QualifiedNameIndex<>();
  private final QualifiedNameIndex<ObjectKey> caseless = new QualifiedNameIndex<>();
  private Optional<SchemaException> noColumn = Optional.empty();

  public TypedNameResolver(ConsumerGraph graph) {
    this.graph = graph;
    lexicon = graph.language.grammar().lexicon();
    for (ConsumerNode node : graph.nodes()) {
      node.key.ifPresent(keys::add);
      node.references()
          .filter(key -> key.namespace().equals(Namespace.RELATION))
          .forEach(key -> keys.addAll(graph.resolve(key)));
    }
    graph.gaps().forEach(gap -> gap.key().ifPresent(keys::add));
    List.copyOf(keys).forEach(key -> keys.addAll(key.containers()));
    keys.forEach(key -> names.put(key.name(), key));
    keys.forEach(key -> caseless.put(lowered(key.name()), key));
  }

  private static ObjectName lowered(ObjectName name) {
    return new ObjectName(Lists.transform(name.parts(), part -> part.toLowerCase(Locale.ROOT)));
  }

  /** A name is tried as SQL reads it, then as typed, and then in any letter case. */
  public List<ObjectOrColumn> find(String name) {
    List<Token> tokens = tokens(name);
    List<String> folded = Lists.transform(tokens, lexicon::objectName);
    List<Spelling> spellings =
        List.of(
            new Spelling(folded, names::closest),
            new Spelling(Lists.transform(tokens, Token::value), names::closest),
            new Spelling(folded, each -> caseless.closest(lowered(each))));
    for (boolean overQualified : List.of(false, true)) {
      for (Spelling spelled : spellings) {
        for (int length = Math.min(3, tokens.size()); length > 0; length--) {
          List<ObjectOrColumn> found = split(spelled, length, overQualified);
          if (!found.isEmpty()) {
            return found;
          }
        }
      }
    }
    throw noColumn.orElseGet(
        () ->
            missing(
                "nothing is named " + name, folded, keys.stream().map(key -> key.name().simple())));
  }

  private List<Token> tokens(String name) {
    try {
      Cursor cursor = Cursor.over(lexicon, name, Location.NONE);
      List<Token> tokens = new ArrayList<>();
      do {
        tokens.add(cursor.nameToken("a name"));
      } while (cursor.accept("."));
      cursor.expectEnd();
      return tokens;
    } catch (SchemaException e) {
      throw RedactedCause.attach(
          e,
          new SchemaException(
              Problem.Code.SYNTAX,
              Location.NONE,
              "'" + name + "' is not a name",
              "write one such as sales.orders or sales.orders.status, quoted as in SQL"));
    }
  }

  /** Takes the first parts for an object, and the rest for a column. */
  private List<ObjectOrColumn> split(Spelling spelled, int length, boolean overQualified) {
    List<String> parts = spelled.parts();
    ObjectName name = new ObjectName(parts.subList(0, length));
    ColumnPath path = new ColumnPath(parts.subList(length, parts.size()));
    List<ObjectOrColumn> found =
        spelled.search().apply(name).stream()
            .filter(key -> overQualified || key.name().parts().size() >= length)
            .flatMap(key -> place(key, path).stream())
            .toList();
    List<ObjectName> distinct =
        found.stream()
            .map(place -> place.key().name())
            .distinct()
            .sorted(Comparator.comparing(each -> -each.parts().size()))
            .toList();
    if (distinct.size() > 1 && !distinct.stream().allMatch(each -> endsIn(distinct.get(0), each))) {
      throw new SchemaException(
          Problem.Code.DUPLICATE_OBJECT,
          Location.NONE,
          name
              + " could be "
              + Joiner.on(" or ").join(Iterables.limit(distinct, MOST_SHOWN))
              + (distinct.size() > MOST_SHOWN ? " or others" : ""),
          "qualify the name");
    }
    return found.stream()
        .flatMap(this::withContents)
        .flatMap(
            place ->
                graph.resolve(place.key()).stream()
                    .map(key -> new ObjectOrColumn(key, place.path())))
        .distinct()
        .toList();
  }

  private static boolean endsIn(ObjectName name, ObjectName tail) {
    int size = name.parts().size();
    return name.parts().subList(size - tail.parts().size(), size).equals(tail.parts());
  }

  private Stream<ObjectOrColumn> withContents(ObjectOrColumn place) {
    return place.key().namespace().isContainer()
        ? keys.stream()
            .filter(key -> key.containers().contains(place.key()))
            .map(ObjectOrColumn::whole)
        : Stream.of(place);
  }

  private Optional<ObjectOrColumn> place(ObjectKey key, ColumnPath path) {
    if (path.parts().isEmpty()) {
      return Optional.of(ObjectOrColumn.whole(key));
    }
    if (!key.namespace().equals(Namespace.RELATION)) {
      return Optional.empty();
    }
    graph.node(key).ifPresent(graph::trace);
    Relation relation = graph.relation(key.name());
    List<Column> columns = relation.columns();
    boolean complete = relation.complete();
    ColumnPath spelled = ColumnPath.ROOT;
    for (String part : path.parts()) {
      Optional<Column> column =
          columns.stream()
              .filter(each -> each.name().equalsIgnoreCase(part))
              .max(Comparator.comparing(each -> each.name().equals(part)));
      if (column.isEmpty() && complete) {
        SchemaException error =
            missing(
                new ObjectOrColumn(key, spelled) + " has no column " + part,
                List.of(part),
                columns.stream().map(Column::name));
        noColumn = noColumn.or(() -> Optional.of(error));
        return Optional.empty();
      }
      spelled = spelled.child(column.map(Column::name).orElse(part));
      columns = column.map(Column::children).orElse(List.of());
      complete = column.flatMap(Column::type).filter(DataType.Struct.class::isInstance).isPresent();
    }
    return Optional.of(new ObjectOrColumn(key, spelled));
  }

  private static SchemaException missing(String cause, List<String> typed, Stream<String> known) {
    return new SchemaException(
        Problem.Code.MISSING_OBJECT,
        Location.NONE,
        cause,
        NameSimilarity.nearest(typed, known)
            .map(nearest -> "did you mean " + nearest + "?")
            .orElse("check the name, and the source"));
  }
}
