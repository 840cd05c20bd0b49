package dev.driftgate.sql.shared.secrets;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import com.google.common.graph.Traverser;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.shared.SecretPlaceholders;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Token;
import dev.driftgate.sql.shared.secrets.SecretFinder.Found;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Masks the secrets in a script's statements. A variable holds one, whatever it is called, if its
 * value reaches a secret's place anywhere in the script, also through other variables.
 */
public final class ScriptSecrets {
  private static final ImmutableSet<String> BEFORE_ASSIGNMENT =
      ImmutableSet.of(";", "BEGIN", "DECLARE", "THEN", "ELSE", "DO", "LOOP");

  /** How many tokens at a statement's start are searched for FUNCTION or PROCEDURE. */
  private static final int ROUTINE_HEAD = 8;

  private final Grammar grammar;

  private final KnownSecrets known;
  private final Map<String, ValueEvidence> secretVariables = new HashMap<>();

  /** An assignment to variables. {@code session} is true for a SET outside any block. */
  private record Assignment(List<String> variables, Cursor value, boolean session) {}

  /**
   * A statement without its secrets.
   *
   * @param removed where they were in the statement's source
   */
  public record Masked(String sql, List<Found> removed) {}

  /** {@code outside} has the credentials that are known from beyond these statements. */
  public ScriptSecrets(Grammar grammar, List<? extends Cursor> statements, KnownSecrets outside) {
    this.grammar = grammar;

    Table<String, Integer, SecretSlot> parameters = HashBasedTable.create();
    statements.stream()
        .filter(statement -> tokens(statement).limit(ROUTINE_HEAD).anyMatch(SqlLexing::isRoutine))
        .forEach(statement -> parameters.putAll(SecretFinder.parameters(text(statement))));
    known = withAttributes(grammar, outside).withParameters(parameters);
    SetMultimap<String, String> madeFrom = HashMultimap.create();
    Map<String, ValueEvidence> used = new HashMap<>();
    for (Cursor statement : statements) {
      for (Assignment assignment : assignments(statement)) {
        List<String> parts =
            tokens(assignment.value()).filter(Token::isName).map(ScriptSecrets::variable).toList();
        for (String variable : assignment.variables()) {
          madeFrom.putAll(variable, parts);
          used.put(variable, SecretNames.evidence(variable, false));
        }
      }
    }
    for (int i = 0; i < statements.size() && !used.isEmpty(); i++) {
      SecretFinder.variables(text(statements.get(i)), known)
          .forEach((variable, evidence) -> used.merge(variable, evidence, ValueEvidence::atMost));
    }
    for (ValueEvidence evidence :
        List.of(
            ValueEvidence.GENERATED,
            ValueEvidence.IRREGULAR,
            ValueEvidence.LONG,
            ValueEvidence.ANY)) {
      Traverser.<String>forGraph(madeFrom::get)
          .breadthFirst(Maps.filterValues(used, evidence::equals).keySet())
          .forEach(variable -> secretVariables.put(variable, evidence));
    }
  }

  private static KnownSecrets withAttributes(Grammar grammar, KnownSecrets outside) {
    Map<String, ValueEvidence> attributes = new HashMap<>();
    grammar.kindNames().kinds().stream()
        .flatMap(kind -> kind.attributes().stream())
        .filter(Attribute::isSecret)
        .forEach(
            secret -> attributes.put(secret.name().toLowerCase(Locale.ROOT), ValueEvidence.ANY));
    return outside.withNames(attributes);
  }

  /** A quick test of a script's text, which fails only if no search would find a secret in it. */
  public static Predicate<String> mayHoldSecrets(Grammar grammar, KnownSecrets outside) {
    KnownSecrets known = withAttributes(grammar, outside);
    return text -> SecretCues.occurIn(text, known);
  }

  private static Stream<Token> tokens(Cursor cursor) {
    return IntStream.range(0, cursor.size()).mapToObj(cursor::token);
  }

  private static String variable(Token token) {
    return CharMatcher.is('$').trimLeadingFrom(token.value()).toLowerCase(Locale.ROOT);
  }

  private static String text(Cursor statement) {
    return statement
        .source()
        .text()
        .substring(statement.token(0).start(), statement.token(statement.size() - 1).end());
  }

  /**
   * The assignments by SET, DECLARE, LET and {@code :=}, at the top level and in a scripting block.
   */
  private static List<Assignment> assignments(Cursor statement) {
    List<Assignment> found = new ArrayList<>();
    Cursor cursor = statement.slice(0, statement.size());
    boolean declaring = false;
    while (!cursor.atEnd()) {
      declaring = cursor.at("DECLARE") || (declaring && !cursor.at("BEGIN"));
      boolean starts =
          cursor.position() == 0 || BEFORE_ASSIGNMENT.contains(cursor.peek(-1).keyword());
      if (cursor.at("DECLARE")
          || !starts
          || !(cursor.acceptAny("SET", "LET")
              || (declaring && cursor.peek().isName())
              || (cursor.peek(1).is(":") && cursor.peek(2).is("=")))) {
        cursor.next();
        continue;
      }
      boolean session = cursor.position() == 1 && cursor.token(0).is("SET");
      cursor.skip("OR REPLACE");
      cursor.acceptAny("VARIABLE", "VAR");
      boolean several = cursor.at("(");
      List<String> variables = new ArrayList<>();
      while (!cursor.atEnd() && !cursor.at(";") && !cursor.acceptAny("=", "DEFAULT")) {
        Token token = cursor.next();
        if (token.isName() && (several || variables.isEmpty())) {
          variables.add(variable(token));
        }
      }
      int from = cursor.position();
      while (!cursor.atEnd() && !cursor.at(";")) {
        cursor.next();
      }
      Cursor value = cursor.slice(from, cursor.position());
      List<Cursor> items = several ? items(value) : List.of();
      if (items.size() == variables.size()) {
        Streams.zip(
                variables.stream().map(List::of),
                items.stream(),
                (one, item) -> new Assignment(one, item, session))
            .forEach(found::add);
      } else {
        found.add(new Assignment(variables, value, session));
      }
    }
    return found;
  }

  /** The items of a list in parentheses. */
  private static List<Cursor> items(Cursor list) {
    List<Cursor> items = new ArrayList<>();
    int from = 1;
    int depth = 0;
    for (int i = 0; i < list.size() && list.token(0).is("("); i++) {
      Token token = list.token(i);
      if (depth == 1 && (token.is(",") || token.closes())) {
        items.add(list.slice(Math.min(from, i), i));
        from = i + 1;
      }
      depth += token.opens() ? 1 : token.closes() ? -1 : 0;
    }
    return items;
  }

  /**
   * Masks one of the statements.
   *
   * @param owner the prefix of each placeholder's name
   */
  public Masked mask(Cursor statement, String owner) {
    String sql = text(statement);
    int start = statement.token(0).start();
    SecretMasker masker =
        new SecretMasker(grammar.lexicon(), () -> owner, () -> SecretPlaceholders.secretsIn(sql));
    List<Found> assigned =
        assignments(statement).stream()
            .flatMap(this::secretsOf)
            .map(value -> value.movedBy(-start))
            .toList();
    String masked = masker.sql("", sql, TextKind.CLAUSES, known, assigned);
    return new Masked(masked, masker.removed.stream().map(place -> place.movedBy(start)).toList());
  }

  /** The strings that a secret variable is given, except for conditions and a vault's names. */
  private Stream<Found> secretsOf(Assignment assignment) {
    String variable =
        assignment.variables().stream().min(Comparator.comparing(this::evidence)).orElse("");
    Cursor value = assignment.value();
    List<Found> constants = new ArrayList<>();
    boolean condition = false;
    while (!value.atEnd()) {
      Token token = value.next();
      condition =
          token.is("WHEN")
              || token.is("WHERE")
              || (condition && !token.is("THEN") && !token.is("ELSE") && !token.is(","));
      if (value.at("(") && SecretNames.isVault(variable(token))) {
        value.skipTerm();
      } else if (token.type() == Token.Type.STRING
          && !condition
          && !value.peek(-2).is("=")
          && !value.at("=")
          && SecretValues.meets(evidence(variable), token.value())) {
        String sql = value.source().text();
        constants.add(
            new Found(
                SqlLexing.startOf(sql, token),
                SqlLexing.endOf(sql, token),
                variable,
                false,
                LiteralRanges.Sort.STRING));
      } else if (token.type() == Token.Type.NUMBER
          && assignment.session()
          && value.size() == 1
          && SecretValues.meets(evidence(variable), token.value())) {
        constants.add(
            new Found(token.start(), token.end(), variable, true, LiteralRanges.Sort.OPTION));
      }
    }
    return constants.stream();
  }

  private ValueEvidence evidence(String variable) {
    return secretVariables.getOrDefault(variable, ValueEvidence.NONE);
  }
}
