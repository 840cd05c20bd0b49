package dev.driftgate.snowflake.internal.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.driftgate.snowflake.GovernanceKinds.SIGNATURE;
import static dev.driftgate.snowflake.RoutineKinds.ARGUMENTS;
import static dev.driftgate.snowflake.RoutineKinds.RETURNS;

import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.sql.Cursor;
import dev.driftgate.sql.Fragments;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The arguments and return type of a function, a procedure or a policy. A type is its name alone,
 * since Snowflake ignores lengths and precisions when it matches them.
 */
record Signature(List<Argument> arguments, String returns) {
  /** The types that a name describes fully enough to compare. */
  private static final ImmutableSet<String> PLAIN =
      ImmutableSet.of(
          "VARCHAR",
          "NUMBER",
          "FLOAT",
          "BOOLEAN",
          "BINARY",
          "DATE",
          "TIME",
          "TIMESTAMP_NTZ",
          "TIMESTAMP_LTZ",
          "TIMESTAMP_TZ",
          "VARIANT",
          "ARRAY",
          "OBJECT");

  /** {@code optional} is whether it has a default. */
  record Argument(String name, String type, boolean optional) {}

  /** Empty if the object has no signature, or the source does not show it. */
  static Optional<Signature> of(SchemaObject object, Fragments fragments) {
    return object
        .declared(SIGNATURE)
        .map(SqlText::text)
        .or(
            () ->
                object
                    .declared(ARGUMENTS)
                    .flatMap(
                        list ->
                            object
                                .declared(RETURNS)
                                .map(type -> list.text() + " RETURNS " + type.text())))
        .map(text -> read(fragments.cursor(fragments.parse(text, Location.NONE))));
  }

  private static Signature read(Cursor tokens) {
    List<Argument> arguments = tokens.list(() -> argument(tokens));
    tokens.expect("RETURNS");
    return new Signature(arguments, tokens.peek().keyword());
  }

  private static Argument argument(Cursor tokens) {
    String name = tokens.peek(1).isName() ? tokens.columnName() : "";
    tokens.acceptAny("OUT", "INOUT");
    String type = tokens.next().keyword();
    tokens.skipUntil(() -> tokens.at("DEFAULT"));
    boolean optional = tokens.at("DEFAULT");
    tokens.skipUntil(() -> false);
    return new Argument(name, type, optional);
  }

  static boolean isPlain(String type) {
    return PLAIN.contains(type);
  }

  /** Why Snowflake refuses these arguments, whatever they belong to. */
  Optional<String> refusal() {
    Set<String> names = new HashSet<>();
    boolean optional = false;
    for (Argument argument : arguments) {
      if (!argument.name().isEmpty() && !names.add(argument.name())) {
        return Optional.of("it has two arguments called " + argument.name() + "; rename one");
      }
      if (optional && !argument.optional()) {
        return Optional.of(
            "the argument "
                + argument.name()
                + " follows one with a default; put the required arguments first");
      }
      optional = argument.optional();
    }
    return Optional.empty();
  }

  /** The argument types of each call that fits. A call may omit the last optional arguments. */
  Set<List<String>> calls() {
    List<String> types = arguments.stream().map(Argument::type).toList();
    return IntStream.rangeClosed(required(), types.size())
        .mapToObj(count -> types.subList(0, count))
        .collect(toImmutableSet());
  }

  boolean hasDefaults() {
    return required() < arguments.size();
  }

  private int required() {
    return (int) arguments.stream().filter(argument -> !argument.optional()).count();
  }
}
