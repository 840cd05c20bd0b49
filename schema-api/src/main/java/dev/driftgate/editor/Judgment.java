package dev.driftgate.editor;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Maps;
import dev.driftgate.Inspection;
import dev.driftgate.Lint;
import dev.driftgate.Review;
import dev.driftgate.diff.UnchangedGaps;
import dev.driftgate.internal.project.ProjectSource;
import dev.driftgate.internal.project.Reading;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Location;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Policy;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.shared.layout.SqlUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The errors, lint and review of some of a project's files, or of all. */
final class Judgment {
  final SchemaModel model;
  final Optional<Review> review;
  final List<Diagnostic> diagnostics = new ArrayList<>();

  /** The gaps that stand for broken statements and for what those hide. */
  final List<Gap> ofErrors = new ArrayList<>();

  private final Texts texts;
  private final Optional<Base> base;

  /**
   * @param project the reading's model, with its consumers
   * @param before the base's model, as far as {@code units} go
   * @throws SchemaException if the project cannot be compared
   */
  Judgment(
      Texts texts,
      Reading reading,
      List<SqlUnit> units,
      SchemaModel project,
      Optional<Base> base,
      SchemaModel before) {
    this.texts = texts;
    this.base = base;
    model = project;
    ProjectSource opened = reading.project();
    reading
        .problems()
        .forEach(
            problem ->
                diagnostics.add(
                    Diagnostic.of(problem, place(problem.location(), Optional.empty()))));
    UnchangedGaps old = new UnchangedGaps(project, before);
    List<Problem> errors =
        Maps.filterKeys(reading.errors(), gap -> !old.contains(gap)).values().stream()
            .flatMap(List::stream)
            .toList();
    Optional<BrokenText> broken =
        base.map(source -> new BrokenText(texts, errors, project, source, before, opened, units));
    List<Gap> hidden = broken.map(text -> text.hidden).orElse(List.of());
    ofErrors.addAll(reading.errors().keySet());
    ofErrors.addAll(hidden);
    SchemaModel shielded = project.withUnread(hidden, List.of());

    review =
        base.map(
            source -> source.compare(shielded, before).classify(opened.policyWithoutPlugIns()));
    Set<String> inError =
        reading.problems().stream()
            .map(problem -> problem.location().file())
            .collect(toImmutableSet());
    List<SqlUnit> sound =
        units.stream().filter(unit -> !inError.contains(unit.file().toString())).toList();
    Inspection lint =
        new Lint(
                shielded,
                opened,
                sound,
                opened.renderer(texts.loader::text),
                none -> opened.policyWithoutPlugIns(),
                Workers.NONE)
            .check(Policy.strict());
    lint.findings().forEach(finding -> add(Diagnostic.Origin.LINT, finding));
    review.stream()
        .flatMap(done -> done.findings().stream())
        .filter(finding -> broken.orElseThrow().leavesJudged(finding))
        .forEach(finding -> add(Diagnostic.Origin.REVIEW, finding));
    Set<Gap> own = Set.copyOf(project.gaps());
    review
        .map(Review::gaps)
        .orElseGet(() -> lint.gaps().stream().filter(own::contains).toList())
        .stream()
        .filter(gap -> !reading.errors().containsKey(gap) && !BrokenText.made(gap))
        .forEach(gap -> diagnostics.add(Diagnostic.of(gap, place(gap.location(), gap.key()))));
  }

  private void add(Diagnostic.Origin origin, Finding finding) {
    ObjectKey key =
        new ObjectKey(finding.kind().namespace(), finding.object(), finding.signature());
    diagnostics.add(
        Diagnostic.of(
            origin,
            finding,
            place(
                finding.location(),
                Optional.of(
                    finding.kind().equals(Grant.KIND)
                        ? ObjectKey.relation(finding.object())
                        : key))));
  }

  /**
   * Where to show something. What is deleted shows on its object, else in the file that had it,
   * else in the manifest.
   */
  private Span place(Location location, Optional<ObjectKey> subject) {
    Optional<SchemaObject> object = subject.flatMap(model::find);
    boolean inBase =
        base.filter(source -> location.file().startsWith(source.path().toString())).isPresent();
    return Optional.of(location)
        .filter(own -> !inBase && !object.map(SchemaObject::location).equals(Optional.of(own)))
        .flatMap(texts::span)
        .or(() -> object.flatMap(texts::nameOf))
        .or(
            () ->
                base.flatMap(source -> source.nameOf(location))
                    .map(texts.project.path()::resolve)
                    .filter(texts::exists)
                    .map(Span::topOf))
        .orElseGet(texts::top);
  }
}
