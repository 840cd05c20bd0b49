package dev.driftgate.internal.tools.liquibase;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What decides where a changeset runs, from itself and from the changelogs and includes above it.
 * Each level's conditions must hold, while labels add up.
 */
record Filters(Set<String> conditions, Set<String> labels) {

  static final Filters NONE = new Filters(Set.of(), Set.of());

  /** These filters, and those of a changelog or an include. {@code expand} fills parameters. */
  Filters and(ChangeNode node, UnaryOperator<String> expand) {
    Set<String> contexts = contexts(node, expand);
    Filters more =
        labelled(node, expand)
            .and(node.get("dbms").map(expand).map("dbms "::concat).stream())
            .and(preconditions(node));
    return contexts.isEmpty() ? more : more.and(Stream.of("context " + contexts));
  }

  private Filters and(Stream<String> more) {
    return new Filters(Stream.concat(conditions.stream(), more).collect(toImmutableSet()), labels);
  }

  private Filters labelled(ChangeNode node, UnaryOperator<String> expand) {
    return new Filters(
        conditions, ImmutableSortedSet.copyOf(Sets.union(labels, listed(node, expand, "labels"))));
  }

  /**
   * The alternatives under which a changeset below these filters runs.
   *
   * @param asked the contexts and labels that the settings choose
   */
  Set<Set<String>> of(
      ChangeNode changeSet, boolean repeats, String asked, UnaryOperator<String> expand) {
    // Once a changeset has run or is marked as run, its preconditions are not checked again.
    Filters own =
        labelled(changeSet, expand)
            .and(preconditions(changeSet).filter(text -> repeats || text.contains("CONTINUE")))
            .and(Stream.of("order " + changeSet.get("runOrder").filter(any -> repeats).orElse("")));
    Set<String> contexts = contexts(changeSet, expand);
    return contexts.isEmpty()
        ? Set.of(own.all(asked))
        : contexts.stream()
            .map(context -> own.and(Stream.of("context [" + context + "]")).all(asked))
            .collect(toImmutableSet());
  }

  Set<String> all(String asked) {
    ImmutableSet.Builder<String> all = ImmutableSet.<String>builder().addAll(conditions);
    if (!labels.isEmpty()) {
      all.add("labels " + labels);
    }
    if (!labels.isEmpty() || conditions.stream().anyMatch(each -> each.startsWith("context"))) {
      all.add("chosen by " + asked);
    }
    return all.build();
  }

  private static Stream<String> preconditions(ChangeNode node) {
    return node.all("preConditions").stream().map(ChangeNode::content);
  }

  private static Set<String> contexts(ChangeNode node, UnaryOperator<String> expand) {
    return listed(node, expand, "context", "contexts", "contextFilter");
  }

  /** The items of a list with commas. An expression in parentheses is one item. */
  private static Set<String> listed(ChangeNode node, UnaryOperator<String> expand, String... keys) {
    return ImmutableSortedSet.copyOf(
        Stream.of(keys)
            .flatMap(key -> node.all(key).stream())
            .flatMap(ChangeNode::tree)
            .map(part -> Ascii.toLowerCase(expand.apply(part.body().text())))
            .flatMap(
                text ->
                    text.contains("(")
                        ? Stream.of(text.strip())
                        : Splitter.on(',').trimResults().omitEmptyStrings().splitToStream(text))
            .iterator());
  }
}
