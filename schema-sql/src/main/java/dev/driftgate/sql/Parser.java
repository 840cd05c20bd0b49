package dev.driftgate.sql;

import com.google.common.base.CharMatcher;
import dev.driftgate.model.Location;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cursor that knows its dialect, its session and its statement's hints. */
public final class Parser extends Cursor {
  private static final int LONGEST_NAME = 255;

  private final Grammar grammar;
  private final Session session;
  private final List<Hint> hints;
  private @Nullable ObjectKey subject;

  public Parser(Grammar grammar, Session session, Statement statement) {
    super(grammar.lexicon(), statement.source(), statement.tokens());
    this.grammar = grammar;
    this.session = session;
    this.hints = new ArrayList<>(statement.hints());
  }

  public Grammar grammar() {
    return grammar;
  }

  public Session session() {
    return session;
  }

  public Fragments fragments() {
    return grammar.fragments();
  }

  /** The object that the statement is about, once its name has been read. */
  public Optional<ObjectKey> subject() {
    return Optional.ofNullable(subject);
  }

  /** Reads the name of the object that the statement is about. */
  public ObjectKey readSubject(Namespace namespace) {
    subject = key(namespace);
    return subject;
  }

  public void subject(ObjectKey key) {
    subject = key;
  }

  /** Reads a name, and qualifies it from the session. */
  public ObjectKey key(Namespace namespace) {
    int from = position();
    ObjectName name = name();
    if (name.parts().size() > namespace.depth()) {
      seek(from);
      throw error(
          name
              + " has more than "
              + namespace.depth()
              + " part"
              + (namespace.depth() == 1 ? "" : "s"),
          "remove the extra qualifier, or quote a name that holds a dot");
    }
    if (name.parts().stream()
        .anyMatch(part -> part.codePointCount(0, part.length()) > LONGEST_NAME)) {
      seek(from);
      throw error("this name is longer than " + LONGEST_NAME + " characters", "shorten it");
    }
    return new ObjectKey(namespace, session.qualify(name, namespace.depth()));
  }

  /** Reads a relation's name. What the session cannot qualify is taken to be beside the subject. */
  public ObjectName relation() {
    return key(Namespace.RELATION)
        .name()
        .qualifiedBy(subject == null ? List.of() : subject.name().qualifier(), 3);
  }

  /** Reads a name as written, or as {@code IDENTIFIER(...)} gives it. */
  public ObjectName name() {
    if (!at("IDENTIFIER (")) {
      return dottedName(grammar.defaultSchema());
    }
    Location location = location();
    expect("IDENTIFIER (");
    String text =
        constant()
            .filter(value -> accept(")"))
            .orElseThrow(
                () ->
                    new Unreadable(
                        "its IDENTIFIER(...) is known only at run time; write the name out"));
    Cursor inner = over(lexicon(), text, location);
    ObjectName name = inner.dottedName(grammar.defaultSchema());
    inner.expectEnd();
    return name;
  }

  /** Reads strings and constant variables joined by {@code ||}; empty if anything else comes. */
  public Optional<String> constant() {
    StringBuilder value = new StringBuilder();
    do {
      String variable = CharMatcher.is('$').trimLeadingFrom(peek().keyword());
      if (atString()) {
        value.append(string());
      } else if (session.variable(variable).isPresent()) {
        value.append(session.variable(variable).get());
        next();
      } else {
        return Optional.empty();
      }
    } while (accept("| |"));
    return Optional.of(value.toString());
  }

  /** The hints that nothing has claimed yet. Claiming one removes it from this list. */
  public List<Hint> hints() {
    return hints;
  }
}
