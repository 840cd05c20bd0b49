package dev.driftgate.snowflake.internal.replay;

import static dev.driftgate.snowflake.RoutineKinds.ARGUMENTS;
import static dev.driftgate.snowflake.RoutineKinds.BODY;
import static dev.driftgate.snowflake.RoutineKinds.EXPRESSION;
import static dev.driftgate.snowflake.RoutineKinds.LANGUAGE;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Fragments;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.replay.Operation;
import dev.driftgate.sql.replay.Warehouse;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Snowflake refuses in the definition of a function or a procedure.
 *
 * @see <a href="https://docs.snowflake.com/developer-guide/udf-stored-procedure-arguments">Defining
 *     arguments</a>
 */
record RoutineRules(Operation operation, Warehouse warehouse, Grammar grammar) {
  private static final ImmutableSet<String> WITH_HANDLER =
      ImmutableSet.of("JAVA", "PYTHON", "SCALA");
  private static final ImmutableSet<String> NOT_IN_JAVASCRIPT =
      ImmutableSet.of("NUMBER", "DECFLOAT", "TIME");
  private static final ImmutableSet<String> BEFORE_STATEMENT =
      ImmutableSet.of("BEGIN", ";", "THEN", "ELSE", "DO", "LOOP");
  private static final ImmutableList<String> SQL_STATEMENTS =
      ImmutableList.of(
          "INSERT INTO",
          "UPDATE",
          "DELETE FROM",
          "MERGE INTO",
          "CREATE",
          "ALTER",
          "DROP",
          "EXECUTE IMMEDIATE");

  Optional<String> refusal() {
    if (!operation.kind().has(ARGUMENTS)
        || !(operation.defines() || operation.is(Operation.Type.RENAME))) {
      return Optional.empty();
    }
    return Signature.of(operation.after(), grammar.fragments())
        .flatMap(
            signature ->
                operation.defines()
                    ? signature.refusal().or(() -> body(signature)).or(() -> overloads(signature))
                    : overloads(signature));
  }

  /** Lists each routine under the argument types of every call that fits it. */
  private record ByCall(Fragments fragments) implements Warehouse.Index {
    @Override
    public Set<List<String>> values(SchemaObject routine) {
      return Signature.of(routine, fragments).map(Signature::calls).orElse(Set.of());
    }
  }

  private Optional<String> overloads(Signature signature) {
    ObjectKey key = operation.after().key();
    return warehouse.overloads(key, new ByCall(grammar.fragments()), signature.calls()).stream()
        .filter(other -> !other.key().equals(key))
        .filter(
            other ->
                signature.hasDefaults()
                    || Signature.of(other, grammar.fragments())
                        .filter(Signature::hasDefaults)
                        .isPresent())
        .min(Comparator.comparingInt(other -> warehouse.overloads(key).indexOf(other)))
        .map(
            other ->
                "a call could mean either it or "
                    + other.key()
                    + ", since an argument has a default; drop that first");
  }

  private Optional<String> body(Signature signature) {
    SchemaObject routine = operation.after();
    String language = routine.get(LANGUAGE);
    if (language.equals("JAVASCRIPT")) {
      return Stream.concat(
              signature.arguments().stream().map(Signature.Argument::type),
              Stream.of(signature.returns()))
          .filter(NOT_IN_JAVASCRIPT::contains)
          .findFirst()
          .map(type -> "JavaScript cannot take or return " + type + "; use FLOAT or VARCHAR");
    }
    if (WITH_HANDLER.contains(language)) {
      return handler().isEmpty()
          ? Optional.of("a routine in " + language + " needs a HANDLER; add one")
          : javaMethod();
    }
    return routine
        .declared(EXPRESSION)
        .flatMap(
            body ->
                (isBlock(body)
                        ? block(signature, grammar.fragments().cursor(body))
                        : new BodyRules(signature, grammar).refusal(body))
                    .or(() -> calls(body)));
  }

  /** Refuses a call between two functions of one schema, if either has a scripting block. */
  private Optional<String> calls(SqlText body) {
    ObjectKey caller = operation.after().key();
    boolean scripted = isBlock(body);
    Set<String> called = new LinkedHashSet<>();
    for (Cursor tokens = grammar.fragments().cursor(body); !tokens.atEnd(); tokens.next()) {
      if (tokens.peek().isName()
          && !tokens.peek().value().isEmpty()
          && tokens.peek(1).is("(")
          && !tokens.peek(-1).is(".")) {
        called.add(grammar.lexicon().objectName(tokens.peek()));
      }
    }
    for (String name : called) {
      List<SchemaObject> overloads =
          warehouse.overloads(caller.withName(caller.name().sibling(name)));
      if (!overloads.isEmpty()
          && (scripted
              || overloads.stream()
                  .allMatch(
                      other -> other.declared(EXPRESSION).filter(this::isBlock).isPresent()))) {
        return Optional.of(
            "it cannot call "
                + name
                + ", since one of the two has a scripting block; write both as expressions");
      }
    }
    return Optional.empty();
  }

  private Optional<String> handler() {
    return operation
        .kind()
        .attribute("HANDLER")
        .flatMap(operation.after()::declared)
        .map(String::valueOf);
  }

  /** Refuses a Java handler that the inline class declares, but not as public. */
  private Optional<String> javaMethod() {
    String handler = handler().orElseThrow();
    String method = handler.substring(handler.lastIndexOf('.') + 1);
    String code = operation.after().get(BODY);
    boolean selfContained =
        operation.after().get(LANGUAGE).equals("JAVA")
            && code.contains("class ")
            && Stream.of("class " + method, "extends", "implements", "interface")
                .noneMatch(code::contains)
            && operation.kind().attribute("IMPORTS").flatMap(operation.after()::declared).isEmpty();
    return selfContained
            && !Pattern.compile("public[^;{}]{0,500}?\\s" + Pattern.quote(method) + "\\s*+\\(")
                .matcher(code)
                .find()
        ? Optional.of(
            "its code has no public method "
                + method
                + "; make the handler public, or correct HANDLER")
        : Optional.empty();
  }

  private boolean isBlock(SqlText body) {
    Cursor tokens = grammar.fragments().cursor(body);
    return (tokens.at("BEGIN") || tokens.at("DECLARE"))
        && tokens.token(tokens.size() - 1).is("END");
  }

  /** A function's scripting block computes a value, and runs no SQL. */
  private static Optional<String> block(Signature signature, Cursor block) {
    if (signature.returns().equals("TABLE")) {
      return Optional.of("a table function cannot have a scripting block; give it a query");
    }
    for (; !block.atEnd(); block.next()) {
      boolean statement =
          BEFORE_STATEMENT.contains(block.peek(-1).keyword())
              && (block.atAny(SQL_STATEMENTS)
                  || (block.at("CALL")
                      && block.peek(1).isName()
                      && !block.peek(1).is("END")
                      && !block.peek(2).is(";")));
      if (statement || block.at("CURSOR FOR") || (block.at("SELECT") && !block.peek(-1).is(":"))) {
        return Optional.of(
            "a function's scripting block cannot run queries or other SQL statements; make it a procedure");
      }
    }
    return Optional.empty();
  }
}
