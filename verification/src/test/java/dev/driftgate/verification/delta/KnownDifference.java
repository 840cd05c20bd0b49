package dev.driftgate.verification.delta;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Statements that Databricks documents and open-source Delta refuses, whatever the table. {@link
 * ReplayAgreementTest} shows that each is still so.
 */
enum KnownDifference {
  SET_NOT_NULL("ALTER COLUMN .* SET NOT NULL$"),
  KEYS("(PRIMARY|FOREIGN) KEY"),
  CLUSTER_BY_AUTO("CLUSTER BY AUTO"),
  PARTITIONS_TO_CLUSTERS("REPLACE PARTITIONED BY WITH"),
  COMMENT_ON_COLUMN("^COMMENT ON COLUMN"),
  TAGS("SET TAGS"),
  COLLATIONS(" COLLATE "),
  DEEP_CLONE(" DEEP CLONE ");

  // Pattern is immutable, though not annotated so.
  @SuppressWarnings("ImmutableEnumChecker")
  private final Pattern pattern;

  KnownDifference(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  static Optional<KnownDifference> in(String statement) {
    return Stream.of(values()).filter(known -> known.pattern.matcher(statement).find()).findFirst();
  }
}
