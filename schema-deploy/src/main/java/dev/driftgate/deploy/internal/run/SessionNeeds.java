package dev.driftgate.deploy.internal.run;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import dev.driftgate.deploy.SavedPlan;
import dev.driftgate.deploy.SavedStep;
import dev.driftgate.deploy.internal.plan.ScriptStep;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.sql.shared.replay.ReplayedStatement.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Works out what the rest of a hand-written script needs from its session at each step, and so
 * where it can go on in a new one. A statement counts as using every name that its text holds.
 */
final class SessionNeeds {

  private static final Splitter WORDS =
      Splitter.on(CharMatcher.forPredicate(c -> c != '_' && !Character.isLetterOrDigit(c)))
          .omitEmptyStrings();

  private final SavedPlan plan;
  private final List<ScriptStep> script;

  /** For each step, the last one that needs what it leaves in the session; itself if none does. */
  private final int[] neededUntil;

  /** The positions at which a new session cannot go on, each with a step that it cannot repeat. */
  private final RangeMap<Integer, Integer> lost = TreeRangeMap.create();

  SessionNeeds(SavedPlan plan) {
    this.plan = plan;
    script = plan.details().script();
    neededUntil = new int[script.size()];
    List<SavedStep> steps = plan.steps();
    Map<String, Integer> lastUse = new HashMap<>();
    int fileEnd = -1;
    int lastUnknown = -1;
    int nextChange = script.size();
    for (int i = script.size() - 1; i >= 0; i--) {
      ScriptStep step = script.get(i);
      if (i == script.size() - 1 || script.get(i + 1).file() != step.file()) {
        fileEnd = i;
        lastUnknown = -1;
        lastUse.clear();
      }
      int until = step.sort() == Sort.SETTING || step.sort() == Sort.ROLE ? fileEnd : i;
      for (String word : names(step)) {
        until = Math.max(until, Math.max(lastUse.getOrDefault(word, i), lastUnknown));
      }
      neededUntil[i] = until;
      if (step.sort() != Sort.DISCARD) {
        for (String word : words(steps.get(i).sql())) {
          lastUse.merge(word, until, Math::max);
        }
      }
      lastUnknown = step.mayChangeAnything() ? Math.max(lastUnknown, i) : lastUnknown;
      nextChange = step.sort().changes() ? i : nextChange;
      // A value that was computed before a change would come out differently after it.
      if ((!step.repeatable() || step.sort().changes()) && nextChange < until) {
        lost.put(Range.closed(nextChange + 1, until), i);
      }
    }
  }

  private static Iterable<String> words(String text) {
    return WORDS.split(text.toLowerCase(Locale.ROOT));
  }

  private static Set<String> names(ScriptStep step) {
    return ImmutableSet.copyOf(words(String.join(" ", step.names())));
  }

  /** A finished step whose result the rest needs, and which cannot be run again. */
  Optional<Integer> lostAt(int finished) {
    return Optional.ofNullable(lost.get(finished));
  }

  /** The finished steps that a new session must run again. */
  List<Integer> repeatedAt(int finished) {
    return IntStream.range(0, finished)
        .filter(step -> neededUntil[step] >= finished)
        .boxed()
        .toList();
  }

  /** The statements that bring a new session to where the script was after so many steps. */
  List<SavedStep> restoring(int finished) {
    List<SavedStep> statements = new ArrayList<>();
    List<SavedStep> steps = plan.steps();
    List<ObjectKey> current = List.of();
    for (int step : Iterables.concat(repeatedAt(finished), List.of(finished))) {
      if (step == script.size()) {
        break;
      }
      if (!script.get(step).defaults().equals(current)) {
        current = script.get(step).defaults();
        current.forEach(container -> statements.add(ScriptStep.use(plan.dialect(), container)));
      }
      if (step < finished) {
        statements.add(steps.get(step));
      }
    }
    return statements;
  }

  /** The steps that remove something which a session that resumed at this position never had. */
  Set<Integer> discardingNothing(int finished) {
    Set<String> held = new HashSet<>();
    Set<Integer> idle = new HashSet<>();
    for (int i = 0; i < script.size(); i++) {
      Set<String> names = names(script.get(i));
      if (script.get(i).sort() == Sort.DISCARD && !held.containsAll(names)) {
        idle.add(i);
      } else if (neededUntil[i] >= finished) {
        held.addAll(names);
      }
    }
    return idle;
  }

  /** The position after this step or, if it begins a transaction, after that transaction. */
  int endOf(int step) {
    int last = step;
    if (script.get(step).sort() == Sort.BEGIN) {
      while (last < script.size() - 1
          && script.get(last).sort() != Sort.COMMIT
          && script.get(last).sort() != Sort.ROLLBACK) {
        last++;
      }
    }
    return last + 1;
  }
}
