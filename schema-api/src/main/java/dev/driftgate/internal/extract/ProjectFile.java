package dev.driftgate.internal.extract;

import dev.driftgate.internal.template.BlankedTemplate;
import dev.driftgate.model.Location;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.Statement;
import dev.driftgate.sql.StatementSplitter;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of declarations. It maps its rendered SQL back to the template that the user wrote. */
final class ProjectFile {
  private static final Pattern BLOCK = Pattern.compile("\\{%[-+]?\\s*(end)?(for|raw)\\b");

  private final Path path;
  private final Source rendered;
  private final String written;
  private final Optional<BlankedTemplate> template;
  private final String blanked;
  private final List<Integer> lineStarts = new ArrayList<>(List.of(0));
  private final BitSet loops = new BitSet();
  private final BitSet raw = new BitSet();
  private final List<WrittenStatement> statements = new ArrayList<>();

  /** {@code template} is empty if the file's markers are not filled. */
  ProjectFile(
      Grammar grammar,
      Path path,
      Source file,
      Source rendered,
      Optional<BlankedTemplate> template) {
    this.path = path;
    this.rendered = rendered;
    this.template = template;
    written = file.text();
    blanked = template.map(each -> each.sql().text()).orElse(written);
    for (int at = 0; at < written.length(); at++) {
      if (written.charAt(at) == '\n' || written.charAt(at) == '\r') {
        lineStarts.add(at + 1);
      }
    }
    Deque<Integer> open = new ArrayDeque<>();
    for (Matcher tag = BLOCK.matcher(written); tag.find(); ) {
      if (!hasTag(tag.start(), tag.end())) {
        continue;
      }
      if (tag.group(1) == null) {
        open.push(tag.start());
      } else if (!open.isEmpty()) {
        (tag.group(2).equals("for") ? loops : raw).set(open.pop() + 1, tag.start() + 1);
      }
    }
    StatementSplitter splitter = new StatementSplitter(grammar, rendered);
    for (Optional<Statement> next = splitter.next(); next.isPresent(); next = splitter.next()) {
      statements.add(new WrittenStatement(this, grammar, next.get().tokens()));
    }
  }

  Path path() {
    return path;
  }

  String written() {
    return written;
  }

  String sql() {
    return rendered.text();
  }

  List<WrittenStatement> statements() {
    return statements;
  }

  Location locate(int offset) {
    return rendered.locate(offset);
  }

  /** Whether text that is put at this written offset is a template. */
  boolean fillsMarkersAt(int offset) {
    return template.isPresent() && !raw.get(offset);
  }

  /** Whether the written range holds a Jinja tag or comment. */
  boolean hasTag(int from, int to) {
    return template.isPresent() && template.get().hasTag(from, to);
  }

  boolean hasVariable(int from, int to) {
    return template.isPresent() && blanked.substring(from, to).indexOf(BlankedTemplate.VALUE) >= 0;
  }

  /** The written offset of the rendered character at {@code offset}. */
  int start(int offset) {
    requireBoundary(offset);
    return origin(offset);
  }

  /** The written offset after the rendered text that ends at {@code offset}. */
  int end(int offset) {
    requireBoundary(offset);
    int end = origin(offset - 1) + 1;
    int next = offset < sql().length() ? offsetOf(locate(offset)) : -1;
    while (end < written.length() && end != next && hasVariable(end, end + 1)) {
      end++;
    }
    return end;
  }

  private void requireBoundary(int offset) {
    if (offset > 0 && offset < sql().length() && locate(offset - 1).equals(locate(offset))) {
      origin(offset);
      throw fromVariable();
    }
  }

  static UnsafeEditException fromVariable() {
    return new UnsafeEditException(
        "the value comes from a variable, which other objects or targets may use",
        "change the variable, or write the value in its place");
  }

  static UnsafeEditException generated() {
    return new UnsafeEditException(
        "a loop, a macro or an include writes it", "change the template by hand");
  }

  private int origin(int offset) {
    int origin = offsetOf(locate(offset));
    if (origin < 0 || loops.get(origin) || hasTag(origin, origin + 1)) {
      throw generated();
    }
    return origin;
  }

  private int offsetOf(Location location) {
    return location.file().equals(path.toString()) && location.line() > 0
        ? lineStarts.get(location.line() - 1) + location.column() - 1
        : -1;
  }

  int lineStart(int offset) {
    return written.lastIndexOf('\n', offset - 1) + 1;
  }

  int lineEnd(int offset) {
    int end = written.indexOf('\n', offset);
    return end < 0 ? written.length() : end;
  }

  boolean startsLine(int offset) {
    int at = offset;
    while (at > 0 && (written.charAt(at - 1) == ' ' || written.charAt(at - 1) == '\t')) {
      at--;
    }
    return at == 0 || written.charAt(at - 1) == '\n';
  }

  /** The white space that starts the line of a written offset. */
  String indent(int offset) {
    int start = lineStart(offset);
    return written.substring(start, skipSpaces(start));
  }

  int skipSpaces(int offset) {
    int at = offset;
    while (at < written.length() && (written.charAt(at) == ' ' || written.charAt(at) == '\t')) {
      at++;
    }
    return at;
  }

  /** Whether only comments follow a written offset on its line. */
  boolean endsLine(int offset) {
    int at = skipSpaces(offset);
    if (written.startsWith("/*", at)) {
      int close = written.indexOf("*/", at);
      return close > 0 && close < lineEnd(at) && endsLine(close + 2);
    }
    return at == written.length()
        || written.charAt(at) == '\n'
        || written.startsWith("--", at)
        || written.startsWith("//", at);
  }
}
