package dev.driftgate.verification;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.driftgate.Dialect;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * What the generator cannot learn from an attribute's declaration. A regular, optional attribute
 * needs no note. Each line of {@code kinds/DIALECT.txt} is {@code [KIND/]ATTRIBUTE | rules | sample
 * | sample}.
 *
 * @param rules any of: {@code required}; {@code alone}, never mixed with optional attributes;
 *     {@code replaces OTHER}; {@code columnless}, stands for the column list; {@code keyword},
 *     stands for the kind's keyword; {@code afterwards}, an ALTER action; {@code open}, whose
 *     default matches any live value
 * @param samples whole clauses that differ in meaning, none of them the default; {@code %s} is a
 *     hostile string
 */
record SyntaxNote(List<String> rules, List<String> samples) {
  private static final SyntaxNote NONE = new SyntaxNote(List.of(), List.of());
  private static final ImmutableMap<Dialect, ImmutableMap<String, SyntaxNote>> NOTES =
      Fixtures.dialects().stream().collect(toImmutableMap(dialect -> dialect, SyntaxNote::load));

  static SyntaxNote of(Dialect dialect, Kind kind, Attribute<?> attribute) {
    Map<String, SyntaxNote> notes = requireNonNull(NOTES.get(dialect));
    return notes.getOrDefault(kind + "/" + attribute, notes.getOrDefault(attribute.name(), NONE));
  }

  boolean says(String rule) {
    return rules.contains(rule);
  }

  private static ImmutableMap<String, SyntaxNote> load(Dialect dialect) {
    try {
      return Resources.readLines(Resources.getResource("kinds/" + dialect.name() + ".txt"), UTF_8)
          .stream()
          .filter(line -> !line.startsWith("#"))
          .map(Splitter.on('|').trimResults()::splitToList)
          .collect(
              toImmutableMap(
                  cells -> cells.get(0),
                  cells ->
                      new SyntaxNote(
                          Splitter.on(", ").splitToList(cells.get(1)),
                          cells.subList(2, cells.size()))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
