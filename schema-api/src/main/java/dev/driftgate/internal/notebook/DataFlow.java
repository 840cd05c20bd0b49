package dev.driftgate.internal.notebook;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows values from step to step, and into the notebooks and modules that a program runs or
 * imports. It errs towards finding too much.
 */
final class DataFlow {
  /** The most links that are followed for one notebook. Past that, all steps feed each other. */
  private static final int MOST_LINKS = 2_000_000;

  /** The programs whose names one can see: all at once, or as attributes. */
  private record Neighbours(List<Program> included, List<Program> imported) {}

  /** A step's inputs, and how many links lead to them. */
  private record Inputs(List<CodeStep> steps, int links) {}

  private final Programs programs;
  private final Map<Program, Neighbours> neighbours = new HashMap<>();
  private final Map<CodeStep, Inputs> inputs = new HashMap<>();
  private int links;

  DataFlow(Programs programs) {
    this.programs = programs;
  }

  /** Starts on another notebook. */
  void resetLimit() {
    links = 0;
  }

  boolean isExhausted() {
    return links > MOST_LINKS;
  }

  private Neighbours neighbours(Program program) {
    return neighbours.computeIfAbsent(
        program,
        any -> {
          List<Program> included =
              ImmutableList.copyOf(
                  Traverser.<Program>forGraph(each -> linked(each, true)).breadthFirst(program));
          return new Neighbours(
              included.subList(1, included.size()),
              included.stream().flatMap(each -> linked(each, false).stream()).distinct().toList());
        });
  }

  private List<Program> linked(Program program, boolean whole) {
    return program.steps.stream()
        .filter(
            step -> whole == (step.is(Cell.RUN) || step.has(step.tokens.size() - 2, "import", "*")))
        .flatMap(step -> programs.linkedBy(step).stream())
        .toList();
  }

  /** The steps that may have set a name that this step uses. */
  List<CodeStep> setters(CodeStep step, String name) {
    Scopes scopes = programs.scopes(step.program);
    List<CodeStep> found = scopes.reaching(step, name);
    if (scopes.isGlobal(step, name) && !name.equals(StepNames.EXIT)) {
      Neighbours near = neighbours(step.program);
      near.included().forEach(other -> found.addAll(programs.scopes(other).exported(name)));
      for (Program module : name.startsWith(".") ? near.imported() : List.<Program>of()) {
        found.addAll(programs.scopes(module).exported(name));
        found.addAll(programs.scopes(module).exported(name.substring(1)));
      }
    }
    links += found.size() + 1;
    return found;
  }

  /** The steps that set what this one uses or imports. */
  List<CodeStep> inputs(CodeStep step) {
    Inputs known = inputs.get(step);
    if (known != null && links + known.links() <= MOST_LINKS) {
      links += known.links();
      return known.steps();
    }
    int before = links;
    List<CodeStep> found = ImmutableList.copyOf(findInputs(step));
    if (!isExhausted()) {
      inputs.put(step, new Inputs(found, links - before));
    }
    return found;
  }

  private List<CodeStep> findInputs(CodeStep step) {
    List<CodeStep> found = new ArrayList<>();
    programs
        .names(step)
        .used
        .forEach(name -> found.addAll(isExhausted() ? List.of() : setters(step, name)));
    if (step.has(0, "from")) {
      int last = step.tokens.size() - 1;
      String name = step.token(step.has(last - 1, "as") ? last - 2 : last).text();
      for (Program module : programs.linkedBy(step)) {
        found.addAll(programs.scopes(module).exported(name));
        neighbours(module)
            .included()
            .forEach(other -> found.addAll(programs.scopes(other).exported(name)));
      }
    }
    return found;
  }

  /** The step, then all that decides whether it runs and what it does. */
  Set<CodeStep> feed(CodeStep step, Collection<String> alsoUsed) {
    Set<CodeStep> feed = new LinkedHashSet<>();
    Deque<CodeStep> waiting = new ArrayDeque<>(List.of(step));
    Stream.concat(Stream.of(StepNames.SESSION, StepNames.EXIT), alsoUsed.stream())
        .forEach(name -> waiting.addAll(isExhausted() ? List.of() : setters(step, name)));
    Set<CodeStep> headers = new LinkedHashSet<>();
    while (!waiting.isEmpty() && !isExhausted()) {
      CodeStep next = waiting.remove();
      if (!feed.add(next)) {
        continue;
      }
      waiting.addAll(inputs(next));
      if (next.isDefinition()) {
        links += next.last - next.index;
        next.program.block(next).stream().filter(inner -> !inner.isInert()).forEach(waiting::add);
      }
      // The header of a function counts without the rest of its body.
      for (CodeStep header = enclosing(next);
          header != null && headers.add(header);
          header = enclosing(header)) {
        waiting.addAll(inputs(header));
      }
    }
    return Sets.union(feed, headers).immutableCopy();
  }

  private static @Nullable CodeStep enclosing(CodeStep step) {
    return step.continued != null ? step.continued : step.parent;
  }
}
