package dev.driftgate.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.driftgate.Comparison;
import dev.driftgate.Dialect;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.model.Attribute;
import dev.driftgate.model.Kind;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.safety.Policy;
import dev.driftgate.safety.Verdict;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Every declared kind can be created, edited, renamed and dropped, or a gap says why not. */
@PropertyDefaults(generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
class KindMigrationPropertyTest {
  @Provide
  Arbitrary<AttributeEdit> edits() {
    return where(edit -> true);
  }

  @Provide
  Arbitrary<AttributeEdit> mattering() {
    // A live dataset does not show whether a pipeline made it.
    return where(
        edit ->
            edit.matters()
                && (!edit.attribute().name().equals("PIPELINE")
                    || edit.kind().keyword().equals("VIEW")));
  }

  @Provide
  Arbitrary<AttributeEdit> creatable() {
    return where(edit -> !edit.live().isAccount());
  }

  @Provide
  Arbitrary<AttributeEdit> renamable() {
    return where(edit -> edit.kind().is(Kind.Trait.RENAMABLE));
  }

  @Provide
  Arbitrary<AttributeEdit> holders() {
    return where(
        edit ->
            Stream.of(
                    Kind.Trait.HOLDS_DATA,
                    Kind.Trait.HOLDS_CURSOR,
                    Kind.Trait.HOLDS_STATE,
                    Kind.Trait.GUARDS_ACCESS)
                .anyMatch(edit.kind()::is));
  }

  private static Arbitrary<AttributeEdit> where(Predicate<AttributeEdit> test) {
    return Arbitraries.of(AttributeEdit.ALL.stream().filter(test).toList());
  }

  @Property
  void aChangedAttributeIsNeverSilentlyEqual(@ForAll("mattering") AttributeEdit edit) {
    Comparison comparison = Schemas.compare(edit.project().model(), edit.live().model());

    assertThat(comparison.changes())
        .as("%s", edit)
        .anyMatch(change -> change.alters(edit.attribute()));
  }

  @Property
  void anEditReplaysToTheProject(@ForAll("edits") AttributeEdit edit) {
    // The account keeps every parameter that the project does not state.
    boolean keepsLiveValues =
        edit.live().isAccount()
            && !edit.project().drawn().keySet().containsAll(edit.live().drawn().keySet());

    assertArrives(edit.dialect(), edit.project().model(), edit.live().model(), !keepsLiveValues);
  }

  @Property
  void writingThenReadingGivesTheObjectBack(@ForAll("creatable") AttributeEdit edit) {
    Specimen specimen = edit.specimen();
    SchemaModel project = specimen.model();

    Review review =
        assertArrives(edit.dialect(), project, specimen.modelWithout(), /* exactly= */ true);

    if (review.verdict() == Verdict.PASS) {
      SchemaModel read =
          Schemas.parse(edit.dialect(), specimen.neighbours() + review.render().sql());
      // Comparing passes over what acts only at creation, but CREATE must still say it.
      for (Attribute<?> attribute : edit.kind().attributes()) {
        if (attribute.omission() == Attribute.Omission.CREATE_ONLY
            && specimen.in(project).declared(attribute).isPresent()) {
          assertThat(specimen.in(read).find(attribute))
              .as("%s", attribute)
              .isEqualTo(specimen.in(project).find(attribute));
        }
      }
    }
  }

  @Property
  void aDropReplaysToTheProject(@ForAll("creatable") AttributeEdit edit) {
    assertArrives(
        edit.dialect(),
        edit.specimen().modelWithout(),
        edit.specimen().model(),
        /* exactly= */ true);
  }

  @Property
  void aRenameWithAnEditReplaysToTheProject(@ForAll("renamable") AttributeEdit edit) {
    SchemaModel project = edit.project().modelAfter("-- @renamed-from " + edit.formerName() + "\n");

    // A secret's placeholder keeps the former name, and an open default keeps the live value.
    boolean keepsLiveValues =
        edit.toString().contains(Clauses.SECRET)
            || SyntaxNote.of(edit.dialect(), edit.kind(), edit.attribute()).says("open");

    Review review =
        assertArrives(
            edit.dialect(),
            project,
            edit.live().named(edit.formerName()).model(),
            !keepsLiveValues);

    assertThat(review.changes()).extracting(Change::action).containsExactly(Action.RENAME);
  }

  @Property
  void theReverseDiffMirrorsACreate(@ForAll("creatable") AttributeEdit edit) {
    SchemaModel with = edit.specimen().model();
    SchemaModel without = edit.specimen().modelWithout();

    assertThat(Schemas.compare(with, without).changes())
        .extracting(Change::action, Change::kind, Change::name)
        .containsExactly(tuple(Action.CREATE, edit.kind(), edit.specimen().in(with).name()));
    assertThat(Schemas.compare(without, with).changes())
        .extracting(Change::action, Change::kind, Change::name)
        .containsExactly(tuple(Action.DROP, edit.kind(), edit.specimen().in(with).name()));
  }

  @Property
  void droppingWhatHoldsOrGuardsSomethingNeverPassesStrict(@ForAll("holders") AttributeEdit edit) {
    Comparison drop = Schemas.compare(edit.specimen().modelWithout(), edit.specimen().model());

    assertThat(drop.classify(Policy.strict()).verdict())
        .isEqualTo(drop.gaps().isEmpty() ? Verdict.BLOCKED : Verdict.INCOMPLETE);
  }

  @Property
  void anEditThatPassesStrictNeverRemakesWhatHoldsSomething(@ForAll("holders") AttributeEdit edit) {
    Review review =
        Schemas.compare(edit.project().model(), edit.live().model()).classify(Policy.strict());
    Statistics.label("verdict")
        .collect(review.verdict())
        .coverage(seen -> seen.check(Verdict.PASS).percentage(share -> share > 30));

    // An external table's rows are files that outlive it, and a policy holds nothing.
    if (review.verdict() == Verdict.PASS
        && !edit.kind().keyword().equals("EXTERNAL TABLE")
        && !edit.kind().is(Kind.Trait.GUARDS_ACCESS)) {
      assertThat(review.render().statements())
          .noneMatch(sql -> sql.startsWith("DROP ") || sql.startsWith("CREATE OR REPLACE "));
    }
  }

  /**
   * Replays the script if there is no gap, which must be so for nearly all of a property's cases.
   *
   * @param exactly whether to check the result without the differ too
   */
  private static Review assertArrives(
      Dialect dialect, SchemaModel project, SchemaModel live, boolean exactly) {
    Review review = Schemas.compare(project, live).classify(Policy.allowAll());
    Statistics.label("verdict")
        .collect(review.verdict())
        .coverage(seen -> seen.check(Verdict.PASS).percentage(share -> share > 93));

    // A planner may decline a change, but it must have a reason of its own.
    assertThat(review.gaps())
        .noneMatch(gap -> gap.reason().matches("(?s)|no statement is known.*|.*Exception.*"));
    if (review.verdict() == Verdict.PASS) {
      SchemaModel reached = Replay.of(dialect, live, review.render().sql());
      Replay.assertNothingLeftToDo(project, reached);
      if (exactly && !review.changes().isEmpty()) {
        Replay.assertSameStructure(project, reached);
      }
    }
    return review;
  }
}
