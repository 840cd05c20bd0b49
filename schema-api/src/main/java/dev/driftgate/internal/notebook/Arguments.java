package dev.driftgate.internal.notebook;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The arguments of one call in Python, or the parameters of one function, each as its tokens. */
record Arguments(List<List<PythonToken>> all) {
  /** Those within the bracket that opens at this token. */
  static Arguments at(CodeStep step, int open) {
    List<List<PythonToken>> all = new ArrayList<>();
    int close = step.closing(open);
    int from = open + 1;
    for (int at = from; at <= close; at++) {
      if (at == close || step.has(at, ",")) {
        if (at > from) {
          all.add(step.tokens.subList(from, at));
        }
        from = at + 1;
      } else if (step.token(at).nesting() > 0) {
        at = Math.min(step.closing(at), close - 1);
      }
    }
    return new Arguments(all);
  }

  /** The names of a function's parameters that a call can give by position, in order. */
  static List<String> positionsOf(CodeStep function) {
    int name = Iterables.indexOf(function.tokens, token -> token.is("def")) + 1;
    return at(function, name + 1).all.stream()
        .map(parameter -> parameter.get(0).text())
        .dropWhile(first -> first.equals("self") || first.equals("cls"))
        .takeWhile(first -> !first.equals("*") && !first.equals("/"))
        .toList();
  }

  /** What the call gives for a parameter, if that is plain to see. */
  Optional<List<PythonToken>> given(String name, int position) {
    for (int i = 0; i < all.size() && !all.get(i).get(0).is("*"); i++) {
      List<PythonToken> argument = all.get(i);
      boolean isNamed = argument.size() > 2 && argument.get(1).is("=");
      if (isNamed ? argument.get(0).is(name) : i == position) {
        return Optional.of(argument.subList(isNamed ? 2 : 0, argument.size()));
      }
    }
    return Optional.empty();
  }
}
