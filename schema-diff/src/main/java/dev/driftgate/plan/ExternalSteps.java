package dev.driftgate.plan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import dev.driftgate.diff.Diff;
import dev.driftgate.model.Grant;
import dev.driftgate.model.Kind;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.ObjectName;
import dev.driftgate.model.SchemaObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Moves the steps that wait for something outside Driftgate, such as a dbt build, after all other
 * steps. Several external steps run in the order of their names.
 */
final class ExternalSteps {
  private ExternalSteps() {}

  static ImmutableList<Step> split(
      Diff diff, Function<SchemaObject, List<String>> awaited, ImmutableList<Step> ordered) {
    Set<ObjectKey> touched =
        ordered.stream()
            .filter(step -> step.phase() != Phase.RELEASE && step.phase() != Phase.ATTACH)
            .map(Step::object)
            .collect(toImmutableSet());
    List<SchemaObject> waiting =
        diff.project().objects().stream()
            .filter(object -> touched.contains(object.key()) && !awaited.apply(object).isEmpty())
            .toList();
    if (waiting.isEmpty()) {
      return ordered;
    }
    List<String> names =
        waiting.stream()
            .flatMap(object -> awaited.apply(object).stream())
            .distinct()
            .sorted()
            .toList();
    SetMultimap<ObjectKey, ObjectKey> users = LinkedHashMultimap.create();
    diff.project()
        .objects()
        .forEach(object -> diff.references(object).forEach(used -> users.put(used, object.key())));
    Map<ObjectKey, Integer> levels = new HashMap<>();
    for (int level = 1; level <= names.size(); level++) {
      String name = names.get(level - 1);
      List<ObjectKey> first =
          waiting.stream()
              .filter(object -> awaited.apply(object).contains(name))
              .map(SchemaObject::key)
              .toList();
      for (ObjectKey key : Traverser.<ObjectKey>forGraph(users::get).breadthFirst(first)) {
        levels.put(key, level);
      }
    }
    Map<ObjectName, Integer> byName = new HashMap<>();
    levels.forEach((key, level) -> byName.merge(key.name(), level, Math::max));
    List<Step> steps = new ArrayList<>();
    for (Step step : ordered) {
      int level =
          step.kind().equals(Grant.KIND)
              ? byName.getOrDefault(step.object().name(), 0)
              : levels.getOrDefault(step.object(), 0);
      boolean makesWay = step.phase() == Phase.DROP && diff.target(step.object()).isPresent();
      if (step.phase() == Phase.PAUSE
          || step.phase() == Phase.UNLINK
          || step.phase() == Phase.RELEASE
          || step.phase() == Phase.RENAME) {
        level = 0;
      } else if (step.phase().compareTo(Phase.DROP) >= 0 && !makesWay) {
        level = names.size();
      }
      steps.add(step.waitingFor(names.subList(0, level)));
    }
    return ImmutableList.sortedCopyOf(
        Comparator.comparingInt(step -> step.after().size()), resumeEarly(steps));
  }

  /** Resumes paused objects before the external steps, unless a later step needs them paused. */
  private static List<Step> resumeEarly(List<Step> steps) {
    Predicate<Step> resumes =
        step -> List.of(Phase.RELINK, Phase.RESUME_PARTS, Phase.RESUME).contains(step.phase());
    Set<Kind> paused = steps.stream().filter(resumes).map(Step::kind).collect(toImmutableSet());
    boolean needed =
        steps.stream()
            .anyMatch(
                step ->
                    !step.after().isEmpty()
                        && !resumes.test(step)
                        && (paused.contains(step.kind()) || step.kind().is(Kind.Trait.HOLDS_DATA)));
    return needed
        ? steps
        : Lists.transform(steps, step -> resumes.test(step) ? step.waitingFor(List.of()) : step);
  }
}
