package dev.driftgate.sql;

import com.google.common.base.Splitter;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Uncovers the SQL in a notebook's {@code %sql} cells, leaving every position as it is. */
final class Notebooks {
  private static final String MAGIC = "-- MAGIC";
  private static final Pattern CELL_TYPE = Pattern.compile("-- MAGIC\\s*%(\\w+)");

  private Notebooks() {}

  static Source unwrap(Source source) {
    if (!source.text().contains(MAGIC)) {
      return source;
    }
    StringJoiner text = new StringJoiner("\n");
    String cell = "";
    for (String line : Splitter.on('\n').split(source.text())) {
      int hidden = 0;
      Matcher type = CELL_TYPE.matcher(line);
      if (line.startsWith("-- COMMAND -")) {
        cell = "";
      } else if (cell.isEmpty() && type.lookingAt()) {
        cell = type.group(1).toLowerCase(Locale.ROOT);
        hidden = cell.equals("sql") ? type.end() : line.length();
      } else if (line.startsWith(MAGIC)) {
        hidden = cell.equals("sql") ? MAGIC.length() : line.length();
      }
      text.add(" ".repeat(hidden) + line.substring(hidden));
    }
    return Source.derived(text.toString(), source::locate);
  }
}
