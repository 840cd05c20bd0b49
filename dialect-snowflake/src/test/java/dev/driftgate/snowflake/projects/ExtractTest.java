package dev.driftgate.snowflake.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftgate.Extraction;
import dev.driftgate.Extraction.Existing;
import dev.driftgate.Schemas;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.testkit.Replay;
import dev.driftgate.testkit.shared.Comparisons;
import dev.driftgate.testkit.shared.TestFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExtractTest {
  private static final String ORDERS = "databases/D/schemas/S/tables/ORDERS.sql";

  @TempDir Path folder;

  private static Extraction extract(String sql) {
    return Schemas.extract(Schemas.parse(Snowflake.DIALECT, sql));
  }

  @Test
  void eachObjectHasAFileWithItsGrants() {
    Extraction extraction =
        extract(
            """
            CREATE ROLE r; CREATE DATABASE d; CREATE SCHEMA d.s; CREATE DATABASE ROLE d.reader;
            CREATE TABLE d.s.orders (id INT);
            CREATE MASKING POLICY d.s.p AS (v INT) RETURNS INT -> 0;
            GRANT SELECT ON d.s.orders TO ROLE r; GRANT USAGE ON WAREHOUSE w TO ROLE r;
            """);

    assertThat(extraction.files())
        .containsOnlyKeys(
            "driftgate.yml",
            "grants.sql",
            "account/roles/R.sql",
            "databases/D/database.sql",
            "databases/D/database_roles/READER.sql",
            "databases/D/schemas/S/schema.sql",
            "databases/D/schemas/S/masking_policies/P.sql",
            ORDERS)
        .containsEntry("driftgate.yml", "dialect: snowflake\n")
        .containsEntry(
            ORDERS,
            """
            CREATE TABLE "D"."S"."ORDERS" (
              "ID" NUMBER(38,0)
            );

            GRANT SELECT ON TABLE "D"."S"."ORDERS" TO ROLE "R";
            """);
  }

  @Test
  void anyNameGivesASafePathOfItsOwn() {
    String sql =
        Stream.of(
                    "a",
                    "A",
                    "..",
                    "../../x",
                    "/etc",
                    "a\\b",
                    ".hidden",
                    "CON",
                    "nul",
                    "a b.",
                    "a:b*?",
                    "V1__X",
                    "V2_X",
                    "R__X",
                    "afterMigrate",
                    "é",
                    "e\u0301",
                    "%41",
                    "日".repeat(200),
                    "日".repeat(201),
                    "a\nb")
                .map(
                    name ->
                        "CREATE TABLE d.\"%1$s\".\"%1$s\" (a INT); CREATE TABLE d.s.\"%1$s\" (a INT);"
                            .formatted(name))
                .collect(Collectors.joining("\n"))
            + "CREATE FUNCTION d.s.f(a INT) RETURNS INT AS '1'; CREATE FUNCTION d.s.f(a DATE) RETURNS INT AS '1'";
    SchemaModel model = Schemas.parse(Snowflake.DIALECT, sql);

    assertThat(Schemas.extract(model).files().keySet())
        .hasSize(model.objects().size() + 1)
        .allMatch(path -> path.matches("([\\w%~-]{1,100}/)*[\\w%~-]{1,100}\\.(sql|yml)"))
        .noneMatch(path -> path.matches("(?i).*/(con|nul)[./].*"))
        .map(path -> path.toLowerCase(Locale.ROOT))
        .doesNotHaveDuplicates();
    Replay.assertExtractReadsBack(Snowflake.DIALECT, model, folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${x}",
        "&{x}",
        "<% x %>",
        "{{ x }}",
        "{{ y }}",
        "{% if x %}",
        "{# x #}",
        "{% endraw %}",
        "{%- endraw -%} {% raw %}",
        "\\\\${x}",
        "{{{x}}}"
      })
  void textThatLooksLikeATemplateStaysText(String text) {
    Replay.assertExtractReadsBack(
        Snowflake.DIALECT,
        Schemas.parse(
            Snowflake.DIALECT,
            """
            CREATE TABLE d.s."%1$s" ("%1$s" INT) COMMENT = '%1$s';
            CREATE VIEW d.s.v AS SELECT '%1$s' AS a /* %1$s */, 2 AS b;
            CREATE FUNCTION d.s.f() RETURNS TEXT LANGUAGE JAVASCRIPT AS $$return `%1$s`$$;
            """
                .formatted(text)),
        folder);
  }

  @Test
  void wideGrantsRevocationsAndAlteredObjectsReadBackEqual() {
    Replay.assertExtractReadsBack(
        Snowflake.DIALECT,
        Schemas.parse(
            Snowflake.DIALECT,
            """
            CREATE TABLE d.s.a (a INT); CREATE TABLE d.s.b (a INT);
            GRANT SELECT ON ALL TABLES IN SCHEMA d.s TO ROLE early;
            CREATE TABLE d.s.c (a INT);
            GRANT SELECT ON ALL TABLES IN SCHEMA d.s TO ROLE r;
            REVOKE SELECT ON d.s.b FROM ROLE r;
            GRANT INSERT ON FUTURE TABLES IN SCHEMA d.s TO ROLE r;
            ALTER WAREHOUSE w SET AUTO_SUSPEND = 60;
            """),
        folder);
  }

  @Test
  void extractingAnExtractChangesNoFile() {
    Extraction first = extract("CREATE SEMANTIC VIEW d.s.v TABLES (a AS d.other.a)");
    first.writeTo(folder, Existing.KEEP);

    assertThat(Schemas.extract(Schemas.read(Snowflake.DIALECT, folder)).files())
        .isEqualTo(first.files());
  }

  @Test
  void hintsAreKept() {
    SchemaModel live = Schemas.parse(Snowflake.DIALECT, "CREATE TABLE d.s.old (a INT, b INT)");
    extract(
            """
            -- @renamed-from old
            CREATE TABLE d.s.orders (
              x INT, -- @renamed-from a
              y INT -- @renamed-from b
            )""")
        .writeTo(folder, Existing.KEEP);

    assertThat(Schemas.compare(Schemas.read(Snowflake.DIALECT, folder), live).changes())
        .singleElement()
        .satisfies(
            change ->
                assertThat(change.details())
                    .map(each -> each.action().name())
                    .containsExactly("RENAME", "RENAME", "RENAME"));
  }

  @Test
  void whatCouldNotBeReadIsNeverDroppedLater() {
    Extraction extraction =
        extract("CREATE TABLE d.s.orders (a INT); UNDROP TABLE d.s.\"${x} {{\"");
    extraction.writeTo(folder, Existing.KEEP);
    SchemaModel live =
        Schemas.parse(
            Snowflake.DIALECT,
            "CREATE TABLE d.s.orders (a INT); CREATE TABLE d.s.\"${x} {{\" (a INT)");

    assertThat(extraction.gaps()).map(Gap::object).containsExactly("D.S.${x} {{");
    assertThat(Schemas.compare(Schemas.read(Snowflake.DIALECT, folder), live).changes()).isEmpty();
  }

  @Test
  void noFileIsOverwrittenOrDeletedUnlessAsked() {
    Path orders = TestFiles.write(folder.resolve(ORDERS), "-- mine");
    Path stale = TestFiles.write(orders.resolveSibling("OLD.sql"), "CREATE TABLE d.s.old (a INT)");
    Path foreign = TestFiles.write(folder.resolve("databases/D/schemas/X/a.sql"), "-- other");
    Path manifest = TestFiles.write(folder.resolve("Driftgate.yaml"), "gates: []");
    Extraction extraction = extract("CREATE TABLE d.s.orders (a INT); CREATE TABLE d.s.a (a INT)");

    assertThat(Comparisons.problems(() -> extraction.writeTo(folder, Existing.KEEP)))
        .map(Problem::location)
        .map(Object::toString)
        .containsExactly(orders.toString());
    assertThat(orders).hasContent("-- mine");
    assertThat(orders.resolveSibling("A.sql")).doesNotExist();

    assertThat(extraction.writeTo(folder, Existing.OVERWRITE).others())
        .containsExactly(stale, foreign);
    assertThat(orders).content().startsWith("-- mine\nCREATE TABLE");
    assertThat(extraction.writeTo(folder, Existing.OVERWRITE).written()).isEmpty();
    assertThat(
            extract("CREATE TABLE d.s.a (a INT); CALL p()")
                .writeTo(folder, Existing.PRUNE)
                .deleted())
        .isEmpty();
    assertThat(extraction.writeTo(folder, Existing.PRUNE))
        .isEqualTo(new Extraction.Result(List.of(), List.of(stale), List.of(foreign)));
    assertThat(stale).doesNotExist();
    assertThat(manifest).hasContent("gates: []");
    assertThat(folder.toFile().list()).containsOnly("databases", "Driftgate.yaml");
  }
}
