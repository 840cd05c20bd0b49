package dev.driftgate.internal.notebook;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.driftgate.internal.unread.CodeScanner;
import dev.driftgate.internal.unread.DdlEvidence;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the steps of code that may change a schema or lose rows, by themselves or by a call. */
final class Changes {
  /** Evidence within a step. {@code offset} is a position in the step's code. */
  record Found(DdlEvidence evidence, int offset) {}

  private final CodeScanner scanner;
  private final Programs programs;
  private final DataFlow flow;
  private final Map<Program, ListMultimap<CodeStep, Found>> evidence = new HashMap<>();
  private final Map<CodeStep, Boolean> senders = new HashMap<>();
  private final Map<CodeStep, Boolean> writers = new HashMap<>();

  Changes(CodeScanner scanner, Programs programs, DataFlow flow) {
    this.scanner = scanner;
    this.programs = programs;
    this.flow = flow;
  }

  /** What the step's own text shows. */
  List<Found> in(CodeStep step) {
    return evidence.computeIfAbsent(step.program, this::search).get(step);
  }

  private ListMultimap<CodeStep, Found> search(Program program) {
    StringBuilder code = new StringBuilder();
    NavigableMap<Integer, CodeStep> starts = new TreeMap<>();
    for (CodeStep step : program.steps) {
      if (!step.is(Cell.SQL)) {
        starts.put(code.length(), step);
        code.append(
                step.isImport()
                    ? step.tokens.stream()
                        .map(PythonToken::text)
                        .collect(joining(" "))
                        .replace(" . ", ".")
                    : step.written())
            .append('\n');
      }
    }
    ListMultimap<CodeStep, Found> found = ArrayListMultimap.create();
    for (DdlEvidence each :
        scanner.all(code.toString(), program.notebook.format() != Notebook.Format.PROGRAM)) {
      Map.Entry<Integer, CodeStep> step = requireNonNull(starts.floorEntry(each.offset()));
      found.put(
          step.getValue(),
          new Found(each, step.getValue().token(0).start() + each.offset() - step.getKey()));
    }
    return found;
  }

  /**
   * Whether the step calls a function that changes something, or goes on with such a call's result.
   */
  boolean callsWriter(CodeStep step) {
    return !step.isImport() && called(step).stream().anyMatch(this::isWriter);
  }

  private List<CodeStep> called(CodeStep step) {
    if (step.isImport()) {
      return flow.inputs(step);
    }
    List<CodeStep> called = new ArrayList<>();
    int first = programs.names(step).expression;
    first += step.has(first, "(") || step.has(first, "return") ? 1 : 0;
    for (String name : programs.names(step).used) {
      boolean isReceiver = step.has(first, name, ".");
      for (CodeStep setter :
          name.startsWith(StepNames.IN_SQL) || flow.isExhausted()
              ? List.<CodeStep>of()
              : flow.setters(step, name)) {
        if (setter.keyword().equals("def")
            || setter.isImport()
            || (isReceiver && programs.names(setter).bound.contains(name))) {
          if (!onlySends(setter) || !passesHarmlessSql(step, name)) {
            called.add(setter);
          }
        }
      }
    }
    return called;
  }

  /**
   * Whether this is a function, or the import of one, that does nothing but send the SQL it gets.
   */
  private boolean onlySends(CodeStep setter) {
    return senders.computeIfAbsent(
        setter,
        any -> {
          List<Found> all =
              (setter.isImport() ? flow.inputs(setter) : List.of(setter))
                  .stream()
                      .flatMap(function -> function.program.block(function).stream())
                      .flatMap(inner -> in(inner).stream())
                      .toList();
          return all.size() == 1 && all.get(0).evidence().isSend();
        });
  }

  /** Whether the step's one call of a function has an argument that is plainly harmless SQL. */
  private boolean passesHarmlessSql(CodeStep step, String function) {
    String name = CharMatcher.is('.').trimLeadingFrom(function);
    int[] calls = IntStream.range(0, step.tokens.size()).filter(at -> step.has(at, name)).toArray();
    return calls.length == 1
        && step.has(calls[0] + 1, "(")
        && step.tokens.subList(calls[0] + 2, step.closing(calls[0] + 1)).stream()
            .anyMatch(
                argument -> {
                  List<CodeStep> setters =
                      argument.isName() ? flow.setters(step, argument.text()) : List.of();
                  return isHarmless(argument)
                      || (!setters.isEmpty()
                          && setters.stream()
                              .allMatch(each -> each.has(1, "=") && isHarmless(each.token(2))));
                });
  }

  private boolean isHarmless(PythonToken token) {
    return token.isString() && scanner.isHarmlessText(token.text(), 0);
  }

  private boolean isWriter(CodeStep start) {
    Set<CodeStep> seen = new HashSet<>();
    Deque<CodeStep> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty() && !flow.isExhausted()) {
      CodeStep step = waiting.remove();
      if (!seen.add(step) || !writers.getOrDefault(step, true)) {
        continue;
      }
      boolean isFunction = step.keyword().equals("def");
      for (CodeStep inner : isFunction ? step.program.block(step) : List.of(step)) {
        if (writers.getOrDefault(inner, false)
            || in(inner).stream().anyMatch(found -> isFunction || found.evidence().isCall())) {
          writers.put(start, true);
          return true;
        }
        List<CodeStep> next = called(inner);
        // A function's result is not a writer, only what a writer's methods return.
        waiting.addAll(
            isFunction || step.isImport()
                ? next
                : next.stream().filter(each -> !each.isDefinition() && !each.isImport()).toList());
      }
    }
    if (!flow.isExhausted()) {
      seen.forEach(step -> writers.putIfAbsent(step, false));
    }
    return false;
  }
}
