package dev.driftgate.internal.notebook;

import com.google.common.base.Ascii;
import dev.driftgate.sql.Source;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cell of code.
 *
 * @param language in lower case, such as {@code sql}, {@code python} or {@code run}
 */
record Cell(String language, Source code) {
  static final String SQL = "sql";
  static final String PYTHON = "python";
  static final String RUN = "run";

  /** The magic that starts a cell. That of SQL may name a variable for the result. */
  private static final Pattern MAGIC =
      Pattern.compile("(?i)\\s*+%%?+(sql(?=\\h++-r\\h)|[\\w-]++)(?:(?<=sql)\\h++-r\\h++\\w++)?");

  /** A cell in the language that its magic names, else in {@code usual}. */
  static Cell of(Source code, String usual) {
    Matcher magic = MAGIC.matcher(code.text());
    if (!magic.lookingAt()) {
      return new Cell(usual, code);
    }
    String language = Ascii.toLowerCase(magic.group(1));
    Source rest = Excerpt.of(code, magic.end(), code.text().length());
    return switch (language) {
      case SQL, RUN, "scala", "r" -> new Cell(language, rest);
      case PYTHON, "py" -> new Cell(PYTHON, rest);
      // These are Jupyter's, and the rest of the cell is code.
      case "time", "timeit", "capture", "matplotlib", "load_ext", "autoreload" ->
          new Cell(usual, code);
      default -> new Cell(language, code);
    };
  }

  /** Whether the cell is prose, is skipped or installs libraries. */
  boolean isIdle() {
    return language.matches("md|md-sandbox|markdown|skip")
        || (language.equals("pip")
            && code.text().lines().allMatch(line -> line.isBlank() || line.matches("\\s*+[%#].*")));
  }
}
