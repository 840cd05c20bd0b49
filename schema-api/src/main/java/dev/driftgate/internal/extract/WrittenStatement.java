package dev.driftgate.internal.extract;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectName;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One statement of a project's file, with the searches that find its parts. Ranges count tokens.
 */
final class WrittenStatement {
  private static final ImmutableSet<String> GENERIC_TYPES =
      ImmutableSet.of("ARRAY", "MAP", "STRUCT");

  private final ProjectFile file;
  private final Grammar grammar;
  private final List<Token> tokens;

  WrittenStatement(ProjectFile file, Grammar grammar, List<Token> tokens) {
    this.file = file;
    this.grammar = grammar;
    this.tokens = tokens;
  }

  ProjectFile file() {
    return file;
  }

  Grammar grammar() {
    return grammar;
  }

  List<Token> tokens() {
    return tokens;
  }

  /** The tokens from {@code from} up to {@code to}. */
  record Span(WrittenStatement statement, int from, int to) {
    Span sub(int start, int end) {
      return new Span(statement, start, end);
    }

    Span startingAt(int start) {
      return sub(start, to);
    }

    boolean isEmpty() {
      return from >= to;
    }

    /** The first position outside brackets that passes a test; {@code to} if there is none. */
    int find(IntPredicate test) {
      int at = from;
      while (at < to && !test.test(at)) {
        at = statement.after(at);
      }
      return Math.min(at, to);
    }

    boolean mentions(String name) {
      return IntStream.range(from, to).anyMatch(at -> statement.names(at, name));
    }

    /** The parts between commas. */
    List<Span> items() {
      List<Span> items = new ArrayList<>();
      for (int at = from; at < to; at = items.get(items.size() - 1).to + 1) {
        items.add(sub(at, startingAt(at).find(i -> statement.is(i, ","))));
      }
      return items;
    }

    String sql() {
      return statement
          .file
          .sql()
          .substring(statement.tokens.get(from).start(), statement.tokens.get(to - 1).end());
    }

    int writtenStart() {
      return statement.file.start(statement.tokens.get(from).start());
    }

    int writtenEnd() {
      return statement.file.end(statement.tokens.get(to - 1).end());
    }
  }

  Span all() {
    return new Span(this, 0, tokens.size());
  }

  Span span(int from, int to) {
    return new Span(this, from, to);
  }

  Location location(int at) {
    return file.locate(tokens.get(at).start());
  }

  /** Whether these upper-case words or symbols stand at a position. */
  boolean is(int at, String phrase) {
    int next = at;
    for (String word : Splitter.on(' ').split(phrase)) {
      if (next < 0 || next >= tokens.size() || !tokens.get(next++).is(word)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a statement about an object is its definition, whatever verb a tool gives that. */
  boolean defines() {
    return !is(0, "ALTER") && !is(0, "COMMENT");
  }

  boolean isAny(int at, Collection<String> phrases) {
    return phrases.stream().anyMatch(phrase -> is(at, phrase));
  }

  boolean isString(int at) {
    return at < tokens.size() && tokens.get(at).type() == Token.Type.STRING;
  }

  /** Whether the token is this name, bare, quoted or as a string. */
  boolean names(int at, String name) {
    return at < tokens.size() && tokens.get(at).value().equalsIgnoreCase(name);
  }

  /** The position after a token, or after the bracket that it opens. */
  int after(int at) {
    int depth = 0;
    int angles = 0;
    int next = at;
    do {
      Token token = tokens.get(next);
      if (token.opens() || token.closes()) {
        depth += token.opens() ? 1 : -1;
      } else if (token.is("<")
          && next > 0
          && GENERIC_TYPES.contains(tokens.get(next - 1).keyword())) {
        angles++;
      } else if (angles > 0 && token.keyword().startsWith(">")) {
        angles -= token.keyword().length();
      }
      next++;
    } while ((depth > 0 || angles > 0) && next < tokens.size());
    return next;
  }

  /** The content of the bracket that opens at a position. */
  Span inside(int at) {
    return span(at + 1, after(at) - 1);
  }

  /** The dotted name whose last part is at a position. */
  Span nameEndingAt(int at) {
    int from = at;
    while (is(from - 1, ".")) {
      from -= is(from - 2, ".") ? 1 : 2;
    }
    return span(from, at + 1);
  }

  /** Where the statement first names an object, qualified or not, or builds its name. */
  Optional<Span> nameOf(ObjectName name) {
    for (int at = 1; at < tokens.size(); at++) {
      if (is(at, "IDENTIFIER (")) {
        return Optional.of(span(at, after(at + 1)));
      }

      if (tokens.get(at).isName() && names(at, name.simple())) {
        List<String> parts = parts(nameEndingAt(at));
        int omitted = name.parts().size() - parts.size();
        if (omitted >= 0 && name.parts().subList(omitted, name.parts().size()).equals(parts)) {
          return Optional.of(nameEndingAt(at));
        }
      }
    }
    return Optional.empty();
  }

  private List<String> parts(Span name) {
    return tokens.subList(name.from, name.to).stream()
        .filter(Token::isName)
        .map(grammar.lexicon()::objectName)
        .toList();
  }

  /** The containers that the statement leaves out of a name, and so takes from its session. */
  List<String> session(ObjectName name) {
    return nameOf(name)
        .filter(span -> !is(span.from, "IDENTIFIER ("))
        .map(span -> name.parts().subList(0, name.parts().size() - parts(span).size()))
        .orElse(List.of());
  }
}
