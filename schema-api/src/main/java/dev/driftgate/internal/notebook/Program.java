package dev.driftgate.internal.notebook;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The steps of one notebook or Python file, in order. */
final class Program {
  private static final ImmutableSet<String> CONTINUATIONS =
      ImmutableSet.of("elif", "else", "except", "finally", "case");

  private static final Pattern REST_OF_STATEMENT = Pattern.compile("[^;]*+;?+(?:\\h*+--.*+)?");

  final Path file;
  final Notebook notebook;
  final List<CodeStep> steps = new ArrayList<>();

  Program(Path file, Notebook notebook, Grammar grammar) {
    this.file = file;
    this.notebook = notebook;
    for (Cell cell : notebook.cells()) {
      if (cell.language().equals(Cell.SQL)) {
        statements(cell.code(), grammar).forEach(sql -> add(Cell.SQL, sql, List.of(), null));
      } else if (cell.language().equals(Cell.PYTHON)
          || (cell.language().equals("pip")
              && !cell.isIdle()
              && notebook.format() == Notebook.Format.JUPYTER)) {
        python(cell.code());
      } else if (!cell.isIdle() && !cell.code().text().isBlank()) {
        add(cell.language(), cell.code(), List.of(), null);
      }
    }
  }

  /**
   * Splits SQL that may have markers. Each statement keeps the comments before it and at the end of
   * its line, since they may be hints. SQL that cannot be split stays whole.
   */
  static List<Source> statements(Source sql, Grammar grammar) {
    List<Cursor> found;
    try {
      found = Templates.withoutVariables(grammar.lexicon()).blank(sql).statements(grammar);
    } catch (SchemaException unclosed) {
      return List.of(sql);
    }
    List<Source> statements = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < found.size(); i++) {
      Cursor each = found.get(i);
      int next = i + 1 < found.size() ? found.get(i + 1).token(0).start() : sql.text().length();
      Matcher rest =
          REST_OF_STATEMENT.matcher(sql.text()).region(each.token(each.size() - 1).end(), next);
      int end = i + 1 < found.size() && rest.lookingAt() ? rest.end() : next;
      statements.add(Excerpt.of(sql, from, end));
      from = end;
    }
    return statements;
  }

  private CodeStep add(
      String language, Source code, List<PythonToken> tokens, @Nullable CodeStep parent) {
    CodeStep step = new CodeStep(this, steps.size(), language, code, tokens, parent);
    steps.add(step);
    return step;
  }

  private void python(Source code) {
    record Block(int indent, CodeStep header) {}
    Deque<Block> open = new ArrayDeque<>();
    List<PythonToken> tokens = new ArrayList<>();
    for (PythonLexer.Line line : PythonLexer.lines(code.text())) {
      tokens.addAll(line.tokens());
      if (line.tokens().get(0).is("@")) {
        continue;
      }
      CodeStep closed = null;
      while (!open.isEmpty() && open.getFirst().indent() >= line.indent()) {
        closed = open.pop().header();
        closed.last = steps.size() - 1;
      }
      CodeStep parent = open.isEmpty() ? null : open.getFirst().header();
      for (List<PythonToken> statement : oneImportEach(List.copyOf(tokens))) {
        CodeStep step = add(Cell.PYTHON, code, statement, parent);
        step.continued = CONTINUATIONS.contains(step.keyword()) ? closed : null;
        if (statement.get(statement.size() - 1).is(":")) {
          open.push(new Block(line.indent(), step));
        }
      }
      tokens.clear();
    }
    open.forEach(block -> block.header().last = steps.size() - 1);
    if (!tokens.isEmpty()) {
      add(Cell.PYTHON, code, tokens, null);
    }
  }

  /** Splits an import of several names, so that what uses one does not depend on the others. */
  private static List<List<PythonToken>> oneImportEach(List<PythonToken> tokens) {
    int names = Iterables.indexOf(tokens, token -> token.is("import")) + 1;
    if (names == 0 || names > 50 || !(names == 1 || tokens.get(0).is("from"))) {
      return List.of(tokens);
    }
    List<List<PythonToken>> imports = new ArrayList<>();
    List<PythonToken> current = null;
    for (PythonToken token : tokens.subList(names, tokens.size())) {
      if (token.is(",")) {
        current = null;
      } else if (token.nesting() == 0) {
        if (current == null) {
          current = new ArrayList<>(tokens.subList(0, names));
          imports.add(current);
        }
        current.add(token);
      }
    }
    return imports;
  }

  /** A step and the steps of its block. */
  List<CodeStep> block(CodeStep header) {
    return steps.subList(header.index, header.last + 1);
  }
}
