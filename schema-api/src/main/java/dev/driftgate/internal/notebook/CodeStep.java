package dev.driftgate.internal.notebook;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Location;
import dev.driftgate.sql.Source;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One step of a notebook: a statement of SQL or Python, or a whole cell in another language. It is
 * complete once its {@link Program} is made.
 */
final class CodeStep {
  private static final ImmutableSet<String> ALWAYS_RUN = ImmutableSet.of("with", "try", "finally");

  private static final PythonToken NONE = new PythonToken(PythonToken.Type.SYMBOL, "\0", 0);

  /** The statements that only show something, or do nothing. */
  private static final Pattern INERT =
      Pattern.compile(
          "(?:print|pprint|display|displayHTML|pass|(?:self\\.)?_?(?:log|LOG)\\w*+\\.\\w++)(?:\\(.*)?"
              + "|.*\\.(?:show|display|printSchema|explain|count|head)\\(\\)?");

  final Program program;
  final int index;
  final String language;

  /** The step's own text, or for Python the cell that its tokens point into. */
  final Source code;

  final List<PythonToken> tokens;

  /** The header of the block that the step is in. */
  final @Nullable CodeStep parent;

  /** How many blocks the step is in. */
  final int depth;

  /** The innermost function or class that the step is in. */
  final @Nullable CodeStep scope;

  /** The outermost block within its scope that the step is in, or else the step. */
  final CodeStep outermost;

  /** Whether the step runs once each time that its scope does, unless an earlier one fails. */
  final boolean isCertain;

  /** Whether a failure of the step is caught. */
  final boolean isTried;

  /** For {@code else} and the like, the header that it continues. */
  @Nullable CodeStep continued;

  /** The index of the last step in the step's block, or its own. */
  int last;

  /** The decorators' tokens come first in those of a function or class. */
  private final int keyword;

  private @Nullable Boolean inert;

  CodeStep(
      Program program,
      int index,
      String language,
      Source code,
      List<PythonToken> tokens,
      @Nullable CodeStep parent) {
    this.program = program;
    this.index = index;
    this.language = language;
    this.code = code;
    this.tokens = tokens;
    this.parent = parent;
    last = index;
    depth = parent == null ? 0 : parent.depth + 1;
    int first = 0;
    while (token(0).is("@")
        && first < tokens.size()
        && !token(first).is("def")
        && !token(first).is("class")) {
      first++;
    }
    keyword = token(first).is("async") ? first + 1 : first;
    if (parent == null || parent.isDefinition()) {
      scope = parent;
      outermost = this;
      isCertain = true;
      isTried = false;
    } else {
      scope = parent.scope;
      outermost = parent.outermost;
      isCertain = parent.isCertain && parent.alwaysRunsItsBlock();
      isTried = parent.isTried || parent.keyword().equals("try");
    }
  }

  private boolean alwaysRunsItsBlock() {
    return ALWAYS_RUN.contains(keyword())
        || (tokens.size() == 5
            && token(1).is("__name__")
            && token(2).is("==")
            && token(3).text().contains("__main__"));
  }

  /** Whether the step runs once each time that the notebook does. */
  boolean runsOnce() {
    return scope == null && isCertain;
  }

  boolean is(String other) {
    return language.equals(other);
  }

  PythonToken token(int at) {
    return at >= 0 && at < tokens.size() ? tokens.get(at) : NONE;
  }

  /** Whether these tokens stand here, in this order. */
  boolean has(int at, String... texts) {
    for (int i = 0; i < texts.length; i++) {
      if (!token(at + i).is(texts[i])) {
        return false;
      }
    }
    return true;
  }

  /** The index of the bracket that closes the one at {@code open}, or the number of tokens. */
  int closing(int open) {
    int at = open;
    for (int depth = 1; depth > 0 && at < tokens.size(); ) {
      depth += token(++at).nesting();
    }
    return at;
  }

  String keyword() {
    return token(keyword).text();
  }

  boolean isDefinition() {
    return keyword().equals("def") || keyword().equals("class");
  }

  /** The name of the function or class that the step defines. */
  String definedName() {
    return token(keyword + 1).text();
  }

  boolean isImport() {
    return has(0, "import") || has(0, "from");
  }

  /** Whether the step gives no name a value and changes none. */
  boolean isInert() {
    if (inert == null) {
      inert = looksInert();
    }
    return inert;
  }

  private boolean looksInert() {
    if (tokens.isEmpty() || (tokens.size() == 1 && token(0).isString())) {
      return !tokens.isEmpty();
    }
    StringBuilder shape = new StringBuilder();
    int depth = 0;
    for (PythonToken token : tokens) {
      if (token.is(":=") || (depth == 0 && token.text().endsWith("="))) {
        return false;
      }
      shape.append(depth == 0 ? token.text() : "");
      depth += token.nesting();
    }
    return !token(tokens.size() - 1).is(":")
        && !has(0, "return")
        && !has(0, "yield")
        && INERT.matcher(shape).matches();
  }

  /** The step as it is written. */
  String written() {
    return tokens.isEmpty()
        ? code.text()
        : code.text().substring(token(0).start(), tokens.get(tokens.size() - 1).end());
  }

  Location location() {
    return code.locate(
        tokens.isEmpty()
            ? Math.max(0, CharMatcher.whitespace().negate().indexIn(code.text()))
            : token(0).start());
  }
}
