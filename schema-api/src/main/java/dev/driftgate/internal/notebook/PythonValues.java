package dev.driftgate.internal.notebook;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.internal.template.text.Variables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The texts that the names of a notebook's top level hold, as far as they are plain to see. */
final class PythonValues {
  private static final ImmutableSet<String> GIVES_DEFAULT =
      ImmutableSet.of("text", "dropdown", "combobox", "set");

  /** The longest text that is followed, in characters and in pieces. */
  private static final int MOST_CHARACTERS = 4 << 20;

  private static final int MOST_PIECES = 5_000;

  /**
   * A text in which each placeholder is a variable or a widget.
   *
   * @param origins the assignments that it is made from
   * @param computed the assignments of code for whose results the project's variables stand in
   */
  record Text(List<TemplatePiece> pieces, Set<CodeStep> origins, Set<CodeStep> computed) {
    static Text of(List<TemplatePiece> pieces) {
      return new Text(pieces, Set.of(), Set.of());
    }

    Optional<String> constant() {
      return pieces.stream().allMatch(piece -> piece.type() == TemplatePiece.Type.TEXT)
          ? Optional.of(pieces.stream().map(TemplatePiece::text).collect(joining()))
          : Optional.empty();
    }
  }

  private final Programs programs;
  private final Variables given;
  private final Map<String, String> defaults;
  private final Map<String, Text> known = new HashMap<>();

  /** The last step that gave each of the other names its value. */
  private final Map<String, CodeStep> unknown = new HashMap<>();

  /** The code's own defaults for widgets and settings are put in {@code defaults}. */
  PythonValues(Programs programs, Variables given, Map<String, String> defaults) {
    this.programs = programs;
    this.given = given;
    this.defaults = defaults;
  }

  /** The names whose whole text is in the code. */
  Map<String, String> constants() {
    Map<String, String> constants = new HashMap<>();
    known.forEach((name, text) -> text.constant().ifPresent(value -> constants.put(name, value)));
    return constants;
  }

  boolean isBound(String name) {
    return known.containsKey(name) || unknown.containsKey(name);
  }

  /** Follows a step of the top level. */
  void run(CodeStep step) {
    StepNames names = programs.names(step);
    boolean isPlain =
        step.isCertain
            && names.bound.size() == 1
            && step.has(names.expression - 1, "=")
            && (step.has(1, "=") || step.has(1, ":"));
    Optional<Text> value =
        isPlain ? of(step, names.expression, step.tokens.size()) : Optional.empty();
    for (String name : names.bound) {
      known.remove(name);
      if (value.isPresent() && !programs.scopes(step.program).isRebound(name)) {
        Text text = value.get();
        known.put(
            name,
            new Text(
                text.pieces(),
                Sets.union(text.origins(), Set.of(step)).immutableCopy(),
                text.computed()));
      } else {
        unknown.put(name, step);
      }
    }
    if (step.isCertain
        && GIVES_DEFAULT.contains(step.token(4).text())
        && (step.has(2, "widgets") || step.has(2, "conf"))) {
      int name = step.has(6, "name", "=") ? 8 : 6;
      int from = step.has(name + 3, "=") ? name + 4 : name + 2;
      int to = from;
      while (to < step.tokens.size() && !step.has(to, ",") && !step.has(to, ")")) {
        to++;
      }
      Optional<String> byDefault = of(step, from, to).flatMap(Text::constant);
      PythonStrings.constant(step.token(name), step.code)
          .ifPresent(widget -> byDefault.ifPresent(text -> defaults.put(widget, text)));
    }
  }

  /** The value of the expression between two tokens: literals, a name, or a widget's value. */
  Optional<Text> of(CodeStep step, int start, int end) {
    int from = start;
    int to = end;
    while (step.has(from, "(") && step.has(to - 1, ")")) {
      from++;
      to--;
    }
    if (from >= to) {
      return Optional.empty();
    }
    // Space around SQL means nothing, and a widget's value seldom has any.
    to -= step.has(to - 4, ".", "strip", "(", ")") ? 4 : 0;
    PythonToken first = step.token(from);
    if (first.isName() && to == from + 1) {
      return first.text().matches("\\d++")
          ? Optional.of(
              Text.of(
                  List.of(
                      new TemplatePiece(
                          TemplatePiece.Type.TEXT, first.text(), step.code, first.start()))))
          : Optional.ofNullable(known.get(first.text()));
    }
    if ((step.has(from + 1, ".", "widgets", ".", "get", "(")
            || step.has(from + 1, ".", "conf", ".", "get", "("))
        && step.closing(from + 5) == to - 1) {
      return setting(step, from + 6, to - 1);
    }
    List<TemplatePiece> pieces = new ArrayList<>();
    for (PythonToken token : step.tokens.subList(from, Math.max(from, to))) {
      Optional<List<TemplatePiece>> decoded =
          token.isString() ? PythonStrings.decode(token, step.code) : Optional.empty();
      if (decoded.isEmpty()) {
        return Optional.empty();
      }
      pieces.addAll(decoded.get());
    }
    return withValues(pieces);
  }

  /** A widget or a setting, whose name may be followed by a default. */
  private Optional<Text> setting(CodeStep step, int from, int to) {
    Optional<String> name = PythonStrings.constant(step.token(from), step.code);
    if (name.isEmpty() || (to > from + 1 && !step.has(from + 1, ","))) {
      return Optional.empty();
    }
    if (to > from + 1 && given.withDefaults(defaults).findPlaceholder(name.get()).isEmpty()) {
      return to == from + 3 ? of(step, from + 2, to) : Optional.empty();
    }
    return Optional.of(
        Text.of(
            List.of(
                new TemplatePiece(
                    TemplatePiece.Type.PLACEHOLDER,
                    name.get(),
                    step.code,
                    step.token(from).start()))));
  }

  /** Puts each name's text in the place of the name. One that no code sets stays a variable. */
  Optional<Text> withValues(List<TemplatePiece> written) {
    List<TemplatePiece> pieces = new ArrayList<>();
    Set<CodeStep> origins = new HashSet<>();
    Set<CodeStep> computed = new LinkedHashSet<>();
    for (TemplatePiece piece : written) {
      boolean isName = piece.type() == TemplatePiece.Type.PLACEHOLDER;
      Text text = isName ? known.get(piece.text()) : null;
      CodeStep setter = isName ? unknown.get(piece.text()) : null;
      if (text != null) {
        pieces.addAll(text.pieces());
        origins.addAll(text.origins());
        computed.addAll(text.computed());
      } else if (setter == null) {
        pieces.add(piece);
      } else if (given.find(piece.text()).isPresent() && !setter.keyword().equals("for")) {
        pieces.add(piece);
        computed.add(setter);
      } else {
        return Optional.empty();
      }
      if (pieces.size() + origins.size() > MOST_PIECES) {
        return Optional.empty();
      }
    }
    return Optional.of(new Text(pieces, origins, computed))
        .filter(
            any ->
                pieces.stream().mapToLong(piece -> piece.text().length()).sum() <= MOST_CHARACTERS);
  }
}
