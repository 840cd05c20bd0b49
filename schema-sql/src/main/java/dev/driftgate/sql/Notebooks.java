package dev.driftgate.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Uncovers the SQL in a notebook's {@code %sql} cells, leaving every position as it is. */
final class Notebooks {
  private static final String MAGIC = "-- MAGIC";
  private static final Pattern CELL_TYPE = Pattern.compile("-- MAGIC\\s*%(\\w+)");

  private static final Pattern CELL_START = Pattern.compile("(?m)^(?=-- COMMAND -)");
  private static final ImmutableSet<String> PROGRAMS =
      ImmutableSet.of("python", "py", "scala", "r");
  private static final Pattern DDL =
      Pattern.compile(
          "(?i)[\"'](?:\\s|-- MAGIC){0,200}(?:CREATE|ALTER|DROP|GRANT|REVOKE)\\s|saveAsTable|\\.toTable\\(|\\.writeTo\\(|@(?:dlt|dp)\\.");

  private Notebooks() {}

  static Source unwrap(Source source) {
    if (!source.text().contains(MAGIC)) {
      return source;
    }
    return Source.derived(
        Splitter.on(CELL_START)
            .splitToStream(source.text())
            .map(Notebooks::cell)
            .collect(joining()),
        source::locate);
  }

  /** A cell in another language that may change a schema becomes a CALL, and so a gap. */
  private static String cell(String cell) {
    StringJoiner text = new StringJoiner("\n");
    String language = "";
    for (String line : Splitter.on('\n').split(cell)) {
      int hidden = 0;
      String shown = "";
      Matcher type = CELL_TYPE.matcher(line);
      if (language.isEmpty() && type.lookingAt()) {
        language = type.group(1).toLowerCase(Locale.ROOT);
        hidden = language.equals("sql") ? type.end() : line.length();
        boolean runs =
            language.equals("run") || (PROGRAMS.contains(language) && DDL.matcher(cell).find());
        shown = runs ? "CALL " + language + ";" : "";
      } else if (line.startsWith(MAGIC)) {
        hidden = language.equals("sql") ? MAGIC.length() : line.length();
      }
      text.add(Strings.padEnd(shown, hidden, ' ') + line.substring(hidden));
    }
    return text.toString();
  }
}
