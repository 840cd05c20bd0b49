package dev.driftgate.internal.notebook;

import dev.driftgate.model.shared.WordParts;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The cells of a notebook. A Python program is a notebook of one cell.
 *
 * @param widgets the defaults that the file's metadata gives
 */
record Notebook(Format format, List<Cell> cells, Map<String, String> widgets) {
  /** How the cells are saved. */
  enum Format {
    PROGRAM,
    SQL_SOURCE,
    OTHER_SOURCE,
    JUPYTER
  }

  private static final Pattern SAVED_AS_SOURCE =
      Pattern.compile("(?m)^(?:#|//|--) (?:\\w++ notebook source|COMMAND -|MAGIC\\h*+%)");
  private static final WordParts CELL_MARKS =
      new WordParts(List.of("notebook source", "COMMAND -", "MAGIC"));
  private static final Pattern HEADER =
      Pattern.compile("\\s*+(?:#|//|--) \\w++ notebook source\\h*+\\n");
  private static final Pattern WIDGET = Pattern.compile("(?im)^\\h*+CREATE\\s++WIDGET\\s");

  /** Whether a SQL file has cells or widgets. */
  static boolean isSqlNotebook(String text) {
    return (Stream.of(" notebook source", "-- COMMAND -", "-- MAGIC").anyMatch(text::contains)
            && hasCells(text))
        || ((text.contains("WIDGET") || text.contains("widget")) && WIDGET.matcher(text).find());
  }

  private static boolean hasCells(String text) {
    return CELL_MARKS.occurIn(text) && SAVED_AS_SOURCE.matcher(text).find();
  }

  /** The notebook in a file of this name. Empty if the file is damaged, or is another program. */
  static Optional<Notebook> of(Path file, Source source) {
    if (SourceFiles.hasExtension(file, ".ipynb")) {
      return JupyterFile.read(source);
    }
    boolean python = SourceFiles.hasExtension(file, ".py");
    boolean scala = SourceFiles.hasExtension(file, ".scala");
    if (!python && !scala && !SourceFiles.hasExtension(file, ".r")) {
      return Optional.of(new Notebook(Format.SQL_SOURCE, cells(source, "--", Cell.SQL), Map.of()));
    }
    if (hasCells(source.text())) {
      String language = python ? Cell.PYTHON : scala ? "scala" : "r";
      return Optional.of(
          new Notebook(Format.OTHER_SOURCE, cells(source, scala ? "//" : "#", language), Map.of()));
    }
    return python
        ? Optional.of(
            new Notebook(Format.PROGRAM, List.of(new Cell(Cell.PYTHON, source)), Map.of()))
        : Optional.empty();
  }

  /**
   * Splits source at its separators, and takes the cells in other languages out of their comments.
   */
  private static List<Cell> cells(Source source, String comment, String usual) {
    String text = source.text();
    String prefix = comment + " MAGIC";
    boolean exported =
        Stream.of(" notebook source", comment + " COMMAND -").anyMatch(text::contains);
    List<Cell> cells = new ArrayList<>();
    Excerpt magic = null;
    // The first line may have another language's comment sign, if the file was once of that type.
    Matcher header = HEADER.matcher(text);
    int own = header.lookingAt() ? header.end() : 0;
    for (int at = own, end; at < text.length(); at = end) {
      end = text.indexOf('\n', at) + 1;
      end = end == 0 ? text.length() : end;
      boolean separator = text.startsWith(comment + " COMMAND -", at);
      int from = at + prefix.length() + (text.startsWith(" ", at + prefix.length()) ? 1 : 0);
      // Outside a notebook, MAGIC with no language after it is the first word of a comment.
      boolean isMagic =
          text.startsWith(prefix, at) && (exported || magic != null || text.startsWith("%", from));
      if (separator || isMagic) {
        String between = text.substring(own, at);
        if (magic == null
            || !between.lines().allMatch(line -> line.isBlank() || line.startsWith(comment))
            || separator) {
          if (magic != null) {
            cells.add(Cell.of(magic.build(), ""));
            magic = null;
          }
          cells.add(Cell.of(Excerpt.of(source, own, at), usual));
        }
        own = end;
      }
      if (isMagic) {
        magic = (magic == null ? new Excerpt(source) : magic).copy(from, end);
      }
    }
    if (magic != null) {
      cells.add(Cell.of(magic.build(), ""));
    }
    cells.add(Cell.of(Excerpt.of(source, own, text.length()), usual));
    return cells;
  }
}
