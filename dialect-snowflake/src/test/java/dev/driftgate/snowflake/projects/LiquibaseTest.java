package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.driftgate.ReadOptions;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Snapshots;
import dev.driftgate.model.shared.MigrationFile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiquibaseTest {
  private static final String FORMATTED = "--liquibase formatted sql\n";
  private static final String TABLE =
      "<changeSet id='0' author='a'><sql>CREATE TABLE t (a INT, b VARCHAR(9) DEFAULT 'x' NOT NULL)</sql></changeSet>";

  @TempDir Path directory;

  private ProjectFolder folder() {
    return new ProjectFolder(directory);
  }

  private static String xml(String entries) {
    return "<databaseChangeLog xmlns='http://www.liquibase.org/xml/ns/dbchangelog'>"
        + entries
        + "</databaseChangeLog>";
  }

  private static String changeSet(String changes) {
    return "<changeSet id='1' author='a'>" + changes + "</changeSet>";
  }

  private static List<String> ids(ProjectFolder project) {
    return project.read().migrations().stream().map(MigrationFile::id).toList();
  }

  private static List<String> texts(ProjectFolder project) {
    return project.read().migrations().stream()
        .map(each -> each.text().orElseThrow().sql())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <dropColumn tableName='t' columnName='a'/> | ALTER TABLE t DROP COLUMN a
          <dropColumn tableName='t'><column name='a'/></dropColumn> | ALTER TABLE t DROP COLUMN a
          <dropTable tableName='t' cascadeConstraints='true'/><createSequence sequenceName='q' startValue='3' incrementBy='2'/> | DROP TABLE t; CREATE SEQUENCE q START WITH 3 INCREMENT BY 2
          <renameTable oldTableName='t' newTableName='order'/> | ALTER TABLE t RENAME TO "order"
          <renameColumn tableName='t' oldColumnName='a' newColumnName='c d'/> | ALTER TABLE t RENAME COLUMN a TO "c d"
          <modifyDataType tableName='t' columnName='b' newDataType='clob'/> | ALTER TABLE t ALTER COLUMN b TYPE VARCHAR
          <addNotNullConstraint tableName='t' columnName='a' columnDataType='int' defaultNullValue='0'/> | UPDATE t SET a = 0 WHERE a IS NULL; ALTER TABLE t ALTER COLUMN a SET NOT NULL
          <dropNotNullConstraint tableName='t' columnName='b'/> | ALTER TABLE t ALTER COLUMN b DROP NOT NULL
          <dropDefaultValue tableName='t' columnName='b'/> | ALTER TABLE t ALTER COLUMN b DROP DEFAULT
          <addDefaultValue tableName='t' columnName='a' defaultValueSequenceNext='q'/> | ALTER TABLE t ALTER COLUMN a SET DEFAULT q.NEXTVAL
          <addColumn tableName='t'><column name='c' type='uuid' value='v'><constraints nullable='false'/></column></addColumn> | ALTER TABLE t ADD COLUMN c CHAR(36); UPDATE t SET c = 'v'; ALTER TABLE t ALTER COLUMN c SET NOT NULL
          <addPrimaryKey tableName='t' columnNames='a, b'/><dropPrimaryKey tableName='t'/> | ALTER TABLE t ADD PRIMARY KEY (a, b); ALTER TABLE t DROP PRIMARY KEY
          <addUniqueConstraint tableName='t' columnNames='a' constraintName='u'/><dropUniqueConstraint tableName='t' constraintName='u'/> | ALTER TABLE t ADD CONSTRAINT u UNIQUE (a); ALTER TABLE t DROP CONSTRAINT u
          <addForeignKeyConstraint baseTableName='t' baseColumnNames='a' constraintName='f' referencedTableName='o' referencedTableSchemaName='s' referencedColumnNames='id'/><dropForeignKeyConstraint baseTableName='t' constraintName='f'/> | ALTER TABLE t ADD CONSTRAINT f FOREIGN KEY (a) REFERENCES s.o (id); ALTER TABLE t DROP CONSTRAINT f
          <createView viewName='v' replaceIfExists='true'>SELECT a FROM t WHERE a &lt; 1</createView><renameView oldViewName='v' newViewName='w'/><dropView viewName='w'/> | CREATE OR REPLACE VIEW v AS SELECT a FROM t WHERE a < 1; ALTER VIEW v RENAME TO w; DROP VIEW w
          <createSequence sequenceName='q'/><alterSequence sequenceName='q' incrementBy='3'/><renameSequence oldSequenceName='q' newSequenceName='r'/><dropSequence sequenceName='r'/> | CREATE SEQUENCE q; ALTER SEQUENCE q SET INCREMENT BY 3; ALTER SEQUENCE q RENAME TO r; DROP SEQUENCE r
          <createProcedure schemaName='s' replaceIfExists='true'>CREATE PROCEDURE p() RETURNS INT AS $$ BEGIN RETURN 1; END $$</createProcedure> | CREATE OR REPLACE PROCEDURE s.p() RETURNS INT AS $$ BEGIN RETURN 1; END $$
          <setTableRemarks tableName='t' remarks="it's"/><setColumnRemarks tableName='t' columnName='a' remarks='r'/> | COMMENT ON TABLE t IS 'it''s'; ALTER TABLE t ALTER COLUMN a COMMENT 'r'
          <insert tableName='t'><column name='a' valueNumeric='1'/><column name='b' value=''/></insert> | INSERT INTO t (a, b) VALUES (1, '')
          <update tableName='t'><column name='a'/><where>b = 'x'</where></update><delete tableName='t'/> | UPDATE t SET a = NULL WHERE b = 'x'; DELETE FROM t
          <loadData tableName='t' file='rows.csv'><column header='n' name='a'/><column name='z' type='skip'/></loadData><tagDatabase tag='v1'/><empty/><output>hi</output> | INSERT INTO t (a, b) VALUES ('1', 'x, y'), (NULL, 'it''s')
          <preConditions onFail='MARK_RAN'><tableExists tableName='u'/></preConditions><dropTable tableName='u'/><sql dbms='oracle'>DROP TABLE t</sql> | DROP TABLE IF EXISTS u
          <createTable tableName='u' catalogName='d'><column name='id' type='integer' autoIncrement='true'><constraints primaryKey='true'/></column><column name='at' type='datetime(3)' defaultValueDate='2020-01-02T10:00:00' remarks='r'><constraints unique='true'/></column></createTable> | CREATE TABLE d.PUBLIC.u (id INT NOT NULL AUTOINCREMENT (1, 1), at TIMESTAMP_NTZ(3) DEFAULT TO_TIMESTAMP_NTZ('2020-01-02 10:00:00') COMMENT 'r', CONSTRAINT PK_U PRIMARY KEY (id), UNIQUE (at))
          """)
  void aChangeBecomesSql(String changes, String sql) {
    ProjectFolder project =
        folder()
            .with("rows.csv", "n,b,z\n# note\n1,\"x, y\",0\n,it's,0\n")
            .with("log.xml", xml(TABLE + changeSet(changes)));
    assertThat(texts(project).get(1)).isEqualToNormalizingWhitespace(sql + ";");
    assertThat(project.read().gaps()).isEmpty();
  }

  @Test
  void anAttributeThatAParameterLeavesEmptyIsAbsent() {
    String change =
        "<addColumn schemaName='${none}' tableName='t'><column name='c' type='date' defaultValueDate='${none}'/></addColumn>";
    ProjectFolder project =
        folder()
            .with("log.xml", xml("<property name='none' value=''/>" + TABLE + changeSet(change)));

    assertThat(texts(project).get(1))
        .isEqualToNormalizingWhitespace("ALTER TABLE t ADD COLUMN c DATE;");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<mergeColumns tableName='t' column1Name='a'/>",
        "<customChange class='com.example.Wipe'/>",
        "<sql>SELECT 1</sql><modifySql><replace replace='SELECT 1' with='DROP TABLE t'/></modifySql>",
        "<addColumn tableName='t'><column name='c' type='int' afterColumn='a'/></addColumn>",
        "<dropColumn tableName='t'/>",
        "<sqlFile path='missing.sql'/>"
      })
  void anyOtherChangeIsAGapThatIsTiedToItsText(String change) {
    List<Gap> gaps = folder().with("log.xml", xml(TABLE + changeSet(change))).read().gaps();
    assertThat(gaps).extracting(Gap::object).containsExactly("log.xml::1::a");
    assertThat(
            folder()
                .with("log.xml", xml(TABLE + "\r\n<!-- moved -->" + changeSet(change)))
                .read()
                .gaps())
        .extracting(Gap::name)
        .containsExactly(gaps.get(0).name());
    assertThat(
            folder()
                .with("log.xml", xml(TABLE + changeSet(change.replace("/>", " x='y'/>"))))
                .read()
                .gaps())
        .isNotEmpty()
        .extracting(Gap::name)
        .doesNotContain(gaps.get(0).name());
  }

  @Test
  void includesGiveTheOrderAndTheNamesInEveryFormat() {
    ProjectFolder project =
        folder()
            .with(
                "db/root.xml",
                xml(
                    "<include file='db/z.yaml'/><includeAll path='more' relativeToChangelogFile='true'/><include file='root.xml'/>"))
            .with(
                "db/z.yaml",
                """
                databaseChangeLog:
                  - property: {name: table, value: t}
                  - changeSet:
                      id: 1
                      author: a
                      changes:
                        - createTable:
                            tableName: ${table}
                            columns:
                              - column: {name: a, type: int, constraints: {nullable: false}}
                """)
            .with(
                "db/more/1.json",
                """
                {"databaseChangeLog": [{"changeSet": {"id": "2", "author": "a", "logicalFilePath": "old",
                  "changes": [{"sql": {"sql": "ALTER TABLE ${table} ADD COLUMN b INT"}}]}}]}
                """)
            .with("db/more/2.sql", "ALTER TABLE t ADD COLUMN c INT")
            .with(
                "db/more/sub/3.sql",
                FORMATTED
                    + "--changeset \"A B\":3 runOnChange:true\nCREATE VIEW v AS SELECT c FROM t");
    assertThat(project.read().migrations())
        .extracting(MigrationFile::id, MigrationFile::type)
        .containsExactly(
            tuple("z.yaml::1::a", MigrationFile.Type.VERSIONED),
            tuple("old::2::a", MigrationFile.Type.VERSIONED),
            tuple("more/2.sql::raw::includeAll", MigrationFile.Type.VERSIONED),
            tuple("more/sub/3.sql::3::A B", MigrationFile.Type.REPEATABLE));
    assertThat(project.names()).containsExactly("T", "V");
    assertThat(project.read().gaps()).isEmpty();
  }

  @Test
  void thePropertiesNameTheRootAndGiveDefaultsButNoCredential() {
    ProjectFolder project =
        folder()
            .with(
                "liquibase.properties",
                """
                changeLogFile: main.xml
                liquibase.searchPath=logs
                url=jdbc:snowflake://host/?db=shop&schema=other&password=hunter2hunter2
                defaultSchemaName=core
                parameter.name=t
                """)
            .with(
                "logs/main.xml",
                xml(
                    "<property name='name' value='late'/>"
                        + changeSet("<sql>CREATE TABLE ${name} (a INT)</sql>")))
            .with("logs/old.xml", xml(changeSet("<dropTable tableName='t'/>")));
    assertThat(project.names()).containsExactly("SHOP.CORE.T");
    assertThat(project.names(ReadOptions.NONE.withVariable("name", "u")))
        .containsExactly("SHOP.CORE.U");
    assertThat(project.read().gaps()).extracting(Gap::object).containsExactly("logs/old.xml");
    assertThat(Snapshots.toJson(project.read())).doesNotContain("hunter2");
  }

  @Test
  void formattedSqlAloneRunsInNaturalOrder() {
    assertThat(
            ids(
                folder()
                    .with("10.sql", FORMATTED + "--changeset a:2\nALTER TABLE t ADD COLUMN b INT")
                    .with(
                        "9/t.sql",
                        "\uFEFF-- Liquibase formatted SQL\r\n-- changeset a:1\r\nCREATE TABLE t (a INT)")))
        .containsExactly("9/t.sql::1::a", "10.sql::2::a");
  }

  @Test
  void formattedSqlHasItsDirectivesAndDelimiters() {
    ProjectFolder project =
        folder()
            .with(
                "log.sql",
                FORMATTED
                    + """
                    --property name:t value:orders
                    --changeset a:1 endDelimiter://
                    --preconditions onFail:HALT
                    --precondition-sql-check expectedResult:0 SELECT 0
                    CREATE TABLE ${t} (a VARCHAR DEFAULT '-- //
                    ') //
                    CREATE TABLE b (a INT)//
                    /* liquibase rollback
                    DROP TABLE b /* all of it */ ;
                    */
                    --changeset a:2 dbms:oracle,h2
                    DROP TABLE b;
                    --changeset a:3 dbms:!h2
                    --ignoreLines:1
                    DROP TABLE b;
                    --ignoreLines:start
                    DROP TABLE b;
                    --ignoreLines:end
                    CREATE VIEW v AS SELECT 4 /
                      2 AS n
                    /
                    --changeset a:4 splitStatements:false endDelimiter:$$
                    CREATE FUNCTION f() RETURNS INT AS $$ 1 -- one
                    $$
                    """);
    assertThat(texts(project))
        .containsExactly(
            "CREATE TABLE orders (a VARCHAR DEFAULT '-- //\n');\nCREATE TABLE b (a INT);\n",
            "CREATE VIEW v AS SELECT 4 /\n  2 AS n;\n",
            "CREATE FUNCTION f() RETURNS INT AS $$ 1 -- one\n$$;\n");
  }

  @Test
  void commentsAndRollbacksAreNoEdit() {
    List<String> before =
        texts(folder().with("a.sql", FORMATTED + "--changeset a:1\nCREATE TABLE t (\n  a INT\n)"));
    assertThat(
            texts(
                folder()
                    .with(
                        "a.sql",
                        FORMATTED
                            + "\n--changeset a:1\n--comment: new\n-- isn't it\nCREATE TABLE t ( -- why\n  /* key */\n  a INT\n);\n\n--rollback DROP TABLE t;\n")))
        .isEqualTo(before);
  }

  @Test
  void theFilesOfRollbacksAndOfOtherPlatformsAreNotRead() {
    ProjectFolder project =
        folder()
            .with("undo.sql", "DROP TABLE t")
            .with("h2.sql", "not SQL (")
            .with("off.sql", "DROP TABLE t")
            .with(
                "log.xml",
                xml(
                    TABLE
                        + changeSet(
                            "<sqlFile dbms='h2' path='h2.sql'/><rollback><sqlFile path='undo.sql'/></rollback>")
                        + "<include file='off.sql' ignore='true'/>"));
    assertThat(project.names()).containsExactly("T");
    assertThat(project.read().gaps()).isEmpty();
  }

  @Test
  void aMissingIncludeIsSkippedAndOneThatCannotBeReadIsAGap() {
    folder().with("outside.sql", "CREATE TABLE secret (a INT)");
    ProjectFolder project =
        new ProjectFolder(directory.resolve("p"))
            .with("driftgate.yml", "ignore: [old.sql]")
            .with("old.sql", "DROP TABLE t")
            .with(
                "log.xml",
                xml(
                    TABLE
                        + "<include file='new.sql'/><include file='old.sql'/><include file='../outside.sql'/>"));
    assertThat(project.names()).containsExactly("T");
    assertThat(project.read().skipped())
        .extracting(each -> project.relative(each.location()))
        .containsExactly("new.sql");
    assertThat(project.read().gaps())
        .extracting(Gap::object)
        .containsExactlyInAnyOrder("old.sql", "log.xml");
  }

  @Test
  void sqlOutsideAChangesetAndARepeatedIdAreGaps() {
    assertThat(
            folder()
                .with(
                    "a.sql",
                    FORMATTED
                        + "DROP TABLE u;\n--changeset a:1\nCREATE TABLE t (a INT);\n--changeset a:1\nDROP TABLE t;")
                .read()
                .gaps())
        .extracting(gap -> gap.location().line())
        .containsExactly(2, 5);
  }

  @Test
  void errorsPointIntoTheFile() {
    String sql = "CREATE TABLE t (a INT);\n      CREATE TABLE ${u} (a INT)";
    assertThat(
            folder()
                .with("a/log.xml", xml("\n" + changeSet("<sql><![CDATA[\n" + sql + "]]></sql>")))
                .error())
        .startsWith("a/log.xml:4:20:");
    assertThat(
            new ProjectFolder(directory.resolve("b"))
                .with(
                    "log.yml",
                    "databaseChangeLog:\n- changeSet:\n    id: 1\n    sql: |\n      " + sql)
                .error())
        .startsWith("log.yml:6:20:");
    assertThat(
            new ProjectFolder(directory.resolve("c"))
                .with("log.sql", FORMATTED + "--changeset a:1\n-- note\n\n" + sql)
                .error())
        .startsWith("log.sql:6:20:");
  }

  @Test
  void xmlThatIsBrokenOrHasADoctypeIsRefused() {
    assertThat(folder().with("log.xml", xml("\n<changeSet>")).error())
        .startsWith("log.xml:2:")
        .contains("not well-formed");
    assertThat(
            folder()
                .with("log.xml", "<!DOCTYPE x [<!ENTITY e SYSTEM 'other.txt'>]>" + xml("&e;"))
                .error())
        .contains("DOCTYPE");
    assertThat(folder().with("log.xml", xml("<a>".repeat(99) + "</a>".repeat(99))).error())
        .contains("nests more than");
  }

  @Test
  void whatOnlyLooksLikeAChangelogOfTheProjectIsNotRead() {
    ProjectFolder project =
        folder()
            .with("log.xml", "<?xml version='1.0'?>\n<!-- licence -->\n" + xml(TABLE))
            .with("pom.xml", "<project><!-- <databaseChangeLog> --><name>p</name></project>")
            .with("cli/liquibase.bat", "")
            .with("cli/examples/log.xml", xml(changeSet("<sql>not SQL (</sql>")));
    assertThat(ids(project)).containsExactly("log.xml::0::a");
    assertThat(project.read().gaps()).isEmpty();
  }

  @Test
  void aDelimiterMayBeWrittenAsAPattern() {
    String sql =
        "<sql endDelimiter='\\n/\\s*\\n|\\n/\\s*$'>CREATE TABLE t (a INT)\n  /\nCREATE TABLE u (a INT)\n/</sql>";
    assertThat(folder().with("log.xml", xml(changeSet(sql))).names()).containsExactly("T", "U");
  }

  @Test
  void rootsThatShareAChangelogRunItOnce() {
    ProjectFolder project =
        folder()
            .with("a.xml", xml(TABLE))
            .with("dev.xml", xml("<include file='a.xml'/>"))
            .with(
                "prod.xml",
                xml(
                    "<include file='a.xml'/>"
                        + changeSet("<dropColumn tableName='t' columnName='a'/>")));
    assertThat(ids(project)).containsExactly("a.xml::0::a", "prod.xml::1::a");
  }
}
