package dev.driftgate.verification.crossdialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.Extraction;
import dev.driftgate.Migration;
import dev.driftgate.ReadOptions;
import dev.driftgate.Review;
import dev.driftgate.Revisions;
import dev.driftgate.Schemas;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Detail;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Gap;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Seed;
import dev.driftgate.model.Snapshots;
import dev.driftgate.report.Reports;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import dev.driftgate.testkit.shared.TestFiles;
import dev.driftgate.verification.Dialects;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How seeds are read, compared and reported. */
class SeedsTest {
  private static final String TABLE =
      "CREATE TABLE d.s.t (code VARCHAR(3), name VARCHAR(20), rate DECIMAL(5,2), live BOOLEAN, since DATE, note STRING);\n";
  private static final String MANIFEST = "seeds: [{table: d.s.t, file: t.csv, key: [code]}]\n";
  private static final String ROWS = "code,name\nEUR,Euro\nNOK,Krone\n";

  @TempDir Path folder;
  private Dialect dialect = Dialects.SNOWFLAKE;
  private int projects;

  /** A project with these rows, and other files as name, text, name, text. */
  private Path files(String csv, String... others) {
    Path root = folder.resolve("p" + projects++);
    TestFiles.write(root, "t.csv", csv);
    TestFiles.write(
        root,
        "V1__t.sql".equals(others.length > 0 ? others[0] : "") ? "V1__t.sql" : "t.sql",
        TABLE);
    TestFiles.write(root, "driftgate.yml", MANIFEST);
    for (int i = 0; i < others.length; i += 2) {
      TestFiles.write(root, others[i], others[i + 1]);
    }
    return root;
  }

  private SchemaModel project(String csv, String... others) {
    return Schemas.read(dialect, files(csv, others));
  }

  private static Review review(SchemaModel project, SchemaModel live) {
    return Schemas.compare(project, live).classify(Policy.strict());
  }

  private static List<String> rows(Review review) {
    return review.changes().stream()
        .flatMap(change -> change.details(Detail.OfRows.class).stream())
        .map(detail -> detail.before().orElse("") + " > " + detail.after().orElse(""))
        .map(text -> text.replace("code", "CODE").replace("name", "NAME").strip())
        .toList();
  }

  private static SchemaModel observed(SchemaModel model) {
    SchemaModel.Builder live = SchemaModel.builder(model.platform()).fact(Facts.WAREHOUSE, "w");
    model.objects().forEach(live::add);
    return Snapshots.read(model.platform(), Snapshots.toJson(live.build()), "live.json");
  }

  private List<String> problems(String csv, String... others) {
    return catchThrowableOfType(SchemaException.class, () -> project(csv, others))
        .problems()
        .stream()
        .map(
            problem ->
                Path.of(problem.location().file()).getFileName()
                    + ":"
                    + problem.location().line()
                    + " "
                    + problem.cause())
        .toList();
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void aSpreadsheetsSpellingIsNoChange(Dialect each) {
    dialect = each;
    SchemaModel live =
        observed(project("code,name,rate,live,since\n007,\"a,\nb\",1.5,true,2024-02-09\nX,,,,\n"));
    SchemaModel saved =
        project(
            "\uFEFF Since ,LIVE,Rate,Name,CODE,,\r\n,,,,X,,\r\n2024/2/9,TRUE, 1.50,\"a,\r\nb\",007\r\n,,,,,,\r\n\r\n");
    assertThat(review(saved, live).changes()).isEmpty();
    assertThat(review(saved, live).verdict()).isEqualTo(Verdict.PASS);
    assertThat(rows(review(project("code,name\n7,x\nX,\"\"\n"), live)))
        .containsExactly(
            "> CODE = '7', NAME = 'x'",
            "CODE = 'X', NAME = NULL > CODE = 'X', NAME = ''",
            "CODE = '007', NAME = 'a,\nb' >");
  }

  @Test
  void errorsComeTogetherWithTheirLines() {
    assertThat(
            problems(
                "code,name,rate,live,since,nme\nEUR,\"two\nlines\",,,,\n\nEURO,x,1.234,maybe,01/02/2024,\nEUR,x,,,,\n ,x,,,,\nA,b\nB,x,,,,,more\n",
                "t.sql",
                TABLE.replace("note STRING", "note STRING NOT NULL")))
        .containsExactly(
            "t.csv:1 D.S.T has no column nme",
            "t.csv:1 the header lacks NOTE, which is NOT NULL with no default",
            "t.csv:5 the value does not fit CODE VARCHAR(3)",
            "t.csv:5 the value does not fit RATE NUMBER(5,2)",
            "t.csv:5 the value does not fit LIVE BOOLEAN",
            "t.csv:5 the value does not fit SINCE DATE",
            "t.csv:6 this row repeats the key of line 2",
            "t.csv:7 CODE is in the key, and is empty here",
            "t.csv:8 this row ends before its rate",
            "t.csv:9 value 7 of this row is under no column's name");
    assertThat(problems("code,name\nA,\n", "t.sql", TABLE.replace("(20)", "(20) NOT NULL")))
        .containsExactly("t.csv:2 NAME is NOT NULL, and is empty here");
    assertThat(problems("code;name\nA;b\n"))
        .containsExactly("t.csv:1 the first line names no column of D.S.T");
    assertThat(problems("")).containsExactly("t.csv:1 the first line names no column of D.S.T");
    assertThat(problems("code,name\nA,b\nB,\"open\nC,d\n"))
        .singleElement()
        .asString()
        .startsWith("t.csv:3 a quoted value");
    assertThat(problems("code\n" + "A\n".repeat(Seed.MOST_ROWS + 1)))
        .containsExactly("t.csv:10002 a seed has at most 10000 rows");
    assertThat(problems("code,note\nA,postgres://app:Zx81kQp0w@db/x\n"))
        .containsExactly("t.csv:2 the value of NOTE looks like a credential");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '^',
      textBlock =
          """
          true # (code STRING COLLATE 'en-ci') # US # ús
          true # (code STRING COLLATE 'en-ai') # ús # US
          true # (code STRING COLLATE 'en-pi') # u-s # US
          true # (code STRING COLLATE 'trim') # ^ us ^ # US
          true # (code STRING) DEFAULT_DDL_COLLATION = 'upper' # US # ^us ^
          true # (code STRING COLLATE 'rtrim') DEFAULT_DDL_COLLATION = 'en-ci' # ^us ^ # US
          false # (code STRING COLLATE UTF8_LCASE) # US # ^us ^
          false # (code STRING COLLATE UTF8_BINARY_RTRIM) # ^us ^ # US
          false # (code STRING) DEFAULT COLLATION UNICODE_CI_AI # ÚS # u-s
          """)
  void keysAreComparedByTheirCollation(
      boolean snowflake, String columns, String same, String other) {
    dialect = snowflake ? Dialects.SNOWFLAKE : Dialects.DATABRICKS;
    String[] table = {"t.sql", "CREATE TABLE d.s.t " + columns};
    assertThat(problems("code\nus\n" + same, table))
        .containsExactly(
            "t.csv:3 this row repeats the key of line 2, as its collation compares them");
    SchemaModel live = project("code\nus\n", table);
    assertThat(rows(review(project("code\nus\n" + other, table), live))).hasSize(1);
    assertThat(
            Schemas.compare(project("code\n" + same, table), live)
                .classify(Policy.allowAll())
                .render()
                .sql())
        .containsSubsequence("DELETE FROM", "MERGE INTO")
        .containsOnlyOnce("DELETE FROM");
  }

  @Test
  void aSpreadsheetsDamageIsNamed() {
    String[] table = {"t.sql", "CREATE TABLE d.s.t (code BIGINT, f DOUBLE, day DATE)"};
    assertThat(problems("code,day\n1.23457E+15,\n1E+15,\n1,2023-02-29\n", table))
        .satisfiesExactly(
            problem -> assertThat(problem).contains(":2", "exponent"),
            problem -> assertThat(problem).contains(":3", "exponent"),
            problem -> assertThat(problem).contains(":4", "day that does not exist"));
    SchemaModel whole =
        project("code,f,day\n1.23456789012E+11,1.23457E+15,2024-02-29\n1e3,,\n", table);
    assertThat(rows(review(whole, project("code\n", table)))).hasSize(2);
    assertThatThrownBy(() -> project("code;name\nA;b\n")).hasMessageContaining("semicolons");
  }

  @Test
  void extractKeepsTheHeaderAndLineEndsOfASeed() {
    Extraction extraction = Schemas.extract(observed(project(ROWS)));
    Path windows = files("\uFEFFName,code\r\nOld,EUR\r\n");
    Path plain = files("code,name\n");
    extraction.writeTo(windows, Extraction.Existing.OVERWRITE);
    extraction.writeTo(plain, Extraction.Existing.OVERWRITE);
    assertThat(windows.resolve("t.csv"))
        .hasBinaryContent("\uFEFFName,code\r\nEuro,EUR\r\nKrone,NOK\r\n".getBytes(UTF_8));
    assertThat(plain.resolve("t.csv")).hasBinaryContent(ROWS.getBytes(UTF_8));
  }

  @Test
  void aBlankBeforeATextIsKeptUnlessTheWholeFileIsTypedThatWay() {
    assertThat(problems("code, name, rate\nEUR, Euro, 1\n"))
        .containsExactly("t.csv:2 the blank after the comma would be part of NAME");
    assertThat(rows(review(project("code,name\nEUR, Euro\n"), project("code,name\n"))))
        .containsExactly("> CODE = 'EUR', NAME = ' Euro'");
  }

  @Test
  void aColumnThatIsNamedLikeACredentialMayHoldOrdinaryCodes() {
    String[] table = {"t.sql", "CREATE TABLE d.s.t (code STRING, token STRING, password STRING);"};
    assertThat(rows(review(project("code,token\nA,USDT-ERC20\n", table), project("code\n", table))))
        .containsExactly("> CODE = 'A', TOKEN = 'USDT-ERC20'");
    assertThat(problems("code,token,password\nA,x7Lm2Kq9Rt4wB8nZ,\nB,,swordfish\n", table))
        .containsExactly(
            "t.csv:2 the value of TOKEN looks like a credential",
            "t.csv:3 the value of PASSWORD looks like a credential");
  }

  @Test
  void theManifestNamesATableAKeyAndAFileOfTheProject() {
    TestFiles.write(folder, "outside.csv", ROWS);
    assertThat(
            problems(
                ROWS,
                "driftgate.yml",
                """
                seeds:
                  - {table: d.s.none, file: t.csv, key: code}
                  - {table: d.s.t, file: t.csv, key: [cod]}
                  - {table: d.s.t, file: t.csv, key: code}
                  - {table: d.s.x, file: ../outside.csv, key: code}
                """))
        .containsExactly(
            "driftgate.yml:2 the project creates no table D.S.NONE",
            "driftgate.yml:3 D.S.T has no column cod",
            "driftgate.yml:4 D.S.T already has a seed",
            "driftgate.yml:5 there is no such file in the project's folder");
  }

  @Test
  void aTargetHasItsOwnSeeds() {
    Path root =
        files(
            ROWS,
            "dev.csv",
            ROWS + "XXX,Test\n",
            "driftgate.yml",
            MANIFEST
                + "database: d\nschema: s\ntargets:\n  prod: {}\n  dev:\n    seeds: [{table: t, file: dev.csv, key: code}]\n");
    assertThat(
            rows(
                review(
                    Schemas.read(dialect, root, ReadOptions.NONE.withTarget("dev")),
                    Schemas.read(dialect, root, ReadOptions.NONE.withTarget("prod")))))
        .containsExactly("> CODE = 'XXX', NAME = 'Test'");
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void onlyADeletionNeedsAGate(Dialect each) {
    dialect = each;
    SchemaModel live = observed(project(ROWS));
    Review edited =
        review(project("code,name\nEUR,'); DROP ${x}\\\nNOK,Krone\nTOP,Pa'anga\n"), live);
    assertThat(edited.findings()).isEmpty();
    assertThat(edited.render().statements())
        .singleElement()
        .asString()
        .startsWith("MERGE")
        .doesNotContain("Krone", "${x}");

    Comparison deleted = Schemas.compare(project("code,name\nEUR,Euro\n"), live);
    assertThat(deleted.classify(Policy.strict()).findings())
        .extracting(Finding::code, Finding::blocked)
        .containsExactly(tuple("rows-deleted", true));
    assertThat(deleted.classify(Policy.strict().allowDropTable()).render().statements())
        .singleElement()
        .asString()
        .matches("(?s)DELETE.*'NOK'.*");
    Review back = deleted.rollback().classify(Policy.strict());
    assertThat(rows(back)).containsExactly("> CODE = 'NOK', NAME = 'Krone'");
    assertThat(back.findings()).extracting(Finding::code).containsExactly("not-restored");

    assertThat(review(project("", "driftgate.yml", "seeds: []"), live).changes()).isEmpty();
  }

  @Test
  void rowsThatAWarehouseDoesNotShowAreAGapAndThoseThatFilesLackAreNew() {
    SchemaModel unseeded = project("", "driftgate.yml", "seeds: []");
    assertThat(rows(review(project(ROWS), unseeded))).hasSize(2);
    assertThat(review(project(ROWS), unseeded).verdict()).isEqualTo(Verdict.PASS);
    for (SchemaModel live : List.of(unseeded, project("code\nEUR\nNOK\n"))) {
      Review review = review(project(ROWS), observed(live));
      assertThat(review.changes()).isEmpty();
      assertThat(review.gaps())
          .singleElement()
          .extracting(Gap::reason)
          .asString()
          .contains("does not show its rows");
    }
  }

  @Test
  void liveRowsThatTheKeyDoesNotTellApartAreAGap() {
    SchemaModel byName =
        project(
            "code,name\nEUR,Euro\nEUR,Ecu\n",
            "driftgate.yml",
            MANIFEST.replace("[code]", "[name]"));
    assertThat(review(project(ROWS), observed(byName)).gaps())
        .singleElement()
        .extracting(Gap::reason)
        .asString()
        .contains("several live rows have CODE = 'EUR'");
  }

  @Test
  void aMaskedSeedIsAGapWhoseValuesAreNotKept() {
    String masked = TABLE + "ALTER TABLE d.s.t ALTER COLUMN %s SET MASKING POLICY g.p.hide;";
    SchemaModel project = project(ROWS, "t.sql", masked.formatted("name"));
    assertThat(Snapshots.toJson(project)).doesNotContain("Krone");
    assertThat(review(project, project(ROWS, "t.sql", masked.formatted("name"))).verdict())
        .isEqualTo(Verdict.PASS);
    assertThat(review(project, project("code,name\n", "t.sql", masked.formatted("name"))).verdict())
        .isEqualTo(Verdict.INCOMPLETE);
    assertThat(project(ROWS, "t.sql", masked.formatted("note")).gaps()).isEmpty();
  }

  @Test
  void reportsShowTheFirstRowsOfANewTableToo() {
    String many =
        IntStream.range(100, 600)
            .mapToObj(i -> i + ",<b>x\n")
            .collect(Collectors.joining("", "code,name\n", ""));
    Review review = review(project(many), Schemas.parse(dialect, ""));
    assertThat(review.changes().get(0).rows(Action.CREATE)).hasSize(500);
    assertThat(
            List.of(
                Reports.text(review),
                Reports.markdown(review),
                Reports.html(review),
                Reports.json(review)))
        .allSatisfy(
            report ->
                assertThat(report)
                    .contains("480 more rows")
                    .containsPattern("CODE = \\S*119")
                    .doesNotContainPattern("CODE = \\S*120"));
    assertThat(Reports.html(review)).doesNotContain("<b>x");
  }

  @Test
  void aBaselineTellsAHotfixedRowFromAnEditedOne() {
    SchemaModel project = project(ROWS.replace("Krone", "Crown"));
    assertThat(
            Schemas.compare(project, project(ROWS), project(ROWS))
                .classify(Policy.strict())
                .findings())
        .isEmpty();
    assertThat(
            Schemas.compare(project, project(ROWS.replace("Euro", "Hotfix")), project(ROWS))
                .classify(Policy.strict())
                .findings())
        .extracting(Finding::code)
        .containsExactly("drift-overwritten");
    assertThat(
            Schemas.compare(project, Schemas.parse(dialect, ""), Schemas.parse(dialect, ""))
                .classify(Policy.strict())
                .findings())
        .isEmpty();
  }

  @Test
  void aSeedBesideMigrationsFollowsThem() {
    SchemaModel base = project(ROWS, "V1__t.sql", TABLE);
    assertThat(review(project(ROWS, "V1__t.sql", TABLE), base).changes()).isEmpty();
    assertThat(review(project("code,name\nEUR,Euro\n", "V1__t.sql", TABLE), base).findings())
        .extracting(Finding::code, Finding::blocked)
        .containsExactly(tuple("rows-deleted", true));

    Review added =
        review(
            project(
                "code,name,n\nEUR,Euro,1\nNOK,Krone,2\n",
                "V1__t.sql",
                TABLE,
                "V2__n.sql",
                "ALTER TABLE d.s.t ADD COLUMN n INT"),
            base);
    assertThat(rows(added)).hasSize(2);
    assertThat(added.render().sql()).containsSubsequence("ADD COLUMN", "MERGE");
    assertThat(
            review(base, project("", "V1__t.sql", TABLE, "driftgate.yml", "seeds: []"))
                .render()
                .sql())
        .contains("MERGE");
    assertThat(
            review(
                    project(
                        ROWS,
                        "V1__t.sql",
                        TABLE,
                        "V2__x.sql",
                        "INSERT INTO d.s.t (code) VALUES ('X')"),
                    base)
                .verdict())
        .isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void aScriptThatWritesToTheTableLeavesItsRowsUnknown() {
    SchemaModel live = observed(project(ROWS));
    SchemaModel project = project("code,name\nEUR,euro\n");
    Migration generated =
        Schemas.check(
            Schemas.compare(project, live).classify(Policy.allowAll()).render().sql(), live);
    assertThat(generated.classify(Policy.strict()).findings())
        .extracting(Finding::code)
        .containsExactly("rows-deleted");
    assertThat(review(project, generated.result()).changes()).isEmpty();

    for (String sql :
        List.of(
            "INSERT INTO d.s.t (code) VALUES ('X')",
            "UPDATE d.s.t SET name = 'x'",
            "TRUNCATE TABLE d.s.t")) {
      assertThat(Schemas.check(sql, live).classify(Policy.allowAll()).verdict())
          .isEqualTo(Verdict.PASS);
      assertThat(review(project(ROWS), Schemas.check(sql, live).result()).verdict())
          .as(sql)
          .isEqualTo(Verdict.INCOMPLETE);
    }
    assertThat(
            review(project(ROWS), Schemas.check("UPDATE d.s.t SET note = 'x'", live).result())
                .verdict())
        .isEqualTo(Verdict.PASS);
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.verification.Dialects#dialects")
  void extractWritesTheSeedAndTakesAHotfixBack(Dialect each) {
    dialect = each;
    SchemaModel live = observed(project("code,name,note\n#1,\"\",\n X ,,\"a,\"\"b\"\"\nc \"\n"));
    Extraction extraction = Schemas.extract(live);
    assertThat(extraction.gaps()).isEmpty();
    Path out = folder.resolve("out");
    extraction.writeTo(out, Extraction.Existing.KEEP);
    assertThat(Schemas.read(dialect, out).objects()).isEqualTo(live.objects());

    TestFiles.write(out, "driftgate.yml", MANIFEST);
    TestFiles.write(out, "t.csv", ROWS);
    assertThat(extraction.writeTo(out, Extraction.Existing.OVERWRITE).written())
        .containsExactly(out.resolve("t.csv"));
    assertThat(Schemas.read(dialect, out).objects()).isEqualTo(live.objects());
  }

  @Test
  void aBrokenSeedStopsOnlyTheChangeThatTouchesIt() {
    Revisions same =
        Revisions.read(
            dialect,
            files(ROWS + "EUR,x\n"),
            files(ROWS + "EUR,x\n"),
            ReadOptions.NONE,
            Runnable::run);
    assertThat(review(same.project(), same.base()).verdict()).isEqualTo(Verdict.PASS);
    assertThatThrownBy(
            () ->
                Revisions.read(
                    dialect, files(ROWS + "EUR,x\n"), files(ROWS), ReadOptions.NONE, Runnable::run))
        .hasMessageContaining("t.csv:4");
  }
}
