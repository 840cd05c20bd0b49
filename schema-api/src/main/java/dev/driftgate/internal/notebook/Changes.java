package dev.driftgate.internal.notebook;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds the steps of code that may change a schema or lose rows, by themselves or by a call. */
final class Changes {
  /** Evidence within a step. {@code offset} is a position in the step's code. */
  record Found(DdlEvidence evidence, int offset) {}

  /** How many functions a text is followed through. */
  private static final int DEEPEST = 20;

  /** What can make an expression's value something other than its first string and a tail. */
  private static final ImmutableSet<String> CHOICES =
      ImmutableSet.of("if", "and", "or", "for", "replace", "join", "split", "*");

  private final CodeScanner scanner;
  private final Programs programs;
  private final DataFlow flow;
  private final Map<Program, ListMultimap<CodeStep, Found>> evidence = new ConcurrentHashMap<>();
  private final Map<CodeStep, Boolean> senders = new HashMap<>();
  private final Map<CodeStep, Boolean> writers = new HashMap<>();
  private final Map<CodeStep, Set<String>> sentParameters = new HashMap<>();
  private final Map<CodeStep, Boolean> queryHelpers = new HashMap<>();
  private final Map<Program, SetMultimap<String, CodeStep>> users = new HashMap<>();
  private int depth;

  Changes(CodeScanner scanner, Programs programs, DataFlow flow) {
    this.scanner = scanner;
    this.programs = programs;
    this.flow = flow;
  }

  /** What the step's own text shows. Any thread may ask. */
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
    return called(step, parameter -> false);
  }

  /**
   * What a step calls, apart from the functions that only send the harmless SQL that it gives them.
   *
   * @param isHarmless which parameters of the step's own function count as harmless SQL
   */
  private List<CodeStep> called(CodeStep step, Predicate<String> isHarmless) {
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
          if (!givesHarmlessSql(step, name, setter, isHarmless)) {
            called.add(setter);
          }
        }
      }
    }
    return called;
  }

  /**
   * Whether the step is in a function that only sends SQL, and that its file gives only queries.
   */
  boolean isInQueryHelper(CodeStep step) {
    CodeStep function = step.scope;
    return function != null
        && remembered(
            queryHelpers,
            function,
            false,
            () -> {
              if (sentParameters(function).isEmpty()) {
                return false;
              }
              Set<CodeStep> callers =
                  users
                      .computeIfAbsent(function.program, this::usersByName)
                      .get(function.definedName());
              return !callers.isEmpty()
                  && callers.stream()
                      .allMatch(caller -> !callsWriter(caller) || isInQueryHelper(caller))
                  && callers.stream().anyMatch(caller -> flow.inputs(caller).contains(function));
            });
  }

  private SetMultimap<String, CodeStep> usersByName(Program program) {
    SetMultimap<String, CodeStep> found = LinkedHashMultimap.create();
    for (CodeStep step : program.steps) {
      programs.names(step).used.forEach(name -> found.put(bare(name), step));
    }
    return found;
  }

  private static String bare(String name) {
    return CharMatcher.is('.').trimLeadingFrom(name);
  }

  /** Works out a fact about a function once. In a cycle, or too deep, it is {@code unknown}. */
  private <T> T remembered(Map<CodeStep, T> facts, CodeStep function, T unknown, Supplier<T> fact) {
    if (depth < DEEPEST && facts.putIfAbsent(function, unknown) == null) {
      depth++;
      facts.put(function, fact.get());
      depth--;
    }
    return facts.getOrDefault(function, unknown);
  }

  /**
   * The parameters that a function sends as SQL, itself or through others. Empty if it may change
   * something in any other way.
   */
  private Set<String> sentParameters(CodeStep function) {
    return remembered(
        sentParameters,
        function,
        Set.of(),
        () -> {
          if (!function.keyword().equals("def")) {
            return Set.of();
          }
          Set<String> sent = new HashSet<>();
          for (CodeStep inner : function.program.block(function)) {
            Predicate<String> note =
                parameter -> {
                  sent.add(parameter);
                  return function.equals(inner.scope);
                };
            if (!in(inner).stream().allMatch(found -> sendsHarmlessSql(inner, found, note))
                || called(inner, note).stream().anyMatch(this::isWriter)) {
              return Set.of();
            }
          }
          return sent;
        });
  }

  private boolean sendsHarmlessSql(CodeStep step, Found found, Predicate<String> isHarmless) {
    int open =
        Iterables.indexOf(step.tokens, token -> token.start() > found.offset() && token.is("("));
    return found.evidence().isSend()
        && open >= 0
        && Arguments.at(step, open)
            .given("", 0)
            .filter(sql -> isHarmless(step, sql, isHarmless))
            .isPresent();
  }

  /** Whether the step gives only harmless SQL to a function that does nothing but send it. */
  private boolean givesHarmlessSql(
      CodeStep step, String name, CodeStep setter, Predicate<String> isHarmless) {
    List<CodeStep> functions = setter.isImport() ? flow.inputs(setter) : List.of(setter);
    if (functions.size() != 1 || sentParameters(functions.get(0)).isEmpty()) {
      return onlySends(setter) && passesHarmlessSql(step, name);
    }
    List<String> positions = Arguments.positionsOf(functions.get(0));
    int[] calls = mentions(step, name);
    return calls.length > 0
        && IntStream.of(calls)
            .allMatch(
                at ->
                    step.has(at + 1, "(")
                        && sentParameters(functions.get(0)).stream()
                            .allMatch(
                                parameter ->
                                    Arguments.at(step, at + 1)
                                        .given(parameter, positions.indexOf(parameter))
                                        .filter(sql -> isHarmless(step, sql, isHarmless))
                                        .isPresent()));
  }

  private static int[] mentions(CodeStep step, String name) {
    String word = bare(name);
    return IntStream.range(0, step.tokens.size()).filter(at -> step.has(at, word)).toArray();
  }

  /** Whether an expression is harmless SQL, a name that holds some, or a lambda that makes some. */
  private boolean isHarmless(CodeStep step, List<PythonToken> sql, Predicate<String> isHarmless) {
    PythonToken first = sql.get(0);
    if (first.is("lambda")) {
      return isHarmlessText(
          sql.subList(Iterables.indexOf(sql, token -> token.is(":")) + 1, sql.size()));
    }
    if (!first.isName()) {
      return isHarmlessText(sql);
    }
    String name = first.text();
    List<CodeStep> setters =
        ImmutableList.copyOf(
            Traverser.<CodeStep>forGraph(
                    setter -> setter.has(1, "+=") ? binders(setter, name) : List.of())
                .breadthFirst(binders(step, name)));
    for (CodeStep scope = step.scope; scope != null; scope = scope.scope) {
      if (programs.names(scope).parameters.contains(name)) {
        boolean isWhole =
            sql.size() == 1
                || (sql.get(1).is("(")
                    && step.closing(step.tokens.indexOf(sql.get(1)))
                        == step.tokens.indexOf(Iterables.getLast(sql)));
        return isWhole
            && setters.isEmpty()
            && scope.equals(step.scope)
            && !bindsItself(step)
            && isHarmless.test(name);
      }
    }
    return sql.size() == 1
        && !bindsItself(step)
        && setters.stream().anyMatch(setter -> setter.has(1, "="))
        && setters.stream()
            .allMatch(
                setter ->
                    setter.has(1, "=")
                        ? isHarmlessText(setter.tokens.subList(2, setter.tokens.size()))
                        : setter.has(1, "+=") && isOneStatement(setter.tokens));
  }

  private List<CodeStep> binders(CodeStep step, String name) {
    return flow.setters(step, name).stream()
        .filter(setter -> programs.names(setter).bound.contains(name))
        .toList();
  }

  /** Whether a lambda or a comprehension in the step may give a name another meaning. */
  private static boolean bindsItself(CodeStep step) {
    return step.tokens.stream().skip(1).anyMatch(token -> token.is("lambda") || token.is("for"));
  }

  private boolean isHarmlessText(List<PythonToken> sql) {
    return sql.stream()
            .dropWhile(token -> token.is("("))
            .findFirst()
            .filter(this::isHarmless)
            .isPresent()
        && sql.stream().noneMatch(token -> CHOICES.contains(token.text()))
        && (sql.size() == 1 || isOneStatement(sql));
  }

  private static boolean isOneStatement(List<PythonToken> sql) {
    return sql.stream().noneMatch(token -> token.text().contains(";"));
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
    int[] calls = mentions(step, function);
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
