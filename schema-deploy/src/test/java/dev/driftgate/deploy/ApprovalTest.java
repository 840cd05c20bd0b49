package dev.driftgate.deploy;

import static dev.driftgate.deploy.Release.approved;
import static dev.driftgate.deploy.Release.assertAt;
import static dev.driftgate.deploy.Release.assertRefused;
import static dev.driftgate.deploy.Release.deploy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.driftgate.Dialect;
import dev.driftgate.Schemas;
import dev.driftgate.deploy.DeployRefusedException.Reason;
import dev.driftgate.deploy.Receipt.Status;
import dev.driftgate.model.SchemaException;
import dev.driftgate.safety.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What refuses a deploy. Each refusal leaves the warehouse without so much as a journal. */
class ApprovalTest {
  private static final Release RELEASE =
      Release.snowflake(
          """
          CREATE SCHEMA d.s;
          CREATE TABLE d.s.t (id INT[|, a INT]);
          CREATE VIEW d.s.v AS SELECT id FROM d.s.t;
          CREATE VIEW d.s.w AS SELECT id FROM d.s.v;
          CREATE TABLE d.s.other (id INT);
          [|CREATE TABLE d.s.fresh (id INT);]
          """);
  private static final Instant WHEN = Instant.parse("2026-03-01T09:00:00Z");

  private final FakeWarehouse warehouse = RELEASE.warehouse();
  private final Deployer deployer = Deployer.on(warehouse.connect());
  @TempDir private Path folder;

  private String refused(Reason reason, SavedPlan plan, Approval approval) {
    String message = assertRefused(reason, () -> deployer.deploy(plan, approval));
    assertThat(warehouse.ran()).isEmpty();
    assertThat(warehouse.records.exist()).isFalse();
    return message;
  }

  private SavedPlan reopened(String json) throws IOException {
    return SavedPlan.read(Files.writeString(folder.resolve("plan.json"), json));
  }

  /** As someone would who knows the format. */
  private SavedPlan resealed(SavedPlan plan, UnaryOperator<String> edit) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    ObjectNode document = (ObjectNode) mapper.readTree(edit.apply(plan.toJson()));
    document.remove("digest");
    String canonical =
        mapper.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED).writeValueAsString(document);
    return reopened(
        document
            .put("digest", Hashing.sha256().hashString(canonical, UTF_8).toString())
            .toString());
  }

  @Test
  void theSameInputsGiveTheSameDigestWhereverTheLinesAre() {
    Release moved =
        new Release(
            RELEASE.dialect(), RELEASE.liveSql(), "-- a comment\n\n" + RELEASE.projectSql());

    assertThat(moved.plan().toJson()).isEqualTo(RELEASE.plan().toJson());
    assertThat(RELEASE.planning().rollbackPolicy(Policy.strict()).build().digest())
        .isNotEqualTo(RELEASE.plan().digest());
  }

  @Test
  void aReformattedPlanIsNotAnEditedOne() throws IOException {
    SavedPlan plan = RELEASE.plan();
    ObjectMapper mapper = new ObjectMapper();
    String sorted =
        mapper
            .writer()
            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .writeValueAsString(mapper.readTree(plan.toJson()));

    assertThat(reopened("\uFEFF" + plan.toJson().replace("\n", "\r\n\t")).digest())
        .isEqualTo(plan.digest());
    assertThat(
            deployer
                .deploy(
                    reopened(sorted), Approval.of(" " + Ascii.toUpperCase(plan.digest()) + "\n"))
                .status())
        .isEqualTo(Status.APPLIED);
  }

  @Test
  void anEditToAnyFieldIsNoticed() throws IOException {
    ObjectNode document = (ObjectNode) new ObjectMapper().readTree(RELEASE.plan().toJson());
    for (String field :
        Iterables.concat(List.of("extra"), ImmutableList.copyOf(document.fieldNames()))) {
      if (!field.equals("formatVersion")) {
        assertRefused(
            Reason.EDITED, () -> reopened(document.deepCopy().put(field, "x").toString()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{\"digest\": \"a\"",
        "{\"formatVersion\": 3, \"digest\": \"a\"}",
        "{\"formatVersion\": 1, \"digest\": \"a\", \"digest\": \"b\"}"
      })
  void whatIsNoPlanIsBadInput(String json) {
    assertThatThrownBy(() -> reopened(json))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("plan.json", "not a saved plan");
  }

  @Test
  void anEditedPlanWithANewDigestHasLostItsApprovalAndNoLongerFitsItsFingerprints()
      throws IOException {
    SavedPlan plan = RELEASE.plan();
    SavedPlan edited =
        resealed(
            plan, json -> json.replace("ADD COLUMN \\\"A\\\" NUMBER(38,0)", "ADD COLUMN B TEXT"));
    SavedPlan emptying =
        resealed(
            plan,
            json ->
                json.replaceFirst(
                    "\"steps\": \\[",
                    "$0{\"sql\": \"DELETE FROM D.S.T\", \"kind\": \"\", \"object\": \"\", \"phase\": \"ALTER\", \"after\": []},"));

    refused(Reason.UNAPPROVED, edited, approved(plan));
    refused(Reason.EDITED, edited, approved(edited));
    refused(Reason.EDITED, emptying, approved(emptying));
  }

  @Test
  void aPlanNeedsItsWholeDigest() {
    SavedPlan plan = RELEASE.plan();

    refused(Reason.UNAPPROVED, plan, Approval.of(""));
    assertThat(refused(Reason.UNAPPROVED, plan, Approval.of(plan.digest().substring(0, 63))))
        .doesNotContain(plan.digest());
  }

  @Test
  void aPlanIsForOneTargetEvenIfAnotherHasTheSameSchema() {
    warehouse.identity = "production";

    assertThat(refused(Reason.WRONG_TARGET, RELEASE.plan(), approved(RELEASE.plan())))
        .contains("snowflake:test", "snowflake:production");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE d.s.t ADD COLUMN b INT",
        "ALTER TABLE d.s.t ADD COLUMN a INT",
        "ALTER TABLE d.s.t SET DATA_RETENTION_TIME_IN_DAYS = 0",
        "GRANT SELECT ON TABLE d.s.t TO ROLE r",
        "DROP TABLE d.s.t",
        "CREATE VIEW d.s.fresh AS SELECT 1 AS x",
        "DROP VIEW d.s.w",
        "CREATE STREAM d.s.news ON VIEW d.s.v"
      })
  void aChangeToWhatItTouchesOrToADependentMakesAPlanStale(String change) throws SQLException {
    warehouse.alter(change);

    refused(Reason.STALE, RELEASE.plan(), approved(RELEASE.plan()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE d.s.other",
        "CREATE VIEW d.s.more AS SELECT id FROM d.s.other",
        "ALTER SCHEMA d.s SET COMMENT = 'x'",
        "GRANT USAGE ON SCHEMA d.s TO ROLE r"
      })
  void otherChangesDoNot(String change) throws SQLException {
    warehouse.alter(change);

    assertThat(deploy(warehouse.connect(), RELEASE.plan()).status()).isEqualTo(Status.APPLIED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW d.s.v AS SELECT d.s.f(1) AS x",
        "CREATE TABLE d.s.u (id INT DEFAULT d.s.q.NEXTVAL)"
      })
  void aNewCallerOfWhatIsDroppedIsADependentToo(String change) throws SQLException {
    Release release =
        Release.snowflake(
            "CREATE TABLE d.s.t (id INT); [CREATE SEQUENCE d.s.q; CREATE FUNCTION d.s.f(x INT) RETURNS INT AS 'x';|]");
    FakeWarehouse changed = release.warehouse();
    changed.alter(change);

    assertRefused(Reason.STALE, () -> deploy(changed.connect(), release.plan()));
  }

  @Test
  void aPlanThatWasAppliedByHandIsANoOpAndOneThatWasUndoneInPartIsStale() throws SQLException {
    SavedPlan plan = RELEASE.plan();
    for (SavedStep step : plan.steps()) {
      warehouse.alter(step.sql());
    }
    assertThat(deploy(warehouse.connect(), plan).status()).isEqualTo(Status.NOTHING_TO_DO);

    warehouse.alter("DROP TABLE d.s.fresh");
    assertRefused(Reason.STALE, () -> deployer.deploy(plan, approved(plan)));
    assertThat(warehouse.ran()).isEmpty();
  }

  private static KeyPair keys() throws GeneralSecurityException {
    return KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
  }

  private static Requirements listing(KeyPair keys) {
    return new Requirements(
        Map.of("owner", Base64.getEncoder().encodeToString(keys.getPublic().getEncoded())), false);
  }

  @Test
  void whereApproversAreListedOnlyTheirSignatureCounts() throws Exception {
    KeyPair owner = keys();
    SavedPlan plan = RELEASE.planning().requirements(listing(owner)).build();
    Approval unsigned = Approval.of(plan.digest(), "owner", WHEN, "reviewed ✓");
    Approval signed = unsigned.signedWith(owner.getPrivate());
    Approval ofAnother =
        Approval.of(RELEASE.plan().digest(), "owner", WHEN, "reviewed ✓")
            .signedWith(owner.getPrivate());

    for (Approval invalid :
        List.of(
            approved(plan),
            unsigned,
            unsigned.signedWith(keys().getPrivate()),
            Approval.of(plan.digest(), "guest", WHEN, "x").signedWith(owner.getPrivate()),
            new Approval(
                plan.digest(), "owner", signed.when(), "another reason", signed.signature()),
            new Approval(
                plan.digest(), "owner", signed.when(), signed.why(), ofAnother.signature()),
            new Approval(plan.digest(), "owner", signed.when(), signed.why(), "not Base64!"))) {
      refused(Reason.UNAPPROVED, plan, invalid);
    }
    Path file =
        Files.writeString(
            folder.resolve("approval.json"), "\uFEFF" + signed.toJson().replace("\n", "\r\n"));
    assertThat(deployer.deploy(plan, Approval.read(file)).status()).isEqualTo(Status.APPLIED);
  }

  @Test
  void aPlanCannotDropTheApproversByItself() throws GeneralSecurityException {
    KeyPair owner = keys();
    SavedPlan lax = RELEASE.plan();
    assertRefused(
        Reason.UNAPPROVED,
        () ->
            deploy(
                warehouse.connect(), lax, DeployOptions.DEFAULT.withRequirements(listing(owner))));

    SavedPlan strict = RELEASE.planning().requirements(listing(owner)).build();
    Approval signed =
        Approval.of(strict.digest(), "owner", WHEN, "fine").signedWith(owner.getPrivate());
    deployer.deploy(strict, signed);
    deployer.rollback(strict, signed, DeployOptions.DEFAULT);

    assertThat(assertRefused(Reason.UNAPPROVED, () -> deploy(warehouse.connect(), lax)))
        .contains("the target's last deploy");
    assertThat(
            deployer
                .deploy(
                    lax,
                    Approval.of(lax.digest(), "owner", WHEN, "no more keys")
                        .signedWith(owner.getPrivate()))
                .status())
        .isEqualTo(Status.APPLIED);
  }

  @Test
  void aRequiredRehearsalIsDemanded() {
    SavedPlan plan = RELEASE.planning().requirements(new Requirements(Map.of(), true)).build();

    refused(Reason.UNREHEARSED, plan, approved(plan));
  }

  @Test
  void theRecordsNeedAPlaceThatIsNeitherInDoubtNorMadeByThePlan() {
    Release two =
        Release.snowflake("CREATE TABLE a.s.t (id INT); CREATE TABLE b.s.t (id INT[|, x INT]);");
    Release fresh = Release.snowflake("[|CREATE DATABASE a; CREATE TABLE a.s.t (id INT);]");

    assertThatThrownBy(two::plan)
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("records_in");
    assertThatThrownBy(fresh::plan)
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("records_in");
    assertThat(RELEASE.plan().recordsIn()).isEqualTo("\"D\".\"DRIFTGATE\"");
  }

  @ParameterizedTest
  @MethodSource("dev.driftgate.Dialect#available")
  void theRecordsAreNeverDrift(Dialect dialect) {
    String project =
        "CREATE SCHEMA d.s; CREATE TABLE d.s.t (id INT); GRANT SELECT ON TABLE d.s.t TO r;";
    String records =
        """
        CREATE SCHEMA d.driftgate; CREATE TABLE d.driftgate.driftgate_lock (holder STRING);
        CREATE TABLE d.s.driftgate_journal (log STRING); CREATE TABLE d.s.driftgate_audit (log STRING);
        GRANT SELECT ON TABLE d.s.driftgate_audit TO r;
        """;

    assertAt(Schemas.parse(dialect, project), Schemas.parse(dialect, project + records));
  }
}
