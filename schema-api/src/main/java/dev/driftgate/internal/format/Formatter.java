package dev.driftgate.internal.format;

import dev.driftgate.Dialect;
import dev.driftgate.internal.template.BlankedTemplate;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Formats the files of one dialect. Thread-safe. */
public final class Formatter {
  private static final Pattern LINE_ENDING = Pattern.compile("\r\n?|\n");

  private final Dialect dialect;
  private final Keywords keywords;
  private final WordCache words = new WordCache();

  public Formatter(Dialect dialect) {
    this.dialect = dialect;
    keywords = new Keywords(dialect.grammar());
  }

  /**
   * Formats a file, keeping its byte order mark and the line ending of its first line. A notebook
   * stays as it is, and so does a file with mixed endings if a string may hold them as data.
   *
   * @throws SchemaException if a string, comment, block or marker is never closed
   */
  public String format(Templates templates, String file, String text) {
    BlankedTemplate blanked = templates.blank(Source.of(file, text));
    String formatted =
        isNotebook(blanked.written())
            ? blanked.written()
            : new FileFormatter(dialect, keywords, words, blanked).run();
    List<String> endings =
        text.indexOf('\r') < 0
            ? List.of("\n")
            : LINE_ENDING.matcher(text).results().map(MatchResult::group).distinct().toList();
    if (endings.contains("\r") || (endings.size() > 1 && hasTokenOfManyLines(blanked))) {
      return text;
    }
    return (text.startsWith("\uFEFF") ? "\uFEFF" : "")
        + (endings.get(0).equals("\n") ? formatted : formatted.replace("\n", endings.get(0)));
  }

  private boolean isNotebook(String text) {
    return dialect.grammar().lexicon().has(Lexicon.Feature.NOTEBOOK_CELLS)
        && Stream.of("-- MAGIC", "-- COMMAND -", " notebook source\n").anyMatch(text::contains);
  }

  private boolean hasTokenOfManyLines(BlankedTemplate file) {
    return file.statements(dialect.grammar(), words).stream()
        .flatMap(tokens -> IntStream.range(0, tokens.size()).mapToObj(tokens::token))
        .anyMatch(token -> file.written().substring(token.start(), token.end()).contains("\n"));
  }
}
