package dev.driftgate.internal.format;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import dev.driftgate.sql.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The words that the formatter writes in upper case, for each sort of statement. Thread-safe. */
final class Keywords {
  private static final ImmutableSet<String> COMMON =
      words(
          "ADD AFTER ALL ALTER ALWAYS AND AS BY CASCADE CHECK CLONE COLLATE COLUMN COLUMNS COMMENT CONSTRAINT"
              + " COPY CURRENT DATA DEFAULT DROP ENFORCED EXISTS FALSE FIRST FOREIGN FROM FUTURE GRANT GRANTS IDENTITY IF IN"
              + " INCREMENT IS KEY LIKE MODIFY NOORDER NORELY NOT NULL ON OPTION ORDER OWNER POLICY PRIMARY"
              + " REFERENCES RELY RENAME RESTRICT RESUME ROLE SET START SUSPEND SWAP TAG TO TRUE TYPE UNIQUE UNSET"
              + " USING WITH");

  /** The keywords of a statement on one kind, and the phrases that start a definition's clauses. */
  record OfKind(Set<String> words, List<String> clauseStarts) {}

  private final Grammar grammar;
  private final Set<String> withKinds;
  private final Map<Kind, OfKind> byKind = new ConcurrentHashMap<>();

  Keywords(Grammar grammar) {
    this.grammar = grammar;
    withKinds =
        with(
            grammar.kindNames().kinds().stream()
                .flatMap(kind -> Stream.of(kind.keyword(), kind.keyword() + "S")));
  }

  static ImmutableSet<String> words(String spaced) {
    return ImmutableSet.copyOf(Splitter.on(' ').split(spaced));
  }

  private static ImmutableSet<String> with(Stream<String> phrases) {
    return Stream.concat(COMMON.stream(), phrases.flatMap(Splitter.on(' ')::splitToStream))
        .collect(toImmutableSet());
  }

  /** The keywords of a statement that may name any kind, such as a grant. */
  Set<String> withKinds() {
    return withKinds;
  }

  OfKind of(Kind kind) {
    return byKind.computeIfAbsent(kind, this::collect);
  }

  private OfKind collect(Kind kind) {
    List<String> phrases = new ArrayList<>(grammar.columnClauses());
    List<String> starts = new ArrayList<>(List.of("COPY GRANTS", "WITH"));
    for (Attribute<?> attribute : kind.attributes()) {
      phrases.addAll(attribute.spellings());
      if (attribute.placement() != Attribute.Placement.MODIFIER) {
        starts.addAll(attribute.spellings());
      }
    }
    return new OfKind(with(phrases.stream()), starts);
  }
}
