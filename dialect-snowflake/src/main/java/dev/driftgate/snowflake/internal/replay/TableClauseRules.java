package dev.driftgate.snowflake.internal.replay;

import static dev.driftgate.snowflake.SnowflakeKinds.CLUSTER_BY;
import static dev.driftgate.snowflake.SnowflakeKinds.TABLE;

import dev.driftgate.model.Column;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.model.SqlText;
import dev.driftgate.snowflake.internal.syntax.SnowflakeOptions;
import dev.driftgate.sql.StatementOption;
import dev.driftgate.sql.replay.Operation;
import java.util.Optional;

/**
 * The mistakes in a statement's wording that Snowflake refuses, and that leave no trace in the
 * definition. The reader is lenient about them, since a plan writes each definition anew.
 */
record TableClauseRules(Operation operation) {
  Optional<String> refusal() {
    if (operation.has(StatementOption.REPEATED_KEY)) {
      return Optional.of("it would have the same key twice; keep one");
    }
    if (operation.has(StatementOption.VALIDATION)) {
      return Optional.of(
          "ALTER CONSTRAINT takes neither VALIDATE nor NOVALIDATE; use RELY or NORELY");
    }
    SchemaObject object = operation.after();
    if (operation.has(SnowflakeOptions.SWITCHES_CLUSTERING)
        && object.kind().equals(TABLE)
        && !object.isPartial()
        && object.get(CLUSTER_BY).isEmpty()) {
      return Optional.of(
          "it has no clustering key, so reclustering cannot be switched; remove the statement");
    }
    return object.hasPlainColumns()
            && operation.options().stream().noneMatch(TableClauseRules::isAboutDefault)
        ? Optional.empty()
        : object.columns().stream().flatMap(column -> column(column).stream()).findFirst();
  }

  private static boolean isAboutDefault(StatementOption option) {
    return option.name().startsWith(StatementOption.REPEATED_DEFAULT.name())
        || option.name().startsWith(StatementOption.NULL_DEFAULT.name());
  }

  private Optional<String> column(Column column) {
    String subject = ColumnPath.of(column.name()) + ": ";
    if (operation.has(StatementOption.REPEATED_DEFAULT.about(column.name()))) {
      return Optional.of(subject + "a column has one default or one identity; keep one");
    }
    if (operation.has(StatementOption.NULL_DEFAULT.about(column.name()))
        && column.type().map(TypeFamily::of).equals(Optional.of(TypeFamily.BINARY))) {
      return Optional.of(subject + "a BINARY column takes no default, not even NULL; remove it");
    }
    return column.unknownClauses().stream()
        .map(SqlText::canonical)
        .filter(word -> word.equals("RELY") || word.equals("NORELY"))
        .filter(word -> operation.defines())
        .findFirst()
        .map(word -> subject + word + " can follow only a key; remove it");
  }
}
