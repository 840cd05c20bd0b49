package dev.driftgate.sql.shared.secrets;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import dev.driftgate.model.SchemaObject;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What is known about a text's credentials from outside that text. Immutable. */
public final class KnownSecrets {
  public static final KnownSecrets NONE =
      new KnownSecrets(Map.of(), ImmutableTable.of(), new KnownValues(Map.of()), "");

  static final String ARGUMENTS = "ARGUMENTS";

  /** Extra credential names in lower case, beyond those that {@link SecretNames} knows. */
  final Map<String, ValueEvidence> names;

  /**
   * The parameters that take a credential, by the routine's unqualified lower-case name and by
   * position.
   */
  final Table<String, Integer, SecretSlot> parameters;

  final KnownValues values;

  /** The routine whose body the text is, or empty. */
  final String routine;

  /** Whether this knows of a credential that has no {@linkplain SecretCues cue} in a text. */
  final boolean reachesAnyText;

  private KnownSecrets(
      Map<String, ValueEvidence> names,
      Table<String, Integer, SecretSlot> parameters,
      KnownValues values,
      String routine) {
    this.names = names;
    this.parameters = parameters;
    this.values = values;
    this.routine = routine;
    reachesAnyText =
        !Iterables.all(names.keySet(), SecretNames::hasStem)
            || !values.keys.isEmpty()
            || SecretNames.hasStem(routine);
  }

  /** Which parameters of the routines among these objects take a credential. */
  public static KnownSecrets declaredBy(Collection<SchemaObject> objects) {
    Multiset<String> overloads = HashMultiset.create();
    Table<String, Integer, SecretSlot> parameters = TreeBasedTable.create();
    for (SchemaObject object : objects) {
      Optional<String> list =
          object.kind().attribute(ARGUMENTS).flatMap(object::declared).map(Object::toString);
      if (list.isPresent()) {
        String name = object.name().simple().toLowerCase(Locale.ROOT);
        overloads.add(name);
        if (SecretNames.hasStem(list.get())) {
          parameters.row(name).putAll(SecretFinder.parameters("FUNCTION f" + list.get()).row("f"));
        }
      }
    }
    // Another overload may take an ordinary value at that position.
    parameters
        .rowMap()
        .forEach(
            (name, slots) ->
                slots.replaceAll(
                    (index, slot) ->
                        overloads.count(name) > 1 ? slot.atLeast(ValueEvidence.IRREGULAR) : slot));
    return NONE.withParameters(parameters);
  }

  /** The credentials that a template's variable is or holds, each with the variable's name. */
  public static Map<String, String> inVariable(String name, String value) {
    Map<String, String> found = new LinkedHashMap<>();
    if (SecretValues.meets(SecretNames.evidence(name, false), value)
        && SecretValues.isLiteral(value)) {
      found.put(value, name);
    }
    SecretFinder.literals(value, TextKind.SETTING)
        .forEach(secret -> found.putIfAbsent(secret.in(value), name));
    return found;
  }

  /** Whether a credential is distinctive enough to be masked wherever it occurs. */
  public static boolean isDistinctive(String value) {
    return SecretValues.meets(ValueEvidence.IRREGULAR, value) || value.startsWith("-----BEGIN");
  }

  public boolean isEmpty() {
    return names.isEmpty() && parameters.isEmpty() && values.keys.isEmpty();
  }

  /** Adds credentials, each with the name to mask it under. */
  public KnownSecrets withValues(Map<String, String> more) {
    Map<String, String> keys = new LinkedHashMap<>();
    more.forEach((value, name) -> keys.put(value, SecretFinder.anywhere(name)));
    return withKeys(keys);
  }

  /** The known credentials that occur in the text. */
  public List<String> valuesIn(String text) {
    return values.in(text).stream().map(KnownValues.Occurrence::value).distinct().toList();
  }

  /** As {@link #withValues}, with the keys as they are. */
  KnownSecrets withKeys(Map<String, String> more) {
    if (more.isEmpty()) {
      return this;
    }
    Map<String, String> all = new LinkedHashMap<>(values.keys);
    all.putAll(more);
    return new KnownSecrets(names, parameters, new KnownValues(all), routine);
  }

  KnownSecrets withNames(Map<String, ValueEvidence> others) {
    return new KnownSecrets(others, parameters, values, routine);
  }

  KnownSecrets withParameters(Table<String, Integer, SecretSlot> more) {
    if (more.isEmpty()) {
      return this;
    }
    Table<String, Integer, SecretSlot> all = TreeBasedTable.create();
    all.putAll(more);
    all.putAll(parameters);
    return new KnownSecrets(names, all, values, routine);
  }

  KnownSecrets inRoutine(String name) {
    return new KnownSecrets(names, parameters, values, name);
  }
}
