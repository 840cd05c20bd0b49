package dev.driftgate.internal.format;

import static dev.driftgate.internal.format.Keywords.words;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.internal.format.TokenLayout.Before;
import dev.driftgate.model.Kind;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.KindNames;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides one statement's layout. Queries, bodies and expressions are left as they are, since the
 * platform stores them as written.
 */
final class StatementStyle {

  private static final ImmutableSet<String> BEFORE_NAME =
      words(". : , = AFTER COLUMN COLUMNS CONSTRAINT EXISTS REFERENCES");
  private static final ImmutableSet<String> BEFORE_KIND = words("ON IN TO FROM USE GRANT REVOKE");
  private static final ImmutableSet<String> CONSTRAINTS =
      words("CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK");
  private static final ImmutableSet<String> ENDS_DEFAULT =
      words("NOT COMMENT CONSTRAINT PRIMARY UNIQUE REFERENCES WITH MASK");
  private static final ImmutableList<String> BODIES =
      ImmutableList.of("AS", "RETURN", "- >", "WHEN", "IF (", "BEGIN");
  private static final int WIDEST_ALIGNED = 40;

  private final Grammar grammar;
  private final Cursor tokens;
  private final TokenLayout layout;
  private Set<String> keywords = Set.of();

  /** Whether each name follows its kind's keyword, as in a grant. */
  private boolean namesFollowKinds;

  private StatementStyle(Grammar grammar, Cursor tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
    this.layout = new TokenLayout(tokens);
  }

  /** The statement's layout; empty if it defines nothing, or its kind is not supported. */
  static Optional<TokenLayout> of(Grammar grammar, Keywords known, Cursor statement) {
    StatementStyle style = new StatementStyle(grammar, statement);
    return Optional.of(style.layout).filter(layout -> style.statement(known));
  }

  /** Whether the TO just read is that of RENAME, with or without a column or constraint between. */
  private boolean followsRename() {
    int before = -2;
    while (tokens.peek(before - 1).is(".")) {
      before -= 2;
    }
    return tokens.peek(-2).is("RENAME") || tokens.peek(before - 2).is("RENAME");
  }

  private boolean statement(Keywords known) {
    String verb = tokens.peek().keyword();
    layout.keyword(0);
    tokens.next();
    if (List.of("GRANT", "REVOKE", "USE", "COMMENT").contains(verb)) {
      keywords = known.withKinds();
      Cursor ahead = tokens.slice(0, tokens.size());
      while (!ahead.atEnd() && !ahead.at("ON")) {
        ahead.next();
      }
      while (!ahead.atEnd() && tokens.position() <= ahead.position()) {
        keyword(tokens.at(",") ? Before.NOTHING : Before.SPACE);
      }
      namesFollowKinds = true;
      clauses(List.of());
      return true;
    }
    Optional<Kind> kind =
        List.of("CREATE", "DEFINE", "ALTER", "DROP").contains(verb) ? head() : Optional.empty();
    if (kind.isEmpty()) {
      return false;
    }
    Keywords.OfKind own = known.of(kind.get());
    keywords = own.words();
    if (verb.equals("ALTER") || verb.equals("DROP")) {
      clauses(List.of());
      return true;
    }
    if (tokens.at("(") && kind.get().is(Kind.Trait.HAS_COLUMNS) && !tokens.peek(1).is("SELECT")) {
      columns();
    }
    clauses(own.clauseStarts());
    return true;
  }

  private void keyword(Before before) {
    layout.keyword(tokens.position());
    token(before);
  }

  private void token(Before before) {
    layout.put(tokens.position(), before);
    tokens.skipTerm();
  }

  /** Lays out the statement from its verb to the end of the object's name, and returns the kind. */
  private Optional<Kind> head() {
    while (tokens.peek().type() == Token.Type.WORD) {
      int from = tokens.position();
      Optional<KindNames.Entry> entry = grammar.kindNames().read(tokens);
      if (entry.isEmpty()) {
        tokens.next();
      } else {
        tokens.acceptAny("IF NOT EXISTS", "IF EXISTS");
      }
      for (int i = from; i < tokens.position(); i++) {
        layout.keyword(i);
        layout.put(i, Before.SPACE);
      }
      if (entry.isPresent() && tokens.peek().isName()) {
        token(Before.SPACE);
        while (tokens.at(".")
            || (!tokens.atEnd() && tokens.peek(-1).is("."))
            || (tokens.at("(") && tokens.peek(-1).is("IDENTIFIER"))) {
          token(Before.NOTHING);
        }
        return entry.get().kind();
      }
    }
    return Optional.empty();
  }

  /** Lays out a column list, one item to a line, with the types aligned. */
  private void columns() {
    layout.put(tokens.position(), Before.SPACE);
    tokens.next();
    List<Integer> names = new ArrayList<>();
    while (!tokens.at(")")) {
      boolean constraint =
          CONSTRAINTS.contains(tokens.peek().keyword())
              && !grammar.types().isTypeName(tokens.peek(1).keyword());
      if (constraint) {
        keyword(Before.INDENTED_LINE);
        if (tokens.peek(-1).is("CONSTRAINT") && tokens.peek(1).is("EXPECT")) {
          token(Before.SPACE);
          while (!tokens.atItemEnd()) {
            keyword(Before.COLLAPSED);
          }
        }
      } else {
        int name = tokens.position();
        path(Before.INDENTED_LINE);
        if (!tokens.atItemEnd()) {
          if (tokens.position() == name + 1) {
            names.add(name);
          }
          type();
        }
      }
      restOfItem();
      if (tokens.at(",")) {
        token(Before.NOTHING);
      }
    }
    layout.put(tokens.position(), Before.END_OF_LIST);
    tokens.next();
    int widest =
        names.stream()
            .mapToInt(this::width)
            .filter(width -> width <= WIDEST_ALIGNED)
            .max()
            .orElse(0);
    names.forEach(name -> layout.pad(name + 1, Math.max(0, widest - width(name))));
  }

  private void path(Before before) {
    token(before);
    while (tokens.at(".") && tokens.peek(1).isName()) {
      token(Before.NOTHING);
      token(Before.NOTHING);
    }
  }

  private int width(int token) {
    return tokens.token(token).end() - tokens.token(token).start();
  }

  /** Lays out a type. Nested types stay as they are, since field names may be case-sensitive. */
  private void type() {
    int from = tokens.position();
    if (!grammar.types().isTypeName(tokens.peek().keyword())) {
      word(Before.SPACE);
      return;
    }
    grammar.types().read(tokens);
    layout.put(from, Before.SPACE);
    layout.keyword(from);
    boolean nested = false;
    for (int i = from + 1; i < tokens.position(); i++) {
      nested |=
          tokens.token(i).is("<") || (tokens.token(i - 1).is("(") && tokens.token(i).isName());
    }
    for (int i = from + 1; i < tokens.position() && !nested; i++) {
      Token token = tokens.token(i);
      layout.keyword(i);
      layout.put(
          i,
          token.type() == Token.Type.SYMBOL || tokens.token(i - 1).is("(")
              ? Before.NOTHING
              : Before.SPACE);
    }
  }

  private void restOfItem() {
    while (!tokens.atItemEnd()) {
      boolean expression = tokens.at("DEFAULT") && !tokens.peek(-1).is("BY");
      word(
          tokens.at("(") && (tokens.peek(-1).is("KEY") || tokens.peek(-1).is("UNIQUE"))
              ? Before.SPACE
              : Before.COLLAPSED);
      if (expression && !tokens.atItemEnd()) {
        token(Before.SPACE);
        tokens.skipUntil(
            () ->
                ENDS_DEFAULT.contains(tokens.peek().keyword())
                    || tokens.atAny(grammar.columnClauses()));
      }
    }
  }

  /** A clause that begins with one of {@code starts} gets a line of its own. */
  private void clauses(List<String> starts) {
    boolean bare = !tokens.peek(-1).is(")");
    while (!tokens.atEnd()) {
      Token previous = tokens.peek(-1);
      if (tokens.atAny(BODIES) && !previous.is("EXECUTE") && !previous.is("STORED")) {
        keyword(starts.isEmpty() || bare || tokens.at("-") ? Before.SPACE : Before.LINE);
        layout.put(tokens.position(), tokens.at(">") ? Before.NOTHING : Before.BODY);
        return;
      }
      if (namesFollowKinds && kindAndName()) {
        continue;
      }
      if (previous.is("ADD") && newColumns()) {
        continue;
      }
      int length =
          starts.stream().filter(tokens::at).mapToInt(start -> words(start).size()).max().orElse(0);
      boolean value =
          previous.is("=") || previous.is(".") || (previous.is(",") && !tokens.peek(1).is("="));
      if (length > 0 && tokens.peek().isName() && !value) {
        keyword(previous.is("WITH") ? Before.SPACE : Before.LINE);
        for (int i = 1; i < length; i++) {
          keyword(Before.SPACE);
        }
        bare = false;
        kindAndName();
      } else if (!starts.isEmpty() && tokens.peek(1).is("=") && tokens.peek().isName() && !value) {
        token(previous.is("WITH") ? Before.SPACE : Before.LINE);
      } else if (tokens.at("DEFAULT") && starts.isEmpty()) {
        keyword(Before.WRAPPED);
        tokens.skipUntil(tokens::atItemEnd);
        if (!tokens.at(",")) {
          return;
        }
      } else {
        word(
            tokens.at("=") || previous.is("=")
                ? Before.SPACE
                : tokens.at(",") ? Before.NOTHING : Before.WRAPPED);
      }
    }
  }

  private boolean kindAndName() {
    int from = tokens.position();
    if (!BEFORE_KIND.contains(tokens.peek(-1).keyword())
        || grammar.kindNames().read(tokens).isEmpty()) {
      return false;
    }
    int name = tokens.position();
    boolean named = tokens.peek().isName() && !tokens.atAny(List.of("TO", "FROM", "IS", "IF"));
    tokens.seek(from);
    while (named && tokens.position() < name) {
      keyword(Before.WRAPPED);
    }
    if (named) {
      token(Before.WRAPPED);
    }
    return named;
  }

  /** Lays out the columns after an ADD. Returns false if something else follows it. */
  private boolean newColumns() {
    int from = tokens.position();
    do {
      int item = tokens.position();
      tokens.acceptAny("COLUMNS", "COLUMN");
      tokens.accept("IF NOT EXISTS");
      int name = tokens.position();
      boolean list = tokens.at("(");
      boolean typed =
          tokens.peek(1).is(".") || grammar.types().isTypeName(tokens.peek(1).keyword());
      boolean column = tokens.peek().isName() && typed && (name > item || !tokens.at("CONSTRAINT"));
      tokens.seek(item);
      if (!list && !column) {
        break;
      }
      while (tokens.position() < name) {
        keyword(Before.WRAPPED);
      }
      if (list) {
        columns();
      } else {
        path(Before.WRAPPED);
        type();
        restOfItem();
      }
      if (tokens.at(",")) {
        token(Before.NOTHING);
      }
    } while (tokens.peek(-1).is(","));
    return tokens.position() > from;
  }

  /**
   * Lays out a word. It counts as a keyword if it is a known one in a position that no name can
   * take.
   */
  private void word(Before before) {
    Token token = tokens.peek();
    Token previous = tokens.peek(-1);
    boolean truth = token.is("TRUE") || token.is("FALSE");
    boolean lead = token.is("COLUMN") || tokens.at("IF EXISTS") || tokens.at("IF NOT EXISTS");
    boolean option = previous.is(",") && tokens.peek(1).is("=");
    boolean altered = (previous.is("ALTER") || previous.is("MODIFY")) && tokens.peek(1).isName();
    boolean name =
        (altered && !lead && !tokens.atAny(List.of("CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY")))
            || tokens.peek(1).is(".")
            || (BEFORE_NAME.contains(previous.keyword()) && !truth && !lead && !option)
            || (namesFollowKinds && !token.is("ROLE") && (previous.is("TO") || previous.is("FROM")))
            || (previous.is("TO") && followsRename());
    boolean type = previous.is("TYPE") && grammar.types().isTypeName(token.keyword());
    if (!name && type) {
      type();
    } else if (!name && keywords.contains(token.keyword())) {
      keyword(before);
    } else {
      token(before);
    }
  }
}
