package dev.driftgate.internal.template.jinja;

import static java.util.stream.Collectors.joining;

import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.fn.MacroFunction;
import com.hubspot.jinjava.lib.tag.ForTag;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.util.ObjectTruthValue;
import dev.driftgate.internal.template.text.ExpressionTokens;
import dev.driftgate.internal.template.text.TemplatePiece;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tags that a {@link JinjavaProgram} uses beside, or in place of, Jinjava's own. */
final class ProgramTags {
  private static final Pattern SIGNATURE =
      Pattern.compile("([\\p{L}_][\\p{L}\\w]*)\\s*\\((.*)\\)", Pattern.DOTALL);

  private ProgramTags() {}

  static List<Tag> all() {
    return List.of(
        new SimpleTag("at", null, ProgramTags::at),
        new SimpleTag("show", null, ProgramTags::show),
        new SimpleTag("mute", "endmute", ProgramTags::mute),
        new SimpleTag("nest", "endnest", ProgramTags::nest),
        new SimpleTag("for", "endfor", ProgramTags::loop),
        new SimpleTag("macro", "endmacro", ProgramTags::macro),
        new SimpleTag("call", "endcall", ProgramTags::call));
  }

  private record SimpleTag(
      String getName,
      @Nullable String getEndTagName,
      BiFunction<TagNode, StrictInterpreter, String> action)
      implements Tag {
    @Override
    public String interpret(TagNode node, JinjavaInterpreter interpreter) {
      return action.apply(node, (StrictInterpreter) interpreter);
    }
  }

  private static TemplatePiece enter(TagNode node, StrictInterpreter interpreter) {
    return interpreter.state.enter(Integer.parseInt(node.getHelpers().strip()));
  }

  private static String at(TagNode node, StrictInterpreter interpreter) {
    enter(node, interpreter);
    return "";
  }

  private static String show(TagNode node, StrictInterpreter interpreter) {
    TemplatePiece piece = enter(node, interpreter);
    RenderState state = interpreter.state;
    return switch (piece.type()) {
      case TEXT, LITERAL -> state.print(piece.text());
      case PLACEHOLDER -> state.print(state.variables.text(piece.text(), piece.location()));
      case EXPRESSION, TAG -> print(piece.text(), interpreter);
    };
  }

  private static String print(String expression, StrictInterpreter interpreter) {
    Object value = interpreter.resolveELExpression(expression, 0);
    // A conditional with no else prints nothing.
    if (value == null && !ExpressionTokens.tokens(expression).contains("if")) {
      throw interpreter.state.invalid("this has no value to print", "give it one, such as ''");
    }
    return interpreter.state.printResult(value == null ? "" : JinjaValues.text(value));
  }

  /** Renders the tag's content without printing it; the text goes to a variable or is discarded. */
  private static String mute(TagNode node, StrictInterpreter interpreter) {
    return interpreter.state.capture(
        () -> {
          node.getChildren().forEach(child -> child.render(interpreter));
          return "";
        });
  }

  private static String nest(TagNode node, StrictInterpreter interpreter) {
    enter(node, interpreter);
    return interpreter.state.nested(
        () ->
            node.getChildren().stream()
                .map(child -> child.render(interpreter).getValue())
                .collect(joining()));
  }

  /** Runs a loop, with support for Jinja2's {@code for ... if} and a limit on iterations. */
  private static String loop(TagNode node, StrictInterpreter interpreter) {
    TemplatePiece piece = enter(node, interpreter);
    List<String> clauses = ExpressionTokens.split(piece.arguments(), "in");
    List<String> names =
        ExpressionTokens.tokens(clauses.get(0)).stream().filter(ExpressionTokens::isName).toList();
    if (names.isEmpty() || clauses.size() < 2) {
      throw piece.invalid("this loop is incomplete", "write {% for item in items %}");
    }
    List<String> source =
        ExpressionTokens.split(String.join(" in ", clauses.subList(1, clauses.size())), "if");
    List<@Nullable Object> items =
        JinjaValues.items(interpreter.resolveELExpression(source.get(0), 0));
    interpreter.state.spend(items.size());
    if (names.size() > 1) {
      items.replaceAll(JinjaValues::items);
      if (items.stream().anyMatch(item -> JinjaValues.items(item).size() != names.size())) {
        throw piece.invalid(
            "an item does not have " + names.size() + " parts", "loop over a mapping's .items()");
      }
    }
    if (source.size() > 1) {
      String condition = String.join(" if ", source.subList(1, source.size()));
      items.removeIf(item -> !holds(condition, names, item, interpreter));
    }
    String text = new ForTag().renderForCollection(node, interpreter, names, items);
    interpreter.getContext().put(JinjavaProgram.EMPTY_LOOP, items.isEmpty());
    return text;
  }

  private static boolean holds(
      String condition, List<String> names, @Nullable Object item, StrictInterpreter interpreter) {
    interpreter.enterScope();
    for (int i = 0; i < names.size(); i++) {
      interpreter
          .getContext()
          .put(names.get(i), names.size() == 1 ? item : JinjaValues.items(item).get(i));
    }
    boolean holds = ObjectTruthValue.evaluate(interpreter.resolveELExpression(condition, 0));
    interpreter.leaveScope();
    return holds;
  }

  /**
   * Defines a macro. Jinjava's own tag would split a default such as {@code 'NUMBER(38, 0)'} at the
   * comma.
   */
  private static String macro(TagNode node, StrictInterpreter interpreter) {
    TemplatePiece piece = enter(node, interpreter);
    Matcher signature = SIGNATURE.matcher(piece.arguments());
    if (!signature.matches()) {
      throw piece.invalid("this macro has no signature", "write {% macro name(parameters) %}");
    }
    LinkedHashMap<String, Object> parameters = new LinkedHashMap<>();
    for (String parameter : ExpressionTokens.split(signature.group(2), ",")) {
      List<String> parts = ExpressionTokens.split(parameter, "=");
      if (!parameter.isEmpty()) {
        parameters.put(
            parts.get(0),
            parts.size() == 1
                ? StrictInterpreter.NOT_GIVEN
                : interpreter.resolveELExpression(parts.get(1), 0));
      }
    }
    Context context = interpreter.getContext();
    context.addGlobalMacro(
        new MacroFunction(
            node.getChildren(), signature.group(1), parameters, false, context, 0, 0));
    return "";
  }

  private static String call(TagNode node, StrictInterpreter interpreter) {
    TemplatePiece piece = enter(node, interpreter);
    interpreter.enterNonStackingScope();
    Context context = interpreter.getContext();
    context.addGlobalMacro(
        new MacroFunction(
            node.getChildren(), "caller", new LinkedHashMap<>(), true, context, 0, 0));
    String text = print(piece.arguments(), interpreter);
    interpreter.leaveScope();
    return text;
  }
}
