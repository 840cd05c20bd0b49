package dev.driftgate.internal.format;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import dev.driftgate.Dialect;
import dev.driftgate.internal.template.BlankedTemplate;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.interpreter.Interpreter;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Formats one file. A statement that would change is read before and after, and stays as it is
 * unless both give the same snapshot.
 */
final class FileFormatter {
  private static final Pattern VALUE_OF_OPTION =
      Pattern.compile("=\\s*" + BlankedTemplate.VALUE + "+(?![\\w.])");
  private static final String STATEMENT = "<statement>";
  private static final CharMatcher INDENTATION = CharMatcher.anyOf(" \t");

  private final Dialect dialect;
  private final Keywords keywords;
  private final WordCache words;
  private final Lexicon lexicon;
  private final BlankedTemplate blanked;
  private final String written;
  private final Source sql;
  private final StringBuilder out = new StringBuilder();

  /** Where the last statement that was written ended in the file; zero before the first. */
  private int done;

  private boolean lastWasLong;

  /** Whether the last statement could be read and laid out. The answer costs a read. */
  private BooleanSupplier lastWasRead = () -> false;

  FileFormatter(Dialect dialect, Keywords keywords, WordCache words, BlankedTemplate blanked) {
    this.keywords = keywords;
    this.words = words;
    this.dialect = dialect;
    this.lexicon = dialect.grammar().lexicon();
    this.blanked = blanked;
    this.written = blanked.written();
    this.sql = blanked.sql();
  }

  /**
   * The file in the canonical layout.
   *
   * @throws SchemaException if a string, comment or block is never closed
   */
  String run() {
    List<Cursor> statements = blanked.statements(dialect.grammar(), words);
    for (int i = 0; i < statements.size(); i++) {
      statement(
          statements.get(i),
          i + 1 < statements.size() ? statements.get(i + 1).token(0).start() : written.length());
    }
    gap(written.length(), false);
    return blanked.hasMarker(done, written.length())
        ? out.toString()
        : CharMatcher.is('\n').trimTrailingFrom(out) + (out.toString().isBlank() ? "" : "\n");
  }

  private void statement(Cursor tokens, int nextStart) {
    int start = tokens.token(0).start();
    int end = tokens.token(tokens.size() - 1).end();
    int lineStart = start;
    while (lineStart > done && INDENTATION.matches(written.charAt(lineStart - 1))) {
      lineStart--;
    }
    String indentation =
        lineStart == 0 || written.charAt(lineStart - 1) == '\n'
            ? written.substring(lineStart, start)
            : "";
    boolean fixed = isFixed(start);
    String margin = fixed ? indentation : "";
    String own = written.substring(start, end);
    Optional<TokenLayout> layout = blanked.hasTag(start, end) ? Optional.empty() : layout(tokens);
    String wanted = layout.map(found -> found.write(written, margin, true)).orElse(own);
    Supplier<Optional<String>> laidOut =
        Suppliers.memoize(
            () -> layout.flatMap(found -> laidOut(tokens, found, wanted, margin, nextStart)));
    String text = wanted.equals(own) ? own : laidOut.get().orElse(own);
    boolean isLong = text.contains("\n");
    gap(start, isLong || lastWasLong);
    // The first line of a statement that stays as it is must stay in line with the others.
    boolean indented = isLong && !fixed && !indentation.isEmpty() && laidOut.get().isEmpty();
    out.append(indented ? indentation : "").append(text);
    done = end;
    lastWasLong = isLong;
    lastWasRead = () -> laidOut.get().isPresent();
  }

  private Optional<TokenLayout> layout(Cursor tokens) {
    try {
      return hasMarkerInComment(tokens)
          ? Optional.empty()
          : StatementStyle.of(dialect.grammar(), keywords, tokens);
    } catch (SchemaException notOfAKnownShape) {
      return Optional.empty();
    }
  }

  /**
   * The {@code wanted} text if it defines what the statement does, else the layout with the
   * keywords as they are written, if that does.
   */
  private Optional<String> laidOut(
      Cursor tokens, TokenLayout layout, String wanted, String margin, int nextStart) {
    int start = tokens.token(0).start();
    int end = tokens.token(tokens.size() - 1).end();
    // A hint after the semicolon belongs to the statement.
    String after =
        sql.text()
            .substring(end, nextStart)
            .lines()
            .findFirst()
            .filter(line -> !line.contains("/*"))
            .orElse("");
    Optional<SchemaModel> before = readWithMarkers(sql.text().substring(start, end) + after);
    if (before.isEmpty()) {
      return Optional.empty();
    }
    for (boolean upperCase : List.of(true, false)) {
      String text = upperCase ? wanted : layout.write(written, margin, false);
      String blank =
          blanked.hasMarker(start, end) ? layout.write(sql.text(), margin, upperCase) : text;
      if (readWithMarkers(blank + after)
          .filter(model -> Snapshots.areSame(model, before.get()))
          .isPresent()) {
        return Optional.of(text);
      }
    }
    return Optional.empty();
  }

  private boolean hasMarkerInComment(Cursor tokens) {
    for (int i = 1; i < tokens.size(); i++) {
      if (blanked.hasMarker(tokens.token(i - 1).end(), tokens.token(i).start())) {
        return true;
      }
    }
    return false;
  }

  /**
   * What a statement defines. A template marker is read as a word, or failing that as a number
   * where it is an option's value.
   */
  private Optional<SchemaModel> readWithMarkers(String statement) {
    return read(statement).or(() -> read(VALUE_OF_OPTION.matcher(statement).replaceAll("= 1")));
  }

  private Optional<SchemaModel> read(String statement) {
    Interpreter interpreter = new Interpreter(dialect, dialect.grammar(), words);
    try {
      interpreter.read(Source.of(STATEMENT, statement));
      return Optional.of(interpreter.finish(Location.of(STATEMENT)));
    } catch (SchemaException unreadable) {
      return Optional.empty();
    }
  }

  private boolean isFixed(int gapEnd) {
    return blanked.hasMarker(done, gapEnd);
  }

  /** Ends the last statement, and writes the comments up to the next. */
  private void gap(int to, boolean apart) {
    String gap = written.substring(done, to);
    if (isFixed(to)) {
      out.append(gap);
      return;
    }
    Cursor semicolons = Cursor.over(lexicon, gap, sql.locate(done));
    if (IntStream.range(0, semicolons.size()).anyMatch(i -> semicolons.token(i).is("GO"))) {
      out.append(gap);
      return;
    }
    StringBuilder comments = new StringBuilder();
    int from = 0;
    while (!semicolons.atEnd()) {
      comments.append(gap, from, semicolons.peek().start());
      from = semicolons.next().end();
    }
    String rest = comments.append(gap, from, gap.length()).toString();
    out.append(done > 0 && (semicolons.size() > 0 || lastWasRead.getAsBoolean()) ? ";" : "");
    if (!Whitespace.isMovable(rest)) {
      out.append(INDENTATION.trimTrailingFrom(rest));
    } else if (done > 0) {
      out.append(Whitespace.toNewLine(rest, "", apart));
    } else {
      out.append(Whitespace.toNewLine("\n" + rest, "", false).stripLeading());
    }
  }
}
