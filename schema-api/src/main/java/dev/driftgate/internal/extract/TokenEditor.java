package dev.driftgate.internal.extract;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.driftgate.internal.extract.NameMentions.Mention;
import dev.driftgate.internal.extract.WrittenStatement.Span;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.model.Location;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.LenientTokens;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Turns edits of a statement's tokens into splices of its file. Comments stay, and so do the
 * markers of every token that is not changed.
 */
final class TokenEditor {
  private static final Pattern PIECE =
      Pattern.compile(SecretPlaceholders.REGEX + "|\\w++|\\s++|.", Pattern.DOTALL);
  private static final Pattern HINT =
      Pattern.compile("[ \\t]*(?:--|//)\\s*@\\s*(?:renamed-from|fill|depends-on)\\b.*");

  /** The most tokens that two texts may differ over, since aligning them is quadratic. */
  private static final int MOST_ALIGNED = 20_000;

  private final NameVariables variables;
  private final List<Splice> splices = new ArrayList<>();

  TokenEditor(NameVariables variables) {
    this.variables = variables;
  }

  List<Splice> splices() {
    return splices;
  }

  private void splice(ProjectFile file, int start, int end, String text) {
    if (start > end || file.hasTag(start, end)) {
      throw UnsafeEditException.byHand("a template's tag stands in the text that changes");
    }
    splices.add(new Splice(file.path(), start, end, text));
  }

  private void insert(ProjectFile file, int at, String sql) {
    splice(
        file,
        at,
        at,
        file.fillsMarkersAt(at)
            ? variables.template(sql, variables.in(sql), 0, sql.length(), Templates::escapeInline)
            : sql);
  }

  /** Adds SQL, which starts with its own white space, after the last token of a span. */
  void insertAfter(Span span, String sql) {
    insert(span.statement().file(), span.writtenEnd(), sql);
  }

  /** Replaces a span whole, with the comments in it. */
  void rewrite(Span span, String sql) {
    splice(span.statement().file(), span.writtenStart(), span.writtenEnd(), "");
    insert(span.statement().file(), span.writtenStart(), sql);
  }

  /** Adds a statement after another, and after the comment on that one's last line. */
  void addStatement(WrittenStatement after, String sql) {
    ProjectFile file = after.file();
    int end = terminator(after);
    if (end == after.all().writtenEnd()) {
      splice(file, end, end, ";");
    }
    insert(
        file,
        file.endsLine(end) ? file.lineEnd(end) : end,
        "\n" + file.indent(after.all().writtenStart()) + sql + ";");
  }

  /** The written offset after a statement's semicolon, or after its last token if it has none. */
  private static int terminator(WrittenStatement statement) {
    String sql = statement.file().sql();
    int end = statement.tokens().get(statement.tokens().size() - 1).end();
    return LenientTokens.in(sql, end, next(statement)).stream()
        .filter(word -> word.text().equals(";"))
        .findFirst()
        .map(word -> statement.file().end(word.end()))
        .orElseGet(statement.all()::writtenEnd);
  }

  private static int next(WrittenStatement statement) {
    List<WrittenStatement> all = statement.file().statements();
    int at =
        Collections.binarySearch(
            all, statement, Comparator.comparingInt(each -> each.tokens().get(0).start()));
    return at + 1 < all.size()
        ? all.get(at + 1).tokens().get(0).start()
        : statement.file().sql().length();
  }

  /** Removes a statement with all that is inside it, and with the hints above it. */
  void removeStatement(WrittenStatement statement) {
    ProjectFile file = statement.file();
    int start = statement.all().writtenStart();
    cut(file, start, terminator(statement));
    for (int line = file.lineStart(start); line > 0 && file.startsLine(start); ) {
      int above = file.lineStart(line - 1);
      if (!file.endsLine(above)) {
        break;
      }
      if (HINT.matcher(file.written()).region(above, line - 1).matches()) {
        splice(file, above, line, "");
      }
      line = above;
    }
  }

  /** Removes tokens, and keeps the comments between them. */
  void remove(Span span) {
    ProjectFile file = span.statement().file();
    for (Span run : runs(span)) {
      int start = run.writtenStart();
      int end = run.writtenEnd();
      boolean closes =
          span.statement().is(run.to(), ",")
              || span.statement().is(run.to(), ")")
              || run.to() == span.statement().tokens().size();
      int before = run.from() == 0 ? start : span.sub(run.from() - 1, run.from()).writtenEnd();
      if (closes && file.written().substring(before, start).isBlank()) {
        splice(file, before, end, "");
      } else if (file.startsLine(start)) {
        cut(file, start, end);
      } else {
        boolean spaced = before < start && (file.skipSpaces(end) > end || file.endsLine(end));
        splice(
            file, spaced && file.written().charAt(start - 1) == ' ' ? start - 1 : start, end, "");
      }
    }
  }

  /**
   * Removes written text with the space after it, and its lines and hint if it has them to itself.
   */
  private void cut(ProjectFile file, int start, int end) {
    int lineEnd = file.lineEnd(end);
    int rest = file.skipSpaces(end);
    if (file.startsLine(start)
        && (rest == lineEnd || HINT.matcher(file.written()).region(end, lineEnd).matches())) {
      splice(file, file.lineStart(start), Math.min(lineEnd + 1, file.written().length()), "");
    } else {
      splice(file, start, rest, "");
    }
  }

  /** The parts of a span that have nothing but white space between their tokens. */
  private static List<Span> runs(Span span) {
    ProjectFile file = span.statement().file();
    List<Token> tokens = span.statement().tokens();
    List<Span> runs = new ArrayList<>();
    int from = span.from();
    for (int at = from + 1; at <= span.to(); at++) {
      if (at == span.to()
          || !file.sql().substring(tokens.get(at - 1).end(), tokens.get(at).start()).isBlank()) {
        runs.add(span.sub(from, at));
        from = at;
      }
    }
    return runs;
  }

  /**
   * Edits a list that has commas between its items, in the layout that it has.
   *
   * @param added the new items, by the index of the item that they follow; -1 for the front
   */
  void editList(List<Span> items, Set<Integer> removed, ListMultimap<Integer, String> added) {
    WrittenStatement statement = items.get(0).statement();
    ProjectFile file = statement.file();
    int first = items.get(0).writtenStart();
    int last = items.get(items.size() - 1).writtenEnd();
    if (first > last
        || (file.hasTag(first, last) && file.written().substring(first, last).contains("{%"))) {
      throw UnsafeEditException.byHand("a template's tags decide what its list holds");
    }
    IntFunction<Span> comma =
        index -> statement.span(items.get(index).to(), items.get(index).to() + 1);
    boolean leading = items.size() > 1 && file.startsLine(comma.apply(0).writtenStart());
    int lastKept =
        IntStream.range(0, items.size()).filter(index -> !removed.contains(index)).max().orElse(-1);
    ListMultimap<Integer, String> after = ArrayListMultimap.create();
    for (int index = -1, kept = -1; index < items.size(); index++) {
      kept = removed.contains(index) ? kept : index;
      after.putAll(kept, added.get(index));
    }
    String gap = file.startsLine(first) ? "\n" + file.indent(first) : " ";
    if (lastKept < 0) {
      splice(file, first, last, "");
      insert(file, first, String.join("," + gap, after.get(-1)));
      return;
    }
    if (after.containsKey(-1)) {
      int at = file.startsLine(first) ? file.lineStart(first) - 1 : first;
      insert(
          file,
          at,
          at == first
              ? String.join(", ", after.get(-1)) + ", "
              : gap + String.join("," + gap, after.get(-1)) + ",");
    }
    boolean anyKept = false;
    for (int index = 0; index < items.size(); index++) {
      Span item = items.get(index);
      boolean hasComma = index + 1 < items.size();
      if (removed.contains(index)) {
        int start = (leading && index > 0 ? comma.apply(index - 1) : item).writtenStart();
        int end = (!leading && hasComma ? comma.apply(index) : item).writtenEnd();
        if (index > lastKept && !file.startsLine(start)) {
          splice(file, file.written().charAt(start - 1) == ' ' ? start - 1 : start, end, "");
        } else {
          // The comment on an item's own line is about that item.
          int lineEnd = file.lineEnd(end);
          boolean ownLine =
              file.startsLine(start) && file.endsLine(end) && !file.hasTag(end, lineEnd);
          cut(file, start, ownLine ? lineEnd : end);
        }
        continue;
      }
      if (leading && !anyKept && index > 0) {
        splice(
            file, comma.apply(index - 1).writtenStart(), comma.apply(index - 1).writtenEnd(), " ");
      }
      anyKept = true;
      List<String> more = after.get(index);
      boolean trailing = hasComma && !leading;
      int end = (trailing ? comma.apply(index) : item).writtenEnd();
      if (trailing && index == lastKept && more.isEmpty()) {
        splice(file, comma.apply(index).writtenStart(), end, "");
      } else if (!more.isEmpty()) {
        boolean ownLine = file.endsLine(end);
        int at = ownLine ? file.lineEnd(end) : end;
        String lead =
            ownLine || file.startsLine(item.writtenStart())
                ? "\n" + file.indent((leading ? comma.apply(0) : item).writtenStart())
                : " ";
        if (leading) {
          insert(file, at, lead + ", " + String.join(lead + ", ", more));
        } else {
          splice(file, end, end, trailing ? "" : ",");
          insert(file, at, lead + String.join("," + lead, more) + (index < lastKept ? "," : ""));
        }
      }
    }
  }

  /** Makes a span say what the SQL does, by changing only the tokens that differ. */
  void merge(Span span, String sql) {
    WrittenStatement statement = span.statement();
    ProjectFile file = statement.file();
    Lexicon lexicon = statement.grammar().lexicon();
    Cursor cursor = Cursor.over(lexicon, sql, Location.NONE);
    List<Token> wanted = IntStream.range(0, cursor.size()).mapToObj(cursor::token).toList();
    List<Token> old = statement.tokens().subList(span.from(), span.to());
    List<String> keys = wanted.stream().map(token -> key(lexicon, token)).toList();
    Set<String> stillUsed = Set.copyOf(keys);
    List<Mention> mentions = variables.in(sql);
    for (AbstractDelta<String> delta :
        deltas(old.stream().map(token -> key(lexicon, token)).toList(), keys)) {
      int from = span.from() + delta.getSource().getPosition();
      Span gone = span.sub(from, from + delta.getSource().size());
      Chunk<String> come = delta.getTarget();
      if (come.size() == 0) {
        remove(gone);
        continue;
      }
      Token head = wanted.get(come.getPosition());
      int end = wanted.get(come.last()).end();
      if (gone.to() - from == 1
          && come.size() == 1
          && statement.isString(from)
          && head.type() == Token.Type.STRING) {
        mergeString(
            lexicon,
            file,
            statement.tokens().get(from),
            head.value(),
            sql.substring(head.start(), end));
        continue;
      }
      int at = gone.isEmpty() ? span.sub(from - 1, from).writtenEnd() : gone.writtenStart();
      String text =
          file.fillsMarkersAt(at)
              ? variables.template(sql, mentions, head.start(), end, Templates::escapeInline)
              : sql.substring(head.start(), end);
      // White space is added wherever the new text has it and the file does not.
      int previous = come.getPosition() == 0 ? -1 : wanted.get(come.getPosition() - 1).end();
      String space = previous < 0 ? " " : sql.substring(previous, head.start());
      boolean spaceAfter = cursor.token(come.last() + 1).start() > end;
      if (gone.isEmpty()) {
        boolean newLine = space.contains("\n");
        at =
            newLine && file.endsLine(at) && from < statement.tokens().size()
                ? file.lineEnd(at)
                : at;
        space = newLine ? space.substring(space.lastIndexOf('\n')) : space.isEmpty() ? "" : " ";
        splice(file, at, at, space + text + (spaceAfter && !isSpace(file, at) ? " " : ""));
        continue;
      }
      for (int i = from; i < gone.to(); i++) {
        if (!stillUsed.contains(key(lexicon, statement.tokens().get(i)))
            || !file.fillsMarkersAt(at)) {
          requireNoVariable(
              file, span.sub(i, i + 1).writtenStart(), span.sub(i, i + 1).writtenEnd());
        }
      }
      requireNoSecret(text);
      List<Span> runs = runs(gone);
      int stop = runs.get(0).writtenEnd();
      splice(
          file,
          at,
          stop,
          (previous >= 0 && !space.isEmpty() && !isSpace(file, at - 1) ? " " : "")
              + text
              + (spaceAfter && !isSpace(file, stop) ? " " : ""));
      runs.stream().skip(1).forEach(this::remove);
    }
  }

  private static boolean isSpace(ProjectFile file, int at) {
    return at >= file.written().length() || Character.isWhitespace(file.written().charAt(at));
  }

  /** Changes only the words of a string that differ, so that its variables and secrets stay. */
  private void mergeString(
      Lexicon lexicon, ProjectFile file, Token old, String wanted, String literal) {
    String before = file.sql().substring(old.start(), old.end());
    // A model keeps a body without the white space around it.
    String padded = old.value();
    boolean isBody = literal.startsWith("$$") && wanted.equals(wanted.strip()) && !padded.isBlank();
    String value =
        isBody
            ? padded.substring(0, padded.length() - padded.stripLeading().length())
                + wanted
                + padded.substring(padded.stripTrailing().length())
            : wanted;
    boolean dollars = before.startsWith("$$") && !value.contains("$$") && !value.endsWith("$");
    String after =
        dollars
            ? "$$" + value + "$$"
            : before.startsWith("'")
                    && literal.startsWith("$$")
                    && !lexicon.has(Lexicon.Feature.STANDARD_STRINGS)
                ? "'"
                    + value
                        .replace("\\", "\\\\")
                        .replace("'", before.contains("\\'") ? "\\'" : "''")
                    + "'"
                : literal;
    List<MatchResult> from = PIECE.matcher(before).results().toList();
    List<MatchResult> to = PIECE.matcher(after).results().toList();
    List<Mention> mentions = variables.in(after);
    for (AbstractDelta<String> delta :
        deltas(
            Lists.transform(from, MatchResult::group), Lists.transform(to, MatchResult::group))) {
      Chunk<String> gone = delta.getSource();
      Chunk<String> come = delta.getTarget();
      if (gone.size() > 0 && come.size() == 1 && SecretPlaceholders.isOne(come.getLines().get(0))) {
        continue;
      }
      int offset =
          old.start()
              + (gone.getPosition() < from.size()
                  ? from.get(gone.getPosition()).start()
                  : before.length());
      int start = offset < old.end() ? file.start(offset) : file.end(offset);
      int end = gone.size() == 0 ? start : file.end(old.start() + from.get(gone.last()).end());
      String text = "";
      if (come.size() > 0) {
        int head = to.get(come.getPosition()).start();
        int tail = to.get(come.last()).end();
        text =
            file.fillsMarkersAt(start)
                ? variables.template(after, mentions, head, tail, Templates::escapeInline)
                : after.substring(head, tail);
        requireNoVariable(file, start, end);
        if (gone.size() > 0) {
          requireNoSecret(text);
        }
      }
      splice(file, start, end, text);
    }
  }

  private static void requireNoVariable(ProjectFile file, int start, int end) {
    if (start < end && file.hasVariable(start, end)) {
      throw ProjectFile.fromVariable();
    }
  }

  private static void requireNoSecret(String text) {
    if (!SecretPlaceholders.secretsIn(text).isEmpty()) {
      throw UnsafeEditException.byHand("the text that changes holds a secret");
    }
  }

  private static List<AbstractDelta<String>> deltas(List<String> before, List<String> after) {
    Multiset<String> old = HashMultiset.create(before);
    if (before.size() + after.size() > MOST_ALIGNED
        && before.size()
                + after.size()
                - 2 * Multisets.intersection(old, HashMultiset.create(after)).size()
            > MOST_ALIGNED / 10) {
      throw UnsafeEditException.byHand("too much of its text differs");
    }
    return DiffUtils.diff(before, after).getDeltas();
  }

  /** What two spellings of a token have in common. */
  static String key(Lexicon lexicon, Token token) {
    return token.isName() ? "n" + lexicon.objectName(token) : token.type() + " " + token.value();
  }

  /** Removes an item with one of the commas beside it, or runs {@code alone} if it has none. */
  void removeItem(Span item, Runnable alone) {
    if (item.statement().is(item.to(), ",")) {
      remove(item.sub(item.from(), item.to() + 1));
    } else if (item.statement().is(item.from() - 1, ",")) {
      remove(item.sub(item.from() - 1, item.to()));
    } else {
      alone.run();
    }
  }
}
