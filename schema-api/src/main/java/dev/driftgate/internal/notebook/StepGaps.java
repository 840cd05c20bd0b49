package dev.driftgate.internal.notebook;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.internal.unread.UnreadFiles;
import dev.driftgate.model.Gap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The gaps of one notebook. Each is tied to its step and to all that feeds it, so that an edit
 * makes a new gap if it can change what the step does, and otherwise does not.
 */
final class StepGaps {
  private final Notebooks project;
  private final Program program;
  private final StepDigests digests;
  private final Map<CodeStep, String> found =
      new TreeMap<>(Comparator.comparingInt(step -> step.index));

  /** For a step that runs another notebook, the names that the other takes from this one. */
  private final SetMultimap<CodeStep, String> passed = LinkedHashMultimap.create();

  /** The assignments of SQL that is read where it is sent. */
  private final Set<CodeStep> accountedFor = new HashSet<>();

  StepGaps(Notebooks project, Program program, Variables variables) {
    this.project = project;
    this.program = program;
    digests = project.digestsUnder(variables);
  }

  /** Notes a gap. {@code what} goes on from "it", as in "holds a DROP statement". */
  void add(CodeStep step, String what) {
    found.putIfAbsent(step, what);
  }

  /** Notes a text that is read as SQL. Code for which a variable stood in is a gap. */
  void noteRead(PythonValues.Text text, boolean isOwn) {
    accountedFor.addAll(text.origins());
    for (CodeStep step : text.computed()) {
      if (isOwn && step.program.equals(program)) {
        add(step, "computes a name for which a variable stands in");
      }
    }
  }

  /**
   * Notes a gap if this notebook's names or session decide what the other changes, since the other
   * is read without them.
   */
  void addIfItSteers(CodeStep run, Program other) {
    if (other.steps.stream()
        .noneMatch(
            step ->
                step.is(Cell.SQL)
                    ? project.sqlScanner.inSql(step.code.text()).isPresent()
                    : step.scope == null && !project.changes.in(step).isEmpty())) {
      return;
    }
    Scopes scopes = project.programs.scopes(other);
    Stream.concat(
            Stream.of(StepNames.SESSION),
            other.steps.stream().flatMap(step -> scopes.of(step).used.stream()))
        .distinct()
        .filter(
            name ->
                !name.startsWith(".")
                    && (name.equals(StepNames.SESSION) || scopes.exported(name).isEmpty()))
        .filter(
            name ->
                project.programs.scopes(program).reaching(run, name).stream()
                    .anyMatch(setter -> !setter.isImport()))
        .forEach(name -> passed.put(run, name));
    if (passed.containsKey(run)) {
      add(run, "uses %run on a notebook that depends on this one's variables or session");
    }
  }

  List<Gap> finish() {
    Map<CodeStep, Set<CodeStep>> feeds = new LinkedHashMap<>();
    found.keySet().forEach(step -> feeds.put(step, project.flow.feed(step, passed.get(step))));
    if (project.flow.isExhausted()) {
      return List.of(
          gap("is too intricate to follow", digests.of(program.steps), program.steps.get(0)));
    }
    feeds.forEach(
        (step, feed) ->
            feed.stream()
                .filter(other -> !other.equals(step) && !isText(step) && isText(other))
                .forEach(accountedFor::add));
    Multiset<String> seen = HashMultiset.create();
    List<Gap> gaps = new ArrayList<>();
    feeds.forEach(
        (step, feed) -> {
          if (!accountedFor.contains(step)) {
            // A second copy of a step is another gap.
            String text = digests.of(feed);
            gaps.add(gap(requireNonNull(found.get(step)), seen.add(text, 1) + text, step));
          }
        });
    return gaps;
  }

  /** Whether the step only assigns a string. */
  private static boolean isText(CodeStep step) {
    return step.has(1, "=")
        && step.tokens.stream().skip(2).allMatch(token -> token.isString() || token.nesting() != 0);
  }

  private Gap gap(String what, String text, CodeStep step) {
    return UnreadFiles.inCode(project.nameOf(program.file), text, what, step.location());
  }
}
