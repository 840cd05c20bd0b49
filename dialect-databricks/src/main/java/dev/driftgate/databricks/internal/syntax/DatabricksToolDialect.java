package dev.driftgate.databricks.internal.syntax;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.driftgate.model.Namespace;
import dev.driftgate.shared.layout.ToolDialect;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How Flyway and Liquibase address Databricks. The types and table properties are those of
 * https://github.com/liquibase/liquibase-databricks
 */
public final class DatabricksToolDialect implements ToolDialect {
  /** What the extension gives every table, unless the change says otherwise. */
  private static final ImmutableMap<String, String> TABLE_PROPERTIES =
      ImmutableMap.of(
          "delta.feature.allowColumnDefaults", "'supported'",
          "delta.columnMapping.mode", "'name'",
          "delta.enableDeletionVectors", "true");

  @Override
  public List<String> urlParameters(Namespace namespace) {
    return List.of(namespace.equals(Namespace.DATABASE) ? "ConnCatalog" : "ConnSchema");
  }

  @Override
  public Optional<String> type(String generic, String parameters) {
    return Optional.ofNullable(
        switch (generic) {
          case "clob", "text" -> "STRING";
          case "varchar", "nvarchar" -> parameters.isEmpty() ? "STRING" : "VARCHAR" + parameters;
          case "nchar" -> "CHAR" + parameters;
          case "blob", "binary", "varbinary" -> "BINARY";
          case "datetime", "timestamp" -> "TIMESTAMP";
          case "number" -> "DECIMAL" + parameters;
          case "int", "bigint", "smallint", "tinyint" -> Ascii.toUpperCase(generic);
          default -> null;
        });
  }

  @Override
  public String tableClauses(Function<String, Optional<String>> setting) {
    Optional<String> given = setting.apply("tblProperties");
    String properties =
        Stream.concat(
                TABLE_PROPERTIES.entrySet().stream()
                    .filter(entry -> !given.orElse("").contains(entry.getKey()))
                    .map(entry -> "'" + entry.getKey() + "' = " + entry.getValue()),
                given.stream())
            .collect(joining(", "));
    return " USING "
        + setting.apply("tableFormat").orElse("DELTA")
        + setting.apply("clusterColumns").map(names -> " CLUSTER BY (" + names + ")").orElse("")
        + setting
            .apply("partitionColumns")
            .map(names -> " PARTITIONED BY (" + names + ")")
            .orElse("")
        + setting
            .apply("tableLocation")
            .map(url -> " LOCATION '" + url.replace("'", "\\'") + "'")
            .orElse("")
        + " TBLPROPERTIES ("
        + properties
        + ")";
  }
}
