package dev.driftgate.internal.template;

import dev.driftgate.internal.template.jinja.Jinja;
import dev.driftgate.internal.template.text.ExpressionTokens;
import dev.driftgate.internal.template.text.RenderBudget;
import dev.driftgate.internal.template.text.RenderedText;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the files of one project into SQL. Use one instance for one read, on one thread. */
public final class Templates {
  private static final Pattern QUOTED_WORD = Pattern.compile("'(\\w[^']*)'");

  private static final Pattern MARKER = Pattern.compile("[$&]\\{(?!secret:)|\\{[{%#]|<%");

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
    if (file.text().indexOf('{') < 0 && !file.text().contains("<%")) {
      return file;
    }
    Set<String> declared = new HashSet<>(sharedMacros.keySet());
    List<TemplatePiece> pieces = scan(file, declared);
    if (pieces.size() == 1 && pieces.get(0).text().length() == file.text().length()) {
      return file;
    }
    Source rendered = render(file, pieces, declared);
    if (!pieces.isEmpty()) {
      budget.add(pieces.get(0), rendered.text().length() - file.text().length());
    }
    return secrets.withTrackedSecrets(file, pieces, rendered);
  }

  private Source render(Source file, List<TemplatePiece> pieces, Set<String> declared) {
    if (!pieces.stream().allMatch(this::isSimple)) {
      if (jinja == null) {
        jinja = new Jinja(variables, macroFiles, budget);
      }
      return jinja.render(
          file, pieces, name -> includes.apply(name).map(included -> scan(included, declared)));
    }
    RenderedText output = new RenderedText(file.text().length());
    for (TemplatePiece piece : pieces) {
      output.append(
          piece,
          piece.type() == TemplatePiece.Type.TEXT
              ? piece.text()
              : variables.text(piece.text(), piece.location()));
    }
    return output.toSource(file);
  }

  /** The file with its markers blanked out. Nothing is evaluated. */
  public BlankedTemplate blank(Source file) {
    return new BlankedTemplate(file, scan(file, new HashSet<>(sharedMacros.keySet())));
  }

  /** A template that renders exactly this text, whatever the variables are. */
  public static String escape(String text) {
    return MARKER.matcher(text).find()
        ? "{% raw %}\n"
            + text.replaceAll("\\{(?=%[-+]?\\s*endraw)", "{{% endraw %}{% raw %}")
            + "\n{% endraw %}"
        : text;
  }

  private List<TemplatePiece> scan(Source file, Set<String> declared) {
    List<TemplatePiece> pieces =
        new MarkerScanner(file, lexicon, variables, jinjaOnly, declared).scan();
    if (pieces.stream().anyMatch(piece -> piece.type() != TemplatePiece.Type.TEXT)) {
      templated.put(file.locate(0).file(), file);
    }
    return pieces;
  }

  /** Whether the piece can be filled in without starting the Jinja engine. */
  private boolean isSimple(TemplatePiece piece) {
    return switch (piece.type()) {
      case TEXT, PLACEHOLDER -> true;
      case EXPRESSION ->
          variables
              .find(piece.text())
              .filter(value -> value instanceof String || value instanceof Number)
              .isPresent();
      case TAG -> false;
    };
  }

  /** Masks the secrets that came from variables, and marks them as not written in the files. */
  public SchemaModel withSecretsFromVariables(Grammar grammar, SchemaModel model) {
    return templated.isEmpty() ? model : secrets.mask(grammar, model, templated);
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
