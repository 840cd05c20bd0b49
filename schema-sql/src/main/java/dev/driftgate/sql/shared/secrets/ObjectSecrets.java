package dev.driftgate.sql.shared.secrets;

import com.google.common.base.CharMatcher;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.model.shared.MaskedValue;
import dev.driftgate.model.shared.ObjectTexts;
import dev.driftgate.model.shared.ObjectTexts.Place;
import dev.driftgate.model.shared.ObjectTexts.Role;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.shared.secrets.SecretFinder.Found;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Masks the credentials in an object. The role of each of its texts decides how that text is
 * searched.
 */
public final class ObjectSecrets implements ObjectTexts.Editor {
  /** SQL with no string and no comment holds no credential, except as an option's bare value. */
  private static final CharMatcher OPENS_TEXT = CharMatcher.anyOf("'\"$-/@");

  /** Starts a statement with options, which a task's body may be. */
  private static final Pattern WITH_OPTIONS = Pattern.compile("(?:CREATE|ALTER|COPY) ");

  private final Grammar grammar;
  private final SecretMasker masker;

  /** The language of the object's code, where that is held as a string. */
  private final TextLanguage syntax;

  /** The object's own name, if it is a routine; else empty. */
  private final String routine;

  private final KnownSecrets known;

  private ObjectSecrets(Grammar grammar, SchemaObject object, KnownSecrets known) {
    this.grammar = grammar;
    this.known = known;
    String language = valueOf(object, "EXTERNAL").equals("true") ? "" : valueOf(object, "LANGUAGE");
    syntax =
        language.equals("SQL") ? TextLanguage.sql(grammar.lexicon()) : TextLanguage.named(language);
    routine = language.isEmpty() ? "" : object.name().simple();
    // Overloads have one name, but each has its own secrets.
    masker =
        new SecretMasker(
            grammar.lexicon(),
            () -> {
              String types =
                  CharMatcher.anyOf("(), ").trimAndCollapseFrom(object.key().signature(), '_');
              return object.name() + (types.isEmpty() ? "" : "_" + types);
            },
            () -> ObjectTexts.placeholders(object));
  }

  private static String valueOf(SchemaObject object, String attribute) {
    return object
        .kind()
        .attribute(attribute)
        .flatMap(object::find)
        .map(Object::toString)
        .orElse("");
  }

  /**
   * The object with its credentials replaced by placeholders, and with a {@link MaskedValue} for
   * each so that changes can be detected.
   */
  public static SchemaObject mask(Grammar grammar, SchemaObject object, KnownSecrets known) {
    ObjectSecrets secrets = new ObjectSecrets(grammar, object, known);
    SchemaObject masked = ObjectTexts.edit(object, grammar.lexicon()::columnKey, secrets);
    if (secrets.masker.values.isEmpty()) {
      return masked;
    }
    // A credential found in one text is masked in the others too.
    KnownSecrets more = known.withValues(secrets.masker.distinctive);
    List<String> left = new ArrayList<>();
    ObjectTexts.visit(
        masked, name -> name, (place, text) -> left.addAll(more.valuesIn(text.toString())));
    if (!left.isEmpty()) {
      secrets = new ObjectSecrets(grammar, object, more);
      masked = ObjectTexts.edit(object, grammar.lexicon()::columnKey, secrets);
    }
    Map<String, MaskedValue> values = new LinkedHashMap<>(object.maskedValues());
    values.putAll(secrets.masker.values);
    return masked.toBuilder().maskedValues(values).build();
  }

  /** What a tag's value or a column's default must look like. Most are ordinary data. */
  static ValueEvidence ofValue(String name) {
    return SecretNames.evidence(name, false).atLeast(ValueEvidence.IRREGULAR);
  }

  @Override
  public boolean concerns(String comment) {
    return SecretCues.occurIn(comment, known);
  }

  @Override
  public String text(Place place, String text) {
    String name = place.name();
    return switch (place.role()) {
      case SECRET -> SecretValues.isReference(text) ? text : masker.placeholder(name, text);
      case CODE -> masker.text(text, TextKind.CODE, syntax, known(place), Found::key);
      case OPTION -> setting(name, text);
      case PROPERTY ->
          SecretValues.meets(SecretNames.evidence(name, true), text)
              ? masker.placeholder(name, text)
              : setting(name, text);
      case VALUE ->
          SecretValues.meets(ofValue(name), text)
              ? masker.placeholder(name, text)
              : note(name, text);
      case NOTE -> note(name, text);
    };
  }

  private KnownSecrets known(Place place) {
    return place.role() == Role.CODE && !place.name().equals(KnownSecrets.ARGUMENTS)
        ? known.inRoutine(routine)
        : known;
  }

  private String setting(String name, String text) {
    return masker.text(
        text,
        TextKind.SETTING,
        TextLanguage.TEXT,
        known,
        found -> name + "_" + found.key() + (found.bare() ? "=" : ""));
  }

  private String note(String name, String text) {
    return masker.text(
        text, TextKind.PROSE, TextLanguage.TEXT, known, found -> name + "_" + found.key());
  }

  @Override
  public SqlText sql(Place place, SqlText sql) {
    boolean option =
        place.role() == Role.OPTION || WITH_OPTIONS.matcher(sql.canonical()).lookingAt();
    if (!option && OPENS_TEXT.matchesNoneOf(sql.text())) {
      return sql;
    }
    boolean named = place.role() != Role.CODE && !place.name().isEmpty();
    String masked =
        masker.sql(
            named ? place.name().replaceAll("\\W", "_") + " = " : "",
            sql.text(),
            option ? TextKind.CLAUSES : TextKind.CODE,
            known(place),
            List.of());
    return masked.equals(sql.text()) ? sql : grammar.fragments().parse(masked, Location.NONE);
  }
}
