package dev.driftgate.internal.notebook;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.driftgate.internal.template.Syntax;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.internal.template.text.RenderedText;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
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
import java.util.function.IntPredicate;

/**
 * Goes through one notebook in order, and reads each step as SQL, passes over it or notes a gap.
 */
final class NotebookReader {
  /** How deep notebooks may run each other. */
  private static final int DEEPEST = 50;

  /** What makes part of a Python statement run more or less than once. */
  private static final ImmutableSet<String> BRANCHES =
      ImmutableSet.of("if", "elif", "for", "while", "lambda", "and", "or", "def");

  private final Notebooks project;
  private final Program own;
  private final Templates templates;
  private final Map<String, String> defaults = new HashMap<>();
  private final SqlSession session;
  private final PythonValues values;
  private final StepGaps gaps;
  private final Set<Program> started = new HashSet<>();
  private final boolean hasWidgets;
  private boolean readsSql;

  NotebookReader(
      Notebooks project, Program own, Source file, Templates templates, boolean readsSql) {
    this.project = project;
    this.own = own;
    this.templates = templates;
    hasWidgets = project.dialect.grammar().lexicon().has(Lexicon.Feature.NOTEBOOK_CELLS);
    // Where notebooks are not saved as source, such a file is another platform's.
    this.readsSql =
        readsSql && (hasWidgets || own.notebook.format() != Notebook.Format.OTHER_SOURCE);
    session = new SqlSession(project.dialect, project.sqlScanner, file, defaults);
    values = new PythonValues(project.programs, templates.variables(), defaults);
    gaps = new StepGaps(project, own, templates.variables());
  }

  /** The notebook's SQL, with a gap for each step that is not read and may change something. */
  Source read(Source file) {
    run(own, 0);
    Map<String, Object> texts = new HashMap<>(defaults);
    texts.putAll(values.constants());
    return templates
        .withSecrets(file, session.finish(), new Variables(texts))
        .ofNotebook(gaps.finish());
  }

  private void run(Program program, int depth) {
    started.add(program);
    program.notebook.widgets().forEach(defaults::putIfAbsent);
    boolean isOwn = depth == 0;
    for (CodeStep step : program.steps) {
      Optional<String> gap =
          switch (step.language) {
            case Cell.SQL -> cell(step, isOwn);
            case Cell.PYTHON -> python(step, isOwn);
            case Cell.RUN -> runOther(step, depth);
            default -> evidence(step, offset -> false);
          };
      gap.filter(any -> isOwn).ifPresent(what -> gaps.add(step, what));
    }
  }

  private Optional<String> runOther(CodeStep step, int depth) {
    Optional<Program> other = project.programs.linkedBy(step).stream().findFirst();
    if (other.isEmpty() || depth > DEEPEST) {
      return Optional.of("uses %run with arguments, or on a notebook that is not read");
    }
    if (depth == 0) {
      gaps.addIfItSteers(step, other.get());
    }
    if (!started.contains(other.get())) {
      run(other.get(), depth + 1);
    }
    return Optional.empty();
  }

  private Optional<String> cell(CodeStep step, boolean isOwn) {
    if (!readsSql) {
      return session.isHarmless(step.code)
          ? Optional.empty()
          : Optional.of("holds a statement that is not known to be harmless");
    }
    return statement(step, isOwn, known -> withPythonNames(step.code, known));
  }

  /** Where a notebook has no widgets, the markers of its SQL cells name Python's variables. */
  private SqlSession.Filled withPythonNames(Source sql, Variables known) {
    SqlSession.Filled filled = fill(sql, Syntax.CELL, known, List.of());
    if (hasWidgets || filled.problems().isEmpty()) {
      return filled;
    }
    return fill(
        sql, Syntax.CELL, templates.variables().withDefaults(values.constants()), List.of());
  }

  private SqlSession.Filled fill(
      Source sql, Syntax syntax, Variables known, List<Problem> earlier) {
    try {
      return new SqlSession.Filled(templates.fill(sql, syntax, known), earlier);
    } catch (SchemaException e) {
      if (e.problems().get(0).code() == Problem.Code.LIMIT_EXCEEDED) {
        throw e;
      }
      return new SqlSession.Filled(
          sql, ImmutableList.copyOf(Iterables.concat(earlier, e.problems())));
    }
  }

  /** An empty default is a value, unless the statement is not valid with it. */
  private Optional<String> statement(
      CodeStep step, boolean isOwn, Function<Variables, SqlSession.Filled> filling) {
    SqlSession.Filled filled = filling.apply(templates.variables().withDefaults(defaults));
    if (defaults.containsValue("")) {
      SqlSession.Filled strict =
          filling.apply(
              templates
                  .variables()
                  .withDefaults(Maps.filterValues(defaults, value -> !value.isEmpty())));
      if (strict.problems().size() > filled.problems().size()
          && (!filled.problems().isEmpty() || !session.isValid(filled.sql()))) {
        filled = strict;
      }
    }
    if (filled.problems().stream()
        .flatMap(problem -> Variables.undefinedName(problem).stream())
        .anyMatch(name -> !hasWidgets && values.isBound(name))) {
      session.passOver(project.programs.names(step));
      return session.isHarmless(filled.sql())
          ? Optional.empty()
          : Optional.of("holds a statement that needs a value from code");
    }
    return session.run(filled, step, isOwn);
  }

  private Optional<String> python(CodeStep step, boolean isOwn) {
    Optional<String> gap = Optional.empty();
    RangeSet<Integer> read = TreeRangeSet.create();
    boolean runsOnce =
        readsSql
            && step.runsOnce()
            && step.tokens.stream().noneMatch(token -> BRANCHES.contains(token.text()));
    for (int at = 0; runsOnce && at < step.tokens.size(); at++) {
      if (!step.has(at + 1, ".", "sql", "(")) {
        continue;
      }
      int close = step.closing(at + 3);
      Optional<PythonValues.Text> text = sent(step, at, close);
      if (text.isPresent()) {
        read.add(Range.closed(step.token(at).start(), step.token(close).end()));
        gaps.noteRead(text.get(), isOwn);
        Optional<String> unread = statement(step, isOwn, known -> fill(text.get(), step, known));
        gap = gap.or(() -> unread);
      }
      at = close;
    }
    if (read.isEmpty() || step.tokens.stream().anyMatch(StepNames::makesTemporary)) {
      session.passOver(project.programs.names(step));
    }
    if (step.scope == null) {
      values.run(step);
      readsSql &=
          !(isOwn && step.parent == null && step.has(0, "dbutils", ".", "notebook", ".", "exit"));
    }
    if (!isOwn) {
      return Optional.empty();
    }
    return gap.or(() -> evidence(step, read::contains))
        .or(
            () ->
                Optional.of("calls code that may change a schema or lose rows")
                    .filter(any -> project.changes.callsWriter(step)))
        .filter(any -> !project.changes.isInQueryHelper(step))
        .or(
            () ->
                Optional.of("holds Python that is not known to be harmless")
                    .filter(any -> read.isEmpty() && isForeignCall(step)));
  }

  /** The SQL of a call on the platform's own session, if it is plain to see and sure to be sent. */
  private Optional<PythonValues.Text> sent(CodeStep step, int receiver, int close) {
    String name = Ascii.toLowerCase(step.token(receiver).text());
    // Snowpark sends nothing until the result is asked for.
    boolean sends =
        hasWidgets
            ? name.contains("spark")
            : name.endsWith("session")
                && step.has(close + 1, ".")
                && step.token(close + 2).text().matches("collect\\w*|show|to_?[pP]andas");
    if (!sends || close == step.tokens.size()) {
      return Optional.empty();
    }
    // Of the changes whose failure is caught, only a CREATE says what the schema is either way.
    return values
        .of(step, receiver + 4, step.has(close - 1, ",") ? close - 1 : close)
        .filter(
            text -> {
              Source sql = fill(text, step, templates.variables().withDefaults(defaults)).sql();
              return session.isHarmless(sql)
                  || !step.isTried
                  || StepNames.words(sql.text()).regionMatches(true, 0, "CREATE ", 0, 7);
            });
  }

  private SqlSession.Filled fill(PythonValues.Text text, CodeStep step, Variables known) {
    RenderedText sql = new RenderedText(0);
    List<Problem> problems = new ArrayList<>();
    for (TemplatePiece piece : text.pieces()) {
      boolean isText = piece.type() == TemplatePiece.Type.TEXT;
      boolean isUndefined = !isText && known.findPlaceholder(piece.text()).isEmpty();
      if (isUndefined) {
        problems.addAll(Variables.undefined(piece.text(), piece.location()).problems());
      }
      sql.append(
          piece,
          isText ? piece.text() : isUndefined ? "_" : known.text(piece.text(), piece.location()));
    }
    return hasWidgets
        ? fill(sql.toSource(step.code), Syntax.STRING, known, problems)
        : new SqlSession.Filled(sql.toSource(step.code), problems);
  }

  private Optional<String> evidence(CodeStep step, IntPredicate isRead) {
    return project.changes.in(step).stream()
        .filter(found -> found.evidence().isCall() || !isRead.test(found.offset()))
        .map(found -> found.evidence().what())
        .findFirst()
        .or(() -> Optional.of("holds a cell that is not SQL").filter(any -> isForeignCell(step)));
  }

  /**
   * A SQL notebook is all schema, so any other code in it counts unless it is known to be harmless.
   */
  private boolean isForeignCell(CodeStep step) {
    return own.notebook.format() == Notebook.Format.SQL_SOURCE
        && !step.is(Cell.PYTHON)
        && !step.code
            .text()
            .lines()
            .allMatch(
                line ->
                    line.strip().matches("(?:%sh|#.*|%fs(?:\\s++(?:ls|head)(?:\\s++\\S++)?)?)?"));
  }

  private boolean isForeignCall(CodeStep step) {
    return own.notebook.format() == Notebook.Format.SQL_SOURCE
        && !step.isInert()
        && !step.isDefinition()
        && step.tokens.stream().noneMatch(token -> token.is("widgets") || token.is("sql"))
        && step.tokens.stream()
            .anyMatch(token -> token.is("(") || token.text().matches("[!%].{2,}"));
  }
}
