package dev.driftgate.snowflake.diff;

import static dev.driftgate.snowflake.diff.ModelTrait.fact;
import static dev.driftgate.snowflake.diff.ModelTrait.name;
import static dev.driftgate.snowflake.diff.ModelTrait.relation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.driftgate.Schemas;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.ColumnPath;
import dev.driftgate.model.Facts;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Location;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.plan.ChangePlan;
import dev.driftgate.plan.Effect;
import dev.driftgate.plan.Phase;
import dev.driftgate.plan.Plan;
import dev.driftgate.plan.Recovery;
import dev.driftgate.plan.Step;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Occurrence;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Probe;
import dev.driftgate.safety.SafetyRule;
import dev.driftgate.safety.Tier;
import dev.driftgate.safety.Verdict;
import dev.driftgate.safety.shared.Assessment;
import dev.driftgate.snowflake.Snowflake;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What findings say, and what a policy makes of them, apart from any dialect's planner. */
class AssessmentTest {
  private static final String TABLE = "CREATE TABLE t (a INT);";
  private static final String WIDER = "CREATE TABLE t (a INT,\nb INT);";
  private static final Recovery BY_HAND = Recovery.by("by hand");

  private static Assessment judge(
      Diff diff, Consumer<ChangePlan> planner, Function<Plan, List<Gap>> check, Policy policy) {
    Consumer<ChangePlan> stepping =
        change -> change.step(Phase.ALTER, change.change().key().toString());
    return Assessment.of(
        diff, part -> PlanningTest.plan(part, stepping.andThen(planner)), check, List.of(), policy);
  }

  private static Assessment judge(Diff diff, Consumer<ChangePlan> planner, Policy policy) {
    return judge(diff, planner, plan -> List.of(), policy);
  }

  private static void harmless(ChangePlan change) {
    change.change().details().forEach(change::safe);
  }

  @Test
  void whatNoPlannerClassifiedIsBlocked() {
    Diff diff =
        PlanningTest.diff("CREATE TABLE t (a DATE,\nb INT)", TABLE + "CREATE TABLE u (a INT)");

    Assessment strict = judge(diff, change -> {}, Policy.strict());

    assertThat(strict.findings())
        .extracting(Finding::subject, Finding::reason, finding -> finding.location().line())
        .containsExactly(
            tuple("T.A", "TYPE changes: nothing declares this change safe", 1),
            tuple("T.B", "the column changes: nothing declares this change safe", 2),
            tuple("U", "it is dropped: nothing declares this change safe", 1));
    assertThat(strict.verdict()).isEqualTo(Verdict.BLOCKED);
    assertThat(judge(diff, change -> {}, Policy.strict().allowUnclassifiedChange()).verdict())
        .isEqualTo(Verdict.PASS);
  }

  @Test
  void eachShorthandOpensItsOwnGate() {
    Policy strict = Policy.strict();

    assertThat(
            Stream.of(
                    strict.allowDropTable(),
                    strict.allowDropColumn(),
                    strict.allowNarrowingTypes(),
                    strict.allowTableRebuild(),
                    strict.allowUnrecoverableDrop(),
                    strict.allowDropObject(),
                    strict.allowRemoveProtection(),
                    strict.allowBreakConsumers(),
                    strict.allowOverwriteDrift(),
                    strict.allowMissingSource(),
                    strict.allowRewriteMigrations(),
                    strict.allowUnclassifiedChange())
                .map(Policy::openGates))
        .containsExactlyElementsOf(Gate.builtIn().stream().map(Set::of).toList());
  }

  @Test
  void aRulesWordingReachesItsFindings() {
    SafetyRule rule =
        SafetyRule.named("audited")
            .when(
                plan ->
                    Stream.of(
                        Occurrence.of(
                            plan.changes().get(0).object(),
                            ColumnPath.of("B"),
                            Location.NONE,
                            "it is new")))
            .breaking()
            .because("auditors must know")
            .remedy("tell them")
            .alternatives("wait")
            .recovery("apologise");

    assertThat(
            judge(
                    PlanningTest.diff(WIDER, TABLE),
                    AssessmentTest::harmless,
                    Policy.strict().withRule(rule))
                .findings())
        .extracting(
            Finding::subject,
            Finding::breaking,
            Finding::reason,
            Finding::remedy,
            Finding::alternatives,
            Finding::recovery,
            Finding::gates)
        .containsExactly(
            tuple(
                "T.B",
                true,
                "it is new: auditors must know",
                "tell them",
                List.of("wait"),
                "apologise",
                List.of()));
  }

  @Test
  void aRuleSeesOnlyWhatPassesItsTest() {
    SafetyRule rule =
        SafetyRule.named("only-c")
            .whenDetail((change, detail) -> detail.path().equals(Optional.of(ColumnPath.of("C"))));

    assertThat(
            judge(
                    PlanningTest.diff("CREATE TABLE t (a INT, b INT, c INT)", TABLE),
                    AssessmentTest::harmless,
                    Policy.strict().withRule(rule))
                .findings())
        .extracting(Finding::subject, Finding::breaking, Finding::reason)
        .containsExactly(tuple("T.C", false, "it breaks the rule only-c"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TABLE_DROPPED  | 1       | 999        | ' (now 1 row, 999 bytes)'
          TABLE_DROPPED  | 1234567 | 1000       | ' (now 1,234,567 rows, 1.0 kB)'
          DATA_REWRITTEN | unknown | 123456     | ' (now 123.5 kB)'
          DATA_REWRITTEN | 0       | 5600000000 | ' (now 0 rows, 5.6 GB)'
          TABLE_DROPPED  | unknown | unknown    | ''
          RENAMED        | 5       | 5          | ''
          """)
  void aLossOrARewriteIsReportedWithItsSize(
      Effect.Type type, String rows, String bytes, String size) {
    SchemaModel live = Schemas.parse(Snowflake.DIALECT, TABLE);
    SchemaModel measured =
        fact(relation("T"), Facts.ROWS, rows)
            .andThen(fact(relation("T"), Facts.BYTES, bytes))
            .apply(live);
    Function<SchemaModel, String> reason =
        side ->
            judge(
                    Diff.between(Schemas.parse(Snowflake.DIALECT, ""), side),
                    change -> change.effect(type, "", BY_HAND),
                    Policy.strict())
                .findings()
                .get(0)
                .reason();

    assertThat(reason.apply(measured)).isEqualTo(reason.apply(live) + size);
  }

  @Test
  void aFailedCheckIsAcceptedOnlyByLeavingItsObjectOut() {
    Diff diff = PlanningTest.diff(TABLE + "CREATE TABLE u (a INT)", "");
    Gap failure = Gap.on(relation("T"), "the replay ends elsewhere", Location.NONE);
    Function<Plan, List<Gap>> whileChanged =
        plan -> plan.steps().size() == 2 ? List.of(failure) : List.of();
    Policy accepting = Policy.strict().acceptGap("t", "known");

    Assessment leftOut = judge(diff, change -> {}, whileChanged, accepting);
    Assessment stillFailing = judge(diff, change -> {}, plan -> List.of(failure), accepting);

    assertThat(judge(diff, change -> {}, whileChanged, Policy.strict()).gaps())
        .containsExactly(failure);
    assertThat(leftOut.verdict()).isEqualTo(Verdict.PASS);
    assertThat(leftOut.acceptedGaps()).containsExactly(failure);
    assertThat(leftOut.plan().steps()).map(Step::sql).containsExactly("U");
    assertThat(stillFailing.gaps()).containsExactly(failure);
    assertThat(stillFailing.acceptedGaps()).isEmpty();
  }

  @Test
  void aFailedCheckOfTheWholeScriptCannotBeAccepted() {
    Gap failure = Gap.named("script", "the replay ends elsewhere", Location.NONE);

    assertThat(
            judge(
                    PlanningTest.diff(TABLE, ""),
                    change -> {},
                    plan -> List.of(failure),
                    Policy.strict().acceptGap("*", "all"))
                .gaps())
        .containsExactly(failure);
  }

  @Test
  void findingsAndGapsMadeWithoutAPlanAreDecidedAlike() {
    Policy policy = Policy.strict().allow(new Gate("open")).acceptGap("t", "known");
    Gap known = Gap.named("T", "unread", Location.NONE);

    assertThat(
            policy.decide(
                Snowflake.DIALECT,
                List.of(
                    finding("mild", Tier.WARNING),
                    finding("open", Tier.DESTRUCTIVE),
                    finding("shut", Tier.DESTRUCTIVE))))
        .extracting(Finding::code, Finding::closedGates)
        .containsExactly(
            tuple("open", List.of()),
            tuple("shut", List.of(new Gate("shut"))),
            tuple("mild", List.of()));
    assertThat(
            policy.accepted(
                Snowflake.DIALECT, List.of(known, Gap.named("U", "unread", Location.NONE))))
        .containsExactly(known);
  }

  @Test
  void aRefusalHasNoGateToOpen() {
    Finding refusal = finding("statement-refused", Tier.DESTRUCTIVE, Gate.DROP_TABLE);

    assertThat(refusal.gates()).isEmpty();
    assertThat(refusal.blocked()).isTrue();
  }

  @Test
  void aFindingCanBeMovedAndGivenBetterAlternatives() {
    Location elsewhere = Location.of("other.sql");

    Finding finding =
        finding("mild", Tier.WARNING).at(elsewhere).withFirstAlternatives(List.of("rename it"));

    assertThat(finding.location()).isEqualTo(elsewhere);
    assertThat(finding.alternatives()).containsExactly("rename it", "wait");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NULLS          | 0 | PASS       | T.A, rows: 0
          NULLS          | 3 | BLOCKED    | T.A, rows: 3
          NULLS          |   | INCOMPLETE | T.A, rows: could not be counted (denied)
          DROPPED_VALUES | 3 | PASS       | T.A, rows: 3
          DROPPED_ROWS   |   | PASS       | T.A, rows: could not be counted (denied)
          UNREAD_ROWS    | 3 | PASS       | T.A, rows: 3
          """)
  void onlyAProbeThatMustFindNothingDecidesTheVerdict(
      Probe.Question question, Long rows, Verdict verdict, String words) {
    Probe asked = probe(question, ColumnPath.of("A"));
    Probe probe = rows == null ? asked.unanswered("denied") : asked.answered(rows);

    assertThat(probe).hasToString(words);
    assertThat(
            judge(PlanningTest.diff(WIDER, TABLE), AssessmentTest::harmless, Policy.allowAll())
                .withProbes(List.of(probe))
                .verdict())
        .isEqualTo(verdict);
  }

  @Test
  void failedProbesComeBeforeWarnings() {
    Assessment warned =
        judge(
            PlanningTest.diff(TABLE, ""),
            change -> change.effect(Effect.Type.PAUSED, "", BY_HAND),
            Policy.strict());

    assertThat(
            warned
                .withProbes(
                    List.of(
                        probe(Probe.Question.NULLS, ColumnPath.of("A")).answered(1),
                        probe(Probe.Question.DUPLICATES, ColumnPath.ROOT).answered(1)))
                .findings())
        .extracting(Finding::code, Finding::subject)
        .containsExactly(
            tuple("probe-failed", "T.A"), tuple("probe-failed", "T"), tuple("paused", "T"));
  }

  @Test
  void findingsComeWorstFirstThenByName() {
    Diff diff =
        PlanningTest.diff(
            "CREATE TABLE z (a INT, b INT); CREATE TABLE y (a INT)", "CREATE TABLE z (a INT)");

    assertThat(
            judge(diff, change -> change.effect(Effect.Type.PAUSED, "", BY_HAND), Policy.strict())
                .findings())
        .extracting(Finding::code, Finding::subject)
        .containsExactly(
            tuple("unclassified-change", "Z.B"), tuple("paused", "Y"), tuple("paused", "Z"));
  }

  @Test
  void aLossWithNoDependableWayBackNeedsASecondGate() {
    Diff diff = PlanningTest.diff("", TABLE);

    assertThat(
            Stream.of(BY_HAND, Recovery.none("it is gone"))
                .map(
                    way ->
                        judge(
                                diff,
                                change -> change.effect(Effect.Type.TABLE_DROPPED, "", way),
                                Policy.strict())
                            .findings()
                            .get(0)))
        .extracting(Finding::tier, Finding::recovery, finding -> finding.closedGates().toString())
        .containsExactly(
            tuple(Tier.DESTRUCTIVE, "by hand", "[drop-table]"),
            tuple(Tier.UNRECOVERABLE, "it is gone", "[drop-table, unrecoverable-drop]"));
  }

  private static Probe probe(Probe.Question question, ColumnPath path) {
    return new Probe(question, name("T"), path, "rows", "SELECT 0", Probe.Status.NOT_RUN, 0, "");
  }

  private static Finding finding(String code, Tier tier, Gate... gates) {
    return new Finding(
        code,
        tier,
        Grant.KIND,
        name("T"),
        "",
        Optional.empty(),
        List.of(gates),
        List.of(),
        false,
        "reason",
        "remedy",
        List.of("wait"),
        "recovery",
        Location.NONE);
  }
}
