package dev.driftgate.internal.notebook;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which steps of one program set each name, by Python's rules of scope. */
final class Scopes {
  /** A name within a function or class, or at the top level if the scope is null. */
  private record Key(@Nullable CodeStep scope, String name) {}

  private final List<StepNames> names = new ArrayList<>();
  private final Set<Key> locals = new HashSet<>();

  /** The steps that set a name of their own scope, in order. */
  private final ListMultimap<Key, CodeStep> inOrder = ArrayListMultimap.create();

  /** The steps that set a name of an outer scope, and so at any time. */
  private final ListMultimap<Key, CodeStep> atAnyTime = ArrayListMultimap.create();

  /** The names that any step sets. Most that are looked up are not among them. */
  private final Set<String> everSet = new HashSet<>();

  Scopes(Program program) {
    Set<Key> shared = new HashSet<>();
    for (CodeStep step : program.steps) {
      StepNames own = new StepNames(step);
      names.add(own);
      if (step.has(0, "global") || step.has(0, "nonlocal")) {
        step.tokens.forEach(token -> shared.add(new Key(step.scope, token.text())));
      }
      own.parameters.forEach(name -> locals.add(new Key(step, name)));
      own.bound.forEach(name -> locals.add(new Key(step.scope, name)));
    }
    locals.removeAll(shared);
    for (CodeStep step : program.steps) {
      for (String name : Sets.union(of(step).bound, of(step).altered)) {
        everSet.add(name);
        Key key = key(step, name);
        (Objects.equals(key.scope(), step.scope) && !name.startsWith(".") ? inOrder : atAnyTime)
            .put(key, step);
      }
    }
  }

  StepNames of(CodeStep step) {
    return names.get(step.index);
  }

  private Key key(CodeStep step, String name) {
    CodeStep scope = step.scope;
    while (scope != null
        && !name.equals(StepNames.EXIT)
        && !locals.contains(new Key(scope, name))) {
      scope = scope.scope;
    }
    return new Key(scope, name);
  }

  /** Whether the name, where this step uses it, belongs to the top level. */
  boolean isGlobal(CodeStep step, String name) {
    return key(step, name).scope() == null;
  }

  /** Whether a function may bind this name of the top level. */
  boolean isRebound(String name) {
    return atAnyTime.get(new Key(null, name)).stream()
        .anyMatch(step -> of(step).bound.contains(name));
  }

  /** Every step that sets a name of the top level. */
  List<CodeStep> exported(String name) {
    if (!everSet.contains(name)) {
      return List.of();
    }
    Key key = new Key(null, name);
    return ImmutableList.copyOf(Iterables.concat(inOrder.get(key), atAnyTime.get(key)));
  }

  /** The steps that may have given a name the value that it has at this step. */
  List<CodeStep> reaching(CodeStep step, String name) {
    if (!everSet.contains(name)) {
      return new ArrayList<>();
    }
    Key key = key(step, name);
    List<CodeStep> found = new ArrayList<>(atAnyTime.get(key));
    List<CodeStep> setters = inOrder.get(key);
    if (!Objects.equals(key.scope(), step.scope)) {
      found.addAll(setters);
      return found;
    }
    // In a loop, a later step sets the name for the next round.
    int limit = step.isCertain ? step.index - 1 : step.outermost.last;
    int at = Collections.binarySearch(Lists.transform(setters, setter -> setter.index), limit);
    for (int i = at < 0 ? -at - 2 : at; i >= 0; i--) {
      CodeStep setter = setters.get(i);
      found.add(setter);
      if (setter.index < step.index
          && setter.isCertain
          && !setter.isTried
          && setter.last == setter.index
          && of(setter).bound.contains(name)) {
        break;
      }
    }
    return found;
  }
}
