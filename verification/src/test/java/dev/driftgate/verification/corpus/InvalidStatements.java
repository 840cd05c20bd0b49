package dev.driftgate.verification.corpus;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Why a statement of the corpus would not run on its platform. The reasons are model-labelled from
 * the vendors' references, and depend on the statement's text alone, never on whether it is read.
 */
final class InvalidStatements {
  private record Reason(Pattern pattern, String text) {}

  private static final List<Reason> REASONS =
      List.of(
          reason(".*<your_username>.*", "a blank that the reader of the course must fill in"),
          reason(".*\\{TEST-ONLY}.*", "a private placeholder that the corpus leaves unfilled"),
          reason(
              "CREATE OR REPLACE[\\w\\s]+ IF NOT EXISTS\\b.*", "OR REPLACE excludes IF NOT EXISTS"),
          reason("DROP \\w+ IF NOT EXISTS.*", "DROP takes IF EXISTS"),
          reason(
              "ALTER TABLE \\S+ ((ADD|DROP|REPLACE) PARTITION FIELD|WRITE|(SET|DROP) IDENTIFIER FIELDS) .*",
              "needs Apache Iceberg's Spark extensions, which Databricks does not support"),
          reason(
              "ALTER TABLE \\S+ CHANGE (COLUMN )?\\S+ \\w*new\\w* STRING.*",
              "Spark refuses to rename a column in CHANGE COLUMN"),
          reason("ALTER VIEW (\\w+) RENAME TO \\1", "the new name is the old one"),
          reason("COMMENT ON COLUMN \\w+ IS.*", "the column's table is missing"),
          reason("CREATE VIEW \\w+ WITH METRICS AS SELECT.*", "a metric view is defined in YAML"),
          reason(
              "(COMMENT|GRANT \\w+) ON (FUNCTION|PROCEDURE) [\\w.]+ (IS|TO) .*",
              "snowflake",
              "a routine is named with its argument types"),
          reason("ALTER .* UNSET (TAG )?\\w+ = .*", "UNSET takes no value"),
          reason(
              ".*_INTEGRATION = \\w+\\.\\w+.*",
              "an integration belongs to the account, so its name has one part"),
          reason(
              "ALTER FUNCTION .* SET TAG .*, EXTERNAL_ACCESS_INTEGRATIONS .*",
              "SET TAG takes only tags"),
          reason("ALTER TASK \\w+ SET a = .*", "no such session parameter"),
          reason(
              "CREATE ICEBERG TABLE \\w+ LIKE .*\\(amount number\\).*",
              "LIKE excludes a column list"));

  private InvalidStatements() {}

  static Optional<String> reason(CorpusStatement statement) {
    String text = statement.dialect().name() + ":" + statement.sql().replaceAll("\\s+", " ");
    return REASONS.stream()
        .filter(reason -> reason.pattern().matcher(text).matches())
        .map(Reason::text)
        .findFirst();
  }

  private static Reason reason(String pattern, String text) {
    return reason(pattern, "\\w+", text);
  }

  private static Reason reason(String pattern, String dialect, String text) {
    return new Reason(Pattern.compile(dialect + ":" + pattern, Pattern.CASE_INSENSITIVE), text);
  }
}
