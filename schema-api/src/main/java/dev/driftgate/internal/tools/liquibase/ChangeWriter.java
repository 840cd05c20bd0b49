package dev.driftgate.internal.tools.liquibase;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.driftgate.internal.tools.support.SplicedSource;
import dev.driftgate.shared.io.SourceFiles;
import dev.driftgate.sql.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes the SQL that the changes of one changeset stand for. Not thread-safe. */
final class ChangeWriter {
  /** The attributes that make no difference on a warehouse. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)comments?|dbms|encoding|stripComments|relativeToChangelogFile|columnDataType|type|remarks|nullable"
              + "|\\w*tablespace|cascadeConstraints|(?:notNull|defaultValue)?ConstraintName|validate\\w*|clustered"
              + "|forIndex\\w*|dropIndex|uniqueColumns|deferrable|initiallyDeferred|referencesUniqueColumn"
              + "|ordered|minValue|maxValue|cycle|cacheSize|dataType|usePreparedStatements|created|splitStatements|endDelimiter");

  private static final Pattern ROUTINE =
      Pattern.compile(
          "(?i)\\bCREATE\\s++(OR\\s++REPLACE\\s++)?+((?:\\w++\\s++){0,2}?(?:PROCEDURE|FUNCTION|VIEW)\\s++)([^\\s(]++)");

  private final ChangeTerms terms;
  private final ColumnWriter columns;
  private final RawSql rawSql;
  private final BiFunction<String, ChangeNode, Optional<Path>> files;
  private final boolean guarded;
  private final SplicedSource out;

  /**
   * Prepares to add to {@code out}.
   *
   * @param files finds the file that a change names
   * @param guarded whether the changeset is passed over if its objects are not as it expects
   */
  ChangeWriter(
      ChangeTerms terms,
      RawSql rawSql,
      BiFunction<String, ChangeNode, Optional<Path>> files,
      boolean guarded,
      SplicedSource out) {
    this.terms = terms;
    this.rawSql = rawSql;
    this.files = files;
    this.guarded = guarded;
    this.out = out;
    columns = new ColumnWriter(terms);
  }

  /** Writes a change, and says what of it is not read, if anything. */
  Optional<String> write(ChangeNode change) {
    if (change.name().matches("tagDatabase|empty|output")) {
      return Optional.empty();
    }
    try {
      switch (change.name()) {
        case "sql" -> rawSql.add(change.body("sql"), change, out);
        case "sqlFile" -> rawSql.add(SourceFiles.source(file(change, "path")), change, out);
        case "createProcedure" ->
            definition(change, body(change, "procedureText", "procedureBody"));
        case "createView" -> createView(change);
        default -> statements(change).forEach(sql -> out.add(sql + ";\n", change.location()));
      }
    } catch (ChangeTerms.Incomplete e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
    return change
        .unasked()
        .filter(name -> !HARMLESS.matcher(name).matches())
        .findFirst()
        .map(name -> name + " in " + change.name() + " is not read");
  }

  private List<String> statements(ChangeNode change) {
    return switch (change.name()) {
      case "createTable" -> createTable(change);
      case "dropTable" -> drop(change, "Table");
      case "dropView" -> drop(change, "View");
      case "dropSequence" -> drop(change, "Sequence");
      case "renameTable" -> rename(change, "Table");
      case "renameView" -> rename(change, "View");
      case "renameSequence" -> rename(change, "Sequence");
      case "addColumn" -> addColumns(change);
      case "dropColumn" ->
          change.all("column").isEmpty()
              ? alter(change, "DROP COLUMN " + terms.name(change, "columnName"))
              : change.all("column").stream()
                  .flatMap(
                      column -> alter(change, "DROP COLUMN " + terms.name(column, "name")).stream())
                  .toList();
      case "renameColumn" ->
          alter(
              change,
              "RENAME COLUMN "
                  + terms.name(change, "oldColumnName")
                  + " TO "
                  + terms.name(change, "newColumnName"));
      case "modifyDataType" -> alterColumn(change, "TYPE " + terms.type(change, "newDataType"));
      case "addNotNullConstraint" -> addNotNull(change);
      case "dropNotNullConstraint" -> alterColumn(change, "DROP NOT NULL");
      case "addDefaultValue" ->
          alterColumn(change, "SET DEFAULT " + terms.value(change, "defaultValue").orElse("NULL"));
      case "dropDefaultValue" -> alterColumn(change, "DROP DEFAULT");
      case "addPrimaryKey" -> addKey(change, "PRIMARY KEY ");
      case "addUniqueConstraint" -> addKey(change, "UNIQUE ");
      case "dropPrimaryKey" -> alter(change, "DROP PRIMARY KEY");
      case "dropUniqueConstraint" ->
          alter(change, "DROP CONSTRAINT " + terms.name(change, "constraintName"));
      case "addForeignKeyConstraint" ->
          alterBase(
              change,
              "ADD "
                  + columns.foreignKey(
                      change,
                      "constraintName",
                      terms.names(change, "baseColumnNames"),
                      columns.referenced(change)));
      case "dropForeignKeyConstraint" ->
          alterBase(change, "DROP CONSTRAINT " + terms.name(change, "constraintName"));
      case "createSequence" ->
          List.of(
              "CREATE SEQUENCE "
                  + (guarded ? "IF NOT EXISTS " : "")
                  + terms.object(change, "sequenceName")
                  + clause(change, " START WITH ", "startValue")
                  + clause(change, " INCREMENT BY ", "incrementBy"));
      case "alterSequence" ->
          List.of(
              "ALTER SEQUENCE "
                  + terms.object(change, "sequenceName")
                  + " SET INCREMENT BY "
                  + terms.required(change, "incrementBy"));
      case "setTableRemarks" -> List.of(tableComment(change));
      case "setColumnRemarks" -> alterColumn(change, "COMMENT " + remarks(change));
      case "insert" -> insert(change);
      case "update" -> update(change);
      case "delete" -> List.of("DELETE FROM " + table(change) + where(change));
      case "loadData" -> new CsvLoad(terms, change, file(change, "file")).inserts(table(change));
      default -> throw new ChangeTerms.Incomplete(change.name() + " is not read");
    };
  }

  private List<String> createTable(ChangeNode change) {
    List<ChangeNode> declared = change.all("column");
    if (declared.isEmpty()) {
      throw new ChangeTerms.Incomplete("createTable has no column");
    }
    String key = "PK_" + Ascii.toUpperCase(terms.required(change, "tableName"));
    String create =
        Stream.concat(
                declared.stream()
                    .map(column -> columns.definition(column, ColumnWriter.isRequired(column))),
                columns.keys(declared, Optional.of(key)).stream())
            .collect(
                joining(
                    ", ",
                    "CREATE"
                        + clause(change, " ", "tableType")
                        + " TABLE "
                        + (change.is("ifNotExists", false) || guarded ? "IF NOT EXISTS " : "")
                        + table(change)
                        + " (",
                    ")"
                        + terms
                            .platform()
                            .tableClauses(
                                setting ->
                                    terms
                                        .get(change, setting)
                                        .or(
                                            () ->
                                                change
                                                    .child("extendedTableProperties")
                                                    .flatMap(more -> terms.get(more, setting))))));
    return change.get("remarks").isPresent()
        ? List.of(create, tableComment(change))
        : List.of(create);
  }

  private List<String> addColumns(ChangeNode change) {
    List<String> sql = new ArrayList<>();
    for (ChangeNode column : change.all("column")) {
      String name = terms.name(column, "name");
      Optional<String> value = terms.value(column, "value");
      boolean required = ColumnWriter.isRequired(column);
      sql.addAll(
          alter(change, "ADD COLUMN " + columns.definition(column, required && value.isEmpty())));
      value.ifPresent(
          filling -> sql.add("UPDATE " + table(change) + " SET " + name + " = " + filling));
      if (required && value.isPresent()) {
        sql.addAll(alter(change, "ALTER COLUMN " + name + " SET NOT NULL"));
      }
    }
    columns
        .keys(change.all("column"), Optional.empty())
        .forEach(key -> sql.addAll(alter(change, "ADD " + key)));
    return sql;
  }

  private List<String> addNotNull(ChangeNode change) {
    String name = terms.name(change, "columnName");
    return Stream.concat(
            terms
                .value(change, "defaultNullValue")
                .map(
                    value ->
                        "UPDATE %s SET %s = %s WHERE %s IS NULL"
                            .formatted(table(change), name, value, name))
                .stream(),
            alterColumn(change, "SET NOT NULL").stream())
        .toList();
  }

  private List<String> addKey(ChangeNode change, String sort) {
    return alter(
        change,
        "ADD "
            + columns.named(terms.get(change, "constraintName"))
            + sort
            + terms.names(change, "columnNames"));
  }

  private List<String> drop(ChangeNode change, String kind) {
    return List.of(
        "DROP "
            + Ascii.toUpperCase(kind)
            + (change.is("ifExists", false) || guarded ? " IF EXISTS " : " ")
            + terms.object(change, Ascii.toLowerCase(kind) + "Name"));
  }

  private List<String> rename(ChangeNode change, String kind) {
    return List.of(
        "ALTER %s %s RENAME TO %s"
            .formatted(
                Ascii.toUpperCase(kind),
                terms.object(change, "old" + kind + "Name"),
                terms.object(change, "new" + kind + "Name")));
  }

  private List<String> insert(ChangeNode change) {
    List<ChangeNode> filled = change.all("column");
    return List.of(
        filled.stream()
            .map(this::value)
            .collect(
                joining(
                    ", ",
                    "INSERT INTO " + table(change) + " " + columns.list(filled) + " VALUES (",
                    ")")));
  }

  private List<String> update(ChangeNode change) {
    return List.of(
        change.all("column").stream()
            .map(column -> terms.name(column, "name") + " = " + value(column))
            .collect(joining(", ", "UPDATE " + table(change) + " SET ", where(change))));
  }

  private String value(ChangeNode column) {
    return terms.value(column, "value").orElse("NULL");
  }

  private String where(ChangeNode change) {
    // The line break ends a comment in the condition.
    return change
        .get("where")
        .map(text -> " WHERE " + text + (text.contains("--") ? "\n" : ""))
        .orElse("");
  }

  private void createView(ChangeNode change) {
    Source query = body(change, "selectQuery");
    if (change.is("fullDefinition", false)
        || query.text().stripLeading().regionMatches(true, 0, "CREATE", 0, 6)) {
      definition(change, query);
      return;
    }
    String verb =
        change.is("replaceIfExists", false)
            ? "CREATE OR REPLACE VIEW "
            : guarded ? "CREATE VIEW IF NOT EXISTS " : "CREATE VIEW ";
    out.add(verb + terms.object(change, "viewName") + " AS ", change.location());
    rawSql.add(query, change, out);
  }

  /** A whole CREATE statement, to which Liquibase adds the change's schema and OR REPLACE. */
  private void definition(ChangeNode change, Source written) {
    Stream.of("procedureName", "viewName").forEach(change::get);
    String qualifier = terms.qualifier(change, "catalogName", "schemaName");
    boolean replaces = change.is("replaceIfExists", false);
    SplicedSource statement = new SplicedSource(change.location());
    rawSql.add(written, change, statement);
    Source sql = statement.build();
    Matcher head = ROUTINE.matcher(sql.text());
    if (!head.lookingAt()) {
      out.add(sql);
      return;
    }
    out.add(sql, 0, head.start(2))
        .add(replaces && head.group(1) == null ? "OR REPLACE " : "", change.location())
        .add(sql, head.start(2), head.start(3))
        .add(head.group(3).matches("(?i)IF|.*\\..*") ? "" : qualifier, change.location())
        .add(sql, head.start(3), sql.text().length());
  }

  private Source body(ChangeNode change, String... keys) {
    return change.get("path").isPresent()
        ? SourceFiles.source(file(change, "path"))
        : change.body(keys);
  }

  private Path file(ChangeNode change, String attribute) {
    return files
        .apply(terms.required(change, attribute), change)
        .orElseThrow(
            () ->
                new ChangeTerms.Incomplete(
                    "the file of this " + change.name() + " is missing or not read"));
  }

  private String table(ChangeNode change) {
    return terms.object(change, "tableName");
  }

  private String tableComment(ChangeNode change) {
    return "COMMENT ON TABLE " + table(change) + " IS " + remarks(change);
  }

  private String remarks(ChangeNode change) {
    return terms.literal(change.get("remarks").orElse(""));
  }

  private String clause(ChangeNode change, String words, String attribute) {
    return terms.get(change, attribute).map(value -> words + value).orElse("");
  }

  private List<String> alter(ChangeNode change, String action) {
    return List.of("ALTER TABLE " + table(change) + " " + action);
  }

  private List<String> alterBase(ChangeNode change, String action) {
    return List.of("ALTER TABLE " + terms.table(change, "baseTable") + " " + action);
  }

  private List<String> alterColumn(ChangeNode change, String action) {
    return alter(change, "ALTER COLUMN " + terms.name(change, "columnName") + " " + action);
  }
}
