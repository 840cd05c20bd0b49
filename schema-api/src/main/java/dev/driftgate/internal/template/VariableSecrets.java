package dev.driftgate.internal.template;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.shared.MaskedValue;
import dev.driftgate.sql.Grammar;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.ObjectSecrets;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Tracks the secrets in a project's variables into the objects that use them. Not thread-safe. */
final class VariableSecrets {
  private final Supplier<Map<String, String>> ofVariables;

  /** The values that are secrets in any object, each with its variable's name. */
  private final Map<String, String> distinctive = new LinkedHashMap<>();

  /**
   * By file, the secrets that could be ordinary words, and so are masked only in that file's
   * objects.
   */
  private final Map<String, Map<String, String>> words = new HashMap<>();

  VariableSecrets(Variables variables) {
    ofVariables = Suppliers.memoize(variables::secrets);
  }

  /** A rendered file, with the secrets that came into it from variables and {@code set} tags. */
  Source withTrackedSecrets(Source template, List<TemplatePiece> pieces, Source rendered) {
    Map<String, String> values = new LinkedHashMap<>();
    for (TemplatePiece piece : pieces) {
      if (piece.type() == TemplatePiece.Type.TAG && piece.keyword().equals("set")) {
        SecretFinder.literals(piece.text(), TextKind.CODE)
            .forEach(secret -> values.putIfAbsent(secret.in(piece.text()), secret.key()));
      }
    }
    return withTrackedSecrets(template, values, rendered);
  }

  /**
   * A rendered file, with the secrets that came into it from variables and from its {@code own}.
   */
  Source withTrackedSecrets(Source template, Map<String, String> own, Source rendered) {
    Map<String, String> values = new LinkedHashMap<>(ofVariables.get());
    own.forEach(values::putIfAbsent);
    KnownSecrets known = KnownSecrets.NONE.withValues(values);
    values.keySet().retainAll(known.valuesIn(rendered.text()));
    // A word that the file itself uses has another meaning there.
    known.valuesIn(template.text()).stream()
        .filter(value -> !KnownSecrets.isDistinctive(value))
        .forEach(values::remove);
    distinctive.putAll(Maps.filterKeys(values, KnownSecrets::isDistinctive));
    words.put(
        template.locate(0).file(),
        Maps.filterKeys(values, value -> !KnownSecrets.isDistinctive(value)));
    return rendered.withSecrets(values);
  }

  /**
   * Masks the tracked secrets in the model, and marks each one that is not written in its own file.
   *
   * @param templates the files that have markers, by name
   * @param files gives the name of the file that was rendered for a location
   */
  SchemaModel mask(
      Grammar grammar,
      SchemaModel model,
      Map<String, Source> templates,
      UnaryOperator<String> files) {
    if (templates.isEmpty() && words.isEmpty()) {
      return model;
    }
    KnownSecrets anywhere = KnownSecrets.NONE.withValues(distinctive);
    Map<String, KnownSecrets> known = new HashMap<>();
    Map<String, Set<MaskedValue>> written = new HashMap<>();
    List<SchemaObject> noted = new ArrayList<>();
    for (SchemaObject object : model.objects()) {
      String file = files.apply(object.location().file());
      KnownSecrets here =
          known.computeIfAbsent(
              file, name -> anywhere.withValues(words.getOrDefault(name, Map.of())));
      SchemaObject masked = here.isEmpty() ? object : ObjectSecrets.mask(grammar, object, here);
      Source template = templates.get(file);
      Set<MaskedValue> own =
          template == null || masked.maskedValues().isEmpty()
              ? Set.copyOf(object.maskedValues().values())
              : written.computeIfAbsent(file, name -> valuesIn(template.text()));
      if (!masked.maskedValues().isEmpty() && (template != null || !here.isEmpty())) {
        noted.add(
            masked.toBuilder()
                .maskedValues(
                    Maps.transformValues(
                        masked.maskedValues(),
                        value -> own.contains(value) ? value : value.fromVariable()))
                .build());
      }
    }
    return noted.isEmpty() ? model : model.with(noted, List.of());
  }

  /** The values in a template's own text that may be secrets. */
  private static Set<MaskedValue> valuesIn(String text) {
    return Stream.concat(
            SecretFinder.literals(text, TextKind.CLAUSES).stream().map(secret -> secret.in(text)),
            Splitter.on(CharMatcher.anyOf("'\"")).splitToStream(text))
        .map(MaskedValue::of)
        .collect(toImmutableSet());
  }
}
