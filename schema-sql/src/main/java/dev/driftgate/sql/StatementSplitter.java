package dev.driftgate.sql;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Internal;
import dev.driftgate.model.SchemaException;
import dev.driftgate.sql.shared.syntax.WordCache;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits a source into statements. A scripting block is one statement, including its semicolons.
 */
public final class StatementSplitter {
  private static final ImmutableSet<String> BLOCK_OWNERS =
      ImmutableSet.of("PROCEDURE", "FUNCTION", "TASK", "ALERT");
  private static final ImmutableSet<String> BEFORE_BLOCK = ImmutableSet.of("AS", "THEN", "ACTION");
  private static final ImmutableSet<String> BEFORE_LABEL =
      ImmutableSet.of("AS", ";", "BEGIN", "ATOMIC", "THEN", "ELSE", "DO", "LOOP", "REPEAT");

  /**
   * The tokens after BEGIN which show that it starts a transaction or is a name, and opens no
   * block.
   */
  private static final ImmutableSet<String> NO_BLOCK =
      ImmutableSet.of(
          ";", "TRANSACTION", "WORK", "NAME", ",", ")", "::", "FROM", "AS", "WHEN", "ELSE");

  private static final ImmutableSet<String> UNCOUNTED_ENDS =
      ImmutableSet.of("IF", "FOR", "WHILE", "LOOP", "REPEAT");

  private static final ImmutableSet<String> BEFORE_NAME =
      ImmutableSet.of(
          "AS", ",", ".", "SELECT", "FROM", "JOIN", "BY", "TABLE", "VIEW", "COLUMN", "TO",
          "EXISTS");
  private static final Pattern AFTER_BATCH =
      Pattern.compile(
          "(?i)(?:\\s++|--.*+|/\\*(?s:.*?)\\*/){0,200}+(?:\\z|(?:CREATE|ALTER|DROP|INSERT|UPDATE|DELETE|MERGE"
              + "|TRUNCATE|GRANT|REVOKE|USE|OPTIMIZE|COMMENT\\s++ON)\\b)");

  private final Source source;
  private final List<Gap> unreadCells = new ArrayList<>();
  private final Lexer lexer;
  private final TokenLimit length;
  private final List<Token> tokens = new ArrayList<>(128);
  private final boolean declareOpensBlock;
  private @Nullable Token lookahead;

  /** A lexing error met while looking past the previous statement. */
  private @Nullable SchemaException failure;

  /** Creates a splitter at the start of the source. */
  public StatementSplitter(Grammar grammar, Source source) {
    this(grammar, source, WordCache.forLength(source.text().length()));
  }

  /** Creates a splitter that shares a word cache with others. */
  @Internal
  public StatementSplitter(Grammar grammar, Source source, WordCache wordCache) {
    this(grammar.lexicon(), grammar.declareOpensBlock(), source, wordCache);
  }

  /** Whether the text, as the body of a routine, has semicolons only inside a scripting block. */
  static boolean isOneBlock(Lexicon lexicon, Source source) {
    if (source.text().indexOf(';') < 0) {
      return false;
    }
    StatementSplitter splitter =
        new StatementSplitter(lexicon, true, source, WordCache.forLength(source.text().length()));
    splitter.takeUpToSemicolon(true);
    return splitter.peek().type() == Token.Type.END;
  }

  private StatementSplitter(
      Lexicon lexicon, boolean declareOpensBlock, Source source, WordCache wordCache) {
    source.unreadCode().ifPresent(unreadCells::addAll);
    this.source =
        lexicon.has(Lexicon.Feature.NOTEBOOK_CELLS) && source.unreadCode().isEmpty()
            ? NotebookCells.unwrap(source, unreadCells::add)
            : source;
    this.lexer = new Lexer(lexicon, this.source, 0, this.source.text().length(), wordCache);
    this.length = new TokenLimit(this.source);
    this.declareOpensBlock = declareOpensBlock;
  }

  /** A gap for each of a notebook's cells that is not SQL, and is not known to be harmless. */
  public List<Gap> unreadCells() {
    return List.copyOf(unreadCells);
  }

  /**
   * The next statement, or empty at the end.
   *
   * @throws SchemaException if a string, comment or block is never closed, or the statement is too
   *     long
   */
  public Optional<Statement> next() {
    tokens.clear();
    length.startStatement();
    while (peek().is(";") || isBatchEnd(peek())) {
      take();
    }
    takeUpToSemicolon(false);
    if (tokens.isEmpty()) {
      return Optional.empty();
    }
    Token last = peek().is(";") ? take() : tokens.get(tokens.size() - 1);
    return Optional.of(new Statement(source, new ArrayList<>(tokens), hintsThrough(last)));
  }

  private void takeUpToSemicolon(boolean isBody) {
    tokens.clear();
    boolean mayHoldBlock = isBody;
    for (Token token = peek(); !endsStatement(token); token = peek()) {
      lookahead = null;
      boolean blockPlace =
          tokens.isEmpty()
              || (tokens.size() == 2 && endsWithLabel())
              || (mayHoldBlock
                  && (BEFORE_BLOCK.contains(tokens.get(tokens.size() - 1).keyword())
                      || endsWithLabel()));
      mayHoldBlock |= tokens.size() < 6 && BLOCK_OWNERS.contains(token.keyword());
      tokens.add(token);
      if (blockPlace && (beginsBlock(token) || (token.is("DECLARE") && declareOpensBlock))) {
        int opened = tokens.size();
        block();
        if (tokens.subList(opened, tokens.size()).stream().anyMatch(inner -> inner.is(";"))) {
          endAfterBlock();
        }
      }
    }
  }

  private boolean endsStatement(Token token) {
    return token.type() == Token.Type.END || token.is(";") || isBatchEnd(token);
  }

  /** Whether this is a GO on a line of its own, by which some migration tools split a file. */
  private boolean isBatchEnd(Token token) {
    if (!token.is("GO")) {
      return false;
    }
    if (tokens.isEmpty()) {
      return true;
    }
    Token previous = tokens.get(tokens.size() - 1);
    return source.text().substring(previous.end(), token.start()).contains("\n")
        && !BEFORE_NAME.contains(previous.keyword())
        && AFTER_BATCH
            .matcher(source.text())
            .region(token.end(), source.text().length())
            .lookingAt();
  }

  /**
   * Whether the tokens end with a label: a name and a colon where a statement can start. Elsewhere
   * those begin a JSON path.
   */
  private boolean endsWithLabel() {
    int size = tokens.size();
    return size >= 2
        && tokens.get(size - 1).is(":")
        && tokens.get(size - 2).isName()
        && (size == 2 || BEFORE_LABEL.contains(tokens.get(size - 3).keyword()));
  }

  /**
   * Checks that only a label follows a block's END. Another statement there would be taken for part
   * of the body, and go unread.
   */
  private void endAfterBlock() {
    Token end = tokens.get(tokens.size() - 1);
    if (peek().isName()) {
      tokens.add(take());
    }
    if (!endsStatement(peek())) {
      throw source.syntaxError(
          end.start(), "more follows the END of this block", "put a semicolon after it");
    }
  }

  private boolean beginsBlock(Token token) {
    return token.is("BEGIN")
        && peek().type() != Token.Type.END
        && !NO_BLOCK.contains(peek().keyword());
  }

  private void block() {
    Token opener = tokens.get(tokens.size() - 1);
    boolean begun = opener.is("BEGIN");
    int depth = begun ? 1 : 0;
    boolean until = false;
    while (!begun || depth > 0) {
      Token previous = tokens.get(tokens.size() - 1);
      Token token = take();
      if (token.type() == Token.Type.END) {
        throw source.syntaxError(opener.start(), "this block is never closed", "end it with END");
      }
      boolean labelled = token.is("BEGIN") && !peek().is("END") && endsWithLabel();
      tokens.add(token);
      if (previous.is(".") || (previous.is(":") && !labelled)) {
        continue;
      }
      if (beginsBlock(token) || (token.is("CASE") && !previous.is("END"))) {
        begun |= token.is("BEGIN");
        depth++;
      } else if (token.is("UNTIL") && previous.is(";")) {
        until = true;
      } else if (until && token.is("END") && peek().is("REPEAT")) {
        // This END follows the loop's condition, and not a semicolon.
        until = false;
      } else if (token.is("END")
          && !(previous.is(";") && UNCOUNTED_ENDS.contains(peek().keyword()))) {
        depth--;
      }
    }
  }

  /** A hint after the semicolon, on the same line, still belongs to the statement. */
  private List<Hint> hintsThrough(Token last) {
    try {
      peek();
    } catch (SchemaException e) {
      failure = e;
    }
    List<Hint> taken = new ArrayList<>();
    Deque<Hint> hints = lexer.hints();
    while (!hints.isEmpty()
        && (hints.getFirst().start() < last.end() || hints.getFirst().trailing())) {
      taken.add(hints.removeFirst());
    }
    return taken;
  }

  private Token peek() {
    if (failure != null) {
      throw failure;
    }
    if (lookahead == null) {
      length.check(tokens);
      lookahead = lexer.next();
    }
    return lookahead;
  }

  private Token take() {
    Token token = peek();
    lookahead = null;
    return token;
  }
}
