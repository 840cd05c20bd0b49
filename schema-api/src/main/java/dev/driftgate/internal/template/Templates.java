package dev.driftgate.internal.template;

import dev.driftgate.internal.template.jinja.Jinja;
import dev.driftgate.internal.template.text.ExpressionTokens;
import dev.driftgate.internal.template.text.RenderBudget;
import dev.driftgate.internal.template.text.RenderedText;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the files of one project into SQL. Use one instance for one read, on one thread; only
 * {@link #blank} may be called on others.
 */
public final class Templates {
  private static final Pattern QUOTED_WORD = Pattern.compile("'(\\w[^']*)'");

  private static final Pattern MARKER = Pattern.compile("[$&]\\{(?!secret:)|\\{[{%#]|<%");

  private static final Pattern VARIABLE = Pattern.compile("(?!(?i:true|false|none)$)[a-zA-Z]\\w*+");

  /** The most times that Jinja runs on one file, in search of undefined variables. */
  private static final int MOST_RUNS = 40;

  private final Lexicon lexicon;
  private final Variables variables;
  private final VariableSecrets secrets;
  private final boolean jinjaOnly;
  private final Function<String, Optional<Source>> includes;
  private final List<List<TemplatePiece>> macroFiles = new ArrayList<>();
  private final Map<String, TemplatePiece> sharedMacros = new HashMap<>();
  private final Map<String, Source> templated = new HashMap<>();
  private final RenderBudget budget;
  private @Nullable Jinja jinja;

  /**
   * Creates a renderer for one project's files.
   *
   * @param jinjaOnly whether the files belong to a tool that runs Jinja, and nothing else, over
   *     them
   * @param includes finds the file that a template includes or imports by name
   * @param budget limits how much the files of one read may grow together
   */
  public Templates(
      Lexicon lexicon,
      Variables variables,
      boolean jinjaOnly,
      Function<String, Optional<Source>> includes,
      RenderBudget budget) {
    this.budget = budget;
    this.lexicon = lexicon;
    this.variables = variables;
    this.jinjaOnly = jinjaOnly;
    this.includes = includes;
    secrets = new VariableSecrets(variables);
  }

  /** A renderer whose files have a {@link RenderBudget} of their own. */
  public Templates(
      Lexicon lexicon,
      Variables variables,
      boolean jinjaOnly,
      Function<String, Optional<Source>> includes) {
    this(lexicon, variables, jinjaOnly, includes, new RenderBudget());
  }

  /** A renderer for a file that belongs to no project. */
  public static Templates withoutVariables(Lexicon lexicon) {
    return new Templates(lexicon, new Variables(Map.of()), false, name -> Optional.empty());
  }

  /** Lets every file call this one's macros, except those that start with an underscore. */
  public void shareMacros(Source file) {
    List<TemplatePiece> pieces = scan(file, new HashSet<>());
    macroFiles.add(pieces);
    for (TemplatePiece piece : pieces) {
      if (piece.type() == TemplatePiece.Type.TAG && piece.keyword().equals("macro")) {
        String name = ExpressionTokens.tokens(piece.arguments()).stream().findFirst().orElse("_");
        TemplatePiece first = name.startsWith("_") ? null : sharedMacros.putIfAbsent(name, piece);
        if (first != null) {
          throw piece.invalid(
              "the macro " + name + " is already defined at " + first.location(),
              "remove or rename one of them");
        }
      }
    }
  }

  /** The file with its markers filled in, and with locations that still point into it. */
  public Source render(Source file) {
    if (!mayHaveMarkers(file)) {
      return file;
    }
    Set<String> declared = new HashSet<>(sharedMacros.keySet());
    List<TemplatePiece> pieces = scan(file, declared);
    if (isPlain(file, pieces)) {
      return file;
    }
    return secrets.withTrackedSecrets(file, pieces, render(file, pieces, variables, declared));
  }

  private static boolean mayHaveMarkers(Source file) {
    String text = file.text();
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '{'
          || c == ':'
          || c == '$'
          || c == '&'
          || (c == '<' && text.startsWith("%", at + 1))) {
        return true;
      }
    }
    return false;
  }

  /** The variables that fill the markers. */
  public Variables variables() {
    return variables;
  }

  /**
   * One statement of a notebook or program, with its markers filled in. Pass what the statements
   * make together to {@link #withSecrets}.
   */
  public Source fill(Source statement, Syntax syntax, Variables known) {
    Set<String> declared = new HashSet<>(sharedMacros.keySet());
    List<TemplatePiece> pieces =
        new MarkerScanner(statement, lexicon, known, syntax, declared).scan();
    return isPlain(statement, pieces) ? statement : render(statement, pieces, known, declared);
  }

  /** The SQL of a file, with the secrets that it has from the variables or from {@code own}. */
  public Source withSecrets(Source file, Source sql, Variables own) {
    templated.put(file.locate(0).file(), file);
    return secrets.withTrackedSecrets(file, own.secrets(), sql);
  }

  private static boolean isPlain(Source file, List<TemplatePiece> pieces) {
    return file.text().isEmpty()
        || (pieces.size() == 1
            && pieces.get(0).type() == TemplatePiece.Type.TEXT
            && pieces.get(0).text().length() == file.text().length());
  }

  private Source render(
      Source file, List<TemplatePiece> pieces, Variables known, Set<String> declared) {
    Source rendered =
        pieces.stream().allMatch(piece -> isSimple(piece, known))
            ? substitute(file, pieces, known)
            : evaluate(file, pieces, known, declared);
    if (!pieces.isEmpty()) {
      budget.add(pieces.get(0), rendered.text().length() - file.text().length());
    }
    return rendered;
  }

  private static Source substitute(Source file, List<TemplatePiece> pieces, Variables known) {
    RenderedText output = new RenderedText(file.text().length());
    Map<String, Problem> undefined = new LinkedHashMap<>();
    for (TemplatePiece piece : pieces) {
      String name = piece.text();
      if (piece.type() == TemplatePiece.Type.TEXT || piece.type() == TemplatePiece.Type.LITERAL) {
        output.append(piece, piece.text());
      } else if (isUndefined(piece, known)) {
        undefined.computeIfAbsent(name, any -> undefined(piece));
      } else {
        output.append(piece, known.text(name, piece.location()));
      }
    }
    if (!undefined.isEmpty()) {
      throw new SchemaException(List.copyOf(undefined.values()));
    }
    return output.toSource(file);
  }

  private static boolean isUndefined(TemplatePiece piece, Variables known) {
    return piece.type() == TemplatePiece.Type.PLACEHOLDER
        ? known.findPlaceholder(piece.text()).isEmpty()
        : known.find(piece.text()).isEmpty();
  }

  private static Problem undefined(TemplatePiece piece) {
    return Variables.undefined(piece.text(), piece.location()).problems().get(0);
  }

  /**
   * Runs Jinja, which stops at an undefined variable. To find the others, it runs again with a
   * stand-in for each, until it ends or fails for another reason.
   */
  private Source evaluate(
      Source file, List<TemplatePiece> pieces, Variables known, Set<String> declared) {
    if (jinja == null) {
      jinja = new Jinja(macroFiles, budget);
    }
    Map<String, String> standIns = new HashMap<>();
    List<Problem> undefined = new ArrayList<>();
    while (undefined.size() < MOST_RUNS) {
      try {
        Source rendered =
            jinja.render(
                file,
                standIns.isEmpty() ? known : known.withDefaults(standIns),
                pieces,
                name -> includes.apply(name).map(included -> scan(included, declared)));
        if (undefined.isEmpty()) {
          return rendered;
        }
        break;
      } catch (SchemaException e) {
        Optional<String> name = Variables.undefinedName(e.problems().get(0));
        if (name.isEmpty() && undefined.isEmpty()) {
          throw e;
        }
        if (name.isEmpty() || standIns.put(name.get(), "x") != null) {
          break;
        }
        undefined.add(e.problems().get(0));
      }
    }
    throw new SchemaException(undefined);
  }

  /** The file with its markers blanked out. Nothing is evaluated. */
  public BlankedTemplate blank(Source file) {
    return mayHaveMarkers(file)
        ? new BlankedTemplate(file, pieces(file, new HashSet<>(sharedMacros.keySet())))
        : new BlankedTemplate(file);
  }

  /** A template that renders exactly this text, whatever the variables are. */
  public static String escape(String text) {
    return MARKER.matcher(text).find() ? escapeInline("\n" + text + "\n") : text;
  }

  /** As {@link #escape}, for a part of a line or of a string. */
  public static String escapeInline(String text) {
    return MARKER.matcher(text).find()
        ? "{% raw %}"
            + text.replaceAll("\\{(?=%[-+]?\\s*endraw)", "{{% endraw %}{% raw %}")
            + "{% endraw %}"
        : text;
  }

  private List<TemplatePiece> pieces(Source file, Set<String> declared) {
    Syntax syntax = jinjaOnly ? Syntax.JINJA : Syntax.FILE;
    return new MarkerScanner(file, lexicon, variables, syntax, declared).scan();
  }

  private List<TemplatePiece> scan(Source file, Set<String> declared) {
    List<TemplatePiece> pieces = pieces(file, declared);
    if (pieces.stream().anyMatch(piece -> piece.type() != TemplatePiece.Type.TEXT)) {
      templated.put(file.locate(0).file(), file);
    }
    return pieces;
  }

  /** Whether the piece can be filled in without starting the Jinja engine. */
  private boolean isSimple(TemplatePiece piece, Variables known) {
    return switch (piece.type()) {
      case TEXT, PLACEHOLDER, LITERAL -> true;
      case EXPRESSION ->
          known
              .find(piece.text())
              .map(value -> value instanceof String || value instanceof Number)
              .orElseGet(
                  () ->
                      VARIABLE.matcher(piece.text()).matches()
                          && !sharedMacros.containsKey(piece.text()));
      case TAG -> false;
    };
  }

  /** Masks the secrets that came from variables, and marks them as not written in the files. */
  public SchemaModel withSecretsFromVariables(
      Grammar grammar, SchemaModel model, UnaryOperator<String> files) {
    return templated.isEmpty() ? model : secrets.mask(grammar, model, templated, files);
  }

  /**
   * Removes from a syntax error each quoted word that came from a variable, which may be a secret.
   */
  public Problem withoutValues(Problem problem) {
    Source file = templated.get(problem.location().file());
    if (file == null || problem.code() != Problem.Code.SYNTAX) {
      return problem;
    }
    String cause =
        QUOTED_WORD
            .matcher(problem.cause())
            .replaceAll(word -> file.text().contains(word.group(1)) ? "$0" : "a variable's value");
    return new Problem(problem.code(), problem.location(), cause, problem.remedy());
  }
}
