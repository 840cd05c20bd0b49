package dev.driftgate.internal.format;

import dev.driftgate.internal.template.BlankedTemplate;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Token;
import java.util.Arrays;
import java.util.BitSet;

/** How each token of one statement is written: what goes before it, and in which letter case. */
final class TokenLayout {
  private static final String INDENT = "  ";

  /** The white space before a token. */
  enum Before {
    /** Whatever is written there. */
    KEPT,
    NOTHING,
    SPACE,
    /** One space, or nothing if nothing is written there. */
    COLLAPSED,
    /** As COLLAPSED, but a line break stays. */
    WRAPPED,
    LINE,
    INDENTED_LINE,
    /** A line of its own, after comments that still belong to the list. */
    END_OF_LIST,
    /** A space, or a new line with the indentation that the rest of the body has. */
    BODY
  }

  private final Cursor tokens;
  private final Before[] before;
  private final int[] padding;
  private final BitSet keywords = new BitSet();

  TokenLayout(Cursor tokens) {
    this.tokens = tokens;
    before = new Before[tokens.size()];
    padding = new int[tokens.size()];
    Arrays.fill(before, Before.KEPT);
  }

  void put(int token, Before what) {
    if (token < before.length) {
      before[token] = what;
    }
  }

  /** Adds spaces before a token, for alignment. */
  void pad(int token, int spaces) {
    padding[token] = spaces;
  }

  void keyword(int token) {
    Token word = tokens.token(token);
    keywords.set(
        token, word.type() == Token.Type.WORD && word.value().indexOf(BlankedTemplate.VALUE) < 0);
  }

  /**
   * Writes the statement.
   *
   * @param text where the tokens' offsets point
   * @param margin the indentation of its first line
   */
  String write(String text, String margin, boolean upperCase) {
    StringBuilder out = new StringBuilder();
    String carried = "";
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.token(i);
      String gap = i == 0 ? "" : text.substring(tokens.token(i - 1).end(), token.start());
      if (token.is(",") && before[i] == Before.NOTHING && i + 1 < tokens.size()) {
        // A comma goes before the comments of the item that it ends.
        out.append(',');
        carried = gap.isBlank() ? "" : gap;
        continue;
      }
      out.append(between(carried.isEmpty() ? gap : carried + gap, i, margin));
      carried = "";
      out.append(
          upperCase && keywords.get(i)
              ? token.keyword()
              : text.substring(token.start(), token.end()));
    }
    return out.toString();
  }

  private String between(String gap, int token, String margin) {
    if (before[token] == Before.KEPT || !Whitespace.isMovable(gap)) {
      return gap;
    }
    boolean plain = gap.isBlank();
    boolean breaks = gap.contains("\n");
    return switch (before[token]) {
      case LINE -> Whitespace.toNewLine(plain ? "" : gap, margin, false);
      case END_OF_LIST ->
          Whitespace.toNewLine(gap.stripTrailing(), margin + INDENT, false).stripTrailing()
              + "\n"
              + margin;
      case BODY -> !plain ? gap : breaks ? gap.substring(gap.lastIndexOf('\n')) : " ";
      case INDENTED_LINE ->
          Whitespace.toNewLine(
              plain && tokens.token(token - 1).is("(") ? "" : gap, margin + INDENT, false);
      default -> {
        if (breaks && (!plain || before[token] == Before.WRAPPED)) {
          yield Whitespace.toNewLine(
              gap, margin + (before[token] == Before.WRAPPED ? INDENT : INDENT + INDENT), false);
        }
        if (!plain) {
          yield " " + gap.strip() + " ";
        }
        boolean joined =
            before[token] == Before.NOTHING
                || (gap.isEmpty()
                    && before[token] != Before.SPACE
                    && !tokens.token(token - 1).is(","));
        yield joined ? "" : " ".repeat(1 + padding[token]);
      }
    };
  }
}
