package dev.driftgate.snowflake.internal.tools;

import dev.driftgate.model.Namespace;
import dev.driftgate.shared.layout.ToolDialect;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** How Flyway and Liquibase address Snowflake. The types and expressions are Liquibase 4.33's. */
public final class SnowflakeToolDialect implements ToolDialect {
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?i)ACCOUNT|ALL|ALTER|AND|ANY|AS|BETWEEN|BY|CASE|CAST|CHECK|COLUMN|CONNECT|CONNECTION"
              + "|CONSTRAINT|CREATE|CROSS|CURRENT(?:_TIME|_TIMESTAMP|_USER)?|DATABASE|DELETE|DISTINCT"
              + "|DROP|ELSE|EXISTS|FALSE|FOLLOWING|FOR|FROM|FULL|GRANT|GROUP|GSCLUSTER|HAVING|ILIKE"
              + "|IN|INCREMENT|INNER|INSERT|INTERSECT|INTO|IS|ISSUE|JOIN|LATERAL|LEFT|LIKE|LOCALTIME"
              + "|LOCALTIMESTAMP|MINUS|NATURAL|NOT|NULL|OF|ON|OR|ORDER|ORGANIZATION|QUALIFY|REGEXP"
              + "|REVOKE|RIGHT|RLIKE|ROWS?|SAMPLE|SCHEMA|SELECT|SET|SOME|START|TABLE|TABLESAMPLE|THEN"
              + "|TO|TRIGGER|TRUE|TRY_CAST|UNION|UNIQUE|UPDATE|USING|VALUES|VIEW|WHEN|WHENEVER|WHERE|WITH");

  @Override
  public List<String> urlParameters(Namespace namespace) {
    return namespace.equals(Namespace.DATABASE) ? List.of("db", "database") : List.of("schema");
  }

  @Override
  public Optional<String> type(String generic, String parameters) {
    return Optional.ofNullable(
        switch (generic) {
          case "clob" -> "VARCHAR";
          case "blob" -> "BINARY";
          case "double" -> "FLOAT";
          case "datetime" -> "TIMESTAMP_NTZ" + parameters;
          // Liquibase leaves out their precision, and a time zone too.
          case "time" -> "TIME";
          case "timestamp" -> "TIMESTAMP";
          default -> null;
        });
  }

  @Override
  public boolean isReserved(String word) {
    return RESERVED.matcher(word).matches();
  }

  @Override
  public String identity(boolean always, String start, String step) {
    return "AUTOINCREMENT (" + start + ", " + step + ")";
  }

  @Override
  public String date(String literal, boolean withTime) {
    return (withTime ? "TO_TIMESTAMP_NTZ(" : "TO_DATE(") + literal + ")";
  }

  @Override
  public String now() {
    return "CURRENT_TIMESTAMP::TIMESTAMP_NTZ";
  }
}
