package dev.driftgate.internal.template;

import dev.driftgate.internal.template.text.ExpressionTokens;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.Statement;
import dev.driftgate.sql.StatementSplitter;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A template as SQL that can be lexed without any variable. Every position stays: a marker that
 * gives a value becomes a word, and tags and the blocks that they capture become spaces.
 */
public final class BlankedTemplate {
  /** The letter that replaces each character of a marker that gives a value. */
  public static final char VALUE = '\u01C2';

  private final Source file;
  private final Source sql;
  private final BitSet markers = new BitSet();
  private final BitSet tags = new BitSet();

  /** A file that has no markers. */
  BlankedTemplate(Source file) {
    this.file = file;
    sql = Source.derived(file.text(), file::locate);
  }

  BlankedTemplate(Source file, List<TemplatePiece> pieces) {
    this.file = file;
    char[] text = file.text().toCharArray();
    int from = 0;
    int captured = 0;
    boolean value = false;
    boolean tag = false;
    for (TemplatePiece piece : pieces) {
      if (piece.type() == TemplatePiece.Type.TAG) {
        tag = true;
        captured += capture(piece);
      } else if (piece.type() != TemplatePiece.Type.TEXT) {
        value = true;
      } else if (captured <= 0) {
        cover(text, from, piece.offset(), value && !tag);
        from = piece.offset() + piece.text().length();
        value = tag = false;
      }
    }
    cover(text, from, text.length, value && !tag);
    sql = Source.derived(new String(text), file::locate);
  }

  /** 1 for a tag that starts capturing text for use elsewhere, -1 for its end tag, else 0. */
  private static int capture(TemplatePiece tag) {
    return switch (tag.keyword()) {
      case "macro", "call", "filter" -> 1;
      case "set" -> ExpressionTokens.split(tag.arguments(), "=").size() == 1 ? 1 : 0;
      case "endmacro", "endcall", "endfilter", "endset" -> -1;
      default -> 0;
    };
  }

  private void cover(char[] text, int from, int to, boolean value) {
    Arrays.fill(text, from, to, value ? VALUE : ' ');
    markers.set(from, to);
    tags.set(from, to, !value);
  }

  /** The file as it is written. */
  public String written() {
    return file.text();
  }

  public Source sql() {
    return sql;
  }

  public List<Cursor> statements(Grammar grammar) {
    return statements(grammar, WordCache.forLength(sql.text().length()));
  }

  /** As {@link #statements(Grammar)}, with a cache that many files share. */
  public List<Cursor> statements(Grammar grammar, WordCache words) {
    StatementSplitter splitter = new StatementSplitter(grammar, sql, words);
    List<Cursor> statements = new ArrayList<>();
    for (Optional<Statement> next = splitter.next(); next.isPresent(); next = splitter.next()) {
      statements.add(new Cursor(grammar.lexicon(), next.get().source(), next.get().tokens()));
    }
    return statements;
  }

  public boolean hasMarker(int from, int to) {
    return !markers.isEmpty() && !markers.get(from, to).isEmpty();
  }

  public boolean hasTag(int from, int to) {
    return !tags.get(from, to).isEmpty();
  }
}
