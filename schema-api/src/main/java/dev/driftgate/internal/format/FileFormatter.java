package dev.driftgate.internal.format;

import com.google.common.base.CharMatcher;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.internal.template.BlankedTemplate;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.Snapshots;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Formats one file. A statement is read before and after, and stays as it is unless both give the
 * same snapshot.
 */
public final class FileFormatter {
  private static final Pattern VALUE_OF_OPTION =
      Pattern.compile("=\\s*" + BlankedTemplate.VALUE + "+(?![\\w.])");
  private static final CharMatcher INDENTATION = CharMatcher.anyOf(" \t");

  private final Dialect dialect;
  private final Lexicon lexicon;
  private final BlankedTemplate blanked;
  private final String written;
  private final Source sql;
  private final StringBuilder out = new StringBuilder();

  /** Where the last statement that was written ended in the file; zero before the first. */
  private int done;

  private boolean lastWasLong;
  private boolean lastWasRead;

  private FileFormatter(Dialect dialect, BlankedTemplate blanked) {
    this.dialect = dialect;
    this.lexicon = dialect.grammar().lexicon();
    this.blanked = blanked;
    this.written = blanked.written();
    this.sql = blanked.sql();
  }

  /**
   * The file in the canonical layout. A notebook is returned unchanged.
   *
   * @throws SchemaException if a string, comment or block is never closed
   */
  public static String format(Dialect dialect, BlankedTemplate file) {
    boolean notebook =
        dialect.grammar().lexicon().has(Lexicon.Feature.NOTEBOOK_CELLS)
            && Stream.of("-- MAGIC", "-- COMMAND -", " notebook source\n")
                .anyMatch(file.written()::contains);
    return notebook ? file.written() : new FileFormatter(dialect, file).run();
  }

  private String run() {
    List<Cursor> statements = blanked.statements(dialect.grammar());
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
    Optional<String> laidOut =
        blanked.hasTag(start, end) ? Optional.empty() : laidOut(tokens, margin, nextStart);
    String text = laidOut.orElse(written.substring(start, end));
    boolean isLong = text.contains("\n");
    gap(start, isLong || lastWasLong);
    // The first line of a statement that stays as it is must stay in line with the others.
    out.append(laidOut.isEmpty() && isLong && !fixed ? indentation : "").append(text);
    done = end;
    lastWasLong = isLong;
    lastWasRead = laidOut.isPresent();
  }

  private Optional<String> laidOut(Cursor tokens, String margin, int nextStart) {
    int end = tokens.token(tokens.size() - 1).end();
    // A hint after the semicolon belongs to the statement.
    String after =
        sql.text()
            .substring(end, nextStart)
            .lines()
            .findFirst()
            .filter(line -> !line.contains("/*"))
            .orElse("");
    Optional<String> before =
        snapshotWithMarkers(sql.text().substring(tokens.token(0).start(), end) + after);
    if (before.isEmpty() || hasMarkerInComment(tokens)) {
      return Optional.empty();
    }
    Optional<TokenLayout> layout;
    try {
      layout = StatementStyle.of(dialect.grammar(), tokens);
    } catch (SchemaException notOfAKnownShape) {
      return Optional.empty();
    }
    return layout.flatMap(
        found ->
            Stream.of(true, false)
                .filter(
                    upperCase ->
                        snapshotWithMarkers(found.write(sql.text(), margin, upperCase) + after)
                            .equals(before))
                .findFirst()
                .map(upperCase -> found.write(written, margin, upperCase)));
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
   * The snapshot that a statement defines. A template marker is read as a word, or failing that as
   * a number where it is an option's value.
   */
  private Optional<String> snapshotWithMarkers(String statement) {
    return snapshot(statement)
        .or(() -> snapshot(VALUE_OF_OPTION.matcher(statement).replaceAll("= 1")));
  }

  private Optional<String> snapshot(String statement) {
    try {
      return Optional.of(Snapshots.toJson(Schemas.parse(dialect, statement)));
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
    out.append(done > 0 && (lastWasRead || semicolons.size() > 0) ? ";" : "");
    if (!Whitespace.isMovable(rest)) {
      out.append(INDENTATION.trimTrailingFrom(rest));
    } else if (done > 0) {
      out.append(Whitespace.toNewLine(rest, "", apart));
    } else {
      out.append(Whitespace.toNewLine("\n" + rest, "", false).stripLeading());
    }
  }
}
